/* The flat arrays of a compiled graph. Private to this library.
 *
 * Nodes are in dependency order: every wire leads to a node with a higher index. An object is not
 * one node here. Each of its wired ports is, so nothing connects its inputs to its outputs. */
#pragma once
#include "graph/graph.h"
#include "graph/nodes.h"

typedef struct {
    rw_address address;
    const char *input;
} rw_graph_target;

typedef struct {
    const rw_node_kind *kind;      /* NULL for an object's port */
    const rw_graph_target *target; /* not NULL for an object's input */
    const char *name;
    uint32_t first_input, input_count;   /* among all the graph's inputs */
    uint32_t first_output, output_count; /* among all its outputs */
} rw_graph_node;

typedef struct {
    uint32_t node;
    uint32_t input; /* among all the graph's inputs */
    rw_type type;   /* to convert to, or none */
} rw_graph_wire;

typedef struct {
    rw_source source;
    uint32_t output; /* among all the graph's outputs */
} rw_graph_listener;

typedef struct {
    const rw_graph_listener *items;
    size_t count;
} rw_graph_listeners;

typedef struct {
    const char *name;
    uint32_t node;
} rw_graph_name;

struct rw_graph {
    const rw_graph_node *nodes;
    const rw_graph_wire *wires;
    /* Output n has the wires from first_wires[n] up to first_wires[n + 1]. */
    const uint32_t *first_wires;
    rw_graph_listeners listeners; /* sorted by source */
    /* The nodes that remember, sorted by name. */
    const rw_graph_name *names;
    size_t name_count;
};

/* A node with one input runs only when that has a new value, so the old one could never be seen. */
static inline bool rw_graph_node_remembers(const rw_graph_node *node) {
    return node->input_count > 1;
}

int rw_source_compare(rw_source a, rw_source b);
/* Those whose source is exactly this. */
rw_graph_listeners rw_graph_listeners_of(const rw_graph *graph, rw_source source);
/* NULL unless a node that remembers has this name. */
const rw_graph_node *rw_graph_find(const rw_graph *graph, const char *name);
