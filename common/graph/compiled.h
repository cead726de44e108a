/* The flat arrays of a compiled graph. Private to this library.
 *
 * Nodes are in dependency order: every wire leads to a node with a higher index, unless it leaves
 * one that waits. An object is not one node here. Each of its wired ports is, so nothing connects
 * its inputs to its outputs. A subgraph's `input` and `output` nodes remain, and pass values on. */
#pragma once
#include "graph/graph.h"

/* Bit n for port n. */
typedef uint8_t rw_port_set;
_Static_assert(RW_NODE_PORTS_MAX <= 8, "a set has a bit for every port");

typedef struct {
    uint32_t node;
    uint8_t input;
    uint8_t type; /* to convert to, or none */
} rw_graph_wire;

typedef struct {
    const char *node, *port;
} rw_port_name;

/* An output. */
typedef struct {
    const rw_graph_wire *wires;
    uint32_t wire_count;
    uint32_t node;
    rw_type type;
    bool pulse;
    rw_port_name name;
    rw_port_name alias; /* what the enclosing graph calls a subgraph's output; or NULLs */
} rw_outlet;

typedef struct {
    void (*run)(rw_node_io *io);
    const rw_value *params;
    const rw_outlet *outputs;
    uint8_t input_count, output_count, state_count;
    rw_port_set triggers, wired;
    bool waits;
    /* False if it runs only when its one input has a new value, so the old one is never seen. */
    bool remembers;
    const rw_node_port *inputs; /* with their types and defaults settled */
    const rw_effect *effect;    /* of an object's input or an outermost `output`, less its value */
    const char *name;
    const char *key, *kind; /* as in a NodeState */
    uint64_t fingerprint;   /* not 0 if it starts: changes when it should start again */
} rw_graph_node;

typedef struct {
    rw_source source;
    const rw_outlet *outlet;
} rw_graph_listener;

typedef struct {
    const rw_graph_listener *items;
    size_t count;
} rw_graph_listeners;

typedef struct {
    const uint32_t *items;
    size_t count;
} rw_node_list;

typedef struct {
    const char *key;
    uint32_t node;
} rw_graph_key;

typedef struct {
    rw_port_name name;
    uint32_t outlet;
} rw_graph_label;

struct rw_graph {
    const rw_graph_node *nodes;
    uint32_t node_count;
    const rw_outlet *outlets;
    /* Sorted by source. The second are the outputs of `self`. */
    rw_graph_listeners listeners, own;
    rw_node_list starting, flushing, hearing[RW_HAPPENING_COUNT];
    const rw_graph_key *keys;     /* of every node, sorted */
    const rw_graph_label *labels; /* of every output and alias, sorted */
    size_t label_count;
    const char *prefab_name; /* "" for a room's graph */
    uint32_t prefab;
    uint64_t fingerprint; /* not 0; changes with any edit that bears on state */
};

int rw_source_compare(rw_source a, rw_source b);
int rw_graph_key_compare(const void *a, const void *b);
int rw_graph_label_compare(const void *a, const void *b);

/* Those of the list whose source is exactly this. */
rw_graph_listeners rw_graph_listeners_of(rw_graph_listeners all, rw_source source);
/* NULL unless a node has this key. */
const rw_graph_node *rw_graph_find(const rw_graph *graph, const char *key);
/* NULL if the prefab has none. */
const rw_graph *rw_graphs_attached(const rw_graphs *graphs, uint32_t prefab);

static inline bool rw_type_on_wires(rw_type type) {
    return type >= RW_TYPE_BOOL && type <= RW_TYPE_ENTITY;
}
