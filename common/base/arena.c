#include "base/arena.h"

#include "base/assert.h"
#include "base/memory.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ASan sees a block as one allocation, so it is told which bytes are in use, with gaps between. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define WITH_ASAN
#endif
#endif
#if defined(WITH_ASAN) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define GAP_BYTES alignof(max_align_t)
#else
#define ASAN_POISON_MEMORY_REGION(memory, size)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size)
#define GAP_BYTES 0
#endif

enum {
    FIRST_BLOCK_BYTES = 4 << 10,
    KEPT_BLOCK_BYTES_MAX = 4 << 20,
};

struct rw_arena_block {
    rw_arena_block *older;
    size_t used, capacity;
    alignas(max_align_t) unsigned char data[];
};

void *rw_arena_take(rw_arena *arena, size_t wanted) {
    size_t aligned = (wanted + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    size_t bytes = aligned + GAP_BYTES;
    rw_arena_block *block = arena->block;
    if (!block || block->capacity - block->used < bytes) {
        size_t doubled = block ? RW_MIN(block->capacity * 2, (size_t)KEPT_BLOCK_BYTES_MAX)
                               : (size_t)FIRST_BLOCK_BYTES;
        size_t capacity = RW_MAX(bytes, doubled);
        block = rw_realloc(NULL, 1, sizeof *block + capacity);
        *block = (rw_arena_block){.older = arena->block, .capacity = capacity};
        arena->block = block;
        ASAN_POISON_MEMORY_REGION(block->data, capacity);
    }
    void *memory = block->data + block->used;
    ASAN_UNPOISON_MEMORY_REGION(memory, wanted);
    block->used += bytes;
    arena->used_bytes += aligned;
    return memory;
}

void *rw_arena_alloc(rw_arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    RW_ASSERT(!__builtin_mul_overflow(count, size, &bytes));
    return memset(rw_arena_take(arena, bytes), 0, bytes);
}

void *rw_arena_copy(rw_arena *arena, const void *data, size_t length) {
    char *copy = rw_arena_take(arena, length + 1);
    if (length)
        memcpy(copy, data, length);
    copy[length] = '\0';
    return copy;
}

char *rw_arena_format(rw_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    RW_ASSERT(length >= 0);
    char *text = rw_arena_take(arena, (size_t)length + 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

static void free_blocks(rw_arena_block *block) {
    while (block) {
        rw_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void rw_arena_reset(rw_arena *arena) {
    rw_arena_block *newest = arena->block;
    if (!newest || newest->capacity > KEPT_BLOCK_BYTES_MAX) {
        rw_arena_free(arena);
        return;
    }
    free_blocks(newest->older);
    newest->older = NULL;
    ASAN_POISON_MEMORY_REGION(newest->data, newest->used);
    newest->used = 0;
    arena->used_bytes = 0;
}

void rw_arena_free(rw_arena *arena) {
    free_blocks(arena->block);
    *arena = (rw_arena){0};
}
