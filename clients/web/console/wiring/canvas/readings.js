// What the gateway says of a graph, shown on it: a running room's trace, and a check's problems.

import { endName, wireKey } from "../model/wires.js";

/** @typedef {import("../model/types.js").Trace} Trace */

/** More sparks than this in one trace would tell nothing more, and each one costs frames. */
const PULSES_MAX = 32;

export class Readings {
  #model;
  #scene;
  #camera;
  /** @type {Trace | null} */
  #trace = null;
  #prefix = "";
  /** @type {{message: string, node?: string, wire?: string}[]} */
  #problems = [];

  /** @param {import("../model/model.js").GraphModel} model
   * @param {import("./scene.js").Scene} scene @param {import("./camera.js").Camera} camera */
  constructor(model, scene, camera) {
    this.#model = model;
    this.#scene = scene;
    this.#camera = camera;
  }

  get live() {
    return this.#trace !== null;
  }

  /** @param {import("../model/types.js").End} output */
  traced(output, trace = this.#trace) {
    return trace?.outputs?.[this.#prefix + endName(output)];
  }

  /** @param {Trace | null} trace @param {string} prefix */
  setTrace(trace, prefix) {
    const before = prefix === this.#prefix ? this.#trace : null;
    this.#trace = trace;
    this.#prefix = prefix;
    if (before && !matchMedia("(prefers-reduced-motion)").matches) this.#pulse(before);
    this.#showTrace();
  }

  /** @param {import("../model/types.js").Problem[]} problems */
  setProblems(problems) {
    const keys = [...this.#model.wires.keys()];
    this.#problems = problems.map(({ message, node, wire }) => {
      if (typeof wire === "number") return { message, node, wire: keys[wire] };
      return { message, node, wire: wire && typeof wire === "object" ? wireKey(wire) : wire };
    });
    this.#showProblems();
  }

  /** Puts them back on a scene that has changed. */
  update() {
    if (this.live) this.#showTrace();
    if (this.#problems.length) this.#showProblems();
  }

  /** @param {Trace} before */
  #pulse(before) {
    const { sight } = this.#camera;
    let left = PULSES_MAX;
    for (const wire of this.#scene.wires.values()) {
      const [now, then] = [this.traced(wire.from.end), this.traced(wire.from.end, before)];
      if ((now?.count ?? 0) > (then?.count ?? 0) && wire.pulse(sight) && !--left) return;
    }
  }

  #showTrace() {
    const overflows = new Map();
    for (const [path, count] of Object.entries(this.#trace?.overflows ?? {})) {
      if (!path.startsWith(this.#prefix)) continue;
      const [id] = path.slice(this.#prefix.length).split("/"); // A subgraph answers for its nodes.
      overflows.set(id, (overflows.get(id) ?? 0) + count);
    }
    for (const [id, node] of this.#scene.nodes) {
      node.showOverflows(overflows.get(id) ?? 0);
      for (const port of node.ports.output.values()) {
        port.showFireButton(this.live && !port.port.missing);
        port.showLive(this.traced(port.end));
      }
    }
    for (const { element, from } of this.#scene.wires.values()) {
      const traced = this.traced(from.end);
      element.classList.toggle("on", traced?.value === true);
      element.classList.toggle("quiet", this.live && (!traced || traced.value === false));
    }
  }

  #showProblems() {
    /** @type {Map<string | undefined, string[]>} */
    const messages = new Map();
    for (const { message, node, wire = "" } of this.#problems) {
      const id = node?.split("/")[0] ?? this.#model.wires.get(wire)?.to[0];
      messages.set(id, [...(messages.get(id) ?? []), message]);
    }
    const wires = new Set(this.#problems.map(({ wire }) => wire));
    for (const [id, node] of this.#scene.nodes) node.showProblems(messages.get(id) ?? []);
    for (const [key, { element }] of this.#scene.wires)
      element.classList.toggle("problem", wires.has(key));
  }
}
