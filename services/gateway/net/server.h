/* libwebsockets on the runtime's loop: HTTP and WebSockets on one port. */
#pragma once
#include "net/address.h"
#include "net/listener.h"
#include "net/visits.h"
#include "runtime/runtime.h"

#include <libwebsockets.h>

enum {
    RW_SERVER_WAIT_MS_MAX = 600000, /* of either setting */
    RW_UPLOAD_PATIENCE = 10,        /* a large body has so many times `request_ms` */
};

typedef struct {
    const char *ip;
    int64_t port;
    int64_t handshake_ms; /* to send the headers */
    int64_t request_ms;   /* to send a body, and again to be answered and read the answer */
    bool share_port;
    rw_text_list origins; /* see origin.h */
    rw_networks proxies;  /* whose X-Forwarded-For is believed */
    const char *console;  /* see web/console.h */
} rw_server_settings;

/* All zeroes is closed. */
typedef struct {
    const rw_server_settings *settings;
    rw_runtime *runtime;
    struct lws_context *context;
    struct lws_vhost *vhost;
    rw_listener listener;
    rw_visits visits;
    /* The admitted WebSockets. The timer reads the meters of the first, and puts them last. */
    TAILQ_HEAD(, rw_websocket) metered;
    uv_timer_t meter_timer;
    rw_buffer frame; /* where each outgoing frame is put together */
} rw_server;

/* False after logging why. */
bool rw_server_open(rw_server *server, rw_runtime *runtime, const rw_server_settings *settings,
                    int64_t connections_max);
/* Starts to close. The loop must then run until its handles have closed. */
void rw_server_close(rw_server *server);
/* After the loop has ended. */
void rw_server_free(rw_server *server);

rw_server *rw_server_of(struct lws *wsi);
/* Closes a WebSocket after this long, whatever it is doing by then. */
void rw_server_limit(struct lws *wsi, int seconds);
