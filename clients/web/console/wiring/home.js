// The list of games and their graphs, where a graph is chosen or begun.
import { byId, make } from "../common/dom.js";
import { addressOf } from "./address.js";
import { draftNames } from "./drafts.js";
import { usage } from "./names.js";

/** @typedef {import("./admin.js").Game} Game */

/** @param {import("../common/admin.js").Admin} admin */
export async function showHome(admin) {
  document.title = "Wiring · Roomwire";
  /** @type {{versions: {game: string, current: boolean}[]}} */
  const { versions } = await admin.get("versions");
  const games = versions.filter((version) => version.current).map((version) => version.game);
  const cards = [];
  for (const name of games.sort())
    cards.push(card(name, await admin.get("graphs", { game: name })));
  const none = make("p", { className: "dim" }, "This server has no game yet.");
  byId("games").replaceChildren(...(cards.length ? cards : [none]));
}

/** @param {string} name @param {Game} game */
function card(name, game) {
  const drafts = draftNames(name);
  const graphs = [...new Set([...game.graphs.map((graph) => graph.name), ...drafts])];
  const links = graphs.map((graph) =>
    make(
      "a",
      { href: addressOf({ game: name, graph }) },
      make("b", {}, graph),
      drafts.includes(graph) ? make("span", { className: "badge warn" }, "Draft") : "",
      make("small", { className: "dim" }, usage(game, graph)),
    ),
  );
  const title = make("h2", {}, name);
  return make("article", { className: "panel", ariaLabel: name }, title, ...links, starter(name));
}

/** @param {string} game */
function starter(game) {
  const name = make("input", {
    placeholder: "Name of a new graph",
    ariaLabel: "Name of a new graph",
    required: true,
    pattern: "\\s*[\\p{L}\\p{M}\\p{N}_\\-]+\\s*",
    title: "Letters, digits, _ and -, such as door_puzzle",
    spellcheck: false,
  });
  const form = make("form", {}, name, make("button", { type: "submit" }, "Start"));
  form.onsubmit = (event) => {
    event.preventDefault();
    location.hash = addressOf({ game, graph: name.value.trim() });
  };
  return form;
}
