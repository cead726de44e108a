// The chunks of a game with terrain, their props, and the fog at their edge.

import * as THREE from "../../three.js";
import { toGeometry } from "../loading/loader.js";
import { Chunks } from "./chunks.js";
import { Props } from "./props.js";

/** The fog takes a few times this to reach a new edge. */
const FOG_EASE_MS = 220;
/** An unloaded chunk is freed after this long, by when the fog has covered it. */
const LINGER_MS = 900;
/** Between the vertices that are drawn, if the quality is low from the start. */
const LOW_SPACING_M = 3;

/**
 * @typedef {import("../../../sdk/chunk.js").DecodedChunk} DecodedChunk
 * @typedef {{chunk: DecodedChunk, mesh: THREE.Mesh, until: number}} Tile
 */

export class Hills {
  /** @type {Set<Tile>} */
  #tiles = new Set();
  #stage;
  #parent;
  #material;
  #side;
  #band;
  #chunks;
  #props;
  #unsubscribers;
  #changed = false;
  #origin = { x: 0, z: 0 };
  /** @type {number[] | null} What the fog leaves clear. */
  #clear = null;
  #lastMs = performance.now();

  /** @param {import("./land.js").Setting} setting */
  constructor({ stage, loader, room, look, assetsUrl, parent, material }) {
    const info = room.schema.terrain;
    this.#stage = stage;
    this.#parent = parent;
    this.#material = material;
    this.#side = info.chunkM;
    this.#band = 0.5 * info.chunkM * Math.max(0.3, info.windowRadius);
    const fine = stage.quality === "high";
    const looks = look.props ?? {};
    this.#props = new Props(parent, loader, { kinds: info.props, looks, assetsUrl, fine });
    const chunks = new Chunks(
      loader,
      {
        colors: info.materials.map((/** @type {{color: number}} */ { color }) => color),
        spacing: fine ? 0 : LOW_SPACING_M,
      },
      { decoded: (chunk) => room.terrain.put(chunk), show: (...built) => this.#show(...built) },
    );
    this.#chunks = chunks;
    this.#unsubscribers = [
      room.on("window", chunks.setWindow.bind(chunks)),
      room.on("chunk", chunks.load.bind(chunks)),
      room.on("unload", chunks.unload.bind(chunks)),
    ];
    chunks.setWindow(room.terrain.window);
    for (const chunk of room.terrain.chunks.values()) chunks.load(chunk);
  }

  get stats() {
    return this.#chunks.stats;
  }

  frame() {
    const now = performance.now();
    for (const tile of this.#tiles) if (tile.until < now) this.#free(tile);
    const { x, z } = this.#stage.origin;
    if (this.#changed || this.#props.stale || x !== this.#origin.x || z !== this.#origin.z) {
      this.#changed = false;
      this.#origin = { x, z };
      const placed = [...this.#tiles].map(({ chunk, mesh }) => {
        mesh.position.set(chunk.x * this.#side - x, 0, chunk.z * this.#side - z);
        return { x: mesh.position.x, z: mesh.position.z, props: chunk.props };
      });
      this.#props.draw(placed);
    }
    this.#moveFog(1 - Math.exp((this.#lastMs - now) / FOG_EASE_MS));
    this.#lastMs = now;
  }

  /**
   * @param {THREE.Ray} ray
   * @returns {THREE.Vector3 | undefined}
   */
  hit(ray) {
    const meshes = [...this.#tiles].map(({ mesh }) => mesh);
    return new THREE.Raycaster(ray.origin, ray.direction).intersectObjects(meshes)[0]?.point;
  }

  dispose() {
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
    this.#chunks.dispose();
    for (const tile of this.#tiles) this.#free(tile);
    this.#props.dispose();
  }

  /**
   * @param {DecodedChunk} chunk
   * @param {import("../loading/mesh.js").Mesh} built
   */
  #show(chunk, built) {
    for (const old of this.#tiles) {
      if (old.chunk.x === chunk.x && old.chunk.z === chunk.z) this.#free(old);
    }
    const mesh = new THREE.Mesh(toGeometry(built), this.#material);
    mesh.receiveShadow = true;
    // three.js uploads what it first draws. That must be now, not when the camera turns to several.
    mesh.frustumCulled = false;
    mesh.onAfterRender = () => {
      mesh.frustumCulled = true;
    };
    const tile = { chunk, mesh, until: Infinity };
    this.#parent.add(mesh);
    this.#tiles.add(tile);
    this.#changed = true;
    return () => {
      tile.until = performance.now() + LINGER_MS;
    };
  }

  /** @param {Tile} tile */
  #free(tile) {
    this.#tiles.delete(tile);
    this.#parent.remove(tile.mesh);
    tile.mesh.geometry.dispose();
    this.#changed = true;
  }

  /** @param {number} share How much of the way to the edge of the loaded chunks it goes. */
  #moveFog(share) {
    const held = [...this.#tiles].filter(({ until }) => until === Infinity);
    if (held.length === 0) return;
    const xs = held.map(({ chunk }) => chunk.x);
    const zs = held.map(({ chunk }) => chunk.z);
    const edges = [Math.min(...xs), Math.min(...zs), Math.max(...xs) + 1, Math.max(...zs) + 1];
    this.#clear = edges.map((index, at) => {
      const edge = index * this.#side;
      const before = this.#clear?.[at] ?? edge;
      // After a teleport there is nothing to ease from.
      return Math.abs(edge - before) > 2 * this.#side ? edge : before + (edge - before) * share;
    });
    this.#stage.fogOutside(this.#clear, this.#band);
  }
}
