#include "fixture.h"

#include "support/test.h"

static rw_evaluator *evaluator;

static void resume(const rw_graph *graph, rw_bytes state) {
    if (!evaluator)
        evaluator = rw_evaluator_create();
    ck_assert_pstr_eq(rw_evaluator_begin(evaluator, &(rw_evaluation_def){{graph}, state}), NULL);
}

static void begin(const char *nodes, const char *wires) {
    resume(fixture_graph(nodes, wires), (rw_bytes){0});
}

static rw_bytes save(void) {
    rw_bytes state = rw_evaluator_end(evaluator)->state;
    return (rw_bytes){rw_arena_copy(&fixture_arena, state.data, state.length), state.length};
}

/* The deliveries that one signal of object 1 adds, as "input=value" words. */
static const char *fire(uint32_t output, rw_value value) {
    size_t first, count;
    rw_evaluator_effects(evaluator, &first);
    ck_assert(rw_evaluator_signal(evaluator, (rw_source){0, output, 1}, value, &(rw_cause){0}));
    const rw_effect *all = rw_evaluator_effects(evaluator, &count);
    const char *text = "";
    for (size_t i = first; i < count; i++)
        text = rw_arena_format(&fixture_arena, "%s%s%s=%g", text, *text ? " " : "", all[i].name,
                               rw_value_number(all[i].value));
    return text;
}

static const char *set(uint32_t output, bool value) {
    return fire(output, RW_BOOL_VALUE(value));
}

TEST(a_hub_fans_out_every_signal_even_an_equal_one) {
    begin("h: {kind: hub}, flip: {kind: invert}",
          "from.unit -> h.in, h.out -> to.unit, h.out -> to.bool, h.out -> flip.in, "
          "flip.out -> to.other");
    ck_assert_str_eq(fire(OUT_UNIT, RW_UNIT_VALUE(0.6)), "unit=0.6 bool=1 other=0");
    ck_assert_str_eq(fire(OUT_UNIT, RW_UNIT_VALUE(0.6)), "unit=0.6 bool=1 other=0");
    ck_assert_str_eq(fire(OUT_UNIT, RW_UNIT_VALUE(0.5)), "unit=0.5 bool=1 other=0");
    ck_assert_str_eq(fire(OUT_UNIT, RW_UNIT_VALUE(0.49)), "unit=0.49 bool=0 other=1");
    ck_assert_str_eq(set(OUT_BOOL, true), "");
    ck_assert_uint_eq(save().length, 0);
}

TEST(a_hub_keeps_the_type_of_each_value) {
    begin("h: {kind: hub}", "from.unit -> h.in, from.float -> h.in, h.out -> to.bool");
    ck_assert_str_eq(fire(OUT_UNIT, RW_UNIT_VALUE(0.3)), "bool=0");
    ck_assert_str_eq(fire(OUT_FLOAT, RW_FLOAT_VALUE(0.3)), "bool=1");
}

TEST(a_node_sees_both_paths_of_a_diamond_settled) {
    begin("both: {kind: and}, h: {kind: hub}, flip: {kind: invert}",
          "from.bool -> both.a, from.bool -> h.in, h.out -> flip.in, flip.out -> both.b, "
          "both.out -> to.bool");
    for (int i = 0; i < 4; i++)
        ck_assert_str_eq(set(OUT_BOOL, i % 2), "bool=0");
}

TEST(a_signal_heard_by_name_and_by_tag_is_one_signal) {
    begin("one: {kind: object, name: x}, both: {kind: and}",
          "from.bool -> both.a, one.bool -> both.b, both.out -> to.bool");
    ck_assert_str_eq(set(OUT_BOOL, true), "bool=1");
}

TEST(of_two_wires_into_one_input_the_later_signal_wins) {
    begin("any: {kind: or}", "from.bool -> any.a, from.other -> any.a, any.out -> to.bool");
    ck_assert_str_eq(set(OUT_OTHER, true), "bool=1");
    ck_assert_str_eq(set(OUT_BOOL, false), "bool=0");
}

TEST(a_delivery_carries_its_address_and_the_tag_of_its_signal) {
    begin("n: {kind: object, tag: crowd, within: 4.5}, i: {kind: object, instigator: true}",
          "from.unit -> n.float, from.unit -> i.bool");
    rw_evaluator_signal(evaluator, (rw_source){0, OUT_UNIT, 0}, RW_UNIT_VALUE(1), &(rw_cause){9});
    const rw_effect *got = rw_evaluator_end(evaluator)->effects.items;
    ck_assert_uint_eq(rw_evaluator_end(evaluator)->effects.count, 2);
    ck_assert(got[0].address.kind == RW_ADDRESS_NEARBY && got[0].address.radius_m == 4.5);
    ck_assert_str_eq(got[0].address.name, "crowd");
    ck_assert(got[0].value.type == RW_TYPE_FLOAT && got[0].cause.source == 9);
    ck_assert(got[1].address.kind == RW_ADDRESS_INSTIGATOR && got[1].value.type == RW_TYPE_BOOL);
}

static const char gate_wires[] = "from.bool -> g.a, from.other -> g.b, g.out -> to.bool";

TEST(an_input_remembers_through_the_state_and_only_through_it) {
    const rw_graph *graph = fixture_graph("g: {kind: and}", gate_wires);
    resume(graph, (rw_bytes){0});
    ck_assert_str_eq(set(OUT_BOOL, true), "bool=0");
    rw_bytes state = save();
    resume(graph, (rw_bytes){0});
    ck_assert_str_eq(set(OUT_OTHER, true), "bool=0");
    resume(graph, state);
    ck_assert(rw_bytes_equal(save(), state));
    ck_assert_str_eq(set(OUT_OTHER, true), "bool=1");
}

TEST(state_follows_a_name_into_an_edited_graph_unless_the_kind_changed) {
    begin("g: {kind: and}", gate_wires);
    set(OUT_BOOL, true);
    rw_bytes state = save();
    resume(fixture_graph("a: {kind: and}, z: {kind: or}, g: {kind: and}", gate_wires), state);
    ck_assert_str_eq(set(OUT_OTHER, true), "bool=1");
    resume(fixture_graph("g: {kind: or}", gate_wires), state);
    ck_assert_str_eq(set(OUT_OTHER, false), "bool=0");
}

TEST(state_that_cannot_be_read_is_reported_and_forgotten) {
    const rw_graph *graph = fixture_graph("g: {kind: and}", gate_wires);
    resume(graph, (rw_bytes){0});
    set(OUT_BOOL, true);
    const char *why =
        rw_evaluator_begin(evaluator, &(rw_evaluation_def){{graph}, rw_bytes_of_text("\xff")});
    ck_assert_ptr_nonnull(strstr(why, "malformed"));
    why =
        rw_evaluator_begin(evaluator, &(rw_evaluation_def){{graph}, rw_bytes_of_text("\x08\x03")});
    ck_assert_ptr_nonnull(strstr(why, "version 3"));
    ck_assert_str_eq(set(OUT_OTHER, true), "bool=0");
}

static size_t signals_until_refused(void) {
    size_t count = 0;
    while (rw_evaluator_signal(evaluator, (rw_source){0, OUT_BOOL, 0}, RW_BOOL_VALUE(true),
                               &(rw_cause){0}))
        count++;
    return count;
}

TEST(at_the_limit_of_deliveries_signals_are_refused_whole) {
    begin("", "from.bool -> to.bool, from.bool -> to.unit, from.bool -> to.float");
    size_t count = signals_until_refused();
    ck_assert_uint_eq(count, (RW_EFFECTS_MAX + 2) / 3);
    ck_assert_uint_eq(rw_evaluator_end(evaluator)->effects.count, 3 * count);
}

TEST(work_that_delivers_nothing_is_bounded_too) {
    begin("a: {kind: hub}, b: {kind: hub}", "from.bool -> a.in, a.out -> b.in");
    ck_assert_uint_eq(signals_until_refused(), (RW_WIRE_CROSSINGS_MAX + 2) / 3);
}
