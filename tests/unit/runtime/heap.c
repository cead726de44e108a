#include "runtime/heap.h"

#include "base/assert.h"
#include "base/memory.h"
#include "call/port.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

TEST(the_heap_is_trimmed_once_for_each_long_fall_of_the_load) {
    static const struct {
        double share;
        bool trims;
    } periods[] = {{0.008, false}, {0.001, false}, {0.8, false},  {0.3, false},  {0.1, true},
                   {0.1, false},   {0.15, false},  {0.05, false}, {0.001, true}, {0.0001, false}};
    rw_heap heap = {0};
    for (size_t i = 0; i < RW_COUNT_OF(periods); i++)
        ck_assert_msg(rw_heap_judge(&heap, periods[i].share) == periods[i].trims, "period %zu", i);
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
    rw_heap_update(&heap, 3600 * RW_SECOND);
    ck_assert_uint_lt(resident_bytes(), before - (size_t)BLOCKS / 2 * BLOCK_BYTES);
    free(blocks[BLOCKS - 1]);
}
#endif
