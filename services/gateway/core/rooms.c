#include "core/rooms.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"
#include "core/session.h"

#define FENCE_EVERY_US (250 * RW_MS)
#define PATIENCE_US (2 * RW_SECOND)
#define LATE_US (500 * RW_MS)
/* Dropping views clears a backlog quickly, so output that stays late means that a clock stood
 * still. */
#define CLOCK_STEP_AFTER_US RW_SECOND

enum {
    PATIENCE_FLUSHES = 3,
    CLOCK_DRIFT_DIVISOR = 1000, /* two clocks part by less than one in this many */
};

/* How far our clock is ahead of a room process's. */
typedef struct {
    int64_t offset_us, measured_us;
    int64_t late_since_us; /* RW_NEVER while its output is on time */
} peer_clock;

void rw_rooms_enter(rw_session *session, const char *id) {
    rw_remote_room *room = rw_dict_get(&session->gateway->rooms, id);
    if (!room) {
        room = RW_NEW(rw_remote_room);
        room->id = rw_strdup(id);
        room->hash = rw_bytes_hash(rw_bytes_of_text(id));
        room->batch_us = RW_NEVER;
        rw_dict_put(&session->gateway->rooms, id, room);
    }
    RW_PUSH(room->sessions, session);
    session->room = room;
}

static void free_room(rw_gateway *gateway, rw_remote_room *room) {
    for (size_t i = 0; room->batch_us != RW_NEVER && i < gateway->waiting.count; i++)
        if (gateway->waiting.items[i] == room)
            gateway->waiting.items[i] = RW_POP(gateway->waiting);
    rw_dict_remove(&gateway->rooms, room->id);
    RW_FREE(room->sessions);
    free(room->id);
    free(room);
}

void rw_rooms_exit(rw_session *session) {
    rw_remote_room *room = session->room;
    session->room = NULL;
    size_t at = 0;
    while (room->sessions.items[at] != session)
        at++;
    RW_ERASE(room->sessions, at, 1);
    if (!room->sessions.count)
        free_room(session->gateway, room);
}

static void fence(rw_gateway *gateway, rw_remote_room *room, rw_peer peer) {
    rw_port *port = gateway->port;
    if (port->now_us < room->fence_after_us)
        return;
    room->fence_after_us = port->now_us + FENCE_EVERY_US;
    RwBus__Fence body = RW_BUS__FENCE__INIT;
    body.room = room->id;
    body.epoch = room->epoch;
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_FENCE;
    message.fence = &body;
    port->send(port, peer, RW_LANE_FLUSH, &message);
    RW_LOG_INFO("fence_sent", RW_TEXT("room", room->id), RW_INT("epoch", room->epoch),
                RW_ID("peer", peer));
}

bool rw_rooms_accept_epoch(rw_gateway *gateway, rw_remote_room *room, rw_peer peer,
                           uint64_t epoch) {
    if (epoch < room->epoch) {
        fence(gateway, room, peer);
        return false;
    }
    room->owner = peer;
    room->epoch = epoch;
    gateway->catalog.epoch_seen = RW_MAX(gateway->catalog.epoch_seen, epoch);
    return true;
}

/* When an envelope was sent, on our clock. The time at which a message is handled would not do:
 * it is late by all the fan-out before it, which would pull the rooms of one phase apart. The
 * quickest delivery of late gives the best estimate of the offset. */
static int64_t sent_at_us(rw_gateway *gateway, const rw_sender *from) {
    int64_t now_us = gateway->port->now_us;
    int64_t offset_us = now_us - from->sent_us;
    peer_clock *clock = rw_map_get(&gateway->clocks, from->peer);
    if (!clock) {
        clock = RW_NEW(peer_clock);
        *clock = (peer_clock){offset_us, now_us, RW_NEVER};
        rw_map_put(&gateway->clocks, from->peer, clock);
    }
    int64_t known_us = clock->offset_us + (now_us - clock->measured_us) / CLOCK_DRIFT_DIVISOR;
    clock->late_since_us =
        offset_us - known_us > LATE_US ? RW_MIN(clock->late_since_us, now_us) : RW_NEVER;
    if (offset_us < known_us || now_us - clock->late_since_us > CLOCK_STEP_AFTER_US) {
        *clock = (peer_clock){offset_us, now_us, RW_NEVER};
        return now_us;
    }
    return from->sent_us + known_us;
}

void rw_rooms_note_flush(rw_gateway *gateway, rw_remote_room *room, const rw_sender *from,
                         const RwBus__RoomOutput *output) {
    if (!output->flush_ms)
        return;
    room->output_us = gateway->port->now_us;
    int64_t sent_us = sent_at_us(gateway, from);
    room->late = room->output_us - sent_us > LATE_US;
    room->flush_us = output->flush_ms * RW_MS;
    /* Only the phase matters, so any two times can be subtracted without overflow. */
    room->some_flush_us =
        sent_us + output->next_flush_us % room->flush_us - from->sent_us % room->flush_us;
}

int64_t rw_rooms_patience_us(const rw_remote_room *room) {
    return PATIENCE_US + PATIENCE_FLUSHES * room->flush_us;
}

void rw_rooms_forget_clock(rw_gateway *gateway, rw_peer peer) {
    free(rw_map_remove(&gateway->clocks, peer));
}

void rw_rooms_free(rw_gateway *gateway) {
    RW_ASSERT(rw_dict_count(&gateway->rooms) == 0);
    peer_clock *clock;
    for (size_t at = 0; (clock = rw_map_next(&gateway->clocks, &at));)
        free(clock);
    rw_map_free(&gateway->clocks);
}
