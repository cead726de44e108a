#include "wiring/overview.h"

#include "pack/json.h"
#include "pack/public.h"
#include "pack/revisions.h"
#include "wire/wire.h"

static json_t *add_typed(json_t *list, const char *name, const char *type) {
    json_t *item = json_pack("{ss ss?}", "name", name, "type", type);
    json_array_append_new(list, item);
    return item;
}

static json_t *prefab_json(const rw_pack *pack, const rw_prefab *prefab) {
    json_t *tags = json_array(), *properties = json_array();
    json_t *inputs = json_array(), *outputs = json_array();
    RW_EACH (tag, prefab->tags)
        json_array_append_new(tags, rw_json_text(pack->tags.items[*tag]));
    RW_EACH (input, prefab->inputs)
        json_object_set_new(add_typed(inputs, input->name, rw_type_names[input->type]), "trigger",
                            json_boolean(input->trigger));
    RW_EACH (output, prefab->outputs)
        json_object_set_new(add_typed(outputs, output->name, rw_type_names[output->type]), "pulse",
                            json_boolean(output->pulse));
    RW_EACH (property, prefab->properties)
        add_typed(properties, property->name, rw_type_names[property->type]);
    return json_pack("{ss so ss? so so so}", "name", prefab->name, "tags", tags, "graph",
                     prefab->graph_name, "inputs", inputs, "outputs", outputs, "properties",
                     properties);
}

static json_t *kind_json(const rw_room_kind *kind) {
    json_t *objects = json_array();
    RW_EACH (object, kind->objects)
        if (object->name)
            json_array_append_new(objects, json_pack("{ss ss}", "name", object->name, "prefab",
                                                     object->prefab->name));
    return json_pack("{ss ss? so}", "name", kind->name, "graph", kind->graph_name, "objects",
                     objects);
}

/* "" if there is none. */
static const char *text_of(const rw_yaml *map, const char *key) {
    const rw_yaml *value = rw_yaml_get(map, key);
    return value ? value->text : "";
}

/* `graphs` is by name. Each user is added in one run, so a repeat can only be the last. */
static void add_user(json_t *graphs, const char *graph, const char *sort, const char *user) {
    json_t *users = json_object_get(
        json_object_get(json_object_get(graphs, graph ? graph : ""), "used_by"), sort);
    const char *last = json_string_value(json_array_get(users, json_array_size(users) - 1));
    if (users && (!last || strcmp(last, user) != 0))
        json_array_append_new(users, rw_json_text(user));
}

static void read_nodes(json_t *graphs, const char *name, rw_bytes content, rw_arena *arena) {
    json_t *graph = json_object_get(graphs, name);
    rw_problems none = {0}; /* the pack has loaded */
    const rw_yaml *nodes = rw_yaml_get(rw_yaml_parse("", content, arena, &none), "nodes");
    for (size_t i = 0; graph && nodes && nodes->kind == RW_YAML_MAP && i < nodes->count; i++) {
        const rw_yaml *node = &nodes->items[i];
        const char *kind = text_of(node, "kind"), *type = text_of(node, "type");
        if (strcmp(kind, "input") == 0 || strcmp(kind, "output") == 0)
            add_typed(json_object_get(graph, *kind == 'i' ? "inputs" : "outputs"), node->key->text,
                      *type ? type : "any");
        else if (strcmp(kind, "graph") == 0)
            add_user(graphs, text_of(node, "file"), "graphs", name);
    }
    rw_problems_free(&none);
}

static json_t *graphs_json(const rw_pack *pack, const json_t *edits) {
    const RwStore__Pack *bundle = rw_public_bundle(pack->public_files);
    json_t *list = json_array(), *graphs = json_object();
    rw_arena arena = {0};
    for (size_t i = 0; i < bundle->n_files; i++, rw_arena_reset(&arena)) {
        const char *name = rw_graph_name_of(bundle->files[i]->path, &arena);
        if (!name)
            continue;
        json_t *graph =
            json_pack("{so ss sb s[] s[] s{s[] s[] s[]}}", "name", rw_json_text(name), "revision",
                      rw_revision_of(rw_wire_bytes(bundle->files[i]->content), &arena), "edited",
                      json_object_get(edits, name) != NULL, "inputs", "outputs", "used_by", "kinds",
                      "prefabs", "graphs");
        json_object_set(graphs, name, graph);
        json_array_append_new(list, graph);
    }
    for (size_t i = 0; i < bundle->n_files; i++, rw_arena_reset(&arena)) {
        const char *name = rw_graph_name_of(bundle->files[i]->path, &arena);
        if (name)
            read_nodes(graphs, name, rw_wire_bytes(bundle->files[i]->content), &arena);
    }
    RW_EACH (kind, pack->kinds)
        add_user(graphs, kind->graph_name, "kinds", kind->name);
    RW_EACH (prefab, pack->prefabs)
        add_user(graphs, prefab->graph_name, "prefabs", prefab->name);
    rw_arena_free(&arena);
    json_decref(graphs);
    return list;
}

json_t *rw_overview(const rw_pack *pack, const json_t *edits) {
    json_t *prefabs = json_array(), *kinds = json_array(), *events = json_array();
    RW_EACH (prefab, pack->prefabs)
        json_array_append_new(prefabs, prefab_json(pack, prefab));
    RW_EACH (kind, pack->kinds)
        json_array_append_new(kinds, kind_json(kind));
    RW_EACH (event, pack->events)
        json_array_append_new(events, rw_json_text(*event));
    return json_pack("{ss so so so so}", "pack", pack->hash, "graphs", graphs_json(pack, edits),
                     "prefabs", prefabs, "kinds", kinds, "events", events);
}
