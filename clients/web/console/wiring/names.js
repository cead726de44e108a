// The names in a game that a node may refer to.

/** @typedef {import("./admin.js").Game} Game */

/** @type {Record<string, (game: Game) => string[]>} */
const NAMES = {
  object: (game) => game.kinds.flatMap((kind) => kind.objects.map((object) => object.name)),
  tag: (game) => game.prefabs.flatMap((prefab) => [prefab.name, ...prefab.tags]),
  prefab: (game) => game.prefabs.map((prefab) => prefab.name),
  property: (game) => game.prefabs.flatMap((prefab) => prefab.properties.map((each) => each.name)),
  graph: (game) => game.graphs.map((graph) => graph.name),
  event: (game) => game.events,
};

/** The choices for a parameter, or undefined if its type is no kind of name.
 * @param {Game} game @param {string} type */
export function namesIn(game, type) {
  return Object.hasOwn(NAMES, type) ? [...new Set(NAMES[type](game))] : undefined;
}

/** @param {Game} game @param {string} name */
export function isUsed(game, name) {
  const users = game.graphs.find((each) => each.name === name)?.used_by ?? {};
  return Object.values(users).flat().length > 0;
}

/** Says where a graph runs. @param {Game} game @param {string} name */
export function usage(game, name) {
  const graph = game.graphs.find((each) => each.name === name);
  if (!graph) return "New: not applied yet";
  const { kinds, prefabs, graphs } = graph.used_by;
  const places = [
    ...kinds.map((kind) => `in ${kind} rooms`),
    ...prefabs.map((p) => `on each ${p}`),
    ...graphs.map((outer) => `inside ${outer}`),
  ];
  return places.length
    ? `Runs ${places.join(", ")}`
    : "Runs nowhere until another graph has it as a subgraph, or game.yaml names it";
}
