/* Runs a recording, and holds each tick against it. See docs/replay.md. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"
#include "pack/pack.h"

#include <jansson.h>

enum {
    RW_REPLAY_LAST_TICK = -1
};

typedef struct {
    rw_bytes game;  /* a bundle to run in place of the recorded packs, or empty */
    uint64_t epoch; /* not 0: only the part of this epoch */
    /* To show entities: only the last part that has `tick` runs, as far as that. Under `game`, it
     * goes on past a difference. */
    bool show;
    int64_t tick;
    const char *entity; /* an id, a name or a prefab; NULL is all */
    /* Optional. The room's log records go here instead, with the tick that it has reached. */
    void (*log)(uint64_t tick, rw_bytes line);
} rw_replay_def;

/* Returns the report that `roomwire replay --json` prints. NULL if the file or the game cannot be
 * used; *problem then says why, in the arena. */
json_t *rw_replay(rw_bytes file, const rw_replay_def *def, rw_arena *arena, const char **problem);

/* command.c: `roomwire replay`. Returns the exit status. */
int rw_replay_main(int argc, char **argv);
