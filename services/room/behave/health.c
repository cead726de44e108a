#include "behave/behaviour.h"

static void give_credit(rw_world *world, const rw_entity *victim, uint64_t source) {
    const char *name = victim->prefab->traits.health->credit;
    const rw_entity *killer = name ? rw_world_find(world, source) : NULL;
    if (!killer || killer == victim)
        return;
    uint32_t property = RW_INDEX_OF(killer->prefab->properties, name);
    if (property != RW_NO_INDEX)
        rw_world_set(world, killer, property,
                     RW_FLOAT_VALUE(rw_entity_number(killer, property) + 1));
}

static void die(rw_scene *scene, const rw_entity *entity, uint64_t source) {
    const rw_health_def *health = entity->prefab->traits.health;
    rw_world_set(&scene->world, entity, health->dead, RW_BOOL_VALUE(true));
    give_credit(&scene->world, entity, source);
    rw_announce(scene, RW_NEWS_DIED, entity, health->died, source, 0);
    if (health->release)
        rw_news_retire(scene, entity);
}

bool rw_behave_damage(rw_scene *scene, const rw_entity *entity, double amount, uint64_t source) {
    const rw_health_def *health = entity->prefab->traits.health;
    if (!health || !entity->active || !rw_alive(entity) || isnan(amount))
        return health != NULL;
    if (entity->values[health->property].type == RW_TYPE_INT)
        amount = round(amount);
    double before = rw_entity_number(entity, health->property);
    if (amount != 0)
        rw_world_set(&scene->world, entity, health->property,
                     rw_value_of_number(RW_TYPE_FLOAT, before - amount));
    double after = rw_entity_number(entity, health->property);
    if (after < before)
        rw_announce(scene, RW_NEWS_DAMAGED, entity, health->damaged, source, before - after);
    if (after <= 0)
        die(scene, entity, source);
    return true;
}

/* Actions and scripts may write the property too. */
static void tick(const rw_actor *actor) {
    const rw_entity *self = actor->self;
    uint32_t dead = actor->def->health.dead;
    if (rw_alive(self) != self->values[dead].flag)
        return;
    if (self->values[dead].flag)
        rw_world_set(actor->world, self, dead, RW_BOOL_VALUE(false));
    else
        die(actor->scene, self, 0);
}

static void input(const rw_actor *actor, uint32_t port, rw_value value, const rw_cause *cause) {
    if (port == actor->def->health.input)
        rw_behave_damage(actor->scene, actor->self, rw_value_number(value),
                         cause->instigator ? cause->instigator : cause->source);
}

const rw_behaviour rw_health = {.tick = tick, .input = input};
