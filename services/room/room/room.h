/* One room: a pure function of its checkpoint and of what it drains from its queue. */
#pragma once
#include "players/players.h"
#include "sync/sync.h"

typedef struct {
    rw_env *env;
    const char *id; /* this, the spec, the invite code and the pack outlive the room */
    uint64_t epoch;
    const rw_pack *pack;
    const rw_room_kind *kind;
    const RwStore__RoomSpec *spec;
    const char *invite;
    /* The time to start from, on the process's clock: that of the flush before its first. */
    int64_t start_us;
} rw_room_def;

/* An operator's order, whose answer waits for a checkpoint. */
typedef struct {
    rw_peer peer;
    uint64_t key, checkpoint;
} rw_held_answer;

typedef struct {
    rw_scene scene;
    rw_players players;
    rw_sync sync;
    RW_VEC(rw_held_answer) held;
} rw_room;

/* Places the kind's objects, and runs its `start`. */
rw_room *rw_room_create(const rw_room_def *def);
/* NULL if the checkpoint cannot be used. *problem then says why, in the scratch arena. */
rw_room *rw_room_restore(const rw_room_def *def, rw_bytes checkpoint, const char **problem);
/* A copy of a room that has just been restored, under the pack of `def`. NULL as above, and the
 * old room may then run on. Unless `forced`, that is so if the copy would lose stored data and its
 * kind has no `migrate` hook. */
rw_room *rw_room_migrate(rw_room *old, const rw_room_def *def, bool forced, const char **problem);
void rw_room_destroy(rw_room **room);

/* Drains the queue, advances one flush period, and sends what has changed. `at_us` is the flush's
 * place on the room's grid, on the process's clock. */
void rw_room_flush(rw_room *room, int64_t at_us);
/* The same, and shows the room to `ticked` after each tick. */
typedef void rw_room_watcher(void *user, const rw_room *room);
void rw_room_flush_watched(rw_room *room, int64_t at_us, rw_room_watcher *ticked, void *user);

/* Whether there is anything that the last checkpoint lacks. */
bool rw_room_dirty(const rw_room *room);
/* Takes the next checkpoint, into the scratch arena. */
rw_bytes rw_room_save(rw_room *room, bool hibernating);
/* The two halves of that: all that it would hold but the world, in the scratch arena; and what
 * taking it does to the room. */
RwStore__Checkpoint rw_room_describe(const rw_room *room);
void rw_room_note_checkpoint(rw_room *room);

/* Answers a RoomRequest. */
void rw_room_answer(rw_port *port, rw_peer to, uint64_t key, uint64_t epoch, rw_refusal refusal);
