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
    await room.command("count"); // It is durable, and a room is listed once it is saved.
    const listed = await friend.rooms("meadow", { labels });
    assert.deepEqual(
      listed.map((each) => each.name),
      [room.name],
    );
    await assert.rejects(room.spawn("arrow"), { code: "REJECTED" });

    const again = await connect(url, { token: client.token });
    const taken = await again.join({ game: "meadow", room: room.name });
    assert.deepEqual([again.account, taken.entity.id], [client.account, room.entity.id]);
    assert.equal((await until(() => room.departure)).reason, "REPLACED");

    const before = Date.now();
    const serverTime = (await until(() => client.pingMs > 0)) && client.serverTime();
    assert.ok(
      serverTime > before - client.pingMs - 5 && serverTime < Date.now() + client.pingMs + 5,
    );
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

    const flushes = (count) => {
      const wanted = room.stats.deltas + count;
      return until(() => room.stats.deltas >= wanted);
    };

    // How far the room's reports have moved the prediction from where the input alone leads.
    const walk = async () => {
      const start = { ...position };
      const sentMs = performance.now();
      room.setInput({ move_x: 0.6, move_z: -0.8 });
      await until(() => position.x > start.x);
      await flushes(4);
      const nowMs = performance.now();
      room.update(nowMs);
      const metres = (speed * (nowMs - sentMs)) / 1000;
      const off = Math.hypot(start.x + 0.6 * metres - pose.x, start.z - 0.8 * metres - pose.z);
      assert.ok(Math.cos(room.entity.yaw - pose.yaw) > 0.999);

      room.setInput({ move_x: 0, move_z: 0 });
      await room.command("count");
      await until(() => {
        room.update();
        return ["x", "y", "z"].every((axis) => Math.abs(pose[axis] - position[axis]) < 0.01);
      });
      return off;
    };
    // A room that stalls on a busy machine does correct the client, so one clean walk is enough.
    const offs = [await walk()];
    while (offs.at(-1) > 0.04 && offs.length < 8) offs.push(await walk());
    assert.ok(offs.at(-1) <= 0.04, `off by ${offs}`);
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

    assert.deepEqual(
      states.map(([, state]) => state),
      ["reconnecting", "connected"],
    );
    assert.deepEqual(
      replies.sort((a, b) => a - b),
      replies.map((_, n) => n + 2),
    );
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
