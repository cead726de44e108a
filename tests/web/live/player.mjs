// What tests/integration/test_js_client.py has the library do against a real stack.
// Usage: node player.mjs SCENE URL ROOM

import assert from "node:assert/strict";
import { connect } from "../../../clients/web/sdk/roomwire.js";
import { record, until } from "../rig.mjs";

const [scene, url, name] = process.argv.slice(2);
const client = await connect(url, { name: "Ада" });

const scenes = {
  async lobby() {
    assert.ok((await client.games()).some((game) => game.name === "meadow"));
    const missing = client.join({ game: "meadow", room: name, mode: "existing" });
    await assert.rejects(missing, { code: "NO_ROOM" });
    const labels = { test: name };
    const room = await client.join({ game: "meadow", labels });
    const friend = await connect(url);
    const invited = await friend.join({ invite: room.invite });
    assert.deepEqual([invited.name, invited.labels], [room.name, labels]);
    assert.equal(invited.players.get(room.me.number).name, "Ада");
    const listed = await friend.rooms("meadow", { labels });
    assert.deepEqual(listed.map((each) => each.name), [room.name]);
    await assert.rejects(room.spawn("arrow"), { code: "REJECTED" });

    const again = await connect(url, { token: client.token });
    const taken = await again.join({ game: "meadow", room: room.name });
    assert.deepEqual([again.account, taken.entity.id], [client.account, room.entity.id]);
    assert.equal((await until(() => room.departure)).reason, "REPLACED");

    const before = Date.now();
    const serverTime = (await until(() => client.ping > 0)) && client.serverTime();
    assert.ok(serverTime > before - client.ping - 5 && serverTime < Date.now() + client.ping + 5);
    await Promise.all([invited.leave(), taken.leave()]);
    friend.close();
    again.close();
  },

  async prediction() {
    const room = await client.join({ game: "meadow", room: name });
    const { pose, position } = room.entity;
    const { speed } = room.schema.movement;
    await until(() => room.terrain.chunks.size === 9 && room.stats.deltas > 0);
    assert.ok(Math.abs(room.terrain.height(position.x, position.z) - position.y) < 0.02);

    // The prediction for 200 ms on, made before the room has the input. The room has to pass there.
    const deltas = room.stats.deltas;
    await until(() => room.stats.deltas > deltas);
    const start = { ...position };
    room.setInput({ move_x: 0.6, move_z: -0.8 });
    room.update(performance.now() + 200);
    const along = (at) => (at.x - start.x) * 0.6 - (at.z - start.z) * 0.8;
    const across = (at) => (at.x - start.x) * 0.8 + (at.z - start.z) * 0.6;
    const predicted = { ...pose };
    assert.ok(along(predicted) > speed * 0.1 && Math.abs(across(predicted)) < 0.02);
    await until(() => along(position) > along(predicted));
    assert.ok(Math.abs(across(position)) < 0.03 && Math.cos(room.entity.yaw - predicted.yaw) > 0.999);

    room.setInput({ move_x: 0, move_z: 0 });
    await room.command("count");
    await until(() => {
      room.update();
      return ["x", "y", "z"].every((axis) => Math.abs(pose[axis] - position[axis]) < 0.02);
    });
    assert.equal(room.stats.resyncs, 0);
  },

  // It counts without pause until its gateway has been killed, and it is back.
  async resume() {
    const room = await client.join({ game: "meadow", room: name });
    const { entity } = room;
    const { id } = entity;
    const states = record(client, "state");
    const replies = [];
    room.setInput({ move_x: 1 });
    await room.command("count");
    const counters = Array.from({ length: 100 }, async () => {
      while (states.length < 2) replies.push(await room.command("count"));
    });
    console.log("counting");
    await Promise.all(counters);

    assert.deepEqual(states.map(([, state]) => state), ["reconnecting", "connected"]);
    assert.deepEqual(replies.sort((a, b) => a - b), replies.map((_, n) => n + 2));
    assert.equal(await room.command("count"), replies.length + 2);
    assert.ok(room.entity === entity && entity.id === id);
    const { x } = entity.position;
    await until(() => entity.position.x > x + 0.5);
    assert.deepEqual([entity.properties.counter, room.stats.resyncs], [replies.length + 2, 0]);
  },
};

await scenes[scene]();
await client.room?.leave();
client.close();
