#include "fixture.h"

#include "base/random.h"
#include "support/test.h"

static rw_evaluator *evaluator;

static void resume(const rw_graph *graph, rw_bytes state) {
    if (!evaluator)
        evaluator = rw_evaluator_create();
    ck_assert_pstr_eq(rw_evaluator_begin(evaluator, graph, state, &fixture_arena), NULL);
}

static void begin(const char *nodes, const char *wires) {
    resume(fixture_graph(nodes, wires), (rw_bytes){0});
}

static rw_bytes save(void) {
    return rw_evaluator_save(evaluator, &fixture_arena);
}

/* The deliveries that one signal of object 1 adds, as "input=value" words. */
static const char *fire(uint32_t output, rw_value value) {
    const rw_deliveries *all = rw_evaluator_deliveries(evaluator);
    size_t first = all->count;
    ck_assert(rw_evaluator_signal(evaluator, (rw_source){0, output, 1}, value, 0));
    const char *text = "";
    for (size_t i = first; i < all->count; i++)
        text = rw_arena_format(&fixture_arena, "%s%s%s=%g", text, *text ? " " : "",
                               all->items[i].input, rw_value_number(all->items[i].value));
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
    rw_evaluator_signal(evaluator, (rw_source){0, OUT_UNIT, 0}, RW_UNIT_VALUE(1), 9);
    const rw_delivery *got = rw_evaluator_deliveries(evaluator)->items;
    ck_assert_uint_eq(rw_evaluator_deliveries(evaluator)->count, 2);
    ck_assert(got[0].address.kind == RW_ADDRESS_NEARBY && got[0].address.radius_m == 4.5);
    ck_assert_str_eq(got[0].address.name, "crowd");
    ck_assert(got[0].value.type == RW_TYPE_FLOAT && got[0].tag == 9);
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
        rw_evaluator_begin(evaluator, graph, rw_bytes_of_text("\xff"), &fixture_arena);
    ck_assert_ptr_nonnull(strstr(why, "malformed"));
    why = rw_evaluator_begin(evaluator, graph, rw_bytes_of_text("\x08\x02"), &fixture_arena);
    ck_assert_ptr_nonnull(strstr(why, "version 2"));
    ck_assert_str_eq(set(OUT_OTHER, true), "bool=0");
}

static size_t signals_until_refused(void) {
    size_t count = 0;
    while (rw_evaluator_signal(evaluator, (rw_source){0, OUT_BOOL, 0}, RW_BOOL_VALUE(true), 0))
        count++;
    return count;
}

TEST(at_the_limit_of_deliveries_signals_are_refused_whole) {
    begin("", "from.bool -> to.bool, from.bool -> to.unit, from.bool -> to.float");
    size_t count = signals_until_refused();
    ck_assert_uint_eq(count, (RW_DELIVERIES_MAX + 2) / 3);
    ck_assert_uint_eq(rw_evaluator_deliveries(evaluator)->count, 3 * count);
}

TEST(work_that_delivers_nothing_is_bounded_too) {
    begin("a: {kind: hub}, b: {kind: hub}", "from.bool -> a.in, a.out -> b.in");
    ck_assert_uint_eq(signals_until_refused(), RW_WIRE_CROSSINGS_MAX / 2);
}

enum {
    GATES = 150, /* several words of a node set */
    SOURCES = 2,
};

/* A plain model: entries 0 and 1 are the sources, and every gate is fed by earlier entries. */
typedef struct {
    bool is_and, value, fired;
    size_t a, b;
} gate;

static const char *output_name(size_t index) {
    if (index < SOURCES)
        return index ? "from.other" : "from.bool";
    return rw_arena_format(&fixture_arena, "n%zu.out", index);
}

/* It is written last gate first, so the file's order is no help to the compiler. */
static const rw_graph *random_gates(gate *gates, uint64_t *random) {
    rw_buffer nodes = {0};
    rw_buffer wires = {0};
    for (size_t i = GATES - 1; i >= SOURCES; i--) {
        gates[i].is_and = rw_random(random) % 2;
        gates[i].a = rw_random(random) % i;
        gates[i].b = rw_random(random) % i;
        rw_buffer_format(&nodes, "%sn%zu: {kind: %s}, o%zu: {kind: object, tag: %zu}",
                         nodes.length ? ", " : "", i, gates[i].is_and ? "and" : "or", i, i);
        rw_buffer_format(&wires, "%s -> n%zu.a, %s -> n%zu.b, n%zu.out -> o%zu.bool, ",
                         output_name(gates[i].a), i, output_name(gates[i].b), i, i, i);
    }
    const rw_graph *graph = fixture_graph((char *)nodes.data, (char *)wires.data);
    rw_buffer_free(&nodes);
    rw_buffer_free(&wires);
    return graph;
}

static void run_model(gate *gates, size_t source, bool value) {
    gates[source].value = value;
    gates[source].fired = true;
    gates[1 - source].fired = false;
    for (gate *each = gates + SOURCES; each < gates + GATES; each++) {
        const gate *a = &gates[each->a];
        const gate *b = &gates[each->b];
        each->fired = a->fired || b->fired;
        each->value = each->is_and ? a->value && b->value : a->value || b->value;
    }
}

static bool model_agrees(gate *gates) {
    bool agrees = true;
    RW_EACH (delivery, *rw_evaluator_deliveries(evaluator)) {
        gate *sender = &gates[strtoul(delivery->address.name, NULL, 10)];
        agrees &= sender->fired && sender->value == delivery->value.flag;
        sender->fired = false;
    }
    for (size_t i = SOURCES; i < GATES; i++)
        agrees &= !gates[i].fired;
    return agrees;
}

TEST(random_gates_agree_with_a_plain_model_across_saved_states) {
    uint64_t random = 3;
    for (int round = 0; round < 10; round++) {
        gate gates[GATES] = {0};
        const rw_graph *graph = random_gates(gates, &random);
        rw_bytes state = {0};
        for (int signal = 0; signal < 20; signal++) {
            size_t source = rw_random(&random) % SOURCES;
            bool value = rw_random(&random) % 2;
            resume(graph, state);
            rw_evaluator_signal(evaluator, (rw_source){0, source ? OUT_OTHER : OUT_BOOL, 0},
                                RW_BOOL_VALUE(value), 0);
            state = save();
            run_model(gates, source, value);
            ck_assert_msg(model_agrees(gates), "round %d, signal %d", round, signal);
        }
    }
}
