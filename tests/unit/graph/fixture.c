#include "fixture.h"

#include "base/assert.h"
#include "support/test.h"

rw_arena fixture_arena;

static bool find_ports(const void *user, rw_address address, const rw_yaml *at,
                       rw_object_ports *ports, rw_problems *problems) {
    static const rw_object_port all[] = {
        {"bool", RW_TYPE_BOOL}, {"unit", RW_TYPE_UNIT},  {"float", RW_TYPE_FLOAT},
        {"vec3", RW_TYPE_VEC3}, {"other", RW_TYPE_BOOL}, {"text", RW_TYPE_TEXT},
    };
    if (strcmp(address.name, "nothing") == 0) {
        rw_problem_at(problems, at, "no such thing");
        return false;
    }
    for (uint32_t i = 0; i < RW_COUNT_OF(all); i++) {
        rw_source source = {0, i, address.kind == RW_ADDRESS_OBJECT};
        RW_PUSH(*ports, all[i]);
        RW_PUSH(*ports, (rw_object_port){all[i].name, all[i].type, true, source});
    }
    if (strcmp(address.name, "mixed") == 0)
        RW_PUSH(*ports, (rw_object_port){"bool", RW_TYPE_INT});
    return true;
}

/* The file is freed before the graph is used, which shows that the graph borrows nothing. */
static const rw_graph *compile(const char *nodes, const char *wires, rw_problems *problems) {
    rw_arena file = {0};
    const char *text = rw_arena_format(
        &file,
        "format: 1\nnodes: {%s%sfrom: {kind: object, tag: a}, to: {kind: object, tag: b}}\n"
        "wires: [%s]\n",
        nodes, *nodes ? ", " : "", wires);
    const rw_yaml *root = rw_yaml_parse("graph.yaml", rw_bytes_of_text(text), &file, problems);
    ck_assert_msg(root, "%s", problems->items[0].message);
    const rw_graph *graph =
        rw_graph_compile(&(rw_graph_def){root, {find_ports}}, &fixture_arena, problems);
    rw_arena_free(&file);
    return graph;
}

const rw_graph *fixture_graph(const char *nodes, const char *wires) {
    rw_problems problems = {0};
    const rw_graph *graph = compile(nodes, wires, &problems);
    ck_assert_msg(graph, "%s", problems.items[0].message);
    return graph;
}

const char *fixture_problems(const char *nodes, const char *wires) {
    rw_problems problems = {0};
    ck_assert_ptr_null(compile(nodes, wires, &problems));
    const char *text = "";
    RW_EACH (problem, problems)
        text = rw_arena_format(&fixture_arena, "%s%s%u:%u: %s", text, *text ? "\n" : "",
                               problem->line, problem->column, problem->message);
    rw_problems_free(&problems);
    return text;
}
