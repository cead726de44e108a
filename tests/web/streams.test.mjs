import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { decode } from "../../clients/web/sdk/codec.js";
import { fromHex, Rig, ROOT, read, until } from "./rig.mjs";

const plain = (value) =>
  JSON.parse(JSON.stringify(value, (_, each) => (typeof each === "bigint" ? Number(each) : each)));
const bySlot = (a, b) => a.slot - b.slot || (a.name < b.name ? -1 : 1);
const turns = (angle) => Math.round((angle * 32768) / Math.PI) & 65535;

function viewOf(room) {
  const chunks = [...room.terrain.chunks.values()].sort((a, b) => a.x - b.x || a.z - b.z);
  return plain({
    tick: room.tick,
    time_ms: room.timeMs,
    hash: room.hash(),
    player: room.me.number,
    players: [...room.players.values()]
      .map(({ presence, ...rest }) => ({ ...rest, connected: presence === "CONNECTED" }))
      .sort((a, b) => a.number - b.number),
    entities: [...room.entities.values()].sort(bySlot).map((entity) => {
      const { slot, id, prefab, name, owner, team, position, yaw, pitch, properties } = entity;
      const pose = [...Object.values(position).map((m) => m * 1024), turns(yaw), turns(pitch)];
      return { slot, id, prefab: prefab.name, name, owner, team, pose, properties };
    }),
    window: room.terrain.window.map(({ x, z }) => [x, z]),
    chunks: chunks.map(({ x, z, decoded }) => ({ x, z, props: decoded.props.length })),
  });
}

async function checkView(room, { epoch: _, heights = [], ...view }) {
  const wanted = { entities: [], window: [], chunks: [], ...view };
  await until(() => room.terrain.chunks.size >= wanted.chunks.length);
  assert.deepEqual(viewOf(room), wanted);
  for (const [x, z, height] of heights) {
    assert.ok(Math.abs((room.terrain.height(x, z) ?? Number.NaN) - height) < 1e-9, `${x}, ${z}`);
  }
}

const names = readdirSync(new URL("tests/streams", ROOT)).filter((name) => name.endsWith(".jsonl"));
assert.ok(names.length > 0);

for (const name of names) {
  test(`the recorded stream ${name}`, async () => {
    const lines = read(`tests/streams/${name}`).trim().split("\n").map(JSON.parse);
    const frames = lines.map((line) => decode("ServerFrame", fromHex(line.frame)));
    const { room, sent } = new Rig(frames[0]);
    const instances = new Map();
    let heard;
    for (const kind of ["activate", "deactivate"]) {
      room.on(kind, (entity, reason) => {
        const { slot, id, active } = entity;
        const same = (instances.get(slot) ?? entity) === entity;
        instances.set(slot, entity);
        heard[kind].push(same && active === (kind === "activate") ? { slot, id, reason } : {});
      });
    }
    room.on("change", ({ slot }, name, value, old) =>
      heard.change.push({ slot, name, value, old }),
    );
    room.on("event", ({ name, value, entityId: entity }) =>
      heard.events.push({ name, value, entity }),
    );

    for (const [n, line] of lines.entries()) {
      heard = { activate: [], deactivate: [], change: [], events: [] };
      room.apply(frames[n]);
      for (const [kind, list] of Object.entries(heard)) {
        if (kind !== "events") list.sort(bySlot);
        assert.deepEqual(plain(list), line[kind] ?? [], `${kind} on line ${n + 1}`);
      }
      const asks = line.stale && !lines[n - 1].stale;
      assert.deepEqual(sent.splice(0), asks ? [{ resync: {} }] : [], `line ${n + 1}`);
      if (line.view) await checkView(room, line.view);
    }
  });
}
