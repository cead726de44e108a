/* One lane to one peer: a DEALER that only sends, and the envelopes that it has yet to take. */
#pragma once
#include "base/vec.h"
#include "call/port.h"
#include "runtime/guard.h"

#include <uv.h>

enum {
    RW_ADDRESS_BYTES = 24, /* a numeric IPv4 address, a colon and a port */
    /* An envelope that has reached this size is sealed, and the next message starts another. */
    RW_ENVELOPE_BYTES = 128 << 10,
    /* With this much waiting, messages are refused. */
    RW_LINK_BYTES_MAX = 32 << 20,
};

/* When an envelope has waited this long, the whole queue is dropped. */
#define RW_LINK_PATIENCE_US (2 * RW_SECOND)
/* The silence before a probe, which doubles with each. */
#define RW_LINK_QUIET_US_MIN RW_SECOND
#define RW_LINK_QUIET_US_MAX (16 * RW_SECOND)

typedef struct {
    uint64_t messages_sent, envelopes_sent, bytes_sent;
    uint64_t messages_received, envelopes_received, bytes_received;
    uint64_t messages_refused;    /* by `send` */
    uint64_t envelopes_expired;   /* the peer did not take them in time */
    uint64_t envelopes_discarded; /* malformed, misaddressed, late, or from no member */
    uint64_t gaps;
} rw_bus_stats;

/* What all the links of a process share. */
typedef struct {
    uv_loop_t *loop;
    void *zmq;
    rw_peer self;
    uv_poll_cb on_socket; /* a link that was blocked may be able to go on; its data is this */
    rw_bus_stats stats;
    const rw_bus_keys *keys; /* NULL on a bus with no secret */
} rw_link_host;

typedef struct {
    rw_buffer bytes;
    int64_t sealed_us;
} rw_sealed_envelope;

/* Set the first four fields, and leave the rest zero. */
typedef struct {
    rw_link_host *host;
    rw_peer peer;
    rw_lane lane;
    const char *address;

    void *socket;
    uv_poll_t *poll;
    uint64_t sequence;
    int64_t sent_us, quiet_us; /* the last envelope, and how long after it a probe is due */
    rw_buffer open;            /* this turn's messages */
    RW_VEC(rw_sealed_envelope) queue;
    size_t queued_bytes;
} rw_link;

/* Harmless if it has a socket. Flushing connects too, but only once there is something to send. */
void rw_link_connect(rw_link *link);
/* False if the message is too large or the queue is full. */
bool rw_link_append(rw_link *link, const RwBus__Message *message);
/* Sends what the socket will take. False if the queue was dropped for having waited too long. */
bool rw_link_flush(rw_link *link, int64_t now_us);
/* A loss shows only in the next envelope's number, so a link that has gone quiet sends empty ones.
 */
void rw_link_probe(rw_link *link, int64_t now_us);
/* When to flush again at the latest, or RW_NEVER. */
int64_t rw_link_deadline(const rw_link *link);
/* What the socket has already taken gets `linger_ms` to leave. */
void rw_link_close(rw_link *link, int linger_ms);

static inline bool rw_link_empty(const rw_link *link) {
    return !link->open.length && !link->queue.count;
}

/* Sets an integer option that must exist. */
void rw_zmq_set(void *socket, int option, int value);
uv_poll_t *rw_zmq_poll_create(uv_loop_t *loop, void *socket, void *data);
