#include "core/listing.h"

#include "core/checks.h"
#include "store/scripts.h"
#include "wire/wire.h"

enum {
    LISTINGS_MAX = 8, /* in flight for one client; more are refused */
    CURSOR_DIGITS_MAX = 19,
    FIELDS_BEFORE_LABELS = 5, /* in each room of room_list.lua's reply */
};

static int by_name(const void *a, const void *b) {
    return strcmp((*(RwClient__Game *const *)a)->name, (*(RwClient__Game *const *)b)->name);
}

void rw_list_games(rw_client *client) {
    rw_gateway *gateway = client->gateway;
    RwClient__GameList list = RW_CLIENT__GAME_LIST__INIT;
    list.games =
        RW_ARENA_NEW(&gateway->scratch, RwClient__Game *, rw_dict_count(&gateway->catalog.games));
    const rw_game *game;
    for (rw_dict cursor = gateway->catalog.games; (game = rw_dict_next(&cursor));)
        if (game->pack)
            list.games[list.n_games++] = (RwClient__Game *)game->pack->game;
    qsort(list.games, list.n_games, sizeof(RwClient__Game *), by_name);
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.games = &list;
    rw_client_send(client, &frame);
}

static void read_room(const rw_reply *row, RwClient__RoomListing *room, rw_arena *arena) {
    room->name = (char *)rw_reply_text(rw_reply_at(row, 0));
    room->kind = (char *)rw_reply_text(rw_reply_at(row, 1));
    room->players = (uint32_t)rw_reply_at(row, 2)->integer;
    room->seats = (uint32_t)rw_reply_at(row, 3)->integer;
    room->locked = rw_reply_at(row, 4)->integer != 0;
    if (row->count <= FIELDS_BEFORE_LABELS)
        return;
    room->n_labels = (row->count - FIELDS_BEFORE_LABELS) / 2;
    room->labels = rw_wire_array(&rw_client__label__descriptor, room->n_labels, arena);
    for (size_t i = 0; i < room->n_labels; i++) {
        const rw_reply *pair = &row->items[FIELDS_BEFORE_LABELS + 2 * i];
        room->labels[i]->key = rw_wire_field(pair[0].text);
        room->labels[i]->value = rw_wire_field(pair[1].text);
    }
}

static void on_listed(void *user, const rw_reply *reply) {
    rw_ticket ticket = rw_ticket_redeem(user);
    rw_client *client = rw_map_get(&ticket.gateway->clients, ticket.id);
    if (!client)
        return;
    client->listings--;
    if (reply->kind != RW_REPLY_ARRAY) {
        rw_client_refuse(client, RW_ERROR_CODE(UNAVAILABLE), "rooms cannot be listed just now");
        return;
    }
    rw_arena *scratch = &ticket.gateway->scratch;
    const rw_reply *rows = rw_reply_at(reply, 1);
    RwClient__RoomList list = RW_CLIENT__ROOM_LIST__INIT;
    list.next = rw_wire_field(rw_reply_at(reply, 0)->text);
    list.n_rooms = rows->count;
    list.rooms = rw_wire_array(&rw_client__room_listing__descriptor, rows->count, scratch);
    for (size_t i = 0; i < rows->count; i++)
        read_room(&rows->items[i], list.rooms[i], scratch);
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.rooms = &list;
    rw_client_send(client, &frame);
}

static bool check_cursor(rw_client *client, ProtobufCBinaryData after) {
    bool valid = after.len <= CURSOR_DIGITS_MAX;
    for (size_t i = 0; valid && i < after.len; i++)
        valid = after.data[i] >= '0' && after.data[i] <= '9';
    if (!valid)
        rw_client_refuse(client, RW_ERROR_CODE(INVALID), "`after` must be the `next` of a page");
    return valid;
}

void rw_list_rooms(rw_client *client, const RwClient__ListRooms *request) {
    const rw_pack *pack = rw_check_game(client, request->game);
    if (!pack || !rw_check_kind(client, pack, request->kind) ||
        !rw_check_labels(client, request->labels, request->n_labels) ||
        !check_cursor(client, request->after))
        return;
    if (client->listings == LISTINGS_MAX) {
        rw_client_refuse(client, RW_ERROR_CODE(RATE_LIMITED), "too many lists are on their way");
        return;
    }
    rw_bytes arguments[3 + 2 * RW_LABELS_MAX];
    size_t count = 0;
    arguments[count++] = rw_wire_bytes(request->game);
    arguments[count++] = rw_wire_bytes(request->after);
    arguments[count++] = rw_wire_bytes(request->kind);
    for (size_t i = 0; i < request->n_labels; i++) {
        arguments[count++] = rw_wire_bytes(request->labels[i]->key);
        arguments[count++] = rw_wire_bytes(request->labels[i]->value);
    }
    client->listings++;
    rw_port *port = client->gateway->port;
    port->store(port, &rw_script_room_list, arguments, count, on_listed,
                rw_ticket_create(client->gateway, client->id));
}
