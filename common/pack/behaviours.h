/* The settings of the behaviours that are written in C. The room's behave/ runs them.
 *
 * A behaviour keeps no state but in properties. Fields marked "state" index server-only properties
 * that the loader adds to the prefab, named "behaviour.field", such as "homing.target". The other
 * property fields index ones that the pack declares and names. Speeds are in m/s. */
#pragma once
#include "value/value.h"

#define RW_NO_INDEX UINT32_MAX

enum {
    RW_SPAWNS_AT_ONCE_MAX = 1024, /* a larger `count` in a property counts as this */
    RW_BEHAVIOUR_KEYS_MAX = 9,
    RW_BEHAVIOUR_STATES_MAX = 4,
};

/* A collider that reaches further from its position is large. Large ones are not looked for in the
 * spatial index, where one long wall would widen every search. */
#define RW_SMALL_COLLIDER_M 8.0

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
    RW_BEHAVIOUR_VELOCITY,
    RW_BEHAVIOUR_CHASE,
    RW_BEHAVIOUR_PATH,
    RW_BEHAVIOUR_HEALTH,
    RW_BEHAVIOUR_TARGET,
    RW_BEHAVIOUR_PROJECTILE,
    RW_BEHAVIOUR_SPAWNER,
    RW_BEHAVIOUR_COLLIDER,
    RW_BEHAVIOUR_ZONE,
    RW_BEHAVIOUR_COUNT,
} rw_behaviour_kind;

/* The entity's own numeric property, or `value` if that is RW_NO_INDEX. A period is in ms. */
typedef struct {
    double value;
    uint32_t property;
} rw_amount;

/* The same for a vec3. */
typedef struct {
    bool given;
    rw_vec3 value;
    uint32_t property;
} rw_place;

typedef struct {
    const rw_vec3 *items;
    size_t count;
} rw_points;

/* A property of a maker, and the one of the same name in what it makes. */
typedef struct {
    uint32_t from, to;
} rw_copy;

typedef struct {
    rw_copy *items;
    size_t count;
} rw_copies;

typedef enum {
    RW_SIDE_ENEMIES,
    RW_SIDE_FRIENDS,
    RW_SIDE_ANY,
} rw_side;

typedef struct {
    bool box;
    double radius;
    rw_vec3 half; /* of each side of the box, or of one round the sphere; y may be infinite */
} rw_shape;

/* Moves along (x, z), cut to length 1, and faces that way. */
typedef struct {
    rw_amount speed;
    uint32_t x, z; /* numeric properties */
} rw_walk_def;

/* Always moves forward, and turns. */
typedef struct {
    rw_amount speed;
    uint32_t turn; /* a numeric property, in radians a second */
} rw_steer_def;

/* Runs from the source of each true value that reaches an input. */
typedef struct {
    rw_amount speed;
    int64_t duration_ms; /* key `for` */
    uint32_t input;      /* key `on`: an index into the prefab's inputs */
    uint32_t flag;       /* a bool property that is true meanwhile, or RW_NO_INDEX */
    uint32_t from;       /* state, vec3 */
    uint32_t left_ms;    /* state, int */
} rw_flee_def;

/* Flies at its target, facing it, and stops within `stop_within` metres, never past it. */
typedef struct {
    rw_amount speed;
    double stop_within;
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
    rw_amount after_ms; /* key `after` */
} rw_lifetime_def;

/* Fires a prefab at the nearest entity with a tag, or else at its target. */
typedef struct {
    uint32_t prefab;    /* key `fires` */
    uint32_t tag;       /* or RW_NO_INDEX */
    rw_amount every_ms; /* key `every` */
    rw_amount range;
    rw_side side;
    rw_vec3 muzzle; /* from its position */
    rw_copies copies;
    uint32_t fired;   /* an output or RW_NO_INDEX, as are all that are named for an event */
    uint32_t last_ms; /* state, int */
} rw_turret_def;

/* Swings a property about 0. The swing starts as wide as the value that reaches an input,
 * times `scale`, and fades to nothing. */
typedef struct {
    uint32_t input;    /* key `on` */
    uint32_t property; /* float */
    double scale;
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
    uint32_t property; /* vec3 */
    bool face;
} rw_velocity_def;

/* Goes to where it was sent, or else to its target, or else to `to`. */
typedef struct {
    rw_amount speed, stop_within;
    rw_place to;
    uint32_t arrived;
    uint32_t sent, goal; /* state: bool, vec3 */
    uint32_t target;     /* state, entity; unused if it has the behaviour `target` */
    uint32_t there;      /* state, bool: it has caught up with its target */
} rw_chase_def;

typedef struct {
    rw_points points;
    rw_amount speed;
    bool loop;
    uint32_t arrived;
    uint32_t next; /* state, int: an index into the points, or their count at the end */
} rw_path_def;

typedef struct {
    uint32_t property; /* int or float */
    bool release;
    uint32_t input;     /* key `on`, or RW_NO_INDEX */
    const char *credit; /* the name of a property of killers, or NULL */
    uint32_t damaged, died;
    uint32_t dead; /* state, bool: its death has been told */
} rw_health_def;

typedef struct {
    uint32_t tag, else_tag; /* keys `tag` and `else`, which may be RW_NO_INDEX */
    rw_amount range, else_range;
    rw_side side;
    int64_t every_ms;         /* key `every` */
    uint32_t property;        /* an entity property that shows the target, or RW_NO_INDEX */
    uint32_t ordered, picked; /* state, entity: by a script, and by itself */
} rw_target_def;

typedef struct {
    rw_amount speed, damage;
    double radius;
    uint32_t tag; /* key `hits`, or RW_NO_INDEX */
    bool friendly_fire, hits_shooter;
    uint32_t hit;
    uint32_t shooter; /* state, entity */
} rw_projectile_def;

typedef struct {
    uint32_t prefab;        /* key `spawns` */
    rw_amount every_ms;     /* key `every` */
    rw_amount count, limit; /* with no limit, its value is infinite */
    rw_vec3 offset, spread;
    rw_copies copies;
    uint32_t spawned;
    uint32_t last_ms; /* state, int */
    uint32_t living;  /* state, list of entities; kept only under a limit */
} rw_spawner_def;

typedef struct {
    rw_shape shape;
    double offset;
    bool solid;
} rw_collider_def;

typedef struct {
    rw_shape shape;
    uint32_t tag;
    rw_side side;
    uint32_t property; /* an int that counts those inside, or RW_NO_INDEX */
    uint32_t entered, exited, occupied;
    uint32_t inside; /* state, list of entities in the order of their ids */
} rw_zone_def;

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
        rw_velocity_def velocity;
        rw_chase_def chase;
        rw_path_def path;
        rw_health_def health;
        rw_target_def target;
        rw_projectile_def projectile;
        rw_spawner_def spawner;
        rw_collider_def collider;
        rw_zone_def zone;
    };
} rw_behaviour_def;

/* The behaviours of a prefab that others look up in every tick. NULL where it has none. */
typedef struct {
    const rw_health_def *health;
    const rw_target_def *target;
    const rw_projectile_def *projectile;
    const rw_collider_def *collider;
    bool large;    /* its collider is */
    bool levelled; /* `ground` or `hover` sets its height */
} rw_traits;

/* What the colliders of a pack amount to. */
typedef struct {
    bool solid, large; /* at least one is */
    double reach_m;    /* the furthest that a small one extends along X or Z */
} rw_pack_colliders;

/* How a key is written, and the C type of the field that it fills. */
typedef enum {
    RW_KEY_SIZE,     /* double, from 0 up */
    RW_KEY_OFFSET,   /* double, of either sign */
    RW_KEY_WHOLE,    /* int64_t */
    RW_KEY_DURATION, /* int64_t, in ms */
    RW_KEY_FLAG,     /* bool */
    RW_KEY_VECTOR,   /* rw_vec3 */
    RW_KEY_POINTS,   /* rw_points */
    RW_KEY_SIDE,     /* rw_side */
    RW_KEY_NAME,     /* const char * */
    RW_KEY_COPIES,   /* rw_copies: a list of properties' names */
    /* These may also be written as $property. */
    RW_KEY_AMOUNT, /* rw_amount, from 0 up */
    RW_KEY_SIGNED, /* rw_amount, of either sign */
    RW_KEY_COUNT,  /* rw_amount, whole and from 1 to `max` */
    RW_KEY_PERIOD, /* rw_amount, written as a duration */
    RW_KEY_PLACE,  /* rw_place */
    /* The rest are names, and fill uint32_t indices. */
    RW_KEY_PREFAB,
    RW_KEY_TAG,
    RW_KEY_INPUT,    /* that converts to `type` */
    RW_KEY_OUTPUT,   /* of `type`, or of any type but color if that is none */
    RW_KEY_PROPERTY, /* of `type`, or of any numeric type if that is none */
} rw_key_kind;

typedef struct {
    const char *name;
    rw_key_kind kind;
    size_t offset; /* of its field in rw_behaviour_def */
    rw_type type;
    bool optional;
    double fallback; /* of an optional number, flag or side */
    int64_t max;
} rw_behaviour_key;

/* A property that the loader adds. */
typedef struct {
    const char *name;
    size_t offset;
    rw_type type;
} rw_behaviour_state;

/* Each list ends at the first entry with no name. */
typedef struct {
    const char *name;
    rw_behaviour_key keys[RW_BEHAVIOUR_KEYS_MAX + 1];
    rw_behaviour_state states[RW_BEHAVIOUR_STATES_MAX + 1];
} rw_behaviour_spec;

/* What a pack may write, by kind. */
extern const rw_behaviour_spec rw_behaviour_specs[RW_BEHAVIOUR_COUNT];
