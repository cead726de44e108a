/* A game pack, checked and compiled. Nothing in it changes once it is loaded, and every index in it
 * is valid. See docs/packs.md. */
#pragma once
#include "pack/actions.h"
#include "pack/behaviours.h"
#include "roomwire/client/v1/schema.pb-c.h"
#include "terrain/terrain.h"
#include "yaml/yaml.h"

enum {
    RW_PROPERTIES_MAX = 256,   /* of a prefab, with its behaviours' state */
    RW_ARGUMENTS_MAX = 32,     /* of a command or a job */
    RW_ENTITIES_MAX = 1 << 18, /* slots in a room */
    RW_PACK_HASH_BYTES = 33,   /* 32 hex digits and a NUL */
};

#define RW_WORLD_EDGE_M 0x1p31 /* no coordinate is further from 0 */

typedef struct rw_graph rw_graph;
typedef struct rw_pack_scripts rw_pack_scripts;
typedef struct rw_pack_webhooks rw_pack_webhooks;
typedef struct rw_public_files rw_public_files;

typedef enum {
    RW_VISIBLE_ALL,
    RW_VISIBLE_OWNER,
    RW_VISIBLE_SERVER,
} rw_visibility;

typedef struct {
    const char *name;
    rw_type type;
    rw_value initial;
    double min, max; /* of a numeric type; infinite where the pack gives none */
    rw_visibility visibility;
    uint32_t wire_index; /* its index in the schema, or RW_NO_INDEX if it is server-only */
} rw_property_def;

typedef struct {
    const char *name;
    rw_type type;
    rw_actions actions;
    bool trigger; /* a bool that is delivered only when it goes from false to true */
} rw_input_def;

typedef struct {
    const char *name;
    rw_type type;
    bool pulse; /* a bool whose true is followed by false a tick later */
} rw_output_def;

typedef struct {
    uint32_t prewarm;
    uint32_t room_quota, game_quota; /* 0 is no limit */
} rw_pool_def;

/* What a player may ask of a prefab. */
typedef struct {
    double range_m; /* from the player's entity; 0 is anywhere */
    uint32_t limit; /* that one player may own at once */
} rw_client_spawn;

typedef struct {
    const char *name;
    uint32_t index;
    RW_LIST(uint32_t) tags; /* indices into the pack's; the prefab's own name is always one */
    RW_LIST(rw_property_def) properties;
    /* The properties that a player's inputs write, in order. Each is numeric, with a range. */
    RW_LIST(uint32_t) controls;
    RW_LIST(rw_input_def) inputs;
    RW_LIST(rw_output_def) outputs;
    RW_LIST(rw_behaviour_def) behaviours; /* they run in this order; at most one of each kind */
    rw_traits traits;
    const rw_pool_def *pool;             /* NULL if it has none */
    bool global;                         /* in every player's interest, wherever it is */
    const rw_client_spawn *client_spawn; /* NULL if only the server spawns it */
    const rw_yaml *script;               /* its text names a module; NULL if it has none */
    const char *graph_name;              /* NULL, as is the graph, if it has none */
    const rw_graph *graph;
} rw_prefab;

/* Sets a property when an entity is placed: to `value`, or to a random number from `value` to
 * `high` if that is not none. Both have the property's type. */
typedef struct {
    uint32_t property;
    rw_value value, high;
} rw_setting;

/* Where entities start: anywhere in the box of `at` plus or minus `spread`. */
typedef struct {
    const char *name; /* NULL if it has none; with a name, `count` is 1 */
    const rw_prefab *prefab;
    uint32_t count;
    rw_vec3 at, spread;
    double yaw; /* radians, though packs write degrees */
    bool random_yaw;
    uint32_t team; /* counts from 1 in the room kind's teams; 0 is none */
    RW_LIST(rw_setting) settings;
} rw_placement;

typedef struct {
    const char *name;
    rw_type type;
    rw_value fallback; /* none if the argument is required */
    double min, max;
} rw_argument_def;

typedef enum {
    RW_BY_PLAYER,
    RW_BY_HOST,
    RW_BY_SERVER, /* another room, or the team's backend; clients are not told of it */
} rw_command_sender;

/* A command or a job. */
typedef struct {
    const char *name;
    RW_LIST(rw_argument_def) arguments;
    rw_actions actions;
    bool durable;         /* commands only */
    rw_command_sender by; /* commands only */
} rw_handler_def;

typedef struct {
    const char *name;
    uint32_t index;
    uint32_t seats, spectators;
    RW_LIST(char *const) teams;
    int64_t tick_ms, flush_ms; /* a flush is a whole number of ticks */
    int64_t checkpoint_ms, seat_grace_ms;
    size_t record_bytes; /* the most that is kept of a room's recording; 0 records nothing */
    bool persistent;
    /* One room, named as the kind, exists as soon as the game is published. It is persistent. */
    bool autostart;
    double interest_m;          /* 0 means that everyone sees everything */
    const rw_placement *player; /* each seat's entity, or NULL */
    /* Those with names come first, so an object's number is also its place in Schema.objects. */
    RW_LIST(rw_placement) objects;
    RW_LIST(rw_handler_def) commands;
    RW_LIST(rw_handler_def) jobs;
    rw_actions start;
    const rw_yaml *script;  /* its text names a module; NULL if it has none */
    const char *graph_name; /* NULL, as is the graph, if it has none */
    const rw_graph *graph;
    const RwClient__Schema *schema;
} rw_room_kind;

typedef struct {
    char hash[RW_PACK_HASH_BYTES];
    const char *name;
    int64_t version;           /* the team's own number, for their migrations */
    const rw_terrain *terrain; /* NULL in a flat game */
    uint32_t window_radius, chunks_per_flush;
    RW_LIST(char *const) tags;
    RW_LIST(char *const) events;
    RW_LIST(rw_prefab) prefabs;
    rw_pack_colliders colliders;
    RW_LIST(rw_graph *const) attached_graphs; /* those of the prefabs */
    RW_LIST(rw_room_kind) kinds;              /* at least one */
    const rw_pack_scripts *scripts;           /* pack/scripts.h; NULL if it has none */
    const rw_pack_webhooks *webhooks;         /* pack/webhooks.h; NULL if it has none */
    const RwClient__Game *game;
    rw_arena arena;                /* holds all of the above */
    rw_public_files *public_files; /* pack/public.h; NULL unless rw_pack_load_to_serve made it */
} rw_pack;

/* Appends the folder's files to `bundle`, as an encoded store Pack. False after reporting why. */
bool rw_pack_bundle(const char *folder, rw_buffer *bundle, rw_problems *problems);
/* Whether a file or folder of this name is left out of a pack, as editors' backups are. */
bool rw_pack_is_litter(const char *name);
/* NULL after reporting every problem found. File names in problems start with `folder`. */
rw_pack *rw_pack_load(rw_bytes bundle, const char *folder, rw_problems *problems);
/* The same, and keeps its public files. */
rw_pack *rw_pack_load_to_serve(rw_bytes bundle, const char *folder, rw_problems *problems);
void rw_pack_destroy(rw_pack **pack);

/* The index of the item with this name in a list of structs that start with their name, or of
 * names; or RW_NO_INDEX. */
#define RW_INDEX_OF(list, name)                                                                    \
    rw_pack_index_of((list).items, (list).count, sizeof *(list).items, name)
uint32_t rw_pack_index_of(const void *items, size_t count, size_t item_size, const char *name);

bool rw_prefab_has_tag(const rw_prefab *prefab, uint32_t tag);
/* NULL if it has none of that kind. */
const rw_behaviour_def *rw_prefab_behaviour(const rw_prefab *prefab, rw_behaviour_kind kind);
