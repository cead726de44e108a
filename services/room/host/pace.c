/* When rooms flush. The timer posts each room's repeating flush job; while it does not, the process
 * runs them itself.
 *
 * Waking a process costs far more than one more message, so rooms with the same period flush in a
 * few shared phases, and their messages share envelopes. */
#include "host/hosted.h"

#include "base/assert.h"
#include "host/recorder.h"
#include "roomwire/bus/v1/calls.pb-c.h"

enum {
    PHASES = 2,
    CHECKPOINT_PHASES = 4,
};

int64_t rw_pace_grid(const char *id, const rw_room_kind *kind, int64_t at_us) {
    int64_t period_us = kind->flush_ms * RW_MS;
    int64_t phase_us = period_us / PHASES * (int64_t)(rw_bytes_hash(rw_bytes_of_text(id)) % PHASES);
    return at_us - (at_us + period_us - phase_us) % period_us;
}

/* Writes that reach Redis together share one sync of its disk, which is most of their cost. */
int64_t rw_pace_first_checkpoint(const rw_scene *scene, int64_t now_us) {
    int64_t period_us = scene->kind->checkpoint_ms * RW_MS;
    int64_t phase_us =
        period_us / CHECKPOINT_PHASES * (int64_t)((scene->affinity >> 8) % CHECKPOINT_PHASES);
    return now_us + period_us - (now_us + period_us - phase_us) % period_us;
}

static int64_t period_of(const rw_hosted *hosted) {
    return hosted->room->scene.kind->flush_ms * RW_MS;
}

/* Queues the latest flush that is due by then. Those before it are skipped. */
static void queue_flush(rw_hosted *hosted, int64_t by_us, uint64_t *count) {
    rw_env *env = &hosted->host->env;
    int64_t period_us = period_of(hosted);
    int64_t periods = (by_us - hosted->flushed_us) / period_us;
    int64_t due_us = hosted->flushed_us + periods * period_us;
    if (periods > 0 && !hosted->due_us) {
        RW_PUSH(hosted->host->due, hosted);
        ++*count;
    }
    if (periods > 0)
        hosted->due_us = due_us;
    rw_call_expect(env->calls, hosted->flush_call, rw_env_timer_deadline(env, due_us + period_us));
}

static void posted(void *user, uint64_t tag, rw_peer from, rw_bytes payload) {
    rw_hosted *hosted = user;
    rw_env *env = &hosted->host->env;
    if (env->degraded)
        RW_LOG_INFO("timer_available", RW_ID("peer", from));
    env->degraded = false;
    /* The timer's clock may run a little fast. */
    queue_flush(hosted, env->port->now_us + period_of(hosted) / 4, &env->counts.flushes_from_timer);
    hosted->host->posted_us = env->port->now_us;
}

static void overdue(void *user, uint64_t tag) {
    rw_hosted *hosted = user;
    rw_env *env = &hosted->host->env;
    /* One call may be lost while the timer posts all the others. */
    if (!env->degraded && hosted->host->posted_us < hosted->flushed_us + period_of(hosted)) {
        RW_LOG_WARN(
            "timer_unavailable",
            RW_TEXT(
                "reason",
                "no timer answers, so this process is degraded: it runs its own flushes and jobs"));
        env->degraded = true;
    }
    queue_flush(hosted, env->port->now_us, &env->counts.flushes_local);
}

static const rw_call_type flush_call = {RW_SERVICE_TIMER, .repeats = true, .answered = posted,
                                        .overdue = overdue};

void rw_pace_start(rw_hosted *hosted) {
    rw_env *env = &hosted->host->env;
    RwBus__TimerRequest request = RW_BUS__TIMER_REQUEST__INIT;
    request.period_us = period_of(hosted);
    request.due_us = hosted->flushed_us + request.period_us;
    rw_call_def def = {&flush_call, &request.base, rw_env_timer_deadline(env, request.due_us),
                       .affinity = hosted->room->scene.affinity, .user = hosted};
    hosted->flush_call = rw_call_start(env->calls, &def);
    if (!hosted->flush_call)
        rw_keep_leave(hosted, RW_LEAVE_HAND_OVER, "this process has too many calls pending");
}

static void flush(rw_hosted *hosted, int64_t due_us) {
    rw_env *env = &hosted->host->env;
    int64_t (*stopwatch_us)(void) = env->port->stopwatch_us;
    env->counts.queue_max = RW_MAX(env->counts.queue_max, hosted->room->scene.queue.arrivals.count);
    int64_t started_us = stopwatch_us ? stopwatch_us() : 0;
    rw_recorder_flush(hosted, due_us);
    if (stopwatch_us)
        rw_histogram_add(&env->counts.flush_us, stopwatch_us() - started_us);
}

void rw_pace_flush_due(rw_host *host) {
    rw_room_counts *counts = &host->env.counts;
    RW_EACH (item, host->due) {
        rw_hosted *hosted = *item;
        if (!hosted)
            continue;
        int64_t due_us = hosted->due_us;
        hosted->due_us = 0;
        if (hosted->phase != RW_RUNNING)
            continue;
        counts->flushes_skipped +=
            (uint64_t)((due_us - hosted->flushed_us) / period_of(hosted) - 1);
        rw_histogram_add(&counts->flush_lateness_us, host->env.port->now_us - due_us);
        hosted->flushed_us = due_us;
        flush(hosted, due_us);
        rw_keep_after_flush(hosted);
    }
    host->due.count = 0;
}
