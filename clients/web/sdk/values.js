// Values as JavaScript holds them, to and from their messages.

import { bytesOf, textOf } from "./codec.js";

/** @import * as wire from "./tables.js" */
/** @typedef {{x: number, y: number, z: number}} Vec3 */
/**
 * The schema says which, at run time. None is null. A colour is the number 0xRRGGBBAA, an entity's
 * id is a bigint, and an int is a bigint only if a number cannot hold it.
 * @typedef {null | boolean | number | bigint | string | Vec3} Item
 * @typedef {Item | Item[]} Value
 */

/** @param {wire.Value | undefined} value @returns {Value} */
export function fromWire(value) {
  if (!value) return null;
  if (value.entityValue !== undefined) return BigInt(value.entityValue);
  if (value.textValue) return textOf(value.textValue);
  if (value.listValue) return /** @type {Item[]} */ (value.listValue.items.map(fromWire));
  if (value.vec3Value) return { ...value.vec3Value };
  const { boolValue, unitValue, floatValue, intValue, colorValue } = value;
  return boolValue ?? unitValue ?? floatValue ?? intValue ?? colorValue ?? null;
}

/** @param {any} a @param {any} b @returns {boolean} */
export function sameValue(a, b) {
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => sameValue(a[key], b[key]));
}

/** @param {any} n @param {bigint} min @param {bigint} limit */
const whole = (n, min, limit) =>
  (typeof n === "bigint" || Number.isInteger(n)) && n >= min && n < limit;

/** @param {any} item @returns {wire.Type} */
function naturalType(item) {
  if (typeof item === "boolean") return "BOOL";
  if (typeof item === "string") return "TEXT";
  if (typeof item === "number") return Number.isSafeInteger(item) ? "INT" : "FLOAT";
  if (typeof item === "bigint") return "ENTITY";
  return "VEC3";
}

/**
 * A list's items go by their JavaScript types.
 * @param {any} value
 * @param {wire.Type} type
 * @param {string} what Names the value in a TypeError.
 * @returns {wire.Value}
 */
export function toWire(value, type, what) {
  /** @param {boolean} fits @param {string} wanted */
  const need = (fits, wanted) => {
    if (!fits) throw new TypeError(`${what} must be ${wanted}`);
    return value;
  };
  switch (type) {
    case "BOOL":
      return { boolValue: need(typeof value === "boolean", "true or false") };
    case "UNIT":
      return { unitValue: need(Number.isFinite(value), "a finite number") };
    case "FLOAT":
      return { floatValue: need(Number.isFinite(value), "a finite number") };
    case "INT":
      return { intValue: need(whole(value, -(2n ** 63n), 2n ** 63n), "a whole number of 64 bits") };
    case "COLOR":
      return { colorValue: Number(need(whole(value, 0n, 2n ** 32n), "a number, 0xRRGGBBAA")) };
    case "ENTITY": {
      const id = value === null ? 0n : (value?.id ?? value);
      need(whole(id, 0n, 2n ** 64n), "an entity, its id or null");
      return { entityValue: id };
    }
    case "TEXT":
      return { textValue: bytesOf(need(typeof value === "string", "a string")) };
    case "VEC3": {
      const [x, y, z] = Array.isArray(value) ? value : [value?.x, value?.y, value?.z];
      need([x, y, z].every(Number.isFinite), "{x, y, z}, with finite numbers");
      return { vec3Value: { x, y, z } };
    }
    case "LIST": {
      /** @param {unknown} item @param {number} n */
      const convert = (item, n) =>
        item === null ? {} : toWire(item, naturalType(item), `item ${n} of ${what}`);
      return { listValue: { items: need(Array.isArray(value), "an array").map(convert) } };
    }
    default:
      throw new TypeError(`${what} has a type that this library does not know`);
  }
}
