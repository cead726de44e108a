/* Subgraphs, graphs attached to prefabs, and happenings. */
#include "fixture.h"

#include "roomwire/store/v1/graph.pb-c.h"
#include "support/test.h"
#include "wire/wire.h"

static void make_tally(void) {
    fixture_subgraph("tally",
                     "in: {kind: input, type: bool}, per: {kind: input, type: int, default: 4}, "
                     "c: {kind: count}, d: {kind: divide}, out: {kind: output, type: float}",
                     "in.out -> c.in, c.out -> d.a, per.out -> d.b, d.out -> out.in");
}

TEST(each_use_of_a_subgraph_has_its_own_state_and_defaults) {
    make_tally();
    room_wire("a: {kind: graph, file: tally}, b: {kind: graph, file: tally, per: 10}",
              "from.pulse -> a.in, from.bool -> b.in, a.out -> to.float, b.out -> to.float");
    ck_assert_str_eq(room_set(OUT_PULSE, true), "float=0.25");
    ck_assert_str_eq(room_set(OUT_PULSE, true), "float=0.5");
    ck_assert_str_eq(room_set(OUT_BOOL, true), "float=0.1");
}

TEST(a_default_reaches_through_nested_subgraphs) {
    make_tally();
    fixture_subgraph("outer",
                     "go: {kind: input, type: bool}, n: {kind: input, type: float}, "
                     "t: {kind: graph, file: tally}, out: {kind: output, type: float}",
                     "go.out -> t.in, n.out -> t.per, t.out -> out.in");
    room_wire("o: {kind: graph, file: outer, n: 4.6}", "from.bool -> o.go, o.out -> to.float");
    ck_assert_str_eq(room_set(OUT_BOOL, true), "float=0.2");
}

static const char *spawn(uint64_t entity) {
    return room_happen((rw_happening){RW_HAPPENING_SPAWNED, entity});
}

static void release(uint64_t entity) {
    room_happen((rw_happening){RW_HAPPENING_RELEASED, entity});
}

static const char *pulse_from(uint64_t entity) {
    room.cause.source = entity;
    return room_set(OUT_PULSE, true);
}

static const char counter_nodes[] = "me: {kind: self}, c: {kind: count}";
static const char counter_wires[] = "me.pulse -> c.in, c.out -> me.float";

TEST(each_instance_has_its_own_state_until_it_is_released) {
    room_attach(counter_nodes, counter_wires);
    spawn(1);
    spawn(2);
    ck_assert_str_eq(pulse_from(1), "float=1@1");
    ck_assert_str_eq(room.outcome->effects.items[0].prefab, "thing");
    spawn(1);
    ck_assert_str_eq(pulse_from(1), "float=2@1");
    ck_assert_str_eq(pulse_from(2), "float=1@2");
    release(1);
    ck_assert_str_eq(pulse_from(1), "");
    spawn(1);
    ck_assert_str_eq(pulse_from(1), "float=1@1");
    release(1);
    release(2);
    ck_assert(room.outcome->state.length == 0 && room.outcome->wake_ms == RW_NO_WAKE);
}

TEST(instances_start_when_spawned_and_their_waits_go_with_them) {
    room_attach("me: {kind: self}, e: {kind: every, ms: 100}", "e.out -> me.float");
    spawn(2);
    room_pass(30);
    spawn(1);
    ck_assert_str_eq(room_pass(180), "float=100@2 float=130@1 float=200@2");
    ck_assert_uint_eq(room.outcome->effects.items[1].cause.source, 1);
    release(1);
    ck_assert_int_eq(room.outcome->wake_ms, 300);
    room.now_ms = 300;
    release(2);
    ck_assert(room.outcome->effects.count == 1 && room.outcome->wake_ms == RW_NO_WAKE);
}

TEST(an_edit_reaches_every_instance_and_keeps_what_it_did_not_touch) {
    room_attach(counter_nodes, counter_wires);
    spawn(1);
    spawn(2);
    pulse_from(2);
    ck_assert_str_eq(room_attach("me: {kind: self}, c: {kind: count}, v: {kind: value, value: 1}",
                                 "me.pulse -> c.in, c.out -> me.float, v.out -> me.unit"),
                     "unit=1@1 unit=1@2");
    ck_assert_str_eq(pulse_from(2), "float=2@2");
    room.def.graphs.attached_count = 0;
    room_pass(0);
    ck_assert_uint_eq(room.outcome->state.length, 0);
}

TEST(every_instance_hears_another_object_after_the_rooms_graph) {
    room_wire("", "from.bool -> to.bool");
    room_attach("me: {kind: self}, both: {kind: and}",
                "from.bool -> both.a, me.bool -> both.b, both.out -> me.bool");
    spawn(1);
    spawn(2);
    room.cause.source = 2;
    ck_assert_str_eq(room_set(OUT_BOOL, true), "bool=1 bool=0@1 bool=1@2");
}

TEST(a_player_is_heard_by_all_and_a_zone_only_by_its_own_instance) {
    room_wire("z: {kind: entered}", "z.out -> to.float");
    room_attach("me: {kind: self}, j: {kind: joined}, z: {kind: entered}",
                "j.out -> me.float, z.out -> me.float");
    spawn(1);
    spawn(2);
    ck_assert_str_eq(room_happen((rw_happening){RW_HAPPENING_PLAYER_JOINED, 9}),
                     "float=9@1 float=9@2");
    ck_assert_str_eq(room_happen((rw_happening){RW_HAPPENING_ZONE_ENTERED, 9, .zone = 2}),
                     "float=9 float=9@2");
    ck_assert_str_eq(room_happen((rw_happening){RW_HAPPENING_PLAYER_LEFT, 9}), "");

    const rw_graphs *graphs = &room.def.graphs;
    ck_assert(rw_graphs_await(graphs, RW_HAPPENING_PLAYER_JOINED, 5));
    ck_assert(rw_graphs_await(graphs, RW_HAPPENING_RELEASED, 0));
    ck_assert(!rw_graphs_await(graphs, RW_HAPPENING_SPAWNED, 5));
    ck_assert(!rw_graphs_await(graphs, RW_HAPPENING_ZONE_EXITED, 0));
}

TEST(a_room_flushes_only_while_an_instance_has_a_time_driven_node) {
    room_attach("me: {kind: self}, t: {kind: clock}", "t.out -> me.float");
    ck_assert(!room.outcome->flushes);
    spawn(4);
    ck_assert(room.outcome->flushes);
    room.now_ms = 70;
    rw_evaluator_flush(room_begin());
    ck_assert_str_eq(room_end(), "float=70@4");
}

TEST(one_instance_too_many_is_refused_and_reported) {
    room_attach(counter_nodes, counter_wires);
    room_begin();
    for (uint64_t entity = 1; entity <= RW_INSTANCES_MAX + 1; entity++)
        rw_evaluator_happen(room.evaluator, &(rw_happening){RW_HAPPENING_SPAWNED, entity},
                            &room.cause);
    room_end();
    ck_assert_str_eq(room_overflows(), ":1");
    ck_assert_str_eq(pulse_from(RW_INSTANCES_MAX + 1), "");
    ck_assert_str_ne(pulse_from(RW_INSTANCES_MAX), "");
}

TEST(the_newest_instances_are_dropped_when_the_state_grows_too_large) {
    const char *nodes = "me: {kind: self}";
    for (int i = 0; i < 100; i++)
        nodes = rw_arena_format(&fixture_arena, "%s, n%0120d: {kind: value}", nodes, i);
    room_attach(nodes, "me.pulse -> me.bool");
    room_begin();
    for (uint64_t entity = 1; entity <= 700; entity++)
        rw_evaluator_happen(room.evaluator, &(rw_happening){RW_HAPPENING_SPAWNED, entity},
                            &room.cause);
    room_end();
    ck_assert_uint_le(room.outcome->state.length, RW_GRAPH_STATE_BYTES_MAX);
    ck_assert_ptr_nonnull(strstr(room.outcome->overflows.items[0].reason, "too large"));
    const RwStore__GraphState *state =
        rw_wire_decode(&rw_store__graph_state__descriptor, room.outcome->state, &fixture_arena);
    /* Each counts as its nodes, its prefab's name, and 64 bytes for the rest. */
    const RwStore__InstanceState *last = state->instances[state->n_instances - 1];
    uint64_t fitting = (8 << 20) / (last->nodes.len + strlen(last->prefab) + 64);
    ck_assert_uint_eq(last->entity, fitting);
    ck_assert_str_eq(pulse_from(fitting + 1), "");
    ck_assert_str_ne(pulse_from(fitting), "");
    ck_assert_str_eq(pulse_from(1), "bool=1@1");
}
