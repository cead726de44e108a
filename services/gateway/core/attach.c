#include "core/attach.h"

#include "base/log.h"
#include "core/quick.h"
#include "store/full.h"
#include "wire/wire.h"

/* A first claim waits for Redis's disk and for the pack, so the default would resend too soon. */
#define ANSWER_WAIT_US (500 * RW_MS)

static void on_refused(rw_session *session, const RwBus__RoomAnswer *answer) {
    const RwClient__Error *error = answer->error;
    if (!session->attach.again) {
        if (!rw_quick_try_elsewhere(session, answer))
            rw_session_refuse(session, error->code, error->message);
        return;
    }
    RW_LOG_INFO("reattach_refused", RW_TEXT("room", session->room->id),
                RW_TEXT("account", session->attach.account), RW_TEXT("reason", error->message),
                RW_ID("request_id", session->id));
    RwClient__LeftReason reason = RW_CLIENT__LEFT_REASON__LEFT_REASON_LOST;
    if (session->leaving)
        reason = RW_CLIENT__LEFT_REASON__LEFT_REASON_ASKED;
    else if (error->code == RW_ERROR_CODE(FORBIDDEN))
        reason = RW_CLIENT__LEFT_REASON__LEFT_REASON_REPLACED;
    rw_session_expel(session, reason, error->message);
}

static void on_accepted(rw_session *session, rw_peer from, uint64_t epoch) {
    rw_remote_room *room = session->room;
    bool moved = epoch > room->epoch;
    if (!rw_rooms_accept_epoch(session->gateway, room, from, epoch)) {
        rw_session_back_off(session);
        return;
    }
    /* A Joined follows. If it is lost, the session asks again. */
    session->asked = from;
    session->retry_us = session->gateway->port->now_us + rw_rooms_patience_us(room);
    if (moved)
        rw_attach_follow(room);
}

/* A full Redis or a process at capacity stays so for long, so a newcomer is told at once. */
static bool is_passing(const rw_session *session, const RwBus__RoomAnswer *answer) {
    bool lasting = answer->at_capacity || strcmp(answer->error->message, RW_STORE_FULL) == 0;
    return answer->error->code == RW_ERROR_CODE(UNAVAILABLE) && (session->attach.again || !lasting);
}

static void on_answer(void *user, uint64_t tag, rw_peer from, rw_bytes payload) {
    rw_session *session = user;
    rw_gateway *gateway = session->gateway;
    session->call = 0;
    const RwBus__RoomAnswer *answer =
        rw_wire_decode(&rw_bus__room_answer__descriptor, payload, &gateway->scratch);
    if (!answer || answer->owner || (answer->error && is_passing(session, answer))) {
        /* Two processes may name each other for a while, hence the growing pause. */
        session->asked = 0;
        session->redirect = answer && answer->owner
                                ? answer->owner
                                : rw_port_pick(gateway->port, RW_SERVICE_ROOM, session->room->hash);
        rw_session_back_off(session);
    } else if (answer->error) {
        on_refused(session, answer);
    } else {
        on_accepted(session, from, answer->epoch);
    }
}

static const rw_call_type attach_call = {
    .service = RW_SERVICE_ROOM,
    .answered = on_answer,
};

void rw_attach(rw_session *session) {
    rw_gateway *gateway = session->gateway;
    const rw_remote_room *room = session->room;
    rw_call_cancel(gateway->calls, &session->call);
    if (session->state == RW_SESSION_ATTACHED) {
        gateway->counts.reattaches++;
        session->missed_view = true;
    }
    session->state = RW_SESSION_ATTACHING;
    session->retry_us = RW_NEVER;

    rw_peer peer = session->redirect ? session->redirect : room->owner;
    session->redirect = 0;
    if (!rw_port_member(gateway->port, peer))
        peer = 0;
    session->asked = peer ? peer : rw_port_pick(gateway->port, RW_SERVICE_ROOM, room->hash);

    RwBus__RoomRequest request = RW_BUS__ROOM_REQUEST__INIT;
    request.room = room->id;
    request.request_id = session->id;
    request.create = session->create;
    request.body_case = RW_BUS__ROOM_REQUEST__BODY_ATTACH;
    request.attach = &session->attach;
    session->call = rw_call_start(
        gateway->calls, &(rw_call_def){.type = &attach_call,
                                       .payload = &request.base,
                                       .deadline_us = gateway->port->now_us + ANSWER_WAIT_US,
                                       .affinity = room->hash,
                                       .peer = peer,
                                       .user = session});
    if (!session->call)
        rw_session_back_off(session);
}

static void start_over(rw_session *session) {
    session->redirect = 0;
    session->setbacks = 0;
    rw_attach(session);
}

void rw_attach_follow(rw_remote_room *room) {
    RW_EACH (item, room->sessions) {
        rw_session *session = *item;
        if (session->state == RW_SESSION_ATTACHED ? session->epoch != room->epoch
                                                  : session->asked != room->owner)
            start_over(session);
    }
}

/* A call that is pending needs no help: it is answered, or sent again. */
static void reattach_all(rw_remote_room *room, const char *reason) {
    RW_LOG_INFO("room_reattaching", RW_TEXT("room", room->id), RW_INT("epoch", room->epoch),
                RW_INT("sessions", room->sessions.count), RW_TEXT("reason", reason));
    RW_EACH (session, room->sessions)
        if (!(*session)->call)
            start_over(*session);
}

void rw_attach_room_gone(rw_gateway *gateway, rw_peer from, const RwBus__RoomGone *gone) {
    rw_remote_room *room = rw_dict_get(&gateway->rooms, gone->room);
    if (!room || room->owner != from || gone->epoch < room->epoch)
        return;
    room->owner = 0;
    reattach_all(room, "room_gone");
}

void rw_attach_owner_lost(rw_gateway *gateway, rw_peer peer) {
    bool left = !rw_port_member(gateway->port, peer);
    rw_remote_room *room;
    for (rw_dict cursor = gateway->rooms; (room = rw_dict_next(&cursor));) {
        if (room->owner != peer)
            continue;
        if (left)
            room->owner = 0;
        reattach_all(room, left ? "owner_left" : "gap");
    }
}
