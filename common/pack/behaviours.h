/* The settings of the behaviours that are written in C. The room's behave/ runs them.
 *
 * A behaviour keeps no state but in properties. Fields marked "state" index server-only properties
 * that the loader adds to the prefab, named "behaviour.field", such as "homing.target". The other
 * property fields index ones that the pack declares and names. Speeds are in m/s. */
#pragma once
#include "value/value.h"

#define RW_NO_INDEX UINT32_MAX

typedef enum {
    RW_BEHAVIOUR_WALK,
    RW_BEHAVIOUR_STEER,
    RW_BEHAVIOUR_FLEE,
    RW_BEHAVIOUR_HOMING,
    RW_BEHAVIOUR_GROUND,
    RW_BEHAVIOUR_HOVER,
    RW_BEHAVIOUR_LIFETIME,
    RW_BEHAVIOUR_TURRET,
    RW_BEHAVIOUR_SWAY,
    RW_BEHAVIOUR_CYCLE,
    RW_BEHAVIOUR_COUNT,
} rw_behaviour_kind;

/* Moves along (x, z), cut to length 1, and faces that way. */
typedef struct {
    double speed;
    uint32_t x, z; /* numeric properties */
} rw_walk_def;

/* Always moves forward, and turns. */
typedef struct {
    double speed;
    uint32_t turn; /* a numeric property, in radians a second */
} rw_steer_def;

/* Runs from the source of each true value that reaches an input. */
typedef struct {
    double speed;
    int64_t duration_ms; /* key `for` */
    uint32_t input;      /* key `on`: an index into the prefab's inputs */
    uint32_t flag;       /* a bool property that is true meanwhile, or RW_NO_INDEX */
    uint32_t from;       /* state, vec3 */
    uint32_t left_ms;    /* state, int */
} rw_flee_def;

/* Flies at its target, facing it, and stops within `stop_within` metres, never past it. */
typedef struct {
    double speed, stop_within;
    uint32_t target; /* state, entity */
} rw_homing_def;

/* Stands on the terrain, or at height 0 where there is none. */
typedef struct {
    double offset;
} rw_ground_def;

/* Floats at height + bank * sin(yaw). */
typedef struct {
    double height, bank;
} rw_hover_def;

/* Is released this long after it is activated. */
typedef struct {
    int64_t after_ms; /* key `after` */
} rw_lifetime_def;

/* Fires a prefab at the nearest entity with a tag, which becomes the target of its homing. */
typedef struct {
    uint32_t prefab;  /* key `fires` */
    uint32_t tag;     /* key `at` */
    int64_t every_ms; /* key `every` */
    double range;
    rw_vec3 muzzle; /* from its position */
} rw_turret_def;

/* Swings a property about 0. The swing starts as wide as the value that reaches an input, and
 * fades to nothing. */
typedef struct {
    uint32_t input;     /* key `on` */
    uint32_t property;  /* float */
    int64_t period_ms;  /* key `period` */
    int64_t fade_ms;    /* key `fade` */
    uint32_t amplitude; /* state, float */
    uint32_t age_ms;    /* state, int */
} rw_sway_def;

/* Adds `step` to an int property once a period, wrapping from one end of [min, max] to the other.
 * Entities take turns by slot, so their changes spread over the period. */
typedef struct {
    uint32_t property;
    int64_t step, min, max;
    int64_t every_ms; /* key `every` */
} rw_cycle_def;

typedef struct {
    rw_behaviour_kind kind;
    const char *name;
    union {
        rw_walk_def walk;
        rw_steer_def steer;
        rw_flee_def flee;
        rw_homing_def homing;
        rw_ground_def ground;
        rw_hover_def hover;
        rw_lifetime_def lifetime;
        rw_turret_def turret;
        rw_sway_def sway;
        rw_cycle_def cycle;
    };
} rw_behaviour_def;
