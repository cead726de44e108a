/* How entities have moved in the tick under way, so that a projectile can meet one in motion.
 * Nothing in it outlasts the tick, so it is not stored. */
#pragma once
#include "world/world.h"

/* All zeroes is empty. */
typedef struct {
    uint64_t newest;         /* an entity with a later id was made during the tick */
    RW_VEC(rw_vec3) origins; /* by slot: where each began the tick */
    rw_slots projectiles;    /* in order */
    /* Of those that can be hit, the ones that went further than a cell of the spatial index, and
     * the furthest that any other went. Both are along the ground. */
    rw_slots fast;
    double drift_m;
} rw_motion;

/* Notes where everything stands, and which entities are projectiles. */
void rw_motion_begin(rw_motion *motion, const rw_world *world);
/* Fills in `fast` and `drift_m`, once everything has moved. */
void rw_motion_measure(rw_motion *motion, const rw_world *world);
void rw_motion_free(rw_motion *motion);

/* Only in a tick that has projectiles. */
static inline rw_vec3 rw_motion_origin(const rw_motion *motion, const rw_entity *entity) {
    return entity->id > motion->newest ? entity->position : motion->origins.items[entity->slot];
}
