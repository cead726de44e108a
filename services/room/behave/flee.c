#include "behave/behaviour.h"

static void set_left(const rw_actor *actor, int64_t left_ms) {
    const rw_flee_def *flee = &actor->def->flee;
    rw_world_set(actor->world, actor->self, flee->left_ms, RW_INT_VALUE(left_ms > 0 ? left_ms : 0));
    if (flee->flag != RW_NO_INDEX)
        rw_world_set(actor->world, actor->self, flee->flag, RW_BOOL_VALUE(left_ms > 0));
}

static void input(const rw_actor *actor, uint32_t port, rw_value value, const rw_cause *cause) {
    const rw_flee_def *flee = &actor->def->flee;
    if (port != flee->input || !rw_value_convert(value, RW_TYPE_BOOL).flag)
        return;
    rw_world_set(actor->world, actor->self, flee->from, RW_VEC3_VALUE(cause->position));
    set_left(actor, flee->duration_ms);
}

static void tick(const rw_actor *actor) {
    const rw_flee_def *flee = &actor->def->flee;
    const rw_entity *self = actor->self;
    int64_t left_ms = self->values[flee->left_ms].integer;
    if (left_ms <= 0)
        return;
    /* From the very spot where it stands, it runs the way that it faces. */
    rw_vec3 from = self->values[flee->from].vec3;
    rw_face(actor->world, self, (rw_vec3){self->position.x - from.x, 0, self->position.z - from.z});
    rw_actor_advance(actor, rw_actor_reach(actor, flee->speed));
    set_left(actor, left_ms - actor->scene->kind->tick_ms);
}

const rw_behaviour rw_flee = {.tick = tick, .input = input};
