/* The pools' scripts, and the timer's, on a redis-server that each test starts for itself. */
#include "store/scripts.h"

#include "support/redis.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

#define EXPECT(command, reply) ck_assert_str_eq(test_redis_run(NULL, command), reply)
/* room epoch serial prefab total quota; then for a new pool, kind and the most to prewarm */
#define EXPECT_NEW(words, reply)                                                                   \
    ck_assert_str_eq(test_redis_run(&rw_script_pool_grant, words), reply)
#define EXPECT_GRANT(words, reply) EXPECT_NEW(words " match 0", reply)
#define EXPECT_ARROWS(reply) EXPECT("HMGET rw:pool:g/arrow rooms granted active peak", reply)

static void start_with_two_rooms(void) {
    test_redis_start();
    test_redis_set_time(1000);
    EXPECT("HSET rw:room:g/a epoch 1 invite A number 0", "3");
    EXPECT("HSET rw:room:g/b epoch 2 invite B number 0", "3");
}

/* Words are divided by spaces, so `usage` has an underscore for each of its own. Its first line is
 * the serial and the kind; then for each pool: asking granted active peak acquired reused prefab.
 */
static void save(const char *room_and_epoch, const char *then, const char *usage) {
    static const char spaces[] = "ARGV[11] = ARGV[11]:gsub('_', ' ')\n";
    rw_buffer source = {0};
    rw_buffer_format(&source, "%s%s", spaces, strchr(rw_script_room_checkpoint.source, '\n'));
    const rw_script script = {"room_checkpoint", (const char *)source.data};
    ck_assert_str_eq(
        test_redis_run(&script, "%s 1 %s pack state {}   %s", room_and_epoch, then, usage),
        "saved");
    rw_buffer_free(&source);
}

static void play_a_match(unsigned peak) {
    char usage[64];
    snprintf(usage, sizeof usage, "1_match\n0_0_0_%u_0_0_arrow\n", peak);
    EXPECT("HSET rw:room:g/past epoch 9 number 0", "2");
    save("g/past 9", "run", usage);
    ck_assert_str_eq(test_redis_run(&rw_script_room_close, "g/past 9 "), "closed");
}

TEST(a_grant_is_a_total_that_repeats_and_late_copies_do_not_change) {
    start_with_two_rooms();
    EXPECT_GRANT("g/a 1 9 arrow 16 0", "[16 0]");
    EXPECT_GRANT("g/a 1 10 arrow 32 0", "[32 0]");
    EXPECT_GRANT("g/a 1 10 arrow 32 0", "[32 0]");
    EXPECT_GRANT("g/a 1 9 arrow 16 0", "[16 0]");
    EXPECT_GRANT("g/b 2 1 arrow 4294967295 0", "[4294967295 0]");
    EXPECT_ARROWS("[2 4294967327 0 0]");
    test_redis_stop();
}

TEST(what_one_room_gives_up_another_may_have_only_after_the_checkpoint) {
    start_with_two_rooms();
    EXPECT_GRANT("g/a 1 1 arrow 70 100", "[70 0]");
    EXPECT_GRANT("g/b 2 1 arrow 70 100", "[30 1]");
    EXPECT_GRANT("g/a 1 2 arrow 40 100", "[40 1]");
    EXPECT_GRANT("g/b 2 2 arrow 70 100", "[30 1]");
    save("g/a 1", "run", "2_match\n0_40_5_33_90_50_arrow\n");
    EXPECT_GRANT("g/b 2 3 arrow 70 100", "[60 1]");
    EXPECT_ARROWS("[2 100 5 33]");
    test_redis_set_time(61001);
    EXPECT_GRANT("g/a 1 3 arrow 40 100", "[40 0]");
    test_redis_stop();
}

TEST(a_checkpoint_leaves_alone_a_grant_that_its_room_has_yet_to_hear_of) {
    start_with_two_rooms();
    EXPECT_GRANT("g/a 1 5 arrow 64 0", "[64 0]");
    save("g/a 1", "run", "5_match\n1_8_8_8_8_0_arrow\n");
    EXPECT_ARROWS("[1 64 8 8]");
    save("g/a 1", "run", "4_match\n0_8_7_8_8_0_arrow\n");
    EXPECT_ARROWS("[1 64 7 8]");
    save("g/a 1", "run", "4_match\n");
    EXPECT_ARROWS("[1 64 7 8]");
    test_redis_stop();
}

TEST(the_first_checkpoint_after_a_rollback_returns_the_grants_that_were_lost) {
    start_with_two_rooms();
    EXPECT_GRANT("g/a 1 50 arrow 64 0", "[64 0]");
    EXPECT_GRANT("g/a 1 51 spark 16 0", "[16 0]");
    EXPECT_GRANT("g/a 1 52 dropped 16 0", "[16 0]");
    EXPECT("HSET rw:room:g/a epoch 3", "0");
    EXPECT_GRANT("g/a 1 53 arrow 99 0", "fenced");
    EXPECT_GRANT("g/a 3 1 arrow 8 0", "[8 0]");
    save("g/a 3", "run", "1_match\n0_8_2_3_4_1_arrow\n0_0_0_0_0_0_spark\n");
    EXPECT_ARROWS("[1 8 2 3]");
    EXPECT("HMGET rw:pool:g/spark rooms granted", "[1 0]");
    EXPECT("HMGET rw:pool:g/dropped rooms granted", "[0 0]");
    EXPECT("HEXISTS rw:grants:g/a dropped:granted", "0");
    test_redis_stop();
}

TEST(a_late_request_takes_nothing_back_from_a_checkpoint_or_for_a_sleeping_room) {
    start_with_two_rooms();
    EXPECT_GRANT("g/a 1 1 arrow 64 0", "[64 0]");
    save("g/a 1", "run", "2_match\n0_8_3_3_3_0_arrow\n");
    EXPECT_GRANT("g/a 1 2 arrow 64 0", "[8 0]");
    save("g/a 1", "sleep", "2_match\n0_3_3_3_3_0_arrow\n");
    EXPECT_GRANT("g/a 1 3 arrow 64 0", "fenced");
    EXPECT_ARROWS("[1 3 3 3]");
    test_redis_stop();
}

TEST(a_lowered_quota_takes_nothing_away) {
    start_with_two_rooms();
    EXPECT_GRANT("g/a 1 1 arrow 70 100", "[70 0]");
    EXPECT_GRANT("g/a 1 2 arrow 80 10", "[70 1]");
    EXPECT_GRANT("g/b 2 1 arrow 5 10", "[0 1]");
    test_redis_stop();
}

TEST(only_the_current_owner_of_a_room_changes_its_grants) {
    start_with_two_rooms();
    EXPECT_GRANT("g/gone 1 1 arrow 8 0", "fenced");
    EXPECT_GRANT("g/a 2 1 arrow 8 0", "fenced");
    EXPECT("DBSIZE", "2");
    test_redis_stop();
}

TEST(a_room_that_ends_gives_every_slot_back_once) {
    start_with_two_rooms();
    EXPECT_GRANT("g/a 1 1 arrow 70 100", "[70 0]");
    EXPECT_GRANT("g/a 1 2 spark 0 0", "[0 0]");
    EXPECT_GRANT("g/b 2 1 arrow 10 100", "[10 0]");
    save("g/a 1", "run", "2_match\n0_70_9_40_500_460_arrow\n0_0_0_0_0_0_spark\n");
    for (int i = 0; i < 2; i++)
        ck_assert_str_eq(test_redis_run(&rw_script_room_close, "g/a 1 "), "closed");
    EXPECT_GRANT("g/a 1 3 arrow 70 100", "fenced");
    EXPECT_ARROWS("[1 10 0 40]");
    EXPECT("HMGET rw:pool:g/arrow acquired reused", "[500 460]");
    EXPECT("HMGET rw:pool:g/spark rooms granted", "[0 0]");
    EXPECT("EXISTS rw:grants:g/a", "0");
    test_redis_stop();
}

TEST(a_new_pool_is_sized_by_the_usual_peak_of_its_kind_and_not_by_an_outlier) {
    start_with_two_rooms();
    play_a_match(30);
    play_a_match(9000);
    play_a_match(27);
    EXPECT_NEW("g/a 1 1 arrow 4 0 lobby 1000", "[4 0]");
    EXPECT_NEW("g/a 1 2 arrow 4 0 match 25", "[25 0]");
    EXPECT_NEW("g/b 2 1 arrow 4 0 match 1000", "[40 0]");
    EXPECT_NEW("g/b 2 1 arrow 4 0 match 1000", "[40 0]");
    for (int i = 0; i < 9; i++)
        play_a_match(3);
    EXPECT("HGET rw:pool:g/arrow peaks:match", "[3,3,3,3,3,3,3,3,3]");
    test_redis_stop();
}

TEST(a_guess_takes_at_most_half_of_the_spare_quota_and_none_while_a_room_is_short) {
    start_with_two_rooms();
    play_a_match(9000);
    EXPECT_NEW("g/a 1 1 arrow 0 100 match 1000", "[50 0]");
    EXPECT_GRANT("g/a 1 2 arrow 200 100", "[100 1]");
    save("g/a 1", "run", "2_match\n0_10_0_0_0_0_arrow\n");
    EXPECT_NEW("g/b 2 1 arrow 2 100 match 1000", "[2 1]");
    test_redis_stop();
}

TEST(due_rooms_are_read_a_page_at_a_time_with_the_next_deadline) {
    const rw_script *due = &rw_script_deadlines_due;
    test_redis_start();
    ck_assert_str_eq(test_redis_run(due, "100 0 2"), "[[] nil]");
    EXPECT("ZADD rw:deadlines 10 g/a 20 g/b 30 g/c 1800000000123 g/d 9e18 g/e", "5");
    ck_assert_str_eq(test_redis_run(due, "9 0 2"), "[[] 10]");
    ck_assert_str_eq(test_redis_run(due, "30 0 2"), "[[g/a 10 g/b 20] 1800000000123]");
    ck_assert_str_eq(test_redis_run(due, "1800000000123 2 2"),
                     "[[g/c 30 g/d 1800000000123] 9007199254740992]");
    test_redis_stop();
}
