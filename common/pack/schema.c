/* The Game and Schema messages: what clients may know of a pack.
 * They borrow the pack's text and lists. */
#include "pack/loader.h"

#include "base/map.h"
#include "wire/wire.h"

#include <zlib.h>

enum {
    UNITS_PER_M = 1024,
    PRECISION_M_MAX = 64,
    ANGLE_STEP = 16, /* about a tenth of a degree */
};

RwClient__Schema *rw_load_precision(rw_loader *loader, const rw_yaml *node) {
    RwClient__Schema *schema = rw_wire_new(&rw_client__schema__descriptor, loader->arena);
    double precision_m = 0;
    rw_yaml_float(node, 1.0 / UNITS_PER_M, PRECISION_M_MAX, &precision_m, loader->problems);
    schema->position_step = 1;
    while (schema->position_step * 2 <= precision_m * UNITS_PER_M)
        schema->position_step *= 2;
    schema->angle_step = ANGLE_STEP;
    return schema;
}

static void describe_prefab(rw_pack *pack, const rw_prefab *prefab, RwClient__Prefab *out) {
    out->name = prefab->name;
    out->pooled = prefab->pool != NULL;
    if (prefab->client_spawn) {
        out->client_spawn = rw_wire_new(&rw_client__client_spawn__descriptor, &pack->arena);
        out->client_spawn->range_m = prefab->client_spawn->range_m;
        out->client_spawn->limit = prefab->client_spawn->limit;
    }
    out->tags = RW_ARENA_NEW(&pack->arena, const char *, prefab->tags.count);
    RW_EACH (tag, prefab->tags)
        out->tags[out->n_tags++] = pack->tags.items[*tag];
    out->properties =
        rw_wire_array(&rw_client__property__descriptor, prefab->properties.count, &pack->arena);
    RW_EACH (property, prefab->properties) {
        if (property->visibility == RW_VISIBLE_SERVER)
            continue;
        RwClient__Property *described = out->properties[out->n_properties++];
        described->name = property->name;
        described->type = (RwClient__Type)property->type;
        described->owner_only = property->visibility == RW_VISIBLE_OWNER;
        described->initial = rw_value_to_wire(property->initial, &pack->arena);
    }
}

/* The CRC-32 of "name(first:type,second:type)". */
static uint32_t command_id(const rw_handler_def *command) {
    rw_buffer signature = {0};
    rw_buffer_format(&signature, "%s(", command->name);
    RW_EACH (argument, command->arguments)
        rw_buffer_format(&signature, "%s%s:%s", argument == command->arguments.items ? "" : ",",
                         argument->name, rw_type_names[argument->type]);
    rw_buffer_format(&signature, ")");
    uint32_t id = (uint32_t)crc32_z(0, signature.data, signature.length);
    rw_buffer_free(&signature);
    return id;
}

static void describe_command(const rw_handler_def *command, rw_arena *arena,
                             RwClient__CommandType *out) {
    out->name = command->name;
    out->id = command_id(command);
    out->durable = command->durable;
    out->arguments =
        rw_wire_array(&rw_client__argument__descriptor, command->arguments.count, arena);
    RW_EACH (argument, command->arguments) {
        RwClient__Argument *described = out->arguments[out->n_arguments++];
        described->name = argument->name;
        described->type = (RwClient__Type)argument->type;
        if (argument->fallback.type != RW_TYPE_NONE)
            described->default_value = rw_value_to_wire(argument->fallback, arena);
    }
}

static void describe_controls(const rw_prefab *player, rw_arena *arena, RwClient__Schema *schema) {
    schema->controls =
        rw_wire_array(&rw_client__control__descriptor, player->controls.count, arena);
    RW_EACH (index, player->controls) {
        const rw_property_def *property = &player->properties.items[*index];
        RwClient__Control *control = schema->controls[schema->n_controls++];
        control->name = property->name;
        control->min = property->min;
        control->max = property->max;
    }
}

static uint32_t control_of(const rw_prefab *player, uint32_t property) {
    RW_EACH (control, player->controls)
        if (*control == property)
            return (uint32_t)(control - player->controls.items);
    return RW_NO_INDEX;
}

/* False if a client cannot know the speed. */
static bool describe_speed(const rw_prefab *player, rw_amount speed, RwClient__Movement *out) {
    if (speed.property == RW_NO_INDEX) {
        out->speed = speed.value;
        return true;
    }
    uint32_t index = player->properties.items[speed.property].wire_index;
    out->speed_property = index + 1;
    return index != RW_NO_INDEX;
}

static void describe_level(const rw_behaviour_def *def, rw_arena *arena, RwClient__Movement *out) {
    if (def->kind == RW_BEHAVIOUR_GROUND) {
        out->level_case = RW_CLIENT__MOVEMENT__LEVEL_GROUND;
        out->ground = rw_wire_new(&rw_client__ground__descriptor, arena);
        out->ground->offset = def->ground.offset;
    } else if (def->kind == RW_BEHAVIOUR_HOVER) {
        out->level_case = RW_CLIENT__MOVEMENT__LEVEL_HOVER;
        out->hover = rw_wire_new(&rw_client__hover__descriptor, arena);
        out->hover->height = def->hover.height;
        out->hover->bank = def->hover.bank;
    }
}

static RwClient__Movement *describe_movement(const rw_prefab *player, rw_arena *arena) {
    const rw_behaviour_def *walk = rw_prefab_behaviour(player, RW_BEHAVIOUR_WALK);
    const rw_behaviour_def *steer = rw_prefab_behaviour(player, RW_BEHAVIOUR_STEER);
    RwClient__Movement *out = rw_wire_new(&rw_client__movement__descriptor, arena);
    bool known = false;
    if (walk) {
        out->kind_case = RW_CLIENT__MOVEMENT__KIND_WALK;
        out->walk = rw_wire_new(&rw_client__walk__descriptor, arena);
        out->walk->x = control_of(player, walk->walk.x);
        out->walk->z = control_of(player, walk->walk.z);
        known = out->walk->x != RW_NO_INDEX && out->walk->z != RW_NO_INDEX &&
                describe_speed(player, walk->walk.speed, out);
    } else if (steer) {
        out->kind_case = RW_CLIENT__MOVEMENT__KIND_STEER;
        out->steer = rw_wire_new(&rw_client__steer__descriptor, arena);
        out->steer->turn = control_of(player, steer->steer.turn);
        known = out->steer->turn != RW_NO_INDEX && describe_speed(player, steer->steer.speed, out);
    }
    RW_EACH (behaviour, player->behaviours)
        describe_level(behaviour, arena, out);
    return known ? out : NULL;
}

static RwClient__TerrainCover *describe_cover(const char *name, uint32_t color, rw_arena *arena) {
    RwClient__TerrainCover *cover = rw_wire_new(&rw_client__terrain_cover__descriptor, arena);
    cover->name = name;
    cover->color = color;
    return cover;
}

static RwClient__TerrainInfo *describe_terrain(rw_pack *pack) {
    rw_arena *arena = &pack->arena;
    const RwBus__SurfaceSettings *surface = rw_surface_settings(rw_terrain_surface(pack->terrain));
    RwClient__TerrainInfo *info = rw_wire_new(&rw_client__terrain_info__descriptor, arena);
    info->chunk_m = rw_terrain_chunk_m(pack->terrain);
    info->window_radius = pack->window_radius;
    info->n_materials = surface->n_materials;
    info->materials = RW_ARENA_NEW(arena, RwClient__TerrainCover *, info->n_materials);
    for (size_t i = 0; i < info->n_materials; i++)
        info->materials[i] =
            describe_cover(surface->materials[i]->name, surface->materials[i]->color, arena);
    info->n_props = surface->n_props;
    info->props = RW_ARENA_NEW(arena, RwClient__TerrainCover *, info->n_props);
    for (size_t i = 0; i < info->n_props; i++)
        info->props[i] = describe_cover(surface->props[i]->name, surface->props[i]->color, arena);
    return info;
}

static void describe_kind(rw_pack *pack, const rw_room_kind *kind, RwClient__Schema *schema) {
    rw_arena *arena = &pack->arena;
    schema->pack = pack->hash;
    schema->tick_ms = (uint32_t)kind->tick_ms;
    schema->flush_ms = (uint32_t)kind->flush_ms;
    schema->events = (const char **)pack->events.items;
    schema->n_events = pack->events.count;
    schema->teams = (const char **)kind->teams.items;
    schema->n_teams = kind->teams.count;
    schema->commands =
        rw_wire_array(&rw_client__command_type__descriptor, kind->commands.count, arena);
    RW_EACH (command, kind->commands)
        if (command->by != RW_BY_SERVER)
            describe_command(command, arena, schema->commands[schema->n_commands++]);
    if (kind->player) {
        describe_controls(kind->player->prefab, arena, schema);
        schema->movement = describe_movement(kind->player->prefab, arena);
    }
    schema->objects = RW_ARENA_NEW(arena, const char *, kind->objects.count);
    RW_EACH (object, kind->objects)
        if (object->name)
            schema->objects[schema->n_objects++] = object->name;
    if (pack->terrain)
        schema->terrain = describe_terrain(pack);
}

static void check_command_ids(rw_loader *loader, const rw_yaml *commands,
                              const RwClient__Schema *schema) {
    rw_map by_id = {0};
    for (size_t i = 0; i < schema->n_commands; i++) {
        RwClient__CommandType *command = schema->commands[i];
        uint64_t key = (uint64_t)command->id + 1;
        const RwClient__CommandType *earlier = rw_map_get(&by_id, key);
        if (earlier)
            rw_problem_at(loader->problems, commands,
                          "the commands \"%s\" and \"%s\" happen to hash to the same id; rename "
                          "one of them",
                          earlier->name, command->name);
        rw_map_put(&by_id, key, command);
    }
    rw_map_free(&by_id);
}

static const RwClient__Game *describe_game(rw_pack *pack, RwClient__BotPlan *bots) {
    RwClient__Game *game = rw_wire_new(&rw_client__game__descriptor, &pack->arena);
    game->name = pack->name;
    game->pack = pack->hash;
    game->bots = bots;
    game->kinds = rw_wire_array(&rw_client__room_kind__descriptor, pack->kinds.count, &pack->arena);
    RW_EACH (kind, pack->kinds) {
        RwClient__RoomKind *described = game->kinds[game->n_kinds++];
        described->name = kind->name;
        described->seats = kind->seats;
        described->spectators = kind->spectators;
        described->persistent = kind->persistent;
        described->teams = (const char **)kind->teams.items;
        described->n_teams = kind->teams.count;
    }
    return game;
}

void rw_load_schemas(rw_loader *loader, const rw_yaml *rooms, RwClient__BotPlan *bots) {
    rw_pack *pack = loader->pack;
    RwClient__Prefab **prefabs =
        rw_wire_array(&rw_client__prefab__descriptor, pack->prefabs.count, loader->arena);
    RW_EACH (prefab, pack->prefabs)
        describe_prefab(pack, prefab, prefabs[prefab->index]);
    RW_EACH (kind, pack->kinds) {
        RwClient__Schema *schema = (RwClient__Schema *)kind->schema;
        schema->prefabs = prefabs;
        schema->n_prefabs = pack->prefabs.count;
        describe_kind(pack, kind, schema);
        check_command_ids(loader, rw_yaml_get(&rooms->items[kind->index], "commands"), schema);
        if (protobuf_c_message_get_packed_size(&schema->base) > RW_SCHEMA_BYTES_MAX)
            rw_problem_at(loader->problems, rooms->items[kind->index].key,
                          "the names and initial values that a joining client is sent take more "
                          "than %d MiB",
                          RW_SCHEMA_BYTES_MAX >> 20);
    }
    pack->game = describe_game(pack, bots);
}
