// The one line at the foot of the page that says how something went.
import { byId, explain } from "../common/dom.js";

const SHOWN_MS = { good: 4000, bad: 10000 };
let timer = 0;

/** @param {string} text @param {keyof SHOWN_MS} [kind] */
export function notice(text, kind = "good") {
  const line = Object.assign(byId("notice"), { textContent: text, className: kind, hidden: false });
  clearTimeout(timer);
  timer = setTimeout(() => line.toggleAttribute("hidden", true), SHOWN_MS[kind]);
}

/** @param {unknown} error */
export function complain(error) {
  notice(explain(error), "bad");
}

/** "1 node", "2 nodes". @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
