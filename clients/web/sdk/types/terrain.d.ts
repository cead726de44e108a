export class Terrain {
    /** @param {boolean} decodes @param {Emit} emit */
    constructor(decodes: boolean, emit: Emit);
    /** The chunks that the client should hold, nearest first. @type {Coordinate[]} */
    window: Coordinate[];
    /** Those between their `chunk` and their `unload`, by "x,z". @type {Map<string, Chunk>} */
    chunks: Map<string, Chunk>;
    /**
     * The height of the ground in metres, or null if no decoded chunk is there.
     * @param {number} x
     * @param {number} z
     */
    height(x: number, z: number): number | null;
    /**
     * Takes a chunk that was decoded elsewhere, such as in a worker, unless it has been unloaded.
     * @param {DecodedChunk} decoded
     */
    put(decoded: DecodedChunk): void;
    /** @internal @param {wire.Terrain} terrain */
    apply({ window, chunks }: wire.Terrain): void;
    /** @internal @param {Coordinate[]} window */
    setWindow(window: Coordinate[]): void;
    #private;
}
export type Coordinate = {
    x: number;
    z: number;
};
export type Chunk = {
    x: number;
    z: number;
    data: Uint8Array;
    decoded: DecodedChunk | null;
};
export type TerrainEvents = {
    window: [coordinates: Coordinate[]];
    chunk: [chunk: Chunk];
    unload: [chunk: Chunk];
    error: [error: Error];
};
export type Emit = <N extends keyof TerrainEvents>(name: N, ...values: TerrainEvents[N]) => void;
import type { DecodedChunk } from "./chunk.js";
import type * as wire from "./tables.js";
