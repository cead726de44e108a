#include "behave/behaviour.h"

/* Uses up some of `reach`. True if it got to the point. */
static bool go_towards(const rw_actor *actor, rw_vec3 point, double *reach) {
    const rw_entity *self = actor->self;
    if (self->prefab->traits.levelled)
        point.y = self->position.y;
    rw_vec3 way = rw_vec3_between(self->position, point);
    double distance = rw_vec3_length(way);
    bool near = distance <= *reach + RW_SLACK_M;
    if (distance > RW_SLACK_M)
        rw_face(actor->world, self, way);
    rw_actor_move(actor, near ? point : rw_vec3_along(self->position, way, *reach / distance));
    *reach -= distance;
    return near && rw_vec3_length(rw_vec3_between(self->position, point)) <= RW_SLACK_M;
}

/* What is left of a tick at one point goes towards the next, for one lap at most. */
static void tick(const rw_actor *actor) {
    const rw_path_def *path = &actor->def->path;
    size_t count = path->points.count;
    uint64_t next = (uint64_t)actor->self->values[path->next].integer;
    if ((next >= count && !path->loop) || rw_chase_busy(actor))
        return;
    double reach = rw_actor_reach(actor, path->speed);
    for (size_t passed = 0; passed < count && reach > 0; passed++) {
        if (next >= count && !path->loop)
            break;
        if (next >= count)
            next = 0;
        if (!go_towards(actor, path->points.items[next], &reach))
            break;
        if (++next == count)
            rw_announce(actor->scene, RW_NEWS_ARRIVED, actor->self, path->arrived, 0, 0);
    }
    rw_world_set(actor->world, actor->self, path->next, RW_INT_VALUE((int64_t)next));
}

const rw_behaviour rw_path = {.tick = tick};
