// The digest of the logs, as docs/monitoring.md describes it.

/** @typedef {number | null} Amount Null until a record has told it. */
/** @typedef {"count" | "per_second" | "ms" | "percent" | "bytes"} Unit */
/** @typedef {{label: string, unit: Unit, value: Amount, p50?: Amount, max?: Amount}} Figure */
/** @typedef {{ts: string, level: string, service: string, event: string} & Record<string, unknown>} LogRecord */
/** @typedef {{records: {seq: number, record: LogRecord}[]}} Tail */
/**
 * @typedef {object} Alert
 * @property {string} id
 * @property {"critical" | "warning"} severity
 * @property {string} title
 * @property {string} cause
 * @property {string} remedy
 * @property {string} runbook
 * @property {string} since
 */
/**
 * @typedef {object} Process
 * @property {string} instance
 * @property {Amount} pid
 * @property {string} state
 * @property {string | null} version
 * @property {string} first_seen
 * @property {string} last_seen
 * @property {Amount} cpu_percent
 * @property {Amount} rss_bytes
 * @property {boolean | null} redis
 */
/** @typedef {{running: number, cpu_percent: Amount, rss_bytes: Amount, processes: Process[]}} Service */
/**
 * @typedef {object} Room
 * @property {string} room
 * @property {string} state
 * @property {string | null} instance
 * @property {string | null} kind
 * @property {string | null} reason
 * @property {Amount} epoch
 * @property {Amount} players
 * @property {Amount} entities
 * @property {Amount} checkpoint_age_ms
 * @property {Amount} script_errors
 */
/**
 * @typedef {object} Digest
 * @property {string | null} now
 * @property {{read: number, skipped: number}} lines
 * @property {Alert[]} alerts
 * @property {Record<string, Service>} services
 * @property {Record<string, Figure>} figures
 * @property {{ts: string[], values: Record<string, Amount[]>}} series
 * @property {Room[]} rooms
 * @property {{game: string, prefab: string, in_use: Amount, granted: Amount, game_quota: Amount,
 *   room_quota: Amount, refused: Amount, at_quota: boolean}[]} pools
 * @property {{instance: string, chunks: Amount, pending: Amount, stalled: boolean,
 *   p99_ms: Amount}[]} workers
 * @property {Record<string, number>} disconnects
 */

export {};
