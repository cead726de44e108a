#include "behave/behaviour.h"

static void start(const rw_actor *actor) {
    rw_world_set(actor->world, actor->self, actor->def->spawner.last_ms,
                 RW_INT_VALUE(actor->scene->time_ms));
}

static double scatter(rw_world *world, double centre, double spread) {
    return spread > 0 ? rw_world_random(world, centre - spread, centre + spread) : centre;
}

/* Its id, or 0 if it was refused. */
static uint64_t spawn_one(const rw_actor *actor) {
    const rw_spawner_def *spawner = &actor->def->spawner;
    const rw_entity *self = actor->self;
    const rw_prefab *prefab = &actor->scene->pack->prefabs.items[spawner->prefab];
    const rw_entity *made = rw_make(actor->scene, self, prefab, spawner->copies);
    if (!made)
        return 0;
    rw_vec3 offset;
    offset.x = scatter(actor->world, spawner->offset.x, spawner->spread.x);
    offset.y = scatter(actor->world, spawner->offset.y, spawner->spread.y);
    offset.z = scatter(actor->world, spawner->offset.z, spawner->spread.z);
    rw_world_move(actor->world, made,
                  rw_vec3_along(self->position, rw_vec3_turned(offset, self->yaw), 1));
    rw_world_turn(actor->world, made, self->yaw, 0);
    rw_pools_activate(actor->scene, made);
    rw_announce(actor->scene, RW_NEWS_SPAWNED, self, spawner->spawned, made->id, 0);
    return made->id;
}

static void spawn_within(const rw_actor *actor, size_t count, size_t limit) {
    uint32_t property = actor->def->spawner.living;
    rw_value before = actor->self->values[property];
    rw_value *living =
        RW_ARENA_NEW(&actor->scene->env->scratch, rw_value, before.list.count + count);
    size_t kept = 0;
    RW_EACH (item, before.list) {
        const rw_entity *made = rw_world_find(actor->world, item->entity);
        if (made && rw_alive(made))
            living[kept++] = RW_ENTITY_VALUE(made->id);
    }
    for (; count && kept < limit; count--) {
        uint64_t id = spawn_one(actor);
        if (!id)
            break;
        living[kept++] = RW_ENTITY_VALUE(id);
    }
    rw_world_set(actor->world, actor->self, property,
                 (rw_value){RW_TYPE_LIST, .list = {living, kept}});
}

static void tick(const rw_actor *actor) {
    const rw_spawner_def *spawner = &actor->def->spawner;
    if (!rw_actor_due(actor, spawner->every_ms, spawner->last_ms))
        return;
    size_t count = (size_t)fmin(rw_actor_amount(actor, spawner->count), RW_SPAWNS_AT_ONCE_MAX);
    double limit = rw_actor_amount(actor, spawner->limit);
    if (isfinite(limit))
        spawn_within(actor, count, (size_t)fmin(limit, RW_LIST_ITEMS_MAX));
    else
        while (count && spawn_one(actor))
            count--;
}

const rw_behaviour rw_spawner = {.start = start, .tick = tick};
