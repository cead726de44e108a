/* The scripts that keep recordings, on a real Redis. */
#include "store/scripts.h"
#include "support/redis.h"
#include "support/test.h"

#define COMMAND(...) test_redis_run(NULL, __VA_ARGS__)
#define FILE_OF(room, id) test_redis_run(&rw_script_admin_recordings, "file %s %s 1000", room, id)
#define NO_RECORDING "[no_recording]"

static int own_max = 100, all_max = 1000;

/* Under the pack "p", which is 4 bytes long. A recording is kept for 5 s. */
static const char *put(const char *room, int epoch, const char *began, int offset,
                       const char *bytes) {
    return test_redis_run(&rw_script_recording_write, "%s %d  %d %s k 0 9 %d %d 5000 %s p", room,
                          epoch, offset, bytes, own_max, all_max, began);
}

static void start(void) {
    test_redis_start();
    test_redis_set_time(1000);
    COMMAND("SET rw:pack:p PACK");
}

TEST(a_recording_spans_epochs_outlives_its_pack_and_takes_a_write_twice) {
    start();
    ck_assert_str_eq(put("g/a", 1, "created", 0, "ab"), "[written 1]");
    put("g/a", 1, "created", 2, "cd");
    put("g/a", 1, "created", 2, "cde");
    ck_assert_str_eq(put("g/a", 1, "created", 6, "x"), "[dropped]");
    COMMAND("DEL rw:pack:p");
    ck_assert_str_eq(put("g/a", 5, "restored", 0, "fg"), "[written 1]");
    ck_assert_str_eq(FILE_OF("g/a", ""), "[found [abcde fg] [p PACK]]");
    ck_assert_str_eq(test_redis_run(&rw_script_admin_recordings, "file g/a  10"),
                     "[found [fg] [p PACK]]");
    ck_assert_str_eq(COMMAND("HGET rw:recording_sums bytes"), "11");

    ck_assert_str_eq(put("g/a", 7, "created", 0, "new"), "[written 7]");
    ck_assert_str_eq(FILE_OF("g/a", ""), "[found [new] [p PACK]]");
    ck_assert_str_eq(FILE_OF("g/a", "1"), "[found [abcde fg] [p PACK]]");
    ck_assert_str_eq(FILE_OF("g/b", "1"), NO_RECORDING);
    /* Every key expires, and so is left out of backups. */
    ck_assert_ptr_nonnull(strstr(COMMAND("INFO keyspace"), "keys=7,expires=7"));
    test_redis_stop();
}

TEST(a_recording_loses_its_oldest_parts_past_its_size_or_64_parts) {
    start();
    own_max = 6;
    put("g/a", 1, "created", 0, "abc");
    put("g/a", 2, "restored", 0, "def");
    ck_assert_str_eq(FILE_OF("g/a", ""), "[found [abc def] [p PACK]]");
    put("g/a", 2, "restored", 3, "g");
    ck_assert_str_eq(FILE_OF("g/a", ""), "[found [defg] [p PACK]]");
    own_max = 100;
    for (int epoch = 3; epoch <= 65; epoch++)
        put("g/a", epoch, "restored", 0, "x");
    ck_assert_str_eq(COMMAND("EXISTS rw:recorded_part:2"), "1");
    put("g/a", 66, "restored", 0, "x");
    ck_assert_str_eq(COMMAND("EXISTS rw:recorded_part:2"), "0");
    ck_assert_str_eq(COMMAND("HGET rw:recording_sums bytes"), "68");
    test_redis_stop();
}

TEST(the_oldest_recordings_go_past_the_total_or_their_time_and_leave_nothing) {
    start();
    all_max = 10;
    put("g/a", 1, "created", 0, "abc");
    test_redis_set_time(2000);
    put("g/b", 2, "created", 0, "def");
    ck_assert_str_ne(FILE_OF("g/a", ""), NO_RECORDING);
    put("g/b", 2, "created", 3, "g");
    ck_assert_str_eq(FILE_OF("g/a", ""), NO_RECORDING);
    ck_assert_str_eq(put("g/a", 1, "created", 3, "d"), "[dropped]");
    test_redis_set_time(6999);
    ck_assert_str_ne(FILE_OF("g/b", ""), NO_RECORDING);
    test_redis_set_time(7000);
    ck_assert_str_eq(FILE_OF("g/b", ""), NO_RECORDING);
    ck_assert_str_eq(test_redis_run(&rw_script_admin_recordings, "list   9"), "[]");
    ck_assert_str_eq(put("g/c", 3, "created", 0, "too-large"), "[dropped]");
    ck_assert_str_eq(COMMAND("KEYS *"), "[rw:pack:p]");
    test_redis_stop();
}

TEST(no_more_than_10000_recordings_are_kept) {
    start();
    put("g/a", 1, "created", 0, "a");
    test_redis_run_with(
        NULL, (const char *[]){
                  "EVAL",
                  "for i = 1, 9998 do redis.call('ZADD', 'rw:recording_ends', 7000, 'x' .. i) end",
                  "0", NULL});
    test_redis_set_time(2000);
    put("g/b", 2, "created", 0, "b");
    ck_assert_str_ne(FILE_OF("g/a", ""), NO_RECORDING);
    put("g/c", 3, "created", 0, "c");
    ck_assert_str_eq(FILE_OF("g/a", ""), NO_RECORDING);
    test_redis_stop();
}
