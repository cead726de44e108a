/* The settings of each behaviour, as a table. A new behaviour is one row here, its struct in
 * behaviours.h, and the file that runs it in the room. */
#include "pack/behaviours.h"

#include "base/assert.h"
#include "pack/loader.h"

#include <math.h>
#include <stddef.h>

enum {
    PARAMETERS_MAX = 6,
};

typedef enum {
    SIZE,     /* double, from 0 up: a speed or a distance */
    OFFSET,   /* double, of either sign */
    WHOLE,    /* int64_t */
    DURATION, /* int64_t, in ms */
    VECTOR,   /* rw_vec3 */
    /* The rest are uint32_t indices. */
    PREFAB,
    TAG,
    INPUT,    /* that converts to `type` */
    PROPERTY, /* of `type`, or of any numeric type if that is none */
    STATE,    /* no key: a property of `type` that the loader adds */
} parameter_kind;

typedef struct {
    const char *key;
    parameter_kind kind;
    size_t offset;
    rw_type type;
    bool optional;
    int64_t fallback; /* of an optional WHOLE or DURATION; other numbers are 0 */
} parameter;

typedef void check_fn(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                      rw_behaviour_def *def);

static check_fn check_cycle, check_hover;

#define AT(field) offsetof(rw_behaviour_def, field)

static const struct {
    const char *name;
    parameter parameters[PARAMETERS_MAX];
    check_fn *check; /* for rules that span several parameters */
} behaviours[] = {
    [RW_BEHAVIOUR_WALK] = {"walk",
                           {{"speed", SIZE, AT(walk.speed)},
                            {"x", PROPERTY, AT(walk.x)},
                            {"z", PROPERTY, AT(walk.z)}}},
    [RW_BEHAVIOUR_STEER] = {"steer",
                            {{"speed", SIZE, AT(steer.speed)}, {"turn", PROPERTY, AT(steer.turn)}}},
    [RW_BEHAVIOUR_FLEE] = {"flee",
                           {{"on", INPUT, AT(flee.input), RW_TYPE_BOOL},
                            {"speed", SIZE, AT(flee.speed)},
                            {"for", DURATION, AT(flee.duration_ms)},
                            {"flag", PROPERTY, AT(flee.flag), RW_TYPE_BOOL, .optional = true},
                            {"from", STATE, AT(flee.from), RW_TYPE_VEC3},
                            {"left_ms", STATE, AT(flee.left_ms), RW_TYPE_INT}}},
    [RW_BEHAVIOUR_HOMING] = {"homing",
                             {{"speed", SIZE, AT(homing.speed)},
                              {"stop_within", SIZE, AT(homing.stop_within), .optional = true},
                              {"target", STATE, AT(homing.target), RW_TYPE_ENTITY}}},
    [RW_BEHAVIOUR_GROUND] = {"ground", {{"offset", OFFSET, AT(ground.offset), .optional = true}}},
    [RW_BEHAVIOUR_HOVER] = {"hover",
                            {{"height", OFFSET, AT(hover.height)},
                             {"bank", OFFSET, AT(hover.bank), .optional = true}},
                            check_hover},
    [RW_BEHAVIOUR_LIFETIME] = {"lifetime", {{"after", DURATION, AT(lifetime.after_ms)}}},
    [RW_BEHAVIOUR_TURRET] = {"turret",
                             {{"fires", PREFAB, AT(turret.prefab)},
                              {"at", TAG, AT(turret.tag)},
                              {"every", DURATION, AT(turret.every_ms)},
                              {"range", SIZE, AT(turret.range)},
                              {"muzzle", VECTOR, AT(turret.muzzle), .optional = true}}},
    [RW_BEHAVIOUR_SWAY] =
        {"sway",
         {{"on", INPUT, AT(sway.input), RW_TYPE_FLOAT},
          {"property", PROPERTY, AT(sway.property), RW_TYPE_FLOAT},
          {"period", DURATION, AT(sway.period_ms), .optional = true, .fallback = 1000},
          {"fade", DURATION, AT(sway.fade_ms), .optional = true, .fallback = 3000},
          {"amplitude", STATE, AT(sway.amplitude), RW_TYPE_FLOAT},
          {"age_ms", STATE, AT(sway.age_ms), RW_TYPE_INT}}},
    [RW_BEHAVIOUR_CYCLE] = {"cycle",
                            {{"property", PROPERTY, AT(cycle.property), RW_TYPE_INT},
                             {"every", DURATION, AT(cycle.every_ms)},
                             {"step", WHOLE, AT(cycle.step), .optional = true, .fallback = 1},
                             {"min", WHOLE, AT(cycle.min), .optional = true},
                             {"max", WHOLE, AT(cycle.max), .optional = true}},
                            check_cycle},
};
_Static_assert(RW_COUNT_OF(behaviours) == RW_BEHAVIOUR_COUNT, "a row for each behaviour");

static void check_hover(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                        rw_behaviour_def *def) {
    if (fabs(def->hover.height) + fabs(def->hover.bank) > RW_WORLD_EDGE_M)
        rw_problem_at(loader->problems, map->key, "height and bank reach beyond the world's edge");
}

/* An end that is left out is the property's own. */
static bool take_cycle_end(rw_loader *loader, const rw_yaml *map, const char *key, double own,
                           int64_t *end) {
    if (rw_yaml_get(map, key))
        return true;
    if (isfinite(own))
        *end = (int64_t)own;
    else
        rw_problem_at(loader->problems, map->key, "cycle needs a %s, here or on its property", key);
    return isfinite(own);
}

static void check_cycle(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                        rw_behaviour_def *def) {
    rw_cycle_def *cycle = &def->cycle;
    const rw_property_def *property = &prefab->properties.items[cycle->property];
    if (property->type == RW_TYPE_NONE ||
        !take_cycle_end(loader, map, "min", property->min, &cycle->min) ||
        !take_cycle_end(loader, map, "max", property->max, &cycle->max))
        return;
    if (cycle->min >= cycle->max)
        rw_problem_at(loader->problems, map->key, "a cycle's min must be below its max");
    else if ((double)cycle->min < property->min || (double)cycle->max > property->max)
        rw_problem_at(loader->problems, map->key, "the cycle leaves the range of property \"%s\"",
                      property->name);
    else if (cycle->step == 0 || llabs(cycle->step) > cycle->max - cycle->min)
        rw_problem_at(loader->problems, rw_yaml_get(map, "step"),
                      "step must not be 0, nor larger than max - min");
}

static uint32_t add_state(rw_loader *loader, rw_prefab *prefab, const char *behaviour,
                          const parameter *state) {
    size_t count = prefab->properties.count;
    rw_property_def *properties = RW_ARENA_NEW(loader->arena, rw_property_def, count + 1);
    memcpy(properties, prefab->properties.items, count * sizeof *properties);
    properties[count] = (rw_property_def){
        .name = rw_arena_format(loader->arena, "%s.%s", behaviour, state->key),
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

static void load_parameter(rw_loader *loader, const rw_yaml *node, const parameter *p,
                           const rw_prefab *prefab, void *field) {
    rw_problems *problems = loader->problems;
    switch (p->kind) {
    case SIZE:
    case OFFSET:
        rw_yaml_float(node, p->kind == SIZE ? 0 : -RW_WORLD_EDGE_M, RW_WORLD_EDGE_M, field,
                      problems);
        break;
    case WHOLE:
        *(int64_t *)field = p->fallback;
        rw_yaml_int(node, -RW_INT_BOUND_MAX, RW_INT_BOUND_MAX, field, problems);
        break;
    case DURATION:
        *(int64_t *)field = p->fallback;
        rw_yaml_duration(node, 1, RW_JOB_DELAY_MS_MAX, field, problems);
        break;
    case VECTOR:
        rw_load_position(loader, node, field);
        break;
    case PREFAB:
        *(uint32_t *)field = RW_LOAD_INDEX(loader, node, "prefab", loader->pack->prefabs);
        break;
    case TAG:
        *(uint32_t *)field = RW_LOAD_INDEX(loader, node, "tag", loader->pack->tags);
        break;
    case INPUT:
        *(uint32_t *)field = find_input(loader, node, prefab, p->type);
        break;
    case PROPERTY:
        *(uint32_t *)field = find_property(loader, node, prefab, p->type);
        break;
    case STATE:
        break;
    }
}

static void load_behaviour(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                           rw_behaviour_def *def) {
    const parameter *parameters = behaviours[def->kind].parameters;
    const char *keys[PARAMETERS_MAX + 1] = {0};
    size_t count = 0, problems_before = loader->problems->count;
    for (; count < PARAMETERS_MAX && parameters[count].key && parameters[count].kind != STATE;
         count++)
        keys[count] = parameters[count].key;
    if (!rw_yaml_keys(map, keys, loader->problems))
        return;
    for (const parameter *p = parameters; p < parameters + count; p++) {
        const rw_yaml *node =
            p->optional ? rw_yaml_get(map, p->key) : rw_yaml_require(map, p->key, loader->problems);
        load_parameter(loader, node, p, prefab, (char *)def + p->offset);
    }
    if (behaviours[def->kind].check && rw_load_clean(loader, problems_before))
        behaviours[def->kind].check(loader, map, prefab, def);
}

static void add_states(rw_loader *loader, rw_prefab *prefab, rw_behaviour_def *def) {
    for (size_t i = 0; i < PARAMETERS_MAX; i++) {
        const parameter *p = &behaviours[def->kind].parameters[i];
        if (p->kind == STATE) {
            uint32_t index = add_state(loader, prefab, def->name, p);
            memcpy((char *)def + p->offset, &index, sizeof index);
        }
    }
}

void rw_load_behaviours(rw_loader *loader, const rw_yaml *map, rw_prefab *prefab) {
    size_t written = rw_load_count(loader, map, RW_YAML_MAP, RW_NAMES_MAX), count = 0;
    rw_behaviour_def *defs = RW_ARENA_NEW(loader->arena, rw_behaviour_def, written);
    for (size_t i = 0; i < written; i++) {
        uint32_t kind = rw_load_index(loader, map->items[i].key, "behaviour", behaviours,
                                      RW_COUNT_OF(behaviours), sizeof *behaviours);
        if (kind == RW_NO_INDEX)
            continue;
        defs[count].kind = (rw_behaviour_kind)kind;
        defs[count].name = behaviours[kind].name;
        load_behaviour(loader, &map->items[i], prefab, &defs[count]);
        add_states(loader, prefab, &defs[count++]);
    }
    prefab->behaviours.items = defs;
    prefab->behaviours.count = count;

    if (prefab->properties.count > RW_PROPERTIES_MAX)
        rw_problem_at(loader->problems, map->key,
                      "with its behaviours' state \"%s\" has %zu properties, and the limit is %d",
                      prefab->name, prefab->properties.count, RW_PROPERTIES_MAX);
    if (rw_prefab_behaviour(prefab, RW_BEHAVIOUR_GROUND) &&
        rw_prefab_behaviour(prefab, RW_BEHAVIOUR_HOVER))
        rw_problem_at(loader->problems, rw_yaml_get(map, "hover")->key,
                      "ground and hover both set the height; keep one");
}
