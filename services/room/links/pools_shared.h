/* What pools.c shares with pools_sizing.c. */
#pragma once
#include "links/pools.h"

static inline uint32_t rw_pool_demand(const rw_pool *pool) {
    return pool->in_use + (uint32_t)pool->waiting.count;
}

/* The most slots that one room may hold of a pooled prefab. */
static inline uint32_t rw_pool_limit(const rw_prefab *prefab) {
    return prefab->pool->room_quota ? prefab->pool->room_quota : RW_ENTITIES_MAX;
}

/* Activates the entities that wait, oldest first, as far as the grant allows. */
void rw_pool_admit_waiting(rw_scene *scene, rw_pool *pool);
