// A TypeScript user's view of the package. tools/web-types.sh compiles it, and nothing runs it.

import { connect, type Entity, type Room, RoomwireError, type Value } from "roomwire-client";
import { decodeChunk } from "roomwire-client/chunk";

const client = await connect("ws://localhost:8080", { name: "Ada" });
const room: Room = await client.join({ game: "meadow", mode: "quick", decodeChunks: false });
const own: Entity | null = room.entity;
const tickMs: number = room.schema.tickMs;
const reply: Value = await room.command("count", {}, { durable: true });
room.on("activate", (entity, reason) => console.log(entity.pose.x.toFixed(), reason === "shown"));
room.on("chunk", async ({ data }) => room.terrain.put(await decodeChunk(data)));
room.leave().catch((error) => error instanceof RoomwireError && error.code === "NO_ROOM");
console.log(own, tickMs, reply);

// @ts-expect-error There is no such event.
room.on("activated", () => {});
// @ts-expect-error An id is a bigint.
room.on("deactivate", (entity) => entity.id.toFixed());
// @ts-expect-error There is no such mode.
client.join({ game: "meadow", mode: "fast" });
// @ts-expect-error A control is a number.
room.setInput({ move_x: "1" });
