// The graph from afar, where text is too small to read: tiles and lines on one bitmap, which costs
// a fraction of what hundreds of elements would.

import { make } from "../../common/dom.js";
import { overlaps } from "../model/geometry.js";

/** @typedef {import("./node-view.js").NodeView} NodeView */
/** @typedef {import("./wire-view.js").WireView} WireView */

const NAMES_ZOOM_MIN = 0.28;
const NAME_PIXELS = 11;
/** The colour of each state that a view's class can name, the most urgent first. */
const STATES = [
  ["selected", "--accent"],
  ["problem", "--bad"],
  ["broken", "--bad"],
  ["overflow", "--warn"],
];

export class Overview {
  element = make("canvas", { className: "graph-overview", hidden: true });
  /** @type {Map<string, string>} */
  #colors = new Map();

  /** @param {import("./camera.js").Camera} camera
   * @param {Iterable<NodeView>} nodes @param {Iterable<WireView>} wires */
  draw({ sight, zoom }, nodes, wires) {
    const canvas = this.element;
    const context = canvas.getContext("2d");
    if (!context) return;
    const scale = zoom * devicePixelRatio;
    const [width, height] = [Math.round(sight.width * scale), Math.round(sight.height * scale)];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.setTransform(scale, 0, 0, scale, -sight.x * scale, -sight.y * scale);

    // Lines of one pixel are drawn many times faster than wider ones.
    context.lineWidth = 0.99 / scale;
    for (const wire of wires) if (overlaps(sight, wire.box)) this.#drawWire(context, wire);
    context.lineWidth = 2 / zoom;
    context.font = `${NAME_PIXELS / zoom}px ${this.#color(canvas, "--sans")}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    for (const node of nodes) if (overlaps(sight, node.box)) this.#drawNode(context, node, zoom);
  }

  /** @param {CanvasRenderingContext2D} context @param {WireView} wire */
  #drawWire(context, { element, from, points: [a, b, c, d] }) {
    context.globalAlpha = element.classList.contains("quiet") ? 0.4 : 1;
    context.strokeStyle = this.#state(element) ?? this.#color(element, "--type", from.type);
    context.beginPath();
    context.moveTo(a[0], a[1]);
    context.bezierCurveTo(b[0], b[1], c[0], c[1], d[0], d[1]);
    context.stroke();
    context.globalAlpha = 1;
  }

  /** @param {CanvasRenderingContext2D} context @param {NodeView} view @param {number} zoom */
  #drawNode(context, { element, node, box: { x, y, width, height } }, zoom) {
    context.fillStyle = this.#color(element, "--head", element.dataset.group);
    context.fillRect(x, y, width, height);
    const state = this.#state(element);
    if (state) {
      context.strokeStyle = state;
      context.strokeRect(x, y, width, height);
    }
    if (zoom < NAMES_ZOOM_MIN) return;
    const letters = Math.floor((width * zoom) / (0.65 * NAME_PIXELS));
    const name = node.id.length > letters ? `${node.id.slice(0, letters - 1)}…` : node.id;
    context.fillStyle = this.#color(this.element, "--text");
    context.fillText(name, x + width / 2, y + height / 2);
  }

  /** @param {Element} element */
  #state({ classList }) {
    const state = STATES.find(([name]) => classList.contains(name));
    return state && this.#color(this.element, state[1]);
  }

  /** What canvas.css gives to elements like this one.
   * @param {Element} element @param {string} property @param {string} [likeness] */
  #color(element, property, likeness = "") {
    const key = property + likeness;
    const color = this.#colors.get(key) ?? getComputedStyle(element).getPropertyValue(property);
    this.#colors.set(key, color);
    return color;
  }
}
