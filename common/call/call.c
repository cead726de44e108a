/* Each pending call is assigned to a channel, one for each peer, or to none while it has nowhere to
 * go. What a channel cannot send at once waits in its own backlog, so that a peer that has stopped
 * reading holds up nobody else. */
#include "call/call.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/vec.h"
#include "call/payloads.h"
#include "wire/wire.h"

enum {
    /* In one step; the rest wait for the next, which follows at once. */
    OVERDUE_PER_STEP_MAX = 1024,
    SENDS_PER_STEP_MAX = 1024, /* from each backlog */
    /* A longer payload could never be sent, so rw_call_start refuses it. */
    PAYLOAD_BYTES_MAX = RW_MESSAGE_BYTES_MAX - 64,
    NOWHERE = 0, /* the channel of calls that have no peer */
};

#define NONE UINT32_MAX
#define DEFAULT_DEADLINE_US (250 * RW_MS)
#define BACKOFF_MIN_US (100 * RW_MS)
#define BACKOFF_MAX_US (2 * RW_SECOND)
/* Between copies of a call whose handler keeps moving its deadline. */
#define REMINDER_US (250 * RW_MS)
/* Before a channel whose `send` refused is tried again. */
#define REFUSED_PAUSE_US (5 * RW_MS)

typedef enum {
    BY_AGE,     /* every pending call */
    IN_BACKLOG, /* those of one channel that are still to be sent */
    LIST_KINDS,
} list_kind;

typedef struct {
    uint32_t first, last;
} list;

#define EMPTY_LIST ((list){NONE, NONE})

typedef struct {
    const rw_call_type *type; /* NULL while free */
    void *user;
    uint64_t tag, affinity;
    int64_t sent_us;
    struct {
        uint32_t previous, next;
    } links[LIST_KINDS];
    rw_payload payload;
    uint32_t generation;
    uint16_t channel;
    uint16_t holder;   /* the channel that it was last sent on, if that peer may still have it */
    uint8_t doublings; /* of the back-off */
    bool pinned, in_backlog, ever_sent;
} entry;

typedef struct {
    rw_peer peer; /* 0 while free */
    list backlog;
    int64_t resume_us;
} channel;

struct rw_calls {
    rw_port *port;
    RW_VEC(entry) entries;
    RW_VEC(uint32_t) free_entries;
    RW_VEC(channel) channels;
    list by_age;
    rw_deadlines *deadlines;
    rw_payloads payloads;
    rw_call unmoved; /* the call whose `overdue` is running, until that moves its deadline */
    rw_call_counts counts;
};

static uint32_t index_of(const rw_calls *calls, const entry *call) {
    return (uint32_t)(call - calls->entries.items);
}

static rw_call key_of(const rw_calls *calls, const entry *call) {
    return (uint64_t)call->generation << 32 | index_of(calls, call);
}

/* The pointer lasts until the next call is started, which any handler may do. */
static entry *find(const rw_calls *calls, rw_call key) {
    if ((uint32_t)key >= calls->entries.count)
        return NULL;
    entry *call = &calls->entries.items[(uint32_t)key];
    return call->type && call->generation == key >> 32 ? call : NULL;
}

static void list_append(rw_calls *calls, list *into, list_kind kind, entry *call) {
    uint32_t index = index_of(calls, call);
    call->links[kind].previous = into->last;
    call->links[kind].next = NONE;
    *(into->last == NONE ? &into->first : &calls->entries.items[into->last].links[kind].next) =
        index;
    into->last = index;
}

static void list_remove(rw_calls *calls, list *from, list_kind kind, const entry *call) {
    entry *entries = calls->entries.items;
    uint32_t previous = call->links[kind].previous;
    uint32_t next = call->links[kind].next;
    *(previous == NONE ? &from->first : &entries[previous].links[kind].next) = next;
    *(next == NONE ? &from->last : &entries[next].links[kind].previous) = previous;
}

static rw_peer peer_of(const rw_calls *calls, uint16_t number) {
    return calls->channels.items[number].peer;
}

/* NOWHERE if there is none. Asked for peer 0, it finds a free channel. */
static uint16_t find_channel(const rw_calls *calls, rw_peer peer) {
    for (size_t number = NOWHERE + 1; number < calls->channels.count; number++)
        if (calls->channels.items[number].peer == peer)
            return (uint16_t)number;
    return NOWHERE;
}

static uint16_t open_channel(rw_calls *calls, rw_peer peer) {
    if (!peer)
        return NOWHERE;
    uint16_t number = find_channel(calls, peer);
    if (number != NOWHERE)
        return number;
    number = find_channel(calls, 0);
    if (number == NOWHERE) {
        RW_ASSERT(calls->channels.count <= UINT16_MAX);
        number = (uint16_t)calls->channels.count;
        RW_PUSH(calls->channels, (channel){0});
    }
    calls->channels.items[number] = (channel){.peer = peer, .backlog = EMPTY_LIST};
    return number;
}

/* A Cancel that is lost costs only an answer that is dropped, or that draws another Cancel. */
static void send_cancel(rw_calls *calls, rw_peer to, rw_call key) {
    RwBus__Cancel cancel = RW_BUS__CANCEL__INIT;
    cancel.key = key;
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_CANCEL;
    message.cancel = &cancel;
    calls->port->send(calls->port, to, RW_LANE_FLUSH, &message);
}

static bool send_request(rw_calls *calls, entry *call) {
    channel *via = &calls->channels.items[call->channel];
    RwBus__Request request = RW_BUS__REQUEST__INIT;
    request.key = key_of(calls, call);
    request.payload = rw_wire_field(rw_payload_bytes(&call->payload));
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_REQUEST;
    message.request = &request;
    if (!calls->port->send(calls->port, via->peer, RW_LANE_FLUSH, &message)) {
        via->resume_us = calls->port->now_us + REFUSED_PAUSE_US;
        return false;
    }
    /* Cancelling here, and not when the call is reassigned, paces a mass move's Cancels too. */
    if (call->holder != NOWHERE && call->holder != call->channel)
        send_cancel(calls, peer_of(calls, call->holder), request.key);
    calls->counts.resent += call->ever_sent;
    call->ever_sent = true;
    call->holder = call->channel;
    call->sent_us = calls->port->now_us;
    return true;
}

static void join_backlog(rw_calls *calls, entry *call) {
    if (call->in_backlog || call->channel == NOWHERE)
        return;
    list_append(calls, &calls->channels.items[call->channel].backlog, IN_BACKLOG, call);
    call->in_backlog = true;
}

static void leave_backlog(rw_calls *calls, entry *call) {
    if (call->in_backlog)
        list_remove(calls, &calls->channels.items[call->channel].backlog, IN_BACKLOG, call);
    call->in_backlog = false;
}

static void send_in_turn(rw_calls *calls, entry *call) {
    if (call->channel == NOWHERE)
        return;
    if (calls->channels.items[call->channel].backlog.first != NONE || !send_request(calls, call))
        join_backlog(calls, call);
}

static void send_backlog(rw_calls *calls, const channel *via) {
    if (via->resume_us > calls->port->now_us)
        return;
    for (unsigned sent = 0; sent < SENDS_PER_STEP_MAX && via->backlog.first != NONE; sent++) {
        entry *call = &calls->entries.items[via->backlog.first];
        if (!send_request(calls, call))
            return;
        leave_backlog(calls, call);
    }
}

static void assign(rw_calls *calls, entry *call, rw_peer peer) {
    uint16_t number = open_channel(calls, peer);
    if (number == call->channel)
        return;
    leave_backlog(calls, call);
    call->channel = number;
}

/* Where the call should be now, or 0. */
static rw_peer route(const rw_calls *calls, const entry *call) {
    return call->pinned ? peer_of(calls, call->channel)
                        : rw_port_pick(calls->port, call->type->service, call->affinity);
}

static entry *acquire(rw_calls *calls) {
    if (calls->free_entries.count)
        return &calls->entries.items[RW_POP(calls->free_entries)];
    if (calls->entries.count == RW_CALLS_MAX)
        return NULL;
    RW_PUSH(calls->entries, (entry){0});
    return &calls->entries.items[calls->entries.count - 1];
}

/* Tells the peer that has the call, unless it is the one that has just answered. */
static void end(rw_calls *calls, entry *call, rw_peer answerer) {
    if (call->holder != NOWHERE && peer_of(calls, call->holder) != answerer)
        send_cancel(calls, peer_of(calls, call->holder), key_of(calls, call));
    leave_backlog(calls, call);
    list_remove(calls, &calls->by_age, BY_AGE, call);
    rw_deadlines_cancel(calls->deadlines, index_of(calls, call));
    rw_payload_release(&calls->payloads, &call->payload);
    call->type = NULL;
    calls->counts.pending--;
    /* An index retires before its generation would wrap, since peers ignore older keys. */
    if (call->generation < UINT32_MAX)
        RW_PUSH(calls->free_entries, index_of(calls, call));
}

static void back_off(rw_calls *calls, entry *call) {
    int64_t wait_us = BACKOFF_MIN_US << call->doublings;
    if (wait_us < BACKOFF_MAX_US)
        call->doublings++;
    rw_deadlines_set(calls->deadlines, index_of(calls, call),
                     calls->port->now_us + RW_MIN(wait_us, BACKOFF_MAX_US));
}

static void handle_overdue(rw_calls *calls, entry *call) {
    rw_call key = key_of(calls, call);
    calls->unmoved = key;
    if (call->type->overdue)
        call->type->overdue(call->user, call->tag);
    call = find(calls, key);
    if (!call)
        return;
    if (calls->unmoved == key)
        back_off(calls, call);
    else if (calls->port->now_us - call->sent_us < REMINDER_US)
        return;
    assign(calls, call, route(calls, call));
    send_in_turn(calls, call);
}

rw_calls *rw_calls_create(rw_port *port) {
    rw_calls *calls = RW_NEW(rw_calls);
    calls->port = port;
    calls->by_age = EMPTY_LIST;
    calls->deadlines = rw_deadlines_create();
    RW_PUSH(calls->channels, (channel){.backlog = EMPTY_LIST});
    return calls;
}

void rw_calls_destroy(rw_calls **calls) {
    rw_calls *self = *calls;
    if (!self)
        return;
    RW_EACH (call, self->entries)
        rw_payload_release(&self->payloads, &call->payload);
    rw_payloads_free(&self->payloads);
    rw_deadlines_destroy(&self->deadlines);
    RW_FREE(self->entries);
    RW_FREE(self->free_entries);
    RW_FREE(self->channels);
    free(self);
    *calls = NULL;
}

rw_call rw_call_start(rw_calls *calls, const rw_call_def *def) {
    size_t length = def->payload ? protobuf_c_message_get_packed_size(def->payload) : 0;
    entry *call = length <= PAYLOAD_BYTES_MAX ? acquire(calls) : NULL;
    if (!call) {
        calls->counts.refused++;
        return 0;
    }
    *call = (entry){.type = def->type,
                    .user = def->user,
                    .tag = def->tag,
                    .affinity = def->affinity,
                    .payload = rw_payload_encode(&calls->payloads, def->payload, length),
                    .generation = call->generation + 1,
                    .pinned = def->peer && rw_port_member(calls->port, def->peer)};
    calls->counts.pending++;
    calls->counts.started++;
    list_append(calls, &calls->by_age, BY_AGE, call);
    rw_deadlines_set(calls->deadlines, index_of(calls, call),
                     def->deadline_us ? def->deadline_us
                                      : calls->port->now_us + DEFAULT_DEADLINE_US);
    assign(calls, call, call->pinned ? def->peer : route(calls, call));
    if (def->type->deferred)
        join_backlog(calls, call);
    else
        send_in_turn(calls, call);
    return key_of(calls, call);
}

void rw_call_cancel(rw_calls *calls, rw_call *call) {
    entry *found = find(calls, *call);
    *call = 0;
    if (found)
        end(calls, found, 0);
}

void rw_call_move(rw_calls *calls, rw_call call, rw_peer peer) {
    entry *found = find(calls, call);
    if (!found || !rw_port_member(calls->port, peer))
        return;
    found->pinned = true;
    assign(calls, found, peer);
    send_in_turn(calls, found);
}

void rw_call_expect(rw_calls *calls, rw_call call, int64_t deadline_us) {
    entry *found = find(calls, call);
    if (!found)
        return;
    found->doublings = 0;
    rw_deadlines_set(calls->deadlines, index_of(calls, found), deadline_us);
    if (calls->unmoved == call)
        calls->unmoved = 0;
}

void rw_calls_answer(rw_calls *calls, rw_peer from, const RwBus__Answer *answer) {
    entry *call = find(calls, answer->key);
    bool wanted = call && call->type->repeats &&
                  (peer_of(calls, call->holder) == from || peer_of(calls, call->channel) == from);
    if (answer->repeats && !wanted)
        send_cancel(calls, from, answer->key);
    if (!call || (call->type->repeats && !wanted)) {
        calls->counts.dropped_answers++;
        return;
    }
    const rw_call_type *type = call->type;
    calls->counts.answered++;
    call->doublings = 0;
    if (!type->repeats)
        end(calls, call, from);
    type->answered(call->user, call->tag, from, rw_wire_bytes(answer->payload));
}

/* Walks the calls from the oldest, so that every backlog ends up in the order started. */
void rw_calls_peer(rw_calls *calls, const rw_member *member, rw_peer_event event) {
    uint16_t affected = find_channel(calls, member->id);
    bool lost = affected != NOWHERE && (event == RW_PEER_LEFT || event == RW_PEER_GAP);
    bool left = lost && event == RW_PEER_LEFT;
    for (uint32_t index = calls->by_age.first; index != NONE;) {
        entry *call = &calls->entries.items[index];
        index = call->links[BY_AGE].next;
        uint16_t before = call->channel;
        if (call->type->service != member->service && before != affected)
            continue;
        bool unsent = call->in_backlog || (lost && before == affected);
        leave_backlog(calls, call);
        if (left && call->holder == affected)
            call->holder = NOWHERE;
        if (left && before == affected)
            call->pinned = false;
        assign(calls, call, route(calls, call));
        if (unsent || call->channel != before)
            join_backlog(calls, call);
    }
    if (left)
        calls->channels.items[affected].peer = 0;
    RW_EACH (via, calls->channels)
        send_backlog(calls, via);
}

void rw_calls_step(rw_calls *calls) {
    uint32_t index;
    int64_t due_us;
    for (unsigned handled = 0; handled < OVERDUE_PER_STEP_MAX; handled++) {
        if (!rw_deadlines_pop(calls->deadlines, calls->port->now_us, &index, &due_us))
            break;
        handle_overdue(calls, &calls->entries.items[index]);
    }
    RW_EACH (via, calls->channels)
        send_backlog(calls, via);
}

int64_t rw_calls_next(rw_calls *calls) {
    int64_t next_us = rw_deadlines_next(calls->deadlines);
    RW_EACH (via, calls->channels)
        if (via->backlog.first != NONE)
            next_us = RW_MIN(next_us, RW_MAX(via->resume_us, calls->port->now_us));
    return next_us;
}

rw_call_counts rw_calls_take_counts(rw_calls *calls) {
    rw_call_counts counts = calls->counts;
    calls->counts = (rw_call_counts){.pending = counts.pending};
    return counts;
}
