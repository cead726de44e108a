// Commands that await their replies, and the numbering and resending of durable ones.

import { encode } from "./codec.js";
import { RoomwireError } from "./errors.js";
import { named } from "./schema.js";
import { fromWire, toWire } from "./values.js";

/** @import * as wire from "./tables.js" */
/** @import { Value } from "./values.js" */
/**
 * @typedef {object} Pending
 * @property {Partial<wire.Command>} command
 * @property {(value: Value) => void} resolve
 * @property {(error: Error) => void} reject
 */

/** A room keeps the replies to this many durable commands. Further ones wait their turn here. */
const DURABLE_WINDOW = 64;
const RESEND_MS = 100;
/** A frame's limit, less room for the command's numbers. A larger one would close the socket. */
const COMMAND_BYTES_MAX = 65536 - 32;

/**
 * @param {wire.CommandType} type
 * @param {Record<string, unknown>} given
 * @returns {Partial<wire.Command>}
 */
export function buildCommand(type, given) {
  for (const name of Object.keys(given))
    named(type.arguments, name, `argument of ${type.name} called`);
  const values = type.arguments.map(({ name, type: valueType, defaultValue }) => {
    const what = `the argument "${name}" of ${type.name}`;
    const value = Object.hasOwn(given, name) ? given[name] : undefined;
    if (value !== undefined) return toWire(value, valueType, what);
    if (!defaultValue) throw new TypeError(`${what} is missing`);
    return defaultValue;
  });
  const command = { type: type.id, arguments: values };
  if (encode("Command", command).length > COMMAND_BYTES_MAX) {
    throw new RoomwireError("TOO_LARGE", `the arguments of ${type.name} are over 64 KiB`);
  }
  return command;
}

export class Commands {
  /** By id. @type {Map<number, Pending>} */
  #plain = new Map();
  /** Those that have a number, by id and so in order. @type {Map<number, Pending>} */
  #durable = new Map();
  /** Durable ones that have no number yet. @type {Pending[]} */
  #waiting = [];
  #lastDurable = 0;
  #online = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #resendTimer;
  #send;
  #nextId;

  /**
   * @param {(command: Partial<wire.Command>) => void} send
   * @param {() => number} nextId Counts across rooms, so that a late reply finds no command.
   */
  constructor(send, nextId) {
    this.#send = send;
    this.#nextId = nextId;
  }

  /** @param {Partial<wire.Command>} command @param {boolean} durable @returns {Promise<Value>} */
  issue(command, durable) {
    return new Promise((resolve, reject) => {
      const pending = { command, resolve, reject };
      if (durable) {
        this.#waiting.push(pending);
        this.#sendWaiting();
      } else if (this.#online) {
        this.#start(this.#plain, pending);
      } else {
        reject(
          new RoomwireError("DISCONNECTED", "there is no connection: the command was not sent"),
        );
      }
    });
  }

  /** The client has a seat, on a new socket or for the first time. @param {number} lastDurable */
  online(lastDurable) {
    this.#online = true;
    // Another client of the account may have used numbers meanwhile.
    if (this.#durable.size === 0 || lastDurable > this.#lastDurable)
      this.#lastDurable = lastDurable;
    this.#resend();
    this.#sendWaiting();
  }

  offline() {
    this.#online = false;
    clearTimeout(this.#resendTimer);
    this.#resendTimer = undefined;
    this.#fail(this.#plain, "the connection was lost");
  }

  /** @param {string} why */
  end(why) {
    this.#fail(this.#plain, why);
    this.#fail(this.#durable, why);
    this.offline();
    for (const { reject } of this.#waiting.splice(0)) {
      reject(new RoomwireError("NOT_IN_ROOM", `${why}: the command was not sent`));
    }
  }

  /** @param {wire.Reply} reply */
  settle({ id, outcome, message, value, lastDurable }) {
    const from = this.#durable.has(Number(id)) ? this.#durable : this.#plain;
    const pending = from.get(Number(id));
    if (!pending) return; // The second answer to a command that was sent twice.

    if (from === this.#durable && (outcome === "BUSY" || outcome === "OUT_OF_ORDER")) {
      const [oldest] = from.values();
      if (outcome === "BUSY" || Number(oldest.command.durableSequence) <= Number(lastDurable) + 1) {
        this.#resendTimer ??= setTimeout(() => this.#resend(), RESEND_MS);
        return;
      }
      // The room waits for a number that this client no longer holds, so none of these applies.
      for (const { reject } of from.values()) reject(new RoomwireError(outcome, message));
      from.clear();
      this.#lastDurable = Number(lastDurable);
    } else {
      from.delete(Number(id));
      if (outcome === "DONE") pending.resolve(fromWire(value));
      else pending.reject(new RoomwireError(outcome, message));
    }
    this.#sendWaiting();
  }

  /** @param {Map<number, Pending>} into @param {Pending} pending */
  #start(into, pending) {
    const id = this.#nextId();
    pending.command.id = id;
    into.set(id, pending);
    this.#send(pending.command);
  }

  #sendWaiting() {
    while (this.#online) {
      // The window is a span of numbers, since replies may come in any order.
      const [oldest] = this.#durable.values();
      const next = this.#lastDurable + 1;
      if (oldest && next - Number(oldest.command.durableSequence) >= DURABLE_WINDOW) return;
      const pending = this.#waiting.shift();
      if (!pending) return;
      pending.command.durableSequence = this.#lastDurable = next;
      this.#start(this.#durable, pending);
    }
  }

  #resend() {
    this.#resendTimer = undefined;
    for (const { command } of this.#durable.values()) this.#send(command);
  }

  /** @param {Map<number, Pending>} commands @param {string} why */
  #fail(commands, why) {
    for (const { reject } of commands.values()) {
      reject(new RoomwireError("UNKNOWN", `${why}: the command may have run`));
    }
    commands.clear();
  }
}
