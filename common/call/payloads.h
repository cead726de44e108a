/* The encoded payloads of pending calls. Short ones are held in place, and longer ones in blocks
 * that are reused, so that steady work does not call malloc. */
#pragma once
#include "base/bytes.h"

#include <protobuf-c/protobuf-c.h>

enum {
    RW_PAYLOAD_INLINE_BYTES = 20,
    RW_PAYLOAD_CLASSES = 25,               /* blocks are powers of two, up to 16 MiB */
    RW_PAYLOAD_SPARE_BYTES_MAX = 64 << 20, /* past it, a released block is freed */
};

typedef struct {
    uint32_t length;
    uint8_t bytes[RW_PAYLOAD_INLINE_BYTES]; /* the payload, or the address of its block */
} rw_payload;

/* All zeroes is empty. */
typedef struct {
    void *spare[RW_PAYLOAD_CLASSES];
    size_t spare_bytes;
} rw_payloads;

/* `length` is the message's packed size. The message may be NULL if that is 0. */
rw_payload rw_payload_encode(rw_payloads *pool, const ProtobufCMessage *message, size_t length);
rw_bytes rw_payload_bytes(const rw_payload *payload);
/* Leaves the payload empty. */
void rw_payload_release(rw_payloads *pool, rw_payload *payload);
void rw_payloads_free(rw_payloads *pool);
