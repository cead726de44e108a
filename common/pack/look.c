/* look.yaml as JSON. */
#include "pack/loader.h"

#include <jansson.h>

static json_t *convert(const rw_yaml *node) {
    if (node->kind == RW_YAML_SCALAR) {
        json_t *plain = node->quoted ? NULL : json_loads(node->text, JSON_DECODE_ANY, NULL);
        return plain ? plain : json_string(node->text);
    }
    json_t *out = node->kind == RW_YAML_MAP ? json_object() : json_array();
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == RW_YAML_MAP)
            json_object_set_new(out, node->items[i].key->text, convert(&node->items[i]));
        else
            json_array_append_new(out, convert(&node->items[i]));
    }
    return out;
}

const char *rw_load_look(rw_loader *loader, const rw_yaml *root) {
    json_t *look = root ? convert(root) : json_object();
    char *text = json_dumps(look, JSON_COMPACT | JSON_ENCODE_ANY);
    const char *kept = rw_arena_format(loader->arena, "%s", text);
    free(text);
    json_decref(look);
    return kept;
}
