#include "runtime/heap.h"

#include "base/memory.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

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
    rw_heap_trim();
    ck_assert_uint_lt(resident_bytes(), before - (size_t)BLOCKS / 2 * BLOCK_BYTES);
    free(blocks[BLOCKS - 1]);
}
#endif
