// The ground of a game with no terrain: a plane that follows the focus, and ends in fog.

import * as THREE from "../../three.js";

const REACH_M = 700;
/** It lies a little low, so that a model's flat parts at height 0 show. */
const SUNK_M = 0.03;
const PLANE = new THREE.Plane(new THREE.Vector3(0, 1, 0), 0);

export class Floor {
  stats = { loaded: 0, pending: 0 };
  #stage;
  #mesh;

  /** @param {import("./land.js").Setting} setting */
  constructor({ stage, look, parent, material }) {
    const geometry = new THREE.PlaneBufferGeometry(2 * REACH_M, 2 * REACH_M, 16, 16);
    const color = new THREE.Color(look.ground ?? "#6a8f4e").toArray();
    const colors = geometry.attributes.position.array.map(
      (/** @type {number} */ _, /** @type {number} */ at) => color[at % 3],
    );
    geometry.rotateX(-Math.PI / 2).setAttribute("color", new THREE.BufferAttribute(colors, 3));
    this.#stage = stage;
    this.#mesh = new THREE.Mesh(geometry, material);
    this.#mesh.receiveShadow = true;
    parent.add(this.#mesh);
  }

  frame() {
    const { origin, focused } = this.#stage;
    const { x, z } = focused;
    this.#mesh.position.set(x - origin.x, -SUNK_M, z - origin.z);
    this.#stage.fogOutside([x - REACH_M, z - REACH_M, x + REACH_M, z + REACH_M], REACH_M / 8);
  }

  /**
   * @param {THREE.Ray} ray
   * @returns {THREE.Vector3 | null}
   */
  hit(ray) {
    return ray.intersectPlane(PLANE, new THREE.Vector3());
  }

  dispose() {
    this.#mesh.geometry.dispose();
  }
}
