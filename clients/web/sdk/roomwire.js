// The Roomwire client for browsers and Node.js. See docs/client-js.md.

export { decodeChunk, surfaceHeight, vertexHeight } from "./chunk.js";
export { Client, connect } from "./client.js";
export { Entity } from "./entity.js";
export { RoomwireError } from "./errors.js";
export { Room } from "./room.js";

/** @typedef {import("./chunk.js").DecodedChunk} DecodedChunk */
/** @typedef {import("./client.js").ConnectOptions} ConnectOptions */
/** @typedef {import("./client.js").JoinOptions} JoinOptions */
/** @typedef {import("./client.js").RoomListing} RoomListing */
/** @typedef {import("./client.js").State} State */
/** @typedef {import("./entity.js").Pose} Pose */
/** @typedef {import("./room.js").Departure} Departure */
/** @typedef {import("./room.js").Player} Player */
/** @typedef {import("./room.js").RoomEvent} RoomEvent */
/** @typedef {import("./schema.js").Prefab} Prefab */
/** @typedef {import("./schema.js").Schema} Schema */
/** @typedef {import("./tables.js").Game} Game */
/** @typedef {import("./terrain.js").Chunk} Chunk */
/** @typedef {import("./values.js").Value} Value */
/** @typedef {import("./values.js").Vec3} Vec3 */
