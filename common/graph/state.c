/* Instances and their cells, and their stored form, a GraphState. */
#include "graph/run.h"

#include "base/assert.h"
#include "roomwire/store/v1/graph.pb-c.h"
#include "wire/wire.h"

#include <math.h>

enum {
    VERSION = 2,
    DECODED_BYTES_MAX = 256 << 20,
    INSTANCE_BYTES_MAX = 64, /* encoded, without its prefab's name and its nodes */
    /* Unpacking an instance costs a pointer for each node, and this many count as one wire. */
    NODES_PER_WORK = 4,
};

rw_instance *rw_instance_add(rw_evaluator *self, const rw_graph *graph, uint64_t entity) {
    rw_instance *instance = RW_ARENA_NEW(&self->arena, rw_instance, 1);
    *instance = (rw_instance){graph, entity, .due_ms = RW_NO_WAKE};
    RW_PUSH(self->instances, instance);
    if (entity)
        rw_map_put(&self->by_entity, entity, instance);
    return instance;
}

void rw_instance_release(rw_evaluator *self, rw_instance *instance) {
    for (uint32_t i = 0; instance->cells && i < instance->graph->node_count; i++) {
        rw_cell *cell = instance->cells[i];
        while (cell && (cell->waits || cell->pulses))
            rw_cell_remove_wait(self, cell, cell->waits ? cell->waits : cell->pulses);
    }
    self->wait_count -= instance->wait_count;
    rw_map_remove(&self->by_entity, instance->entity);
    instance->graph = NULL;
}

static void set_input(const rw_graph_node *node, rw_cell *cell, uint32_t input, rw_value value) {
    cell->values[input] = value;
    cell->high &= (rw_port_set) ~(1U << input);
    if (node->inputs[input].trigger && value.flag)
        cell->high |= (rw_port_set)(1U << input);
}

rw_cell *rw_cell_create(rw_evaluator *self, rw_instance *instance, uint32_t node) {
    const rw_graph_node *of = &instance->graph->nodes[node];
    size_t values = (size_t)of->input_count + of->state_count;
    rw_cell *cell = rw_arena_alloc(&self->arena, 1, sizeof *cell + values * sizeof(rw_value));
    for (uint32_t i = 0; i < of->input_count; i++)
        set_input(of, cell, i, of->inputs[i].fallback);
    instance->cells[node] = cell;
    return cell;
}

void rw_cell_add_wait(rw_evaluator *self, rw_cell *cell, const rw_wait *wait) {
    rw_waits_add(&self->waits, wait->pulse ? &cell->pulses : &cell->waits, wait, &self->arena);
    cell->wait_count += !wait->pulse;
    self->wait_count += !wait->pulse;
}

void rw_cell_remove_wait(rw_evaluator *self, rw_cell *cell, rw_wait *wait) {
    cell->wait_count -= !wait->pulse;
    self->wait_count -= !wait->pulse;
    rw_waits_remove(&self->waits, wait);
}

/* None if it is nothing that a wire carries. */
static rw_value load_value(const RwClient__Value *saved, rw_arena *arena) {
    rw_value value;
    bool valid = !rw_value_from_wire(saved, arena, &value) && rw_type_on_wires(value.type);
    return valid ? value : (rw_value){0};
}

/* An input that has lost its wires reads its default again. */
static void load_input(const rw_graph_node *node, rw_cell *cell, const RwStore__InputState *saved,
                       rw_arena *arena) {
    uint32_t input;
    rw_value value = load_value(saved->value, arena);
    if (!value.type || !rw_node_port_find(node->inputs, saved->name, &input) ||
        !(node->wired >> input & 1) ||
        (node->inputs[input].type != RW_TYPE_ANY && node->inputs[input].type != value.type))
        return;
    set_input(node, cell, input, value);
    cell->held |= (rw_port_set)(1U << input);
}

static void load_wait(rw_evaluator *self, rw_instance *instance, uint32_t index,
                      const RwStore__WaitState *saved) {
    const rw_graph_node *node = &instance->graph->nodes[index];
    rw_wait wait = {saved->due_ms, saved->serial, instance, index};
    for (uint32_t i = 0; *saved->pulse && i < node->output_count; i++)
        if (node->outputs[i].pulse && strcmp(node->outputs[i].name.port, saved->pulse) == 0)
            wait.pulse = &node->outputs[i];
    if (*saved->pulse && !wait.pulse)
        return;
    wait.value = load_value(saved->value, &self->arena);
    wait.cause =
        (rw_cause){saved->source, saved->instigator, .begins = saved->begins, .ends = saved->ends};
    const RwClient__Vec3 *at = saved->position;
    if (at && isfinite(at->x) && isfinite(at->y) && isfinite(at->z))
        wait.cause.position = (rw_vec3){at->x, at->y, at->z};
    else
        wait.cause.at_source = true;
    rw_cell_add_wait(self, instance->cells[index], &wait);
}

/* What no longer fits the graph is left behind. */
static void load_node(rw_evaluator *self, rw_instance *instance, const RwStore__NodeState *saved) {
    const rw_graph_node *node = rw_graph_find(instance->graph, saved->name);
    if (!node || strcmp(node->kind, saved->kind) != 0)
        return;
    uint32_t index = (uint32_t)(node - instance->graph->nodes);
    if (instance->cells[index])
        return;
    rw_cell *cell = rw_cell_create(self, instance, index);
    cell->fingerprint = saved->fingerprint;
    for (size_t i = 0; i < saved->n_inputs; i++)
        load_input(node, cell, saved->inputs[i], &self->arena);
    for (size_t i = 0; i < saved->n_values && i < node->state_count; i++)
        cell->values[node->input_count + i] = load_value(saved->values[i], &self->arena);
    for (size_t i = 0; i < saved->n_waits; i++)
        load_wait(self, instance, index, saved->waits[i]);
}

void rw_instance_unpack(rw_evaluator *self, rw_instance *instance) {
    instance->cells = RW_ARENA_NEW(&self->arena, rw_cell *, instance->graph->node_count);
    self->work += instance->graph->node_count / NODES_PER_WORK;
    self->wait_count -= instance->wait_count;
    instance->wait_count = 0;
    if (!instance->packed.length)
        return;
    const RwStore__NodeStates *saved = rw_wire_decode_capped(
        &rw_store__node_states__descriptor, instance->packed, &self->arena, DECODED_BYTES_MAX);
    if (!saved)
        rw_report_overflow(self, instance->graph, NULL, "its state is malformed, and was dropped");
    for (size_t i = 0; saved && i < saved->n_nodes; i++)
        load_node(self, instance, saved->nodes[i]);
}

/* NULL if its graph is gone. */
static rw_instance *instance_for(rw_evaluator *self, const RwStore__InstanceState *saved) {
    const rw_graphs *graphs = &self->def.graphs;
    if (!saved->entity)
        return self->room && !self->room->packed.length ? self->room : NULL;
    for (size_t i = 0; i < graphs->attached_count; i++)
        if (strcmp(graphs->attached[i]->prefab_name, saved->prefab) == 0 &&
            !rw_map_get(&self->by_entity, saved->entity))
            return rw_instance_add(self, graphs->attached[i], saved->entity);
    return NULL;
}

const char *rw_graph_state_too_new(rw_bytes state, rw_arena *arena) {
    /* Field 1 is written first, and a version below 128 takes one byte. */
    enum {
        VERSION_TAG = 1 << 3 | PROTOBUF_C_WIRE_TYPE_VARINT
    };
    if (state.length < 2 || state.data[0] != VERSION_TAG || state.data[1] <= VERSION)
        return NULL;
    return rw_arena_format(arena,
                           "the graphs' state is in format %d, which needs a newer Roomwire: this "
                           "version reads up to %d",
                           state.data[1], VERSION);
}

const char *rw_state_load(rw_evaluator *self) {
    if (!self->def.state.length)
        return NULL;
    const RwStore__GraphState *saved = rw_wire_decode_capped(
        &rw_store__graph_state__descriptor, self->def.state, &self->arena, DECODED_BYTES_MAX);
    if (!saved)
        return "the graph's state is malformed";
    if (saved->version != VERSION)
        return rw_arena_format(&self->arena,
                               "the graph's state has version %u, and this build reads %d",
                               saved->version, VERSION);
    self->run.io.now_ms = RW_MAX(0, RW_MIN(saved->now_ms, RW_ROOM_MS_MAX));
    self->serial = saved->serial;
    for (size_t i = 0; i < saved->n_instances; i++) {
        const RwStore__InstanceState *from = saved->instances[i];
        rw_instance *instance = instance_for(self, from);
        if (!instance)
            continue;
        instance->fingerprint = from->fingerprint;
        instance->packed = rw_wire_bytes(from->nodes);
        instance->due_ms = from->due_ms ? from->due_ms : RW_NO_WAKE;
        instance->wait_count = from->waits;
        self->wait_count += from->waits;
        self->packed_due_ms = RW_MIN(self->packed_due_ms, instance->due_ms);
    }
    return NULL;
}

static RwStore__WaitState *save_wait(const rw_wait *wait, rw_arena *arena) {
    RwStore__WaitState *saved = rw_wire_new(&rw_store__wait_state__descriptor, arena);
    saved->due_ms = wait->due_ms;
    saved->serial = wait->serial;
    if (wait->pulse)
        saved->pulse = wait->pulse->name.port;
    if (wait->value.type)
        saved->value = rw_value_to_wire(wait->value, arena);
    saved->source = wait->cause.source;
    saved->instigator = wait->cause.instigator;
    saved->begins = wait->cause.begins;
    saved->ends = wait->cause.ends;
    if (!wait->cause.at_source)
        saved->position = rw_value_to_wire(RW_VEC3_VALUE(wait->cause.position), arena)->vec3_value;
    return saved;
}

/* Oldest first, which loading turns back into the lists' order. */
static void save_waits(const rw_cell *cell, RwStore__NodeState *saved, rw_arena *arena) {
    saved->n_waits = cell->wait_count;
    for (const rw_wait *wait = cell->pulses; wait; wait = wait->next)
        saved->n_waits++;
    size_t place = saved->n_waits;
    saved->waits = RW_ARENA_NEW(arena, RwStore__WaitState *, place);
    for (const rw_wait *wait = cell->pulses; wait; wait = wait->next)
        saved->waits[--place] = save_wait(wait, arena);
    for (const rw_wait *wait = cell->waits; wait; wait = wait->next)
        saved->waits[--place] = save_wait(wait, arena);
}

/* NULL if there is nothing to remember. */
static RwStore__NodeState *save_node(const rw_graph_node *node, const rw_cell *cell,
                                     rw_arena *arena) {
    const rw_value *state = &cell->values[node->input_count];
    size_t state_count = node->state_count;
    while (state_count && !state[state_count - 1].type)
        state_count--;
    rw_port_set held = node->remembers || cell->waits ? cell->held : 0;
    if (!held && !state_count && !cell->waits && !cell->pulses && !cell->fingerprint)
        return NULL;

    RwStore__NodeState *saved = rw_wire_new(&rw_store__node_state__descriptor, arena);
    saved->name = node->key;
    saved->kind = node->kind;
    saved->fingerprint = cell->fingerprint;
    saved->inputs =
        rw_wire_array(&rw_store__input_state__descriptor, (size_t)__builtin_popcount(held), arena);
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (!(held >> i & 1))
            continue;
        RwStore__InputState *input = saved->inputs[saved->n_inputs++];
        input->name = node->inputs[i].name;
        input->value = rw_value_to_wire(cell->values[i], arena);
    }
    saved->values = RW_ARENA_NEW(arena, RwClient__Value *, state_count);
    for (; saved->n_values < state_count; saved->n_values++)
        saved->values[saved->n_values] = rw_value_to_wire(state[saved->n_values], arena);
    save_waits(cell, saved, arena);
    return saved;
}

static void pack_nodes(const rw_instance *instance, RwStore__InstanceState *saved,
                       rw_arena *arena) {
    RW_VEC(RwStore__NodeState *) nodes = {0};
    saved->due_ms = RW_NO_WAKE;
    for (uint32_t i = 0; i < instance->graph->node_count; i++) {
        const rw_cell *cell = instance->cells[i];
        RwStore__NodeState *node = cell ? save_node(&instance->graph->nodes[i], cell, arena) : NULL;
        if (!node)
            continue;
        RW_PUSH(nodes, node);
        saved->waits += cell->wait_count;
        for (size_t wait = 0; wait < node->n_waits; wait++)
            saved->due_ms = RW_MIN(saved->due_ms, node->waits[wait]->due_ms);
    }
    RwStore__NodeStates all = RW_STORE__NODE_STATES__INIT;
    all.nodes = nodes.items;
    all.n_nodes = nodes.count;
    saved->nodes = rw_wire_field(rw_wire_encode(&all.base, arena));
    RW_FREE(nodes);
}

/* NULL if it is an entity's, and does not fit beside the `bytes` saved so far. */
static RwStore__InstanceState *save_instance(rw_evaluator *self, const rw_instance *instance,
                                             size_t *bytes) {
    const rw_graph *graph = instance->graph;
    RwStore__InstanceState *saved =
        rw_wire_new(&rw_store__instance_state__descriptor, &self->arena);
    saved->entity = instance->entity;
    saved->prefab = graph->prefab_name;
    saved->fingerprint = instance->fingerprint;
    if (instance->cells) {
        pack_nodes(instance, saved, &self->arena);
    } else {
        saved->nodes = rw_wire_field(instance->packed);
        saved->due_ms = instance->due_ms;
        saved->waits = instance->wait_count;
    }
    size_t size = INSTANCE_BYTES_MAX + strlen(saved->prefab) + saved->nodes.len;
    if (instance->entity && *bytes + size > RW_GRAPH_STATE_BYTES_MAX) {
        rw_report_overflow(self, graph, NULL, "an entity lost its graph: the state is too large");
        return NULL;
    }
    *bytes += size;

    rw_outcome *outcome = &self->outcome;
    outcome->flushes |= graph->flushing.count > 0;
    outcome->wake_ms = RW_MIN(outcome->wake_ms, saved->due_ms);
    if (instance->fingerprint != graph->fingerprint && graph->starting.count)
        outcome->wake_ms = RW_MIN(outcome->wake_ms, self->run.io.now_ms);
    if (saved->due_ms == RW_NO_WAKE)
        saved->due_ms = 0;
    return saved;
}

void rw_state_save(rw_evaluator *self) {
    self->outcome.wake_ms = RW_NO_WAKE;
    self->outcome.flushes = false;
    RwStore__GraphState saved = RW_STORE__GRAPH_STATE__INIT;
    saved.version = VERSION;
    saved.now_ms = self->run.io.now_ms;
    saved.serial = self->serial;
    saved.instances = RW_ARENA_NEW(&self->arena, RwStore__InstanceState *, self->instances.count);
    size_t bytes = 0;
    RW_EACH (each, self->instances) {
        RwStore__InstanceState *instance =
            (*each)->graph ? save_instance(self, *each, &bytes) : NULL;
        if (instance && (instance->entity || instance->nodes.len))
            saved.instances[saved.n_instances++] = instance;
    }
    self->outcome.state =
        saved.n_instances ? rw_wire_encode(&saved.base, &self->arena) : (rw_bytes){0};
}
