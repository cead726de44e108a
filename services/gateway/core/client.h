/* One socket: who is on it, what is sent to it, and when it is closed. */
#pragma once
#include "core/gateway.h"
#include "roomwire/client/v1/client.pb-c.h"

#define RW_ERROR_CODE(name) RW_CLIENT__ERROR_CODE__ERROR_CODE_##name

typedef struct rw_session rw_session;

struct rw_client {
    rw_gateway *gateway;
    rw_socket *socket;
    uint64_t id;
    rw_account account;
    char *name;          /* NULL until its Hello */
    char *claims;        /* those of its JWT, as JSON; NULL for a guest */
    rw_session *session; /* NULL unless it is in a room, or joining one */
    /* Nothing more is sent or heard. The client lives on until its socket has closed, so a send
     * that finds it too slow frees nothing under its caller. */
    bool closing;
    bool admitted; /* it holds a place on the gateway and at its address, until it is freed */
    bool behind;   /* from passing the soft limit of its backlog until the backlog is empty */
    int64_t behind_since_us, opened_us, heard_us, pinged_us;
    int64_t paid_until_us; /* for the rate limit */
    uint32_t listings;     /* ListRooms in flight */
};

/* Sends the parts as one frame, unless all are empty. */
void rw_client_send_parts(rw_client *client, const rw_bytes *parts, size_t count);
void rw_client_send(rw_client *client, const RwClient__ServerFrame *frame);
/* An Error that leaves the socket open. */
void rw_client_refuse(rw_client *client, RwClient__ErrorCode code, const char *message);
/* A fatal Error, and then a close. Harmless if the client is closing. */
void rw_client_fail(rw_client *client, rw_disconnect why, const char *message);
/* Whether it is too far behind to be sent views. */
bool rw_client_behind(rw_client *client);
/* Checks its deadlines. */
void rw_client_sweep(rw_client *client);
/* For a core that is being destroyed: tells nobody, and leaves it in the gateway's map. */
void rw_client_free(rw_client *client);

const char *rw_disconnect_name(rw_disconnect why);
