#include "behave/behaviour.h"

static void start(const rw_actor *actor) {
    rw_actor_schedule(actor, actor->def->turret.every_ms, actor->def->turret.every_ms);
}

/* Of two that are equally near, the one in the lower slot. */
static const rw_entity *nearest_target(const rw_actor *actor) {
    const rw_turret_def *turret = &actor->def->turret;
    rw_vec3 from = actor->self->position;
    const rw_entity *best = NULL;
    double best_distance = 0;
    const rw_slots *near = rw_world_near(actor->world, from, turret->range);
    RW_EACH (slot, *near) {
        const rw_entity *entity = actor->world->slots.items[*slot];
        if (entity == actor->self || !rw_prefab_has_tag(entity->prefab, turret->tag))
            continue;
        double distance = rw_ground_distance_squared(entity->position, from);
        if (!best || distance < best_distance ||
            (distance == best_distance && *slot < best->slot)) {
            best = entity;
            best_distance = distance;
        }
    }
    return best;
}

static void job(const rw_actor *actor) {
    const rw_turret_def *turret = &actor->def->turret;
    const rw_prefab *prefab = &actor->scene->pack->prefabs.items[turret->prefab];
    const rw_entity *target = nearest_target(actor);
    const rw_entity *shot =
        target ? rw_pools_acquire(actor->scene, prefab, actor->self->owner, 0) : NULL;
    if (!shot)
        return;
    rw_vec3 at = actor->self->position;
    at = (rw_vec3){at.x + turret->muzzle.x, at.y + turret->muzzle.y, at.z + turret->muzzle.z};
    rw_vec3 to = target->position;
    rw_world_move(actor->world, shot, at);
    rw_face(actor->world, shot, (rw_vec3){to.x - at.x, to.y - at.y, to.z - at.z});
    const rw_behaviour_def *homing = rw_prefab_behaviour(prefab, RW_BEHAVIOUR_HOMING);
    if (homing)
        rw_world_set(actor->world, shot, homing->homing.target, RW_ENTITY_VALUE(target->id));
    rw_pools_activate(actor->scene, shot);
}

const rw_behaviour rw_turret = {.start = start, .job = job};
