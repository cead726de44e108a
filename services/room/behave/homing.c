#include "behave/behaviour.h"

static void tick(const rw_actor *actor) {
    const rw_homing_def *homing = &actor->def->homing;
    const rw_entity *self = actor->self;
    const rw_entity *target = rw_behave_target(actor->scene, self);
    double reach = rw_actor_reach(actor, homing->speed);
    if (!target) {
        rw_vec3 ahead = rw_vec3_heading(self->yaw, self->pitch);
        rw_actor_move(actor, rw_vec3_along(self->position, ahead, reach));
        return;
    }
    rw_vec3 way = rw_vec3_between(self->position, rw_centre(target));
    double distance = rw_vec3_length(way);
    if (distance <= homing->stop_within)
        return;
    rw_face(actor->world, self, way);
    rw_actor_move(actor, rw_vec3_along(self->position, way, fmin(reach / distance, 1)));
}

const rw_behaviour rw_homing = {.tick = tick};
