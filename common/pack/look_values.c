/* The forms that several parts of look.yaml share. */
#include "pack/look.h"

#include "graph/spelled.h"

json_t *rw_look_map(const rw_look_scope *scope, const rw_yaml *node, const rw_look_key *keys) {
    rw_problems *problems = scope->loader->problems;
    RW_VEC(const char *) names = {0};
    for (const rw_look_key *key = keys; key->name; key++)
        RW_PUSH(names, key->name);
    RW_PUSH(names, NULL);
    json_t *out = rw_yaml_keys(node, names.items, problems) ? json_object() : NULL;
    RW_FREE(names);
    for (const rw_look_key *key = keys; out && key->name; key++) {
        const rw_yaml *child = key->required ? rw_yaml_require(node, key->name, problems)
                                             : rw_yaml_get(node, key->name);
        if (child && key->read)
            json_object_set_new(out, key->name, key->read(scope, child));
    }
    return out;
}

json_t *rw_look_named(const rw_look_scope *scope, const rw_yaml *node, rw_look_reader *read) {
    size_t count = rw_load_count(scope->loader, node, RW_YAML_MAP, RW_PREFABS_MAX);
    json_t *out = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(out, node->items[i].key->text, read(scope, &node->items[i]));
    return out;
}

json_t *rw_look_list(const rw_look_scope *scope, const rw_yaml *node, rw_look_reader *read) {
    size_t count = rw_load_count(scope->loader, node, RW_YAML_LIST, RW_LOOK_LIST_MAX);
    json_t *out = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(out, read(scope, &node->items[i]));
    return out;
}

json_t *rw_look_number(const rw_look_scope *scope, const rw_yaml *node, double min, double max) {
    double number = 0;
    return rw_yaml_float(node, min, max, &number, scope->loader->problems) ? json_real(number)
                                                                           : NULL;
}

json_t *rw_look_length(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_number(scope, node, 0, RW_LOOK_METRES_MAX);
}

json_t *rw_look_choice(const rw_look_scope *scope, const rw_yaml *node, const char *const *names) {
    size_t count = 0, index = 0;
    while (names[count])
        count++;
    return rw_yaml_choice(node, node->key->text, names, count, &index, scope->loader->problems)
               ? json_string(names[index])
               : NULL;
}

static json_t *typed(const rw_look_scope *scope, const rw_yaml *node, rw_type type) {
    rw_value value = {0};
    return rw_yaml_value(node, type, scope->loader->arena, &value, scope->loader->problems)
               ? rw_value_spelled(value)
               : NULL;
}

json_t *rw_look_text(const rw_look_scope *scope, const rw_yaml *node) {
    return typed(scope, node, RW_TYPE_TEXT);
}

json_t *rw_look_vec3(const rw_look_scope *scope, const rw_yaml *node) {
    return typed(scope, node, RW_TYPE_VEC3);
}

static json_t *rgb(const rw_look_scope *scope, const rw_yaml *node, const char *others) {
    const char *text = node->text;
    if (*text == '#' && strspn(text + 1, "0123456789abcdefABCDEF") == 6 && !text[7])
        return json_string(text);
    rw_problem_at(scope->loader->problems, node, "%s must be \"#rrggbb\", in quotes%s",
                  node->key->text, others);
    return NULL;
}

json_t *rw_look_rgb(const rw_look_scope *scope, const rw_yaml *node) {
    return rgb(scope, node, "");
}

json_t *rw_look_rgb_or_team(const rw_look_scope *scope, const rw_yaml *node) {
    return strcmp(node->text, "team") == 0 ? json_string("team") : rgb(scope, node, ", or team");
}

const rw_yaml *rw_look_word(const rw_look_scope *scope, const rw_yaml *at, rw_bytes text) {
    rw_yaml *word = rw_arena_copy(scope->loader->arena, at, sizeof *at);
    word->text = rw_arena_copy(scope->loader->arena, text.data, text.length);
    return word;
}

void rw_look_check_property(const rw_look_scope *scope, const rw_yaml *name,
                            const rw_prefab *prefab, unsigned types) {
    uint32_t index = rw_load_property(scope->loader, name, prefab);
    if (index == RW_NO_INDEX)
        return;
    const rw_property_def *property = &prefab->properties.items[index];
    if (property->visibility == RW_VISIBLE_SERVER)
        rw_problem_at(scope->loader->problems, name,
                      "clients cannot see property \"%s\" of \"%s\", which is server-only",
                      property->name, prefab->name);
    else if (!(types >> property->type & 1))
        rw_problem_at(scope->loader->problems, name, "%s cannot use property \"%s\" of type %s",
                      name->key->text, property->name, rw_type_names[property->type]);
}

/* In text, a name does not end with a hyphen: "$won-$lost". NULL if no name starts at *at. */
static const rw_yaml *take_name(const rw_look_scope *scope, const rw_yaml *node, const char **at) {
    size_t length = rw_yaml_name_length(*at);
    while (length && (*at)[length - 1] == '-')
        length--;
    rw_bytes name = {(const uint8_t *)*at, length};
    *at += length;
    return length ? rw_look_word(scope, node, name) : NULL;
}

json_t *rw_look_template(const rw_look_scope *scope, const rw_yaml *node,
                         rw_look_resolver *resolve) {
    json_t *out = rw_look_text(scope, node);
    for (const char *at = node->text; out && scope->sound && (at = strchr(at, '$'));) {
        if (*++at == '$') {
            at++;
            continue;
        }
        const rw_yaml *first = take_name(scope, node, &at), *second = NULL;
        if (first && *at == '.') {
            at++;
            second = take_name(scope, node, &at);
        }
        if (first)
            resolve(scope, second ? first : NULL, second ? second : first);
    }
    return out;
}
