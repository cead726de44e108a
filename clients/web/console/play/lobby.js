// The lobby: a card for each game, with its kinds of room and the rooms that are open now.
import { byId, explain, humanize, inputById, make } from "../common/dom.js";
import { fetchLook } from "./packs.js";

/**
 * @typedef {import("../../sdk/roomwire.js").Client} Client
 * @typedef {import("../../sdk/roomwire.js").JoinOptions} JoinOptions
 * @typedef {import("./packs.js").Look} Look
 * @typedef {import("../../sdk/roomwire.js").Game} GameInfo
 * @typedef {import("../../sdk/roomwire.js").RoomListing} Listing
 * @typedef {{game: GameInfo, look: Look, rooms: Listing[]}} Entry
 */

const REFRESH_MS = 2000;
const ROOMS_SHOWN = 6;

/** The join behind a kind's Play button, or null if it has none.
 * @param {Client} client @param {string} game @param {string} kind @param {Look} look
 * @returns {JoinOptions | null} */
export function playRequest(client, game, kind, look) {
  const how = look.rooms?.[kind]?.join ?? "quick";
  if (how === "own") return { game, kind, room: `${kind}-${client.account}` };
  return how === "quick" ? { game, kind, mode: "quick" } : null;
}

/** @param {Client} client @param {GameInfo} game @returns {Promise<Entry>} */
async function describe(client, game) {
  const [look, all] = await Promise.all([fetchLook(game.pack), client.rooms(game.name)]);
  // A room for each account would crowd out the rest.
  const rooms = all.filter((room) => look.rooms?.[room.kind]?.join !== "own");
  rooms.sort((a, b) => b.players - a.players || a.name.localeCompare(b.name));
  return { game, look, rooms };
}

/** A game that fails is left out, since only its look says how it is joined.
 * @param {Client} client @param {(trouble: string) => void} onTrouble */
async function survey(client, onTrouble) {
  const entries = [];
  for (const game of await client.games()) {
    try {
      entries.push(await describe(client, game));
    } catch (error) {
      if (client.state !== "connected") throw error;
      onTrouble(`${humanize(game.name)} is left out. ${explain(error)}`);
    }
  }
  // Games that were given a look come first, since they were made to be seen.
  const rank = (/** @type {Entry} */ entry) => (entry.look.title ? 0 : 1);
  return entries.sort((a, b) => rank(a) - rank(b) || a.game.name.localeCompare(b.game.name));
}

export class Lobby {
  #root = byId("lobby");
  #go;
  /** Rises whenever the lobby is shown or hidden, which ends the refreshing before it. */
  #visit = 0;
  #drawn = "";

  /** @param {(request: JoinOptions) => void} go */
  constructor(go) {
    this.#go = go;
    byId("invited").onsubmit = (event) => {
      event.preventDefault();
      // A whole link will do as well as its code.
      go({
        invite: inputById("code")
          .value.replace(/.*invite=/, "")
          .trim(),
      });
    };
  }

  /** @param {Client} client @param {string} problem Why the player is here, or "". */
  async show(client, problem) {
    const visit = ++this.#visit;
    document.title = "Roomwire";
    this.#root.hidden = this.#root.inert = false;
    this.#drawn = "";
    while (visit === this.#visit) {
      let trouble = "";
      try {
        const entries = await survey(client, (text) => {
          trouble = text;
        });
        this.#draw(client, entries);
      } catch (error) {
        // A lost connection has its own notice.
        if (client.state === "connected") trouble = explain(error);
      }
      if (visit === this.#visit) this.#say(problem || trouble);
      await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    }
  }

  /** Takes no more clicks until it is shown again. */
  wait() {
    this.#visit++;
    this.#root.inert = true;
  }

  hide() {
    this.#root.hidden = true;
    this.#say("");
  }

  /** @param {string} problem */
  #say(problem) {
    const line = byId("problem");
    if (line.textContent !== problem) line.textContent = problem;
    line.hidden = !problem;
  }

  /** @param {Client} client @param {Entry[]} entries */
  #draw(client, entries) {
    const state = JSON.stringify(entries.map(({ game, rooms }) => [game.pack, rooms]));
    if (state === this.#drawn) return;
    this.#drawn = state;
    const list = byId("games");
    const focused = document.activeElement?.id;
    list.replaceChildren(...entries.map((entry) => this.#card(client, entry)));
    if (!entries.length) list.append("There is no game yet. Publish one with `roomwire deploy`.");
    if (focused) document.getElementById(focused)?.focus();
  }

  /** @param {Client} client @param {Entry} entry */
  #card(client, entry) {
    const { game, look, rooms } = entry;
    const heading = make(
      "header",
      {},
      make("h2", {}, look.title ?? humanize(game.name)),
      make("p", {}, look.about ?? ""),
    );
    const hue = [...game.name].reduce((sum, letter) => (sum * 7 + letter.charCodeAt(0)) % 360, 0);
    heading.style.setProperty("--hue", `${hue}`);

    const rows = rooms.slice(0, ROOMS_SHOWN).map((room) => this.#roomRow(entry, room));
    const more = rooms.length - rows.length;
    if (more > 0) rows.push(make("li", { className: "dim" }, `and ${more} more`));
    if (!rooms.length)
      rows.push(make("li", { className: "dim" }, "No room is open. Play opens one."));

    return make(
      "article",
      { className: "panel", ariaLabel: game.name },
      heading,
      make("ul", {}, ...game.kinds.flatMap((kind) => this.#kindRow(client, entry, kind))),
      make("ul", { className: "rooms" }, ...rows),
    );
  }

  /** @param {Client} client @param {Entry} entry @param {GameInfo["kinds"][number]} kind */
  #kindRow(client, { game, look }, kind) {
    const request = playRequest(client, game.name, kind.name, look);
    if (!request) return [];
    const place = `${game.name}/${kind.name}`;
    const shared = request.mode === "quick";
    const seats = kind.seats === 1 ? "One player" : `Up to ${kind.seats} players`;
    const play = this.#button(place, shared ? "Play" : "Open", request);
    play.classList.toggle("primary", shared);
    const buttons = [play];
    if (shared) {
      const alone = this.#button(place, "Private", {
        ...request,
        mode: "create",
        inviteOnly: true,
      });
      alone.title = "A new room that only your invite opens";
      buttons.unshift(alone);
    }
    const title = look.rooms?.[kind.name]?.title ?? humanize(kind.name);
    return [row(title, shared ? seats : "Yours alone", buttons)];
  }

  /** @param {Entry} entry @param {Listing} room */
  #roomRow({ game }, room) {
    const place = `${game.name}/${room.kind}/${room.name}`;
    /** @type {JoinOptions} */
    const request = { game: game.name, room: room.name, mode: "existing" };
    const watch = this.#button(place, "Watch", { ...request, spectator: true });
    watch.hidden = !game.kinds.find((kind) => kind.name === room.kind)?.spectators;
    const join = this.#button(place, "Join", request);
    join.disabled = room.locked || room.players >= room.seats;
    const detail = `${room.players} of ${room.seats}${room.locked ? ", locked" : ""}`;
    return row(room.name, detail, [watch, join]);
  }

  /** @param {string} place @param {string} text @param {JoinOptions} request */
  #button(place, text, request) {
    return make("button", { id: `${place}:${text}`, onclick: () => this.#go(request) }, text);
  }
}

/** @param {string} title @param {string} detail @param {HTMLElement[]} buttons */
function row(title, detail, buttons) {
  const words = make("p", {}, make("b", {}, title), make("span", { className: "dim" }, detail));
  return make("li", {}, words, ...buttons);
}
