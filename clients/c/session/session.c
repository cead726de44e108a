/* The way to a gateway, and back to it after a loss. */
#include "session/session.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    RECONNECT_MS = 300000,
    TELEPORT_SPEED = 200,
    PING_EVERY_US = 2000000,
    RESUME_TIMEOUT_US = 20000000, /* the gateway gives a join 15 s */
    OPTIONS_BYTES_MAX = 4096,
};

const char *rw_options_copy(void *known, size_t known_size, const void *given) {
    memset(known, 0, known_size);
    size_t size = given ? *(const size_t *)given : 0;
    if (size < sizeof size || size > OPTIONS_BYTES_MAX)
        return "the options have no size: start them from ROOMWIRE_INIT";
    memcpy(known, given, RW_MIN(size, known_size));
    for (size_t i = known_size; i < size; i++)
        if (((const char *)given)[i])
            return "the options need a newer version of the library";
    return NULL;
}

roomwire_client *rw_session_create(const roomwire_options *options, const rw_session_socket *socket,
                                   int64_t now_us) {
    roomwire_client *client = RW_NEW(roomwire_client);
    *client = (roomwire_client){
        .socket = *socket,
        .callback = options->callback,
        .user = options->user,
        .now_us = now_us,
        .name = rw_strdup(options->name ? options->name : ""),
        .seed = rw_mix((uint64_t)now_us),
        .reconnect_us = 1000LL * (options->reconnect_ms ? options->reconnect_ms : RECONNECT_MS),
        .no_reconnect = options->no_reconnect,
        .interpolation_us = 1000LL * options->interpolation_ms,
        .teleport_speed = options->teleport_speed > 0 ? options->teleport_speed : TELEPORT_SPEED,
        .replica = rw_replica_create(&(rw_replica_hooks){.user = client,
                                                         .activate = rw_entities_spawned,
                                                         .deactivate = rw_entities_released,
                                                         .leave = rw_entities_hidden,
                                                         .load = rw_chunks_load,
                                                         .unload = rw_chunks_unload}),
    };
    client->view = rw_replica_state_of(client->replica);
    roomwire_set_jwt(client, options->jwt);
    if (options->token)
        rw_buffer_append(&client->token, options->token, options->token_size);
    return client;
}

void rw_session_destroy(roomwire_client *client) {
    rw_room_free(client);
    rw_entities_free(client);
    rw_chunks_free(client);
    rw_replica_destroy(&client->replica);
    RW_EACH (command, client->pending)
        rw_buffer_free(&command->encoded);
    RW_FREE(client->pending);
    rw_buffer_free(&client->request_frame);
    rw_buffer_free(&client->token);
    rw_arena_free(&client->incoming);
    rw_arena_free(&client->outgoing);
    free(client->name);
    free(client->jwt);
    free(client->account);
    free(client);
}

void rw_session_fail(roomwire_client *client, const char *format, ...) {
    if (client->failed)
        return;
    client->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->failure, sizeof client->failure, format, arguments);
    va_end(arguments);
}

bool rw_session_refuse(roomwire_client *client, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->problem, sizeof client->problem, format, arguments);
    va_end(arguments);
    return false;
}

void rw_session_emit(roomwire_client *client, roomwire_event event) {
    event.name = event.name ? event.name : "";
    event.message = event.message ? event.message : "";
    client->in_callback = true;
    if (client->callback)
        client->callback(client, &event, client->user);
    client->in_callback = false;
}

void rw_session_send(roomwire_client *client, const RwClient__ClientFrame *frame) {
    client->socket.send(client->socket.user, rw_wire_encode(&frame->base, &client->outgoing));
}

static void set_state(roomwire_client *client, roomwire_state state, const char *why) {
    if (client->state == state)
        return;
    client->state = state;
    rw_session_emit(client,
                    (roomwire_event){ROOMWIRE_EVENT_STATE, .code = (int)state, .message = why});
}

static void await(roomwire_client *client, rw_link_state link, int64_t wait_us) {
    client->link = link;
    client->link_due_us = client->now_us + wait_us;
}

void rw_session_opened(roomwire_client *client) {
    if (client->link != RW_LINK_OPENING)
        return;
    RwClient__Hello hello = RW_CLIENT__HELLO__INIT;
    hello.version = RW_LINK_VERSION;
    hello.token = rw_wire_field(rw_buffer_bytes(&client->token));
    hello.jwt = rw_wire_field(rw_bytes_of_text(client->jwt));
    hello.name = rw_wire_field(rw_bytes_of_text(client->name));
    await(client, RW_LINK_GREETING, RW_LINK_ANSWER_US);
    rw_session_send(client, RW_LINK_FRAME(HELLO, hello, &hello));
}

void rw_session_lost(roomwire_client *client, const char *reason) {
    char why[400]; /* the reason may be the socket's */
    snprintf(why, sizeof why, "%s", reason);
    client->socket.close(client->socket.user);
    if (client->link == RW_LINK_UP)
        client->lost_us = client->now_us;
    await(client, RW_LINK_DOWN, rw_link_pause_us(client->attempts++, client->seed));
    client->request_sent = false;
    rw_session_refuse(client, "%s", why);
    if (client->state == ROOMWIRE_STATE_CONNECTING) {
        if (client->attempts >= RW_LINK_FIRST_ATTEMPTS)
            rw_session_fail(client, "cannot connect: %s", why);
    } else if (client->no_reconnect) {
        rw_session_fail(client, "the connection was lost: %s", why);
    } else if (client->now_us - client->lost_us >= client->reconnect_us) {
        rw_session_fail(client, "cannot reconnect: %s", why);
    } else if (!client->failed) {
        set_state(client, ROOMWIRE_STATE_RECONNECTING, why);
        rw_commands_lost(client, false);
    }
}

static void come_up(roomwire_client *client) {
    client->link = RW_LINK_UP;
    client->ping_due_us = client->unanswered_since_us = 0;
}

/* Wraps rather than overflows, whatever the server sends. */
static int64_t offset_of(uint64_t server_us, int64_t local_us) {
    return (int64_t)(server_us - (uint64_t)local_us);
}

static void on_welcome(roomwire_client *client, const RwClient__Welcome *welcome) {
    if (welcome->version != RW_LINK_VERSION) {
        rw_session_fail(client, "the server speaks version %u of the protocol", welcome->version);
        return;
    }
    client->token.length = 0;
    rw_buffer_append(&client->token, welcome->token.data, welcome->token.len);
    free(client->account);
    client->account = rw_strdup(welcome->account);
    client->clock_offset_us = offset_of(welcome->server_time_us, client->now_us);
    client->ping_count = 0;
    if (!client->seated) {
        come_up(client);
        return;
    }
    RwClient__Join join = RW_CLIENT__JOIN__INIT;
    join.mode = RW_CLIENT__JOIN_MODE__JOIN_MODE_RESUME;
    join.key = client->view->joined->resume_token;
    client->input_sequence = 0;
    await(client, RW_LINK_RESUMING, RESUME_TIMEOUT_US);
    rw_session_send(client, RW_LINK_FRAME(JOIN, join, &join));
}

static void on_pong(roomwire_client *client, const RwClient__Pong *pong) {
    if (pong->echo > (uint64_t)client->now_us)
        return;
    /* Not at the Welcome: a server that drops each client after it must be backed off from too. */
    client->attempts = 0;
    int64_t trip_us = client->now_us - (int64_t)pong->echo;
    size_t best = client->ping_count++ % RW_SESSION_PINGS;
    client->pings[best].trip_us = trip_us;
    client->pings[best].offset_us = offset_of(pong->server_time_us, client->now_us - trip_us / 2);
    for (size_t i = 0; i < RW_MIN(client->ping_count, RW_SESSION_PINGS); i++)
        if (client->pings[i].trip_us < client->pings[best].trip_us)
            best = i;
    client->clock_offset_us = client->pings[best].offset_us;
    client->ping_ms = (double)trip_us / 1000;
}

static void on_error(roomwire_client *client, const RwClient__Error *error) {
    bool resuming = client->link == RW_LINK_RESUMING;
    if (rw_link_error_passes(error->code) && (error->fatal || resuming)) {
        rw_session_lost(client, error->message);
        return;
    }
    if (error->fatal) {
        rw_session_fail(client, "%s", error->message);
    } else if (resuming) {
        rw_room_end(client, ROOMWIRE_LEFT_LOST, error->message, (rw_value){0});
        come_up(client);
        return;
    } else if (error->code == RW_CLIENT__ERROR_CODE__ERROR_CODE_WRONG_STATE) {
        return; /* it answers a Leave that crossed a Left */
    } else if (client->request_sent) {
        rw_requests_end(client, client->request);
    }
    rw_session_emit(client, (roomwire_event){ROOMWIRE_EVENT_ERROR, .code = (int)error->code,
                                             .message = error->message});
}

void rw_session_heard(roomwire_client *client) {
    client->unanswered_since_us = 0;
}

void rw_session_received(roomwire_client *client, rw_bytes message) {
    if (client->failed)
        return;
    client->bytes_received += message.length;
    rw_arena_reset(&client->incoming);
    const RwClient__ServerFrame *frame =
        rw_wire_decode_capped(&rw_client__server_frame__descriptor, message, &client->incoming,
                              RW_SESSION_DECODED_BYTES_MAX);
    if (!frame) {
        rw_session_fail(client, "the server sent a frame that is malformed or too large");
        return;
    }
    if (frame->welcome && client->link == RW_LINK_GREETING)
        on_welcome(client, frame->welcome);
    if (frame->pong)
        on_pong(client, frame->pong);
    if (client->link == RW_LINK_RESUMING && (frame->joined || frame->left))
        come_up(client);
    if (client->link == RW_LINK_UP) {
        rw_requests_listed(client, frame);
        rw_room_apply(client, frame);
    }
    if (frame->error)
        on_error(client, frame->error);
    if (client->link == RW_LINK_UP && !client->failed)
        set_state(client, ROOMWIRE_STATE_CONNECTED, NULL);
}

/* Silence counts from a ping, so that a pause between polls is not taken for a loss. */
static void keep_alive(roomwire_client *client) {
    if (client->ping_due_us > client->now_us)
        return;
    if (!client->unanswered_since_us) {
        client->unanswered_since_us = client->now_us;
    } else if (client->now_us - client->unanswered_since_us >= RW_LINK_ANSWER_US) {
        rw_session_lost(client, "no answer");
        return;
    }
    RwClient__Ping ping = RW_CLIENT__PING__INIT;
    ping.echo = (uint64_t)client->now_us;
    client->ping_due_us = client->now_us + PING_EVERY_US;
    rw_session_send(client, RW_LINK_FRAME(PING, ping, &ping));
}

static void step_link(roomwire_client *client) {
    if (client->link == RW_LINK_UP) {
        keep_alive(client);
    } else if (client->link_due_us > client->now_us) {
        return;
    } else if (client->link == RW_LINK_DOWN) {
        await(client, RW_LINK_OPENING, RW_LINK_ANSWER_US);
        client->socket.open(client->socket.user);
    } else {
        rw_session_lost(client, "no answer");
    }
}

void rw_session_step(roomwire_client *client) {
    if (!client->failed)
        step_link(client);
    if (client->failed && client->state != ROOMWIRE_STATE_CLOSED) {
        client->socket.close(client->socket.user);
        client->link = RW_LINK_DOWN;
        if (client->seated)
            rw_room_end(client, ROOMWIRE_LEFT_LOST, client->failure, (rw_value){0});
        set_state(client, ROOMWIRE_STATE_CLOSED, client->failure);
    }
    if (client->link == RW_LINK_UP) {
        rw_room_step(client);
        rw_commands_step(client);
        rw_requests_step(client);
    }
    rw_entities_step(client);
    rw_arena_reset(&client->outgoing);
}

roomwire_state roomwire_client_state(const roomwire_client *client) {
    return client->state;
}

const char *roomwire_problem(const roomwire_client *client) {
    return client->failed ? client->failure : client->problem;
}

void roomwire_set_jwt(roomwire_client *client, const char *jwt) {
    free(client->jwt);
    client->jwt = rw_strdup(jwt ? jwt : "");
}

const void *roomwire_token(const roomwire_client *client, size_t *size) {
    *size = client->token.length;
    return client->token.data;
}

const char *roomwire_account(const roomwire_client *client) {
    return client->account ? client->account : "";
}

int64_t roomwire_server_time_us(const roomwire_client *client) {
    uint64_t time_us = (uint64_t)client->now_us + (uint64_t)client->clock_offset_us;
    return client->account ? (int64_t)time_us : 0;
}

double roomwire_ping_ms(const roomwire_client *client) {
    return client->ping_ms;
}

uint64_t roomwire_bytes_received(const roomwire_client *client) {
    return client->bytes_received;
}
