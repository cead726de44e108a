// A client's copy of a room, and what a player does in it. Its Link does the I/O.

import { bytesOf, textOf } from "./codec.js";
import { buildCommand, Commands } from "./commands.js";
import { Emitter } from "./emitter.js";
import { RoomwireError } from "./errors.js";
import { Interpolation } from "./interpolation.js";
import { Prediction } from "./prediction.js";
import { named } from "./schema.js";
import { Terrain } from "./terrain.js";
import { fromWire, sameValue, toWire } from "./values.js";
import { known, View } from "./view.js";

/** @import * as wire from "./tables.js" */
/** @import { Entity } from "./entity.js" */
/** @import { Schema } from "./schema.js" */
/** @import { TerrainEvents } from "./terrain.js" */
/** @import { Value, Vec3 } from "./values.js" */
/** @import { ViewEvents } from "./view.js" */
/**
 * @typedef {object} Player
 * @property {number} number
 * @property {string} name
 * @property {wire.Presence} presence
 * @property {string | null} team
 * @property {boolean} spectator
 * @property {bigint} entity The id of the entity that it controls, or 0n.
 */
/**
 * @typedef {object} RoomEvent
 * @property {string} name
 * @property {Value} value
 * @property {Entity | null} entity What caused it, if that is in view or has only just left.
 * @property {bigint} entityId
 * @property {number} tick
 */
/** @typedef {{reason: wire.LeftReason, message: string, result: Value}} Departure */
/**
 * @typedef {ViewEvents & TerrainEvents & {event: [event: RoomEvent], player: [player: Player],
 *   status: [status: wire.RoomStatus], schema: [schema: Schema], left: [departure: Departure]}
 * } RoomEvents
 */
/**
 * @typedef {object} RoomOptions
 * @property {boolean} [decodeChunks] False leaves decoding to the caller: see `Terrain.put`.
 * @property {boolean} [predict] False interpolates the player's own entity like any other.
 * @property {number} [interpolationMs] How far in the past others are drawn. Two flushes by default.
 * @property {number} [teleportSpeed] A move faster than this many m/s is drawn as a jump.
 */
/**
 * @typedef {object} Link
 * @property {(frame: Record<string, object>) => void} send
 * @property {() => Promise<void>} leave
 * @property {() => number} nextId
 * @property {() => number} ping
 * @property {() => number} now
 */

/** Inputs that come faster than this are merged. */
const INPUT_GAP_MS = 8;
/** An input that the room has not applied after a round trip and this long is sent again. */
const INPUT_LOST_MS = 1000;
const TELEPORT_SPEED = 200;

/** @param {wire.Label[]} labels */
export const readLabels = (labels) =>
  Object.fromEntries(labels.map(({ key, value }) => [textOf(key), textOf(value)]));

/** @extends {Emitter<RoomEvents>} */
export class Room extends Emitter {
  /** By number. @type {Map<number, Player>} */
  players = new Map();
  invite = "";
  /** @type {Record<string, string>} */
  labels = {};
  locked = false;
  /** The number of the player who has been seated longest, or 0. */
  host = 0;
  /** Why the client is no longer in this room. @type {Departure | null} */
  departure = null;
  /** Counts of what has arrived, and of the times that the copy had to ask for a snapshot. */
  stats = { snapshots: 0, deltas: 0, resyncs: 0 };
  /** @internal @type {Uint8Array} */
  resumeToken = new Uint8Array();

  #link;
  #options;
  #view;
  #commands;
  #interpolation = new Interpolation();
  /** @type {Prediction | null} */
  #prediction = null;
  /** By name, since a new version of the pack may put them in another order. */
  #controls = /** @type {Map<string, number>} */ (new Map());
  #lastInput = 0;
  #lastInputMs = -Infinity;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #inputTimer;
  #online = false;
  /** Those that the frame being applied took from the view. @type {Entity[]} */
  #justLeft = [];

  /** @param {wire.Joined} joined @param {Link} link @param {RoomOptions} options */
  constructor(joined, link, options) {
    super([
      "activate",
      "deactivate",
      "assign",
      "change",
      "event",
      "player",
      "status",
      "schema",
      "left",
      "window",
      "chunk",
      "unload",
      "error",
    ]);
    this.game = joined.game;
    this.kind = joined.kind;
    this.name = joined.room;
    const emit = /** @type {(name: string, ...values: unknown[]) => void} */ (this.emit.bind(this));
    this.terrain = new Terrain(options.decodeChunks ?? true, emit);
    this.#link = link;
    this.#options = options;
    this.#view = new View(known(joined.schema, "schema"), joined.player, emit);
    this.#commands = new Commands((command) => link.send({ command }), link.nextId);
    this.#startPrediction();
    this.on("activate", (entity) => this.#interpolation.start(entity, this.timeMs));
    this.on("deactivate", (entity, reason) => {
      // A predicted entity is not drawn in the past, so it has no way left to go.
      const predicted = this.#prediction?.follows(entity);
      if (reason === "released" && !predicted) this.#interpolation.finish(entity);
      else this.#interpolation.stop(entity);
      this.#justLeft.push(entity);
    });
  }

  get schema() {
    return this.#view.schema;
  }

  /** Those in view, by slot. */
  get entities() {
    return this.#view.entities;
  }

  get tick() {
    return this.#view.tick;
  }

  /** Room time, as of the last delta. */
  get timeMs() {
    return this.#view.timeMs;
  }

  /** This client's player. */
  get me() {
    return /** @type {Player} */ (this.players.get(this.#view.player));
  }

  /** The entity that this client controls. */
  get entity() {
    return this.byId(this.me?.entity ?? 0n);
  }

  /** @param {bigint} id */
  byId(id) {
    return this.#view.byId.get(id) ?? null;
  }

  /** The placed object of this name, if it is in view. @param {string} name */
  object(name) {
    for (const entity of this.entities.values()) if (entity.name === name) return entity;
    return null;
  }

  /** The hash of the view, as the protocol defines it. */
  hash() {
    return this.#view.hash();
  }

  /**
   * Sets every entity's `pose`. Call it once for each frame that is drawn.
   * @param {number} [nowMs] On the clock of `performance.now()`.
   */
  update(nowMs = this.#link.now()) {
    this.#interpolation.update(nowMs, this.#delayMs, this.#options.teleportSpeed ?? TELEPORT_SPEED);
    const { entity } = this;
    if (entity) Object.assign(entity.pose, this.#prediction?.pose(nowMs));
  }

  /**
   * Sets controls by name. The others keep their values, and nothing is sent unless one changes.
   * @param {Record<string, number>} controls
   */
  setInput(controls) {
    const entries = Object.entries(controls);
    for (const [name, value] of entries) {
      named(this.schema.controls, name, "control");
      if (!Number.isFinite(value))
        throw new TypeError(`the control "${name}" must be a finite number`);
    }
    if (entries.every(([name, value]) => this.#controls.get(name) === value)) return;
    for (const [name, value] of entries) this.#controls.set(name, value);
    const waitMs = this.#lastInputMs + INPUT_GAP_MS - this.#link.now();
    if (waitMs <= 0) this.#sendInput();
    else this.#inputTimer ??= setTimeout(() => this.#sendInput(), waitMs);
  }

  /**
   * Resolves to the reply's value. It is durable if the pack or the options say so.
   * @param {string} name
   * @param {Record<string, unknown>} [values] Its arguments, by name.
   * @param {{durable?: boolean}} [options]
   */
  async command(name, values = {}, { durable = false } = {}) {
    const type = named(this.#view.wireSchema.commands, name, "command");
    return this.#issue(buildCommand(type, values), durable || type.durable);
  }

  /**
   * Asks for an entity of a prefab that has `client_spawn`, and resolves to its id.
   * @param {string} prefab
   * @param {{position?: Vec3, yaw?: number, durable?: boolean}} [options]
   */
  async spawn(prefab, { position, yaw = 0, durable = false } = {}) {
    named(this.schema.prefabs, prefab, "prefab");
    toWire(yaw, "FLOAT", "the yaw");
    const at = position && toWire(position, "VEC3", "the position").vec3Value;
    const spawn = { prefab: bytesOf(prefab), position: at, yaw };
    return /** @type {bigint} */ (await this.#issue({ spawn }, durable));
  }

  /**
   * Releases an entity that this player spawned.
   * @param {Entity | bigint} entity
   * @param {{durable?: boolean}} [options]
   */
  async release(entity, { durable = false } = {}) {
    await this.#issue(
      { release: toWire(entity, "ENTITY", "what is released").entityValue },
      durable,
    );
  }

  /** Gives up the seat. The client stays connected. */
  async leave() {
    if (!this.departure) await this.#link.leave();
  }

  /**
   * Throws a RangeError if the frame does not fit the room.
   * @internal
   * @param {wire.ServerFrame} frame
   */
  apply(frame) {
    this.#justLeft = [];
    if (frame.joined) this.#applyJoined(frame.joined);
    if (frame.status) this.#applyStatus(frame.status);
    for (const player of frame.players) this.#applyPlayer(player);
    if (frame.delta) this.#applyDelta(frame.delta, frame.own);
    for (const event of frame.events) this.#applyEvent(event);
    for (const reply of frame.replies) this.#commands.settle(reply);
    if (frame.terrain && !this.departure) this.terrain.apply(frame.terrain);
  }

  /** The socket is lost. The next Joined is the answer to a resume. @internal */
  suspend() {
    this.#online = false;
    this.#commands.offline();
  }

  /**
   * The entities stay as they last were, for a game to draw behind its result.
   * @internal
   * @param {Departure} departure
   */
  end(departure) {
    this.departure = departure;
    this.#online = false;
    this.#prediction = null;
    clearTimeout(this.#inputTimer);
    this.#commands.end("the client left the room");
    this.emit("left", departure);
  }

  get #delayMs() {
    return this.#options.interpolationMs ?? 2 * this.schema.flushMs;
  }

  /** @param {Partial<wire.Command>} command @param {boolean} durable */
  #issue(command, durable) {
    if (this.departure) throw new RoomwireError("NOT_IN_ROOM", "the client has left the room");
    return this.#commands.issue(command, durable);
  }

  #startPrediction() {
    const { movement, tickMs, flushMs } = this.schema;
    const height = this.terrain.height.bind(this.terrain);
    const predicts = movement && (this.#options.predict ?? true);
    this.#prediction = predicts ? new Prediction({ movement, tickMs, flushMs, height }) : null;
  }

  #sendInput() {
    clearTimeout(this.#inputTimer);
    this.#inputTimer = undefined;
    const { controls } = this.schema;
    // The wire has no gaps, but controls past its end keep their initial values.
    const count = controls.map(({ name }) => this.#controls.has(name)).lastIndexOf(true) + 1;
    if (!this.#online || count === 0) return;
    const values = controls
      .slice(0, count)
      .map(({ name, min, max }) => Math.max(min, Math.min(max, this.#controls.get(name) ?? 0)))
      .map((value) => Math.fround(Math.max(-3e38, Math.min(3e38, value))));
    const sequence = ++this.#lastInput;
    this.#lastInputMs = this.#link.now();
    this.#prediction?.sent({ sequence, sentMs: this.#lastInputMs, values });
    this.#link.send({ input: { sequence, values } });
  }

  /** @param {wire.Joined} joined */
  #applyJoined(joined) {
    const schema = known(joined.schema, "schema");
    const updated = schema.pack !== this.schema.pack;
    if (updated) {
      this.#view.replaceSchema(schema);
      this.terrain.setWindow([]);
      this.#startPrediction();
    }
    this.#view.player = joined.player;
    this.invite = joined.invite;
    this.labels = readLabels(joined.labels);
    this.resumeToken = joined.resumeToken;

    const resumed = !this.#online;
    this.#online = true;
    if (resumed) {
      this.#lastInput = 0;
      this.#startPrediction();
      this.#commands.online(Number(joined.lastDurable));
    }
    // A resume resets the controls, and a room that went back to a checkpoint may have old ones.
    this.#sendInput();

    if (updated) this.emit("schema", this.schema);
    for (const player of joined.players) this.#applyPlayer(player);
    for (const player of this.players.values()) {
      if (joined.players.some(({ number }) => number === player.number)) continue;
      this.players.delete(player.number);
      this.emit("player", { ...player, presence: "LEFT" });
    }
    this.#applyStatus(joined.status ?? { locked: false, host: 0 });
  }

  /** @param {wire.RoomStatus} status */
  #applyStatus(status) {
    if (status.locked === this.locked && status.host === this.host) return;
    this.locked = status.locked;
    this.host = status.host;
    this.emit("status", status);
  }

  /** @param {wire.Player} sent */
  #applyPlayer(sent) {
    const player = { ...sent, team: this.#view.teamName(sent.team), entity: BigInt(sent.entity) };
    if (sameValue(player, this.players.get(player.number))) return;
    if (player.presence === "LEFT") this.players.delete(player.number);
    else this.players.set(player.number, player);
    this.emit("player", player);
  }

  /** @param {wire.Delta} delta @param {wire.Own | undefined} own */
  #applyDelta(delta, own) {
    const view = this.#view;
    const snapshot = delta.baseline === 0;
    const asked = view.stale && !snapshot;
    const nowMs = this.#link.now();
    if (view.apply(delta, own)) {
      this.stats[snapshot ? "snapshots" : "deltas"]++;
      if (snapshot) this.#interpolation.restart(this.timeMs, nowMs, view.entities.values());
      else this.#interpolation.record(this.timeMs, nowMs, view.moved, this.#delayMs);
      this.#prediction?.reconcile(this.entity, own, nowMs, this.#link.ping());
      const overdue = nowMs - this.#lastInputMs > this.#link.ping() + INPUT_LOST_MS;
      if (overdue && own && own.lastInput < this.#lastInput) this.#sendInput();
    }
    if (view.stale && !asked) {
      this.stats.resyncs++;
      this.#link.send({ resync: {} });
    }
  }

  /** @param {wire.Event} event */
  #applyEvent(event) {
    const entityId = BigInt(event.entity);
    this.emit("event", {
      name: known(this.schema.events[event.type], "event"),
      value: fromWire(event.value),
      entity: this.byId(entityId) ?? this.#justLeft.find(({ id }) => id === entityId) ?? null,
      entityId,
      tick: Number(event.tick),
    });
  }
}
