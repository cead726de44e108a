#include "terrain/chunk.h"

#include "base/assert.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum {
    VERSION = 1,
    AT_VERSION = 4,
    AT_GRID = 6,
    AT_X = 8,
    AT_Z = 16,
    AT_CELL = 24,
    AT_HEIGHT_STEP = 32,
    AT_LENGTH = 40,
    HEADER_BYTES = 44,
};

static const uint8_t magic[] = {'R', 'W', 'T', 'C'};

static void put_integer(uint8_t *at, size_t size, uint64_t value) {
    for (size_t i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static uint64_t get_integer(const uint8_t *at, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)at[i] << 8 * i;
    return value;
}

static void put_double(uint8_t *at, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_integer(at, sizeof bits, bits);
}

static double get_double(const uint8_t *at) {
    uint64_t bits = get_integer(at, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Continues the plane through the three neighbours that come before a sample. */
static int predict(const uint16_t *sample, size_t side, size_t column, size_t row) {
    int left = column ? sample[-1] : 0;
    int above = row ? *(sample - side) : 0;
    int above_left = column && row ? *(sample - side - 1) : 0;
    return left + above - above_left;
}

/* Residuals are small, so the plane of their high bytes is nearly all zeroes. */
static void split_planes(const uint16_t *samples, size_t side, uint8_t *planes) {
    for (size_t row = 0, k = 0; row < side; row++) {
        for (size_t column = 0; column < side; column++, k++) {
            uint16_t residual = (uint16_t)(samples[k] - predict(&samples[k], side, column, row));
            uint16_t code = (uint16_t)((residual << 1) ^ -(residual >> 15));
            planes[k] = (uint8_t)code;
            planes[side * side + k] = (uint8_t)(code >> 8);
        }
    }
}

static void join_planes(const uint8_t *planes, size_t side, uint16_t *samples) {
    for (size_t row = 0, k = 0; row < side; row++) {
        for (size_t column = 0; column < side; column++, k++) {
            int code = planes[k] | planes[side * side + k] << 8;
            int residual = (code >> 1) ^ -(code & 1);
            samples[k] = (uint16_t)(predict(&samples[k], side, column, row) + residual);
        }
    }
}

/* Residuals repeat only as runs, so a search for other matches would cost time and find nothing.
 * Each plane gets blocks, and so Huffman codes, of its own. */
static size_t deflate_planes(uint8_t *planes, size_t plane_bytes, uint8_t *out, size_t out_bytes) {
    enum {
        MEMORY_LEVEL = 8
    };
    z_stream stream = {.next_in = planes, .next_out = out, .avail_out = (uInt)out_bytes};
    int status = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MEMORY_LEVEL, Z_RLE);
    RW_ASSERT(status == Z_OK);
    stream.avail_in = (uInt)plane_bytes;
    status = deflate(&stream, Z_BLOCK);
    RW_ASSERT(status == Z_OK && stream.avail_in == 0);
    stream.avail_in = (uInt)plane_bytes;
    status = deflate(&stream, Z_FINISH);
    RW_ASSERT(status == Z_STREAM_END);
    deflateEnd(&stream);
    return out_bytes - stream.avail_out;
}

rw_bytes rw_chunk_encode(const rw_chunk *chunk, rw_arena *arena) {
    size_t side = chunk->grid + 2;
    size_t count = side * side;
    uint8_t *planes = rw_arena_alloc(arena, 2, count);
    split_planes(chunk->samples, side, planes);

    size_t bound = 2 * compressBound(count);
    uint8_t *out = rw_arena_alloc(arena, HEADER_BYTES + bound, 1);
    size_t length = deflate_planes(planes, count, out + HEADER_BYTES, bound);
    memcpy(out, magic, sizeof magic);
    put_integer(out + AT_VERSION, 2, VERSION);
    put_integer(out + AT_GRID, 2, chunk->grid);
    put_integer(out + AT_X, 8, (uint64_t)chunk->x);
    put_integer(out + AT_Z, 8, (uint64_t)chunk->z);
    put_double(out + AT_CELL, chunk->cell_m);
    put_double(out + AT_HEIGHT_STEP, chunk->height_step_m);
    put_integer(out + AT_LENGTH, 4, length);
    return (rw_bytes){out, HEADER_BYTES + length};
}

static const char *read_header(rw_bytes bytes, rw_chunk *chunk, rw_bytes *stream) {
    const uint8_t *in = bytes.data;
    if (bytes.length < HEADER_BYTES || memcmp(in, magic, sizeof magic) != 0)
        return "the bytes do not start with a chunk's header";
    if (get_integer(in + AT_VERSION, 2) != VERSION)
        return "the chunk's version is not 1";
    *chunk = (rw_chunk){.x = (int64_t)get_integer(in + AT_X, 8),
                        .z = (int64_t)get_integer(in + AT_Z, 8),
                        .grid = (uint32_t)get_integer(in + AT_GRID, 2),
                        .cell_m = get_double(in + AT_CELL),
                        .height_step_m = get_double(in + AT_HEIGHT_STEP)};
    *stream = (rw_bytes){in + HEADER_BYTES, get_integer(in + AT_LENGTH, 4)};
    if (chunk->grid < RW_CHUNK_GRID_MIN || chunk->grid > RW_CHUNK_GRID_MAX)
        return "the chunk's grid is not from 2 to 1025";
    if (!isfinite(chunk->cell_m) || chunk->cell_m <= 0)
        return "the chunk's cell size is not a positive number";
    if (!isfinite(chunk->height_step_m) || chunk->height_step_m < 0)
        return "the chunk's height step is negative or not finite";
    return stream->length > bytes.length - HEADER_BYTES ? "the chunk is cut short" : NULL;
}

const char *rw_chunk_decode(rw_bytes bytes, rw_arena *arena, rw_chunk *chunk) {
    rw_bytes stream;
    const char *problem = read_header(bytes, chunk, &stream);
    if (problem)
        return problem;

    size_t side = chunk->grid + 2;
    uLongf length = 2 * side * side;
    uint8_t *planes = rw_arena_alloc(arena, length, 1);
    if (uncompress(planes, &length, stream.data, stream.length) != Z_OK ||
        length != 2 * side * side)
        return "the chunk's samples are corrupt, or do not fill its grid";
    uint16_t *samples = RW_ARENA_NEW(arena, uint16_t, side * side);
    join_planes(planes, side, samples);
    chunk->samples = samples;
    return NULL;
}

double rw_chunk_height(const rw_chunk *chunk, int i, int j) {
    int side = (int)chunk->grid + 2;
    RW_ASSERT(i >= -1 && i < side - 1 && j >= -1 && j < side - 1);
    return (chunk->samples[(j + 1) * side + i + 1] - RW_CHUNK_SAMPLE_ZERO) * chunk->height_step_m;
}

rw_prop_pose rw_chunk_prop(const rw_chunk *chunk, const rw_prop *prop) {
    double cells = chunk->grid - 1;
    double column = prop->x * cells / RW_PROP_STEPS_PER_SIDE;
    double row = prop->z * cells / RW_PROP_STEPS_PER_SIDE;
    int i = (int)column;
    int j = (int)row;
    double u = column - i;
    double v = row - j;
    double east = rw_chunk_height(chunk, i + 1, j);
    double south = rw_chunk_height(chunk, i, j + 1);
    double y = u + v <= 1
                   ? (1 - u - v) * rw_chunk_height(chunk, i, j) + u * east + v * south
                   : (u + v - 1) * rw_chunk_height(chunk, i + 1, j + 1) + (1 - v) * east +
                         (1 - u) * south;
    return (rw_prop_pose){.x = ((double)chunk->x * cells + column) * chunk->cell_m,
                          .y = y,
                          .z = ((double)chunk->z * cells + row) * chunk->cell_m,
                          .size = (double)prop->size / RW_PROP_STEPS_PER_SIZE,
                          .yaw = prop->yaw * (2 * M_PI / RW_PROP_STEPS_PER_TURN)};
}
