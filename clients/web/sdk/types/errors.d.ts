/** @import * as wire from "./tables.js" */
/**
 * The server's error code, a command's outcome, or one of the library's own.
 * @typedef {wire.ErrorCode | Exclude<wire.Outcome, "DONE"> | "DISCONNECTED" | "NOT_IN_ROOM"
 *   | "PROTOCOL"} Code
 */
/** A failure of the server, the game's rules or the network. Wrong arguments get a TypeError. */
export class RoomwireError extends Error {
    /** @param {Code} code @param {string} message */
    constructor(code: Code, message: string);
    code: Code;
}
/**
 * The server's error code, a command's outcome, or one of the library's own.
 */
export type Code = wire.ErrorCode | Exclude<wire.Outcome, "DONE"> | "DISCONNECTED" | "NOT_IN_ROOM" | "PROTOCOL";
import type * as wire from "./tables.js";
