#include "behave/behaviour.h"

#include "base/maths.h"

#include <math.h>

static void tick(const rw_actor *actor) {
    const rw_walk_def *walk = &actor->def->walk;
    double x = rw_entity_number(actor->self, walk->x);
    double z = rw_entity_number(actor->self, walk->z);
    if (x == 0 && z == 0)
        return;
    double scale = rw_actor_reach(actor, walk->speed) / fmax(rw_hypot(x, z), 1);
    rw_actor_step(actor, x * scale, z * scale);
    rw_face(actor->world, actor->self, (rw_vec3){x, 0, z});
}

const rw_behaviour rw_walk = {.tick = tick};
