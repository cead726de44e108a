#include "router.h"

#include "base/assert.h"
#include "base/dict.h"
#include "base/log.h"
#include "base/memory.h"
#include "call/inbox.h"
#include "pack/cache.h"
#include "pack/evaluate.h"
#include "wire/wire.h"

#define STORE_RETRY_US (250 * RW_MS)

enum {
    WARNINGS_MAX = 8, /* in a summary period; past it, faults are only counted */
    /* Held requests that one step answers, so that a backlog cannot keep the loop from turning. */
    STEP_REQUESTS_MAX = 64,
};

/* A pack that is being read, and the requests that wait for it. */
typedef struct {
    char hash[RW_PACK_HASH_BYTES];
    int64_t ask_us; /* the cache is not asked before this */
    rw_inbox requests;
} load;

typedef struct {
    uint64_t requests, signals, effects, invalid, overflowed, dropped, unsent, warnings;
} router_counts;

typedef struct {
    rw_port *port;
    rw_packs *packs;
    rw_evaluator *evaluator;
    rw_dict loads; /* by hash */
    rw_arena scratch;
    router_counts counts;
} router;

static void *router_create(rw_port *port, const void *settings) {
    router *self = RW_NEW(router);
    self->port = port;
    self->packs = rw_packs_create(port);
    self->evaluator = rw_evaluator_create();
    return self;
}

static void end_load(router *self, load *ended) {
    rw_dict_remove(&self->loads, ended->hash);
    rw_inbox_free(&ended->requests);
    free(ended);
}

static void router_destroy(void *core) {
    router *self = core;
    rw_dict cursor = self->loads;
    for (load *each; (each = rw_dict_next(&cursor));)
        end_load(self, each);
    rw_evaluator_destroy(&self->evaluator);
    rw_packs_destroy(&self->packs);
    rw_arena_free(&self->scratch);
    free(self);
}

static bool may_warn(router *self) {
    return self->counts.warnings++ < WARNINGS_MAX;
}

/* With no answer, the room keeps its signals and asks again, so none is lost. */
static void drop(router *self, rw_peer from, size_t count, const char *pack, const char *why) {
    self->counts.dropped += count;
    if (may_warn(self))
        RW_LOG_WARN("request_dropped", RW_ID("peer", from), RW_TEXT("pack", pack),
                    RW_TEXT("reason", why));
}

/* It lasts until the next one is decoded. */
static const RwBus__EvaluateRequest *decode(router *self, rw_bytes payload) {
    rw_arena_reset(&self->scratch);
    return rw_wire_decode(&rw_bus__evaluate_request__descriptor, payload, &self->scratch);
}

static void answer(router *self, rw_peer to, uint64_t key, const rw_pack *pack,
                   const RwBus__EvaluateRequest *request) {
    rw_evaluation result = rw_evaluate(self->evaluator, pack, request, &self->scratch);
    router_counts *counts = &self->counts;
    counts->requests++;
    counts->signals += result.evaluated;
    counts->effects += result.effects;
    counts->invalid += result.invalid;
    counts->overflowed += result.overflowed;
    counts->unsent += !rw_port_answer(self->port, to, RW_LANE_FLUSH, key, &result.answer.base);
    if (result.fault && may_warn(self))
        RW_LOG_WARN("evaluation_faulted", RW_TEXT("room", request->room),
                    RW_INT("epoch", request->epoch), RW_TEXT("pack", request->pack),
                    RW_TEXT("reason", result.fault), RW_INT("invalid", result.invalid));
}

/* NULL if requests wait for too many packs already. */
static load *start_load(router *self, const char *hash) {
    if (rw_dict_count(&self->loads) == RW_ROUTER_LOADS_MAX)
        return NULL;
    load *started = RW_NEW(load);
    memcpy(started->hash, hash, sizeof started->hash);
    started->requests = (rw_inbox){RW_ROUTER_HELD_MAX, RW_ROUTER_HELD_BYTES_MAX};
    rw_dict_put(&self->loads, hash, started);
    return started;
}

static bool is_hash(const char *text) {
    size_t digits = strspn(text, "0123456789abcdef");
    return digits == RW_PACK_HASH_BYTES - 1 && !text[digits];
}

static void take_request(router *self, rw_peer from, const RwBus__Request *call) {
    const RwBus__EvaluateRequest *request = decode(self, rw_wire_bytes(call->payload));
    if (!request || !is_hash(request->pack)) {
        drop(self, from, 1, "", "the payload is not an EvaluateRequest with a pack's hash");
        return;
    }
    const char *too_new = rw_graph_state_too_new(rw_wire_bytes(request->state), &self->scratch);
    if (too_new) {
        drop(self, from, 1, request->pack, too_new);
        return;
    }
    load *waiting = rw_dict_get(&self->loads, request->pack);
    const rw_pack *pack;
    if (!waiting && rw_packs_acquire(self->packs, request->pack, &pack) == RW_PACK_READY) {
        answer(self, from, call->key, pack, request);
        rw_packs_release(self->packs, &pack);
        return;
    }
    if (!waiting)
        waiting = start_load(self, request->pack);
    if (!waiting ||
        rw_inbox_add(&waiting->requests, from, call, self->port->now_us) == RW_INBOX_FULL)
        drop(self, from, 1, request->pack, "too many requests are waiting for packs");
}

static void router_message(void *core, const rw_sender *from, const RwBus__Message *message) {
    router *self = core;
    if (message->body_case == RW_BUS__MESSAGE__BODY_REQUEST) {
        take_request(self, from->peer, message->request);
    } else if (message->body_case == RW_BUS__MESSAGE__BODY_CANCEL) {
        rw_dict cursor = self->loads;
        for (load *each; (each = rw_dict_next(&cursor));)
            rw_inbox_remove(&each->requests, from->peer, message->cancel->key);
    }
}

static void router_peer(void *core, const rw_member *member, rw_peer_event event) {
    router *self = core;
    if (event != RW_PEER_LEFT)
        return;
    rw_dict cursor = self->loads;
    for (load *each; (each = rw_dict_next(&cursor));)
        rw_inbox_remove_peer(&each->requests, member->id);
}

static void answer_held(router *self, rw_inbox *requests, const rw_pack *pack) {
    for (size_t i = 0; i < STEP_REQUESTS_MAX && requests->oldest; i++) {
        const rw_held *held = requests->oldest;
        answer(self, held->from, held->key, pack, decode(self, held->payload));
        rw_inbox_remove(requests, held->from, held->key);
    }
}

/* Returns when it next needs a step. */
static int64_t advance_load(router *self, load *waiting) {
    int64_t now_us = self->port->now_us;
    if (now_us < waiting->ask_us)
        return waiting->ask_us;
    rw_inbox *requests = &waiting->requests;
    const rw_pack *pack;
    switch (rw_packs_acquire(self->packs, waiting->hash, &pack)) {
    case RW_PACK_PENDING:
        return RW_NEVER;
    case RW_PACK_UNAVAILABLE:
        waiting->ask_us = now_us + STORE_RETRY_US;
        return waiting->ask_us;
    case RW_PACK_BROKEN:
        drop(self, requests->oldest->from, requests->count, waiting->hash,
             "the pack is not in Redis, or does not load");
        rw_inbox_free(requests);
        return RW_NEVER;
    case RW_PACK_READY:
        answer_held(self, requests, pack);
        rw_packs_release(self->packs, &pack);
        break;
    }
    return requests->count ? now_us : RW_NEVER;
}

static int64_t router_step(void *core) {
    router *self = core;
    int64_t next_us = RW_NEVER;
    rw_dict cursor = self->loads;
    for (load *each; (each = rw_dict_next(&cursor));) {
        int64_t due_us = each->requests.count ? advance_load(self, each) : RW_NEVER;
        next_us = RW_MIN(next_us, due_us);
        if (!each->requests.count)
            end_load(self, each);
    }
    return next_us;
}

static void router_summary(void *core) {
    router *self = core;
    size_t held = 0;
    rw_dict cursor = self->loads;
    for (const load *each; (each = rw_dict_next(&cursor));)
        held += each->requests.count;
    const router_counts *counts = &self->counts;
    RW_LOG_INFO("summary", RW_INT("requests", counts->requests), RW_INT("signals", counts->signals),
                RW_INT("effects", counts->effects), RW_INT("held", held),
                RW_INT("invalid", counts->invalid), RW_INT("overflowed", counts->overflowed),
                RW_INT("dropped", counts->dropped), RW_INT("unsent", counts->unsent));
    self->counts = (router_counts){0};
}

const rw_core_type rw_router_core = {
    .create = router_create,
    .destroy = router_destroy,
    .message = router_message,
    .peer = router_peer,
    .step = router_step,
    .summary = router_summary,
};
