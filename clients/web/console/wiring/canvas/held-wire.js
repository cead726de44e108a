// A wire that has one end so far, held by the pointer or by the keyboard.

import { endName, joining, opposite } from "../model/wires.js";
import { makeSvg } from "./elements.js";
import { curve, pathData } from "./wire-view.js";

/** @typedef {import("../model/types.js").Point} Point */
/** @typedef {import("./node-view.js").PortView} PortView */

export class HeldWire {
  #editor;
  #anchor;
  #picked;
  #circuit;
  #layer = makeSvg("svg", { class: "held-wire" });
  #line = this.#layer.appendChild(makeSvg("path", { class: "wire-line" }));
  /** @type {PortView | undefined} */
  target;

  /** @param {import("./editor.js").Editor} editor @param {PortView} anchor
   * @param {import("./wire-view.js").WireView} [picked] The wire that this one would replace. */
  constructor(editor, anchor, picked) {
    const { model, scene } = editor;
    this.#editor = editor;
    this.#anchor = anchor;
    this.#picked = picked;
    this.#circuit = picked ? model.circuit.without(picked.key) : model.circuit;
    this.loose = { end: anchor.end, side: anchor.side, type: anchor.type };
    this.others = scene.ports(opposite(anchor.side));
    this.fitting = this.others.filter((port) => !this.#circuit.refusal(this.loose, port.end));

    for (const { element } of [anchor, ...this.fitting]) element.classList.add("fits");
    picked?.element.classList.add("picked");
    this.#layer.dataset.type = anchor.type;
    scene.world.append(this.#layer);
    editor.element.classList.add("wiring");
  }

  /** The port that a drop on a node's body means. @param {string} id */
  bestPort(id) {
    const end = this.#circuit.bestPort(this.loose, id);
    return end && this.#editor.scene.port(end, opposite(this.loose.side));
  }

  /** Leads it to a port, or else to a point. @param {PortView | undefined} target @param {Point} point */
  aim(target, point) {
    const reason = target ? this.#refusal(target) : "";
    const end = target && !reason ? target.point : point;
    const start = this.#anchor.point;
    const points = this.loose.side === "output" ? curve(start, end) : curve(end, start);
    this.#line.setAttribute("d", pathData(points));
    if (target === this.target) return;

    this.target?.element.classList.remove("aimed");
    this.target = target;
    target?.element.classList.add("aimed");
    this.#layer.classList.toggle("broken", Boolean(reason));
    const conversion =
      target && !reason && this.#circuit.conversion(joining(this.loose, target.end));
    if (reason) this.#editor.tip.show(reason, end, "refusal");
    else if (conversion) this.#editor.tip.show(`Converts ${conversion}`, end, "");
    else this.#editor.tip.hide();
  }

  /** Wires it to the port that it was aimed at, or tells why not. @param {PortView} target */
  attach(target) {
    this.drop();
    const { from, to } = joining(this.loose, target.end);
    const reason = this.#refusal(target) || this.#editor.model.connect(from, to, this.#picked?.key);
    if (reason) this.#editor.refuse(reason, target.point);
    else this.#editor.announce(`Wired ${endName(from)} to ${endName(to)}`);
  }

  /** Ends it, and changes nothing. */
  drop() {
    for (const { element } of [this.#anchor, ...this.fitting]) element.classList.remove("fits");
    this.target?.element.classList.remove("aimed");
    this.#picked?.element.classList.remove("picked");
    this.#layer.remove();
    this.#editor.element.classList.remove("wiring");
    this.#editor.tip.hide();
  }

  /** @param {PortView} target */
  #refusal({ side, end }) {
    if (side !== this.loose.side) return this.#circuit.refusal(this.loose, end);
    return `${endName(this.loose.end)} and ${endName(end)} are both ${side}s, and a wire leads from an output to an input`;
  }
}
