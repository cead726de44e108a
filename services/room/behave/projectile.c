#include "behave/sweep.h"

static void tick(const rw_actor *actor) {
    const rw_entity *self = actor->self;
    double reach = rw_actor_reach(actor, actor->def->projectile.speed);
    if (reach > 0)
        rw_actor_move(
            actor, rw_vec3_along(self->position, rw_vec3_heading(self->yaw, self->pitch), reach));
}

static bool passes(const rw_entity *self, const rw_entity *other) {
    const rw_projectile_def *projectile = self->prefab->traits.projectile;
    if (other == self || other->retiring)
        return true;
    uint64_t shooter = self->values[projectile->shooter].entity;
    if (other->id == shooter)
        return !projectile->hits_shooter;
    const rw_projectile_def *shot = other->prefab->traits.projectile;
    if (shot && shooter && other->values[shot->shooter].entity == shooter)
        return true;
    return !projectile->friendly_fire && rw_behave_friendly(self, other);
}

static bool harms(const rw_projectile_def *projectile, const rw_entity *other) {
    return rw_alive(other) &&
           (projectile->tag == RW_NO_INDEX || rw_prefab_has_tag(other->prefab, projectile->tag));
}

typedef struct {
    const rw_entity *self;
    const rw_motion *motion;
    rw_vec3 from;
    double margin_m;
    rw_meeting first;
} flight;

static bool stops_at(const rw_entity *self, const rw_entity *other) {
    const rw_collider_def *collider = other->prefab->traits.collider;
    return !passes(self, other) &&
           ((collider && collider->solid) || harms(self->prefab->traits.projectile, other));
}

/* As the other entity sees it, the flight begins further on by as much as that has moved. */
static double meets(const flight *f, const rw_entity *other) {
    rw_vec3 moved = rw_vec3_between(rw_motion_origin(f->motion, other), other->position);
    rw_vec3 from = rw_vec3_along(f->from, moved, 1);
    return rw_sweep_entity(other, f->margin_m, from, rw_vec3_between(from, f->self->position));
}

static void try_bodies(flight *f, const rw_world *world, const rw_slots *slots) {
    RW_EACH (slot, *slots) {
        const rw_entity *other = world->slots.items[*slot];
        const rw_traits *traits = &other->prefab->traits;
        if ((traits->collider || traits->health) && stops_at(f->self, other))
            rw_sweep_keep(&f->first, meets(f, other), other);
    }
}

/* A target that is a projectile may have moved on after this one had flown to its very centre. */
static void try_target(flight *f, const rw_entity *target) {
    if (!target || !target->active || !stops_at(f->self, target))
        return;
    rw_vec3 was = rw_motion_origin(f->motion, target);
    was.y += rw_centre(target).y - target->position.y;
    bool caught = target->prefab->traits.projectile &&
                  rw_vec3_length(rw_vec3_between(was, f->self->position)) <= RW_SLACK_M;
    rw_sweep_keep(&f->first, fmin(meets(f, target), caught ? 1 : RW_MISS), target);
}

static rw_meeting first_met(const rw_actor *actor, rw_vec3 from, rw_vec3 way) {
    const rw_entity *self = actor->self;
    const rw_motion *motion = &actor->scene->motion;
    flight f = {
        self, motion, from, self->prefab->traits.projectile->radius + RW_SLACK_M, {RW_MISS}};
    try_bodies(&f, actor->world,
               rw_sweep_candidates(actor->scene, from, way, f.margin_m + motion->drift_m));
    try_bodies(&f, actor->world, &motion->fast);
    try_target(&f, rw_behave_target(actor->scene, self));
    if (!rw_prefab_behaviour(self->prefab, RW_BEHAVIOUR_GROUND))
        rw_sweep_terrain(actor->scene->pack->terrain, from, way, &f.first);
    return f.first;
}

void rw_projectile_sweep(const rw_actor *actor) {
    const rw_entity *self = actor->self;
    const rw_projectile_def *projectile = self->prefab->traits.projectile;
    rw_vec3 from = rw_motion_origin(&actor->scene->motion, self);
    rw_vec3 way = rw_vec3_between(from, self->position);
    rw_meeting first = first_met(actor, from, way);
    if (first.at == RW_MISS)
        return;
    const rw_entity *struck = first.entity;
    rw_amount amount = projectile->damage;
    double damage = 0;
    if (struck && harms(projectile, struck))
        damage =
            amount.property == RW_NO_INDEX ? amount.value : rw_entity_number(self, amount.property);
    rw_world_move(actor->world, self, rw_vec3_along(from, way, first.at));
    rw_announce(actor->scene, RW_NEWS_HIT, self, projectile->hit, struck ? struck->id : 0, damage);
    const rw_entity *shooter =
        rw_world_find(actor->world, self->values[projectile->shooter].entity);
    if (struck)
        rw_behave_damage(actor->scene, struck, damage,
                         shooter && !shooter->retiring ? shooter->id : self->id);
    rw_news_retire(actor->scene, self);
}

const rw_behaviour rw_projectile = {.tick = tick};
