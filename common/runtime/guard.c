#include "runtime/guard.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"
#include "runtime/link.h"
#include "runtime/loop.h"

#include <sodium.h>
#include <zmq.h>

#define ZAP_ENDPOINT "inproc://zeromq.zap.01"
#define ZAP_DOMAIN "roomwire"
#define MONITOR_ENDPOINT "inproc://handshakes"

enum {
    LOG_PERIOD_MS = 5000,
    /* The frames of a request that matter, by ZeroMQ's RFC 27. */
    ZAP_REQUEST_ID = 1,
    ZAP_CLIENT_KEY = 6,
    FRAMES_MAX = 7,
    FRAME_BYTES_MAX = RW_BUS_KEY_BYTES,
};

typedef struct {
    uint64_t count, next_log_ms;
} tally;

struct rw_guard {
    uv_loop_t *loop;
    void *guarded, *handler, *monitor;
    uv_poll_t *handler_poll, *monitor_poll;
    uint8_t admitted[RW_BUS_KEY_BYTES];
    tally refusals, hang_ups;
};

typedef struct {
    uint8_t data[FRAME_BYTES_MAX];
    size_t length; /* before it was cut to fit */
} frame;

static rw_key_pair derive_pair(const char *secret, const char *purpose) {
    rw_key_pair pair;
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)secret, strlen(secret));
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)purpose, strlen(purpose));
    crypto_auth_hmacsha256_final(&state, pair.secret_key);
    RW_ASSERT(crypto_scalarmult_base(pair.public_key, pair.secret_key) == 0);
    return pair;
}

rw_bus_keys rw_bus_keys_derive(const char *secret) {
    RW_ASSERT(sodium_init() >= 0);
    return (rw_bus_keys){derive_pair(secret, "roomwire bus server"),
                         derive_pair(secret, "roomwire bus client")};
}

static void set_key(void *socket, int option, const uint8_t *key) {
    RW_ASSERT(zmq_setsockopt(socket, option, key, RW_BUS_KEY_BYTES) == 0);
}

void rw_bus_keys_present(const rw_bus_keys *keys, void *socket) {
    set_key(socket, ZMQ_CURVE_SERVERKEY, keys->server.public_key);
    set_key(socket, ZMQ_CURVE_PUBLICKEY, keys->client.public_key);
    set_key(socket, ZMQ_CURVE_SECRETKEY, keys->client.secret_key);
}

/* False if no message is waiting. Frames that it lacks are left empty. */
static bool receive(void *socket, frame frames[FRAMES_MAX]) {
    memset(frames, 0, FRAMES_MAX * sizeof *frames);
    frame surplus;
    for (int count = 0, more = 1; more;) {
        frame *into = count < FRAMES_MAX ? &frames[count] : &surplus;
        int length = zmq_recv(socket, into->data, sizeof into->data, ZMQ_DONTWAIT);
        if (length < 0 && errno == EINTR)
            continue;
        if (length < 0)
            return false;
        into->length = (size_t)length;
        count++;
        RW_ASSERT(zmq_getsockopt(socket, ZMQ_RCVMORE, &more, &(size_t){sizeof more}) == 0);
    }
    return true;
}

static void send_frame(void *socket, const void *data, size_t length, int flags) {
    while (zmq_send(socket, data, length, flags | ZMQ_DONTWAIT) < 0 && errno == EINTR)
        continue;
}

static void on_request(uv_poll_t *poll, int status, int events) {
    rw_guard *guard = poll->data;
    for (frame frames[FRAMES_MAX]; receive(guard->handler, frames);) {
        const frame *id = &frames[ZAP_REQUEST_ID], *key = &frames[ZAP_CLIENT_KEY];
        bool admitted = key->length == RW_BUS_KEY_BYTES &&
                        sodium_memcmp(key->data, guard->admitted, RW_BUS_KEY_BYTES) == 0;
        send_frame(guard->handler, "1.0", strlen("1.0"), ZMQ_SNDMORE);
        send_frame(guard->handler, id->data, RW_MIN(id->length, sizeof id->data), ZMQ_SNDMORE);
        send_frame(guard->handler, admitted ? "200" : "400", strlen("200"), ZMQ_SNDMORE);
        send_frame(guard->handler, "", 0, ZMQ_SNDMORE); /* the status in words */
        send_frame(guard->handler, "", 0, ZMQ_SNDMORE); /* the user */
        send_frame(guard->handler, "", 0, 0);           /* metadata */
    }
}

static const char *explain(uint16_t event, uint32_t detail) {
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH || detail == ZMQ_PROTOCOL_ERROR_ZMTP_CRYPTOGRAPHIC)
        return "a peer has the wrong key: every service needs the same secret in --secret-file";
    if (detail == ZMQ_PROTOCOL_ERROR_ZMTP_MECHANISM_MISMATCH)
        return "a peer has no key: every service needs the same secret in --secret-file";
    return "a peer does not follow the bus's protocol";
}

static void report(rw_guard *guard, tally *seen, rw_log_level level, const char *event,
                   const char *reason) {
    seen->count++;
    if (uv_now(guard->loop) < seen->next_log_ms)
        return;
    RW_LOG_FIELDS(level, event, RW_TEXT("reason", reason), RW_INT("count", seen->count));
    *seen = (tally){.next_log_ms = uv_now(guard->loop) + LOG_PERIOD_MS};
}

/* A peer with another secret fails before ZAP is asked, so refusals are learnt from the monitor.
 * One with no key may see the mismatch first and hang up, which looks like one that is stopping. */
static void on_handshake_failed(uv_poll_t *poll, int status, int events) {
    rw_guard *guard = poll->data;
    for (frame frames[FRAMES_MAX]; receive(guard->monitor, frames);) {
        uint16_t event;
        uint32_t detail;
        memcpy(&event, frames[0].data, sizeof event);
        memcpy(&detail, frames[0].data + sizeof event, sizeof detail);
        if (event == ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL)
            report(guard, &guard->hang_ups, RW_INFO, "bus_peer_hung_up",
                   "a peer left during the handshake: it has no key, or it was stopping");
        else
            report(guard, &guard->refusals, RW_WARN, "bus_peer_refused", explain(event, detail));
    }
}

/* The descriptor signals only once the socket has been found empty, hence the first call. */
static uv_poll_t *watch(rw_guard *guard, void *socket, uv_poll_cb on_readable) {
    uv_poll_t *poll = rw_zmq_poll_create(guard->loop, socket, guard);
    uv_poll_start(poll, UV_READABLE, on_readable);
    on_readable(poll, 0, UV_READABLE);
    return poll;
}

static bool open_sockets(rw_guard *guard, void *zmq) {
    if (!(guard->handler = zmq_socket(zmq, ZMQ_REP)) ||
        !(guard->monitor = zmq_socket(zmq, ZMQ_PAIR)))
        return false;
    rw_zmq_set(guard->handler, ZMQ_LINGER, 0);
    /* With a limit, ZeroMQ's thread would block on a full queue, and all traffic with it. */
    rw_zmq_set(guard->monitor, ZMQ_RCVHWM, 0);
    int failures = ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                   ZMQ_EVENT_HANDSHAKE_FAILED_AUTH;
    return zmq_bind(guard->handler, ZAP_ENDPOINT) == 0 &&
           zmq_socket_monitor(guard->guarded, MONITOR_ENDPOINT, failures) == 0 &&
           zmq_connect(guard->monitor, MONITOR_ENDPOINT) == 0;
}

rw_guard *rw_guard_create(uv_loop_t *loop, void *zmq, void *socket, const rw_bus_keys *keys) {
    rw_guard *guard = RW_NEW(rw_guard);
    *guard = (rw_guard){.loop = loop, .guarded = socket};
    memcpy(guard->admitted, keys->client.public_key, sizeof guard->admitted);
    if (!open_sockets(guard, zmq)) {
        int error = errno;
        rw_guard_destroy(&guard);
        errno = error;
        return NULL;
    }
    rw_zmq_set(socket, ZMQ_CURVE_SERVER, 1);
    set_key(socket, ZMQ_CURVE_SECRETKEY, keys->server.secret_key);
    RW_ASSERT(zmq_setsockopt(socket, ZMQ_ZAP_DOMAIN, ZAP_DOMAIN, strlen(ZAP_DOMAIN)) == 0);
    guard->handler_poll = watch(guard, guard->handler, on_request);
    guard->monitor_poll = watch(guard, guard->monitor, on_handshake_failed);
    return guard;
}

void rw_guard_destroy(rw_guard **pointer) {
    rw_guard *guard = *pointer;
    if (!guard)
        return;
    /* First, since an event that has no reader blocks ZeroMQ's thread. */
    zmq_socket_monitor(guard->guarded, NULL, 0);
    rw_poll_destroy(&guard->handler_poll);
    rw_poll_destroy(&guard->monitor_poll);
    if (guard->handler)
        zmq_close(guard->handler);
    if (guard->monitor)
        zmq_close(guard->monitor);
    free(guard);
    *pointer = NULL;
}
