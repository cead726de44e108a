// What the room says in words: its title, its players, the look's lines, and events as toasts.
import { byId, humanize, make, sentence, showLines } from "../common/dom.js";
import { colorFor } from "./figures/colors.js";
import { toast } from "./notices.js";
import { fill, show } from "./text.js";

/**
 * @typedef {import("../../sdk/roomwire.js").Client} Client
 * @typedef {import("../../sdk/roomwire.js").Room} Room
 */

const PLAYERS_SHOWN = 8;
const DEFAULT_LINES_MAX = 6;

export class Hud {
  #client;
  #room;
  #look;
  #roomLook;
  /** The player's number, which outlasts their seat. */
  #number;

  /** @param {Client} client @param {Room} room @param {import("./packs.js").Look} look
   * @param {AbortSignal} signal */
  constructor(client, room, look, signal) {
    this.#client = client;
    this.#room = room;
    this.#look = look;
    this.#number = room.me?.number;
    this.#roomLook = look.rooms?.[room.kind];

    const title = this.#roomLook?.title ?? look.title ?? humanize(room.game);
    document.title = `${title} · Roomwire`;
    byId("title").textContent = title;
    byId("about").textContent = this.#roomLook?.about ?? "";
    this.#listPlayers();

    for (const stop of [
      room.on("player", () => this.#listPlayers()),
      room.on("event", ({ name, value }) => this.#announce(name, value)),
    ]) {
      signal.addEventListener("abort", stop);
    }
  }

  frame() {
    showLines(byId("hud"), this.lines());
  }

  lines() {
    const lines = this.#roomLook?.hud ?? this.#defaultLines();
    return lines.map((line) => this.#fill(line)).filter(Boolean);
  }

  /** The headline for a room that finished with this value, or "". @param {unknown} result */
  result(result) {
    return sentence(this.#fill(this.#roomLook?.result ?? "Result: $result", { result }));
  }

  /** @param {string} name @param {unknown} value */
  #announce(name, value) {
    const plain = [humanize(name), show(value)].filter(Boolean).join(": ");
    const events = this.#roomLook?.events;
    const text = events ? this.#fill(events[name]?.text ?? "", { value }) : plain;
    if (text) toast(sentence(text));
  }

  /** With no look: the properties of the player's entity, other than its controls. */
  #defaultLines() {
    const controls = this.#room.schema.controls.map((control) => control.name);
    return Object.keys(this.#room.entity?.properties ?? {})
      .filter((name) => !controls.includes(name))
      .slice(0, DEFAULT_LINES_MAX)
      .map((name) => `${humanize(name)}: $${name}`);
  }

  /** @param {string} line @param {Record<string, unknown>} given */
  #fill(line, given = {}) {
    const now = { roomS: this.#room.timeMs / 1000, utcS: this.#client.serverTime() / 1000 };
    return fill(line, (name) => (Object.hasOwn(given, name) ? given[name] : this.#read(name)), now);
  }

  /** "object.property", or a property of the player's entity or of a named object of theirs.
   * @param {string} reference */
  #read(reference) {
    const room = this.#room;
    const [name, property] = reference.split(".");
    if (property) return room.object(name)?.properties[property];
    if (room.entity) return room.entity.properties[name];
    for (const each of room.entities.values()) {
      const own = each.name && each.owner === this.#number;
      if (own && name in each.properties) return each.properties[name];
    }
  }

  #listPlayers() {
    const { me, players, schema } = this.#room;
    if (!me) return; // The room is ending, and the list stays as it was.
    const all = [...players.values()].sort((a, b) => +(b === me) - +(a === me));
    const items = all.slice(0, PLAYERS_SHOWN).map((player) => {
      const notes = [
        player === me && "you",
        player.team,
        player.spectator && "watching",
        player.presence === "AWAY" && "away",
      ];
      const item = make(
        "li",
        {},
        make("bdi", {}, player.name || `Player ${player.number}`),
        make("span", { className: "dim" }, notes.filter(Boolean).join(", ")),
      );
      const side = { team: player.team, owner: player.number };
      item.style.setProperty("--team", colorFor(this.#look, schema, "team", side));
      return item;
    });
    if (all.length > items.length) items.push(make("li", {}, `${all.length - items.length} more`));
    byId("players").replaceChildren(...items);
  }
}
