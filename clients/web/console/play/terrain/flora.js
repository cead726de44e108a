// The built-in props: low-poly trees, bushes and rocks, chosen by a kind's name or else its colour.

import * as THREE from "../../three.js";
import { hash } from "./detail.js";

const BARK = new THREE.Color("#6f5138");
const BIRCH = new THREE.Color("#d8d2c0");
const SUNLIT_LEAF = new THREE.Color("#b5cf55");
const AUTUMN_LEAF = new THREE.Color("#e0ae42");

/** Gathers solids into one geometry, with a slightly different colour on each face. */
class Sculpture {
  /** @type {number[]} */ #positions = [];
  /** @type {number[]} */ #colors = [];

  /**
   * @param {THREE.BufferGeometry} solid
   * @param {number} roughness How far its corners are pushed about, in metres.
   * @param {THREE.Color} low The colour at its bottom.
   * @param {THREE.Color} high That at its top.
   */
  add(solid, roughness, low, high = low) {
    const { array } = (solid.index ? solid.toNonIndexed() : solid).attributes.position;
    solid.computeBoundingBox();
    const { min, max } = solid.boundingBox;
    const color = new THREE.Color();
    for (let at = 0; at < array.length; at += 3) {
      // By position, so that the faces which meet at a corner move it alike.
      const [x, y, z] = [0, 1, 2].map((axis) => Math.round(array[at + axis] * 97));
      for (let axis = 0; axis < 3; axis++) {
        const push = 2 * hash(x * 1021 + z, y * 3 + axis) - 1;
        this.#positions.push(array[at + axis] + roughness * push);
      }
      color.copy(low).lerp(high, (array[at + 1] - min.y) / (max.y - min.y));
      color.multiplyScalar(0.95 + 0.1 * hash(Math.floor(at / 9), array.length));
      this.#colors.push(color.r, color.g, color.b);
    }
    return this;
  }

  finish() {
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.Float32BufferAttribute(this.#positions, 3));
    geometry.setAttribute("color", new THREE.Float32BufferAttribute(this.#colors, 3));
    geometry.computeVertexNormals();
    return geometry;
  }
}

/**
 * It reaches below the ground, so as not to float on a slope.
 * @param {number} radius
 * @param {number} height
 */
function trunk(radius, height) {
  const solid = new THREE.CylinderBufferGeometry(0.55 * radius, radius, height + 1, 5, 1, true);
  return solid.translate(0, height / 2 - 0.5, 0);
}

/**
 * @param {Sculpture} sculpture
 * @param {number[][]} clumps The X, Y, Z and radius of each.
 * @param {THREE.Color} leaf
 * @param {boolean} fine
 */
function foliage(sculpture, clumps, leaf, fine) {
  for (const [x, y, z, radius] of fine ? clumps : clumps.slice(0, 2)) {
    const solid = new THREE.IcosahedronBufferGeometry(radius, fine && radius > 1.2 ? 1 : 0);
    solid
      .rotateX(x + y)
      .scale(1, 0.88, 1)
      .translate(x, y, z);
    sculpture.add(solid, 0.11 * radius, leaf, leaf.clone().lerp(SUNLIT_LEAF, 0.4));
  }
  return sculpture.finish();
}

/** @typedef {(color: THREE.Color, fine: boolean) => THREE.BufferGeometry} Maker */

/** @type {Maker} */
function pine(color, fine) {
  const tree = new Sculpture().add(trunk(0.3, 2), 0, BARK);
  const tiers = fine ? 5 : 3;
  for (let tier = 0; tier < tiers; tier++) {
    const up = tier / (tiers - 1);
    const solid = new THREE.CylinderBufferGeometry(
      0,
      2.05 - 1.25 * up,
      2.7 - 0.8 * up,
      fine ? 8 : 5,
    );
    solid.rotateY(1.3 * tier).translate(0, 2.6 + 4.2 * up, 0);
    tree.add(solid, 0.13, color, color.clone().lerp(SUNLIT_LEAF, 0.2 + 0.2 * up));
  }
  return tree.finish();
}

/** @type {Maker} */
function oak(color, fine) {
  const clumps = [
    [0, 4.5, 0, 1.9],
    [1.45, 3.5, 0.4, 1.35],
    [-1, 3.4, 1, 1.25],
    [-0.5, 3.7, -1.35, 1.3],
  ];
  const tree = new Sculpture().add(trunk(0.4, 3.4), 0.04, BARK);
  return foliage(tree, clumps, color.clone().lerp(SUNLIT_LEAF, 0.2), fine);
}

/** @type {Maker} */
function birch(color, fine) {
  const clumps = [
    [0, 3.9, 0, 1.45],
    [0.25, 5.2, -0.15, 1.05],
    [-0.75, 3.1, 0.5, 0.85],
  ];
  const tree = new Sculpture().add(trunk(0.2, 3.2), 0.03, BIRCH);
  return foliage(tree, clumps, color.clone().lerp(AUTUMN_LEAF, 0.72), fine);
}

/** @type {Maker} */
function bush(color, fine) {
  const clumps = [
    [0, 0.4, 0, 0.7],
    [0.6, 0.25, 0.2, 0.5],
    [-0.4, 0.2, 0.45, 0.45],
  ];
  return foliage(new Sculpture(), clumps, color, fine);
}

/** @type {(height: number) => Maker} */
const rock = (height) => (color) => {
  const [low, high] = [0.8, 1.18].map((shade) => color.clone().multiplyScalar(shade));
  const large = new THREE.DodecahedronBufferGeometry(1).rotateZ(height).scale(1.15, height, 0.9);
  const small = new THREE.IcosahedronBufferGeometry(0.45).translate(1.05, 0.05, 0.55);
  return new Sculpture()
    .add(large.translate(0, 0.2, 0), 0.14, low, high)
    .add(small, 0.08, low, high)
    .finish();
};

const TREES = [pine, pine, pine, pine, oak, oak, oak, birch];
const ROCKS = [rock(0.6), rock(0.95)];

/** @type {[RegExp, Maker[]][]} */
const BY_NAME = [
  [/pine|fir(?!e)|spruce|conifer/i, [pine]],
  [/oak/i, [oak]],
  [/birch/i, [birch]],
  [/bush|shrub|hedge|grass|fern/i, [bush]],
  [/tree/i, TREES],
  [/rock|stone|boulder/i, ROCKS],
];

/**
 * The geometries from which a kind's props pick, with repeats for the commoner ones.
 * @param {{name: string, color: number}} kind
 * @param {boolean} fine
 */
export function builtInProps(kind, fine) {
  const color = new THREE.Color(kind.color >>> 8);
  const green = color.g > Math.max(color.r, color.b);
  const makers = BY_NAME.find(([name]) => name.test(kind.name))?.[1] ?? (green ? TREES : ROCKS);
  const made = new Map([...new Set(makers)].map((make) => [make, make(color, fine)]));
  return makers.map((make) => made.get(make));
}
