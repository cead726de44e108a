/* One room with no stack around it, which is given what a recording says that it was given. */
#pragma once
#include "graph/evaluator.h"
#include "record/tape.h"

/* The packs that an Opening names. All but the first may be NULL. */
typedef struct {
    const rw_pack *first, *migrated, *webhooks;
} rw_stage_packs;

/* All zeroes is closed. It must not move while it is open. */
typedef struct {
    rw_port port; /* first, since the port's functions are handed the same pointer */
    rw_env env;
    rw_room *room;
    int64_t at_us;
    rw_evaluator *evaluator;
    rw_buffer evaluation; /* the request that the event-router has yet to answer */
    uint32_t posts_max;
    /* The room has left its recording, whose jobs, grants and evaluations no longer fit. So the
     * stage answers for those services, always by the next flush. */
    bool adrift;
} rw_stage;

/* These two return NULL, or else what is wrong, in the stage's scratch arena. */
const char *rw_stage_open(rw_stage *stage, const char *id, const RwStore__Opening *opening,
                          rw_stage_packs packs);
/* `recorded` is the pack that the recording ran under. */
const char *rw_stage_flush(rw_stage *stage, const RwStore__RecordedFlush *flush,
                           const rw_pack *recorded, rw_room_watcher *ticked, void *user);
void rw_stage_close(rw_stage *stage);
