#include "behave/behaviour.h"

static void settle(const rw_actor *actor) {
    const rw_terrain *terrain = actor->scene->pack->terrain;
    rw_vec3 at = actor->self->position;
    at.y = actor->def->ground.offset + (terrain ? rw_terrain_height(terrain, at.x, at.z) : 0);
    rw_world_move(actor->world, actor->self, at);
}

const rw_behaviour rw_ground = {.settle = settle};
