/* One use of a graph file while it is read: read.c makes its entries, and wires.c joins them.
 * Private to this library. */
#pragma once
#include "base/dict.h"
#include "graph/draft.h"

/* What is under `nodes`. */
typedef struct {
    const char *name;
    bool broken; /* it has been reported, so its wires need not be */
    /* For an object or a subgraph this is not among the draft's nodes, and has no ports. */
    rw_draft_node *node;
    rw_object_ports ports; /* an object's */
    /* The nodes that stand for a subgraph's ports, or for an object's wired ones, by name. */
    rw_dict inputs, outputs;
} rw_file_entry;

typedef struct rw_graph_reading {
    rw_draft *draft;
    const rw_yaml *root;
    /* Of a subgraph: the file that uses it, its entry there, and the name of its own file. */
    const struct rw_graph_reading *outer;
    rw_file_entry *owner;
    const char *file_name;
    size_t depth;
    rw_dict entries;
    RW_VEC(const char *) names;
} rw_graph_reading;

void rw_graph_read_wire(rw_graph_reading *file, const rw_yaml *line);
