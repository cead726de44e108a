import assert from "node:assert/strict";
import { test } from "node:test";
import { bytesOf } from "../../clients/web/sdk/codec.js";
import { connect } from "../../clients/web/sdk/roomwire.js";
import { Gateway, record, seating, until } from "./rig.mjs";

/** Cuts the socket, and returns the Join with which the client comes back. */
async function interrupt(gateway, client) {
  gateway.cut();
  await until(() => client.state === "reconnecting");
  gateway.rest();
  return (await gateway.next()).join;
}

test("a bad address or token is named", async (t) => {
  await assert.rejects(connect("localhost:8080"), /not an address such as/);
  await assert.rejects(new Gateway().connect(t, { token: "%" }), { code: "BAD_TOKEN" });
  const gateway = new Gateway();
  gateway.greeting = { error: { code: "INVALID", message: "a bad name", fatal: true } };
  await assert.rejects(gateway.connect(t), { code: "INVALID", message: "a bad name" });
});

test("each connection asks for a fresh JWT, and a failure to get one is tried again", async (t) => {
  const gateway = new Gateway();
  let asked = 0;
  const jwt = async () => {
    if (++asked === 2) throw new Error("the backend is away");
    return `jwt-${asked}`;
  };
  const client = await gateway.connect(t, { jwt });
  gateway.cut();
  await until(() => gateway.sockets.length === 2 && client.state === "connected");
  const presented = gateway.sockets.map(({ hello }) => new TextDecoder().decode(hello.jwt));
  assert.deepEqual(presented, ["jwt-1", "jwt-3"]);
});

test("requests take turns, so that an error finds its own", async (t) => {
  const gateway = new Gateway();
  const client = await gateway.connect(t);
  const [joining, listing] = [client.join({ game: "none" }), client.rooms("test")];
  assert.equal((await gateway.next()).join.mode, "QUICK");
  assert.deepEqual(gateway.rest(), []);
  gateway.say({ error: { code: "NO_GAME" } });
  await assert.rejects(joining, { code: "NO_GAME" });
  await gateway.next();
  gateway.say({ rooms: { rooms: [{ name: "a" }], next: bytesOf("a") } });
  assert.deepEqual((await gateway.next()).listRooms.after, bytesOf("a"));
  gateway.say({ rooms: { rooms: [{ name: "b" }] } });
  assert.deepEqual(
    (await listing).map(({ name }) => name),
    ["a", "b"],
  );
});

test("listeners added after a join hear the frames that came in the same read", async (t) => {
  const gateway = new Gateway();
  const client = await gateway.connect(t);
  const joining = client.join({ game: "test" });
  await gateway.next();
  gateway.say(seating());
  gateway.say({ events: [{}] });
  const heard = record(await joining, "event");
  await until(() => heard.length === 1);
});

test("a resume repeats the controls and durable commands, and fails the others", async (t) => {
  const gateway = new Gateway();
  const { client, room } = await gateway.seat(t);
  const states = record(client, "state");
  room.setInput({ x: 1 });
  const plain = assert.rejects(room.command("buy", { item: "bow" }), { code: "UNKNOWN" });
  const durable = room.command("count");
  const join = await interrupt(gateway, client);
  assert.deepEqual([join.mode, [...join.key]], ["RESUME", [7]]);
  assert.deepEqual([...gateway.sockets[1].hello.token], [0, 255]);
  await plain;
  await assert.rejects(room.command("buy", { item: "bow" }), { code: "DISCONNECTED" });
  const later = assert.rejects(room.command("count"), { code: "UNKNOWN" });

  gateway.say({ error: { code: "UNAVAILABLE" } });
  await gateway.next();
  gateway.say(seating({ lastDurable: 1 }));
  const [first, second, { input }] = gateway.rest();
  assert.deepEqual([first.command.durableSequence, second.command.durableSequence], [1, 2]);
  assert.deepEqual(input, { sequence: 1, values: [1] });
  gateway.say({ replies: [{ id: first.command.id, outcome: "DONE", value: { intValue: 1 } }] });
  assert.equal(await durable, 1);
  client.close();
  await later;
  assert.deepEqual(
    states.map(([, state]) => state),
    ["reconnecting", "connected", "closed"],
  );
});

test("durable numbers that another client of the account used are skipped", async (t) => {
  const gateway = new Gateway();
  const { client, room } = await gateway.seat(t);
  room.command("count").catch(() => {});
  await interrupt(gateway, client);
  room.command("count").catch(() => {});
  gateway.say(seating({ lastDurable: 5 }));
  assert.deepEqual(
    gateway.rest().map(({ command }) => command.durableSequence),
    [1, 6],
  );
});

test("a room's end that crosses a leave does not fail the next join", async (t) => {
  const gateway = new Gateway();
  const { client, room } = await gateway.seat(t);
  const leaving = room.leave();
  await gateway.next();
  gateway.say({ left: { reason: "FINISHED" } });
  await leaving;
  const joining = client.join({ game: "test" });
  await gateway.next();
  gateway.say({ error: { code: "WRONG_STATE" } });
  gateway.say(seating());
  assert.equal((await joining).me.number, 1);
});

test("a seat that has gone ends the room, and not the client", async (t) => {
  const gateway = new Gateway();
  const { client, room } = await gateway.seat(t);
  await interrupt(gateway, client);
  gateway.say({ error: { code: "NO_SEAT" } });
  await until(() => client.state === "connected");
  assert.deepEqual([room.departure.reason, client.room], ["LOST", null]);
  await assert.rejects(room.command("count"), { code: "NOT_IN_ROOM" });
});

test("leaving during a resume does not take the seat back", async (t) => {
  const gateway = new Gateway();
  const { client, room } = await gateway.seat(t);
  await interrupt(gateway, client);
  await room.leave();
  await until(() => client.state === "connected");
  assert.deepEqual(
    [room.departure.reason, gateway.sockets.length, gateway.rest()],
    ["ASKED", 3, []],
  );
});

test("a silent socket is replaced, at the next address", async (t) => {
  const gateway = new Gateway();
  await gateway.connect(t, { timeoutMs: 20 }, ["http://127.0.0.1:1", " https://127.0.0.1:2 "]);
  await until(() => gateway.sockets.length > 1);
  const [first, second] = gateway.sockets;
  assert.deepEqual([first.url, second.url], ["ws://127.0.0.1:1/", "wss://127.0.0.1:2/"]);
});

for (const [why, options, code] of [
  ["its token is refused", {}, "BAD_TOKEN"],
  ["its time is up", { reconnectMs: 1 }, "UNAVAILABLE"],
]) {
  test(`it gives up when ${why}`, async (t) => {
    const gateway = new Gateway();
    const { client, room } = await gateway.seat(t, options);
    gateway.greeting = { error: { code, fatal: true } };
    gateway.cut();
    await until(() => client.state === "closed");
    assert.equal(room.departure.reason, "LOST");
    await assert.rejects(client.games(), { code });
  });
}

test("a frame that makes no sense closes the client", async (t) => {
  for (const frame of [Uint8Array.of(10), { delta: { epoch: 1, baseline: 2, released: [9] } }]) {
    const gateway = new Gateway();
    const { client } = await gateway.seat(t);
    gateway.say(frame);
    await until(() => client.state === "closed");
    assert.equal(client.error.code, "PROTOCOL");
  }
});

test("a listener may close the client in the middle of a frame", async (t) => {
  const gateway = new Gateway();
  const { client, room } = await gateway.seat(t);
  const states = record(client, "state");
  room.on("left", () => client.close());
  await interrupt(gateway, client);
  gateway.say({ error: { code: "NO_SEAT" } });
  await until(() => room.departure);
  assert.deepEqual(
    states.map(([, state]) => state),
    ["reconnecting", "closed"],
  );
});
