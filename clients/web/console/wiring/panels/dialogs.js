// The questions that the editor asks, and its sheet of keys.
import { make } from "../../common/dom.js";
import { SHORTCUTS } from "../canvas/view.js";
import { makeField } from "./fields.js";

/** @typedef {import("../changes.js").Change} Change */

const MARGIN_PX = 12;
const SIGNS = { added: "+", removed: "−", changed: "~" };

/** A modal dialog, which Escape or a press outside it closes.
 * @param {string} id @param {string} label @param {...(Node | string)} children */
function show(id, label, ...children) {
  const body = make("div", {}, ...children);
  const dialog = make("dialog", { id, className: "panel", ariaLabel: label }, body);
  dialog.onpointerdown = (event) => {
    if (event.target === dialog) dialog.close();
  };
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A small dialog by the pointer.
 * @param {string} id @param {string} label @param {[number, number]} client @param {...Node} children */
export function popUp(id, label, [x, y], ...children) {
  const dialog = show(id, label, ...children);
  dialog.classList.add("pop-up");
  const within = (/** @type {number} */ at, /** @type {number} */ most) =>
    `${Math.max(MARGIN_PX, Math.min(at, most - MARGIN_PX))}px`;
  dialog.style.left = within(x, innerWidth - dialog.offsetWidth);
  dialog.style.top = within(y, innerHeight - dialog.offsetHeight);
  return dialog;
}

/** The value of the button that closed a dialog, or "". @param {HTMLDialogElement} dialog
 * @returns {Promise<string>} */
function answer(dialog) {
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue)),
  );
}

/** Undefined if the user thinks better of it.
 * @param {string} output @param {string} type @param {unknown} last @param {[number, number]} client */
export async function askForValue(output, type, last, client) {
  const form = make("form", { method: "dialog" });
  const field = makeField({ name: "Value", type }, last ?? undefined);
  if (type === "bool" || type === "any") {
    form.append(
      make("button", { value: "true", className: "primary" }, "True"),
      make("button", { value: "false" }, "False"),
    );
  } else
    form.append(field.element, make("button", { value: "value", className: "primary" }, "Fire"));
  const title = `Fire ${output}`;
  const choice = await answer(popUp("fire", title, client, make("h2", {}, title), form));
  if (!choice) return undefined;
  const blank = { color: "#000000", entity: "0" }[type] ?? 0;
  return choice === "value" ? (field.read() ?? blank) : choice === "true";
}

/** @param {string} title @param {Change[]} changes */
function changeList(title, changes) {
  const items = changes.map(({ sign, text }) =>
    make("li", { className: sign }, make("b", { title: sign }, SIGNS[sign]), text),
  );
  const none = make("li", { className: "dim" }, "No node or wire");
  const list = make("ul", {}, ...(items.length ? items : [none]));
  return make("section", { ariaLabel: title }, make("h3", {}, title), list);
}

/** Gives "mine", "theirs", "both", or "" to decide later.
 * @param {{name: string, theirs: Change[], mine: Change[], clashes: string[]}} conflict */
export function askAboutConflict({ name, theirs, mine, clashes }) {
  /** @param {string} value @param {string} text @param {string} title */
  const option = (value, text, title) => make("button", { value, title }, text);
  const both = option("both", "Combine both", "Look at the result before you apply it");
  Object.assign(both, { className: "primary", disabled: clashes.length > 0, autofocus: true });
  const clash = `You both changed ${clashes.join(", ")}, so the two cannot be combined.`;
  const dialog = show(
    "conflict",
    "Someone else applied first",
    make("h2", {}, `Someone else changed ${name} meanwhile`),
    make("p", { className: "dim" }, "Nothing was applied, and your edit is safe."),
    make(
      "div",
      { className: "sides" },
      changeList("They changed", theirs),
      changeList("You changed", mine),
    ),
    clashes.length ? make("p", { className: "warn" }, clash) : "",
    make(
      "form",
      { method: "dialog" },
      option("", "Decide later", "Go back to your draft"),
      option("theirs", "Take theirs", "Undo brings yours back"),
      option("mine", "Apply mine over theirs", "Their changes are undone"),
      both,
    ),
  );
  return answer(dialog);
}

export function showKeys() {
  const rows = [...SHORTCUTS, ["Ctrl+S", "Apply"], ["?", "This sheet"]].map(([keys, does]) =>
    make("div", {}, make("dt", {}, make("kbd", {}, keys)), make("dd", {}, does)),
  );
  const close = make("form", { method: "dialog" }, make("button", {}, "Close"));
  show("help", "Keys and mouse", make("h2", {}, "Keys and mouse"), make("dl", {}, ...rows), close);
}
