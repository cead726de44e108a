#include "wiring/document.h"

#include "base/dict.h"
#include "wiring/rewrite.h"
#include "wiring/values.h"

/* Reading */

/* Here `1.50` can only be a number. */
static json_t *read_point(const rw_yaml *node) {
    json_t *point = rw_values_read(node);
    double number = 0;
    for (size_t i = 0; i < json_array_size(point); i++)
        if (json_is_string(json_array_get(point, i)) && !node->items[i].quoted &&
            rw_values_number(node->items[i].text, &number))
            json_array_set_new(point, i, json_real(number));
    return point;
}

static json_t *read_node(const rw_yaml *map) {
    const rw_yaml *kind = rw_yaml_get(map, "kind"), *at = rw_yaml_get(map, "at");
    if (!kind || kind->kind != RW_YAML_SCALAR || rw_yaml_empty(kind))
        return NULL;
    json_t *params = rw_values_read(map);
    json_object_del(params, "kind");
    json_object_del(params, "at");
    return json_pack("{ss ss so* so}", "id", map->key->text, "kind", kind->text, "at",
                     at ? read_point(at) : NULL, "params", params);
}

static json_t *trimmed(const char *start, const char *end) {
    start += strspn(start, " ");
    while (end > start && end[-1] == ' ')
        end--;
    return json_stringn(start, (size_t)(end - start));
}

static json_t *read_end(const char *start, const char *end) {
    const char *dot = memchr(start, '.', (size_t)(end - start));
    return dot ? json_pack("[oo]", trimmed(start, dot), trimmed(dot + 1, end)) : NULL;
}

static json_t *read_wire(const rw_yaml *line) {
    const char *arrow = strstr(line->text, "->");
    json_t *from = arrow ? read_end(line->text, arrow) : NULL;
    json_t *to = from ? read_end(arrow + 2, arrow + strlen(arrow)) : NULL;
    if (!to)
        json_decref(from);
    return to ? json_pack("{so so}", "from", from, "to", to) : NULL;
}

static json_t *read_comment(const rw_yaml *map) {
    if (map->kind != RW_YAML_MAP)
        return NULL;
    json_t *comment = json_object();
    RW_EACH (item, *map) {
        bool text = strcmp(item->key->text, "text") == 0 && item->kind == RW_YAML_SCALAR &&
                    !rw_yaml_empty(item);
        json_object_set_new(comment, item->key->text,
                            text ? json_string(item->text) : read_point(item));
    }
    return comment;
}

static bool read_section(const rw_yaml *root, const char *name, rw_yaml_kind kind,
                         json_t *(*read)(const rw_yaml *item), json_t *document) {
    const rw_yaml *section = rw_yaml_get(root, name);
    json_t *items = json_array();
    json_object_set_new(document, name, items);
    if (!section || rw_yaml_empty(section))
        return true;
    if (section->kind != kind)
        return false;
    RW_EACH (item, *section)
        if (json_array_append_new(items, read(item)) != 0)
            return false;
    return true;
}

json_t *rw_document_read(const char *yaml) {
    rw_arena arena = {0};
    const rw_yaml *root = rw_values_parse(yaml, &arena), *format = rw_yaml_get(root, "format");
    json_t *document = json_pack("{so*}", "format", format ? rw_values_read(format) : NULL);
    if (!root || !read_section(root, "nodes", RW_YAML_MAP, read_node, document) ||
        !read_section(root, "wires", RW_YAML_LIST, read_wire, document) ||
        !read_section(root, "comments", RW_YAML_LIST, read_comment, document)) {
        json_decref(document);
        document = NULL;
    }
    rw_arena_free(&arena);
    return document;
}

/* Writing. These fill in the file's own shape, and return NULL or what is wrong. */

static const char *add_node(json_t *nodes, json_t *node, rw_arena *arena) {
    const char *id, *kind;
    json_t *at = NULL, *params = NULL;
    if (json_unpack(node, "{ss ss s?o s?o}", "id", &id, "kind", &kind, "at", &at, "params",
                    &params) != 0 ||
        (params && !json_is_object(params)))
        return "a node needs an `id` and a `kind` as text, and its `params` must be an object";
    if (json_object_get(nodes, id))
        return rw_arena_format(arena, "two nodes have the id \"%s\"", id);
    if (json_object_get(params, "kind") || json_object_get(params, "at"))
        return rw_arena_format(arena, "\"%s\" has `kind` or `at` among its `params`", id);
    json_t *map = json_pack("{ss}", "kind", kind);
    json_object_update(map, params);
    if (at && !json_is_null(at))
        json_object_set(map, "at", at);
    json_object_set_new(nodes, id, map);
    return NULL;
}

/* NULL if it is no wire. */
static const char *spell_wire(json_t *wire, rw_arena *arena) {
    const char *from, *output, *to, *input;
    if (json_unpack(wire, "{s[ss!] s[ss!]}", "from", &from, &output, "to", &to, &input) != 0)
        return NULL;
    return rw_arena_format(arena, "%s.%s -> %s.%s", from, output, to, input);
}

/* A wire that the file has already keeps its spacing. */
static const char *add_wires(json_t *lines, const json_t *wires, const rw_yaml *old,
                             rw_arena *arena) {
    rw_dict spellings = {0};
    for (size_t i = 0; old && i < old->count; i++) {
        json_t *wire = read_wire(&old->items[i]);
        if (wire)
            rw_dict_put(&spellings, spell_wire(wire, arena), (void *)old->items[i].text);
        json_decref(wire);
    }
    const char *line = "";
    for (size_t i = 0; line && i < json_array_size(wires); i++) {
        line = spell_wire(json_array_get(wires, i), arena);
        const char *written = line ? rw_dict_remove(&spellings, line) : NULL;
        json_array_append_new(lines, json_string(written ? written : line));
    }
    rw_dict_free(&spellings);
    return line ? NULL : "a wire needs `from` and `to`, each as [node, port]";
}

static const char *fill_file(json_t *file, const json_t *document, const rw_yaml *old,
                             rw_arena *arena) {
    json_t *format = json_object_get(document, "format");
    const json_t *nodes = json_object_get(document, "nodes");
    const json_t *wires = json_object_get(document, "wires");
    json_t *comments = json_object_get(document, "comments");
    if (!json_is_array(nodes) || (wires && !json_is_array(wires)) ||
        (comments && !json_is_array(comments)))
        return "a document needs `nodes`, and that, `wires` and `comments` must be arrays";
    for (size_t i = 0; i < json_array_size(comments); i++)
        if (!json_is_object(json_array_get(comments, i)))
            return "a comment must be an object";
    if (format)
        json_object_set(file, "format", format);

    json_t *map = json_object(), *lines = json_array();
    const char *fault = add_wires(lines, wires, rw_yaml_get(old, "wires"), arena);
    for (size_t i = 0; !fault && i < json_array_size(nodes); i++)
        fault = add_node(map, json_array_get(nodes, i), arena);
    if (json_object_size(map) || !old || rw_yaml_get(old, "nodes"))
        json_object_set(file, "nodes", map);
    if (json_array_size(lines) || rw_yaml_get(old, "wires"))
        json_object_set(file, "wires", lines);
    if (json_array_size(comments) || rw_yaml_get(old, "comments"))
        json_object_set_new(file, "comments", comments ? json_incref(comments) : json_array());
    json_decref(map);
    json_decref(lines);
    return fault;
}

const char *rw_document_write(const json_t *document, const char *yaml, rw_arena *arena,
                              const char **fault) {
    const rw_yaml *old = rw_values_parse(yaml, arena);
    json_t *file = old ? rw_values_read(old) : json_object();
    *fault = fill_file(file, document, old, arena);
    const char *text = *fault ? NULL : rw_rewrite(yaml, file, arena);
    json_decref(file);
    return text;
}
