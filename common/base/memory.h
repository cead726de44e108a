/* Heap memory. Every input has a limit, so running out is not an input error: it aborts. */
#pragma once
#include <stddef.h>

/* Zeroed, and never NULL. Release with free(). */
void *rw_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *rw_realloc(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *rw_strdup(const char *text) __attribute__((returns_nonnull));
/* Copies `length` bytes and adds a NUL. */
char *rw_strndup(const void *text, size_t length) __attribute__((returns_nonnull));

#define RW_NEW(type) ((type *)rw_alloc(1, sizeof(type)))
