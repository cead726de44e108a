#include "runtime/heap.h"

#include "base/memory.h"
#include "call/port.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

static int trims_in(rw_heap *heap, int periods, double share) {
    int trims = 0;
    while (periods--)
        trims += rw_heap_judge(heap, share);
    return trims;
}

TEST(the_heap_is_trimmed_once_for_each_lasting_fall_of_the_load) {
    rw_heap heap = {0};
    ck_assert_int_eq(trims_in(&heap, 1, 0.008), 0);
    ck_assert_int_eq(trims_in(&heap, 20, 0.001), 0);
    ck_assert_int_eq(trims_in(&heap, 1, 0.8), 0);
    ck_assert_int_eq(trims_in(&heap, 3, 0.1), 0);
    ck_assert_int_eq(trims_in(&heap, 20, 0.3), 0);
    ck_assert_int_eq(trims_in(&heap, 3, 0.1), 0);
    ck_assert_int_eq(trims_in(&heap, 1, 0.1), 1);
    ck_assert_int_eq(trims_in(&heap, 20, 0.1), 0);
    ck_assert_int_eq(trims_in(&heap, 20, 0.001), 1);
}

#ifndef __SANITIZE_ADDRESS__ /* which brings a malloc of its own */
enum {
    BLOCKS = 4096,
    BLOCK_BYTES = 16 << 10,
};

static size_t resident_bytes(void) {
    size_t bytes = 0;
    ck_assert_int_eq(uv_resident_set_memory(&bytes), 0);
    return bytes;
}

TEST(freed_memory_below_a_block_that_stays_is_given_back) {
    static void *blocks[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = memset(rw_alloc(1, BLOCK_BYTES), 1, BLOCK_BYTES);
    for (size_t i = 0; i < BLOCKS - 1; i++)
        free(blocks[i]);
    size_t before = resident_bytes();
    rw_heap heap;
    rw_heap_start(&heap, 0);
    rw_heap_judge(&heap, 1);
    for (int64_t hour = 1; hour <= 4; hour++)
        rw_heap_update(&heap, hour * 3600 * RW_SECOND);
    ck_assert_uint_lt(resident_bytes(), before - (size_t)BLOCKS / 2 * BLOCK_BYTES);
    free(blocks[BLOCKS - 1]);
}
#endif
