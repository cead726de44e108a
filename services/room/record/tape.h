/* Writes one epoch of a room down, as a RecordedPart.
 *
 * A part begins where the room opens, and never at a later checkpoint: a running room also has
 * sessions, calls and budgets that no checkpoint holds. */
#pragma once
#include "room/room.h"
#include "store/recording.h"

typedef struct {
    rw_buffer bytes; /* the owner takes them from the front */
    /* As of the last flush. */
    int64_t at_us, origin_us, utc_offset_us;
    uint64_t checkpoints;
} rw_tape;

/* For a room that has just opened as `opening` says. It fills in where that left the room. */
void rw_tape_start(rw_tape *tape, const rw_room *room, RwStore__Opening opening);
/* In place of rw_room_flush. */
void rw_tape_flush(rw_tape *tape, rw_room *room, int64_t at_us);

/* Stored kinds count from 1. */
#define RW_STORED_ARRIVAL(kind) ((RwStore__ArrivalKind)((kind) + 1))
