/* What all the rooms of one process share. */
#pragma once
#include "base/arena.h"
#include "base/histogram.h"
#include "call/call.h"

typedef struct rw_chunks rw_chunks;

/* Since the last summary. */
typedef struct {
    uint64_t flushes_from_timer, flushes_local, flushes_skipped;
    uint64_t jobs_scheduled, jobs_refused, jobs_from_timer, jobs_local;
    uint64_t commands, commands_rejected, inputs, traffic_dropped;
    uint64_t spawns, spawns_waited, spawns_refused;
    uint64_t signals, signals_dropped, deliveries;
    uint64_t webhooks_delivered, webhooks_failed, webhooks_abandoned;
    uint64_t messages_sent, messages_dropped;
    uint64_t chunks_asked, chunks_shared, chunks_cancelled, chunks_sent;
    uint64_t snapshots, output_bytes, outputs_lost;
    uint64_t checkpoints, checkpoint_bytes, checkpoints_failed;
    uint64_t reloads, reloads_failed;
    uint64_t script_errors, queue_max;
    rw_histogram flush_us;
    rw_histogram flush_lateness_us, job_lateness_us, chunk_latency_us, checkpoint_latency_us;
} rw_room_counts;

typedef struct {
    rw_port *port;
    rw_calls *calls;
    rw_chunks *chunks;
    /* No timer answers, so rooms run their own flushes and jobs, with no wait. */
    bool degraded;
    /* Emptied after each flush and each checkpoint. */
    rw_arena scratch;
    rw_room_counts counts;
} rw_env;

/* When a room stops waiting for the timer to post what was due at `due_us`. */
static inline int64_t rw_env_timer_deadline(const rw_env *env, int64_t due_us) {
    return due_us + (env->degraded ? 0 : 100 * RW_MS);
}
