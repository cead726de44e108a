// Figures with the real three.js and no renderer: the tests read what it would draw from the scene.

import assert from "node:assert/strict";
import { register } from "node:module";
import { test } from "node:test";
import { Emitter } from "../../clients/web/sdk/emitter.js";
import { Entity } from "../../clients/web/sdk/entity.js";

register("./three-hook.mjs", import.meta.url);
const THREE = await import("../../clients/web/console/three.js");
const { Figures } = await import("../../clients/web/console/play/figures/figures.js");

const painted = [];
globalThis.document = {
  createElement: () => ({
    getContext: () => ({
      measureText: (text) => ({ width: 10 * text.length }),
      roundRect() {},
      fill() {},
      fillText: (text) => painted.push(text),
    }),
  }),
};

function setUp(prefabs, { events, model } = {}) {
  const room = Object.assign(new Emitter(["activate", "event"]), {
    kind: "field",
    schema: { teams: ["red", "blue"] },
    entities: new Map(),
    players: new Map(),
  });
  const stage = {
    scene: new THREE.Scene(),
    camera: new THREE.PerspectiveCamera(),
    origin: { x: 0, z: 0 },
    focused: { x: 0, y: 0, z: 0 },
    renderer: { domElement: { clientHeight: 600 } },
  };
  const problems = [];
  const loader = { model, onProblem: (message) => problems.push(message) };
  const look = { prefabs, rooms: { field: { events } } };
  const figures = new Figures(stage, loader, room, look, "/packs/1/assets/");

  const slots = new Map();
  const spawn = (slot, name, fields = {}, pose = {}) => {
    const entity = slots.get(slot) ?? new Entity(slot);
    Object.assign(entity, { active: true, visible: true, id: 100n + BigInt(slot), ...fields });
    entity.prefab = { name, properties: [] };
    Object.assign(entity.pose, pose);
    slots.set(slot, entity);
    room.emit("activate", entity);
    return entity;
  };
  const objects = () => stage.scene.children.flatMap((group) => group.children);
  /** Runs a frame, and lists the copies that have this attribute. */
  const draw = (dt = 0.1, attribute = "tint") => {
    figures.frame(dt);
    return objects()
      .filter((mesh) => mesh.visible && mesh.geometry.attributes[attribute])
      .flatMap(({ count, instanceMatrix, geometry }) => {
        const { array, itemSize } = geometry.attributes[attribute];
        return Array.from({ length: count }, (_, n) => ({
          matrix: new THREE.Matrix4().fromArray(instanceMatrix.array, 16 * n),
          values: [...array.subarray(n * itemSize, (n + 1) * itemSize)],
        }));
      });
  };
  return { room, stage, figures, problems, spawn, objects, draw };
}

/** Where a point of a part is drawn, to the millimetre. */
function place({ matrix }, ...point) {
  const at = new THREE.Vector3(...point).applyMatrix4(matrix);
  return at.toArray().map((metres) => Math.round(metres * 1000) / 1000 + 0);
}

const box = (keys) => ({ parts: [{ shape: "box", ...keys }] });
const settled = () => new Promise(setImmediate);

test("a hundred arrows reuse the figures of their slots", () => {
  const { figures, spawn, draw } = setUp({ arrow: box() });
  for (let n = 0; n < 100; n++) {
    const arrow = spawn(n % 4, "arrow");
    assert.equal(draw().length, 1);
    arrow.visible = false;
  }
  assert.equal(draw().length, 0);
  assert.deepEqual(figures.stats, { made: 4, reused: 96, active: 0 });
});

test("a slot's next entity inherits neither shape nor animation", () => {
  const { spawn, draw } = setUp({
    door: box({ lift: "$open" }),
    post: box({ at: [0, 7, 0] }),
  });
  const heights = [
    ["door", 3],
    ["door", 0],
    ["post", 0],
  ].map(([name, open]) => {
    const entity = spawn(0, name, { properties: { open } });
    const [part] = draw();
    entity.visible = false;
    return place(part)[1];
  });
  assert.deepEqual(heights, [3, 0, 7]);
});

test("an arrow's tip points along its flight, exactly, far from the world's origin", () => {
  const { stage, spawn, draw } = setUp({ arrow: box() });
  stage.origin = { x: 1e8, z: -1e8 };
  spawn(0, "arrow", {}, { x: 1e8 + 0.25, z: -1e8, yaw: Math.PI / 2, pitch: Math.PI / 6 });
  assert.deepEqual(place(draw()[0], 1, 0, 0), [0.25, 0.5, 0.866]);
});

test("a crowd is one mesh, in which each keeps its place and colour", () => {
  const { spawn, draw, objects } = setUp({ unit: box({ color: "team" }) });
  for (let n = 0; n < 500; n++) spawn(n, "unit", { team: n % 2 ? "blue" : "red" }, { x: n });
  const parts = draw();
  assert.equal(parts.length, 500);
  parts.forEach((part, n) => {
    assert.equal(place(part)[0], n);
    assert.equal(part.values[2] > part.values[0], n % 2 === 1);
  });
  assert.equal(objects().filter(({ visible }) => visible).length, 1);
});

test("parts follow their properties", () => {
  const top = (keys, p, ...steps) => {
    const { spawn, draw } = setUp({ thing: box({ at: [0, 1, 0], ...keys }) });
    const { properties } = spawn(0, "thing", { properties: { p: 0 } });
    draw();
    properties.p = p;
    const [part] = steps.map((dt) => draw(dt)).at(-1);
    return part && place(part, 1, 1, 0);
  };
  assert.deepEqual(top({ tilt: "$p" }, 90, 9), [1, 0, 2]);
  assert.deepEqual(top({ spin: "$p" }, 90, 0.5, 0.5), [0, 2, -1]);
  assert.deepEqual(top({ grow: "$p" }, 3, 9), [3, 4, 0]);
  assert.deepEqual(top({ hop: "$p" }, true, 1 / 6), [1, 2.45, 0]);
  assert.deepEqual(top({ lift: "$p" }, Number.NaN, 9), [1, 2, 0]);
  assert.equal(top({ hide: "$p" }, true, 0.1), undefined);
  const eased = top({ lift: "$p" }, 1, 0.1);
  assert.ok(eased[1] > 2.1 && eased[1] < 2.9);
  assert.deepEqual(top({ lift: "$p" }, 1, 0.05, 0.05), eased);
});

test("legs swing only while the entity moves", () => {
  const { spawn, draw } = setUp({ walker: box({ swing: 45 }) });
  const { pose } = spawn(0, "walker");
  const foot = (dt) => place(draw(dt)[0], 0, -1, 0)[1];
  assert.equal(foot(0.1), -1);
  pose.x = 0.6;
  assert.ok(foot(0.2) > -0.9);
  assert.equal(foot(9), -1);
});

test("a bar shows the share that is left, and goes at 0", () => {
  const { spawn, draw } = setUp({ unit: { parts: [], bar: { value: "$hp", max: 8, height: 3 } } });
  const { properties } = spawn(0, "unit", { properties: { hp: 2 } });
  const [bar] = draw(0.1, "bar");
  assert.deepEqual([place(bar), bar.values[0]], [[0, 3, 0], 0.25]);
  properties.hp = 0;
  assert.deepEqual(draw(0.1, "bar"), []);
});

test("bars end in the distance, but not because the camera is far from the action", () => {
  const { stage, spawn, draw } = setUp({ unit: { parts: [], bar: { value: 1, max: 2 } } });
  spawn(0, "unit", {}, { x: 10 });
  spawn(1, "unit", {}, { x: 900 });
  stage.camera.position.y = 500;
  assert.deepEqual(
    draw(0.1, "bar").map((bar) => place(bar)[0]),
    [10],
  );
});

test("a player's name is painted once, as it is, and over that player's entity alone", () => {
  const { room, figures, spawn, draw, objects } = setUp({});
  const name = "<img src=x> $hp";
  room.players.set(1, { name, entity: 100n });
  room.players.set(2, { name: "👩‍🚀".repeat(60), entity: 102n });
  for (const [slot, owner] of [1, 1, 2].entries()) spawn(slot, "thing", { owner }, { x: slot });
  painted.length = 0;
  draw();
  draw();
  assert.deepEqual(painted, [name, `${"👩‍🚀".repeat(39)}…`]);
  assert.equal(figures.labels[0], name);
  assert.equal(objects().filter(({ isSprite }) => isSprite).length, 2);
});

test("only the nearest labels are drawn", () => {
  const { figures, spawn, draw } = setUp({ sign: { parts: [], label: { text: "$n" } } });
  for (let n = 99; n >= 0; n--) spawn(n, "sign", { properties: { n } }, { x: n });
  draw();
  assert.deepEqual(
    figures.labels,
    Array.from({ length: 48 }, (_, n) => String(n)),
  );
});

test("a broken model is a placeholder of one metre, and one message", async () => {
  const model = (url) => Promise.reject(new Error(`${url}: there is no such file`));
  const prefabs = { ship: { parts: [{ model: "sea/ship #1.obj", size: 0.001 }] } };
  const { problems, spawn, draw } = setUp(prefabs, { model });
  spawn(0, "ship");
  spawn(1, "ship");
  assert.equal(draw().length, 0);
  await settled();
  assert.deepEqual(
    draw().map((part) => place(part, 0, 0.5, 0)),
    [
      [0, 1, 0],
      [0, 1, 0],
    ],
  );
  assert.deepEqual(problems, ["/packs/1/assets/sea/ship%20%231.obj: there is no such file"]);
});

test("an event's burst spreads from its entity, and ends", () => {
  const events = { emp: { burst: { radius: 10 } }, chat: { text: "Hello" } };
  const { room, spawn, draw } = setUp({ gun: { parts: [] } }, { events });
  const entity = spawn(0, "gun", {}, { x: 50 });
  room.emit("event", { name: "chat", entity });
  room.emit("event", { name: "emp", entity: null });
  assert.equal(draw().length, 0);
  room.emit("event", { name: "emp", entity });
  const [early, late] = [0.1, 0.8].map((dt) => place(draw(dt)[0], 0.5, 0, 0)[0] - 50);
  assert.ok(early > 0 && early < 3 && late > 9 && late <= 10.1, `${early}, ${late}`);
  draw(1);
  assert.equal(draw().length, 0);
});

test("dispose frees all that was drawn, and stops listening", async () => {
  const unit = {
    parts: [{ shape: "cone" }, { shape: "ring", opacity: 0.5 }, { model: "late.obj" }],
    bar: { value: 1, max: 2 },
    label: { text: "Unit" },
  };
  const model = () => Promise.reject(new Error("the loader has gone"));
  const { stage, figures, problems, spawn, draw, objects } = setUp({ unit }, { model });
  spawn(0, "unit");
  draw();
  // All sprites share one geometry, which is three's own.
  const held = new Set(
    objects().flatMap(({ isSprite, geometry, material }) => [
      material,
      isSprite ? material.map : geometry,
    ]),
  );
  assert.equal(held.size, 8);
  for (const each of held) each.addEventListener("dispose", () => held.delete(each));
  figures.dispose();
  spawn(1, "unit");
  await settled();
  assert.deepEqual(
    [held.size, stage.scene.children, figures.stats.active, problems],
    [0, [], 0, []],
  );
});
