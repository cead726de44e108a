// The Ops page: signs in, then shows the gateway's digest of the logs, or that of a saved file.
import { Admin } from "../common/admin.js";
import { byId, explain, inputById } from "../common/dom.js";
import { Gate } from "../common/gate.js";
import { showFigures } from "./charts.js";
import { amount, moment } from "./format.js";
import { fileSource, liveSource } from "./sources.js";
import { showStatus } from "./status.js";
import { showRooms, showTables } from "./tables.js";
import { offerServices, showTail } from "./tail.js";

/** @typedef {import("./types.js").Digest} Digest */
/** @typedef {import("./sources.js").Source} Source */

const REFRESH_MS = 1000;
// A gateway that hangs must not leave old figures looking live until the request times out.
const PATIENCE_MS = 3000;
const TITLE = document.title;

const admin = new Admin();
/** Null while signed out. @type {Source | null} */
let source = null;
/** @type {Digest | undefined} */
let shown;

/** @param {Digest} digest @param {string | null} file */
function show(digest, file) {
  shown = digest;
  const { alerts, lines, now } = digest;
  document.title = alerts.length ? `(${alerts.length}) ${alerts[0].title} · ${TITLE}` : TITLE;
  byId("source").textContent = file
    ? `${file}, as of ${moment(now)}. Lines skipped: ${amount(lines.skipped)}`
    : `Live, ${moment(now)}`;
  byId("go-live").hidden = !file;
  byId("lost").hidden = true;
  byId("digest").classList.remove("stale");
  showStatus(digest);
  showFigures(digest);
  showTables(digest);
  offerServices(Object.keys(digest.services));
}

/** @param {string} reason */
function showLost(reason) {
  document.title = `No gateway · ${TITLE}`;
  byId("source").textContent = "Not live";
  const age = shown ? ` What follows is from ${moment(shown.now)}.` : "";
  byId("lost-cause").textContent = `${reason}. The page keeps trying.${age}`;
  byId("lost").hidden = false;
  byId("calm").hidden = true;
  byId("digest").classList.add("stale");
}

function showProblem(text = "") {
  Object.assign(byId("problem"), { textContent: text, hidden: !text });
}

/** Shows a source until another takes its place. @param {Source} mine */
async function follow(mine) {
  source = mine;
  inputById("pause").checked = false;
  showProblem();
  /** @param {string} reason */
  const lost = (reason) => source === mine && showLost(reason);
  while (source === mine) {
    const slow = setTimeout(lost, PATIENCE_MS, "The gateway does not answer");
    const digest = await mine.digest().catch((error) => void lost(explain(error)));
    clearTimeout(slow);
    if (digest && source === mine) {
      show(digest, mine.file);
      if (!inputById("pause").checked) search();
    }
    if (mine.file) return;
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}

function search() {
  if (source) showTail(source);
}

/** @param {File | undefined} file */
async function open(file) {
  if (!file || !source) return;
  try {
    const saved = await fileSource(admin, file);
    if (source) follow(saved);
  } catch (error) {
    showProblem(`${file.name} was not opened. ${explain(error)}`);
  }
}

const gate = new Gate(admin, {
  title: "Ops",
  purpose: "See what is running, what is wrong, and what to do about it.",
  load: () => admin.get("ops"),
  enter() {
    byId("ops").hidden = false;
    follow(liveSource(admin));
  },
  leave() {
    source = null;
    document.title = TITLE;
    byId("ops").hidden = true;
  },
});
admin.onUnauthorized = () => gate.signOut("The admin token has changed.");
byId("sign-out").onclick = () => gate.signOut();
byId("go-live").onclick = () => follow(liveSource(admin));
byId("open").onclick = () => byId("file").click();
byId("file").onchange = () => {
  open(inputById("file").files?.[0]);
  inputById("file").value = "";
};
for (const id of ["search", "level", "service"]) byId(id).oninput = search;
byId("room-search").oninput = () => shown && showRooms(shown);
byId("digest").onclick = ({ target }) => {
  if (!(target instanceof Element && target.matches(".find"))) return;
  inputById("search").value = target.textContent ?? "";
  byId("log").scrollIntoView();
  search();
};
gate.start();
