#include "base/vec.h"

#include "base/assert.h"
#include "base/memory.h"

void *rw_vec_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    *capacity = RW_MAX(wanted, *capacity ? *capacity * 2 : 4);
    return rw_realloc(items, *capacity, item_size);
}
