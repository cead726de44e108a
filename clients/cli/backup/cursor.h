/* Reading bytes that may end too soon. After a failure every read gives nothing. */
#pragma once
#include "base/bytes.h"

#include <string.h>

typedef struct {
    rw_bytes rest;
    bool failed;
} rw_cursor;

static inline rw_bytes rw_cursor_take(rw_cursor *cursor, uint64_t length) {
    cursor->failed |= length > cursor->rest.length;
    if (cursor->failed || !length)
        return (rw_bytes){0};
    rw_bytes taken = {cursor->rest.data, length};
    cursor->rest = (rw_bytes){taken.data + length, cursor->rest.length - length};
    return taken;
}

/* Big-endian, of up to 8 bytes. */
static inline uint64_t rw_cursor_number(rw_cursor *cursor, size_t length) {
    rw_bytes bytes = rw_cursor_take(cursor, length);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.length; i++)
        number = number << 8 | bytes.data[i];
    return number;
}

static inline bool rw_bytes_start_with(rw_bytes bytes, const char *prefix) {
    size_t length = strlen(prefix);
    return bytes.data && bytes.length >= length && !memcmp(bytes.data, prefix, length);
}
