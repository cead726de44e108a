#include "core/splice.h"

#include <string.h>

enum {
    VARINT_BYTES_MAX = 10
};

static bool read_varint(rw_bytes bytes, size_t *at, uint64_t *value) {
    *value = 0;
    for (unsigned shift = 0; shift < 64 && *at < bytes.length; shift += 7) {
        uint8_t byte = bytes.data[(*at)++];
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static uint8_t *write_varint(uint8_t *to, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *to++ = (uint8_t)(value | 0x80);
    *to++ = (uint8_t)value;
    return to;
}

rw_bytes rw_splice(rw_bytes message, uint32_t number, rw_bytes more, rw_arena *arena) {
    uint64_t tag;
    uint64_t length;
    for (size_t at = 0; read_varint(message, &at, &tag); at += length) {
        size_t length_at = at;
        if (!read_varint(message, &at, &length) || length > message.length - at)
            break;
        if (tag >> 3 != number)
            continue;
        uint8_t *data = rw_arena_alloc(arena, message.length + more.length + VARINT_BYTES_MAX, 1);
        uint8_t *to = mempcpy(data, message.data, length_at);
        to = write_varint(to, length + more.length);
        to = mempcpy(to, message.data + at, length);
        to = mempcpy(to, more.data, more.length);
        to = mempcpy(to, message.data + at + length, message.length - at - length);
        return (rw_bytes){data, (size_t)(to - data)};
    }
    return message;
}
