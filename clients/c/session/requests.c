/* Joins, leaves and listings. An Error names no request, so only one is out at a time. */
#include "session/session.h"

enum {
    LABELS_MAX = 16
};

static bool ask(roomwire_client *client, const RwClient__ClientFrame *frame) {
    if (client->failed)
        return false;
    if (client->request)
        return rw_session_refuse(client, "another request is not answered yet");
    client->request_frame.length = 0;
    rw_wire_append(&client->request_frame, &frame->base);
    if (client->request_frame.length > RW_SESSION_FRAME_BYTES_MAX)
        return rw_session_refuse(client, "the request is larger than 64 KiB");
    client->request = frame->body_case;
    return true;
}

void rw_requests_step(roomwire_client *client) {
    if (!client->request || client->request_sent)
        return;
    /* The seat is given up only once the commands before that have their answers. */
    if (client->request == RW_CLIENT__CLIENT_FRAME__BODY_LEAVE && client->pending.count)
        return;
    client->request_sent = true;
    client->socket.send(client->socket.user, rw_buffer_bytes(&client->request_frame));
}

bool rw_requests_end(roomwire_client *client, RwClient__ClientFrame__BodyCase request) {
    if (client->request != request)
        return false;
    client->request = RW_CLIENT__CLIENT_FRAME__BODY__NOT_SET;
    client->request_sent = false;
    return true;
}

static ProtobufCBinaryData field(const char *text) {
    return rw_wire_field(rw_bytes_of_text(text ? text : ""));
}

/* NULL if refused. */
static RwClient__Label **labels_of(roomwire_client *client, const roomwire_label *labels,
                                   size_t count) {
    if (count > LABELS_MAX || (count && !labels)) {
        rw_session_refuse(client, "label_count must count the labels, and be at most 16");
        return NULL;
    }
    RwClient__Label **wire = rw_wire_array(&rw_client__label__descriptor, count, &client->outgoing);
    for (size_t i = 0; i < count; i++) {
        wire[i]->key = field(labels[i].key);
        wire[i]->value = field(labels[i].value);
    }
    return wire;
}

bool roomwire_list_games(roomwire_client *client) {
    RwClient__ListGames list = RW_CLIENT__LIST_GAMES__INIT;
    return ask(client, RW_LINK_FRAME(LIST_GAMES, list_games, &list));
}

bool roomwire_list_rooms(roomwire_client *client, const roomwire_list_options *options) {
    roomwire_list_options known;
    const char *problem = rw_options_copy(&known, sizeof known, options);
    if (problem)
        return rw_session_refuse(client, "%s", problem);
    RwClient__ListRooms list = RW_CLIENT__LIST_ROOMS__INIT;
    list.game = field(known.game);
    list.kind = field(known.kind);
    list.after = field(known.after);
    list.n_labels = known.label_count;
    list.labels = labels_of(client, known.labels, known.label_count);
    return list.labels && ask(client, RW_LINK_FRAME(LIST_ROOMS, list_rooms, &list));
}

bool roomwire_join(roomwire_client *client, const roomwire_join_options *options) {
    roomwire_join_options known;
    const char *problem = rw_options_copy(&known, sizeof known, options);
    if (problem)
        return rw_session_refuse(client, "%s", problem);
    if (client->seated)
        return rw_session_refuse(client, "the client is in a room already");
    if (known.mode > ROOMWIRE_JOIN_QUICK)
        return rw_session_refuse(client, "there is no join mode %u", (unsigned)known.mode);
    RwClient__Join join = RW_CLIENT__JOIN__INIT;
    join.game = field(known.game);
    join.kind = field(known.kind);
    join.room = field(known.room);
    join.team = field(known.team);
    join.key = field(known.invite);
    join.mode = (RwClient__JoinMode)known.mode;
    if (join.key.len)
        join.mode = RW_CLIENT__JOIN_MODE__JOIN_MODE_INVITE;
    else if (known.mode == ROOMWIRE_JOIN_DEFAULT && !join.room.len)
        join.mode = RW_CLIENT__JOIN_MODE__JOIN_MODE_QUICK;
    join.spectator = known.spectator;
    join.invite_only = known.invite_only;
    join.n_labels = known.label_count;
    join.labels = labels_of(client, known.labels, known.label_count);
    return join.labels && ask(client, RW_LINK_FRAME(JOIN, join, &join));
}

bool roomwire_leave(roomwire_client *client) {
    if (!client->seated)
        return rw_session_refuse(client, "the client is in no room");
    return ask(client, RW_LINK_FRAME(LEAVE, leave, &(RwClient__Leave)RW_CLIENT__LEAVE__INIT));
}

static void report_games(roomwire_client *client, const RwClient__GameList *list) {
    rw_arena *arena = &client->incoming;
    const roomwire_game **games = RW_ARENA_NEW(arena, const roomwire_game *, list->n_games);
    for (size_t i = 0; i < list->n_games; i++) {
        const RwClient__Game *wire = list->games[i];
        const char **kinds = RW_ARENA_NEW(arena, const char *, wire->n_kinds);
        for (size_t k = 0; k < wire->n_kinds; k++)
            kinds[k] = wire->kinds[k]->name;
        roomwire_game game = {wire->name, kinds, wire->n_kinds};
        games[i] = rw_arena_copy(arena, &game, sizeof game);
    }
    rw_session_emit(client,
                    (roomwire_event){ROOMWIRE_EVENT_GAMES, .games = games, .count = list->n_games});
}

static const char *text_of(ProtobufCBinaryData bytes, rw_arena *arena) {
    return rw_arena_copy(arena, bytes.data, bytes.len);
}

static void report_rooms(roomwire_client *client, const RwClient__RoomList *list) {
    rw_arena *arena = &client->incoming;
    const roomwire_listing **rooms = RW_ARENA_NEW(arena, const roomwire_listing *, list->n_rooms);
    for (size_t i = 0; i < list->n_rooms; i++) {
        const RwClient__RoomListing *wire = list->rooms[i];
        roomwire_label *labels = RW_ARENA_NEW(arena, roomwire_label, wire->n_labels);
        for (size_t k = 0; k < wire->n_labels; k++)
            labels[k] = (roomwire_label){text_of(wire->labels[k]->key, arena),
                                         text_of(wire->labels[k]->value, arena)};
        roomwire_listing room = {wire->name,   wire->kind, wire->players, wire->seats,
                                 wire->locked, labels,     wire->n_labels};
        rooms[i] = rw_arena_copy(arena, &room, sizeof room);
    }
    rw_session_emit(client,
                    (roomwire_event){ROOMWIRE_EVENT_ROOMS, .name = text_of(list->next, arena),
                                     .rooms = rooms, .count = list->n_rooms});
}

void rw_requests_listed(roomwire_client *client, const RwClient__ServerFrame *frame) {
    if (frame->games && rw_requests_end(client, RW_CLIENT__CLIENT_FRAME__BODY_LIST_GAMES))
        report_games(client, frame->games);
    if (frame->rooms && rw_requests_end(client, RW_CLIENT__CLIENT_FRAME__BODY_LIST_ROOMS))
        report_rooms(client, frame->rooms);
}
