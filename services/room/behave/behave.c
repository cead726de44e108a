#include "behave/behave.h"

#include "base/assert.h"
#include "behave/behaviour.h"

static const rw_behaviour *const behaviours[] = {
    [RW_BEHAVIOUR_WALK] = &rw_walk,         [RW_BEHAVIOUR_STEER] = &rw_steer,
    [RW_BEHAVIOUR_FLEE] = &rw_flee,         [RW_BEHAVIOUR_HOMING] = &rw_homing,
    [RW_BEHAVIOUR_GROUND] = &rw_ground,     [RW_BEHAVIOUR_HOVER] = &rw_hover,
    [RW_BEHAVIOUR_LIFETIME] = &rw_lifetime, [RW_BEHAVIOUR_TURRET] = &rw_turret,
    [RW_BEHAVIOUR_SWAY] = &rw_sway,         [RW_BEHAVIOUR_CYCLE] = &rw_cycle,
    [RW_BEHAVIOUR_VELOCITY] = &rw_velocity, [RW_BEHAVIOUR_CHASE] = &rw_chase,
    [RW_BEHAVIOUR_PATH] = &rw_path,         [RW_BEHAVIOUR_HEALTH] = &rw_health,
    [RW_BEHAVIOUR_TARGET] = &rw_target,     [RW_BEHAVIOUR_PROJECTILE] = &rw_projectile,
    [RW_BEHAVIOUR_SPAWNER] = &rw_spawner,   [RW_BEHAVIOUR_COLLIDER] = &rw_collider,
    [RW_BEHAVIOUR_ZONE] = &rw_zone,
};
_Static_assert(RW_COUNT_OF(behaviours) == RW_BEHAVIOUR_COUNT, "one row for each behaviour");

const rw_behaviour *rw_behaviour_of(rw_behaviour_kind kind) {
    return behaviours[kind];
}

static rw_actor actor_for(rw_scene *scene, const rw_entity *entity) {
    return (rw_actor){scene, &scene->world, entity, .tick_s = (double)scene->kind->tick_ms / 1000};
}

static void settle(rw_actor *actor) {
    RW_EACH (def, actor->self->prefab->behaviours) {
        actor->def = def;
        if (behaviours[def->kind]->settle)
            behaviours[def->kind]->settle(actor);
    }
}

static void start(rw_actor *actor) {
    RW_EACH (def, actor->self->prefab->behaviours) {
        actor->def = def;
        if (behaviours[def->kind]->start)
            behaviours[def->kind]->start(actor);
    }
    settle(actor);
}

static void tick(rw_actor *actor) {
    const rw_entity *self = actor->self;
    bool alive = rw_alive(self);
    RW_EACH (def, self->prefab->behaviours) {
        actor->def = def;
        if (behaviours[def->kind]->tick && (alive || def->kind == RW_BEHAVIOUR_HEALTH))
            behaviours[def->kind]->tick(actor);
    }
    if (self->marks & RW_MARK_MOVED)
        settle(actor);
}

/* Going last, a homing projectile aims at where its target ends the tick. */
static void fly_projectiles(rw_scene *scene) {
    rw_motion *motion = &scene->motion;
    rw_actor actor = actor_for(scene, NULL);
    RW_EACH (slot, motion->projectiles) {
        actor.self = scene->world.slots.items[*slot];
        if (!actor.self->retiring)
            tick(&actor);
    }
    rw_world_follow(&scene->world);
    rw_motion_measure(motion, &scene->world);
    RW_EACH (slot, motion->projectiles) {
        actor.self = scene->world.slots.items[*slot];
        if (rw_alive(actor.self))
            rw_projectile_sweep(&actor);
    }
}

void rw_behave_start(rw_scene *scene) {
    rw_ids *activated = &scene->pools.activated;
    for (size_t i = 0; i < activated->count; i++) {
        rw_actor actor = actor_for(scene, rw_world_find(&scene->world, activated->items[i]));
        if (!actor.self)
            continue;
        rw_news_tell(scene, RW_NEWS_ACTIVATED, actor.self, 0, 0);
        start(&actor);
    }
    rw_rosters_drain(scene);
    activated->count = 0;
}

void rw_behave_tick(rw_scene *scene) {
    rw_actor actor = actor_for(scene, NULL);
    rw_motion *motion = &scene->motion;
    rw_motion_begin(motion, &scene->world);
    for (size_t slot = 0; slot < scene->world.slots.count; slot++) {
        const rw_entity *self = actor.self = scene->world.slots.items[slot];
        rw_world_prefetch(&scene->world, slot);
        /* What is made during the tick has not started yet, and waits for the next. */
        if (self->active && !self->retiring && self->id <= motion->newest &&
            !self->prefab->traits.projectile)
            tick(&actor);
    }
    rw_world_follow(&scene->world);
    if (motion->projectiles.count)
        fly_projectiles(scene);
}

void rw_behave_input(rw_scene *scene, const rw_entity *entity, uint32_t input, rw_value value,
                     const rw_cause *cause) {
    if (!rw_alive(entity))
        return;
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
