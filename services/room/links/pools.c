#include "links/pools.h"

#include "base/assert.h"
#include "base/memory.h"
#include "links/scene.h"
#include "roomwire/bus/v1/calls.pb-c.h"
#include "wire/wire.h"

enum {
    GROWTH_MIN = 8,
    CAPPED_RETRY_MS = 1000,
    REPORT_MS = 5000,
};

void rw_pools_init(rw_scene *scene) {
    scene->pools.by_prefab = rw_alloc(scene->pack->prefabs.count, sizeof(rw_pool));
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

static uint32_t demand(const rw_pool *pool) {
    return pool->in_use + (uint32_t)pool->waiting.count;
}

static uint32_t room_limit(const rw_prefab *prefab) {
    return prefab->pool->room_quota ? prefab->pool->room_quota : RW_ENTITIES_MAX;
}

static uint32_t take_slot(rw_scene *scene, const rw_prefab *prefab) {
    rw_pool *pool = &scene->pools.by_prefab[prefab->index];
    if (prefab->pool && demand(pool) >= room_limit(prefab))
        return RW_NO_INDEX;
    if (prefab->pool && pool->capped && pool->in_use >= pool->granted)
        return RW_NO_INDEX;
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
}

void rw_pools_activate(rw_scene *scene, const rw_entity *entity) {
    const rw_pool *pool = &scene->pools.by_prefab[entity->prefab->index];
    if (!entity->active && find_waiting(pool, entity) == SIZE_MAX)
        activate(scene, entity);
}

static void admit_waiting(rw_scene *scene, rw_pool *pool) {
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
    rw_world_release(&scene->world, entity);
    admit_waiting(scene, pool);
    if (pool->in_use + pool->free.count < pool->granted)
        RW_PUSH(pool->free, entity->slot);
    else
        rw_world_unreserve(&scene->world, entity->slot);
}

/* New slots go under the stack, so that those which clients already hold instances for come first.
 */
static void prewarm(rw_scene *scene, const rw_prefab *prefab, rw_pool *pool) {
    size_t had = pool->free.count;
    if (pool->in_use + had >= pool->granted)
        return;
    size_t space = RW_ENTITIES_MAX - scene->world.slots.count + scene->world.unreserved.count;
    size_t added = RW_MIN(pool->granted - pool->in_use - had, space);
    RW_RESERVE(pool->free, had + added);
    memmove(pool->free.items + added, pool->free.items, had * sizeof *pool->free.items);
    for (size_t at = added; at > 0; at--)
        pool->free.items[at - 1] = rw_world_reserve(&scene->world, prefab);
    pool->free.count += added;
    pool->fresh += (uint32_t)added;
}

void rw_pools_granted(rw_scene *scene, uint32_t prefab_index, rw_bytes answer) {
    const rw_prefab *prefab = &scene->pack->prefabs.items[prefab_index];
    rw_pool *pool = &scene->pools.by_prefab[prefab_index];
    const RwBus__PoolAnswer *grant =
        rw_wire_decode(&rw_bus__pool_answer__descriptor, answer, &scene->env->scratch);
    pool->asking = false;
    if (!grant)
        return;
    bool capped = grant->granted < pool->asked_total;
    if (capped && !pool->capped)
        RW_LOG_WARN("pool_at_quota", RW_ROOM_FIELDS(scene), RW_TEXT("prefab", prefab->name),
                    RW_INT("granted", grant->granted), RW_INT("asked", pool->asked_total));
    scene->dirty |= pool->granted != grant->granted;
    pool->granted = RW_MIN(grant->granted, pool->asked_total);
    pool->capped = capped;
    pool->confirmed = true;
    admit_waiting(scene, pool);
    while (capped && pool->waiting.count) {
        uint64_t newest = pool->waiting.items[pool->waiting.count - 1];
        rw_pools_release(scene, rw_world_find(&scene->world, newest));
        scene->env->counts.spawns_refused++;
    }
    prewarm(scene, prefab, pool);
}

static void answered(void *user, uint64_t prefab, rw_peer from, rw_bytes payload) {
    rw_scene *scene = user;
    rw_queue_push(&scene->queue, (rw_arrival){RW_ARRIVAL_GRANT, .a = prefab, .payload = payload});
}

static const rw_call_type pool_call = {RW_SERVICE_SPAWN_POOL, .answered = answered};

/* The pool doubles once less than a quarter of it is free. */
static uint32_t wanted_total(const rw_prefab *prefab, const rw_pool *pool) {
    uint32_t total = RW_MAX(pool->granted, prefab->pool->prewarm);
    if (demand(pool) > total - total / 4 || (demand(pool) >= total && pool->acquired))
        total = RW_MAX(2 * demand(pool), demand(pool) + GROWTH_MIN);
    return RW_MIN(total, room_limit(prefab));
}

static bool should_ask(const rw_scene *scene, const rw_pool *pool, uint32_t total) {
    int64_t since_ms = scene->time_ms - pool->asked_ms;
    if (pool->asking || !total)
        return false;
    if (total > pool->granted)
        return !pool->capped || since_ms >= CAPPED_RETRY_MS;
    return !pool->confirmed || (pool->reported_in_use != pool->in_use && since_ms >= REPORT_MS);
}

static void ask(rw_scene *scene, const rw_prefab *prefab, rw_pool *pool, uint32_t total) {
    RwBus__PoolRequest request = RW_BUS__POOL_REQUEST__INIT;
    request.room = scene->id;
    request.epoch = scene->epoch;
    request.serial = ++scene->pools.last_serial;
    request.prefab = prefab->name;
    request.total = pool->asked_total = total;
    request.game_quota = prefab->pool->game_quota;
    request.active = pool->reported_in_use = pool->in_use;
    request.peak = pool->peak;
    rw_call_def def = {&pool_call, &request.base, .affinity = scene->affinity, .user = scene,
                       .tag = prefab->index};
    pool->call = rw_call_start(scene->env->calls, &def);
    pool->asking = pool->call != 0;
    pool->asked_ms = scene->time_ms;
}

void rw_pools_ask(rw_scene *scene) {
    RW_EACH (prefab, scene->pack->prefabs) {
        rw_pool *pool = &scene->pools.by_prefab[prefab->index];
        uint32_t total = prefab->pool ? wanted_total(prefab, pool) : 0;
        if (should_ask(scene, pool, total))
            ask(scene, prefab, pool, total);
    }
}
