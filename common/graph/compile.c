/* Lays a checked draft out as flat arrays. */
#include "graph/graph.h"

#include "base/random.h"
#include "graph/draft.h"
#include "wire/wire.h"

typedef struct {
    rw_draft *draft;
    rw_arena *arena;
    rw_graph *graph;
    rw_graph_node *nodes;
    rw_outlet *outlets;
    rw_graph_wire *wires;
    size_t outlet_count, wire_count; /* laid so far */
} layout;

#define KEEP_VEC(self, vec)                                                                        \
    rw_arena_copy((self)->arena, (vec).items, (vec).count * sizeof *(vec).items)

static const char *keep(layout *self, const char *text) {
    return text ? rw_arena_copy(self->arena, text, strlen(text)) : NULL;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return rw_mix(hash ^ rw_bytes_hash(rw_bytes_of_text(text)));
}

static uint64_t hash_value(uint64_t hash, rw_value value, rw_arena *scratch) {
    rw_bytes bytes = rw_wire_encode(&rw_value_to_wire(value, scratch)->base, scratch);
    return rw_mix(hash ^ rw_bytes_hash(bytes));
}

/* A constant must speak again to an input that is newly wired to it, but a timer keeps its phase.
 */
static uint64_t start_fingerprint(const rw_draft_node *node, rw_arena *scratch) {
    uint64_t hash = 0;
    for (size_t i = 0; node->kind->params[i].name; i++)
        hash = hash_value(hash, node->params[i], scratch);
    for (const rw_node_port *input = node->inputs; input->name; input++)
        hash = hash_value(hash, input->fallback, scratch);
    if (!node->kind->waits)
        RW_EACH (wire, node->wires) {
            const rw_draft_node *to = (*wire)->to;
            uint64_t target = hash_text(hash_text(to->chosen, to->kind->name), to->key);
            hash += hash_text(target + (*wire)->output, to->inputs[(*wire)->input].name);
        }
    return hash | 1;
}

static const rw_value *lay_params(layout *self, const rw_draft_node *from) {
    size_t count = 0;
    while (from->kind->params[count].name)
        count++;
    rw_value *params = rw_arena_copy(self->arena, from->params, count * sizeof *params);
    for (size_t i = 0; i < count; i++)
        if (params[i].type == RW_TYPE_TEXT)
            params[i].text = keep(self, params[i].text);
    return params;
}

static void lay_inputs(layout *self, const rw_draft_node *from, rw_graph_node *node) {
    node->input_count = (uint8_t)rw_node_port_count(from->inputs);
    rw_node_port *inputs =
        rw_arena_copy(self->arena, from->inputs, (node->input_count + 1U) * sizeof *inputs);
    for (uint32_t i = 0; i < node->input_count; i++) {
        inputs[i].name = keep(self, inputs[i].name);
        node->triggers |= (rw_port_set)(inputs[i].trigger << i);
    }
    node->inputs = inputs;
}

static void lay_outputs(layout *self, const rw_draft_node *from, rw_graph_node *node) {
    node->output_count = (uint8_t)rw_node_port_count(from->outputs);
    node->outputs = &self->outlets[self->outlet_count];
    for (uint32_t i = 0; i < node->output_count; i++) {
        const rw_node_port *port = &from->outputs[i];
        rw_outlet *outlet = &self->outlets[self->outlet_count++];
        *outlet = (rw_outlet){
            .wires = &self->wires[self->wire_count],
            .node = from->index,
            .type = port->type,
            .pulse = port->pulse,
            .name = {node->name, keep(self, port->name)},
            .alias = {keep(self, from->alias.node), keep(self, from->alias.port)},
        };
        RW_EACH (each, from->wires) {
            const rw_draft_wire *wire = *each;
            if (wire->output != i)
                continue;
            self->wires[self->wire_count++] = (rw_graph_wire){
                wire->to->index, (uint8_t)wire->input, (uint8_t)wire->to->inputs[wire->input].type};
            self->nodes[wire->to->index].wired |= (rw_port_set)(1U << wire->input);
            outlet->wire_count++;
        }
    }
}

static void lay_node(layout *self, const rw_draft_node *from) {
    const rw_node_kind *kind = from->kind;
    rw_graph_node *node = &self->nodes[from->index];
    node->run = kind->run;
    node->name = keep(self, from->name);
    node->key = keep(self, from->key);
    node->kind = kind->name;
    if (from->chosen)
        node->kind = rw_arena_format(self->arena, "%s:%s", kind->name, rw_type_names[from->chosen]);
    node->params = lay_params(self, from);
    node->state_count = (uint8_t)kind->state_count;
    node->waits = kind->waits;
    lay_inputs(self, from, node);
    lay_outputs(self, from, node);
    node->remembers =
        node->input_count > 1 || node->triggers || kind->starts || kind->flushes || kind->hears;
    if (kind->starts)
        node->fingerprint = start_fingerprint(from, &self->draft->arena);
    if (from->effect.kind) {
        rw_effect *effect = rw_arena_copy(self->arena, &from->effect, sizeof *effect);
        effect->name = keep(self, effect->name);
        effect->address.name = keep(self, effect->address.name);
        node->effect = effect;
    }
}

static void lay_nodes(layout *self) {
    size_t outlets = 0;
    size_t wires = 0;
    RW_EACH (node, self->draft->nodes) {
        outlets += rw_node_port_count((*node)->outputs);
        wires += (*node)->wires.count;
    }
    self->graph->node_count = (uint32_t)self->draft->nodes.count;
    self->graph->nodes = self->nodes =
        RW_ARENA_NEW(self->arena, rw_graph_node, self->draft->nodes.count);
    self->graph->outlets = self->outlets = RW_ARENA_NEW(self->arena, rw_outlet, outlets);
    self->wires = RW_ARENA_NEW(self->arena, rw_graph_wire, wires);
    RW_EACH (node, self->draft->nodes)
        lay_node(self, *node);
}

static int by_source(const void *a, const void *b) {
    const rw_graph_listener *left = a;
    const rw_graph_listener *right = b;
    int order = rw_source_compare(left->source, right->source);
    return order ? order : (left->outlet > right->outlet) - (left->outlet < right->outlet);
}

static rw_graph_listeners list_listeners(layout *self, rw_structure_kind kind) {
    RW_VEC(rw_graph_listener) found = {0};
    RW_EACH (node, self->draft->nodes)
        RW_EACH (port, (*node)->ports)
            if (port->is_output && rw_draft_is(*node, kind))
                RW_PUSH(found,
                        (rw_graph_listener){port->source, self->nodes[(*node)->index].outputs});
    RW_SORT(found, by_source);
    rw_graph_listeners listeners = {KEEP_VEC(self, found), found.count};
    RW_FREE(found);
    return listeners;
}

/* The nodes whose kind has any of the qualities that `like` has. */
static rw_node_list list_nodes(layout *self, const rw_node_kind *like) {
    RW_VEC(uint32_t) found = {0};
    RW_EACH (node, self->draft->nodes) {
        const rw_node_kind *kind = (*node)->kind;
        if ((like->starts && kind->starts) || (like->flushes && kind->flushes) ||
            (like->hears && kind->hears == like->hears))
            RW_PUSH(found, (*node)->index);
    }
    rw_node_list list = {KEEP_VEC(self, found), found.count};
    RW_FREE(found);
    return list;
}

static void index_keys(layout *self) {
    rw_graph *graph = self->graph;
    rw_graph_key *keys = RW_ARENA_NEW(self->arena, rw_graph_key, graph->node_count);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const rw_graph_node *node = &graph->nodes[i];
        keys[i] = (rw_graph_key){node->key, i};
        graph->fingerprint +=
            hash_text(hash_text(node->fingerprint + node->wired, node->key), node->kind);
    }
    qsort(keys, graph->node_count, sizeof *keys, rw_graph_key_compare);
    graph->keys = keys;
    graph->fingerprint |= 1;
}

static void index_labels(layout *self) {
    RW_VEC(rw_graph_label) labels = {0};
    for (uint32_t i = 0; i < self->outlet_count; i++) {
        RW_PUSH(labels, (rw_graph_label){self->outlets[i].name, i});
        if (self->outlets[i].alias.node)
            RW_PUSH(labels, (rw_graph_label){self->outlets[i].alias, i});
    }
    RW_SORT(labels, rw_graph_label_compare);
    self->graph->labels = KEEP_VEC(self, labels);
    self->graph->label_count = labels.count;
    RW_FREE(labels);
}

static const rw_graph *lay_out(rw_draft *draft, rw_arena *arena) {
    rw_graph *graph = RW_ARENA_NEW(arena, rw_graph, 1);
    layout self = {draft, arena, graph};
    graph->prefab_name = keep(&self, draft->def->prefab_name ? draft->def->prefab_name : "");
    graph->prefab = draft->def->prefab;
    lay_nodes(&self);
    graph->listeners = list_listeners(&self, RW_NODE_OBJECT);
    graph->own = list_listeners(&self, RW_NODE_SELF);
    graph->starting = list_nodes(&self, &(rw_node_kind){.starts = true});
    graph->flushing = list_nodes(&self, &(rw_node_kind){.flushes = true});
    for (rw_happening_kind kind = 0; kind < RW_HAPPENING_COUNT; kind++)
        graph->hearing[kind] = list_nodes(&self, &(rw_node_kind){.hears = kind});
    index_keys(&self);
    index_labels(&self);
    return graph;
}

const rw_graph *rw_graph_compile(const rw_graph_def *def, rw_arena *arena, rw_problems *problems) {
    rw_draft draft = {def, problems};
    const rw_graph *graph =
        rw_draft_read(&draft) && rw_draft_check(&draft) ? lay_out(&draft, arena) : NULL;
    RW_EACH (node, draft.nodes) {
        RW_FREE((*node)->ports);
        RW_FREE((*node)->wires);
    }
    RW_FREE(draft.nodes);
    rw_arena_free(&draft.arena);
    return graph;
}
