#include "wire/wire.h"

enum {
    TRUSTED_MEMORY_BYTES_MAX = 1 << 30,
    LENGTH_DELIMITED = 2,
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

static void append_varint(rw_buffer *buffer, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *rw_buffer_extend(buffer, 1) = (uint8_t)(value | 0x80);
    *rw_buffer_extend(buffer, 1) = (uint8_t)value;
}

void rw_wire_append_field(rw_buffer *buffer, uint32_t number, const ProtobufCMessage *message) {
    size_t size = protobuf_c_message_get_packed_size(message);
    append_varint(buffer, (uint64_t)number << 3 | LENGTH_DELIMITED);
    append_varint(buffer, size);
    protobuf_c_message_pack(message, rw_buffer_extend(buffer, size));
}

rw_bytes rw_wire_encode(const ProtobufCMessage *message, rw_arena *arena) {
    uint8_t *data = rw_arena_alloc(arena, protobuf_c_message_get_packed_size(message), 1);
    return (rw_bytes){data, protobuf_c_message_pack(message, data)};
}

void *rw_wire_new(const ProtobufCMessageDescriptor *type, rw_arena *arena) {
    void *message = rw_arena_alloc(arena, 1, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

void *rw_wire_array(const ProtobufCMessageDescriptor *type, size_t count, rw_arena *arena) {
    void **messages = RW_ARENA_NEW(arena, void *, count);
    for (size_t i = 0; i < count; i++)
        messages[i] = rw_wire_new(type, arena);
    return messages;
}
