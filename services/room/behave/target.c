#include "behave/behaviour.h"

#include "links/crowds.h"

enum {
    NEAR_CELLS = 3 /* a search that reaches further falls back on the tag's roster */
};

static bool allied(const rw_entity *entity, rw_allegiance other) {
    if (entity->team && other.team)
        return entity->team == other.team;
    return entity->owner && entity->owner == other.owner;
}

bool rw_behave_friendly(const rw_entity *a, const rw_entity *b) {
    return a == b || allied(a, (rw_allegiance){b->team, b->owner});
}

bool rw_on_side(const rw_entity *self, const rw_entity *other, rw_side side) {
    return side == RW_SIDE_ANY || rw_behave_friendly(self, other) == (side == RW_SIDE_FRIENDS);
}

static bool eligible(const rw_entity *self, const rw_entity *other, rw_side side) {
    return other && other != self && rw_on_side(self, other, side) && rw_alive(other);
}

static bool wants(const rw_nearest *search, const rw_entity *entity) {
    return eligible(search->self, entity, search->side);
}

static bool may_want(const rw_nearest *search, rw_allegiance other) {
    return search->side == RW_SIDE_ANY ||
           allied(search->self, other) == (search->side == RW_SIDE_FRIENDS);
}

/* This and the next return how many entities they looked at. */
static size_t search_roster(rw_nearest *search, const rw_roster *roster) {
    RW_EACH (member, roster->members)
        if (rw_roster_member(member))
            rw_nearest_consider(search, member->entity);
    return roster->members.count;
}

/* Whatever the index finds nearby is the nearest of all, so a wide search starts there too. */
static size_t search_index(rw_nearest *search, rw_world *world, uint32_t tag,
                           const rw_roster *roster, double range_m) {
    double cell_m = 1 / world->grid.cells_per_m;
    bool wide = range_m > NEAR_CELLS * cell_m;
    const rw_slots *near = rw_world_near(world, search->self->position, wide ? cell_m : range_m);
    RW_EACH (slot, *near)
        if (rw_prefab_has_tag(world->slots.items[*slot]->prefab, tag))
            rw_nearest_consider(search, world->slots.items[*slot]);
    return near->count + (wide && !search->best ? search_roster(search, roster) : 0);
}

const rw_entity *rw_target_nearest(const rw_actor *actor, uint32_t tag, rw_side side,
                                   double range_m) {
    rw_nearest search = {actor->self, NULL, range_m * range_m, wants, may_want, side};
    const rw_roster *roster = rw_roster_tagged(actor->scene, tag);
    if (roster->members.count <= RW_ROSTER_SHORT)
        search_roster(&search, roster);
    else if (!rw_crowds_search(actor->scene, tag, roster->members.count, &search))
        rw_crowds_charge(actor->scene, tag,
                         search_index(&search, actor->world, tag, roster, range_m));
    return search.best;
}

/* The entity in one of the behaviour's state properties, if it will still do. */
static const rw_entity *held(const rw_world *world, const rw_entity *self, uint32_t property) {
    uint64_t id = self->values[property].entity;
    const rw_entity *other = id ? rw_world_find(world, id) : NULL;
    return eligible(self, other, self->prefab->traits.target->side) ? other : NULL;
}

/* The state property that holds a target given from outside, or RW_NO_INDEX. */
static uint32_t order_property(const rw_prefab *prefab) {
    if (prefab->traits.target)
        return prefab->traits.target->ordered;
    RW_EACH (def, prefab->behaviours) {
        if (def->kind == RW_BEHAVIOUR_HOMING)
            return def->homing.target;
        if (def->kind == RW_BEHAVIOUR_CHASE)
            return def->chase.target;
    }
    return RW_NO_INDEX;
}

const rw_entity *rw_behave_target(const rw_scene *scene, const rw_entity *entity) {
    const rw_target_def *target = entity->prefab->traits.target;
    if (target) {
        const rw_entity *ordered = held(&scene->world, entity, target->ordered);
        return ordered ? ordered : held(&scene->world, entity, target->picked);
    }
    uint32_t property = order_property(entity->prefab);
    if (property == RW_NO_INDEX)
        return NULL;
    const rw_entity *given = rw_world_find(&scene->world, entity->values[property].entity);
    return given && rw_alive(given) ? given : NULL;
}

bool rw_behave_set_target(rw_scene *scene, const rw_entity *entity, const rw_entity *target) {
    uint32_t property = order_property(entity->prefab);
    if (property != RW_NO_INDEX)
        rw_world_set(&scene->world, entity, property, RW_ENTITY_VALUE(target ? target->id : 0));
    return property != RW_NO_INDEX;
}

static void pick(const rw_actor *actor) {
    const rw_target_def *target = &actor->def->target;
    const rw_entity *best =
        rw_target_nearest(actor, target->tag, target->side, rw_actor_amount(actor, target->range));
    if (!best && target->else_tag != RW_NO_INDEX)
        best = rw_target_nearest(actor, target->else_tag, target->side,
                                 rw_actor_amount(actor, target->else_range));
    rw_world_set(actor->world, actor->self, target->picked, RW_ENTITY_VALUE(best ? best->id : 0));
}

static void show(const rw_actor *actor) {
    uint32_t property = actor->def->target.property;
    if (property == RW_NO_INDEX)
        return;
    const rw_entity *target = rw_behave_target(actor->scene, actor->self);
    rw_world_set(actor->world, actor->self, property, RW_ENTITY_VALUE(target ? target->id : 0));
}

static void start(const rw_actor *actor) {
    pick(actor);
    show(actor);
}

static void tick(const rw_actor *actor) {
    const rw_target_def *target = &actor->def->target;
    const rw_entity *self = actor->self;
    bool lost = self->values[target->picked].entity && !held(actor->world, self, target->picked);
    if (lost || rw_actor_turn(actor, target->every_ms))
        pick(actor);
    show(actor);
}

const rw_behaviour rw_target = {.start = start, .tick = tick};
