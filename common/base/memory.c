#include "base/memory.h"

#include "base/assert.h"

#include <stdlib.h>
#include <string.h>

void *rw_alloc(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    RW_ASSERT(memory != NULL);
    return memory;
}

void *rw_realloc(void *memory, size_t count, size_t size) {
    void *moved = reallocarray(memory, count ? count : 1, size ? size : 1);
    RW_ASSERT(moved != NULL);
    return moved;
}

char *rw_strdup(const char *text) {
    return rw_strndup(text, strlen(text));
}

char *rw_strndup(const void *text, size_t length) {
    char *copy = rw_alloc(length + 1, 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}
