/* Gives a session its socket and its clock. */
#include "base/memory.h"
#include "net/socket.h"
#include "session/session.h"

#include <time.h>

typedef struct {
    rw_url url;
    char *ca_file;
    rw_socket *socket;
    bool polling, doomed;
} connection;

static int64_t now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void open_socket(void *user) {
    connection *self = user;
    self->socket = rw_socket_open(&self->url, self->ca_file);
}

static void send_message(void *user, rw_bytes message) {
    connection *self = user;
    if (self->socket)
        rw_socket_send(self->socket, message);
}

static void close_socket(void *user) {
    rw_socket_close(&((connection *)user)->socket);
}

const char *roomwire_version(void) {
    return RW_VERSION;
}

roomwire_client *roomwire_connect(const roomwire_options *options) {
    roomwire_options known;
    const char *problem = rw_options_copy(&known, sizeof known, options);
    connection *self = RW_NEW(connection);
    self->ca_file = known.ca_file ? rw_strdup(known.ca_file) : NULL;
    rw_session_socket socket = {self, open_socket, send_message, close_socket};
    roomwire_client *client = rw_session_create(&known, &socket, now_us());
    if (problem)
        rw_session_fail(client, "%s", problem);
    else if ((problem = rw_url_parse(known.url ? known.url : "", &self->url)))
        rw_session_fail(client, "the URL is invalid: %s", problem);
    return client;
}

void roomwire_destroy(roomwire_client *client) {
    if (!client)
        return;
    connection *self = client->socket.user;
    client->callback = NULL;
    self->doomed = true;
    if (self->polling)
        return;
    rw_session_destroy(client);
    rw_socket_close(&self->socket);
    free(self->ca_file);
    free(self);
}

/* The session may close the socket at any message. */
static void read_socket(roomwire_client *client, connection *self) {
    if (rw_socket_work(self->socket, client->now_us))
        rw_session_heard(client);
    for (rw_bytes message; self->socket && rw_socket_next(self->socket, &message);)
        rw_session_received(client, message);
    if (self->socket && rw_socket_problem(self->socket))
        rw_session_lost(client, rw_socket_problem(self->socket));
    else if (self->socket && rw_socket_is_open(self->socket))
        rw_session_opened(client);
}

bool roomwire_poll(roomwire_client *client) {
    connection *self = client->socket.user;
    if (self->polling)
        return client->state != ROOMWIRE_STATE_CLOSED;
    self->polling = true;
    client->now_us = now_us();
    if (self->socket)
        read_socket(client, self);
    rw_session_step(client);
    self->polling = false;
    bool alive = !self->doomed && client->state != ROOMWIRE_STATE_CLOSED;
    if (self->doomed)
        roomwire_destroy(client);
    return alive;
}
