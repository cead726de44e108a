// Draws a room's entities, from its schema and the pack's look.

import * as THREE from "../../three.js";
import { fill } from "../text.js";
import { Bars } from "./bars.js";
import { Bursts } from "./bursts.js";
import { colorFor } from "./colors.js";
import { designOf } from "./design.js";
import { Figure } from "./figure.js";
import { Labels } from "./labels.js";
import { Painter } from "./painter.js";

/**
 * @typedef {import("../../../sdk/roomwire.js").Entity} Entity
 * @typedef {import("../../../sdk/roomwire.js").Room} Room
 * @typedef {import("./design.js").Design} Design
 * @typedef {{text?: string, burst?: {color?: string, radius?: number}}} EventLook
 * @typedef {object} Look
 * @property {Record<string, string>} [teams]
 * @property {Record<string, import("./design.js").PrefabLook>} [prefabs]
 * @property {Record<string, {events?: Record<string, EventLook>}>} [rooms]
 */

const BURST = { color: "#ffffff", radius: 3 };
/** Bars and labels show this many metres beyond what the camera looks at. */
const SIGN_RANGE = 100;
const overhead = new THREE.Vector3();

/**
 * A pack may call something "constructor".
 * @template T
 * @param {Record<string, T> | undefined} table
 * @param {string} name
 */
function entry(table, name) {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}

export class Figures {
  /** Figures made for a new slot, activations that found their slot's figure, and those in play. */
  stats = { made: 0, reused: 0, active: 0 };

  #stage;
  #room;
  #look;
  #group = new THREE.Group();
  #painter;
  #bars = new Bars(this.#group);
  #labels = new Labels(this.#group);
  #bursts = new Bursts();
  /** @type {Map<number, Figure>} By slot, in play or not. */
  #pool = new Map();
  /** @type {Map<Entity, Figure>} */
  #active = new Map();
  /** @type {Map<string, Design>} */
  #designs = new Map();
  #unsubscribers;

  /**
   * It draws one version of a pack: make another when the room's schema changes.
   * @param {import("../scene/stage.js").Stage} stage
   * @param {import("./painter.js").Models} loader
   * @param {Room} room
   * @param {Look} look
   * @param {string} assetsUrl
   */
  constructor(stage, loader, room, look, assetsUrl) {
    this.#stage = stage;
    this.#room = room;
    this.#look = look;
    this.#painter = new Painter(this.#group, loader, assetsUrl);
    stage.scene.add(this.#group);

    // All at once, or the first arrow would be gone before its model came.
    for (const { parts = [] } of Object.values(look.prefabs ?? {})) {
      for (const { model } of parts) if (model) this.#painter.load(model);
    }
    for (const entity of room.entities.values()) if (entity.active) this.#activate(entity);
    this.#unsubscribers = [
      room.on("activate", (entity) => this.#activate(entity)),
      room.on("event", ({ name, entity }) => this.#burst(name, entity)),
    ];
  }

  /** The texts of the labels in the last frame. */
  get labels() {
    return this.#labels.texts;
  }

  /**
   * Call it after `room.update` and `stage.focus`, and before `stage.render`.
   * @param {number} dt Seconds since the last frame.
   */
  frame(dt) {
    const { origin, focused, camera, renderer } = this.#stage;
    const range = this.#above(focused, 0).distanceTo(camera.position) + SIGN_RANGE;
    const now = { roomS: this.#room.timeMs / 1000, utcS: Date.now() / 1000 };
    for (const [entity, figure] of this.#active) {
      // Not at "deactivate", which comes while an arrow is still drawn on its way.
      if (!entity.visible) {
        this.#deactivate(entity);
        continue;
      }
      const owner = this.#room.players.get(entity.owner);
      const design = this.#design(entity, owner?.entity === entity.id);
      figure.advance(entity, design, dt);
      figure.draw(entity, this.#painter, origin, this.#colorOf);

      const distance = this.#above(entity.pose, 0).distanceTo(camera.position);
      if (distance > range) continue;
      const { bar, label } = design;
      if (bar && figure.fullness > 0) {
        this.#bars.draw(this.#above(entity.pose, bar.height), figure.fullness, bar.width);
      }
      if (label) {
        const text = label.text
          ? fill(label.text, (name) => entity.properties[name], now)
          : owner?.name;
        if (text) this.#labels.draw(this.#above(entity.pose, label.height), text, distance);
      }
    }
    this.#bursts.draw(this.#painter, origin, dt);
    this.#painter.flush();
    this.#bars.flush();
    this.#labels.flush(camera, renderer.domElement.clientHeight);
  }

  dispose() {
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
    this.#stage.scene.remove(this.#group);
    this.#painter.dispose();
    this.#bars.dispose();
    this.#labels.dispose();
    this.#pool.clear();
    this.#active.clear();
    this.stats.active = 0;
  }

  /** @param {Entity} entity */
  #activate(entity) {
    const pooled = this.#pool.get(entity.slot);
    const figure = pooled ?? new Figure();
    this.stats[pooled ? "reused" : "made"]++;
    figure.reset();
    this.#pool.set(entity.slot, figure);
    this.stats.active = this.#active.set(entity, figure).size;
  }

  /** @param {Entity} entity */
  #deactivate(entity) {
    this.#active.delete(entity);
    this.stats.active = this.#active.size;
  }

  /**
   * @param {string} event
   * @param {Entity | null} entity
   */
  #burst(event, entity) {
    const burst = entry(entry(this.#look.rooms, this.#room.kind)?.events, event)?.burst;
    if (!burst || !entity) return;
    const { color, radius } = { ...BURST, ...burst };
    this.#bursts.add(entity.pose, this.#colorOf(color, entity), radius);
  }

  /**
   * @param {Entity} entity
   * @param {boolean} player
   */
  #design({ prefab, team, owner, name }, player) {
    const sided = Boolean(team || owner);
    const key = `${player} ${sided} ${prefab.name} ${name ?? ""}`;
    let design = this.#designs.get(key);
    if (!design) {
      design = designOf(prefab, entry(this.#look.prefabs, prefab.name), { player, sided, name });
      this.#designs.set(key, design);
    }
    return design;
  }

  /** @type {(color: unknown, entity: Entity) => string} */
  #colorOf = (color, entity) => colorFor(this.#look, this.#room.schema, color, entity);

  /**
   * From the world to the scene. The result is good until the next call.
   * @param {{x: number, y: number, z: number}} point
   * @param {number} height
   */
  #above({ x, y, z }, height) {
    const { origin } = this.#stage;
    return overhead.set(x - origin.x, y + height, z - origin.z);
  }
}
