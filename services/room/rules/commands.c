/* What a player may ask of a room: the commands of its kind, and the built-in spawn and release. */
#include "rules/rules.h"

#include "links/arguments.h"

#include <math.h>

#define REJECTED(players, ...)                                                                     \
    ((rw_result){RW_CLIENT__OUTCOME__OUTCOME_REJECTED,                                             \
                 rw_arena_format(&(players)->scene->env->scratch, __VA_ARGS__)})

/* Only the schema's commands have ids, so a player cannot even name one that is `by: server`. */
static const rw_handler_def *find_command(const rw_room_kind *kind, uint32_t id) {
    for (size_t i = 0; i < kind->schema->n_commands; i++) {
        const RwClient__CommandType *type = kind->schema->commands[i];
        if (type->id == id)
            return &kind->commands.items[RW_INDEX_OF(kind->commands, type->name)];
    }
    return NULL;
}

static rw_result run_declared(rw_players *players, const rw_player *sender,
                              const RwClient__Command *command) {
    const rw_handler_def *def = find_command(players->scene->kind, command->type);
    if (!def)
        return REJECTED(players, "there is no command with the id %u; the game may have changed",
                        command->type);
    if (def->by == RW_BY_HOST && rw_players_host(players) != sender->number)
        return REJECTED(players, "only the host may send %s", def->name);
    if (def->durable && !command->durable_sequence)
        return REJECTED(players, "%s must be sent as a durable command", def->name);
    rw_value arguments[RW_ARGUMENTS_MAX];
    const char *problem = rw_arguments_read(def, command->arguments, command->n_arguments,
                                            &players->scene->env->scratch, arguments);
    if (problem)
        return REJECTED(players, "%s", problem);
    return rw_rules_run(players, def, sender, NULL, arguments);
}

static const rw_prefab *find_spawnable(const rw_pack *pack, ProtobufCBinaryData name) {
    RW_EACH (prefab, pack->prefabs)
        if (prefab->client_spawn && strlen(prefab->name) == name.len &&
            memcmp(prefab->name, name.data, name.len) == 0)
            return prefab;
    return NULL;
}

static bool in_the_world(rw_vec3 at) {
    return fabs(at.x) <= RW_WORLD_EDGE_M && fabs(at.y) <= RW_WORLD_EDGE_M &&
           fabs(at.z) <= RW_WORLD_EDGE_M;
}

static bool within_reach(const rw_entity *from, rw_vec3 at, double range_m) {
    double rise_m = at.y - from->position.y;
    return rw_ground_distance_squared(from->position, at) + rise_m * rise_m <= range_m * range_m;
}

static rw_result spawn(rw_players *players, const rw_player *sender, const RwClient__Spawn *asked) {
    rw_scene *scene = players->scene;
    const rw_prefab *prefab = find_spawnable(scene->pack, asked->prefab);
    if (!prefab)
        return REJECTED(players, "that is not a prefab which players may spawn");
    const rw_entity *own = rw_world_find(&scene->world, sender->seat.entity);
    rw_vec3 at = own ? own->position : (rw_vec3){0};
    if (asked->position)
        at = (rw_vec3){asked->position->x, asked->position->y, asked->position->z};
    if (!in_the_world(at) || !isfinite(asked->yaw))
        return REJECTED(players, "the position must be inside the world, and the yaw finite");
    const rw_client_spawn *rights = prefab->client_spawn;
    if (rights->range_m > 0 && !(own && within_reach(own, at, rights->range_m)))
        return REJECTED(players, "%s can be spawned only within %g m of your entity", prefab->name,
                        rights->range_m);
    if (rw_world_owned(&scene->world, sender->number, prefab) >= rights->limit)
        return REJECTED(players, "you may own at most %u of %s", rights->limit, prefab->name);
    rw_placement placement = {
        .prefab = prefab, .at = at, .yaw = asked->yaw, .team = sender->seat.team};
    const rw_entity *entity = rw_pools_place(scene, &placement, sender->number, 0);
    if (!entity)
        return REJECTED(players, "no more of %s can be spawned now: a quota is spent",
                        prefab->name);
    return (rw_result){RW_CLIENT__OUTCOME__OUTCOME_DONE,
                       .value = {RW_TYPE_ENTITY, .entity = entity->id}};
}

/* One answer serves for another's entity and for none, so that ids out of view give nothing away.
 */
static rw_result release(rw_players *players, const rw_player *sender, uint64_t id) {
    const rw_entity *entity = id ? rw_world_find(&players->scene->world, id) : NULL;
    if (!entity || entity->retiring || entity->owner != sender->number)
        return REJECTED(players, "you own no such entity");
    if (id == sender->seat.entity)
        return REJECTED(players, "you cannot release the entity that you control");
    if (!entity->prefab->client_spawn)
        return REJECTED(players, "players may not release %s", entity->prefab->name);
    rw_news_retire(players->scene, entity);
    return (rw_result){RW_CLIENT__OUTCOME__OUTCOME_DONE};
}

rw_result rw_rules_command(rw_players *players, const rw_player *sender,
                           const RwClient__Command *command) {
    if (sender->seat.spectator)
        return REJECTED(players, "a spectator cannot send commands");
    switch (command->built_in_case) {
    case RW_CLIENT__COMMAND__BUILT_IN_SPAWN:
        return spawn(players, sender, command->spawn);
    case RW_CLIENT__COMMAND__BUILT_IN_RELEASE:
        return release(players, sender, command->release);
    default:
        return run_declared(players, sender, command);
    }
}
