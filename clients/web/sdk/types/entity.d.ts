/** @import { Prefab } from "./schema.js" */
/** @import { Value, Vec3 } from "./values.js" */
/**
 * Metres and radians. Yaw 0 faces +X, and a quarter turn faces +Z. Pitch rises towards +Y.
 * @typedef {{x: number, y: number, z: number, yaw: number, pitch: number}} Pose
 */
/** What is in a slot of the view. The same instance serves each entity that takes the slot. */
export class Entity {
    /** @param {number} slot @param {Prefab} prefab */
    constructor(slot: number, prefab: Prefab);
    /** Never reused in a room. */
    id: bigint;
    /** False from `deactivate` until the slot is used again. */
    active: boolean;
    /** Whether to draw it. A released one stays so until its pose has come to where it ended. */
    visible: boolean;
    /** That of a placed object. @type {string | null} */
    name: string | null;
    /** A player's number, or 0. */
    owner: number;
    /** @type {string | null} */
    team: string | null;
    /** Where the room last said it was. @type {Vec3} */
    position: Vec3;
    /** From 0 to 2π. */
    yaw: number;
    /** From -π to π. */
    pitch: number;
    /** Where to draw it, as of the last `room.update`. @type {Pose} */
    pose: Pose;
    /** By name, without those that only another player may see. @type {Record<string, Value>} */
    properties: Record<string, Value>;
    /** The game's own, such as a mesh. The library never touches it. @type {any} */
    user: any;
    slot: number;
    prefab: Prefab;
}
export function reportedPose({ position, yaw, pitch }: Entity): Pose;
export function wrapAngle(angle: number): number;
export function distance(a: Vec3, b: Vec3): number;
/**
 * Metres and radians. Yaw 0 faces +X, and a quarter turn faces +Z. Pitch rises towards +Y.
 */
export type Pose = {
    x: number;
    y: number;
    z: number;
    yaw: number;
    pitch: number;
};
import type { Vec3 } from "./values.js";
import type { Value } from "./values.js";
import type { Prefab } from "./schema.js";
