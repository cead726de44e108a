// The player's input: keys or the pad on screen for moving, and a slider for any other control.
import { byId, humanize, make } from "../common/dom.js";
import { isForGame, keyName } from "./keys.js";

/** @typedef {import("../../sdk/roomwire.js").Room} Room */

/** The codes are places on the keyboard, whatever letters its layout gives them. */
const DIRECTIONS = {
  forward: ["KeyW", "ArrowUp"],
  left: ["KeyA", "ArrowLeft"],
  back: ["KeyS", "ArrowDown"],
  right: ["KeyD", "ArrowRight"],
};

export class Controls {
  #room;
  #camera;
  /** The codes of the keys that are down. A button of the pad stands for its key.
   * @type {Set<string>} */
  #held = new Set();
  /** @type {Map<string, HTMLElement>} */
  #buttons = new Map();

  /** @param {Room} room @param {import("./camera.js").OrbitCamera} camera @param {AbortSignal} signal */
  constructor(room, camera, signal) {
    this.#room = room;
    this.#camera = camera;
    if (room.me?.spectator) return;

    const moving = Object.keys(this.#movement());
    const sliders = room.schema.controls.filter((control) => !moving.includes(control.name));
    byId("pad").append(...sliders.map((control) => this.#slider(control)));
    signal.addEventListener("abort", () => {
      this.#releaseAll();
      byId("pad").replaceChildren();
    });
    if (!moving.length) return;

    const offered = room.schema.movement?.walk ? Object.keys(DIRECTIONS) : ["left", "right"];
    const entries = Object.entries(DIRECTIONS).filter(([name]) => offered.includes(name));
    const buttons = entries.map(([name, [code]]) => this.#button(name, code));
    byId("pad").append(make("div", { className: "keys" }, ...buttons));

    const codes = entries.flatMap(([, each]) => each);
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (!codes.includes(event.code) || !isForGame(event)) return;
      event.preventDefault();
      this.#hold(event.code, true);
    };
    addEventListener("keydown", press, { signal });
    addEventListener("keyup", (event) => this.#hold(event.code, false), { signal });
    // A key that is let go in another window sends no keyup here.
    addEventListener("blur", () => this.#releaseAll(), { signal });
  }

  /** The library sends an input only if it differs from the last. */
  send() {
    if (this.#room.entity) this.#room.setInput(this.#movement());
  }

  /** The moving controls' values, by name. @returns {Record<string, number>} */
  #movement() {
    const { controls, movement } = this.#room.schema;
    const down = (/** @type {string[]} */ codes) => +codes.some((code) => this.#held.has(code));
    const ahead = down(DIRECTIONS.forward) - down(DIRECTIONS.back);
    const aside = down(DIRECTIONS.right) - down(DIRECTIONS.left);

    if (movement?.walk) {
      // Forward is where the camera faces.
      const { yaw } = this.#camera;
      const length = Math.hypot(ahead, aside) || 1;
      return {
        [controls[movement.walk.x].name]: (ahead * Math.cos(yaw) - aside * Math.sin(yaw)) / length,
        [controls[movement.walk.z].name]: (ahead * Math.sin(yaw) + aside * Math.cos(yaw)) / length,
      };
    }
    if (movement?.steer) {
      const { name, min, max } = controls[movement.steer.turn];
      return { [name]: Math.min(max, Math.max(min, aside * Math.PI)) };
    }
    return {};
  }

  /** @param {string} code @param {boolean} down */
  #hold(code, down) {
    if (down) this.#held.add(code);
    else this.#held.delete(code);
    this.#buttons.get(code)?.classList.toggle("held", down);
    this.send();
  }

  #releaseAll() {
    for (const code of this.#held) this.#hold(code, false);
  }

  /** @param {string} direction @param {string} code */
  #button(direction, code) {
    const button = make("button", { className: direction, ariaLabel: humanize(direction) });
    button.append(keyName(code));
    button.onpointerdown = (event) => {
      button.setPointerCapture(event.pointerId);
      this.#hold(code, true);
    };
    button.onlostpointercapture = () => this.#hold(code, false);
    this.#buttons.set(code, button);
    return button;
  }

  /** @param {Room["schema"]["controls"][number]} control */
  #slider({ name, min, max }) {
    const slider = make("input", { type: "range", step: "any", min: `${min}`, max: `${max}` });
    slider.valueAsNumber = Number(this.#room.entity?.properties[name] ?? 0);
    slider.oninput = () => this.#room.setInput({ [name]: slider.valueAsNumber });
    return make("label", { className: "glass" }, humanize(name), slider);
  }
}
