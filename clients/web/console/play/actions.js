// The player's commands: a button and a key for each, and a form for arguments that are missing.
import { byId, explain, humanize, make } from "../common/dom.js";
import { askForArguments, readColor } from "./arguments.js";
import { isForGame, keyName } from "./keys.js";
import { toast } from "./notices.js";
import { show } from "./text.js";

/**
 * @typedef {import("../../sdk/roomwire.js").Room} Room
 * @typedef {import("./packs.js").Action} Action
 */

/** With no look: every command, on the keys 1 to 9. @param {Room} room @returns {Action[]} */
function defaultActions(room) {
  return room.schema.commands.map((command, index) => ({
    command: command.name,
    key: index < 9 ? `Digit${index + 1}` : undefined,
    point: command.arguments.find((argument) => argument.type === "VEC3")?.name,
  }));
}

export class Actions {
  #room;
  #camera;
  #land;
  /** What a click on the ground does. */
  #aimed;

  /**
   * @param {Room} room
   * @param {import("./packs.js").RoomLook} look
   * @param {import("./camera.js").OrbitCamera} camera
   * @param {import("./terrain/land.js").Land} land
   * @param {AbortSignal} signal
   */
  constructor(room, look, camera, land, signal) {
    this.#room = room;
    this.#camera = camera;
    this.#land = land;
    const actions = room.me?.spectator ? [] : (look.actions ?? defaultActions(room));
    this.#aimed = actions.find((action) => action.point);

    byId("actions").append(...actions.map((action) => this.#button(action)));
    camera.onClick = () => this.#aimed && this.#run(this.#aimed);
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      const action = actions.find((each) => each.key === event.code);
      if (!action || !isForGame(event)) return;
      event.preventDefault();
      if (!event.repeat) this.#run(action);
    };
    addEventListener("keydown", press, { signal });
    signal.addEventListener("abort", () => {
      camera.onClick = () => {};
      byId("actions").replaceChildren();
      /** @type {HTMLDialogElement} */ (byId("ask")).close();
    });
  }

  /** @param {Action} action */
  #button(action) {
    const label = action.label ?? humanize(action.command);
    const keys = action.key ? [keyName(action.key)] : [];
    if (action === this.#aimed) keys.push("Click");
    const button = make("button", {}, ...keys.map((key) => make("kbd", {}, key)), label);
    button.onclick = () => {
      if (!action.point) return this.#run(action);
      this.#aimed = action;
      toast(`${label}: click on the ground`);
    };
    return button;
  }

  /** @param {Action} action */
  async #run(action) {
    const command = this.#room.schema.commands.find((each) => each.name === action.command);
    /** @type {Record<string, unknown>} */
    const values = { ...action.with };
    for (const { name, type } of command?.arguments ?? []) {
      const value = values[name];
      if (type === "COLOR" && typeof value === "string") values[name] = readColor(value);
    }
    if (action.point) {
      values[action.point] = this.#land.pick(this.#camera.pointerRay());
      if (!values[action.point]) return toast("Point at the ground", "refusal");
    }
    const open = command?.arguments.filter((each) => !Object.hasOwn(values, each.name)) ?? [];
    if (open.some((argument) => argument.defaultValue === undefined)) {
      const answers = await askForArguments(action.label ?? humanize(action.command), open);
      if (!answers) return;
      Object.assign(values, answers);
    }
    try {
      const reply = await this.#room.command(action.command, values);
      // An action from a look has the HUD to show what it did.
      if (!action.label && reply != null) toast(`${humanize(action.command)}: ${show(reply)}`);
    } catch (error) {
      toast(explain(error), "refusal");
    }
  }
}
