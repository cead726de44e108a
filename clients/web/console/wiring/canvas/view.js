// A graph on the page, edited with the pointer and the keyboard. Its styles are in canvas.css.

import { make } from "../../common/dom.js";
import { middle } from "../model/geometry.js";
import { Editor } from "./editor.js";
import { Keyboard, ZOOM_STEP } from "./keyboard.js";
import { Pointer } from "./pointer.js";

export { SHORTCUTS } from "./keyboard.js";

/** @typedef {import("../model/types.js").Selection} Selection */

const READABLE_ZOOM = 0.8;

/**
 * Dispatches these events, with their data in `detail`:
 * - "select": the Selection.
 * - "enter" {node, file}: a subgraph was opened.
 * - "inspect" {node}: any other node was opened.
 * - "palette" {at, client, loose?}: a node is wanted there, perhaps at the end of a held wire.
 * - "fire" {node, port, type, pulse, value, client}: `value` is the last one traced, if any.
 * - "refuse" {reason}: the view has shown it already.
 */
export class GraphView extends EventTarget {
  #editor;

  /** @param {HTMLElement} element It needs a size of its own.
   * @param {import("../model/model.js").GraphModel} model */
  constructor(element, model) {
    super();
    const editor = new Editor(element, model, this);
    const pointer = new Pointer(editor);
    const { cursor } = new Keyboard(editor, pointer);
    this.#editor = editor;
    element.classList.add("graph");
    element.tabIndex = 0;
    element.setAttribute("role", "application");
    element.ariaLabel ??= "Graph";
    element.append(this.#tools());
    model.addEventListener("change", () => {
      pointer.cancel();
      editor.update();
      cursor.update();
    });
    editor.update();
  }

  get selection() {
    return this.#editor.selection;
  }

  get camera() {
    const { x, y, zoom } = this.#editor.camera;
    return { x, y, zoom };
  }

  set camera(pose) {
    this.#editor.camera.set(pose);
  }

  /** @param {Partial<Selection>} items */
  select(items) {
    this.#editor.select(items);
  }

  focus() {
    this.#editor.focus();
  }

  fit() {
    this.#editor.fit();
  }

  /** Selects a node, and puts it in the middle. @param {string} id */
  reveal(id) {
    const { camera } = this.#editor;
    const box = this.#editor.boundsOf({ nodes: [id] });
    this.select({ nodes: [id] });
    if (box) camera.centre(middle(box), Math.max(camera.zoom, READABLE_ZOOM));
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#editor.camera.zoomBy(factor);
  }

  /** The point of the graph under a point of the window. @param {number} x @param {number} y */
  pointAt(x, y) {
    return this.#editor.camera.toGraph([x, y]);
  }

  /** A place for a new node, near the middle and clear of the others. */
  freeSpot() {
    return this.#editor.freeSpot();
  }

  addComment() {
    this.#editor.addComment();
  }

  arrange() {
    this.#editor.arrange();
  }

  /** While there is a trace, outputs can be fired.
   * @param {import("../model/types.js").Trace | null} trace
   * @param {string} [prefix] The path of the subgraph on show, as in "lock/". */
  showTrace(trace, prefix = "") {
    this.#editor.readings.setTrace(trace, prefix);
    this.#editor.culling.refresh();
  }

  /** @param {import("../model/types.js").Problem[]} problems */
  showProblems(problems) {
    this.#editor.readings.setProblems(problems);
    this.#editor.culling.refresh();
  }

  #tools() {
    /** @param {Node | string} label @param {string} title @param {() => void} onclick */
    const button = (label, title, onclick) => {
      const made = make("button", { type: "button", title, ariaLabel: title, onclick }, label);
      made.addEventListener("mousedown", (event) => event.preventDefault()); // Keys stay with the graph.
      return made;
    };
    return make(
      "div",
      { className: "graph-tools" },
      button("−", "Zoom out", () => this.zoomBy(1 / ZOOM_STEP)),
      button(this.#editor.zoomLabel, "Zoom to 100%", () => this.zoomBy(1 / this.camera.zoom)),
      button("+", "Zoom in", () => this.zoomBy(ZOOM_STEP)),
      button("Fit", "Fit the graph", () => this.fit()),
    );
  }
}
