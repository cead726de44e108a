/* The core's rw_socket, on a libwebsockets connection. */
#pragma once
#include "core/socket.h"
#include "net/overhead.h"
#include "net/server.h"

typedef struct rw_queued_frame rw_queued_frame;

/* libwebsockets allocates one, zeroed, for each connection. */
typedef struct rw_websocket {
    rw_socket socket;
    rw_server *server;
    struct lws *wsi;
    rw_buffer incoming; /* a message that comes in pieces */
    rw_queued_frame *first, *last;
    rw_overhead meter;
    TAILQ_ENTRY(rw_websocket) link; /* in the server's `metered` */
    bool metered, ping_due, close_written;
    bool mute;                /* nothing more can be written */
    rw_close_code close_code; /* 0 until the core closes it */
    char close_reason[124];   /* as much as a close frame holds, and a NUL */
} rw_websocket;

/* Returns what libwebsockets expects of a callback: not 0 closes the connection. */
int rw_websocket_event(struct lws *wsi, enum lws_callback_reasons reason, rw_websocket *websocket,
                       rw_bytes data);
