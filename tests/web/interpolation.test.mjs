import assert from "node:assert/strict";
import { test } from "node:test";
import { Rig, seeded } from "./rig.mjs";

const M = 1024;
const ARROW = { slot: 1, id: 2, prefab: 1 };

/** Flush n arrives at 50n ms, and is drawn at 50n + 100. */
function start(arrow = {}) {
  const rig = Rig.seated({ entered: [{ ...ARROW, ...arrow }] });
  const flush = (delta) => {
    rig.nowMs += 50;
    rig.flush(delta);
  };
  const poseAt = (ms) => {
    rig.room.update(ms);
    return rig.room.entities.get(1).pose;
  };
  return { rig, flush, poseAt };
}

test("an entity is drawn between two reports, and never beyond the last", () => {
  const { flush, poseAt } = start();
  flush({ moveGaps: [1], moveX: [M] });
  flush({ moveGaps: [1], moveX: [2 * M] });
  assert.deepEqual(
    [100, 125, 150, 175, 200, 900].map((ms) => poseAt(ms).x),
    [0, 0.5, 1, 2, 3, 3],
  );
});

test("one that stood still sets off only in the flush that moved it", () => {
  const { flush, poseAt } = start();
  flush();
  flush();
  flush({ moveGaps: [1], moveZ: [M] });
  assert.deepEqual(
    [150, 200, 225].map((ms) => poseAt(ms).z),
    [0, 0, 0.5],
  );
});

test("it turns the short way", () => {
  const { flush, poseAt } = start({ yaw: 65536 - 1024, pitch: 65536 - 1024 });
  flush({ moveGaps: [1], moveYaw: [2048], movePitch: [2048] });
  const { yaw, pitch } = poseAt(125);
  assert.ok(Math.cos(yaw) > 1 - 1e-12 && Math.abs(pitch) < 1e-12);
});

test("a reused slot never slides, and keeps its instance", () => {
  const { rig, flush, poseAt } = start();
  const arrow = rig.room.entities.get(1);
  arrow.user = "mesh";
  flush({ moveGaps: [1], moveX: [M] });
  flush({ released: [1], entered: [{ ...ARROW, id: 3, x: 2 * M, activated: true }] });
  assert.equal(arrow.pose.x, 2);
  flush({ moveGaps: [1], moveX: [M] });
  assert.deepEqual(
    [110, 160, 200, 225].map((ms) => poseAt(ms).x),
    [2, 2, 2, 2.5],
  );
  assert.equal(rig.room.entities.get(1), arrow);
  assert.deepEqual([arrow.id, arrow.user], [3n, "mesh"]);
});

test("a released entity is drawn until it has come to its last pose", () => {
  const { rig, flush } = start();
  const arrow = rig.room.entities.get(1);
  flush({ moveGaps: [1], moveX: [M] });
  flush({ released: [1] });
  const drawn = [125, 150].map((ms) => {
    rig.room.update(ms);
    return [arrow.active, arrow.visible, arrow.pose.x];
  });
  assert.deepEqual(drawn, [
    [false, true, 0.5],
    [false, false, 1],
  ]);
});

test("one that is hidden, or whose room starts afresh, is not drawn any more", () => {
  for (const ends of [[{ hidden: [1] }], [{ released: [1] }, { baseline: 0 }]]) {
    const { rig, flush } = start();
    const arrow = rig.room.entities.get(1);
    flush({ moveGaps: [1], moveX: [M] });
    assert.ok(arrow.visible);
    for (const delta of ends) flush(delta);
    assert.ok(!arrow.visible);
  }
});

test("a teleport is a jump", () => {
  const { flush, poseAt } = start();
  flush({ moveGaps: [1], moveX: [50 * M] });
  assert.deepEqual(
    [149, 150].map((ms) => poseAt(ms).x),
    [0, 50],
  );
});

test("steady motion is drawn steadily, though frames come late by up to a flush", () => {
  const { rig, poseAt } = start();
  const random = seeded(1);
  let [flushes, dueMs, before] = [0, 50, 0];
  for (rig.nowMs = 0; rig.nowMs < 20_000; rig.nowMs += 10) {
    while (dueMs <= rig.nowMs) {
      rig.flush({ moveGaps: [1], moveX: [M] });
      dueMs = (++flushes + 1) * 50 + random() * 45;
    }
    const { x } = poseAt(rig.nowMs);
    if (rig.nowMs > 200) assert.ok(Math.abs(x - before - 0.2) < 0.021, `at ${rig.nowMs} ms`);
    before = x;
  }
});
