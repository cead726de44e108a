// Follows a room's chunks from their bytes, through a worker and the upload queue, to their end.

/**
 * @typedef {import("../../../sdk/chunk.js").DecodedChunk} DecodedChunk
 * @typedef {import("../loading/mesh.js").Mesh} Mesh
 * @typedef {{x: number, z: number}} Coordinate
 * @typedef {Pick<import("../loading/loader.js").Loader, "build" | "upload" | "onProblem">} Loading
 *
 * @typedef {object} Hooks
 * @property {(chunk: DecodedChunk) => void} decoded At once, since heights need no upload.
 * @property {(chunk: DecodedChunk, mesh: Mesh) => () => void} show Returns what undoes it.
 *
 * @typedef {{abort: AbortController, state: "pending" | "loaded" | "broken", hide?: () => void}} Entry
 */

/** @param {Coordinate} coordinate */
const keyOf = ({ x, z }) => `${x}, ${z}`;

export class Chunks {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {string[]} */
  #window = [];
  #loader;
  #style;
  #hooks;

  /**
   * @param {Loading} loader
   * @param {{colors: number[], spacing: number}} style For `buildChunk`.
   * @param {Hooks} hooks
   */
  constructor(loader, style, hooks) {
    this.#loader = loader;
    this.#style = style;
    this.#hooks = hooks;
  }

  /** A chunk of the window is pending from before its bytes come until it is shown. */
  get stats() {
    const states = this.#window.map((key) => this.#entries.get(key)?.state ?? "pending");
    return {
      loaded: [...this.#entries.values()].filter(({ state }) => state === "loaded").length,
      pending: states.filter((state) => state === "pending").length,
    };
  }

  /** @param {Coordinate[]} coordinates */
  setWindow(coordinates) {
    this.#window = coordinates.map(keyOf);
  }

  /** @param {Coordinate & {data: Uint8Array}} chunk */
  async load(chunk) {
    const key = keyOf(chunk);
    this.#drop(key);
    /** @type {Entry} */
    const entry = { state: "pending", abort: new AbortController() };
    this.#entries.set(key, entry);
    const { signal } = entry.abort;
    try {
      // A view is posted with the whole of its buffer, which may hold other chunks.
      const job = { data: chunk.data.slice(), ...this.#style };
      const { decoded, mesh } = await this.#loader.build({ type: "chunk", ...job }, signal);
      signal.throwIfAborted();
      this.#hooks.decoded(decoded);
      this.#loader.upload(() => {
        entry.hide = this.#hooks.show(decoded, mesh);
        entry.state = "loaded";
      }, signal);
    } catch (error) {
      if (signal.aborted) return;
      entry.state = "broken";
      this.#loader.onProblem(`chunk (${key}): ${/** @type {Error} */ (error).message}`);
    }
  }

  /** @param {Coordinate} coordinate */
  unload(coordinate) {
    this.#drop(keyOf(coordinate));
  }

  dispose() {
    for (const key of this.#entries.keys()) this.#drop(key);
    this.#window = [];
  }

  /** @param {string} key */
  #drop(key) {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    entry?.abort.abort();
    entry?.hide?.();
  }
}
