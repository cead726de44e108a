// Words that come and go: toasts in a room, and the one quiet line about the connection.
import { byId, make } from "../common/dom.js";

const TOAST_MS = { news: 3500, refusal: 3500, problem: 12000 };
const TOASTS_MAX = 4;

/** @param {string} text @param {keyof TOAST_MS} [kind] */
export function toast(text, kind = "news") {
  const list = byId("toasts");
  [...list.children].find((each) => each.textContent === text)?.remove();
  if (list.children.length >= TOASTS_MAX) list.firstElementChild?.remove();
  const item = list.appendChild(make("li", { className: kind }, text));
  setTimeout(() => item.remove(), TOAST_MS[kind]);
}

export function clearToasts() {
  byId("toasts").replaceChildren();
}

/** @param {string | null} text */
export function notice(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: !text });
}
