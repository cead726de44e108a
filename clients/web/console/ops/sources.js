// Where the page's digest and log lines come from: the running stack, or a saved file.

/** @typedef {import("../common/admin.js").Admin} Admin */
/** @typedef {import("./types.js").Digest} Digest */
/** @typedef {import("./types.js").LogRecord} LogRecord */
/** @typedef {import("./types.js").Tail} Tail */
/** Empty parts match everything. @typedef {{q: string, level: string, service: string}} Filter */
/**
 * @typedef {object} Source
 * @property {string | null} file What to call the file, or null for the running stack.
 * @property {() => Promise<Digest>} digest
 * @property {(filter: Filter) => Promise<LogRecord[]>} tail The last that match, oldest first.
 */

export const TAIL_MAX = 200;
const FILE_MIB_MAX = 16;
const LEVELS = ["debug", "info", "warn", "error"];

/** @param {Admin} admin @returns {Source} */
export function liveSource(admin) {
  return {
    file: null,
    digest: () => admin.get("ops"),
    async tail(filter) {
      const query = Object.fromEntries(Object.entries(filter).filter(([, value]) => value));
      /** @type {Tail} */
      const { records } = await admin.get("ops/tail", { ...query, limit: String(TAIL_MAX) });
      return records.map(({ record }) => record);
    },
  };
}

/** Windows PowerShell's `>` saves UTF-16, and the gateway reads UTF-8. @param {File} file */
async function lastPart(file) {
  const part = file.slice(Math.max(0, file.size - FILE_MIB_MAX * 2 ** 20));
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first !== 0xff || second !== 0xfe) return part;
  const text = new Blob([new TextDecoder("utf-16le").decode(await part.arrayBuffer())]);
  return text.slice(-FILE_MIB_MAX * 2 ** 20);
}

/** @param {Admin} admin @param {File} file @returns {Promise<Source>} */
export async function fileSource(admin, file) {
  /** @type {Digest & {tail: Tail}} */
  const digest = await admin.upload("ops/read", await lastPart(file));
  const records = digest.tail.records.map(({ record }) => record);
  const cut = file.size > FILE_MIB_MAX * 2 ** 20;
  return {
    file: cut ? `The last ${FILE_MIB_MAX} MiB of ${file.name}` : file.name,
    digest: async () => digest,
    tail: async ({ q, level, service }) =>
      records
        .filter((record) => !service || record.service === service)
        .filter((record) => LEVELS.indexOf(record.level) >= LEVELS.indexOf(level))
        .filter((record) => JSON.stringify(record).toLowerCase().includes(q.toLowerCase()))
        .slice(-TAIL_MAX),
  };
}
