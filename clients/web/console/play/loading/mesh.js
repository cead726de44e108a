// A mesh as plain arrays, which a worker can build and the main thread can upload as they are.

/**
 * @typedef {object} Mesh
 * @property {Float32Array} positions
 * @property {Float32Array} normals
 * @property {Float32Array} colors Red, green and blue from 0 to 1, as in CSS.
 * @property {Uint16Array | Uint32Array} indices
 * @property {{min: number[], max: number[]}} bounds
 */

/** @param {number} vertices */
export function indexArrayFor(vertices) {
  return vertices <= 0xffff ? Uint16Array : Uint32Array;
}

/** @param {Float32Array} positions */
export function boundsOf(positions) {
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  for (let at = 0; at < positions.length; at++) {
    min[at % 3] = Math.min(min[at % 3], positions[at]);
    max[at % 3] = Math.max(max[at % 3], positions[at]);
  }
  return { min, max };
}

/**
 * Makes each vector one unit long. One of no length points up.
 * @param {Float32Array} vectors
 */
export function normalize(vectors) {
  for (let at = 0; at < vectors.length; at += 3) {
    const length = Math.hypot(vectors[at], vectors[at + 1], vectors[at + 2]);
    if (length > 0) for (let axis = 0; axis < 3; axis++) vectors[at + axis] /= length;
    else vectors[at + 1] = 1;
  }
  return vectors;
}
