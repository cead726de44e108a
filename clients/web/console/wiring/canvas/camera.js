// Pan and zoom. They change two transforms and nothing else, so their cost is the compositor's.

import { middle } from "../model/geometry.js";

/** @typedef {import("../model/types.js").Box} Box */
/** @typedef {import("../model/types.js").Point} Point */

const ZOOM_MIN = 0.05;
const ZOOM_MAX = 2;
const MARGIN = 56;
const DOT_SPACING = 32;
/** While zooming, the picture is stretched. It is drawn anew after this pause. */
const SETTLE_MS = 140;

export class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  #element;
  #world;
  #dots;
  #changed;
  #settling = 0;

  /** @param {HTMLElement} element @param {HTMLElement} world @param {HTMLElement} dots
   * @param {() => void} changed */
  constructor(element, world, dots, changed) {
    this.#element = element;
    this.#world = world;
    this.#dots = dots;
    this.#changed = changed;
  }

  /** The part of the graph that is in view. @returns {Box} */
  get sight() {
    const { x, y, zoom } = this;
    const { clientWidth, clientHeight } = this.#element;
    return { x: -x / zoom, y: -y / zoom, width: clientWidth / zoom, height: clientHeight / zoom };
  }

  /** @param {Point} client @returns {Point} */
  toGraph([x, y]) {
    const { left, top } = this.#element.getBoundingClientRect();
    return [(x - left - this.x) / this.zoom, (y - top - this.y) / this.zoom];
  }

  /** @param {Point} point @returns {Point} */
  toClient([x, y]) {
    const { left, top } = this.#element.getBoundingClientRect();
    return [left + this.x + x * this.zoom, top + this.y + y * this.zoom];
  }

  /** @param {{x: number, y: number, zoom: number}} pose */
  set({ x, y, zoom }) {
    if (zoom !== this.zoom) {
      this.#element.classList.add("zooming");
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => this.#settle(), SETTLE_MS);
    }
    Object.assign(this, { x, y, zoom });
    const [left, top] = [Math.round(x), Math.round(y)];
    this.#world.style.transform = `translate(${left}px, ${top}px) scale(${zoom})`;
    this.#dots.style.transform = `translate(${left % DOT_SPACING}px, ${top % DOT_SPACING}px)`;
    this.#changed();
  }

  /** @param {number} dx @param {number} dy In pixels of the screen. */
  pan(dx, dy) {
    this.set({ x: this.x + dx, y: this.y + dy, zoom: this.zoom });
  }

  /** @param {number} factor @param {Point} [fixed] The point of the graph that stays in place. */
  zoomBy(factor, [x, y] = middle(this.sight)) {
    const zoom = Math.min(ZOOM_MAX, Math.max(ZOOM_MIN, this.zoom * factor));
    this.set({ x: this.x + x * (this.zoom - zoom), y: this.y + y * (this.zoom - zoom), zoom });
  }

  /** @param {Point} point @param {number} zoom */
  centre([x, y], zoom) {
    const { clientWidth, clientHeight } = this.#element;
    this.set({ x: clientWidth / 2 - x * zoom, y: clientHeight / 2 - y * zoom, zoom });
    this.#settle();
  }

  /** @param {Box} box */
  fit(box) {
    const across = (this.#element.clientWidth - 2 * MARGIN) / box.width;
    const down = (this.#element.clientHeight - 2 * MARGIN) / box.height;
    this.centre(middle(box), Math.max(ZOOM_MIN, Math.min(1, across, down)));
  }

  /** Pans no further than it takes to show a box. @param {Box} box */
  include(box) {
    const { sight, zoom } = this;
    const margin = MARGIN / zoom;
    /** @param {number} before @param {number} after How far the box sticks out on each side. */
    const shift = (before, after) =>
      before > 0 ? before + margin : after > 0 ? -after - margin : 0;
    const dx = shift(sight.x - box.x, box.x + box.width - sight.x - sight.width);
    const dy = shift(sight.y - box.y, box.y + box.height - sight.y - sight.height);
    if (dx || dy) this.pan(dx * zoom, dy * zoom);
  }

  #settle() {
    clearTimeout(this.#settling);
    this.#element.classList.remove("zooming");
  }
}
