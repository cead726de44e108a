// The ground's one texture: noise that tiles, which the shader reads at several scales.

export const DETAIL_SIDE = 256;

/**
 * A repeatable number from 0 to 1.
 * @param {number} a
 * @param {number} b
 */
export function hash(a, b) {
  let bits = Math.imul(a + 1, 0x9e3779b1) ^ Math.imul(b + 1, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 13), 0x297a2d39);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/**
 * Octaves of gradient noise, from about -1 to 1.
 * @param {number[]} octaves The cells across the tile in each.
 * @param {number} gain
 */
function noise(octaves, gain) {
  const field = new Float32Array(DETAIL_SIDE ** 2);
  octaves.forEach((cells, octave) => {
    const angles = Array.from({ length: cells ** 2 }, (_, at) => 2 * Math.PI * hash(at, cells));
    const [cos, sin] = [angles.map(Math.cos), angles.map(Math.sin)];
    /** @type {(i: number, j: number, u: number, v: number) => number} */
    const corner = (i, j, u, v) => {
      const at = (j % cells) * cells + (i % cells);
      return (cos[at] * u + sin[at] * v) * fade(u) * fade(v);
    };
    for (let at = 0; at < field.length; at++) {
      const x = (((at % DETAIL_SIDE) + 0.5) * cells) / DETAIL_SIDE;
      const y = ((Math.floor(at / DETAIL_SIDE) + 0.5) * cells) / DETAIL_SIDE;
      const i = Math.floor(x);
      const j = Math.floor(y);
      const near = corner(i, j, x - i, y - j) + corner(i + 1, j, x - i - 1, y - j);
      const far = corner(i, j + 1, x - i, y - j - 1) + corner(i + 1, j + 1, x - i - 1, y - j - 1);
      field[at] += (near + far) * gain ** octave;
    }
  });
  return field;
}

/** @param {number} offset */
function fade(offset) {
  return 1 - offset * offset * (3 - 2 * Math.abs(offset));
}

/** Red and green are the slopes of fine bumps, blue is their height, and alpha is broad patches. */
export function buildDetail() {
  const bumps = noise([13, 29, 53, 101], 0.85);
  const patches = noise([4, 9, 19, 41], 0.55);
  const wrap = DETAIL_SIDE - 1;
  /** @type {(i: number, j: number) => number} */
  const bump = (i, j) => bumps[(j & wrap) * DETAIL_SIDE + (i & wrap)];
  const texels = new Uint8ClampedArray(4 * bumps.length);
  for (let j = 0, at = 0; j < DETAIL_SIDE; j++) {
    for (let i = 0; i < DETAIL_SIDE; i++, at++) {
      texels[4 * at] = 128 + 140 * (bump(i - 1, j) - bump(i + 1, j));
      texels[4 * at + 1] = 128 + 140 * (bump(i, j - 1) - bump(i, j + 1));
      texels[4 * at + 2] = 128 + 115 * bumps[at];
      texels[4 * at + 3] = 128 + 150 * patches[at];
    }
  }
  return new Uint8Array(texels.buffer);
}
