#include "links/workers.h"

#include "base/assert.h"
#include "base/log.h"

/* A worker's limit grows while its answers come sooner than this, and shrinks when they do not. */
#define PROMPT_US (100 * RW_MS)
/* The least silence that counts as a stall. */
#define PATIENCE_US (500 * RW_MS)
/* How long one that has stalled gets nothing new, unless it answers. */
#define REST_US (3 * RW_SECOND)

static bool takes_work(const rw_member *member) {
    return member && member->service == RW_SERVICE_TERRAIN_GEN && !member->draining;
}

rw_worker *rw_workers_find(const rw_workers *workers, rw_peer peer) {
    RW_EACH (worker, *workers)
        if (worker->peer == peer)
            return worker;
    return NULL;
}

void rw_workers_refresh(rw_workers *workers, const rw_port *port) {
    for (size_t i = workers->count; i-- > 0;)
        if (!takes_work(rw_port_member(port, workers->items[i].peer)))
            RW_ERASE(*workers, i, 1);
    for (size_t i = 0; i < port->member_count; i++)
        if (takes_work(&port->members[i]) && !rw_workers_find(workers, port->members[i].id))
            RW_PUSH(*workers, (rw_worker){port->members[i].id, .limit = RW_WORKER_LIMIT_MIN});
}

static bool is_better(const rw_worker *worker, const rw_worker *other, rw_peer avoided) {
    if (worker->peer == avoided || other->peer == avoided)
        return other->peer == avoided;
    if (worker->pending != other->pending)
        return worker->pending < other->pending;
    return worker->last_latency_us < other->last_latency_us;
}

rw_worker *rw_workers_pick(const rw_workers *workers, rw_peer avoided) {
    rw_worker *best = NULL;
    RW_EACH (worker, *workers)
        if (!worker->stalled_until_us && worker->pending < worker->limit &&
            (!best || is_better(worker, best, avoided)))
            best = worker;
    return best;
}

int64_t rw_worker_patience_us(const rw_worker *worker) {
    return RW_MAX(PATIENCE_US, 3 * worker->last_latency_us);
}

static int64_t stalls_at(const rw_worker *worker) {
    if (!worker->pending || worker->stalled_until_us)
        return RW_NEVER;
    return worker->silent_since_us + rw_worker_patience_us(worker);
}

/* One that still holds requests has yet to prove itself by answering them. */
static int64_t rested_at(const rw_worker *worker) {
    return worker->stalled_until_us && !worker->pending ? worker->stalled_until_us : RW_NEVER;
}

void rw_workers_watch(rw_workers *workers, int64_t now_us) {
    RW_EACH (worker, *workers) {
        if (now_us >= rested_at(worker))
            worker->stalled_until_us = 0;
        if (now_us < stalls_at(worker))
            continue;
        RW_LOG_WARN("worker_stalled", RW_ID("peer", worker->peer),
                    RW_INT("pending", worker->pending),
                    RW_INT("silent_ms", (now_us - worker->silent_since_us) / RW_MS));
        worker->stalled_until_us = now_us + REST_US;
        worker->limit = RW_WORKER_LIMIT_MIN;
    }
}

int64_t rw_workers_next(const rw_workers *workers) {
    int64_t next_us = RW_NEVER;
    RW_EACH (worker, *workers)
        next_us = RW_MIN(next_us, RW_MIN(stalls_at(worker), rested_at(worker)));
    return next_us;
}

void rw_workers_summary(rw_workers *workers) {
    RW_EACH (worker, *workers) {
        if (worker->pending || worker->latency_us.count)
            RW_LOG_INFO("worker_load", RW_ID("peer", worker->peer),
                        RW_INT("chunks", worker->latency_us.count),
                        RW_INT("pending", worker->pending), RW_INT("limit", worker->limit),
                        RW_BOOL("stalled", worker->stalled_until_us != 0),
                        RW_HISTOGRAM("latency_us", &worker->latency_us));
        worker->latency_us = (rw_histogram){0};
    }
}

void rw_worker_given(rw_worker *worker, int64_t now_us) {
    if (!worker->pending++)
        worker->silent_since_us = now_us;
}

void rw_worker_delivered(rw_worker *worker, int64_t sent_us, int64_t now_us) {
    worker->last_latency_us = now_us - sent_us;
    rw_histogram_add(&worker->latency_us, worker->last_latency_us);
    worker->silent_since_us = now_us;
    worker->stalled_until_us = 0;
    /* A limit that is mostly unused says nothing of what the worker could take. */
    if (worker->last_latency_us > PROMPT_US)
        worker->limit -= worker->limit > RW_WORKER_LIMIT_MIN;
    else if (2 * worker->pending > worker->limit)
        worker->limit += worker->limit < RW_WORKER_LIMIT_MAX;
}
