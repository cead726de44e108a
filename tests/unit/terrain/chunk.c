#include "terrain/chunk.h"

#include "base/assert.h"
#include "base/random.h"
#include "support/test.h"

#include <string.h>

static rw_arena arena;

/* White noise: the worst case for the predictor and for deflate. */
static rw_chunk noisy_chunk(uint32_t grid) {
    uint64_t random = grid;
    size_t count = (size_t)(grid + 2) * (grid + 2);
    uint16_t *samples = RW_ARENA_NEW(&arena, uint16_t, count);
    for (size_t i = 0; i < count; i++)
        samples[i] = (uint16_t)rw_random(&random);
    return (rw_chunk){-7, INT64_C(1) << 34, grid, 0.5, 0.25, samples};
}

TEST(any_samples_survive_encoding) {
    static const uint32_t grids[] = {RW_CHUNK_GRID_MIN, 3, 64, RW_CHUNK_GRID_MAX};
    for (size_t i = 0; i < RW_COUNT_OF(grids); i++) {
        rw_chunk sent = noisy_chunk(grids[i]);
        rw_chunk got;
        ck_assert_pstr_eq(rw_chunk_decode(rw_chunk_encode(&sent, &arena), &arena, &got), NULL);
        ck_assert(got.x == sent.x && got.z == sent.z && got.grid == sent.grid);
        ck_assert(got.cell_m == sent.cell_m && got.height_step_m == sent.height_step_m);
        size_t side = sent.grid + 2;
        ck_assert(memcmp(got.samples, sent.samples, side * side * sizeof *got.samples) == 0);
    }
}

TEST(a_chunk_cut_short_is_refused_and_bytes_after_it_are_ignored) {
    rw_chunk chunk = noisy_chunk(5);
    rw_bytes whole = rw_chunk_encode(&chunk, &arena);
    for (size_t length = 0; length < whole.length; length++)
        ck_assert_ptr_nonnull(rw_chunk_decode((rw_bytes){whole.data, length}, &arena, &chunk));
    rw_bytes longer = {rw_arena_copy(&arena, whole.data, whole.length), whole.length + 1};
    ck_assert_pstr_eq(rw_chunk_decode(longer, &arena, &chunk), NULL);
}

TEST(a_damaged_chunk_is_refused_with_the_cause) {
    static const struct {
        size_t at;
        uint8_t flip;
        const char *cause;
    } cases[] = {
        {0, 1, "header"},         {4, 2, "version"},         {6, 4, "from 2 to 1025"},
        {7, 8, "from 2 to 1025"}, {6, 1, "fill its grid"},   {6, 2, "fill its grid"},
        {31, 0x80, "cell size"},  {39, 0x80, "height step"}, {43, 0xff, "cut short"},
        {44, 1, "corrupt"},       {70, 1, "corrupt"},
    };
    rw_chunk chunk = noisy_chunk(5);
    rw_bytes whole = rw_chunk_encode(&chunk, &arena);
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++) {
        uint8_t *damaged = rw_arena_copy(&arena, whole.data, whole.length);
        damaged[cases[i].at] ^= cases[i].flip;
        const char *why = rw_chunk_decode((rw_bytes){damaged, whole.length}, &arena, &chunk);
        ck_assert_msg(why && strstr(why, cases[i].cause), "case %zu: %s", i, why ? why : "read");
    }
}
