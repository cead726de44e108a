/* One Join of one socket, from the request until the client is out of the room.
 *
 *     FINDING -> ATTACHING <-> ATTACHED
 *
 * join.c finds the room, attach.c reaches its owner, and fanout.c sees the Joined that follows. */
#pragma once
#include "core/commands.h"
#include "core/rooms.h"
#include "roomwire/store/v1/room.pb-c.h"

typedef enum {
    RW_SESSION_FINDING,
    RW_SESSION_ATTACHING,
    RW_SESSION_ATTACHED,
} rw_session_state;

enum {
    RW_QUICK_TRIES_MAX = 8 /* rooms that refuse a quick join before it makes its own */
};

/* What a quick join needs to try one room after another. */
typedef struct {
    const char *game;
    uint32_t seats; /* of a new room */
    RwStore__RoomSpec *spec;
    const char *refused[RW_QUICK_TRIES_MAX];
    size_t refused_count;
    bool reserved; /* it holds a reservation in the session's room */
} rw_quick;

typedef struct {
    rw_buffer frame;
    uint64_t mark;
} rw_held_bulk;

struct rw_session {
    rw_gateway *gateway;
    rw_client *client;
    uint64_t id;
    rw_session_state state;
    rw_remote_room *room; /* NULL while FINDING */
    rw_arena arena;       /* holds the request and what it points to */

    RwClient__JoinMode mode;
    RwBus__Attach attach;
    RwStore__RoomSpec *create; /* NULL if the room must exist */
    rw_quick quick;

    rw_call call;
    rw_peer asked;      /* where the last attach went */
    rw_peer redirect;   /* where the next should go, or 0 */
    uint32_t setbacks;  /* since it was last attached */
    int64_t retry_us;   /* when to find or attach again, or RW_NEVER */
    int64_t give_up_us; /* of a first join or a Leave, or RW_NEVER */

    uint64_t epoch; /* of its last Joined, or 0 */
    int64_t output_us;
    bool missed_view; /* so no delta passes until a snapshot has */
    bool wants_snapshot;
    int64_t resync_after_us;
    bool leaving;
    int64_t leave_after_us;

    /* Bulk output that overtook its Joined, or that the client is too busy for. */
    RW_VEC(rw_held_bulk) held;
    uint64_t held_epoch;
    size_t held_bytes;
    uint64_t bulk_mark;       /* of the last that the socket took */
    size_t bulk_untold_bytes; /* taken since the room was last sent the mark */

    /* For the room's next batch. */
    bool input_due, resync_due, leave_due, bulk_due;
    uint32_t input_sequence;
    RW_VEC(float) input;
    rw_commands commands;
};

rw_session *rw_session_create(rw_client *client);
/* Tells nobody. */
void rw_session_free(rw_session *session);

/* These three end the session. */

/* The socket is lost. The seat is left to its grace period. */
void rw_session_drop(rw_session *session);
/* Its first join has failed, and the client gets this Error. */
void rw_session_refuse(rw_session *session, RwClient__ErrorCode code, const char *message);
/* The client gets a Left that the room did not write. */
void rw_session_expel(rw_session *session, RwClient__LeftReason reason, const char *message);

/* This may end it. */
void rw_session_leave(rw_session *session);
/* Asks the room, as soon as the client can take a snapshot and has not just had one. */
void rw_session_want_snapshot(rw_session *session);
/* Sets retry_us: at once the first time, and then later and later. */
void rw_session_back_off(rw_session *session);
void rw_session_forget_held(rw_session *session);
/* Checks its deadlines, which may end it. */
void rw_session_sweep(rw_session *session);
