/* Nodes that remember what happened. Where one signal triggers `reset` and another input too, only
 * the reset counts. */
#include "graph/nodes_rows.h"

static void run_edge(rw_node_io *io) {
    bool now = io->in[0].flag, before = rw_is_true(io->state[0]);
    io->state[0] = io->in[0];
    io->out[0] = RW_BOOL_VALUE(now && !before);
    io->out[1] = RW_BOOL_VALUE(before && !now);
    io->out[2] = RW_BOOL_VALUE(now != before);
}

static void run_latch(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(!rw_node_fired(io, 1));
}

static void run_toggle(rw_node_io *io) {
    io->out[0] = io->state[0] = RW_BOOL_VALUE(!rw_node_fired(io, 1) && !rw_is_true(io->state[0]));
}

static void run_counter(rw_node_io *io) {
    int64_t before = rw_integer_or_zero(io->state[0]), count = 0;
    bool reset = rw_node_fired(io, 2);
    if (!reset &&
        __builtin_add_overflow(before, rw_node_fired(io, 0) - rw_node_fired(io, 1), &count))
        count = before;
    io->out[0] = io->state[0] = RW_INT_VALUE(count);
    io->out[1] = RW_BOOL_VALUE(!reset && count != before && count == io->params[0].integer);
}

static void run_once(rw_node_io *io) {
    bool reset = rw_node_fired(io, 1);
    io->out[0] = RW_BOOL_VALUE(!reset && !rw_is_true(io->state[0]));
    io->state[0] = RW_BOOL_VALUE(!reset);
}

enum {
    STEP_PORTS = 4
};

static void run_sequence(rw_node_io *io) {
    int64_t step = rw_integer_or_zero(io->state[0]);
    if (rw_node_fired(io, 1))
        step = 0;
    else if (step < io->params[0].integer)
        step++;
    else if (io->params[1].flag)
        step = 1;
    else
        return;
    io->out[0] = io->state[0] = RW_INT_VALUE(step);
    if (step >= 1 && step <= STEP_PORTS)
        io->out[step] = RW_BOOL_VALUE(true);
}

static const rw_node_kind rows[] = {
    {"edge", "Memory",
     "Pulses `out` when `in` turns true, `fell` when it turns false, and `either` on both.",
     run_edge, .inputs = {{"in", RW_TYPE_BOOL}},
     .outputs = {PULSE("out"), PULSE("fell"), PULSE("either")}, .state_count = 1},
    {"latch", "Memory",
     "Turns true on `set`, and stays so until `reset`, which wins if both come at once.", run_latch,
     .inputs = {TRIGGER("set"), TRIGGER("reset")}, .outputs = {{"out", RW_TYPE_BOOL}}},
    {"toggle", "Memory", "Flips on each trigger, first to true. `reset` makes it false.",
     run_toggle, .inputs = {TRIGGER("in"), TRIGGER("reset")}, .outputs = {{"out", RW_TYPE_BOOL}},
     .state_count = 1},
    {"counter", "Memory",
     "Emits how often `in` was triggered, less how often `down` was. `reset` returns it to 0.",
     run_counter, .inputs = {TRIGGER("in"), TRIGGER("down"), TRIGGER("reset")},
     .outputs = {{"out", RW_TYPE_INT}, PULSE("reached")},
     .params = {{"goal", "`reached` pulses when counting arrives at this.", RW_PARAM_VALUE,
                 RW_TYPE_INT, FALLBACK_INT(0)}},
     .state_count = 1},
    {"once", "Memory", "Pulses on the first trigger, and not again until `reset`.", run_once,
     .inputs = {TRIGGER("in"), TRIGGER("reset")}, .outputs = {PULSE("out")}, .state_count = 1},
    {"sequence", "Memory",
     "Takes one step on each trigger, emits the step's number and pulses its output, if it has "
     "one. `reset` returns to 0, before the first.",
     run_sequence, .inputs = {TRIGGER("in"), TRIGGER("reset")},
     .outputs =
         {{"out", RW_TYPE_INT}, PULSE("step1"), PULSE("step2"), PULSE("step3"), PULSE("step4")},
     .params = {{"steps", "How many steps there are.", RW_PARAM_VALUE, RW_TYPE_INT,
                 FALLBACK_INT(STEP_PORTS), .min = 1, .max = 1e6},
                {"loop", "Whether the first step follows the last.", RW_PARAM_VALUE, RW_TYPE_BOOL,
                 FALLBACK_BOOL(true)}},
     .state_count = 1},
};

const rw_node_rows rw_memory_nodes = {rows, RW_COUNT_OF(rows)};
