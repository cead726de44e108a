/* The life of an entity, and the room's side of the spawn-pool.
 *
 * The spawn-pool grants a number of slots for each pooled prefab. The room keeps the free ones on a
 * stack and asks for more before they run out, so a spawn never waits on the bus unless the stack
 * is empty. Then the entity stays inactive until the pool has grown. */
#pragma once
#include "call/call.h"
#include "world/world.h"

enum {
    RW_POOL_QUIET_MS = 30000 /* of room time; a pool gives up what it has not needed for so long */
};

typedef struct rw_scene rw_scene;
typedef RW_VEC(uint64_t) rw_ids;

typedef struct {
    uint32_t granted, in_use, peak;
    rw_slots free;  /* the last is used next */
    uint32_t fresh; /* of those, the ones at the bottom that have never been used */
    rw_ids waiting; /* entities beyond the grant, oldest first */
    uint64_t acquired, reused;
    uint64_t refused; /* by a quota, since the last summary */

    /* The rest only steers the pool's size, and starts afresh when a room is restored. */
    uint32_t surge; /* the most that a spawn has needed since the size was last thought about */
    uint32_t period_peak, last_period_peak; /* in periods of RW_POOL_QUIET_MS */
    bool had_period;
    bool is_new;    /* the spawn-pool has yet to size it from other rooms' peaks */
    bool asking;    /* until the answer has been drained */
    bool confirmed; /* by the spawn-pool, in this epoch */
    bool capped;    /* the game's quota cut the last grant short */
    bool scarce;    /* or lately that of any room */
    uint32_t asked_total;
    int64_t asked_ms;
    rw_call call;
} rw_pool;

typedef struct {
    rw_pool *by_prefab;
    uint64_t last_serial;
    int64_t period_start_ms;
    /* Entities that have become active, and whose behaviours have yet to hear of it. */
    rw_ids activated;
} rw_pools;

void rw_pools_init(rw_scene *scene);
void rw_pools_free(rw_scene *scene);

/* An inactive entity to configure and then activate. NULL if a quota or the room is full. */
const rw_entity *rw_pools_acquire(rw_scene *scene, const rw_prefab *prefab, uint32_t owner,
                                  uint32_t object);
/* Now, or as soon as its pool has grown. */
void rw_pools_activate(rw_scene *scene, const rw_entity *entity);
void rw_pools_release(rw_scene *scene, const rw_entity *entity);
/* Acquires, configures and activates one entity as a placement says. NULL if refused. */
const rw_entity *rw_pools_place(rw_scene *scene, const rw_placement *placement, uint32_t owner,
                                uint32_t object);

/* Takes an RW_ARRIVAL_GRANT. */
void rw_pools_granted(rw_scene *scene, uint32_t prefab, rw_bytes answer);
/* Asks the spawn-pool for what the pools now need, and gives up what they do not. Once a flush. */
void rw_pools_ask(rw_scene *scene);
/* Gives up every free slot, before the checkpoint with which the room hibernates. */
void rw_pools_rest(rw_scene *scene);

void rw_pools_save(const rw_scene *scene, RwStore__Checkpoint *checkpoint, rw_arena *arena);
/* Goes to Redis with the checkpoint that was just taken, for settle_grants in prelude_pools.lua. */
rw_bytes rw_pools_usage(const rw_scene *scene, rw_arena *arena);
/* After the world. Returns NULL, or else what is wrong with the checkpoint. */
const char *rw_pools_load(rw_scene *scene, const RwStore__Checkpoint *checkpoint);
