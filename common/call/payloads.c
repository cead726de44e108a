#include "call/payloads.h"

#include "base/assert.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static unsigned class_of(size_t length) {
    return 64 - (unsigned)__builtin_clzll(length - 1);
}

static void *block_of(const rw_payload *payload) {
    void *block;
    memcpy(&block, payload->bytes, sizeof block);
    return block;
}

/* A spare block starts with the address of the next. */
static void *take_block(rw_payloads *pool, unsigned size_class) {
    RW_ASSERT(size_class < RW_PAYLOAD_CLASSES);
    void **block = pool->spare[size_class];
    if (!block)
        return rw_alloc(1, (size_t)1 << size_class);
    pool->spare[size_class] = *block;
    pool->spare_bytes -= (size_t)1 << size_class;
    return block;
}

rw_payload rw_payload_encode(rw_payloads *pool, const ProtobufCMessage *message, size_t length) {
    rw_payload payload = {.length = (uint32_t)length};
    if (length > RW_PAYLOAD_INLINE_BYTES) {
        void *block = take_block(pool, class_of(length));
        protobuf_c_message_pack(message, block);
        memcpy(payload.bytes, &block, sizeof block);
    } else if (length) {
        protobuf_c_message_pack(message, payload.bytes);
    }
    return payload;
}

rw_bytes rw_payload_bytes(const rw_payload *payload) {
    bool in_place = payload->length <= RW_PAYLOAD_INLINE_BYTES;
    return (rw_bytes){in_place ? payload->bytes : block_of(payload), payload->length};
}

void rw_payload_release(rw_payloads *pool, rw_payload *payload) {
    size_t length = payload->length;
    payload->length = 0;
    if (length <= RW_PAYLOAD_INLINE_BYTES)
        return;
    void **block = block_of(payload);
    unsigned size_class = class_of(length);
    if (pool->spare_bytes >= RW_PAYLOAD_SPARE_BYTES_MAX) {
        free(block);
        return;
    }
    *block = pool->spare[size_class];
    pool->spare[size_class] = block;
    pool->spare_bytes += (size_t)1 << size_class;
}

void rw_payloads_free(rw_payloads *pool) {
    for (unsigned size_class = 0; size_class < RW_PAYLOAD_CLASSES; size_class++)
        while (pool->spare[size_class])
            free(take_block(pool, size_class));
}
