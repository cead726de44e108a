/* The connections that hold no player's place: handshakes, HTTP requests and refused WebSockets.
 *
 * Each has a deadline, and each stage a cap. libwebsockets has no such cap, and its timeouts start
 * again with every byte of a body. A full stage closes the connection that has been still longest
 * rather than the newcomer, so those that stall keep nobody out. */
#pragma once
#include "base/map.h"

#include <libwebsockets.h>
#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

typedef enum {
    RW_VISIT_HANDSHAKE, /* until its headers are whole, or while it is told that it is refused */
    RW_VISIT_REQUEST,
    RW_VISIT_STAGES,
} rw_visit_stage;

enum {
    RW_HANDSHAKES_MAX = 1024,
    RW_REQUESTS_MAX = 2048,
};

typedef struct rw_visit rw_visit;

typedef struct {
    rw_map by_connection;
    struct {
        TAILQ_HEAD(, rw_visit) queue; /* the stillest first */
        size_t count;
    } stages[RW_VISIT_STAGES];
    uv_timer_t timer;
} rw_visits;

void rw_visits_open(rw_visits *visits, uv_loop_t *loop);
/* The struct must live until the loop has run again. */
void rw_visits_close(rw_visits *visits);
void rw_visits_free(rw_visits *visits);

/* False while the handshakes are at their cap and none has stalled. Newcomers then wait in the
 * kernel's backlog, so that a crowd which arrives at once does not push itself out. */
bool rw_visits_have_room(const rw_visits *visits);
/* Puts a connection in this stage, or keeps it there, and closes it after this long. */
void rw_visit_allow(rw_visits *visits, struct lws *wsi, rw_visit_stage stage, int64_t ms);
/* It has made progress. Its deadline stays. */
void rw_visit_moved(rw_visits *visits, struct lws *wsi);
/* It has gone, or has a player's place. Harmless if it is not here. */
void rw_visit_end(rw_visits *visits, struct lws *wsi);
