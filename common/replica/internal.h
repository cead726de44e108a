/* What the files of the replica share.
 * Functions that read a frame return NULL, or else how the frame breaks the protocol. */
#pragma once
#include "base/map.h"
#include "base/vec.h"
#include "replica/replica.h"

/* A Joined that was checked and copied. */
typedef struct {
    rw_arena arena;
    const RwClient__Joined *joined;
    rw_value **initial;    /* by prefab, then by property */
    size_t *initial_bytes; /* by prefab */
} rw_replica_room;

typedef RW_VEC(rw_replica_chunk) rw_replica_window;

struct rw_replica {
    rw_replica_state state;
    rw_replica_hooks hooks;
    const char *problem;
    rw_replica_room room;
    RW_VEC(rw_replica_player) players;
    RW_VEC(rw_replica_entity *) slots; /* NULL where empty */
    rw_map ids;
    size_t value_bytes;
    RW_VEC(const RwClient__Entity *) arrivals; /* of this frame, not yet reported */
    rw_replica_window window;
    rw_arena scratch;
};

#define RW_REPLICA_HOOK(replica, hook, subject)                                                    \
    ((replica)->hooks.hook ? (replica)->hooks.hook((replica)->hooks.user, subject) : (void)0)

/* The caller frees the room's arena, also after a problem. */
const char *rw_replica_room_read(rw_replica_room *room, const RwClient__Joined *joined);

const char *rw_replica_players_apply(rw_replica *replica, RwClient__Player *const *players,
                                     size_t count);
void rw_replica_players_clear(rw_replica *replica);

/* All or nothing. Afterwards, entities point into this room's schema. */
const char *rw_replica_view_replace(rw_replica *replica, const rw_replica_room *room,
                                    const RwClient__Delta *snapshot);
const char *rw_replica_view_advance(rw_replica *replica, const RwClient__Delta *delta);
const char *rw_replica_view_change(rw_replica *replica, const RwClient__Changes *changes, bool own);
/* Calls the hooks for the entities that this frame brought. */
void rw_replica_view_announce(rw_replica *replica);
void rw_replica_view_clear(rw_replica *replica);

const char *rw_replica_window_apply(rw_replica *replica, const RwClient__Terrain *terrain);
void rw_replica_window_clear(rw_replica *replica);
