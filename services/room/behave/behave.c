#include "behave/behave.h"

#include "base/assert.h"
#include "behave/behaviour.h"

#include <math.h>

static const rw_behaviour *const behaviours[] = {
    [RW_BEHAVIOUR_WALK] = &rw_walk,         [RW_BEHAVIOUR_STEER] = &rw_steer,
    [RW_BEHAVIOUR_FLEE] = &rw_flee,         [RW_BEHAVIOUR_HOMING] = &rw_homing,
    [RW_BEHAVIOUR_GROUND] = &rw_ground,     [RW_BEHAVIOUR_HOVER] = &rw_hover,
    [RW_BEHAVIOUR_LIFETIME] = &rw_lifetime, [RW_BEHAVIOUR_TURRET] = &rw_turret,
    [RW_BEHAVIOUR_SWAY] = &rw_sway,         [RW_BEHAVIOUR_CYCLE] = &rw_cycle,
};
_Static_assert(RW_COUNT_OF(behaviours) == RW_BEHAVIOUR_COUNT, "one row for each behaviour");

static rw_actor actor_for(rw_scene *scene, const rw_entity *entity) {
    return (rw_actor){scene, &scene->world, entity, .tick_s = (double)scene->kind->tick_ms / 1000};
}

/* Runs `start` or `tick`, then `settle`. A hook may release the entity, which ends the run. */
static void run(rw_actor *actor, bool starting) {
    const rw_entity *self = actor->self;
    const rw_prefab *prefab = self->prefab;
    uint64_t id = self->id;
    RW_EACH (def, prefab->behaviours) {
        const rw_behaviour *behaviour = behaviours[def->kind];
        void (*hook)(const rw_actor *) = starting ? behaviour->start : behaviour->tick;
        actor->def = def;
        if (hook)
            hook(actor);
        if (self->id != id)
            return;
    }
    if (!starting && !(self->marks & RW_MARK_MOVED))
        return;
    RW_EACH (def, prefab->behaviours) {
        actor->def = def;
        if (behaviours[def->kind]->settle)
            behaviours[def->kind]->settle(actor);
    }
}

void rw_behave_start(rw_scene *scene) {
    rw_ids *activated = &scene->pools.activated;
    for (size_t i = 0; i < activated->count; i++) {
        rw_actor actor = actor_for(scene, rw_world_find(&scene->world, activated->items[i]));
        if (!actor.self)
            continue;
        rw_news_tell(scene, RW_NEWS_ACTIVATED, actor.self, 0, 0);
        run(&actor, true);
    }
    activated->count = 0;
}

void rw_behave_tick(rw_scene *scene) {
    rw_actor actor = actor_for(scene, NULL);
    for (size_t slot = 0; slot < scene->world.slots.count; slot++) {
        actor.self = scene->world.slots.items[slot];
        if (actor.self->active && !actor.self->retiring)
            run(&actor, false);
    }
}

void rw_behave_input(rw_scene *scene, const rw_entity *entity, uint32_t input, rw_value value,
                     const rw_cause *cause) {
    rw_actor actor = actor_for(scene, entity);
    RW_EACH (def, entity->prefab->behaviours) {
        actor.def = def;
        if (behaviours[def->kind]->input)
            behaviours[def->kind]->input(&actor, input, value, cause);
    }
}

void rw_behave_job(rw_scene *scene, const rw_job_def *job) {
    rw_actor actor = actor_for(scene, rw_world_find(&scene->world, job->entity));
    if (!actor.self || !behaviours[job->handler]->job)
        return;
    actor.def = rw_prefab_behaviour(actor.self->prefab, (rw_behaviour_kind)job->handler);
    behaviours[job->handler]->job(&actor);
}

void rw_actor_schedule(const rw_actor *actor, int64_t delay_ms, int64_t period_ms) {
    rw_job_def job = {RW_STORE__JOB_KIND__JOB_KIND_BEHAVIOUR, actor->def->kind,
                      .due_ms = actor->scene->time_ms + delay_ms, .period_ms = period_ms,
                      .entity = actor->self->id};
    rw_jobs_schedule(actor->scene, &job);
}

void rw_actor_step(const rw_actor *actor, double x, double z) {
    rw_vec3 from = actor->self->position;
    rw_world_move(actor->world, actor->self, (rw_vec3){from.x + x, from.y, from.z + z});
}

void rw_face(rw_world *world, const rw_entity *entity, rw_vec3 direction) {
    double level = hypot(direction.x, direction.z);
    if (level > 0 || direction.y != 0)
        rw_world_turn(world, entity, level > 0 ? atan2(direction.z, direction.x) : entity->yaw,
                      atan2(direction.y, level));
}
