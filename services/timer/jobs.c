#include "jobs.h"

#include "call/call.h"

void rw_jobs_init(rw_jobs *jobs) {
    *jobs = (rw_jobs){.queue = rw_deadlines_create()};
}

void rw_jobs_free(rw_jobs *jobs) {
    RW_FREE(jobs->by_index);
    rw_deadlines_destroy(&jobs->queue);
}

rw_job_outcome rw_jobs_add(rw_jobs *jobs, uint64_t key, int64_t due_us, int64_t period_us) {
    uint32_t index = (uint32_t)key;
    uint32_t generation = (uint32_t)(key >> 32);
    if (index >= RW_CALLS_MAX || !generation)
        return RW_JOB_REFUSED;
    while (jobs->by_index.count <= index)
        RW_PUSH(jobs->by_index, (rw_job){0});
    rw_job *job = &jobs->by_index.items[index];
    if (generation < job->generation || (generation == job->generation && job->pending))
        return RW_JOB_KNOWN;
    *job = (rw_job){period_us, generation, true};
    rw_deadlines_set(jobs->queue, index, due_us);
    return RW_JOB_ADDED;
}

bool rw_jobs_cancel(rw_jobs *jobs, uint64_t key) {
    uint32_t index = (uint32_t)key;
    if (index >= jobs->by_index.count)
        return false;
    rw_job *job = &jobs->by_index.items[index];
    if (!job->pending || job->generation > key >> 32)
        return false;
    job->pending = false;
    rw_deadlines_cancel(jobs->queue, index);
    return true;
}

bool rw_jobs_fire(rw_jobs *jobs, int64_t now_us, rw_firing *firing) {
    uint32_t index;
    if (!rw_deadlines_pop(jobs->queue, now_us, &index, &firing->due_us))
        return false;
    rw_job *job = &jobs->by_index.items[index];
    firing->key = (uint64_t)job->generation << 32 | index;
    firing->repeats = job->pending = job->period_us != 0;
    if (firing->repeats)
        rw_deadlines_set(jobs->queue, index,
                         rw_jobs_next_beat(firing->due_us, job->period_us, now_us));
    return true;
}
