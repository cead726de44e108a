/* A guarded socket, and clients of the test's own with one set of keys or another. */
#include "runtime/guard.h"
#include "harness.h"
#include "runtime/link.h"

#include <zmq.h>

#define SECRET "the secret of the stack, which is long"

static void *zmq, *server;
static rw_guard *guard;
static rw_bus_keys keys;

static void *open_socket(int type) {
    void *socket = zmq_socket(zmq, type);
    rw_zmq_set(socket, ZMQ_LINGER, 0);
    return socket;
}

static void open_server(void) {
    zmq = zmq_ctx_new();
    keys = rw_bus_keys_derive(SECRET);
    server = open_socket(ZMQ_DEALER);
    guard = rw_guard_create(uv_default_loop(), zmq, server, &keys);
    ck_assert_ptr_nonnull(guard);
    ck_assert_int_eq(zmq_bind(server, "tcp://127.0.0.1:*"), 0);
}

/* Sends a message, and waits until it arrives or the handshake has failed. */
static bool is_heard(const rw_bus_keys *presented) {
    char endpoint[64];
    zmq_getsockopt(server, ZMQ_LAST_ENDPOINT, endpoint, &(size_t){sizeof endpoint});
    void *client = open_socket(ZMQ_DEALER);
    if (presented)
        rw_bus_keys_present(presented, client);
    int failures = ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                   ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL | ZMQ_EVENT_DISCONNECTED;
    ck_assert_int_eq(zmq_socket_monitor(client, "inproc://client", failures), 0);
    void *monitor = open_socket(ZMQ_PAIR);
    ck_assert_int_eq(zmq_connect(monitor, "inproc://client"), 0);
    ck_assert_int_eq(zmq_connect(client, endpoint), 0);
    zmq_send(client, "hello", 5, ZMQ_DONTWAIT);
    zmq_pollitem_t items[] = {{server, .events = ZMQ_POLLIN}, {monitor, .events = ZMQ_POLLIN}};
    while (zmq_poll(items, 2, 1) <= 0)
        uv_run(uv_default_loop(), UV_RUN_NOWAIT);
    zmq_socket_monitor(client, NULL, 0);
    zmq_close(monitor);
    zmq_close(client);
    return items[0].revents != 0;
}

static void close_server(void) {
    rw_guard_destroy(&guard);
    zmq_close(server);
    zmq_ctx_term(zmq);
    close_loop();
}

TEST(a_peer_with_the_secret_is_heard) {
    open_server();
    rw_bus_keys same = rw_bus_keys_derive(SECRET);
    ck_assert(is_heard(&same));
    close_server();
}

TEST(a_peer_with_another_secret_is_refused) {
    open_server();
    rw_bus_keys other = rw_bus_keys_derive(SECRET "er");
    ck_assert(!is_heard(&other));
    close_server();
}

TEST(a_peer_with_no_key_is_refused) {
    open_server();
    ck_assert(!is_heard(NULL));
    close_server();
}

TEST(knowing_the_public_key_of_the_server_is_not_enough) {
    open_server();
    rw_bus_keys mixed = {keys.server, rw_bus_keys_derive(SECRET "er").client};
    ck_assert(!is_heard(&mixed));
    close_server();
}
