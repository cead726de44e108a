#include "core/join.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/random.h"
#include "core/attach.h"
#include "core/checks.h"
#include "core/quick.h"
#include "store/scripts.h"
#include "wire/wire.h"

#include <ctype.h>
#include <inttypes.h>

#define MODE(name) RW_CLIENT__JOIN_MODE__JOIN_MODE_##name

enum {
    INVITE_BYTES = 8
};

static bool check_invite(rw_client *client, ProtobufCBinaryData code) {
    bool valid = code.len == INVITE_BYTES;
    for (size_t i = 0; valid && i < code.len; i++)
        valid = isalnum(code.data[i]);
    if (!valid)
        rw_client_refuse(client, RW_ERROR_CODE(NO_ROOM),
                         "no room has that invite code: a code is 8 letters and digits");
    return valid;
}

/* People type these, so their case does not matter. */
static char *invite_text(ProtobufCBinaryData code, rw_arena *arena) {
    char *text = rw_name_text(code, arena);
    for (char *at = text; *at; at++)
        *at = (char)toupper(*at);
    return text;
}

static RwStore__RoomSpec *make_spec(rw_session *session, const char *kind,
                                    RwClient__Label *const *labels, size_t count) {
    rw_arena *arena = &session->arena;
    RwStore__RoomSpec *spec = rw_wire_new(&rw_store__room_spec__descriptor, arena);
    spec->kind = rw_arena_copy(arena, kind, strlen(kind));
    spec->n_labels = count;
    spec->labels = rw_wire_array(&rw_client__label__descriptor, count, arena);
    for (size_t i = 0; i < count; i++) {
        RwClient__Label *label = spec->labels[i];
        label->key = rw_wire_field(rw_bytes_of_text(rw_name_text(labels[i]->key, arena)));
        label->value = rw_wire_field(rw_bytes_of_text(rw_name_text(labels[i]->value, arena)));
    }
    return spec;
}

static rw_session *open_session(rw_client *client, const RwClient__Join *join) {
    rw_session *session = rw_session_create(client);
    session->mode = join->mode;
    session->attach.spectator = join->spectator;
    session->attach.team = rw_name_text(join->team, &session->arena);
    session->attach.kind = rw_name_text(join->kind, &session->arena);
    return session;
}

static void enter(rw_session *session, const char *room) {
    rw_rooms_enter(session, room);
    rw_attach(session);
}

static bool join_by_name(rw_client *client, const RwClient__Join *join) {
    bool unnamed = join->mode == MODE(CREATE) && !join->room.len;
    const rw_pack *pack = rw_check_game(client, join->game);
    const rw_room_kind *kind = pack ? rw_check_kind(client, pack, join->kind) : NULL;
    if (!kind || (!unnamed && !rw_check_name(client, "a room's name", join->room)) ||
        (join->key.len && !check_invite(client, join->key)))
        return false;

    rw_session *session = open_session(client, join);
    session->attach.invite = invite_text(join->key, &session->arena);
    session->attach.must_create = join->mode == MODE(CREATE);
    if (join->mode != MODE(EXISTING)) {
        session->create = make_spec(session, kind->name, join->labels, join->n_labels);
        session->create->invite_only = join->invite_only;
        session->create->creator = session->id;
    }
    rw_arena *scratch = &client->gateway->scratch;
    const char *name = unnamed ? rw_arena_format(scratch, "%016" PRIx64, rw_mix(session->id))
                               : rw_name_text(join->room, scratch);
    enter(session, rw_arena_format(scratch, "%s/%s", pack->name, name));
    return true;
}

static bool join_quickly(rw_client *client, const RwClient__Join *join) {
    const rw_pack *pack = rw_check_game(client, join->game);
    const rw_room_kind *kind = pack ? rw_check_kind(client, pack, join->kind) : NULL;
    if (!kind)
        return false;
    if (join->invite_only) {
        rw_client_refuse(client, RW_ERROR_CODE(INVALID), "a quick join cannot be invite-only");
        return false;
    }
    rw_session *session = open_session(client, join);
    session->quick = (rw_quick){
        .game = rw_name_text(join->game, &session->arena),
        .seats = kind->seats,
        .spec = make_spec(session, kind->name, join->labels, join->n_labels),
    };
    rw_join_find(session);
    return true;
}

static void on_invite_found(void *user, const rw_reply *reply) {
    rw_ticket ticket = rw_ticket_redeem(user);
    rw_session *session = rw_map_get(&ticket.gateway->sessions, ticket.id);
    if (!session)
        return;
    if (reply->kind == RW_REPLY_TEXT)
        enter(session, rw_reply_text(reply));
    else if (reply->kind == RW_REPLY_FAILED)
        rw_session_back_off(session);
    else
        rw_session_refuse(session, RW_ERROR_CODE(NO_ROOM), "no room has that invite code");
}

void rw_join_find(rw_session *session) {
    session->retry_us = RW_NEVER;
    if (session->mode == MODE(QUICK)) {
        rw_quick_find(session);
        return;
    }
    rw_port *port = session->gateway->port;
    rw_bytes code = rw_bytes_of_text(session->attach.invite);
    port->store(port, &rw_script_invite_find, &code, 1, on_invite_found,
                rw_ticket_create(session->gateway, session->id));
}

static bool join_by_invite(rw_client *client, const RwClient__Join *join) {
    if (!check_invite(client, join->key))
        return false;
    rw_session *session = open_session(client, join);
    session->attach.invite = invite_text(join->key, &session->arena);
    rw_join_find(session);
    return true;
}

static bool join_by_token(rw_client *client, const RwClient__Join *join) {
    rw_gateway *gateway = client->gateway;
    rw_resume resume;
    if (!rw_resume_token_read(&gateway->catalog.key, &client->account, rw_wire_bytes(join->key),
                              &resume, &gateway->scratch)) {
        rw_client_refuse(client, RW_ERROR_CODE(BAD_TOKEN),
                         "that resume token was not issued to this account");
        return false;
    }
    rw_session *session = open_session(client, join);
    session->attach.seat = resume.seat;
    session->attach.joined_session = resume.session;
    session->attach.joined_durable = resume.last_durable;
    enter(session, resume.room);
    return true;
}

/* Each returns false once it has refused the Join. */
static bool (*const modes[])(rw_client *client, const RwClient__Join *join) = {
    [MODE(UNSPECIFIED)] = join_by_name, [MODE(EXISTING)] = join_by_name,
    [MODE(CREATE)] = join_by_name,      [MODE(QUICK)] = join_quickly,
    [MODE(INVITE)] = join_by_invite,    [MODE(RESUME)] = join_by_token,
};

static bool check_any_mode(rw_client *client, const RwClient__Join *join) {
    if ((size_t)join->mode >= RW_COUNT_OF(modes)) {
        rw_client_refuse(client, RW_ERROR_CODE(INVALID), "that join mode is not known here");
        return false;
    }
    return (!join->team.len || rw_check_name(client, "a team's name", join->team)) &&
           (!join->kind.len || rw_check_name(client, "a room kind", join->kind)) &&
           rw_check_labels(client, join->labels, join->n_labels);
}

/* A player who resumes is part of a running game, and was part of the load before. */
static bool check_capacity(rw_client *client, const RwClient__Join *join) {
    if (!client->gateway->port->at_capacity || join->mode == MODE(RESUME))
        return true;
    rw_client_refuse(client, RW_ERROR_CODE(UNAVAILABLE),
                     "this gateway is at capacity; try again later");
    return false;
}

void rw_join(rw_client *client, const RwClient__Join *join) {
    if (!check_any_mode(client, join) || !check_capacity(client, join) ||
        !modes[join->mode](client, join))
        client->gateway->counts.joins_refused++;
}

/* Should the room have to be made again, it is made as the Joined describes it. That does not say
 * whether it is invite-only, so one entered by a code or a token is taken to be. */
static void remember_spec(rw_session *session, const RwClient__Joined *joined) {
    const RwStore__RoomSpec *asked = session->create;
    session->create = make_spec(session, joined->kind, joined->labels, joined->n_labels);
    session->create->invite_only =
        (asked && asked->invite_only) || *session->attach.invite || session->attach.seat;
}

void rw_join_completed(rw_session *session, rw_bytes reliable) {
    rw_gateway *gateway = session->gateway;
    gateway->counts.joins++;
    RW_LOG_INFO("client_joined", RW_TEXT("room", session->room->id),
                RW_INT("epoch", session->room->epoch), RW_TEXT("account", session->attach.account),
                RW_ID("request_id", session->id));
    rw_quick_release(session);
    const RwClient__ServerFrame *frame =
        rw_wire_decode(&rw_client__server_frame__descriptor, reliable, &gateway->scratch);
    if (frame && frame->joined)
        remember_spec(session, frame->joined);
    session->attach.again = true;
    session->attach.must_create = false;
    session->attach.seat = 0;
}
