/* One bot. bot.c gets it a seat and keeps it there, and play.c is what it does in the seat. */
#pragma once
#include "base/vec.h"
#include "bots/lag.h"
#include "bots/swarm.h"
#include "link/protocol.h"
#include "replica/replica.h"

/* What the bots of a run share. */
typedef struct {
    rw_swarm_def def;
    rw_swarm_sockets sockets;
    int64_t started_us, now_us;
    rw_swarm_phase phase;
    const RwClient__BotPlan *plan; /* NULL until the first bot has fetched it */
    rw_bots_report report;
    rw_lags lags;
    bool *finished;      /* for each room */
    const char *failure; /* the first; it ends the run */
    const char *flaw;    /* where the first mismatch was; the run goes on */
    rw_arena arena;      /* lasts for the run */
    rw_arena incoming, outgoing;
} rw_bots;

typedef enum {
    RW_BOT_OFFLINE,
    RW_BOT_CONNECTING,
    RW_BOT_GREETING,
    RW_BOT_LISTING,
    RW_BOT_RESTING, /* before it asks to join again */
    RW_BOT_JOINING,
    RW_BOT_SEATED,
    RW_BOT_LEAVING,
    RW_BOT_GONE,
} rw_bot_state;

typedef struct {
    double value;
    int64_t due_us;
} rw_bot_control;

typedef struct {
    rw_bots *all;
    uint32_t index;
    uint64_t random;

    rw_bot_state state;
    bool finished; /* its room has, so nothing more is expected of it */
    int64_t state_ends_us;
    unsigned attempts; /* that failed in a row */
    char trouble[200]; /* why it last failed to get or keep a seat */
    rw_buffer token, resume_token;
    int64_t ping_us, resync_us;

    rw_replica *replica;
    RW_VEC(bool) slots_seen;
    uint64_t epoch;
    int64_t updated_us;

    /* The arrays follow the plan's. */
    rw_bot_control *controls;
    int64_t *commands_due_us;
    int64_t input_due_us, durable_due_us;
    rw_inputs inputs;
    rw_ledger ledger;
    const char *rejection; /* why a durable command was first rejected */
    int64_t rejected_us;
} rw_bot;

/* Keeps the first failure alone. */
void rw_bots_fail(rw_bots *all, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Takes the plan from the gateway's list of games, or fails the run. */
void rw_bots_adopt_plan(rw_bots *all, const RwClient__GameList *games);

void rw_bot_init(rw_bot *bot, rw_bots *all, uint32_t index);
void rw_bot_free(rw_bot *bot);
void rw_bot_opened(rw_bot *bot);
void rw_bot_received(rw_bot *bot, rw_bytes message);
void rw_bot_closed(rw_bot *bot, const char *reason);
void rw_bot_leave(rw_bot *bot);
void rw_bot_step(rw_bot *bot);
/* When it next has something to do. */
int64_t rw_bot_due(const rw_bot *bot);
/* Counts the time since its last update towards the longest gap. */
void rw_bot_end_gap(rw_bot *bot);
void rw_bot_send(rw_bot *bot, const RwClient__ClientFrame *frame);

/* Sends a ClientFrame whose body is `field`; CASE is the same name in capitals. */
#define RW_BOT_SEND(bot, CASE, field, body) rw_bot_send(bot, RW_LINK_FRAME(CASE, field, (body)))

/* With each frame that reaches a seated bot, once the replica has it. */
void rw_play_observe(rw_bot *bot, const RwClient__ServerFrame *frame);
void rw_play_step(rw_bot *bot);
/* Fails the run for a rejected durable command, unless the room has finished since. */
void rw_play_judge(const rw_bot *bot);
int64_t rw_play_due(const rw_bot *bot);
