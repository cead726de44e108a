/* The kinds of node. A new kind is one row and one function: see "Adding a node" in
 * docs/contributing.md. The function may depend on nothing but its rw_node_io. */
#pragma once
#include "value/value.h"

enum {
    RW_NODE_PORTS_MAX = 8, /* inputs, and outputs too */
    RW_NODE_PARAMS_MAX = 6,
    RW_NODE_STATE_MAX = 4,
};

#define RW_WAIT_MS_MAX (INT64_C(366) * 24 * 60 * 60 * 1000)

/* An input of this type takes any value as it is, and such an output passes those on. */
#define RW_TYPE_ANY RW_TYPE_NONE
/* The type that the node's RW_PARAM_TYPE parameter names. */
#define RW_TYPE_CHOSEN RW_TYPE_COUNT

typedef struct {
    const char *name; /* NULL ends a list of ports */
    rw_type type;
    /* A bool input that fires only on going from false to true. A fall does not run the node. */
    bool trigger;
    /* A bool output. Emit true, and the evaluator emits false a tick later. False is ignored. */
    bool pulse;
    /* What an input reads before its first value, unless the file gives another. It is converted
     * to the port's type. Left as none it is that type's zero, and none for RW_TYPE_ANY. */
    rw_value fallback;
} rw_node_port;

/* What a parameter is, and what the node's function finds in `params`. */
typedef enum {
    RW_PARAM_VALUE,  /* a value of `type`, which may also be text, chosen or any */
    RW_PARAM_CHOICE, /* an int: the index among `choices` */
    RW_PARAM_TYPE,   /* an int: the rw_type. A port's type, and among `choices` if there are any */
    /* Text: a name, checked against the game. */
    RW_PARAM_PREFAB,
    RW_PARAM_EVENT,
    RW_PARAM_OBJECT,
    RW_PARAM_TAG,
    RW_PARAM_PROPERTY,
    RW_PARAM_GRAPH,
} rw_param_kind;

typedef struct {
    const char *name; /* NULL ends the list. Not that of an input, `kind` or `at` */
    const char *summary;
    rw_param_kind kind;
    rw_type type;
    bool required;
    /* As the function would find it. A value is converted to `type`. If this is none, so is a
     * parameter that the file leaves out, but for a chosen type's, which is its zero. */
    rw_value fallback;
    double min, max;            /* of an int or a float, unless both are 0 */
    const char *const *choices; /* ends with NULL */
} rw_node_param;

/* Where a signal began. What it leads to inherits this, also across a wait. */
typedef struct {
    uint64_t source, instigator; /* entities, or 0 */
    rw_vec3 position;
    /* Set by the evaluator where it knows no position: take the source's, as it is by then. */
    bool at_source;
    /* Set by the evaluator: the numbers of the pulse that the signal begins and of the one that it
     * ends, or 0. By them a room gives a pulse's false to those who had its true. */
    uint64_t begins, ends;
} rw_cause;

/* Numbered as Address in calls.proto. */
typedef enum {
    RW_ADDRESS_OBJECT = 1,
    RW_ADDRESS_TAG,
    RW_ADDRESS_NEARBY,
    RW_ADDRESS_INSTIGATOR,
    RW_ADDRESS_ENTITY,
} rw_address_kind;

typedef struct {
    rw_address_kind kind;
    const char *name; /* of the object or the tag; otherwise "" */
    double radius_m;  /* NEARBY only */
    uint64_t entity;  /* ENTITY only */
} rw_address;

typedef enum {
    RW_EFFECT_DELIVER = 1, /* `value` to the input `name` of those at `address` */
    RW_EFFECT_OUTPUT,      /* `value` reached the outermost graph's `output` node `name` */
    RW_EFFECT_SPAWN,       /* the prefab `name`, at `value` if it is a vec3, or else at the cause */
    RW_EFFECT_RELEASE,     /* those at `address` */
    RW_EFFECT_SET,         /* the property `name` of those at `address`, to `value` */
    RW_EFFECT_EVENT,       /* the event `name` to clients, with `value` unless it is none */
    RW_EFFECT_LOG,         /* the message `name`, with `value` */
} rw_effect_kind;

/* Something for the room to do. Its text is borrowed from the graph, and is never NULL. */
typedef struct {
    rw_effect_kind kind;
    rw_address address;
    const char *name;
    rw_value value;
    /* The evaluator fills these in. */
    const char *prefab, *node; /* the prefab whose graph it is, or "" for the room's */
    rw_cause cause;
} rw_effect;

typedef enum {
    RW_HAPPENING_NONE,
    RW_HAPPENING_PLAYER_JOINED,
    RW_HAPPENING_PLAYER_LEFT,
    RW_HAPPENING_ZONE_ENTERED,
    RW_HAPPENING_ZONE_EXITED,
    /* No node hears these: they begin and end an instance of a prefab's graph. */
    RW_HAPPENING_SPAWNED,
    RW_HAPPENING_RELEASED,
    RW_HAPPENING_COUNT,
} rw_happening_kind;

typedef struct {
    const char *const *items;
    size_t count;
} rw_tag_names;

typedef struct {
    rw_happening_kind kind;
    /* The player's entity (0 if it has none), or what entered, left, was spawned or released. */
    uint64_t entity;
    uint32_t prefab;   /* of the entity; SPAWNED only */
    rw_tag_names tags; /* of the entity; zones only */
    /* Zones only. Of the attached graphs, only the zone's own instance hears of it. */
    uint64_t zone;
    const char *zone_name; /* as a placed object, or "" */
    rw_tag_names zone_tags;
} rw_happening;

/* One run of one node. */
typedef struct {
    const rw_value *in; /* settled, and of their ports' types */
    /* What is left as none is not emitted. The rest is converted to its port's type, made finite,
     * and emitted in the order of the ports. */
    rw_value out[RW_NODE_PORTS_MAX];
    const rw_value *params; /* in the row's order */
    rw_value *state;        /* `state_count` values of ports' types, none at first */

    /* Why it runs. `woken` comes alone; the others may come together. */
    uint32_t fired;                /* bit n: input n got a value or, if it is a trigger, rose */
    bool starting, flushing;       /* see `starts` and `flushes` */
    const rw_value *woken;         /* what was given to rw_node_wait, or NULL */
    const rw_happening *happening; /* or NULL */

    int64_t now_ms; /* room time. On waking, the time that was due, so that repeats do not drift */
    int64_t tick_ms;
    uint64_t self; /* the instance's entity, or 0 in a room's graph */
    const rw_cause *cause;
} rw_node_io;

static inline bool rw_node_fired(const rw_node_io *io, uint32_t input) {
    return io->fired >> input & 1;
}

/* Runs the node again after `ms`, which is brought within 1 and RW_WAIT_MS_MAX, as a new signal
 * with the same cause. The value is none or of a port's type. A node may have many waits. False if
 * the room has too many, which is reported as this node's overflow. */
bool rw_node_wait(rw_node_io *io, int64_t ms, rw_value value);
/* Drops all of the node's waits. */
void rw_node_cancel(rw_node_io *io);
/* How many it has, not counting one that has just woken it. */
size_t rw_node_waiting(const rw_node_io *io);
/* Text that is left NULL becomes "". */
void rw_node_effect(rw_node_io *io, rw_effect effect);
/* Fixed for a room, an instance and a node's name. Keep the generator itself in `state`. */
uint64_t rw_node_seed(const rw_node_io *io);

typedef struct {
    const char *name;
    const char *group, *summary; /* for the palette and the reference */
    /* Runs once for each signal that fires any of the inputs. */
    void (*run)(rw_node_io *io);
    rw_node_port inputs[RW_NODE_PORTS_MAX + 1], outputs[RW_NODE_PORTS_MAX + 1];
    rw_node_param params[RW_NODE_PARAMS_MAX + 1];
    uint32_t state_count;
    /* It emits only when woken, so a loop may pass through it. Any kind may call rw_node_wait. */
    bool waits;
    /* It also runs when its room or instance starts, and when an edit adds it or changes its
     * parameters or defaults or, unless it `waits`, where its wires lead. */
    bool starts;
    bool flushes;            /* it also runs once a flush */
    rw_happening_kind hears; /* it also runs on each of these */
} rw_node_kind;

/* The table. NULL past its end. */
const rw_node_kind *rw_node_kind_at(size_t index);

/* The kinds that give a graph its structure, which the compiler knows, and which are not in the
 * table. The ports of the last three come from the game. */
typedef enum {
    RW_NODE_INPUT,
    RW_NODE_OUTPUT,
    RW_NODE_OBJECT,
    RW_NODE_SELF,
    RW_NODE_GRAPH,
    RW_STRUCTURE_KIND_COUNT,
} rw_structure_kind;

extern const rw_node_kind rw_structure_kinds[RW_STRUCTURE_KIND_COUNT];

uint32_t rw_node_port_count(const rw_node_port *ports);
/* False if the list has no port of that name. */
bool rw_node_port_find(const rw_node_port *ports, const char *name, uint32_t *index);

/* Copies a port's value field by field. It has usually just been written so, and one wide load of
 * it would wait for those stores to retire. */
static inline void rw_node_copy(rw_value *to, const rw_value *from) {
    to->type = from->type;
    if (from->type == RW_TYPE_BOOL)
        to->flag = from->flag;
    else if (from->type == RW_TYPE_COLOR)
        to->color = from->color;
    else if (from->type == RW_TYPE_VEC3)
        to->vec3 = from->vec3;
    else
        to->integer = from->integer;
}
