/**
 * Throws a RangeError if the bytes are not such a message.
 * @param {string} type
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function decode(type: string, bytes: Uint8Array): any;
/**
 * @param {string} messageType
 * @param {Record<string, any>} message It may leave out any field.
 * @returns {Uint8Array}
 */
export function encode(messageType: string, message: Record<string, any>): Uint8Array;
export function textOf(bytes: Uint8Array): string;
export function bytesOf(text: string): Uint8Array;
export type Coder = {
    wire: number;
    zero: unknown;
    read: (reader: Reader) => unknown;
    write: (out: number[], value: any) => void;
};
declare class Reader {
    /** @param {Uint8Array} bytes */
    constructor(bytes: Uint8Array);
    bytes: Uint8Array<ArrayBufferLike>;
    view: DataView<ArrayBufferLike>;
    at: number;
    end: number;
    /** Moves past this many bytes, and returns where they start. @param {number} count */
    take(count: number): number;
    varint(): number | bigint;
    zigzag(): number | bigint;
    delimited(): Uint8Array<ArrayBufferLike>;
    /** Confines reading to the delimited field that comes next, and returns the end to restore. */
    enter(): number;
    /** @param {number} wire */
    skip(wire: number): void;
}
export {};
