/* What the files that read look.yaml share. See docs/look.md.
 *
 * Each reader checks one node and returns it as JSON, or NULL after reporting a problem. */
#pragma once
#include "pack/loader.h"

#include <jansson.h>

/* What names can refer to. */
typedef struct {
    rw_loader *loader;
    /* game.yaml has no problem, and the prefab or the kind is known. Else only forms are checked,
     * so that a mistake is not reported again for each name that it hides. */
    bool sound;
    const rw_prefab *prefab; /* NULL in a prop or a room */
    const rw_room_kind *kind;
} rw_look_scope;

typedef json_t *rw_look_reader(const rw_look_scope *scope, const rw_yaml *node);

typedef struct {
    const char *name;
    rw_look_reader *read; /* NULL if the map's own reader sees to it */
    bool required;
} rw_look_key;

/* A set of types, as bits. */
#define RW_LOOK_TYPE(name) (1U << RW_TYPE_##name)
#define RW_LOOK_NUMBERS                                                                            \
    (RW_LOOK_TYPE(BOOL) | RW_LOOK_TYPE(UNIT) | RW_LOOK_TYPE(FLOAT) | RW_LOOK_TYPE(INT))
#define RW_LOOK_ANY (~0U)
#define RW_LOOK_METRES_MAX 1e6

/* look_values.c */
/* `keys` ends with one that has no name. */
json_t *rw_look_map(const rw_look_scope *scope, const rw_yaml *node, const rw_look_key *keys);
/* A map whose keys are the game's own names, which `read` checks too. */
json_t *rw_look_named(const rw_look_scope *scope, const rw_yaml *node, rw_look_reader *read);
json_t *rw_look_list(const rw_look_scope *scope, const rw_yaml *node, rw_look_reader *read);
json_t *rw_look_number(const rw_look_scope *scope, const rw_yaml *node, double min, double max);
json_t *rw_look_choice(const rw_look_scope *scope, const rw_yaml *node, const char *const *names);
rw_look_reader rw_look_text, rw_look_vec3, rw_look_length, rw_look_rgb, rw_look_rgb_or_team;

/* A node with this text, at another's position. */
const rw_yaml *rw_look_word(const rw_look_scope *scope, const rw_yaml *at, rw_bytes text);
/* Reports a property that the prefab lacks, that clients cannot see, or that has another type. */
void rw_look_check_property(const rw_look_scope *scope, const rw_yaml *name,
                            const rw_prefab *prefab, unsigned types);
/* For "$name", `object` is NULL. It is a node too for "$object.name". */
typedef void rw_look_resolver(const rw_look_scope *scope, const rw_yaml *object,
                              const rw_yaml *name);
/* Text in which each reference is checked. */
json_t *rw_look_template(const rw_look_scope *scope, const rw_yaml *node,
                         rw_look_resolver *resolve);

/* look_figures.c and look_rooms.c: an entry of `prefabs`, `props` and `rooms`. */
rw_look_reader rw_look_prefab, rw_look_prop, rw_look_room;
