#include "behave/behaviour.h"

static void tick(const rw_actor *actor) {
    const rw_cycle_def *cycle = &actor->def->cycle;
    if (!rw_actor_turn(actor, cycle->every_ms))
        return;
    int64_t next = 0;
    if (__builtin_add_overflow(actor->self->values[cycle->property].integer, cycle->step, &next) ||
        next < cycle->min || next > cycle->max)
        next = cycle->step < 0 ? cycle->max : cycle->min;
    rw_world_set(actor->world, actor->self, cycle->property, RW_INT_VALUE(next));
}

const rw_behaviour rw_cycle = {.tick = tick};
