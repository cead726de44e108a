export class Prediction {
    /** @param {Rules} rules */
    constructor(rules: Rules);
    /** @param {Entity} entity */
    follows(entity: Entity): boolean;
    /** @param {Input} input Its values are within the controls' ranges. */
    sent(input: Input): void;
    /**
     * @param {Entity | null} entity
     * @param {wire.Own | undefined} own
     * @param {number} nowMs
     * @param {number} pingMs
     */
    reconcile(entity: Entity | null, own: wire.Own | undefined, nowMs: number, pingMs: number): void;
    /** @param {number} nowMs @returns {Pose | null} */
    pose(nowMs: number): Pose | null;
    #private;
}
export type Input = {
    sequence: number;
    sentMs: number;
    values: number[];
};
export type Rules = {
    movement: wire.Movement;
    tickMs: number;
    flushMs: number;
    height: (x: number, z: number) => number | null;
};
import type { Entity } from "./entity.js";
import type * as wire from "./tables.js";
import type { Pose } from "./entity.js";
