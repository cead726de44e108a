/* From a graph file to a draft. A subgraph is read afresh wherever it is used, into the same draft,
 * so the limits on what has been read also bound the work of reading. */
#include "graph/file.h"

#include "base/map.h"

enum {
    GRAPH_FORMAT = 1
};

/* What all the files of one graph share. */
typedef struct {
    RW_VEC(const rw_node_kind *) kinds;
    RW_VEC(const char *) kind_names;
    RW_VEC(const rw_yaml *) broken; /* subgraphs whose problems have been reported */
    rw_map commented; /* the files whose comments have been read, as they need be only once */
    size_t entries, wires;
    bool too_big;
} reader;

static void read_file(reader *self, rw_graph_reading *file);

static bool read_address(rw_draft *draft, const rw_yaml *map, rw_draft_node *node) {
    const rw_value *params = node->params;
    bool named = params[RW_OBJECT_NAME].type;
    bool tagged = params[RW_OBJECT_TAG].type;
    bool near = params[RW_OBJECT_WITHIN].type;
    if (named + tagged + params[RW_OBJECT_INSTIGATOR].flag != 1) {
        rw_problem_at(draft->problems, map,
                      "an object needs exactly one of name, tag and instigator");
        return false;
    }
    if (near && !tagged) {
        rw_problem_at(draft->problems, rw_yaml_get(map, "within")->key,
                      "within goes only with a tag");
        return false;
    }
    if (named)
        node->address = (rw_address){RW_ADDRESS_OBJECT, params[RW_OBJECT_NAME].text};
    else if (tagged)
        node->address =
            (rw_address){near ? RW_ADDRESS_NEARBY : RW_ADDRESS_TAG, params[RW_OBJECT_TAG].text,
                         near ? params[RW_OBJECT_WITHIN].number : 0};
    else
        node->address = (rw_address){RW_ADDRESS_INSTIGATOR, ""};
    return true;
}

static bool read_object(rw_draft *draft, const rw_yaml *map, rw_file_entry *entry) {
    const rw_graph_game *game = &draft->def->game;
    rw_draft_node *node = entry->node;
    if (!game->ports) {
        rw_problem_at(draft->problems, map, "%s nodes need a game, and this graph has none",
                      node->kind->name);
        return false;
    }
    if (rw_draft_is(node, RW_NODE_OBJECT)) {
        if (!read_address(draft, map, node))
            return false;
    } else if (draft->def->prefab_name) {
        node->address = (rw_address){RW_ADDRESS_ENTITY, ""};
    } else {
        rw_problem_at(draft->problems, map, "self is only for a graph attached to a prefab");
        return false;
    }
    const rw_yaml *at = rw_yaml_get(map, node->address.kind == RW_ADDRESS_OBJECT ? "name" : "tag");
    return game->ports(game->user, node->address, at ? at : map, &entry->ports, draft->problems);
}

/* False, after reporting it, if the file is already being read. */
static bool check_cycle(const rw_graph_reading *inner, const rw_yaml *at) {
    const char *path = inner->file_name;
    for (const rw_graph_reading *file = inner->outer; file; file = file->outer) {
        const char *name = file->root == inner->root ? inner->file_name : file->file_name;
        path = rw_arena_format(&inner->draft->arena, "%s -> %s", name, path);
        if (file->root == inner->root) {
            rw_problem_at(inner->draft->problems, at, "a graph cannot contain itself: %s", path);
            return false;
        }
    }
    return true;
}

static bool read_subgraph_defaults(rw_draft *draft, const rw_yaml *map, rw_file_entry *entry) {
    size_t count = rw_dict_count(&entry->inputs);
    rw_node_port **inputs = RW_ARENA_NEW(&draft->arena, rw_node_port *, count);
    rw_dict cursor = entry->inputs;
    for (size_t i = 0; i < count; i++)
        inputs[i] = &((rw_draft_node *)rw_dict_next(&cursor))->inputs[0];
    return rw_draft_read_defaults(draft, map, entry->node->kind, inputs, count);
}

// NOLINTNEXTLINE(misc-no-recursion): RW_GRAPH_DEPTH_MAX bounds it
static bool read_subgraph(reader *self, rw_graph_reading *file, const rw_yaml *map,
                          rw_file_entry *entry) {
    rw_draft *draft = file->draft;
    const rw_graph_game *game = &draft->def->game;
    const rw_yaml *at = rw_yaml_get(map, "file");
    if (!game->subgraph) {
        rw_problem_at(draft->problems, at, "there are no other graphs here to use");
        return false;
    }
    const rw_yaml *root = game->subgraph(game->user, at, draft->problems);
    rw_graph_reading inner = {draft, root, file, entry, at->text, file->depth + 1};
    if (!root || !check_cycle(&inner, at))
        return false;
    if (inner.depth > RW_GRAPH_DEPTH_MAX) {
        rw_problem_at(draft->problems, at, "subgraphs may be at most %d deep", RW_GRAPH_DEPTH_MAX);
        return false;
    }
    RW_EACH (broken, self->broken)
        if (*broken == root)
            return false;
    size_t known = draft->problems->count;
    read_file(self, &inner);
    if (draft->problems->count > known) {
        RW_PUSH(self->broken, root);
        return false;
    }
    return read_subgraph_defaults(draft, map, entry);
}

/* Its hidden input is named as the enclosing graph knows it. */
static bool read_input(rw_graph_reading *file, const rw_yaml *map, rw_file_entry *entry) {
    rw_draft_node *node = entry->node;
    node->outputs[0].pulse = node->params[RW_INPUT_PULSE].flag;
    if (node->outputs[0].pulse && node->chosen != RW_TYPE_BOOL) {
        rw_problem_at(file->draft->problems, rw_yaml_get(map, "pulse"),
                      "only a bool can be a pulse");
        return false;
    }
    node->inputs[0] = (rw_node_port){entry->name, node->chosen};
    if (rw_yaml_get(map, "default"))
        node->inputs[0].fallback = node->params[RW_INPUT_DEFAULT];
    if (file->owner)
        rw_dict_put(&file->owner->inputs, entry->name, node);
    return true;
}

static void read_output(rw_graph_reading *file, const rw_yaml *map, rw_file_entry *entry) {
    rw_draft_node *node = entry->node;
    if (!rw_yaml_get(map, "in"))
        node->inputs[0].fallback.type = RW_TYPE_NONE;
    if (!file->owner) {
        node->effect = (rw_effect){RW_EFFECT_OUTPUT, {.name = ""}, node->name};
        return;
    }
    node->outputs[0] = (rw_node_port){"out", node->chosen};
    node->alias = (rw_port_name){file->owner->node->name, entry->name};
    rw_dict_put(&file->owner->outputs, entry->name, node);
}

// NOLINTNEXTLINE(misc-no-recursion): RW_GRAPH_DEPTH_MAX bounds it
static bool read_node(reader *self, rw_graph_reading *file, const rw_yaml *map,
                      rw_file_entry *entry) {
    rw_draft *draft = file->draft;
    size_t kind;
    if (!rw_yaml_expect(map, RW_YAML_MAP, draft->problems) ||
        !rw_yaml_choice(rw_yaml_require(map, "kind", draft->problems), "node kind",
                        self->kind_names.items, self->kind_names.count, &kind, draft->problems))
        return false;
    rw_draft_node *node = entry->node = RW_ARENA_NEW(&draft->arena, rw_draft_node, 1);
    node->kind = self->kinds.items[kind];
    node->name = node->key =
        file->owner ? rw_arena_format(&draft->arena, "%s/%s", file->owner->node->name, entry->name)
                    : entry->name;
    rw_draft_read_point(draft, rw_yaml_get(map, "at"));
    if (!rw_draft_read_params(draft, map, node))
        return false;

    if (rw_draft_is(node, RW_NODE_OBJECT) || rw_draft_is(node, RW_NODE_SELF))
        return read_object(draft, map, entry);
    if (rw_draft_is(node, RW_NODE_GRAPH))
        return read_subgraph(self, file, map, entry);
    RW_PUSH(draft->nodes, node);
    if (rw_draft_is(node, RW_NODE_OUTPUT))
        read_output(file, map, entry);
    return !rw_draft_is(node, RW_NODE_INPUT) || read_input(file, map, entry);
}

/* What is too much in a subgraph is blamed on the node of the outermost file that led to it. */
static bool fits(reader *self, const rw_graph_reading *file, const rw_yaml *at, size_t count,
                 size_t max, const char *what) {
    if (count <= max || self->too_big)
        return !self->too_big;
    self->too_big = true;
    const char *extent = file->outer ? "with its subgraphs this has at least" : "this has";
    for (; file->outer; file = file->outer)
        at = rw_yaml_get(rw_yaml_get(file->outer->root, "nodes"), file->owner->name);
    rw_problem_at(file->draft->problems, at, "a graph may have at most %zu %s, and %s %zu", max,
                  what, extent, count);
    return false;
}

/* Nothing else in a later format's file is a mistake that this version can name. */
static bool is_too_new(const rw_yaml *root, rw_problems *problems) {
    const rw_yaml *node = rw_yaml_get(root, "format");
    int64_t format = GRAPH_FORMAT;
    rw_yaml_int(node, 1, INT32_MAX, &format, problems);
    if (format > GRAPH_FORMAT)
        rw_problem_at(problems, node,
                      "format %s needs a newer Roomwire; version " RW_VERSION " reads format %d",
                      node->text, GRAPH_FORMAT);
    return format > GRAPH_FORMAT;
}

// NOLINTNEXTLINE(misc-no-recursion): RW_GRAPH_DEPTH_MAX bounds it
static void read_contents(reader *self, rw_graph_reading *file) {
    static const char *const keys[] = {"format", "nodes", "wires", "comments", NULL};
    rw_draft *draft = file->draft;
    rw_problems *problems = draft->problems;
    if (is_too_new(file->root, problems) || !rw_yaml_keys(file->root, keys, problems))
        return;
    rw_yaml_require(file->root, "format", problems);
    if (!rw_map_get(&self->commented, (uintptr_t)file->root))
        rw_draft_read_comments(draft, rw_yaml_get(file->root, "comments"));
    rw_map_put(&self->commented, (uintptr_t)file->root, self);

    const rw_yaml *nodes = rw_yaml_require(file->root, "nodes", problems);
    if (!rw_yaml_expect(nodes, RW_YAML_MAP, problems) ||
        !fits(self, file, nodes->key, self->entries += nodes->count, RW_GRAPH_NODES_MAX, "nodes"))
        return;
    RW_EACH (map, *nodes) {
        rw_file_entry *entry = RW_ARENA_NEW(&draft->arena, rw_file_entry, 1);
        if (!rw_yaml_name(map->key, &entry->name, problems))
            continue;
        rw_dict_put(&file->entries, entry->name, entry);
        RW_PUSH(file->names, entry->name);
        entry->broken = !read_node(self, file, map, entry);
        if (self->too_big || problems->count > RW_PROBLEMS_MAX)
            return;
    }

    const rw_yaml *wires = rw_yaml_get(file->root, "wires");
    if (rw_yaml_expect(wires, RW_YAML_LIST, problems) &&
        fits(self, file, wires->key, self->wires += wires->count, RW_GRAPH_WIRES_MAX, "wires"))
        RW_EACH (wire, *wires)
            rw_graph_read_wire(file, wire);
    fits(self, file, nodes->key, draft->nodes.count, RW_GRAPH_NODES_MAX,
         "nodes, counting each wired port of an object");
}

// NOLINTNEXTLINE(misc-no-recursion): RW_GRAPH_DEPTH_MAX bounds it
static void read_file(reader *self, rw_graph_reading *file) {
    read_contents(self, file);
    rw_dict cursor = file->entries;
    for (rw_file_entry *entry; (entry = rw_dict_next(&cursor));) {
        RW_FREE(entry->ports);
        rw_dict_free(&entry->inputs);
        rw_dict_free(&entry->outputs);
    }
    rw_dict_free(&file->entries);
    RW_FREE(file->names);
}

static void add_kind(reader *self, const rw_node_kind *kind) {
    RW_PUSH(self->kinds, kind);
    RW_PUSH(self->kind_names, kind->name);
}

bool rw_draft_read(rw_draft *draft) {
    /* A full list takes no more, so it could not show whether a node was sound. */
    size_t known = draft->problems->count;
    if (known > RW_PROBLEMS_MAX)
        return false;
    reader self = {0};
    const rw_node_kind *(*kind_at)(size_t) =
        draft->def->kind_at ? draft->def->kind_at : rw_node_kind_at;
    for (size_t i = 0; kind_at(i); i++)
        add_kind(&self, kind_at(i));
    for (size_t i = 0; i < RW_STRUCTURE_KIND_COUNT; i++)
        add_kind(&self, &rw_structure_kinds[i]);

    read_file(&self, &(rw_graph_reading){draft, draft->def->root, .file_name = ""});
    RW_FREE(self.kinds);
    RW_FREE(self.kind_names);
    RW_FREE(self.broken);
    rw_map_free(&self.commented);
    return draft->problems->count == known;
}

static bool starts_by(const rw_yaml *item, const rw_problem *problem) {
    const rw_yaml *start = item->key ? item->key : item;
    return start->line != problem->line ? start->line < problem->line
                                        : start->column <= problem->column;
}

/* The last of the items that starts no later than the problem, or NULL. */
static const rw_yaml *item_around(const rw_yaml *parent, const rw_problem *problem) {
    const rw_yaml *found = NULL;
    RW_EACH (item, *parent)
        if (starts_by(item, problem))
            found = item;
    return found;
}

rw_blame rw_graph_blame(const rw_yaml *root, const rw_problem *problem) {
    rw_blame blame = {NULL, -1};
    const rw_yaml *section =
        strcmp(root->file, problem->file) == 0 ? item_around(root, problem) : NULL;
    const rw_yaml *item = section ? item_around(section, problem) : NULL;
    if (!item)
        return blame;
    if (section == rw_yaml_get(root, "nodes") && item->key)
        blame.node = item->key->text;
    else if (section == rw_yaml_get(root, "wires"))
        blame.wire = (int)(item - section->items);
    return blame;
}
