#include "spawn_pool.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"
#include "roomwire/bus/v1/calls.pb-c.h"
#include "store/scripts.h"
#include "wire/wire.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t requests, granted, limited, prewarmed, fenced, failed, dropped, refused;
    rw_histogram redis_latency_us;
} pool_counts;

typedef struct {
    rw_port *port;
    rw_arena scratch;
    size_t in_flight;
    pool_counts counts;
} spawn_pool;

/* A request that waits for Redis. */
typedef struct {
    spawn_pool *pool;
    rw_peer caller;
    uint64_t key;
    uint32_t total;
    int64_t asked_us;
} grant;

static void answer(const grant *asked, uint32_t granted, bool scarce) {
    spawn_pool *self = asked->pool;
    self->counts.granted++;
    self->counts.limited += granted < asked->total;
    self->counts.prewarmed += granted > asked->total;
    RwBus__PoolAnswer body = RW_BUS__POOL_ANSWER__INIT;
    body.granted = granted;
    body.scarce = scarce;
    rw_port_answer(self->port, asked->caller, RW_LANE_FLUSH, asked->key, &body.base);
}

/* A fenced room gets no answer, since any number would tell it that it holds something. */
static void recorded(void *user, const rw_reply *reply) {
    grant *asked = user;
    spawn_pool *self = asked->pool;
    self->in_flight--;
    rw_histogram_add(&self->counts.redis_latency_us, self->port->now_us - asked->asked_us);
    if (reply->kind == RW_REPLY_ARRAY)
        answer(asked, (uint32_t)rw_reply_at(reply, 0)->integer, rw_reply_at(reply, 1)->integer);
    else if (reply->kind != RW_REPLY_FAILED)
        self->counts.fenced++;
    else if (!self->counts.failed++)
        RW_LOG_WARN("grant_failed", RW_TEXT("reason", rw_reply_text(reply)));
    free(asked);
}

static rw_bytes digits(spawn_pool *self, uint64_t number) {
    return rw_bytes_of_text(rw_arena_format(&self->scratch, "%" PRIu64, number));
}

static void record(spawn_pool *self, rw_peer caller, uint64_t key,
                   const RwBus__PoolRequest *request) {
    const rw_bytes arguments[] = {
        rw_bytes_of_text(request->room), digits(self, request->epoch),
        digits(self, request->serial),   rw_bytes_of_text(request->prefab),
        digits(self, request->total),    digits(self, request->game_quota),
        rw_bytes_of_text(request->kind), digits(self, request->prewarm_max),
    };
    grant *asked = RW_NEW(grant);
    *asked = (grant){self, caller, key, request->total, self->port->now_us};
    self->in_flight++;
    self->port->store(self->port, &rw_script_pool_grant, arguments, RW_COUNT_OF(arguments),
                      recorded, asked);
}

/* NULL if there is nothing wrong. */
static const char *fault_of(const RwBus__PoolRequest *request) {
    if (!request)
        return "the payload is not a PoolRequest";
    if (!strchr(request->room, '/'))
        return "the room's id is not game/name";
    if (!request->prefab[0] || !rw_text_printable(rw_bytes_of_text(request->prefab)))
        return "the prefab's name is empty or not printable";
    return NULL;
}

static void *create(rw_port *port, const void *settings) {
    spawn_pool *self = RW_NEW(spawn_pool);
    self->port = port;
    return self;
}

static void destroy(void *core) {
    spawn_pool *self = core;
    rw_arena_free(&self->scratch);
    free(self);
}

static void on_message(void *core, const rw_sender *from, const RwBus__Message *message) {
    spawn_pool *self = core;
    if (message->body_case != RW_BUS__MESSAGE__BODY_REQUEST)
        return;
    self->counts.requests++;
    if (self->in_flight == RW_GRANTS_IN_FLIGHT_MAX) {
        self->counts.dropped++;
        return;
    }
    const RwBus__PoolRequest *request =
        rw_wire_decode(&rw_bus__pool_request__descriptor, rw_wire_bytes(message->request->payload),
                       &self->scratch);
    const char *fault = fault_of(request);
    if (!fault)
        record(self, from->peer, message->request->key, request);
    else if (!self->counts.refused++)
        RW_LOG_WARN("request_refused", RW_ID("peer", from->peer), RW_TEXT("reason", fault));
    rw_arena_reset(&self->scratch);
}

static int64_t step(void *core) {
    return RW_NEVER;
}

static bool drain(void *core) {
    const spawn_pool *self = core;
    return !self->in_flight;
}

static void summary(void *core) {
    spawn_pool *self = core;
    const pool_counts *counts = &self->counts;
    RW_LOG_INFO("summary", RW_INT("in_flight", self->in_flight),
                RW_INT("requests", counts->requests), RW_INT("granted", counts->granted),
                RW_INT("limited", counts->limited), RW_INT("prewarmed", counts->prewarmed),
                RW_INT("fenced", counts->fenced), RW_INT("failed", counts->failed),
                RW_INT("dropped", counts->dropped), RW_INT("refused", counts->refused),
                RW_HISTOGRAM("redis_latency_us", &counts->redis_latency_us));
    self->counts = (pool_counts){0};
}

const rw_core_type rw_spawn_pool_core = {.create = create,
                                         .destroy = destroy,
                                         .message = on_message,
                                         .step = step,
                                         .drain = drain,
                                         .summary = summary};
