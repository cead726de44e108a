// The chunks in a client's window. It does no I/O.

import { decodeChunk, surfaceHeight } from "./chunk.js";

/** @import * as wire from "./tables.js" */
/** @import { DecodedChunk } from "./chunk.js" */
/** @typedef {{x: number, z: number}} Coordinate */
/** @typedef {{x: number, z: number, data: Uint8Array, decoded: DecodedChunk | null}} Chunk */
/**
 * @typedef {object} TerrainEvents
 * @property {[coordinates: Coordinate[]]} window
 * @property {[chunk: Chunk]} chunk
 * @property {[chunk: Chunk]} unload
 * @property {[error: Error]} error
 */
/** @typedef {<N extends keyof TerrainEvents>(name: N, ...values: TerrainEvents[N]) => void} Emit */

/** @param {Coordinate} coordinate */
const keyOf = ({ x, z }) => `${x},${z}`;

/** @param {Uint8Array} a @param {Uint8Array} b */
const sameBytes = (a, b) => a.length === b.length && a.every((byte, n) => byte === b[n]);

export class Terrain {
  /** The chunks that the client should hold, nearest first. @type {Coordinate[]} */
  window = [];
  /** Those between their `chunk` and their `unload`, by "x,z". @type {Map<string, Chunk>} */
  chunks = new Map();
  /** @type {Map<string, Chunk>} */
  #decoding = new Map();
  #chunkM = 0;
  #decodes;
  #emit;

  /** @param {boolean} decodes @param {Emit} emit */
  constructor(decodes, emit) {
    this.#decodes = decodes;
    this.#emit = emit;
  }

  /**
   * The height of the ground in metres, or null if no decoded chunk is there.
   * @param {number} x
   * @param {number} z
   */
  height(x, z) {
    const size = this.#chunkM;
    const key = keyOf({ x: Math.floor(x / size), z: Math.floor(z / size) });
    const chunk = this.chunks.get(key)?.decoded;
    return chunk ? surfaceHeight(chunk, x - chunk.x * size, z - chunk.z * size) : null;
  }

  /**
   * Takes a chunk that was decoded elsewhere, such as in a worker, unless it has been unloaded.
   * @param {DecodedChunk} decoded
   */
  put(decoded) {
    const chunk = this.chunks.get(keyOf(decoded));
    if (!chunk) return;
    chunk.decoded = decoded;
    this.#chunkM = (decoded.grid - 1) * decoded.cellSize;
  }

  /** @internal @param {wire.Terrain} terrain */
  apply({ window, chunks }) {
    if (window) {
      this.setWindow(window.x.map((x, n) => ({ x: Number(x), z: Number(window.z[n]) })));
    }
    for (const { x, z, data } of chunks) {
      this.#receive({ x: Number(x), z: Number(z), data, decoded: null });
    }
  }

  /** @internal @param {Coordinate[]} window */
  setWindow(window) {
    this.window = window;
    const wanted = new Set(window.map(keyOf));
    for (const key of [...this.#decoding.keys(), ...this.chunks.keys()]) {
      if (!wanted.has(key)) this.#unload(key);
    }
    this.#emit("window", window);
  }

  /** @param {string} key */
  #unload(key) {
    const chunk = this.chunks.get(key);
    this.#decoding.delete(key);
    this.chunks.delete(key);
    if (chunk) this.#emit("unload", chunk);
  }

  /** @param {Chunk} chunk */
  async #receive(chunk) {
    const key = keyOf(chunk);
    const held = this.chunks.get(key) ?? this.#decoding.get(key);
    // A room sends the whole window again after each Joined.
    if (held && sameBytes(held.data, chunk.data)) return;
    if (!this.window.some((each) => keyOf(each) === key)) return;
    this.#unload(key);

    let decoded = null;
    if (this.#decodes) {
      this.#decoding.set(key, chunk);
      decoded = await decodeChunk(chunk.data).catch((error) => this.#emit("error", error));
      if (this.#decoding.get(key) !== chunk) return;
      this.#decoding.delete(key);
      if (!decoded) return;
    }
    this.chunks.set(key, chunk);
    if (decoded) this.put(decoded);
    this.#emit("chunk", chunk);
  }
}
