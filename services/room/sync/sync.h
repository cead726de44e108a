/* Tells each attached session what a flush has changed. None of this is in a checkpoint: after a
 * takeover, every session starts again from a snapshot. */
#pragma once
#include "players/players.h"
#include "sync/delta.h"

/* All zeroes is ready for use. */
typedef struct {
    rw_baseline baseline;
    rw_map viewers; /* by player number */
    rw_view shared; /* of all who see everything */
    rw_view next_shared, spare;
    rw_entities global;
    int64_t next_hash_ms;
} rw_sync;

void rw_sync_flush(rw_sync *sync, rw_players *players, int64_t next_flush_us);
void rw_sync_free(rw_sync *sync, rw_scene *scene);
