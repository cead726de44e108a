/** @template {Record<string, unknown[]>} Events The arguments of each event, by its name. */
export class Emitter {
  /** Lists are replaced and never changed, so a listener may unsubscribe while it is called. */
  #listeners = /** @type {Map<keyof Events, Function[]>} */ (new Map());

  /** @param {Array<keyof Events>} names */
  constructor(names) {
    for (const name of names) this.#listeners.set(name, []);
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(...values: Events[Name]) => void} listener
   * @returns {() => void} What unsubscribes it.
   */
  on(name, listener) {
    const listeners = this.#listeners;
    const before = listeners.get(name);
    if (!before) {
      throw new TypeError(
        `there is no event "${String(name)}", only ${[...listeners.keys()].join(", ")}`,
      );
    }
    listeners.set(name, [...before, listener]);
    return () => {
      listeners.set(name, listeners.get(name)?.filter((each) => each !== listener) ?? []);
    };
  }

  /**
   * A listener's exception is thrown again later, where it cannot leave a frame half applied.
   * @internal
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} values
   */
  emit(name, ...values) {
    for (const listener of this.#listeners.get(name) ?? []) {
      try {
        listener(...values);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
