#include "runtime/lease.h"

#include "base/assert.h"
#include "base/memory.h"
#include "runtime/loop.h"
#include "store/scripts.h"

enum {
    /* Short enough that a new connection can still renew in time. */
    TIMEOUT_MS = 2000,
    /* However many ask for a refresh, renewals start at least this far apart. */
    SPACING_MS = 5,
    DRIFT_US_MAX = 3000,
};

struct rw_lease {
    rw_lease_def def;
    rw_redis *redis;
    uv_timer_t *timer;
    char self[RW_PEER_TEXT_BYTES];
    char address[RW_ADDRESS_BYTES];
    bool draining, at_capacity, asking, stale, ended;
    int64_t asked_us, offset_us;
    RW_VEC(rw_lease_holder) holders;
};

/* A slow round trip gives wide bounds, so it never moves an offset that a quick one has set. After
 * a step it goes only to the nearer bound: a guess between them could overshoot, and jobs be early.
 */
int64_t rw_lease_settle_offset(int64_t offset_us, int64_t redis_us, int64_t asked_us,
                               int64_t answered_us) {
    int64_t low_us = redis_us - answered_us, high_us = redis_us - asked_us;
    if (offset_us >= low_us - DRIFT_US_MAX && offset_us <= high_us + DRIFT_US_MAX)
        return offset_us;
    return offset_us < low_us ? low_us : high_us;
}

/* False for a service that this version does not know. */
static bool parse_holder(const rw_reply *row, rw_lease_holder *out) {
    *out = (rw_lease_holder){.incarnation = rw_reply_at(row, 4)->integer};
    out->member.id = rw_peer_parse(rw_reply_at(row, 0)->text);
    out->member.draining = rw_reply_at(row, 3)->integer != 0;
    out->member.at_capacity = rw_reply_at(row, 5)->integer != 0;
    snprintf(out->address, sizeof out->address, "%s", rw_reply_text(rw_reply_at(row, 2)));
    for (; out->member.service < RW_SERVICE_COUNT; out->member.service++)
        if (!strcmp(rw_reply_text(rw_reply_at(row, 1)), rw_service_names[out->member.service]))
            return out->member.id != 0;
    return false;
}

static int compare_holders(const void *a, const void *b) {
    rw_peer x = ((const rw_lease_holder *)a)->member.id;
    rw_peer y = ((const rw_lease_holder *)b)->member.id;
    return (x > y) - (x < y);
}

static void parse_renewal(rw_lease *lease, const rw_reply *reply, rw_renewal *out) {
    lease->offset_us = rw_lease_settle_offset(lease->offset_us, rw_reply_at(reply, 0)->integer,
                                              lease->asked_us, rw_clock_us());
    out->skipped_us = rw_reply_at(reply, 1)->integer * RW_MS;
    out->utc_offset_us = lease->offset_us + out->skipped_us;
    const rw_reply *rows = rw_reply_at(reply, 2);
    lease->holders.count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        rw_lease_holder holder;
        if (parse_holder(&rows->items[i], &holder))
            RW_PUSH(lease->holders, holder);
    }
    RW_SORT(lease->holders, compare_holders);
    out->holders = lease->holders.items;
    out->holder_count = lease->holders.count;
}

static void renew(uv_timer_t *timer);

/* The processes of a machine renew at the same moments, and so share a sync of Redis's disk. */
static void schedule(rw_lease *lease) {
    if (lease->asking || lease->ended)
        return;
    int64_t due_ms = lease->asked_us / RW_MS + SPACING_MS;
    if (!lease->stale)
        due_ms += RW_LEASE_RENEWAL_MS - due_ms % RW_LEASE_RENEWAL_MS;
    int64_t wait_ms = due_ms - rw_clock_us() / RW_MS;
    uv_timer_start(lease->timer, renew, (uint64_t)RW_MAX(wait_ms, 0), 0);
}

static void on_renewed(void *user, const rw_reply *reply) {
    rw_lease *lease = user;
    lease->asking = false;
    if (lease->ended)
        return;
    rw_renewal renewal = {.asked_us = lease->asked_us};
    if (reply->kind == RW_REPLY_ARRAY)
        parse_renewal(lease, reply, &renewal);
    else
        renewal.failure = rw_reply_text(reply);
    schedule(lease);
    lease->def.renewed(lease->def.user, &renewal);
}

static void renew(uv_timer_t *timer) {
    rw_lease *lease = timer->data;
    char period_ms[16];
    snprintf(period_ms, sizeof period_ms, "%d", RW_LEASE_MS);
    const rw_bytes arguments[] = {
        rw_bytes_of_text(lease->self),    rw_bytes_of_text(rw_service_names[lease->def.service]),
        rw_bytes_of_text(lease->address), rw_bytes_of_text(lease->draining ? "1" : "0"),
        rw_bytes_of_text(period_ms),      rw_bytes_of_text(lease->at_capacity ? "1" : "0"),
    };
    lease->asking = true;
    lease->stale = false;
    lease->asked_us = rw_clock_us();
    rw_redis_run(lease->redis, &rw_script_lease_renew, arguments, RW_COUNT_OF(arguments),
                 on_renewed, lease);
    rw_redis_flush(lease->redis);
}

static void choose_address(rw_lease *lease) {
    char route[INET_ADDRSTRLEN];
    const char *ip = lease->def.bind_ip;
    if (!strcmp(ip, "0.0.0.0"))
        ip = rw_redis_local_ip(lease->redis, route) ? route : "127.0.0.1";
    snprintf(lease->address, sizeof lease->address, "%s:%d", ip, lease->def.bus_port);
}

static void on_connection(void *user, const char *reason) {
    rw_lease *lease = user;
    if (lease->ended)
        return;
    if (reason) {
        lease->def.renewed(lease->def.user, &(rw_renewal){reason, lease->asked_us});
        return;
    }
    if (!*lease->address)
        choose_address(lease);
    rw_lease_refresh(lease);
}

rw_lease *rw_lease_create(uv_loop_t *loop, const rw_lease_def *def) {
    rw_lease *lease = RW_NEW(rw_lease);
    lease->def = *def;
    rw_peer_format(def->self, lease->self);
    lease->timer = rw_timer_create(loop, lease);
    lease->redis = rw_redis_create(
        loop, &(rw_redis_def){def->redis, TIMEOUT_MS, on_connection, .user = lease});
    return lease;
}

void rw_lease_destroy(rw_lease **pointer) {
    rw_lease *lease = *pointer;
    if (!lease)
        return;
    lease->ended = true;
    lease->def.released = NULL;
    rw_redis_destroy(&lease->redis);
    rw_timer_destroy(&lease->timer);
    RW_FREE(lease->holders);
    free(lease);
    *pointer = NULL;
}

void rw_lease_refresh(rw_lease *lease) {
    lease->stale = true;
    schedule(lease);
}

void rw_lease_mark_draining(rw_lease *lease) {
    lease->draining = true;
    rw_lease_refresh(lease);
}

void rw_lease_mark_capacity(rw_lease *lease, bool at_capacity) {
    lease->at_capacity = at_capacity;
    rw_lease_refresh(lease);
}

static void on_released(void *user, const rw_reply *reply) {
    rw_lease *lease = user;
    if (lease->def.released)
        lease->def.released(lease->def.user);
}

void rw_lease_release(rw_lease *lease) {
    lease->ended = true;
    uv_timer_stop(lease->timer);
    rw_bytes self = rw_bytes_of_text(lease->self);
    rw_redis_run(lease->redis, &rw_script_lease_release, &self, 1, on_released, lease);
    rw_redis_flush(lease->redis);
}
