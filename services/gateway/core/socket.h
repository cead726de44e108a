/* What the core knows of a WebSocket. net/websocket.c is the real one, and tests bring their own.
 */
#pragma once
#include "base/bytes.h"

enum {
    RW_FRAME_BYTES_MAX = 64 << 10, /* from a client; a larger frame closes it */
    RW_ADDRESS_BYTES = 46,
};

typedef enum {
    RW_CLOSE_GOING_AWAY = 1001,
    RW_CLOSE_UNSUPPORTED_DATA = 1003,
    RW_CLOSE_INVALID_DATA = 1007,
    RW_CLOSE_POLICY = 1008,
    RW_CLOSE_TOO_BIG = 1009,
    RW_CLOSE_TRY_LATER = 1013,
} rw_close_code;

typedef struct rw_gateway rw_gateway;
typedef struct rw_client rw_client;
typedef struct rw_socket rw_socket;

/* None of these calls back into the core. */
typedef struct {
    /* Sends or queues one binary message: the parts, joined. */
    void (*send)(rw_socket *socket, const rw_bytes *parts, size_t count);
    void (*ping)(rw_socket *socket);
    /* Forgets the backlog. */
    void (*discard)(rw_socket *socket);
    /* Closes once the backlog has left and the client has agreed, or after some seconds. */
    void (*close)(rw_socket *socket, rw_close_code code, const char *reason);
    /* A hint that a send will follow. It may be NULL. */
    void (*expect)(const rw_socket *socket);
} rw_socket_type;

struct rw_socket {
    const rw_socket_type *type;
    /* Set by the core, and NULL once it wants to hear no more of this socket. */
    rw_client *client;
    /* What waits behind the message being written. Leaving that one out keeps a single large
     * snapshot from making its client look slow. */
    size_t backlog_bytes, backlog_frames;
    /* What its client counts against, or empty for one that only the gateway's limit holds. */
    char address[RW_ADDRESS_BYTES];
};

/* What a socket tells the core. */
void rw_client_opened(rw_gateway *gateway, rw_socket *socket);
void rw_client_received(rw_client *client, rw_bytes frame);
void rw_client_received_text(rw_client *client);
void rw_client_received_too_much(rw_client *client);
void rw_client_received_too_many_pings(rw_client *client);
void rw_client_received_pong(rw_client *client);
/* The socket is gone, whoever closed it. Frees the client. */
void rw_client_closed(rw_client *client);
