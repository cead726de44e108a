/* What one behaviour is. Each has a file of its own, and a row in behave.c. */
#pragma once
#include "behave/behave.h"
#include "behave/vec3.h"

/* Covers rounding, where one behaviour moves to a distance and another tests for it. */
#define RW_SLACK_M 1e-6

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
    rw_turret, rw_sway, rw_cycle, rw_velocity, rw_chase, rw_path, rw_health, rw_target,
    rw_projectile, rw_spawner, rw_collider, rw_zone;

/* behave.c */
const rw_behaviour *rw_behaviour_of(rw_behaviour_kind kind);

/* actor.c */
/* In room time. The job ends with the entity. */
void rw_actor_schedule(const rw_actor *actor, int64_t delay_ms, int64_t period_ms);
/* 0 means that it is paused. */
int64_t rw_actor_period_ms(const rw_actor *actor, rw_amount period);
/* True once in each period. `last_ms` is the state property in which it keeps the count. */
bool rw_actor_due(const rw_actor *actor, rw_amount period, uint32_t last_ms);
/* Turns an entity to look along a direction, unless that has no length. */
void rw_face(rw_world *world, const rw_entity *entity, rw_vec3 direction);
/* Tells the entity's script, and emits on `output` unless that is RW_NO_INDEX. */
void rw_announce(rw_scene *scene, rw_news_kind kind, const rw_entity *self, uint32_t output,
                 uint64_t other, double amount);
/* An inactive entity with its maker's owner, team and copied properties. NULL if it is refused. */
const rw_entity *rw_make(rw_scene *scene, const rw_entity *maker, const rw_prefab *prefab,
                         rw_copies copies);

/* chase.c: it has been sent somewhere, or has a target or a `to`. */
bool rw_chase_busy(const rw_actor *actor);
/* collider.c: where a move to `to` ends. */
rw_vec3 rw_collider_slide(rw_scene *scene, const rw_entity *mover, rw_vec3 to);
/* projectile.c: strikes the first thing that it has met in this tick. */
void rw_projectile_sweep(const rw_actor *actor);
/* target.c */
bool rw_on_side(const rw_entity *self, const rw_entity *other, rw_side side);
/* The nearest other living entity of that side with the tag, or NULL. */
const rw_entity *rw_target_nearest(const rw_actor *actor, uint32_t tag, rw_side side,
                                   double range_m);

/* From a property, it is cut to the range that a pack could write. */
static inline double rw_actor_amount(const rw_actor *actor, rw_amount amount) {
    if (amount.property == RW_NO_INDEX)
        return amount.value;
    return fmax(0, fmin(rw_entity_number(actor->self, amount.property), RW_WORLD_EDGE_M));
}

/* How far it goes in this tick. */
static inline double rw_actor_reach(const rw_actor *actor, rw_amount speed) {
    return rw_actor_amount(actor, speed) * actor->tick_s;
}

/* True in one tick of each period. Entities take turns by slot, which spreads their work. */
static inline bool rw_actor_turn(const rw_actor *actor, int64_t period_ms) {
    uint64_t ticks = (uint64_t)(period_ms / actor->scene->kind->tick_ms);
    return ticks <= 1 || (actor->scene->tick + actor->self->slot) % ticks == 0;
}

/* Goes as far as solid colliders allow. */
static inline void rw_actor_move(const rw_actor *actor, rw_vec3 to) {
    const rw_entity *self = actor->self;
    if (actor->scene->pack->colliders.solid && !self->prefab->traits.projectile)
        rw_world_move(actor->world, self, rw_collider_slide(actor->scene, self, to));
    else
        rw_world_move(actor->world, self, to);
}

/* The same, along the ground plane. */
static inline void rw_actor_step(const rw_actor *actor, double x, double z) {
    rw_vec3 from = actor->self->position;
    rw_actor_move(actor, (rw_vec3){from.x + x, from.y, from.z + z});
}

/* The same, in the direction that it faces. */
static inline void rw_actor_advance(const rw_actor *actor, double metres) {
    rw_heading ahead = rw_world_heading(actor->world, actor->self);
    rw_actor_step(actor, metres * ahead.cosine, metres * ahead.sine);
}

static inline bool rw_alive(const rw_entity *entity) {
    const rw_health_def *health = entity->prefab->traits.health;
    return !entity->retiring && (!health || rw_entity_number(entity, health->property) > 0);
}

/* Of its collider, if it has one. */
static inline rw_vec3 rw_centre(const rw_entity *entity) {
    const rw_collider_def *collider = entity->prefab->traits.collider;
    rw_vec3 centre = entity->position;
    if (collider)
        centre.y += collider->offset;
    return centre;
}
