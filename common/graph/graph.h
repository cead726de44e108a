/* A wiring graph, checked and compiled. It never changes, and evaluator.h runs it.
 * It knows a game's objects only as addresses with ports. See docs/wiring.md. */
#pragma once
#include "yaml/yaml.h"

enum {
    /* A file past either is refused. Each wired port of an object counts as a node. */
    RW_GRAPH_NODES_MAX = 4096,
    RW_GRAPH_WIRES_MAX = 16384,
};

typedef struct rw_graph rw_graph;

/* Numbered as Address in calls.proto. */
typedef enum {
    RW_ADDRESS_OBJECT = 1,
    RW_ADDRESS_TAG,
    RW_ADDRESS_NEARBY,
    RW_ADDRESS_INSTIGATOR,
} rw_address_kind;

typedef struct {
    rw_address_kind kind;
    const char *name; /* of the object or the tag; "" for the instigator */
    double radius_m;  /* NEARBY only */
} rw_address;

/* Where a signal comes from, in the numbers of whoever supplies the objects. */
typedef struct {
    uint32_t prefab, output;
    uint32_t object; /* 0 in a port: any object of the prefab. 0 in a signal: one not placed */
} rw_source;

typedef struct {
    const char *name;
    rw_type type;
    bool is_output;
    rw_source source; /* outputs only */
} rw_object_port;

typedef RW_VEC(rw_object_port) rw_object_ports;

typedef struct {
    /* Appends the ports of every prefab that the address can reach, so names may repeat.
     * False, after reporting it at `at`, if the address names nothing. */
    bool (*ports)(const void *user, rw_address address, const rw_yaml *at, rw_object_ports *ports,
                  rw_problems *problems);
    const void *user;
} rw_objects;

/* The graph lives in the arena, and borrows nothing. NULL after reporting the problems. */
const rw_graph *rw_graph_compile(const rw_yaml *root, const rw_objects *objects, rw_arena *arena,
                                 rw_problems *problems);

/* Whether a signal from this source would travel along any wire. */
bool rw_graph_hears(const rw_graph *graph, rw_source source);
