/* look.yaml: how prefabs and the terrain's props are drawn. */
#include "pack/look.h"

#include "terrain/surface.h"

#include <math.h>

static bool is_reference(const rw_yaml *node) {
    return node->text[0] == '$';
}

static json_t *reference(const rw_look_scope *scope, const rw_yaml *node, unsigned types) {
    if (scope->sound && !scope->prefab)
        rw_problem_at(scope->loader->problems, node, "a prop has no properties");
    else if (scope->sound)
        rw_look_check_property(scope, rw_look_word(scope, node, rw_bytes_of_text(node->text + 1)),
                               scope->prefab, types);
    return json_string(node->text);
}

static json_t *read_number(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_number(scope, node, -INFINITY, INFINITY);
}

static json_t *read_fraction(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_number(scope, node, 0, 1);
}

static json_t *read_amount(const rw_look_scope *scope, const rw_yaml *node) {
    return is_reference(node) ? reference(scope, node, RW_LOOK_NUMBERS) : read_number(scope, node);
}

static json_t *read_flag(const rw_look_scope *scope, const rw_yaml *node) {
    bool flag = false;
    if (is_reference(node))
        return reference(scope, node, RW_LOOK_ANY);
    return rw_yaml_bool(node, &flag, scope->loader->problems) ? json_boolean(flag) : NULL;
}

static json_t *read_glow(const rw_look_scope *scope, const rw_yaml *node) {
    bool flag = is_reference(node) || !strcmp(node->text, "true") || !strcmp(node->text, "false");
    return flag ? read_flag(scope, node) : read_fraction(scope, node);
}

static json_t *read_color(const rw_look_scope *scope, const rw_yaml *node) {
    return is_reference(node) ? reference(scope, node, RW_LOOK_TYPE(COLOR) | RW_LOOK_TYPE(TEXT))
                              : rw_look_rgb_or_team(scope, node);
}

static json_t *read_size(const rw_look_scope *scope, const rw_yaml *node) {
    if (node->kind != RW_YAML_LIST)
        return rw_look_length(scope, node);
    json_t *out = rw_look_vec3(scope, node);
    for (size_t i = 0; out && i < node->count; i++)
        json_decref(rw_look_length(scope, &node->items[i]));
    return out;
}

static json_t *read_shape(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_choice(scope, node, RW_KEYS("box", "sphere", "cylinder", "cone", "ring"));
}

/* The file need not be there: the page shows a placeholder, so art may come after the game. */
static json_t *read_model(const rw_look_scope *scope, const rw_yaml *node) {
    json_t *out = rw_look_text(scope, node);
    const char *path = rw_arena_format(scope->loader->arena, "/%s/", node->text);
    if (out && (strstr(path, "//") || strstr(path, "/.") || strchr(path, '\\')))
        rw_problem_at(scope->loader->problems, node,
                      "model must be a path inside assets/, such as tree.obj or trees/oak.obj");
    return out;
}

static json_t *read_part(const rw_look_scope *scope, const rw_yaml *node) {
    static const rw_look_key keys[] = {
        {"shape", read_shape},      {"model", read_model},      {"size", read_size},
        {"at", rw_look_vec3},       {"turn", rw_look_vec3},     {"color", read_color},
        {"opacity", read_fraction}, {"glow", read_glow},        {"show", read_flag},
        {"hide", read_flag},        {"threshold", read_number}, {"tilt", read_amount},
        {"spin", read_amount},      {"hop", read_flag},         {"swing", read_number},
        {"lift", read_amount},      {"grow", read_amount},      {0},
    };
    size_t problems_before = scope->loader->problems->count;
    json_t *out = rw_look_map(scope, node, keys);
    if (rw_load_clean(scope->loader, problems_before) &&
        !rw_yaml_get(node, "shape") == !rw_yaml_get(node, "model"))
        rw_problem_at(scope->loader->problems, node, "a part has either a `shape` or a `model`");
    return out;
}

static json_t *read_parts(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_list(scope, node, read_part);
}

static json_t *read_bar(const rw_look_scope *scope, const rw_yaml *node) {
    static const rw_look_key keys[] = {
        {"value", read_amount, true},
        {"max", read_amount},
        {"height", read_number},
        {"width", rw_look_length},
        {0},
    };
    return rw_look_map(scope, node, keys);
}

static void resolve_in_label(const rw_look_scope *scope, const rw_yaml *object,
                             const rw_yaml *name) {
    if (object)
        rw_problem_at(scope->loader->problems, object,
                      "a label shows only its own entity's properties, not $%s.%s", object->text,
                      name->text);
    else
        rw_look_check_property(scope, name, scope->prefab, RW_LOOK_ANY);
}

static json_t *read_label_text(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_template(scope, node, resolve_in_label);
}

static json_t *read_label(const rw_look_scope *scope, const rw_yaml *node) {
    static const rw_look_key keys[] = {{"text", read_label_text}, {"height", read_number}, {0}};
    return rw_look_map(scope, node, keys);
}

json_t *rw_look_prefab(const rw_look_scope *scope, const rw_yaml *node) {
    static const rw_look_key keys[] = {
        {"parts", read_parts}, {"bar", read_bar}, {"label", read_label}, {0}};
    const rw_pack *pack = scope->loader->pack;
    uint32_t index = scope->sound ? RW_LOAD_INDEX(scope->loader, node->key, "prefab", pack->prefabs)
                                  : RW_NO_INDEX;
    rw_look_scope inner = {scope->loader, .sound = index != RW_NO_INDEX};
    if (inner.sound)
        inner.prefab = &pack->prefabs.items[index];
    return rw_look_map(&inner, node, keys);
}

static void check_prop(rw_loader *loader, const rw_yaml *name) {
    const rw_terrain *terrain = loader->pack->terrain;
    const RwBus__SurfaceSettings *surface =
        terrain ? rw_surface_settings(rw_terrain_surface(terrain)) : NULL;
    RW_VEC(const char *) names = {0};
    for (size_t i = 0; surface && i < surface->n_props; i++)
        RW_PUSH(names, surface->props[i]->name);
    RW_LOAD_INDEX(loader, name, "prop", names);
    RW_FREE(names);
}

json_t *rw_look_prop(const rw_look_scope *scope, const rw_yaml *node) {
    static const rw_look_key keys[] = {{"parts", read_parts}, {0}};
    if (scope->sound)
        check_prop(scope->loader, node->key);
    return rw_look_map(scope, node, keys);
}
