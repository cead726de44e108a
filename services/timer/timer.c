#include "timer.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"
#include "caller.h"
#include "waker.h"
#include "wire/wire.h"

/* How long a stopping timer goes on answering while its callers move their jobs. */
#define DRAIN_US RW_SECOND

typedef struct {
    rw_port *port;
    RW_VEC(rw_caller) callers;
    rw_waker waker;
    rw_arena scratch;
    rw_timer_counts counts;
    int64_t drained_us; /* 0 until it is asked to stop */
} timer;

static rw_caller *find_caller(const timer *self, rw_peer peer) {
    RW_EACH (caller, self->callers)
        if (caller->peer == peer)
            return caller;
    return NULL;
}

static rw_caller *add_caller(timer *self, const rw_sender *from) {
    RW_PUSH(self->callers, (rw_caller){0});
    rw_caller *caller = &self->callers.items[self->callers.count - 1];
    rw_caller_init(caller, self->port, &self->counts, from);
    return caller;
}

static size_t count_pending(const timer *self) {
    size_t pending = 0;
    RW_EACH (caller, self->callers)
        pending += rw_deadlines_count(caller->jobs.queue);
    return pending;
}

static void schedule(timer *self, rw_caller *caller, const RwBus__Request *request,
                     int64_t sent_us) {
    const RwBus__TimerRequest *job = rw_wire_decode(
        &rw_bus__timer_request__descriptor, rw_wire_bytes(request->payload), &self->scratch);
    const char *refusal = job ? rw_caller_request(caller, request->key, job, sent_us)
                              : "the payload is not a TimerRequest";
    rw_arena_reset(&self->scratch);
    /* Only the first of each summary's is logged. */
    if (refusal && !self->counts.refused++)
        RW_LOG_WARN("request_refused", RW_ID("peer", caller->peer), RW_TEXT("reason", refusal));
}

static void *create(rw_port *port, const void *settings) {
    timer *self = RW_NEW(timer);
    self->port = port;
    rw_waker_init(&self->waker, port);
    return self;
}

static void destroy(void *core) {
    timer *self = core;
    RW_EACH (caller, self->callers)
        rw_caller_free(caller);
    RW_FREE(self->callers);
    rw_waker_free(&self->waker);
    rw_arena_free(&self->scratch);
    free(self);
}

static void on_message(void *core, const rw_sender *from, const RwBus__Message *message) {
    timer *self = core;
    rw_caller *caller = find_caller(self, from->peer);
    if (caller)
        rw_caller_heard(caller, from->sent_us);
    if (message->body_case == RW_BUS__MESSAGE__BODY_REQUEST)
        schedule(self, caller ? caller : add_caller(self, from), message->request, from->sent_us);
    else if (message->body_case == RW_BUS__MESSAGE__BODY_CANCEL && caller)
        rw_caller_cancel(caller, message->cancel->key);
    else if (message->body_case == RW_BUS__MESSAGE__BODY_SLEEPING)
        rw_waker_expect(&self->waker, message->sleeping->due_utc_ms);
}

static void on_peer(void *core, const rw_member *member, rw_peer_event event) {
    timer *self = core;
    rw_caller *caller = find_caller(self, member->id);
    if (caller && event == RW_PEER_LEFT) {
        rw_caller_free(caller);
        *caller = RW_POP(self->callers);
    }
    /* Which sleeping rooms are ours, and who can wake them, may have changed. */
    if (member->service == RW_SERVICE_TIMER || member->service == RW_SERVICE_ROOM)
        rw_waker_expect(&self->waker, 0);
}

static int64_t step(void *core) {
    timer *self = core;
    int64_t next_us = rw_waker_step(&self->waker);
    RW_EACH (caller, self->callers) {
        int64_t wanted_us = rw_caller_step(caller);
        next_us = RW_MIN(next_us, wanted_us);
    }
    return self->drained_us > self->port->now_us ? RW_MIN(next_us, self->drained_us) : next_us;
}

static bool drain(void *core) {
    timer *self = core;
    if (!self->drained_us)
        self->drained_us = self->port->now_us + DRAIN_US;
    bool successor = rw_port_pick(self->port, RW_SERVICE_TIMER, 0) != 0;
    return !successor || !count_pending(self) || self->port->now_us >= self->drained_us;
}

static void summary(void *core) {
    timer *self = core;
    const rw_timer_counts *counts = &self->counts;
    RW_LOG_INFO("summary", RW_INT("callers", self->callers.count),
                RW_INT("pending", count_pending(self)), RW_INT("scheduled", counts->scheduled),
                RW_INT("duplicates", counts->duplicates), RW_INT("cancelled", counts->cancelled),
                RW_INT("fired", counts->fired), RW_INT("refused", counts->refused),
                RW_INT("stalls", counts->stalls), RW_INT("wakes", self->waker.wakes),
                RW_INT("failed_reads", self->waker.failed_reads),
                RW_HISTOGRAM("lateness_us", &counts->lateness_us));
    self->counts = (rw_timer_counts){0};
    self->waker.wakes = self->waker.failed_reads = 0;
}

const rw_core_type rw_timer_core = {.create = create,
                                    .destroy = destroy,
                                    .message = on_message,
                                    .peer = on_peer,
                                    .step = step,
                                    .drain = drain,
                                    .summary = summary};
