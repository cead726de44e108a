// The built-in shapes. Each fills a cube of one metre about the origin, and is white.

import * as THREE from "../../three.js";

const RING_SECTION = [
  [0.47, -0.5],
  [0.5, -0.5],
  [0.5, 0.5],
  [0.47, 0.5],
  [0.47, -0.5],
];

/** @type {Record<string, () => THREE.BufferGeometry>} */
const SHAPES = {
  box: () => new THREE.BoxBufferGeometry(1, 1, 1),
  sphere: () => new THREE.SphereBufferGeometry(0.5, 20, 12),
  cylinder: () => new THREE.CylinderBufferGeometry(0.5, 0.5, 1, 14),
  cone: () => new THREE.ConeBufferGeometry(0.5, 1, 12),
  ring: () =>
    new THREE.LatheBufferGeometry(
      RING_SECTION.map(([x, y]) => new THREE.Vector2(x, y)),
      48,
    ),
};

/** @param {string} name */
export function makeShape(name) {
  // With no shared corners, each face gets a normal of its own, as in a low-poly model.
  const geometry = SHAPES[name]().toNonIndexed();
  geometry.deleteAttribute("uv");
  geometry.computeVertexNormals();
  const white = new Float32Array(geometry.attributes.position.count * 3).fill(1);
  geometry.setAttribute("color", new THREE.BufferAttribute(white, 3));
  return geometry;
}
