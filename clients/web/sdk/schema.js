// The schema as a game sees it: that of schema.proto, with its values as JavaScript holds them.

import { fromWire } from "./values.js";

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
export function readSchema(schema) {
  return {
    ...schema,
    prefabs: schema.prefabs.map((prefab) => ({
      ...prefab,
      properties: prefab.properties.map((each) => ({ ...each, initial: fromWire(each.initial) })),
    })),
    commands: schema.commands.map((command) => ({
      ...command,
      arguments: command.arguments.map(({ defaultValue, ...rest }) =>
        defaultValue ? { ...rest, defaultValue: fromWire(defaultValue) } : rest,
      ),
    })),
  };
}

/**
 * Finds a part of the schema by its name, or throws a TypeError that lists the names.
 * @template {{name: string}} T
 * @param {T[]} list
 * @param {string} name
 * @param {string} what
 */
export function named(list, name, what) {
  const found = list.find((each) => each.name === name);
  if (found) return found;
  const others = list.length ? `only ${list.map((each) => each.name).join(", ")}` : "nor any other";
  throw new TypeError(`there is no ${what} "${name}", ${others}`);
}
