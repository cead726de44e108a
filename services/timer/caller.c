/* Jobs are queued on the caller's clock, and only "now" is translated. So a better estimate of the
 * offset corrects every pending job at once, and can never reorder two of them. */
#include "caller.h"

#include "base/assert.h"

enum {
    FIRINGS_PER_STEP_MAX = 1024, /* the rest wait for the next step, which follows at once */
    /* Two clocks are taken to drift apart by at most one part in this many. */
    DRIFT_DIVISOR = 5000,
};

#define PERIOD_MIN_US RW_MS /* a shorter period is refused */
#define REFUSED_PAUSE_US (5 * RW_MS)

static int64_t bounded(int64_t time_us) {
    return RW_MAX(-RW_JOBS_TIME_MAX, RW_MIN(time_us, RW_JOBS_TIME_MAX));
}

void rw_caller_init(rw_caller *caller, rw_port *port, rw_timer_counts *counts,
                    const rw_sender *from) {
    *caller = (rw_caller){.port = port,
                          .counts = counts,
                          .peer = from->peer,
                          .offset_us = port->now_us - bounded(from->sent_us),
                          .measured_us = port->now_us};
    rw_timer_jobs_init(&caller->jobs);
}

void rw_caller_free(rw_caller *caller) {
    rw_timer_jobs_free(&caller->jobs);
}

/* Arrival minus sending is the offset plus the time in transit, so the least sample is the best.
 * The estimate may rise again, but no faster than clocks drift: a slow message barely moves it. */
void rw_caller_heard(rw_caller *caller, int64_t sent_us) {
    int64_t now_us = caller->port->now_us;
    int64_t sample_us = now_us - bounded(sent_us);
    int64_t ceiling_us = caller->offset_us + (now_us - caller->measured_us) / DRIFT_DIVISOR;
    if (sample_us <= ceiling_us || ceiling_us > caller->offset_us) {
        caller->offset_us = RW_MIN(sample_us, ceiling_us);
        caller->measured_us = now_us;
    }
}

const char *rw_caller_request(rw_caller *caller, uint64_t key, const RwBus__TimerRequest *request,
                              int64_t sent_us) {
    int64_t due_us = bounded(request->due_us);
    int64_t period_us = bounded(request->period_us);
    if (period_us && period_us < PERIOD_MIN_US)
        return "the period is under a millisecond";
    /* A repeat that is a period or more old comes from another timer: take up its phase. */
    if (period_us && due_us + period_us <= bounded(sent_us))
        due_us = rw_timer_jobs_next_beat(due_us, period_us, bounded(sent_us));
    rw_job_outcome outcome = key && key == caller->unsent.key
                                 ? RW_JOB_KNOWN
                                 : rw_timer_jobs_add(&caller->jobs, key, due_us, period_us);
    caller->counts->scheduled += outcome == RW_JOB_ADDED;
    caller->counts->duplicates += outcome == RW_JOB_KNOWN;
    return outcome == RW_JOB_REFUSED ? "the key is out of range" : NULL;
}

void rw_caller_cancel(rw_caller *caller, uint64_t key) {
    if (caller->unsent.key == key)
        caller->unsent.key = 0;
    caller->counts->cancelled += rw_timer_jobs_cancel(&caller->jobs, key);
}

static bool send_unsent(rw_caller *caller) {
    RwBus__Answer answer = RW_BUS__ANSWER__INIT;
    answer.key = caller->unsent.key;
    answer.repeats = caller->unsent.repeats;
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_ANSWER;
    message.answer = &answer;
    if (!caller->port->send(caller->port, caller->peer, RW_LANE_FLUSH, &message)) {
        caller->counts->stalls++;
        return false;
    }
    caller->counts->fired++;
    rw_histogram_add(&caller->counts->lateness_us, caller->clock_us - caller->unsent.due_us);
    caller->unsent.key = 0;
    return true;
}

int64_t rw_caller_step(rw_caller *caller) {
    int64_t now_us = caller->port->now_us;
    caller->clock_us = RW_MAX(caller->clock_us, now_us - caller->offset_us);
    for (unsigned fired = 0; fired < FIRINGS_PER_STEP_MAX; fired++) {
        if (!caller->unsent.key &&
            !rw_timer_jobs_fire(&caller->jobs, caller->clock_us, &caller->unsent))
            break;
        if (!send_unsent(caller))
            return now_us + REFUSED_PAUSE_US;
    }
    int64_t next_us = rw_deadlines_next(caller->jobs.queue);
    if (next_us == RW_NEVER)
        return RW_NEVER;
    return next_us <= caller->clock_us ? now_us : next_us + caller->offset_us;
}
