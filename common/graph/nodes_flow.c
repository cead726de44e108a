/* Nodes that steer values and leave them as they are. */
#include "graph/nodes_rows.h"

static void run_hub(rw_node_io *io) {
    rw_node_copy(&io->out[0], &io->in[0]);
}

static void run_constant(rw_node_io *io) {
    io->out[0] = io->params[1];
}

/* Sends `in` to the outputs whose bits are set. The state has the bits of those that last sent
 * true, and a pulse's end goes there instead. */
static void steer(rw_node_io *io, int64_t outputs) {
    if (!rw_node_fired(io, 0))
        return;
    int64_t high = rw_integer_or_zero(io->state[0]);
    if (high && rw_ends_pulse(io, io->in[0]))
        outputs = high;
    for (int i = 0; i < 2; i++)
        if (outputs >> i & 1)
            io->out[i] = io->in[0];
    high = rw_is_true(io->in[0]) ? high | outputs : high & ~outputs;
    io->state[0] = high ? RW_INT_VALUE(high) : (rw_value){0};
}

static void run_gate(rw_node_io *io) {
    steer(io, io->in[1].flag ? 1 : 0);
}

static void run_branch(rw_node_io *io) {
    steer(io, io->in[1].flag ? 1 : 2);
}

static void run_select(rw_node_io *io) {
    uint32_t chosen = io->in[0].flag ? 1 : 2;
    if (rw_node_fired(io, 0) || rw_node_fired(io, chosen))
        io->out[0] = io->in[chosen];
}

static void run_sample(rw_node_io *io) {
    if (rw_node_fired(io, 0))
        io->out[0] = io->in[1];
}

static void run_changed(rw_node_io *io) {
    if (!rw_value_equal(io->in[0], io->state[0]))
        io->out[0] = io->state[0] = io->in[0];
}

static const rw_node_kind rows[] = {
    {"hub", "Flow", "Passes each value on as it came, to split a wire or to join several.", run_hub,
     .inputs = {{"in", RW_TYPE_ANY}}, .outputs = {{"out", RW_TYPE_ANY}}},
    {"constant", "Flow", "Emits a value when the graph starts.", run_constant,
     .outputs = {{"out", RW_TYPE_CHOSEN}},
     .params = {TYPE_PARAM(NULL), {"value", "What it emits.", RW_PARAM_VALUE, RW_TYPE_CHOSEN}},
     .starts = true},
    {"gate", "Flow",
     "Passes each value on while `open` is true, and otherwise drops it. A pulse that has begun "
     "to pass always ends.",
     run_gate, .inputs = {{"in", RW_TYPE_ANY}, {"open", RW_TYPE_BOOL}},
     .outputs = {{"out", RW_TYPE_ANY}}, .state_count = 1},
    {"branch", "Flow",
     "Sends each value one of two ways, by `condition`. A pulse ends on the side where it began.",
     run_branch, .inputs = {{"in", RW_TYPE_ANY}, {"condition", RW_TYPE_BOOL}},
     .outputs = {{"if_true", RW_TYPE_ANY}, {"if_false", RW_TYPE_ANY}}, .state_count = 1},
    {"select", "Flow",
     "Emits `if_true` or `if_false`, by `in`, whenever `in` or the chosen one gets a value.",
     run_select,
     .inputs = {{"in", RW_TYPE_BOOL}, {"if_true", RW_TYPE_CHOSEN}, {"if_false", RW_TYPE_CHOSEN}},
     .outputs = {{"out", RW_TYPE_CHOSEN}}, .params = {TYPE_PARAM(NULL)}},
    {"sample", "Flow", "Emits `value` each time `in` is triggered.", run_sample,
     .inputs = {TRIGGER("in"), {"value", RW_TYPE_CHOSEN}}, .outputs = {{"out", RW_TYPE_CHOSEN}},
     .params = {TYPE_PARAM(NULL)}},
    {"changed", "Flow", "Passes a value on only if it differs from the one before.", run_changed,
     .inputs = {{"in", RW_TYPE_ANY}}, .outputs = {{"out", RW_TYPE_ANY}}, .state_count = 1},
};

const rw_node_rows rw_flow_nodes = {rows, RW_COUNT_OF(rows)};
