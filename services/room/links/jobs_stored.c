/* The jobs' section of a checkpoint. */
#include "links/jobs.h"

#include "links/scene.h"
#include "wire/wire.h"

static const char *handler_name(const rw_scene *scene, const rw_job_def *job) {
    if (job->kind == RW_JOB_DECLARED)
        return scene->kind->jobs.items[job->handler].name;
    if (job->kind != RW_STORE__JOB_KIND__JOB_KIND_BEHAVIOUR)
        return "";
    const rw_entity *entity = rw_world_find(&scene->world, job->entity);
    return rw_prefab_behaviour(entity->prefab, (rw_behaviour_kind)job->handler)->name;
}

static void save_job(const rw_scene *scene, const rw_job *job, RwStore__Job *saved,
                     rw_arena *arena) {
    const rw_job_def *def = &job->def;
    saved->id = job->id;
    saved->order = job->order;
    saved->kind = def->kind;
    saved->handler = handler_name(scene, def);
    saved->name = def->name ? def->name : "";
    saved->clock = def->utc ? RW_STORE__CLOCK__CLOCK_UTC : RW_STORE__CLOCK__CLOCK_UNSPECIFIED;
    saved->due_ms = def->due_ms;
    saved->period_ms = def->period_ms;
    saved->entity = def->entity;
    saved->player = def->player;
    saved->n_arguments = def->argument_count;
    saved->arguments = RW_ARENA_NEW(arena, RwClient__Value *, def->argument_count);
    for (size_t i = 0; i < def->argument_count; i++)
        saved->arguments[i] = rw_value_to_wire(def->arguments[i], arena);
}

RwStore__Jobs *rw_jobs_save(const rw_scene *scene, rw_arena *arena) {
    RwStore__Jobs *saved = rw_wire_new(&rw_store__jobs__descriptor, arena);
    saved->last_id = scene->jobs.last_id;
    saved->jobs = rw_wire_array(&rw_store__job__descriptor, scene->jobs.by_id.count, arena);
    size_t cursor = 0;
    for (const rw_job *job; (job = rw_map_next(&scene->jobs.by_id, &cursor));)
        save_job(scene, job, saved->jobs[saved->n_jobs++], arena);
    return saved;
}

/* RW_NO_INDEX if nothing in the room could run the job. */
static uint32_t find_handler(const rw_scene *scene, const RwStore__Job *saved) {
    if (saved->kind == RW_STORE__JOB_KIND__JOB_KIND_SEAT ||
        saved->kind == RW_STORE__JOB_KIND__JOB_KIND_WIRING)
        return 0;
    if (saved->kind == RW_JOB_DECLARED) {
        uint32_t index = RW_INDEX_OF(scene->kind->jobs, saved->handler);
        bool fits = index != RW_NO_INDEX &&
                    scene->kind->jobs.items[index].arguments.count == saved->n_arguments;
        return fits ? index : RW_NO_INDEX;
    }
    const rw_entity *entity = rw_world_find(&scene->world, saved->entity);
    if (saved->kind == RW_STORE__JOB_KIND__JOB_KIND_BEHAVIOUR && entity)
        RW_EACH (behaviour, entity->prefab->behaviours)
            if (strcmp(behaviour->name, saved->handler) == 0)
                return behaviour->kind;
    return RW_NO_INDEX;
}

static const char *load_job(rw_scene *scene, const RwStore__Job *saved, rw_arena *arena) {
    rw_value *arguments = RW_ARENA_NEW(arena, rw_value, saved->n_arguments);
    rw_job_def def = {
        .kind = saved->kind,
        .handler = find_handler(scene, saved),
        .name = *saved->name ? saved->name : NULL,
        .utc = saved->clock == RW_STORE__CLOCK__CLOCK_UTC,
        .due_ms = saved->due_ms,
        .period_ms = saved->period_ms,
        .entity = saved->entity,
        .player = saved->player,
        .arguments = arguments,
        .argument_count = saved->n_arguments,
    };
    if (def.handler == RW_NO_INDEX)
        return rw_arena_format(arena, "the pack has nothing to run the job %s", saved->handler);
    if (def.due_ms < 0 || def.due_ms > RW_TIME_MS_MAX || def.period_ms < 0 ||
        def.period_ms > RW_TIME_MS_MAX)
        return "a job's time is out of range";
    for (size_t i = 0; i < saved->n_arguments; i++) {
        const char *problem = rw_value_from_wire(saved->arguments[i], arena, &arguments[i]);
        if (problem)
            return problem;
    }
    bool unique =
        saved->id <= scene->jobs.last_id && rw_jobs_restore(scene, saved->id, saved->order, &def);
    return unique ? NULL : "a job has no id and name of its own";
}

const char *rw_jobs_load(rw_scene *scene, const RwStore__Jobs *saved, rw_arena *arena) {
    if (saved->last_id > RW_SERIAL_MAX)
        return "its jobs' ids are out of range";
    scene->jobs.last_id = saved->last_id;
    const char *problem = NULL;
    for (size_t i = 0; i < saved->n_jobs && !problem; i++)
        problem = load_job(scene, saved->jobs[i], arena);
    if (!problem)
        rw_jobs_rearm(scene);
    return problem;
}
