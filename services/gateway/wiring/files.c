#include "wiring/files.h"

#include "base/text.h"
#include "graph/graph.h"
#include "pack/json.h"
#include "pack/public.h"
#include "pack/revisions.h"
#include "wire/wire.h"

const char *rw_graph_text(const rw_pack *pack, const char *name, rw_arena *arena) {
    const RwStore__Pack *bundle = rw_public_bundle(pack->public_files);
    const char *path = rw_graph_path_of(name, arena);
    for (size_t i = 0; i < bundle->n_files; i++) {
        if (strcmp(bundle->files[i]->path, path) != 0)
            continue;
        rw_bytes content = rw_wire_bytes(bundle->files[i]->content);
        if (content.length && content.data[0] >= 0xfe) /* the BOM of UTF-16 */
            content = rw_yaml_as_utf8(content, arena);
        return rw_arena_copy(arena, content.data, content.length);
    }
    return NULL;
}

void rw_bundle_with_graph(const rw_pack *pack, const char *name, const char *yaml, bool whole,
                          rw_buffer *bundle, rw_arena *arena) {
    const RwStore__Pack *old = rw_public_bundle(pack->public_files);
    RwStore__PackFile graph = RW_STORE__PACK_FILE__INIT;
    graph.path = rw_graph_path_of(name, arena);
    graph.content = rw_wire_field(rw_bytes_of_text(yaml));
    RwStore__Pack changed = RW_STORE__PACK__INIT;
    changed.format = old->format;
    changed.files = RW_ARENA_NEW(arena, RwStore__PackFile *, old->n_files + 1);
    bool placed = false;
    for (size_t i = 0; i < old->n_files; i++) {
        const char *path = old->files[i]->path;
        int order = strcmp(path, graph.path);
        if (!placed && order >= 0)
            changed.files[changed.n_files++] = &graph;
        placed |= order >= 0;
        bool seen = strcmp(path, "look.yaml") == 0 || rw_text_starts(path, "assets/");
        if (order && (whole || !seen))
            changed.files[changed.n_files++] = old->files[i];
    }
    if (!placed)
        changed.files[changed.n_files++] = &graph;
    rw_wire_append(bundle, &changed.base);
}

json_t *rw_problems_json(const rw_problems *problems) {
    json_t *list = json_array();
    RW_EACH (problem, *problems)
        json_array_append_new(
            list, json_pack("{so so sI sI}", "message", rw_json_text(problem->message), "file",
                            rw_json_text(problem->file), "line", (json_int_t)problem->line,
                            "column", (json_int_t)problem->column));
    return list;
}

json_t *rw_graph_problems_json(const rw_problems *problems, const char *name, const char *yaml,
                               rw_arena *arena) {
    const char *path = rw_graph_path_of(name, arena);
    rw_problems known = {0};
    const rw_yaml *root =
        problems->count ? rw_yaml_parse(path, rw_bytes_of_text(yaml), arena, &known) : NULL;
    rw_problems_free(&known);
    json_t *list = rw_problems_json(problems);
    for (size_t i = 0; i < problems->count; i++) {
        const rw_problem *problem = &problems->items[i];
        json_t *item = json_array_get(list, i);
        if (!root || strcmp(problem->file, path) != 0)
            continue;
        rw_blame blame = rw_graph_blame(root, problem);
        if (blame.node)
            json_object_set_new(item, "node", rw_json_text(blame.node));
        if (blame.wire >= 0)
            json_object_set_new(item, "wire", json_integer(blame.wire));
    }
    return list;
}
