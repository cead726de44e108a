/* What the gateway knows of each room that has a session here: who runs it, and when it flushes. */
#pragma once
#include "core/client.h"

struct rw_remote_room {
    char *id;
    uint64_t hash;
    RW_VEC(rw_session *) sessions;
    rw_peer owner;  /* 0 if it is not known */
    uint64_t epoch; /* the newest seen */
    int64_t fence_after_us;

    /* From the last flush that was heard, all 0 before the first. */
    int64_t output_us, flush_us;
    int64_t some_flush_us; /* on our clock; the others are whole periods from it */
    /* That flush waited long for this gateway, which is overloaded. Its deltas are dropped: sending
     * them would keep the loop from its sockets and its lease, and only add to the delay. */
    bool late;
    int64_t batch_us; /* RW_NEVER unless the room is among the gateway's `waiting` */
    int64_t last_batch_us;
};

/* A room is made for its first session, and freed with its last. */
void rw_rooms_enter(rw_session *session, const char *id);
void rw_rooms_exit(rw_session *session);

/* Notes that `peer` runs the room in this epoch. If a later one is known, this tells the peer to
 * stop instead, and returns false. */
bool rw_rooms_accept_epoch(rw_gateway *gateway, rw_remote_room *room, rw_peer peer, uint64_t epoch);
void rw_rooms_note_flush(rw_gateway *gateway, rw_remote_room *room, const rw_sender *from,
                         const RwBus__RoomOutput *output);
/* How long the room may be silent before a session attaches again. */
int64_t rw_rooms_patience_us(const rw_remote_room *room);

void rw_rooms_forget_clock(rw_gateway *gateway, rw_peer peer);
/* Once no session is left. */
void rw_rooms_free(rw_gateway *gateway);
