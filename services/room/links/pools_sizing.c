/* How many slots each pool holds.
 *
 * Redis must never count fewer than a room could use, even after going back to its checkpoint. So
 * a pool grows only once the spawn-pool has recorded the grant, and what it gives up goes back to
 * the game only with the checkpoint that lacks it. */
#include "links/pools.h"

#include "base/assert.h"
#include "links/pools_shared.h"
#include "links/scene.h"
#include "roomwire/bus/v1/calls.pb-c.h"
#include "wire/wire.h"

enum {
    GROWTH_MIN = 8,
    CAPPED_RETRY_MS = 1000,
};

static uint32_t doubled(uint32_t used) {
    return used ? RW_MAX(2 * used, used + GROWTH_MIN) : 0;
}

/* The pack's `prewarm` gives way while another room is short of the game's quota. */
static uint32_t least_total(const rw_prefab *prefab, const rw_pool *pool) {
    return pool->scarce ? 0 : prefab->pool->prewarm;
}

/* New slots go under the stack, so those that clients already hold instances for come first. */
static void add_slots(rw_scene *scene, const rw_prefab *prefab, rw_pool *pool, size_t wanted) {
    size_t had = pool->free.count;
    size_t space = RW_ENTITIES_MAX - scene->world.slots.count + scene->world.unreserved.count;
    size_t added = RW_MIN(wanted, space);
    if (!added)
        return;
    RW_RESERVE(pool->free, had + added);
    memmove(pool->free.items + added, pool->free.items, had * sizeof *pool->free.items);
    for (size_t at = added; at > 0; at--)
        pool->free.items[at - 1] = rw_world_reserve(&scene->world, prefab);
    pool->free.count += added;
    pool->fresh += (uint32_t)added;
}

static void remove_slots(rw_scene *scene, rw_pool *pool, size_t removed) {
    for (size_t at = 0; at < removed; at++)
        rw_world_unreserve(&scene->world, pool->free.items[at]);
    RW_ERASE(pool->free, 0, removed);
    pool->fresh -= (uint32_t)RW_MIN(removed, pool->fresh);
}

/* Makes the stack hold what the grant leaves over. */
static void fit_slots(rw_scene *scene, const rw_prefab *prefab, rw_pool *pool) {
    size_t spare = pool->granted - RW_MIN(pool->in_use, pool->granted);
    if (spare > pool->free.count)
        add_slots(scene, prefab, pool, spare - pool->free.count);
    else if (spare < pool->free.count)
        remove_slots(scene, pool, pool->free.count - spare);
}

static void shrink(rw_scene *scene, const rw_prefab *prefab, rw_pool *pool, uint32_t total) {
    total = RW_MAX(total, pool->in_use);
    if (total >= pool->granted)
        return;
    pool->granted = total;
    fit_slots(scene, prefab, pool);
    scene->dirty = true;
}

/* To fit what it has used since the start of the last whole period. */
static void shrink_to_use(rw_scene *scene, const rw_prefab *prefab, rw_pool *pool) {
    uint32_t used = RW_MAX(pool->period_peak, pool->last_period_peak);
    uint32_t total = pool->scarce ? used : doubled(used);
    if (pool->had_period)
        shrink(scene, prefab, pool, RW_MAX(total, least_total(prefab, pool)));
}

/* Nothing would spawn a named object or a player's entity a second time. */
static bool irreplaceable(const rw_scene *scene, const rw_entity *entity) {
    const rw_placement *player = scene->kind->player;
    return entity->object || (entity->owner && player && entity->prefab == player->prefab);
}

static void refuse_waiting(rw_scene *scene, rw_pool *pool) {
    for (size_t at = pool->waiting.count; at > 0; at--) {
        const rw_entity *entity = rw_world_find(&scene->world, pool->waiting.items[at - 1]);
        if (irreplaceable(scene, entity))
            continue;
        rw_pools_release(scene, entity);
        scene->env->counts.spawns_refused++;
        pool->refused++;
    }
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
    /* Even if the grant is the same, since only a checkpoint corrects what Redis has beyond it. */
    scene->dirty = true;
    bool wanted_more = pool->asked_total > pool->granted;
    pool->granted = RW_MIN(grant->granted, (uint32_t)RW_ENTITIES_MAX);
    pool->capped = capped;
    pool->scarce = grant->scarce;
    pool->confirmed = true;
    pool->is_new = false;
    rw_pool_admit_waiting(scene, pool);
    if (capped)
        refuse_waiting(scene, pool);
    fit_slots(scene, prefab, pool);
    if (pool->scarce && !wanted_more)
        shrink_to_use(scene, prefab, pool);
}

static void answered(void *user, uint64_t prefab, rw_peer from, rw_bytes payload) {
    rw_scene *scene = user;
    rw_queue_push(&scene->queue, (rw_arrival){RW_ARRIVAL_GRANT, .a = prefab, .payload = payload});
}

static const rw_call_type pool_call = {RW_SERVICE_SPAWN_POOL, .answered = answered};

static void ask(rw_scene *scene, const rw_prefab *prefab, rw_pool *pool, uint32_t total) {
    RwBus__PoolRequest request = RW_BUS__POOL_REQUEST__INIT;
    request.room = scene->id;
    request.epoch = scene->epoch;
    request.serial = ++scene->pools.last_serial;
    request.prefab = prefab->name;
    request.total = pool->asked_total = total;
    request.game_quota = prefab->pool->game_quota;
    request.kind = scene->kind->name;
    request.prewarm_max = pool->is_new ? rw_pool_limit(prefab) : 0;
    rw_call_def def = {&pool_call, &request.base, .affinity = scene->affinity, .user = scene,
                       .tag = prefab->index};
    pool->call = rw_call_start(scene->env->calls, &def);
    pool->asking = pool->call != 0;
    pool->asked_ms = scene->time_ms;
}

/* A pool doubles once a spawn leaves less than a quarter of it free. While slots are scarce, it
 * grows by a quarter once a spawn leaves none. */
static uint32_t wanted_total(const rw_prefab *prefab, const rw_pool *pool) {
    uint32_t total = RW_MAX(pool->granted, least_total(prefab, pool));
    uint32_t demand = rw_pool_demand(pool);
    uint32_t need = RW_MAX(pool->surge, demand > pool->granted ? demand : 0);
    if (need && need >= total)
        total = pool->scarce ? need + need / 4 + 1 : doubled(need);
    else if (!pool->scarce && need > total - total / 4)
        total = doubled(need);
    /* A new version of the pack may have a quota below what is in use. */
    return RW_MAX(RW_MIN(total, rw_pool_limit(prefab)), pool->in_use);
}

static void end_period(rw_scene *scene, const rw_prefab *prefab, rw_pool *pool) {
    pool->last_period_peak = pool->period_peak;
    pool->period_peak = rw_pool_demand(pool);
    pool->had_period = true;
    shrink_to_use(scene, prefab, pool);
    /* Only an answer tells whether other rooms are short of what this one leaves idle. */
    if (prefab->pool->game_quota && (pool->scarce || pool->granted > pool->last_period_peak))
        pool->confirmed = false;
}

static void tend(rw_scene *scene, const rw_prefab *prefab, rw_pool *pool, bool period_over) {
    pool->period_peak = RW_MAX(pool->period_peak, RW_MAX(pool->surge, rw_pool_demand(pool)));
    if (pool->asking)
        return;
    /* A new version of the pack may have a quota below the grant. */
    shrink(scene, prefab, pool, rw_pool_limit(prefab));
    if (period_over)
        end_period(scene, prefab, pool);
    if (pool->capped && scene->time_ms - pool->asked_ms < CAPPED_RETRY_MS)
        return;
    uint32_t total = wanted_total(prefab, pool);
    pool->surge = 0;
    pool->capped &= total > pool->granted;
    if (total > pool->granted || pool->is_new || (!pool->confirmed && (total || pool->scarce)))
        ask(scene, prefab, pool, total);
}

void rw_pools_ask(rw_scene *scene) {
    bool period_over = scene->time_ms - scene->pools.period_start_ms >= RW_POOL_QUIET_MS;
    if (period_over)
        scene->pools.period_start_ms = scene->time_ms;
    RW_EACH (prefab, scene->pack->prefabs)
        if (prefab->pool)
            tend(scene, prefab, &scene->pools.by_prefab[prefab->index], period_over);
}

void rw_pools_rest(rw_scene *scene) {
    RW_EACH (prefab, scene->pack->prefabs) {
        rw_pool *pool = &scene->pools.by_prefab[prefab->index];
        rw_call_cancel(scene->env->calls, &pool->call);
        pool->asking = false;
        shrink(scene, prefab, pool, 0);
    }
}
