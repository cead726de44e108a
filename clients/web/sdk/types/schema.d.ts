/** @import * as wire from "./tables.js" */
/** @import { Value } from "./values.js" */
/** @typedef {Omit<wire.Property, "initial"> & {initial: Value}} Property */
/** @typedef {Omit<wire.Prefab, "properties"> & {properties: Property[]}} Prefab */
/** @typedef {Omit<wire.Argument, "defaultValue"> & {defaultValue?: Value}} Argument */
/** @typedef {Omit<wire.CommandType, "arguments"> & {arguments: Argument[]}} CommandType */
/**
 * @typedef {Omit<wire.Schema, "prefabs" | "commands">
 *   & {prefabs: Prefab[], commands: CommandType[]}} Schema
 */
/** @param {wire.Schema} schema @returns {Schema} */
export function readSchema(schema: wire.Schema): Schema;
/**
 * Finds a part of the schema by its name, or throws a TypeError that lists the names.
 * @template {{name: string}} T
 * @param {T[]} list
 * @param {string} name
 * @param {string} what
 */
export function named<T extends {
    name: string;
}>(list: T[], name: string, what: string): T;
export type Property = Omit<wire.Property, "initial"> & {
    initial: Value;
};
export type Prefab = Omit<wire.Prefab, "properties"> & {
    properties: Property[];
};
export type Argument = Omit<wire.Argument, "defaultValue"> & {
    defaultValue?: Value;
};
export type CommandType = Omit<wire.CommandType, "arguments"> & {
    arguments: Argument[];
};
export type Schema = Omit<wire.Schema, "prefabs" | "commands"> & {
    prefabs: Prefab[];
    commands: CommandType[];
};
import type * as wire from "./tables.js";
import type { Value } from "./values.js";
