/* Loads a prefab's behaviours, as the table in behaviours_table.c says. */
#include "pack/behaviours.h"

#include "base/assert.h"
#include "pack/behaviours_rules.h"

#include <math.h>

static uint32_t add_state(rw_loader *loader, rw_prefab *prefab, const char *behaviour,
                          const rw_behaviour_state *state) {
    size_t count = prefab->properties.count;
    rw_property_def *properties = RW_ARENA_NEW(loader->arena, rw_property_def, count + 1);
    memcpy(properties, prefab->properties.items, count * sizeof *properties);
    properties[count] = (rw_property_def){
        .name = rw_arena_format(loader->arena, "%s.%s", behaviour, state->name),
        .type = state->type,
        .initial = rw_value_zero(state->type),
        .min = -INFINITY,
        .max = INFINITY,
        .visibility = RW_VISIBLE_SERVER,
        .wire_index = RW_NO_INDEX,
    };
    prefab->properties.items = properties;
    prefab->properties.count++;
    return (uint32_t)count;
}

static uint32_t find_property(rw_loader *loader, const rw_yaml *node, const rw_prefab *prefab,
                              rw_type wanted) {
    uint32_t index = rw_load_property(loader, node, prefab);
    rw_type type = index == RW_NO_INDEX ? RW_TYPE_NONE : prefab->properties.items[index].type;
    if (type != RW_TYPE_NONE && (wanted ? type != wanted : !rw_type_numeric(type)))
        rw_problem_at(loader->problems, node, "property \"%s\" has type %s, but `%s` needs %s",
                      node->text, rw_type_names[type], node->key->text,
                      wanted ? rw_type_names[wanted] : "a number");
    return index;
}

static uint32_t find_input(rw_loader *loader, const rw_yaml *node, const rw_prefab *prefab,
                           rw_type wanted) {
    uint32_t index = RW_LOAD_INDEX(loader, node, "input", prefab->inputs);
    rw_type type = index == RW_NO_INDEX ? RW_TYPE_NONE : prefab->inputs.items[index].type;
    if (type != RW_TYPE_NONE && !rw_type_converts(type, wanted))
        rw_problem_at(loader->problems, node, "input \"%s\" has type %s, which is no %s",
                      node->text, rw_type_names[type], rw_type_names[wanted]);
    return index;
}

static uint32_t find_output(rw_loader *loader, const rw_yaml *node, const rw_prefab *prefab,
                            rw_type wanted) {
    uint32_t index = RW_LOAD_INDEX(loader, node, "output", prefab->outputs);
    rw_type type = index == RW_NO_INDEX ? RW_TYPE_NONE : prefab->outputs.items[index].type;
    if (type != RW_TYPE_NONE && (wanted ? type != wanted : type == RW_TYPE_COLOR))
        rw_problem_at(loader->problems, node, "output \"%s\" has type %s, but `%s` needs %s",
                      node->text, rw_type_names[type], node->key->text,
                      wanted ? rw_type_names[wanted] : "a bool, a number, an entity or a vec3");
    return index;
}

/* True if the node is written as $name. */
static bool load_reference(rw_loader *loader, const rw_yaml *node, const rw_prefab *prefab,
                           rw_type wanted, uint32_t *property) {
    *property = RW_NO_INDEX;
    if (!node || node->text[0] != '$')
        return false;
    rw_yaml name = *node;
    name.text++;
    *property = find_property(loader, &name, prefab, wanted);
    return true;
}

static void load_amount(rw_loader *loader, const rw_yaml *node, const rw_behaviour_key *key,
                        const rw_prefab *prefab, rw_amount *amount) {
    rw_problems *problems = loader->problems;
    if (load_reference(loader, node, prefab, RW_TYPE_NONE, &amount->property))
        return;
    amount->value = key->fallback;
    int64_t whole = 0;
    if (node && RW_INDEX_OF(prefab->properties, node->text) != RW_NO_INDEX &&
        !strchr("0123456789-", node->text[0]))
        rw_problem_at(problems, node, "to take `%s` from the property, write $%s", key->name,
                      node->text);
    else if (key->kind == RW_KEY_AMOUNT || key->kind == RW_KEY_SIGNED)
        rw_yaml_float(node, key->kind == RW_KEY_SIGNED ? -RW_WORLD_EDGE_M : 0, RW_WORLD_EDGE_M,
                      &amount->value, problems);
    else if (key->kind == RW_KEY_COUNT
                 ? rw_yaml_int(node, 1, key->max, &whole, problems)
                 : rw_yaml_duration(node, 1, RW_JOB_DELAY_MS_MAX, &whole, problems))
        amount->value = (double)whole;
}

static void load_place(rw_loader *loader, const rw_yaml *node, const rw_prefab *prefab,
                       rw_place *place) {
    place->given = node != NULL;
    if (!load_reference(loader, node, prefab, RW_TYPE_VEC3, &place->property))
        rw_load_position(loader, node, &place->value);
}

static void load_points(rw_loader *loader, const rw_yaml *list, rw_points *points) {
    size_t problems_before = loader->problems->count;
    size_t count = rw_load_count(loader, list, RW_YAML_LIST, RW_LIST_ITEMS_MAX);
    if (list && !count && rw_load_clean(loader, problems_before))
        rw_problem_at(loader->problems, list, "a path needs at least one point");
    rw_vec3 *items = RW_ARENA_NEW(loader->arena, rw_vec3, count);
    for (size_t i = 0; i < count; i++) {
        rw_yaml point = list->items[i];
        point.key = &(rw_yaml){.text = "a point"};
        rw_load_position(loader, &point, &items[i]);
    }
    *points = (rw_points){items, count};
}

/* The other end of each waits for rw_link_behaviours, since that prefab may come later. */
static void load_copies(rw_loader *loader, const rw_yaml *list, const rw_prefab *prefab,
                        rw_copies *copies) {
    copies->count = rw_load_count(loader, list, RW_YAML_LIST, RW_PROPERTIES_MAX);
    copies->items = RW_ARENA_NEW(loader->arena, rw_copy, copies->count);
    for (size_t i = 0; i < copies->count; i++)
        copies->items[i].from = rw_load_property(loader, &list->items[i], prefab);
}

static rw_side load_side(rw_loader *loader, const rw_yaml *node, size_t side) {
    static const char *const sides[] = {
        [RW_SIDE_ENEMIES] = "enemies", [RW_SIDE_FRIENDS] = "friends", [RW_SIDE_ANY] = "any"};
    rw_yaml_choice(node, "side", sides, RW_COUNT_OF(sides), &side, loader->problems);
    return (rw_side)side;
}

static void load_key(rw_loader *loader, const rw_yaml *node, const rw_behaviour_key *key,
                     const rw_prefab *prefab, void *field) {
    rw_problems *problems = loader->problems;
    switch (key->kind) {
    case RW_KEY_SIZE:
    case RW_KEY_OFFSET:
        *(double *)field = key->fallback;
        rw_yaml_float(node, key->kind == RW_KEY_SIZE ? 0 : -RW_WORLD_EDGE_M, RW_WORLD_EDGE_M, field,
                      problems);
        break;
    case RW_KEY_WHOLE:
        *(int64_t *)field = (int64_t)key->fallback;
        rw_yaml_int(node, -RW_INT_BOUND_MAX, RW_INT_BOUND_MAX, field, problems);
        break;
    case RW_KEY_DURATION:
        *(int64_t *)field = (int64_t)key->fallback;
        rw_yaml_duration(node, 1, RW_JOB_DELAY_MS_MAX, field, problems);
        break;
    case RW_KEY_FLAG:
        *(bool *)field = key->fallback != 0;
        rw_yaml_bool(node, field, problems);
        break;
    case RW_KEY_VECTOR:
        rw_load_position(loader, node, field);
        break;
    case RW_KEY_POINTS:
        load_points(loader, node, field);
        break;
    case RW_KEY_SIDE:
        *(rw_side *)field = load_side(loader, node, (size_t)key->fallback);
        break;
    case RW_KEY_NAME:
        rw_yaml_name(node, field, problems);
        break;
    case RW_KEY_COPIES:
        load_copies(loader, node, prefab, field);
        break;
    case RW_KEY_AMOUNT:
    case RW_KEY_SIGNED:
    case RW_KEY_COUNT:
    case RW_KEY_PERIOD:
        load_amount(loader, node, key, prefab, field);
        break;
    case RW_KEY_PLACE:
        load_place(loader, node, prefab, field);
        break;
    case RW_KEY_PREFAB:
        *(uint32_t *)field = RW_LOAD_INDEX(loader, node, "prefab", loader->pack->prefabs);
        break;
    case RW_KEY_TAG:
        *(uint32_t *)field = RW_LOAD_INDEX(loader, node, "tag", loader->pack->tags);
        break;
    case RW_KEY_INPUT:
        *(uint32_t *)field = find_input(loader, node, prefab, key->type);
        break;
    case RW_KEY_OUTPUT:
        *(uint32_t *)field = find_output(loader, node, prefab, key->type);
        break;
    case RW_KEY_PROPERTY:
        *(uint32_t *)field = find_property(loader, node, prefab, key->type);
        break;
    }
}

static void load_behaviour(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                           rw_behaviour_def *def) {
    const rw_behaviour_key *keys = rw_behaviour_specs[def->kind].keys;
    const char *names[RW_BEHAVIOUR_KEYS_MAX + 1] = {0};
    size_t problems_before = loader->problems->count;
    for (size_t i = 0; keys[i].name; i++)
        names[i] = keys[i].name;
    if (!rw_yaml_keys(map, names, loader->problems))
        return;
    for (const rw_behaviour_key *key = keys; key->name; key++) {
        const rw_yaml *node = key->optional ? rw_yaml_get(map, key->name)
                                            : rw_yaml_require(map, key->name, loader->problems);
        load_key(loader, node, key, prefab, (char *)def + key->offset);
    }
    if (rw_load_clean(loader, problems_before))
        rw_check_behaviour(loader, map, prefab, def);
}

static void add_states(rw_loader *loader, rw_prefab *prefab, rw_behaviour_def *def) {
    for (const rw_behaviour_state *state = rw_behaviour_specs[def->kind].states; state->name;
         state++) {
        uint32_t index = add_state(loader, prefab, def->name, state);
        memcpy((char *)def + state->offset, &index, sizeof index);
    }
}

static void note_collider(rw_pack_colliders *all, rw_traits *traits,
                          const rw_collider_def *collider) {
    double reach_m = fmax(collider->shape.half.x, collider->shape.half.z);
    traits->collider = collider;
    traits->large = reach_m > RW_SMALL_COLLIDER_M;
    all->large |= traits->large;
    all->solid |= collider->solid;
    if (!traits->large)
        all->reach_m = fmax(all->reach_m, reach_m);
}

static void note_traits(rw_pack *pack, rw_traits *traits, const rw_behaviour_def *def) {
    if (def->kind == RW_BEHAVIOUR_HEALTH)
        traits->health = &def->health;
    else if (def->kind == RW_BEHAVIOUR_TARGET)
        traits->target = &def->target;
    else if (def->kind == RW_BEHAVIOUR_PROJECTILE)
        traits->projectile = &def->projectile;
    else if (def->kind == RW_BEHAVIOUR_COLLIDER)
        note_collider(&pack->colliders, traits, &def->collider);
    else if (def->kind == RW_BEHAVIOUR_GROUND || def->kind == RW_BEHAVIOUR_HOVER)
        traits->levelled = true;
}

void rw_load_behaviours(rw_loader *loader, const rw_yaml *map, rw_prefab *prefab) {
    size_t written = rw_load_count(loader, map, RW_YAML_MAP, RW_NAMES_MAX), count = 0;
    rw_behaviour_def *defs = RW_ARENA_NEW(loader->arena, rw_behaviour_def, written);
    for (size_t i = 0; i < written; i++) {
        uint32_t kind = rw_load_index(loader, map->items[i].key, "behaviour", rw_behaviour_specs,
                                      RW_BEHAVIOUR_COUNT, sizeof *rw_behaviour_specs);
        if (kind == RW_NO_INDEX)
            continue;
        rw_behaviour_def *def = &defs[count++];
        def->kind = (rw_behaviour_kind)kind;
        def->name = rw_behaviour_specs[kind].name;
        load_behaviour(loader, &map->items[i], prefab, def);
        add_states(loader, prefab, def);
        note_traits(loader->pack, &prefab->traits, def);
    }
    prefab->behaviours.items = defs;
    prefab->behaviours.count = count;

    if (prefab->properties.count > RW_PROPERTIES_MAX)
        rw_problem_at(loader->problems, map->key,
                      "with its behaviours' state \"%s\" has %zu properties, and the limit is %d",
                      prefab->name, prefab->properties.count, RW_PROPERTIES_MAX);
    rw_check_behaviours(loader, map, prefab);
}
