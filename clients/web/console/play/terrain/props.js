// The props of all loaded chunks, with one draw call for each geometry.

import * as THREE from "../../three.js";
import { designOf } from "../figures/design.js";
import { Instances } from "../figures/instances.js";
import { Painter } from "../figures/painter.js";
import { hash } from "./detail.js";
import { builtInProps } from "./flora.js";

/**
 * @typedef {import("../../../sdk/chunk.js").Prop} Prop
 * @typedef {{name: string, color: number}} Kind
 * @typedef {Record<string, import("../figures/design.js").PrefabLook>} PropLooks
 * @typedef {(matrix: THREE.Matrix4, prop: Prop) => void} Draw
 */

const matrix = new THREE.Matrix4();
const product = new THREE.Matrix4();
const scale = new THREE.Vector3();

/** @param {import("../figures/design.js").Part} part */
function placeOf({ at, turn, size }) {
  return new THREE.Matrix4()
    .makeRotationFromEuler(new THREE.Euler(...turn.map(THREE.Math.degToRad), "ZYX"))
    .scale(new THREE.Vector3(...size))
    .setPosition(...at);
}

export class Props {
  #parent;
  #painter;
  #material = new THREE.MeshLambertMaterial({ vertexColors: THREE.VertexColors });
  /** @type {Map<THREE.BufferGeometry, Instances>} */
  #batches = new Map();
  /** @type {ReturnType<Painter["load"]>[]} Models that were not there for the last `draw`. */
  #awaited = [];
  /** @type {Draw[]} */
  #kinds;

  /**
   * @param {THREE.Object3D} parent
   * @param {import("../loading/loader.js").Loader} loader
   * @param {{kinds: Kind[], looks: PropLooks, assetsUrl: string, fine: boolean}} options
   */
  constructor(parent, loader, { kinds, looks, assetsUrl, fine }) {
    this.#parent = parent;
    this.#painter = new Painter(parent, loader, assetsUrl);
    this.#kinds = kinds.map((kind) =>
      looks[kind.name]?.parts ? this.#designed(kind, looks[kind.name]) : this.#builtIn(kind, fine),
    );
  }

  /** Whether a model has come, or failed, since the last `draw`. */
  get stale() {
    return this.#awaited.some((source) => source.geometry || source.broken);
  }

  /**
   * Replaces all that is shown.
   * @param {{x: number, z: number, props: Prop[]}[]} chunks With their corners in the scene.
   */
  draw(chunks) {
    this.#awaited = this.#awaited.filter((source) => !source.geometry && !source.broken);
    for (const { x, z, props } of chunks) {
      for (const prop of props) {
        matrix.makeRotationY(-prop.yaw).scale(scale.setScalar(prop.size));
        this.#kinds[prop.kind]?.(matrix.setPosition(x + prop.x, prop.y, z + prop.z), prop);
      }
    }
    this.#painter.flush();
    for (const batch of this.#batches.values()) batch.flush();
  }

  dispose() {
    this.#painter.dispose();
    for (const batch of this.#batches.values()) batch.dispose();
    this.#material.dispose();
  }

  /**
   * @param {Kind} kind
   * @param {PropLooks[string]} look
   * @returns {Draw}
   */
  #designed({ name }, look) {
    const { parts } = designOf({ name, pooled: true, properties: [] }, look);
    const places = parts.map(placeOf);
    for (const { model } of parts) if (model) this.#awaited.push(this.#painter.load(model));
    return (matrix) => {
      parts.forEach((part, at) => {
        product.multiplyMatrices(matrix, places[at]);
        this.#painter.draw(part, product, part.color, part.opacity, Number(part.glow) || 0);
      });
    };
  }

  /**
   * @param {Kind} kind
   * @param {boolean} fine
   * @returns {Draw}
   */
  #builtIn(kind, fine) {
    const batches = builtInProps(kind, fine).map((geometry) => {
      const batch =
        this.#batches.get(geometry) ?? new Instances(this.#parent, geometry, this.#material, {});
      this.#batches.set(geometry, batch);
      return batch;
    });
    return (matrix, { x, z }) => {
      batches[Math.floor(hash(x * 64, z * 64) * batches.length)].add(matrix, []);
    };
  }
}
