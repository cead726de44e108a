// Edits that are not applied yet, kept in the browser. Each is stored twice: for the tab, so that
// two tabs on one graph each get their own back, and for the profile, to outlive the tab.

/** @typedef {import("./model/types.js").GraphDocument} GraphDocument */
/**
 * @typedef {object} Draft
 * @property {string | null} revision That of the version the edit began from; null for a new graph.
 * @property {GraphDocument} base That version.
 * @property {GraphDocument} document
 * @property {string} [yaml] The file that was imported, if one was.
 */

const PREFIX = "roomwire.wiring.draft/";

/** @param {string} game @param {string} graph */
const keyOf = (game, graph) => `${PREFIX}${game}/${graph}`;

/** @param {string} game @param {string} graph @returns {Draft | null} */
export function readDraft(game, graph) {
  const key = keyOf(game, graph);
  try {
    const text = sessionStorage.getItem(key) ?? localStorage.getItem(key);
    const draft = JSON.parse(text ?? "null");
    return draft?.base?.nodes && draft.document?.nodes ? draft : null;
  } catch {
    return null;
  }
}

/** Returns false if the browser has no room for it, or stores nothing.
 * @param {string} game @param {string} graph @param {Draft} draft */
export function writeDraft(game, graph, draft) {
  const text = JSON.stringify(draft);
  try {
    sessionStorage.setItem(keyOf(game, graph), text);
    localStorage.setItem(keyOf(game, graph), text);
    return true;
  } catch {
    return false;
  }
}

/** Leaves alone what another tab has written since. @param {string} game @param {string} graph */
export function dropDraft(game, graph) {
  const key = keyOf(game, graph);
  try {
    if (localStorage.getItem(key) === sessionStorage.getItem(key)) localStorage.removeItem(key);
    sessionStorage.removeItem(key);
  } catch {
    // Then nothing was stored either.
  }
}

/** The graphs of a game that have drafts. @param {string} game */
export function draftNames(game) {
  const prefix = keyOf(game, "");
  try {
    const keys = new Set([...Object.keys(sessionStorage), ...Object.keys(localStorage)]);
    return [...keys].filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  } catch {
    return [];
  }
}
