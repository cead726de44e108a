// A control for a value of each type.
import { make } from "../../common/dom.js";

/**
 * @typedef {object} Shape
 * @property {string} name
 * @property {string} type A port's type, or "text".
 * @property {any} [default]
 * @property {boolean} [required]
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [choices]
 */
/** `read` gives undefined for a field left empty.
 * @typedef {{element: HTMLElement, read: () => any}} Field */

/** @param {Shape} shape @param {any} value Undefined shows the default. @returns {Field} */
export function makeField(shape, value) {
  if (shape.choices) return choice(shape, value);
  return (FIELDS[shape.type] ?? text)(shape, value);
}

/** Has the browser say what is wrong with a field, if anything is. @param {Field} field */
export function isValid({ element }) {
  const inputs = [element, ...element.children].filter((each) => each instanceof HTMLInputElement);
  return inputs.every((input) => input.reportValidity());
}

/** @type {typeof makeField} */
function choice({ name, choices = [], required, default: fallback }, value) {
  const shown = String(value ?? fallback ?? "");
  const options = choices.map((each) => make("option", { value: each }, each));
  if (shown && !choices.includes(shown)) options.unshift(new Option(`${shown} (unknown)`, shown));
  if (fallback === undefined && !(required && shown)) {
    options.unshift(new Option(required ? "Choose…" : "Not set", ""));
  }
  const element = make("select", { name, ariaLabel: name }, ...options);
  element.value = shown;
  return { element, read: () => element.value || undefined };
}

/** @type {typeof makeField} */
function text({ name, default: fallback }, value) {
  const element = make("input", {
    name,
    ariaLabel: name,
    value: String(value ?? ""),
    placeholder: String(fallback ?? ""),
    dir: "auto",
  });
  return { element, read: () => element.value || undefined };
}

/** @type {typeof makeField} */
function number({ name, type, min, max, default: fallback }, value) {
  const [least, most] = type === "unit" ? [0, 1] : [min, max];
  const element = make("input", {
    type: "number",
    name,
    ariaLabel: name,
    step: type === "int" ? "1" : "any",
    min: String(least ?? ""),
    max: String(most ?? ""),
    value: Number.isFinite(Number(value)) ? String(Number(value)) : "",
    placeholder: String(fallback ?? 0),
  });
  return { element, read: () => (element.value ? element.valueAsNumber : undefined) };
}

/** @type {typeof makeField} */
function bool({ name, default: fallback }, value) {
  const checked = /^(true|yes|on|1)$/i.test(String(value ?? fallback));
  const element = make("input", { type: "checkbox", name, ariaLabel: name, checked });
  return { element, read: () => element.checked };
}

/** @type {typeof makeField} */
function vec3({ name, default: fallback }, value) {
  const parts = ["x", "y", "z"].map((axis, index) => {
    const part = (/** @type {any} */ vector) => vector?.[index] ?? vector?.[axis];
    return number({ name: `${name} ${axis}`, type: "float" }, part(value ?? fallback));
  });
  return {
    element: make("span", { className: "parts" }, ...parts.map((part) => part.element)),
    read: () => parts.map((part) => part.read() ?? 0),
  };
}

/** A swatch, and the same as text, which can also give the opacity. @type {typeof makeField} */
function color({ name, default: fallback }, value) {
  const digits = make("input", {
    name,
    ariaLabel: name,
    value: String(value ?? ""),
    placeholder: String(fallback ?? "#rrggbb"),
    pattern: "#([0-9a-fA-F]{2}){3,4}",
    title: "#rrggbb or #rrggbbaa",
  });
  const swatch = make("input", { type: "color", ariaLabel: `Pick ${name}` });
  digits.oninput = () => {
    const [rgb] = /^#[\da-f]{6}/i.exec(digits.value || digits.placeholder) ?? [];
    if (rgb) swatch.value = rgb;
  };
  digits.dispatchEvent(new Event("input"));
  swatch.oninput = () => {
    digits.value = swatch.value + digits.value.slice(7);
  };
  return {
    element: make("span", { className: "parts" }, swatch, digits),
    read: () => digits.value || undefined,
  };
}

/** @type {Record<string, typeof makeField>} */
const FIELDS = { bool, vec3, color, unit: number, float: number, int: number };
