// A room with no socket and a clock of the test's, and a gateway that the test plays by hand.

import { readFileSync } from "node:fs";
import { decode, encode } from "../../clients/web/sdk/codec.js";
import { connect, Room } from "../../clients/web/sdk/roomwire.js";

export const ROOT = new URL("../../", import.meta.url);
export const read = (path) => readFileSync(new URL(path, ROOT), "utf8");
export const fromHex = (hex) => new Uint8Array(Buffer.from(hex.replace(/\s/g, ""), "hex"));
export const exampleChunk = () => fromHex(read("docs/chunks.md").match(/```hex([^`]*)/)[1]);

/** Fills in what the frame leaves out, as the wire does. */
const complete = (frame) => decode("ServerFrame", encode("ServerFrame", frame));

export const SCHEMA = {
  pack: "one",
  tickMs: 25,
  flushMs: 50,
  positionStep: 1,
  angleStep: 1,
  prefabs: [{ name: "hero", properties: [{ name: "speed", type: "FLOAT" }] }, { name: "arrow" }],
  controls: ["x", "z"].map((name) => ({ name, min: -1, max: 1 })),
  events: ["hit"],
  commands: [
    { name: "count", id: 1, durable: true },
    {
      name: "buy",
      id: 2,
      arguments: [
        { name: "item", type: "TEXT" },
        { name: "count", type: "INT", defaultValue: { intValue: 1 } },
      ],
    },
  ],
};

/** The frame that seats player 1, whose entity has the id 1 and the slot 0. */
export function seating({ schema = {}, entered = [], ...joined } = {}) {
  return {
    joined: {
      game: "test",
      room: "one",
      player: 1,
      resumeToken: Uint8Array.of(7),
      schema: { ...SCHEMA, ...schema },
      players: [{ number: 1, presence: "CONNECTED", entity: 1 }],
      ...joined,
    },
    delta: { epoch: 1, tick: 2, timeMs: 50, entered: [{ id: 1, owner: 1 }, ...entered] },
    own: {},
  };
}

export class Rig {
  nowMs = 0;
  pingMs = 0;
  sent = [];

  constructor(first, options = {}) {
    const link = {
      send: (frame) => this.sent.push(frame),
      nextId: () => this.sent.length + 1,
      ping: () => this.pingMs,
      now: () => this.nowMs,
    };
    this.room = new Room(complete(first).joined, link, options);
  }

  static seated(setup, options) {
    const rig = new Rig(seating(setup), options);
    rig.apply(seating(setup));
    return rig;
  }

  apply(frame) {
    this.room.apply(complete(frame));
  }

  /** The next flush's delta. */
  flush(delta = {}, rest = {}) {
    const { tick, timeMs } = this.room;
    const head = { epoch: 1, baseline: tick, tick: tick + 2, timeMs: timeMs + 50 };
    this.apply({ delta: { ...head, ...delta }, own: {}, ...rest });
  }
}

export function record(emitter, ...names) {
  const heard = [];
  for (const name of names) emitter.on(name, (...values) => heard.push([name, ...values]));
  return heard;
}

export async function until(condition) {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; ) {
    const value = condition();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  throw new Error(`still false: ${condition}`);
}

/** Stands in for the class WebSocket. It answers Hello with `greeting`; the test does the rest. */
export class Gateway {
  sockets = [];
  greeting = { welcome: { version: 1, token: Uint8Array.of(0, 255), account: "ada" } };
  #unread = [];

  constructor() {
    const gateway = this;
    this.WebSocket = class extends EventTarget {
      constructor(url) {
        super();
        this.url = url;
        gateway.sockets.push(this);
        queueMicrotask(() => this.dispatchEvent(new Event("open")));
      }
      send(bytes) {
        const frame = decode("ClientFrame", bytes);
        if (frame.hello) {
          this.hello = frame.hello;
          queueMicrotask(() => gateway.say(gateway.greeting));
        } else if (!frame.ping) gateway.#unread.push(frame);
      }
      close() {}
    };
  }

  async connect(t, options, url = "ws://127.0.0.1:1") {
    const client = await connect(url, { WebSocket: this.WebSocket, ...options });
    t.after(() => client.close());
    return client;
  }

  async seat(t, options) {
    const client = await this.connect(t, options);
    const joining = client.join({ game: "test" });
    await this.next();
    this.say(seating());
    return { client, room: await joining };
  }

  say(frame) {
    const data = frame instanceof Uint8Array ? frame : encode("ServerFrame", frame);
    this.sockets.at(-1).dispatchEvent(Object.assign(new Event("message"), { data: data.buffer }));
  }

  cut() {
    this.sockets.at(-1).dispatchEvent(new Event("close"));
  }

  next() {
    return until(() => this.#unread.shift());
  }

  rest() {
    return this.#unread.splice(0);
  }
}

export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
