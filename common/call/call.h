/* The one way to ask another process for something.
 *
 * A call has a key, a payload and a deadline. It is sent again until it is answered: with back-off
 * once its deadline has passed, and at once when its peer goes, drains or may have lost it. So
 * handlers must be idempotent. An answer to a key that is not pending is dropped. */
#pragma once
#include "call/port.h"

enum {
    RW_CALLS_MAX = 1 << 22 /* pending in one process; past it, rw_call_start refuses */
};

typedef struct rw_calls rw_calls;
/* A key. 0 is none, and a key that has ended finds nothing. */
typedef uint64_t rw_call;

/* Both functions may start and cancel calls, their own included. */
typedef struct {
    rw_service service;
    /* The call stays pending after an answer, until it is cancelled. */
    bool repeats;
    /* The payload is only lent. */
    void (*answered)(void *user, uint64_t tag, rw_peer from, rw_bytes payload);
    /* Optional. The deadline has passed. Unless this cancels the call, it is then sent again. */
    void (*overdue)(void *user, uint64_t tag);
    /* It is first sent in the next step, so one that is cancelled before then costs no message. */
    bool deferred;
} rw_call_type;

typedef struct {
    const rw_call_type *type; /* outlives the call */
    const ProtobufCMessage *payload;
    /* When an answer should have come. 0 means a quarter of a second from now. */
    int64_t deadline_us;
    /* It goes to the instance that this hashes to. */
    uint64_t affinity;
    /* Not 0: prefer this instance, for as long as it has a lease. */
    rw_peer peer;
    void *user;
    uint64_t tag;
} rw_call_def;

typedef struct {
    uint64_t pending, started, answered, resent, dropped_answers, refused;
} rw_call_counts;

rw_calls *rw_calls_create(rw_port *port);
void rw_calls_destroy(rw_calls **calls);

/* Copies the payload, and sends it if there is a peer. Returns 0 at RW_CALLS_MAX, or if the
 * payload is too long for a message. */
rw_call rw_call_start(rw_calls *calls, const rw_call_def *def);
/* Tells the peer, and clears *call. Harmless if the call has ended. */
void rw_call_cancel(rw_calls *calls, rw_call *call);
/* Sends it to this member, which it then prefers, and cancels it at the one that had it. The first
 * answer from either counts. */
void rw_call_move(rw_calls *calls, rw_call call, rw_peer peer);
/* Moves the deadline, such as after each answer to a call that repeats. */
void rw_call_expect(rw_calls *calls, rw_call call, int64_t deadline_us);

/* A core passes on its answers, its peer events and its steps. */
void rw_calls_answer(rw_calls *calls, rw_peer from, const RwBus__Answer *answer);
void rw_calls_peer(rw_calls *calls, const rw_member *member, rw_peer_event event);
/* Handles the calls that are overdue. */
void rw_calls_step(rw_calls *calls);
/* When the next step is needed, or RW_NEVER. */
int64_t rw_calls_next(rw_calls *calls);

/* Since the last time that this was asked, except for `pending`. */
rw_call_counts rw_calls_take_counts(rw_calls *calls);
