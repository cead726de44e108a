/* A room as its behaviours, players and rules see it: the world, the time, and the links to the
 * other services. */
#pragma once
#include "base/log.h"
#include "links/env.h"
#include "links/jobs.h"
#include "links/ledger.h"
#include "links/news.h"
#include "links/outbox.h"
#include "links/pools.h"
#include "links/queue.h"
#include "links/rosters.h"
#include "links/wiring.h"
#include "world/motion.h"
#include "world/world.h"

typedef struct rw_scripting rw_scripting;

struct rw_scene {
    rw_env *env;
    const char *id; /* "game/name" */
    uint64_t epoch;
    uint64_t affinity; /* keeps a room's calls on one instance of each service */
    const rw_pack *pack;
    const rw_room_kind *kind;

    uint64_t tick;
    int64_t time_ms, utc_ms; /* of this flush */
    int64_t origin_us;       /* when room time was 0, on the process's clock */

    /* Something outside the world has changed since the last checkpoint. */
    bool dirty;
    /* The next checkpoint should not wait for its period. */
    bool urgent;
    /* Checkpoints count from 1 in each epoch. What happens now will be in `taken + 1`. */
    uint64_t checkpoints_taken, checkpoints_saved;

    rw_queue queue;
    rw_world world;
    rw_jobs jobs;
    rw_pools pools;
    rw_wiring wiring;
    rw_outbox outbox;
    rw_ledger ledger;
    rw_news_queue news;
    rw_rosters rosters;
    rw_motion motion;
    struct rw_crowds *crowds; /* NULL until a long roster is searched */
    rw_scripting *scripting;  /* NULL until a hook runs */
    /* Hooks that have run past their budget, and are not called until this room time. */
    rw_ids resting_hooks;
    int64_t rest_until_ms;
    uint64_t script_errors; /* since the last summary */
};

/* The fields that every log record about a room starts with. */
#define RW_ROOM_FIELDS(scene)                                                                      \
    RW_TEXT("room", (scene)->id), RW_INT("epoch", (scene)->epoch),                                 \
        RW_TEXT("pack", (scene)->pack->hash)
