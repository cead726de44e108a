#include "core/client.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"
#include "core/session.h"
#include "wire/wire.h"

enum {
    /* Past either of these, views are dropped until the backlog is empty. */
    BACKLOG_SOFT_BYTES = 128 << 10,
    BACKLOG_SOFT_FRAMES = 40,
    BACKLOG_HARD_BYTES = 4 << 20, /* past it, the client is closed */
};

#define BEHIND_MAX_US (10 * RW_SECOND)
#define HELLO_WAIT_US (10 * RW_SECOND)
#define PING_AFTER_US (15 * RW_SECOND)
#define IDLE_MAX_US (45 * RW_SECOND)

static const struct {
    const char *name;
    RwClient__ErrorCode error;
    rw_close_code close;
} disconnects[] = {
    [RW_DISCONNECT_BY_CLIENT] = {"by_client"},
    [RW_DISCONNECT_TEXT] = {"text", RW_ERROR_CODE(MALFORMED), RW_CLOSE_UNSUPPORTED_DATA},
    [RW_DISCONNECT_MALFORMED] = {"malformed", RW_ERROR_CODE(MALFORMED), RW_CLOSE_INVALID_DATA},
    [RW_DISCONNECT_TOO_LARGE] = {"too_large", RW_ERROR_CODE(TOO_LARGE), RW_CLOSE_TOO_BIG},
    [RW_DISCONNECT_NO_HELLO] = {"no_hello", RW_ERROR_CODE(WRONG_STATE), RW_CLOSE_POLICY},
    [RW_DISCONNECT_BAD_HELLO] = {"bad_hello", RW_ERROR_CODE(INVALID), RW_CLOSE_POLICY},
    [RW_DISCONNECT_VERSION] = {"version", RW_ERROR_CODE(VERSION), RW_CLOSE_POLICY},
    [RW_DISCONNECT_BAD_TOKEN] = {"bad_token", RW_ERROR_CODE(BAD_TOKEN), RW_CLOSE_POLICY},
    [RW_DISCONNECT_NO_GUESTS] = {"no_guests", RW_ERROR_CODE(NO_GUESTS), RW_CLOSE_POLICY},
    [RW_DISCONNECT_ADDRESS_FULL] = {"address_full", RW_ERROR_CODE(RATE_LIMITED),
                                    RW_CLOSE_TRY_LATER},
    [RW_DISCONNECT_TIMEOUT] = {"timeout", RW_ERROR_CODE(TIMEOUT), RW_CLOSE_POLICY},
    [RW_DISCONNECT_RATE_LIMITED] = {"rate_limited", RW_ERROR_CODE(RATE_LIMITED), RW_CLOSE_POLICY},
    [RW_DISCONNECT_TOO_SLOW] = {"too_slow", RW_ERROR_CODE(TOO_SLOW), RW_CLOSE_POLICY},
    [RW_DISCONNECT_UNAVAILABLE] = {"unavailable", RW_ERROR_CODE(UNAVAILABLE), RW_CLOSE_TRY_LATER},
    [RW_DISCONNECT_GOING_AWAY] = {"going_away", RW_ERROR_CODE(GOING_AWAY), RW_CLOSE_GOING_AWAY},
};
_Static_assert(RW_COUNT_OF(disconnects) == RW_DISCONNECT_COUNT, "a row for each reason");

const char *rw_disconnect_name(rw_disconnect why) {
    return disconnects[why].name;
}

static size_t count_at(const rw_gateway *gateway, const char *address) {
    const size_t *count = rw_dict_get(&gateway->addresses, address);
    return count ? *count : 0;
}

static void take_place(rw_client *client) {
    rw_gateway *gateway = client->gateway;
    const char *address = client->socket->address;
    client->admitted = true;
    gateway->admitted++;
    if (!*address)
        return;
    size_t *count = rw_dict_get(&gateway->addresses, address);
    if (!count) {
        count = RW_NEW(size_t);
        rw_dict_put(&gateway->addresses, address, count);
    }
    ++*count;
}

static void give_up_place(const rw_client *client) {
    rw_gateway *gateway = client->gateway;
    gateway->admitted--;
    size_t *count = rw_dict_get(&gateway->addresses, client->socket->address);
    if (count && !--*count)
        free(rw_dict_remove(&gateway->addresses, client->socket->address));
}

void rw_client_opened(rw_gateway *gateway, rw_socket *socket) {
    rw_client *client = RW_NEW(rw_client);
    client->gateway = gateway;
    client->socket = socket;
    client->id = rw_gateway_new_id(gateway);
    client->opened_us = client->heard_us = gateway->port->now_us;
    socket->client = client;
    rw_map_put(&gateway->clients, client->id, client);
    gateway->counts.connects++;
    int64_t from_there = (int64_t)count_at(gateway, socket->address);

    if (gateway->draining)
        rw_client_fail(client, RW_DISCONNECT_GOING_AWAY, "this gateway is stopping");
    else if ((int64_t)gateway->admitted >= gateway->settings->connections_max)
        rw_client_fail(client, RW_DISCONNECT_UNAVAILABLE, "this gateway has too many connections");
    else if (from_there && from_there >= gateway->settings->address_connections_max)
        rw_client_fail(client, RW_DISCONNECT_ADDRESS_FULL, "your address has too many connections");
    else
        take_place(client);
}

void rw_client_free(rw_client *client) {
    if (client->session)
        rw_session_free(client->session);
    if (client->admitted)
        give_up_place(client);
    client->socket->client = NULL;
    free(client->claims);
    free(client->name);
    free(client);
}

void rw_client_closed(rw_client *client) {
    if (!client->closing)
        client->gateway->counts.disconnects[RW_DISCONNECT_BY_CLIENT]++;
    client->closing = true;
    if (client->session)
        rw_session_drop(client->session);
    rw_map_remove(&client->gateway->clients, client->id);
    rw_client_free(client);
}

static void transmit(rw_client *client, const rw_bytes *parts, size_t count) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += parts[i].length;
    if (!length)
        return;
    client->gateway->counts.frames_sent++;
    client->gateway->counts.bytes_sent += length;
    client->socket->type->send(client->socket, parts, count);
}

void rw_client_send_parts(rw_client *client, const rw_bytes *parts, size_t count) {
    if (client->socket->backlog_bytes > BACKLOG_HARD_BYTES)
        rw_client_fail(client, RW_DISCONNECT_TOO_SLOW, "too much is waiting for you to read it");
    if (!client->closing)
        transmit(client, parts, count);
}

void rw_client_send(rw_client *client, const RwClient__ServerFrame *frame) {
    rw_bytes bytes = rw_wire_encode(&frame->base, &client->gateway->scratch);
    rw_client_send_parts(client, &bytes, 1);
}

static rw_bytes encode_error(rw_client *client, RwClient__ErrorCode code, const char *message,
                             bool fatal) {
    RwClient__Error error = RW_CLIENT__ERROR__INIT;
    error.code = code;
    error.message = (char *)message;
    error.fatal = fatal;
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.error = &error;
    return rw_wire_encode(&frame.base, &client->gateway->scratch);
}

void rw_client_refuse(rw_client *client, RwClient__ErrorCode code, const char *message) {
    rw_bytes error = encode_error(client, code, message, false);
    rw_client_send_parts(client, &error, 1);
}

void rw_client_fail(rw_client *client, rw_disconnect why, const char *message) {
    if (client->closing)
        return;
    client->closing = true;
    rw_gateway *gateway = client->gateway;
    gateway->counts.disconnects[why]++;
    if (why != RW_DISCONNECT_GOING_AWAY)
        RW_LOG_INFO("client_closed", RW_TEXT("account", client->account.text),
                    RW_TEXT("address", client->socket->address),
                    RW_TEXT("reason", disconnects[why].name), RW_TEXT("message", message));

    rw_socket *socket = client->socket;
    if (why == RW_DISCONNECT_TOO_SLOW)
        socket->type->discard(socket);
    rw_bytes error = encode_error(client, disconnects[why].error, message, true);
    transmit(client, &error, 1);
    socket->type->close(socket, disconnects[why].close, message);
    if (client->session)
        rw_gateway_sweep_by(gateway, gateway->port->now_us);
}

bool rw_client_behind(rw_client *client) {
    const rw_socket *socket = client->socket;
    if (!socket->backlog_frames) {
        client->behind = false;
    } else if (!client->behind && (socket->backlog_bytes > BACKLOG_SOFT_BYTES ||
                                   socket->backlog_frames > BACKLOG_SOFT_FRAMES)) {
        client->behind = true;
        client->behind_since_us = client->gateway->port->now_us;
    }
    return client->behind;
}

void rw_client_sweep(rw_client *client) {
    int64_t now_us = client->gateway->port->now_us;
    if (client->closing)
        return;
    if (!client->name && now_us - client->opened_us >= HELLO_WAIT_US) {
        rw_client_fail(client, RW_DISCONNECT_TIMEOUT, "no Hello came in time");
    } else if (rw_client_behind(client) && now_us - client->behind_since_us >= BEHIND_MAX_US) {
        rw_client_fail(client, RW_DISCONNECT_TOO_SLOW, "you have been behind for too long");
    } else if (now_us - client->heard_us >= IDLE_MAX_US) {
        rw_client_fail(client, RW_DISCONNECT_TIMEOUT, "nothing came, not even a pong");
    } else if (now_us - RW_MAX(client->heard_us, client->pinged_us) >= PING_AFTER_US) {
        client->pinged_us = now_us;
        client->socket->type->ping(client->socket);
    }
}
