#include "base/vec.h"

#include "base/assert.h"
#include "base/memory.h"

void *rw_vec_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    *capacity = RW_MAX(wanted, *capacity ? *capacity * 2 : 4);
    return rw_realloc(items, *capacity, item_size);
}

void rw_vec_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *a, const void *b)) {
    const char *item = items;
    for (size_t i = 1; i < count; i++, item += item_size) {
        if (compare(item, item + item_size) > 0) {
            qsort(items, count, item_size, compare);
            return;
        }
    }
}
