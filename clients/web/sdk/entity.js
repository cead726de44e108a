/** @import { Prefab } from "./schema.js" */
/** @import { Value, Vec3 } from "./values.js" */
/**
 * Metres and radians. Yaw 0 faces +X, and a quarter turn faces +Z. Pitch rises towards +Y.
 * @typedef {{x: number, y: number, z: number, yaw: number, pitch: number}} Pose
 */

/** What is in a slot of the view. The same instance serves each entity that takes the slot. */
export class Entity {
  /** Never reused in a room. */
  id = 0n;
  /** False from `deactivate` until the slot is used again. */
  active = false;
  /** Whether to draw it. A released one stays so until its pose has come to where it ended. */
  visible = false;
  /** That of a placed object. @type {string | null} */
  name = null;
  /** A player's number, or 0. */
  owner = 0;
  /** @type {string | null} */
  team = null;
  /** Where the room last said it was. @type {Vec3} */
  position = { x: 0, y: 0, z: 0 };
  /** From 0 to 2π. */
  yaw = 0;
  /** From -π to π. */
  pitch = 0;
  /** Where to draw it, as of the last `room.update`. @type {Pose} */
  pose = { x: 0, y: 0, z: 0, yaw: 0, pitch: 0 };
  /** By name, without those that only another player may see. @type {Record<string, Value>} */
  properties = Object.create(null);
  /** The game's own, such as a mesh. The library never touches it. @type {any} */
  user = undefined;

  /** @param {number} slot @param {Prefab} prefab */
  constructor(slot, prefab) {
    this.slot = slot;
    this.prefab = prefab;
  }
}

/** @param {Entity} entity @returns {Pose} */
export const reportedPose = ({ position, yaw, pitch }) => ({ ...position, yaw, pitch });

/** The same angle, from -π to π. @param {number} angle */
export const wrapAngle = (angle) => angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));

/** @param {Vec3} a @param {Vec3} b */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
