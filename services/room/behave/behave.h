/* Runs the behaviours that are written in C. Their settings are in pack/behaviours.h, and
 * docs/behaviours.md describes them. Nothing here runs a script or releases an entity: it leaves
 * news (links/news.h). */
#pragma once
#include "links/scene.h"

/* Starts the behaviours of the entities that have become active since the last call. */
void rw_behave_start(rw_scene *scene);
/* Advances every active entity by one tick, in the order of their slots. Projectiles go last, and
 * strike once all have moved. What is attached follows its parent. */
void rw_behave_tick(rw_scene *scene);
void rw_behave_input(rw_scene *scene, const rw_entity *entity, uint32_t input, rw_value value,
                     const rw_cause *cause);
void rw_behave_job(rw_scene *scene, const rw_job_def *job);

/* In the same team or, unless both have a team, of the same owner. Each is its own friend. */
bool rw_behave_friendly(const rw_entity *a, const rw_entity *b);
/* A negative amount heals. `source` is an id, or 0. False if the entity has no `health`; one that
 * is dead, retiring or not yet active is left as it is. */
bool rw_behave_damage(rw_scene *scene, const rw_entity *entity, double amount, uint64_t source);

/* NULL clears it. False if the entity has none of `target`, `homing` and `chase`. */
bool rw_behave_set_target(rw_scene *scene, const rw_entity *entity, const rw_entity *target);
/* NULL if it has none. */
const rw_entity *rw_behave_target(const rw_scene *scene, const rw_entity *entity);
/* Sends it to a point, ahead of any target; NULL calls that off. False if it has no `chase`. */
bool rw_behave_go_to(rw_scene *scene, const rw_entity *entity, const rw_vec3 *point);

/* Spawns and activates a shot with the shooter's owner and team, from the muzzle of its turret if
 * it has one. It flies at `target` or, if that is NULL, along `direction` or, if that has no
 * length, the way that the shooter faces. NULL if a quota or the room is full. */
const rw_entity *rw_behave_fire(rw_scene *scene, const rw_entity *shooter, const rw_prefab *prefab,
                                const rw_entity *target, rw_vec3 direction);

typedef struct {
    rw_vec3 from, to;
    uint32_t tag;    /* only colliders with this tag are met; RW_NO_INDEX is all */
    uint64_t ignore; /* an entity's id, or 0 */
} rw_ray;

typedef struct {
    const rw_entity *entity; /* NULL for the terrain */
    rw_vec3 point;
    double distance_m;
} rw_ray_hit;

/* The first collider or terrain on the way, if there is one. It may overwrite what rw_world_near
 * lent. */
bool rw_behave_ray(rw_scene *scene, const rw_ray *ray, rw_ray_hit *hit);
/* The most heights of the terrain that the ray can take. */
size_t rw_behave_ray_heights(const rw_terrain *terrain, const rw_ray *ray);
