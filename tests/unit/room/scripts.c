/* The scripts that own and keep rooms, on a real Redis. */
#include "store/scripts.h"

#include "support/redis.h"
#include "support/test.h"

#define REDIS(...) test_redis_run(NULL, __VA_ARGS__)
#define CLAIM(...) test_redis_run(&rw_script_room_claim, __VA_ARGS__)
#define SAVE(...) test_redis_run(&rw_script_room_checkpoint, __VA_ARGS__)
#define CLOSE(...) test_redis_run(&rw_script_room_close, __VA_ARGS__)
#define SWEEP() test_redis_run(&rw_script_room_sweep, "all")

/* Processes p and q live, and p owns the room g/a in epoch 1. */
static void start(void) {
    test_redis_start();
    REDIS("HSET rw:members p 1 q 1");
    REDIS("HSET rw:games g pack");
    ck_assert_str_eq(CLAIM("g/a p spec CODE "), "[claimed 1 spec CODE pack  0]");
}

TEST(a_claim_names_what_stands_in_its_way) {
    start();
    ck_assert_str_eq(CLAIM("g/a q spec X "), "[owned p]");
    ck_assert_str_eq(CLAIM("g/b q  X "), "[absent]");
    ck_assert_str_eq(CLAIM("h/b q spec X "), "[no_game]");
    ck_assert_str_eq(CLAIM("g/b dead spec X "), "[no_lease]");
    ck_assert_str_eq(CLAIM("g/b q spec CODE "), "[invite_taken]");
    ck_assert_str_eq(REDIS("KEYS rw:room:*"), "[rw:room:g/a]");
    test_redis_stop();
}

TEST(a_process_claims_nothing_until_it_knows_what_the_test_clock_has_skipped) {
    start();
    test_redis_run(&rw_script_admin_clock, "5000");
    ck_assert_str_eq(CLAIM("g/b q spec X  4999"), "[clock_behind]");
    ck_assert_str_eq(REDIS("KEYS rw:room:*"), "[rw:room:g/a]");
    ck_assert_str_eq(CLAIM("g/b q spec X  5000"), "[claimed 2 spec X pack  0]");
    test_redis_stop();
}

TEST(an_old_checkpoint_that_arrives_after_a_newer_one_is_refused) {
    start();
    ck_assert_str_eq(SAVE("g/a 1 10 run pack new {}  "), "saved");
    ck_assert_str_eq(SAVE("g/a 1 9 run pack old {}  "), "stale");
    ck_assert_str_eq(SAVE("g/a 1 10 run pack new {}  "), "saved");
    ck_assert_str_eq(REDIS("HGET rw:room:g/a checkpoint"), "new");
    test_redis_stop();
}

TEST(a_dead_owners_room_is_swept_and_its_later_writes_are_fenced) {
    start();
    SAVE("g/a 1 1 run pack first {}  ");
    ck_assert_str_eq(SWEEP(), "[]");
    REDIS("HDEL rw:members p");
    ck_assert_str_eq(SWEEP(), "[g/a]");
    ck_assert_str_eq(CLAIM("g/a q  X "), "[claimed 2 spec CODE pack first 0]");
    ck_assert_str_eq(SWEEP(), "[]");
    ck_assert_str_eq(SAVE("g/a 1 99 sleep pack late {}  "), "fenced");
    ck_assert_str_eq(CLOSE("g/a 1 "), "fenced");
    ck_assert_str_eq(SAVE("g/a 2 1 run pack second {}  "), "saved");
    ck_assert_str_eq(REDIS("SMEMBERS rw:owners"), "[q]");
    test_redis_stop();
}

TEST(a_room_that_is_handed_over_is_swept_while_its_owner_lives) {
    start();
    for (int copy = 0; copy < 2; copy++)
        ck_assert_str_eq(SAVE("g/a 1 1 hand_over pack last {}  "), "saved");
    ck_assert_str_eq(SWEEP(), "[g/a]");
    ck_assert_str_eq(CLAIM("g/a q  X "), "[claimed 2 spec CODE pack last 0]");
    ck_assert_str_eq(SWEEP(), "[]");
    test_redis_stop();
}

TEST(a_hibernating_room_has_a_deadline_and_no_owner_until_it_is_claimed) {
    start();
    SAVE("g/a 1 1 sleep pack last {}  1800000000123");
    REDIS("HDEL rw:members p");
    ck_assert_str_eq(SWEEP(), "[]");
    ck_assert_str_eq(REDIS("ZSCORE rw:deadlines g/a"), "1800000000123");
    ck_assert_str_eq(CLAIM("g/a q  X "), "[claimed 2 spec CODE pack last 0]");
    ck_assert_str_eq(REDIS("ZCARD rw:deadlines"), "0");
    test_redis_stop();
}

TEST(closing_leaves_nothing_of_a_room_and_its_epoch_never_returns) {
    start();
    SAVE("g/a 1 1 run pack last {}  ");
    for (int copy = 0; copy < 2; copy++)
        ck_assert_str_eq(CLOSE("g/a 1 "), "closed");
    ck_assert_str_eq(SAVE("g/a 1 2 run pack late {}  "), "fenced");
    ck_assert_str_eq(REDIS("EXISTS rw:room:g/a rw:rooms:g rw:invites rw:owners rw:owned:p"), "0");
    ck_assert_str_eq(CLAIM("g/a q other X "), "[claimed 2 other X pack  0]");
    test_redis_stop();
}

/* The owner dies, and the other of p and q tries to adopt the room. */
static const char *crash(int turn, const char *alone) {
    REDIS("DEL rw:members");
    REDIS("HSET rw:members %s 1", turn % 2 ? "p" : "q");
    return CLAIM("g/a %s  X %s", turn % 2 ? "p" : "q", alone);
}

TEST(a_room_that_crashes_its_adopters_is_tried_alone_and_then_quarantined) {
    start();
    SAVE("g/a 1 1 run pack kept {}  ");
    crash(0, "");
    crash(1, "");
    ck_assert_str_eq(crash(2, ""), "[suspect]");
    ck_assert_str_eq(crash(2, "alone"), "[claimed 4 spec CODE pack kept 2]");
    crash(3, "alone");
    ck_assert_str_eq(crash(4, "alone"),
                     "[quarantined the last 4 processes to adopt it died at once]");
    ck_assert_str_eq(SWEEP(), "[]");
    ck_assert_str_eq(SAVE("g/a 5 1 run pack late {}  "), "fenced");
    ck_assert_str_eq(REDIS("HGET rw:room:g/a checkpoint"), "kept");
    test_redis_stop();
}

TEST(a_room_that_has_run_for_a_while_is_no_suspect) {
    start();
    for (int turn = 0; turn < 6; turn++) {
        crash(turn, "");
        ck_assert_str_eq(SAVE("g/a %d 1 run pack fine {} proven ", turn + 2), "saved");
    }
    test_redis_stop();
}
