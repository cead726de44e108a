// The drawn side of one slot: where its parts are, and how far their animations have come.

import * as THREE from "../../three.js";
import { fullness, isShown, read, readNumber } from "./design.js";

/**
 * @typedef {import("./design.js").Design} Design
 * @typedef {import("./design.js").Part} Part
 * @typedef {import("../../../sdk/roomwire.js").Entity} Entity
 * @typedef {{tilt: number, lift: number, grow: number, glow: number, spin: number, hop: number}} Motion
 */

const RADIANS = Math.PI / 180;
const EASING = 8; // per second
const TILT_EASING = 25; // just enough to hide the steps between updates
const HOPS_PER_SECOND = 3;
const HOP_HEIGHT = 0.45; // metres
const STRIDE = 2.4; // metres to a swing there and back
const FLASH_SECONDS = 0.2;

const body = new THREE.Matrix4();
const matrix = new THREE.Matrix4();
const step = new THREE.Matrix4();
const euler = new THREE.Euler();
const size = new THREE.Vector3();

/**
 * The share of the way to a goal that is covered in `dt`, whatever the frame rate.
 * @param {number} rate
 * @param {number} dt
 */
function share(rate, dt) {
  return 1 - Math.exp(-rate * dt);
}

export class Figure {
  /** @type {Design | null} */
  design = null;
  /** How full its bar is. */
  fullness = 0;
  /** @type {Motion[]} */
  #motions = [];
  #fresh = true;
  #x = 0;
  #z = 0;
  #stride = 0;
  #pace = 0;
  #flash = 0;

  /** Forgets the slot's last life, so that nothing eases from there. */
  reset() {
    this.#fresh = true;
    this.#stride = this.#pace = this.#flash = this.fullness = 0;
  }

  /**
   * @param {Entity} entity
   * @param {Design} design
   * @param {number} dt Seconds.
   */
  advance({ pose, properties }, design, dt) {
    if (design !== this.design) {
      this.design = design;
      this.#motions = design.parts.map(() => ({
        tilt: 0,
        lift: 0,
        grow: 1,
        glow: 0,
        spin: 0,
        hop: 0,
      }));
      this.reset();
    }
    const moved = this.#fresh ? 0 : Math.hypot(pose.x - this.#x, pose.z - this.#z);
    this.#x = pose.x;
    this.#z = pose.z;
    this.#stride += moved / STRIDE;
    this.#pace += (Number(moved > 0.2 * dt) - this.#pace) * share(EASING, dt);

    const full = design.bar ? fullness(design.bar, properties) : 0;
    this.#flash = full < this.fullness ? 1 : Math.max(0, this.#flash - dt / FLASH_SECONDS);
    this.fullness = full;

    const ease = this.#fresh ? 1 : share(EASING, dt);
    const easeTilt = this.#fresh ? 1 : share(TILT_EASING, dt);
    design.parts.forEach((part, index) => {
      const motion = this.#motions[index];
      motion.tilt += (readNumber(part.tilt, properties) * RADIANS - motion.tilt) * easeTilt;
      motion.lift += (readNumber(part.lift, properties) - motion.lift) * ease;
      motion.grow += (readNumber(part.grow, properties, 1) - motion.grow) * ease;
      motion.glow += (readNumber(part.glow, properties) - motion.glow) * ease;
      motion.spin += readNumber(part.spin, properties) * RADIANS * dt;
      // A hop that has begun lands.
      const hop = motion.hop + dt * HOPS_PER_SECOND;
      if (readNumber(part.hop, properties)) motion.hop = hop % 1;
      else motion.hop = motion.hop > 0 && hop < 1 && !this.#fresh ? hop : 0;
    });
    this.#fresh = false;
  }

  /**
   * @param {Entity} entity
   * @param {import("./painter.js").Painter} painter
   * @param {{x: number, z: number}} origin
   * @param {(color: unknown, entity: Entity) => string} colorOf
   */
  draw(entity, painter, origin, colorOf) {
    const { pose, properties } = entity;
    // Yaw turns from +X towards +Z, which is the other way from three's turn about Y.
    body.makeRotationFromEuler(euler.set(0, -pose.yaw, pose.pitch, "YZX"));
    body.setPosition(pose.x - origin.x, pose.y, pose.z - origin.z);
    this.design?.parts.forEach((part, index) => {
      const motion = this.#motions[index];
      if (motion.grow < 0.001 || !isShown(part, properties)) return;
      matrix.copy(body);
      this.#place(part, motion);
      const glow = Math.min(1, Math.max(motion.glow, 0.35 * this.#flash));
      painter.draw(part, matrix, colorOf(read(part.color, properties), entity), part.opacity, glow);
    });
  }

  /**
   * Takes `matrix` from the entity's origin to the part.
   * @param {Part} part
   * @param {Motion} motion
   */
  #place({ at, turn, size: scale, swing }, { tilt, lift, grow, spin, hop }) {
    if (tilt) matrix.multiply(step.makeRotationX(tilt));
    const rise = lift + HOP_HEIGHT * 4 * hop * (1 - hop);
    const swung = swing ? swing * RADIANS * this.#pace * Math.sin(2 * Math.PI * this.#stride) : 0;
    step.makeRotationFromEuler(euler.set(0, spin, swung, "YZX"));
    matrix.multiply(step.setPosition(at[0], at[1] + rise, at[2]));
    if (turn[0] || turn[1] || turn[2]) {
      euler.set(turn[0] * RADIANS, turn[1] * RADIANS, turn[2] * RADIANS, "ZYX");
      matrix.multiply(step.makeRotationFromEuler(euler));
    }
    matrix.scale(size.fromArray(scale).multiplyScalar(grow));
  }
}
