#include "timer.h"

#include "base/assert.h"
#include "call/call.h"
#include "roomwire/bus/v1/calls.pb-c.h"
#include "store/scripts.h"
#include "support/port.h"
#include "support/test.h"
#include "wire/wire.h"

enum {
    HOST = 10,
    OTHER_HOST = 11,
    OTHER_TIMER = 12,
    SLEEPERS_MAX = 5000
};

#define KEY(generation, index) ((uint64_t)(generation) << 32 | (uint64_t)(index))

typedef struct {
    uint64_t key;
    int64_t at_us; /* on the caller's clock */
    bool repeats;
} heard;

/* A stand-in for an entry of rw:deadlines. They are added in the order due. */
typedef struct {
    int64_t due_ms;
    bool stuck, claimed;
    int wakes;
    int64_t woken_ms;
} sleeper;

static fake_port *fake;
static void *core;
static int64_t skew_us; /* the caller's clock minus the timer's */
static int64_t transit_us;
static RW_VEC(heard) answers;
static RW_VEC(sleeper) sleepers;
static int reads;
static bool store_fails;

static int64_t caller_us(void) {
    return fake->port.now_us + skew_us;
}

static int64_t utc_ms(void) {
    return rw_port_utc_us(&fake->port) / RW_MS;
}

static void set_up(void) {
    fake = fake_port_create(RW_SERVICE_TIMER);
    fake_port_join(fake, HOST, RW_SERVICE_ROOM);
    core = rw_timer_core.create(&fake->port, NULL);
    skew_us = -777 * RW_SECOND;
    transit_us = reads = 0;
    store_fails = false;
}

static void tear_down(void) {
    fake_port_fail_all(fake);
    rw_timer_core.summary(core);
    rw_timer_core.destroy(core);
    fake_port_destroy(&fake);
    RW_FREE(answers);
    RW_FREE(sleepers);
}

static void deliver(RwBus__Message__BodyCase kind, void *body) {
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = kind;
    message.request = body; /* every member of the union is a pointer */
    rw_timer_core.message(core, &(rw_sender){HOST, RW_SERVICE_ROOM, caller_us() - transit_us},
                          &message);
}

static void request_bytes(uint64_t key, rw_bytes payload) {
    RwBus__Request body = RW_BUS__REQUEST__INIT;
    body.key = key;
    body.payload = rw_wire_field(payload);
    deliver(RW_BUS__MESSAGE__BODY_REQUEST, &body);
}

static void request(uint64_t key, int64_t due_us, int64_t period_us) {
    RwBus__TimerRequest job = RW_BUS__TIMER_REQUEST__INIT;
    job.due_us = due_us;
    job.period_us = period_us;
    request_bytes(key, rw_wire_encode(&job.base, &fake->arena));
}

static void cancel(uint64_t key) {
    RwBus__Cancel body = RW_BUS__CANCEL__INIT;
    body.key = key;
    deliver(RW_BUS__MESSAGE__BODY_CANCEL, &body);
}

static const char *name_of(const sleeper *room) {
    return rw_arena_format(&fake->arena, "g/%td", room - sleepers.items);
}

/* Replies as deadlines_due.lua does. */
static void serve_read(const fake_stored *read) {
    int64_t numbers[3];
    for (size_t i = 0; i < RW_COUNT_OF(numbers); i++)
        numbers[i] = strtoll((const char *)read->arguments[i].data, NULL, 10);
    rw_reply *items = RW_ARENA_NEW(&fake->arena, rw_reply, 2 * (size_t)numbers[2]);
    rw_reply due = {RW_REPLY_ARRAY, .items = items};
    rw_reply later = FAKE_NIL;
    RW_EACH (room, sleepers) {
        if (room->claimed)
            continue;
        if (room->due_ms > numbers[0]) {
            later = FAKE_INT(room->due_ms);
            break;
        }
        if (numbers[1]-- > 0 || numbers[2]-- <= 0)
            continue;
        items[due.count++] = FAKE_TEXT(name_of(room));
        items[due.count++] = FAKE_INT(room->due_ms);
    }
    reads++;
    fake_port_reply(fake, read->script, store_fails ? FAKE_FAILED : FAKE_ARRAY(due, later));
}

static void receive(const fake_sent *sent) {
    if (sent->message->body_case == RW_BUS__MESSAGE__BODY_ANSWER) {
        const RwBus__Answer *answer = sent->message->answer;
        RW_PUSH(answers, (heard){answer->key, caller_us(), answer->repeats});
        return;
    }
    const char *id = sent->message->wake->room;
    ck_assert_uint_eq(
        sent->to, rw_port_pick(&fake->port, RW_SERVICE_ROOM, rw_bytes_hash(rw_bytes_of_text(id))));
    sleeper *room = &sleepers.items[strtol(id + 2, NULL, 10)];
    room->wakes++;
    room->woken_ms = utc_ms();
    room->claimed = !room->stuck;
}

static int64_t step(void) {
    int64_t next_us = rw_timer_core.step(core);
    if (fake->stored.count) {
        serve_read(&fake->stored.items[0]);
        next_us = fake->port.now_us;
    }
    RW_EACH (sent, fake->sent)
        receive(sent);
    fake->sent.count = 0;
    return next_us;
}

/* Steps only when the core asks to, as a driver does. */
static void run_for(int64_t span_us) {
    int64_t end_us = fake->port.now_us + span_us;
    for (int64_t next_us; (next_us = step()) <= end_us;)
        fake->port.now_us = RW_MAX(fake->port.now_us, next_us);
    fake->port.now_us = end_us;
}

static void expect_answer(size_t number, uint64_t key, int64_t at_us) {
    ck_assert_uint_gt(answers.count, number);
    ck_assert_uint_eq(answers.items[number].key, key);
    ck_assert_int_eq(answers.items[number].at_us, at_us);
}

TEST(a_job_is_answered_once_when_due_however_often_it_is_sent) {
    set_up();
    int64_t start_us = caller_us();
    request(KEY(1, 0), start_us + 12345, 0);
    request(KEY(1, 0), start_us + 12345, 0);
    request(KEY(1, 1), 0, 0);
    run_for(RW_SECOND);
    expect_answer(0, KEY(1, 1), start_us);
    expect_answer(1, KEY(1, 0), start_us + 12345);
    ck_assert(answers.count == 2 && !answers.items[1].repeats);
    request(KEY(1, 0), start_us + 12345, 0); /* the answer was lost */
    run_for(0);
    expect_answer(2, KEY(1, 0), caller_us());
    tear_down();
}

TEST(a_newer_key_replaces_an_older_and_an_older_changes_nothing) {
    set_up();
    int64_t start_us = caller_us();
    request(KEY(1, 0), start_us + 10, 0);
    request(KEY(3, 0), start_us + 30, 0);
    request(KEY(2, 0), start_us + 20, 0);
    cancel(KEY(2, 0));
    request(KEY(1, 1), start_us + 10, RW_MS);
    cancel(KEY(1, 1));
    cancel(KEY(1, 99));
    run_for(RW_SECOND);
    request(KEY(2, 0), start_us + 20, 0);
    run_for(RW_SECOND);
    expect_answer(0, KEY(3, 0), start_us + 30);
    ck_assert_uint_eq(answers.count, 1);
    tear_down();
}

TEST(equal_deadlines_fire_together_in_order_whatever_their_time_in_transit) {
    set_up();
    int64_t due_us = caller_us() + RW_SECOND;
    const int64_t transits_us[] = {9000, 300, 40, 5000};
    for (size_t i = 0; i < RW_COUNT_OF(transits_us); i++) {
        transit_us = transits_us[i];
        request(KEY(1, 9 - i), due_us, 0);
        run_for(10 * RW_MS);
    }
    run_for(RW_SECOND);
    int64_t at_us = answers.items[0].at_us;
    ck_assert(at_us >= due_us && at_us < due_us + 50);
    for (size_t i = 0; i < RW_COUNT_OF(transits_us); i++)
        expect_answer(i, KEY(1, 9 - i), at_us);
    tear_down();
}

TEST(a_caller_with_a_slow_clock_is_not_answered_early) {
    set_up();
    for (int i = 0; i < 5000; i++) {
        fake->port.now_us += 20 * RW_MS;
        skew_us -= 2; /* 100 parts in a million */
        request(KEY(1, 1), RW_NEVER, 0);
    }
    int64_t due_us = caller_us() + RW_MS;
    request(KEY(1, 0), due_us, 0);
    run_for(RW_SECOND);
    expect_answer(0, KEY(1, 0), due_us);
    tear_down();
}

TEST(a_repeat_keeps_its_phase_and_skips_what_a_stall_missed) {
    set_up();
    int64_t start_us = caller_us();
    request(KEY(1, 0), start_us, 100 * RW_MS);
    for (size_t n = 0; n < 10; n++) {
        fake->port.now_us += 37 * RW_MS; /* each firing is handled late */
        run_for(62 * RW_MS);
        fake->port.now_us += RW_MS;
        expect_answer(n, KEY(1, 0), start_us + ((int64_t)n * 100 + 37) * RW_MS);
    }
    fake->port.now_us += 550 * RW_MS;
    run_for(60 * RW_MS);
    expect_answer(10, KEY(1, 0), start_us + 1550 * RW_MS);
    expect_answer(11, KEY(1, 0), start_us + 1600 * RW_MS);
    ck_assert(answers.count == 12 && answers.items[11].repeats);
    tear_down();
}

TEST(deadlines_hold_when_the_timer_restarts_halfway_through_a_period) {
    set_up();
    int64_t start_us = caller_us();
    for (int life = 0; life < 2; life++) {
        rw_timer_core.destroy(core);
        core = rw_timer_core.create(&fake->port, NULL);
        answers.count = 0;
        request(KEY(1, 0), start_us + RW_SECOND, RW_SECOND);
        request(KEY(1, 1), start_us + 4500 * RW_MS, 0);
        run_for(2500 * RW_MS);
        /* The next timer's clock has nothing to do with this one's. */
        fake->port.now_us += 5555 * RW_SECOND;
        skew_us -= 5555 * RW_SECOND;
    }
    expect_answer(0, KEY(1, 0), start_us + 3 * RW_SECOND);
    expect_answer(2, KEY(1, 1), start_us + 4500 * RW_MS);
    tear_down();
}

TEST(a_job_waits_its_time_when_uptime_passes_32_bits_of_milliseconds) {
    for (int bits = 31; bits <= 32; bits++) {
        set_up();
        skew_us = 0;
        fake->port.now_us = (INT64_C(1) << bits) * RW_MS - 60 * RW_SECOND;
        int64_t due_us = caller_us() + 120 * RW_SECOND;
        request(KEY(1, 0), due_us, 0);
        run_for(200 * RW_SECOND);
        expect_answer(0, KEY(1, 0), due_us);
        tear_down();
    }
}

TEST(a_crowd_of_jobs_is_answered_over_several_steps_and_survives_a_full_queue) {
    const size_t crowd = 5000;
    set_up();
    for (size_t i = 0; i < crowd; i++)
        request(KEY(1, i), caller_us() + RW_SECOND, 0);
    run_for(RW_SECOND - 1);
    fake->port.now_us++;
    ck_assert_int_le(step(), fake->port.now_us);
    ck_assert(answers.count > 0 && answers.count < crowd / 2);
    fake->full = true;
    run_for(20 * RW_MS);
    fake->full = false;
    run_for(20 * RW_MS);
    ck_assert_uint_eq(answers.count, crowd);
    for (size_t i = 0; i < crowd; i++)
        ck_assert_uint_eq(answers.items[i].key, KEY(1, i));
    tear_down();
}

TEST(a_caller_that_leaves_loses_its_jobs) {
    set_up();
    request(KEY(1, 0), caller_us() + RW_MS, RW_MS);
    rw_member member = fake_port_leave(fake, HOST);
    rw_timer_core.peer(core, &member, RW_PEER_LEFT);
    fake_port_join(fake, HOST, RW_SERVICE_ROOM);
    run_for(RW_SECOND);
    ck_assert_uint_eq(answers.count, 0);
    tear_down();
}

TEST(bad_requests_are_refused_and_extreme_times_are_safe) {
    set_up();
    request_bytes(KEY(1, 0), rw_bytes_of_text("\xff"));
    request(KEY(0, 1), 0, 0);
    request(KEY(1, RW_CALLS_MAX), 0, 0);
    request(KEY(1, 2), 0, -1);
    request(KEY(1, 3), 0, 1);
    request(KEY(1, 4), INT64_MAX, INT64_MAX);
    request(KEY(1, 5), INT64_MIN, 0);
    run_for(RW_SECOND);
    ck_assert(answers.count == 1 && answers.items[0].key == KEY(1, 5));
    tear_down();
}

TEST(a_stopping_timer_serves_until_its_jobs_have_moved) {
    set_up();
    fake_port_join(fake, OTHER_TIMER, RW_SERVICE_TIMER);
    request(KEY(1, 0), caller_us(), 50 * RW_MS);
    fake->members.items[0].draining = true;
    ck_assert(!rw_timer_core.drain(core));
    cancel(KEY(1, 0));
    ck_assert(rw_timer_core.drain(core));
    tear_down();
}

TEST(a_timer_that_has_drained_sleeps_while_its_last_messages_leave) {
    set_up();
    ck_assert(rw_timer_core.drain(core));
    fake->port.now_us += 2 * RW_SECOND;
    ck_assert_int_gt(rw_timer_core.step(core), fake->port.now_us);
    tear_down();
}

TEST(a_sleeping_room_is_woken_when_due_with_few_reads) {
    set_up();
    RW_PUSH(sleepers, (sleeper){.due_ms = utc_ms() + 4321});
    run_for(10 * RW_SECOND);
    ck_assert_int_eq(sleepers.items[0].wakes, 1);
    ck_assert_int_eq(sleepers.items[0].woken_ms, sleepers.items[0].due_ms);
    ck_assert_int_le(reads, 13);
    tear_down();
}

TEST(news_of_a_sleeper_or_a_step_of_the_clock_does_not_wait_for_the_next_poll) {
    set_up();
    run_for(100 * RW_MS);
    RwBus__Sleeping news = RW_BUS__SLEEPING__INIT;
    news.due_utc_ms = utc_ms() + 50;
    RW_PUSH(sleepers, (sleeper){.due_ms = news.due_utc_ms});
    RW_PUSH(sleepers, (sleeper){.due_ms = utc_ms() + 8 * 3600 * 1000});
    deliver(RW_BUS__MESSAGE__BODY_SLEEPING, &news);
    run_for(100 * RW_MS);
    ck_assert_int_eq(sleepers.items[0].woken_ms, news.due_utc_ms);
    fake->port.utc_offset_us += 8 * 3600 * RW_SECOND;
    run_for(0);
    ck_assert_int_eq(sleepers.items[1].wakes, 1);
    tear_down();
}

TEST(a_wake_is_repeated_until_the_claim_and_waits_out_a_store_outage) {
    set_up();
    RW_PUSH(sleepers, (sleeper){.due_ms = utc_ms(), .stuck = true});
    store_fails = true;
    run_for(2 * RW_SECOND);
    ck_assert(sleepers.items[0].wakes == 0 && reads <= 5);
    store_fails = false;
    run_for(2 * RW_SECOND);
    ck_assert_int_eq(sleepers.items[0].wakes, 4);
    tear_down();
}

TEST(a_backlog_drains_quickly_past_stuck_rooms_and_those_of_another_timer) {
    set_up();
    fake_port_join(fake, OTHER_TIMER, RW_SERVICE_TIMER);
    fake_port_join(fake, OTHER_HOST, RW_SERVICE_ROOM);
    for (int i = 0; i < SLEEPERS_MAX; i++)
        RW_PUSH(sleepers, (sleeper){.due_ms = utc_ms() - RW_MS, .stuck = i < 600});
    run_for(450 * RW_MS);
    RW_EACH (room, sleepers) {
        uint64_t hash = rw_bytes_hash(rw_bytes_of_text(name_of(room)));
        bool ours = rw_port_pick(&fake->port, RW_SERVICE_TIMER, hash) == fake->port.self;
        ck_assert_int_eq(room->wakes, ours);
    }
    tear_down();
}
