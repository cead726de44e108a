#include "behave/behaviour.h"

#include "base/maths.h"

#include <math.h>

static void input(const rw_actor *actor, uint32_t port, rw_value value, const rw_cause *cause) {
    const rw_sway_def *sway = &actor->def->sway;
    if (port != sway->input || rw_value_number(value) == 0)
        return;
    rw_world_set(actor->world, actor->self, sway->amplitude, value);
    rw_world_set(actor->world, actor->self, sway->age_ms, RW_INT_VALUE(0));
}

static void tick(const rw_actor *actor) {
    const rw_sway_def *sway = &actor->def->sway;
    const rw_entity *self = actor->self;
    double amplitude = sway->scale * rw_entity_number(self, sway->amplitude);
    if (amplitude == 0)
        return;
    double age_ms = rw_entity_number(self, sway->age_ms) + (double)actor->scene->kind->tick_ms;
    double left = 1 - age_ms / (double)sway->fade_ms;
    double swing = left * amplitude * rw_sin(2 * M_PI * age_ms / (double)sway->period_ms);
    rw_world_set(actor->world, self, sway->property, RW_FLOAT_VALUE(left > 0 ? swing : 0));
    rw_world_set(actor->world, self, sway->age_ms, RW_FLOAT_VALUE(age_ms));
    if (left <= 0)
        rw_world_set(actor->world, self, sway->amplitude, RW_FLOAT_VALUE(0));
}

const rw_behaviour rw_sway = {.tick = tick, .input = input};
