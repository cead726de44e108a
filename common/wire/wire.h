/* Encoding and decoding of the messages in proto/.
 * Their C names start with RwClient__, RwBus__ and RwStore__. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"
#include "roomwire/bus/v1/bus.pb-c.h"

#include <protobuf-c/protobuf-c.h>

/* Decodes into the arena. Returns NULL if the bytes are malformed, or would take more than
 * `memory_bytes_max` once decoded: a small input can grow eighty-fold. */
void *rw_wire_decode_capped(const ProtobufCMessageDescriptor *type, rw_bytes bytes, rw_arena *arena,
                            size_t memory_bytes_max);
/* The same, with a cap that suits what our own processes wrote. */
void *rw_wire_decode(const ProtobufCMessageDescriptor *type, rw_bytes bytes, rw_arena *arena);

/* Appends the encoded message. */
void rw_wire_append(rw_buffer *buffer, const ProtobufCMessage *message);
/* Appends it as one more of an encoded Envelope's `messages`. It must have a body. */
void rw_wire_append_to_envelope(rw_buffer *envelope, const RwBus__Message *message);
rw_bytes rw_wire_encode(const ProtobufCMessage *message, rw_arena *arena);

/* `count` initialised messages, as the array of pointers that a repeated field takes. */
void *rw_wire_array(const ProtobufCMessageDescriptor *type, size_t count, rw_arena *arena)
    __attribute__((returns_nonnull));
/* One initialised message. */
void *rw_wire_new(const ProtobufCMessageDescriptor *type, rw_arena *arena)
    __attribute__((returns_nonnull));

static inline rw_bytes rw_wire_bytes(ProtobufCBinaryData field) {
    return (rw_bytes){field.data, field.len};
}

/* protobuf-c only reads the bytes, though its type does not say so. */
static inline ProtobufCBinaryData rw_wire_field(rw_bytes bytes) {
    return (ProtobufCBinaryData){bytes.length, (uint8_t *)bytes.data};
}

/* For the few encodings that are too hot to leave to protobuf-c. Each returns the end of what it
 * wrote, which is at most RW_WIRE_FIELD_BYTES_MAX long. */
enum {
    RW_WIRE_FIELD_BYTES_MAX = 15
};

static inline uint8_t *rw_wire_put_varint(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at = (uint8_t)value;
    return at + 1;
}

/* What comes before a message of `size` bytes that is field `number` of another. */
static inline uint8_t *rw_wire_put_header(uint8_t *at, uint32_t number, size_t size) {
    at = rw_wire_put_varint(at, number << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    return rw_wire_put_varint(at, size);
}

/* A uint32, uint64 or bool field. A zero is left out. */
static inline uint8_t *rw_wire_put_uint(uint8_t *at, uint32_t number, uint64_t value) {
    return value ? rw_wire_put_varint(rw_wire_put_varint(at, number << 3), value) : at;
}

static inline uint8_t *rw_wire_put_sint(uint8_t *at, uint32_t number, int64_t value) {
    return rw_wire_put_uint(at, number, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}
