/* Borrowed bytes, and a buffer that owns them. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *data; /* may be NULL if the length is 0 */
    size_t length;
} rw_bytes;

/* All zeroes is empty. */
typedef struct {
    uint8_t *data;
    size_t length, capacity;
} rw_buffer;

rw_bytes rw_bytes_of_text(const char *text);
bool rw_bytes_equal(rw_bytes a, rw_bytes b);
/* The same on every machine. Not for secrets. */
uint64_t rw_bytes_hash(rw_bytes bytes);

/* Lengthens the buffer, and returns the new bytes for the caller to fill. */
uint8_t *rw_buffer_extend(rw_buffer *buffer, size_t length) __attribute__((returns_nonnull));
void rw_buffer_append(rw_buffer *buffer, const void *data, size_t length);
/* Appends text, and leaves a NUL after it that `length` does not count. */
void rw_buffer_format(rw_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void rw_buffer_free(rw_buffer *buffer);

static inline rw_bytes rw_buffer_bytes(const rw_buffer *buffer) {
    return (rw_bytes){buffer->data, buffer->length};
}
