/* What a moving point meets. A result is a fraction of the way, from 0 to 1, or RW_MISS. */
#pragma once
#include "behave/behaviour.h"

#define RW_MISS INFINITY

/* The earliest of several meetings. Start with `at` as RW_MISS. */
typedef struct {
    double at;
    const rw_entity *entity; /* NULL for the terrain */
} rw_meeting;

/* The slots of the active entities whose collider or position may come within `margin_m` of the
 * way. They are in no useful order, and some twice. It is the list that rw_world_near lends. */
const rw_slots *rw_sweep_candidates(rw_scene *scene, rw_vec3 from, rw_vec3 way, double margin_m);
/* `from` is measured from the shape's centre. The shape grows by the margin; a box keeps its
 * corners. It is 0 from inside. */
double rw_sweep_shape(const rw_shape *shape, double margin_m, rw_vec3 from, rw_vec3 way);
/* One with no collider is a point. */
double rw_sweep_entity(const rw_entity *entity, double margin_m, rw_vec3 from, rw_vec3 way);
/* Keeps the earlier, or else the one in the lower slot. True if that is the new one. */
bool rw_sweep_keep(rw_meeting *first, double at, const rw_entity *entity);
/* Puts the terrain in `first` if the way goes under it sooner. */
void rw_sweep_terrain(const rw_terrain *terrain, rw_vec3 from, rw_vec3 way, rw_meeting *first);
