/* Memory that is released all at once. All zeroes is an empty arena. */
#pragma once
#include <stddef.h>

typedef struct rw_arena_block rw_arena_block;
typedef struct {
    rw_arena_block *block;
    size_t used_bytes; /* since the last reset */
} rw_arena;

/* Zeroed, aligned for any type, and never NULL. */
void *rw_arena_alloc(rw_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
/* The same, but not zeroed: for a buffer that is sized for the worst case. */
void *rw_arena_take(rw_arena *arena, size_t wanted) __attribute__((returns_nonnull));
/* Copies `length` bytes and adds a NUL. */
void *rw_arena_copy(rw_arena *arena, const void *data, size_t length)
    __attribute__((returns_nonnull));
char *rw_arena_format(rw_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
/* Forgets every allocation, but keeps a block, so that steady work stops calling malloc. */
void rw_arena_reset(rw_arena *arena);
void rw_arena_free(rw_arena *arena);

#define RW_ARENA_NEW(arena, type, count) ((type *)rw_arena_alloc(arena, count, sizeof(type)))
