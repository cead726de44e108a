/* One connection to Redis that runs scripts, and comes back by itself when it is lost.
 *
 * hiredis does the framing, and the queue of callbacks is ours. Its asynchronous API frees the
 * context from within callbacks, and the libuv adapter of 0.14 swallows socket errors. */
#pragma once
#include "base/arena.h"
#include "base/histogram.h"
#include "call/port.h"
#include "runtime/dial.h"

/* Beyond either, a request fails. */
enum {
    RW_REDIS_REQUESTS_MAX = 16384,
    RW_REDIS_REQUEST_BYTES_MAX = 256 << 20, /* of all requests in flight together */
};

typedef struct rw_redis rw_redis;

typedef struct {
    uint64_t requests, failures, bytes;
    rw_histogram latency_us;
} rw_redis_stats;

typedef struct {
    rw_redis_address address;
    /* If Redis owes a reply and nothing moves for this long, the connection is dropped: a single
     * command cannot be cancelled. */
    uint64_t timeout_ms;
    /* The connection is ready, or with a reason, it was lost or an attempt to make it failed. */
    void (*changed)(void *user, const char *reason);
    /* Optional. Called before each request's `done`. */
    void (*before_done)(void *user);
    void *user;
} rw_redis_def;

/* The process must ignore SIGPIPE. No callback is called from within any of these functions, except
 * where it says so. */
rw_redis *rw_redis_create(uv_loop_t *loop, const rw_redis_def *def);
/* Calls `done` for every request that is left. Harmless if NULL. */
void rw_redis_destroy(rw_redis **redis);

/* As a port's `store`. The request waits for the next flush, so that many share a write. */
void rw_redis_run(rw_redis *redis, const rw_script *script, const rw_bytes *arguments, size_t count,
                  rw_store_done *done, void *user);
void rw_redis_flush(rw_redis *redis);
/* Cuts short the wait before the next attempt to connect. */
void rw_redis_hurry(rw_redis *redis);

bool rw_redis_ready(const rw_redis *redis);
size_t rw_redis_in_flight(const rw_redis *redis);
/* This end's address. False unless the connection is ready and over TCP. */
bool rw_redis_local_ip(const rw_redis *redis, char ip[INET_ADDRSTRLEN]);
/* Since the last call. */
rw_redis_stats rw_redis_take_stats(rw_redis *redis);

/* The result borrows the reply's text. */
rw_reply rw_redis_convert(const redisReply *from, rw_arena *arena);
