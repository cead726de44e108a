// The top of the page: what is wrong, what to do, and which services run.
import { byId, make } from "../common/dom.js";
import { amount, clock } from "./format.js";
import { showItems } from "./items.js";

/** @typedef {import("./types.js").Digest} Digest */

/** Text in which backticks mark commands. @param {string} text */
function withCommands(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? make("code", {}, part) : part));
}

/** @param {import("./types.js").Alert} alert */
function drawAlert(alert) {
  const card = make(
    "article",
    { className: `card ${alert.severity === "critical" ? "bad" : "warn"}` },
    make(
      "header",
      {},
      make("span", { className: "badge" }, alert.severity),
      make("h2", {}, alert.title),
      make(
        "small",
        { className: "dim" },
        `Since ${clock(alert.since)} UTC · docs/runbook.md#${alert.runbook}`,
      ),
    ),
    // A cause may quote a script or a player, so nothing in it is shown as a command to run.
    make("p", { className: "cause" }, alert.cause),
    make(
      "p",
      { className: "remedy" },
      make("b", {}, "What to do"),
      " ",
      ...withCommands(alert.remedy),
    ),
  );
  card.dataset.alert = alert.id;
  return card;
}

/** @param {string} name @param {import("./types.js").Service} service */
function describe(name, { running, processes, cpu_percent, rss_bytes }) {
  if (!running) {
    const state = processes.length ? "none running" : "not heard from";
    return { name, tone: processes.length ? "bad" : "dim", state, detail: "" };
  }
  const state = `${running} running`;
  if (processes.some((each) => each.state === "running" && each.redis === false)) {
    return { name, tone: "warn", state, detail: "Cannot reach Redis" };
  }
  const detail = `${amount(cpu_percent, "percent")} CPU · ${amount(rss_bytes, "bytes")}`;
  return { name, tone: "good", state, detail };
}

/** @param {ReturnType<typeof describe>} service */
function drawService({ name, tone, state, detail }) {
  return make(
    "article",
    { className: `card ${tone}` },
    make("h2", {}, name),
    make("b", {}, state),
    make("p", { className: "dim" }, detail),
  );
}

/** @param {Digest} digest */
export function showStatus({ alerts, services }) {
  showItems(byId("alerts"), alerts, drawAlert);
  byId("calm").hidden = alerts.length > 0;
  const described = Object.entries(services).map(([name, service]) => describe(name, service));
  showItems(byId("services"), described, drawService);
}
