#include "engine/clients.h"

#include "base/assert.h"
#include "core/gateway.h"
#include "core/http.h"
#include "engine/network.h"
#include "folders.h"
#include "runtime/runtime.h"

#define ADMIN_TOKEN "simulated-admin-token"
#define HALF_OPEN_US_MAX (3 * RW_SECOND)

enum {
    PARAMETERS_MAX = 16
};

typedef struct {
    rw_gateway_settings settings;
    sim_node *node;
    bool accepting;
} gateway_state;

struct sim_socket {
    rw_socket socket; /* first, so that it finds the rest */
    sim_socket_def def;
    sim_node *gateway; /* NULL if none took it */
    /* Both carry frames and the markers below. */
    sim_pipe up, down;
    RW_VEC(rw_bytes *) unread;  /* by the gateway */
    RW_VEC(rw_bytes *) backlog; /* in the gateway, while the client does not read */
    bool reading;
    bool client_gone, gateway_gone;
    unsigned close_code;
};

typedef struct {
    rw_http_request request; /* first, so that it finds the rest */
    rw_http_parameter parameters[PARAMETERS_MAX];
    rw_arena arena;
    sim_request_def def;
    sim_node *gateway;
    bool answered;
    unsigned status;
    rw_bytes response;
} exchange;

static rw_bytes opening, closing, ping;
static RW_VEC(gateway_state *) gateways;
static RW_VEC(sim_socket *) sockets;
static RW_VEC(exchange *) exchanges;

static void stop_accepting(void *user) {
    ((gateway_state *)user)->accepting = false;
}

void *sim_gateway_settings(sim_node *node, const rw_core_type **core) {
    static rw_publications publications;
    const char *folder = sim_game.pack_folder;
    if (!publications.count &&
        !rw_folders_load(&(rw_text_list){&folder, 1}, &(rw_text_list){0}, &publications))
        sim_fail("simulator", "the pack in %s does not load", folder);
    gateway_state *gateway = SIM_KEEP(gateway_state);
    *gateway = (gateway_state){.settings = {.publications = publications,
                                            .admin = {ADMIN_TOKEN, .test_clock = true},
                                            .allow_guests = true,
                                            .connections_max = 1000,
                                            .address_connections_max = 1000,
                                            .stop_accepting = stop_accepting,
                                            .user = gateway},
                               .node = node,
                               .accepting = true};
    rw_token_key *key = &gateway->settings.fresh_key;
    uv_random(NULL, NULL, key->bytes, sizeof key->bytes, 0, NULL);
    RW_PUSH(gateways, gateway);
    *core = &rw_gateway_core;
    return &gateway->settings;
}

/* NULL if none listens. */
static sim_node *pick_gateway(void) {
    sim_node *picked = NULL;
    int64_t seen = 0;
    RW_EACH (each, gateways)
        if ((*each)->accepting && !sim_between(0, seen++))
            picked = (*each)->node;
    return picked;
}

/* Sockets. */

static void free_packet(rw_bytes *packet) {
    if (packet != &opening && packet != &closing && packet != &ping)
        free(packet);
}

static void send_down(sim_socket *self, rw_bytes *packet) {
    if (self->gateway_gone || self->gateway->muted) {
        free_packet(packet);
    } else if (self->reading) {
        sim_pipe_send(&self->down, packet);
    } else {
        RW_PUSH(self->backlog, packet);
        self->socket.backlog_bytes += packet->length;
        self->socket.backlog_frames++;
    }
}

static void socket_send(rw_socket *socket, const rw_bytes *parts, size_t count) {
    rw_bytes *packet = sim_packet(parts, count);
    sim_hash(*packet);
    send_down((sim_socket *)socket, packet);
}

static void socket_ping(rw_socket *socket) {
    send_down((sim_socket *)socket, &ping);
}

static void socket_discard(rw_socket *socket) {
    sim_socket *self = (sim_socket *)socket;
    RW_EACH (packet, self->backlog)
        free_packet(*packet);
    self->backlog.count = socket->backlog_bytes = socket->backlog_frames = 0;
}

static void socket_close(rw_socket *socket, rw_close_code code, const char *reason) {
    sim_socket *self = (sim_socket *)socket;
    if (self->gateway->muted)
        return;
    sim_trace("%s closes a socket: %s", self->gateway->process.name, reason);
    self->close_code = code;
    send_down(self, &closing);
}

static const rw_socket_type socket_type = {socket_send, socket_ping, socket_discard, socket_close};

static void hang_up(sim_socket *self) {
    socket_discard(&self->socket);
    self->gateway_gone = true;
    sim_pipe_send(&self->down, &closing);
}

static void take(sim_socket *self, const rw_bytes *packet) {
    rw_gateway *gateway = rw_runtime_enter(self->gateway->runtime);
    rw_client *client = self->socket.client;
    if (packet == &opening && gateway) {
        rw_client_opened(gateway, &self->socket);
    } else if (packet == &opening || packet == &closing) {
        hang_up(self);
        if (client)
            rw_client_closed(client);
    } else if (client && packet == &ping) {
        rw_client_received_pong(client);
    } else if (client && !self->close_code) {
        RW_ASSERT(packet->length <= RW_FRAME_BYTES_MAX);
        rw_client_received(client, *packet);
    }
}

static void read_socket(void *user) {
    sim_socket *self = user;
    RW_EACH (packet, self->unread) {
        if (!self->gateway_gone)
            take(self, *packet);
        free_packet(*packet);
    }
    self->unread.count = 0;
}

static void reach_gateway(void *owner, void *packet) {
    sim_socket *self = owner;
    if (self->gateway_gone) {
        free_packet(packet);
        return;
    }
    RW_PUSH(self->unread, packet);
    if (self->unread.count == 1)
        sim_loop_call(self->gateway, read_socket, self);
}

static void reach_client(void *owner, void *packet) {
    sim_socket *self = owner;
    if (self->client_gone) {
        /* Nobody is there to read it. */
    } else if (packet == &ping) {
        sim_pipe_send(&self->up, &ping);
    } else if (packet == &closing) {
        self->client_gone = true;
        sim_pipe_send(&self->up, &closing);
        self->def.closed(self->def.user, self->close_code);
    } else {
        self->def.received(self->def.user, *(rw_bytes *)packet);
    }
    free_packet(packet);
}

sim_socket *sim_socket_open(const sim_socket_def *def) {
    sim_socket *self = SIM_KEEP(sim_socket);
    *self = (sim_socket){.socket.type = &socket_type,
                         .def = *def,
                         .gateway = pick_gateway(),
                         .up = {.arrive = reach_gateway, .owner = self},
                         .down = {.arrive = reach_client, .owner = self},
                         .reading = true};
    RW_PUSH(sockets, self);
    if (self->gateway)
        sim_pipe_send(&self->up, &opening);
    else
        hang_up(self);
    return self;
}

void sim_socket_send(sim_socket *socket, rw_bytes frame) {
    sim_hash(frame);
    if (!socket->client_gone)
        sim_pipe_send(&socket->up, sim_packet(&frame, 1));
}

void sim_socket_set_reading(sim_socket *socket, bool reading) {
    socket->reading = reading;
    if (!reading)
        return;
    RW_EACH (packet, socket->backlog)
        sim_pipe_send(&socket->down, *packet);
    socket->backlog.count = 0;
    socket_discard(&socket->socket);
}

void sim_socket_close(sim_socket **socket) {
    if (*socket && !(*socket)->client_gone) {
        (*socket)->client_gone = true;
        sim_pipe_send(&(*socket)->up, &closing);
    }
    *socket = NULL;
}

static void notice_break(void *user) {
    sim_pipe_send(&((sim_socket *)user)->up, &closing);
}

bool sim_clients_break_one(void) {
    sim_socket *picked = NULL;
    int64_t seen = 0;
    RW_EACH (each, sockets)
        if (!(*each)->client_gone && !(*each)->gateway_gone && !sim_between(0, seen++))
            picked = *each;
    if (!picked)
        return false;
    picked->client_gone = true;
    sim_after(sim_between(0, HALF_OPEN_US_MAX), notice_break, picked);
    picked->def.closed(picked->def.user, 0);
    return true;
}

/* Requests. */

static void answer_client(void *user) {
    exchange *self = user;
    sim_trace("%s %s gets %u", self->def.method, self->request.path, self->status);
    if (self->def.done)
        self->def.done(self->def.user, self->status, self->response);
}

static void answer(exchange *self, unsigned status, rw_bytes body) {
    self->answered = true;
    self->status = status;
    self->response = (rw_bytes){rw_arena_copy(&self->arena, body.data, body.length), body.length};
    sim_after(sim_latency_us(), answer_client, self);
}

static void respond(rw_http_request *request, unsigned status, const char *content_type,
                    rw_bytes body) {
    exchange *self = (exchange *)request;
    if (self->answered)
        sim_fail("one-answer", "%s was answered twice", request->path);
    if (!self->gateway->muted)
        answer(self, status, body);
}

static void route(void *user) {
    exchange *self = user;
    if (!self->answered)
        rw_http_route(rw_runtime_enter(self->gateway->runtime), &self->request);
}

static void reach_router(void *user) {
    sim_loop_call(((exchange *)user)->gateway, route, user);
}

static void read_target(exchange *self, const char *target) {
    char *rest = rw_arena_format(&self->arena, "%s", target);
    self->request.path = strsep(&rest, "?");
    self->request.query.items = self->parameters;
    while (rest) {
        char *value = strsep(&rest, "&");
        const char *name = strsep(&value, "=");
        RW_ASSERT(self->request.query.count < PARAMETERS_MAX);
        self->parameters[self->request.query.count++] =
            (rw_http_parameter){name, value ? value : ""};
    }
}

void sim_request(const sim_request_def *def) {
    exchange *self = SIM_KEEP(exchange);
    rw_arena *arena = &self->arena;
    self->def = *def;
    self->def.method = rw_arena_format(arena, "%s", def->method);
    self->gateway = pick_gateway();
    self->request = (rw_http_request){
        .method = self->def.method,
        .authorization = "Bearer " ADMIN_TOKEN,
        .idempotency_key =
            rw_arena_format(arena, "%s", def->idempotency_key ? def->idempotency_key : ""),
        .body = {rw_arena_copy(arena, def->body.data, def->body.length), def->body.length},
        .arena = arena,
        .respond = respond};
    read_target(self, def->target);
    RW_PUSH(exchanges, self);
    if (self->gateway)
        sim_after(sim_latency_us(), reach_router, self);
    else
        answer(self, 0, (rw_bytes){0});
}

void sim_clients_lose_gateway(sim_node *node) {
    RW_EACH (each, gateways)
        if ((*each)->node == node)
            stop_accepting(*each);
    RW_EACH (each, sockets)
        if ((*each)->gateway == node && !(*each)->gateway_gone)
            hang_up(*each);
    RW_EACH (each, exchanges)
        if ((*each)->gateway == node && !(*each)->answered)
            answer(*each, 0, (rw_bytes){0});
}
