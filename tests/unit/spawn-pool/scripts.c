/* The pools' scripts, and the timer's, on a redis-server that each test starts for itself. */
#include "store/scripts.h"

#include "support/test.h"

#include <hiredis/hiredis.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/roomwire-test-XXXXXX";
static char socket_path[sizeof folder + 16];
static pid_t server;
static redisContext *redis;
static rw_buffer shown;

static void start_redis(void) {
    strcpy(folder + sizeof folder - 7, "XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(socket_path, sizeof socket_path, "%s/redis", folder);
    server = fork();
    ck_assert_int_ge(server, 0);
    if (!server) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execlp("redis-server", "redis-server", "--port", "0", "--unixsocket", socket_path, "--dir",
               folder, "--save", "", "--logfile", "/dev/null", NULL);
        _exit(EXIT_FAILURE);
    }
    while ((redis = redisConnectUnix(socket_path))->err) {
        redisFree(redis);
        ck_assert_msg(waitpid(server, NULL, WNOHANG) == 0, "redis-server did not start");
        usleep(2000);
    }
}

static void stop_redis(void) {
    redisFree(redis);
    kill(server, SIGKILL);
    waitpid(server, NULL, 0);
    unlink(socket_path);
    rmdir(folder);
    rw_buffer_free(&shown);
}

static void show(const redisReply *reply) {
    if (reply->type == REDIS_REPLY_ARRAY) {
        rw_buffer_format(&shown, "[");
        for (size_t i = 0; i < reply->elements; i++) {
            rw_buffer_format(&shown, "%s", i ? " " : "");
            show(reply->element[i]);
        }
        rw_buffer_format(&shown, "]");
    } else if (reply->type == REDIS_REPLY_INTEGER) {
        rw_buffer_format(&shown, "%lld", reply->integer);
    } else {
        rw_buffer_format(&shown, "%s", reply->type == REDIS_REPLY_NIL ? "nil" : reply->str);
    }
}

/* Runs a script, or with NULL a command, on words that spaces divide. Returns the reply as text. */
static const char *run(const rw_script *script, const char *words) {
    const char *argv[16] = {"EVAL", script ? script->source : "", "0", ""};
    int argc = script ? 4 : 0;
    char *copy = strdup(words);
    for (char *rest = copy; rest;)
        argv[argc++] = strsep(&rest, " ");
    redisReply *reply = redisCommandArgv(redis, argc, argv, NULL);
    free(copy);
    ck_assert_ptr_nonnull(reply);
    shown.length = 0;
    show(reply);
    freeReplyObject(reply);
    return (const char *)shown.data;
}

#define EXPECT(command, reply) ck_assert_str_eq(run(NULL, command), reply)
/* room epoch serial prefab total quota active peak */
#define EXPECT_GRANT(words, reply) ck_assert_str_eq(run(&rw_script_pool_grant, words), reply)
#define EXPECT_ARROWS(reply) EXPECT("HMGET rw:pool:g/arrow rooms granted active peak", reply)

static void start_with_two_rooms(void) {
    start_redis();
    EXPECT("HSET rw:room:g/a epoch 1 invite A", "2");
    EXPECT("HSET rw:room:g/b epoch 2 invite B", "2");
}

TEST(a_grant_is_a_total_that_repeats_and_late_copies_do_not_change) {
    start_with_two_rooms();
    EXPECT_GRANT("g/a 1 9 arrow 16 0 3 5", "16");
    EXPECT_GRANT("g/a 1 10 arrow 32 0 20 20", "32");
    EXPECT_GRANT("g/a 1 10 arrow 32 0 20 20", "32");
    EXPECT_GRANT("g/a 1 9 arrow 16 0 3 5", "32");
    EXPECT_GRANT("g/b 2 1 arrow 4294967295 0 1 2", "4294967295");
    EXPECT_ARROWS("[2 4294967327 21 20]");
    EXPECT("HMGET rw:grants:g/a arrow:granted arrow:active arrow:peak", "[32 20 20]");
    stop_redis();
}

TEST(rooms_share_a_quota_and_what_one_gives_up_another_may_have) {
    start_with_two_rooms();
    EXPECT_GRANT("g/a 1 1 arrow 70 100 0 0", "70");
    EXPECT_GRANT("g/b 2 1 arrow 70 100 0 0", "30");
    EXPECT_GRANT("g/a 1 2 arrow 40 100 0 0", "40");
    EXPECT_GRANT("g/b 2 2 arrow 70 100 0 0", "60");
    EXPECT_ARROWS("[2 100 0 0]");
    stop_redis();
}

TEST(a_lowered_quota_takes_nothing_away) {
    start_with_two_rooms();
    EXPECT_GRANT("g/a 1 1 arrow 70 100 0 0", "70");
    EXPECT_GRANT("g/a 1 2 arrow 80 10 0 0", "70");
    EXPECT_GRANT("g/b 2 1 arrow 5 10 0 0", "0");
    EXPECT_GRANT("g/a 1 3 arrow 50 10 0 0", "50");
    stop_redis();
}

TEST(only_the_current_owner_of_a_room_changes_its_grants) {
    start_with_two_rooms();
    EXPECT_GRANT("g/gone 1 1 arrow 8 0 0 0", "fenced");
    EXPECT_GRANT("g/a 2 1 arrow 8 0 0 0", "fenced");
    EXPECT("DBSIZE", "2");
    EXPECT_GRANT("g/a 1 50 arrow 8 0 0 0", "8");
    EXPECT("HSET rw:room:g/a epoch 3", "0");
    EXPECT_GRANT("g/a 1 51 arrow 99 0 0 0", "fenced");
    EXPECT_GRANT("g/a 3 1 arrow 12 0 0 0", "12");
    EXPECT_ARROWS("[1 12 0 0]");
    stop_redis();
}

TEST(a_room_that_ends_gives_every_slot_back_once) {
    start_with_two_rooms();
    EXPECT_GRANT("g/a 1 1 arrow 70 100 9 40", "70");
    EXPECT_GRANT("g/a 1 2 spark 0 0 0 0", "0");
    EXPECT_GRANT("g/b 2 1 arrow 10 100 1 1", "10");
    for (int i = 0; i < 2; i++)
        ck_assert_str_eq(run(&rw_script_room_close, "g/a 1 "), "closed");
    EXPECT_GRANT("g/a 1 3 arrow 70 100 0 0", "fenced");
    EXPECT_ARROWS("[1 10 1 40]");
    EXPECT("HMGET rw:pool:g/spark rooms granted", "[0 0]");
    EXPECT("EXISTS rw:grants:g/a", "0");
    stop_redis();
}

TEST(due_rooms_are_read_a_page_at_a_time_with_the_next_deadline) {
    const rw_script *due = &rw_script_deadlines_due;
    start_redis();
    ck_assert_str_eq(run(due, "100 0 2"), "[[] nil]");
    EXPECT("ZADD rw:deadlines 10 g/a 20 g/b 30 g/c 1800000000123 g/d 9e18 g/e", "5");
    ck_assert_str_eq(run(due, "9 0 2"), "[[] 10]");
    ck_assert_str_eq(run(due, "30 0 2"), "[[g/a 10 g/b 20] 1800000000123]");
    ck_assert_str_eq(run(due, "1800000000123 2 2"),
                     "[[g/c 30 g/d 1800000000123] 9007199254740992]");
    stop_redis();
}
