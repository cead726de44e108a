/* What a room starts with: its placed objects, and the entity of each seat. */
#include "pack/loader.h"

#include "base/dict.h"
#include "base/memory.h"
#include "pack/weight.h"

#include <inttypes.h>
#include <math.h>

static void load_setting(rw_loader *loader, const rw_yaml *node, const rw_prefab *prefab,
                         rw_setting *setting) {
    setting->property = rw_load_property(loader, node->key, prefab);
    if (setting->property == RW_NO_INDEX)
        return;
    const rw_property_def *p = &prefab->properties.items[setting->property];
    if (node->kind != RW_YAML_MAP || !rw_type_numeric(p->type) || p->type == RW_TYPE_BOOL) {
        rw_load_value(loader, node, p->type, p->min, p->max, &setting->value);
        return;
    }
    rw_yaml_keys(node, RW_KEYS("min", "max"), loader->problems);
    const rw_yaml *min = rw_yaml_require(node, "min", loader->problems);
    const rw_yaml *max = rw_yaml_require(node, "max", loader->problems);
    bool both = rw_load_value(loader, min, p->type, p->min, p->max, &setting->value);
    both &= rw_load_value(loader, max, p->type, p->min, p->max, &setting->high);
    if (both && rw_value_number(setting->value) > rw_value_number(setting->high))
        rw_problem_at(loader->problems, min, "min %s is above max %s", min->text, max->text);
}

static void load_settings(rw_loader *loader, const rw_yaml *map, rw_placement *placement) {
    size_t count = rw_load_count(loader, map, RW_YAML_MAP, RW_PROPERTIES_MAX);
    rw_setting *settings = RW_ARENA_NEW(loader->arena, rw_setting, count);
    for (size_t i = 0; i < count; i++)
        load_setting(loader, &map->items[i], placement->prefab, &settings[i]);
    placement->settings.items = settings;
    placement->settings.count = count;
}

static void load_pose(rw_loader *loader, const rw_yaml *map, rw_placement *placement) {
    const rw_yaml *spread = rw_yaml_get(map, "spread"), *yaw = rw_yaml_get(map, "yaw");
    rw_load_position(loader, rw_yaml_get(map, "at"), &placement->at);
    rw_load_position(loader, spread, &placement->spread);
    rw_vec3 at = placement->at, reach = placement->spread;
    if (reach.x < 0 || reach.y < 0 || reach.z < 0)
        rw_problem_at(loader->problems, spread, "spread cannot be negative: it counts both ways");
    else if (fmax(fabs(at.x) + reach.x, fmax(fabs(at.y) + reach.y, fabs(at.z) + reach.z)) >
             RW_WORLD_EDGE_M)
        rw_problem_at(loader->problems, spread,
                      "spread reaches beyond the world's edge, %.0f m from 0", RW_WORLD_EDGE_M);

    double degrees = 0;
    placement->random_yaw = yaw && strcmp(yaw->text, "random") == 0;
    if (!placement->random_yaw && rw_yaml_float(yaw, -360, 360, &degrees, loader->problems))
        placement->yaw = degrees * M_PI / 180;
}

/* The prefab stays NULL if it is unknown. */
static void load_placement(rw_loader *loader, const rw_yaml *node, const char *const *keys,
                           rw_placement *placement) {
    const rw_pack *pack = loader->pack;
    uint32_t prefab =
        RW_LOAD_INDEX(loader, rw_load_main(loader, node, keys), "prefab", pack->prefabs);
    placement->count = 1;
    load_pose(loader, node, placement);
    if (prefab == RW_NO_INDEX)
        return;
    placement->prefab = &pack->prefabs.items[prefab];
    load_settings(loader, rw_yaml_get(node, "set"), placement);
}

/* The slots that a full room has taken before anything is fired. */
typedef struct {
    uint64_t *by_prefab;
    uint64_t total, bytes;
} census;

static uint64_t placement_bytes(const rw_placement *placement) {
    const rw_prefab *prefab = placement->prefab;
    uint64_t bytes = rw_prefab_bytes(prefab);
    RW_EACH (setting, placement->settings)
        if (setting->property != RW_NO_INDEX)
            bytes += rw_value_bytes(setting->value) -
                     rw_value_bytes(prefab->properties.items[setting->property].initial);
    return bytes;
}

/* Each limit is reported once, at the entry that passes it. */
static void take_slots(rw_loader *loader, const rw_yaml *node, const rw_placement *placement,
                       uint32_t count, census *taken) {
    const rw_prefab *prefab = placement->prefab;
    if (!prefab)
        return;
    uint64_t before = taken->by_prefab[prefab->index], after = before + count;
    taken->by_prefab[prefab->index] = after;
    const rw_pool_def *pool = prefab->pool ? prefab->pool : &(rw_pool_def){0};
    bool by_game = pool->game_quota && (!pool->room_quota || pool->game_quota < pool->room_quota);
    uint32_t quota = by_game ? pool->game_quota : pool->room_quota;
    if (quota && before <= quota && after > quota)
        rw_problem_at(loader->problems, node,
                      "this makes %" PRIu64 " of \"%s\" in a room, and its %s is %u", after,
                      prefab->name, by_game ? "game_quota" : "room_quota", quota);
    if (taken->total <= RW_ENTITIES_MAX && taken->total + count > RW_ENTITIES_MAX)
        rw_problem_at(loader->problems, node,
                      "this makes %" PRIu64 " entities in a room, and the limit is %d",
                      taken->total + count, RW_ENTITIES_MAX);
    taken->total += count;
    uint64_t bytes = taken->bytes + count * placement_bytes(placement);
    if (taken->bytes <= RW_WORLD_BYTES_MAX && bytes > RW_WORLD_BYTES_MAX)
        rw_problem_at(loader->problems, node,
                      "with this, a room's entities start with %" PRIu64
                      " bytes of values, and the limit is %d MiB",
                      bytes, RW_WORLD_BYTES_MAX >> 20);
    taken->bytes = bytes;
}

static void load_player(rw_loader *loader, const rw_yaml *node, rw_room_kind *kind, census *taken) {
    if (!node)
        return;
    rw_placement *player = RW_ARENA_NEW(loader->arena, rw_placement, 1);
    load_placement(loader, node, RW_KEYS("prefab", "at", "spread", "yaw", "set"), player);
    take_slots(loader, node, player, kind->seats, taken);
    if (player->prefab)
        rw_check_player_behaviours(loader, node, player->prefab);
    kind->player = player;
}

static void load_object(rw_loader *loader, const rw_yaml *node, rw_dict *names,
                        rw_placement *object) {
    const rw_yaml *name = rw_yaml_get(node, "name"), *count = rw_yaml_get(node, "count");
    load_placement(loader, node,
                   RW_KEYS("prefab", "name", "count", "at", "spread", "yaw", "set", "team"),
                   object);
    rw_load_uint(loader, count, 1, RW_ENTITIES_MAX, &object->count);
    if (!name)
        return;
    object->name = rw_load_name(loader, name);
    const rw_yaml *first = rw_dict_get(names, object->name);
    if (first)
        rw_problem_at(loader->problems, name, "the object on line %u is named \"%s\" too",
                      first->line, object->name);
    else
        rw_dict_put(names, object->name, (void *)name);
    if (object->count > 1)
        rw_problem_at(loader->problems, count,
                      "a name belongs to one object; drop `name`, and address them by tag");
}

static void load_objects(rw_loader *loader, const rw_yaml *list, rw_room_kind *kind,
                         census *taken) {
    size_t count = rw_load_count(loader, list, RW_YAML_LIST, RW_ENTITIES_MAX);
    rw_placement *objects = RW_ARENA_NEW(loader->arena, rw_placement, count);
    size_t next_named = 0, next_unnamed = 0;
    for (size_t i = 0; i < count; i++)
        next_unnamed += rw_yaml_get(&list->items[i], "name") != NULL;
    rw_dict names = {0};
    for (size_t i = 0; i < count; i++) {
        const rw_yaml *node = &list->items[i];
        rw_placement *object = &objects[rw_yaml_get(node, "name") ? next_named++ : next_unnamed++];
        load_object(loader, node, &names, object);
        const rw_yaml *team = rw_yaml_get(node, "team");
        object->team = team ? RW_LOAD_INDEX(loader, team, "team", kind->teams) + 1 : 0;
        take_slots(loader, node, object, object->count, taken);
    }
    rw_dict_free(&names);
    kind->objects.items = objects;
    kind->objects.count = count;
}

void rw_load_placements(rw_loader *loader, const rw_yaml *map, rw_room_kind *kind) {
    census taken = {rw_alloc(loader->pack->prefabs.count, sizeof(uint64_t))};
    load_player(loader, rw_yaml_get(map, "player"), kind, &taken);
    load_objects(loader, rw_yaml_get(map, "objects"), kind, &taken);
    free(taken.by_prefab);
}
