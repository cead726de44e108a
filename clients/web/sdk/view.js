// The entities that a client can see, kept exact by deltas. It does no I/O.

import { entityDigest, propertyDigest } from "./digest.js";
import { Entity, reportedPose } from "./entity.js";
import { readSchema } from "./schema.js";
import { fromWire, sameValue } from "./values.js";

/** @import * as wire from "./tables.js" */
/** @import { Value } from "./values.js" */
/**
 * @typedef {object} ViewEvents
 * @property {[entity: Entity, reason: "activated" | "shown"]} activate
 * @property {[entity: Entity, reason: "released" | "hidden" | "gone"]} deactivate
 * @property {[entity: Entity]} assign
 * @property {[entity: Entity, name: string, value: Value, old: Value]} change
 */
/** @typedef {<N extends keyof ViewEvents>(name: N, ...values: ViewEvents[N]) => void} Emit */
/**
 * An entity as the wire has it, which is what the hash covers.
 * @typedef {{entity: Entity, state: wire.Entity, values: wire.Value[]}} Slot
 */

const UNITS_PER_METRE = 1024;
const UNITS_PER_TURN = 65536;

/** @param {number} units */
const radians = (units) => (units * 2 * Math.PI) / UNITS_PER_TURN;

/** @template T @param {T | undefined} found @param {string} what */
export function known(found, what) {
  if (found === undefined) throw new RangeError(`it names an unknown ${what}`);
  return found;
}

export class View {
  /** The active ones, by slot. @type {Map<number, Entity>} */
  entities = new Map();
  /** @type {Map<bigint, Entity>} */
  byId = new Map();
  /** Those that the last delta moved. @type {Entity[]} */
  moved = [];
  /** True while it stands still, waiting for a snapshot. */
  stale = true;
  tick = 0;
  timeMs = 0;
  /** @type {number | bigint} */
  #epoch = 0;
  /** @type {Map<number, Slot>} */
  #slots = new Map();
  /** Every instance that was ever made, by slot. @type {Map<number, Entity>} */
  #instances = new Map();
  /** Those to which the delta being applied gave a slot. @type {Set<Entity>} */
  #entered = new Set();
  #emit;

  /** @param {wire.Schema} schema @param {number} player @param {Emit} emit */
  constructor(schema, player, emit) {
    this.wireSchema = schema;
    this.schema = readSchema(schema);
    this.player = player;
    this.#emit = emit;
  }

  /** Empties the view, since any index may mean something else now. @param {wire.Schema} schema */
  replaceSchema(schema) {
    this.clear();
    this.wireSchema = schema;
    this.schema = readSchema(schema);
  }

  clear() {
    for (const slot of this.#slots.keys()) this.#remove(slot, "gone");
  }

  /**
   * Returns whether the delta applied. Throws a RangeError if it makes no sense.
   * @param {wire.Delta} delta
   * @param {wire.Own | undefined} own
   */
  apply(delta, own) {
    const snapshot = delta.baseline === 0;
    const follows = !this.stale && delta.epoch === this.#epoch && delta.baseline === this.tick;
    this.stale = !snapshot && !follows;
    if (this.stale) return false;
    this.#epoch = delta.epoch;
    this.tick = Number(delta.tick);
    this.timeMs = Number(delta.timeMs);

    if (snapshot) this.#removeAllBut(delta.entered);
    for (const slot of delta.released) this.#remove(slot, "released");
    for (const slot of delta.hidden) this.#remove(slot, "hidden");
    this.#entered.clear();
    const changed = new Set(delta.entered.map((state) => this.#enter(state, snapshot)));
    for (const assignment of delta.assigned) changed.add(this.#assign(assignment));
    this.#move(delta);
    for (const changes of [delta.changes, own?.changes]) {
      changes?.slots.forEach((number, n) => {
        const slot = this.#slot(number);
        known(slot.values[changes.properties[n]], "property");
        slot.values[changes.properties[n]] = known(changes.values[n], "value");
        changed.add(slot);
      });
    }
    this.#publish(changed);
    if (own?.hash !== undefined) this.stale = own.hash !== this.hash();
    return true;
  }

  hash() {
    let sum = 0;
    for (const { entity, state, values } of this.#slots.values()) {
      sum = (sum + entityDigest(state)) >>> 0;
      entity.prefab.properties.forEach(({ ownerOnly }, index) => {
        if (ownerOnly && state.owner !== this.player) return;
        sum = (sum + propertyDigest(state.slot, index, values[index])) >>> 0;
      });
    }
    return sum;
  }

  /** @param {number} team */
  teamName(team) {
    return team ? known(this.schema.teams[team - 1], "team") : null;
  }

  /** @param {number} number */
  #slot(number) {
    return known(this.#slots.get(number), "slot");
  }

  /** @param {number} number @param {ViewEvents["deactivate"][1]} reason */
  #remove(number, reason) {
    const { entity } = this.#slot(number);
    this.#slots.delete(number);
    this.entities.delete(number);
    this.byId.delete(entity.id);
    entity.active = false;
    this.#emit("deactivate", entity, reason);
  }

  /** @param {wire.Entity[]} states */
  #removeAllBut(states) {
    const next = new Map(states.map((state) => [state.slot, state]));
    for (const [number, { state }] of this.#slots) {
      const after = next.get(number);
      if (after?.id !== state.id || after.prefab !== state.prefab) this.#remove(number, "gone");
    }
  }

  /** @param {wire.Entity} state @param {boolean} snapshot */
  #enter(state, snapshot) {
    const prefab = known(this.schema.prefabs[state.prefab], "prefab");
    const entity = this.#instances.get(state.slot) ?? new Entity(state.slot, prefab);
    if (entity.active && !snapshot) throw new RangeError("it fills a slot that is in use");
    const values = this.wireSchema.prefabs[state.prefab].properties.map((p) => p.initial ?? {});
    const slot = { entity, state: { ...state }, values };
    this.#instances.set(state.slot, entity);
    this.#slots.set(state.slot, slot);
    this.#place(slot);
    if (entity.active) return slot;

    entity.id = BigInt(state.id);
    entity.prefab = prefab;
    entity.name = state.object ? known(this.schema.objects[state.object - 1], "object") : null;
    entity.properties = Object.create(null);
    entity.active = true;
    Object.assign(entity.pose, reportedPose(entity));
    this.entities.set(state.slot, entity);
    this.byId.set(entity.id, entity);
    this.#entered.add(entity);
    return slot;
  }

  /** @param {wire.Assignment} assignment */
  #assign({ slot: number, owner, team }) {
    const slot = this.#slot(number);
    Object.assign(slot.state, { owner, team });
    this.wireSchema.prefabs[slot.state.prefab].properties.forEach((property, index) => {
      if (property.ownerOnly) slot.values[index] = property.initial ?? {};
    });
    return slot;
  }

  /** @param {wire.Delta} delta */
  #move(delta) {
    const { positionStep, angleStep } = this.schema;
    let number = 0;
    this.moved = delta.moveGaps.map((gap, n) => {
      number += gap;
      const slot = this.#slot(number);
      const { state } = slot;
      state.x = Number(state.x) + Number(delta.moveX[n] ?? 0) * positionStep;
      state.y = Number(state.y) + Number(delta.moveY[n] ?? 0) * positionStep;
      state.z = Number(state.z) + Number(delta.moveZ[n] ?? 0) * positionStep;
      state.yaw = (state.yaw + (delta.moveYaw[n] ?? 0) * angleStep) & (UNITS_PER_TURN - 1);
      state.pitch = (state.pitch + (delta.movePitch[n] ?? 0) * angleStep) & (UNITS_PER_TURN - 1);
      this.#place(slot);
      return slot.entity;
    });
  }

  /** @param {Slot} slot */
  #place({ entity, state }) {
    entity.position.x = Number(state.x) / UNITS_PER_METRE;
    entity.position.y = Number(state.y) / UNITS_PER_METRE;
    entity.position.z = Number(state.z) / UNITS_PER_METRE;
    entity.yaw = radians(state.yaw);
    entity.pitch = radians(
      state.pitch > UNITS_PER_TURN / 2 ? state.pitch - UNITS_PER_TURN : state.pitch,
    );
  }

  /**
   * Brings every entity up to date before any listener hears of one.
   * @param {Set<Slot>} changed
   */
  #publish(changed) {
    /** @type {Array<() => void>} */
    const news = [];
    for (const { entity, state, values } of changed) {
      const isNew = this.#entered.has(entity);
      const team = this.teamName(state.team);
      if (isNew) {
        news.push(() => this.#emit("activate", entity, state.activated ? "activated" : "shown"));
      } else if (entity.owner !== state.owner || entity.team !== team) {
        news.push(() => this.#emit("assign", entity));
      }
      entity.owner = state.owner;
      entity.team = team;
      entity.prefab.properties.forEach(({ name, ownerOnly }, index) => {
        if (ownerOnly && state.owner !== this.player) {
          delete entity.properties[name];
          return;
        }
        const old = entity.properties[name];
        const value = fromWire(values[index]);
        if (sameValue(value, old)) return;
        entity.properties[name] = value;
        if (old !== undefined) news.push(() => this.#emit("change", entity, name, value, old));
      });
    }
    for (const tell of news) tell();
  }
}
