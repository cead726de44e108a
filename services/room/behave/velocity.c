#include "behave/behaviour.h"

static void tick(const rw_actor *actor) {
    const rw_velocity_def *def = &actor->def->velocity;
    const rw_entity *self = actor->self;
    rw_vec3 velocity = self->values[def->property].vec3;
    if (velocity.x == 0 && velocity.y == 0 && velocity.z == 0)
        return;
    velocity = rw_vec3_within(velocity, RW_WORLD_EDGE_M);
    rw_actor_move(actor, rw_vec3_along(self->position, velocity, actor->tick_s));
    if (def->face)
        rw_face(actor->world, self, velocity);
}

const rw_behaviour rw_velocity = {.tick = tick};
