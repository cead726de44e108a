#include "base/bytes.h"

#include "base/assert.h"
#include "base/vec.h"

#include <stdarg.h>
#include <stdio.h>
#include <xxhash.h>

rw_bytes rw_bytes_of_text(const char *text) {
    return (rw_bytes){(const uint8_t *)text, strlen(text)};
}

bool rw_bytes_equal(rw_bytes a, rw_bytes b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

uint64_t rw_bytes_hash(rw_bytes bytes) {
    return XXH3_64bits(bytes.data, bytes.length);
}

uint8_t *rw_buffer_extend(rw_buffer *buffer, size_t length) {
    size_t wanted = buffer->length + length;
    if (!buffer->data || wanted > buffer->capacity)
        buffer->data = rw_vec_grow(buffer->data, &buffer->capacity, wanted, 1);
    buffer->length = wanted;
    return buffer->data + wanted - length;
}

void rw_buffer_append(rw_buffer *buffer, const void *data, size_t length) {
    if (length)
        memcpy(rw_buffer_extend(buffer, length), data, length);
}

void rw_buffer_format(rw_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    RW_ASSERT(length >= 0);
    char *text = (char *)rw_buffer_extend(buffer, (size_t)length + 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->length--;
}

void rw_buffer_free(rw_buffer *buffer) {
    free(buffer->data);
    *buffer = (rw_buffer){0};
}
