/* The rig's players, each with the gateway's part of its session. Any frame that a replica does not
 * accept, or whose hash differs, fails the test. */
#pragma once
#include "replica/replica.h"
#include "rig.h"

#define ERROR_CODE(name) RW_CLIENT__ERROR_CODE__ERROR_CODE_##name
#define OUTCOME(name) RW_CLIENT__OUTCOME__OUTCOME_##name
#define LEFT(name) RW_CLIENT__LEFT_REASON__LEFT_REASON_##name

typedef struct {
    RwClient__Outcome outcome;
    int64_t integer;
} client_reply;

typedef struct {
    RwBus__Attach attach; /* what client_attach sends */
    rw_replica *replica;
    const rw_replica_state *state;
    bool answered;
    RwClient__ErrorCode error;
    rw_peer redirect;
    uint64_t epoch, seat, commands, bulk_mark;
    uint32_t inputs;
    RwClient__LeftReason left;
    RW_VEC(client_reply) replies;
    RW_VEC(int64_t) events;    /* their values */
    RW_VEC(uint64_t) event_ms; /* the room time at which each came */
    rw_buffer heard;           /* every byte */
    rw_buffer story;           /* "+" for each entity that appears, "-" for each that is released */
} client;

/* A new session, later than all before it. It lasts until rig_stop. */
client *client_new(const char *account);
/* Asks for a seat in the room, which is created if need be. */
void client_attach(client *c);
/* Attaches, and runs until the answer has come. */
RwClient__ErrorCode client_enter(client *c);
/* A new session, which must get in. */
client *client_join(const char *account);
/* As a gateway does when the room has moved. */
void client_rejoin(client *c);

void client_input(client *c, float first, float second);
/* Gives the command its id. */
void client_send(client *c, RwClient__Command command);
/* From the schema that the client holds, or 0 if that has no such command. */
uint32_t client_command_id(const client *c, const char *name);
/* The arguments end with a none. */
void client_command(client *c, const char *name, uint64_t durable, const rw_value *arguments);
#define SEND(c, ...) SEND_LIST(c, __VA_ARGS__, {0})
#define SEND_LIST(c, name, ...) client_command(c, name, 0, (const rw_value[]){__VA_ARGS__})
#define SEND_DURABLE(c, name, sequence) client_command(c, name, sequence, &(const rw_value){0})
void client_resync(client *c);
/* Says that its socket has taken the terrain up to this mark. */
void client_confirm(client *c, uint64_t mark);
void client_leave(client *c);
void client_drop(client *c);

client_reply client_last_reply(const client *c);
/* Its entity, in the room itself. */
const rw_entity *client_entity(const client *c);
bool client_heard(const client *c, const char *text);

/* For the rig. */
void clients_take(const RwBus__Message *message);
void clients_free(void);
