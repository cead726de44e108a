/* A fixed period is a job, so a waiting turret costs nothing. One that is in a property may change
 * at any moment, so it is looked at in each tick. */
#include "behave/behaviour.h"

const rw_entity *rw_behave_fire(rw_scene *scene, const rw_entity *shooter, const rw_prefab *prefab,
                                const rw_entity *target, rw_vec3 direction) {
    const rw_behaviour_def *def = rw_prefab_behaviour(shooter->prefab, RW_BEHAVIOUR_TURRET);
    bool usual = def && def->turret.prefab == prefab->index;
    const rw_entity *shot =
        rw_make(scene, shooter, prefab, usual ? def->turret.copies : (rw_copies){0});
    if (!shot)
        return NULL;
    rw_vec3 at = shooter->position;
    if (def)
        at = rw_vec3_along(at, rw_vec3_turned(def->turret.muzzle, shooter->yaw), 1);
    rw_world_move(&scene->world, shot, at);
    rw_world_turn(&scene->world, shot, shooter->yaw, shooter->pitch);
    rw_face(&scene->world, shot, target ? rw_vec3_between(at, rw_centre(target)) : direction);
    rw_behave_set_target(scene, shot, target);
    rw_pools_activate(scene, shot);
    return shot;
}

static const rw_entity *aim(const rw_actor *actor) {
    const rw_turret_def *turret = &actor->def->turret;
    double range_m = rw_actor_amount(actor, turret->range) + RW_SLACK_M;
    if (turret->tag != RW_NO_INDEX)
        return rw_target_nearest(actor, turret->tag, turret->side, range_m);
    const rw_entity *target = rw_behave_target(actor->scene, actor->self);
    if (!target ||
        rw_ground_distance_squared(target->position, actor->self->position) > range_m * range_m)
        return NULL;
    return target;
}

static void fire(const rw_actor *actor) {
    const rw_turret_def *turret = &actor->def->turret;
    const rw_prefab *prefab = &actor->scene->pack->prefabs.items[turret->prefab];
    const rw_entity *target = aim(actor);
    const rw_entity *shot =
        target ? rw_behave_fire(actor->scene, actor->self, prefab, target, (rw_vec3){0}) : NULL;
    if (shot)
        rw_announce(actor->scene, RW_NEWS_SPAWNED, actor->self, turret->fired, shot->id, 0);
}

static bool fixed(const rw_actor *actor) {
    return actor->def->turret.every_ms.property == RW_NO_INDEX;
}

static void start(const rw_actor *actor) {
    const rw_turret_def *turret = &actor->def->turret;
    int64_t every_ms = rw_actor_period_ms(actor, turret->every_ms);
    if (fixed(actor))
        rw_actor_schedule(actor, every_ms, every_ms);
    else
        rw_world_set(actor->world, actor->self, turret->last_ms,
                     RW_INT_VALUE(actor->scene->time_ms));
}

static void tick(const rw_actor *actor) {
    const rw_turret_def *turret = &actor->def->turret;
    if (!fixed(actor) && rw_actor_due(actor, turret->every_ms, turret->last_ms))
        fire(actor);
}

static void job(const rw_actor *actor) {
    if (fixed(actor) && rw_alive(actor->self))
        fire(actor);
}

const rw_behaviour rw_turret = {.start = start, .tick = tick, .job = job};
