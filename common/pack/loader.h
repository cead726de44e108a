/* What the files of the loader share. Nothing outside common/pack includes this.
 *
 * Loading carries on after a problem, so that one run reports them all. What was declared badly
 * keeps its name and gets RW_TYPE_NONE, which every later check lets pass: a mistake is reported
 * where it was made, and not again wherever the name is used. */
#pragma once
#include "pack/pack.h"
#include "roomwire/store/v1/pack.pb-c.h"

/* A pack beyond one of these is refused. docs/limits.md lists them. */
enum {
    RW_PACK_FORMAT = 1,
    RW_BUNDLE_BYTES_MAX = 64 << 20,
    RW_BUNDLE_FILES_MAX = 10000,
    RW_LOADED_BYTES_MAX = 256 << 20, /* of its parsed files and compiled graphs */
    RW_PREFABS_MAX = 4096,
    RW_KINDS_MAX = 64,
    RW_NAMES_MAX = 1024, /* events; a kind's commands, jobs or teams; a prefab's ports or tags */
    RW_ACTIONS_MAX = 1024,
    RW_LOOK_LIST_MAX = 256, /* parts of a figure; a kind's actions, or lines of `hud` */
    RW_SEATS_MAX = 10000,
    RW_SCHEMA_BYTES_MAX = 4 << 20,
};

#define RW_HOUR_MS (INT64_C(60) * 60 * 1000)
/* Ranges are kept as doubles, which hold whole numbers exactly up to here. */
#define RW_INT_BOUND_MAX (INT64_C(1) << 53)
#define RW_KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *name;
    const rw_yaml *root; /* NULL if it did not parse */
    bool used;           /* by a kind, a prefab or another graph */
} rw_graph_file;

typedef struct {
    rw_pack *pack;
    rw_arena *arena; /* the pack's; it holds the YAML trees too, since names point into them */
    rw_problems *problems;
    const char *folder;
    const RwStore__Pack *bundle;
    RW_VEC(rw_graph_file) graphs;
    bool prefabs_sound; /* they loaded with no problem, so graphs can be wired to them */
    bool too_large;     /* it has passed RW_LOADED_BYTES_MAX, which has been reported */
    const char *look;   /* as JSON */
} rw_loader;

/* What a list of actions can refer to. */
typedef struct {
    enum {
        RW_IN_INPUT,
        RW_IN_COMMAND,
        RW_IN_JOB,
        RW_IN_START,
    } place;
    const rw_room_kind *kind; /* NULL in an input: a prefab serves every kind */
    const rw_prefab *self;    /* NULL if there is none */
    bool self_unknown;        /* the kind's `player` has a problem */
    RW_LIST(rw_argument_def) arguments;
} rw_scope;

/* pack.c: checks a file's `format`. False if the rest of it cannot be understood. */
bool rw_load_format(rw_loader *loader, const rw_yaml *root);
/* False once what has been loaded takes too much memory. The first time, it blames the node. */
bool rw_load_fits(rw_loader *loader, const rw_yaml *node);

/* bundle.c */
const char *rw_pack_path(const char *folder, const char *path, rw_arena *arena);

/* fields.c */
/* The size of a list or a map that may be absent. 0 after reporting another kind, or too many. */
size_t rw_load_count(rw_loader *loader, const rw_yaml *node, rw_yaml_kind kind, size_t max);
/* The node's text, after reporting it if it is no valid name. */
const char *rw_load_name(rw_loader *loader, const rw_yaml *node);
/* A list of distinct names, which may be absent. */
const char **rw_load_names(rw_loader *loader, const rw_yaml *list, size_t *count);
void rw_load_uint(rw_loader *loader, const rw_yaml *node, uint32_t min, uint32_t max,
                  uint32_t *out);
/* As RW_INDEX_OF, for the name that a node holds. It reports one that is not there. */
#define RW_LOAD_INDEX(loader, node, what, list)                                                    \
    rw_load_index(loader, node, what, (list).items, (list).count, sizeof *(list).items)
uint32_t rw_load_index(rw_loader *loader, const rw_yaml *node, const char *what, const void *items,
                       size_t count, size_t item_size);
/* How many of the properties the pack declared. The rest, behaviours' state, are not its to name.
 */
size_t rw_load_declared(const rw_prefab *prefab);
/* As RW_LOAD_INDEX, among those. */
uint32_t rw_load_property(rw_loader *loader, const rw_yaml *node, const rw_prefab *prefab);
/* Checks a map's keys, and returns the value of the first of `keys`, which it must have.
 * A single value in the map's place stands for that one: `hp: int` is `hp: {type: int}`. */
const rw_yaml *rw_load_main(rw_loader *loader, const rw_yaml *node, const char *const *keys);
/* Reads the keys `min` and `max`. Where they are absent, it gives the type's own range. */
void rw_load_range(rw_loader *loader, const rw_yaml *map, rw_type type, double *min, double *max);
/* A value of the type, within the range if it is numeric. */
bool rw_load_value(rw_loader *loader, const rw_yaml *node, rw_type type, double min, double max,
                   rw_value *out);
/* Checks the `with` of `call`, which may lack one, against the handler's arguments. Returns the
 * node for each of them in order, or NULL where its default applies. */
const rw_yaml **rw_load_with(rw_loader *loader, const rw_yaml *call, const rw_handler_def *handler);

/* The node under a map's key `script`, or NULL. */
const rw_yaml *rw_load_script_name(rw_loader *loader, const rw_yaml *map);
/* A vec3 within the world. */
void rw_load_position(rw_loader *loader, const rw_yaml *node, rw_vec3 *out);
/* True if nothing has gone wrong since the list of problems had this length. A full list no
 * longer grows, so it is never clean. */
bool rw_load_clean(const rw_loader *loader, size_t problems_before);

/* prefabs.c */
void rw_load_prefabs(rw_loader *loader, const rw_yaml *map);
/* behaviours.c. The prefab's properties and inputs, and the pack's tags, are loaded already. */
void rw_load_behaviours(rw_loader *loader, const rw_yaml *map, rw_prefab *prefab);
/* behaviours_rules.c: what behaviours say of other prefabs, once all are loaded. */
void rw_link_behaviours(rw_loader *loader, const rw_yaml *prefabs);
/* Reports a behaviour that would release a player's entity. */
void rw_check_player_behaviours(rw_loader *loader, const rw_yaml *node, const rw_prefab *prefab);
/* actions.c */
rw_actions rw_load_actions(rw_loader *loader, const rw_yaml *list, const rw_scope *scope);
/* placements.c: the kind's `player` and `objects`. */
void rw_load_placements(rw_loader *loader, const rw_yaml *map, rw_room_kind *kind);
/* kinds.c */
void rw_load_kinds(rw_loader *loader, const rw_yaml *map);
/* wiring.c: the file that a node names. NULL if the node is, or after a problem. */
const rw_graph_file *rw_load_graph_file(rw_loader *loader, const rw_yaml *node);
/* The prefabs and the kind's placements have loaded with no problem. */
void rw_load_room_graph(rw_loader *loader, const rw_graph_file *file, rw_room_kind *kind);
/* Compiles the prefabs' graphs, and checks those that nothing uses. The prefabs and the kinds have
 * loaded with no problem. */
void rw_load_other_graphs(rw_loader *loader);
/* webhooks.c */
void rw_load_webhooks(rw_loader *loader, const rw_yaml *map);
/* scripts.c: after the prefabs and the kinds. `limits` is the node under `lua`, or NULL. */
void rw_load_scripts(rw_loader *loader, const rw_yaml *limits);
/* bots.c. NULL if the node is. */
RwClient__BotPlan *rw_load_bots(rw_loader *loader, const rw_yaml *map);
/* look.c: look.yaml as JSON, after everything that it names. `root` is NULL if there is none. */
const char *rw_load_look(rw_loader *loader, const rw_yaml *root, bool game_sound);
/* public.c. It takes over the arena, which holds the bundle. */
rw_public_files *rw_public_create(const RwStore__Pack *bundle, rw_arena *arena, const char *look);
/* schema.c: what clients are told of a pack that has loaded with no problem. */
void rw_load_schemas(rw_loader *loader, const rw_yaml *rooms, RwClient__BotPlan *bots);
/* The schema's settings that the kind itself does not hold. rw_load_schemas fills in the rest. */
RwClient__Schema *rw_load_precision(rw_loader *loader, const rw_yaml *node);
