/* A collider does nothing by itself. Solid ones turn movers aside, on the ground plane. */
#include "behave/sweep.h"

enum {
    CONTACTS_MAX = 3 /* in one move; the mover stops at the last */
};

/* A mover stops this far out, so that it slides over the seam between two boxes. */
#define GAP_M 1e-4

typedef struct {
    const rw_entity *entity;
    double radius, bottom, top;
} mover;

static mover mover_for(const rw_entity *entity, double rise) {
    const rw_collider_def *collider = entity->prefab->traits.collider;
    rw_vec3 half = collider ? collider->shape.half : (rw_vec3){0};
    double y = rw_centre(entity).y;
    return (mover){entity, fmax(half.x, half.z), y + fmin(rise, 0) - half.y,
                   y + fmax(rise, 0) + half.y};
}

static bool carries(const rw_world *world, const rw_entity *carrier, const rw_entity *entity) {
    while (entity != carrier && entity->parent)
        entity = rw_world_find(world, entity->parent);
    return entity == carrier;
}

static bool blocks(const rw_world *world, const rw_entity *entity, const mover *moving) {
    const rw_collider_def *collider = entity->prefab->traits.collider;
    if (!collider || !collider->solid || entity->retiring)
        return false;
    double y = rw_centre(entity).y, half = collider->shape.half.y;
    return y - half <= moving->top && y + half >= moving->bottom &&
           !carries(world, moving->entity, entity);
}

static double sign(double number) {
    return (number > 0) - (number < 0);
}

/* The shortest way out, from a point measured from the centre. The centre itself has none. */
static rw_vec3 outwards(const rw_shape *shape, rw_vec3 point) {
    if (!shape->box) {
        double length = rw_vec3_length(point);
        return length > 0 ? (rw_vec3){point.x / length, 0, point.z / length} : point;
    }
    if (fabs(point.x) - shape->half.x >= fabs(point.z) - shape->half.z)
        return (rw_vec3){sign(point.x), 0, 0};
    return (rw_vec3){0, 0, sign(point.z)};
}

static double first_contact(const rw_world *world, const rw_slots *candidates, const mover *moving,
                            rw_vec3 at, rw_vec3 way, rw_vec3 *normal) {
    rw_meeting first = {RW_MISS};
    RW_EACH (slot, *candidates) {
        const rw_entity *entity = world->slots.items[*slot];
        if (!blocks(world, entity, moving))
            continue;
        const rw_shape *shape = &entity->prefab->traits.collider->shape;
        rw_vec3 from = rw_vec3_flat(rw_vec3_between(entity->position, at));
        double met = rw_sweep_shape(shape, moving->radius, from, way);
        if (met == RW_MISS)
            continue;
        rw_vec3 out = outwards(shape, rw_vec3_along(from, way, met));
        if (rw_vec3_dot(out, way) < -RW_SLACK_M * GAP_M && rw_sweep_keep(&first, met, entity))
            *normal = out;
    }
    return first.at;
}

static const rw_slots *solids_near(rw_scene *scene, rw_vec3 at, double reach_m) {
    const rw_roster *solids = rw_roster_solid(scene);
    if (solids->members.count > RW_ROSTER_SHORT)
        return rw_sweep_candidates(scene, at, (rw_vec3){0}, reach_m);
    scene->world.near.count = 0;
    rw_roster_list(solids, &scene->world.near);
    return &scene->world.near;
}

rw_vec3 rw_collider_slide(rw_scene *scene, const rw_entity *entity, rw_vec3 to) {
    rw_vec3 at = {entity->position.x, to.y, entity->position.z};
    rw_vec3 way = rw_vec3_between(at, to), normal = {0};
    mover moving = mover_for(entity, to.y - entity->position.y);
    /* Sliding may take it any way, but no further than it meant to go. */
    double reach_m = rw_vec3_length(way) + moving.radius + CONTACTS_MAX * GAP_M;
    const rw_slots *candidates = solids_near(scene, at, reach_m);
    for (int contact = 0; contact < CONTACTS_MAX; contact++) {
        double met = first_contact(&scene->world, candidates, &moving, at, way, &normal);
        if (met == RW_MISS)
            return contact ? rw_vec3_along(at, way, 1) : to;
        at = rw_vec3_along(rw_vec3_along(at, way, met), normal, GAP_M);
        way = rw_vec3_along((rw_vec3){0}, way, 1 - met);
        way = rw_vec3_along(way, normal, -rw_vec3_dot(way, normal));
    }
    return at;
}

const rw_behaviour rw_collider = {0};
