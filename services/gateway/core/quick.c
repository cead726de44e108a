#include "core/quick.h"

#include "base/assert.h"
#include "core/attach.h"
#include "core/checks.h"
#include "store/full.h"
#include "store/scripts.h"
#include "wire/wire.h"

#include <inttypes.h>

enum {
    FIXED_ARGUMENTS = 10 /* of room_match.lua */
};

static void release(rw_gateway *gateway, const char *room, uint64_t session) {
    char id[RW_PEER_TEXT_BYTES];
    const rw_bytes arguments[] = {rw_bytes_of_text(room),
                                  rw_bytes_of_text(rw_peer_format(session, id))};
    gateway->port->store(gateway->port, &rw_script_room_unreserve, arguments,
                         RW_COUNT_OF(arguments), NULL, NULL);
}

void rw_quick_release(rw_session *session) {
    if (session->quick.reserved)
        release(session->gateway, session->room->id, session->id);
    session->quick.reserved = false;
}

static void on_matched(void *user, const rw_reply *reply) {
    rw_ticket ticket = rw_ticket_redeem(user);
    rw_session *session = rw_map_get(&ticket.gateway->sessions, ticket.id);
    const char *room = rw_reply_text(rw_reply_at(reply, 0));
    if (reply->kind != RW_REPLY_ARRAY) {
        if (session && rw_store_full(reply))
            rw_session_refuse(session, RW_ERROR_CODE(UNAVAILABLE), RW_STORE_FULL);
        else if (session)
            rw_session_back_off(session);
        return;
    }
    if (!session) {
        release(ticket.gateway, room, ticket.id);
        return;
    }
    rw_bytes spec = rw_reply_at(reply, 1)->text;
    session->create = spec.length
                          ? rw_wire_decode(&rw_store__room_spec__descriptor, spec, &session->arena)
                          : NULL;
    session->quick.reserved = true;
    rw_rooms_enter(session, room);
    rw_attach(session);
}

void rw_quick_find(rw_session *session) {
    rw_gateway *gateway = session->gateway;
    rw_arena *scratch = &gateway->scratch;
    const rw_quick *quick = &session->quick;
    char id[RW_PEER_TEXT_BYTES];
    char name[RW_PEER_TEXT_BYTES];
    const char *fixed[] = {
        quick->game,
        rw_peer_format(session->id, id),
        session->attach.spectator ? "spectator" : "",
        quick->refused_count == RW_QUICK_TRIES_MAX ? "create" : "",
        rw_peer_format(rw_gateway_new_id(gateway), name),
        quick->spec->kind,
        rw_arena_format(scratch, "%" PRIu32, quick->seats),
        rw_arena_format(scratch, "%zu", quick->refused_count),
    };
    rw_bytes arguments[FIXED_ARGUMENTS + RW_QUICK_TRIES_MAX + 2 * RW_LABELS_MAX];
    size_t count = 0;
    for (size_t i = 0; i < RW_COUNT_OF(fixed); i++)
        arguments[count++] = rw_bytes_of_text(fixed[i]);
    arguments[count++] = rw_wire_encode(&quick->spec->base, scratch);
    for (size_t i = 0; i < quick->refused_count; i++)
        arguments[count++] = rw_bytes_of_text(quick->refused[i]);
    arguments[count++] = rw_bytes_of_text(session->attach.kind);
    for (size_t i = 0; i < quick->spec->n_labels; i++) {
        arguments[count++] = rw_wire_bytes(quick->spec->labels[i]->key);
        arguments[count++] = rw_wire_bytes(quick->spec->labels[i]->value);
    }
    gateway->port->store(gateway->port, &rw_script_room_match, arguments, count, on_matched,
                         rw_ticket_create(gateway, session->id));
}

static bool is_about_the_room(const rw_port *port, const RwBus__RoomAnswer *answer) {
    if (answer->at_capacity)
        return rw_port_pick_spare(port, RW_SERVICE_ROOM, 0) != 0;
    RwClient__ErrorCode refusal = answer->error->code;
    return refusal == RW_ERROR_CODE(ROOM_FULL) || refusal == RW_ERROR_CODE(ROOM_LOCKED) ||
           refusal == RW_ERROR_CODE(NO_ROOM) || refusal == RW_ERROR_CODE(QUARANTINED);
}

bool rw_quick_try_elsewhere(rw_session *session, const RwBus__RoomAnswer *answer) {
    rw_quick *quick = &session->quick;
    if (!quick->spec || session->leaving || !is_about_the_room(session->gateway->port, answer) ||
        quick->refused_count == RW_QUICK_TRIES_MAX)
        return false;
    const char *room = session->room->id;
    quick->refused[quick->refused_count++] = rw_arena_copy(&session->arena, room, strlen(room));
    rw_quick_release(session);
    rw_rooms_exit(session);
    rw_session_forget_held(session);
    session->state = RW_SESSION_FINDING;
    session->retry_us = RW_NEVER;
    rw_quick_find(session);
    return true;
}
