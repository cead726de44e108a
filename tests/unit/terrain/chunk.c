#include "terrain/chunk.h"

#include "base/assert.h"
#include "base/random.h"
#include "support/test.h"
#include "terrain/deflate.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

static rw_arena arena;

enum {
    HEADER_BYTES = 44
};

static void *noise(uint64_t *random, size_t length) {
    uint8_t *bytes = rw_arena_alloc(&arena, length + 1, 1);
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)rw_random(random);
    return bytes;
}

/* White noise: the worst case for the predictor and for deflate. */
static rw_chunk noisy_chunk(uint32_t grid, size_t prop_count) {
    uint64_t random = grid;
    rw_chunk chunk = {-7, INT64_C(1) << 34, grid, 0.5, 0.25, .prop_count = prop_count};
    chunk.samples = noise(&random, (size_t)2 * (grid + 2) * (grid + 2));
    chunk.materials = noise(&random, (size_t)grid * grid);
    chunk.props = noise(&random, prop_count * sizeof(rw_prop));
    return chunk;
}

TEST(any_chunk_survives_encoding) {
    static const uint32_t sizes[][2] = {
        {RW_CHUNK_GRID_MIN, 0}, {3, 1}, {64, 50}, {RW_CHUNK_GRID_MAX, RW_CHUNK_PROPS_MAX}};
    for (size_t i = 0; i < RW_COUNT_OF(sizes); i++) {
        rw_chunk sent = noisy_chunk(sizes[i][0], sizes[i][1]);
        rw_chunk got;
        ck_assert_pstr_eq(rw_chunk_decode(rw_chunk_encode(&sent, &arena), &arena, &got), NULL);
        ck_assert(got.x == sent.x && got.z == sent.z && got.grid == sent.grid);
        ck_assert(got.cell_m == sent.cell_m && got.height_step_m == sent.height_step_m);
        size_t side = sent.grid + 2;
        ck_assert(memcmp(got.samples, sent.samples, side * side * sizeof *got.samples) == 0);
        ck_assert(memcmp(got.materials, sent.materials, (size_t)sent.grid * sent.grid) == 0);
        ck_assert_uint_eq(got.prop_count, sent.prop_count);
        ck_assert(memcmp(got.props, sent.props, got.prop_count * sizeof *got.props) == 0);
    }
}

/* Runs of every length, among bytes so uneven that an unlimited Huffman tree would be too deep. */
static rw_bytes uneven_part(uint64_t *random) {
    size_t length = 1 + rw_random(random) % ((size_t)2 << rw_random(random) % 17);
    uint64_t run_odds = (uint64_t)1 << rw_random(random) % 16;
    uint64_t spread = 1 + rw_random(random) % 12;
    uint8_t *bytes = rw_arena_alloc(&arena, length, 1);
    for (size_t at = 0, run; at < length; at += run) {
        run = rw_random(random) % run_odds ? 1 : 1 + rw_random(random) % 600;
        run = RW_MIN(run, length - at);
        uint64_t rank = (uint64_t)__builtin_ctzll(rw_random(random));
        memset(bytes + at, (int)(rank * spread + rw_random(random) % spread), run);
    }
    return (rw_bytes){bytes, length};
}

TEST(zlib_inflates_whatever_is_deflated) {
    uint64_t random = 1;
    for (int round = 0; round < 300; round++) {
        rw_bytes parts[3];
        size_t count = 1 + rw_random(&random) % RW_COUNT_OF(parts);
        rw_buffer whole = {0};
        for (size_t i = 0; i < count; i++) {
            parts[i] = uneven_part(&random);
            rw_buffer_append(&whole, parts[i].data, parts[i].length);
        }
        rw_bytes stream = rw_deflate((rw_bytes){0}, parts, count, &arena);
        uLongf length = whole.length;
        uint8_t *inflated = rw_arena_alloc(&arena, length, 1);
        ck_assert_int_eq(uncompress(inflated, &length, stream.data, stream.length), Z_OK);
        ck_assert(rw_bytes_equal((rw_bytes){inflated, length}, rw_buffer_bytes(&whole)));
        rw_buffer_free(&whole);
        rw_arena_reset(&arena);
    }
}

TEST(flat_land_takes_few_bytes_and_noise_hardly_grows) {
    rw_chunk chunk = noisy_chunk(65, 10);
    ck_assert_uint_lt(rw_chunk_encode(&chunk, &arena).length, 2 * 67 * 67 + 65 * 65 + 80 + 100);
    chunk.samples = RW_ARENA_NEW(&arena, uint16_t, (size_t)67 * 67);
    chunk.materials = rw_arena_alloc(&arena, 65, 65);
    chunk.prop_count = 0;
    ck_assert_uint_lt(rw_chunk_encode(&chunk, &arena).length, 200);
}

TEST(a_chunk_cut_short_or_lengthened_is_refused) {
    rw_chunk chunk = noisy_chunk(5, 2);
    rw_bytes whole = rw_chunk_encode(&chunk, &arena);
    uint8_t *copy = rw_arena_copy(&arena, whole.data, whole.length);
    for (size_t length = 0; length <= whole.length + 1; length++)
        ck_assert(!rw_chunk_decode((rw_bytes){copy, length}, &arena, &chunk) ==
                  (length == whole.length));
}

TEST(a_damaged_chunk_is_refused_with_the_cause) {
    static const struct {
        size_t at;
        uint8_t flip;
        const char *cause;
    } cases[] = {
        {0, 1, "header"},         {4, 2, "version"},         {6, 4, "from 2 to 1025"},
        {7, 8, "from 2 to 1025"}, {6, 1, "fill its grid"},   {6, 2, "fill its grid"},
        {31, 0x80, "cell size"},  {39, 0x80, "height step"}, {43, 1, "16 MiB"},
        {40, 1, "length"},        {44, 1, "corrupt"},        {70, 1, "corrupt"},
    };
    rw_chunk chunk = noisy_chunk(5, 2);
    rw_bytes whole = rw_chunk_encode(&chunk, &arena);
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++) {
        uint8_t *damaged = rw_arena_copy(&arena, whole.data, whole.length);
        damaged[cases[i].at] ^= cases[i].flip;
        const char *why = rw_chunk_decode((rw_bytes){damaged, whole.length}, &arena, &chunk);
        ck_assert_msg(why && strstr(why, cases[i].cause), "case %zu: %s", i, why ? why : "read");
    }
}

typedef struct {
    const char *tag;
    uint32_t length, missing;
} layer;

static void put_u32(uint8_t *at, size_t value) {
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

/* Decodes a chunk of grid 2 that has these layers, full of zeroes. */
static const char *decode_layers(const layer *layers, rw_chunk *chunk) {
    uint8_t *body = rw_arena_alloc(&arena, 1 << 20, 1);
    size_t length = 0;
    for (; layers->tag; layers++) {
        memcpy(body + length, layers->tag, 4);
        put_u32(body + length + 4, layers->length);
        length += 8 + layers->length - layers->missing;
    }
    *chunk = noisy_chunk(2, 0);
    uint8_t *header = rw_arena_copy(&arena, rw_chunk_encode(chunk, &arena).data, HEADER_BYTES);
    put_u32(header + 40, length);
    rw_bytes part = {body, length};
    return rw_chunk_decode(rw_deflate((rw_bytes){header, HEADER_BYTES}, &part, 1, &arena), &arena,
                           chunk);
}

TEST(unknown_layers_are_skipped_and_only_heights_are_needed) {
    rw_chunk chunk;
    ck_assert_pstr_eq(decode_layers((layer[]){{"WATR", 5}, {"HGHT", 32}, {"NEXT"}, {0}}, &chunk),
                      NULL);
    ck_assert(chunk.prop_count == 0 && chunk.materials[3] == 0);
}

TEST(bad_layers_are_refused_with_the_cause) {
    static const struct {
        layer layers[3];
        const char *cause;
    } cases[] = {
        {{{"MATL", 4}}, "heights do not fill"},
        {{{"HGHT", 32, 1}}, "cut short"},
        {{{"HGHT", 32}, {"NEXT", 0, 1}}, "cut short"},
        {{{"HGHT", 32}, {"HGHT", 32}}, "twice"},
        {{{"HGHT", 32}, {"MATL", 0}}, "materials do not fill"},
        {{{"HGHT", 32}, {"PROP", 9}}, "not whole"},
        {{{"HGHT", 32}, {"PROP", 8 * (RW_CHUNK_PROPS_MAX + 1)}}, "more than 65536"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++) {
        rw_chunk chunk;
        const char *why = decode_layers(cases[i].layers, &chunk);
        ck_assert_msg(why && strstr(why, cases[i].cause), "case %zu: %s", i, why ? why : "read");
    }
}

TEST(the_documented_example_is_what_the_encoder_writes) {
    uint16_t samples[16];
    for (int k = 0; k < 16; k++)
        samples[k] = (uint16_t)(RW_CHUNK_SAMPLE_ZERO + k * k - 40);
    rw_prop prop = {.x = 16384, .z = 32768, .size = 384, .yaw = 64, .kind = 1};
    rw_chunk chunk = {-1, 2, 2, 4, 0.25, samples, (const uint8_t[]){0, 0, 1, 3}, &prop, 1};
    rw_prop_pose pose = rw_chunk_prop(&chunk, &prop);
    ck_assert(pose.x == -3 && pose.y == 3.9375 && pose.z == 10);
    ck_assert(pose.size == 1.5 && pose.yaw == M_PI / 2);

    rw_bytes bytes = rw_chunk_encode(&chunk, &arena);
    rw_buffer hex = {0};
    for (size_t i = 0; i < bytes.length; i++)
        rw_buffer_format(&hex, "%s%02x", i % 44 ? "" : "\n", bytes.data[i]);
    rw_buffer_format(&hex, "\n```");
    static char page[1 << 16];
    FILE *file = fopen(RW_SOURCE_DIR "/docs/chunks.md", "r");
    ck_assert(file && fread(page, 1, sizeof page - 1, file) > 0 && fclose(file) == 0);
    ck_assert_msg(strstr(page, (const char *)hex.data), "the page lacks:%s", hex.data);
    rw_buffer_free(&hex);
}
