// Spreads the handing of finished meshes to the GPU over frames.

export class UploadQueue {
  /** @type {{upload: () => void, signal?: AbortSignal}[]} */
  #waiting = [];
  #perFrame;

  /** @param {number} perFrame */
  constructor(perFrame) {
    if (!Number.isInteger(perFrame) || perFrame < 1) {
      throw new RangeError(`uploadsPerFrame must be a whole number from 1, not ${perFrame}`);
    }
    this.#perFrame = perFrame;
  }

  /**
   * @param {() => void} upload
   * @param {AbortSignal} [signal] Once it is aborted, the upload is dropped and takes no turn.
   */
  add(upload, signal) {
    this.#waiting.push({ upload, signal });
  }

  /** Runs one frame's share, oldest first. */
  frame() {
    if (this.#waiting.length === 0) return;
    this.#waiting = this.#waiting.filter(({ signal }) => !signal?.aborted);
    for (const { upload } of this.#waiting.splice(0, this.#perFrame)) upload();
  }
}
