/* Waits, pulses and time-driven nodes. */
#include "fixture.h"

#include "base/random.h"
#include "support/test.h"

static const char delay_wires[] = "from.float -> w.in, from.bool -> w.cancel, w.out -> to.float";

static void send_number(double number) {
    ck_assert_str_eq(room_signal(OUT_FLOAT, RW_FLOAT_VALUE(number)), "");
}

TEST(a_wait_arrives_once_when_due_with_its_cause) {
    room_wire("w: {kind: later, ms: 500}", delay_wires);
    room_pass(100);
    room.cause = (rw_cause){7, 8, {1, 2, 3}};
    send_number(4);
    ck_assert_int_eq(room.outcome->wake_ms, 600);
    ck_assert_str_eq(room_pass(499), "");
    ck_assert_str_eq(room_pass(1), "float=4");
    rw_cause cause = room.outcome->effects.items[0].cause;
    ck_assert(cause.source == 7 && cause.instigator == 8 && cause.position.z == 3);
    ck_assert(!cause.at_source && room.outcome->wake_ms == RW_NO_WAKE);
    ck_assert_str_eq(room_pass(1000), "");
}

TEST(cancelling_drops_every_wait_of_the_node_and_the_wake_up) {
    room_wire("w: {kind: later, ms: 500}", delay_wires);
    send_number(1);
    send_number(2);
    room_set(OUT_BOOL, true);
    ck_assert(room.outcome->wake_ms == RW_NO_WAKE);
    ck_assert_str_eq(room_pass(1000), "");
}

TEST(waits_keep_their_time_through_an_edit_and_go_with_their_node) {
    room_wire("w: {kind: later, ms: 500}", delay_wires);
    send_number(1);
    room_wire("h: {kind: hub}, w: {kind: later, ms: 100}", delay_wires);
    send_number(2);
    ck_assert_str_eq(room_pass(500), "float=2 float=1");
    send_number(3);
    room_wire("", "");
    ck_assert(room.outcome->wake_ms == RW_NO_WAKE && !room.outcome->state.length);
}

TEST(waits_run_by_due_time_and_then_in_the_order_made) {
    room_wire("w: {kind: later, ms: 300}, v: {kind: later, ms: 200}, u: {kind: later, ms: 250}",
              "from.float -> w.in, from.unit -> v.in, from.float -> u.in, from.bool -> u.cancel, "
              "w.out -> to.float, v.out -> to.float, u.out -> to.float");
    uint64_t random = 5;
    rw_buffer by_due[400] = {0};
    for (int i = 0; i < 300; i++) {
        room.now_ms = i / 30 * 10;
        bool slow = rw_random(&random) % 2;
        rw_value value = slow ? RW_FLOAT_VALUE(i) : RW_UNIT_VALUE(i / 1000.0);
        room_signal(slow ? OUT_FLOAT : OUT_UNIT, value);
        rw_buffer_format(&by_due[room.now_ms + (slow ? 300 : 200)], " float=%g", value.number);
    }
    rw_buffer expected = {0};
    for (size_t due = 0; due < 400; due++) {
        rw_buffer_format(&expected, "%s", by_due[due].length ? (char *)by_due[due].data : "");
        rw_buffer_free(&by_due[due]);
    }
    /* In one evaluation, so that the heap is used as the cancelling left it. */
    rw_evaluator_signal(room_begin(), (rw_source){0, OUT_BOOL}, RW_BOOL_VALUE(true), &room.cause);
    rw_evaluator_advance(room.evaluator, 1000);
    ck_assert_str_eq(room_end(), (char *)expected.data + 1);
    rw_buffer_free(&expected);
}

TEST(a_loop_through_a_waiting_node_runs_without_drift) {
    room_wire("flip: {kind: invert}, w: {kind: later, ms: 30}",
              "from.bool -> w.in, w.out -> flip.in, flip.out -> w.in, flip.out -> to.bool");
    ck_assert_str_eq(room_set(OUT_BOOL, true), "");
    ck_assert_str_eq(room_pass(100), "bool=0 bool=1 bool=0");
    ck_assert_int_eq(room.outcome->wake_ms, 120);
}

TEST(a_repeating_node_keeps_its_phase_when_rewired) {
    room_wire("e: {kind: every, ms: 100}", "");
    room_pass(150);
    room_wire("e: {kind: every, ms: 100}", "e.out -> to.float");
    ck_assert_str_eq(room_pass(160), "float=200 float=300");
    ck_assert(room.outcome->effects.items[0].cause.at_source);
    room_wire("e: {kind: every, ms: 40}", "e.out -> to.float");
    ck_assert_str_eq(room_pass(100), "float=350 float=390");
}

TEST(a_pulse_ends_a_tick_later_under_the_number_that_began_it) {
    room_wire("", "from.pulse -> to.bool");
    room.cause.instigator = 3;
    ck_assert_str_eq(room_set(OUT_PULSE, false), "");
    ck_assert_str_eq(room_set(OUT_PULSE, true), "bool=1");
    rw_cause began = room.outcome->effects.items[0].cause;
    ck_assert_str_eq(room_pass(FIXTURE_TICK_MS - 1), "");
    ck_assert_str_eq(room_pass(1), "bool=0");
    rw_cause ended = room.outcome->effects.items[0].cause;
    ck_assert(began.begins && !began.ends && ended.ends == began.begins && !ended.begins);
    ck_assert_uint_eq(ended.instigator, 3);
}

TEST(two_pulses_in_one_tick_count_as_two) {
    room_wire("t: {kind: twice}, c: {kind: count}",
              "from.pulse -> to.bool, from.pulse -> to.pulse, from.bool -> t.in, t.out -> c.in, "
              "c.out -> to.float");
    ck_assert_str_eq(room_set(OUT_PULSE, true), "bool=1 pulse=1");
    ck_assert_str_eq(room_set(OUT_PULSE, true), "bool=0 bool=1 pulse=1");
    ck_assert_str_eq(room_set(OUT_BOOL, true), "float=1");
    ck_assert_str_eq(room_set(OUT_BOOL, true), "float=2");
    ck_assert_str_eq(room_pass(1000), "bool=0");
}

TEST(time_driven_nodes_emit_once_a_flush_as_one_signal) {
    room_wire("a: {kind: clock}, b: {kind: clock}, d: {kind: divide}",
              "a.out -> d.a, b.out -> d.b, d.out -> to.float");
    ck_assert_str_eq(room_pass(100), "");
    ck_assert(room.outcome->flushes);
    rw_evaluator_flush(room_begin());
    ck_assert_str_eq(room_end(), "float=1");
}

TEST(a_loop_that_doubles_fills_the_waits_and_signals_still_get_through) {
    room_wire("a: {kind: later, ms: 1}, b: {kind: later, ms: 1}",
              "from.bool -> a.in, a.out -> a.in, a.out -> b.in, b.out -> a.in, b.out -> b.in, "
              "from.other -> to.bool");
    room_set(OUT_BOOL, true);
    room.now_ms = 1000;
    ck_assert_str_eq(room_set(OUT_OTHER, true), "bool=1");
    ck_assert_ptr_nonnull(strstr(room_overflows(), "a:"));
    ck_assert_ptr_nonnull(strstr(room.outcome->overflows.items[0].reason, "too many are waiting"));
    ck_assert_int_lt(room.outcome->wake_ms, room.now_ms);
}

TEST(exactly_the_limit_of_waits_is_kept) {
    room_wire("w: {kind: later, ms: 10}", delay_wires);
    room_begin();
    for (int i = 0; i < RW_WAITS_MAX; i++)
        rw_evaluator_signal(room.evaluator, (rw_source){0, OUT_FLOAT}, RW_FLOAT_VALUE(1),
                            &room.cause);
    room_end();
    ck_assert_str_eq(room_overflows(), "");
    send_number(1);
    ck_assert_str_eq(room_overflows(), "w:1");
    size_t arrived = 0;
    while (room.outcome->wake_ms != RW_NO_WAKE) {
        room_pass(10);
        arrived += room.outcome->effects.count;
    }
    ck_assert_uint_eq(arrived, RW_WAITS_MAX);
}

TEST(pulses_that_multiply_are_cut_off_and_reported) {
    rw_buffer nodes = {0};
    rw_buffer wires = {0};
    for (int i = 0; i < 40; i++) {
        rw_buffer_format(&nodes, "n%d: {kind: twice}, ", i);
        rw_buffer_format(&wires, "n%d.out -> n%d.in, ", i, i + 1);
    }
    rw_buffer_format(&nodes, "n40: {kind: hub}");
    rw_buffer_format(&wires, "from.bool -> n0.in");
    room_wire((char *)nodes.data, (char *)wires.data);
    room_set(OUT_BOOL, true);
    room_set(OUT_BOOL, true);
    ck_assert_ptr_nonnull(strstr(room.outcome->overflows.items[0].reason, "a pulse was dropped"));
    rw_buffer_free(&nodes);
    rw_buffer_free(&wires);
}
