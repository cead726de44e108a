/* The Roomwire client library. See docs/client-c.md.
 *
 * No function blocks. One thread at a time may use a client; different clients share nothing.
 * Text is UTF-8. Arguments are copied. What the library lends lasts until the next roomwire_poll,
 * or, inside the callback, until that returns, unless a comment says otherwise.
 *
 * Later versions add functions, enumerators, and fields at the ends of structs. So start a struct
 * that has a `size` from ROOMWIRE_INIT, and ignore events that you do not know. */
#ifndef ROOMWIRE_H
#define ROOMWIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
#define ROOMWIRE_INIT(type)                                                                        \
    ([] {                                                                                          \
        type made{};                                                                               \
        made.size = sizeof made;                                                                   \
        return made;                                                                               \
    }())
#else
#define ROOMWIRE_INIT(type) ((type){.size = sizeof(type)})
#endif

typedef struct roomwire_client roomwire_client;
/* The instance for one slot. It lasts as long as the client, and stands for one entity after
 * another. While it is inactive it has no properties. */
typedef struct roomwire_entity roomwire_entity;
/* Lasts until its ROOMWIRE_EVENT_UNLOAD returns. */
typedef struct roomwire_chunk roomwire_chunk;

/* Values */

typedef enum {
    ROOMWIRE_TYPE_NONE,
    ROOMWIRE_TYPE_BOOL,
    ROOMWIRE_TYPE_UNIT,
    ROOMWIRE_TYPE_FLOAT,
    ROOMWIRE_TYPE_INT,
    ROOMWIRE_TYPE_VEC3,
    ROOMWIRE_TYPE_COLOR,
    ROOMWIRE_TYPE_ENTITY,
    ROOMWIRE_TYPE_TEXT,
    ROOMWIRE_TYPE_LIST,
} roomwire_type;

/* Metres, right-handed, Y up. */
typedef struct {
    double x, y, z;
} roomwire_vec3;

typedef struct roomwire_value {
    roomwire_type type;
    union {
        bool flag;
        double number; /* unit and float */
        int64_t integer;
        roomwire_vec3 vec3;
        uint32_t color; /* 0xRRGGBBAA */
        uint64_t entity;
        const char *text;
        struct {
            const struct roomwire_value *items;
            size_t count;
        } list;
    } as;
} roomwire_value;

/* Angles are radians. Yaw 0 faces +X, and a quarter turn +Z. Pitch rises towards +Y. */
typedef struct {
    double x, y, z, yaw, pitch;
} roomwire_pose;

/* What the library lends */

typedef struct {
    const char *key, *value;
} roomwire_label;

typedef struct {
    const char *game, *kind, *name, *invite;
    const char *pack; /* the hash of the game's version */
    uint32_t player;  /* this client's number */
    uint32_t host;
    bool locked;
    uint32_t tick_ms;
    uint64_t tick, time_ms;
} roomwire_room;

typedef struct {
    uint32_t number;
    const char *name;
    const char *team; /* or NULL */
    uint64_t entity;  /* an id, or 0 */
    bool spectator, away, left;
} roomwire_player;

typedef struct {
    const char *name;
    const char *const *kinds;
    size_t kind_count;
} roomwire_game;

typedef struct {
    const char *name, *kind;
    uint32_t players, seats;
    bool locked;
    const roomwire_label *labels;
    size_t label_count;
} roomwire_listing;

typedef struct {
    int64_t x, z;  /* its corner is at x * (grid - 1) * cell_size */
    uint32_t grid; /* vertices along a side */
    double cell_size;
    const uint8_t *materials; /* grid * grid, X fastest */
    size_t prop_count;
} roomwire_chunk_info;

typedef struct {
    roomwire_pose pose;
    double size;
    uint32_t kind;
} roomwire_prop;

/* Events */

typedef enum {
    ROOMWIRE_STATE_CONNECTING,
    ROOMWIRE_STATE_CONNECTED,
    ROOMWIRE_STATE_RECONNECTING,
    ROOMWIRE_STATE_CLOSED, /* for good */
} roomwire_state;

typedef enum {
    ROOMWIRE_OUTCOME_DONE = 1,
    ROOMWIRE_OUTCOME_REJECTED = 2,
    ROOMWIRE_OUTCOME_UNKNOWN = 4, /* it may have run */
    ROOMWIRE_OUTCOME_BUSY = 5,    /* it did not run, and may be sent again */
} roomwire_outcome;

typedef enum {
    ROOMWIRE_LEFT_ASKED = 1,
    ROOMWIRE_LEFT_KICKED,
    ROOMWIRE_LEFT_FINISHED,
    ROOMWIRE_LEFT_REPLACED,
    ROOMWIRE_LEFT_LOST,
} roomwire_left_reason;

typedef enum {
    ROOMWIRE_CAUSE_VIEW,   /* it came into view, or went out of it */
    ROOMWIRE_CAUSE_LIFE,   /* it was spawned, or released */
    ROOMWIRE_CAUSE_UPDATE, /* the game was updated, so every entity goes and comes again */
} roomwire_cause;

typedef enum {
    ROOMWIRE_ERROR_MALFORMED = 1,
    ROOMWIRE_ERROR_TOO_LARGE,
    ROOMWIRE_ERROR_VERSION,
    ROOMWIRE_ERROR_BAD_TOKEN,
    ROOMWIRE_ERROR_WRONG_STATE,
    ROOMWIRE_ERROR_INVALID,
    ROOMWIRE_ERROR_NO_GAME,
    ROOMWIRE_ERROR_NO_ROOM,
    ROOMWIRE_ERROR_ROOM_EXISTS,
    ROOMWIRE_ERROR_ROOM_FULL,
    ROOMWIRE_ERROR_ROOM_LOCKED,
    ROOMWIRE_ERROR_NO_SEAT,
    ROOMWIRE_ERROR_FORBIDDEN,
    ROOMWIRE_ERROR_UNAVAILABLE,
    ROOMWIRE_ERROR_QUARANTINED,
    ROOMWIRE_ERROR_TOO_SLOW,
    ROOMWIRE_ERROR_RATE_LIMITED,
    ROOMWIRE_ERROR_TIMEOUT,
    ROOMWIRE_ERROR_GOING_AWAY,
    ROOMWIRE_ERROR_NO_GUESTS,
} roomwire_error_code;

/* Each comment names the fields that the event sets. The others are zero, or "" for text. */
typedef enum {
    ROOMWIRE_EVENT_STATE,      /* code: a roomwire_state. message: why */
    ROOMWIRE_EVENT_ERROR,      /* code: a roomwire_error_code. message */
    ROOMWIRE_EVENT_GAMES,      /* games, count */
    ROOMWIRE_EVENT_ROOMS,      /* rooms, count. name: the next page's `after`, or "" */
    ROOMWIRE_EVENT_JOINED,     /* name: the room's. Once for each roomwire_join */
    ROOMWIRE_EVENT_REJOINED,   /* name. It resumed, the room moved, or the game was updated */
    ROOMWIRE_EVENT_LEFT,       /* code: a roomwire_left_reason. message. value: the result */
    ROOMWIRE_EVENT_PLAYER,     /* player, who came, changed or left */
    ROOMWIRE_EVENT_ACTIVATE,   /* entity. code: a roomwire_cause */
    ROOMWIRE_EVENT_DEACTIVATE, /* entity. code: a roomwire_cause */
    ROOMWIRE_EVENT_CHANGE,     /* entity. name: the property's. value, old_value */
    ROOMWIRE_EVENT_ASSIGN,     /* entity, whose owner or team changed */
    ROOMWIRE_EVENT_GAME,       /* name, value. id: of its entity, or 0. entity, if in view */
    ROOMWIRE_EVENT_REPLY,      /* id: the command's. code: a roomwire_outcome. message, value */
    ROOMWIRE_EVENT_CHUNK,      /* chunk */
    ROOMWIRE_EVENT_UNLOAD,     /* chunk */
    ROOMWIRE_EVENT_STATUS,     /* the room's `host` or `locked` has changed since it was joined */
} roomwire_event_type;

typedef struct {
    roomwire_event_type type;
    int code;
    uint64_t id;
    const char *name, *message;
    roomwire_value value, old_value;
    roomwire_entity *entity;
    roomwire_chunk *chunk;
    const roomwire_player *player;
    const roomwire_game *const *games;
    const roomwire_listing *const *rooms;
    size_t count;
} roomwire_event;

/* Runs only inside roomwire_poll. It may call any function here, and must return normally. */
typedef void roomwire_callback(roomwire_client *client, const roomwire_event *event, void *user);

/* The connection */

/* All but `url` may be left zero. */
typedef struct {
    size_t size;
    const char *url;   /* ws://HOST:PORT, or the same with wss, http or https */
    const char *name;  /* shown to other players */
    const void *token; /* from roomwire_token, to be the same guest again */
    size_t token_size;
    const char *ca_file; /* PEM: the authorities to trust, in place of the system's */
    roomwire_callback *callback;
    void *user;
    uint32_t reconnect_ms;     /* how long to try after a loss; 0 is 5 minutes */
    bool no_reconnect;         /* close at the first loss instead */
    uint32_t interpolation_ms; /* how far behind poses are; 0 is two of the room's flushes */
    double teleport_speed;     /* a faster move, in m/s, is drawn as a jump; 0 is 200 */
    const char *jwt;           /* from your backend; without one, the player is a guest */
} roomwire_options;

const char *roomwire_version(void);
/* Never NULL. With invalid options, the first poll closes the client and says why. */
roomwire_client *roomwire_connect(const roomwire_options *options);
/* Reports no more events. A seat that was not left is kept for its grace period. Takes NULL. */
void roomwire_destroy(roomwire_client *client);
/* Call it once a frame. False once the client is closed. */
bool roomwire_poll(roomwire_client *client);
roomwire_state roomwire_client_state(const roomwire_client *client);
/* Why the last call was refused, or the connection was lost or closed. */
const char *roomwire_problem(const roomwire_client *client);
/* Copies the JWT that later connections present. Call it before the last one expires. */
void roomwire_set_jwt(roomwire_client *client, const char *jwt);
/* A guest's, and as secret as a password. Like the account, it is known once connected. */
const void *roomwire_token(const roomwire_client *client, size_t *size);
const char *roomwire_account(const roomwire_client *client);
/* Microseconds since 1970 by the server's clock, as of the last poll. 0 until connected. */
int64_t roomwire_server_time_us(const roomwire_client *client);
double roomwire_ping_ms(const roomwire_client *client);
uint64_t roomwire_bytes_received(const roomwire_client *client);

/* Requests. One at a time, which waits for the connection. False means refused, and otherwise the
 * answer is its own event, or ROOMWIRE_EVENT_ERROR. */

typedef enum {
    ROOMWIRE_JOIN_DEFAULT, /* by `invite`, or else `room`, created if need be, or else quick */
    ROOMWIRE_JOIN_EXISTING,
    ROOMWIRE_JOIN_CREATE,
    ROOMWIRE_JOIN_QUICK,
} roomwire_join_mode;

typedef struct {
    size_t size;
    const char *game, *room, *kind, *team, *invite;
    roomwire_join_mode mode;
    bool spectator, invite_only;
    const roomwire_label *labels;
    size_t label_count;
} roomwire_join_options;

typedef struct {
    size_t size;
    const char *game, *kind, *after;
    const roomwire_label *labels;
    size_t label_count;
} roomwire_list_options;

bool roomwire_list_games(roomwire_client *client);
bool roomwire_list_rooms(roomwire_client *client, const roomwire_list_options *options);
bool roomwire_join(roomwire_client *client, const roomwire_join_options *options);
bool roomwire_leave(roomwire_client *client);

/* The room. Look-ups give NULL if there is no such thing. */

const roomwire_room *roomwire_current_room(roomwire_client *client);
/* Each of these two lends a struct that the next call of either overwrites. */
const roomwire_player *roomwire_player_at(roomwire_client *client, size_t index);
const roomwire_player *roomwire_find_player(roomwire_client *client, uint32_t number);

typedef enum {
    ROOMWIRE_NAMES_PREFABS,
    ROOMWIRE_NAMES_COMMANDS,
    ROOMWIRE_NAMES_EVENTS,
    ROOMWIRE_NAMES_CONTROLS,
    ROOMWIRE_NAMES_TEAMS,
    ROOMWIRE_NAMES_MATERIALS,
    ROOMWIRE_NAMES_PROPS,
} roomwire_names;

const char *roomwire_schema_name(const roomwire_client *client, roomwire_names list, size_t index);

/* The value holds until it is set again. Polls send what changed, at most once a tick. */
bool roomwire_set_input(roomwire_client *client, const char *control, double value);

enum {
    ROOMWIRE_DURABLE = 1 /* implied for a command that the game marks durable */
};

/* These give the id that exactly one ROOMWIRE_EVENT_REPLY will have, or 0 if refused. */
uint64_t roomwire_command(roomwire_client *client, const char *name,
                          const roomwire_value *arguments, size_t count, unsigned flags);
/* A NULL position is that of the player's entity. */
uint64_t roomwire_spawn(roomwire_client *client, const char *prefab, const roomwire_vec3 *position,
                        double yaw, unsigned flags);
uint64_t roomwire_release(roomwire_client *client, uint64_t entity, unsigned flags);

/* Entities. A NULL or inactive one gives zero, NULL or none, so look-ups chain. */

roomwire_entity *roomwire_own_entity(const roomwire_client *client);
roomwire_entity *roomwire_find_entity(const roomwire_client *client, uint64_t id);
roomwire_entity *roomwire_find_object(const roomwire_client *client, const char *name);
/* Walks the active ones in order of slot, from a cursor of 0 until NULL. */
roomwire_entity *roomwire_next_entity(const roomwire_client *client, size_t *cursor);

bool roomwire_entity_active(const roomwire_entity *entity);
uint64_t roomwire_entity_id(const roomwire_entity *entity);
const char *roomwire_entity_prefab(const roomwire_entity *entity);
const char *roomwire_entity_name(const roomwire_entity *entity);
uint32_t roomwire_entity_owner(const roomwire_entity *entity);
const char *roomwire_entity_team(const roomwire_entity *entity);
/* Where to draw it: interpolated, as of the last poll. */
roomwire_pose roomwire_entity_pose(const roomwire_entity *entity);
/* Where the room last said that it is. */
roomwire_pose roomwire_entity_latest_pose(const roomwire_entity *entity);
roomwire_value roomwire_entity_property(const roomwire_entity *entity, const char *name);
const char *roomwire_entity_property_name(const roomwire_entity *entity, size_t index);
/* These belong to the instance, and stay while it is inactive. */
uint32_t roomwire_entity_slot(const roomwire_entity *entity);
void *roomwire_entity_user(const roomwire_entity *entity);
void roomwire_entity_set_user(roomwire_entity *entity, void *user);

/* Terrain */

/* The height of the drawn triangles. False where no chunk is loaded. */
bool roomwire_height(const roomwire_client *client, double x, double z, double *height);
roomwire_chunk *roomwire_find_chunk(const roomwire_client *client, int64_t x, int64_t z);
const roomwire_chunk_info *roomwire_chunk_describe(const roomwire_chunk *chunk);
/* Of a vertex. `i` and `j` run from -1 to `grid`, the ends being for normals. NaN beyond. */
double roomwire_chunk_height(const roomwire_chunk *chunk, int i, int j);
bool roomwire_chunk_prop(const roomwire_chunk *chunk, size_t index, roomwire_prop *prop);
void *roomwire_chunk_user(const roomwire_chunk *chunk);
void roomwire_chunk_set_user(roomwire_chunk *chunk, void *user);

#ifdef __cplusplus
}
#endif

#endif
