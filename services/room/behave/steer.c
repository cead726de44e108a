#include "behave/behaviour.h"

static void tick(const rw_actor *actor) {
    const rw_steer_def *steer = &actor->def->steer;
    const rw_entity *self = actor->self;
    double turned = rw_entity_number(self, steer->turn) * actor->tick_s;
    rw_world_turn(actor->world, self, self->yaw + turned, self->pitch);
    rw_actor_advance(actor, rw_actor_reach(actor, steer->speed));
}

const rw_behaviour rw_steer = {.tick = tick};
