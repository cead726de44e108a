import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { decodeChunk, vertexHeight } from "../../clients/web/sdk/chunk.js";
import { exampleChunk, Rig, record, until } from "./rig.mjs";

const BODY = inflateSync(exampleChunk().subarray(44));
const HEIGHTS = BODY.subarray(0, 40);
const layer = (tag, length) =>
  Buffer.from(`${tag}${String.fromCharCode(length)}\0\0\0${"\0".repeat(length)}`);

function withBody(parts, lengthOff = 0) {
  const body = Buffer.concat(parts);
  const data = Buffer.concat([exampleChunk().subarray(0, 44), deflateSync(body)]);
  data.writeUInt32LE(body.length + lengthOff, 40);
  return data;
}

const withByte = (at, byte) => exampleChunk().fill(byte, at, at + 1);

test("the example of docs/chunks.md", async () => {
  const chunk = await decodeChunk(exampleChunk());
  assert.deepEqual(chunk, {
    ...{ x: -1, z: 2, grid: 2, cellSize: 4, heightStep: 0.25 },
    samples: Uint16Array.from({ length: 16 }, (_, k) => 32728 + k * k),
    materials: Uint8Array.of(0, 0, 1, 3),
    props: [{ x: 1, y: 3.9375, z: 2, size: 1.5, yaw: Math.PI / 2, kind: 1 }],
  });
  assert.deepEqual(
    [0, 1, 2, 3].map((n) => vertexHeight(chunk, n & 1, n >> 1)),
    [-3.75, -1, 10.25, 15],
  );
});

test("unknown layers are skipped, and only heights are needed", async () => {
  const chunk = await decodeChunk(withBody([layer("NEXT", 3), HEIGHTS, layer("NEXT", 0)]));
  assert.deepEqual(
    [chunk.samples[1], [...chunk.materials], chunk.props],
    [32729, [0, 0, 0, 0], []],
  );
});

test("the flat land of a height_scale of 0 has a height step of 0", async () => {
  const chunk = await decodeChunk(exampleChunk().fill(0, 32, 40));
  assert.ok(vertexHeight(chunk, 1, 1) === 0 && chunk.props[0].y === 0);
});

test("a bad chunk is refused with the cause", async () => {
  for (const [data, cause] of [
    [exampleChunk().subarray(0, 43), /no header/],
    [withByte(4, 2), /version is 2/],
    [withByte(6, 1), /grid is 1/],
    [withByte(31, 0xc0), /cell size/],
    [exampleChunk().fill(0, 24, 32), /cell size/],
    [withByte(39, 0xc0), /height step/],
    [withByte(43, 2), /over 16 MiB/],
    [withByte(44, 0), /not a zlib stream/],
    [withBody([BODY], -1), /longer than/],
    [withBody([BODY], 1), /shorter than/],
    [withBody([BODY.subarray(0, -1)]), /cut short/],
    [withBody([HEIGHTS, HEIGHTS]), /two HGHT/],
    [withBody([layer("MATL", 4)]), /heights/],
    [withBody([HEIGHTS, layer("MATL", 5)]), /materials/],
    [withBody([HEIGHTS, layer("PROP", 7)]), /props/],
  ]) {
    await assert.rejects(decodeChunk(data), cause);
  }
});

const ARRIVAL = { window: { x: [-1], z: [2] }, chunks: [{ x: -1, z: 2, data: exampleChunk() }] };
const ELSEWHERE = { window: { x: [5], z: [5] } };

test("a chunk is announced once, and gives heights until it is unloaded", async () => {
  const rig = Rig.seated();
  const heard = record(rig.room, "chunk", "unload");
  rig.apply({ terrain: ARRIVAL });
  rig.apply({ terrain: ELSEWHERE }); // While it is being decoded.
  rig.apply({ terrain: ARRIVAL });
  await until(() => heard.length);
  rig.apply({ terrain: ARRIVAL });
  assert.equal(rig.room.terrain.height(-3, 10), 3.9375);
  assert.equal(rig.room.terrain.height(3, 10), null);
  rig.apply({ terrain: ELSEWHERE });
  assert.equal(rig.room.terrain.height(-3, 10), null);
  assert.deepEqual(
    heard.map(([name]) => name),
    ["chunk", "unload"],
  );
});

test("the caller may decode, and a result that comes too late is dropped", async () => {
  const rig = Rig.seated({}, { decodeChunks: false });
  const { terrain } = rig.room;
  const heard = record(rig.room, "chunk");
  rig.apply({ terrain: ARRIVAL });
  const decoded = await decodeChunk(heard[0][1].data);
  assert.equal(terrain.height(-3, 10), null);
  terrain.put(decoded);
  assert.equal(terrain.height(-3, 10), 3.9375);
  rig.apply({ terrain: ELSEWHERE });
  terrain.put(decoded);
  assert.equal(terrain.height(-3, 10), null);
});

test("a chunk that does not decode is reported", async () => {
  const rig = Rig.seated();
  const heard = record(rig.room, "chunk", "error");
  rig.apply({ terrain: { ...ARRIVAL, chunks: [{ x: -1, z: 2, data: withByte(4, 2) }] } });
  await until(() => heard.length);
  assert.match(heard[0][1].message, /version is 2/);
  assert.equal(rig.room.terrain.chunks.size, 0);
});
