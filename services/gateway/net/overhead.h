/* Bounds what a client sends beside its messages: WebSocket pings, pongs and the headers of
 * fragments. libwebsockets answers or skips most of those without a callback, so they are found as
 * the difference between what the kernel has received and what the library has handed over. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t explained_bytes; /* of all that the socket has received */
    int64_t owed_bytes;      /* of the burst */
    uint64_t read_ms;
} rw_overhead;

/* For a socket whose handshake has just been read. */
rw_overhead rw_overhead_start(int descriptor, uint64_t now_ms);
void rw_overhead_note_message(rw_overhead *meter, size_t length);
/* False if the client is past its limit. `partial_bytes` have come of a message that is not whole.
 */
bool rw_overhead_read(rw_overhead *meter, int descriptor, size_t partial_bytes, uint64_t now_ms);
