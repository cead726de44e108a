/* A run of bots: they join, play for the measured time, settle and leave.
 * The swarm opens no socket and reads no clock. Times are microseconds from 0 or later. */
#pragma once
#include "base/bytes.h"
#include "bots/report.h"

typedef struct rw_swarm rw_swarm;

/* The text is borrowed. */
typedef struct {
    const char *url; /* for messages */
    const char *game, *room_prefix;
    uint32_t rooms, clients; /* clients in each room */
    int64_t play_us;
    /* How long to wait for all to join, and at the end for all to be back and answered. */
    int64_t wait_us;
    uint64_t seed;
    bool durable;
} rw_swarm_def;

/* One socket for each bot, numbered from 0. */
typedef struct {
    void *user;
    /* Ends in rw_swarm_opened or rw_swarm_closed, perhaps before it returns. */
    void (*open)(void *user, uint32_t bot);
    /* May drop the message. */
    void (*send)(void *user, uint32_t bot, rw_bytes message);
    /* Nothing more is heard of that socket. Called only from rw_swarm_step. */
    void (*close)(void *user, uint32_t bot);
} rw_swarm_sockets;

typedef enum {
    RW_SWARM_JOINING,
    RW_SWARM_PLAYING,
    RW_SWARM_SETTLING,
    RW_SWARM_LEAVING,
    RW_SWARM_DONE,
} rw_swarm_phase;

rw_swarm *rw_swarm_create(const rw_swarm_def *def, const rw_swarm_sockets *sockets, int64_t now_us);
void rw_swarm_destroy(rw_swarm **swarm);

void rw_swarm_opened(rw_swarm *swarm, uint32_t bot, int64_t now_us);
void rw_swarm_received(rw_swarm *swarm, uint32_t bot, rw_bytes message, int64_t now_us);
void rw_swarm_closed(rw_swarm *swarm, uint32_t bot, const char *reason, int64_t now_us);
/* Ends the run early, in the normal way. A second call gives up waiting. */
void rw_swarm_stop(rw_swarm *swarm, int64_t now_us);

/* Does what is due, and returns when to call again. Call it also after any of the above. */
int64_t rw_swarm_step(rw_swarm *swarm, int64_t now_us);
rw_swarm_phase rw_swarm_phase_of(const rw_swarm *swarm);

rw_bots_report rw_swarm_report(const rw_swarm *swarm);
/* The first thing that went wrong, or NULL. Complete once the run is done. */
const char *rw_swarm_failure(const rw_swarm *swarm);
