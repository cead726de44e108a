/* Signals, state, edits and limits. */
#include "fixture.h"

#include "graph/run.h"

#include "support/test.h"

#include <float.h>

TEST(a_hub_fans_out_every_signal_even_an_equal_one) {
    room_wire("h: {kind: hub}, flip: {kind: invert}",
              "from.unit -> h.in, h.out -> to.unit, h.out -> to.bool, h.out -> flip.in, "
              "flip.out -> to.other");
    ck_assert_str_eq(room_signal(OUT_UNIT, RW_UNIT_VALUE(0.6)), "unit=0.6 bool=1 other=0");
    ck_assert_str_eq(room_signal(OUT_UNIT, RW_UNIT_VALUE(0.6)), "unit=0.6 bool=1 other=0");
    ck_assert_str_eq(room_signal(OUT_UNIT, RW_UNIT_VALUE(0.5)), "unit=0.5 bool=1 other=0");
    ck_assert_str_eq(room_signal(OUT_UNIT, RW_UNIT_VALUE(0.49)), "unit=0.49 bool=0 other=1");
    ck_assert_str_eq(room_set(OUT_BOOL, true), "");
    ck_assert_uint_eq(room.outcome->state.length, 0);
    ck_assert(room.outcome->wake_ms == RW_NO_WAKE && !room.outcome->flushes);
}

TEST(a_hub_keeps_the_type_of_each_value) {
    room_wire("h: {kind: hub}", "from.unit -> h.in, from.float -> h.in, h.out -> to.bool");
    ck_assert_str_eq(room_signal(OUT_UNIT, RW_UNIT_VALUE(0.3)), "bool=0");
    ck_assert_str_eq(room_signal(OUT_FLOAT, RW_FLOAT_VALUE(0.3)), "bool=1");
}

TEST(a_node_sees_both_paths_of_a_diamond_settled) {
    room_wire("both: {kind: and}, h: {kind: hub}, flip: {kind: invert}",
              "from.bool -> both.a, from.bool -> h.in, h.out -> flip.in, flip.out -> both.b, "
              "both.out -> to.bool");
    for (int i = 0; i < 4; i++)
        ck_assert_str_eq(room_set(OUT_BOOL, i % 2), "bool=0");
}

TEST(a_long_chain_written_backwards_runs_in_order) {
    rw_buffer nodes = {0};
    rw_buffer wires = {0};
    for (int i = 200; i > 0; i--) {
        rw_buffer_format(&nodes, "n%d: {kind: or}, ", i);
        rw_buffer_format(&wires, "n%d.out -> n%d.a, from.other -> n%d.b, ", i - 1, i, i);
    }
    rw_buffer_format(&nodes, "n0: {kind: hub}");
    rw_buffer_format(&wires, "n200.out -> to.bool");
    room_wire((char *)nodes.data, (char *)wires.data);
    ck_assert_str_eq(room_set(OUT_OTHER, true), "bool=1");
    ck_assert_str_eq(room_set(OUT_OTHER, false), "bool=0");
    rw_buffer_free(&nodes);
    rw_buffer_free(&wires);
}

TEST(a_signal_heard_by_name_and_by_tag_is_one_signal) {
    room_wire("one: {kind: object, name: x}, both: {kind: and}",
              "from.bool -> both.a, one.bool -> both.b, both.out -> to.bool");
    ck_assert_str_eq(room_set(OUT_BOOL, true), "bool=1");
}

TEST(of_two_wires_into_one_input_the_later_signal_wins) {
    room_wire("any: {kind: or}", "from.bool -> any.a, from.other -> any.a, any.out -> to.bool");
    ck_assert_str_eq(room_set(OUT_OTHER, true), "bool=1");
    ck_assert_str_eq(room_set(OUT_BOOL, false), "bool=0");
}

TEST(an_input_reads_the_default_of_its_file_or_else_of_its_kind) {
    room_wire("half: {kind: divide}, tenth: {kind: divide, b: 10}",
              "from.float -> half.a, from.float -> tenth.a, half.out -> to.float, "
              "tenth.out -> to.unit");
    ck_assert_str_eq(room_signal(OUT_FLOAT, RW_FLOAT_VALUE(5)), "float=2.5 unit=0.5");
}

TEST(what_a_node_emits_is_made_finite) {
    room_wire("d: {kind: divide, b: 0}", "from.float -> d.a, d.out -> to.float");
    ck_assert_str_eq(room_signal(OUT_FLOAT, RW_FLOAT_VALUE(0)), "float=0");
    room_signal(OUT_FLOAT, RW_FLOAT_VALUE(-1));
    ck_assert(room.outcome->effects.items[0].value.number == -DBL_MAX);
}

TEST(a_trigger_fires_only_on_a_rise_on_a_node_and_on_an_object) {
    room_wire("c: {kind: count}", "from.bool -> c.in, from.bool -> to.pulse, c.out -> to.float");
    ck_assert_str_eq(room_set(OUT_BOOL, false), "");
    ck_assert_str_eq(room_set(OUT_BOOL, true), "pulse=1 float=1");
    ck_assert_str_eq(room_set(OUT_BOOL, true), "");
    ck_assert_str_eq(room_set(OUT_BOOL, false), "");
    ck_assert_str_eq(room_set(OUT_BOOL, true), "pulse=1 float=2");
}

TEST(a_delivery_carries_its_address_and_its_cause) {
    room_wire("n: {kind: object, tag: crowd, within: 4.5}, i: {kind: object, instigator: true}",
              "from.unit -> n.float, from.unit -> i.bool");
    room.cause.instigator = 9;
    ck_assert_str_eq(room_signal(OUT_UNIT, RW_UNIT_VALUE(1)), "float=1 bool=1");
    const rw_effect *got = room.outcome->effects.items;
    ck_assert(got[0].kind == RW_EFFECT_DELIVER && got[0].value.type == RW_TYPE_FLOAT);
    ck_assert(got[0].address.kind == RW_ADDRESS_NEARBY && got[0].address.radius_m == 4.5);
    ck_assert_str_eq(got[0].address.name, "crowd");
    ck_assert(got[1].address.kind == RW_ADDRESS_INSTIGATOR && got[1].cause.instigator == 9);
}

TEST(an_effect_has_its_nodes_parameters_and_name) {
    room_wire("m: {kind: make, prefab: coin, size: large}", "from.bool -> m.in");
    ck_assert_str_eq(room_set(OUT_BOOL, true), "coin=1");
    const rw_effect *got = room.outcome->effects.items;
    ck_assert(got->kind == RW_EFFECT_SPAWN && !*got->address.name && !*got->prefab);
    ck_assert_str_eq(got->node, "m");
}

TEST(a_seed_depends_on_the_room_and_the_node_alone) {
    room_wire("a: {kind: seed}, b: {kind: seed}",
              "from.bool -> a.in, from.other -> b.in, a.out -> to.float, b.out -> to.float");
    const char *first = room_set(OUT_BOOL, true);
    ck_assert_str_ne(room_set(OUT_OTHER, true), first);
    room_wire("z: {kind: hub}, a: {kind: seed}", "from.bool -> a.in, a.out -> to.float");
    ck_assert_str_eq(room_set(OUT_BOOL, true), first);
    room.def.seed++;
    ck_assert_str_ne(room_set(OUT_BOOL, true), first);
}

static const char gate_wires[] = "from.bool -> g.a, from.other -> g.b, g.out -> to.bool";

TEST(an_input_remembers_through_the_state_and_only_through_it) {
    room_wire("g: {kind: and}", gate_wires);
    ck_assert_str_eq(room_set(OUT_BOOL, true), "bool=0");
    rw_bytes state = room.def.state;
    state.data = rw_arena_copy(&fixture_arena, state.data, state.length);
    room.def.state = (rw_bytes){0};
    ck_assert_str_eq(room_set(OUT_OTHER, true), "bool=0");
    room.def.state = state;
    room_set(OUT_BOOL, true);
    ck_assert(rw_bytes_equal(room.def.state, state));
    ck_assert_str_eq(room_set(OUT_OTHER, true), "bool=1");
}

TEST(state_follows_a_name_into_an_edited_graph_unless_the_kind_changed) {
    room_wire("g: {kind: and}", gate_wires);
    room_set(OUT_BOOL, true);
    room_wire("a: {kind: and}, z: {kind: or}, g: {kind: and, at: [1, 2]}", gate_wires);
    ck_assert_str_eq(room_set(OUT_OTHER, true), "bool=1");
    room_wire("g: {kind: or}", gate_wires);
    ck_assert_str_eq(room_set(OUT_OTHER, false), "bool=0");
}

TEST(an_input_that_loses_its_wire_reads_its_default_again) {
    room_wire("g: {kind: or}", gate_wires);
    room_set(OUT_BOOL, true);
    room_wire("g: {kind: or}", "from.other -> g.b, g.out -> to.bool");
    ck_assert_str_eq(room_set(OUT_OTHER, false), "bool=0");
}

TEST(a_node_starts_once_and_again_only_when_an_edit_touches_it) {
    ck_assert_str_eq(room_wire("v: {kind: value, value: 3}", "v.out -> to.float"), "float=3");
    ck_assert_str_eq(room_pass(100), "");
    ck_assert_str_eq(room_wire("h: {kind: hub}, v: {kind: value, value: 3}", "v.out -> to.float"),
                     "");
    ck_assert_str_eq(room_wire("v: {kind: value, value: 4}", "v.out -> to.float"), "float=4");
    ck_assert_str_eq(room_wire("v: {kind: value, value: 4}", "v.out -> to.unit"), "unit=1");
}

TEST(nodes_that_start_together_are_one_signal) {
    ck_assert_str_eq(room_wire("a: {kind: value, value: 6}, b: {kind: value, type: int, value: 3}, "
                               "d: {kind: divide}",
                               "a.out -> d.a, b.out -> d.b, d.out -> to.float"),
                     "float=2");
}

TEST(state_that_cannot_be_read_is_reported_and_forgotten) {
    room_wire("g: {kind: and}", gate_wires);
    room_set(OUT_BOOL, true);
    room.def.state = rw_bytes_of_text("\xff");
    ck_assert_ptr_nonnull(strstr(rw_evaluator_begin(room.evaluator, &room.def), "malformed"));
    room.def.state = rw_bytes_of_text("\x08\x63");
    ck_assert_ptr_nonnull(strstr(rw_evaluator_begin(room.evaluator, &room.def), "version 99"));
    room_end();
    ck_assert_str_eq(room_set(OUT_OTHER, true), "bool=0");
}

static const char *traced(void) {
    const char *text = "";
    RW_EACH (entry, room.outcome->trace)
        text = rw_arena_format(&fixture_arena, "%s%s.%s=%g*%d ", text, entry->node, entry->port,
                               rw_value_number(entry->value), (int)entry->count);
    return text;
}

TEST(the_trace_has_each_outputs_last_value_and_count_only_when_asked) {
    room_wire("c: {kind: count}, idle: {kind: hub}", "from.pulse -> c.in");
    room_set(OUT_PULSE, true);
    ck_assert_str_eq(traced(), "");
    room.def.trace = true;
    room_begin();
    for (int i = 0; i < 2; i++)
        rw_evaluator_signal(room.evaluator, (rw_source){0, OUT_PULSE}, RW_BOOL_VALUE(true),
                            &room.cause);
    room_end();
    ck_assert_str_eq(traced(), "from.pulse=1*2 c.out=3*2 ");
    room_pass(FIXTURE_TICK_MS);
    ck_assert_str_eq(traced(), "from.pulse=0*0 ");
}

static const char *fire(const char *node, const char *port, rw_value value) {
    rw_graph_output output;
    if (!rw_graph_find_output(room.def.graphs.room, node, port, &output))
        return "none";
    ck_assert(rw_evaluator_fire(room_begin(), output, value, &room.cause));
    return room_end();
}

TEST(any_output_can_be_fired_by_hand) {
    room_wire("flip: {kind: invert}, i: {kind: input, type: unit}, o: {kind: output, type: int}",
              "from.bool -> flip.in, flip.out -> to.float, i.out -> o.in");
    ck_assert_str_eq(fire("from", "bool", RW_BOOL_VALUE(true)), "float=0");
    ck_assert_str_eq(fire("flip", "out", RW_INT_VALUE(7)), "float=1");
    ck_assert_str_eq(fire("i", "out", RW_FLOAT_VALUE(7)), "o=1");
    ck_assert(room.outcome->effects.items[0].kind == RW_EFFECT_OUTPUT);
    ck_assert_str_eq(fire("from", "unit", RW_UNIT_VALUE(1)), "none");
    ck_assert_str_eq(fire("flip", "in", RW_BOOL_VALUE(true)), "none");
}

TEST(a_subgraphs_output_is_traced_and_fired_under_both_its_names) {
    fixture_subgraph("pass", "i: {kind: input, type: bool}, o: {kind: output, type: bool}",
                     "i.out -> o.in");
    room_wire("p: {kind: graph, file: pass}", "p.o -> to.bool");
    room.def.trace = true;
    ck_assert_str_eq(fire("p/i", "out", RW_BOOL_VALUE(true)), "bool=1");
    ck_assert_str_eq(traced(), "p/i.out=1*1 p/o.out=1*1 p.o=1*1 ");
    ck_assert_str_eq(fire("p", "o", RW_BOOL_VALUE(false)), "bool=0");
}

static size_t signals_until_refused(void) {
    size_t count = 0;
    room_begin();
    while (rw_evaluator_signal(room.evaluator, (rw_source){0, OUT_BOOL, 0}, RW_BOOL_VALUE(true),
                               &room.cause))
        count++;
    room_end();
    return count;
}

TEST(at_the_limit_of_effects_signals_are_refused_whole) {
    room_wire("", "from.bool -> to.bool, from.bool -> to.unit, from.bool -> to.float");
    size_t count = signals_until_refused();
    ck_assert_uint_eq(count, (RW_EFFECTS_MAX + 2) / 3);
    ck_assert_uint_eq(room.outcome->effects.count, 3 * count);
    ck_assert_str_eq(room_overflows(), "to:1");
}

TEST(work_that_delivers_nothing_is_bounded_too) {
    room_wire("a: {kind: hub}, b: {kind: hub}", "from.bool -> a.in, a.out -> b.in");
    size_t count = signals_until_refused();
    /* Each crosses two wires, and counts as one more itself. */
    ck_assert_uint_eq(count, (2097152 + 2) / 3);
    ck_assert_str_eq(room_overflows(), "b:1");
    ck_assert(room.outcome->overflows.items[0].late);
}

TEST(lateness_does_not_hide_a_loss_at_the_same_node) {
    room_wire("now: {kind: clock}, w: {kind: later, ms: 500}",
              "from.float -> w.in, now.out -> w.in, w.out -> to.float");
    const rw_source from = {0, OUT_FLOAT};
    room_begin();
    rw_evaluator_signal(room.evaluator, from, RW_FLOAT_VALUE(1), &room.cause);
    rw_report_work(room.evaluator, "it is late", true);
    for (size_t i = 1; i < RW_WAITS_MAX; i++)
        rw_evaluator_signal(room.evaluator, from, RW_FLOAT_VALUE(1), &room.cause);
    rw_evaluator_flush(room.evaluator);
    room_end();
    ck_assert_uint_eq(room.outcome->overflows.count, 1);
    ck_assert(!room.outcome->overflows.items[0].late);
    ck_assert_ptr_nonnull(strstr(room.outcome->overflows.items[0].reason, "was dropped"));
}
