/* What loading a world needs beyond world.h. For world/ alone. */
#pragma once
#include "world/world.h"

/* Adds a slot that is neither reserved nor on the list of unreserved ones. */
void rw_world_add_slot(rw_world *world);
/* As rw_world_acquire, under an id that the entity already had. */
const rw_entity *rw_world_occupy(rw_world *world, uint32_t slot, uint64_t id, uint32_t owner,
                                 uint32_t object);
