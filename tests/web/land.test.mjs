import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { WorkerPool } from "../../clients/web/console/play/loading/pool.js";
import { UploadQueue } from "../../clients/web/console/play/loading/uploads.js";
import { Pace } from "../../clients/web/console/play/scene/pace.js";
import { buildChunk } from "../../clients/web/console/play/terrain/chunk-mesh.js";
import { Chunks } from "../../clients/web/console/play/terrain/chunks.js";
import { buildDetail, DETAIL_SIDE, hash } from "../../clients/web/console/play/terrain/detail.js";
import { surfaceHeight } from "../../clients/web/sdk/chunk.js";

const GRID = 9;
const PALETTE = [0xff0000ff, 0x0000ffff];

/** A piece of one rough world. */
function chunkAt(x, z) {
  const fill = (side, apron, range) =>
    Array.from({ length: side * side }, (_, at) => {
      const [i, j] = [(at % side) - apron, Math.floor(at / side) - apron];
      return Math.floor(range * hash(x * (GRID - 1) + i, z * (GRID - 1) + j));
    });
  const samples = fill(GRID + 2, 1, 40).map((sample) => 32750 + sample);
  return { x, z, grid: GRID, cellSize: 2, heightStep: 0.25, samples, materials: fill(GRID, 0, 2) };
}

const triple = (array, vertex) => [...array.subarray(3 * vertex, 3 * vertex + 3)];

test("a chunk's triangles face up, and are the surface that the server walks on", () => {
  const chunk = chunkAt(1e9, -1e9);
  const { positions, indices, bounds } = buildChunk(chunk, PALETTE);
  assert.equal(indices.length, 6 * (GRID - 1) ** 2);
  assert.deepEqual([bounds.min[0], bounds.min[2], bounds.max[0], bounds.max[2]], [0, 0, 16, 16]);
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = triple(indices, at / 3).map((vertex) => triple(positions, vertex));
    const [x, y, z] = a.map((value, axis) => (value + b[axis] + c[axis]) / 3);
    assert.ok(Math.abs(y - surfaceHeight(chunk, x, z)) < 1e-6);
    assert.equal((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]), 4);
  }
});

test("a coarse mesh still reaches every edge", () => {
  const { indices } = buildChunk(chunkAt(0, 0), PALETTE, 6);
  const kept = [0, 3, 6, 8].flatMap((j) => [0, 3, 6, 8].map((i) => j * GRID + i));
  assert.equal(indices.length, 6 * 9);
  assert.deepEqual([...new Set(indices.sort())], kept);
});

test("a slope's normals lean downhill, and a material gives its colour", () => {
  const samples = Array.from({ length: (GRID + 2) ** 2 }, (_, at) => 6 * (at % (GRID + 2)));
  const chunk = { ...chunkAt(0, 0), samples, materials: Array(GRID ** 2).fill(1) };
  const { normals, colors } = buildChunk(chunk, PALETTE);
  assert.deepEqual(triple(normals, 40), [-0.6, 0.8, 0].map(Math.fround));
  assert.deepEqual(triple(colors, 40), [0, 0, 1]);
});

test("neighbours agree on normals and colours along their edge", () => {
  const [here, east, south] = [chunkAt(-1, 3), chunkAt(0, 3), chunkAt(-1, 4)].map((chunk) =>
    buildChunk(chunk, PALETTE),
  );
  for (const name of ["normals", "colors"]) {
    for (let n = 0; n < GRID; n++) {
      assert.deepEqual(triple(here[name], n * GRID + GRID - 1), triple(east[name], n * GRID));
      assert.deepEqual(triple(here[name], (GRID - 1) * GRID + n), triple(south[name], n));
    }
  }
});

test("the ground's texture has no seam", () => {
  const texels = buildDetail();
  const patch = (i, j) => texels[4 * (j * DETAIL_SIDE + (i % DETAIL_SIDE)) + 3];
  const step = (i) =>
    Math.max(...Array.from({ length: DETAIL_SIDE }, (_, j) => patch(i, j) - patch(i + 1, j)));
  assert.ok(step(100) > 0 && step(DETAIL_SIDE - 1) < 2 * step(100));
});

/** Chunks whose builds end when the test says. */
function rig(perFrame = 1) {
  const queue = new UploadQueue(perFrame);
  const seen = { builds: [], heights: [], shown: new Set(), problems: [] };
  const loader = {
    build: ({ data }) =>
      new Promise((resolve, reject) => {
        seen.builds.push({ finish: () => resolve({ decoded: data[0] }), reject });
      }),
    upload: (upload, signal) => queue.add(upload, signal),
    onProblem: (problem) => seen.problems.push(problem),
  };
  const chunks = new Chunks(
    loader,
    {},
    {
      decoded: (x) => seen.heights.push(x),
      show: (x) => seen.shown.add(x) && (() => seen.shown.delete(x)),
    },
  );
  const window = Array.from({ length: 9 }, (_, x) => ({ x, z: 0, data: Uint8Array.of(x) }));
  chunks.setWindow(window);
  for (const chunk of window) chunks.load(chunk);
  const finish = () => {
    for (const build of seen.builds) build.finish();
    return settled();
  };
  return { ...seen, queue, chunks, window, finish };
}

test("nine chunks take nine frames, or three at three a frame", async () => {
  for (const perFrame of [1, 3]) {
    const { queue, chunks, heights, finish } = rig(perFrame);
    await finish();
    assert.equal(heights.length, 9);
    for (let loaded = 0; loaded <= 9; loaded += perFrame) {
      assert.deepEqual(chunks.stats, { loaded, pending: 9 - loaded });
      queue.frame();
    }
  }
  assert.throws(() => new UploadQueue(0), /whole number from 1, not 0/);
});

test("a chunk that goes out of range is dropped at any stage, and takes no turn", async () => {
  const { queue, chunks, window, heights, shown, finish } = rig();
  chunks.unload(window[0]);
  await finish();
  assert.ok(!heights.includes(0));
  chunks.unload(window[1]);
  queue.frame();
  assert.deepEqual([...shown], [2]);
  queue.frame();
  chunks.unload(window[2]);
  assert.deepEqual([...shown], [3]);
  chunks.dispose();
  queue.frame();
  assert.deepEqual([shown.size, chunks.stats], [0, { loaded: 0, pending: 0 }]);
});

test("a chunk that leaves and returns while it is being built is shown once", async () => {
  const { chunks, window, heights, finish } = rig();
  chunks.unload(window[0]);
  chunks.load(window[0]);
  await finish();
  assert.equal(heights.length, 9);
});

test("a broken chunk is reported, and the others load", async () => {
  const { queue, chunks, builds, problems, finish } = rig(9);
  builds[4].reject(new Error("it has no header"));
  await finish();
  queue.frame();
  assert.deepEqual(problems, ["chunk (4, 0): it has no header"]);
  assert.deepEqual(chunks.stats, { loaded: 8, pending: 0 });
});

test("the pool skips unwanted jobs, and outlives a failed job and a failed worker", async () => {
  const workers = [];
  const posted = [];
  const pool = new WorkerPool(() => {
    const worker = { postMessage: (job) => posted.push(job), terminate: () => posted.push("end") };
    workers.push(worker);
    return worker;
  }, 1);
  const unwanted = new AbortController();
  const all = Promise.allSettled(
    ["a", "b", "c", "d"].map((job) => pool.run(job, job === "b" ? unwanted.signal : undefined)),
  );
  assert.deepEqual(posted, ["a"]);
  unwanted.abort(new Error("out of range"));
  workers[0].onmessage({ data: { error: "broken" } });
  workers[0].onerror({});
  workers[1].onmessage({ data: { result: 7 } });
  assert.deepEqual(
    (await all).map(({ value, reason }) => value ?? reason.message),
    ["broken", "out of range", "the worker failed: it did not load", 7],
  );
  pool.dispose();
  assert.deepEqual(posted, ["a", "c", "end", "d", "end"]);
});

test("slow frames lower the quality, and pauses or a 30 Hz screen do not", () => {
  const judge = (gapOf) => {
    const pace = new Pace();
    let now = 0;
    return Array.from({ length: 500 }).some((_, frame) => {
      now += gapOf(frame);
      return pace.tooSlow(now);
    });
  };
  assert.ok(judge(() => 60));
  assert.ok(judge(() => 2000));
  assert.ok(!judge(() => 33.4));
  assert.ok(!judge((frame) => (frame % 100 === 1 ? 60_000 : 16)));
});
