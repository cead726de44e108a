// What a prefab looks like: its entry in look.yaml, with defaults for all that the entry omits.

import { paletteColor } from "./colors.js";

/**
 * @typedef {number | boolean | string} Variable A constant, or "$property".
 * @typedef {Record<string, unknown>} Properties
 *
 * @typedef {object} PartLook
 * @property {string} [shape]
 * @property {string} [model]
 * @property {number | number[]} [size]
 * @property {number[]} [at]
 * @property {number[]} [turn]
 * @property {string} [color]
 * @property {number} [opacity]
 * @property {number} [threshold]
 * @property {number} [swing]
 * @property {Variable} [glow]
 * @property {Variable} [show]
 * @property {Variable} [hide]
 * @property {Variable} [tilt]
 * @property {Variable} [spin]
 * @property {Variable} [hop]
 * @property {Variable} [lift]
 * @property {Variable} [grow]
 *
 * @typedef {PartLook & {size: number[], at: number[], turn: number[], color: string,
 *   opacity: number}} Part
 * @typedef {{value: Variable, max: Variable, height: number, width: number}} Bar
 * @typedef {{text?: string, height: number}} Label With no text, it is the owner's name.
 * @typedef {{parts?: PartLook[], bar?: Partial<Bar>, label?: Partial<Label>}} PrefabLook
 * @typedef {{parts: Part[], bar: Bar | null, label: Label | null}} Design
 * @typedef {{name: string, pooled: boolean, properties: {name: string, initial?: unknown}[]}} Prefab
 *
 * @typedef {object} Role What decides an entity's defaults, beside its prefab.
 * @property {boolean} [player] A player controls it.
 * @property {boolean} [sided] It has a team or an owner.
 * @property {string | null} [name] That of a placed object.
 */

const OVERHEAD = 2.2; // metres
const HEALTH_NAMES = ["hp", "health"];
const DEFAULT_SHAPES = ["box", "sphere", "cylinder", "cone"];

/** @type {PartLook[]} */
const PAWN = [
  { shape: "cone", size: [0.9, 1.4, 0.9], at: [0, 0.7, 0], color: "team" },
  { shape: "sphere", size: 0.6, at: [0, 1.45, 0], color: "team" },
  { shape: "box", size: [0.2, 0.14, 0.4], at: [0.24, 1.5, 0], color: "#22262e" },
];

/**
 * @param {Variable | undefined} variable
 * @param {Properties} properties
 */
export function read(variable, properties) {
  const named = typeof variable === "string" && variable[0] === "$";
  return named ? properties[variable.slice(1)] : variable;
}

/**
 * Text counts as 1 unless it is empty. A property that this client may not see gives `otherwise`.
 * @param {Variable | undefined} variable
 * @param {Properties} properties
 */
export function readNumber(variable, properties, otherwise = 0) {
  const value = read(variable, properties);
  if (value === undefined) return otherwise;
  const number = typeof value === "string" ? Number(value !== "") : Number(value);
  return Number.isFinite(number) ? number : otherwise;
}

/**
 * @param {Part} part
 * @param {Properties} properties
 */
export function isShown({ show, hide, threshold }, properties) {
  /** @param {Variable} variable */
  const holds = (variable) => {
    const number = readNumber(variable, properties);
    return threshold === undefined ? number !== 0 : number >= threshold;
  };
  return (show === undefined || holds(show)) && (hide === undefined || !holds(hide));
}

/**
 * How full a bar is, from 0 to 1.
 * @param {Bar} bar
 * @param {Properties} properties
 */
export function fullness(bar, properties) {
  const max = readNumber(bar.max, properties);
  return max > 0 ? Math.min(1, Math.max(0, readNumber(bar.value, properties) / max)) : 0;
}

/** @param {string} text */
function hash(text) {
  let sum = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 0x01000193);
  return sum >>> 8;
}

/**
 * @param {Prefab} prefab
 * @param {boolean} sided
 * @returns {PartLook[]}
 */
function defaultParts(prefab, sided) {
  const number = hash(prefab.name);
  const shape = DEFAULT_SHAPES[number % DEFAULT_SHAPES.length];
  const color = sided ? "team" : paletteColor(number >>> 2);
  const size = prefab.pooled ? 0.5 : 1.2;
  const nose = { size: size / 2, at: [size * 0.6, size / 2, 0], turn: [0, 0, -90] };
  return [
    { shape, size, at: [0, size / 2, 0], color },
    { shape: "cone", ...nose, color: "#f2f2f2" },
  ];
}

/**
 * @param {PartLook} part
 * @returns {Part}
 */
function completePart(part) {
  const size = part.size ?? 1;
  return {
    at: [0, 0, 0],
    turn: [0, 0, 0],
    color: "#ffffff",
    opacity: 1,
    ...part,
    size: typeof size === "number" ? [size, size, size] : size,
  };
}

/**
 * @param {Prefab} prefab
 * @param {PrefabLook | undefined} look
 * @returns {Bar | null}
 */
function barOf(prefab, look) {
  const health = prefab.properties.find(({ name }) => HEALTH_NAMES.includes(name));
  const value = look ? look.bar?.value : health && `$${health.name}`;
  if (value === undefined) return null;
  const initial = prefab.properties.find(({ name }) => `$${name}` === value)?.initial;
  return { value, max: Number(initial) || 100, height: OVERHEAD, width: 1, ...look?.bar };
}

/**
 * @param {Prefab} prefab
 * @param {PrefabLook | undefined} look
 * @param {Role} [role]
 * @returns {Design}
 */
export function designOf(prefab, look, { player, sided = false, name } = {}) {
  const parts = look?.parts ?? (player ? PAWN : defaultParts(prefab, sided));
  const bar = barOf(prefab, look);
  // Default shapes say little, so a placed object that has one bears its name.
  const caption = name && !look ? { text: name } : undefined;
  const label = look?.label ?? (player ? {} : caption);
  return {
    parts: parts.map(completePart),
    bar,
    label: label ? { height: bar?.height ?? OVERHEAD, ...label } : null,
  };
}
