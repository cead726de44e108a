// One node's elements. A node whose ports or parameters change gets a new view.

import { make } from "../../common/dom.js";
import { face, portPoint, valueText } from "../model/geometry.js";
import { portsOn, SIDES } from "../model/wires.js";
import { setAttribute, setBox, setText } from "./elements.js";
import { portMark } from "./marks.js";

/** @typedef {import("../model/types.js").Port} Port */
/** @typedef {import("../model/types.js").Side} Side */
/** @typedef {import("../model/types.js").PlacedNode} PlacedNode */

const OWN_GROUPS = new Map([
  ["object", "object"],
  ["self", "object"],
  ["graph", "subgraph"],
]);

/** 12345 as "12.3K". */
const COUNT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** @param {number} value */
function rounded(value) {
  return String(Number(Math.abs(value) < 1 ? value.toPrecision(2) : value.toFixed(2)));
}

/** @param {Port} port @param {string} type */
function describe(port, type) {
  if (port.missing) return `${port.name}: there is no such port`;
  if (port.trigger) return `${port.name}: ${type}, which acts when it turns true`;
  if (port.pulse) return `${port.name}: ${type}, true for one tick`;
  return `${port.name}: ${type}`;
}

export class PortView {
  #mark = portMark("any");
  /** @type {HTMLElement | undefined} */
  #live;
  type = "";

  /** @param {NodeView} owner @param {Side} side @param {Port} port @param {number} row
   * @param {string} value What an input reads until a signal comes. */
  constructor(owner, side, port, row, value) {
    this.owner = owner;
    this.side = side;
    this.port = port;
    this.row = row;
    /** @type {import("../model/types.js").End} */
    this.end = [owner.node.id, port.name];
    this.#mark.removeAttribute("title");
    this.#mark.classList.toggle("sudden", Boolean(port.trigger || port.pulse));
    const label = make("span", { className: "port-name" }, port.name);
    this.element = make("div", { className: "port" }, this.#mark, label);
    if (value) this.element.append(make("span", { className: "port-value" }, value));
    this.element.classList.toggle("missing", Boolean(port.missing));
    Object.assign(this.element.dataset, { side, port: port.name });
  }

  get point() {
    return portPoint(this.owner.box, this.side, this.row);
  }

  /** @param {string} type @param {boolean} wired */
  show(type, wired) {
    this.element.classList.toggle("wired", wired);
    if (type === this.type) return;
    this.type = type;
    this.#mark.dataset.type = type;
    this.element.title = describe(this.port, type);
  }

  /** @param {boolean} shown */
  showFireButton(shown) {
    const button = this.element.querySelector(".fire");
    if (!shown) button?.remove();
    else if (!button) {
      const title = `Fire ${this.end.join(".")}`;
      this.element.append(make("button", { className: "fire", title, tabIndex: -1 }));
    }
  }

  /** @param {{value?: unknown, count: number} | undefined} traced */
  showLive(traced) {
    if (!traced) {
      this.#live?.remove();
      this.#live = undefined;
      return;
    }
    this.#live ??= this.element.appendChild(
      make("span", { className: "live" }, make("i"), make("b"), make("small")),
    );
    const [swatch, value, count] = this.#live.children;
    const color = this.type === "color" ? cssColor(traced.value) : "";
    /** @type {HTMLElement} */ (swatch).hidden = !color;
    /** @type {HTMLElement} */ (swatch).style.backgroundColor = color;
    setText(value, color ? "" : valueText(traced.value, rounded));
    setText(count, `×${COUNT.format(traced.count)}`);
    setAttribute(this.#live, "data-on", String(traced.value === true));
  }
}

/** From "#rrggbb", or from parts between 0 and 1. @param {unknown} value */
function cssColor(value) {
  if (typeof value === "string") return /^#[\da-f]+$/i.test(value) ? value : "";
  const parts = Object.values(value ?? {}).slice(0, 3);
  return parts.length === 3 ? `rgb(${parts.map((part) => 255 * part).join(" ")})` : "";
}

export class NodeView {
  /** @type {Record<Side, Map<string, PortView>>} */
  ports = { input: new Map(), output: new Map() };
  #notes = make("div", { className: "node-notes", hidden: true });
  /** @type {string[]} */
  #problems = [];
  #overflows = 0;
  shown = false;

  /** @param {PlacedNode} node @param {import("../model/types.js").Ports} ports
   * @param {import("../model/types.js").Kind} [kind] */
  constructor(node, ports, kind) {
    const { caption, values, lines, width, height } = face(node, ports, kind);
    this.node = node;
    this.shape = ports;
    this.box = { x: 0, y: 0, width, height };

    const columns = SIDES.map((side) => {
      const column = make("div", { className: `node-${side}s` });
      portsOn(ports, side).forEach((port, row) => {
        const view = new PortView(this, side, port, row, side === "input" ? values[row] : "");
        this.ports[side].set(port.name, view);
        column.append(view.element);
      });
      return column;
    });
    const body = make(
      "div",
      { className: "node-body" },
      make("div", { className: "node-ports" }, ...columns),
    );
    for (const [name, value] of lines) {
      const line = [make("span", {}, name), " ", make("b", {}, value)];
      body.append(make("div", { className: "node-param", title: `${name}: ${value}` }, ...line));
    }
    const title = `${node.id}\n${kind?.summary ?? `The game has no such ${node.missing ? "node" : "kind of node"}.`}`;
    const names = [make("b", {}, node.id), make("span", {}, caption)];
    const head = make("div", { className: "node-head", title }, ...names);
    this.element = make("div", { className: "node", hidden: true }, head, body, this.#notes);
    this.element.dataset.node = node.id;
    this.element.dataset.group = OWN_GROUPS.get(node.kind) ?? kind?.group.toLowerCase() ?? "";
    this.element.setAttribute("role", "group");
    this.element.setAttribute("aria-label", `${node.id}, ${node.kind}`);
    this.place(node.at);
  }

  /** Whether it can go on showing a newer version of its node.
   * @param {PlacedNode} node @param {import("../model/types.js").Ports} ports */
  suits(node, ports) {
    if (node.params !== this.node.params || node.kind !== this.node.kind) return false;
    /** @param {Port[]} a @param {Port[]} b */
    const same = (a, b) =>
      a.length === b.length &&
      a.every((port, i) => port === b[i] || JSON.stringify(port) === JSON.stringify(b[i]));
    return same(ports.inputs, this.shape.inputs) && same(ports.outputs, this.shape.outputs);
  }

  /** @param {import("../model/types.js").Point} at */
  place([x, y]) {
    this.box = { ...this.box, x, y };
    setBox(this.element, this.box);
  }

  /** @param {string[]} messages */
  showProblems(messages) {
    if (!messages.length && !this.#problems.length) return;
    this.#problems = messages;
    this.#showNotes();
  }

  /** @param {number} count */
  showOverflows(count) {
    if (count === this.#overflows) return;
    this.#overflows = count;
    this.#showNotes();
  }

  #showNotes() {
    const notes = this.#problems.map((message) => make("p", { title: message }, message));
    if (this.#overflows) {
      const text = `Overflows: ${COUNT.format(this.#overflows)}`;
      notes.push(make("p", { className: "overflows" }, text));
    }
    this.#notes.replaceChildren(...notes);
    this.#notes.hidden = !notes.length;
    this.element.classList.toggle("problem", this.#problems.length > 0);
    this.element.classList.toggle("overflow", this.#overflows > 0);
  }
}
