// Wiring by keyboard: a cursor that walks over the ports, and can carry a wire from one to another.

import { around, grown, middle, nearestToward } from "../model/geometry.js";
import { endName, opposite, SIDES } from "../model/wires.js";
import { HeldWire } from "./held-wire.js";

/** @typedef {import("../model/types.js").Point} Point */
/** @typedef {import("./node-view.js").PortView} PortView */

const NEW_NODE_DISTANCE = 176;

export class PortCursor {
  #editor;
  /** @type {PortView | undefined} */
  #port;
  /** @type {HeldWire | undefined} */
  #held;

  /** @param {import("./editor.js").Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /** Starts on the selected node. */
  enter() {
    const node = this.#editor.scene.nodes.get(this.#editor.selection.nodes.at(-1) ?? "");
    if (!node) return this.#editor.refuse("Select a node first, with the arrow keys");
    if (this.#editor.culling.far) this.#editor.camera.centre(middle(node.box), 1);
    this.#go([...node.ports.output.values(), ...node.ports.input.values()][0]);
  }

  leave() {
    if (!this.#port) return;
    this.#drop();
    this.#go(undefined);
  }

  /** Finds its port again after an edit. */
  update() {
    if (!this.#port) return;
    this.#drop();
    this.#go(this.#editor.scene.port(this.#port.end, this.#port.side));
  }

  /** Says whether the key was for the cursor.
   * @param {string} key @param {Point} [direction] That of an arrow key. */
  press(key, direction) {
    const [editor, port, held] = [this.#editor, this.#port, this.#held];
    if (!port) return false;
    if (direction) this.#step(port, direction);
    else if (key === "escape" && !held) this.leave();
    else if (key === "escape") this.update();
    else if (key === "enter" && !held) this.#pickUp(port);
    else if (key === "enter") this.#attach();
    else if (key === "a" || key === "/") this.#addNode(port);
    else if (key === "n" && !held) this.#selectNextWire(port);
    else if (key === "delete" && !held) editor.model.remove({ wires: this.#chosenWires(port) });
    else if (key === "f" && editor.readings.live && port.side === "output") editor.fire(port);
    else return key === "delete";
    return true;
  }

  /** @param {PortView | undefined} port */
  #go(port) {
    const editor = this.#editor;
    this.#port?.element.classList.remove("cursor");
    this.#port = port;
    if (!port) return editor.hint([]);
    port.element.classList.add("cursor");
    editor.camera.include(port.owner.box);
    editor.announce(
      `${port.side} ${endName(port.end)}, ${port.type}, wires: ${editor.wiresAt(port).length}`,
    );
    editor.hint([
      ["Arrows", "port"],
      ["Enter", "start a wire"],
      ["A", "wire a new node"],
      ...(editor.wiresAt(port).length
        ? [
            ["N", "next wire"],
            ["Del", "unwire"],
          ]
        : []),
      ...(editor.readings.live && port.side === "output" ? [["F", "fire"]] : []),
      ["Esc", "back"],
    ]);
  }

  /** @param {PortView} port @param {Point} direction */
  #step(port, direction) {
    const { scene } = this.#editor;
    const held = this.#held;
    const from = held?.target ?? port;
    const choices = held?.fitting ?? SIDES.flatMap((side) => scene.ports(side));
    const next = nearestToward(
      from.point,
      direction,
      choices.map((each) => [each, each.point]),
    );
    if (!next) return;
    if (held) return this.#aim(next);
    this.#editor.select({ nodes: [next.end[0]] });
    this.#go(next);
  }

  /** @param {PortView} port */
  #pickUp(port) {
    const held = new HeldWire(this.#editor, port);
    this.#held = held;
    /** @param {PortView} other */
    const distance = ({ point: [x, y] }) => Math.hypot(x - port.point[0], y - port.point[1]);
    const [nearest] = [...held.fitting].sort((a, b) => distance(a) - distance(b));
    if (!nearest) {
      this.#drop();
      return this.#editor.refuse(
        `No ${opposite(port.side)} fits ${endName(port.end)}. Press A to add a node`,
        port.point,
      );
    }
    this.#aim(nearest);
    this.#editor.hint([
      ["Arrows", "choose a port"],
      ["Enter", "wire"],
      ["A", "wire a new node"],
      ["Esc", "cancel"],
    ]);
  }

  /** @param {PortView} target */
  #aim(target) {
    this.#editor.camera.include(target.owner.box);
    this.#held?.aim(target, target.point);
    this.#editor.announce(`to ${endName(target.end)}, ${target.type}`);
  }

  #attach() {
    const held = this.#held;
    this.#held = undefined;
    if (held?.target) held.attach(held.target);
  }

  #drop() {
    this.#held?.drop();
    this.#held = undefined;
  }

  /** @param {PortView} port */
  #addNode({ end, side, type, point: [x, y] }) {
    const editor = this.#editor;
    this.leave();
    const [left, top] = editor.freeSpot([x + (side === "output" ? 1 : -1) * NEW_NODE_DISTANCE, y]);
    /** @type {Point} */
    const at = [side === "output" ? left : left + NEW_NODE_DISTANCE, top + 48];
    editor.camera.include(grown(around(at), NEW_NODE_DISTANCE / 2));
    editor.askForPalette(at, { end, side, type });
  }

  /** The port's selected wires, or else all of them. @param {PortView} port */
  #chosenWires(port) {
    const keys = this.#editor.wiresAt(port);
    const selected = keys.filter((key) => this.#editor.selection.wires.includes(key));
    return selected.length ? selected : keys;
  }

  /** @param {PortView} port */
  #selectNextWire(port) {
    const editor = this.#editor;
    const keys = editor.wiresAt(port);
    if (!keys.length) return;
    const key = keys[(keys.indexOf(editor.selection.wires[0]) + 1) % keys.length];
    editor.select({ wires: [key] });
    editor.announce(key);
  }
}
