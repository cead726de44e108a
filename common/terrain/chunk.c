#include "terrain/chunk.h"

#include "base/assert.h"
#include "terrain/deflate.h"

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
    AT_BODY_BYTES = 40,
    HEADER_BYTES = 44,
    BODY_BYTES_MAX = 16 << 20,

    TAG_BYTES = 4,
    LAYER_HEADER_BYTES = 8,
    PROP_BYTES = 8,
    BLOCK = 32, /* samples predicted at once: a fixed count lets the compiler use vectors */
};

typedef enum {
    HEIGHTS,
    MATERIALS,
    PROPS,
    LAYERS,
} layer;

static const char *const tags[LAYERS] = {"HGHT", "MATL", "PROP"};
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

/* Continues the plane through the three neighbours that come before a sample. `side + 1` zeroes
 * must come before the first. */
static inline int predict(const uint16_t *sample, size_t side) {
    return sample[-1] + *(sample - side) - *(sample - side - 1);
}

/* Room for the samples, between the zeroes that predict() needs and a block of slack. */
static uint16_t *new_samples(size_t side, rw_arena *arena) {
    return RW_ARENA_NEW(arena, uint16_t, side + 1 + side * side + BLOCK) + side + 1;
}

static void split_block(const uint16_t *restrict samples, size_t side, uint8_t *restrict low,
                        uint8_t *restrict high) {
    for (size_t k = 0; k < BLOCK; k++) {
        uint16_t residual = (uint16_t)(samples[k] - predict(&samples[k], side));
        uint16_t code = (uint16_t)((residual << 1) ^ -(residual >> 15));
        low[k] = (uint8_t)code;
        high[k] = (uint8_t)(code >> 8);
    }
}

/* Residuals are small, so the plane of their high bytes is nearly all zeroes. Each plane needs a
 * block of slack. */
static void split_planes(const rw_chunk *chunk, uint8_t *low, uint8_t *high, rw_arena *arena) {
    size_t side = chunk->grid + 2;
    uint16_t *samples = new_samples(side, arena);
    memcpy(samples, chunk->samples, side * side * sizeof *samples);
    for (size_t k = 0; k < side * side; k += BLOCK)
        split_block(samples + k, side, low + k, high + k);
}

static const uint16_t *join_planes(const uint8_t *planes, size_t side, rw_arena *arena) {
    uint16_t *samples = new_samples(side, arena);
    for (size_t k = 0; k < side * side; k++) {
        int code = planes[k] | planes[side * side + k] << 8;
        samples[k] = (uint16_t)(predict(&samples[k], side) + ((code >> 1) ^ -(code & 1)));
    }
    return samples;
}

static void put_prop(uint8_t *at, const rw_prop *prop) {
    put_integer(at, 2, prop->x);
    put_integer(at + 2, 2, prop->z);
    put_integer(at + 4, 2, prop->size);
    at[6] = prop->yaw;
    at[7] = prop->kind;
}

static rw_prop get_prop(const uint8_t *at) {
    return (rw_prop){.x = (uint16_t)get_integer(at, 2),
                     .z = (uint16_t)get_integer(at + 2, 2),
                     .size = (uint16_t)get_integer(at + 4, 2),
                     .yaw = at[6],
                     .kind = at[7]};
}

/* The body before it is compressed, in parts whose bytes are alike. */
typedef struct {
    rw_bytes parts[LAYERS + 1];
    size_t count;
} body;

/* Starts a layer with a part that holds `part_bytes` of it. Returns those, and a block of slack. */
static uint8_t *add_layer(body *self, layer which, size_t layer_bytes, size_t part_bytes,
                          rw_arena *arena) {
    uint8_t *part = rw_arena_alloc(arena, LAYER_HEADER_BYTES + part_bytes + BLOCK, 1);
    memcpy(part, tags[which], TAG_BYTES);
    put_integer(part + TAG_BYTES, 4, layer_bytes);
    self->parts[self->count++] = (rw_bytes){part, LAYER_HEADER_BYTES + part_bytes};
    return part + LAYER_HEADER_BYTES;
}

static body make_body(const rw_chunk *chunk, rw_arena *arena) {
    body self = {0};
    size_t count = (size_t)(chunk->grid + 2) * (chunk->grid + 2);
    uint8_t *high = rw_arena_alloc(arena, count + BLOCK, 1);
    split_planes(chunk, add_layer(&self, HEIGHTS, 2 * count, count, arena), high, arena);
    self.parts[self.count++] = (rw_bytes){high, count};
    if (chunk->materials) {
        size_t bytes = (size_t)chunk->grid * chunk->grid;
        memcpy(add_layer(&self, MATERIALS, bytes, bytes, arena), chunk->materials, bytes);
    }
    if (chunk->prop_count) {
        RW_ASSERT(chunk->prop_count <= RW_CHUNK_PROPS_MAX);
        size_t bytes = chunk->prop_count * PROP_BYTES;
        uint8_t *records = add_layer(&self, PROPS, bytes, bytes, arena);
        for (size_t i = 0; i < chunk->prop_count; i++)
            put_prop(records + i * PROP_BYTES, &chunk->props[i]);
    }
    return self;
}

rw_bytes rw_chunk_encode(const rw_chunk *chunk, rw_arena *arena) {
    body layers = make_body(chunk, arena);
    size_t body_bytes = 0;
    for (size_t i = 0; i < layers.count; i++)
        body_bytes += layers.parts[i].length;
    uint8_t header[HEADER_BYTES];
    memcpy(header, magic, sizeof magic);
    put_integer(header + AT_VERSION, 2, VERSION);
    put_integer(header + AT_GRID, 2, chunk->grid);
    put_integer(header + AT_X, 8, (uint64_t)chunk->x);
    put_integer(header + AT_Z, 8, (uint64_t)chunk->z);
    put_double(header + AT_CELL, chunk->cell_m);
    put_double(header + AT_HEIGHT_STEP, chunk->height_step_m);
    put_integer(header + AT_BODY_BYTES, 4, body_bytes);
    return rw_deflate((rw_bytes){header, sizeof header}, layers.parts, layers.count, arena);
}

static const char *read_header(rw_bytes bytes, rw_chunk *chunk) {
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
    if (chunk->grid < RW_CHUNK_GRID_MIN || chunk->grid > RW_CHUNK_GRID_MAX)
        return "the chunk's grid is not from 2 to 1025";
    if (!isfinite(chunk->cell_m) || chunk->cell_m <= 0)
        return "the chunk's cell size is not a positive number";
    if (!isfinite(chunk->height_step_m) || chunk->height_step_m < 0)
        return "the chunk's height step is negative or not finite";
    return NULL;
}

static const char *inflate_body(rw_bytes bytes, rw_arena *arena, rw_bytes *out) {
    size_t expected = get_integer(bytes.data + AT_BODY_BYTES, 4);
    if (expected > BODY_BYTES_MAX)
        return "the chunk's body is larger than 16 MiB";
    uint8_t *data = rw_arena_alloc(arena, expected + 1, 1);
    uLongf length = expected;
    uLong read = bytes.length - HEADER_BYTES;
    if (uncompress2(data, &length, bytes.data + HEADER_BYTES, &read) != Z_OK ||
        length != expected || read != bytes.length - HEADER_BYTES)
        return "the chunk's body is corrupt, or not of the length that its header gives";
    *out = (rw_bytes){data, length};
    return NULL;
}

static const char *find_layers(rw_bytes rest, rw_bytes layers[LAYERS]) {
    while (rest.length) {
        if (rest.length < LAYER_HEADER_BYTES ||
            get_integer(rest.data + TAG_BYTES, 4) > rest.length - LAYER_HEADER_BYTES)
            return "one of the chunk's layers is cut short";
        rw_bytes content = {rest.data + LAYER_HEADER_BYTES, get_integer(rest.data + TAG_BYTES, 4)};
        for (size_t i = 0; i < LAYERS; i++) {
            if (memcmp(rest.data, tags[i], TAG_BYTES) != 0)
                continue;
            if (layers[i].data)
                return "the chunk has a layer twice";
            layers[i] = content;
        }
        rest = (rw_bytes){content.data + content.length,
                          rest.length - LAYER_HEADER_BYTES - content.length};
    }
    return NULL;
}

static const char *read_layers(const rw_bytes layers[LAYERS], rw_arena *arena, rw_chunk *chunk) {
    size_t grid = chunk->grid;
    if (!layers[HEIGHTS].data || layers[HEIGHTS].length != 2 * (grid + 2) * (grid + 2))
        return "the chunk's heights do not fill its grid";
    if (layers[MATERIALS].data && layers[MATERIALS].length != grid * grid)
        return "the chunk's materials do not fill its grid";
    size_t prop_count = layers[PROPS].length / PROP_BYTES;
    if (layers[PROPS].length % PROP_BYTES || prop_count > RW_CHUNK_PROPS_MAX)
        return "the chunk's props are not whole, or are more than 65536";

    chunk->samples = join_planes(layers[HEIGHTS].data, grid + 2, arena);
    chunk->materials =
        layers[MATERIALS].data ? layers[MATERIALS].data : rw_arena_alloc(arena, grid, grid);
    rw_prop *props = RW_ARENA_NEW(arena, rw_prop, prop_count);
    for (size_t i = 0; layers[PROPS].data && i < prop_count; i++)
        props[i] = get_prop(layers[PROPS].data + i * PROP_BYTES);
    chunk->props = props;
    chunk->prop_count = prop_count;
    return NULL;
}

const char *rw_chunk_decode(rw_bytes bytes, rw_arena *arena, rw_chunk *chunk) {
    rw_bytes inflated = {0};
    rw_bytes layers[LAYERS] = {0};
    const char *why = read_header(bytes, chunk);
    why = why ? why : inflate_body(bytes, arena, &inflated);
    why = why ? why : find_layers(inflated, layers);
    return why ? why : read_layers(layers, arena, chunk);
}

double rw_chunk_height(const rw_chunk *chunk, int i, int j) {
    int side = (int)chunk->grid + 2;
    RW_ASSERT(i >= -1 && i < side - 1 && j >= -1 && j < side - 1);
    return (chunk->samples[(j + 1) * side + i + 1] - RW_CHUNK_SAMPLE_ZERO) * chunk->height_step_m;
}

double rw_chunk_surface(const rw_chunk *chunk, double column, double row) {
    int i = (int)column;
    int j = (int)row;
    double u = column - i;
    double v = row - j;
    double east = rw_chunk_height(chunk, i + 1, j);
    double south = rw_chunk_height(chunk, i, j + 1);
    return u + v <= 1 ? (1 - u - v) * rw_chunk_height(chunk, i, j) + u * east + v * south
                      : (u + v - 1) * rw_chunk_height(chunk, i + 1, j + 1) + (1 - v) * east +
                            (1 - u) * south;
}

rw_prop_pose rw_chunk_prop(const rw_chunk *chunk, const rw_prop *prop) {
    double cells = chunk->grid - 1;
    double column = prop->x * cells / RW_PROP_STEPS_PER_SIDE;
    double row = prop->z * cells / RW_PROP_STEPS_PER_SIDE;
    return (rw_prop_pose){.x = ((double)chunk->x * cells + column) * chunk->cell_m,
                          .y = rw_chunk_surface(chunk, column, row),
                          .z = ((double)chunk->z * cells + row) * chunk->cell_m,
                          .size = (double)prop->size / RW_PROP_STEPS_PER_SIZE,
                          .yaw = prop->yaw * (2 * M_PI / RW_PROP_STEPS_PER_TURN)};
}
