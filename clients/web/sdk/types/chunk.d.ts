/**
 * Rejects, with the cause, if the bytes are not a chunk.
 * @param {Uint8Array} data
 * @returns {Promise<DecodedChunk>}
 */
export function decodeChunk(data: Uint8Array): Promise<DecodedChunk>;
/**
 * The height of vertex (i, j), in metres. Each runs from -1 to `grid`: the ends are the apron,
 * which is there for normals.
 * @param {DecodedChunk} chunk
 * @param {number} i
 * @param {number} j
 */
export function vertexHeight(chunk: DecodedChunk, i: number, j: number): number;
/**
 * The height of the chunk's triangles at a point, given in metres from its corner.
 * @param {DecodedChunk} chunk
 * @param {number} x
 * @param {number} z
 */
export function surfaceHeight(chunk: DecodedChunk, x: number, z: number): number;
/**
 * A tree, a rock or the like. `x` and `z` are metres from the chunk's corner.
 */
export type Prop = {
    x: number;
    /**
     * The height of the ground under it.
     */
    y: number;
    z: number;
    /**
     * A factor for its model.
     */
    size: number;
    /**
     * Radians. 0 faces +X, and a quarter turn faces +Z.
     */
    yaw: number;
    /**
     * An index into `schema.terrain.props`.
     */
    kind: number;
};
/**
 * Plain data, which `postMessage` can carry.
 */
export type DecodedChunk = {
    /**
     * The chunk's coordinate. Its corner is at `x * (grid - 1) * cellSize` metres.
     */
    x: number;
    z: number;
    /**
     * Vertices along a side.
     */
    grid: number;
    /**
     * Metres between vertices.
     */
    cellSize: number;
    /**
     * Metres for each unit of a sample.
     */
    heightStep: number;
    /**
     * `(grid + 2)²` of them, which `vertexHeight` reads.
     */
    samples: Uint16Array;
    /**
     * That of vertex (i, j) is at `j * grid + i`.
     */
    materials: Uint8Array;
    props: Prop[];
};
