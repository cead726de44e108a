/* The jobs of one caller, by call key, on that caller's clock. A job takes at most 29 bytes.
 *
 * Keys are as Request.key in bus.proto: a dense index, which serves as the queue's entry number,
 * and a generation. Times and periods must be within RW_JOBS_TIME_MAX of 0. */
#pragma once
#include "base/deadlines.h"
#include "base/vec.h"

#define RW_JOBS_TIME_MAX (INT64_C(1) << 61)

/* Columns by index, since the first two are all that most jobs touch, and they stay in the cache.
 */
typedef struct {
    RW_VEC(uint32_t) generations; /* outlive the jobs, so that a late copy of an old key is known */
    RW_VEC(uint8_t) states;
    RW_VEC(int64_t) periods_us; /* set only for jobs that repeat */
    rw_deadlines *queue;
} rw_timer_jobs;

typedef enum {
    RW_JOB_ADDED,
    RW_JOB_KNOWN,   /* it is pending already, or a newer key has used its index */
    RW_JOB_REFUSED, /* no caller makes such a key */
} rw_job_outcome;

typedef struct {
    uint64_t key;
    int64_t due_us;
    bool repeats;
} rw_firing;

void rw_timer_jobs_init(rw_timer_jobs *jobs);
void rw_timer_jobs_free(rw_timer_jobs *jobs);

/* A period of 0 fires once. Replaces an older key's job. A key that has fired or was cancelled may
 * be added again, since its answer may have been lost, or its call may have moved away and back. */
rw_job_outcome rw_timer_jobs_add(rw_timer_jobs *jobs, uint64_t key, int64_t due_us,
                                 int64_t period_us);
/* False if nothing was pending under this key or an older one. */
bool rw_timer_jobs_cancel(rw_timer_jobs *jobs, uint64_t key);
/* Takes the earliest job that is due, as rw_deadlines_pop does. One that repeats stays. */
bool rw_timer_jobs_fire(rw_timer_jobs *jobs, int64_t now_us, rw_firing *firing);

/* The first of due_us + n * period_us that is after `now_us`, which is not before `due_us`. */
static inline int64_t rw_timer_jobs_next_beat(int64_t due_us, int64_t period_us, int64_t now_us) {
    return now_us + period_us - (now_us - due_us) % period_us;
}
