#include "graph/tools.h"

#include "text.h"

#include <errno.h>

typedef struct {
    const char *name;
    const rw_yaml *root; /* NULL if it could not be read */
} subgraph;

typedef struct {
    const char *folder; /* "", or it ends with a slash */
    RW_VEC(subgraph) read;
    rw_arena *arena;
} neighbours;

/* Stops once past the parser's limit, which the parser then reports. False with errno set. */
static bool read_all(const char *path, rw_buffer *content) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    char block[16 << 10];
    while (content->length <= RW_YAML_BYTES_MAX && !feof(stream) && !ferror(stream))
        rw_buffer_append(content, block, fread(block, 1, sizeof block, stream));
    int error = ferror(stream) ? errno : 0;
    fclose(stream);
    errno = error;
    return !error;
}

/* `at` names the file in another graph, or is NULL. */
static const rw_yaml *parse(const char *path, const rw_yaml *at, rw_arena *arena,
                            rw_problems *problems) {
    rw_buffer content = {0};
    const rw_yaml *root = NULL;
    if (read_all(path, &content))
        root = rw_yaml_parse(path, rw_buffer_bytes(&content), arena, problems);
    else if (at)
        rw_problem_at(problems, at, "cannot read %s: %s", path, strerror(errno));
    else
        rw_complain("cannot read %s: %s", path, strerror(errno));
    rw_buffer_free(&content);
    return root;
}

static const rw_yaml *find_subgraph(const void *user, const rw_yaml *at, rw_problems *problems) {
    neighbours *near = (neighbours *)user;
    const char *name = at->text;
    if (strchr(name, '/') || strstr(name, ".yaml")) {
        rw_problem_at(problems, at, "write NAME alone for the file NAME.yaml beside this one");
        return NULL;
    }
    RW_EACH (known, near->read)
        if (!strcmp(known->name, name))
            return known->root;
    const char *path = rw_arena_format(near->arena, "%s%s.yaml", near->folder, name);
    const rw_yaml *root = parse(path, at, near->arena, problems);
    RW_PUSH(near->read, (subgraph){name, root});
    return root;
}

static void list_inputs(const rw_yaml *root, rw_playable *file, rw_arena *arena) {
    const rw_yaml *nodes = rw_yaml_get(root, "nodes");
    if (!nodes)
        return;
    file->inputs.items = RW_ARENA_NEW(arena, rw_graph_input, nodes->count);
    RW_EACH (node, *nodes) {
        rw_graph_input input = {node->key->text};
        if (!strcmp(rw_yaml_get(node, "kind")->text, rw_structure_kinds[RW_NODE_INPUT].name) &&
            rw_graph_find_output(file->graph, input.name, "out", &input.output))
            file->inputs.items[file->inputs.count++] = input;
    }
}

bool rw_playable_load(const char *path, rw_playable *file, rw_arena *arena) {
    const char *slash = strrchr(path, '/');
    neighbours near = {slash ? rw_arena_copy(arena, path, (size_t)(slash - path) + 1) : "",
                       .arena = arena};
    rw_problems problems = {0};
    const rw_yaml *root = parse(path, NULL, arena, &problems);
    *file = (rw_playable){0};
    if (root) {
        /* Listed, so that a subgraph that leads back to it is seen to do so at once. */
        const char *name = path + strlen(near.folder), *suffix = strrchr(name, '.');
        if (suffix && !strcmp(suffix, ".yaml"))
            RW_PUSH(near.read,
                    (subgraph){rw_arena_copy(arena, name, (size_t)(suffix - name)), root});
        rw_graph_def def = {root, {.user = &near, .subgraph = find_subgraph}};
        file->graph = rw_graph_compile(&def, arena, &problems);
    }
    bool ok = file->graph && !problems.count;
    if (ok)
        list_inputs(root, file, arena);
    rw_problems_sort(&problems);
    rw_problems_print(&problems);
    rw_problems_free(&problems);
    RW_FREE(near.read);
    return ok;
}
