/** @import * as wire from "./tables.js" */
/** @typedef {{x: number, y: number, z: number}} Vec3 */
/**
 * The schema says which, at run time. None is null. A colour is the number 0xRRGGBBAA, an entity's
 * id is a bigint, and an int is a bigint only if a number cannot hold it.
 * @typedef {null | boolean | number | bigint | string | Vec3} Item
 * @typedef {Item | Item[]} Value
 */
/** @param {wire.Value | undefined} value @returns {Value} */
export function fromWire(value: wire.Value | undefined): Value;
/** @param {any} a @param {any} b @returns {boolean} */
export function sameValue(a: any, b: any): boolean;
/**
 * A list's items go by their JavaScript types.
 * @param {any} value
 * @param {wire.Type} type
 * @param {string} what Names the value in a TypeError.
 * @returns {wire.Value}
 */
export function toWire(value: any, type: wire.Type, what: string): wire.Value;
export type Vec3 = {
    x: number;
    y: number;
    z: number;
};
/**
 * The schema says which, at run time. None is null. A colour is the number 0xRRGGBBAA, an entity's
 * id is a bigint, and an int is a bigint only if a number cannot hold it.
 */
export type Item = null | boolean | number | bigint | string | Vec3;
/**
 * The schema says which, at run time. None is null. A colour is the number 0xRRGGBBAA, an entity's
 * id is a bigint, and an int is a bigint only if a number cannot hold it.
 */
export type Value = Item | Item[];
import type * as wire from "./tables.js";
