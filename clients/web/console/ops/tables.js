// Rooms, pools, terrain workers, disconnects and instances.
import { byId, humanize, inputById, make } from "../common/dom.js";
import { amount, clock, UNKNOWN } from "./format.js";
import { showItems } from "./items.js";

/** @typedef {import("./types.js").Digest} Digest */
/** Text, a word in a tone, or a name that the log can be searched for.
 * @typedef {string | null | {text: string, tone: string} | {find: string}} Cell */

const ROWS_MAX = 50;
/** @type {Record<string, string>} */
const TONES = {
  running: "good",
  stopping: "warn",
  moving: "warn",
  lost: "bad",
  quarantined: "bad",
};

/** @param {string} text @returns {Cell} */
function state(text) {
  return { text, tone: TONES[text] ?? "dim" };
}

/** @param {Cell} cell */
function drawCell(cell) {
  if (cell === null || typeof cell !== "object") return make("td", {}, cell ?? UNKNOWN);
  const content =
    "find" in cell
      ? make("button", { className: "find", title: "Search the log for it" }, cell.find)
      : make("span", { className: `badge ${cell.tone}` }, cell.text);
  return make("td", {}, content);
}

/** @param {string} id @param {string[]} headings @param {Cell[][]} rows @param {string} ifNone */
function showTable(id, headings, rows, ifNone) {
  const place = byId(id);
  if (!place.firstChild) {
    const head = make("tr", {}, ...headings.map((text) => make("th", {}, text)));
    place.append(
      make("table", {}, make("thead", {}, head), make("tbody")),
      make("p", { className: "dim" }),
    );
  }
  const table = /** @type {HTMLTableElement} */ (place.children[0]);
  table.hidden = !rows.length;
  showItems(table.tBodies[0], rows.slice(0, ROWS_MAX), (row) =>
    make("tr", {}, ...row.map(drawCell)),
  );
  const more = rows.length > ROWS_MAX ? `And ${amount(rows.length - ROWS_MAX)} more.` : "";
  place.children[1].textContent = rows.length ? more : ifNone;
}

/** Rooms in trouble come first, then those that run. @param {import("./types.js").Room} room */
function urgency(room) {
  if (TONES[room.state] === "bad") return 3;
  if (room.state !== "running") return 0;
  return room.script_errors ? 2 : 1;
}

/** @param {Digest} digest */
export function showRooms({ rooms }) {
  const wanted = inputById("room-search").value.trim().toLowerCase();
  const rows = rooms
    .filter((room) => room.room.toLowerCase().includes(wanted))
    .sort((a, b) => urgency(b) - urgency(a) || (b.players ?? 0) - (a.players ?? 0))
    .map((room) => [
      { find: room.room },
      state(room.state),
      room.kind,
      amount(room.players),
      amount(room.entities),
      amount(room.checkpoint_age_ms, "ms"),
      room.script_errors ? { text: amount(room.script_errors), tone: "warn" } : "0",
      amount(room.epoch),
      room.instance ? { find: room.instance } : null,
      room.reason ?? "",
    ]);
  const headings = [
    "Room",
    "State",
    "Kind",
    "Players",
    "Entities",
    "Unsaved for",
    "Script errors",
    "Epoch",
    "Instance",
    "Reason",
  ];
  showTable("rooms", headings, rows, wanted ? "No room has that in its name." : "No rooms.");
}

/** @param {Digest} digest */
function showPools({ pools }) {
  const rows = [...pools]
    .sort((a, b) => Number(b.at_quota) - Number(a.at_quota))
    .map((pool) => [
      `${pool.game}/${pool.prefab}`,
      amount(pool.in_use),
      amount(pool.granted),
      amount(pool.game_quota),
      amount(pool.room_quota),
      amount(pool.refused),
      pool.at_quota ? { text: "at quota", tone: "warn" } : "",
    ]);
  const headings = ["Pool", "In use", "Granted", "Game quota", "Room quota", "Refused", ""];
  showTable("pools", headings, rows, "No pool is in use.");
}

/** @param {Digest} digest */
function showWorkers({ workers }) {
  const rows = workers.map((worker) => [
    { find: worker.instance },
    amount(worker.chunks),
    amount(worker.pending),
    worker.stalled ? { text: "stalled", tone: "bad" } : amount(worker.p99_ms, "ms"),
  ]);
  showTable("workers", ["Instance", "Chunks", "Pending", "p99"], rows, "None has had work lately.");
}

/** @param {Digest} digest */
function showDisconnects({ disconnects }) {
  const rows = Object.entries(disconnects)
    .sort(([, a], [, b]) => b - a)
    .map(([reason, count]) => [humanize(reason), amount(count)]);
  showTable("disconnects", ["Reason", "Clients"], rows, "None.");
}

/** @param {Digest} digest */
function showInstances({ services }) {
  const rows = Object.entries(services)
    .flatMap(([service, { processes }]) => processes.map((each) => ({ service, ...each })))
    .sort((a, b) => Number(a.state === "stopped") - Number(b.state === "stopped"))
    .map((each) => [
      each.service,
      { find: each.instance },
      state(each.state),
      each.pid === null ? null : String(each.pid),
      each.version,
      amount(each.cpu_percent, "percent"),
      amount(each.rss_bytes, "bytes"),
      clock(each.first_seen),
      clock(each.last_seen),
    ]);
  const headings = [
    "Service",
    "Instance",
    "State",
    "Pid",
    "Version",
    "CPU",
    "Memory",
    "First heard",
    "Last heard",
  ];
  showTable("instances", headings, rows, "None has been heard from.");
}

/** @param {Digest} digest */
export function showTables(digest) {
  for (const show of [showRooms, showPools, showWorkers, showDisconnects, showInstances]) {
    show(digest);
  }
}
