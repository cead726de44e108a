export function readLabels(labels: wire.Label[]): {
    [k: string]: string;
};
/** @extends {Emitter<RoomEvents>} */
export class Room extends Emitter<RoomEvents> {
    /** @param {wire.Joined} joined @param {Link} link @param {RoomOptions} options */
    constructor(joined: wire.Joined, link: Link, options: RoomOptions);
    /** By number. @type {Map<number, Player>} */
    players: Map<number, Player>;
    invite: string;
    /** @type {Record<string, string>} */
    labels: Record<string, string>;
    locked: boolean;
    /** The number of the player who has been seated longest, or 0. */
    host: number;
    /** Why the client is no longer in this room. @type {Departure | null} */
    departure: Departure | null;
    /** Counts of what has arrived, and of the times that the copy had to ask for a snapshot. */
    stats: {
        snapshots: number;
        deltas: number;
        resyncs: number;
    };
    /** @internal @type {Uint8Array} */
    resumeToken: Uint8Array;
    game: string;
    kind: string;
    name: string;
    terrain: Terrain;
    get schema(): Schema;
    /** Those in view, by slot. */
    get entities(): Map<number, Entity>;
    get tick(): number;
    /** Room time, as of the last delta. */
    get timeMs(): number;
    /** This client's player. */
    get me(): Player;
    /** The entity that this client controls. */
    get entity(): Entity | null;
    /** @param {bigint} id */
    byId(id: bigint): Entity | null;
    /** The placed object of this name, if it is in view. @param {string} name */
    object(name: string): Entity | null;
    /** The hash of the view, as the protocol defines it. */
    hash(): number;
    /**
     * Sets every entity's `pose`. Call it once for each frame that is drawn.
     * @param {number} [nowMs] On the clock of `performance.now()`.
     */
    update(nowMs?: number): void;
    /**
     * Sets controls by name. The others keep their values, and nothing is sent unless one changes.
     * @param {Record<string, number>} controls
     */
    setInput(controls: Record<string, number>): void;
    /**
     * Resolves to the reply's value. It is durable if the pack or the options say so.
     * @param {string} name
     * @param {Record<string, unknown>} [values] Its arguments, by name.
     * @param {{durable?: boolean}} [options]
     */
    command(name: string, values?: Record<string, unknown>, { durable }?: {
        durable?: boolean;
    }): Promise<Value>;
    /**
     * Asks for an entity of a prefab that has `client_spawn`, and resolves to its id.
     * @param {string} prefab
     * @param {{position?: Vec3, yaw?: number, durable?: boolean}} [options]
     */
    spawn(prefab: string, { position, yaw, durable }?: {
        position?: Vec3;
        yaw?: number;
        durable?: boolean;
    }): Promise<bigint>;
    /**
     * Releases an entity that this player spawned.
     * @param {Entity | bigint} entity
     * @param {{durable?: boolean}} [options]
     */
    release(entity: Entity | bigint, { durable }?: {
        durable?: boolean;
    }): Promise<void>;
    /** Gives up the seat. The client stays connected. */
    leave(): Promise<void>;
    /**
     * Throws a RangeError if the frame does not fit the room.
     * @internal
     * @param {wire.ServerFrame} frame
     */
    apply(frame: wire.ServerFrame): void;
    /** The socket is lost. The next Joined is the answer to a resume. @internal */
    suspend(): void;
    /**
     * The entities stay as they last were, for a game to draw behind its result.
     * @internal
     * @param {Departure} departure
     */
    end(departure: Departure): void;
    #private;
}
export type Player = {
    number: number;
    name: string;
    presence: wire.Presence;
    team: string | null;
    spectator: boolean;
    /**
     * The id of the entity that it controls, or 0n.
     */
    entity: bigint;
};
export type RoomEvent = {
    name: string;
    value: Value;
    /**
     * What caused it, if that is in view or has only just left.
     */
    entity: Entity | null;
    entityId: bigint;
    tick: number;
};
export type Departure = {
    reason: wire.LeftReason;
    message: string;
    result: Value;
};
export type RoomEvents = ViewEvents & TerrainEvents & {
    event: [event: RoomEvent];
    player: [player: Player];
    status: [status: wire.RoomStatus];
    schema: [schema: Schema];
    left: [departure: Departure];
};
export type RoomOptions = {
    /**
     * False leaves decoding to the caller: see `Terrain.put`.
     */
    decodeChunks?: boolean | undefined;
    /**
     * False interpolates the player's own entity like any other.
     */
    predict?: boolean | undefined;
    /**
     * How far in the past others are drawn. Two flushes by default.
     */
    interpolationMs?: number | undefined;
    /**
     * A move faster than this many m/s is drawn as a jump.
     */
    teleportSpeed?: number | undefined;
};
export type Link = {
    send: (frame: Record<string, object>) => void;
    leave: () => Promise<void>;
    nextId: () => number;
    ping: () => number;
    now: () => number;
};
import type * as wire from "./tables.js";
import { Emitter } from "./emitter.js";
import { Terrain } from "./terrain.js";
import type { Schema } from "./schema.js";
import type { Entity } from "./entity.js";
import type { Value } from "./values.js";
import type { Vec3 } from "./values.js";
import type { ViewEvents } from "./view.js";
import type { TerrainEvents } from "./terrain.js";
