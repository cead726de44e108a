#include "behave/rosters.h"

#include "base/memory.h"
#include "links/scene.h"

static void drop_released(rw_roster *roster) {
    size_t kept = 0;
    RW_EACH (member, roster->members)
        if (member->entity->id == member->id)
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
        if (entity->prefab->traits.large)
            add(&rosters->all[scene->pack->tags.count], entity);
    }
}

static void fill(rw_scene *scene, rw_roster *roster, uint32_t index) {
    bool by_tag = index < scene->pack->tags.count;
    roster->kept = true;
    RW_EACH (slot, scene->world.slots) {
        const rw_prefab *prefab = (*slot)->prefab;
        if ((*slot)->active && (by_tag ? rw_prefab_has_tag(prefab, index) : prefab->traits.large))
            add(roster, *slot);
    }
}

static const rw_roster *current(rw_scene *scene, uint32_t index) {
    if (!scene->rosters.all)
        scene->rosters.all = rw_alloc(scene->pack->tags.count + 1, sizeof(rw_roster));
    enrol_activated(scene);
    rw_roster *roster = &scene->rosters.all[index];
    if (roster->kept)
        drop_released(roster);
    else
        fill(scene, roster, index);
    return roster;
}

const rw_roster *rw_roster_tagged(rw_scene *scene, uint32_t tag) {
    return current(scene, tag);
}

const rw_roster *rw_roster_large(rw_scene *scene) {
    return current(scene, (uint32_t)scene->pack->tags.count);
}

void rw_rosters_drain(rw_scene *scene) {
    if (scene->rosters.all)
        enrol_activated(scene);
    scene->rosters.enrolled = 0;
}

void rw_rosters_free(rw_scene *scene) {
    for (size_t i = 0; scene->rosters.all && i <= scene->pack->tags.count; i++)
        RW_FREE(scene->rosters.all[i].members);
    free(scene->rosters.all);
    scene->rosters = (rw_rosters){0};
}
