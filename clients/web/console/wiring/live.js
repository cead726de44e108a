// Watching a running room: its values and counts on the canvas, and firing an output by hand.
import { byId, explain, make } from "../common/dom.js";
import { addressOf } from "./address.js";
import { complain, count } from "./notice.js";
import { askForValue } from "./panels/dialogs.js";

/** @typedef {import("./address.js").Place} Place */
/** @typedef {import("./admin.js").Room} Room */

const POLL_MS = 200;
const RETRY_MS = 2000;

export class Live {
  /** @type {Place | null} */
  #place = null;
  /** Counts changes of place, so that an answer about an earlier one is ignored. */
  #turn = 0;
  #listed = "";
  /** The prefab that the graph is attached to, if it is no room's own. @type {string | undefined} */
  #prefab;
  #select = /** @type {HTMLSelectElement} */ (byId("room"));
  #admin;
  #view;

  /** @param {import("../common/admin.js").Admin} admin @param {import("./canvas/view.js").GraphView} view
   * @param {() => void} onChosen Called when the user has changed the place's room. */
  constructor(admin, view, onChosen) {
    this.#admin = admin;
    this.#view = view;
    this.#select.onchange = () => {
      if (!this.#place) return;
      this.#place.room = this.#select.value || undefined;
      history.replaceState(null, "", addressOf(this.#place));
      this.watch(this.#place);
      onChosen();
    };
    view.addEventListener("fire", (event) => {
      this.#fire(/** @type {CustomEvent} */ (event).detail).catch(complain);
    });
  }

  /** Follows the place's room, if it has one. @param {Place | null} place */
  watch(place) {
    this.#place = place;
    this.#turn++;
    this.#view.showTrace(null);
    byId("live").hidden = true;
    const join = /** @type {HTMLAnchorElement} */ (byId("join"));
    join.hidden = !place?.room;
    if (!place?.room) return;
    join.href = `../#${new URLSearchParams({ game: place.game, room: place.room })}`;
    this.#poll(this.#turn);
  }

  /** Offers the rooms in which the graph runs. @param {{kinds: string[], prefabs: string[]}} [usedBy] */
  async follow({ kinds, prefabs } = { kinds: [], prefabs: [] }) {
    const place = this.#place;
    if (!place) return;
    this.#prefab = kinds.length ? undefined : prefabs[0];
    /** @type {{rooms: Room[]}} */
    const { rooms } = await this.#admin.get("rooms", { game: place.game, limit: "1000" });
    if (place !== this.#place) return;
    const options = new Map(
      rooms
        .filter((room) => room.state === "running" && (!kinds.length || kinds.includes(room.kind)))
        .sort((a, b) => a.name.localeCompare(b.name))
        .map((room) => [room.name, `${room.name} (${count(room.players, "player")})`]),
    );
    if (place.room && !options.has(place.room)) options.set(place.room, place.room);
    const idle = options.size ? "Watch a room…" : "No room is running";
    const all = [["", place.room ? "Stop watching" : idle], ...options];
    // Filling the list again would close it under the pointer.
    if (JSON.stringify(all) !== this.#listed) {
      this.#select.replaceChildren(...all.map(([value, text]) => make("option", { value }, text)));
    }
    this.#listed = JSON.stringify(all);
    this.#select.value = place.room ?? "";
  }

  get #room() {
    const room = `${this.#place?.game}/${this.#place?.room}`;
    return { room, ...(this.#prefab && { prefab: this.#prefab }) };
  }

  get #prefix() {
    return (this.#place?.inside ?? []).map((step) => `${step.node}/`).join("");
  }

  /** @param {number} turn */
  async #poll(turn) {
    while (turn === this.#turn) {
      const answer = document.hidden
        ? null
        : await this.#admin.get("room/wiring", this.#room).catch((error) => error);
      if (turn !== this.#turn) return;
      const failed = answer instanceof Error;
      if (answer) {
        this.#view.showTrace(failed ? null : answer, this.#prefix);
        const text = failed ? explain(answer) : `Live: ${this.#place?.room}`;
        const line = Object.assign(byId("live"), {
          hidden: false,
          className: failed ? "lost" : "",
        });
        if (line.textContent !== text) line.textContent = text;
      }
      await new Promise((resolve) => setTimeout(resolve, failed ? RETRY_MS : POLL_MS));
    }
  }

  /** @param {{node: string, port: string, type: string, pulse?: boolean, value?: unknown,
   *   client: [number, number]}} output */
  async #fire({ node, port, type, pulse, value: last, client }) {
    const [room, prefix] = [this.#room, this.#prefix];
    const value = pulse ? true : await askForValue(`${node}.${port}`, type, last, client);
    if (value === undefined) return;
    await this.#admin.post("room/fire", room, { node: prefix + node, port, value });
  }
}
