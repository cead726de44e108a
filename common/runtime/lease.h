/* This process's lease in Redis. Each renewal also brings the list of members, and the time.
 * It has a connection of its own, so that it never waits behind a large checkpoint. */
#pragma once
#include "runtime/link.h"
#include "runtime/redis.h"

enum {
    RW_LEASE_MS = 3000,
    RW_LEASE_RENEWAL_MS = 500,
};

typedef struct rw_lease rw_lease;

typedef struct {
    rw_member member;
    int64_t incarnation; /* changes if the lease ran out and was taken again */
    char address[RW_ADDRESS_BYTES];
} rw_lease_holder;

typedef struct {
    /* Why it failed, or NULL. After a failure only `asked_us` is set. */
    const char *failure;
    int64_t asked_us;
    const rw_lease_holder *holders; /* sorted by id */
    size_t holder_count;
    int64_t utc_offset_us, skipped_us; /* as in a port */
} rw_renewal;

typedef struct {
    rw_peer self;
    rw_service service;
    rw_redis_address redis;
    const char *bind_ip; /* for 0.0.0.0, the address on the route to Redis is announced */
    int bus_port;
    /* After each renewal, and each failed attempt to connect. The renewal is only lent. */
    void (*renewed)(void *user, const rw_renewal *renewal);
    void (*released)(void *user);
    void *user;
} rw_lease_def;

rw_lease *rw_lease_create(uv_loop_t *loop, const rw_lease_def *def);
/* Calls nothing back. Harmless if NULL. */
void rw_lease_destroy(rw_lease **lease);

/* Renews now, or straight after the renewal that is under way. */
void rw_lease_refresh(rw_lease *lease);
void rw_lease_mark_draining(rw_lease *lease);
void rw_lease_mark_capacity(rw_lease *lease, bool at_capacity);
/* Stops renewing and removes the lease. `released` follows, whether or not Redis was reached. */
void rw_lease_release(rw_lease *lease);

/* Redis read its clock as `redis_us` somewhere between `asked_us` and `answered_us` on ours.
 * Returns the offset between the clocks: `offset_us` again, unless that is clearly wrong. */
int64_t rw_lease_settle_offset(int64_t offset_us, int64_t redis_us, int64_t asked_us,
                               int64_t answered_us);
