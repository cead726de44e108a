/* Who is in a room.
 *
 * A player is an account that the room remembers. A player may have a seat, and a seat may be bound
 * to a session on a gateway. A seat outlives its session by the grace period, and a player who has
 * sent durable commands outlives the seat. In a pack with scripts, so does one who owns an entity.
 */
#pragma once
#include "links/scene.h"
#include "roomwire/bus/v1/session.pb-c.h"

enum {
    RW_PLAYERS_MAX = 100000, /* remembered by one room; then newcomers are refused */
    /* Durable commands of one player whose results are kept, and so also those that may wait for
     * a checkpoint; more are answered BUSY. */
    RW_DURABLE_WINDOW = 64,
};

/* What is on its way to one session, and may not be dropped. */
typedef struct {
    rw_peer gateway; /* 0 if the session is not attached */
    uint64_t session;
    rw_buffer reliable; /* part of a ServerFrame */
    rw_ids answered;    /* the commands whose replies are in it */
    bool refused;       /* of a farewell: the bus did not take it, so the next flush tries again */
} rw_mail;

/* How a command went. */
typedef struct {
    RwClient__Outcome outcome;
    const char *message; /* or NULL */
    rw_value value;
} rw_result;

/* A reply to a durable command, held back until a checkpoint has its effect. */
typedef struct {
    uint64_t checkpoint, number, id, sequence;
} rw_held_reply;

typedef struct {
    uint64_t id;   /* 0 is no seat */
    uint32_t team; /* counts from 1; 0 is none */
    bool spectator, away;
    bool leaving; /* while the game hears that it is being given up */
    uint64_t entity, grace_job;
    int64_t stamp_us;
    uint64_t last_command;
    uint32_t last_input;
    uint64_t input_tick; /* The room's, when last_input was applied. */
    bool wants_joined, wants_snapshot;
    rw_mail mail;
    uint64_t bulk_sent, bulk_taken; /* bytes of terrain, and how many its socket has taken */
    RW_VEC(rw_held_reply) held;
} rw_seat;

typedef struct {
    uint32_t number;
    char *account, *name;
    char *claims; /* of the seat's JWT, as JSON; NULL for a guest, and with no seat */
    rw_seat seat;
    uint64_t last_durable, durable_session; /* and the session that sent it */
    RW_VEC(rw_result) results; /* owned; of the durable commands up to `last_durable` */
    size_t absent_bytes;       /* of those, while the player has no seat */
} rw_player;

typedef struct rw_players rw_players;

/* The game's say in who sits down, and how it hears of them. */
typedef struct {
    /* Returns NULL, or else why the newcomer is refused. It may choose the team. */
    const char *(*admit)(rw_players *players, const RwBus__Attach *attach, uint32_t *team);
    /* These two are not for spectators. */
    void (*joined)(rw_players *players, const rw_player *player);
    void (*leaving)(rw_players *players, const rw_player *player, RwClient__LeftReason reason);
} rw_seat_rules;

struct rw_players {
    rw_scene *scene;
    const RwStore__RoomSpec *spec;
    const char *invite;
    const rw_seat_rules *rules;
    rw_dict by_account;
    rw_map by_number, by_session;
    RW_VEC(rw_player *) seated; /* in the order that they sat down */
    uint32_t last_number;
    uint64_t seats_given;
    size_t absent_bytes; /* of all players */
    bool locked, finished;
    rw_value result;
    uint64_t finish_checkpoint;

    /* For the end of this flush. The buffers are parts of a ServerFrame. */
    rw_buffer roster, events;
    uint64_t events_dropped;
    bool status_changed;
    RW_VEC(rw_mail) farewells;
    rw_slots departed; /* numbers of players who may now be forgotten */
};

/* The code is 0 if nothing was refused. The message may be in the scratch arena. */
typedef struct {
    RwClient__ErrorCode code;
    const char *message;
} rw_refusal;

void rw_players_free(rw_players *players);

rw_refusal rw_players_attach(rw_players *players, rw_peer gateway, const RwBus__Attach *attach);
/* Frees the seat, releases its entity, and tells its session why. */
void rw_players_unseat(rw_players *players, rw_player *player, RwClient__LeftReason reason);
/* The session is gone, so the grace period starts. */
void rw_players_drop(rw_players *players, rw_player *player);
/* The player's JOB_KIND_SEAT is due. */
void rw_players_seat_due(rw_players *players, uint32_t number);
void rw_players_gateway_left(rw_players *players, rw_peer gateway);
/* Something may have been lost, so the gateway's sessions start again from a Joined. */
void rw_players_gateway_gap(rw_players *players, rw_peer gateway);

/* The account's player, who is added with no seat if need be. NULL if the room knows too many. */
const rw_player *rw_players_remember(rw_players *players, const char *account);
/* To one seated player, or with NULL to everyone. `event` is an index into the pack's. */
void rw_players_event(rw_players *players, rw_player *to, uint32_t event, rw_value value,
                      uint64_t entity);
void rw_players_lock(rw_players *players, bool locked);
/* False if no such player has a seat. */
bool rw_players_kick(rw_players *players, int64_t number);
/* Ends the game. Everyone is told the result once it is in a checkpoint. */
void rw_players_finish(rw_players *players, rw_value result);
/* Sends the players of a finished room away, if that checkpoint is saved. Once a flush. */
void rw_players_dismiss(rw_players *players);
/* After the flush's output has left. */
void rw_players_end_flush(rw_players *players);

/* NULL unless that player has a seat. */
rw_player *rw_players_seated(const rw_players *players, uint32_t number);
/* The number of the player who has been seated longest, or 0. */
uint32_t rw_players_host(const rw_players *players);
/* Seats that are taken by spectators, or by the others. */
uint32_t rw_players_count(const rw_players *players, bool spectators);
/* The first of those with the fewest players, or 0 if the room has no teams. */
uint32_t rw_players_smallest_team(const rw_players *players);
void rw_player_describe(const rw_player *player, RwClient__Player *wire);

/* The message borrows from the players. */
RwStore__Players *rw_players_save(const rw_players *players, rw_arena *arena);
/* After the jobs. Returns NULL, or else what is wrong with the message. */
const char *rw_players_load(rw_players *players, const RwStore__Players *saved, rw_arena *arena);
