/* Requests that a service has received and cannot answer yet, oldest first.
 *
 * Callers send again until they are answered, so a copy of a request that is held is dropped, and
 * so is any request that does not fit. */
#pragma once
#include "base/map.h"
#include "call/port.h"

typedef struct rw_held {
    struct rw_held *prev, *next;
    rw_peer from;
    uint64_t key;
    int64_t arrived_us;
    rw_bytes payload;
} rw_held;

/* Set the two limits, and leave the rest zero. */
typedef struct {
    size_t count_max, payload_bytes_max;
    size_t count, payload_bytes;
    rw_held *oldest; /* NULL if it is empty */
    rw_map index;
} rw_inbox;

typedef enum {
    RW_INBOX_ADDED,
    RW_INBOX_DUPLICATE,
    RW_INBOX_FULL,
} rw_inbox_result;

/* Copies the request. */
rw_inbox_result rw_inbox_add(rw_inbox *inbox, rw_peer from, const RwBus__Request *request,
                             int64_t now_us);
/* For a request that was answered or cancelled. False if it is not held. */
bool rw_inbox_remove(rw_inbox *inbox, rw_peer from, uint64_t key);
/* For a caller that has gone. Returns how many requests it had. */
size_t rw_inbox_remove_peer(rw_inbox *inbox, rw_peer from);
void rw_inbox_free(rw_inbox *inbox);
