/* Opening a connection to Redis without blocking the loop. */
#pragma once
#include "runtime/credential.h"

#include <hiredis/hiredis.h>
#include <stdbool.h>
#include <uv.h>

enum {
    RW_HOST_BYTES = 256
};

typedef struct {
    char host[RW_HOST_BYTES]; /* or the path of a unix socket */
    int port;                 /* 0 for a unix socket */
    rw_credential password;
} rw_redis_address;

/* Whether it is a URL, or the "USER:PASSWORD@HOST" of one. No message may quote such a text. */
bool rw_redis_address_is_url(const char *text);
/* "HOST:PORT", "HOST", or a path, which is anything with a slash. False if it is none of them. */
bool rw_redis_address_parse(const char *text, rw_redis_address *out);

/* Redis's error in plain words if it is about the password, and otherwise NULL. */
const char *rw_redis_explain_denial(const char *error);
/* Whether the reason is one that rw_redis_explain_denial gives. */
bool rw_redis_is_denial(const char *reason);

typedef struct rw_dial rw_dial;

/* Takes a non-blocking context that may still be connecting, or NULL and the reason. */
typedef void rw_dial_done(void *user, redisContext *context, const char *reason);

/* Calls `done` once. A name is looked up afresh, because a container comes back at a new address.
 * Meanwhile *pending is set; for a number or a path, `done` is called before this returns. */
void rw_dial_start(uv_loop_t *loop, const rw_redis_address *address, rw_dial **pending,
                   rw_dial_done *done, void *user);
/* `done` will not be called. Harmless if NULL. */
void rw_dial_cancel(rw_dial **pending);
