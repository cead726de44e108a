/* Gives a migrated room what its new pack adds. */
#include "room/migrate.h"

#include "behave/behaviour.h"
#include "pack/compatibility.h"

/* Only a turret has a repeating job. The others read their periods as they go. */
static bool period_changed(const rw_behaviour_def *was, const rw_behaviour_def *is) {
    if (is->kind != RW_BEHAVIOUR_TURRET)
        return false;
    bool was_fixed = was->turret.every_ms.property == RW_NO_INDEX;
    bool is_fixed = is->turret.every_ms.property == RW_NO_INDEX;
    return was_fixed != is_fixed ||
           (is_fixed && was->turret.every_ms.value != is->turret.every_ms.value);
}

static void restart(const rw_actor *actor) {
    rw_scene *scene = actor->scene;
    const rw_job *job = rw_map_get(&scene->jobs.by_entity, actor->self->id);
    while (job && job->def.handler != actor->def->kind)
        job = job->next;
    if (job)
        rw_jobs_cancel(scene, job->id);
    if (rw_behaviour_of(actor->def->kind)->start)
        rw_behaviour_of(actor->def->kind)->start(actor);
}

/* Settling stands the entity on the new terrain. */
static void adapt_behaviours(rw_scene *scene, const rw_entity *entity, const rw_prefab *old) {
    rw_actor actor = {scene, &scene->world, entity, .tick_s = (double)scene->kind->tick_ms / 1000};
    RW_EACH (def, entity->prefab->behaviours) {
        const rw_behaviour_def *was = rw_prefab_behaviour(old, def->kind);
        actor.def = def;
        if (!was || period_changed(was, def))
            restart(&actor);
        if (rw_behaviour_of(def->kind)->settle && !entity->parent)
            rw_behaviour_of(def->kind)->settle(&actor);
    }
}

static void adapt_entities(rw_scene *scene, const rw_pack *old) {
    const rw_prefab **olds =
        RW_ARENA_NEW(&scene->env->scratch, const rw_prefab *, scene->pack->prefabs.count);
    RW_EACH (prefab, old->prefabs) {
        uint32_t index = RW_INDEX_OF(scene->pack->prefabs, prefab->name);
        if (index != RW_NO_INDEX)
            olds[index] = prefab;
    }
    for (size_t slot = 0, count = scene->world.slots.count; slot < count; slot++) {
        const rw_entity *entity = scene->world.slots.items[slot];
        if (entity->active)
            adapt_behaviours(scene, entity, olds[entity->prefab->index]);
    }
}

/* What waited for a pool that is gone waits for nothing. */
static void activate_waiting(rw_scene *scene) {
    RW_EACH (slot, scene->world.slots)
        if ((*slot)->id && !(*slot)->active && !(*slot)->prefab->pool)
            rw_pools_activate(scene, *slot);
}

/* One that the old pack named too is in the room already, or has died and stays dead. */
static const char *place_objects(rw_scene *scene, const rw_room_kind *old) {
    for (uint32_t i = 0; i < scene->kind->objects.count; i++) {
        const rw_placement *object = &scene->kind->objects.items[i];
        if (object->name && !rw_kind_object(old, object->name, object->prefab->name) &&
            !rw_pools_place(scene, object, 0, i + 1))
            return rw_arena_format(&scene->env->scratch, "a quota leaves no room for the object %s",
                                   object->name);
    }
    return NULL;
}

/* A seat whose entity has been released keeps that id, so it is given no other. */
static const char *adapt_seat(rw_players *players, rw_player *player) {
    rw_scene *scene = players->scene;
    rw_seat *seat = &player->seat;
    bool joins = !seat->team && scene->kind->teams.count;
    bool placed = !seat->entity && scene->kind->player;
    if (joins)
        seat->team = rw_players_smallest_team(players);
    const rw_entity *entity = placed ? rw_pools_place(scene, scene->kind->player, player->number, 0)
                                     : rw_world_find(&scene->world, seat->entity);
    if (placed && !entity)
        return "a quota leaves no room for a player's entity";
    if (placed)
        seat->entity = entity->id;
    if (entity && (joins || placed))
        rw_world_assign(&scene->world, entity, entity->owner, seat->team);
    return NULL;
}

const char *rw_migrate_adapt(rw_room *room, rw_rules_version from) {
    rw_scene *scene = &room->scene;
    adapt_entities(scene, from.pack);
    activate_waiting(scene);
    const char *problem = place_objects(scene, from.kind);
    RW_EACH (player, room->players.seated)
        if (!problem && !(*player)->seat.spectator)
            problem = adapt_seat(&room->players, *player);
    return problem;
}
