// The mark of an event: a dome and rings that spread and fade, and a spray of sparks.

import * as THREE from "../../three.js";

const BURSTS_MAX = 32; // one more ends the oldest
const SECONDS = 1;
const SPARKS = 18;
const RING = { shape: "ring" };
const DOME = { shape: "sphere" };
const SPARK = { shape: "box" };
const GOLDEN_ANGLE = 2.39996;

const matrix = new THREE.Matrix4();
const turn = new THREE.Euler();
const size = new THREE.Vector3();

export class Bursts {
  /** @type {{x: number, y: number, z: number, color: string, radius: number, age: number}[]} */
  #live = [];

  /**
   * @param {{x: number, y: number, z: number}} at In the world.
   * @param {string} color
   * @param {number} radius
   */
  add({ x, y, z }, color, radius) {
    if (this.#live.length === BURSTS_MAX) this.#live.shift();
    this.#live.push({ x, y, z, color, radius, age: 0 });
  }

  /**
   * @param {import("./painter.js").Painter} painter
   * @param {{x: number, z: number}} origin
   * @param {number} dt Seconds.
   */
  draw(painter, origin, dt) {
    this.#live = this.#live.filter(({ age }) => age < 1);
    for (const burst of this.#live) {
      burst.age = Math.min(1, burst.age + dt / SECONDS);
      const { y, color, radius, age } = burst;
      const [x, z] = [burst.x - origin.x, burst.z - origin.z];
      const reach = radius * (1.01 - (1 - age) ** 2);
      for (const share of [1, 0.7]) {
        const across = 2 * reach * share;
        matrix.makeScale(across, 0.03 * radius, across).setPosition(x, y + 0.6, z);
        painter.draw(RING, matrix, color, 0.95 * share * (1 - age * age), 1);
      }
      matrix.makeScale(1.4 * reach, reach, 1.4 * reach).setPosition(x, y + 0.6, z);
      painter.draw(DOME, matrix, color, 0.3 * (1 - age) ** 2, 1);
      for (let spark = 0; spark < SPARKS; spark++) {
        const angle = spark * GOLDEN_ANGLE;
        const out = reach * (0.25 + (0.6 * spark) / SPARKS);
        const up = radius * age * (1 - age) * (1.4 - spark / SPARKS);
        matrix
          .makeRotationFromEuler(turn.set(angle, angle + 6 * age, 0))
          .scale(size.setScalar(0.07 * Math.sqrt(radius) * (1.01 - age)))
          .setPosition(x + out * Math.cos(angle), y + 0.8 + up, z + out * Math.sin(angle));
        painter.draw(SPARK, matrix, color, 0.95, 1);
      }
    }
  }
}
