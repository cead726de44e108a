#include "behave/behaviour.h"

#include <math.h>

static void fly(const rw_actor *actor, rw_vec3 direction, double scale) {
    rw_vec3 from = actor->self->position;
    rw_world_move(actor->world, actor->self,
                  (rw_vec3){from.x + direction.x * scale, from.y + direction.y * scale,
                            from.z + direction.z * scale});
}

static void tick(const rw_actor *actor) {
    const rw_homing_def *homing = &actor->def->homing;
    const rw_entity *self = actor->self;
    const rw_entity *target = rw_world_find(actor->world, self->values[homing->target].entity);
    double reach = homing->speed * actor->tick_s;
    if (!target) {
        double level = cos(self->pitch);
        fly(actor, (rw_vec3){level * cos(self->yaw), sin(self->pitch), level * sin(self->yaw)},
            reach);
        return;
    }
    rw_vec3 way = {target->position.x - self->position.x, target->position.y - self->position.y,
                   target->position.z - self->position.z};
    double distance = sqrt(way.x * way.x + way.y * way.y + way.z * way.z);
    if (distance <= homing->stop_within)
        return;
    rw_face(actor->world, self, way);
    fly(actor, way, fmin(reach / distance, 1));
}

const rw_behaviour rw_homing = {.tick = tick};
