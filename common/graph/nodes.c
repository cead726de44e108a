/* The table of nodes: the rows of each nodes_*.c, in the order of the palette. */
#include "graph/nodes_rows.h"

static const rw_node_rows *const parts[] = {
    &rw_flow_nodes, &rw_logic_nodes,  &rw_memory_nodes, &rw_time_nodes,
    &rw_math_nodes, &rw_vector_nodes, &rw_world_nodes,
};

const rw_node_kind *rw_node_kind_at(size_t index) {
    for (size_t i = 0; i < RW_COUNT_OF(parts); i++) {
        if (index < parts[i]->count)
            return &parts[i]->items[index];
        index -= parts[i]->count;
    }
    return NULL;
}
