// What the pointer and the keyboard both act on: the selection, and the commands that use it.

import { make } from "../../common/dom.js";
import { clip, readClipping, writeClipping } from "../model/clipping.js";
import {
  bounds,
  COMMENT_SIZE,
  frameFor,
  grown,
  middle,
  overlaps,
  snap,
} from "../model/geometry.js";
import { wireKey } from "../model/wires.js";
import { Camera } from "./camera.js";
import { Culling } from "./culling.js";
import { setText } from "./elements.js";
import { Readings } from "./readings.js";
import { Scene } from "./scene.js";
import { Tip } from "./tip.js";

/** @typedef {import("../model/types.js").Point} Point */
/** @typedef {import("../model/types.js").Selection} Selection */
/** @typedef {import("./node-view.js").PortView} PortView */

const REFUSAL_MS = 6000;
const COPY_OFFSET = 32;
const NODE_ROOM = { width: 176, height: 112 };
const SPOT_RINGS = 12;
/** @type {(keyof Selection)[]} */
const PARTS = ["nodes", "wires", "comments"];

export class Editor {
  /** @type {Selection} */
  selection = { nodes: [], wires: [], comments: [] };
  /** Where the pointer is, while it is over the graph. @type {Point | undefined} */
  pointer;
  zoomLabel = make("span", {}, "100%");
  #events;
  #hint = make("p", { className: "graph-hint", hidden: true });
  #voice = make("p", { className: "graph-voice", ariaLive: "polite" });
  #empty = make("p", { className: "graph-empty" }, "Double-click, or press A, to add a node");

  /** @param {HTMLElement} element @param {import("../model/model.js").GraphModel} model
   * @param {EventTarget} events Where the page listens. */
  constructor(element, model, events) {
    const dots = make("div", { className: "graph-dots" });
    this.element = element;
    this.model = model;
    this.#events = events;
    /** @type {Scene} */
    this.scene = new Scene(model, () => this.culling.refresh());
    /** @type {Camera} */
    this.camera = new Camera(element, this.scene.world, dots, () => {
      setText(this.zoomLabel, `${Math.round(100 * this.camera.zoom)}%`);
      this.culling.refresh();
    });
    /** @type {Culling} */
    this.culling = new Culling(this.scene, this.camera);
    new ResizeObserver(() => this.culling.refresh()).observe(element);
    this.readings = new Readings(model, this.scene, this.camera);
    this.tip = new Tip(this.camera);
    element.append(
      dots,
      this.#empty,
      this.scene.world,
      this.culling.overview.element,
      this.tip.element,
      this.#hint,
      this.#voice,
    );
  }

  /** Catches up with the model. */
  update() {
    this.scene.update();
    this.readings.update();
    this.#empty.hidden = this.model.nodes.size + this.model.comments.size > 0;
    this.select(this.selection);
  }

  /** What is at a point, also when the overview stands in for the elements.
   * @param {EventTarget | null} target @param {Point} at */
  identify(target, at) {
    const found = this.scene.identify(target);
    return this.culling.far ? { ...found, node: this.scene.nodeAt(at) } : found;
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }

  /** @param {string} type @param {unknown} detail */
  emit(type, detail) {
    this.#events.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** For screen readers. @param {string} text */
  announce(text) {
    this.#voice.textContent = text;
  }

  /** Shows which keys apply now, as pairs of a key and its effect. @param {string[][]} keys */
  hint(keys) {
    this.#hint.replaceChildren(
      ...keys.map(([key, does]) => make("span", {}, make("kbd", {}, key), ` ${does}`)),
    );
    this.#hint.hidden = !keys.length;
  }

  /** @param {string} reason @param {Point} at */
  refuse(reason, at = this.#spot()) {
    this.tip.show(reason, at, "refusal", REFUSAL_MS);
    this.announce(reason);
    this.emit("refuse", { reason });
  }

  /** What does not exist is left out. @param {Partial<Selection>} items */
  select(items) {
    const before = this.selection;
    const [nodes, wires, comments] = PARTS.map((part) =>
      [...new Set(items[part])].filter((key) => this.model[part].has(key)),
    );
    this.selection = { nodes, wires, comments };
    this.scene.showSelection(this.selection);
    if (JSON.stringify(before) !== JSON.stringify(this.selection))
      this.emit("select", this.selection);
  }

  /** @param {keyof Selection} part @param {string} key */
  toggle(part, key) {
    const keys = this.selection[part];
    const next = keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key];
    this.select({ ...this.selection, [part]: next });
  }

  everything() {
    return { nodes: [...this.model.nodes.keys()], comments: [...this.model.comments.keys()] };
  }

  /** The selection, and whatever its comments frame. */
  movable() {
    const { nodes, comments } = this.selection;
    const framed = this.scene.views({ comments }).map(({ box }) => this.scene.within(box, "held"));
    return {
      nodes: [...new Set([...nodes, ...framed.flatMap((held) => held.nodes)])],
      comments: [...new Set([...comments, ...framed.flatMap((held) => held.comments)])],
    };
  }

  /** @param {Partial<Selection>} items */
  boundsOf(items) {
    const views = this.scene.views(items);
    return views.length ? bounds(views.map(({ box }) => box)) : undefined;
  }

  /** @param {Partial<Selection>} items */
  fit(items = {}) {
    const box = this.boundsOf(items) ?? this.boundsOf(this.everything());
    this.camera.fit(box ?? { x: 0, y: 0, width: 640, height: 320 });
  }

  /** A place for a new node, near a point and clear of the others. @returns {Point} */
  freeSpot([x, y] = middle(this.camera.sight)) {
    const { width, height } = NODE_ROOM;
    const boxes = [...this.scene.nodes.values()].map(({ box }) => box);
    const steps = Array.from({ length: 2 * SPOT_RINGS + 1 }, (_, i) => i - SPOT_RINGS);
    const spots = steps
      .flatMap((across) => steps.map((down) => [(across * width) / 2, (down * height) / 2]))
      .sort((a, b) => Math.hypot(...a) - Math.hypot(...b) || b[0] - a[0] || b[1] - a[1])
      .map(([dx, dy]) => ({ x: x + dx - width / 2, y: y + dy - height / 2, width, height }));
    const spot =
      spots.find((box) => !boxes.some((other) => overlaps(grown(box, 16), other))) ?? spots[0];
    return [snap(spot.x), snap(spot.y)];
  }

  /** @param {Point} at @param {import("../model/types.js").Loose} [loose] */
  askForPalette(at = this.#spot(), loose = undefined) {
    this.emit("palette", { at, client: this.camera.toClient(at), loose });
  }

  /** Enters a subgraph, edits a comment, or asks for a node's parameters. */
  open() {
    const { nodes, comments } = this.selection;
    const node = this.model.nodes.get(nodes.at(-1) ?? "");
    const key = comments.at(-1);
    if (node?.kind === "graph" && node.params.file)
      this.emit("enter", { node: node.id, file: node.params.file });
    else if (node) this.emit("inspect", { node: node.id });
    else if (key)
      this.scene.comments.get(key)?.edit(
        (text) => this.model.setComment(key, { text }),
        () => this.focus(),
      );
  }

  /** @param {PortView} output */
  fire({ end, type, port, point }) {
    const value = this.readings.traced(end)?.value;
    const client = this.camera.toClient(point);
    this.emit("fire", {
      node: end[0],
      port: end[1],
      type,
      pulse: Boolean(port.pulse),
      value,
      client,
    });
  }

  /** @param {PortView} port */
  wiresAt({ end, side }) {
    return this.model.circuit.wiresAt(end, side).map(wireKey);
  }

  /** Frames the selection, if there is one. */
  addComment() {
    const framed = this.boundsOf(this.selection);
    const [x, y] = this.#spot().map(snap);
    const key = this.model.addComment({
      text: "Comment",
      ...(framed ? frameFor(framed) : { at: [x, y], size: COMMENT_SIZE }),
    });
    this.select({ comments: [key] });
    this.open();
  }

  /** Lays out the selected nodes if there are several, and otherwise all. */
  arrange() {
    const { nodes } = this.selection;
    const some = nodes.length > 1;
    this.model.arrange(some ? nodes : undefined);
    if (!some) this.fit();
  }

  /** The selection as text, or "". */
  copy() {
    return this.boundsOf(this.selection) ? writeClipping(clip(this.model, this.selection)) : "";
  }

  /** @param {string} text */
  paste(text) {
    const clipping = readClipping(text);
    if (!clipping) return this.refuse("The clipboard holds no copied nodes");
    let [x, y] = this.#spot().map(snap);
    const corners = new Set([...this.model.nodes.values()].map(({ at }) => String(at)));
    while (corners.has(String([x, y]))) [x, y] = [x + COPY_OFFSET, y + COPY_OFFSET];
    this.select(this.model.paste(clipping, [x, y]));
  }

  duplicate() {
    const box = this.boundsOf(this.selection);
    if (!box) return;
    const clipping = clip(this.model, this.selection);
    this.select(this.model.paste(clipping, [box.x + COPY_OFFSET, box.y + COPY_OFFSET]));
  }

  /** Where something new goes. */
  #spot() {
    return this.pointer ? this.camera.toGraph(this.pointer) : this.freeSpot();
  }
}
