/**
 * @param {wire.CommandType} type
 * @param {Record<string, unknown>} given
 * @returns {Partial<wire.Command>}
 */
export function buildCommand(type: wire.CommandType, given: Record<string, unknown>): Partial<wire.Command>;
export class Commands {
    /**
     * @param {(command: Partial<wire.Command>) => void} send
     * @param {() => number} nextId Counts across rooms, so that a late reply finds no command.
     */
    constructor(send: (command: Partial<wire.Command>) => void, nextId: () => number);
    /** @param {Partial<wire.Command>} command @param {boolean} durable @returns {Promise<Value>} */
    issue(command: Partial<wire.Command>, durable: boolean): Promise<Value>;
    /** The client has a seat, on a new socket or for the first time. @param {number} lastDurable */
    online(lastDurable: number): void;
    offline(): void;
    /** @param {string} why */
    end(why: string): void;
    /** @param {wire.Reply} reply */
    settle({ id, outcome, message, value, lastDurable }: wire.Reply): void;
    #private;
}
export type Pending = {
    command: Partial<wire.Command>;
    resolve: (value: Value) => void;
    reject: (error: Error) => void;
};
import type * as wire from "./tables.js";
import type { Value } from "./values.js";
