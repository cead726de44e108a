/* What one room process knows of the terrain workers: how much each may be given, and which have
 * stalled. A worker gets only what it can finish soon, so the backlog stays with the room, where
 * it can be reordered, dropped, or given to a worker that has just joined. */
#pragma once
#include "base/histogram.h"
#include "base/vec.h"
#include "call/port.h"

enum {
    RW_WORKER_LIMIT_MIN = 2, /* so that it has the next request while an answer travels */
    RW_WORKER_LIMIT_MAX = 64,
};

typedef struct {
    rw_peer peer;
    uint32_t pending, limit;
    int64_t silent_since_us;  /* while any are pending */
    int64_t stalled_until_us; /* 0 unless it has stalled */
    int64_t last_latency_us;
    rw_histogram latency_us; /* since the last summary */
} rw_worker;

/* Those that have a lease and are not stopping. All zeroes is empty. */
typedef RW_VEC(rw_worker) rw_workers;

/* Brings the list into line with the port's members. Pointers into it last until then. */
void rw_workers_refresh(rw_workers *workers, const rw_port *port);
/* NULL if it is not listed. */
rw_worker *rw_workers_find(const rw_workers *workers, rw_peer peer);
/* Of those that can take a request, the one with the fewest pending, and then the quickest.
 * `avoided` comes last. NULL if none can. */
rw_worker *rw_workers_pick(const rw_workers *workers, rw_peer avoided);
/* Notes who has stalled, and who may be tried again. */
void rw_workers_watch(rw_workers *workers, int64_t now_us);
/* When to watch next, or RW_NEVER. */
int64_t rw_workers_next(const rw_workers *workers);
/* Logs each worker that has had work since the last time. */
void rw_workers_summary(rw_workers *workers);

/* How long it may be silent. Heavy chunks earn more. */
int64_t rw_worker_patience_us(const rw_worker *worker);
/* The caller takes the request off `pending` again, however it ends. */
void rw_worker_given(rw_worker *worker, int64_t now_us);
/* While the request still counts as pending. */
void rw_worker_delivered(rw_worker *worker, int64_t sent_us, int64_t now_us);
