export class Interpolation {
    /**
     * @param {number} roomMs
     * @param {number} nowMs
     * @param {Iterable<Entity>} entities All of a snapshot.
     */
    restart(roomMs: number, nowMs: number, entities: Iterable<Entity>): void;
    /** Forgets whatever had the slot before. @param {Entity} entity @param {number} roomMs */
    start(entity: Entity, roomMs: number): void;
    /** @param {Entity} entity */
    stop(entity: Entity): void;
    /** Stops it if it is drawn at the last of its poses. @param {Entity} entity */
    finish(entity: Entity): void;
    /**
     * @param {number} roomMs
     * @param {number} nowMs
     * @param {Entity[]} moved
     * @param {number} delayMs
     */
    record(roomMs: number, nowMs: number, moved: Entity[], delayMs: number): void;
    /**
     * Sets every entity's pose.
     * @param {number} nowMs
     * @param {number} delayMs
     * @param {number} teleportSpeed
     */
    update(nowMs: number, delayMs: number, teleportSpeed: number): void;
    #private;
}
export type Sample = Pose & {
    ms: number;
};
import type { Entity } from "./entity.js";
import type { Pose } from "./entity.js";
