// The figures in the corner: how the page, the connection, the terrain and the pools are doing.
import { byId, make } from "../common/dom.js";

const PERIOD_MS = 500;

export class Overlay {
  #client;
  /** The period that is being measured. */
  #period = { startMs: 0, frames: 0, bytes: 0 };

  /** @param {import("../../sdk/roomwire.js").Client} client @param {AbortSignal} signal */
  constructor(client, signal) {
    this.#client = client;
    this.#begin(performance.now());
    const root = byId("overlay");
    root.replaceChildren();
    /** @param {KeyboardEvent} event */
    const toggle = (event) => {
      if (event.code === "F2") root.hidden = !root.hidden;
    };
    addEventListener("keydown", toggle, { signal });
  }

  /**
   * @param {number} nowMs
   * @param {{loaded: number, pending: number}} chunks
   * @param {{made: number, reused: number}} figures
   */
  frame(nowMs, chunks, figures) {
    const elapsedMs = nowMs - this.#period.startMs;
    const frames = ++this.#period.frames;
    if (elapsedMs < PERIOD_MS) return;
    const bytes = this.#client.bytesReceived - this.#period.bytes;
    const rows = {
      Frame: `${(elapsedMs / frames).toFixed(1)} ms`,
      Ping: `${Math.round(this.#client.pingMs)} ms`,
      Down: `${(bytes / elapsedMs).toFixed(1)} kB/s`,
      Chunks: `${chunks.loaded} loaded, ${chunks.pending} pending`,
      Pool: `${figures.made} made, ${figures.reused} reused`,
    };
    byId("overlay").replaceChildren(
      ...Object.entries(rows).flatMap(([name, text]) => [
        make("dt", {}, name),
        make("dd", {}, text),
      ]),
    );
    this.#begin(nowMs);
  }

  /** @param {number} nowMs */
  #begin(nowMs) {
    this.#period = { startMs: nowMs, frames: 0, bytes: this.#client.bytesReceived };
  }
}
