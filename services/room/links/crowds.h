/* Finds the nearest entity with a tag among thousands, where a roster or the spatial index would
 * have every searcher read them all: between two distant armies, or inside a dense one.
 *
 * A tag gets a tree of bounding boxes once the plain searches of one tick have cost more than
 * building it would, and loses it when the tick ends. The tree follows every move, so it gives
 * exactly what a plain search gives, and nothing depends on when it was built. */
#pragma once
#include "world/world.h"

typedef struct rw_scene rw_scene;
typedef struct rw_crowds rw_crowds;

/* What decides whose friend an entity is. */
typedef struct {
    uint32_t team, owner;
} rw_allegiance;

typedef struct rw_nearest rw_nearest;
struct rw_nearest {
    const rw_entity *self, *best;
    double squared; /* the best one's distance, or else the range */
    bool (*wants)(const rw_nearest *search, const rw_entity *entity);
    /* False if it wants no entity of this allegiance. If both have a team, the owner is ignored. */
    bool (*may_want)(const rw_nearest *search, rw_allegiance allegiance);
    rw_side side; /* for those two */
};

/* Of two that are equally near, the one in the lower slot is the best. */
static inline void rw_nearest_consider(rw_nearest *search, const rw_entity *entity) {
    double squared = rw_ground_distance_squared(entity->position, search->self->position);
    if (squared > search->squared ||
        (squared == search->squared && search->best && search->best->slot < entity->slot) ||
        !search->wants(search, entity))
        return;
    search->best = entity;
    search->squared = squared;
}

/* False if the tag is not worth a tree yet. The caller then searches plainly, and reports how many
 * entities that looked at. */
bool rw_crowds_search(rw_scene *scene, uint32_t tag, size_t members, rw_nearest *search);
void rw_crowds_charge(rw_scene *scene, uint32_t tag, size_t looked_at);
void rw_crowds_free(rw_scene *scene);
