// One player's stay with a stack: the account, matchmaking, and coming back after a lost socket.

import { bytesOf } from "./codec.js";
import { Connection, defaultSocketClass } from "./connection.js";
import { Emitter } from "./emitter.js";
import { RoomwireError } from "./errors.js";
import { Room, readLabels } from "./room.js";
import { fromWire } from "./values.js";

/** @import * as wire from "./tables.js" */
/** @import { SocketClass } from "./connection.js" */
/** @import { Departure, RoomOptions } from "./room.js" */
/** @typedef {"connected" | "reconnecting" | "closed"} State */
/**
 * @typedef {object} ConnectOptions
 * @property {string} [name] Shown to other players.
 * @property {string | (() => string | Promise<string>)} [jwt] From your backend. A function is
 *   asked for a fresh one before each connection. Without one, the player is a guest.
 * @property {string | null} [token] An earlier guest's `token`, to be the same account.
 * @property {number} [timeoutMs] The silence after which a socket counts as lost.
 * @property {number} [reconnectMs] How long to keep trying after that. 0 does not try.
 * @property {SocketClass} [WebSocket] By default the global one, or else the package `ws`.
 */
/**
 * @typedef {object} Destination
 * @property {string} [game]
 * @property {string} [room]
 * @property {string} [kind]
 * @property {"existing" | "create" | "quick"} [mode] By default it joins or creates `room`, and is
 *   "quick" if there is none.
 * @property {string} [invite] An invite code, in place of all the above.
 * @property {boolean} [inviteOnly] For a room that this creates.
 * @property {Record<string, string>} [labels]
 * @property {string} [team]
 * @property {boolean} [spectator]
 */
/** @typedef {Destination & RoomOptions} JoinOptions */
/** @typedef {Omit<wire.RoomListing, "labels"> & {labels: Record<string, string>}} RoomListing */

const PROTOCOL_VERSION = 1;
const TIMEOUT_MS = 10_000;
const RECONNECT_MS = 300_000;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 3000;
const PINGS_KEPT = 8;
/** Saying the same Hello again would not help. */
const HOPELESS = ["VERSION", "INVALID", "BAD_TOKEN", "NO_GUESTS"];
const WORTH_RETRYING = ["UNAVAILABLE", "RATE_LIMITED"];
const MODES = ["existing", "create", "quick"];

/** @param {string | URL} address */
function socketUrl(address) {
  const url = String(address).trim().replace(/^http/i, "ws");
  if (!/^wss?:\/\/./i.test(url)) {
    throw new TypeError(`"${address}" is not an address such as ws://localhost:8080`);
  }
  return new URL(url).href.replace(/#.*/, "");
}

/** @param {Record<string, string>} [labels] */
const writeLabels = (labels = {}) =>
  Object.entries(labels).map(([key, value]) => ({ key: bytesOf(key), value: bytesOf(value) }));

/** @param {Destination} to */
function joinMessage({ game, room, kind, mode, invite, inviteOnly, labels, team, spectator }) {
  if (mode && !MODES.includes(mode)) {
    throw new TypeError(`there is no mode "${mode}", only ${MODES.join(", ")}`);
  }
  if (!game && !invite) throw new TypeError("a join needs a game or an invite code");
  return {
    mode: invite ? "INVITE" : (mode?.toUpperCase() ?? (room ? "UNSPECIFIED" : "QUICK")),
    game: bytesOf(game ?? ""),
    room: bytesOf(room ?? ""),
    kind: bytesOf(kind ?? ""),
    key: bytesOf(invite?.trim() ?? ""),
    team: bytesOf(team ?? ""),
    labels: writeLabels(labels),
    inviteOnly: Boolean(inviteOnly),
    spectator: Boolean(spectator),
  };
}

/** @extends {Emitter<{state: [state: State]}>} */
export class Client extends Emitter {
  /** @type {State} */
  state = "closed";
  /** Why the state is not "connected". @type {RoomwireError | null} */
  error = null;
  /** A guest's. Keep it, to be the same account later. It is as secret as a password. */
  token = "";
  account = "";
  /** @type {Room | null} */
  room = null;
  /** The round trip to the gateway, in ms: the median of the last few. */
  pingMs = 0;
  bytesReceived = 0;

  #urls;
  #attempts = 0;
  #options;
  /** @type {Connection | null} */
  #connection = null;
  /** Settles when all the requests so far have, and any reconnection. @type {Promise<unknown>} */
  #turn = Promise.resolve();
  /** Those of the join that is on its way. @type {RoomOptions | null} */
  #joining = null;
  /** @type {Array<{tripMs: number, offsetMs: number}>} */
  #pongs = [];
  /** The server's UTC less `performance.now()`. */
  #offsetMs = 0;
  #lastId = 0;
  /** Settles when the state is no longer "reconnecting". @type {Promise<void> | undefined} */
  #reconnection;
  /** Cuts short the wait between two attempts. */
  #wake = () => {};

  /** @param {string[]} urls @param {ConnectOptions & {WebSocket: SocketClass}} options */
  constructor(urls, options) {
    super(["state"]);
    this.#urls = urls;
    this.#options = options;
    this.token = options.token ?? "";
  }

  /** The server's clock, in ms since 1970, like `Date.now()`. */
  serverTime() {
    return performance.now() + this.#offsetMs;
  }

  async games() {
    const { games } = await this.#inTurn((link) => link.ask({ listGames: {} }, "games"));
    return games?.games ?? [];
  }

  /**
   * Every listed room that has all of `labels`.
   * @param {string} game
   * @param {{kind?: string, labels?: Record<string, string>}} [filter]
   */
  async rooms(game, { kind = "", labels } = {}) {
    /** @type {RoomListing[]} */
    const found = [];
    /** @type {Partial<wire.ListRooms>} */
    const listRooms = { game: bytesOf(game), kind: bytesOf(kind), labels: writeLabels(labels) };
    do {
      const { rooms: page } = await this.#inTurn((link) => link.ask({ listRooms }, "rooms"));
      for (const room of page?.rooms ?? [])
        found.push({ ...room, labels: readLabels(room.labels) });
      listRooms.after = page?.next;
    } while (listRooms.after?.length);
    return found;
  }

  /**
   * Resolves once the room's entities are there.
   * @param {JoinOptions} options
   * @returns {Promise<Room>}
   */
  async join(options) {
    const join = joinMessage(options);
    return this.#inTurn(async (link) => {
      if (this.room)
        throw new RoomwireError("WRONG_STATE", "leave the room before joining another");
      this.#joining = options;
      try {
        await link.ask({ join }, "joined");
      } finally {
        this.#joining = null;
      }
      if (!this.room) throw new RoomwireError("NOT_IN_ROOM", "the room ended as it was joined");
      return this.room;
    });
  }

  /** Closes for good. Without `room.leave` first, the seat is kept for its grace period. */
  close() {
    this.#finish(new RoomwireError("DISCONNECTED", "the client was closed"));
  }

  /** Tries each address once. @internal */
  async start() {
    for (let left = this.#urls.length; this.state !== "connected"; left--) {
      try {
        await this.#open();
        this.state = "connected";
      } catch (error) {
        if (left === 1) throw error;
      }
    }
  }

  async #open() {
    const { name = "", timeoutMs = TIMEOUT_MS, WebSocket } = this.#options;
    const url = this.#urls[this.#attempts++ % this.#urls.length];
    const { state } = this;
    const jwt = bytesOf(await freshJwt(this.#options.jwt, timeoutMs));
    if (this.state !== state) throw this.error; // It was closed meanwhile.
    const token = tokenBytes(this.token);
    const hello = { version: PROTOCOL_VERSION, name: bytesOf(name), token, jwt };
    this.#connection = new Connection(new WebSocket(url), url, hello, timeoutMs, {
      frame: (frame, bytes) => this.#receive(frame, bytes),
      closed: (error) => this.#lose(error),
    });
    const connection = this.#connection;
    await connection.welcome;
    if (connection.error) throw connection.error;
    return connection;
  }

  /**
   * Runs a request after those before it, and once there is a connection.
   * @template T
   * @param {(connection: Connection) => Promise<T>} request
   */
  #inTurn(request) {
    const result = this.#turn.then(async () => {
      while (this.state === "reconnecting") await this.#reconnection;
      if (this.state === "closed" || !this.#connection) throw this.error;
      return request(this.#connection);
    });
    this.#turn = result.catch(() => {});
    return result;
  }

  /** @param {wire.ServerFrame} frame @param {number} bytes */
  #receive(frame, bytes) {
    const { welcome, pong, joined, left } = frame;
    this.bytesReceived += bytes;
    if (welcome) {
      this.token = btoa(String.fromCharCode(...welcome.token));
      this.account = welcome.account;
      this.#pongs = [];
      this.#offsetMs = Number(welcome.serverTimeUs) / 1000 - performance.now();
    }
    if (pong) this.#measure(pong);
    if (joined && this.#joining) this.room ??= this.#makeRoom(joined, this.#joining);
    this.room?.apply(frame);
    if (left) this.#depart({ ...left, result: fromWire(left.result) });
  }

  /** The quickest round trip says most about the server's clock. @param {wire.Pong} pong */
  #measure({ echo, serverTimeUs }) {
    const nowMs = performance.now();
    const tripMs = nowMs - Number(echo) / 1000;
    const offsetMs = Number(serverTimeUs) / 1000 + tripMs / 2 - nowMs;
    this.#pongs = [{ tripMs, offsetMs }, ...this.#pongs].slice(0, PINGS_KEPT);
    const sorted = [...this.#pongs].sort((a, b) => a.tripMs - b.tripMs);
    this.pingMs = sorted[(sorted.length - 1) >> 1].tripMs;
    this.#offsetMs = sorted[0].offsetMs;
  }

  /** @param {wire.Joined} joined @param {RoomOptions} options */
  #makeRoom(joined, options) {
    /** @type {Room} */
    const room = new Room(
      joined,
      {
        send: (frame) => this.#connection?.send(frame),
        leave: () => this.#leave(room),
        nextId: () => ++this.#lastId,
        ping: () => this.pingMs,
        now: () => performance.now(),
      },
      options,
    );
    return room;
  }

  /** With no connection it does not wait for one: the seat lapses by itself. @param {Room} room */
  async #leave(room) {
    if (this.state === "connected") {
      await this.#inTurn(async (link) => {
        if (this.room === room) await link.ask({ leave: {} }, "left");
      }).catch(() => {});
    }
    if (this.room !== room) return;
    this.#depart({ reason: "ASKED", message: "", result: null });
    // A resume may be on its way, and must not seat this socket.
    this.#connection?.close(new RoomwireError("DISCONNECTED", "the client left while resuming"));
  }

  /** @param {Departure} departure */
  #depart(departure) {
    const { room } = this;
    this.room = null;
    room?.end(departure);
  }

  /** @param {State} state @param {RoomwireError | null} error */
  #setState(state, error) {
    this.state = state;
    this.error = error;
    this.emit("state", state);
  }

  /** @param {RoomwireError} error */
  #finish(error) {
    if (this.state === "closed") return;
    this.state = "closed";
    this.#connection?.close(error);
    this.#wake();
    this.#depart({ reason: "LOST", message: error.message, result: null });
    this.#setState("closed", error);
  }

  /** @param {RoomwireError} error */
  #lose(error) {
    this.room?.suspend();
    if (this.state === "closed") return;
    // A server that sends nonsense would send it again.
    if (error.code === "PROTOCOL" || this.#options.reconnectMs === 0) this.#finish(error);
    if (this.state !== "connected") return;
    this.#reconnection = Promise.resolve().then(() => this.#reconnect());
    this.#setState("reconnecting", error);
  }

  async #reconnect() {
    const deadlineMs = performance.now() + (this.#options.reconnectMs ?? RECONNECT_MS);
    for (let waitMs = FIRST_RETRY_MS; this.state === "reconnecting"; waitMs *= 2) {
      // At random, so that a gateway's clients do not all come back at once.
      await this.#sleep(Math.min(waitMs, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2));
      if (this.state !== "reconnecting") return;
      try {
        const connection = await this.#open();
        await this.#resume(connection);
        if (connection.error) throw connection.error;
        this.#setState("connected", null);
        return;
      } catch (cause) {
        const error = /** @type {RoomwireError} */ (cause);
        this.#connection?.close(error);
        if (HOPELESS.includes(error.code) || performance.now() >= deadlineMs) this.#finish(error);
      }
    }
  }

  /** @param {Connection} connection */
  async #resume(connection) {
    if (!this.room) return;
    try {
      await connection.ask({ join: { mode: "RESUME", key: this.room.resumeToken } }, "joined");
    } catch (cause) {
      const { code, message } = /** @type {RoomwireError} */ (cause);
      if (connection.error || WORTH_RETRYING.includes(code)) throw cause;
      this.#depart({ reason: code === "FORBIDDEN" ? "REPLACED" : "LOST", message, result: null });
    }
  }

  /** @param {number} ms @returns {Promise<void>} */
  #sleep(ms) {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

/** @param {ConnectOptions["jwt"]} source @param {number} timeoutMs */
async function freshJwt(source, timeoutMs) {
  if (typeof source !== "function") return source?.trim() ?? "";
  let timer;
  /** @type {Promise<never>} */
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer for ${timeoutMs} ms`)), timeoutMs);
  });
  try {
    return (await Promise.race([source(), late])).trim();
  } catch (cause) {
    throw new RoomwireError("DISCONNECTED", `cannot get a JWT: ${cause}`);
  } finally {
    clearTimeout(timer);
  }
}

/** @param {string} token */
function tokenBytes(token) {
  try {
    return Uint8Array.from(atob(token), (character) => character.charCodeAt(0));
  } catch {
    throw new RoomwireError("BAD_TOKEN", "the token is not one that a client was given");
  }
}

/**
 * Resolves once a gateway has welcomed the client. Given several, it tries each in turn.
 * @param {string | URL | Array<string | URL>} url
 * @param {ConnectOptions} [options]
 */
export async function connect(url, options = {}) {
  const urls = [url].flat().map(socketUrl);
  if (urls.length === 0) throw new TypeError("there is no address to connect to");
  const WebSocket = options.WebSocket ?? (await defaultSocketClass());
  const client = new Client(urls, { ...options, WebSocket });
  await client.start();
  return client;
}
