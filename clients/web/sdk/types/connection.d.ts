/** @returns {Promise<SocketClass>} */
export function defaultSocketClass(): Promise<SocketClass>;
export class Connection {
    /**
     * @param {Socket} socket
     * @param {string} url
     * @param {Partial<wire.Hello>} hello
     * @param {number} timeoutMs
     * @param {Handlers} handlers
     */
    constructor(socket: Socket, url: string, hello: Partial<wire.Hello>, timeoutMs: number, handlers: Handlers);
    /** Why it is closed. @type {RoomwireError | null} */
    error: RoomwireError | null;
    welcome: Promise<wire.ServerFrame>;
    /** @param {Record<string, object>} frame */
    send(frame: Record<string, object>): void;
    /**
     * Resolves to the first frame that has the field `answer`.
     * @param {Record<string, object>} frame
     * @param {keyof wire.ServerFrame} answer
     */
    ask(frame: Record<string, object>, answer: keyof wire.ServerFrame): Promise<wire.ServerFrame>;
    /** @param {RoomwireError} error @param {boolean} [broken] There is no use in saying goodbye. */
    close(error: RoomwireError, broken?: boolean): void;
    #private;
}
/**
 * The part of the standard WebSocket that is used, which the package `ws` has too.
 */
export type Socket = {
    binaryType: string;
    send: (data: any) => void;
    close: () => void;
    terminate?: (() => void) | undefined;
    addEventListener: (type: any, listener: (event: any) => void) => void;
};
export type SocketClass = new (url: string) => Socket;
export type Handlers = {
    /**
     * It may throw, which closes.
     */
    frame: (frame: wire.ServerFrame, bytes: number) => void;
    closed: (error: RoomwireError) => void;
};
import { RoomwireError } from "./errors.js";
import type * as wire from "./tables.js";
