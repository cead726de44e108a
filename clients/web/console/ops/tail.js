// The last lines of the log, and the search in them.
import { byId, explain, inputById, make } from "../common/dom.js";
import { clock } from "./format.js";
import { showItems } from "./items.js";
import { TAIL_MAX } from "./sources.js";

/** @type {Record<string, string>} */
const TONES = { warn: "warn", error: "bad" };

// A line is cut at the edge of the page, so what tells most comes first.
const LEADING = ["room", "file", "line", "reason", "message"];
const TRAILING = ["epoch", "pack"];

let latestRequest = 0;

/** @param {import("./types.js").LogRecord} record */
function drawRecord(record) {
  const { ts, level, service, event, instance, pid, ...fields } = record;
  const others = Object.keys(fields).filter((key) => ![...LEADING, ...TRAILING].includes(key));
  // Quoted, so that no text can pass for another field.
  const rest = [...LEADING, ...others, ...TRAILING]
    .filter((key) => key in fields)
    .map((key) => `${key}=${JSON.stringify(fields[key])}`);
  const tone = TONES[level] ?? "";
  return make(
    "details",
    {},
    make(
      "summary",
      {},
      make("span", { className: "dim" }, clock(ts)),
      make("span", { className: tone || "dim" }, String(level)),
      make("span", {}, String(service)),
      make("span", {}, make("b", { className: tone }, String(event)), " ", rest.join(" ")),
    ),
    make("pre", {}, JSON.stringify(record, null, 2)),
  );
}

/** @param {string[]} names */
export function offerServices(names) {
  showItems(byId("service"), ["", ...names, "up"], (value) =>
    make("option", { value }, value || "Every service"),
  );
}

/** @param {import("./sources.js").Source} source */
export async function showTail(source) {
  const request = ++latestRequest;
  const [q, level, service] = ["search", "level", "service"].map((id) =>
    inputById(id).value.trim(),
  );
  const { records, problem } = await source.tail({ q, level, service }).then(
    (records) => ({ records, problem: "" }),
    (error) => ({ records: null, problem: explain(error) }),
  );
  if (request !== latestRequest) return;
  if (records) showItems(byId("tail"), records.reverse(), drawRecord);
  let note = problem;
  if (records?.length === 0) note = "No recent line matches.";
  if (records?.length === TAIL_MAX)
    note = `These are the last ${TAIL_MAX}. Search for older lines.`;
  byId("tail-note").textContent = note;
}
