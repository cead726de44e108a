/* The waits of one evaluation: a heap by (due time, serial), and a list for each node, so that
 * cancelling costs only what is cancelled. Private to this library. */
#pragma once
#include "base/vec.h"
#include "graph/compiled.h"

typedef struct rw_instance rw_instance;

typedef struct rw_wait {
    int64_t due_ms;
    uint64_t serial;
    rw_instance *instance;
    uint32_t node;
    const rw_outlet *pulse; /* not NULL: this is the end of that output's pulse */
    rw_value value;
    rw_cause cause;

    size_t place;                 /* in the heap */
    struct rw_wait *next, **link; /* in its node's list */
} rw_wait;

/* All zeroes is empty. */
typedef struct {
    RW_VEC(rw_wait *) heap;
    rw_wait *spare;
} rw_waits;

/* Queues a copy, in the arena, and puts it at the head of the list, which must not move. */
void rw_waits_add(rw_waits *waits, rw_wait **list, const rw_wait *wait, rw_arena *arena);
void rw_waits_remove(rw_waits *waits, rw_wait *wait);
/* Forgets them all, before their arena is reset. */
void rw_waits_clear(rw_waits *waits);

/* NULL if there is none. */
static inline rw_wait *rw_waits_first(const rw_waits *waits) {
    return waits->heap.count ? waits->heap.items[0] : NULL;
}
