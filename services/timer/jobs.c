#include "jobs.h"

#include "call/call.h"

enum {
    ENDED,
    FIRES_ONCE,
    REPEATS,
};

void rw_timer_jobs_init(rw_timer_jobs *jobs) {
    *jobs = (rw_timer_jobs){.queue = rw_deadlines_create()};
}

void rw_timer_jobs_free(rw_timer_jobs *jobs) {
    RW_FREE(jobs->generations);
    RW_FREE(jobs->states);
    RW_FREE(jobs->periods_us);
    rw_deadlines_destroy(&jobs->queue);
}

rw_job_outcome rw_timer_jobs_add(rw_timer_jobs *jobs, uint64_t key, int64_t due_us,
                                 int64_t period_us) {
    uint32_t index = (uint32_t)key;
    uint32_t generation = (uint32_t)(key >> 32);
    if (index >= RW_CALLS_MAX || !generation)
        return RW_JOB_REFUSED;
    while (jobs->states.count <= index) {
        RW_PUSH(jobs->generations, 0);
        RW_PUSH(jobs->states, ENDED);
    }
    uint32_t known = jobs->generations.items[index];
    if (generation < known || (generation == known && jobs->states.items[index] != ENDED))
        return RW_JOB_KNOWN;
    jobs->generations.items[index] = generation;
    jobs->states.items[index] = period_us ? REPEATS : FIRES_ONCE;
    if (period_us) {
        RW_RESERVE(jobs->periods_us, jobs->states.capacity);
        jobs->periods_us.items[index] = period_us;
    }
    rw_deadlines_set(jobs->queue, index, due_us);
    return RW_JOB_ADDED;
}

bool rw_timer_jobs_cancel(rw_timer_jobs *jobs, uint64_t key) {
    uint32_t index = (uint32_t)key;
    if (index >= jobs->states.count || jobs->states.items[index] == ENDED ||
        jobs->generations.items[index] > key >> 32)
        return false;
    jobs->states.items[index] = ENDED;
    rw_deadlines_cancel(jobs->queue, index);
    return true;
}

bool rw_timer_jobs_fire(rw_timer_jobs *jobs, int64_t now_us, rw_firing *firing) {
    uint32_t index;
    if (!rw_deadlines_pop(jobs->queue, now_us, &index, &firing->due_us))
        return false;
    firing->key = (uint64_t)jobs->generations.items[index] << 32 | index;
    firing->repeats = jobs->states.items[index] == REPEATS;
    if (firing->repeats)
        rw_deadlines_set(
            jobs->queue, index,
            rw_timer_jobs_next_beat(firing->due_us, jobs->periods_us.items[index], now_us));
    else
        jobs->states.items[index] = ENDED;
    return true;
}
