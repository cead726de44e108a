#include "admin/checkpoint.h"

#include "admin/record.h"
#include "base/assert.h"
#include "pack/json.h"
#include "store/checkpoint.h"
#include "wire/wire.h"

enum {
    PLAYERS_MAX = 5000, /* with seats; the rest are left out */
};

static const char *check_entity(const RwStore__World *world, const RwStore__Entity *entity) {
    if (!entity->id || entity->layout >= world->n_layouts)
        return "an entity has no id or no layout";
    if (entity->n_values != entity->n_properties)
        return "an entity's properties and values do not pair up";
    for (size_t i = 0; i < entity->n_properties; i++)
        if (entity->properties[i] >= world->layouts[entity->layout]->n_properties)
            return "an entity has a property that its layout lacks";
    return NULL;
}

/* Only what showing it relies on. Whether it would run is for a room process to say. */
static const char *check(const RwStore__Checkpoint *saved, rw_arena *arena) {
    const char *problem = rw_checkpoint_unreadable(saved, arena);
    if (problem)
        return problem;
    if (!rw_time_ms_valid(saved->time_ms) || !rw_time_ms_valid(saved->utc_ms))
        return "its time is out of range";
    for (size_t i = 0; i < saved->jobs->n_jobs; i++) {
        const RwStore__Job *job = saved->jobs->jobs[i];
        if (!job->id || !rw_time_ms_valid(job->due_ms) || !rw_time_ms_valid(job->period_ms))
            return "a job's id or time is out of range";
    }
    for (size_t i = 0; i < saved->world->n_entities && !problem; i++)
        problem = check_entity(saved->world, saved->world->entities[i]);
    return problem;
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int entities_by_id(const void *a, const void *b) {
    return compare((*(RwStore__Entity *const *)a)->id, (*(RwStore__Entity *const *)b)->id);
}

static int jobs_by_id(const void *a, const void *b) {
    return compare((*(RwStore__Job *const *)a)->id, (*(RwStore__Job *const *)b)->id);
}

rw_checkpoint rw_checkpoint_read(const rw_reply *reply, rw_arena *arena) {
    const rw_reply *record = rw_reply_at(reply, 1);
    const rw_reply *bytes = rw_reply_at(reply, 2);
    rw_checkpoint checkpoint = {rw_arena_format(arena, "%s", rw_record_id(record)),
                                rw_record_running(record), rw_reply_at(reply, 3)->integer,
                                .arena = arena};
    if (!bytes->text.length)
        return checkpoint;
    RwStore__Checkpoint *saved =
        rw_wire_decode(&rw_store__checkpoint__descriptor, bytes->text, arena);
    checkpoint.problem = check(saved, arena);
    if (checkpoint.problem)
        return checkpoint;
    if (saved->world->n_entities)
        qsort(saved->world->entities, saved->world->n_entities, sizeof(void *), entities_by_id);
    if (saved->jobs->n_jobs)
        qsort(saved->jobs->jobs, saved->jobs->n_jobs, sizeof(void *), jobs_by_id);
    checkpoint.saved = saved;
    return checkpoint;
}

json_t *rw_checkpoint_summary(const rw_checkpoint *checkpoint, const rw_pack *pack) {
    const RwStore__Checkpoint *saved = checkpoint->saved;
    return json_pack("{sI sI sI sI sI sI so sb}", "tick", (json_int_t)saved->tick, "time_ms",
                     (json_int_t)saved->time_ms, "utc_ms", (json_int_t)saved->utc_ms, "entities",
                     (json_int_t)saved->world->n_entities, "jobs", (json_int_t)saved->jobs->n_jobs,
                     "accounts", (json_int_t)saved->players->n_players, "result",
                     rw_json_wire_value(saved->players->result, checkpoint->arena), "pack_loaded",
                     pack != NULL);
}

json_t *rw_checkpoint_players(const rw_checkpoint *checkpoint) {
    const RwStore__Players *players = checkpoint->saved->players;
    json_t *array = json_array();
    for (size_t i = 0; i < players->n_players && json_array_size(array) < PLAYERS_MAX; i++) {
        const RwStore__Player *player = players->players[i];
        const RwStore__Seat *seat = player->seat;
        if (seat)
            json_array_append_new(
                array,
                json_pack("{sI so so so sb sb so}", "number", (json_int_t)player->number, "account",
                          rw_json_text(player->account), "name", rw_json_text(player->name), "team",
                          rw_json_optional_text(seat->team), "spectator", seat->spectator,
                          "connected", !seat->away, "entity", rw_json_id(seat->entity)));
    }
    return array;
}

json_t *rw_checkpoint_pools(const rw_checkpoint *checkpoint) {
    json_t *array = json_array();
    for (size_t i = 0; i < checkpoint->saved->n_pools; i++) {
        const RwStore__Pool *pool = checkpoint->saved->pools[i];
        json_int_t unused = (json_int_t)pool->n_free_slots;
        json_array_append_new(
            array,
            json_pack("{so sI sI sI sI sI sI sI}", "prefab", rw_json_text(pool->prefab), "granted",
                      (json_int_t)pool->granted, "in_use", pool->granted - unused, "free", unused,
                      "waiting", (json_int_t)pool->n_waiting, "peak", (json_int_t)pool->peak,
                      "acquired", (json_int_t)pool->acquired, "reused", (json_int_t)pool->reused));
    }
    return array;
}

static int64_t remaining_ms(const rw_checkpoint *checkpoint, const RwStore__Job *job, bool utc) {
    const RwStore__Checkpoint *saved = checkpoint->saved;
    /* As in a takeover, room time has run on since the checkpoint unless the room sleeps. */
    int64_t since_ms = saved->hibernating ? 0 : RW_MAX(checkpoint->now_utc_ms - saved->utc_ms, 0);
    int64_t left_ms = job->due_ms - (utc ? checkpoint->now_utc_ms : saved->time_ms + since_ms);
    /* A running room has fired it since, and kept its phase. */
    if (left_ms < 0 && job->period_ms && checkpoint->running)
        return job->period_ms - -left_ms % job->period_ms;
    return left_ms;
}

static const char *kind_name(RwStore__JobKind kind) {
    if (kind == RW_STORE__JOB_KIND__JOB_KIND_BEHAVIOUR)
        return "behaviour";
    if (kind == RW_STORE__JOB_KIND__JOB_KIND_WIRING)
        return "wiring";
    return kind == RW_STORE__JOB_KIND__JOB_KIND_SEAT ? "seat_grace" : "game";
}

static json_t *job_json(const rw_checkpoint *checkpoint, const RwStore__Job *job) {
    bool utc = job->clock == RW_STORE__CLOCK__CLOCK_UTC;
    json_t *arguments = json_array();
    for (size_t i = 0; i < job->n_arguments; i++)
        json_array_append_new(arguments, rw_json_wire_value(job->arguments[i], checkpoint->arena));
    return json_pack(
        "{so sI ss so so ss sI sI so sb so so so}", "room", rw_json_text(checkpoint->room), "id",
        (json_int_t)job->id, "kind", kind_name(job->kind), "job",
        rw_json_optional_text(job->handler), "name", rw_json_optional_text(job->name), "clock",
        utc ? "utc" : "room", "due_ms", (json_int_t)job->due_ms, "remaining_ms",
        (json_int_t)remaining_ms(checkpoint, job, utc), "every_ms",
        rw_json_optional_int(job->period_ms), "paused",
        !utc && checkpoint->saved->hibernating && !checkpoint->running, "entity",
        rw_json_id(job->entity), "player", rw_json_optional_int(job->player), "args", arguments);
}

uint64_t rw_checkpoint_jobs(const rw_checkpoint *checkpoint, uint64_t after, size_t limit,
                            json_t *array) {
    const RwStore__Jobs *jobs = checkpoint->saved->jobs;
    for (size_t i = 0; i < jobs->n_jobs; i++) {
        if (jobs->jobs[i]->id <= after)
            continue;
        if (json_array_size(array) == limit)
            return after;
        json_array_append_new(array, job_json(checkpoint, jobs->jobs[i]));
        after = jobs->jobs[i]->id;
    }
    return 0;
}

uint64_t rw_checkpoint_entities(const rw_checkpoint *checkpoint, const rw_pack *pack,
                                uint64_t after, size_t limit, json_t *array) {
    const RwStore__World *world = checkpoint->saved->world;
    for (size_t i = 0; i < world->n_entities; i++) {
        if (world->entities[i]->id <= after)
            continue;
        if (json_array_size(array) == limit)
            return after;
        const RwStore__Entity *entity = world->entities[i];
        json_array_append_new(
            array, rw_json_entity(entity, world->layouts[entity->layout], pack, checkpoint->arena));
        after = world->entities[i]->id;
    }
    return 0;
}
