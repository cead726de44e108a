/* A room with no objects, for the tests of behaviours. Its ticks and flushes are 50 ms. */
#pragma once
#include "behave/behave.h"
#include "games.h"

#include <math.h>

enum {
    RED = 1,
    BLUE,
};

/* `prefabs` is the lines under that key, and may go on to other keys of the top level. There is
 * also `dummy`, with 10 hp and a collider of radius 1. With `wired`, the output `out` of that
 * prefab leads to `ear`, which counts its signals in `heard` and keeps the newest in `last`. */
void field_start(const char *prefabs, const char *wired);
/* Saves the room as it is, and restores it in another process. Pointers to entities go stale. */
void field_restart(void);

const rw_entity *field_put(const char *prefab, uint32_t team, double x, double z);
/* NULL once it is released. */
const rw_entity *field_find(uint64_t id);
/* Those that are active. */
size_t field_count(const char *prefab);
/* The active one that was made last. */
const rw_entity *field_newest(const char *prefab);
double field_number(const rw_entity *entity, const char *property);

#define ASSERT_AT(entity, want_x, want_z)                                                          \
    ck_assert_msg(hypot((entity)->position.x - (want_x), (entity)->position.z - (want_z)) < 1e-3,  \
                  "it is at (%g, %g)", (entity)->position.x, (entity)->position.z)
#define ASSERT_NUMBER(entity, property, want)                                                      \
    ck_assert_double_eq(field_number(entity, property), want)
