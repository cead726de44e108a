/* What the files of world/ need of each other beyond world.h. */
#pragma once
#include "world/world.h"

#include <math.h>

/* Adds a slot that is neither reserved nor on the list of unreserved ones. */
void rw_world_add_slot(rw_world *world);
/* As rw_world_acquire, under an id that the entity already had. */
const rw_entity *rw_world_occupy(rw_world *world, uint32_t slot, uint64_t id, uint32_t owner,
                                 uint32_t object);
/* As rw_world_attach, without moving the child. */
bool rw_world_link(rw_world *world, const rw_entity *child, const rw_entity *parent,
                   rw_vec3 offset);
/* Detaches the entity from its parent, and its children from it. */
void rw_world_unlink(rw_world *world, const rw_entity *entity);

static inline double rw_within_edge(double metres) {
    if (fabs(metres) <= RW_WORLD_EDGE_M)
        return metres;
    return isnan(metres) ? 0 : copysign(RW_WORLD_EDGE_M, metres);
}

/* The nearest point of the world. */
static inline rw_vec3 rw_world_within_edge(rw_vec3 position) {
    return (rw_vec3){rw_within_edge(position.x), rw_within_edge(position.y),
                     rw_within_edge(position.z)};
}
