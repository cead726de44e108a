#include "behave/behaviour.h"

bool rw_behave_go_to(rw_scene *scene, const rw_entity *entity, const rw_vec3 *point) {
    const rw_behaviour_def *def = rw_prefab_behaviour(entity->prefab, RW_BEHAVIOUR_CHASE);
    if (!def)
        return false;
    rw_world_set(&scene->world, entity, def->chase.sent, RW_BOOL_VALUE(point != NULL));
    if (point)
        rw_world_set(&scene->world, entity, def->chase.goal,
                     RW_VEC3_VALUE(rw_vec3_within(*point, RW_WORLD_EDGE_M)));
    return true;
}

bool rw_chase_busy(const rw_actor *actor) {
    const rw_behaviour_def *def = rw_prefab_behaviour(actor->self->prefab, RW_BEHAVIOUR_CHASE);
    return def && (def->chase.to.given || actor->self->values[def->chase.sent].flag ||
                   rw_behave_target(actor->scene, actor->self));
}

static bool within(const rw_entity *self, rw_vec3 goal, double distance_m) {
    distance_m += RW_SLACK_M;
    return rw_ground_distance_squared(self->position, goal) <= distance_m * distance_m;
}

/* True if it ends the tick within `stop_m`. */
static bool approach(const rw_actor *actor, rw_vec3 goal, double stop_m) {
    const rw_entity *self = actor->self;
    rw_vec3 way = rw_vec3_flat(rw_vec3_between(self->position, goal));
    double distance = rw_vec3_length(way);
    if (distance > RW_SLACK_M)
        rw_face(actor->world, self, way);
    if (within(self, goal, stop_m))
        return true;
    double reach = fmin(rw_actor_reach(actor, actor->def->chase.speed), distance - stop_m);
    rw_actor_move(actor, rw_vec3_along(self->position, way, reach / distance));
    return within(self, goal, stop_m);
}

static bool follow(const rw_actor *actor, const rw_entity *target) {
    const rw_chase_def *chase = &actor->def->chase;
    bool was_there = actor->self->values[chase->there].flag;
    bool there =
        target && approach(actor, target->position, rw_actor_amount(actor, chase->stop_within));
    if (there != was_there)
        rw_world_set(actor->world, actor->self, chase->there, RW_BOOL_VALUE(there));
    return there && !was_there;
}

static bool go(const rw_actor *actor, rw_vec3 goal) {
    return approach(actor, rw_vec3_within(goal, RW_WORLD_EDGE_M), 0);
}

static void tick(const rw_actor *actor) {
    const rw_chase_def *chase = &actor->def->chase;
    const rw_entity *self = actor->self;
    bool sent = self->values[chase->sent].flag;
    const rw_entity *target = sent ? NULL : rw_behave_target(actor->scene, self);
    bool arrived = follow(actor, target);
    if (sent) {
        arrived = go(actor, self->values[chase->goal].vec3);
        rw_world_set(actor->world, self, chase->sent, RW_BOOL_VALUE(!arrived));
    } else if (!target && chase->to.given) {
        uint32_t property = chase->to.property;
        rw_vec3 goal = property == RW_NO_INDEX ? chase->to.value : self->values[property].vec3;
        arrived = !within(self, goal, 0) && go(actor, goal);
    }
    if (arrived)
        rw_announce(actor->scene, RW_NEWS_ARRIVED, self, chase->arrived, target ? target->id : 0,
                    0);
}

const rw_behaviour rw_chase = {.tick = tick};
