// Cuts polygons into triangles. `corners` are indices of points, whose X, Y and Z are in `points`.

/**
 * By Newell's method, which suits concave and slightly bent faces. Its length is twice the area.
 * @param {number[]} points
 * @param {number[]} corners
 */
export function polygonNormal(points, corners) {
  const normal = [0, 0, 0];
  let a = 3 * corners[corners.length - 1];
  for (const corner of corners) {
    const b = 3 * corner;
    normal[0] += (points[a + 1] - points[b + 1]) * (points[a + 2] + points[b + 2]);
    normal[1] += (points[a + 2] - points[b + 2]) * (points[a] + points[b]);
    normal[2] += (points[a] - points[b]) * (points[a + 1] + points[b + 1]);
    a = b;
  }
  return normal;
}

/**
 * Clips ears. A polygon that crosses itself has no right answer, and still gets n - 2 triangles.
 * @param {number[]} points
 * @param {number[]} corners
 * @param {number[]} normal
 * @returns {number[]} Places in `corners`, three for each triangle, wound as the polygon is.
 */
export function triangulate(points, corners, normal) {
  if (corners.length === 3) return [0, 1, 2];

  // Seen along the normal's longest axis, from the side on which the polygon turns left.
  const sizes = normal.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const mirror = normal[axis] < 0 ? -1 : 1;
  const u = corners.map((corner) => points[3 * corner + ((axis + 1) % 3)] * mirror);
  const v = corners.map((corner) => points[3 * corner + ((axis + 2) % 3)]);
  /** @type {(a: number, b: number, c: number) => number} */
  const turn = (a, b, c) => (u[b] - u[a]) * (v[c] - v[a]) - (v[b] - v[a]) * (u[c] - u[a]);
  /** @type {(a: number, b: number) => boolean} */
  const same = (a, b) => u[a] === u[b] && v[a] === v[b];

  const ring = corners.map((_, place) => place);
  /** @type {(a: number, b: number, c: number) => boolean} */
  const isEar = (a, b, c) =>
    turn(a, b, c) > 0 &&
    !ring.some(
      (p) =>
        turn(c, a, p) >= 0 &&
        turn(a, b, p) >= 0 &&
        turn(b, c, p) >= 0 &&
        !(same(p, a) || same(p, b) || same(p, c)),
    );

  const triangles = [];
  // After a whole lap with no ear, the rest is cut blindly.
  for (let at = 0, misses = 0, blind = false; ring.length > 3; at = (at + 1) % ring.length) {
    const tip = (at + 1) % ring.length;
    const [a, b, c] = [ring[at], ring[tip], ring[(at + 2) % ring.length]];
    if (blind || isEar(a, b, c)) {
      triangles.push(a, b, c);
      ring.splice(tip, 1);
      misses = 0;
    } else {
      blind = ++misses > ring.length;
    }
  }
  triangles.push(...ring);
  return triangles;
}
