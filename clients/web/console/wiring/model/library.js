// What the catalogue and the game say of a node, before any wire is considered.

/** @typedef {import("./types.js").Entry} Entry */
/** @typedef {import("./types.js").Port} Port */
/** @typedef {import("./types.js").Ports} Ports */

/** Kinds whose inputs and outputs are not joined by the graph. A subgraph's may be, but only the
 * gateway's check sees inside one. */
const OPAQUE = new Set(["object", "self", "graph"]);

/** @param {Port[]} ports */
function firstOfEachName(ports) {
  return ports.filter((port, i) => ports.findIndex(({ name }) => name === port.name) === i);
}

/** @param {Ports[]} owners @returns {Ports} */
function merged(owners) {
  return {
    inputs: firstOfEachName(owners.flatMap((owner) => owner.inputs ?? [])),
    outputs: firstOfEachName(owners.flatMap((owner) => owner.outputs ?? [])),
  };
}

export class Library {
  #kinds;
  #conversions;
  #game;
  #graph;
  /** @type {WeakMap<Entry, Ports>} */
  #ports = new WeakMap();

  /** @param {import("./types.js").Catalogue} catalogue
   * @param {import("./types.js").Game} [game] @param {string} [graph] The file being edited. */
  constructor(catalogue, game = { graphs: [], prefabs: [], kinds: [] }, graph = "") {
    this.#kinds = new Map(catalogue.kinds.map((row) => [row.kind, row]));
    this.#conversions = new Map(catalogue.conversions.map((c) => [`${c.from} ${c.to}`, c.how]));
    this.#game = game;
    this.#graph = graph;
  }

  /** @param {string} name */
  kind(name) {
    return this.#kinds.get(name);
  }

  /** "" if none is needed, null if there is none. @param {string} from @param {string} to */
  conversion(from, to) {
    if (from === to || from === "any" || to === "any") return "";
    return this.#conversions.get(`${from} ${to}`) ?? null;
  }

  /** @param {Entry} node */
  breaksLoops({ kind }) {
    return OPAQUE.has(kind) || (this.kind(kind)?.waits ?? true);
  }

  /** The same object for as long as the node is. @param {Entry} node */
  ports(node) {
    const ports = this.#ports.get(node) ?? this.#find(node);
    this.#ports.set(node, ports);
    return ports;
  }

  /** @param {Entry} node @returns {Ports} */
  #find({ kind, params = {} }) {
    const { graphs, prefabs } = this.#game;
    if (kind === "object") return this.#objectPorts(params);
    if (kind === "graph") return merged(graphs.filter(({ name }) => name === params.file));
    if (kind === "self") {
      const users = graphs.find(({ name }) => name === this.#graph)?.used_by.prefabs ?? [];
      return merged(users.length ? prefabs.filter(({ name }) => users.includes(name)) : prefabs);
    }
    const row = this.kind(kind);
    const chosen = params.type ?? row?.params.find(({ name }) => name === "type")?.default ?? "any";
    /** @param {Port} port */
    const resolve = (port) => (port.type === "$type" ? { ...port, type: String(chosen) } : port);
    return { inputs: row?.inputs.map(resolve) ?? [], outputs: row?.outputs.map(resolve) ?? [] };
  }

  /** @param {Record<string, unknown>} address @returns {Ports} */
  #objectPorts({ name, tag, within, instigator }) {
    const { kinds, prefabs } = this.#game;
    if (name !== undefined) {
      const users = kinds.filter(({ graph }) => graph === this.#graph);
      const placed = (users.length ? users : kinds).flatMap(({ objects }) => objects);
      const made = placed.filter((object) => object.name === name).map(({ prefab }) => prefab);
      return merged(prefabs.filter((prefab) => made.includes(prefab.name)));
    }
    if (tag !== undefined) {
      const ports = merged(prefabs.filter((p) => [p.name, ...p.tags].includes(String(tag))));
      return within === undefined ? ports : { ...ports, outputs: [] };
    }
    return { ...merged(instigator ? prefabs : []), outputs: [] };
  }
}
