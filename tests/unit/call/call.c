#include "call/call.h"

#include "base/assert.h"
#include "roomwire/bus/v1/calls.pb-c.h"
#include "support/port.h"
#include "support/test.h"
#include "wire/wire.h"

enum {
    A = 10,
    B = 11
};

static fake_port *fake;
static rw_calls *calls;
static rw_call subject; /* the call that the handlers act on */
static int answers, overdues;
static uint64_t last_tag;

static void count_answer(void *user, uint64_t tag, rw_peer from, rw_bytes payload) {
    answers++;
    last_tag = tag;
}

static void count_overdue(void *user, uint64_t tag) {
    overdues++;
}

static void postpone(void *user, uint64_t tag) {
    overdues++;
    rw_call_expect(calls, subject, fake->port.now_us + 50 * RW_MS);
}

static const rw_call_type once = {RW_SERVICE_TIMER, false, count_answer, count_overdue};
static const rw_call_type repeating = {RW_SERVICE_TIMER, true, count_answer, postpone};

static void set_up(void) {
    fake = fake_port_create(RW_SERVICE_ROOM);
    calls = rw_calls_create(&fake->port);
    answers = overdues = 0;
}

static void tear_down(void) {
    rw_calls_destroy(&calls);
    fake_port_destroy(&fake);
}

static void join(rw_peer id) {
    rw_member member = fake_port_join(fake, id, RW_SERVICE_TIMER);
    rw_calls_peer(calls, &member, RW_PEER_JOINED);
}

static void leave(rw_peer id) {
    rw_member member = fake_port_leave(fake, id);
    rw_calls_peer(calls, &member, RW_PEER_LEFT);
}

static void drain(rw_peer id) {
    rw_member *member = (rw_member *)rw_port_member(&fake->port, id);
    member->draining = true;
    rw_calls_peer(calls, member, RW_PEER_DRAINING);
}

static rw_call start(const rw_call_type *type) {
    return rw_call_start(calls, &(rw_call_def){.type = type, .tag = 7});
}

static void answer(rw_peer from, rw_call key, bool repeats) {
    RwBus__Answer body = RW_BUS__ANSWER__INIT;
    body.key = key;
    body.repeats = repeats;
    rw_calls_answer(calls, from, &body);
}

/* Steps whenever the module asks to, as a driver does. */
static void run_for(int64_t span_us) {
    int64_t end_us = fake->port.now_us + span_us;
    for (int64_t next_us; (next_us = rw_calls_next(calls)) <= end_us;) {
        fake->port.now_us = RW_MAX(fake->port.now_us, next_us);
        rw_calls_step(calls);
    }
    fake->port.now_us = end_us;
}

static int requests(rw_peer to, rw_call key) {
    int count = 0;
    RW_EACH (sent, fake->sent)
        count += sent->to == to && sent->message->body_case == RW_BUS__MESSAGE__BODY_REQUEST &&
                 sent->message->request->key == key;
    return count;
}

static int cancels(rw_peer to, rw_call key) {
    int count = 0;
    RW_EACH (sent, fake->sent)
        count += sent->to == to && sent->message->body_case == RW_BUS__MESSAGE__BODY_CANCEL &&
                 sent->message->cancel->key == key;
    return count;
}

TEST(a_call_is_answered_once_and_its_index_returns_under_a_newer_key) {
    set_up();
    join(A);
    rw_call first = start(&once);
    ck_assert_int_eq(requests(A, first), 1);
    answer(A, first, false);
    rw_call second = start(&once);
    answer(A, first, false);
    answer(A, second + 999, false);
    ck_assert_int_eq(answers, 1);
    ck_assert_uint_eq(last_tag, 7);
    ck_assert_uint_eq(second, first + (UINT64_C(1) << 32));
    ck_assert_int_eq(cancels(A, first), 0);
    rw_call_counts counts = rw_calls_take_counts(calls);
    ck_assert(counts.started == 2 && counts.pending == 1 && counts.dropped_answers == 2);
    tear_down();
}

TEST(a_cancelled_call_tells_its_peer_and_is_never_overdue) {
    set_up();
    join(A);
    rw_call key = start(&once);
    rw_call handle = key;
    rw_call_cancel(calls, &handle);
    ck_assert_uint_eq(handle, 0);
    rw_call_cancel(calls, &handle);
    ck_assert_int_eq(cancels(A, key), 1);
    ck_assert_int_eq(rw_calls_next(calls), RW_NEVER);
    tear_down();
}

TEST(an_unanswered_call_backs_off_to_two_seconds) {
    set_up();
    join(A);
    rw_call key = start(&once);
    const int64_t waits_ms[] = {250, 100, 200, 400, 800, 1600, 2000, 2000};
    for (int i = 0; i < (int)RW_COUNT_OF(waits_ms); i++) {
        run_for(waits_ms[i] * RW_MS - 1);
        ck_assert_int_eq(requests(A, key), i + 1);
        run_for(1);
        ck_assert_int_eq(requests(A, key), i + 2);
    }
    tear_down();
}

TEST(a_call_with_no_peer_is_overdue_on_time_and_is_sent_when_one_joins) {
    set_up();
    subject = start(&repeating);
    run_for(500 * RW_MS);
    ck_assert_int_eq(overdues, 6);
    join(A);
    ck_assert_int_eq(requests(A, subject), 1);
    tear_down();
}

TEST(a_call_whose_deadline_keeps_moving_is_sent_four_times_a_second) {
    set_up();
    join(A);
    subject = start(&repeating);
    run_for(RW_SECOND);
    ck_assert_int_eq(overdues, 16);
    ck_assert_int_eq(requests(A, subject), 5);
    tear_down();
}

TEST(a_call_leaves_a_draining_peer_whose_repeats_are_then_refused) {
    set_up();
    join(A);
    subject = start(&repeating);
    drain(A);
    ck_assert_int_eq(cancels(A, subject), 0);
    answer(A, subject, true); /* it serves until there is another */
    join(B);
    ck_assert(requests(B, subject) == 1 && cancels(A, subject) == 1);
    answer(A, subject, true);
    answer(B, subject, true);
    answer(B, subject + 1, true);
    ck_assert_int_eq(answers, 2);
    ck_assert(cancels(A, subject) == 2 && cancels(B, subject) == 0 && cancels(B, subject + 1) == 1);
    tear_down();
}

TEST(a_gap_sends_a_call_again_at_once) {
    set_up();
    join(A);
    rw_call key = start(&once);
    rw_calls_peer(calls, rw_port_member(&fake->port, A), RW_PEER_GAP);
    ck_assert(requests(A, key) == 2 && cancels(A, key) == 0);
    tear_down();
}

TEST(a_pinned_call_stays_while_its_peer_has_a_lease) {
    set_up();
    join(A);
    join(B);
    rw_call key = rw_call_start(calls, &(rw_call_def){.type = &once, .peer = B});
    drain(B);
    run_for(250 * RW_MS);
    ck_assert(requests(B, key) == 2 && requests(A, key) == 0);
    leave(B);
    ck_assert_int_eq(requests(A, key), 1);
    tear_down();
}

TEST(a_call_that_is_moved_stays_there_and_takes_the_first_answer) {
    set_up();
    join(A);
    join(B);
    rw_call key = rw_call_start(calls, &(rw_call_def){.type = &once, .peer = A});
    rw_call_move(calls, key, B);
    run_for(250 * RW_MS);
    ck_assert(requests(A, key) == 1 && requests(B, key) == 2 && cancels(A, key) == 1);
    answer(A, key, false); /* slow, but as good as any */
    ck_assert(answers == 1 && cancels(B, key) == 1);
    tear_down();
}

TEST(many_calls_move_in_the_order_started_a_bounded_number_a_step) {
    static rw_call keys[5000];
    const rw_call_def def = {.type = &once, .deadline_us = RW_NEVER};
    set_up();
    join(A);
    /* Freed indices come back last first, so index order is not the order started. */
    for (size_t i = 0; i < RW_COUNT_OF(keys); i++)
        keys[i] = rw_call_start(calls, &def);
    for (size_t i = 0; i < RW_COUNT_OF(keys); i++)
        rw_call_cancel(calls, &keys[i]);
    for (size_t i = 0; i < RW_COUNT_OF(keys) - 1; i++)
        keys[i] = rw_call_start(calls, &def);
    leave(A);
    fake->sent.count = 0;
    join(B);
    keys[RW_COUNT_OF(keys) - 1] = rw_call_start(calls, &def);
    ck_assert_uint_lt(fake->sent.count, RW_COUNT_OF(keys) / 2);
    fake->full = true;
    run_for(20 * RW_MS);
    fake->full = false;
    run_for(20 * RW_MS);
    ck_assert_uint_eq(fake->sent.count, RW_COUNT_OF(keys));
    for (size_t i = 0; i < RW_COUNT_OF(keys); i++)
        ck_assert_uint_eq(fake->sent.items[i].message->request->key, keys[i]);
    tear_down();
}

TEST(a_peer_whose_queue_is_full_holds_up_no_other) {
    set_up();
    join(A);
    join(B);
    fake->full = true;
    rw_call stuck = rw_call_start(calls, &(rw_call_def){.type = &once, .peer = A});
    fake->full = false;
    rw_call other = rw_call_start(calls, &(rw_call_def){.type = &once, .peer = B});
    ck_assert(requests(A, stuck) == 0 && requests(B, other) == 1);
    tear_down();
}

static void replace_with_many(void *user, uint64_t tag) {
    rw_call_cancel(calls, &subject);
    for (int i = 0; i < 100; i++)
        start(&once);
}

static void replace_when_answered(void *user, uint64_t tag, rw_peer from, rw_bytes payload) {
    replace_with_many(user, tag);
}

TEST(handlers_may_cancel_their_own_call_and_start_others) {
    static const rw_call_type type = {RW_SERVICE_TIMER, false, replace_when_answered,
                                      replace_with_many};
    set_up();
    join(A);
    rw_call answered = subject = start(&type);
    answer(A, answered, false);
    ck_assert_int_eq(cancels(A, answered), 0);
    rw_call overdue = subject = start(&type);
    run_for(250 * RW_MS);
    ck_assert(requests(A, overdue) == 1 && cancels(A, overdue) == 1);
    ck_assert_uint_eq(rw_calls_take_counts(calls).pending, 200);
    tear_down();
}

TEST(payloads_of_any_length_are_kept_whole_and_one_too_long_is_refused) {
    static uint8_t state[RW_MESSAGE_BYTES_MAX];
    set_up();
    join(A);
    RwBus__EvaluateRequest payload = RW_BUS__EVALUATE_REQUEST__INIT;
    const rw_call_def def = {.type = &once, .payload = &payload.base};
    for (size_t length = 0; length < 300; length++) {
        memset(state, (int)length, length);
        payload.state = (ProtobufCBinaryData){length, state};
        rw_call key = rw_call_start(calls, &def);
        ck_assert(rw_bytes_equal(rw_wire_bytes(RW_POP(fake->sent).message->request->payload),
                                 rw_wire_encode(&payload.base, &fake->arena)));
        if (length % 2)
            rw_call_cancel(calls, &key);
    }
    payload.state.len = sizeof state;
    ck_assert_uint_eq(rw_call_start(calls, &def), 0);
    ck_assert_uint_eq(rw_calls_take_counts(calls).refused, 1);
    tear_down();
}

TEST(a_process_has_so_many_calls_pending_and_no_more) {
    set_up();
    RwBus__EvaluateRequest payload = RW_BUS__EVALUATE_REQUEST__INIT;
    const rw_call_def def = {.type = &once, .payload = &payload.base};
    size_t started = 0;
    for (rw_call key; started <= RW_CALLS_MAX && (key = rw_call_start(calls, &def)); started++)
        subject = key;
    ck_assert_uint_eq(started, RW_CALLS_MAX);
    rw_call_cancel(calls, &subject);
    ck_assert_uint_ne(rw_call_start(calls, &def), 0);
    tear_down();
}
