// One socket to a gateway: its frames, its requests and its pings.

import { decode, encode } from "./codec.js";
import { RoomwireError } from "./errors.js";

/** @import * as wire from "./tables.js" */
/**
 * The part of the standard WebSocket that is used, which the package `ws` has too.
 * @typedef {object} Socket
 * @property {string} binaryType
 * @property {(data: any) => void} send
 * @property {() => void} close
 * @property {() => void} [terminate]
 * @property {(type: any, listener: (event: any) => void) => void} addEventListener
 */
/** @typedef {new (url: string) => Socket} SocketClass */
/**
 * @typedef {object} Handlers
 * @property {(frame: wire.ServerFrame, bytes: number) => void} frame It may throw, which closes.
 * @property {(error: RoomwireError) => void} closed
 */

const PING_EVERY_MS = 1000;

/** @returns {Promise<SocketClass>} */
export async function defaultSocketClass() {
  if (globalThis.WebSocket) return globalThis.WebSocket;
  try {
    // The name is a variable so that bundlers leave it alone. Unlike `import`, `require` also
    // finds the packages of the system and of NODE_PATH.
    const name = "node:module";
    const { createRequire } = await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
    return createRequire(import.meta.url)("ws");
  } catch (cause) {
    throw new Error("there is no WebSocket: install `ws`, or pass the option `WebSocket`", {
      cause,
    });
  }
}

export class Connection {
  /** Why it is closed. @type {RoomwireError | null} */
  error = null;
  /**
   * An Error names no request, so there is one at a time.
   * @type {{answer: keyof wire.ServerFrame, resolve: (frame: wire.ServerFrame) => void,
   *   reject: (error: Error) => void} | null}
   */
  #request = null;
  /** Steps that wait for `hold` to end. @type {Array<() => void> | null} */
  #held = null;
  /** Pings since the last frame. Unlike a clock, a count is not misled by a page that slept. */
  #silentPings = 0;
  #welcomed = false;
  #socket;
  #handlers;
  #timer;

  /**
   * @param {Socket} socket
   * @param {string} url
   * @param {Partial<wire.Hello>} hello
   * @param {number} timeoutMs
   * @param {Handlers} handlers
   */
  constructor(socket, url, hello, timeoutMs, handlers) {
    this.#socket = socket;
    this.#handlers = handlers;
    this.welcome = this.#expect("welcome");
    /** @param {string} why */
    const lost = (why) => {
      const what = this.#welcomed ? "lost the connection" : "cannot connect";
      this.close(new RoomwireError("DISCONNECTED", `${what} to ${url}${why && `: ${why}`}`), true);
    };
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => this.send({ hello }));
    socket.addEventListener("message", ({ data }) => this.#inTurn(() => this.#receive(data)));
    socket.addEventListener("error", ({ message }) => this.#inTurn(() => lost(message ?? "")));
    socket.addEventListener("close", ({ reason }) => this.#inTurn(() => lost(reason ?? "")));
    const everyMs = Math.min(PING_EVERY_MS, timeoutMs / 2);
    this.#timer = setInterval(() => {
      if (this.#silentPings++ * everyMs >= timeoutMs) lost(`no answer for ${timeoutMs} ms`);
      else if (this.#welcomed) this.#ping();
    }, everyMs);
  }

  /** @param {Record<string, object>} frame */
  send(frame) {
    if (!this.error) this.#socket.send(encode("ClientFrame", frame));
  }

  /**
   * Resolves to the first frame that has the field `answer`.
   * @param {Record<string, object>} frame
   * @param {keyof wire.ServerFrame} answer
   */
  async ask(frame, answer) {
    if (this.error) throw this.error;
    this.send(frame);
    return this.#expect(answer);
  }

  /** @param {RoomwireError} error @param {boolean} [broken] There is no use in saying goodbye. */
  close(error, broken = false) {
    if (this.error) return;
    this.error = error;
    clearInterval(this.#timer);
    if (broken && this.#socket.terminate) this.#socket.terminate();
    else this.#socket.close();
    this.#request?.reject(error);
    this.#handlers.closed(error);
  }

  #ping() {
    this.send({ ping: { echo: Math.round(performance.now() * 1000) } });
  }

  /** @param {keyof wire.ServerFrame} answer @returns {Promise<wire.ServerFrame>} */
  #expect(answer) {
    return new Promise((resolve, reject) => {
      this.#request = { answer, resolve, reject };
    });
  }

  /** @param {() => void} step */
  #inTurn(step) {
    if (this.#held) this.#held.push(step);
    else if (!this.error) step();
  }

  /**
   * Lets whoever awaited an answer run, and add listeners, before the next frame: `ws` hands over
   * all the messages of one read at once.
   */
  #hold() {
    /** @type {Array<() => void>} */
    const held = [];
    this.#held = held;
    setTimeout(() => {
      this.#held = null;
      for (const step of held) this.#inTurn(step);
    });
  }

  /** @param {ArrayBuffer | string} data */
  #receive(data) {
    this.#silentPings = 0;
    /** @type {wire.ServerFrame} */
    let frame;
    try {
      if (typeof data === "string") throw new RangeError("it is text");
      frame = decode("ServerFrame", new Uint8Array(data));
      this.#handlers.frame(frame, data.byteLength);
    } catch (cause) {
      const why = /** @type {Error} */ (cause).message;
      this.close(new RoomwireError("PROTOCOL", `the server sent a bad frame: ${why}`));
      return;
    }
    if (frame.welcome) {
      this.#welcomed = true;
      this.#ping();
    }

    // It answers a Leave that crossed a Left, and not the request that is out by now.
    if (frame.error?.code === "WRONG_STATE" && !frame.error.fatal) return;
    const request = this.#request;
    const error = frame.error && new RoomwireError(frame.error.code, frame.error.message);
    if (request && frame[request.answer]) {
      this.#request = null;
      request.resolve(frame);
      if (frame.joined) this.#hold();
    } else if (request && (error || (frame.left && request.answer === "joined"))) {
      this.#request = null;
      request.reject(error ?? new RoomwireError("NOT_IN_ROOM", frame.left?.message ?? ""));
    }
    if (error && frame.error?.fatal) this.close(error);
  }
}
