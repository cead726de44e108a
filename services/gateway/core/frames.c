/* What a client sends: the checks that every frame passes, and who handles each kind. */
#include "base/assert.h"
#include "base/memory.h"
#include "core/checks.h"
#include "core/join.h"
#include "core/listing.h"
#include "core/traffic.h"
#include "wire/wire.h"

enum {
    PROTOCOL_VERSION = 1,
    DECODED_BYTES_MAX = 1 << 20, /* a frame that would take more is malformed */
    COST_PER_SECOND = 1000,      /* a client that outspends this and its burst is closed */
    COST_BURST = 5000,
};

static uint64_t server_time_us(const rw_client *client) {
    return (uint64_t)rw_port_utc_us(client->gateway->port);
}

/* Version 1 has no optional features, so none of those that the client offers is named. */
static void welcome(rw_client *client) {
    rw_gateway *gateway = client->gateway;
    RwClient__Welcome body = RW_CLIENT__WELCOME__INIT;
    body.version = PROTOCOL_VERSION;
    /* A guest's token never expires, so an account that has a JWT gets none. */
    if (!client->claims)
        body.token = rw_wire_field(
            rw_guest_token(&gateway->catalog.key, &client->account, &gateway->scratch));
    body.account = client->account.text;
    body.server_time_us = server_time_us(client);
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.welcome = &body;
    rw_client_send(client, &frame);
}

/* Returns NULL, or else why the token is refused. */
static const char *identify(rw_client *client, const RwClient__Hello *hello) {
    rw_gateway *gateway = client->gateway;
    const rw_token_key *key = &gateway->catalog.key;
    if (hello->jwt.len) {
        const char *claims = NULL;
        const char *problem = rw_jwt_read(&gateway->settings->jwt, rw_wire_bytes(hello->jwt),
                                          rw_port_utc_us(gateway->port), &client->account, &claims,
                                          &gateway->scratch);
        client->claims = problem ? NULL : rw_strdup(claims);
        return problem;
    }
    if (!hello->token.len)
        client->account = rw_account_create(key, client->id);
    else if (!rw_guest_token_read(key, rw_wire_bytes(hello->token), &client->account))
        return "this server did not issue that token";
    return NULL;
}

static void on_hello(rw_client *client, const RwClient__ClientFrame *frame) {
    const RwClient__Hello *hello = frame->hello;
    const char *problem;
    if (client->name) {
        rw_client_refuse(client, RW_ERROR_CODE(WRONG_STATE), "you have said Hello already");
    } else if (hello->version < PROTOCOL_VERSION) {
        rw_client_fail(client, RW_DISCONNECT_VERSION, "this server speaks version 1");
    } else if (hello->name.len && !rw_name_valid(hello->name)) {
        rw_client_fail(client, RW_DISCONNECT_BAD_HELLO, "a player's name " RW_NAME_RULE);
    } else if (!client->gateway->catalog.has_key) {
        rw_client_fail(client, RW_DISCONNECT_UNAVAILABLE, "this gateway is still starting");
    } else if (!hello->jwt.len && !client->gateway->settings->allow_guests) {
        rw_client_fail(client, RW_DISCONNECT_NO_GUESTS,
                       "this server admits no guests: sign in with a JWT");
    } else if ((problem = identify(client, hello))) {
        rw_client_fail(client, RW_DISCONNECT_BAD_TOKEN, problem);
    } else {
        client->name = rw_strdup(rw_name_text(hello->name, &client->gateway->scratch));
        welcome(client);
    }
}

static void on_ping(rw_client *client, const RwClient__ClientFrame *frame) {
    RwClient__Pong pong = RW_CLIENT__PONG__INIT;
    pong.echo = frame->ping->echo;
    pong.server_time_us = server_time_us(client);
    RwClient__ServerFrame answer = RW_CLIENT__SERVER_FRAME__INIT;
    answer.pong = &pong;
    rw_client_send(client, &answer);
}

static void on_join(rw_client *client, const RwClient__ClientFrame *frame) {
    if (client->session)
        rw_client_refuse(client, RW_ERROR_CODE(WRONG_STATE), "leave your room before joining one");
    else
        rw_join(client, frame->join);
}

static void on_leave(rw_client *client, const RwClient__ClientFrame *frame) {
    if (client->session)
        rw_session_leave(client->session);
    else
        rw_client_refuse(client, RW_ERROR_CODE(WRONG_STATE), "you are in no room");
}

/* An Input or a Resync may cross a Left on its way, so outside a room they are no mistake. */
static void on_input(rw_client *client, const RwClient__ClientFrame *frame) {
    if (client->session)
        rw_traffic_input(client->session, frame->input);
}

static void on_resync(rw_client *client, const RwClient__ClientFrame *frame) {
    if (client->session)
        rw_session_want_snapshot(client->session);
}

static void on_command(rw_client *client, const RwClient__ClientFrame *frame) {
    rw_commands_add(client, frame->command);
}

static void on_list_games(rw_client *client, const RwClient__ClientFrame *frame) {
    rw_list_games(client);
}

static void on_list_rooms(rw_client *client, const RwClient__ClientFrame *frame) {
    rw_list_rooms(client, frame->list_rooms);
}

static const struct {
    void (*handle)(rw_client *client, const RwClient__ClientFrame *frame);
    int64_t cost; /* more for those that reach Redis or have large answers */
} handlers[] = {
    [RW_CLIENT__CLIENT_FRAME__BODY_HELLO] = {on_hello, 1},
    [RW_CLIENT__CLIENT_FRAME__BODY_PING] = {on_ping, 1},
    [RW_CLIENT__CLIENT_FRAME__BODY_JOIN] = {on_join, 10},
    [RW_CLIENT__CLIENT_FRAME__BODY_LEAVE] = {on_leave, 1},
    [RW_CLIENT__CLIENT_FRAME__BODY_INPUT] = {on_input, 1},
    [RW_CLIENT__CLIENT_FRAME__BODY_COMMAND] = {on_command, 1},
    [RW_CLIENT__CLIENT_FRAME__BODY_RESYNC] = {on_resync, 1},
    [RW_CLIENT__CLIENT_FRAME__BODY_LIST_GAMES] = {on_list_games, 10},
    [RW_CLIENT__CLIENT_FRAME__BODY_LIST_ROOMS] = {on_list_rooms, 10},
};

static bool pay(rw_client *client, int64_t cost) {
    const int64_t unit_us = RW_SECOND / COST_PER_SECOND;
    int64_t now_us = client->gateway->port->now_us;
    client->paid_until_us = RW_MAX(client->paid_until_us, now_us) + cost * unit_us;
    return client->paid_until_us - now_us <= COST_BURST * unit_us;
}

void rw_client_received(rw_client *client, rw_bytes bytes) {
    rw_gateway *gateway = client->gateway;
    if (client->closing)
        return;
    client->heard_us = gateway->port->now_us;
    gateway->counts.frames_received++;
    gateway->counts.bytes_received += bytes.length;

    /* One turn of the loop may bring thousands of frames. */
    rw_arena_reset(&gateway->scratch);
    const RwClient__ClientFrame *frame = rw_wire_decode_capped(
        &rw_client__client_frame__descriptor, bytes, &gateway->scratch, DECODED_BYTES_MAX);
    if (!frame)
        rw_client_fail(client, RW_DISCONNECT_MALFORMED, "the frame is not a ClientFrame");
    else if (frame->body_case >= RW_COUNT_OF(handlers) || !handlers[frame->body_case].handle)
        rw_client_fail(client, RW_DISCONNECT_MALFORMED, "the frame has no body that is known here");
    else if (!client->name && frame->body_case != RW_CLIENT__CLIENT_FRAME__BODY_HELLO)
        rw_client_fail(client, RW_DISCONNECT_NO_HELLO, "the first frame must be a Hello");
    else if (!pay(client, handlers[frame->body_case].cost))
        rw_client_fail(client, RW_DISCONNECT_RATE_LIMITED, "you are sending frames too fast");
    else
        handlers[frame->body_case].handle(client, frame);
}

void rw_client_received_text(rw_client *client) {
    rw_client_fail(client, RW_DISCONNECT_TEXT, "frames must be binary, not text");
}

void rw_client_received_too_much(rw_client *client) {
    rw_client_fail(client, RW_DISCONNECT_TOO_LARGE, "a frame may have at most 65536 bytes");
}

void rw_client_received_too_many_pings(rw_client *client) {
    rw_client_fail(client, RW_DISCONNECT_RATE_LIMITED,
                   "you are sending WebSocket pings, pongs or fragments too fast");
}

void rw_client_received_pong(rw_client *client) {
    client->heard_us = client->gateway->port->now_us;
}
