#include "graph/evaluator.h"

#include "base/memory.h"
#include "graph/state.h"

struct rw_evaluator {
    const rw_graph *graph;
    /* The nodes that the signal has reached, and that have not run. Every wire leads upward, so
     * nothing more can arrive at the lowest. */
    rw_node_set reached;
    size_t crossings;
    rw_deliveries deliveries;
    rw_graph_state state;
};

rw_evaluator *rw_evaluator_create(void) {
    return RW_NEW(rw_evaluator);
}

void rw_evaluator_destroy(rw_evaluator **evaluator) {
    if (!*evaluator)
        return;
    RW_FREE((*evaluator)->deliveries);
    free(*evaluator);
    *evaluator = NULL;
}

const char *rw_evaluator_begin(rw_evaluator *evaluator, const rw_graph *graph, rw_bytes state,
                               rw_arena *arena) {
    evaluator->graph = graph;
    evaluator->crossings = 0;
    evaluator->deliveries.count = 0;
    return rw_graph_state_load(&evaluator->state, graph, state, arena);
}

static void emit(rw_evaluator *self, uint32_t output, const rw_value *value) {
    const rw_graph *graph = self->graph;
    for (uint32_t i = graph->first_wires[output]; i < graph->first_wires[output + 1]; i++) {
        const rw_graph_wire *wire = &graph->wires[i];
        if (rw_graph_node_remembers(&graph->nodes[wire->node]))
            rw_graph_state_hold(&self->state, graph, wire->node);
        bool as_it_is = wire->type == RW_TYPE_NONE || wire->type == value->type;
        self->state.inputs[wire->input] = as_it_is ? *value : rw_value_convert(*value, wire->type);
        rw_node_set_add(&self->reached, wire->node);
        self->crossings++;
    }
}

static void run_node(rw_evaluator *self, const rw_graph_node *node) {
    const rw_value *inputs = &self->state.inputs[node->first_input];
    rw_node_io io;
    for (uint32_t i = 0; i < node->input_count; i++)
        io.in[i] = inputs[i].type ? inputs[i] : rw_value_zero(node->kind->inputs[i].type);
    for (uint32_t i = 0; i < node->output_count; i++)
        io.out[i].type = RW_TYPE_NONE;
    node->kind->run(&io);
    for (uint32_t i = 0; i < node->output_count; i++)
        if (io.out[i].type != RW_TYPE_NONE)
            emit(self, node->first_output + i, &io.out[i]);
}

static void deliver(rw_evaluator *self, const rw_graph_node *node, size_t tag) {
    RW_PUSH(self->deliveries, (rw_delivery){node->target->address, node->target->input,
                                            self->state.inputs[node->first_input], tag});
}

static void emit_from(rw_evaluator *self, rw_source source, const rw_value *value) {
    rw_graph_listeners listeners = rw_graph_listeners_of(self->graph, source);
    RW_EACH (listener, listeners)
        emit(self, listener->output, value);
}

bool rw_evaluator_signal(rw_evaluator *evaluator, rw_source source, rw_value value, size_t tag) {
    if (evaluator->deliveries.count >= RW_DELIVERIES_MAX ||
        evaluator->crossings >= RW_WIRE_CROSSINGS_MAX)
        return false;
    /* Nodes that address the object by a tag and by its name hear the one signal together. */
    emit_from(evaluator, (rw_source){source.prefab, source.output, 0}, &value);
    if (source.object)
        emit_from(evaluator, source, &value);

    for (uint32_t index; rw_node_set_pop(&evaluator->reached, &index);) {
        const rw_graph_node *node = &evaluator->graph->nodes[index];
        if (node->target)
            deliver(evaluator, node, tag);
        else
            run_node(evaluator, node);
    }
    return true;
}

const rw_deliveries *rw_evaluator_deliveries(const rw_evaluator *evaluator) {
    return &evaluator->deliveries;
}

rw_bytes rw_evaluator_save(const rw_evaluator *evaluator, rw_arena *arena) {
    return rw_graph_state_save(&evaluator->state, evaluator->graph, arena);
}
