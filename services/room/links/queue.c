#include "links/queue.h"

static bool has_gap(const rw_queue *queue, rw_peer peer) {
    for (size_t i = queue->arrivals.count; i > 0; i--) {
        const rw_arrival *queued = &queue->arrivals.items[i - 1];
        if (queued->kind == RW_ARRIVAL_GATEWAY_GAP && queued->peer == peer)
            return true;
    }
    return false;
}

void rw_queue_push(rw_queue *queue, rw_arrival arrival) {
    /* A full queue turns traffic into gaps, so those must not pile up in its place. */
    if (arrival.kind == RW_ARRIVAL_GATEWAY_GAP && has_gap(queue, arrival.peer))
        return;
    if (arrival.payload.length)
        arrival.payload.data =
            rw_arena_copy(&queue->payloads, arrival.payload.data, arrival.payload.length);
    RW_PUSH(queue->arrivals, arrival);
}

bool rw_queue_full(const rw_queue *queue) {
    return queue->payloads.used_bytes >= RW_QUEUE_BYTES_MAX;
}

void rw_queue_clear(rw_queue *queue) {
    queue->arrivals.count = 0;
    rw_arena_reset(&queue->payloads);
}

void rw_queue_free(rw_queue *queue) {
    RW_FREE(queue->arrivals);
    rw_arena_free(&queue->payloads);
}
