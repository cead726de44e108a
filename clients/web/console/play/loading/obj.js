// Reads Wavefront OBJ and MTL text into a mesh with vertex colours.

import { boundsOf, indexArrayFor, normalize } from "./mesh.js";
import { polygonNormal, triangulate } from "./polygon.js";

export const TRIANGLES_MAX = 2_000_000;
export const CORNERS_MAX = 4096;
const PLAIN = [0.8, 0.8, 0.8];

/**
 * Names may hold a #, as in "Material #25", so after one a comment needs a space on both sides.
 * @param {string} line
 */
function withoutComment(line) {
  return line.replace(/^\s*(usemtl|newmtl|mtllib)/.test(line) ? /\s#\s.*/s : /(^|\s)#.*/s, "");
}

/**
 * Calls `take` with the words of each statement, and adds the line's number to what it throws.
 * @param {string} text
 * @param {(words: string[]) => void} take
 */
function eachStatement(text, take) {
  let begun = "";
  let first = 1;
  // The empty line ends a last statement that asks to be continued.
  for (const [index, raw] of `${text}\n\n`.split(/\r\n?|\n/).entries()) {
    // trim() also takes a byte order mark.
    const line = (raw.includes("#") ? withoutComment(raw) : raw).trim();
    if (line.endsWith("\\")) {
      begun += `${line.slice(0, -1)} `;
      continue;
    }
    try {
      if (begun || line) take((begun + line).trim().split(/\s+/));
    } catch (error) {
      throw new Error(`line ${first}: ${/** @type {Error} */ (error).message}`);
    }
    begun = "";
    first = index + 2;
  }
}

/** @param {string} word */
function quote(word) {
  return JSON.stringify(word.length > 40 ? `${word.slice(0, 40)}…` : word);
}

/** @param {string} word */
function number(word) {
  const value = Number(word);
  if (!Number.isFinite(Math.fround(value))) throw new Error(`${quote(word)} is not a number`);
  return value;
}

/** @param {string[]} words */
function needThree(words) {
  if (words.length < 4) throw new Error(`${words[0]} needs 3 numbers, and has ${words.length - 1}`);
}

/**
 * An index counts from 1, or back from the latest if it is negative.
 * @param {string} word
 * @param {number} count
 * @param {string} what
 */
function resolve(word, count, what) {
  const index = word === "" ? Number.NaN : Number(word);
  if (!Number.isInteger(index)) throw new Error(`${quote(word)} is not the number of a ${what}`);
  if (index === 0 || Math.abs(index) > count) {
    throw new Error(`there is no ${what} ${index}: the file has ${count} so far`);
  }
  return index > 0 ? index - 1 : count + index;
}

/** An OBJ file's faces. Textures, lines, points and curves are passed over. */
export class Obj {
  /** @type {Set<string>} The MTL files that it names. */
  libraries = new Set();
  /** @type {Map<string, number>} The materials that it uses, numbered from 1. */
  materials = new Map();

  /** @type {number[]} */ #points = [];
  /** @type {number[]} Three for each point, negative if it has no colour. */ #tints = [];
  /** @type {number[]} */ #directions = [];
  #material = 0;
  #smoothing = 0;

  // The mesh's vertices. Corners share one if they agree on point, shading and material. A
  // shading is a normal's index, or a smoothing group as a negative number, or NaN if it is flat.
  /** @type {number[]} */ #pointOf = [];
  /** @type {number[]} */ #shadingOf = [];
  /** @type {number[]} */ #materialOf = [];
  /** @type {number[]} */ #normals = [];
  /** @type {number[]} For each point, its latest vertex, or -1. */ #latest = [];
  /** @type {number[]} For each vertex, the one before it at its point. */ #earlier = [];
  /** @type {number[]} */ #indices = [];

  /** @param {string} text Throws if it is broken, naming the line. */
  constructor(text) {
    eachStatement(text, (words) => this.#read(words));
    if (this.#indices.length === 0) throw new Error("it has no faces: is it an OBJ file?");
  }

  /**
   * A vertex's own colour comes before its material's.
   * @param {Map<string, number[]>} [palette] The colours of materials, by name.
   * @returns {import("./mesh.js").Mesh}
   */
  mesh(palette = new Map()) {
    const paints = [PLAIN, ...[...this.materials.keys()].map((name) => palette.get(name) ?? PLAIN)];
    // Scanners write colours from 0 to 255.
    const full = this.#tints.some((value) => value > 2) ? 255 : 1;
    const positions = new Float32Array(3 * this.#pointOf.length);
    const colors = new Float32Array(positions.length);
    this.#pointOf.forEach((point, vertex) => {
      for (let axis = 0; axis < 3; axis++) {
        const tint = this.#tints[3 * point + axis];
        positions[3 * vertex + axis] = this.#points[3 * point + axis];
        colors[3 * vertex + axis] = tint < 0 ? paints[this.#materialOf[vertex]][axis] : tint / full;
      }
    });
    return {
      positions,
      normals: normalize(new Float32Array(this.#normals)),
      colors,
      indices: new (indexArrayFor(this.#pointOf.length))(this.#indices),
      bounds: boundsOf(positions),
    };
  }

  /** @param {string[]} words */
  #read(words) {
    switch (words[0]) {
      case "v":
        needThree(words);
        for (let axis = 1; axis <= 3; axis++) {
          this.#points.push(number(words[axis]));
          this.#tints.push(words.length >= 7 ? Math.max(0, number(words[axis + 3])) : -1);
        }
        this.#latest.push(-1);
        break;
      case "vn":
        needThree(words);
        // Exporters write "nan" for faces of no area.
        for (const word of words.slice(1, 4)) {
          this.#directions.push(/nan|#ind/i.test(word) ? 0 : number(word));
        }
        break;
      case "f":
        this.#face(words.slice(1));
        break;
      case "s":
        this.#smoothing = words[1] === "on" ? 1 : Math.abs(Number(words[1])) || 0;
        break;
      case "usemtl": {
        const name = words.slice(1).join(" ");
        this.#material = this.materials.get(name) ?? this.materials.size + 1;
        this.materials.set(name, this.#material);
        break;
      }
      case "mtllib":
        // Spaces part the names, but Blender also leaves them inside one.
        for (const name of words
          .slice(1)
          .join(" ")
          .split(/(?<=\.mtl) /i)) {
          if (name) this.libraries.add(name.replace(/^"|"$/g, ""));
        }
        break;
    }
  }

  /** @param {string[]} words Each is `v`, `v/vt`, `v//vn` or `v/vt/vn`. */
  #face(words) {
    if (words.length < 3 || words.length > CORNERS_MAX) {
      throw new Error(`a face has 3 to ${CORNERS_MAX} corners, not ${words.length}`);
    }
    if (this.#indices.length / 3 + words.length - 2 > TRIANGLES_MAX) {
      throw new Error(`a model has at most ${TRIANGLES_MAX} triangles`);
    }
    const parts = words.map((word) => word.split("/"));
    const corners = parts.map(([point]) => resolve(point, this.#latest.length, "vertex"));
    const normal = polygonNormal(this.#points, corners);
    const vertices = parts.map(([, , given], place) => {
      const index = given ? resolve(given, this.#directions.length / 3, "normal") : -1;
      const vertex = this.#vertex(corners[place], given ? index : -this.#smoothing || Number.NaN);
      for (let axis = 0; axis < 3; axis++) {
        this.#normals[3 * vertex + axis] += given
          ? this.#directions[3 * index + axis]
          : normal[axis];
      }
      return vertex;
    });
    for (const place of triangulate(this.#points, corners, normal)) {
      this.#indices.push(vertices[place]);
    }
  }

  /**
   * @param {number} point
   * @param {number} shading
   */
  #vertex(point, shading) {
    // Sharing only saves memory, so the search is short even at the tip of a huge fan.
    let vertex = this.#latest[point];
    for (let tries = 0; vertex >= 0 && tries < 16; tries++, vertex = this.#earlier[vertex]) {
      if (this.#shadingOf[vertex] === shading && this.#materialOf[vertex] === this.#material) {
        return vertex;
      }
    }
    this.#earlier.push(this.#latest[point]);
    this.#latest[point] = this.#pointOf.length;
    this.#pointOf.push(point);
    this.#shadingOf.push(shading);
    this.#materialOf.push(this.#material);
    this.#normals.push(0, 0, 0);
    return this.#latest[point];
  }
}

/** @param {number} linear */
function toSrgb(linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
}

/**
 * The diffuse colour of each material in an MTL file. Throws if it is broken, naming the line.
 * @param {string} text
 */
export function parseMtl(text) {
  // Blender writes linear light, which would look too dark. Others write what the screen shows.
  const linear = /^\s*# Blender/.test(text);
  /** @type {Map<string, number[]>} */
  const palette = new Map();
  let name = "";
  eachStatement(text, (words) => {
    if (words[0] === "newmtl") {
      name = words.slice(1).join(" ");
      palette.set(name, PLAIN);
    } else if (words[0] === "Kd" && words[1] !== "spectral" && words[1] !== "xyz") {
      const grey = words.length === 2;
      if (!grey) needThree(words);
      const color = [1, 2, 3].map((at) => Math.min(1, Math.max(0, number(words[grey ? 1 : at]))));
      palette.set(name, linear ? color.map(toSrgb) : color);
    }
  });
  return palette;
}
