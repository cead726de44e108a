/* HTTP POSTs that never block: libcurl's multi interface on a libuv loop. Nothing that every
 * service links refers to this, so only a program that posts loads libcurl. */
#pragma once
#include "call/port.h"

#include <uv.h>

enum {
    /* In flight. Past one of these there is no room, so one slow receiver cannot hold up all. */
    RW_HTTP_POSTS_MAX = 128,
    RW_HTTP_POSTS_A_URL_MAX = 16,
    /* The rest of a response is not read, and its status counts. */
    RW_HTTP_RESPONSE_BYTES_MAX = 64 << 10,
};

typedef struct rw_http rw_http;

typedef struct {
    int64_t timeout_ms;       /* for the whole of one post */
    void (*wake)(void *user); /* called before each `done` */
    void *user;
} rw_http_def;

rw_http *rw_http_create(uv_loop_t *loop, const rw_http_def *def);
/* Cancels what is in flight. */
void rw_http_destroy(rw_http **http);

bool rw_http_has_room(const rw_http *http, const char *url);
/* Sends a copy of the JSON, with these header lines up to a NULL. Only http and https are spoken,
 * and no redirect is followed. There must be room. Otherwise these two are as the port's. */
rw_post rw_http_post(rw_http *http, const rw_post_def *def, const char *const *headers);
void rw_http_cancel(rw_http *http, rw_post post);
