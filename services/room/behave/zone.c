/* A zone compares who is inside with the list in its state, so a visitor's release and a restored
 * checkpoint need no care of their own. */
#include "behave/behaviour.h"

#include "base/assert.h"
#include "base/maths.h"

typedef struct {
    const rw_value *items;
    size_t count;
} visitors;

static int by_id(const void *a, const void *b) {
    uint64_t x = ((const rw_value *)a)->entity, y = ((const rw_value *)b)->entity;
    return (x > y) - (x < y);
}

static bool lists(visitors list, const rw_value *visitor) {
    return list.count && bsearch(visitor, list.items, list.count, sizeof *visitor, by_id);
}

static bool holds(const rw_actor *actor, const rw_entity *entity) {
    const rw_zone_def *zone = &actor->def->zone;
    if (entity == actor->self || !rw_prefab_has_tag(entity->prefab, zone->tag) ||
        !rw_alive(entity) || !rw_on_side(actor->self, entity, zone->side))
        return false;
    rw_vec3 at = rw_vec3_between(actor->self->position, entity->position), half = zone->shape.half;
    return !zone->shape.box ||
           (fabs(at.x) <= half.x && fabs(at.y) <= half.y && fabs(at.z) <= half.z);
}

/* Of more than there are places for, those who were in already stay in. */
static size_t cut_to_fit(rw_value *found, size_t count, visitors before, size_t places) {
    size_t vacancies = places, kept = 0;
    for (size_t i = 0; i < count; i++)
        vacancies -= lists(before, &found[i]);
    for (size_t i = 0; i < count; i++) {
        bool stays = lists(before, &found[i]);
        if (stays || vacancies) {
            found[kept++] = found[i];
            vacancies -= !stays;
        }
    }
    return kept;
}

static visitors look(const rw_actor *actor, visitors before) {
    const rw_shape *shape = &actor->def->zone.shape;
    double reach_m =
        shape->box ? rw_hypot(shape->half.x, shape->half.z) + RW_SLACK_M : shape->radius;
    rw_slots *near = rw_world_near(actor->world, actor->self->position, reach_m);
    size_t count = 0;
    bool same = true;
    RW_EACH (slot, *near) {
        const rw_entity *entity = actor->world->slots.items[*slot];
        if (!holds(actor, entity))
            continue;
        near->items[count++] = *slot;
        same = same && lists(before, &RW_ENTITY_VALUE(entity->id));
    }
    if (same && count == before.count)
        return before;
    rw_value *found = RW_ARENA_NEW(&actor->scene->env->scratch, rw_value, count);
    for (size_t i = 0; i < count; i++)
        found[i] = RW_ENTITY_VALUE(actor->world->slots.items[near->items[i]]->id);
    qsort(found, count, sizeof *found, by_id);
    size_t places = RW_MIN(count, (size_t)RW_LIST_ITEMS_MAX);
    if (places > before.count &&
        !rw_world_has_room(actor->world, (places - before.count) * sizeof *found))
        places = before.count;
    return (visitors){found, count > places ? cut_to_fit(found, count, before, places) : count};
}

static void tell_missing(const rw_actor *actor, visitors of, visitors from, rw_news_kind kind,
                         uint32_t output) {
    rw_happening_kind happening =
        kind == RW_NEWS_ENTERED ? RW_HAPPENING_ZONE_ENTERED : RW_HAPPENING_ZONE_EXITED;
    RW_EACH (visitor, of) {
        if (lists(from, visitor))
            continue;
        rw_announce(actor->scene, kind, actor->self, output, visitor->entity, 0);
        rw_wiring_visit(actor->scene, happening, actor->self, visitor->entity);
    }
}

static void tick(const rw_actor *actor) {
    const rw_zone_def *zone = &actor->def->zone;
    const rw_entity *self = actor->self;
    visitors before = {self->values[zone->inside].list.items,
                       self->values[zone->inside].list.count};
    visitors now = look(actor, before);
    if (zone->property != RW_NO_INDEX)
        rw_world_set(actor->world, self, zone->property, RW_INT_VALUE((int64_t)now.count));
    if (now.items == before.items)
        return;
    tell_missing(actor, before, now, RW_NEWS_EXITED, zone->exited);
    tell_missing(actor, now, before, RW_NEWS_ENTERED, zone->entered);
    if (zone->occupied != RW_NO_INDEX && !now.count != !before.count)
        rw_wiring_emit(actor->scene, self, zone->occupied, RW_BOOL_VALUE(now.count > 0),
                       (now.count ? now : before).items->entity);
    rw_world_set(actor->world, self, zone->inside,
                 (rw_value){RW_TYPE_LIST, .list = {now.items, now.count}});
}

const rw_behaviour rw_zone = {.tick = tick};
