#include "behave/behaviour.h"

static void settle(const rw_actor *actor) {
    const rw_hover_def *hover = &actor->def->hover;
    rw_vec3 at = actor->self->position;
    at.y = hover->height + hover->bank * rw_world_heading(actor->world, actor->self).sine;
    rw_world_move(actor->world, actor->self, at);
}

const rw_behaviour rw_hover = {.settle = settle};
