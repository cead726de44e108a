/* Lists of the active entities of one sort, for searches that the spatial index serves badly:
 * wide ones, and those for a few entities in a crowd.
 *
 * A roster is made when it is first asked for. It follows from the world, so it is not stored; and
 * its order differs after a restore, so no result may depend on that. */
#pragma once
#include "world/world.h"

enum {
    RW_ROSTER_SHORT = 32 /* reading so many members costs no more than a search of the index */
};

typedef struct rw_scene rw_scene;

typedef struct {
    const rw_entity *entity;
    uint64_t id;
} rw_roster_entry;

typedef struct {
    RW_VEC(rw_roster_entry) members;
    uint64_t pruned_tick;
    bool kept;
} rw_roster;

/* All zeroes is empty. */
typedef struct {
    rw_roster *all;  /* one for each tag, and then for large and for solid colliders */
    size_t enrolled; /* of the pools' list of activated entities */
} rw_rosters;

/* NULL if it has been released, which a roster notices only once a tick. */
static inline const rw_entity *rw_roster_member(const rw_roster_entry *entry) {
    return entry->entity->id == entry->id ? entry->entity : NULL;
}

/* Each is lent until the next call. */
const rw_roster *rw_roster_tagged(rw_scene *scene, uint32_t tag);
const rw_roster *rw_roster_large(rw_scene *scene);
const rw_roster *rw_roster_solid(rw_scene *scene);
/* Adds the slots of its members to a list. */
void rw_roster_list(const rw_roster *roster, rw_slots *slots);
/* Call it before the pools' list of activated entities is emptied. */
void rw_rosters_drain(rw_scene *scene);
void rw_rosters_free(rw_scene *scene);
