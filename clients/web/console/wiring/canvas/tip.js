// A remark beside a point of the graph: why a wire is refused, or how it would convert.

import { make } from "../../common/dom.js";

const GAP = 16;

export class Tip {
  element = make("div", { className: "graph-tip", hidden: true });
  #camera;
  #timer = 0;

  /** @param {import("./camera.js").Camera} camera */
  constructor(camera) {
    this.#camera = camera;
  }

  /** @param {string} text @param {import("../model/types.js").Point} point
   * @param {"refusal" | ""} tone @param {number} [ms] For how long, if not until it is hidden. */
  show(text, [x, y], tone, ms) {
    const { element } = this;
    Object.assign(element, { textContent: text, className: `graph-tip ${tone}`, hidden: false });
    const { sight, zoom } = this.#camera;
    /** @param {number} at @param {number} room */
    const inside = (at, room) => `${Math.max(0, Math.min(at * zoom + GAP, room - GAP))}px`;
    element.style.left = inside(x - sight.x, sight.width * zoom - element.offsetWidth);
    element.style.top = inside(y - sight.y, sight.height * zoom - element.offsetHeight);
    clearTimeout(this.#timer);
    if (ms) this.#timer = setTimeout(() => this.hide(), ms);
  }

  hide() {
    this.element.hidden = true;
    this.element.className = "graph-tip";
  }
}
