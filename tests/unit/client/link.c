#include "link/websocket.h"
#include "support/test.h"

#include <string.h>

TEST(a_url_is_split_or_refused) {
    rw_url url;
    ck_assert_ptr_null(rw_url_parse("ws://localhost:8080", &url));
    ck_assert_str_eq(url.host, "localhost");
    ck_assert_str_eq(url.authority, "localhost:8080");
    ck_assert(url.port == 8080 && strcmp(url.path, "/") == 0);
    ck_assert_ptr_null(rw_url_parse("ws://127.0.0.1/a:b", &url));
    ck_assert(url.port == 80 && strcmp(url.path, "/a:b") == 0);
    ck_assert_ptr_null(rw_url_parse("wss://[::1]?a", &url));
    ck_assert(url.port == 443 && strcmp(url.host, "::1") == 0 && strcmp(url.path, "/?a") == 0);
    ck_assert_ptr_null(rw_url_parse("http://a:8080", &url));
    ck_assert(url.port == 8080 && !url.secure && strcmp(url.host, "a") == 0);
    ck_assert_ptr_null(rw_url_parse("HTTPS://a", &url));
    ck_assert(url.port == 443 && url.secure && strcmp(url.host, "a") == 0);
    const char *bad[] = {"",          "ftp://a",      "ws://",     "ws://:1",     "ws://a:",
                         "ws://a:1x", "ws://a:65536", "ws://[::1", "ws://a/\r\nb"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        ck_assert_msg(rw_url_parse(bad[i], &url), "%s", bad[i]);
}

static rw_websocket socket;
static rw_buffer messages;

/* Byte by byte. A NULL head is the right one. */
static void feed(const char *head, const char *bytes, size_t length) {
    rw_websocket_start(&socket, &(rw_url){0});
    socket.out.length = 0;
    rw_buffer all = {0};
    if (head)
        rw_buffer_format(&all, "%s", head);
    else
        rw_buffer_format(&all, "HTTP/1.1 101 OK\r\nsec-websocket-accept: %s\r\n\r\n",
                         socket.accept);
    rw_buffer_append(&all, bytes, length);
    for (size_t i = 0; i < all.length; i++) {
        rw_buffer_append(&socket.in, &all.data[i], 1);
        for (rw_bytes message; rw_websocket_next(&socket, &message);)
            rw_buffer_format(&messages, "<%.*s>", (int)message.length, (const char *)message.data);
    }
    rw_buffer_free(&all);
}

TEST(a_message_may_come_in_pieces_with_a_ping_between) {
    static const char bytes[] = "\x02\x02on\x89\x01p\x80\x7e\x00\x01!\x82\x03two";
    feed(NULL, bytes, sizeof bytes - 1);
    ck_assert_str_eq((char *)messages.data, "<on!><two>");
    const uint8_t *pong = socket.out.data;
    ck_assert(socket.out.length == 7 && pong[0] == 0x8a && (pong[2] ^ pong[6]) == 'p');
}

TEST(what_is_no_websocket_is_named) {
    static const struct {
        const char *head, *bytes, *problem;
    } cases[] = {
        {"HTTP/1.1 502 Bad Gateway\r\n\r\n", "", "status 502"},
        {"-ERR\r\n", "", "does not speak HTTP"},
        {"HTTP/1.1 101 OK\r\n\r\n", "", "key"},
        {NULL, "\x82\x7f\xff\xff\xff\xff\xff\xff\xff\xff", "64 MiB"},
        {NULL, "\x82\x81", "invalid"},
        {NULL, "\x81\x01t", "binary"},
        {NULL, "\x80\x01t", "binary"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        feed(cases[i].head, cases[i].bytes, strlen(cases[i].bytes));
        ck_assert_msg(strstr(socket.problem, cases[i].problem), "%zu: %s", i, socket.problem);
        ck_assert_uint_eq(messages.length, 0);
        rw_websocket_free(&socket);
    }
}
