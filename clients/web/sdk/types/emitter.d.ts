/** @template {Record<string, unknown[]>} Events The arguments of each event, by its name. */
export class Emitter<Events extends Record<string, unknown[]>> {
    /** @param {Array<keyof Events>} names */
    constructor(names: Array<keyof Events>);
    /**
     * @template {keyof Events} Name
     * @param {Name} name
     * @param {(...values: Events[Name]) => void} listener
     * @returns {() => void} What unsubscribes it.
     */
    on<Name extends keyof Events>(name: Name, listener: (...values: Events[Name]) => void): () => void;
    /**
     * A listener's exception is thrown again later, where it cannot leave a frame half applied.
     * @internal
     * @template {keyof Events} Name
     * @param {Name} name
     * @param {Events[Name]} values
     */
    emit<Name extends keyof Events>(name: Name, ...values: Events[Name]): void;
    #private;
}
