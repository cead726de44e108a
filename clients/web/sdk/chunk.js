// Decodes terrain chunks, as docs/chunks.md describes them. It imports nothing, so that a worker
// can load it alone.

/**
 * A tree, a rock or the like. `x` and `z` are metres from the chunk's corner.
 * @typedef {object} Prop
 * @property {number} x
 * @property {number} y The height of the ground under it.
 * @property {number} z
 * @property {number} size A factor for its model.
 * @property {number} yaw Radians. 0 faces +X, and a quarter turn faces +Z.
 * @property {number} kind An index into `schema.terrain.props`.
 */

/**
 * Plain data, which `postMessage` can carry.
 * @typedef {object} DecodedChunk
 * @property {number} x The chunk's coordinate. Its corner is at `x * (grid - 1) * cellSize` metres.
 * @property {number} z
 * @property {number} grid Vertices along a side.
 * @property {number} cellSize Metres between vertices.
 * @property {number} heightStep Metres for each unit of a sample.
 * @property {Uint16Array} samples `(grid + 2)²` of them, which `vertexHeight` reads.
 * @property {Uint8Array} materials That of vertex (i, j) is at `j * grid + i`.
 * @property {Prop[]} props
 */

const HEADER_BYTES = 44;
const MAX_BODY_BYTES = 16 << 20;
const MAX_GRID = 1025;
const MAX_PROPS = 65536;
const PROP_BYTES = 8;

/** @param {string} why */
const invalid = (why) => new Error(`invalid chunk: ${why}`);

/** @param {Uint8Array} bytes */
const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** @param {Uint8Array} bytes @param {number} at */
const tagAt = (bytes, at) => String.fromCharCode(...bytes.subarray(at, at + 4));

/**
 * Stops as soon as the stream gives more than the header promised.
 * @param {Uint8Array} packed
 * @param {number} length
 */
async function inflate(packed, length) {
  const stream = new DecompressionStream("deflate");
  const writer = stream.writable.getWriter();
  // The reader gets the same errors.
  writer.write(packed.slice()).catch(() => {});
  writer.close().catch(() => {});

  const reader = stream.readable.getReader();
  const body = new Uint8Array(length);
  let filled = 0;
  for (;;) {
    const { done, value } = await reader.read().catch(() => {
      throw invalid("its body is not a zlib stream");
    });
    if (done) break;
    if (filled + value.length > length) {
      reader.cancel().catch(() => {});
      throw invalid("its body is longer than its header says");
    }
    body.set(value, filled);
    filled += value.length;
  }
  if (filled < length) throw invalid("its body is shorter than its header says");
  return body;
}

/** @param {Uint8Array} body */
function splitLayers(body) {
  const view = viewOf(body);
  /** @type {Map<string, Uint8Array>} */
  const layers = new Map();
  for (let at = 0; at < body.length; ) {
    const end = at + 8 <= body.length ? at + 8 + view.getUint32(at + 4, true) : Infinity;
    if (end > body.length) throw invalid("a layer is cut short");
    const tag = tagAt(body, at);
    if (layers.has(tag)) throw invalid(`it has two ${tag} layers`);
    if (["HGHT", "MATL", "PROP"].includes(tag)) layers.set(tag, body.subarray(at + 8, end));
    at = end;
  }
  return layers;
}

/** @param {Uint8Array} bytes @param {number} side */
function readSamples(bytes, side) {
  const count = side * side;
  const samples = new Uint16Array(count);
  for (let k = 0; k < count; k++) {
    const code = bytes[k] + 256 * bytes[count + k];
    const left = k > 0 ? samples[k - 1] : 0;
    const above = k >= side ? samples[k - side] : 0;
    const corner = k > side ? samples[k - side - 1] : 0;
    samples[k] = left + above - corner + ((code >> 1) ^ -(code & 1));
  }
  return samples;
}

/** @param {DecodedChunk} chunk @param {Uint8Array} bytes */
function readProps(chunk, bytes) {
  const view = viewOf(bytes);
  const unit = ((chunk.grid - 1) * chunk.cellSize) / 65536;
  for (let at = 0; at < bytes.length; at += PROP_BYTES) {
    const x = view.getUint16(at, true) * unit;
    const z = view.getUint16(at + 2, true) * unit;
    const size = view.getUint16(at + 4, true) / 256;
    const yaw = (bytes[at + 6] * Math.PI) / 128;
    chunk.props.push({ x, y: surfaceHeight(chunk, x, z), z, size, yaw, kind: bytes[at + 7] });
  }
}

/**
 * Rejects, with the cause, if the bytes are not a chunk.
 * @param {Uint8Array} data
 * @returns {Promise<DecodedChunk>}
 */
export async function decodeChunk(data) {
  if (data.length < HEADER_BYTES || tagAt(data, 0) !== "RWTC") throw invalid("it has no header");
  const header = viewOf(data);
  const version = header.getUint16(4, true);
  const grid = header.getUint16(6, true);
  const x = Number(header.getBigInt64(8, true));
  const z = Number(header.getBigInt64(16, true));
  const cellSize = header.getFloat64(24, true);
  const heightStep = header.getFloat64(32, true);
  const length = header.getUint32(40, true);
  if (version !== 1) throw invalid(`its version is ${version}, and only 1 is known`);
  if (grid < 2 || grid > MAX_GRID) throw invalid(`its grid is ${grid}`);
  if (!(cellSize > 0 && cellSize < Infinity)) throw invalid(`its cell size is ${cellSize}`);
  if (!(heightStep >= 0 && heightStep < Infinity)) {
    throw invalid(`its height step is ${heightStep}`);
  }
  if (length > MAX_BODY_BYTES) throw invalid("its body is over 16 MiB");

  const layers = splitLayers(await inflate(data.subarray(HEADER_BYTES), length));
  const heights = layers.get("HGHT");
  const materials = layers.get("MATL")?.slice() ?? new Uint8Array(grid * grid);
  const props = layers.get("PROP") ?? new Uint8Array();
  if (heights?.length !== 2 * (grid + 2) ** 2) throw invalid("its heights do not fit its grid");
  if (materials.length !== grid * grid) throw invalid("its materials do not fit its grid");
  if (props.length % PROP_BYTES || props.length > MAX_PROPS * PROP_BYTES) {
    throw invalid("its props have the wrong length");
  }

  const samples = readSamples(heights, grid + 2);
  /** @type {DecodedChunk} */
  const chunk = { x, z, grid, cellSize, heightStep, samples, materials, props: [] };
  readProps(chunk, props);
  return chunk;
}

/**
 * The height of vertex (i, j), in metres. Each runs from -1 to `grid`: the ends are the apron,
 * which is there for normals.
 * @param {DecodedChunk} chunk
 * @param {number} i
 * @param {number} j
 */
export function vertexHeight(chunk, i, j) {
  return (chunk.samples[(j + 1) * (chunk.grid + 2) + i + 1] - 32768) * chunk.heightStep;
}

/**
 * The height of the chunk's triangles at a point, given in metres from its corner.
 * @param {DecodedChunk} chunk
 * @param {number} x
 * @param {number} z
 */
export function surfaceHeight(chunk, x, z) {
  /** @param {number} metres */
  const cell = (metres) =>
    Math.max(0, Math.min(chunk.grid - 2, Math.floor(metres / chunk.cellSize)));
  const i = cell(x);
  const j = cell(z);
  const u = x / chunk.cellSize - i;
  const v = z / chunk.cellSize - j;
  const east = vertexHeight(chunk, i + 1, j);
  const south = vertexHeight(chunk, i, j + 1);
  if (u + v <= 1) return (1 - u - v) * vertexHeight(chunk, i, j) + u * east + v * south;
  return (u + v - 1) * vertexHeight(chunk, i + 1, j + 1) + (1 - v) * east + (1 - u) * south;
}
