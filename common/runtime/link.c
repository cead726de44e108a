#include "runtime/link.h"

#include "base/assert.h"
#include "runtime/loop.h"
#include "wire/wire.h"

#include <zmq.h>

enum {
    /* ZeroMQ counts envelopes, not bytes. Past this many, they wait in our queue. */
    SOCKET_ENVELOPES_MAX = 128,
    RECONNECT_MS_MIN = 20,
    RECONNECT_MS_MAX = 500,
};

void rw_zmq_set(void *socket, int option, int value) {
    RW_ASSERT(zmq_setsockopt(socket, option, &value, sizeof value) == 0);
}

uv_poll_t *rw_zmq_poll_create(uv_loop_t *loop, void *socket, void *data) {
    int fd = -1;
    RW_ASSERT(zmq_getsockopt(socket, ZMQ_FD, &fd, &(size_t){sizeof fd}) == 0);
    return rw_poll_create(loop, fd, data);
}

static void close_socket(rw_link *link, int linger_ms) {
    if (!link->socket)
        return;
    rw_poll_destroy(&link->poll);
    rw_zmq_set(link->socket, ZMQ_LINGER, linger_ms);
    zmq_close(link->socket);
    link->socket = NULL;
}

/* Out of descriptors, the link stays without a socket, and looks like one whose peer is away. */
void rw_link_connect(rw_link *link) {
    if (link->socket || !(link->socket = zmq_socket(link->host->zmq, ZMQ_DEALER)))
        return;
    /* Otherwise a backlog would go to whichever process next listens at this address. */
    rw_zmq_set(link->socket, ZMQ_IMMEDIATE, 1);
    rw_zmq_set(link->socket, ZMQ_SNDHWM, SOCKET_ENVELOPES_MAX);
    rw_zmq_set(link->socket, ZMQ_RECONNECT_IVL, RECONNECT_MS_MIN);
    rw_zmq_set(link->socket, ZMQ_RECONNECT_IVL_MAX, RECONNECT_MS_MAX);
    rw_zmq_set(link->socket, ZMQ_TCP_KEEPALIVE, 1);
    if (link->host->keys)
        rw_bus_keys_present(link->host->keys, link->socket);
    char endpoint[sizeof "tcp://" + RW_ADDRESS_BYTES];
    snprintf(endpoint, sizeof endpoint, "tcp://%s", link->address);
    if (zmq_connect(link->socket, endpoint) == 0)
        link->poll = rw_zmq_poll_create(link->host->loop, link->socket, link->host);
    else
        close_socket(link, 0);
}

/* Protobuf takes fields in any order, so the header follows the messages, which need no copy. */
static void append_header(rw_link *link, int64_t now_us) {
    RwBus__Envelope header = RW_BUS__ENVELOPE__INIT;
    header.sender = link->host->self;
    header.receiver = link->peer;
    header.lane = link->lane;
    header.sequence = ++link->sequence;
    header.sent_us = link->sent_us = now_us;
    link->quiet_us = RW_LINK_QUIET_US_MIN;
    rw_wire_append(&link->open, &header.base);
}

static void enqueue_open(rw_link *link, int64_t now_us) {
    RW_PUSH(link->queue, (rw_sealed_envelope){link->open, now_us});
    link->queued_bytes += link->open.length;
    link->open = (rw_buffer){0};
}

bool rw_link_append(rw_link *link, const RwBus__Message *message) {
    if (link->queued_bytes >= RW_LINK_BYTES_MAX)
        return false;
    if (link->open.length >= RW_ENVELOPE_BYTES) {
        int64_t now_us = rw_clock_us();
        append_header(link, now_us);
        enqueue_open(link, now_us);
    }
    size_t before = link->open.length;
    rw_wire_append_to_envelope(&link->open, message);
    /* Measuring walks the whole message, so it is done again only for one that is near the limit.
     */
    if (link->open.length - before > RW_MESSAGE_BYTES_MAX &&
        protobuf_c_message_get_packed_size(&message->base) > RW_MESSAGE_BYTES_MAX) {
        link->open.length = before;
        return false;
    }
    return true;
}

/* Also consumes the descriptor's signal, which only says that something may have changed. */
static bool writable(void *socket) {
    int events = 0;
    while (zmq_getsockopt(socket, ZMQ_EVENTS, &events, &(size_t){sizeof events}) < 0)
        RW_ASSERT(errno == EINTR);
    return events & ZMQ_POLLOUT;
}

static bool transmit(rw_link *link, const rw_buffer *envelope) {
    if (!link->socket)
        return false;
    while (zmq_send(link->socket, envelope->data, envelope->length, ZMQ_DONTWAIT) < 0)
        if (!writable(link->socket))
            return false;
    link->host->stats.envelopes_sent++;
    link->host->stats.bytes_sent += envelope->length;
    return true;
}

static void dequeue(rw_link *link, size_t count) {
    for (size_t i = 0; i < count; i++) {
        link->queued_bytes -= link->queue.items[i].bytes.length;
        rw_buffer_free(&link->queue.items[i].bytes);
    }
    RW_ERASE(link->queue, 0, count);
}

static void transmit_all(rw_link *link, int64_t now_us) {
    size_t taken = 0;
    while (taken < link->queue.count && transmit(link, &link->queue.items[taken].bytes))
        taken++;
    dequeue(link, taken);
    if (link->open.length) {
        append_header(link, now_us);
        if (link->queue.count || !transmit(link, &link->open))
            enqueue_open(link, now_us);
        link->open.length = 0;
    }
    if (link->open.capacity > (size_t)4 * RW_ENVELOPE_BYTES)
        rw_buffer_free(&link->open);
}

bool rw_link_flush(rw_link *link, int64_t now_us) {
    rw_link_connect(link);
    transmit_all(link, now_us);
    if (rw_link_deadline(link) <= now_us) {
        link->host->stats.envelopes_expired += link->queue.count;
        dequeue(link, link->queue.count);
        /* After a protocol error a DEALER never reconnects, and this is the only sign of it. */
        close_socket(link, 0);
        return false;
    }
    /* Only a blocked link is watched, so that ZeroMQ's bookkeeping wakes nobody. */
    if (link->poll && !link->queue.count)
        uv_poll_stop(link->poll);
    else if (link->poll && !uv_is_active((uv_handle_t *)link->poll))
        uv_poll_start(link->poll, UV_READABLE, link->host->on_socket);
    return true;
}

/* It is never queued: a peer that is away has lost nothing by that. */
void rw_link_probe(rw_link *link, int64_t now_us) {
    if (!link->sequence || !rw_link_empty(link) || now_us < link->sent_us + link->quiet_us)
        return;
    rw_link_connect(link);
    if (!link->socket || !writable(link->socket))
        return;
    int64_t quiet_us = link->quiet_us;
    append_header(link, now_us);
    if (transmit(link, &link->open))
        link->quiet_us = RW_MIN(2 * quiet_us, RW_LINK_QUIET_US_MAX);
    link->open.length = 0;
}

int64_t rw_link_deadline(const rw_link *link) {
    return link->queue.count ? link->queue.items[0].sealed_us + RW_LINK_PATIENCE_US : RW_NEVER;
}

void rw_link_close(rw_link *link, int linger_ms) {
    close_socket(link, linger_ms);
    dequeue(link, link->queue.count);
    RW_FREE(link->queue);
    rw_buffer_free(&link->open);
}
