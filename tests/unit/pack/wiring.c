/* What a pack's graphs may refer to. */
#include "fixture.h"

#define GRAPH(nodes, wires) "format: 1\nnodes: {" nodes "}\nwires: [" wires "]\n"
#define PORTS "inputs: {in: bool}, outputs: {out: bool}"
#define PLACED "objects: [{name: flower, prefab: p}]"

static void expect_problem(const char *game, const char *graph, const char *part) {
    const char *report = NULL;
    ck_assert_ptr_null(try_load(bundle_of(game, graph), &report));
    ck_assert_msg(strstr(report, part), "%s", report);
}

TEST(only_a_bool_port_can_be_a_pulse_or_a_trigger) {
    expect_refusal(GAME("outputs: {a: {type: unit, pulse: true}}", ""), "a pulse must be a bool");
    expect_refusal(GAME("inputs: {a: {type: int, trigger: true}}", ""), "a trigger must be a bool");
}

TEST(a_graph_names_only_what_the_pack_has) {
    const char *game = GAME(PORTS, "graph: g, " PLACED);
    expect_problem(game, GRAPH("a: {kind: object, name: flour}", ""), "unknown object \"flour\"");
    expect_problem(game, GRAPH("a: {kind: object, tag: q}", ""), "unknown tag \"q\"");
    expect_problem(game, GRAPH("a: {kind: object, instigator: true}", ""), "has no player");
    expect_problem(game, GRAPH("a: {kind: spawn, prefab: q}", ""), "unknown prefab \"q\"");
    expect_problem(game, GRAPH("a: {kind: send_event, event: q}", ""), "unknown event \"q\"");
    expect_problem(game, GRAPH("a: {kind: set_property, property: q}", ""), "unknown property");
    expect_problem(game, GRAPH("a: {kind: graph, file: q}", ""), "unknown graph \"q\"");
    expect_problem(game, GRAPH("a: {kind: self}", ""), "prefab");
}

TEST(a_prefabs_graph_sends_to_a_named_object_but_cannot_listen_to_one) {
    const char *game = GAME("graph: g, " PORTS, PLACED), *report = NULL;
#define NODES "me: {kind: self}, it: {kind: object, name: flower}"
    ck_assert_ptr_nonnull(try_load(bundle_of(game, GRAPH(NODES, "me.out -> it.in")), &report));
    expect_problem(game, GRAPH(NODES, "it.out -> me.in"), "out");
}

TEST(a_graph_that_nothing_uses_is_checked_against_any_kind_and_prefab) {
    const char *game = GAME(PORTS, PLACED), *report = NULL;
    ck_assert_ptr_nonnull(try_load(bundle_of(game, GRAPH(NODES, "it.out -> me.in")), &report));
    expect_problem(game, GRAPH("a: {kind: object, name: flour}", ""), "unknown object \"flour\"");
}
