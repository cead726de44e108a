// The admin API's answers, as far as the editor needs them. docs/admin.md describes the routes.

/** @typedef {import("./model/types.js").GraphDocument} GraphDocument */
/** @typedef {import("./model/types.js").Problem & {file?: string, line?: number | null}} Problem */
/** @typedef {{revision: string, yaml: string, document: GraphDocument}} StoredGraph */
/** @typedef {{yaml: string, document: GraphDocument | null, problems: Problem[]}} Checked */
/** @typedef {{id: string, name: string, kind: string, players: number, state: string}} Room */
/** @typedef {import("./model/types.js").Port} Port */
/**
 * @typedef {object} Game
 * @property {string} pack
 * @property {{name: string, revision: string, used_by: {kinds: string[], prefabs: string[],
 *   graphs: string[]}, edited: boolean,
 *   inputs: Port[], outputs: Port[]}[]} graphs
 * @property {{name: string, tags: string[], inputs: Port[], outputs: Port[],
 *   properties: {name: string, type: string}[]}[]} prefabs
 * @property {{name: string, graph: string | null, objects: {name: string, prefab: string}[]}[]} kinds
 * @property {string[]} events
 */

export {};
