#include "links/pools.h"

#include "base/assert.h"
#include "base/memory.h"
#include "links/pools_shared.h"
#include "links/scene.h"
#include "pack/weight.h"

void rw_pools_init(rw_scene *scene) {
    scene->pools.by_prefab = rw_alloc(scene->pack->prefabs.count, sizeof(rw_pool));
    for (size_t i = 0; i < scene->pack->prefabs.count; i++)
        scene->pools.by_prefab[i].is_new = true;
}

void rw_pools_free(rw_scene *scene) {
    for (size_t i = 0; i < scene->pack->prefabs.count; i++) {
        rw_pool *pool = &scene->pools.by_prefab[i];
        rw_call_cancel(scene->env->calls, &pool->call);
        RW_FREE(pool->free);
        RW_FREE(pool->waiting);
    }
    free(scene->pools.by_prefab);
    RW_FREE(scene->pools.activated);
}

static uint32_t refuse(rw_pool *pool) {
    pool->refused++;
    return RW_NO_INDEX;
}

static uint32_t take_slot(rw_scene *scene, const rw_prefab *prefab) {
    rw_pool *pool = &scene->pools.by_prefab[prefab->index];
    if (!rw_world_has_room(&scene->world, rw_prefab_bytes(prefab)))
        return RW_NO_INDEX;
    if (prefab->pool && rw_pool_demand(pool) >= rw_pool_limit(prefab))
        return refuse(pool);
    pool->surge = RW_MAX(pool->surge, rw_pool_demand(pool) + 1);
    if (prefab->pool && pool->capped && pool->in_use >= pool->granted)
        return refuse(pool);
    if (!pool->free.count)
        return rw_world_reserve(&scene->world, prefab);
    if (pool->free.count > pool->fresh)
        pool->reused++;
    else
        pool->fresh--;
    return RW_POP(pool->free);
}

static void count_in_use(rw_pool *pool) {
    pool->in_use++;
    pool->peak = RW_MAX(pool->peak, pool->in_use);
}

const rw_entity *rw_pools_acquire(rw_scene *scene, const rw_prefab *prefab, uint32_t owner,
                                  uint32_t object) {
    rw_room_counts *counts = &scene->env->counts;
    uint32_t slot = take_slot(scene, prefab);
    if (slot == RW_NO_INDEX) {
        counts->spawns_refused++;
        return NULL;
    }
    const rw_entity *entity = rw_world_acquire(&scene->world, slot, owner, object);
    rw_pool *pool = &scene->pools.by_prefab[prefab->index];
    counts->spawns++;
    pool->acquired++;
    if (!prefab->pool || pool->in_use < pool->granted) {
        count_in_use(pool);
    } else {
        RW_PUSH(pool->waiting, entity->id);
        counts->spawns_waited++;
    }
    return entity;
}

/* Its place in the queue, or SIZE_MAX. The newest is the likeliest, so look from the back. */
static size_t find_waiting(const rw_pool *pool, const rw_entity *entity) {
    for (size_t at = entity->active ? 0 : pool->waiting.count; at > 0; at--)
        if (pool->waiting.items[at - 1] == entity->id)
            return at - 1;
    return SIZE_MAX;
}

static void activate(rw_scene *scene, const rw_entity *entity) {
    rw_world_activate(&scene->world, entity);
    RW_PUSH(scene->pools.activated, entity->id);
    if (entity->prefab->graph)
        rw_wiring_start_instance(scene, entity);
}

void rw_pools_activate(rw_scene *scene, const rw_entity *entity) {
    const rw_pool *pool = &scene->pools.by_prefab[entity->prefab->index];
    if (!entity->active && find_waiting(pool, entity) == SIZE_MAX)
        activate(scene, entity);
}

void rw_pool_admit_waiting(rw_scene *scene, rw_pool *pool) {
    size_t admitted = 0;
    for (; admitted < pool->waiting.count && pool->in_use < pool->granted; admitted++) {
        count_in_use(pool);
        activate(scene, rw_world_find(&scene->world, pool->waiting.items[admitted]));
    }
    RW_ERASE(pool->waiting, 0, admitted);
}

void rw_pools_release(rw_scene *scene, const rw_entity *entity) {
    rw_pool *pool = &scene->pools.by_prefab[entity->prefab->index];
    size_t waiting_at = find_waiting(pool, entity);
    if (waiting_at == SIZE_MAX)
        pool->in_use--;
    else
        RW_ERASE(pool->waiting, waiting_at, 1);
    rw_jobs_cancel_for(scene, entity->id);
    if (entity->prefab->graph && entity->active)
        rw_wiring_end_instance(scene, entity);
    rw_world_release(&scene->world, entity);
    rw_pool_admit_waiting(scene, pool);
    if (pool->in_use + pool->free.count < pool->granted)
        RW_PUSH(pool->free, entity->slot);
    else
        rw_world_unreserve(&scene->world, entity->slot);
}
