/* Stands in for ZeroMQ, under the real bus: a ROUTER for each node, and DEALERs that connect to
 * them. A node's port is its index. */
#include "base/assert.h"
#include "engine/network.h"

#include <stdio.h>
#include <uv.h>
#include <zmq.h>

enum {
    /* What both sockets and the kernel hold of one connection. */
    UNREAD_ENVELOPES_MAX = 400,
};

#define RECONNECT_US_MIN (20 * RW_MS)
#define RECONNECT_US_MAX (500 * RW_MS)
#define STRAGGLE_US_MAX (300 * RW_MS)

typedef struct bus_socket bus_socket;

typedef struct {
    sim_pipe pipe;
    bus_socket *dealer;
    size_t unread;
    bool reset;
} connection;

typedef struct {
    connection *over;
    rw_bytes *bytes;
} envelope;

struct bus_socket {
    sim_node *node;
    int descriptor;
    bool closed;
    /* Of a ROUTER. */
    RW_VEC(envelope) inbox;
    bool id_read; /* of the first envelope, which comes as two frames */
    /* Of a DEALER. */
    bus_socket *router;
    connection *connection; /* NULL until there is one */
    int linger_ms;
    int64_t backoff_us;
};

/* What a zmq_msg_t holds. */
typedef struct {
    rw_bytes *bytes;
    bool more;
} frame;

static RW_VEC(bus_socket *) routers; /* by node */
static RW_VEC(bus_socket *) dealers;

static void arrive(void *owner, void *packet) {
    connection *over = owner;
    bus_socket *router = over->dealer->router;
    if (over->reset || router->closed) {
        free(packet);
        return;
    }
    RW_PUSH(router->inbox, (envelope){over, packet});
    sim_descriptor_signal(router->descriptor, UV_READABLE);
}

/* The handshake needs both ways, and a peer that runs. */
static void try_to_connect(void *user) {
    bus_socket *dealer = user;
    const sim_node *from = dealer->node, *to = dealer->router->node;
    if (dealer->closed || dealer->router->closed)
        return;
    if (from->process.frozen || to->process.frozen || sim_is_cut(from, to) ||
        sim_is_cut(to, from)) {
        dealer->backoff_us = RW_MIN(dealer->backoff_us * 2, RECONNECT_US_MAX);
        sim_after(dealer->backoff_us, try_to_connect, dealer);
        return;
    }
    dealer->connection = SIM_KEEP(connection);
    *dealer->connection = (connection){{from, to, arrive, dealer->connection}, dealer};
    dealer->backoff_us = RECONNECT_US_MIN;
    sim_descriptor_signal(dealer->descriptor, UV_READABLE);
}

void sim_bus_lose(const sim_node *node) {
    RW_EACH (each, dealers) {
        bus_socket *dealer = *each;
        if (dealer->router->node != node || !dealer->connection)
            continue;
        dealer->connection->reset = true;
        dealer->connection = NULL;
        sim_after(dealer->backoff_us, try_to_connect, dealer);
    }
}

static void arrive_late(void *user) {
    envelope *late = user;
    arrive(late->over, late->bytes);
}

/* As over an older connection, which later envelopes overtake. */
static void straggle(connection *over, rw_bytes bytes) {
    envelope *late = SIM_KEEP(envelope);
    *late = (envelope){over, sim_packet(&bytes, 1)};
    over->unread++;
    sim_after(sim_between(1, sim_chance(0.5) ? RW_MS : STRAGGLE_US_MAX), arrive_late, late);
}

static bool writable(const bus_socket *dealer) {
    return dealer->connection && dealer->connection->unread < UNREAD_ENVELOPES_MAX;
}

static void note(const bus_socket *dealer, const char *fault) {
    sim_count(fault, 1);
    sim_trace("%s, from %s to %s", fault, dealer->node->process.name,
              dealer->router->node->process.name);
}

int zmq_send(void *s_, const void *buf_, size_t len_, int flags_) {
    bus_socket *dealer = s_;
    rw_bytes bytes = {buf_, len_};
    if (dealer->node->muted || !writable(dealer)) {
        errno = EAGAIN;
        return -1;
    }
    sim_hash(bytes);
    if (sim_chance(sim_weather.loss)) {
        note(dealer, "fault: envelope lost");
    } else if (sim_chance(sim_weather.reordering)) {
        note(dealer, "fault: envelope reordered");
        straggle(dealer->connection, bytes);
    } else {
        dealer->connection->unread++;
        sim_pipe_send(&dealer->connection->pipe, sim_packet(&bytes, 1));
    }
    if (sim_chance(sim_weather.duplication)) {
        note(dealer, "fault: envelope duplicated");
        straggle(dealer->connection, bytes);
    }
    return (int)len_;
}

int zmq_msg_recv(zmq_msg_t *msg_, void *s_, int flags_) {
    bus_socket *router = s_;
    zmq_msg_close(msg_);
    if (!router->inbox.count) {
        errno = EAGAIN;
        return -1;
    }
    router->id_read = !router->id_read;
    *(frame *)msg_ = (frame){.more = router->id_read};
    if (router->id_read)
        return 0;
    envelope first = router->inbox.items[0];
    RW_ERASE(router->inbox, 0, 1);
    ((frame *)msg_)->bytes = first.bytes;
    if (first.over->unread-- == UNREAD_ENVELOPES_MAX)
        sim_descriptor_signal(first.over->dealer->descriptor, UV_READABLE);
    return (int)first.bytes->length;
}

int zmq_msg_init(zmq_msg_t *msg_) {
    *(frame *)msg_ = (frame){0};
    return 0;
}

int zmq_msg_close(zmq_msg_t *msg_) {
    free(((frame *)msg_)->bytes);
    return zmq_msg_init(msg_);
}

int zmq_msg_more(const zmq_msg_t *msg_) {
    return ((const frame *)msg_)->more;
}

void *zmq_msg_data(zmq_msg_t *msg_) {
    const rw_bytes *bytes = ((frame *)msg_)->bytes;
    return bytes ? (void *)bytes->data : NULL;
}

size_t zmq_msg_size(const zmq_msg_t *msg_) {
    const rw_bytes *bytes = ((const frame *)msg_)->bytes;
    return bytes ? bytes->length : 0;
}

void *zmq_ctx_new(void) {
    return sim_current;
}

int zmq_ctx_set(void *context_, int option_, int optval_) {
    return 0;
}

int zmq_ctx_term(void *context_) {
    return 0;
}

void *zmq_socket(void *context, int type_) {
    bus_socket *socket = SIM_KEEP(bus_socket);
    *socket = (bus_socket){context, sim_descriptor_open(), .backoff_us = RECONNECT_US_MIN};
    return socket;
}

int zmq_bind(void *s_, const char *addr_) {
    RW_ASSERT(routers.count == sim_current->index);
    RW_PUSH(routers, s_);
    return 0;
}

int zmq_connect(void *s_, const char *addr_) {
    bus_socket *dealer = s_;
    dealer->router = routers.items[strtol(strrchr(addr_, ':') + 1, NULL, 10)];
    RW_PUSH(dealers, dealer);
    sim_after(3 * sim_latency_us(), try_to_connect, dealer);
    return 0;
}

/* Without time to linger, what is on its way may or may not have reached the kernel. */
int zmq_close(void *s_) {
    bus_socket *socket = s_;
    socket->closed = true;
    if (socket->connection && (socket->node->muted || !socket->linger_ms))
        socket->connection->reset = sim_chance(0.5);
    RW_EACH (unread, socket->inbox)
        free(unread->bytes);
    RW_FREE(socket->inbox);
    return 0;
}

int zmq_setsockopt(void *s_, int option_, const void *optval_, size_t optvallen_) {
    if (option_ == ZMQ_LINGER)
        ((bus_socket *)s_)->linger_ms = *(const int *)optval_;
    return 0;
}

int zmq_getsockopt(void *s_, int option_, void *optval_, size_t *optvallen_) {
    const bus_socket *socket = s_;
    if (option_ == ZMQ_FD)
        *(int *)optval_ = socket->descriptor;
    else if (option_ == ZMQ_EVENTS)
        *(int *)optval_ = writable(socket) && !socket->node->muted ? ZMQ_POLLOUT : 0;
    else if (option_ == ZMQ_LAST_ENDPOINT)
        snprintf(optval_, *optvallen_, "tcp://simulated:%zu", socket->node->index);
    else
        return -1;
    return 0;
}
