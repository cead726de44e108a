/* Turns the world's change log into deltas.
 *
 * Every view is one flush behind the world, so all of them share one baseline: the poses that were
 * sent last. A view is then just the list of the entities that its clients hold. */
#pragma once
#include "links/scene.h"
#include "sync/moves.h"
#include "value/digest.h"

typedef struct {
    rw_pose pose;
    rw_move move; /* since the baseline; only while the entity is marked as moved */
    uint32_t digest;
    uint64_t digest_tick;
} rw_sent;

/* All zeroes is ready for use. */
typedef struct {
    RW_VEC(rw_sent) slots;
    uint64_t tick;
} rw_baseline;

typedef struct {
    uint64_t id;
    uint32_t slot;
} rw_seen;

/* In the order of their slots. */
typedef RW_VEC(rw_seen) rw_view;
typedef RW_VEC(const rw_entity *) rw_entities;

/* Brings the poses up to date. Once a flush, before any view is encoded. */
void rw_baseline_advance(rw_baseline *baseline, const rw_scene *scene);

/* A ServerFrame with the Delta from one view to the next, in the scratch arena. With no `before`,
 * it is a snapshot. */
rw_bytes rw_delta_encode(rw_scene *scene, const rw_baseline *baseline, const rw_view *before,
                         const rw_view *after);
/* The owner-only properties of these entities that their owner has yet to see, or NULL. */
RwClient__Changes *rw_delta_own(rw_scene *scene, const rw_entities *owned, bool snapshot);

/* The two parts of a client's hash. They are taken from the world, not from what was sent. */
uint32_t rw_delta_hash_view(const rw_scene *scene, rw_baseline *baseline, const rw_view *view);
uint32_t rw_delta_hash_own(const rw_entities *owned);
