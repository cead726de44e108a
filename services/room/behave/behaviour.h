/* What one behaviour is. Each has a file of its own, and a row in behave.c. */
#pragma once
#include "links/scene.h"

/* One behaviour of one entity. */
typedef struct {
    rw_scene *scene;
    rw_world *world;
    const rw_entity *self;
    const rw_behaviour_def *def;
    double tick_s;
} rw_actor;

/* Any of these may be NULL. */
typedef struct {
    void (*start)(const rw_actor *actor);
    void (*tick)(const rw_actor *actor);
    /* After `start` and after `tick` of all the entity's behaviours, if it has moved or turned. */
    void (*settle)(const rw_actor *actor);
    void (*input)(const rw_actor *actor, uint32_t input, rw_value value, const rw_cause *cause);
    /* A job that it scheduled is due. */
    void (*job)(const rw_actor *actor);
} rw_behaviour;

extern const rw_behaviour rw_walk, rw_steer, rw_flee, rw_homing, rw_ground, rw_hover, rw_lifetime,
    rw_turret, rw_sway, rw_cycle;

/* In room time. The job ends with the entity. */
void rw_actor_schedule(const rw_actor *actor, int64_t delay_ms, int64_t period_ms);
/* Moves along the ground plane. */
void rw_actor_step(const rw_actor *actor, double x, double z);
/* Turns an entity to look along a direction, unless that has no length. */
void rw_face(rw_world *world, const rw_entity *entity, rw_vec3 direction);
