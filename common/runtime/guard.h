/* Who may use the bus. CURVE encrypts, but admits any client that knows the server's public key, so
 * a ZAP handler checks the client's key too. Both pairs of keys come from the stack's secret. */
#pragma once
#include <stdint.h>
#include <uv.h>

enum {
    RW_BUS_KEY_BYTES = 32
};

typedef struct {
    uint8_t public_key[RW_BUS_KEY_BYTES], secret_key[RW_BUS_KEY_BYTES];
} rw_key_pair;

typedef struct {
    rw_key_pair server, client;
} rw_bus_keys;

typedef struct rw_guard rw_guard;

rw_bus_keys rw_bus_keys_derive(const char *secret);
/* For a socket that has yet to connect. */
void rw_bus_keys_present(const rw_bus_keys *keys, void *socket);

/* Guards a socket that has yet to bind, and logs those it turns away. There may be one for each
 * context. NULL with errno set if it cannot. */
rw_guard *rw_guard_create(uv_loop_t *loop, void *zmq, void *socket, const rw_bus_keys *keys);
/* Just before the socket is closed. Harmless if NULL. */
void rw_guard_destroy(rw_guard **guard);
