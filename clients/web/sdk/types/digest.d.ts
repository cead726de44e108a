/** @param {wire.Entity} entity */
export function entityDigest({ slot, id, prefab, owner, team, x, y, z, yaw, pitch }: wire.Entity): number;
/** @param {number} slot @param {number} index @param {wire.Value} value */
export function propertyDigest(slot: number, index: number, value: wire.Value): number;
import type * as wire from "./tables.js";
