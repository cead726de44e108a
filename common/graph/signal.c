/* Runs one signal through one instance, and serves the calls that its nodes make. */
#include "graph/run.h"

#include "base/assert.h"
#include "base/random.h"

#include <math.h>

/* For the steps of every node, which the compiler finds too large to inline by itself. */
#define HOT static inline __attribute__((always_inline))

static inline rw_cell *cell_of(rw_evaluator *self, rw_instance *instance, uint32_t node) {
    rw_cell *cell = instance->cells[node];
    return cell ? cell : rw_cell_create(self, instance, node);
}

HOT void transmit(rw_evaluator *self, const rw_outlet *outlet, const rw_value *value) {
    rw_instance *instance = self->run.instance;
    if (self->def.trace)
        rw_report_emission(self, outlet, value);
    self->work += outlet->wire_count;
    const rw_graph_wire *end = outlet->wires + outlet->wire_count;
    for (const rw_graph_wire *wire = outlet->wires; wire < end; wire++) {
        rw_cell *cell = cell_of(self, instance, wire->node);
        if (wire->type == value->type || wire->type == RW_TYPE_ANY) {
            rw_node_copy(&cell->values[wire->input], value);
        } else {
            rw_value converted = rw_value_convert(*value, wire->type);
            rw_node_copy(&cell->values[wire->input], &converted);
        }
        cell->arrived |= (rw_port_set)(1U << wire->input);
        rw_node_set_add(&self->reached, wire->node);
    }
}

static rw_wait *pulse_end(const rw_instance *instance, const rw_outlet *outlet) {
    const rw_cell *cell = instance->cells[outlet->node];
    rw_wait *wait = cell ? cell->pulses : NULL;
    while (wait && wait->pulse != outlet)
        wait = wait->next;
    return wait;
}

static void drop_pulse(rw_evaluator *self, const rw_outlet *outlet) {
    const rw_graph *graph = self->run.instance->graph;
    rw_report_overflow(self, graph, &graph->nodes[outlet->node],
                       "a pulse was dropped: one signal made too many");
}

/* A second true with no false between would fire no trigger, so such a pulse is put off. */
static void begin_pulse(rw_evaluator *self, const rw_outlet *outlet) {
    rw_instance *instance = self->run.instance;
    if (pulse_end(instance, outlet)) {
        if (self->repeats.count < RW_WAITS_MAX)
            RW_PUSH(self->repeats, (rw_repeat){outlet, self->cause});
        else
            drop_pulse(self, outlet);
        return;
    }
    if (!self->cause.begins)
        self->cause.begins = ++self->serial;
    rw_wait end = {self->run.io.now_ms + self->def.tick_ms,
                   ++self->serial,
                   instance,
                   outlet->node,
                   outlet,
                   .cause = self->cause};
    end.cause.ends = end.cause.begins;
    end.cause.begins = 0;
    rw_cell_add_wait(self, cell_of(self, instance, outlet->node), &end);
    transmit(self, outlet, &RW_BOOL_VALUE(true));
}

static double made_finite(double number) {
    return isfinite(number) ? number : rw_value_of_number(RW_TYPE_FLOAT, number).number;
}

/* Brings a value within what its type allows. False if it is nothing that a wire carries. */
static inline bool make_valid(rw_value *value) {
    if (value->type == RW_TYPE_FLOAT)
        value->number = made_finite(value->number);
    else if (value->type == RW_TYPE_UNIT && !(value->number >= 0 && value->number <= 1))
        *value = rw_value_of_number(RW_TYPE_UNIT, value->number);
    else if (value->type == RW_TYPE_VEC3)
        value->vec3 = (rw_vec3){made_finite(value->vec3.x), made_finite(value->vec3.y),
                                made_finite(value->vec3.z)};
    return rw_type_on_wires(value->type);
}

HOT void emit(rw_evaluator *self, const rw_outlet *outlet, rw_value *value) {
    if (value->type != outlet->type && outlet->type != RW_TYPE_ANY)
        *value = rw_value_convert(*value, outlet->type);
    if (!make_valid(value))
        return;
    if (!outlet->pulse)
        transmit(self, outlet, value);
    else if (value->flag)
        begin_pulse(self, outlet);
}

HOT void run_node(rw_evaluator *self, const rw_graph_node *node, rw_cell *cell) {
    rw_node_io *io = &self->run.io;
    self->run.node = node;
    self->run.cell = cell;
    io->in = cell->values;
    io->state = cell->values + node->input_count;
    io->params = node->params;
    node->run(io);
    /* Every output is none between runs. */
    for (uint32_t i = 0; i < node->output_count; i++) {
        if (io->out[i].type == RW_TYPE_NONE)
            continue;
        if (!node->waits || io->woken)
            emit(self, &node->outputs[i], &io->out[i]);
        io->out[i].type = RW_TYPE_NONE;
    }
}

/* Of the inputs at which something arrived, the plain ones and the triggers that rose. */
static uint32_t fired_inputs(const rw_graph_node *node, rw_cell *cell, uint32_t arrived) {
    uint32_t fired = arrived & ~(uint32_t)node->triggers;
    for (uint32_t left = arrived & node->triggers; left; left &= left - 1) {
        int input = __builtin_ctz(left);
        uint32_t bit = 1U << input;
        bool high = cell->values[input].flag;
        fired |= high ? bit & ~(uint32_t)cell->high : 0;
        cell->high = (rw_port_set)(high ? cell->high | bit : cell->high & ~bit);
    }
    return fired;
}

static void run_prompted(rw_evaluator *self, const rw_graph_node *node, rw_cell *cell) {
    rw_node_io *io = &self->run.io;
    io->starting = cell->why & RW_WHY_START;
    io->flushing = cell->why & RW_WHY_FLUSH;
    io->happening = cell->why & RW_WHY_HAPPENING ? self->happening : NULL;
    cell->why = 0;
    run_node(self, node, cell);
    io->starting = io->flushing = false;
    io->happening = NULL;
}

static void run_reached(rw_evaluator *self) {
    const rw_graph_node *nodes = self->run.instance->graph->nodes;
    rw_cell **cells = self->run.instance->cells;
    for (uint32_t index = 0; rw_node_set_pop(&self->reached, &index);) {
        const rw_graph_node *node = &nodes[index];
        rw_cell *cell = cells[index];
        uint32_t arrived = cell->arrived;
        cell->held |= cell->arrived;
        cell->arrived = 0;
        self->run.io.fired = node->triggers ? fired_inputs(node, cell, arrived) : arrived;
        if (cell->why)
            run_prompted(self, node, cell);
        else if (self->run.io.fired)
            run_node(self, node, cell);
    }
}

static void run_pulse_end(rw_evaluator *self, rw_wait *end) {
    const rw_outlet *outlet = end->pulse;
    rw_signal_begin(self, end->instance, &end->cause);
    rw_cell_remove_wait(self, end->instance->cells[end->node], end);
    transmit(self, outlet, &RW_BOOL_VALUE(false));
    run_reached(self);
}

/* Each may lead to more, and a graph can double them at every node, so they are bounded. */
static void run_repeats(rw_evaluator *self) {
    rw_instance *instance = self->run.instance;
    for (size_t i = 0; i < self->repeats.count; i++) {
        rw_repeat repeat = self->repeats.items[i];
        if (rw_evaluator_spent(self, RW_SPENT_ALL)) {
            drop_pulse(self, repeat.outlet);
            continue;
        }
        rw_wait *end = pulse_end(instance, repeat.outlet);
        if (end)
            run_pulse_end(self, end);
        rw_signal_begin(self, instance, &repeat.cause);
        begin_pulse(self, repeat.outlet);
        run_reached(self);
    }
    self->repeats.count = 0;
}

void rw_signal_begin(rw_evaluator *self, rw_instance *instance, const rw_cause *cause) {
    if (!instance->cells)
        rw_instance_unpack(self, instance);
    if (self->run.instance != instance)
        self->run.node = NULL;
    self->run.instance = instance;
    self->run.io.self = instance->entity;
    self->cause = *cause;
    self->work++;
}

void rw_signal_emit(rw_evaluator *self, const rw_outlet *outlet, rw_value value) {
    emit(self, outlet, &value);
}

void rw_signal_prompt(rw_evaluator *self, uint32_t node, uint8_t why) {
    cell_of(self, self->run.instance, node)->why |= why;
    rw_node_set_add(&self->reached, node);
    self->work++;
}

void rw_signal_settle(rw_evaluator *self) {
    run_reached(self);
    if (self->repeats.count)
        run_repeats(self);
}

void rw_signal_wake(rw_evaluator *self, rw_wait *wait) {
    if (wait->pulse) {
        run_pulse_end(self, wait);
    } else {
        const rw_graph_node *node = &wait->instance->graph->nodes[wait->node];
        rw_cell *cell = wait->instance->cells[wait->node];
        rw_value value = wait->value;
        rw_signal_begin(self, wait->instance, &wait->cause);
        rw_cell_remove_wait(self, cell, wait);
        self->run.io.fired = 0;
        self->run.io.woken = &value;
        run_node(self, node, cell);
        self->run.io.woken = NULL;
    }
    rw_signal_settle(self);
}

void rw_signal_end_pulse(rw_evaluator *self, rw_instance *instance, const rw_outlet *outlet) {
    if (!instance->cells)
        rw_instance_unpack(self, instance);
    rw_wait *end = pulse_end(instance, outlet);
    if (end)
        rw_signal_wake(self, end);
}

static rw_evaluator *evaluator_of(rw_node_io *io) {
    return (rw_evaluator *)io;
}

bool rw_node_wait(rw_node_io *io, int64_t ms, rw_value value) {
    rw_evaluator *self = evaluator_of(io);
    const rw_run *run = &self->run;
    const rw_graph *graph = run->instance->graph;
    if (self->wait_count >= RW_WAITS_MAX) {
        rw_report_overflow(self, graph, run->node, "a signal was dropped: too many are waiting");
        return false;
    }
    if (!make_valid(&value))
        value.type = RW_TYPE_NONE;
    rw_wait wait = {io->now_ms + RW_MAX(1, RW_MIN(ms, RW_WAIT_MS_MAX)),
                    ++self->serial,
                    run->instance,
                    (uint32_t)(run->node - graph->nodes),
                    NULL,
                    value,
                    self->cause};
    rw_cell_add_wait(self, run->cell, &wait);
    return true;
}

void rw_node_cancel(rw_node_io *io) {
    rw_evaluator *self = evaluator_of(io);
    while (self->run.cell->waits)
        rw_cell_remove_wait(self, self->run.cell, self->run.cell->waits);
}

size_t rw_node_waiting(const rw_node_io *io) {
    return rw_run_of(io)->cell->wait_count;
}

void rw_node_effect(rw_node_io *io, rw_effect effect) {
    rw_evaluator *self = evaluator_of(io);
    RW_PUSH(self->outcome.effects, effect);
    rw_effect *added = &self->outcome.effects.items[self->outcome.effects.count - 1];
    make_valid(&added->value);
    added->name = effect.name ? effect.name : "";
    added->address.name = effect.address.name ? effect.address.name : "";
    added->prefab = self->run.instance->graph->prefab_name;
    added->node = self->run.node->name;
    added->cause = self->cause;
}

uint64_t rw_node_seed(const rw_node_io *io) {
    const rw_evaluator *self = (const rw_evaluator *)io;
    uint64_t name = rw_bytes_hash(rw_bytes_of_text(self->run.node->name));
    return rw_mix(rw_mix(self->def.seed ^ name) ^ io->self);
}
