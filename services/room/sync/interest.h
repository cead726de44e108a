/* Which entities a client sees. */
#pragma once
#include "sync/delta.h"

/* Every active entity. */
void rw_interest_everything(const rw_world *world, rw_view *view);
/* The active entities within the room kind's radius of `centre`, and those in the two lists.
 * What is in `before` stays until it is a tenth further away, so that the edge does not flicker. */
void rw_interest_around(rw_scene *scene, rw_vec3 centre, const rw_entities *global,
                        const rw_entities *owned, const rw_view *before, rw_view *view);
