// The mouse, pen or finger: what a press means, depending on what is under it.

import { boxing, moving, panning, resizing, wiring } from "./gestures.js";

/** @typedef {import("../model/types.js").Point} Point */
/** @typedef {import("./gestures.js").Gesture} Gesture */
/** What a press becomes if the pointer moves, and if it does not.
 * @typedef {{drag?: () => Gesture | undefined, click?: () => void}} Meaning */

const DRAG_PIXELS = 4;
const WIRE_PIXELS = 8;
const EDGE_PIXELS = 24;
const EDGE_SPEED_MAX = 16;
const WHEEL_LINE = 32;

/** @param {MouseEvent} event @returns {Point} */
function clientOf(event) {
  return [event.clientX, event.clientY];
}

/** Whether it happened on a control that handles it itself. @param {Event} event */
function onControl({ target }) {
  return target instanceof Element && Boolean(target.closest("textarea, .graph-tools"));
}

export class Pointer {
  /** With the space bar down, any drag pans. */
  grabs = false;
  #editor;
  /** @type {Meaning & {id: number, start: Point, last: Point, gesture?: Gesture} | undefined} */
  #press;
  /** @type {import("./wire-view.js").WireView | undefined} */
  #hovered;
  #frame = 0;

  /** @param {import("./editor.js").Editor} editor */
  constructor(editor) {
    const { element } = editor;
    this.#editor = editor;
    element.addEventListener("pointerdown", (event) => this.#down(event));
    element.addEventListener("pointermove", (event) => this.#move(event));
    element.addEventListener("pointerup", (event) => this.#up(event));
    element.addEventListener("pointercancel", () => this.cancel());
    element.addEventListener("pointerleave", () => {
      editor.pointer = undefined;
    });
    element.addEventListener("dblclick", (event) => this.#doubleClick(event));
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    element.addEventListener("contextmenu", (event) => onControl(event) || event.preventDefault());
  }

  get dragging() {
    return Boolean(this.#press?.gesture);
  }

  cancel() {
    this.#release()?.gesture?.cancel?.();
  }

  #release() {
    const press = this.#press;
    this.#press = undefined;
    cancelAnimationFrame(this.#frame);
    return press;
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (onControl(event) || !event.isPrimary) return;
    this.cancel();
    this.#editor.focus();
    this.#editor.tip.hide();
    const start = clientOf(event);
    this.#press = { ...this.#meaning(event), id: event.pointerId, start, last: start };
  }

  /** @param {PointerEvent} event @returns {Meaning} */
  #meaning(event) {
    const editor = this.#editor;
    const at = editor.camera.toGraph(clientOf(event));
    const { node, port, comment, handle, fire } = editor.identify(event.target, at);
    const adds = event.shiftKey || event.ctrlKey || event.metaKey;
    const pan = () => panning(editor, at);
    if (event.button === 2 && !node) return { drag: pan, click: () => editor.askForPalette(at) };
    if (event.button !== 0 || this.grabs) return { drag: pan };
    if (port && fire) return { drag: () => wiring(editor, port), click: () => editor.fire(port) };
    if (port && event.altKey)
      return { click: () => editor.model.remove({ wires: editor.wiresAt(port) }) };
    if (port)
      return {
        drag: () => this.#fromPort(port, adds),
        click: () => editor.select({ nodes: [port.end[0]] }),
      };
    if (node) return this.#onItem("nodes", node.node.id, at, adds);
    if (comment && handle) return { drag: () => resizing(editor, at, comment) };
    if (comment) return this.#onItem("comments", comment, at, adds);

    const wire = this.#wireNear(at);
    if (wire) {
      /** @param {{point: Point}} end */
      const distance = ({ point }) => Math.hypot(point[0] - at[0], point[1] - at[1]);
      return {
        drag: () =>
          wiring(editor, distance(wire.from) < distance(wire.to) ? wire.to : wire.from, wire),
        click: () =>
          adds ? editor.toggle("wires", wire.key) : editor.select({ wires: [wire.key] }),
      };
    }
    const drag = event.pointerType === "touch" ? pan : () => boxing(editor, at, adds);
    return { drag, click: () => adds || editor.select({}) };
  }

  /** @param {"nodes" | "comments"} part @param {string} key @param {Point} at
   * @param {boolean} adds @returns {Meaning} */
  #onItem(part, key, at, adds) {
    const editor = this.#editor;
    const choose = () => (adds ? editor.toggle(part, key) : editor.select({ [part]: [key] }));
    const drag = () => {
      if (!editor.selection[part].includes(key)) choose();
      return moving(editor, at);
    };
    return { drag, click: choose };
  }

  /** A wired input gives up its selected or newest wire, unless another is asked for.
   * @param {import("./node-view.js").PortView} port @param {boolean} another */
  #fromPort(port, another) {
    const editor = this.#editor;
    const keys = port.side === "input" && !another ? editor.wiresAt(port) : [];
    const key = keys.find((each) => editor.selection.wires.includes(each)) ?? keys.at(-1);
    const picked = editor.scene.wires.get(key ?? "");
    return wiring(editor, picked?.from ?? port, picked, true);
  }

  /** @param {Point} at */
  #wireNear(at) {
    const { scene, camera, culling } = this.#editor;
    // From afar, wires lie so close that they would leave nowhere to start a box.
    return culling.far ? undefined : scene.wireNear(at, WIRE_PIXELS / camera.zoom);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const client = clientOf(event);
    const press = this.#press;
    this.#editor.pointer = client;
    if (!press) return this.#hover(event);
    if (event.pointerId !== press.id) return;
    if (!event.buttons) return this.cancel(); // It was let go where this element could not see.
    press.last = client;
    if (!press.gesture) {
      if (Math.hypot(client[0] - press.start[0], client[1] - press.start[1]) < DRAG_PIXELS) return;
      press.gesture = press.drag?.();
      if (!press.gesture) return;
      this.#editor.element.setPointerCapture(press.id);
      if (!press.gesture.pans) this.#scrollAtEdges();
    }
    press.gesture.move(this.#editor.camera.toGraph(client), client);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    if (event.pointerId !== this.#press?.id) return;
    const press = this.#release();
    if (press?.gesture) press.gesture.end?.(this.#editor.camera.toGraph(clientOf(event)));
    else press?.click?.();
  }

  /** @param {PointerEvent} event */
  #hover(event) {
    const at = this.#editor.camera.toGraph(clientOf(event));
    const { node, comment } = this.#editor.identify(event.target, at);
    const wire = node || comment ? undefined : this.#wireNear(at);
    if (wire === this.#hovered) return;
    this.#hovered?.element.classList.remove("hovered");
    wire?.element.classList.add("hovered");
    this.#hovered = wire;
  }

  /** Lets a drag reach what is out of sight. */
  #scrollAtEdges() {
    this.#frame = requestAnimationFrame(() => {
      if (!this.#press) return;
      const { camera, element } = this.#editor;
      const { left, top, right, bottom } = element.getBoundingClientRect();
      /** @param {number} inside How far the pointer is from an edge. */
      const push = (inside) => Math.min(EDGE_SPEED_MAX, Math.max(0, (EDGE_PIXELS - inside) / 2));
      const { last, gesture } = this.#press;
      const dx = push(last[0] - left) - push(right - last[0]);
      const dy = push(last[1] - top) - push(bottom - last[1]);
      if (dx || dy) {
        camera.pan(dx, dy);
        gesture?.move(camera.toGraph(last), last);
      }
      this.#scrollAtEdges();
    });
  }

  /** @param {MouseEvent} event */
  #doubleClick(event) {
    const editor = this.#editor;
    const at = editor.camera.toGraph(clientOf(event));
    const { node, comment, fire } = editor.identify(event.target, at);
    if (fire || onControl(event)) return;
    if (node || comment) editor.open();
    else if (!this.#wireNear(at)) editor.askForPalette(at);
  }

  /** A wheel or a pinch zooms. Sideways scrolling, as from two fingers, pans.
   * @param {WheelEvent} event */
  #wheel(event) {
    if (onControl(event)) return;
    event.preventDefault();
    const { camera, tip } = this.#editor;
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
    const [dx, dy] = [event.deltaX * scale, event.deltaY * scale];
    tip.hide();
    if (dx && !event.ctrlKey) return camera.pan(-dx, -dy);
    const steps = Math.max(-120, Math.min(120, event.ctrlKey ? 6 * dy : dy));
    camera.zoomBy(2 ** (-steps / 480), camera.toGraph(clientOf(event)));
  }
}
