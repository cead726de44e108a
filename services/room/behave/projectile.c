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
    if (other->id == self->values[projectile->shooter].entity)
        return !projectile->hits_shooter;
    return !projectile->friendly_fire && rw_behave_friendly(self, other);
}

static bool harms(const rw_projectile_def *projectile, const rw_entity *other) {
    return rw_alive(other) &&
           (projectile->tag == RW_NO_INDEX || rw_prefab_has_tag(other->prefab, projectile->tag));
}

static rw_meeting first_met(const rw_actor *actor, rw_vec3 from, rw_vec3 way) {
    const rw_entity *self = actor->self, *target = rw_behave_target(actor->scene, self);
    const rw_projectile_def *projectile = self->prefab->traits.projectile;
    double margin_m = projectile->radius + RW_SLACK_M;
    rw_meeting first = {RW_MISS};
    const rw_slots *candidates = rw_sweep_candidates(actor->scene, from, way, margin_m);
    RW_EACH (slot, *candidates) {
        const rw_entity *other = actor->world->slots.items[*slot];
        const rw_traits *traits = &other->prefab->traits;
        if (!(traits->collider || traits->health || other == target) || passes(self, other))
            continue;
        if ((traits->collider && traits->collider->solid) || harms(projectile, other))
            rw_sweep_keep(&first, rw_sweep_entity(other, margin_m, from, way), other);
    }
    if (!rw_prefab_behaviour(self->prefab, RW_BEHAVIOUR_GROUND))
        rw_sweep_terrain(actor->scene->pack->terrain, from, way, &first);
    return first;
}

void rw_projectile_sweep(const rw_actor *actor, rw_vec3 from) {
    const rw_entity *self = actor->self;
    const rw_projectile_def *projectile = self->prefab->traits.projectile;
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
