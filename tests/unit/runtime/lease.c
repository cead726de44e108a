#include "runtime/members.h"
#include "store/scripts.h"
#include "support/redis.h"
#include "support/test.h"

static const char *renew(const char *instance, int64_t now_ms) {
    test_redis_set_time(now_ms);
    return test_redis_run(&rw_script_lease_renew, "%s room 127.0.0.1:1 0 3000", instance);
}

static bool listed(const char *instance) {
    return !strcmp(test_redis_run(NULL, "HEXISTS rw:members %s", instance), "1");
}

TEST(a_lease_runs_out_and_is_taken_again_as_a_new_incarnation) {
    test_redis_start();
    ck_assert_str_eq(renew("a", 10000), "[10000000 0 [[a room 127.0.0.1:1 0 10000]]]");
    for (int64_t now_ms = 10000; now_ms <= 13000; now_ms += 500) {
        ck_assert(listed("a"));
        renew("b", now_ms);
    }
    ck_assert_str_eq(renew("a", 13100),
                     "[13100000 0 [[b room 127.0.0.1:1 0 10000] [a room 127.0.0.1:1 0 13100]]]");
    test_redis_stop();
}

TEST(after_a_silence_every_lease_gets_a_whole_period) {
    test_redis_start();
    renew("a", 10000);
    for (int64_t now_ms = 60000; now_ms <= 63000; now_ms += 500) {
        ck_assert(listed("a"));
        renew("b", now_ms);
    }
    ck_assert(!listed("a"));
    test_redis_stop();
}

TEST(renewal_survives_a_full_redis_and_a_damaged_entry) {
    test_redis_start();
    test_redis_run(NULL, "HSET rw:members x {");
    test_redis_run(NULL, "HSET rw:clock skipped_ms 7");
    test_redis_run(NULL, "CONFIG SET maxmemory 1");
    ck_assert_ptr_nonnull(strstr(test_redis_run(NULL, "SET k v"), "OOM"));
    ck_assert_str_eq(renew("a", 10000), "[10000000 7 [[a room 127.0.0.1:1 0 10000]]]");
    ck_assert_str_eq(test_redis_run(&rw_script_lease_release, "a"), "1");
    test_redis_stop();
}

TEST(the_clock_offset_ignores_slow_round_trips_and_follows_steps) {
    int64_t offset_us = rw_lease_settle_offset(0, 1000200, 0, 200);
    ck_assert_int_eq(offset_us, 1000000);
    ck_assert_int_eq(rw_lease_settle_offset(offset_us, 1500100, 500000, 1400000), offset_us);
    ck_assert_int_eq(rw_lease_settle_offset(offset_us, 1501100, 500000, 500200), offset_us);
    ck_assert_int_eq(rw_lease_settle_offset(offset_us, 1510100, 500000, 500200), 1009900);
}

TEST(a_slow_round_trip_never_makes_a_step_larger_than_it_was) {
    /* Redis steps 2 s on and its answer takes 1 s, or the request does. Then the same, back. */
    ck_assert_int_eq(rw_lease_settle_offset(9000000, 11000000, 0, 1000000), 10000000);
    ck_assert_int_eq(rw_lease_settle_offset(9000000, 12000000, 0, 1000000), 11000000);
    ck_assert_int_eq(rw_lease_settle_offset(9000000, 7000000, 0, 1000000), 7000000);
    ck_assert_int_eq(rw_lease_settle_offset(9000000, 8000000, 0, 1000000), 8000000);
}

/* Returns the changes as a letter and an id each. This process is 1. */
static const char *update(rw_members *members, const rw_lease_holder *holders, size_t count) {
    static char text[32];
    char *at = text;
    if (rw_members_update(members, 1, holders, count))
        *at++ = '!';
    RW_EACH (change, members->changes) {
        *at++ = "JDLG"[change->event];
        *at++ = (char)('0' + change->holder.member.id);
    }
    *at = 0;
    return text;
}

TEST(the_list_of_members_tells_each_change_once) {
    rw_members members = {0};
    rw_lease_holder holders[] = {{{1}}, {{2}}, {{3, .draining = true}}};
    ck_assert_str_eq(update(&members, holders, 3), "J1J2J3D3");
    ck_assert_str_eq(update(&members, holders, 3), "");
    holders[1].incarnation++;
    ck_assert_str_eq(update(&members, holders, 3), "G2");
    holders[0].incarnation++;
    ck_assert_str_eq(update(&members, holders, 3), "!G2G3");
    holders[1].member.draining = true;
    ck_assert_str_eq(update(&members, holders, 2), "L3D2");
    ck_assert_uint_eq(members.list.count, 2);
    rw_members_free(&members);
}

TEST(a_lease_tells_the_others_of_a_process_at_capacity) {
    test_redis_start();
    test_redis_set_time(10000);
    test_redis_run(&rw_script_lease_renew, "a room 127.0.0.1:1 0 3000 1");
    /* After a silence, which writes the lease again. */
    renew("b", 60000);
    ck_assert_ptr_nonnull(strstr(renew("b", 60100), "[a room 127.0.0.1:1 0 10000 1]"));
    renew("a", 60200);
    ck_assert_ptr_nonnull(strstr(renew("b", 60300), "[a room 127.0.0.1:1 0 10000]"));
    test_redis_stop();
}
