/* A room's queue. All that reaches a room waits here, and takes effect in the next flush. */
#pragma once
#include "base/arena.h"
#include "base/vec.h"
#include "call/port.h"

enum {
    /* What gateways may queue between two flushes. Past it, theirs is refused. The other arrivals
     * answer the room's own calls, which have limits of their own. */
    RW_QUEUE_BYTES_MAX = 16 << 20
};

typedef enum {
    RW_ARRIVAL_REQUEST,      /* from `peer`, with key `a`: a RoomRequest */
    RW_ARRIVAL_TRAFFIC,      /* from `peer`: a Traffic */
    RW_ARRIVAL_GATEWAY_LEFT, /* `peer` */
    RW_ARRIVAL_GATEWAY_GAP,  /* `peer` */
    RW_ARRIVAL_JOB,          /* job `a` is due, unless its order is no longer `b` */
    RW_ARRIVAL_GRANT,        /* for prefab `a`: a PoolAnswer */
    RW_ARRIVAL_EFFECTS,      /* an EvaluateAnswer */
    RW_ARRIVAL_SAVED,        /* checkpoint `a` is in Redis */
    RW_ARRIVAL_POSTED,       /* outbox entry `a` got the status `b`, or 0 and a reason */
    RW_ARRIVAL_RECEIPT,      /* for outbox entry `a`: a RoomAnswer */
    RW_ARRIVAL_COUNT,
} rw_arrival_kind;

typedef struct {
    rw_arrival_kind kind;
    rw_peer peer;
    uint64_t a, b;
    rw_bytes payload;
} rw_arrival;

/* All zeroes is empty. */
typedef struct {
    RW_VEC(rw_arrival) arrivals;
    rw_arena payloads;
} rw_queue;

/* Copies the payload. */
void rw_queue_push(rw_queue *queue, rw_arrival arrival);
bool rw_queue_full(const rw_queue *queue);
void rw_queue_clear(rw_queue *queue);
void rw_queue_free(rw_queue *queue);
