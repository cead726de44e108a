// Draws the player's own entity where the room will have it once the inputs on their way arrive.
//
// Each delta says which input the room has, and for how long it has run it. That places the
// reported pose on the client's own timeline, from where the later inputs are played again. What
// this changes in the drawn pose is faded out, not shown at once.

import { distance, reportedPose, wrapAngle } from "./entity.js";

/** @import * as wire from "./tables.js" */
/** @import { Entity, Pose } from "./entity.js" */
/** @typedef {{sequence: number, sentMs: number, values: number[]}} Input */
/**
 * @typedef {object} Rules
 * @property {wire.Movement} movement
 * @property {number} tickMs
 * @property {number} flushMs
 * @property {(x: number, z: number) => number | null} height
 */

/** With no word from the room for this long, the entity stops. */
const HORIZON_MS = 500;
/** A correction shrinks by a factor of e in this time. */
const FADE_MS = 100;
/** A correction of more than a second's travel and this many metres is a teleport. */
const TELEPORT_M = 2;
const INPUTS_MAX = 1024;

/**
 * Does as the room's `walk` and `steer` do. The time may be negative.
 * @param {Pose} pose
 * @param {Rules} rules
 * @param {number} speed
 * @param {number[]} controls
 * @param {number} ms
 */
function advance(pose, { movement: { walk, steer }, tickMs }, speed, controls, ms) {
  if (walk) {
    const x = controls[walk.x] ?? 0;
    const z = controls[walk.z] ?? 0;
    if (x === 0 && z === 0) return;
    const scale = (speed * ms) / 1000 / Math.max(Math.hypot(x, z), 1);
    pose.x += x * scale;
    pose.z += z * scale;
    pose.yaw = Math.atan2(z, x);
    pose.pitch = 0;
  } else if (steer) {
    const turn = controls[steer.turn] ?? 0;
    for (let left = Math.abs(ms); left > 0; left -= tickMs) {
      const seconds = (Math.sign(ms) * Math.min(left, tickMs)) / 1000;
      if (seconds > 0) pose.yaw += turn * seconds;
      pose.x += speed * seconds * Math.cos(pose.yaw);
      pose.z += speed * seconds * Math.sin(pose.yaw);
      if (seconds < 0) pose.yaw += turn * seconds;
    }
  }
}

export class Prediction {
  /** The last that the room has applied, and all since. @type {Input[]} */
  #inputs = [];
  /**
   * The last report. `ms` is its place on the client's timeline.
   * @type {{id: bigint, pose: Pose, speed: number, sequence: number, ms: number,
   *   receivedMs: number} | null}
   */
  #base = null;
  /** What was added to the prediction at the last report, to keep the drawn pose where it was. */
  #error = { x: 0, y: 0, z: 0, yaw: 0 };
  #rules;

  /** @param {Rules} rules */
  constructor(rules) {
    this.#rules = rules;
  }

  /** @param {Entity} entity */
  follows(entity) {
    return this.#base?.id === entity.id;
  }

  /** @param {Input} input Its values are within the controls' ranges. */
  sent(input) {
    if (this.#inputs.push(input) > INPUTS_MAX) this.#inputs.shift();
  }

  /**
   * @param {Entity | null} entity
   * @param {wire.Own | undefined} own
   * @param {number} nowMs
   * @param {number} pingMs
   */
  reconcile(entity, own, nowMs, pingMs) {
    const drawn = entity && this.follows(entity) ? this.pose(nowMs) : null;
    this.#base = null;
    this.#error = { x: 0, y: 0, z: 0, yaw: 0 };
    if (!entity || !own) return;

    const { movement, tickMs, flushMs } = this.#rules;
    const sequence = own.lastInput;
    this.#inputs = this.#inputs.filter((input) => input.sequence >= sequence);
    const applied = this.#inputs.find((input) => input.sequence === sequence);
    const placedMs = applied ? applied.sentMs + own.inputTicks * tickMs : nowMs - pingMs;
    // A room that stalls loses ticks, and two clocks drift, so an old input is a poor guide.
    const likelyMs = Math.max(nowMs - pingMs - 3 * flushMs, Math.min(nowMs + flushMs, placedMs));
    // If the room has run this input for longer than the player held it, that is done for good.
    const next = this.#inputs.find((input) => input.sequence > sequence);
    const ms = Math.min(likelyMs, next?.sentMs ?? Infinity);
    const property = entity.prefab.properties[movement.speedProperty - 1];
    const speed = property ? Number(entity.properties[property.name] ?? 0) : movement.speed;
    const pose = reportedPose(entity);
    this.#base = { id: entity.id, pose, speed, sequence, ms, receivedMs: nowMs };

    const fresh = this.pose(nowMs);
    if (!drawn || !fresh || distance(drawn, fresh) > Math.abs(speed) + TELEPORT_M) return;
    this.#error = {
      x: drawn.x - fresh.x,
      y: drawn.y - fresh.y,
      z: drawn.z - fresh.z,
      yaw: movement.steer ? wrapAngle(drawn.yaw - fresh.yaw) : 0,
    };
  }

  /** @param {number} nowMs @returns {Pose | null} */
  pose(nowMs) {
    const base = this.#base;
    if (!base) return null;
    const endMs = Math.min(nowMs, base.receivedMs + HORIZON_MS);
    const pose = { ...base.pose };
    const waiting = this.#inputs.filter((input) => input.sequence > base.sequence);
    const applied = this.#inputs.find((input) => input.sequence === base.sequence);

    // A room runs a whole flush at once, so its report may be ahead, and is then wound back.
    const heldMs = Math.min(endMs, waiting[0]?.sentMs ?? endMs) - base.ms;
    advance(pose, this.#rules, base.speed, applied?.values ?? [], heldMs);
    waiting.forEach((input, n) => {
      const ms = Math.min(endMs, waiting[n + 1]?.sentMs ?? endMs) - input.sentMs;
      if (ms >= 0) advance(pose, this.#rules, base.speed, input.values, ms);
    });

    const fade = Math.exp(-Math.max(0, nowMs - base.receivedMs) / FADE_MS);
    pose.x += this.#error.x * fade;
    pose.z += this.#error.z * fade;
    pose.yaw += this.#error.yaw * fade;
    pose.y = this.#level(pose) + this.#error.y * fade;
    return pose;
  }

  /** @param {Pose} pose */
  #level(pose) {
    const { ground, hover } = this.#rules.movement;
    if (hover) return hover.height + hover.bank * Math.sin(pose.yaw);
    const height = ground ? this.#rules.height(pose.x, pose.z) : null;
    return ground && height !== null ? height + ground.offset : pose.y;
  }
}
