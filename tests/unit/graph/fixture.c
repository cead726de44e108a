#include "fixture.h"

#include "base/assert.h"
#include "base/dict.h"
#include "support/test.h"

rw_arena fixture_arena;
static rw_dict subgraphs;

static bool has(const void *user, rw_param_kind kind, const rw_yaml *at, rw_problems *problems) {
    if (strcmp(at->text, "nothing") != 0)
        return true;
    rw_problem_at(problems, at, "no such thing");
    return false;
}

static bool find_ports(const void *user, rw_address address, const rw_yaml *at,
                       rw_object_ports *ports, rw_problems *problems) {
    static const rw_object_port all[] = {
        {"bool", RW_TYPE_BOOL}, {"unit", RW_TYPE_UNIT},  {"float", RW_TYPE_FLOAT},
        {"vec3", RW_TYPE_VEC3}, {"other", RW_TYPE_BOOL}, {"pulse", RW_TYPE_BOOL},
        {"text", RW_TYPE_TEXT},
    };
    if (!has(user, RW_PARAM_TAG, at, problems))
        return false;
    for (uint32_t i = 0; i < RW_COUNT_OF(all); i++) {
        rw_source source = {0, i, address.kind == RW_ADDRESS_OBJECT};
        RW_PUSH(*ports, (rw_object_port){all[i].name, all[i].type, .trigger = i == OUT_PULSE});
        RW_PUSH(*ports, (rw_object_port){all[i].name, all[i].type, true, source, i == OUT_PULSE});
    }
    if (strcmp(address.name, "mixed") == 0) {
        RW_PUSH(*ports, (rw_object_port){"bool", RW_TYPE_INT});
        RW_PUSH(*ports, (rw_object_port){"pulse", RW_TYPE_BOOL});
    }
    return true;
}

static const rw_yaml *find_subgraph(const void *user, const rw_yaml *at, rw_problems *problems) {
    const rw_yaml *root = rw_dict_get(&subgraphs, at->text);
    if (!root)
        rw_problem_at(problems, at, "no such graph");
    return root;
}

static const rw_yaml *parse(const char *name, const char *nodes, const char *wires,
                            rw_arena *arena) {
    rw_problems problems = {0};
    const char *text =
        rw_arena_format(arena, "format: 1\nnodes: {%s}\nwires: [%s]\n", nodes, wires);
    const rw_yaml *root = rw_yaml_parse(name, rw_bytes_of_text(text), arena, &problems);
    ck_assert_msg(!problems.count, "%s", problems.items[0].message);
    return root;
}

void fixture_subgraph(const char *name, const char *nodes, const char *wires) {
    rw_dict_put(&subgraphs, name, (void *)parse(name, nodes, wires, &fixture_arena));
}

/* The file is freed before the graph is used, which shows that the graph borrows nothing. */
static const rw_graph *compile(const char *prefab, const char *nodes, const char *wires,
                               rw_problems *problems) {
    rw_arena file = {0};
    nodes = rw_arena_format(&file, "%s%sfrom: {kind: object, tag: a}, to: {kind: object, tag: b}",
                            nodes, *nodes ? ", " : "");
    rw_graph_def def = {parse("graph.yaml", nodes, wires, &file),
                        {find_ports, NULL, has, find_subgraph},
                        prefab,
                        .kind_at = fixture_kind_at};
    const rw_graph *graph = rw_graph_compile(&def, &fixture_arena, problems);
    rw_arena_free(&file);
    return graph;
}

static const rw_graph *sound(const char *prefab, const char *nodes, const char *wires) {
    rw_problems problems = {0};
    const rw_graph *graph = compile(prefab, nodes, wires, &problems);
    ck_assert_msg(graph, "%s", problems.items[0].message);
    return graph;
}

const rw_graph *fixture_graph(const char *nodes, const char *wires) {
    return sound(NULL, nodes, wires);
}

const rw_graph *fixture_attached(const char *nodes, const char *wires) {
    return sound("thing", nodes, wires);
}

const char *fixture_problems(const char *nodes, const char *wires) {
    rw_problems problems = {0};
    ck_assert_ptr_null(compile(NULL, nodes, wires, &problems));
    const char *text = "";
    RW_EACH (problem, problems)
        text = rw_arena_format(&fixture_arena, "%s%s%u:%u: %s", text, *text ? "\n" : "",
                               problem->line, problem->column, problem->message);
    rw_problems_free(&problems);
    return text;
}
