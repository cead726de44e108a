// The hash of a view, as docs/protocol.md defines it.

import { enums } from "./tables.js";

/** @import * as wire from "./tables.js" */

const TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

const scratch = new DataView(new ArrayBuffer(8));
const scratchBytes = new Uint8Array(scratch.buffer);

/** @param {number} crc @param {Uint8Array} bytes */
function addBytes(crc, bytes) {
  for (let n = 0; n < bytes.length; n++) crc = TABLE[(crc ^ bytes[n]) & 255] ^ (crc >>> 8);
  return crc;
}

/** @param {number} crc @param {number | bigint} word */
function addWord(crc, word) {
  scratch.setBigInt64(0, BigInt(word), true);
  return addBytes(crc, scratchBytes);
}

/** @param {number} crc @param {number} number */
function addDouble(crc, number) {
  scratch.setFloat64(0, number + 0, true); // The sum turns -0 into 0.
  return addBytes(crc, scratchBytes);
}

/** @param {number} crc @param {wire.Value} value @returns {number} */
function addValue(crc, value) {
  /** @param {wire.Type} type */
  const typed = (type) => addWord(crc, enums.Type.indexOf(type));
  const { vec3Value: vec3, textValue: text, listValue: list } = value;
  if (value.boolValue !== undefined) return addWord(typed("BOOL"), Number(value.boolValue));
  if (value.unitValue !== undefined) return addDouble(typed("UNIT"), value.unitValue);
  if (value.floatValue !== undefined) return addDouble(typed("FLOAT"), value.floatValue);
  if (value.intValue !== undefined) return addWord(typed("INT"), value.intValue);
  if (value.colorValue !== undefined) return addWord(typed("COLOR"), value.colorValue);
  if (value.entityValue !== undefined) return addWord(typed("ENTITY"), value.entityValue);
  if (vec3) return [vec3.x, vec3.y, vec3.z].reduce(addDouble, typed("VEC3"));
  if (text) return addBytes(addWord(typed("TEXT"), text.length), text);
  if (list) return list.items.reduce(addValue, addWord(typed("LIST"), list.items.length));
  return typed("UNSPECIFIED");
}

/** @param {wire.Entity} entity */
export function entityDigest({ slot, id, prefab, owner, team, x, y, z, yaw, pitch }) {
  return ~[slot, id, prefab, owner, team, x, y, z, yaw, pitch].reduce(addWord, -1) >>> 0;
}

/** @param {number} slot @param {number} index @param {wire.Value} value */
export function propertyDigest(slot, index, value) {
  return ~addValue(addWord(addWord(-1, slot), index), value) >>> 0;
}
