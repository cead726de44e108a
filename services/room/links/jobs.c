#include "links/jobs.h"

#include "base/assert.h"
#include "base/memory.h"
#include "links/scene.h"
#include "roomwire/bus/v1/calls.pb-c.h"

static int64_t clock_ms(const rw_scene *scene, const rw_job *job) {
    return job->def.utc ? scene->utc_ms : scene->time_ms;
}

/* On the process's clock. */
static int64_t due_us(const rw_scene *scene, const rw_job *job) {
    int64_t zero_us = job->def.utc ? -scene->env->port->utc_offset_us : scene->origin_us;
    return zero_us + job->def.due_ms * RW_MS;
}

static void arm(rw_scene *scene, rw_job *job);

static void post(rw_scene *scene, rw_job *job, uint64_t *count) {
    rw_env *env = scene->env;
    rw_call_cancel(env->calls, &job->call);
    /* The timer's clock may run a little fast, and a job is never early. */
    if (env->port->now_us < due_us(scene, job)) {
        arm(scene, job);
        return;
    }
    ++*count;
    rw_histogram_add(&env->counts.job_lateness_us, env->port->now_us - job->expected_us);
    rw_queue_push(&scene->queue, (rw_arrival){RW_ARRIVAL_JOB, .a = job->id, .b = job->order});
}

static void answered(void *user, uint64_t id, rw_peer from, rw_bytes payload) {
    rw_scene *scene = user;
    post(scene, rw_map_get(&scene->jobs.by_id, id), &scene->env->counts.jobs_from_timer);
}

static void overdue(void *user, uint64_t id) {
    rw_scene *scene = user;
    post(scene, rw_map_get(&scene->jobs.by_id, id), &scene->env->counts.jobs_local);
}

static const rw_call_type timer_call = {RW_SERVICE_TIMER, .answered = answered, .overdue = overdue,
                                        .deferred = true};

static void arm(rw_scene *scene, rw_job *job) {
    rw_env *env = scene->env;
    rw_call_cancel(env->calls, &job->call);
    RwBus__TimerRequest request = RW_BUS__TIMER_REQUEST__INIT;
    request.due_us = job->expected_us = RW_MAX(due_us(scene, job), env->port->now_us);
    job->call =
        rw_call_start(env->calls, &(rw_call_def){
                                      .type = &timer_call,
                                      .payload = &request.base,
                                      .deadline_us = rw_env_timer_deadline(env, request.due_us),
                                      .affinity = scene->affinity,
                                      .user = scene,
                                      .tag = job->id,
                                  });
    scene->jobs.unarmed |= !job->call;
}

static void link_to_entity(rw_jobs *jobs, rw_job *job) {
    job->next = rw_map_get(&jobs->by_entity, job->def.entity);
    if (job->next)
        job->next->previous = job;
    rw_map_put(&jobs->by_entity, job->def.entity, job);
}

static void unlink_from_entity(rw_jobs *jobs, rw_job *job) {
    if (job->next)
        job->next->previous = job->previous;
    if (job->previous)
        job->previous->next = job->next;
    else if (job->next)
        rw_map_put(&jobs->by_entity, job->def.entity, job->next);
    else
        rw_map_remove(&jobs->by_entity, job->def.entity);
}

size_t rw_job_bytes(const rw_job_def *def) {
    size_t bytes = def->name ? strlen(def->name) : 0;
    for (size_t i = 0; i < def->argument_count; i++)
        bytes += rw_value_bytes(def->arguments[i]);
    return bytes;
}

const char *rw_jobs_refusal(rw_scene *scene, size_t count, size_t bytes) {
    bool too_many = scene->jobs.rule_count + count > RW_JOBS_MAX;
    if (!count || (!too_many && scene->jobs.rule_bytes + bytes <= RW_JOBS_BYTES_MAX))
        return NULL;
    scene->env->counts.jobs_refused++;
    return too_many ? "the room would have more than 262144 jobs pending"
                    : "the room's jobs would hold more than 32 MiB of names and arguments";
}

static void count_rule(rw_jobs *jobs, const rw_job *job, size_t change) {
    if (job->def.kind != RW_JOB_DECLARED)
        return;
    jobs->rule_count += change;
    jobs->rule_bytes += change * rw_job_bytes(&job->def);
    jobs->room_time_rule_count += job->def.utc ? 0 : change;
}

static rw_job_def copy_def(const rw_job_def *def) {
    rw_job_def copy = *def;
    rw_value *arguments = NULL;
    if (def->argument_count)
        arguments = rw_alloc(def->argument_count, sizeof *arguments);
    for (size_t i = 0; i < def->argument_count; i++)
        arguments[i] = rw_value_copy(def->arguments[i]);
    copy.arguments = arguments;
    copy.name = def->name ? rw_strdup(def->name) : NULL;
    return copy;
}

static rw_job *add(rw_scene *scene, uint64_t id, uint64_t order, rw_job_def owned) {
    rw_jobs *jobs = &scene->jobs;
    rw_job *job = jobs->spare ? jobs->spare : RW_NEW(rw_job);
    jobs->spare = job->next;
    *job = (rw_job){id, order, owned};
    rw_map_put(&jobs->by_id, id, job);
    if (owned.name)
        rw_dict_put(&jobs->by_name, owned.name, job);
    if (owned.kind == RW_STORE__JOB_KIND__JOB_KIND_BEHAVIOUR)
        link_to_entity(jobs, job);
    count_rule(jobs, job, 1);
    scene->dirty = true;
    return job;
}

static void free_def(const rw_job_def *def) {
    rw_value *arguments = (rw_value *)def->arguments;
    for (size_t i = 0; i < def->argument_count; i++)
        rw_value_free(&arguments[i]);
    free(arguments);
    free((void *)def->name);
}

static void recycle(rw_jobs *jobs, rw_job *job) {
    free_def(&job->def);
    job->next = jobs->spare;
    jobs->spare = job;
}

void rw_jobs_cancel(rw_scene *scene, uint64_t id) {
    rw_jobs *jobs = &scene->jobs;
    rw_job *job = rw_map_remove(&jobs->by_id, id);
    if (!job)
        return;
    rw_call_cancel(scene->env->calls, &job->call);
    if (job->def.name)
        rw_dict_remove(&jobs->by_name, job->def.name);
    if (job->def.kind == RW_STORE__JOB_KIND__JOB_KIND_BEHAVIOUR)
        unlink_from_entity(jobs, job);
    count_rule(jobs, job, (size_t)-1);
    /* The handler that is running still reads its job's arguments. */
    if (job != jobs->running)
        recycle(jobs, job);
    scene->dirty = true;
}

uint64_t rw_jobs_schedule(rw_scene *scene, const rw_job_def *def) {
    rw_job_def owned = copy_def(def);
    rw_job *old = def->name ? rw_dict_get(&scene->jobs.by_name, def->name) : NULL;
    bool same = old && def->period_ms && old->def.period_ms == def->period_ms &&
                old->def.utc == def->utc && old->def.kind == def->kind &&
                old->def.handler == def->handler;
    if (same)
        owned.due_ms = old->def.due_ms;
    /* It keeps its id, or else a firing that has already arrived would be dropped. */
    if (same && old != scene->jobs.running) {
        count_rule(&scene->jobs, old, (size_t)-1);
        free_def(&old->def);
        old->def = owned;
        count_rule(&scene->jobs, old, 1);
        scene->dirty = true;
        return old->id;
    }
    if (old)
        rw_jobs_cancel(scene, old->id);
    uint64_t id = ++scene->jobs.last_id;
    arm(scene, add(scene, id, id, owned));
    scene->env->counts.jobs_scheduled++;
    return id;
}

bool rw_jobs_restore(rw_scene *scene, uint64_t id, uint64_t order, const rw_job_def *def) {
    if (!id || rw_map_get(&scene->jobs.by_id, id) || (def->name && rw_jobs_named(scene, def->name)))
        return false;
    add(scene, id, order, copy_def(def));
    return true;
}

void rw_jobs_reschedule(rw_scene *scene, uint64_t id, int64_t delay_ms) {
    rw_job *job = rw_map_get(&scene->jobs.by_id, id);
    if (!job)
        return;
    job->def.due_ms = clock_ms(scene, job) + delay_ms;
    job->order = ++scene->jobs.last_id;
    arm(scene, job);
    scene->dirty = true;
}

void rw_jobs_cancel_for(rw_scene *scene, uint64_t entity) {
    for (const rw_job *job; (job = rw_map_get(&scene->jobs.by_entity, entity));)
        rw_jobs_cancel(scene, job->id);
}

const rw_job *rw_jobs_named(const rw_scene *scene, const char *name) {
    return rw_dict_get(&scene->jobs.by_name, name);
}

int64_t rw_jobs_remaining_ms(const rw_scene *scene, const rw_job *job) {
    return RW_MAX(job->def.due_ms - clock_ms(scene, job), 0);
}

int64_t rw_jobs_earliest_utc_ms(const rw_scene *scene) {
    int64_t earliest = RW_NEVER;
    size_t cursor = 0;
    for (const rw_job *job; (job = rw_map_next(&scene->jobs.by_id, &cursor));)
        if (job->def.utc)
            earliest = RW_MIN(earliest, job->def.due_ms);
    return earliest;
}

bool rw_jobs_rearmed(const rw_scene *scene, uint64_t id) {
    const rw_job *job = rw_map_get(&scene->jobs.by_id, id);
    return job && job->call;
}

void rw_jobs_arrived(rw_scene *scene, uint64_t id, uint64_t order) {
    const rw_job *job = rw_map_get(&scene->jobs.by_id, id);
    if (job && job->order == order && !rw_jobs_rearmed(scene, id))
        RW_PUSH(scene->jobs.due, (rw_due_job){clock_ms(scene, job) - job->def.due_ms, order, id});
}

static int earliest_first(const void *left, const void *right) {
    const rw_due_job *a = left;
    const rw_due_job *b = right;
    if (a->late_ms != b->late_ms)
        return a->late_ms > b->late_ms ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Moves a repeating job to its next deadline. Those of the last flush period all fire, so that a
 * period shorter than the flush keeps its rate. Older ones are skipped, and the phase holds. */
static void advance(const rw_scene *scene, rw_job *job) {
    int64_t skipped_until_ms = clock_ms(scene, job) - scene->kind->flush_ms;
    int64_t missed = RW_MAX(skipped_until_ms - job->def.due_ms, 0) / job->def.period_ms;
    bool stalled = job->def.due_ms < skipped_until_ms;
    job->def.due_ms += (missed + 1) * job->def.period_ms;
    /* The firing that is about to happen stands for the last of those that were missed. */
    if (stalled && job->def.period_ms >= scene->kind->flush_ms &&
        job->def.due_ms <= clock_ms(scene, job))
        job->def.due_ms += job->def.period_ms;
}

static void run_job(rw_scene *scene, rw_due_job due, bool (*admit)(rw_scene *),
                    void (*run)(void *, const rw_job_def *), void *user) {
    rw_jobs *jobs = &scene->jobs;
    for (rw_job *job; (job = rw_map_get(&jobs->by_id, due.id)) && job->order == due.order;) {
        if (job->def.due_ms > clock_ms(scene, job)) {
            arm(scene, job);
            return;
        }
        if (job->def.kind == RW_JOB_DECLARED && !admit(scene)) {
            rw_queue_push(&scene->queue, (rw_arrival){RW_ARRIVAL_JOB, .a = due.id, .b = due.order});
            return;
        }
        jobs->running = job;
        if (job->def.period_ms)
            advance(scene, job);
        else
            rw_jobs_cancel(scene, job->id);
        run(user, &job->def);
        jobs->running = NULL;
        if (!rw_map_get(&jobs->by_id, due.id))
            recycle(jobs, job);
        scene->dirty = true;
    }
}

void rw_jobs_run(rw_scene *scene, bool (*admit)(rw_scene *scene),
                 void (*run)(void *user, const rw_job_def *job), void *user) {
    rw_jobs *jobs = &scene->jobs;
    if (jobs->unarmed)
        rw_jobs_rearm(scene);
    if (!jobs->due.count)
        return;
    RW_SORT(jobs->due, earliest_first);
    /* A flush that ran late may hold jobs that came due after its own time. */
    int64_t ahead_ms = RW_MAX(-jobs->due.items[jobs->due.count - 1].late_ms, 0);
    scene->time_ms += ahead_ms;
    scene->utc_ms += ahead_ms;
    RW_EACH (due, jobs->due)
        run_job(scene, *due, admit, run, user);
    jobs->due.count = 0;
}

static int by_order(const void *left, const void *right) {
    const rw_job *a = *(rw_job *const *)left;
    const rw_job *b = *(rw_job *const *)right;
    return (a->order > b->order) - (a->order < b->order);
}

/* The timer answers equal deadlines in the order asked, and a flush may fall between two answers.
 */
void rw_jobs_rearm(rw_scene *scene) {
    RW_VEC(rw_job *) all = {0};
    size_t cursor = 0;
    for (rw_job *job; (job = rw_map_next(&scene->jobs.by_id, &cursor));)
        RW_PUSH(all, job);
    RW_SORT(all, by_order);
    scene->jobs.unarmed = false;
    RW_EACH (job, all)
        arm(scene, *job);
    RW_FREE(all);
}

void rw_jobs_free(rw_scene *scene) {
    rw_jobs *jobs = &scene->jobs;
    size_t cursor = 0;
    for (rw_job *job; (job = rw_map_next(&jobs->by_id, &cursor));) {
        rw_call_cancel(scene->env->calls, &job->call);
        recycle(jobs, job);
    }
    while (jobs->spare) {
        rw_job *next = jobs->spare->next;
        free(jobs->spare);
        jobs->spare = next;
    }
    rw_map_free(&jobs->by_id);
    rw_map_free(&jobs->by_entity);
    rw_dict_free(&jobs->by_name);
    RW_FREE(jobs->due);
}
