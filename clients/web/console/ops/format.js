// Figures and times as people read them.

export const UNKNOWN = "–";

const ROUNDED = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
/** The steps of each unit, largest first. @type {Record<string, [number, string][]>} */
const STEPS = {
  bytes: [
    [2 ** 30, " GiB"],
    [2 ** 20, " MiB"],
    [2 ** 10, " KiB"],
    [1, " B"],
  ],
  ms: [
    [3600000, " h"],
    [60000, " min"],
    [1000, " s"],
    [1, " ms"],
  ],
  per_second: [
    [1000, "k/s"],
    [1, "/s"],
  ],
  percent: [[1, "%"]],
};

/** @param {number | null | undefined} value @param {import("./types.js").Unit} [unit] */
export function amount(value, unit = "count") {
  if (typeof value !== "number") return UNKNOWN;
  const steps = STEPS[unit];
  if (!steps) return WHOLE.format(value);
  const [size, name] = steps.find(([least]) => value >= least) ?? steps[steps.length - 1];
  return ROUNDED.format(value / size) + name;
}

/** The time of day in UTC, as the logs have it. @param {unknown} ts RFC 3339. */
export function clock(ts) {
  return typeof ts === "string" ? ts.slice(11, 19) : UNKNOWN;
}

/** @param {string | null} ts */
export function moment(ts) {
  return ts ? `${ts.slice(0, 10)} ${clock(ts)} UTC` : UNKNOWN;
}
