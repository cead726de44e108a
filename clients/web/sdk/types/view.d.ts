/** @template T @param {T | undefined} found @param {string} what */
export function known<T>(found: T | undefined, what: string): T & ({} | null);
export class View {
    /** @param {wire.Schema} schema @param {number} player @param {Emit} emit */
    constructor(schema: wire.Schema, player: number, emit: Emit);
    /** The active ones, by slot. @type {Map<number, Entity>} */
    entities: Map<number, Entity>;
    /** @type {Map<bigint, Entity>} */
    byId: Map<bigint, Entity>;
    /** Those that the last delta moved. @type {Entity[]} */
    moved: Entity[];
    /** True while it stands still, waiting for a snapshot. */
    stale: boolean;
    tick: number;
    timeMs: number;
    wireSchema: wire.Schema;
    schema: import("./schema.js").Schema;
    player: number;
    /** Empties the view, since any index may mean something else now. @param {wire.Schema} schema */
    replaceSchema(schema: wire.Schema): void;
    clear(): void;
    /**
     * Returns whether the delta applied. Throws a RangeError if it makes no sense.
     * @param {wire.Delta} delta
     * @param {wire.Own | undefined} own
     */
    apply(delta: wire.Delta, own: wire.Own | undefined): boolean;
    hash(): number;
    /** @param {number} team */
    teamName(team: number): string | null;
    #private;
}
export type ViewEvents = {
    activate: [entity: Entity, reason: "activated" | "shown"];
    deactivate: [entity: Entity, reason: "released" | "hidden" | "gone"];
    assign: [entity: Entity];
    change: [entity: Entity, name: string, value: Value, old: Value];
};
export type Emit = <N extends keyof ViewEvents>(name: N, ...values: ViewEvents[N]) => void;
/**
 * An entity as the wire has it, which is what the hash covers.
 */
export type Slot = {
    entity: Entity;
    state: wire.Entity;
    values: wire.Value[];
};
import { Entity } from "./entity.js";
import type * as wire from "./tables.js";
import type { Value } from "./values.js";
