#include "world/motion.h"

#include "base/memory.h"

#include <math.h>

void rw_motion_begin(rw_motion *motion, const rw_world *world) {
    motion->newest = world->last_id;
    motion->origins.count = motion->projectiles.count = 0;
    if (!world->projectiles)
        return;
    RW_EACH (slot, world->slots) {
        RW_PUSH(motion->origins, (*slot)->position);
        if ((*slot)->active && (*slot)->prefab->traits.projectile)
            RW_PUSH(motion->projectiles, (*slot)->slot);
    }
}

void rw_motion_measure(rw_motion *motion, const rw_world *world) {
    double cell_m = 1 / world->grid.cells_per_m, furthest = 0;
    motion->fast.count = 0;
    RW_EACH (slot, world->slots) {
        const rw_entity *entity = *slot;
        if (!entity->active || !(entity->prefab->traits.collider || entity->prefab->traits.health))
            continue;
        double squared =
            rw_ground_distance_squared(rw_motion_origin(motion, entity), entity->position);
        if (squared > cell_m * cell_m)
            RW_PUSH(motion->fast, entity->slot);
        else
            furthest = fmax(furthest, squared);
    }
    motion->drift_m = sqrt(furthest);
}

void rw_motion_free(rw_motion *motion) {
    RW_FREE(motion->origins);
    RW_FREE(motion->projectiles);
    RW_FREE(motion->fast);
}
