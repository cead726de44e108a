// What follows from one version of a graph's wires: the types that flow through hubs, and why a
// new wire would be refused. Answers are kept, so asking about every port at once is cheap.

import { endName, endOn, joining, opposite, portsOn, SIDES, wireKey } from "./wires.js";

/** @typedef {import("./types.js").End} End */
/** @typedef {import("./types.js").Side} Side */
/** @typedef {import("./types.js").Wire} Wire */
/** @typedef {import("./types.js").Loose} Loose */
/** @typedef {Map<string, End>} Types Each type, with a port that has it. */

const LOOP_NAMES_MAX = 12;

/** @template T @param {Map<string, T>} map @param {string} key @param {() => T} create */
function kept(map, key, create) {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}

export class Circuit {
  #library;
  #nodes;
  #wires;
  /** @type {Record<Side, Map<string, Wire[]>>} */
  #attached = { input: new Map(), output: new Map() };
  /** @type {Map<string, import("./types.js").Ports>} */
  #ports = new Map();
  /** @type {Map<string, Types>} */
  #passed = new Map();
  /** @type {Map<string, Map<string, string>>} */
  #reached = new Map();

  /** @param {import("./library.js").Library} library
   * @param {ReadonlyMap<string, import("./types.js").GraphNode>} nodes
   * @param {ReadonlyMap<string, Wire>} wires */
  constructor(library, nodes, wires) {
    this.#library = library;
    this.#nodes = nodes;
    this.#wires = wires;
    for (const wire of wires.values())
      for (const side of SIDES)
        kept(this.#attached[side], endOn(wire, side)[0], () => []).push(wire);
  }

  /** The circuit as it is while a wire is picked up. @param {string} key */
  without(key) {
    const wires = new Map(this.#wires);
    wires.delete(key);
    return new Circuit(this.#library, this.#nodes, wires);
  }

  /** @param {string} id @param {Side} side */
  wiresOf(id, side) {
    return this.#attached[side].get(id) ?? [];
  }

  /** @param {End} end @param {Side} side */
  wiresAt([id, port], side) {
    return this.wiresOf(id, side).filter((wire) => endOn(wire, side)[1] === port);
  }

  /** With those that only a wire names, so that the wire can be seen and moved.
   * @param {string} id */
  ports(id) {
    return kept(this.#ports, id, () => {
      const own = this.#library.ports(this.#nodes.get(id) ?? { kind: "" });
      const [inputs, outputs] = SIDES.map((side) => {
        const ports = [...portsOn(own, side)];
        for (const wire of this.wiresOf(id, side)) {
          const name = endOn(wire, side)[1];
          if (!ports.some((port) => port.name === name))
            ports.push({ name, type: "any", missing: true });
        }
        return ports;
      });
      return { inputs, outputs };
    });
  }

  /** @param {End} end @param {Side} side */
  port([id, name], side) {
    return portsOn(this.ports(id), side).find((port) => port.name === name);
  }

  /** A hub's port has the type that reaches it, or "any" if none or several do.
   * @param {End} end @param {Side} side */
  typeOf(end, side) {
    if (!this.#passes(end, side)) return this.port(end, side)?.type ?? "any";
    const types = [...this.#through(end[0], "input").keys()];
    return types.length === 1 ? types[0] : "any";
  }

  /** What happens to values on a wire: "" if nothing, null if some cannot pass.
   * @param {Wire} wire */
  conversion({ from, to }) {
    const wanted = this.port(to, "input")?.type ?? "any";
    const lines = [];
    for (const given of this.#types(from, "output").keys()) {
      const how = this.#library.conversion(given, wanted);
      if (how === null) return null;
      if (how) lines.push(`${given} to ${wanted}: ${how}`);
    }
    return lines.join("\n");
  }

  /** Why a held wire cannot go to a port of the other side, or "".
   * @param {Loose} loose @param {End} other */
  refusal(loose, other) {
    const wire = joining(loose, other);
    for (const side of SIDES) {
      const end = endOn(wire, side);
      const port = this.port(end, side);
      if (!port || port.missing) return `${end[0]} has no ${side} named ${end[1]}`;
    }
    if (this.#wires.has(wireKey(wire)))
      return `${endName(wire.from)} is already wired to ${endName(wire.to)}`;
    return this.#typeRefusal(wire) || this.#loopRefusal(loose, other[0]);
  }

  /** The port of a node that suits a held wire best: a free one, and of the same type if possible.
   * If none fits, it is the first, whose refusal explains why.
   * @param {Loose} loose @param {string} id @returns {End | undefined} */
  bestPort(loose, id) {
    const side = opposite(loose.side);
    /** @param {End} end */
    const cost = (end) =>
      (this.refusal(loose, end) ? 4 : 0) +
      (side === "input" && this.wiresAt(end, side).length ? 2 : 0) +
      (this.conversion(joining(loose, end)) ? 1 : 0);
    return portsOn(this.ports(id), side)
      .map(({ name }) => /** @type {End} */ ([id, name]))
      .sort((a, b) => cost(a) - cost(b))[0];
  }

  /** @param {End} end @param {Side} side */
  #passes(end, side) {
    const port = this.port(end, side);
    return port?.type === "any" && !port.missing;
  }

  /** The types that an output gives, or that an input's values must convert to.
   * @param {End} end @param {Side} side @returns {Types} */
  #types(end, side) {
    if (this.#passes(end, side)) return this.#through(end[0], opposite(side));
    const type = this.port(end, side)?.type ?? "any";
    return new Map(type === "any" ? [] : [[type, end]]);
  }

  /** The typed ports that are found by leaving a hub on one side, through any further hubs.
   * @param {string} start @param {Side} side @returns {Types} */
  #through(start, side) {
    return kept(this.#passed, `${side} ${start}`, () => {
      /** @type {Types} */
      const types = new Map();
      const far = opposite(side);
      const hubs = new Set([start]);
      for (const id of hubs) {
        for (const wire of this.wiresOf(id, side)) {
          if (!this.#passes(endOn(wire, side), side)) continue;
          const end = endOn(wire, far);
          if (this.#passes(end, far) && !this.#passed.has(`${side} ${end[0]}`)) hubs.add(end[0]);
          else for (const [type, port] of this.#types(end, far)) types.set(type, port);
        }
      }
      return types;
    });
  }

  /** @param {Wire} wire */
  #typeRefusal({ from, to }) {
    for (const [given, source] of this.#types(from, "output")) {
      for (const [wanted, sink] of this.#types(to, "input")) {
        if (this.#library.conversion(given, wanted) !== null) continue;
        const hubs = [source[0] === from[0] ? "" : from[0], sink[0] === to[0] ? "" : to[0]];
        const via = hubs.some(Boolean) ? ` (through ${hubs.filter(Boolean).join(" and ")})` : "";
        const needs = `the ${wanted} of ${endName(sink)}${via}`;
        return `${endName(source)} gives ${given}, which does not convert to ${needs}`;
      }
    }
    return "";
  }

  /** Searches from the held end, which stays the same while every other port is tried.
   * @param {Loose} loose @param {string} other */
  #loopRefusal({ end: [held], side }, other) {
    const steps = this.#reach(held, opposite(side));
    if (!steps.has(other)) return "";
    const path = [other];
    for (let id = other; id !== held; path.push(id)) id = steps.get(id) ?? held;
    if (side === "input") path.reverse();
    const names = [...path, path[0]];
    if (names.length > LOOP_NAMES_MAX)
      names.splice(LOOP_NAMES_MAX - 3, names.length - LOOP_NAMES_MAX + 1, "…");
    return `This wire closes a loop: ${names.join(" → ")}. A loop needs a node that waits, such as a delay`;
  }

  /** The nodes that are joined to one at once, each with the next step back to it.
   * @param {string} start @param {Side} side */
  #reach(start, side) {
    /** @param {string} id */
    const joins = (id) => !this.#library.breaksLoops(this.#nodes.get(id) ?? { kind: "" });
    return kept(this.#reached, `${side} ${start}`, () => {
      const steps = new Map(joins(start) ? [[start, start]] : []);
      for (const id of steps.keys()) {
        for (const wire of this.wiresOf(id, side)) {
          const [next] = endOn(wire, opposite(side));
          if (!steps.has(next) && joins(next)) steps.set(next, id);
        }
      }
      return steps;
    });
  }
}
