import assert from "node:assert/strict";
import { test } from "node:test";
import { exampleChunk, Rig, seating, until } from "./rig.mjs";

const SPEED = 6;
const WALK = { walk: { x: 0, z: 1 }, speed: SPEED, ground: { offset: 1 } };
const STEER = { steer: { turn: 0 }, speed: SPEED, hover: { height: 5, bank: 2 } };
const FRAME_MS = 10;
const apart = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

/** A room, as docs/behaviours.md has it, behind a network that takes `oneWayMs`. */
class Model {
  truth = { x: 0, z: 0, yaw: 0 };
  wallX = Infinity;
  stalled = false;
  longestStep = 0;
  #told = { x: 0, z: 0, yaw: 0 };
  #input = { sequence: 0, values: [] };
  #inputTicks = 0;
  #transit = [];

  constructor(movement, oneWayMs, options) {
    this.rig = Rig.seated({ schema: { movement } }, options);
    this.rig.pingMs = 2 * oneWayMs;
    this.room = this.rig.room;
    this.pose = this.room.entity.pose;
    Object.assign(this, { movement, oneWayMs });
  }

  run(ms) {
    const { rig } = this;
    for (const end = rig.nowMs + ms; rig.nowMs < end; ) {
      for (const { input } of rig.sent.splice(0)) {
        this.#send(() => {
          this.#input = input;
          this.#inputTicks = 0;
        });
      }
      rig.nowMs += FRAME_MS;
      this.#deliver();
      if (rig.nowMs % 50 === 0 && !this.stalled) this.#flush();
      this.#deliver();
      const before = { ...this.pose };
      this.room.update(rig.nowMs);
      this.longestStep = Math.max(this.longestStep, apart(before, this.pose));
    }
  }

  #send(arrive) {
    this.#transit.push({ dueMs: this.rig.nowMs + this.oneWayMs, arrive });
  }

  #deliver() {
    while (this.#transit[0]?.dueMs <= this.rig.nowMs) this.#transit.shift().arrive();
  }

  #tick() {
    const { truth } = this;
    const [first = 0, second = 0] = this.#input.values;
    let reach = SPEED * 0.025;
    if (this.movement.steer) truth.yaw += first * 0.025;
    else if (first || second) truth.yaw = Math.atan2(second, first);
    if (this.movement.walk) reach *= Math.min(1, Math.hypot(first, second));
    truth.x = Math.min(this.wallX, truth.x + reach * Math.cos(truth.yaw));
    truth.z += reach * Math.sin(truth.yaw);
    this.#inputTicks++;
  }

  #flush() {
    this.#tick();
    this.#tick();
    const steps = (key, scale) => {
      const before = this.#told[key];
      this.#told[key] = Math.round(this.truth[key] * scale);
      return [this.#told[key] - before];
    };
    const moveYaw = steps("yaw", 32768 / Math.PI);
    const delta = { moveGaps: [0], moveX: steps("x", 1024), moveZ: steps("z", 1024), moveYaw };
    const own = { lastInput: this.#input.sequence, inputTicks: this.#inputTicks };
    this.#send(() => this.rig.flush(delta, { own }));
  }
}

for (const oneWayMs of [0, 30, 150]) {
  test(`a walk starts at once and needs no correction, ${oneWayMs} ms from the room`, () => {
    const model = new Model(WALK, oneWayMs);
    model.run(520);
    model.room.setInput({ x: 30, z: 1 });
    for (let ms = FRAME_MS; ms <= 1000; ms += FRAME_MS) {
      model.run(FRAME_MS);
      const each = (SPEED * ms) / 1000 / Math.SQRT2;
      assert.ok(apart(model.pose, { x: each, z: each }) < 0.003, `after ${ms} ms`);
    }
    assert.equal(model.pose.yaw, Math.PI / 4);
  });

  test(`turns between flushes end where the room says, ${oneWayMs} ms from it`, () => {
    const model = new Model(WALK, oneWayMs);
    model.run(500);
    for (const [x, z, ms] of [
      [1, 0, 230],
      [0, 1, 20],
      [-1, 0.5, 170],
      [0, -1, 410],
      [0, 0, 1500],
    ]) {
      model.room.setInput({ x, z });
      model.run(ms);
    }
    assert.ok(apart(model.pose, model.truth) < 0.002);
    assert.ok(model.longestStep < (1.6 * SPEED * FRAME_MS) / 1000, `${model.longestStep}`);
  });
}

test("steering follows its circle, and banks", () => {
  const model = new Model(STEER, 100);
  model.run(1500);
  model.room.setInput({ x: 1 });
  model.run(3000);
  const predicted = { ...model.pose };
  model.run(100); // The room is one way behind.
  assert.ok(apart(predicted, model.truth) < 0.31, `${apart(predicted, model.truth)}`);
  assert.ok(Math.abs(Math.sin((predicted.yaw - 3) / 2)) < 0.001);
  assert.ok(Math.abs(predicted.y - 5 - 2 * Math.sin(3)) < 0.005);
});

test("a wall that the client does not know of holds it, and the room wins", () => {
  const model = new Model(WALK, 50);
  model.wallX = 2;
  model.run(500);
  model.room.setInput({ x: 1 });
  model.run(5000);
  assert.ok(model.pose.x < 2 + SPEED * 0.25, `${model.pose.x}`);
  model.room.setInput({ x: 0 });
  model.run(1500);
  assert.ok(Math.abs(model.pose.x - 2) < 0.002);
});

test("it stops while the room stalls, and does not stay ahead afterwards", () => {
  const model = new Model(WALK, 0);
  model.run(500);
  model.room.setInput({ x: 1 });
  model.run(500);
  model.stalled = true;
  model.run(5000);
  assert.ok(model.pose.x - model.truth.x <= SPEED * 0.51);
  model.stalled = false;
  model.run(1000);
  assert.ok(model.pose.x - model.truth.x <= SPEED * 0.16);
});

test("a teleport is not smoothed", () => {
  const model = new Model(WALK, 0);
  model.run(500);
  model.truth.x = 100;
  model.run(50);
  assert.equal(model.pose.x, 100);
});

test("it can be turned off", () => {
  const model = new Model(WALK, 100, { predict: false });
  model.run(500);
  model.room.setInput({ x: 1 });
  model.run(150);
  assert.equal(model.pose.x, 0);
});

test("it takes its speed from a property, and stands on the terrain", async () => {
  const rig = Rig.seated({ schema: { movement: { ...WALK, speedProperty: 1 } } });
  const chunks = [{ x: -1, z: 2, data: exampleChunk() }];
  rig.apply({ terrain: { window: { x: [-1], z: [2] }, chunks } });
  await until(() => rig.room.terrain.chunks.size);
  const changes = { slots: [0], properties: [0], values: [{ floatValue: 30 }] };
  rig.flush({ moveGaps: [0], moveZ: [10 * 1024], moveX: [60 * 1024] });
  rig.flush({ moveGaps: [0], moveX: [-60 * 1024], changes });
  rig.room.setInput({ x: -1 });
  rig.room.update(100);
  assert.deepEqual(rig.room.entity.pose, { x: -3, y: 4.9375, z: 10, yaw: Math.PI, pitch: 0 });
});

test("an entity that is replaced starts afresh", () => {
  const rig = Rig.seated({ schema: { movement: WALK } });
  const players = [{ ...seating().joined.players[0], entity: 2 }];
  rig.flush({ released: [0], entered: [{ id: 2, owner: 1, x: 1024 }] }, { players });
  rig.room.update(0);
  assert.equal(rig.room.entity.pose.x, 1);
});
