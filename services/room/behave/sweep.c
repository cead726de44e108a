#include "behave/sweep.h"

enum {
    CELLS_A_STRIDE = 4,         /* about what one search of the index looks at */
    TERRAIN_SAMPLES_MAX = 4096, /* a longer way is sampled more thinly */
    TERRAIN_HALVINGS = 24,
};

/* The way is covered a cell at a time, unless it would be quicker to look at every slot once. */
const rw_slots *rw_sweep_candidates(rw_scene *scene, rw_vec3 from, rw_vec3 way, double margin_m) {
    rw_world *world = &scene->world;
    rw_slots *found = &world->near;
    found->count = 0;
    double length_m = rw_vec3_length(rw_vec3_flat(way));
    double reach_m = margin_m + scene->pack->colliders.reach_m + RW_SLACK_M;
    double strides = floor(length_m / fmax(1 / world->grid.cells_per_m, reach_m)) + 1;
    if (strides > 1 && strides * CELLS_A_STRIDE > (double)world->slots.count) {
        RW_EACH (slot, world->slots)
            if ((*slot)->active)
                RW_PUSH(*found, (*slot)->slot);
        return found;
    }
    for (uint32_t i = 0; i < (uint32_t)strides; i++) {
        rw_vec3 middle = rw_vec3_along(from, way, (i + 0.5) / strides);
        rw_grid_near(&world->grid, middle.x, middle.z, length_m / strides / 2 + reach_m, found);
    }
    if (scene->pack->colliders.large)
        rw_roster_list(rw_roster_large(scene), found);
    return found;
}

/* Working from the nearest approach keeps a small sphere exact at the end of a long way. */
static double enter_sphere(double radius, rw_vec3 from, rw_vec3 way) {
    if (rw_vec3_dot(from, from) <= radius * radius)
        return 0;
    double closing = -rw_vec3_dot(from, way), squared = rw_vec3_dot(way, way);
    if (closing <= 0 || squared == 0)
        return RW_MISS;
    rw_vec3 nearest = rw_vec3_along(from, way, closing / squared);
    double depth = radius * radius - rw_vec3_dot(nearest, nearest);
    if (depth < 0)
        return RW_MISS;
    double at = closing / squared - sqrt(depth / squared);
    return at <= 1 ? fmax(at, 0) : RW_MISS;
}

/* Narrows the part of the way that is inside the box to what is inside along one axis. */
static bool clip(double half, double from, double way, double *in, double *out) {
    if (way == 0)
        return fabs(from) <= half;
    double near_side = copysign(half, -way);
    *in = fmax(*in, (near_side - from) / way);
    *out = fmin(*out, (-near_side - from) / way);
    return *in <= *out;
}

double rw_sweep_shape(const rw_shape *shape, double margin_m, rw_vec3 from, rw_vec3 way) {
    if (!shape->box)
        return enter_sphere(shape->radius + margin_m, from, way);
    double in = 0, out = 1;
    bool met = clip(shape->half.x + margin_m, from.x, way.x, &in, &out) &&
               clip(shape->half.z + margin_m, from.z, way.z, &in, &out) &&
               clip(shape->half.y + margin_m, from.y, way.y, &in, &out);
    return met ? in : RW_MISS;
}

double rw_sweep_entity(const rw_entity *entity, double margin_m, rw_vec3 from, rw_vec3 way) {
    const rw_collider_def *collider = entity->prefab->traits.collider;
    from = rw_vec3_between(rw_centre(entity), from);
    return collider ? rw_sweep_shape(&collider->shape, margin_m, from, way)
                    : enter_sphere(margin_m, from, way);
}

bool rw_sweep_keep(rw_meeting *first, double at, const rw_entity *entity) {
    if (at > first->at ||
        (at == first->at && (!first->entity || first->entity->slot <= entity->slot)))
        return false;
    *first = (rw_meeting){at, entity};
    return true;
}

static bool underground(const rw_terrain *terrain, rw_vec3 point) {
    point = rw_vec3_within(point, RW_WORLD_EDGE_M);
    return point.y < rw_terrain_height(terrain, point.x, point.z) - RW_SLACK_M;
}

static double find_surface(const rw_terrain *terrain, rw_vec3 from, rw_vec3 way, double above,
                           double below) {
    for (int i = 0; i < TERRAIN_HALVINGS && above < below; i++) {
        double middle = (above + below) / 2;
        if (underground(terrain, rw_vec3_along(from, way, middle)))
            below = middle;
        else
            above = middle;
    }
    return above;
}

static int samples_along(const rw_terrain *terrain, double ground_m) {
    double cells = ground_m / rw_terrain_settings(terrain)->cell_size;
    return (int)fmin(floor(2 * cells) + 1, TERRAIN_SAMPLES_MAX);
}

size_t rw_behave_ray_heights(const rw_terrain *terrain, const rw_ray *ray) {
    double ground_m = rw_vec3_length(rw_vec3_flat(rw_vec3_between(ray->from, ray->to)));
    return (size_t)samples_along(terrain, ground_m) + 1 + TERRAIN_HALVINGS;
}

void rw_sweep_terrain(const rw_terrain *terrain, rw_vec3 from, rw_vec3 way, rw_meeting *first) {
    if (!terrain)
        return;
    double end = fmin(first->at, 1), above = 0;
    int samples = samples_along(terrain, end * rw_vec3_length(rw_vec3_flat(way)));
    for (int i = 0; i <= samples; i++) {
        double at = end * i / samples;
        if (underground(terrain, rw_vec3_along(from, way, at))) {
            *first = (rw_meeting){find_surface(terrain, from, way, above, at), NULL};
            return;
        }
        above = at;
    }
}

bool rw_behave_ray(rw_scene *scene, const rw_ray *ray, rw_ray_hit *hit) {
    rw_vec3 from = ray->from, way = rw_vec3_between(from, ray->to);
    double length_m = rw_vec3_length(way);
    if (!isfinite(length_m))
        return false;
    rw_meeting first = {RW_MISS};
    const rw_slots *candidates = rw_sweep_candidates(scene, from, way, 0);
    RW_EACH (slot, *candidates) {
        const rw_entity *entity = scene->world.slots.items[*slot];
        const rw_collider_def *collider = entity->prefab->traits.collider;
        if (collider && (collider->solid ? !entity->retiring : rw_alive(entity)) &&
            entity->id != ray->ignore &&
            (ray->tag == RW_NO_INDEX || rw_prefab_has_tag(entity->prefab, ray->tag)))
            rw_sweep_keep(&first, rw_sweep_entity(entity, 0, from, way), entity);
    }
    rw_sweep_terrain(scene->pack->terrain, from, way, &first);
    if (first.at == RW_MISS)
        return false;
    *hit = (rw_ray_hit){first.entity, rw_vec3_along(from, way, first.at), first.at * length_m};
    return true;
}
