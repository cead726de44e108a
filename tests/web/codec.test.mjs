import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { decode, encode } from "../../clients/web/sdk/codec.js";
import { entityDigest, propertyDigest } from "../../clients/web/sdk/digest.js";
import { fromWire, toWire } from "../../clients/web/sdk/values.js";
import { fromHex, ROOT, read, seeded } from "./rig.mjs";

const python = (...words) =>
  execFileSync("build/venv/bin/python", words, {
    cwd: ROOT,
    env: { ...process.env, PYTHONPATH: "clients/python" },
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });

function revive(_, value) {
  if (value?.$hex !== undefined) return fromHex(value.$hex);
  return value?.$big ? BigInt(value.$big) : value;
}

const cases = python("tests/web/seeded_messages.py")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line, revive));

test("the tables are those of the .proto files", () => {
  const fresh = python("tools/js_tables.py", "--print") === read("clients/web/sdk/tables.js");
  assert.ok(fresh, "run build/venv/bin/python tools/js_tables.py, and then make format");
});

test("it reads what protobuf writes, and writes the same bytes", () => {
  assert.equal(cases.length, 600);
  for (const { type, bytes, message } of cases) {
    assert.deepEqual(decode(type, bytes), message);
    assert.deepEqual(encode(type, message), bytes);
  }
});

test("it skips unknown fields, and reads numbers that are not packed", () => {
  const unknown = "f801ff01 f9010102030405060708 fa01026162 fd0101020304";
  assert.deepEqual(decode("Window", fromHex(`0801 ${unknown} 0804`)), { x: [-1, 2], z: [] });
  assert.equal(decode("Error", fromHex("087f")).code, "UNSPECIFIED");
});

test("damaged frames decode or throw a RangeError", () => {
  for (const hex of ["0a", "0a05", "0a0208", "0a01080801", "0b", `f801${"ff".repeat(11)}`]) {
    assert.throws(() => decode("ServerFrame", fromHex(hex)), RangeError, hex);
  }
  const random = seeded(1);
  for (const { type, bytes } of cases) {
    const damaged = bytes.map((byte) => (random() < 0.02 ? random() * 256 : byte));
    try {
      decode(type, damaged);
    } catch (error) {
      assert.ok(error instanceof RangeError, error);
    }
  }
});

test("digests are those of the protocol's examples", () => {
  const place = { x: 1024, y: -512, z: 0, yaw: 16384, pitch: 0 };
  const entity = { slot: 3, id: 4294967297, prefab: 1, owner: 2, team: 1, ...place };
  assert.equal(entityDigest(entity), 0xb7245d93);
  assert.equal(propertyDigest(3, 0, { intValue: -5 }), 0xc4081f1a);
  assert.equal(propertyDigest(3, 1, toWire("hi", "TEXT")), 0x41047f85);
  assert.equal(propertyDigest(0, 0, { floatValue: -0 }), propertyDigest(0, 0, { floatValue: 0 }));
});

test("values of every type come back, and wrong ones are named", () => {
  const at = { x: 1, y: -2, z: 0.5 };
  const types = {
    BOOL: [false, 0],
    UNIT: [0.25, "1"],
    FLOAT: [0, Number.NaN],
    INT: [-(2n ** 63n), 1.5],
    COLOR: [0xffeeddcc, -1],
    ENTITY: [7n, "tower"],
    TEXT: ["\ufeff語", 5],
    VEC3: [at, { x: 1 }],
    LIST: [[null, true, 1, 1.5, "", 9n, at], [[1]]],
  };
  for (const [type, [good, bad]] of Object.entries(types)) {
    assert.deepEqual(fromWire(decode("Value", encode("Value", toWire(good, type)))), good);
    assert.throws(() => toWire(bad, type, "the gift"), /the gift must be/);
  }
});
