/* What the inputs of a graph hold, and its stored form, a GraphState. Private to this library. */
#pragma once
#include "graph/compiled.h"
#include "graph/node_set.h"

/* All zeroes is empty. */
typedef struct {
    /* The nodes whose inputs hold what earlier signals left. The inputs of any other node mean
     * nothing, unless a wire has just written them, so emptying the state need not touch them. */
    rw_node_set held;
    /* None where a held node's input has had no value. */
    rw_value inputs[RW_GRAPH_NODES_MAX * RW_NODE_PORTS_MAX];
} rw_graph_state;

/* Call before writing to an input of a node that remembers. */
static inline void rw_graph_state_hold(rw_graph_state *state, const rw_graph *graph,
                                       uint32_t index) {
    if (rw_node_set_has(&state->held, index))
        return;
    const rw_graph_node *node = &graph->nodes[index];
    memset(&state->inputs[node->first_input], 0, node->input_count * sizeof(rw_value));
    rw_node_set_add(&state->held, index);
}

/* Replaces the state. Returns NULL, or else why the bytes cannot be read, leaving it empty. */
const char *rw_graph_state_load(rw_graph_state *state, const rw_graph *graph, rw_bytes bytes,
                                rw_arena *arena);
rw_bytes rw_graph_state_save(const rw_graph_state *state, const rw_graph *graph, rw_arena *arena);
