/* Keeps the recordings of a process's rooms in Redis. See docs/replay.md.
 *
 * A recorder outlives its room until its last write is done. Nothing in a room waits for one. */
#pragma once
#include "host/hosted.h"

/* For a room that has just opened, from its own pack at `start_us`. It does nothing unless the kind
 * records. */
void rw_recorder_start(rw_hosted *hosted, int64_t start_us);
/* In place of rw_room_flush. */
void rw_recorder_flush(rw_hosted *hosted, int64_t at_us);
/* Writes now. It comes before a checkpoint, so that the recording reaches as far as that does. */
void rw_recorder_write(rw_hosted *hosted);
/* Whether the room should open again, so that its recording can go on in a new part. */
bool rw_recorder_wants_new_part(const rw_hosted *hosted);
/* The room is being dropped. */
void rw_recorder_end(rw_hosted *hosted);

/* Writes what is due. Returns when it is next needed, or RW_NEVER. */
int64_t rw_recorders_step(rw_host *host);
/* Whether no write is left that a stopping process should wait for. */
bool rw_recorders_done(const rw_host *host);
void rw_recorders_free(rw_host *host);
