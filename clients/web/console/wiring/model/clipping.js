// A piece of a graph as text, for the system's clipboard. It is a graph document, so it can be
// pasted into another graph, tab or game.

import { commentBox } from "./geometry.js";

/** @typedef {{nodes: import("./types.js").PlacedNode[], wires: import("./types.js").Wire[],
 *   comments: import("./types.js").Comment[]}} Clipping */

const CHARACTERS_MAX = 4 << 20;

/** The selected nodes and comments, and the wires among those nodes.
 * @param {import("./model.js").GraphModel} model
 * @param {Partial<import("./types.js").Selection>} selection @returns {Clipping} */
export function clip(model, { nodes = [], comments = [] }) {
  const ids = new Set(nodes.filter((id) => !model.nodes.get(id)?.missing));
  return {
    nodes: [...model.nodes.values()].filter(({ id }) => ids.has(id)),
    wires: [...model.wires.values()].filter(({ from, to }) => ids.has(from[0]) && ids.has(to[0])),
    comments: comments.flatMap((key) => model.comments.get(key) ?? []),
  };
}

/** @param {Clipping} clipping */
export function writeClipping(clipping) {
  return JSON.stringify({ format: 1, ...clipping });
}

/** @param {unknown} value @param {(item: unknown) => boolean} test */
function isPair(value, test) {
  return Array.isArray(value) && value.length === 2 && value.every(test);
}

/** @param {unknown} value */
const isText = (value) => typeof value === "string";
/** @param {unknown} value */
const isPoint = (value) => isPair(value, Number.isFinite);

/** Null for any other text. @param {string} text @returns {Clipping | null} */
export function readClipping(text) {
  if (text.length > CHARACTERS_MAX) return null;
  try {
    /** @type {Clipping & {format: number}} */
    const { format, nodes, wires, comments } = JSON.parse(text);
    const ids = new Set(nodes.map(({ id }) => id));
    const valid =
      format === 1 &&
      ids.size === nodes.length &&
      nodes.length + comments.length > 0 &&
      nodes.every(
        (n) => isText(n.id) && isText(n.kind) && isPoint(n.at) && Object(n.params) === n.params,
      ) &&
      wires.every(({ from, to }) =>
        [from, to].every((end) => isPair(end, isText) && ids.has(end[0])),
      ) &&
      comments.every((c) => isText(c.text) && Object.values(commentBox(c)).every(Number.isFinite));
    return valid ? { nodes, wires, comments } : null;
  } catch {
    return null; // Not JSON, or JSON that lacks one of the lists.
  }
}
