#include "links/rosters.h"

#include "base/memory.h"
#include "links/scene.h"

/* The rosters that come after those of the tags. */
enum {
    LARGE,
    SOLID,
    UNTAGGED_COUNT,
};

static bool belongs(const rw_pack *pack, const rw_prefab *prefab, size_t index) {
    if (index < pack->tags.count)
        return rw_prefab_has_tag(prefab, (uint32_t)index);
    const rw_traits *traits = &prefab->traits;
    return index - pack->tags.count == LARGE ? traits->large
                                             : traits->collider && traits->collider->solid;
}

static void drop_released(rw_roster *roster) {
    size_t kept = 0;
    RW_EACH (member, roster->members)
        if (rw_roster_member(member))
            roster->members.items[kept++] = *member;
    roster->members.count = kept;
}

static void add(rw_roster *roster, const rw_entity *entity) {
    if (!roster->kept)
        return;
    /* So one that nobody reads any more stays within a few times its living members. */
    if (roster->members.count == roster->members.capacity) {
        drop_released(roster);
        RW_RESERVE(roster->members, 2 * roster->members.count + 1);
    }
    RW_PUSH(roster->members, (rw_roster_entry){entity, entity->id});
}

static void enrol_activated(rw_scene *scene) {
    rw_rosters *rosters = &scene->rosters;
    const rw_ids *activated = &scene->pools.activated;
    for (; rosters->enrolled < activated->count; rosters->enrolled++) {
        const rw_entity *entity = rw_world_find(&scene->world, activated->items[rosters->enrolled]);
        if (!entity)
            continue;
        RW_EACH (tag, entity->prefab->tags)
            add(&rosters->all[*tag], entity);
        for (size_t i = scene->pack->tags.count; i < scene->pack->tags.count + UNTAGGED_COUNT; i++)
            if (belongs(scene->pack, entity->prefab, i))
                add(&rosters->all[i], entity);
    }
}

static void fill(rw_scene *scene, rw_roster *roster, size_t index) {
    roster->kept = true;
    RW_EACH (slot, scene->world.slots)
        if ((*slot)->active && belongs(scene->pack, (*slot)->prefab, index))
            add(roster, *slot);
}

static const rw_roster *current(rw_scene *scene, size_t index) {
    if (!scene->rosters.all)
        scene->rosters.all = rw_alloc(scene->pack->tags.count + UNTAGGED_COUNT, sizeof(rw_roster));
    enrol_activated(scene);
    rw_roster *roster = &scene->rosters.all[index];
    if (!roster->kept)
        fill(scene, roster, index);
    else if (roster->pruned_tick != scene->tick)
        drop_released(roster);
    roster->pruned_tick = scene->tick;
    return roster;
}

const rw_roster *rw_roster_tagged(rw_scene *scene, uint32_t tag) {
    return current(scene, tag);
}

const rw_roster *rw_roster_large(rw_scene *scene) {
    return current(scene, scene->pack->tags.count + LARGE);
}

const rw_roster *rw_roster_solid(rw_scene *scene) {
    return current(scene, scene->pack->tags.count + SOLID);
}

void rw_roster_list(const rw_roster *roster, rw_slots *slots) {
    RW_EACH (member, roster->members)
        if (rw_roster_member(member))
            RW_PUSH(*slots, member->entity->slot);
}

void rw_rosters_drain(rw_scene *scene) {
    if (scene->rosters.all)
        enrol_activated(scene);
    scene->rosters.enrolled = 0;
}

void rw_rosters_free(rw_scene *scene) {
    for (size_t i = 0; scene->rosters.all && i < scene->pack->tags.count + UNTAGGED_COUNT; i++)
        RW_FREE(scene->rosters.all[i].members);
    free(scene->rosters.all);
    scene->rosters = (rw_rosters){0};
}
