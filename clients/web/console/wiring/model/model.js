// The graph being edited, with its history. A version's maps and their items never change once it
// is made, so undo keeps old versions, and a view finds what differs by identity.

import { Circuit } from "./circuit.js";
import { bounds, commentBox, contains, face, frameFor, snap } from "./geometry.js";
import { layOut } from "./layout.js";
import { Library } from "./library.js";
import { freeName, nameRefusal } from "./names.js";
import { joining, wireKey } from "./wires.js";

/** @typedef {import("./types.js").Box} Box */
/** @typedef {import("./types.js").Comment} Comment */
/** @typedef {import("./types.js").End} End */
/** @typedef {import("./types.js").Entry} Entry */
/** @typedef {import("./types.js").Loose} Loose */
/** @typedef {import("./types.js").PlacedNode} PlacedNode */
/** @typedef {import("./types.js").Point} Point */
/** @typedef {import("./types.js").Selection} Selection */
/** @typedef {import("./types.js").Wire} Wire */
/**
 * @typedef {object} Version
 * @property {Map<string, PlacedNode>} nodes
 * @property {Map<string, Wire>} wires
 * @property {Map<string, Comment>} comments
 * @property {Set<string>} unplaced Nodes that have no position in the file. They get one there
 *   when any node is moved or added, so that a change of wires alone stays a small one in git.
 */

const UNDO_STEPS_MAX = 200;

/** @param {Wire[]} wires */
function byKey(wires) {
  return new Map(wires.map((wire) => [wireKey(wire), wire]));
}

/** @param {Wire} wire @param {Map<string, string>} names @returns {Wire} */
function renamed({ from, to }, names) {
  return { from: [names.get(from[0]) ?? from[0], from[1]], to: [names.get(to[0]) ?? to[0], to[1]] };
}

/** @param {Point} at @param {Point} by @returns {Point} */
function shifted([x, y], [dx, dy]) {
  return [x + dx, y + dy];
}

/** Dispatches "change", with `detail.cause`, after each step. */
export class GraphModel extends EventTarget {
  #catalogue;
  #library;
  #format = 1;
  /** @type {Version} */
  #now = { nodes: new Map(), wires: new Map(), comments: new Map(), unplaced: new Set() };
  /** @type {Version[]} */
  #past = [];
  /** @type {Version[]} */
  #future = [];
  /** @type {Circuit | undefined} */
  #circuit;
  #commentsMade = 0;

  /** @param {import("./types.js").Catalogue} catalogue */
  constructor(catalogue) {
    super();
    this.#catalogue = catalogue;
    this.#library = new Library(catalogue);
  }

  /** @returns {ReadonlyMap<string, PlacedNode>} */
  get nodes() {
    return this.#now.nodes;
  }

  /** By their text in a file. @returns {ReadonlyMap<string, Wire>} */
  get wires() {
    return this.#now.wires;
  }

  /** @returns {ReadonlyMap<string, Comment>} */
  get comments() {
    return this.#now.comments;
  }

  get circuit() {
    this.#circuit ??= new Circuit(this.#library, this.nodes, this.wires);
    return this.#circuit;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Gives objects and subgraphs their ports.
   * @param {import("./types.js").Game} game @param {string} graph The file being edited. */
  setGame(game, graph) {
    this.#library = new Library(this.#catalogue, game, graph);
    this.#show(this.#now, "game");
  }

  /** Nodes with no position are laid out below the others.
   * @param {import("./types.js").GraphDocument} document @param {{undoable?: boolean}} [options] */
  load(document, { undoable = false } = {}) {
    const { format = 1, nodes = [], wires = [], comments = [] } = structuredClone(document);
    /** @type {Version} */
    const next = {
      nodes: new Map(
        nodes.map((n) => [n.id, { ...n, params: n.params ?? {}, at: n.at ?? [0, 0] }]),
      ),
      wires: byKey(wires),
      comments: new Map(comments.map((comment) => [this.#commentKey(), comment])),
      unplaced: new Set(nodes.filter(({ at }) => !at).map(({ id }) => id)),
    };
    for (const [id] of wires.flatMap(({ from, to }) => [from, to])) {
      if (next.nodes.has(id)) continue;
      next.nodes.set(id, { id, kind: "missing", params: {}, at: [0, 0], missing: true });
      next.unplaced.add(id);
    }
    const circuit = new Circuit(this.#library, next.nodes, next.wires);
    /** @param {PlacedNode} node @returns {[string, Box]} */
    const boxed = (node) => [node.id, this.#boxIn(circuit, node)];
    const boxes = [...next.nodes.values()].map(boxed);
    const placed = boxes.filter(([id]) => !next.unplaced.has(id)).map(([, box]) => box);
    const taken = placed.length ? bounds(placed) : undefined;
    const loose = new Map(boxes.filter(([id]) => next.unplaced.has(id)));
    place(next, layOut(loose, wires, taken ? [taken.x, taken.y + taken.height + 64] : [0, 0]));

    this.#format = format;
    this.#past = undoable ? [...this.#past, this.#now].slice(-UNDO_STEPS_MAX) : [];
    this.#future = [];
    this.#show(next, "load");
  }

  /** @returns {import("./types.js").GraphDocument} */
  document() {
    const { nodes, wires, comments, unplaced } = this.#now;
    return structuredClone({
      format: this.#format,
      nodes: [...nodes.values()]
        .filter(({ missing }) => !missing)
        .map(({ id, kind, at, params }) =>
          unplaced.has(id) ? { id, kind, params } : { id, kind, at, params },
        ),
      wires: [...wires.values()],
      comments: [...comments.values()],
    });
  }

  /** @param {string} name */
  kind(name) {
    return this.#library.kind(name);
  }

  /** @param {string} id */
  ports(id) {
    return this.circuit.ports(id);
  }

  /** The ports that a node would have. @param {Entry} entry */
  portsOf(entry) {
    return this.#library.ports({ ...entry });
  }

  /** @param {End} end @param {import("./types.js").Side} side */
  typeOf(end, side) {
    return this.circuit.typeOf(end, side);
  }

  /** "" if none is needed, null if there is none. @param {string} from @param {string} to */
  conversion(from, to) {
    return this.#library.conversion(from, to);
  }

  /** Why there can be no such wire, or "". @param {End} from @param {End} to */
  refusal(from, to) {
    return this.circuit.refusal({ end: from, side: "output" }, to);
  }

  /** The boxes of those of the nodes and comments that exist. @param {Partial<Selection>} items */
  boxes({ nodes = [], comments = [] }) {
    return [
      ...nodes.flatMap((id) => this.nodes.get(id) ?? []).map((n) => this.#boxIn(this.circuit, n)),
      ...comments.flatMap((key) => this.comments.get(key) ?? []).map(commentBox),
    ];
  }

  /** Returns its name. With a held wire, `at` is where that ends, and it is wired if a port fits.
   * @param {Entry} entry @param {Point} at @param {Loose} [loose] */
  addNode({ kind, params = {}, id: wanted }, [x, y], loose) {
    const id = freeName(
      wanted ?? String(params.name ?? params.tag ?? params.file ?? kind),
      this.nodes,
    );
    this.#edit((next) => {
      /** @type {PlacedNode} */
      const node = { id, kind, params: structuredClone(params), at: [snap(x), snap(y)] };
      next.nodes.set(id, node);
      next.unplaced.clear();
      if (!loose) return;
      const circuit = new Circuit(this.#library, next.nodes, next.wires);
      const left = loose.side === "input" ? this.#boxIn(circuit, node).width : 0;
      node.at = [snap(x - left), snap(y - 48)];
      const end = circuit.bestPort(loose, id);
      if (!end || circuit.refusal(loose, end)) return;
      const wire = joining(loose, end);
      next.wires.set(wireKey(wire), wire);
    });
    return id;
  }

  /** @param {string} id @param {string} name @param {unknown} value Undefined removes it. */
  setParam(id, name, value) {
    this.setParams(id, { [name]: value });
  }

  /** @param {string} id @param {Record<string, unknown>} values */
  setParams(id, values) {
    const node = this.nodes.get(id);
    if (!node) return;
    const entries = Object.entries({ ...node.params, ...structuredClone(values) });
    const params = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    if (JSON.stringify(params) === JSON.stringify(node.params)) return;
    this.#edit((next) => next.nodes.set(id, { ...node, params }));
  }

  /** Returns why not, or "". @param {string} id @param {string} name */
  rename(id, name) {
    if (name === id) return "";
    if (!this.nodes.has(id)) return `there is no node named ${id}`;
    const reason = nameRefusal(name);
    if (reason) return reason;
    if (this.nodes.has(name)) return `another node is named ${name}`;
    this.#edit((next) => {
      const nodes = [...next.nodes.values()].map((n) => (n.id === id ? { ...n, id: name } : n));
      next.nodes = new Map(nodes.map((node) => [node.id, node]));
      const names = new Map([[id, name]]);
      next.wires = byKey([...next.wires.values()].map((wire) => renamed(wire, names)));
      if (next.unplaced.delete(id)) next.unplaced.add(name);
    });
    return "";
  }

  /** Returns why not, or "".
   * @param {End} from @param {End} to @param {string} [replaced] A wire whose place it takes. */
  connect(from, to, replaced = "") {
    const wire = { from, to };
    if (wireKey(wire) === replaced) return "";
    const replaces = this.wires.has(replaced);
    const circuit = replaces ? this.circuit.without(replaced) : this.circuit;
    const reason = circuit.refusal({ end: from, side: "output" }, to);
    if (reason) return reason;
    this.#edit((next) => {
      if (!replaces) next.wires.set(wireKey(wire), wire);
      else next.wires = byKey([...next.wires].map(([key, old]) => (key === replaced ? wire : old)));
    });
    return "";
  }

  /** Returns its key. @param {Comment} comment */
  addComment(comment) {
    const key = this.#commentKey();
    this.#edit((next) => next.comments.set(key, comment));
    return key;
  }

  /** @param {string} key @param {Partial<Comment>} changes */
  setComment(key, changes) {
    const old = this.comments.get(key);
    if (!old || JSON.stringify({ ...old, ...changes }) === JSON.stringify(old)) return;
    this.#edit((next) => next.comments.set(key, { ...old, ...changes }));
  }

  /** @param {Partial<Selection>} items @param {Point} by */
  move({ nodes = [], comments = [] }, by) {
    if (!(by[0] || by[1]) || !(nodes.length || comments.length)) return;
    this.#edit((next) => {
      for (const node of nodes.flatMap((id) => next.nodes.get(id) ?? []))
        next.nodes.set(node.id, { ...node, at: shifted(node.at, by) });
      for (const key of comments) {
        const old = next.comments.get(key);
        if (old) next.comments.set(key, { ...old, at: shifted(old.at ?? [0, 0], by) });
      }
      next.unplaced.clear();
    });
  }

  /** A node's wires go with it. @param {Partial<Selection>} items */
  remove({ nodes = [], wires = [], comments = [] }) {
    if (!nodes.length && !wires.length && !comments.length) return;
    const gone = new Set(nodes);
    this.#edit((next) => {
      for (const id of nodes) next.nodes.delete(id);
      for (const key of wires) next.wires.delete(key);
      for (const key of comments) next.comments.delete(key);
      for (const [key, { from, to }] of next.wires)
        if (gone.has(from[0]) || gone.has(to[0])) next.wires.delete(key);
    });
  }

  /** Adds a copy with its corner at a point, and returns what is new.
   * @param {import("./clipping.js").Clipping} clipping @param {Point} at @returns {Selection} */
  paste({ nodes, wires, comments }, [x, y]) {
    /** @type {Selection} */
    const added = { nodes: [], wires: [], comments: [] };
    if (!nodes.length && !comments.length) return added;
    const corner = bounds([...nodes, ...comments].map(({ at }) => commentBox({ text: "", at })));
    /** @type {Point} */
    const by = [snap(x - corner.x), snap(y - corner.y)];
    this.#edit((next) => {
      const names = new Map();
      for (const { id: old, kind, params, at } of nodes) {
        const id = freeName(old, next.nodes);
        names.set(old, id);
        next.nodes.set(id, { id, kind, params, at: shifted(at, by) });
        added.nodes.push(id);
      }
      for (const wire of wires.map((each) => renamed(each, names)))
        next.wires.set(wireKey(wire), wire);
      for (const comment of comments) {
        const key = this.#commentKey();
        next.comments.set(key, { ...comment, at: shifted(comment.at ?? [0, 0], by) });
        added.comments.push(key);
      }
      next.unplaced.clear();
    });
    return added;
  }

  /** Lays these nodes out afresh where they are. A comment that framed some goes with them.
   * @param {string[]} [ids] */
  arrange(ids = [...this.nodes.keys()]) {
    const nodes = ids.flatMap((id) => this.nodes.get(id) ?? []);
    if (!nodes.length) return;
    const boxes = new Map(nodes.map((node) => [node.id, this.#boxIn(this.circuit, node)]));
    const { x, y } = bounds([...boxes.values()]);
    this.#edit((next) => {
      place(next, layOut(boxes, next.wires.values(), [x, y]));
      for (const [key, comment] of next.comments) {
        const held = [...boxes].filter(([, box]) => contains(commentBox(comment), box));
        const moved = held.flatMap(([id]) => next.nodes.get(id) ?? []);
        if (!moved.length) continue;
        const frame = frameFor(bounds(moved.map((node) => this.#boxIn(this.circuit, node))));
        next.comments.set(key, { ...comment, ...frame });
      }
      next.unplaced.clear();
    });
  }

  undo() {
    this.#travel(this.#past, this.#future, "undo");
  }

  redo() {
    this.#travel(this.#future, this.#past, "redo");
  }

  /** @param {Version[]} from @param {Version[]} to @param {string} cause */
  #travel(from, to, cause) {
    const version = from.pop();
    if (!version) return;
    to.push(this.#now);
    this.#show(version, cause);
  }

  /** @param {(next: Version) => void} change */
  #edit(change) {
    const { nodes, wires, comments, unplaced } = this.#now;
    const next = {
      nodes: new Map(nodes),
      wires: new Map(wires),
      comments: new Map(comments),
      unplaced: new Set(unplaced),
    };
    change(next);
    this.#past = [...this.#past, this.#now].slice(-UNDO_STEPS_MAX);
    this.#future = [];
    this.#show(next, "edit");
  }

  /** @param {Version} version @param {string} cause */
  #show(version, cause) {
    this.#now = version;
    this.#circuit = undefined;
    this.dispatchEvent(new CustomEvent("change", { detail: { cause } }));
  }

  /** @param {Circuit} circuit @param {PlacedNode} node @returns {Box} */
  #boxIn(circuit, node) {
    const { width, height } = face(node, circuit.ports(node.id), this.kind(node.kind));
    return { x: node.at[0], y: node.at[1], width, height };
  }

  #commentKey() {
    return `comment-${++this.#commentsMade}`;
  }
}

/** @param {Version} version @param {Map<string, Point>} positions */
function place({ nodes }, positions) {
  for (const [id, node] of nodes) {
    const at = positions.get(id);
    if (at) nodes.set(id, { ...node, at });
  }
}
