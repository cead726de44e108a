/* All that a client knows and decides. It opens no socket and reads no clock: its driver sets
 * `now_us`, reports what the socket did, and then calls rw_session_step. */
#pragma once
#include "base/map.h"
#include "base/vec.h"
#include "link/protocol.h"
#include "replica/replica.h"
#include "roomwire.h"
#include "wire/wire.h"

enum {
    RW_SESSION_FRAME_BYTES_MAX = 65536, /* that the gateway takes */
    RW_SESSION_COMMANDS_MAX = 256,
    RW_SESSION_CONTROLS_MAX = 256,
    RW_SESSION_SLOTS_MAX = 1 << 18,
    RW_SESSION_DECODED_BYTES_MAX = 256 << 20, /* of one frame */
    RW_SESSION_TERRAIN_BYTES_MAX = 512 << 20,
    RW_SESSION_PINGS = 8, /* from the quickest of which the server's time is taken */
};

typedef struct {
    void *user;
    /* Ends later in rw_session_opened or rw_session_lost. */
    void (*open)(void *user);
    void (*send)(void *user, rw_bytes message);
    /* Nothing more is heard of that socket. There may be none. */
    void (*close)(void *user);
} rw_session_socket;

typedef enum {
    RW_LINK_DOWN,
    RW_LINK_OPENING,
    RW_LINK_GREETING,
    RW_LINK_RESUMING,
    RW_LINK_UP,
} rw_link_state;

typedef struct {
    uint64_t id;
    uint64_t sequence; /* given when a durable one is first sent */
    bool durable, sent;
    rw_buffer encoded; /* the Command, without the two numbers */
} rw_pending;

typedef struct {
    char *name;
    float value;
} rw_control;

struct roomwire_client {
    rw_session_socket socket;
    roomwire_callback *callback;
    void *user;
    bool in_callback;
    int64_t now_us;
    rw_arena incoming, outgoing;
    char problem[512];

    /* session.c */
    roomwire_state state;
    rw_link_state link;
    bool failed;
    char failure[512];
    char *name, *jwt, *account;
    rw_buffer token;
    unsigned attempts;
    uint64_t seed, bytes_received;
    bool no_reconnect;
    int64_t link_due_us, lost_us, reconnect_us;
    int64_t ping_due_us, unanswered_since_us; /* 0 if the server has spoken since */
    struct {
        int64_t trip_us, offset_us;
    } pings[RW_SESSION_PINGS];
    size_t ping_count;
    int64_t clock_offset_us;
    double ping_ms;

    /* requests.c */
    RwClient__ClientFrame__BodyCase request;
    rw_buffer request_frame;
    bool request_sent;

    /* room.c */
    rw_replica *replica;
    const rw_replica_state *view;
    bool seated;
    int64_t resync_due_us, input_due_us;
    RW_VEC(rw_control) controls;
    bool input_changed;
    uint32_t input_sequence;
    roomwire_room lent_room;
    roomwire_player lent_player;

    /* commands.c */
    RW_VEC(rw_pending) pending;
    uint64_t last_command, last_sequence;
    int64_t resend_due_us;

    /* entities.c */
    rw_map instances; /* by slot + 1 */
    int64_t interpolation_us;
    double teleport_speed;
    uint64_t epoch;
    double room_offset_ms, shown_ms; /* room time less the local, and that of poses */

    /* chunks.c */
    RW_VEC(roomwire_chunk *) chunks;
    size_t chunks_announced, terrain_bytes;
};

/* session.c */
roomwire_client *rw_session_create(const roomwire_options *options, const rw_session_socket *socket,
                                   int64_t now_us);
void rw_session_destroy(roomwire_client *client);
/* May be repeated. */
void rw_session_opened(roomwire_client *client);
/* Bytes came, if not yet a whole message. */
void rw_session_heard(roomwire_client *client);
void rw_session_received(roomwire_client *client, rw_bytes message);
void rw_session_lost(roomwire_client *client, const char *reason);
void rw_session_step(roomwire_client *client);
/* No more is read, and the next step closes the client. */
void rw_session_fail(roomwire_client *client, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Sets roomwire_problem, and returns false. */
bool rw_session_refuse(roomwire_client *client, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void rw_session_emit(roomwire_client *client, roomwire_event event);
void rw_session_send(roomwire_client *client, const RwClient__ClientFrame *frame);
/* Copies a caller's struct that starts with its size, and may be of an older or a newer version.
 * Returns NULL, or else why it cannot be used. */
const char *rw_options_copy(void *known, size_t known_size, const void *given);

/* requests.c */
void rw_requests_step(roomwire_client *client);
/* True if this was the request that is out. It no longer is. */
bool rw_requests_end(roomwire_client *client, RwClient__ClientFrame__BodyCase request);
void rw_requests_listed(roomwire_client *client, const RwClient__ServerFrame *frame);

/* room.c */
void rw_room_apply(roomwire_client *client, const RwClient__ServerFrame *frame);
void rw_room_step(roomwire_client *client);
void rw_room_end(roomwire_client *client, int reason, const char *message, rw_value result);
void rw_room_free(roomwire_client *client);
/* NULL outside a room. */
const RwClient__Schema *rw_room_schema(const roomwire_client *client);
/* A team's name by its number, or NULL. */
const char *rw_room_team(const roomwire_client *client, uint32_t team);
/* An invalid one fails the session, and reads as none. */
rw_value rw_room_value(roomwire_client *client, const RwClient__Value *wire);
roomwire_value rw_value_lend(rw_value value);

/* commands.c */
void rw_commands_joined(roomwire_client *client, uint64_t last_durable);
void rw_commands_reply(roomwire_client *client, const RwClient__Reply *reply);
/* The socket is lost. Durable commands wait for the next, unless the seat is gone too. */
void rw_commands_lost(roomwire_client *client, bool seat_too);
void rw_commands_step(roomwire_client *client);

/* entities.c. The first three are hooks of the replica. */
void rw_entities_spawned(void *user, const rw_replica_entity *source);
void rw_entities_released(void *user, const rw_replica_entity *source);
void rw_entities_hidden(void *user, const rw_replica_entity *source);
/* Before the replica takes another version of the game. */
void rw_entities_outdate(roomwire_client *client);
/* Before the replica takes a snapshot, in which an entity may have another slot or prefab. */
void rw_entities_before_snapshot(roomwire_client *client, const RwClient__Delta *snapshot);
/* After a delta: reports what differs between the replica and the instances. */
void rw_entities_follow(roomwire_client *client, roomwire_cause cause);
void rw_entities_step(roomwire_client *client);
void rw_entities_free(roomwire_client *client);

/* chunks.c. The first two are hooks of the replica. */
void rw_chunks_load(void *user, const rw_replica_chunk *source);
void rw_chunks_unload(void *user, const rw_replica_chunk *source);
/* Reports the chunks that were loaded since the last call. */
void rw_chunks_announce(roomwire_client *client);
void rw_chunks_free(roomwire_client *client);
