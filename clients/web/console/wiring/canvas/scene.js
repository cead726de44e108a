// The elements of a graph, kept in step with the model by touching only what differs.

import { make } from "../../common/dom.js";
import { around, contains, overlaps } from "../model/geometry.js";
import { SIDES } from "../model/wires.js";
import { CommentView } from "./comment-view.js";
import { makeSvg } from "./elements.js";
import { NodeView } from "./node-view.js";
import { WireView } from "./wire-view.js";

/** @typedef {import("../model/types.js").Point} Point */
/** @typedef {import("../model/types.js").Selection} Selection */
/** @typedef {import("../model/types.js").Side} Side */

/** @param {Map<string, {element: Element}>} views @param {ReadonlyMap<string, unknown>} items */
function dropMissing(views, items) {
  for (const [key, view] of views) {
    if (items.has(key)) continue;
    view.element.remove();
    views.delete(key);
  }
}

export class Scene {
  /** @type {Map<string, NodeView>} */
  nodes = new Map();
  /** @type {Map<string, WireView>} */
  wires = new Map();
  /** @type {Map<string, CommentView>} */
  comments = new Map();
  #model;
  #commentLayer = make("div");
  #wireLayer = makeSvg("svg");
  #nodeLayer = make("div");
  world = make(
    "div",
    { className: "graph-world" },
    this.#commentLayer,
    this.#wireLayer,
    this.#nodeLayer,
  );
  /** @type {Set<Element>} */
  #selected = new Set();

  #changed;

  /** @param {import("../model/model.js").GraphModel} model
   * @param {() => void} changed Called when a selection or a drag alters the picture. */
  constructor(model, changed) {
    this.#changed = changed;
    this.#model = model;
  }

  update() {
    const model = this.#model;
    dropMissing(this.nodes, model.nodes);
    dropMissing(this.wires, model.wires);
    dropMissing(this.comments, model.comments);
    for (const node of model.nodes.values()) this.#updateNode(node);
    for (const [key, wire] of model.wires) this.#updateWire(key, wire);
    for (const [key, comment] of model.comments) {
      const view = this.comments.get(key) ?? new CommentView(key);
      if (!this.comments.has(key)) this.#commentLayer.append(view.element);
      this.comments.set(key, view);
      view.show(comment);
    }
  }

  /** @param {import("../model/types.js").PlacedNode} node */
  #updateNode(node) {
    const { circuit } = this.#model;
    const ports = circuit.ports(node.id);
    let view = this.nodes.get(node.id);
    if (!view?.suits(node, ports)) {
      view?.element.remove();
      view = new NodeView(node, ports, this.#model.kind(node.kind));
      this.nodes.set(node.id, view);
      this.#nodeLayer.append(view.element);
    }
    view.node = node;
    if (view.box.x !== node.at[0] || view.box.y !== node.at[1]) view.place(node.at);
    for (const side of SIDES)
      for (const port of view.ports[side].values())
        port.show(circuit.typeOf(port.end, side), circuit.wiresAt(port.end, side).length > 0);
  }

  /** @param {string} key @param {import("../model/types.js").Wire} wire */
  #updateWire(key, wire) {
    const [from, to] = [this.port(wire.from, "output"), this.port(wire.to, "input")];
    let view = this.wires.get(key);
    if (view && view.from === from && view.to === to) view.follow();
    else {
      view?.element.remove();
      this.wires.delete(key);
      if (!from || !to) return;
      view = new WireView(key, from, to);
      this.wires.set(key, view);
      this.#wireLayer.append(view.element);
    }
    view.show(this.#model.circuit.conversion(wire));
  }

  /** @param {import("../model/types.js").End} end @param {Side} side */
  port([id, name], side) {
    return this.nodes.get(id)?.ports[side].get(name);
  }

  /** @param {Side} side */
  ports(side) {
    return [...this.nodes.values()].flatMap((node) => [...node.ports[side].values()]);
  }

  /** What an element is part of. @param {EventTarget | null} target */
  identify(target) {
    /** @param {string} selector */
    const data = (selector) => {
      const found = target instanceof Element && target.closest(selector);
      return found instanceof HTMLElement && this.world.contains(found) ? found.dataset : undefined;
    };
    const node = this.nodes.get(data(".node")?.node ?? "");
    const { side, port: name = "" } = data(".port") ?? {};
    return {
      node,
      port: side ? node?.ports[/** @type {Side} */ (side)].get(name) : undefined,
      comment: data(".comment")?.comment,
      handle: Boolean(data(".comment-handle")),
      fire: Boolean(data(".fire")),
    };
  }

  /** The topmost. @param {Point} point */
  nodeAt(point) {
    const spot = around(point);
    return [...this.nodes.values()].filter(({ box }) => contains(box, spot)).at(-1);
  }

  /** @param {Point} point @param {number} limit */
  wireNear(point, limit) {
    let [nearest, least] = [/** @type {WireView | undefined} */ (undefined), limit];
    for (const wire of this.wires.values()) {
      const distance = wire.distance(point, limit);
      if (distance <= least) [nearest, least] = [wire, distance];
    }
    return nearest;
  }

  /** The comments inside a box, and the nodes that it touches or that it holds.
   * @param {import("../model/types.js").Box} box @param {"touched" | "held"} rule */
  within(box, rule) {
    const test = rule === "held" ? contains : overlaps;
    return {
      nodes: [...this.nodes].filter(([, view]) => test(box, view.box)).map(([id]) => id),
      comments: [...this.comments]
        .filter(([, view]) => contains(box, view.box))
        .map(([key]) => key),
    };
  }

  /** @param {Partial<Selection>} items */
  views({ nodes = [], comments = [] }) {
    return [
      ...nodes.flatMap((id) => this.nodes.get(id) ?? []),
      ...comments.flatMap((key) => this.comments.get(key) ?? []),
    ];
  }

  /** @param {Selection} selection */
  showSelection(selection) {
    const wires = selection.wires.flatMap((key) => this.wires.get(key) ?? []);
    const elements = new Set([...this.views(selection), ...wires].map(({ element }) => element));
    for (const element of new Set([...this.#selected, ...elements]))
      element.classList.toggle("selected", /** @type {Set<Element>} */ (elements).has(element));
    this.#selected = elements;
    this.#changed();
  }

  /** Returns a function that shows these items away from where the model has them.
   * @param {Partial<Selection>} items @returns {(by: Point) => void} */
  lift(items) {
    const starts = this.views(items).map((view) => ({ view, start: view.box }));
    const ids = new Set(items.nodes);
    const wires = [...this.wires.values()].filter(
      (w) => ids.has(w.from.end[0]) || ids.has(w.to.end[0]),
    );
    return ([dx, dy]) => {
      for (const { view, start } of starts) view.place([start.x + dx, start.y + dy]);
      for (const wire of wires) wire.follow();
      this.#changed();
    };
  }
}
