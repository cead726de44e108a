/* Gives a migrated room what its new pack adds. */
#include "room/migrate.h"

#include "behave/behave.h"
#include "pack/compatibility.h"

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

static uint32_t smallest_team(const rw_players *players) {
    size_t count = players->scene->kind->teams.count;
    uint32_t *sizes = RW_ARENA_NEW(&players->scene->env->scratch, uint32_t, count + 1);
    RW_EACH (player, players->seated)
        sizes[(*player)->seat.team]++;
    uint32_t best = 1;
    for (uint32_t team = 2; team <= count; team++)
        if (sizes[team] < sizes[best])
            best = team;
    return best;
}

/* A seat whose entity has been released keeps that id, so it is given no other. */
static const char *adapt_seat(rw_players *players, rw_player *player) {
    rw_scene *scene = players->scene;
    rw_seat *seat = &player->seat;
    bool joins = !seat->team && scene->kind->teams.count;
    bool placed = !seat->entity && scene->kind->player;
    if (joins)
        seat->team = smallest_team(players);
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
    activate_waiting(scene);
    const char *problem = place_objects(scene, from.kind);
    RW_EACH (player, room->players.seated)
        if (!problem && !(*player)->seat.spectator)
            problem = adapt_seat(&room->players, *player);
    return problem;
}
