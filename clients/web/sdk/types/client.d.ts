/**
 * Resolves once a gateway has welcomed the client. Given several, it tries each in turn.
 * @param {string | URL | Array<string | URL>} url
 * @param {ConnectOptions} [options]
 */
export function connect(url: string | URL | Array<string | URL>, options?: ConnectOptions): Promise<Client>;
/** @extends {Emitter<{state: [state: State]}>} */
export class Client extends Emitter<{
    state: [state: State];
}> {
    /** @param {string[]} urls @param {ConnectOptions & {WebSocket: SocketClass}} options */
    constructor(urls: string[], options: ConnectOptions & {
        WebSocket: SocketClass;
    });
    /** @type {State} */
    state: State;
    /** Why the state is not "connected". @type {RoomwireError | null} */
    error: RoomwireError | null;
    /** A guest's. Keep it, to be the same account later. It is as secret as a password. */
    token: string;
    account: string;
    /** @type {Room | null} */
    room: Room | null;
    /** The round trip to the gateway, in ms: the median of the last few. */
    pingMs: number;
    bytesReceived: number;
    /** The server's clock, in ms since 1970, like `Date.now()`. */
    serverTime(): number;
    games(): Promise<wire.Game[]>;
    /**
     * Every listed room that has all of `labels`.
     * @param {string} game
     * @param {{kind?: string, labels?: Record<string, string>}} [filter]
     */
    rooms(game: string, { kind, labels }?: {
        kind?: string;
        labels?: Record<string, string>;
    }): Promise<RoomListing[]>;
    /**
     * Resolves once the room's entities are there.
     * @param {JoinOptions} options
     * @returns {Promise<Room>}
     */
    join(options: JoinOptions): Promise<Room>;
    /** Closes for good. Without `room.leave` first, the seat is kept for its grace period. */
    close(): void;
    /** Tries each address once. @internal */
    start(): Promise<void>;
    #private;
}
export type State = "connected" | "reconnecting" | "closed";
export type ConnectOptions = {
    /**
     * Shown to other players.
     */
    name?: string | undefined;
    /**
     * From your backend. A function is
     * asked for a fresh one before each connection. Without one, the player is a guest.
     */
    jwt?: string | (() => string | Promise<string>) | undefined;
    /**
     * An earlier guest's `token`, to be the same account.
     */
    token?: string | null | undefined;
    /**
     * The silence after which a socket counts as lost.
     */
    timeoutMs?: number | undefined;
    /**
     * How long to keep trying after that. 0 does not try.
     */
    reconnectMs?: number | undefined;
    /**
     * By default the global one, or else the package `ws`.
     */
    WebSocket?: SocketClass | undefined;
};
export type Destination = {
    game?: string | undefined;
    room?: string | undefined;
    kind?: string | undefined;
    /**
     * By default it joins or creates `room`, and is
     * "quick" if there is none.
     */
    mode?: "existing" | "create" | "quick" | undefined;
    /**
     * An invite code, in place of all the above.
     */
    invite?: string | undefined;
    /**
     * For a room that this creates.
     */
    inviteOnly?: boolean | undefined;
    labels?: Record<string, string> | undefined;
    team?: string | undefined;
    spectator?: boolean | undefined;
};
export type JoinOptions = Destination & RoomOptions;
export type RoomListing = Omit<wire.RoomListing, "labels"> & {
    labels: Record<string, string>;
};
import { Emitter } from "./emitter.js";
import { RoomwireError } from "./errors.js";
import { Room } from "./room.js";
import type * as wire from "./tables.js";
import type { SocketClass } from "./connection.js";
import type { RoomOptions } from "./room.js";
