#include "fixture.h"

#include "support/test.h"

static void expect(const char *nodes, const char *wires, const char *start) {
    const char *problems = fixture_problems(nodes, wires);
    ck_assert_msg(strncmp(problems, start, strlen(start)) == 0 && !strchr(problems, '\n'),
                  "expected one problem, \"%s\", and got \"%s\"", start, problems);
}

TEST(a_node_that_feeds_itself_is_refused_naming_the_loop) {
    expect("flip: {kind: invert}", "flip.out -> flip.in",
           "3:9: this wire closes a loop: flip -> flip");
}

TEST(a_long_loop_is_named_without_what_leads_to_it_or_from_it) {
    expect("a: {kind: or}, b: {kind: hub}, c: {kind: invert}, d: {kind: hub}",
           "from.bool -> a.a, b.out -> c.in, a.out -> b.in,\n  c.out -> a.b, c.out -> d.in",
           "4:3: this wire closes a loop: a -> b -> c -> a");
}

TEST(a_wire_from_an_object_back_to_itself_is_no_loop) {
    ck_assert_ptr_nonnull(fixture_graph("", "from.bool -> from.bool"));
}

TEST(a_wire_with_no_conversion_is_refused_even_behind_hubs) {
    expect("", "from.vec3 -> to.unit",
           "3:9: from.vec3 gives vec3, which does not convert to the unit of to.unit");
    expect("g: {kind: hub}, h: {kind: hub}",
           "h.out -> to.bool, g.out -> h.in, from.unit -> g.in, from.vec3 -> g.in",
           "3:9: h.out gives vec3, which does not convert to the bool of to.bool");
}

TEST(a_bad_wire_is_blamed_at_the_word_that_is_wrong) {
    expect("", "from.bool -> too.bool", "3:22: unknown node \"too\"");
    expect("é: {kind: and}", "'é.out -> é.in'", "3:21: \"é\" has no input \"in\"; it has a, b");
    expect("", "from.emp -> to.bool", "3:14: \"from\" has no output \"emp\"; it has bool, unit");
    expect("", "from -> to.bool", "3:9: expected node.port, not \"from\"");
    expect("", "from.bool to.bool", "3:9: a wire is written as");
    expect("", "{from: to}", "3:9: a wire is written as");
    expect("", "from.bool -> to.bool, from.bool->to.bool", "3:31: this wire repeats");
}

TEST(ports_that_cannot_be_wired_are_refused_with_the_reason) {
    expect("", "from.bool -> to.text", "3:25: to.text cannot be wired: wires carry neither");
    expect("n: {kind: object, tag: a, within: 3}", "n.bool -> to.bool",
           "3:11: n.bool cannot be wired: within and instigator");
    expect("m: {kind: object, tag: mixed}", "from.bool -> m.bool",
           "3:24: m.bool cannot be wired: the prefabs with this tag");
}

TEST(a_bad_node_is_reported_once_and_not_again_for_its_wires) {
    const char *wire = "from.bool -> n.bool";
    expect("n: {kind: hubb}", wire, "2:19: unknown node kind \"hubb\"");
    expect("n: {kind: object, name: nothing}", wire, "2:33: no such thing");
    expect("n: {kind: object}", wire, "2:12: an object needs exactly one of");
    expect("n: {kind: object, name: a, tag: a}", wire, "2:12: an object needs exactly one of");
    expect("n: {kind: object, name: a, within: 2}", wire, "2:36: within goes only with a tag");
    expect("n: {kind: object, tag: a, within: 0}", wire, "2:43: ");
    expect("n: {kind: hub, ms: 3}", "", "2:24: unknown key");
    expect("n: hub", wire, "2:12: ");
    expect("n: ", wire, "2:");
}

TEST(a_graph_with_too_many_nodes_is_refused_with_the_limit) {
    rw_buffer nodes = {0};
    for (int i = 0; i < RW_GRAPH_NODES_MAX - 2; i++)
        rw_buffer_format(&nodes, "%sn%d: {kind: hub}", i ? ", " : "", i);
    expect((char *)nodes.data, "from.bool -> to.bool, from.unit -> to.unit",
           "2:1: a graph may have at most 4096 nodes");
    rw_buffer_free(&nodes);
}

TEST(a_graph_hears_only_the_outputs_that_are_wired) {
    const rw_graph *graph =
        fixture_graph("one: {kind: object, name: x}", "from.bool -> to.bool, one.unit -> to.unit");
    ck_assert(rw_graphs_hear(&(rw_graphs){graph}, (rw_source){0, OUT_BOOL, 0}));
    ck_assert(rw_graphs_hear(&(rw_graphs){graph}, (rw_source){0, OUT_BOOL, 2}));
    ck_assert(rw_graphs_hear(&(rw_graphs){graph}, (rw_source){0, OUT_UNIT, 1}));
    ck_assert(!rw_graphs_hear(&(rw_graphs){graph}, (rw_source){0, OUT_UNIT, 0}));
    ck_assert(!rw_graphs_hear(&(rw_graphs){graph}, (rw_source){0, OUT_UNIT, 2}));
    ck_assert(!rw_graphs_hear(&(rw_graphs){graph}, (rw_source){1, OUT_BOOL, 0}));
    ck_assert(!rw_graphs_hear(&(rw_graphs){fixture_graph("", "")}, (rw_source){0, OUT_BOOL, 0}));
}
