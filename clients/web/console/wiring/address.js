// The part of the page's address after "#" says what is open, so a reload or a link comes back to it.

/**
 * @typedef {object} Place
 * @property {string} game
 * @property {string} graph The outermost graph.
 * @property {{node: string, graph: string}[]} [inside] The subgraphs entered from it, in order.
 * @property {string} [room] The room that is watched.
 */

/** @returns {Place | null} */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [game, graph] = [fields.get("game"), fields.get("graph")];
  if (!game || !graph) return null;
  const inside = fields.getAll("in").map((step) => {
    const [node, graph = node] = step.split("/");
    return { node, graph };
  });
  return { game, graph, inside, room: fields.get("room") || undefined };
}

/** @param {Place} place */
export function addressOf({ game, graph, inside = [], room }) {
  const fields = new URLSearchParams({ game, graph });
  for (const step of inside) fields.append("in", `${step.node}/${step.graph}`);
  if (room) fields.set("room", room);
  return `#${fields}`;
}

/** The graph that a place shows. @param {Place} place */
export function shownGraph(place) {
  return place.inside?.at(-1)?.graph ?? place.graph;
}
