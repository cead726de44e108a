#include "support/redis.h"

#include "base/assert.h"
#include "support/test.h"

#include <hiredis/hiredis.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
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
static char time_ms[24];

void test_redis_start(void) {
    time_ms[0] = 0;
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

void test_redis_stop(void) {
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

void test_redis_set_time(int64_t now_ms) {
    snprintf(time_ms, sizeof time_ms, "%" PRId64, now_ms);
}

const char *test_redis_run(const rw_script *script, const char *format, ...) {
    char words[1024];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    ck_assert_uint_lt((size_t)length, sizeof words);

    const char *list[64] = {0};
    size_t count = 0;
    for (char *rest = words; rest;) {
        ck_assert_uint_lt(count + 1, RW_COUNT_OF(list));
        list[count++] = strsep(&rest, " ");
    }
    return test_redis_run_with(script, list);
}

const char *test_redis_run_with(const rw_script *script, const char *const *words) {
    const char *argv[64] = {"EVAL", script ? script->source : "", "0", time_ms};
    size_t argc = script ? 4 : 0;
    for (; *words; words++) {
        ck_assert_uint_lt(argc, RW_COUNT_OF(argv));
        argv[argc++] = *words;
    }
    redisReply *reply = redisCommandArgv(redis, (int)argc, argv, NULL);
    ck_assert_ptr_nonnull(reply);
    shown.length = 0;
    show(reply);
    freeReplyObject(reply);
    return (const char *)shown.data;
}
