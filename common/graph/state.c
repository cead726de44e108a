#include "graph/state.h"

#include "roomwire/store/v1/graph.pb-c.h"
#include "wire/wire.h"

enum {
    VERSION = 1,
    DECODED_BYTES_MAX = 16 << 20,
};

/* What no longer fits the graph is left behind. */
static void load_node(rw_graph_state *state, const rw_graph *graph, const RwStore__NodeState *saved,
                      rw_arena *arena) {
    const rw_graph_node *node = rw_graph_find(graph, saved->name);
    if (!node || strcmp(node->kind->name, saved->kind) != 0)
        return;
    for (size_t i = 0; i < saved->n_inputs; i++) {
        uint32_t port;
        rw_value value;
        if (!rw_node_port_find(node->kind->inputs, saved->inputs[i]->name, &port) ||
            rw_value_from_wire(saved->inputs[i]->value, arena, &value) ||
            value.type != node->kind->inputs[port].type)
            continue;
        rw_graph_state_hold(state, graph, (uint32_t)(node - graph->nodes));
        state->inputs[node->first_input + port] = value;
    }
}

const char *rw_graph_state_load(rw_graph_state *state, const rw_graph *graph, rw_bytes bytes,
                                rw_arena *arena) {
    state->held = (rw_node_set){0};
    if (!bytes.length)
        return NULL;
    const RwStore__GraphState *saved =
        rw_wire_decode_capped(&rw_store__graph_state__descriptor, bytes, arena, DECODED_BYTES_MAX);
    if (!saved)
        return "the graph's state is malformed";
    if (saved->version != VERSION)
        return rw_arena_format(arena, "the graph's state has version %u, and this build reads %d",
                               saved->version, VERSION);
    for (size_t i = 0; i < saved->n_nodes; i++)
        load_node(state, graph, saved->nodes[i], arena);
    return NULL;
}

static RwStore__NodeState *save_node(const rw_graph_state *state, const rw_graph_node *node,
                                     rw_arena *arena) {
    RwStore__NodeState *saved = rw_wire_new(&rw_store__node_state__descriptor, arena);
    saved->name = node->name;
    saved->kind = node->kind->name;
    saved->inputs = rw_wire_array(&rw_store__input_state__descriptor, node->input_count, arena);
    for (uint32_t port = 0; port < node->input_count; port++) {
        rw_value value = state->inputs[node->first_input + port];
        if (value.type == RW_TYPE_NONE)
            continue;
        RwStore__InputState *input = saved->inputs[saved->n_inputs++];
        input->name = node->kind->inputs[port].name;
        input->value = rw_value_to_wire(value, arena);
    }
    return saved;
}

rw_bytes rw_graph_state_save(const rw_graph_state *state, const rw_graph *graph, rw_arena *arena) {
    RW_VEC(RwStore__NodeState *) nodes = {0};
    rw_node_set left = state->held;
    for (uint32_t index; rw_node_set_pop(&left, &index);)
        RW_PUSH(nodes, save_node(state, &graph->nodes[index], arena));

    RwStore__GraphState saved = RW_STORE__GRAPH_STATE__INIT;
    saved.version = VERSION;
    saved.nodes = nodes.items;
    saved.n_nodes = nodes.count;
    rw_bytes bytes = nodes.count ? rw_wire_encode(&saved.base, arena) : (rw_bytes){0};
    RW_FREE(nodes);
    return bytes;
}
