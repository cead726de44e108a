// A form for a command's arguments, made from their types in the schema.
import { byId, humanize, make } from "../common/dom.js";

/**
 * @typedef {import("../../sdk/roomwire.js").Room["schema"]["commands"][number]} Command
 * @typedef {Record<string, string | boolean>} Attributes
 * @typedef {{input: Attributes, read: (input: HTMLInputElement) => unknown}} Field
 */

const NUMBER = String.raw`\s*-?\d+(\.\d+)?\s*`;

/** @param {string} text */
function listItem(text) {
  if (text === "true" || text === "false") return text === "true";
  return new RegExp(`^${NUMBER}$`).test(text) ? Number(text) : text;
}

/** "#rrggbb" or "#rrggbbaa" as 0xRRGGBBAA. @param {string} text */
export function readColor(text) {
  return Number(`0x${text.slice(1).padEnd(8, "f")}`);
}

/** @type {Record<string, Field>} */
const FIELDS = {
  BOOL: { input: { type: "checkbox", required: false }, read: (input) => input.checked },
  INT: { input: { type: "number" }, read: (input) => input.valueAsNumber },
  FLOAT: { input: { type: "number", step: "any" }, read: (input) => input.valueAsNumber },
  UNIT: {
    input: { type: "number", step: "any", min: "0", max: "1" },
    read: (input) => input.valueAsNumber,
  },
  TEXT: { input: {}, read: (input) => input.value },
  COLOR: { input: { type: "color" }, read: (input) => readColor(input.value) },
  ENTITY: {
    input: { placeholder: "An entity's id", pattern: String.raw`\d+` },
    read: (input) => BigInt(input.value),
  },
  VEC3: {
    input: { placeholder: "x, y, z", pattern: [NUMBER, NUMBER, NUMBER].join(",") },
    read: (input) => {
      const [x, y, z] = input.value.split(",").map(Number);
      return { x, y, z };
    },
  },
  LIST: {
    input: { placeholder: "one, 2, true" },
    read: (input) => input.value.split(",").map((item) => listItem(item.trim())),
  },
};

/** Resolves to the values by name, or to null if the player cancels. A field left empty keeps the
 * argument's default.
 * @param {string} title @param {Command["arguments"]} wanted
 * @returns {Promise<Record<string, unknown> | null>} */
export function askForArguments(title, wanted) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("ask"));
  const fields = wanted.map(({ name, type, defaultValue }) => {
    const defaults = { required: defaultValue === undefined, checked: defaultValue === true };
    return { name, type, input: Object.assign(make("input"), defaults, FIELDS[type].input) };
  });
  const labels = fields.map(({ name, input }) => make("label", {}, humanize(name), input));
  const form = make(
    "form",
    { method: "dialog" },
    make("h2", {}, title),
    ...labels,
    make(
      "nav",
      {},
      make("button", { className: "primary", value: "send" }, "Send"),
      make("button", { formNoValidate: true }, "Cancel"),
    ),
  );
  dialog.replaceChildren(form);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      if (dialog.returnValue !== "send") return resolve(null);
      const given = fields.filter(({ input }) => input.value !== "");
      resolve(
        Object.fromEntries(given.map((each) => [each.name, FIELDS[each.type].read(each.input)])),
      );
    };
  });
}
