// The ground of a room: its chunks and props, or a floor if the game has no terrain.

import * as THREE from "../../three.js";
import { Floor } from "./floor.js";
import { Ground } from "./ground.js";
import { Hills } from "./hills.js";

/**
 * @typedef {object} Setting
 * @property {import("../scene/stage.js").Stage} stage
 * @property {import("../loading/loader.js").Loader} loader
 * @property {any} room
 * @property {{ground?: string, props?: import("./props.js").PropLooks}} look
 * @property {string} assetsUrl
 * @property {THREE.Object3D} parent
 * @property {THREE.Material} material
 */

export class Land {
  #group = new THREE.Group();
  #ground = new Ground();
  #disposed = new AbortController();
  #stage;
  #surface;

  /**
   * @param {Setting["stage"]} stage
   * @param {Setting["loader"]} loader
   * @param {Setting["room"]} room Joined with `decodeChunks: false`, as a worker decodes them.
   * @param {Setting["look"]} look
   * @param {string} assetsUrl
   */
  constructor(stage, loader, room, look, assetsUrl) {
    const { material } = this.#ground;
    const setting = { stage, loader, room, look, assetsUrl, parent: this.#group, material };
    this.#stage = stage;
    this.#surface = room.schema.terrain ? new Hills(setting) : new Floor(setting);
    stage.scene.add(this.#group);

    const { signal } = this.#disposed;
    loader.build({ type: "detail" }, signal).then(
      (texels) => loader.upload(() => this.#ground.setDetail(texels), signal),
      (error) => signal.aborted || loader.onProblem(`the ground's texture: ${error.message}`),
    );
  }

  /** The chunks that are drawn, and those of the window that are still to come. */
  get stats() {
    return this.#surface.stats;
  }

  /** Call it after `stage.focus` and `loader.frame`, and before `stage.render`. */
  frame() {
    this.#ground.setFine(this.#stage.quality === "high");
    this.#surface.frame();
  }

  /**
   * Where a ray first meets the ground, in the world's coordinates.
   * @param {THREE.Ray} ray In the stage's coordinates.
   * @returns {{x: number, y: number, z: number} | null}
   */
  pick(ray) {
    const point = this.#surface.hit(ray);
    const { origin } = this.#stage;
    return point ? { x: point.x + origin.x, y: point.y, z: point.z + origin.z } : null;
  }

  dispose() {
    this.#disposed.abort();
    this.#surface.dispose();
    this.#ground.dispose();
    this.#stage.scene.remove(this.#group);
  }
}
