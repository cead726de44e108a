/* Ways of writing things down that several parts of game.yaml share. */
#include "pack/loader.h"

#include "base/memory.h"

#include <math.h>

size_t rw_load_count(rw_loader *loader, const rw_yaml *node, rw_yaml_kind kind, size_t max) {
    if (!rw_yaml_expect(node, kind, loader->problems))
        return 0;
    if (node->count <= max)
        return node->count;
    rw_problem_at(loader->problems, node->key, "%s has %zu entries, and the limit is %zu",
                  node->key->text, node->count, max);
    return 0;
}

const char *rw_load_name(rw_loader *loader, const rw_yaml *node) {
    const char *name = node ? node->text : "";
    rw_yaml_name(node, &name, loader->problems);
    return name;
}

const char **rw_load_names(rw_loader *loader, const rw_yaml *list, size_t *count) {
    *count = rw_load_count(loader, list, RW_YAML_LIST, RW_NAMES_MAX);
    const char **names = RW_ARENA_NEW(loader->arena, const char *, *count);
    for (size_t i = 0; i < *count; i++) {
        names[i] = rw_load_name(loader, &list->items[i]);
        if (*names[i] && rw_pack_index_of(names, i, sizeof *names, names[i]) != RW_NO_INDEX)
            rw_problem_at(loader->problems, &list->items[i], "\"%s\" is listed twice", names[i]);
    }
    return names;
}

void rw_load_uint(rw_loader *loader, const rw_yaml *node, uint32_t min, uint32_t max,
                  uint32_t *out) {
    int64_t value = 0;
    if (rw_yaml_int(node, min, max, &value, loader->problems))
        *out = (uint32_t)value;
}

uint32_t rw_load_index(rw_loader *loader, const rw_yaml *node, const char *what, const void *items,
                       size_t count, size_t item_size) {
    /* A failed search is a long one, and with the list full it would tell nobody anything. */
    if (loader->problems->count > RW_PROBLEMS_MAX ||
        !rw_yaml_expect(node, RW_YAML_SCALAR, loader->problems))
        return RW_NO_INDEX;
    uint32_t index = rw_pack_index_of(items, count, item_size, node->text);
    if (index != RW_NO_INDEX)
        return index;
    const char **names = rw_alloc(count, sizeof *names);
    size_t named = 0;
    for (size_t i = 0; i < count; i++) {
        memcpy(&names[named], (const char *)items + i * item_size, sizeof *names);
        named += names[named] != NULL;
    }
    if (named)
        rw_problem_unknown(loader->problems, node, what, names, named);
    else
        rw_problem_at(loader->problems, node, "unknown %s \"%s\"; none is declared", what,
                      node->text);
    free(names);
    return RW_NO_INDEX;
}

size_t rw_load_declared(const rw_prefab *prefab) {
    size_t count = prefab->properties.count;
    while (count && strchr(prefab->properties.items[count - 1].name, '.'))
        count--;
    return count;
}

uint32_t rw_load_property(rw_loader *loader, const rw_yaml *node, const rw_prefab *prefab) {
    return rw_load_index(loader, node, "property", prefab->properties.items,
                         rw_load_declared(prefab), sizeof *prefab->properties.items);
}

const rw_yaml *rw_load_main(rw_loader *loader, const rw_yaml *node, const char *const *keys) {
    if (node->kind == RW_YAML_SCALAR && !rw_yaml_empty(node))
        return node;
    rw_yaml_keys(node, keys, loader->problems);
    return rw_yaml_require(node, keys[0], loader->problems);
}

static void load_bound(rw_loader *loader, const rw_yaml *node, rw_type type, double *out) {
    int64_t whole = 0;
    if (!node || type == RW_TYPE_NONE)
        return;
    if (type == RW_TYPE_UNIT)
        rw_yaml_float(node, 0, 1, out, loader->problems);
    else if (type == RW_TYPE_FLOAT)
        rw_yaml_float(node, -INFINITY, INFINITY, out, loader->problems);
    else if (type != RW_TYPE_INT)
        rw_problem_at(loader->problems, node->key,
                      "%s is for an int, a float or a unit, not for %s", node->key->text,
                      rw_type_names[type]);
    else if (rw_yaml_int(node, -RW_INT_BOUND_MAX, RW_INT_BOUND_MAX, &whole, loader->problems))
        *out = (double)whole;
}

void rw_load_range(rw_loader *loader, const rw_yaml *map, rw_type type, double *min, double *max) {
    bool bounded = type == RW_TYPE_BOOL || type == RW_TYPE_UNIT;
    *min = bounded ? 0 : -INFINITY;
    *max = bounded ? 1 : INFINITY;
    load_bound(loader, rw_yaml_get(map, "min"), type, min);
    load_bound(loader, rw_yaml_get(map, "max"), type, max);
    if (*min > *max) {
        rw_problem_at(loader->problems, rw_yaml_get(map, "min"), "min %g is above max %g", *min,
                      *max);
        *min = -INFINITY;
        *max = INFINITY;
    }
}

bool rw_load_value(rw_loader *loader, const rw_yaml *node, rw_type type, double min, double max,
                   rw_value *out) {
    if (type == RW_TYPE_NONE || !rw_yaml_value(node, type, loader->arena, out, loader->problems))
        return false;
    double number = rw_value_number(*out);
    if (!rw_type_numeric(type) || (number >= min && number <= max))
        return true;
    rw_problem_at(loader->problems, node, "%s is %s of %.16g", node->text,
                  number < min ? "below the min" : "above the max", number < min ? min : max);
    return false;
}

const rw_yaml **rw_load_with(rw_loader *loader, const rw_yaml *call,
                             const rw_handler_def *handler) {
    const rw_yaml **nodes = RW_ARENA_NEW(loader->arena, const rw_yaml *, handler->arguments.count);
    const rw_yaml *with = rw_yaml_get(call, "with");
    size_t count = rw_load_count(loader, with, RW_YAML_MAP, RW_ARGUMENTS_MAX);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = RW_LOAD_INDEX(loader, with->items[i].key, "argument", handler->arguments);
        if (index != RW_NO_INDEX)
            nodes[index] = &with->items[i];
    }
    for (size_t i = 0; i < handler->arguments.count; i++) {
        const rw_argument_def *argument = &handler->arguments.items[i];
        if (!nodes[i] && argument->type != RW_TYPE_NONE && argument->fallback.type == RW_TYPE_NONE)
            rw_problem_at(loader->problems, call, "\"%s\" needs its argument \"%s\" under `with`",
                          handler->name, argument->name);
    }
    return nodes;
}

void rw_load_position(rw_loader *loader, const rw_yaml *node, rw_vec3 *out) {
    rw_value value = {0};
    if (!rw_yaml_value(node, RW_TYPE_VEC3, loader->arena, &value, loader->problems))
        return;
    if (fmax(fabs(value.vec3.x), fmax(fabs(value.vec3.y), fabs(value.vec3.z))) > RW_WORLD_EDGE_M)
        rw_problem_at(loader->problems, node, "%s is beyond the world's edge, %.0f m from 0",
                      node->key->text, RW_WORLD_EDGE_M);
    else
        *out = value.vec3;
}

bool rw_load_clean(const rw_loader *loader, size_t problems_before) {
    return loader->problems->count == problems_before && problems_before <= RW_PROBLEMS_MAX;
}

const rw_yaml *rw_load_script_name(rw_loader *loader, const rw_yaml *map) {
    const rw_yaml *node = rw_yaml_get(map, "script");
    return rw_yaml_expect(node, RW_YAML_SCALAR, loader->problems) ? node : NULL;
}
