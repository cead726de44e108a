#include "wire/wire.h"

#include "wire/put.h"

enum {
    TRUSTED_MEMORY_BYTES_MAX = 1 << 30,
    ENVELOPE_MESSAGES_FIELD = 6,
};

typedef struct {
    rw_arena *arena;
    size_t bytes_left;
} budget;

static void *budget_alloc(void *user, size_t size) {
    budget *from = user;
    if (size > from->bytes_left)
        return NULL;
    from->bytes_left -= size;
    return rw_arena_alloc(from->arena, 1, size);
}

static void budget_free(void *user, void *memory) {
}

void *rw_wire_decode_capped(const ProtobufCMessageDescriptor *type, rw_bytes bytes, rw_arena *arena,
                            size_t memory_bytes_max) {
    budget from = {arena, memory_bytes_max};
    ProtobufCAllocator allocator = {budget_alloc, budget_free, &from};
    return protobuf_c_message_unpack(type, &allocator, bytes.length, bytes.data);
}

void *rw_wire_decode(const ProtobufCMessageDescriptor *type, rw_bytes bytes, rw_arena *arena) {
    return rw_wire_decode_capped(type, bytes, arena, TRUSTED_MEMORY_BYTES_MAX);
}

void rw_wire_append(rw_buffer *buffer, const ProtobufCMessage *message) {
    size_t size = protobuf_c_message_get_packed_size(message);
    protobuf_c_message_pack(message, rw_buffer_extend(buffer, size));
}

/* A Message has one field, which is a message. Writing its header here saves protobuf-c two walks
 * through all the other cases, which cost more than a small body does. */
void rw_wire_append_to_envelope(rw_buffer *envelope, const RwBus__Message *message) {
    const ProtobufCMessage *body = (const ProtobufCMessage *)message->request; /* of a union */
    size_t size = protobuf_c_message_get_packed_size(body);
    uint8_t header[RW_WIRE_FIELD_BYTES_MAX];
    size_t header_size = (size_t)(rw_wire_put_header(header, message->body_case, size) - header);
    uint8_t *at = rw_buffer_extend(envelope, RW_WIRE_FIELD_BYTES_MAX + header_size + size);
    at = rw_wire_put_header(at, ENVELOPE_MESSAGES_FIELD, header_size + size);
    at = rw_wire_put_header(at, message->body_case, size);
    envelope->length = (size_t)(at - envelope->data) + protobuf_c_message_pack(body, at);
}

rw_bytes rw_wire_encode(const ProtobufCMessage *message, rw_arena *arena) {
    uint8_t *data = rw_arena_take(arena, protobuf_c_message_get_packed_size(message));
    return (rw_bytes){data, protobuf_c_message_pack(message, data)};
}

void *rw_wire_new(const ProtobufCMessageDescriptor *type, rw_arena *arena) {
    void *message = rw_arena_take(arena, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

void *rw_wire_array(const ProtobufCMessageDescriptor *type, size_t count, rw_arena *arena) {
    void **messages = RW_ARENA_NEW(arena, void *, count);
    for (size_t i = 0; i < count; i++)
        messages[i] = rw_wire_new(type, arena);
    return messages;
}
