/* Protobuf fields, written by hand, for the few encodings that are too hot to leave to protobuf-c.
 * Each function returns the end of what it wrote. */
#pragma once
#include "base/bytes.h"

#include <endian.h>
#include <protobuf-c/protobuf-c.h>
#include <string.h>

enum {
    RW_VARINT_BYTES_MAX = 10,
    RW_WIRE_FIELD_BYTES_MAX = 15, /* of a number, or of the header of anything longer */
};

static inline uint8_t *rw_wire_put_varint(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at = (uint8_t)value;
    return at + 1;
}

static inline uint64_t rw_wire_zigzag(int64_t value) {
    return (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0);
}

static inline uint8_t *rw_wire_put_tag(uint8_t *at, uint32_t number, ProtobufCWireType type) {
    return rw_wire_put_varint(at, number << 3 | type);
}

/* What comes before a message of `size` bytes that is field `number` of another. */
static inline uint8_t *rw_wire_put_header(uint8_t *at, uint32_t number, size_t size) {
    at = rw_wire_put_tag(at, number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    return rw_wire_put_varint(at, size);
}

/* For a field whose size is not known yet. Its contents start at the result. */
static inline uint8_t *rw_wire_open(uint8_t *at, uint32_t number) {
    return rw_wire_put_header(at, number, 0);
}

/* Fills in the size, and moves the contents along if that takes more than one byte. */
static inline uint8_t *rw_wire_close(uint8_t *contents, const uint8_t *end) {
    size_t size = (size_t)(end - contents), extra = 0;
    for (size_t rest = size; rest >= 0x80; rest >>= 7)
        extra++;
    if (extra)
        memmove(contents + extra, contents, size);
    return rw_wire_put_varint(contents - 1, size) + size;
}

/* These two write a zero too, as a member of a oneof needs. */

static inline uint8_t *rw_wire_put_number(uint8_t *at, uint32_t number, uint64_t value) {
    return rw_wire_put_varint(rw_wire_put_tag(at, number, PROTOBUF_C_WIRE_TYPE_VARINT), value);
}

static inline uint8_t *rw_wire_put_bits(uint8_t *at, uint32_t number, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = htole64(bits);
    return mempcpy(rw_wire_put_tag(at, number, PROTOBUF_C_WIRE_TYPE_64BIT), &bits, sizeof bits);
}

/* The rest leave out what is zero or empty. */

/* A uint32, uint64 or bool. */
static inline uint8_t *rw_wire_put_uint(uint8_t *at, uint32_t number, uint64_t value) {
    return value ? rw_wire_put_number(at, number, value) : at;
}

static inline uint8_t *rw_wire_put_sint(uint8_t *at, uint32_t number, int64_t value) {
    return rw_wire_put_uint(at, number, rw_wire_zigzag(value));
}

static inline uint8_t *rw_wire_put_double(uint8_t *at, uint32_t number, double value) {
    return value == 0 ? at : rw_wire_put_bits(at, number, value);
}

static inline uint8_t *rw_wire_put_bytes(uint8_t *at, uint32_t number, rw_bytes bytes) {
    if (!bytes.length)
        return at;
    return mempcpy(rw_wire_put_header(at, number, bytes.length), bytes.data, bytes.length);
}
