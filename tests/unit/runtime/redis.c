#include "runtime/redis.h"
#include "harness.h"
#include "store/scripts.h"
#include "support/redis.h"

static rw_redis *redis;
static int succeeded, failed, losses;

static void on_changed(void *user, const char *reason) {
    losses += reason != NULL;
}

static void on_done(void *user, const rw_reply *reply) {
    succeeded += reply->kind == RW_REPLY_INTEGER;
    failed += reply->kind == RW_REPLY_FAILED;
}

static void ask(void) {
    rw_bytes argument = {0};
    rw_redis_run(redis, &rw_script_lease_release, &argument, 1, on_done, NULL);
    rw_redis_flush(redis);
}

static void open_redis(uint64_t timeout_ms) {
    signal(SIGPIPE, SIG_IGN);
    test_redis_start();
    rw_redis_def def = {.timeout_ms = timeout_ms, .changed = on_changed};
    ck_assert_int_eq(sscanf(test_redis_run(NULL, "CONFIG GET unixsocket"), "[unixsocket %200[^]]",
                            def.address.host),
                     1);
    redis = rw_redis_create(uv_default_loop(), &def);
}

static void close_redis(void) {
    rw_redis_destroy(&redis);
    close_loop();
    test_redis_stop();
}

TEST(without_a_connection_a_request_fails_but_not_within_the_call) {
    open_redis(60000);
    ask();
    ck_assert_int_eq(failed, 0);
    RUN_UNTIL(failed == 1);
    close_redis();
}

TEST(a_script_that_redis_has_forgotten_is_sent_again) {
    open_redis(60000);
    RUN_UNTIL(rw_redis_ready(redis));
    ask();
    RUN_UNTIL(succeeded == 1);
    test_redis_run(NULL, "SCRIPT FLUSH");
    ask();
    ask();
    RUN_UNTIL(succeeded + failed == 3);
    ck_assert_int_eq(failed + losses, 0);
    close_redis();
}

TEST(a_lost_connection_fails_its_requests_and_comes_back) {
    open_redis(60000);
    RUN_UNTIL(rw_redis_ready(redis));
    test_redis_run(NULL, "CLIENT KILL TYPE normal");
    ask();
    RUN_UNTIL(failed == 1 && rw_redis_ready(redis));
    ask();
    RUN_UNTIL(succeeded == 1);
    ck_assert_int_eq(losses, 1);
    close_redis();
}

TEST(a_silent_redis_times_out) {
    open_redis(200);
    RUN_UNTIL(rw_redis_ready(redis));
    test_redis_run(NULL, "CLIENT PAUSE 100000");
    ask();
    RUN_UNTIL(failed == 1);
    ck_assert(!rw_redis_ready(redis));
    close_redis();
}

TEST(every_request_is_answered_once_even_past_the_cap_and_at_the_end) {
    open_redis(60000);
    RUN_UNTIL(rw_redis_ready(redis));
    for (int i = 0; i <= RW_REDIS_REQUESTS_MAX; i++)
        ask();
    ck_assert_uint_eq(rw_redis_in_flight(redis), RW_REDIS_REQUESTS_MAX);
    close_redis();
    ck_assert_int_eq(failed, RW_REDIS_REQUESTS_MAX + 1);
}

TEST(requests_in_flight_have_256_mib) {
    static uint8_t mebibyte[(1 << 20) - 1024]; /* and the command around it */
    open_redis(60000);
    RUN_UNTIL(rw_redis_ready(redis));
    for (int i = 0; i < 257; i++)
        rw_redis_run(redis, &rw_script_lease_release, &(rw_bytes){mebibyte, sizeof mebibyte}, 1,
                     on_done, NULL);
    ck_assert_uint_eq(rw_redis_in_flight(redis), 256);
    close_redis();
    ck_assert_int_eq(failed, 257);
}

TEST(an_address_is_a_host_and_a_port_or_a_path) {
    rw_redis_address address;
    ck_assert(rw_redis_address_parse("redis:7000", &address) && address.port == 7000);
    ck_assert_str_eq(address.host, "redis");
    ck_assert(rw_redis_address_parse("redis", &address) && address.port == 6379);
    ck_assert(rw_redis_address_parse("./a:b", &address) && address.port == 0);
    ck_assert(rw_redis_address_parse("/home/a@b/redis.sock", &address) && address.port == 0);
    const char *const bad[] = {"",     ":1",          "a:",       "a:0",          "a:65536",
                               "a:1x", "redis://a:1", "word@a:1", "me:wo/rd@a:1", NULL};
    for (const char *const *text = bad; *text; text++)
        ck_assert_msg(!rw_redis_address_parse(*text, &address), "accepted '%s'", *text);
}
