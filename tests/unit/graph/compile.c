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

TEST(parameters_and_defaults_are_checked_where_they_are_written) {
    expect("w: {kind: later}", "", "2:9: missing key \"ms\"");
    expect("w: {kind: later, ms: 0}", "", "2:30: ");
    expect("d: {kind: divide, b: wide}", "", "2:30: ");
    expect("h: {kind: hub, in: word}", "", "2:28: wires carry neither text nor lists");
    expect("v: {kind: value, type: text}", "", "2:32: unknown type \"text\"");
    expect("v: {kind: value, value: 0.5, type: int}", "", "2:33: ");
    expect("m: {kind: make, prefab: nothing}", "", "2:33: no such thing");
    expect("m: {kind: make, prefab: a, size: huge}", "", "2:42: unknown size \"huge\"");
    expect("h: {kind: hub, at: [1]}", "", "2:28: expected two numbers");
    expect("i: {kind: input, type: int, pulse: true}", "", "2:44: only a bool can be a pulse");
    expect("me: {kind: self}", "", "2:13: self is only for a graph attached to a prefab");
    expect("m: {kind: object, tag: mixed}", "from.bool -> m.pulse",
           "3:24: m.pulse cannot be wired: it is a trigger in only some");
}

TEST(types_are_followed_round_a_loop_that_waits) {
    expect("w: {kind: later, ms: 1}, h: {kind: hub}, g: {kind: hub}",
           "g.out -> to.bool, w.out -> g.in, g.out -> h.in, h.out -> w.in, from.vec3 -> h.in",
           "3:9: g.out gives vec3, which does not convert");
}

TEST(a_loop_beside_a_waiting_node_is_still_refused) {
    expect("w: {kind: later, ms: 1}, h: {kind: hub}", "h.out -> h.in, h.out -> w.in, w.out -> h.in",
           "3:9: this wire closes a loop: h -> h");
}

TEST(a_subgraphs_mistakes_are_reported_once_and_its_loops_in_the_outer_file) {
    fixture_subgraph("pass", "i: {kind: input, type: bool}, o: {kind: output, type: bool}",
                     "\n\n i.out -> o.in");
    const char *node = "p: {kind: graph, file: pass}";
    expect(node, "p.o -> p.i", "3:9: this wire closes a loop: p/i -> p/o -> p/i");
    expect(node, "p.x -> to.bool", "3:11: \"p\" has no output \"x\"; it has o");
    expect(node, "from.vec3 -> p.i", "3:9: from.vec3 gives vec3");
    expect("p: {kind: graph, file: pass, x: 1}", "", "2:38: unknown key");
    expect("p: {kind: graph, file: lost}", "p.o -> to.bool", "2:32: no such graph");
    fixture_subgraph("bad", "h: {kind: hubb}", "");
    expect("p: {kind: graph, file: bad}, q: {kind: graph, file: bad}", "", "2:19: unknown node");
}

TEST(a_graph_that_contains_itself_is_refused_naming_the_files) {
    fixture_subgraph("a", "x: {kind: graph, file: b}", "");
    fixture_subgraph("b", "x: {kind: graph, file: a}", "");
    expect("p: {kind: graph, file: a}", "", "2:32: a graph cannot contain itself: a -> b -> a");
}

/* Level n holds `width` of level n - 1, and level 0 holds nothing. */
static void nest(int levels, int width) {
    fixture_subgraph("g0", "", "");
    for (int level = 1; level <= levels; level++) {
        const char *nodes = "";
        for (int i = 0; i < width; i++)
            nodes = rw_arena_format(&fixture_arena, "%sn%d: {kind: graph, file: g%d}, ", nodes, i,
                                    level - 1);
        fixture_subgraph(rw_arena_format(&fixture_arena, "g%d", level), nodes, "");
    }
}

TEST(subgraphs_that_multiply_or_nest_too_deep_are_refused) {
    nest(12, 10);
    expect("p: {kind: graph, file: g12}", "",
           "2:12: a graph may have at most 4096 nodes, and with its subgraphs");
    nest(RW_GRAPH_DEPTH_MAX, 1);
    ck_assert_ptr_nonnull(fixture_graph("p: {kind: graph, file: g15}", ""));
    expect("p: {kind: graph, file: g16}", "", "2:33: subgraphs may be at most 16 deep");
}

TEST(a_problem_is_traced_to_its_node_or_wire) {
    static const char text[] = "format: 0\n"
                               "nodes:\n"
                               "  a: {kind: hub}\n"
                               "  b:\n"
                               "    kind: later\n"
                               "    ms: soon\n"
                               "  c: {kind: object, tag: x}\n"
                               "wires: [a.out -> b.in, a.out -> a.nope]\n"
                               "comments:\n"
                               "  - {text: Fine, at: [0, 0], size: [4, 2]}\n"
                               "  - {at: [0, 0]}\n";
    rw_problems problems = {0};
    const rw_yaml *root = rw_yaml_parse("g", rw_bytes_of_text(text), &fixture_arena, &problems);
    rw_graph_def def = {root, .kind_at = fixture_kind_at};
    ck_assert_ptr_null(rw_graph_compile(&def, &fixture_arena, &problems));
    rw_problems_sort(&problems);
    const char *blamed = "";
    RW_EACH (problem, problems) {
        rw_blame blame = rw_graph_blame(root, problem);
        blamed = rw_arena_format(&fixture_arena, "%s%s/%d ", blamed, blame.node ? blame.node : "",
                                 blame.wire);
    }
    ck_assert_str_eq(blamed, "/-1 b/-1 c/-1 /1 /-1 ");
    rw_problems_free(&problems);
}
