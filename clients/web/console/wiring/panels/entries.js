// What the palette offers, and how a search ranks it.
import { humanize } from "../../common/dom.js";
import { namesIn } from "../names.js";

/** @typedef {import("../model/types.js").Port} Port */
/**
 * @typedef {object} Entry
 * @property {string} group
 * @property {string} title
 * @property {string} summary
 * @property {{kind: string, id?: string, params: Record<string, any>}} node
 * @property {Port[]} inputs
 * @property {Port[]} outputs
 */

/** Kinds that are offered once for each thing they can stand for. */
const STAND_INS = ["object", "graph"];

/** @param {import("../model/types.js").Catalogue} catalogue @param {import("../admin.js").Game} game
 * @param {string} graph The one being edited. @param {import("../model/model.js").GraphModel} model
 * @returns {Entry[]} */
export function paletteEntries(catalogue, game, graph, model) {
  /** @param {string} group @param {string} title @param {string} summary @param {Entry["node"]} node */
  const entry = (group, title, summary, node) => {
    const { inputs, outputs } = model.portsOf(node);
    return { group, title, summary, node, inputs, outputs };
  };
  /** @param {string} group @param {string} id @param {string} summary @param {object} params */
  const object = (group, id, summary, params) =>
    entry(group, id, summary, { kind: "object", id, params });
  const names = (/** @type {string} */ type) => namesIn(game, type) ?? [];

  const things = [
    ...names("object").map((name) => object("Objects", name, "This one object", { name })),
    ...names("tag").map((tag) => ({
      ...object("Tags", tag, `Every ${tag} in the room`, { tag }),
      title: `every ${tag}`,
    })),
    object("Tags", "instigator", "The player who caused the signal", { instigator: true }),
  ].filter(({ inputs, outputs }) => inputs.length + outputs.length > 0);
  const subgraphs = game.graphs
    .filter(
      ({ name, used_by }) => name !== graph && !used_by.kinds.length && !used_by.prefabs.length,
    )
    .map(({ name }) =>
      entry("Subgraphs", name, `The graph ${name}, as one node`, {
        kind: "graph",
        id: name,
        params: { file: name },
      }),
    );
  const kinds = catalogue.kinds
    .filter(({ kind }) => !STAND_INS.includes(kind))
    .map(({ kind, group, summary, params }) => {
      const chosen = params.flatMap(({ name, required, choices }) =>
        required && choices ? [[name, choices[0]]] : [],
      );
      return entry(group, humanize(kind), summary.replaceAll("`", ""), {
        kind,
        params: Object.fromEntries(chosen),
      });
    });
  return [...things, ...subgraphs, ...kinds];
}

/** The entries that have every word, those with it in their title first.
 * @param {Entry[]} entries @param {string} query */
export function search(entries, query) {
  const plain = (/** @type {string} */ text) => text.toLowerCase().replaceAll("_", " ");
  const phrase = plain(query).trim();
  const rank = (/** @type {Entry} */ entry) => {
    const title = plain(entry.title);
    const ports = [...entry.inputs, ...entry.outputs].map((port) => port.name);
    const all = plain([title, entry.group, entry.summary, ...ports].join(" "));
    const everyWord = phrase.split(/\s+/).every((word) => all.includes(word));
    return [title === phrase, title.startsWith(phrase), title.includes(phrase), everyWord].indexOf(
      true,
    );
  };
  return entries.filter((entry) => rank(entry) >= 0).sort((a, b) => rank(a) - rank(b));
}
