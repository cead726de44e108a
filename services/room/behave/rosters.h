/* Lists of the active entities of one sort, for searches that are too wide for the spatial index.
 *
 * A roster is made when it is first asked for. It follows from the world, so it is not stored; and
 * its order differs after a restore, so no result may depend on that. */
#pragma once
#include "world/world.h"

typedef struct rw_scene rw_scene;

typedef struct {
    const rw_entity *entity;
    uint64_t id;
} rw_roster_entry;

typedef struct {
    RW_VEC(rw_roster_entry) members;
    bool kept;
} rw_roster;

/* All zeroes is empty. */
typedef struct {
    rw_roster *all;  /* one for each tag, and then one for large colliders */
    size_t enrolled; /* of the pools' list of activated entities */
} rw_rosters;

/* Each is lent until the next call. */
const rw_roster *rw_roster_tagged(rw_scene *scene, uint32_t tag);
const rw_roster *rw_roster_large(rw_scene *scene);
/* Call it before the pools' list of activated entities is emptied. */
void rw_rosters_drain(rw_scene *scene);
void rw_rosters_free(rw_scene *scene);
