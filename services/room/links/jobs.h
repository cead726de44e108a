/* A room's timed jobs. They live here and in the checkpoint. The timer holds a copy of each
 * deadline, as a call that it answers when due, so losing the timer loses nothing. */
#pragma once
#include "base/dict.h"
#include "call/call.h"
#include "store/checkpoint.h"
#include "world/world.h"

enum {
    /* What a pack's rules may have pending in one room, and their names and arguments together. */
    RW_JOBS_MAX = 1 << 18,
    RW_JOBS_BYTES_MAX = 32 << 20,
};

/* No stored tick or id may be higher, so none wraps round to 0, which means none. */
#define RW_SERIAL_MAX (UINT64_C(1) << 62)

/* The kind of the jobs that a pack declares, and that its rules or its Lua schedule. */
#define RW_JOB_DECLARED RW_STORE__JOB_KIND__JOB_KIND_UNSPECIFIED

typedef struct rw_scene rw_scene;

typedef struct {
    RwStore__JobKind kind;
    uint32_t handler; /* an index into the room kind's jobs, or a behaviour's kind */
    const char *name; /* or NULL */
    bool utc;
    int64_t due_ms, period_ms;
    uint64_t entity;
    uint32_t player;
    const rw_value *arguments;
    size_t argument_count;
} rw_job_def;

typedef struct rw_job {
    uint64_t id, order;
    rw_job_def def; /* owns its name and arguments */
    rw_call call;
    int64_t expected_us; /* when it should arrive */
    /* Among the behaviour jobs of its entity. `next` also chains the spare ones. */
    struct rw_job *next, *previous;
} rw_job;

typedef struct {
    int64_t late_ms;
    uint64_t order, id;
} rw_due_job;

typedef struct {
    rw_map by_id, by_entity;
    rw_dict by_name;
    size_t rule_count, room_time_rule_count, rule_bytes; /* of the pack's own jobs */
    uint64_t last_id;
    RW_VEC(rw_due_job) due;
    rw_job *running, *spare;
    bool unarmed; /* the process had too many calls to take one of them */
} rw_jobs;

size_t rw_job_bytes(const rw_job_def *def);
/* Returns NULL if the rules may schedule this many more jobs, of this size in all. Otherwise it
 * counts a refusal, and returns the limit that is in the way. */
const char *rw_jobs_refusal(rw_scene *scene, size_t count, size_t bytes);
/* Copies the definition, and returns the job's id. A named job replaces the one with its name,
 * unless both repeat with the same handler, clock and period: then the old deadline holds. */
uint64_t rw_jobs_schedule(rw_scene *scene, const rw_job_def *def);
/* Harmless if the job is gone, as is rescheduling it. */
void rw_jobs_cancel(rw_scene *scene, uint64_t id);
void rw_jobs_reschedule(rw_scene *scene, uint64_t id, int64_t delay_ms);
/* Cancels the jobs of an entity's behaviours. */
void rw_jobs_cancel_for(rw_scene *scene, uint64_t entity);

/* NULL if there is none. */
const rw_job *rw_jobs_named(const rw_scene *scene, const char *name);
int64_t rw_jobs_remaining_ms(const rw_scene *scene, const rw_job *job);
/* RW_NEVER if no job counts UTC. */
int64_t rw_jobs_earliest_utc_ms(const rw_scene *scene);

/* Whether the timer has the job's deadline again, as after a step of a clock. An arrival that was
 * posted before that is void. */
bool rw_jobs_rearmed(const rw_scene *scene, uint64_t id);
/* Takes an RW_ARRIVAL_JOB. */
void rw_jobs_arrived(rw_scene *scene, uint64_t id, uint64_t order);
/* Hands the jobs that have arrived to `run`, earliest first. It may schedule, reschedule and
 * cancel. One of the pack's own that `admit` refuses waits for the next flush. */
void rw_jobs_run(rw_scene *scene, bool (*admit)(rw_scene *scene),
                 void (*run)(void *user, const rw_job_def *job), void *user);
/* Tells the timer every deadline again, after a clock has stepped or jobs were restored. */
void rw_jobs_rearm(rw_scene *scene);

RwStore__Jobs *rw_jobs_save(const rw_scene *scene, rw_arena *arena);
/* Returns NULL, or else what is wrong with the message. */
const char *rw_jobs_load(rw_scene *scene, const RwStore__Jobs *saved, rw_arena *arena);
/* While loading: adds a job under the id and order that it had. False if either name is taken. */
bool rw_jobs_restore(rw_scene *scene, uint64_t id, uint64_t order, const rw_job_def *def);
void rw_jobs_free(rw_scene *scene);
