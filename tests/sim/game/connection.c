#include "connection.h"

#include "views.h"

static void set_time(connection *c) {
    c->client->now_us = RW_SECOND + sim_now_us();
}

/* Another gateway may not know the latest epoch yet, so the order is that of one socket. */
static void check_copy(connection *c) {
    const rw_replica_state *view = c->client->view;
    if (!view->joined)
        c->epoch = 0;
    if (!view->joined || c->client->link != RW_LINK_UP || !view->synced ||
        (view->epoch == c->epoch && view->tick == c->tick))
        return;
    if (view->epoch < c->epoch)
        sim_fail("one-writer", "a gateway took %s back to an earlier owner of %s", c->name,
                 view->joined->room);
    c->epoch = view->epoch;
    c->tick = view->tick;
    views_check(c->name, c->client->replica);
}

static void received(void *user, rw_bytes frame) {
    connection *c = user;
    set_time(c);
    bool synced = c->client->view->synced;
    rw_session_heard(c->client);
    rw_session_received(c->client, frame);
    const char *problem = rw_replica_problem(c->client->replica);
    if (synced && !c->client->view->synced && strstr(problem, "hash"))
        sim_fail("copies", "%s: %s", c->name, problem);
    check_copy(c);
    connection_poll(c);
}

static void closed(void *user, unsigned code) {
    connection *c = user;
    c->socket = NULL;
    set_time(c);
    rw_session_lost(c->client, "the socket closed");
}

static void open_socket(void *user) {
    connection *c = user;
    c->epoch = 0;
    c->socket = sim_socket_open(&(sim_socket_def){received, closed, c});
}

static void send_frame(void *user, rw_bytes frame) {
    connection *c = user;
    if (c->socket)
        sim_socket_send(c->socket, frame);
}

static void close_socket(void *user) {
    connection *c = user;
    sim_socket_close(&c->socket);
}

void connection_start(connection *c) {
    roomwire_options options = {sizeof options,          .name = c->name,
                                .token = c->token.data,  .token_size = c->token.length,
                                .callback = c->callback, .user = c->user};
    c->client = rw_session_create(
        &options, &(rw_session_socket){c, open_socket, send_frame, close_socket}, sim_now_us());
}

void connection_stop(connection *c) {
    if (!c->client)
        return;
    size_t size = 0;
    const void *token = roomwire_token(c->client, &size);
    c->token.length = 0;
    rw_buffer_append(&c->token, token, size);
    sim_socket_close(&c->socket);
    rw_session_destroy(c->client);
    c->client = NULL;
}

void connection_poll(connection *c) {
    set_time(c);
    rw_session_step(c->client);
    if (c->socket)
        rw_session_opened(c->client);
    /* It may give up on reaching a gateway, but no gateway may send it away or talk nonsense. */
    const char *problem = roomwire_problem(c->client);
    if (c->client->failed && strncmp(problem, "cannot connect", strlen("cannot connect")) != 0)
        sim_fail("copies", "%s has failed: %s", c->name, problem);
}

void connection_free(connection *c) {
    connection_stop(c);
    rw_buffer_free(&c->token);
}
