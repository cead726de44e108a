/* Nodes that wait, or that follow room time. */
#include "graph/nodes_rows.h"

#include "base/maths.h"

enum {
    DELAY_HIGH,   /* the last value that left was true */
    DELAY_ENDING, /* the last that came was a pulse's end */
};

/* Drops the waiting values, but lets a pulse that has begun to leave end. */
static void drop_delayed(rw_node_io *io) {
    bool mid_pulse = rw_is_true(io->state[DELAY_HIGH]) && rw_is_true(io->state[DELAY_ENDING]);
    rw_node_cancel(io);
    if (mid_pulse)
        rw_node_wait(io, 1, RW_BOOL_VALUE(false));
}

static void run_delay(rw_node_io *io) {
    if (io->woken) {
        io->out[0] = *io->woken;
        io->state[DELAY_HIGH] = RW_BOOL_VALUE(rw_is_true(*io->woken));
        return;
    }
    bool ending = rw_ends_pulse(io, io->in[0]);
    if (rw_node_fired(io, 1) || (io->params[1].flag && !ending))
        drop_delayed(io);
    if (rw_node_fired(io, 0)) {
        rw_node_wait(io, io->params[0].integer, io->in[0]);
        io->state[DELAY_ENDING] = RW_BOOL_VALUE(ending);
    }
}

static void run_hold(rw_node_io *io) {
    bool held = rw_is_true(io->state[0]), wanted = held;
    if (io->woken) {
        wanted = false;
    } else if (io->in[0].flag) {
        rw_node_cancel(io);
        wanted = true;
    } else if (held && !rw_node_waiting(io)) {
        /* If the room can take no more waits, letting go early beats never letting go. */
        wanted = rw_node_wait(io, io->params[0].integer, (rw_value){0});
    }
    if (wanted != held)
        io->out[0] = io->state[0] = RW_BOOL_VALUE(wanted);
}

/* The state is when it last let a trigger through. */
static void run_cooldown(rw_node_io *io) {
    if (rw_node_fired(io, 1))
        io->state[0] = (rw_value){0};
    if (!rw_node_fired(io, 0))
        return;
    bool ready = io->state[0].type != RW_TYPE_INT ||
                 io->state[0].integer <= io->now_ms - io->params[0].integer;
    if (ready)
        io->state[0] = RW_INT_VALUE(io->now_ms);
    io->out[ready ? 0 : 1] = RW_BOOL_VALUE(true);
}

static void run_interval(rw_node_io *io) {
    if (io->starting || !io->in[0].flag)
        rw_node_cancel(io);
    if (io->in[0].flag && !rw_node_waiting(io))
        rw_node_wait(io, io->params[0].integer, (rw_value){0});
    if (io->woken)
        io->out[0] = RW_BOOL_VALUE(true);
}

static void run_sine(rw_node_io *io) {
    int64_t period_ms = io->params[0].integer;
    double turns = (double)(io->now_ms % period_ms) / (double)period_ms + io->params[1].number;
    io->out[0] = RW_UNIT_VALUE(0.5 + 0.5 * rw_sin(2 * M_PI * turns));
}

static void run_game_time(rw_node_io *io) {
    io->out[0] = RW_FLOAT_VALUE((double)io->now_ms / 1000);
}

/* clang-format off */
#define MS_PARAM(summary, least) \
    {"ms", summary ", in milliseconds.", RW_PARAM_VALUE, RW_TYPE_INT, FALLBACK_INT(1000), \
     .min = (least), .max = (double)RW_WAIT_MS_MAX}
/* clang-format on */

static const rw_node_kind rows[] = {
    {"delay", "Time",
     "Passes each value on later. `cancel` drops those that are waiting, but a pulse that has "
     "begun to leave always ends.",
     run_delay, .inputs = {{"in", RW_TYPE_ANY}, TRIGGER("cancel")},
     .outputs = {{"out", RW_TYPE_ANY}},
     .params = {MS_PARAM("How much later", 0),
                {"retrigger", "Whether a new value or pulse replaces the one that is waiting.",
                 RW_PARAM_VALUE, RW_TYPE_BOOL, FALLBACK_BOOL(false)}},
     .state_count = 2, .waits = true},
    {"hold", "Time", "Turns true with `in`, and false once `in` has been false for a while.",
     run_hold, .inputs = {{"in", RW_TYPE_BOOL}}, .outputs = {{"out", RW_TYPE_BOOL}},
     .params = {MS_PARAM("How long it stays true", 0)}, .state_count = 1},
    {"cooldown", "Time",
     "Lets a trigger through, then sends those that come too soon to `blocked`. `reset` makes it "
     "ready.",
     run_cooldown, .inputs = {TRIGGER("in"), TRIGGER("reset")},
     .outputs = {PULSE("out"), PULSE("blocked")}, .params = {MS_PARAM("How long it rests", 0)},
     .state_count = 1},
    {"interval", "Time",
     "Pulses regularly while `enabled`, first one period after it starts or is enabled.",
     run_interval, .inputs = {{"enabled", RW_TYPE_BOOL, FALLBACK_BOOL(true)}},
     .outputs = {PULSE("out")}, .params = {MS_PARAM("The period", 10)}, .waits = true,
     .starts = true},
    {"sine", "Time", "Emits a wave between 0 and 1 once a flush. It starts at 0.5, rising.",
     run_sine, .outputs = {{"out", RW_TYPE_UNIT}},
     .params = {MS_PARAM("The period", 1),
                {"phase", "The part of a period by which it is ahead.", RW_PARAM_VALUE,
                 RW_TYPE_UNIT, FALLBACK_FLOAT(0)}},
     .flushes = true},
    {"game_time", "Time", "Emits the room's time in seconds, once a flush.", run_game_time,
     .outputs = {{"out", RW_TYPE_FLOAT}}, .flushes = true},
};

const rw_node_rows rw_time_nodes = {rows, RW_COUNT_OF(rows)};
