// The shapes that the admin API sends, and the few that the editor adds.

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {"input" | "output"} Side
 * @typedef {[node: string, port: string]} End
 *
 * @typedef {object} Port
 * @property {string} name
 * @property {string} type A type, or "any" for one that passes on whatever reaches it.
 * @property {boolean} [trigger]
 * @property {boolean} [pulse]
 * @property {unknown} [default]
 * @property {boolean} [missing] A wire names it, but the node has no such port.
 *
 * @typedef {{inputs: Port[], outputs: Port[]}} Ports
 *
 * @typedef {object} Param
 * @property {string} name
 * @property {string} type
 * @property {unknown} [default]
 * @property {boolean} [required]
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [choices]
 * @property {string} [summary]
 *
 * @typedef {Ports & {kind: string, group: string, summary: string, waits: boolean,
 *   params: Param[]}} Kind
 * @typedef {{from: string, to: string, how: string}} Conversion
 * @typedef {{types: string[], conversions: Conversion[], kinds: Kind[]}} Catalogue
 *
 * @typedef {object} Game
 * @property {(Ports & {name: string, used_by: {kinds: string[], prefabs: string[]}})[]} graphs
 * @property {(Ports & {name: string, tags: string[]})[]} prefabs
 * @property {{name: string, graph?: string | null,
 *   objects: {name: string, prefab: string}[]}[]} kinds
 *
 * @typedef {{kind: string, params?: Record<string, unknown>, id?: string}} Entry
 * @typedef {{id: string, kind: string, at?: Point, params: Record<string, unknown>}} GraphNode
 * @typedef {GraphNode & {at: Point, missing?: boolean}} PlacedNode A missing one stands in for a
 *   node that only wires name, so that they can be seen and mended. No document has it.
 * @typedef {{from: End, to: End}} Wire
 * @typedef {{text: string, at?: Point, size?: Point}} Comment
 * @typedef {{format: number, nodes: GraphNode[], wires: Wire[], comments?: Comment[]}} GraphDocument
 *
 * @typedef {{nodes: string[], wires: string[], comments: string[]}} Selection
 * @typedef {{end: End, side: Side, type?: string}} Loose The held end of a wire being drawn.
 * @typedef {{message: string, node?: string, wire?: number | string | Wire}} Problem
 * @typedef {{outputs?: Record<string, {value?: unknown, count: number}>,
 *   overflows?: Record<string, number>}} Trace
 */

export {};
