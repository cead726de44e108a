#include "runtime/bus.h"

#include "base/assert.h"
#include "base/map.h"
#include "base/memory.h"
#include "runtime/loop.h"
#include "wire/wire.h"

#include <zmq.h>

enum {
    SOCKETS_MAX = 8192,
    /* A larger frame cuts its connection. A link never makes one. */
    FRAME_BYTES_MAX = RW_MESSAGE_BYTES_MAX + 2 * RW_ENVELOPE_BYTES,
    /* For each connection. Past this many, TCP holds the sender back. */
    SOCKET_ENVELOPES_MAX = 256,
    /* What is left over waits for the next turn, so that a flood cannot keep a core from its step.
     */
    TURN_ENVELOPES_MAX = 256,
    TURN_BYTES_MAX = 4 << 20,
    TURN_US_MAX = 10000,
    /* Of envelopes from unknown senders. More are discarded. */
    HELD_ENVELOPES_MAX = 4096,
    HELD_BYTES_MAX = 8 << 20,
    EXIT_LINGER_MS = 200,
};

typedef struct {
    uint64_t sequence;
    int64_t sent_us;
} last_received;

typedef struct {
    rw_peer id;
    rw_service service;
    char address[RW_ADDRESS_BYTES];
    bool busy; /* it is in the list of peers to flush */
    rw_link links[RW_LANE_COUNT];
    last_received last[RW_LANE_COUNT];
} peer;

typedef struct {
    rw_buffer bytes;
    rw_peer sender;
    int64_t arrived_us;
} held_envelope;

struct rw_bus {
    rw_link_host host; /* first, so that a link's poll finds the bus */
    rw_bus_def def;
    void *router;
    rw_bus_keys keys;
    rw_guard *guard;
    uv_poll_t *poll;
    int port;
    bool readable; /* the descriptor signals only a change, so this stays set until EAGAIN */
    rw_map peers;
    RW_VEC(rw_peer) busy;
    RW_VEC(held_envelope) held;
    size_t held_bytes;
    rw_arena scratch;
};

static void on_link(uv_poll_t *poll, int status, int events) {
    rw_bus *bus = poll->data;
    bus->def.wake(bus->def.user);
}

static void on_router(uv_poll_t *poll, int status, int events) {
    rw_bus *bus = poll->data;
    bus->readable = true;
    bus->def.wake(bus->def.user);
}

/* ZeroMQ's heartbeats stay off: with a full queue they can abort the process. Leases do that job.
 */
static bool listen_on(rw_bus *bus, const char *ip) {
    bus->router = zmq_socket(bus->host.zmq, ZMQ_ROUTER);
    if (!bus->router)
        return false;
    rw_zmq_set(bus->router, ZMQ_LINGER, 0);
    rw_zmq_set(bus->router, ZMQ_RCVHWM, SOCKET_ENVELOPES_MAX);
    rw_zmq_set(bus->router, ZMQ_TCP_KEEPALIVE, 1);
    int64_t frame_bytes = FRAME_BYTES_MAX;
    RW_ASSERT(zmq_setsockopt(bus->router, ZMQ_MAXMSGSIZE, &frame_bytes, sizeof frame_bytes) == 0);
    if (bus->def.secret) {
        bus->keys = rw_bus_keys_derive(bus->def.secret);
        bus->host.keys = &bus->keys;
        bus->guard = rw_guard_create(bus->host.loop, bus->host.zmq, bus->router, &bus->keys);
        if (!bus->guard)
            return false;
    }
    char endpoint[sizeof "tcp://" + RW_ADDRESS_BYTES];
    snprintf(endpoint, sizeof endpoint, "tcp://%s:*", ip);
    if (zmq_bind(bus->router, endpoint) < 0 ||
        zmq_getsockopt(bus->router, ZMQ_LAST_ENDPOINT, endpoint, &(size_t){sizeof endpoint}) < 0)
        return false;
    bus->port = (int)strtol(strrchr(endpoint, ':') + 1, NULL, 10);
    return true;
}

rw_bus *rw_bus_create(uv_loop_t *loop, const rw_bus_def *def) {
    rw_bus *bus = RW_NEW(rw_bus);
    bus->def = *def;
    bus->host = (rw_link_host){loop, zmq_ctx_new(), def->self, on_link};
    RW_ASSERT(bus->host.zmq && zmq_ctx_set(bus->host.zmq, ZMQ_MAX_SOCKETS, SOCKETS_MAX) == 0);
    if (!listen_on(bus, def->bind_ip)) {
        int error = errno;
        rw_bus_destroy(&bus);
        errno = error;
        return NULL;
    }
    bus->readable = true;
    bus->poll = rw_zmq_poll_create(loop, bus->router, bus);
    return bus;
}

static void free_peer(peer *gone, int linger_ms) {
    for (int lane = 0; lane < RW_LANE_COUNT; lane++)
        rw_link_close(&gone->links[lane], linger_ms);
    free(gone);
}

void rw_bus_destroy(rw_bus **pointer) {
    rw_bus *bus = *pointer;
    if (!bus)
        return;
    size_t cursor = 0;
    for (peer *each; (each = rw_map_next(&bus->peers, &cursor));)
        free_peer(each, EXIT_LINGER_MS);
    rw_poll_destroy(&bus->poll);
    rw_guard_destroy(&bus->guard);
    if (bus->router)
        zmq_close(bus->router);
    while (zmq_ctx_term(bus->host.zmq) < 0)
        RW_ASSERT(errno == EINTR);
    RW_EACH (held, bus->held)
        rw_buffer_free(&held->bytes);
    RW_FREE(bus->held);
    RW_FREE(bus->busy);
    rw_map_free(&bus->peers);
    rw_arena_free(&bus->scratch);
    free(bus);
    *pointer = NULL;
}

int rw_bus_port(const rw_bus *bus) {
    return bus->port;
}

void rw_bus_add_peer(rw_bus *bus, rw_peer id, rw_service service, const char *address,
                     bool connect) {
    RW_ASSERT(!rw_map_get(&bus->peers, id));
    peer *added = RW_NEW(peer);
    added->id = id;
    added->service = service;
    snprintf(added->address, sizeof added->address, "%s", address);
    for (rw_lane lane = 0; lane < RW_LANE_COUNT; lane++) {
        added->links[lane] = (rw_link){&bus->host, id, lane, added->address};
        if (connect && lane != RW_LANE_LOG)
            rw_link_connect(&added->links[lane]);
    }
    rw_map_put(&bus->peers, id, added);
}

void rw_bus_remove_peer(rw_bus *bus, rw_peer id) {
    peer *gone = rw_map_remove(&bus->peers, id);
    if (gone)
        free_peer(gone, 0);
}

bool rw_bus_send(rw_bus *bus, rw_peer to, rw_lane lane, const RwBus__Message *message) {
    RW_ASSERT(lane < RW_LANE_COUNT);
    peer *target = rw_map_get(&bus->peers, to);
    bool queued = target && rw_link_append(&target->links[lane], message);
    bus->host.stats.messages_sent += queued;
    bus->host.stats.messages_refused += !queued;
    if (target && !target->busy) {
        target->busy = true;
        RW_PUSH(bus->busy, to);
    }
    return queued;
}

static void report_gap(rw_bus *bus, rw_peer id) {
    bus->host.stats.gaps++;
    bus->def.gap(bus->def.user, id);
}

/* A link drops its whole queue at once, so it reports a gap at most once in its patience. */
static int64_t flush_peer(rw_bus *bus, peer *target) {
    int64_t now_us = rw_clock_us(), deadline_us = RW_NEVER;
    bool intact = true;
    for (rw_link *link = target->links; link < target->links + RW_LANE_COUNT; link++) {
        if (!rw_link_empty(link))
            intact &= rw_link_flush(link, now_us) || link->lane == RW_LANE_LOG;
        deadline_us = RW_MIN(deadline_us, rw_link_deadline(link));
    }
    if (intact)
        return deadline_us;
    report_gap(bus, target->id);
    return now_us; /* the owner may have sent something in response */
}

int64_t rw_bus_flush(rw_bus *bus) {
    int64_t deadline_us = RW_NEVER;
    size_t kept = 0;
    for (size_t i = 0; i < bus->busy.count; i++) {
        peer *target = rw_map_get(&bus->peers, bus->busy.items[i]);
        if (!target)
            continue;
        int64_t due_us = flush_peer(bus, target);
        deadline_us = RW_MIN(deadline_us, due_us);
        target->busy = due_us != RW_NEVER;
        if (target->busy)
            bus->busy.items[kept++] = target->id;
    }
    bus->busy.count = kept;
    return deadline_us;
}

void rw_bus_probe(rw_bus *bus, int64_t now_us) {
    size_t cursor = 0;
    for (peer *each; (each = rw_map_next(&bus->peers, &cursor));) {
        rw_link_probe(&each->links[RW_LANE_FLUSH], now_us);
        rw_link_probe(&each->links[RW_LANE_BULK], now_us);
    }
}

static bool hold(rw_bus *bus, rw_peer sender, rw_bytes bytes) {
    if (bus->held.count >= HELD_ENVELOPES_MAX || bus->held_bytes >= HELD_BYTES_MAX)
        return false;
    held_envelope held = {.sender = sender, .arrived_us = rw_clock_us()};
    rw_buffer_append(&held.bytes, bytes.data, bytes.length);
    RW_PUSH(bus->held, held);
    bus->held_bytes += bytes.length;
    bus->def.stranger(bus->def.user);
    return true;
}

/* An envelope from an old connection can arrive after one from its replacement. The sender's clock
 * tells, where the sequence cannot: that starts again if the sender has seen us leave and return.
 */
static bool overtaken(const last_received *last, const RwBus__Envelope *envelope) {
    return envelope->sent_us < last->sent_us ||
           (envelope->sent_us == last->sent_us && envelope->sequence <= last->sequence);
}

/* A process's last records come after its lease has gone, so their sender need not be a peer. */
static bool deliver_log(rw_bus *bus, const RwBus__Envelope *envelope) {
    rw_sender from = {envelope->sender, RW_SERVICE_COUNT, envelope->sent_us};
    for (size_t i = 0; i < envelope->n_messages; i++) {
        if (envelope->messages[i]->body_case != RW_BUS__MESSAGE__BODY_LOG)
            return false;
        bus->def.message(bus->def.user, &from, envelope->messages[i]);
    }
    return true;
}

/* False if it is discarded. */
static bool deliver(rw_bus *bus, rw_bytes bytes) {
    rw_arena_reset(&bus->scratch);
    const RwBus__Envelope *envelope =
        rw_wire_decode(&rw_bus__envelope__descriptor, bytes, &bus->scratch);
    if (!envelope || envelope->receiver != bus->def.self || envelope->lane >= RW_LANE_COUNT)
        return false;
    if (envelope->lane == RW_LANE_LOG)
        return deliver_log(bus, envelope);
    peer *source = rw_map_get(&bus->peers, envelope->sender);
    if (!source)
        return hold(bus, envelope->sender, bytes);
    last_received *last = &source->last[envelope->lane];
    if (overtaken(last, envelope))
        return false;
    if (envelope->sequence != last->sequence + 1)
        report_gap(bus, source->id);
    *last = (last_received){envelope->sequence, envelope->sent_us};
    bus->host.stats.envelopes_received++;
    bus->host.stats.bytes_received += bytes.length;
    bus->host.stats.messages_received += envelope->n_messages;
    rw_sender from = {source->id, source->service, envelope->sent_us};
    for (size_t i = 0; i < envelope->n_messages; i++)
        bus->def.message(bus->def.user, &from, envelope->messages[i]);
    return true;
}

/* Reads a whole message, and leaves its last frame. Returns how many frames it had: 0 if there was
 * none, and 2 for an envelope after its routing id. */
static size_t read_frames(void *router, zmq_msg_t *frame) {
    size_t count = 0;
    while (!count || zmq_msg_more(frame)) {
        if (zmq_msg_recv(frame, router, ZMQ_DONTWAIT) >= 0)
            count++;
        else if (errno != EINTR)
            return 0;
    }
    return count;
}

bool rw_bus_receive(rw_bus *bus, bool thorough) {
    /* Not watched any earlier: the descriptor would stay readable until somebody read the socket.
     */
    if (!uv_is_active((uv_handle_t *)bus->poll))
        uv_poll_start(bus->poll, UV_READABLE, on_router);
    bus->readable |= thorough;
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    size_t envelopes = 0, total_bytes = 0;
    /* Time is limited too, since one small envelope can make a gateway write to many sockets. */
    int64_t until_us = rw_clock_us() + TURN_US_MAX;
    while (bus->readable && envelopes++ < TURN_ENVELOPES_MAX && total_bytes < TURN_BYTES_MAX &&
           rw_clock_us() < until_us) {
        size_t frames = read_frames(bus->router, &frame);
        rw_bytes bytes = {zmq_msg_data(&frame), zmq_msg_size(&frame)};
        total_bytes += bytes.length;
        if (!frames)
            bus->readable = false;
        else if (frames != 2 || !deliver(bus, bytes))
            bus->host.stats.envelopes_discarded++;
    }
    zmq_msg_close(&frame);
    return bus->readable;
}

void rw_bus_release_held(rw_bus *bus, int64_t asked_us) {
    size_t kept = 0;
    for (size_t i = 0; i < bus->held.count; i++) {
        held_envelope held = bus->held.items[i];
        bool known = rw_map_get(&bus->peers, held.sender) != NULL;
        if (!known && held.arrived_us >= asked_us) {
            bus->held.items[kept++] = held;
            continue;
        }
        if (!known || !deliver(bus, rw_buffer_bytes(&held.bytes)))
            bus->host.stats.envelopes_discarded++;
        bus->held_bytes -= held.bytes.length;
        rw_buffer_free(&held.bytes);
    }
    bus->held.count = kept;
}

rw_bus_stats rw_bus_take_stats(rw_bus *bus) {
    rw_bus_stats stats = bus->host.stats;
    bus->host.stats = (rw_bus_stats){0};
    return stats;
}
