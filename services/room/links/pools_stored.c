/* The pools' section of a checkpoint. */
#include "links/pools.h"

#include "links/scene.h"
#include "wire/wire.h"

#include <inttypes.h>

/* Redis adds these up in doubles. */
#define ACQUIRED_MAX (UINT64_C(1) << 53)

void rw_pools_save(const rw_scene *scene, RwStore__Checkpoint *checkpoint, rw_arena *arena) {
    checkpoint->pools =
        rw_wire_array(&rw_store__pool__descriptor, scene->pack->prefabs.count, arena);
    RW_EACH (prefab, scene->pack->prefabs) {
        if (!prefab->pool)
            continue;
        const rw_pool *pool = &scene->pools.by_prefab[prefab->index];
        RwStore__Pool *saved = checkpoint->pools[checkpoint->n_pools++];
        saved->prefab = prefab->name;
        saved->granted = pool->granted;
        saved->free_slots = pool->free.items;
        saved->n_free_slots = pool->free.count;
        saved->fresh = pool->fresh;
        saved->waiting = pool->waiting.items;
        saved->n_waiting = pool->waiting.count;
        saved->peak = pool->peak;
        saved->acquired = pool->acquired;
        saved->reused = pool->reused;
    }
}

rw_bytes rw_pools_usage(const rw_scene *scene, rw_arena *arena) {
    rw_buffer text = {0};
    rw_buffer_format(&text, "%" PRIu64 " %s\n", scene->pools.last_serial, scene->kind->name);
    RW_EACH (prefab, scene->pack->prefabs) {
        const rw_pool *pool = &scene->pools.by_prefab[prefab->index];
        if (prefab->pool)
            rw_buffer_format(&text, "%d %u %u %u %" PRIu64 " %" PRIu64 " %s\n", pool->asking,
                             pool->granted, pool->in_use, pool->peak, pool->acquired, pool->reused,
                             prefab->name);
    }
    rw_bytes usage = {rw_arena_copy(arena, text.data, text.length), text.length};
    rw_buffer_free(&text);
    return usage;
}

static const char *load_pool(rw_scene *scene, const RwStore__Pool *saved, rw_map *waiting) {
    uint32_t index = RW_INDEX_OF(scene->pack->prefabs, saved->prefab);
    if (index == RW_NO_INDEX || !scene->pack->prefabs.items[index].pool)
        return "it has a pool that the pack lacks";
    if (saved->granted > RW_ENTITIES_MAX || saved->fresh > saved->n_free_slots ||
        saved->peak > RW_ENTITIES_MAX || saved->acquired > ACQUIRED_MAX ||
        saved->reused > ACQUIRED_MAX)
        return "a pool's counts are out of range";
    const rw_prefab *prefab = &scene->pack->prefabs.items[index];
    rw_pool *pool = &scene->pools.by_prefab[index];
    pool->is_new = false;
    pool->granted = saved->granted;
    pool->fresh = saved->fresh;
    pool->peak = saved->peak;
    pool->acquired = saved->acquired;
    pool->reused = saved->reused;
    for (size_t i = 0; i < saved->n_free_slots; i++) {
        if (!rw_world_reserve_at(&scene->world, saved->free_slots[i], prefab))
            return "a pool's free slot is not free";
        RW_PUSH(pool->free, saved->free_slots[i]);
    }
    for (size_t i = 0; i < saved->n_waiting; i++) {
        const rw_entity *entity = rw_world_find(&scene->world, saved->waiting[i]);
        if (!entity || entity->active || entity->prefab != prefab ||
            rw_map_get(waiting, entity->id))
            return "a pool's queue names an entity that is not waiting";
        rw_map_put(waiting, entity->id, pool);
        RW_PUSH(pool->waiting, entity->id);
        pool->in_use--;
    }
    return NULL;
}

/* The world's unreserved slots must be just that, now that the pools have theirs. */
static bool slots_add_up(const rw_world *world, rw_arena *arena) {
    bool *listed = RW_ARENA_NEW(arena, bool, world->slots.count);
    RW_EACH (slot, world->unreserved) {
        if (*slot >= world->slots.count || listed[*slot] || world->slots.items[*slot]->prefab)
            return false;
        listed[*slot] = true;
    }
    return true;
}

const char *rw_pools_load(rw_scene *scene, const RwStore__Checkpoint *checkpoint) {
    RW_EACH (slot, scene->world.slots)
        if ((*slot)->id)
            scene->pools.by_prefab[(*slot)->prefab->index].in_use++;
    scene->pools.period_start_ms = scene->time_ms;
    rw_map waiting = {0};
    const char *problem = NULL;
    for (size_t i = 0; i < checkpoint->n_pools && !problem; i++)
        problem = load_pool(scene, checkpoint->pools[i], &waiting);
    rw_map_free(&waiting);
    if (!problem && !slots_add_up(&scene->world, &scene->env->scratch))
        return "a slot is both free and taken";
    return problem;
}
