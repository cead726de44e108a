// Draws entities a little in the past, between two poses that the room reported.

import { distance, reportedPose, wrapAngle } from "./entity.js";

/** @import { Entity, Pose } from "./entity.js" */
/** @typedef {Pose & {ms: number}} Sample */

/** Poses are kept this long beyond the delay, in case `update` is not being called. */
const SPARE_MS = 1000;
/** How much of a late frame's lateness the clock takes on. Early frames count in full. */
const DRIFT = 0.02;
/** The drawn time runs at most this much fast or slow to meet the clock. */
const SLEW = 0.1;
/** Beyond this difference, a clock jumps. */
const JUMP_MS = 500;

export class Interpolation {
  /** The poses of each entity, oldest first. @type {Map<Entity, Sample[]>} */
  #tracks = new Map();
  /** The room's time in the last delta. */
  #latestMs = 0;
  /** Local time less room time, for a frame that is not held up on its way. */
  #offsetMs = 0;
  /** The same, as it is used for drawing, which follows smoothly. */
  #drawnOffsetMs = 0;
  #drawnAtMs = 0;

  /**
   * @param {number} roomMs
   * @param {number} nowMs
   * @param {Iterable<Entity>} entities All of a snapshot.
   */
  restart(roomMs, nowMs, entities) {
    for (const entity of this.#tracks.keys()) this.stop(entity);
    this.#latestMs = roomMs;
    this.#offsetMs = this.#drawnOffsetMs = nowMs - roomMs;
    for (const entity of entities) this.start(entity, roomMs);
  }

  /** Forgets whatever had the slot before. @param {Entity} entity @param {number} roomMs */
  start(entity, roomMs) {
    this.#tracks.set(entity, [{ ...reportedPose(entity), ms: roomMs }]);
    entity.visible = true;
  }

  /** @param {Entity} entity */
  stop(entity) {
    this.#tracks.delete(entity);
    entity.visible = false;
  }

  /** Stops it if it is drawn at the last of its poses. @param {Entity} entity */
  finish(entity) {
    if (this.#tracks.get(entity)?.length === 1) this.stop(entity);
  }

  /**
   * @param {number} roomMs
   * @param {number} nowMs
   * @param {Entity[]} moved
   * @param {number} delayMs
   */
  record(roomMs, nowMs, moved, delayMs) {
    const lateMs = nowMs - roomMs - this.#offsetMs;
    this.#offsetMs += lateMs < 0 || lateMs > JUMP_MS ? lateMs : lateMs * DRIFT;
    for (const entity of moved) {
      const track = this.#tracks.get(entity);
      if (!track) continue;
      const last = track[track.length - 1];
      // It stood still until the delta before this one.
      if (last.ms < this.#latestMs) track.push({ ...last, ms: this.#latestMs });
      track.push({ ...reportedPose(entity), ms: roomMs });
      while (track[1].ms < roomMs - delayMs - SPARE_MS) track.shift();
    }
    this.#latestMs = roomMs;
  }

  /**
   * Sets every entity's pose.
   * @param {number} nowMs
   * @param {number} delayMs
   * @param {number} teleportSpeed
   */
  update(nowMs, delayMs, teleportSpeed) {
    const gapMs = this.#offsetMs - this.#drawnOffsetMs;
    const mostMs =
      Math.abs(gapMs) > JUMP_MS ? Infinity : Math.max(0, nowMs - this.#drawnAtMs) * SLEW;
    this.#drawnOffsetMs += Math.max(-mostMs, Math.min(mostMs, gapMs));
    this.#drawnAtMs = nowMs;

    const ms = nowMs - this.#drawnOffsetMs - delayMs;
    for (const [entity, track] of this.#tracks) {
      const { pose } = entity;
      while (track.length > 1 && track[1].ms <= ms) track.shift();
      const from = track[0];
      const to = track[1] ?? from;
      const spanMs = to.ms - from.ms;
      const slides = spanMs > 0 && distance(from, to) <= (teleportSpeed * spanMs) / 1000;
      const part = slides ? Math.max(0, ms - from.ms) / spanMs : 0;
      pose.x = from.x + (to.x - from.x) * part;
      pose.y = from.y + (to.y - from.y) * part;
      pose.z = from.z + (to.z - from.z) * part;
      pose.yaw = from.yaw + wrapAngle(to.yaw - from.yaw) * part;
      pose.pitch = from.pitch + wrapAngle(to.pitch - from.pitch) * part;
      if (!entity.active) this.finish(entity);
    }
  }
}
