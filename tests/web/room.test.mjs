import assert from "node:assert/strict";
import { test } from "node:test";
import { Rig, record, SCHEMA, seating, until } from "./rig.mjs";

const ARROW = { slot: 1, id: 2, prefab: 1 };

test("a wrong hash asks for one snapshot", () => {
  const rig = Rig.seated();
  rig.flush({}, { own: { hash: rig.room.hash() } });
  assert.deepEqual(rig.sent, []);
  rig.flush({}, { own: { hash: 1 } });
  rig.flush({ entered: [ARROW] });
  assert.deepEqual([rig.sent, rig.room.entities.size], [[{ resync: {} }], 1]);
});

test("a new version of the pack replaces every entity, and controls keep their names", () => {
  const rig = Rig.seated();
  rig.room.setInput({ x: 1 });
  const heard = record(rig.room, "deactivate", "schema", "activate", "player");
  rig.apply(seating());
  assert.deepEqual(heard, []);
  rig.apply(seating({ schema: { pack: "two", controls: [...SCHEMA.controls].reverse() } }));
  assert.deepEqual(
    heard.map(([name]) => name),
    ["deactivate", "schema", "activate"],
  );
  assert.equal(rig.room.entity.prefab, rig.room.schema.prefabs[0]);
  assert.deepEqual(rig.sent.at(-1).input.values, [0, 1]);
});

test("players who are missing from a later Joined have left", () => {
  const rig = Rig.seated();
  const heard = record(rig.room, "player");
  rig.apply({ players: [{ number: 2, name: "Bo", presence: "CONNECTED" }] });
  rig.apply(seating());
  assert.deepEqual(
    heard.map(([, { presence }]) => presence),
    ["CONNECTED", "LEFT"],
  );
  assert.deepEqual([...rig.room.players.keys()], [1]);
});

test("an event has its entity, even one that the same frame released", () => {
  const rig = Rig.seated({ entered: [ARROW] });
  const arrow = rig.room.byId(2n);
  const heard = record(rig.room, "event");
  rig.flush({ released: [1] }, { events: [{ entity: 2 }] });
  rig.flush({}, { events: [{ entity: 2 }] });
  assert.deepEqual(
    heard.map(([, { entity }]) => entity),
    [arrow, null],
  );
});

test("inputs are sent when they change, and a burst ends with its last", async () => {
  const { room, sent } = Rig.seated();
  for (const x of [1, 1, 0.25, 0.5]) room.setInput({ x });
  await until(() => sent.length > 1);
  assert.deepEqual(
    sent.map(({ input }) => input),
    [
      { sequence: 1, values: [1] },
      { sequence: 2, values: [0.5] },
    ],
  );
});

test("an input that was lost is sent again", () => {
  const rig = Rig.seated();
  rig.room.setInput({ x: 1 });
  for (const [nowMs, lastInput] of [
    [900, 0],
    [1100, 0],
    [5000, 2],
  ]) {
    rig.nowMs = nowMs;
    rig.flush({}, { own: { lastInput } });
  }
  assert.deepEqual(rig.sent.slice(1), [{ input: { sequence: 2, values: [1] } }]);
});

test("a mistake names what is wrong, and sends nothing", async () => {
  const { room, sent } = Rig.seated();
  assert.throws(() => room.on("activated", () => {}), /no event "activated", only activate/);
  assert.throws(() => room.setInput({ x: 1, y: 1 }), /no control "y", only x, z/);
  assert.throws(() => room.setInput({ x: Number.NaN }), /"x" must be a finite number/);
  await assert.rejects(room.command("sell"), /no command "sell", only count, buy/);
  await assert.rejects(room.command("buy"), /"item" of buy is missing/);
  await assert.rejects(room.command("buy", { item: "a", cost: 1 }), /"cost", only item, count/);
  await assert.rejects(room.command("buy", { item: "a".repeat(70_000) }), { code: "TOO_LARGE" });
  await assert.rejects(room.spawn("bow"), /no prefab "bow"/);
  assert.deepEqual(sent, []);
});

test("a listener that throws does not stop the frame", (t) => {
  const later = t.mock.method(globalThis, "queueMicrotask", () => {});
  const rig = Rig.seated();
  const stop = rig.room.on("activate", () => assert.fail("the game's own fault"));
  const heard = record(rig.room, "activate");
  rig.flush({ entered: [ARROW] });
  stop();
  rig.flush({ entered: [{ ...ARROW, slot: 2, id: 3 }] });
  later.mock.restore();
  assert.deepEqual([heard.length, later.mock.calls.length], [2, 1]);
  assert.throws(later.mock.calls[0].arguments[0], /own fault/);
});

test("64 durable commands are in flight, and are sent again after BUSY", async () => {
  const rig = Rig.seated({ lastDurable: 10 });
  const numbers = () => rig.sent.map(({ command }) => command.durableSequence);
  const replies = Array.from({ length: 70 }, () => rig.room.command("count"));
  assert.deepEqual([numbers().length, numbers()[0]], [64, 11]);
  rig.apply({ replies: [{ id: 2, outcome: "DONE" }] });
  assert.equal(numbers().length, 64);
  rig.apply({ replies: [{ id: 1, outcome: "REJECTED", message: "no gold" }] });
  await assert.rejects(replies[0], { code: "REJECTED", message: "no gold" });
  assert.deepEqual(numbers().slice(64), [75, 76]);
  rig.apply({
    replies: [
      { id: 3, outcome: "BUSY" },
      { id: 4, outcome: "OUT_OF_ORDER", lastDurable: 12 },
    ],
  });
  await until(() => numbers().length > 66);
  assert.deepEqual(
    numbers().slice(66),
    Array.from({ length: 64 }, (_, n) => 13 + n),
  );
});

test("a room that lost durable numbers fails those in flight, and sets the next", async () => {
  const rig = Rig.seated({ lastDurable: 10 });
  const reply = rig.room.command("count");
  rig.apply({ replies: [{ id: 1, outcome: "OUT_OF_ORDER", lastDurable: 3 }] });
  await assert.rejects(reply, { code: "OUT_OF_ORDER" });
  rig.room.command("count");
  assert.equal(rig.sent.at(-1).command.durableSequence, 4);
});
