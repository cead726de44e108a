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
