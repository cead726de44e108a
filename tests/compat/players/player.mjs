// Usage: player.mjs URL JWT. The session that is recorded of the JavaScript library.

import { connect } from "../../../clients/web/sdk/roomwire.js";

const client = await connect(process.argv[2], { name: "Dee", jwt: process.argv[3] });
await client.games();
const room = await client.join({ game: "keepsake", room: "js", mode: "create", team: "blue" });
room.setInput({ lean: 0.75 });
await room.command("step");
await room.command("step");
await room.command("lean");
await room.command("shout", { words: "Grüße, 世界" });
await room.command("store", {
  a: true,
  b: 0.25,
  c: -1.5,
  d: 2n ** 60n,
  e: { x: 1, y: -2, z: 3.5 },
  f: 0x11223344,
  g: "text",
  h: [1, 2.5, "three", false],
});
await room.spawn("kite", { position: { x: 1, y: 2, z: 3 }, durable: true });
await room.leave();
client.close();
