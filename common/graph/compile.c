/* Lays a checked draft out as flat arrays. */
#include "graph/graph.h"

#include "graph/compiled.h"
#include "graph/draft.h"

static const char *keep(const char *text, rw_arena *arena) {
    return rw_arena_copy(arena, text, strlen(text));
}

static rw_graph_node lay_node(const rw_draft_node *draft, rw_arena *arena) {
    rw_graph_node node = {.kind = draft->kind, .name = keep(draft->name, arena)};
    if (draft->kind) {
        node.input_count = rw_node_port_count(draft->kind->inputs);
        node.output_count = rw_node_port_count(draft->kind->outputs);
    } else if (draft->ports.items[0].is_output) {
        node.output_count = 1;
    } else {
        rw_graph_target *target = RW_ARENA_NEW(arena, rw_graph_target, 1);
        *target = (rw_graph_target){draft->address, keep(draft->ports.items[0].name, arena)};
        target->address.name = keep(draft->address.name, arena);
        node.target = target;
        node.input_count = 1;
    }
    return node;
}

/* Returns how many outputs the graph has. */
static uint32_t lay_nodes(rw_graph *graph, const rw_draft *draft, rw_arena *arena) {
    rw_graph_node *nodes = RW_ARENA_NEW(arena, rw_graph_node, draft->nodes.count);
    uint32_t inputs = 0;
    uint32_t outputs = 0;
    for (size_t i = 0; i < draft->nodes.count; i++) {
        nodes[i] = lay_node(draft->nodes.items[i], arena);
        nodes[i].first_input = inputs;
        nodes[i].first_output = outputs;
        inputs += nodes[i].input_count;
        outputs += nodes[i].output_count;
    }
    graph->nodes = nodes;
    return outputs;
}

static rw_graph_wire lay_wire(const rw_graph *graph, const rw_draft_wire *wire) {
    uint32_t to = wire->to->index;
    return (rw_graph_wire){to, graph->nodes[to].first_input + wire->input,
                           rw_draft_wire_type(wire)};
}

static void lay_wires(rw_graph *graph, const rw_draft *draft, uint32_t outputs, rw_arena *arena) {
    rw_graph_wire *wires = RW_ARENA_NEW(arena, rw_graph_wire, draft->wire_count);
    uint32_t *first_wires = RW_ARENA_NEW(arena, uint32_t, outputs + 1);
    uint32_t count = 0;
    for (size_t i = 0; i < draft->nodes.count; i++) {
        const rw_graph_node *node = &graph->nodes[i];
        for (uint32_t output = 0; output < node->output_count; output++) {
            RW_EACH (wire, draft->nodes.items[i]->wires)
                if ((*wire)->output == output)
                    wires[count++] = lay_wire(graph, *wire);
            first_wires[node->first_output + output + 1] = count;
        }
    }
    graph->wires = wires;
    graph->first_wires = first_wires;
}

static int by_source(const void *a, const void *b) {
    const rw_graph_listener *left = a;
    const rw_graph_listener *right = b;
    int order = rw_source_compare(left->source, right->source);
    return order ? order : (left->output > right->output) - (left->output < right->output);
}

static void index_listeners(rw_graph *graph, const rw_draft *draft, rw_arena *arena) {
    RW_VEC(rw_graph_listener) found = {0};
    for (size_t i = 0; i < draft->nodes.count; i++)
        RW_EACH (port, draft->nodes.items[i]->ports)
            if (port->is_output)
                RW_PUSH(found, (rw_graph_listener){port->source, graph->nodes[i].first_output});
    RW_SORT(found, by_source);
    graph->listeners.items = rw_arena_copy(arena, found.items, found.count * sizeof *found.items);
    graph->listeners.count = found.count;
    RW_FREE(found);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const rw_graph_name *)a)->name, ((const rw_graph_name *)b)->name);
}

static void index_names(rw_graph *graph, size_t node_count, rw_arena *arena) {
    rw_graph_name *names = RW_ARENA_NEW(arena, rw_graph_name, node_count);
    for (uint32_t i = 0; i < node_count; i++)
        if (rw_graph_node_remembers(&graph->nodes[i]))
            names[graph->name_count++] = (rw_graph_name){graph->nodes[i].name, i};
    qsort(names, graph->name_count, sizeof *names, by_name);
    graph->names = names;
}

static void free_draft(rw_draft *draft) {
    RW_EACH (node, draft->nodes) {
        RW_FREE((*node)->ports);
        RW_FREE((*node)->wires);
    }
    RW_FREE(draft->nodes);
    rw_arena_free(&draft->arena);
}

const rw_graph *rw_graph_compile(const rw_yaml *root, const rw_objects *objects, rw_arena *arena,
                                 rw_problems *problems) {
    rw_draft draft = {0};
    rw_graph *graph = NULL;
    if (rw_draft_read(&draft, root, objects, problems) && rw_draft_check(&draft, problems)) {
        graph = RW_ARENA_NEW(arena, rw_graph, 1);
        uint32_t outputs = lay_nodes(graph, &draft, arena);
        lay_wires(graph, &draft, outputs, arena);
        index_listeners(graph, &draft, arena);
        index_names(graph, draft.nodes.count, arena);
    }
    free_draft(&draft);
    return graph;
}
