#include "games.h"

static client *start(const char *room) {
    start_game(room);
    return client_join("ann");
}

static int64_t rings(void) {
    return rig_value(rig_object("board"), "rings").integer;
}

static int64_t left_ms(client *c, const char *name) {
    SEND(c, "left", TEXT(name));
    rig_flush(1);
    return client_last_reply(c).integer;
}

static void schedule_twenty_for_one_moment(client *c) {
    for (int n = 0; n < 20; n++)
        SEND(c, "once", TEXT(""), INT(2000), INT(n));
    rig_run(1500);
}

static void expect_twenty_in_order(const client *c) {
    ck_assert_uint_eq(c->events.count, 20);
    for (int n = 0; n < 20; n++)
        ck_assert_int_eq(c->events.items[n], n);
}

/* The timer's answers are cut in two by a flush, as when they fill more than one envelope. */
static void fire_in_two_flushes(void) {
    size_t seen = 0;
    RW_EACH (call, rig.calls)
        if (call->service == RW_SERVICE_TIMER && !call->period_us && ++seen > 10)
            call->due_us += 50 * RW_MS;
    rig_run(1000);
}

TEST(equal_deadlines_fire_in_the_order_scheduled) {
    client *c = start("");
    schedule_twenty_for_one_moment(c);
    fire_in_two_flushes();
    expect_twenty_in_order(c);
    rig_stop();
}

TEST(equal_deadlines_keep_their_order_through_a_takeover) {
    client *c = start("");
    schedule_twenty_for_one_moment(c);
    rig_restart(0);
    client_rejoin(c);
    fire_in_two_flushes();
    expect_twenty_in_order(c);
    rig_stop();
}

TEST(equal_deadlines_keep_their_order_through_a_clock_step) {
    client *c = start("");
    schedule_twenty_for_one_moment(c);
    rig.fake->port.utc_offset_us += RW_SECOND;
    rig_run(1);
    fire_in_two_flushes();
    expect_twenty_in_order(c);
    rig_stop();
}

TEST(a_repeating_job_keeps_its_phase_when_the_process_is_slow) {
    client *c = start("");
    SEND(c, "every", INT(100));
    rig_flush(1);
    int64_t start_ms = rig_scene()->time_ms;
    while (rings() < 20) {
        rig_stall(29);
        rig_run(1);
    }
    ck_assert_int_eq(rw_jobs_named(rig_scene(), "beat")->def.due_ms, start_ms + 2100);
    for (size_t n = 0; n < 20; n++)
        ck_assert_int_eq((int64_t)c->event_ms.items[n], start_ms + 100 * (int64_t)(n + 1));
    rig_stop();
}

TEST(a_period_shorter_than_the_flush_keeps_its_rate) {
    client *c = start("flush: 250ms");
    SEND(c, "every", INT(10));
    rig_flush(1 + 8);
    ck_assert_int_eq(rings(), 200);
    rig_stop();
}

TEST(a_job_that_just_misses_its_flush_loses_no_firing) {
    client *c = start("");
    SEND(c, "every", INT(50));
    rig_flush(1);
    RW_EACH (call, rig.calls)
        if (call->service == RW_SERVICE_TIMER && !call->period_us)
            call->due_us += RW_MS;
    rig_flush(10);
    ck_assert_int_eq(rings(), 10);
    rig_stop();
}

TEST(a_stall_skips_flushes_and_firings_without_a_burst) {
    client *c = start("");
    SEND(c, "every", INT(100));
    rig_flush(1);
    uint64_t tick = rig_scene()->tick;
    rig_stall(5010);
    rig_run(1);
    ck_assert_uint_eq(rig_scene()->tick, tick + 1);
    ck_assert_int_eq(rings(), 1);
    ck_assert_int_eq(left_ms(c, "beat"), 50);
    rig_stop();
}

TEST(named_jobs_are_replaced_moved_and_cancelled) {
    client *c = start("");
    SEND(c, "once", TEXT("a"), INT(200), INT(1));
    SEND(c, "once", TEXT("a"), INT(400), INT(2));
    SEND(c, "once", TEXT("b"), INT(100), INT(3));
    SEND(c, "once", TEXT("c"), INT(100), INT(4));
    SEND(c, "move", TEXT("b"), INT(600));
    SEND(c, "cancel", TEXT("c"));
    ck_assert_int_eq(left_ms(c, "a"), 400);
    ck_assert_int_eq(left_ms(c, "b"), 550);
    ck_assert_int_eq(left_ms(c, "c"), -1);
    rig_run(1000);
    ck_assert_uint_eq(c->events.count, 2);
    ck_assert_int_eq(c->events.items[0], 2);
    ck_assert_int_eq(c->events.items[1], 3);
    rig_stop();
}

TEST(a_job_that_is_moved_after_it_arrived_waits) {
    client *c = start("");
    SEND(c, "once", TEXT("a"), INT(10));
    rig_flush(1);
    rig_run(20);
    SEND(c, "move", TEXT("a"), INT(500));
    rig_flush(10);
    ck_assert_int_eq(rings(), 0);
    rig_flush(1);
    ck_assert_int_eq(rings(), 1);
    rig_stop();
}

TEST(declaring_a_repeating_job_again_keeps_its_deadline) {
    client *c = start("");
    for (int i = 0; i <= 20; i++) {
        SEND(c, "every", INT(200));
        rig_flush(1);
    }
    rig_flush(1);
    ck_assert_int_eq(rings(), 5);
    rig_stop();
}

TEST(a_job_waits_its_time_while_uptime_passes_32_bits) {
    for (int bits = 31; bits <= 32; bits++) {
        start_game("flush: 1s");
        rig.fake->port.now_us = ((INT64_C(1) << bits) - 60000) * RW_MS;
        client *c = client_join("ann");
        SEND(c, "once", TEXT("a"), INT(120000));
        rig_flush(1);
        rig_stall(119000);
        rig_run(999);
        ck_assert_int_eq(rings(), 0);
        rig_run(1);
        ck_assert_int_eq(rings(), 1);
        rig_stop();
    }
}

TEST(hibernation_pauses_room_time_and_not_utc) {
    client *c = start("persistent: true");
    SEND(c, "once", TEXT("room"), INT(10000));
    SEND(c, "utc", TEXT("utc"), INT(HOUR_MS));
    client_leave(c);
    rig_flush(1);
    int64_t due_ms = rig_scene()->utc_ms + HOUR_MS;
    rig_run(1500);
    ck_assert(rig.redis.asleep && !rig_hosted());
    ck_assert_int_eq(rig.redis.wake_ms, due_ms);

    rig_stall(2 * HOUR_MS);
    rig_wake();
    rig_wake();
    rig_run(1500);
    ck_assert(rig.redis.asleep);
    ck_assert_int_eq(rig.redis.wake_ms, 0);
    c = client_join("ann");
    ck_assert_int_eq(rings(), 1);
    ck_assert_int_gt(left_ms(c, "room"), 7500);
    rig_stop();
}

TEST(a_takeover_moves_no_deadline_and_fires_what_came_due_once) {
    client *c = start("");
    SEND(c, "once", TEXT("late"), INT(10000));
    SEND(c, "once", TEXT("missed"), INT(2000));
    SEND(c, "utc", TEXT("missed too"), INT(2000));
    rig_flush(1);
    int64_t due_utc_ms = rig_scene()->utc_ms + 10000;
    rig_run(1500);
    rig_restart(3000);
    client_rejoin(c);
    int64_t remaining_ms = left_ms(c, "late");
    ck_assert_int_eq(rig_scene()->utc_ms + remaining_ms, due_utc_ms);
    ck_assert_int_eq(rings(), 2);
    rig_stop();
}

TEST(a_step_of_utc_moves_only_utc_jobs) {
    client *c = start("");
    SEND(c, "once", TEXT("room"), INT(HOUR_MS));
    SEND(c, "utc", TEXT("utc"), INT(HOUR_MS));
    rig_flush(1);
    rig.fake->port.utc_offset_us += 2 * HOUR_MS * RW_MS;
    ck_assert_int_eq(left_ms(c, "room"), HOUR_MS - 50);
    ck_assert_int_eq(rings(), 1);
    rig_stop();
}

TEST(utc_stepping_back_under_an_arrived_job_leaves_room_time_alone) {
    client *c = start("");
    SEND(c, "utc", TEXT("utc"), INT(10));
    rig_flush(1);
    int64_t time_ms = rig_scene()->time_ms;
    rig_run(20);
    rig.fake->port.utc_offset_us -= HOUR_MS * RW_MS;
    rig_flush(1);
    ck_assert_int_eq(rig_scene()->time_ms, time_ms + 50);
    ck_assert_int_eq(rings(), 0);
    rig_stall(HOUR_MS);
    rig_flush(2);
    ck_assert_int_eq(rings(), 1);
    rig_stop();
}

TEST(a_takeover_does_not_count_a_step_of_utc_as_room_time) {
    client *c = start("");
    SEND(c, "once", TEXT("room"), INT(60000));
    rig_run(2000);
    rig.held = &rw_script_room_checkpoint;
    SEND_DURABLE(c, "count", 1);
    rig_flush(1);
    rig.fake->port.utc_offset_us += HOUR_MS * RW_MS;
    rig_run(1);
    rig.held = NULL;
    rig_run(500);
    rig_restart(0);
    client_rejoin(c);
    ck_assert_int_gt(left_ms(c, "room"), 55000);
    rig_stop();
}

static void hear_of_skip(int64_t ms) {
    rig.fake->port.utc_offset_us += ms * RW_MS;
    rig.fake->port.skipped_us += ms * RW_MS;
}

TEST(the_test_clock_moves_both_kinds_of_job) {
    client *c = start("");
    SEND(c, "once", TEXT("room"), INT(8 * HOUR_MS));
    SEND(c, "utc", TEXT("utc"), INT(8 * HOUR_MS));
    SEND(c, "once", TEXT("later"), INT(9 * HOUR_MS));
    rig_flush(1);
    hear_of_skip(8 * HOUR_MS);
    ck_assert_int_eq(left_ms(c, "later"), HOUR_MS - 50);
    ck_assert_int_eq(rings(), 2);
    rig_stop();
}

static void sleep_with_both_kinds_of_job(void) {
    client *c = start("persistent: true");
    SEND(c, "once", TEXT("room"), INT(60000));
    SEND(c, "utc", TEXT("utc"), INT(HOUR_MS));
    client_leave(c);
    rig_run(1600);
    ck_assert(rig.redis.asleep && !rig_hosted());
}

static void expect_only_the_utc_job_to_have_run(void) {
    rig_run(500);
    client *c = client_join("ann");
    ck_assert_int_eq(rings(), 1);
    ck_assert_int_gt(left_ms(c, "room"), 55000);
}

TEST(the_test_clock_spares_a_room_that_is_woken_before_its_process_hears_of_the_skip) {
    sleep_with_both_kinds_of_job();
    rig.skipped_ms = 8 * HOUR_MS;
    rig_wake();
    rig_run(100);
    hear_of_skip(8 * HOUR_MS);
    expect_only_the_utc_job_to_have_run();
    rig_stop();
}

TEST(the_test_clock_spares_a_room_that_starts_in_the_turn_in_which_the_skip_is_heard_of) {
    sleep_with_both_kinds_of_job();
    rig_wake();
    hear_of_skip(8 * HOUR_MS);
    rig_serve_redis();
    ck_assert_int_eq(rig_hosted()->phase, RW_RUNNING);
    expect_only_the_utc_job_to_have_run();
    rig_stop();
}

TEST(without_a_timer_a_room_runs_its_own_flushes_and_jobs) {
    client *c = start("");
    SEND(c, "every", INT(100));
    rig_flush(1);
    rig.silent[RW_SERVICE_TIMER] = true;
    rig_run(500);
    ck_assert(rig.host->env.degraded);
    int64_t before = rings();
    for (int i = 0; i < 20; i++) {
        uint64_t tick = rig_scene()->tick;
        rig_run(50);
        ck_assert_uint_eq(rig_scene()->tick, tick + 1);
    }
    ck_assert_int_eq(rings(), before + 10);

    rig.silent[RW_SERVICE_TIMER] = false;
    rig_run(100);
    rig.host->env.counts = (rw_room_counts){0};
    rig_run(1000);
    ck_assert(!rig.host->env.degraded);
    ck_assert_uint_eq(rig.host->env.counts.flushes_from_timer, 20);
    ck_assert_uint_eq(rig.host->env.counts.jobs_from_timer, 10);
    rig_stop();
}

TEST(jobs_with_long_names_are_refused_before_they_fill_the_checkpoint) {
    client *c = start("");
    static char name[RW_TEXT_BYTES_MAX];
    memset(name, 'x', sizeof name - 1);
    for (int n = 0; n < 2100; n++) {
        memcpy(name, (char[]){(char)('A' + n % 50), (char)('A' + n / 50)}, 2);
        SEND(c, "once", TEXT(name), INT(HOUR_MS));
        if (n % 700 == 699)
            rig_flush(1);
    }
    ck_assert_int_eq(client_last_reply(c).outcome, OUTCOME(REJECTED));
    ck_assert_uint_gt(rig_scene()->jobs.rule_count, 2000);
    ck_assert_uint_le(rig_scene()->jobs.rule_bytes, RW_JOBS_BYTES_MAX);
    rig_stop();
}
