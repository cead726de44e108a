/* Whether rooms that are stored under one pack can move to another with nothing lost. */
#pragma once
#include "pack/pack.h"

/* Sentences, in the caller's arena. All zeroes is empty. */
typedef RW_VEC(const char *) rw_losses;

/* Adds what a room of this kind could lose, unless it is listed already. With a `migrate` hook the
 * game answers for that itself, so only a kind that is gone counts. */
void rw_pack_losses(const rw_pack *old, const rw_pack *next, const char *kind, rw_losses *losses,
                    rw_arena *arena);

/* A behaviour's state goes with the behaviour, and that is no loss. */
bool rw_property_is_state(const rw_property_def *property);
/* Whether a stored value means the same under the new type, as nearly as that type can say it. */
bool rw_type_migrates(rw_type from, rw_type to);
/* The placement with this name and prefab, or NULL. */
const rw_placement *rw_kind_object(const rw_room_kind *kind, const char *name, const char *prefab);
