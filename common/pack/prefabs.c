/* Prefabs: tags, properties, ports and pools. */
#include "pack/loader.h"

#include "base/assert.h"
#include "base/dict.h"

#include <math.h>

enum {
    USUAL_CLIENT_SPAWNS = 100
};

typedef struct {
    RW_VEC(const char *) names;
    rw_dict indices; /* name to uint32_t */
} tag_table;

static uint32_t intern_tag(rw_loader *loader, tag_table *tags, const char *name) {
    uint32_t *index = rw_dict_get(&tags->indices, name);
    if (!index) {
        index = RW_ARENA_NEW(loader->arena, uint32_t, 1);
        *index = (uint32_t)tags->names.count;
        RW_PUSH(tags->names, name);
        rw_dict_put(&tags->indices, name, index);
    }
    return *index;
}

static void load_tags(rw_loader *loader, const rw_yaml *list, tag_table *tags, rw_prefab *prefab) {
    size_t count = 0;
    const char **names = rw_load_names(loader, list, &count);
    uint32_t *indices = RW_ARENA_NEW(loader->arena, uint32_t, count + 1);
    prefab->tags.items = indices;
    indices[prefab->tags.count++] = intern_tag(loader, tags, prefab->name);
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], prefab->name) != 0)
            indices[prefab->tags.count++] = intern_tag(loader, tags, names[i]);
}

static void check_control(rw_loader *loader, const rw_yaml *node, const rw_property_def *property) {
    if (property->type == RW_TYPE_NONE)
        return;
    if (!rw_type_numeric(property->type))
        rw_problem_at(loader->problems, rw_yaml_get(node, "control"),
                      "a control must be a bool, a unit, a float or an int, not %s",
                      rw_type_names[property->type]);
    else if ((isinf(property->min) && !rw_yaml_get(node, "min")) ||
             (isinf(property->max) && !rw_yaml_get(node, "max")))
        rw_problem_at(loader->problems, node->key,
                      "control \"%s\" needs a min and a max, which bound what a client may send",
                      property->name);
}

/* True if it is a control. */
static bool load_property(rw_loader *loader, const rw_yaml *node, rw_property_def *property) {
    static const char *const audiences[] = {
        [RW_VISIBLE_ALL] = "all", [RW_VISIBLE_OWNER] = "owner", [RW_VISIBLE_SERVER] = "server"};
    rw_problems *problems = loader->problems;
    property->name = rw_load_name(loader, node->key);
    rw_yaml_type(
        rw_load_main(loader, node, RW_KEYS("type", "initial", "min", "max", "visible", "control")),
        &property->type, problems);
    rw_load_range(loader, node, property->type, &property->min, &property->max);
    property->initial =
        rw_type_numeric(property->type)
            ? rw_value_of_number(property->type, fmax(property->min, fmin(0, property->max)))
            : rw_value_zero(property->type);
    rw_load_value(loader, rw_yaml_get(node, "initial"), property->type, property->min,
                  property->max, &property->initial);

    bool control = false;
    rw_yaml_bool(rw_yaml_get(node, "control"), &control, problems);
    if (control)
        check_control(loader, node, property);
    size_t visibility = control ? RW_VISIBLE_SERVER : RW_VISIBLE_ALL;
    rw_yaml_choice(rw_yaml_get(node, "visible"), "visibility", audiences, RW_COUNT_OF(audiences),
                   &visibility, problems);
    property->visibility = (rw_visibility)visibility;
    return control;
}

static void load_properties(rw_loader *loader, const rw_yaml *map, rw_prefab *prefab) {
    size_t count = rw_load_count(loader, map, RW_YAML_MAP, RW_PROPERTIES_MAX);
    rw_property_def *properties = RW_ARENA_NEW(loader->arena, rw_property_def, count);
    uint32_t *controls = RW_ARENA_NEW(loader->arena, uint32_t, count);
    uint32_t on_wire = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (load_property(loader, &map->items[i], &properties[i]))
            controls[prefab->controls.count++] = i;
        properties[i].wire_index =
            properties[i].visibility == RW_VISIBLE_SERVER ? RW_NO_INDEX : on_wire++;
    }
    prefab->properties.items = properties;
    prefab->properties.count = count;
    prefab->controls.items = controls;
}

static rw_type load_port_type(rw_loader *loader, const rw_yaml *port, const char *const *keys) {
    const rw_yaml *node = rw_load_main(loader, port, keys);
    rw_type type = RW_TYPE_NONE;
    rw_yaml_type(node, &type, loader->problems);
    if (type != RW_TYPE_TEXT && type != RW_TYPE_LIST)
        return type;
    rw_problem_at(loader->problems, node,
                  "a port cannot carry %s; use bool, unit, float, int, vec3, color or entity",
                  node->text);
    return RW_TYPE_NONE;
}

/* Reads `pulse` or `trigger`. */
static bool load_port_flag(rw_loader *loader, const rw_yaml *port, const char *key, rw_type type) {
    const rw_yaml *node = rw_yaml_get(port, key);
    bool set = false;
    rw_yaml_bool(node, &set, loader->problems);
    if (set && type && type != RW_TYPE_BOOL)
        rw_problem_at(loader->problems, node, "a %s must be a bool, not %s", key,
                      rw_type_names[type]);
    return set;
}

static void load_outputs(rw_loader *loader, const rw_yaml *map, rw_prefab *prefab) {
    size_t count = rw_load_count(loader, map, RW_YAML_MAP, RW_NAMES_MAX);
    rw_output_def *outputs = RW_ARENA_NEW(loader->arena, rw_output_def, count);
    for (size_t i = 0; i < count; i++) {
        outputs[i].name = rw_load_name(loader, map->items[i].key);
        outputs[i].type = load_port_type(loader, &map->items[i], RW_KEYS("type", "pulse"));
        outputs[i].pulse = load_port_flag(loader, &map->items[i], "pulse", outputs[i].type);
    }
    prefab->outputs.items = outputs;
    prefab->outputs.count = count;
}

static void load_inputs(rw_loader *loader, const rw_yaml *map, rw_prefab *prefab) {
    size_t count = rw_load_count(loader, map, RW_YAML_MAP, RW_NAMES_MAX);
    rw_input_def *inputs = RW_ARENA_NEW(loader->arena, rw_input_def, count);
    for (size_t i = 0; i < count; i++) {
        const rw_yaml *node = &map->items[i];
        inputs[i].name = rw_load_name(loader, node->key);
        inputs[i].type = load_port_type(loader, node, RW_KEYS("type", "trigger", "do"));
        inputs[i].trigger = load_port_flag(loader, node, "trigger", inputs[i].type);
        rw_argument_def value = {.name = "value", .type = inputs[i].type};
        rw_scope scope = {.place = RW_IN_INPUT, .self = prefab, .arguments = {&value, 1}};
        inputs[i].actions = rw_load_actions(loader, rw_yaml_get(node, "do"), &scope);
    }
    prefab->inputs.items = inputs;
    prefab->inputs.count = count;
}

static const rw_pool_def *load_pool(rw_loader *loader, const rw_yaml *map) {
    if (!rw_yaml_keys(map, RW_KEYS("prewarm", "room_quota", "game_quota"), loader->problems))
        return NULL;
    rw_pool_def *pool = RW_ARENA_NEW(loader->arena, rw_pool_def, 1);
    const rw_yaml *prewarm = rw_yaml_get(map, "prewarm");
    rw_load_uint(loader, prewarm, 0, RW_ENTITIES_MAX, &pool->prewarm);
    rw_load_uint(loader, rw_yaml_get(map, "room_quota"), 1, RW_ENTITIES_MAX, &pool->room_quota);
    rw_load_uint(loader, rw_yaml_get(map, "game_quota"), 1, INT32_MAX, &pool->game_quota);
    if (pool->room_quota && pool->prewarm > pool->room_quota)
        rw_problem_at(loader->problems, prewarm, "prewarm %u is above room_quota %u", pool->prewarm,
                      pool->room_quota);
    else if (pool->game_quota && pool->prewarm > pool->game_quota)
        rw_problem_at(loader->problems, prewarm, "prewarm %u is above game_quota %u", pool->prewarm,
                      pool->game_quota);
    return pool;
}

static const rw_client_spawn *load_client_spawn(rw_loader *loader, const rw_yaml *map) {
    if (!rw_yaml_keys(map, RW_KEYS("range", "limit"), loader->problems))
        return NULL;
    rw_client_spawn *rights = RW_ARENA_NEW(loader->arena, rw_client_spawn, 1);
    rights->limit = USUAL_CLIENT_SPAWNS;
    rw_yaml_float(rw_yaml_get(map, "range"), 0, RW_WORLD_EDGE_M, &rights->range_m,
                  loader->problems);
    rw_load_uint(loader, rw_yaml_get(map, "limit"), 1, RW_ENTITIES_MAX, &rights->limit);
    return rights;
}

static void load_prefab(rw_loader *loader, const rw_yaml *map, rw_prefab *prefab) {
    rw_yaml_keys(map,
                 RW_KEYS("tags", "global", "properties", "inputs", "outputs", "pool", "behaviours",
                         "script", "graph", "client_spawn"),
                 loader->problems);
    rw_yaml_bool(rw_yaml_get(map, "global"), &prefab->global, loader->problems);
    load_properties(loader, rw_yaml_get(map, "properties"), prefab);
    load_outputs(loader, rw_yaml_get(map, "outputs"), prefab);
    load_inputs(loader, rw_yaml_get(map, "inputs"), prefab);
    prefab->pool = load_pool(loader, rw_yaml_get(map, "pool"));
    prefab->client_spawn = load_client_spawn(loader, rw_yaml_get(map, "client_spawn"));
    prefab->script = rw_load_script_name(loader, map);
    const rw_graph_file *graph = rw_load_graph_file(loader, rw_yaml_get(map, "graph"));
    prefab->graph_name = graph ? graph->name : NULL;
    rw_load_behaviours(loader, rw_yaml_get(map, "behaviours"), prefab);
}

void rw_load_prefabs(rw_loader *loader, const rw_yaml *map) {
    rw_pack *pack = loader->pack;
    size_t problems_before = loader->problems->count;
    size_t count = rw_load_count(loader, map, RW_YAML_MAP, RW_PREFABS_MAX);
    rw_prefab *prefabs = RW_ARENA_NEW(loader->arena, rw_prefab, count);
    pack->prefabs.items = prefabs;
    pack->prefabs.count = count;

    /* Names and tags come first, since a behaviour may refer to a prefab further down. */
    tag_table tags = {0};
    for (uint32_t i = 0; i < count; i++) {
        prefabs[i] = (rw_prefab){.name = rw_load_name(loader, map->items[i].key), .index = i};
        load_tags(loader, rw_yaml_get(&map->items[i], "tags"), &tags, &prefabs[i]);
    }
    pack->tags.count = tags.names.count;
    pack->tags.items =
        rw_arena_copy(loader->arena, tags.names.items, tags.names.count * sizeof(char *));
    RW_FREE(tags.names);
    rw_dict_free(&tags.indices);

    for (size_t i = 0; i < count; i++)
        load_prefab(loader, &map->items[i], &prefabs[i]);
    rw_link_behaviours(loader, map);
    loader->prefabs_sound = rw_load_clean(loader, problems_before);
}
