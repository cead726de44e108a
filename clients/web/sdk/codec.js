// As much of protobuf as the client protocol uses, driven by tables.js.
// Fields have camelCase names. An enum is its name without the prefix, and "UNSPECIFIED" if it is
// unknown. A 64-bit integer is a number where that is exact, and otherwise a bigint.

import { enums, messages } from "./tables.js";

const [VARINT, FIXED64, DELIMITED, FIXED32] = [0, 1, 2, 5];

const utf8Decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const utf8Encoder = new TextEncoder();

/** @param {Uint8Array} bytes */
export const textOf = (bytes) => utf8Decoder.decode(bytes);

/** @param {string} text @returns {Uint8Array} */
export const bytesOf = (text) => utf8Encoder.encode(text);

/** @param {bigint} n */
const narrow = (n) => (Number.isSafeInteger(Number(n)) ? Number(n) : n);

class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.at = 0;
    this.end = bytes.length;
  }

  /** Moves past this many bytes, and returns where they start. @param {number} count */
  take(count) {
    if (count > this.end - this.at) throw new RangeError("a field is cut short");
    this.at += count;
    return this.at - count;
  }

  varint() {
    let low = 0;
    for (let scale = 1; scale < 2 ** 49; scale *= 128) {
      const byte = this.bytes[this.take(1)];
      low += (byte & 127) * scale;
      if (byte < 128) return low;
    }
    let whole = BigInt(low);
    for (let shift = 49n; shift < 70n; shift += 7n) {
      const byte = this.bytes[this.take(1)];
      whole |= BigInt(byte & 127) << shift;
      if (byte < 128) return narrow(BigInt.asUintN(64, whole));
    }
    throw new RangeError("a number is too long");
  }

  zigzag() {
    const n = this.varint();
    if (typeof n === "bigint") return narrow((n >> 1n) ^ -(n & 1n));
    return n % 2 ? -(n + 1) / 2 : n / 2;
  }

  delimited() {
    return this.bytes.subarray(this.take(Number(this.varint())), this.at);
  }

  /** Confines reading to the delimited field that comes next, and returns the end to restore. */
  enter() {
    const outer = this.end;
    const start = this.take(Number(this.varint()));
    this.end = this.at;
    this.at = start;
    return outer;
  }

  /** @param {number} wire */
  skip(wire) {
    if (wire === VARINT) this.varint();
    else if (wire === DELIMITED) this.delimited();
    else if (wire === FIXED64) this.take(8);
    else if (wire === FIXED32) this.take(4);
    else throw new RangeError(`a field has the wire type ${wire}`);
  }
}

/** @param {number[]} out @param {number | bigint} value */
function putVarint(out, value) {
  let n = BigInt.asUintN(64, BigInt(value));
  for (; n > 127n; n >>= 7n) out.push(Number(n & 127n) | 128);
  out.push(Number(n));
}

/** @param {number[]} out @param {number | bigint} value */
function putZigzag(out, value) {
  putVarint(out, (BigInt(value) << 1n) ^ (BigInt(value) >> 63n));
}

/** @param {number[]} out @param {Uint8Array | number[]} bytes */
function putDelimited(out, bytes) {
  putVarint(out, bytes.length);
  for (const byte of bytes) out.push(byte);
}

/**
 * @typedef {object} Coder
 * @property {number} wire
 * @property {unknown} zero
 * @property {(reader: Reader) => unknown} read
 * @property {(out: number[], value: any) => void} write
 */

/** @param {"Float64" | "Float32" | "Uint32"} name @param {number} size @returns {Coder} */
function fixed(name, size) {
  const scratch = new DataView(new ArrayBuffer(size));
  const get = scratch[`get${name}`];
  return {
    wire: size === 8 ? FIXED64 : FIXED32,
    zero: 0,
    read: (reader) => get.call(reader.view, reader.take(size), true),
    write(out, value) {
      scratch[`set${name}`](0, value, true);
      out.push(...new Uint8Array(scratch.buffer));
    },
  };
}

/** @type {Coder} */
const unsigned = { wire: VARINT, zero: 0, read: (reader) => reader.varint(), write: putVarint };
/** @type {Coder} */
const signed = { wire: VARINT, zero: 0, read: (reader) => reader.zigzag(), write: putZigzag };

/** @type {Record<string, Coder>} */
const coders = {
  uint32: unsigned,
  uint64: unsigned,
  sint32: signed,
  sint64: signed,
  double: fixed("Float64", 8),
  float: fixed("Float32", 4),
  fixed32: fixed("Uint32", 4),
  bool: { ...unsigned, zero: false, read: (reader) => reader.varint() !== 0 },
  bytes: {
    wire: DELIMITED,
    zero: new Uint8Array(),
    // A copy, so that its holder may keep it or transfer it without the rest of the frame.
    read: (reader) => new Uint8Array(reader.delimited()),
    write: putDelimited,
  },
  string: {
    wire: DELIMITED,
    zero: "",
    read: (reader) => textOf(reader.delimited()),
    write: (out, value) => putDelimited(out, bytesOf(value)),
  },
};

for (const [type, names] of Object.entries(enums)) {
  coders[type] = {
    wire: VARINT,
    zero: names[0],
    read: (reader) => names[Number(reader.varint())] ?? names[0],
    write(out, name) {
      if (!names.includes(name)) throw new TypeError(`${name} is not a ${type}`);
      putVarint(out, names.indexOf(name));
    },
  };
}

for (const type of Object.keys(messages)) {
  coders[type] = {
    wire: DELIMITED,
    zero: undefined,
    read(reader) {
      const outer = reader.enter();
      const message = readMessage(type, reader);
      reader.end = outer;
      return message;
    },
    write: (out, value) => putDelimited(out, encode(type, value)),
  };
}

/** @param {string} messageType @param {Reader} reader */
function readMessage(messageType, reader) {
  const fields = messages[messageType];
  /** @type {Record<string, any>} */
  const message = {};
  for (const [, name, type, label] of fields) {
    if (label !== "optional") message[name] = label === "repeated" ? [] : coders[type].zero;
  }
  while (reader.at < reader.end) {
    const tag = Number(reader.varint());
    const field = fields.find(([number]) => number === tag >>> 3);
    if (!field) {
      reader.skip(tag & 7);
      continue;
    }
    const [, name, type, label] = field;
    const coder = coders[type];
    if (coder.wire === (tag & 7)) {
      if (label === "repeated") message[name].push(coder.read(reader));
      else message[name] = coder.read(reader);
    } else if (label === "repeated" && (tag & 7) === DELIMITED) {
      const outer = reader.enter();
      while (reader.at < reader.end) message[name].push(coder.read(reader));
      reader.end = outer;
    } else {
      throw new RangeError(`${messageType}.${name} has the wrong wire type`);
    }
  }
  return message;
}

/**
 * Throws a RangeError if the bytes are not such a message.
 * @param {string} type
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function decode(type, bytes) {
  return readMessage(type, new Reader(bytes));
}

/**
 * @param {string} messageType
 * @param {Record<string, any>} message It may leave out any field.
 * @returns {Uint8Array}
 */
export function encode(messageType, message) {
  /** @type {number[]} */
  const out = [];
  for (const [number, name, type, label] of messages[messageType]) {
    const value = message[name];
    const coder = coders[type];
    if (value === undefined) continue;
    if (label !== "optional" && (Object.is(value, coder.zero) || value.length === 0)) continue;
    if (label === "repeated" && coder.wire !== DELIMITED) {
      /** @type {number[]} */
      const packed = [];
      for (const item of value) coder.write(packed, item);
      putVarint(out, number * 8 + DELIMITED);
      putDelimited(out, packed);
      continue;
    }
    for (const item of label === "repeated" ? value : [value]) {
      putVarint(out, number * 8 + coder.wire);
      coder.write(out, item);
    }
  }
  return Uint8Array.from(out);
}
