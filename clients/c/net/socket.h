/* One WebSocket connection, ws or wss, that never blocks and raises no signal. */
#pragma once
#include "base/bytes.h"
#include "link/url.h"

typedef struct rw_socket rw_socket;

rw_socket *rw_socket_open(const rw_url *url, const char *ca_file);
/* Harmless if NULL. */
void rw_socket_close(rw_socket **socket);

/* Gets on with connecting, writes what waits, and reads at most 256 KiB. True if bytes came. */
bool rw_socket_work(rw_socket *socket, int64_t now_us);
/* Call it until false after each rw_socket_work. The message lasts until the next call. */
bool rw_socket_next(rw_socket *socket, rw_bytes *message);
void rw_socket_send(rw_socket *socket, rw_bytes message);

bool rw_socket_is_open(const rw_socket *socket);
/* Why it has ended, or NULL. */
const char *rw_socket_problem(const rw_socket *socket);
/* For an event loop: the descriptor, which is -1 until connected, and whether bytes wait. */
int rw_socket_descriptor(const rw_socket *socket);
bool rw_socket_wants_to_write(const rw_socket *socket);
