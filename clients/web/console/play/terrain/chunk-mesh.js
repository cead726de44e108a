// Turns a decoded chunk into a mesh, in metres from the chunk's corner.

import { vertexHeight } from "../../../sdk/chunk.js";
import { boundsOf, indexArrayFor, normalize } from "../loading/mesh.js";

const UNKNOWN_MATERIAL = 0x808080ff;

/**
 * Blurs the borders between materials along one axis. The first and last of each line stay as they
 * are, so an edge's colours depend only on that edge, and neighbours agree.
 * @param {Float32Array} colors
 * @param {number} grid
 * @param {number} stride 1 for X, `grid` for Z.
 */
function blur(colors, grid, stride) {
  const sharp = colors.slice();
  for (let vertex = 0; vertex < grid * grid; vertex++) {
    const along = Math.floor(vertex / stride) % grid;
    if (along === 0 || along === grid - 1) continue;
    for (let at = 3 * vertex; at < 3 * vertex + 3; at++) {
      colors[at] = (sharp[at - 3 * stride] + sharp[at] + sharp[at + 3 * stride]) / 3;
    }
  }
}

/**
 * @param {number} grid
 * @param {number} step The cells that a pair of triangles spans. The last in a row may span fewer.
 */
function triangles(grid, step) {
  const last = grid - 1;
  const indices = new (indexArrayFor(grid * grid))(6 * Math.ceil(last / step) ** 2);
  for (let j = 0, at = 0; j < last; j += step) {
    const south = grid * Math.min(step, last - j);
    for (let i = 0; i < last; i += step, at += 6) {
      const east = Math.min(step, last - i);
      const corner = j * grid + i;
      indices[at] = corner;
      indices[at + 1] = indices[at + 4] = corner + south;
      indices[at + 2] = indices[at + 3] = corner + east;
      indices[at + 5] = corner + south + east;
    }
  }
  return indices;
}

/**
 * @param {import("../../../sdk/chunk.js").DecodedChunk} chunk
 * @param {number[]} palette Each material's colour, as 0xRRGGBBAA.
 * @param {number} [spacing] Skips vertices that are closer together than this, in metres.
 * @returns {import("../loading/mesh.js").Mesh}
 */
export function buildChunk(chunk, palette, spacing = 0) {
  const { grid, cellSize } = chunk;
  const [positions, normals, colors] = [0, 1, 2].map(() => new Float32Array(3 * grid * grid));
  for (let j = 0, at = 0; j < grid; j++) {
    for (let i = 0; i < grid; i++, at += 3) {
      positions[at] = i * cellSize;
      positions[at + 1] = vertexHeight(chunk, i, j);
      positions[at + 2] = j * cellSize;
      normals[at] = vertexHeight(chunk, i - 1, j) - vertexHeight(chunk, i + 1, j);
      normals[at + 1] = 2 * cellSize;
      normals[at + 2] = vertexHeight(chunk, i, j - 1) - vertexHeight(chunk, i, j + 1);
      const color = palette[chunk.materials[at / 3]] ?? UNKNOWN_MATERIAL;
      for (let part = 0; part < 3; part++) {
        colors[at + part] = ((color >>> (24 - 8 * part)) & 255) / 255;
      }
    }
  }
  for (const stride of [1, grid, 1, grid]) blur(colors, grid, stride);
  normalize(normals);
  const indices = triangles(grid, Math.max(1, Math.floor(spacing / cellSize)));
  return { positions, normals, colors, indices, bounds: boundsOf(positions) };
}
