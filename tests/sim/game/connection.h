/* The C client library's core on a simulated socket. It resumes and sends again as it does in a
 * game, and its copy of the room is checked after every frame. */
#pragma once
#include "session/session.h"
#include "sim.h"

typedef struct {
    char name[16];
    roomwire_callback *callback;
    void *user;

    roomwire_client *client; /* NULL while it is off */
    sim_socket *socket;
    rw_buffer token; /* so that it is the same account each time */
    uint64_t epoch, tick;
} connection;

void connection_start(connection *c);
/* As if the game had crashed. Harmless if it is off. */
void connection_stop(connection *c);
void connection_poll(connection *c);
void connection_free(connection *c);
