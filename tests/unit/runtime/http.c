#include "runtime/http.h"

#include "base/arena.h"
#include "harness.h"
#include "runtime/signing.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* A socket of the test's own, which the kernel accepts connections for. */
static struct {
    int listener;
    const char *url;
    rw_http *http;
    rw_arena arena;
    int outcomes;
    unsigned status;
    const char *failure;
} rig;

static void on_done(void *user, unsigned status, const char *failure) {
    rig.outcomes++;
    rig.status = status;
    rig.failure = rw_arena_format(&rig.arena, "%s", failure);
}

static void on_wake(void *user) {
}

static void start(int64_t timeout_ms) {
    setenv("no_proxy", "*", 1);
    signal(SIGPIPE, SIG_IGN);
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    rig.listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    ck_assert_int_eq(bind(rig.listener, (struct sockaddr *)&address, size), 0);
    ck_assert_int_eq(listen(rig.listener, 64), 0);
    getsockname(rig.listener, (struct sockaddr *)&address, &size);
    rig.url = rw_arena_format(&rig.arena, "http://127.0.0.1:%d/hook", ntohs(address.sin_port));
    rig.http = rw_http_create(uv_default_loop(), &(rw_http_def){timeout_ms, on_wake});
}

static void stop(void) {
    rw_http_destroy(&rig.http);
    close(rig.listener);
    rw_arena_free(&rig.arena);
    close_loop();
}

static rw_post post(const char *url) {
    return rw_http_post(rig.http, &(rw_post_def){url, "key", rw_bytes_of_text("{}"), on_done},
                        (const char *[]){"webhook-id: key", NULL});
}

/* Takes one request, and answers with the head. Returns the connection. */
static int begin_to_serve(const char *head) {
    int connection = -1;
    char request[1024] = "";
    RUN_UNTIL((connection = accept4(rig.listener, NULL, NULL, SOCK_NONBLOCK)) >= 0);
    RUN_UNTIL(recv(connection, request, sizeof request - 1, MSG_PEEK) > 0 &&
              strstr(request, "\r\n\r\n{}"));
    ck_assert_ptr_nonnull(strstr(request, "\r\nwebhook-id: key\r\n"));
    ck_assert_int_gt(write(connection, head, strlen(head)), 0);
    return connection;
}

static const char padding[4096];

/* After the head comes padding, until the client is done. */
static void serve(const char *head) {
    int connection = begin_to_serve(head);
    while (!rig.outcomes) {
        uv_run(uv_default_loop(), UV_RUN_NOWAIT);
        send(connection, padding, sizeof padding, MSG_NOSIGNAL);
    }
    close(connection);
}

TEST(a_redirect_is_reported_and_not_followed) {
    start(60000);
    post(rig.url);
    serve(rw_arena_format(&rig.arena, "HTTP/1.1 307 Moved\r\nLocation: %s\r\n\r\n", rig.url));
    ck_assert_uint_eq(rig.status, 307);
    ck_assert_int_lt(accept(rig.listener, NULL, NULL), 0);
    stop();
}

TEST(a_response_with_no_end_is_cut_and_its_status_counts) {
    start(60000);
    post(rig.url);
    serve("HTTP/1.1 200 OK\r\n\r\n");
    ck_assert_uint_eq(rig.status, 200);
    stop();
}

static bool all_is_taken(int connection) {
    int unsent = -1;
    return ioctl(connection, TIOCOUTQ, &unsent) == 0 && !unsent;
}

TEST(a_response_is_read_for_64_kib_and_cut_at_the_next_byte) {
    start(60000);
    post(rig.url);
    const char *head = "HTTP/1.1 200 OK\r\n\r\n";
    int connection = begin_to_serve(head);
    for (size_t left = (64 << 10) - strlen(head), piece; left; left -= piece) {
        piece = left < sizeof padding ? left : sizeof padding;
        ck_assert(write(connection, padding, piece) == (ssize_t)piece);
    }
    /* libcurl reads at least 16 KiB in a turn. */
    for (int turns = 0; turns < 8 && !rig.outcomes; turns += all_is_taken(connection))
        uv_run(uv_default_loop(), UV_RUN_NOWAIT);
    ck_assert_int_eq(rig.outcomes, 0);
    ck_assert_int_eq(write(connection, padding, 1), 1);
    RUN_UNTIL(rig.outcomes);
    ck_assert_uint_eq(rig.status, 200);
    close(connection);
    stop();
}

TEST(a_silent_receiver_times_out_and_fills_only_its_own_share) {
    start(100);
    rw_post first = post(rig.url);
    for (int i = 1; i < RW_HTTP_POSTS_A_URL_MAX; i++)
        post(rig.url);
    ck_assert(!rw_http_has_room(rig.http, rig.url));
    ck_assert(rw_http_has_room(rig.http, rw_arena_format(&rig.arena, "%s/other", rig.url)));
    rw_http_cancel(rig.http, first);
    RUN_UNTIL(rig.outcomes == RW_HTTP_POSTS_A_URL_MAX - 1);
    ck_assert_uint_eq(rig.status, 0);
    ck_assert_ptr_nonnull(strcasestr(rig.failure, "time"));
    post(rig.url);
    stop();
    ck_assert_int_eq(rig.outcomes, RW_HTTP_POSTS_A_URL_MAX - 1);
}

TEST(a_process_has_128_posts_in_flight) {
    start(60000);
    for (int i = 0; i <= RW_HTTP_POSTS_MAX; i++) {
        const char *url = rw_arena_format(&rig.arena, "%s/%d", rig.url, i);
        ck_assert(rw_http_has_room(rig.http, url) == (i < RW_HTTP_POSTS_MAX));
        if (i < RW_HTTP_POSTS_MAX)
            post(url);
    }
    stop();
}

TEST(no_other_scheme_is_spoken) {
    start(60000);
    post(rw_arena_format(&rig.arena, "ftp%s", rig.url + strlen("http")));
    RUN_UNTIL(rig.outcomes);
    ck_assert_ptr_nonnull(strstr(rig.failure, "ftp"));
    ck_assert_int_lt(accept(rig.listener, NULL, NULL), 0);
    stop();
}

TEST(a_secret_must_have_its_prefix_and_enough_bytes) {
    rw_secret made = rw_secret_generate();
    rw_secret read = {0};
    ck_assert(rw_secret_parse(rw_bytes_of_text(made.text), &read));
    ck_assert_mem_eq(read.key, made.key, made.key_bytes);
    ck_assert(!rw_secret_parse(rw_bytes_of_text(made.text + strlen("whsec_")), &read));
    ck_assert(!rw_secret_parse(rw_bytes_of_text("whsec_c2hvcnQ="), &read));
    ck_assert(
        !rw_secret_parse(rw_bytes_of_text("whsec_this is not base64, though it is long"), &read));
}
