/* Small kinds that each use one part of the node interface, apart from the real table. */
#include "fixture.h"

#include "base/assert.h"

static void run_hub(rw_node_io *io) {
    io->out[0] = io->in[0];
}

static void run_invert(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(!io->in[0].flag);
}

static void run_and(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(io->in[0].flag && io->in[1].flag);
}

static void run_or(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(io->in[0].flag || io->in[1].flag);
}

static void run_divide(rw_node_io *io) {
    io->out[0] = RW_FLOAT_VALUE(io->in[0].number / io->in[1].number);
}

static void run_count(rw_node_io *io) {
    int64_t count = io->state[0].type ? io->state[0].integer : 0;
    io->out[0] = io->state[0] = RW_INT_VALUE(count + 1);
}

static void run_twice(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(true);
}

static void run_later(rw_node_io *io) {
    if (rw_node_fired(io, 1))
        rw_node_cancel(io);
    if (rw_node_fired(io, 0))
        rw_node_wait(io, io->params[0].integer, io->in[0]);
    io->out[0] = io->woken ? *io->woken : io->in[0];
}

static void run_every(rw_node_io *io) {
    rw_node_cancel(io);
    rw_node_wait(io, io->params[0].integer, (rw_value){0});
    io->out[0] = RW_INT_VALUE(io->now_ms);
}

static void run_value(rw_node_io *io) {
    io->out[0] = io->params[0];
}

static void run_clock(rw_node_io *io) {
    io->out[0] = RW_INT_VALUE(io->now_ms);
}

static void run_seed(rw_node_io *io) {
    io->out[0] = RW_INT_VALUE((int64_t)(rw_node_seed(io) % 100000));
}

static void run_heard(rw_node_io *io) {
    io->out[0] = RW_INT_VALUE((int64_t)io->happening->entity);
}

static void run_make(rw_node_io *io) {
    rw_node_effect(io, (rw_effect){RW_EFFECT_SPAWN, .name = io->params[0].text, io->params[1]});
}

static const char *const sizes[] = {"small", "large", NULL};

#define MS_PARAM                                                                                   \
    { "ms", "", RW_PARAM_VALUE, RW_TYPE_INT, true, .min = 1, .max = 60000 }

static const rw_node_kind kinds[] = {
    {"hub", .run = run_hub, {{"in"}}, {{"out"}}},
    {"invert", .run = run_invert, {{"in", RW_TYPE_BOOL}}, {{"out", RW_TYPE_BOOL}}},
    {"and", .run = run_and, {{"a", RW_TYPE_BOOL}, {"b", RW_TYPE_BOOL}}, {{"out", RW_TYPE_BOOL}}},
    {"or", .run = run_or, {{"a", RW_TYPE_BOOL}, {"b", RW_TYPE_BOOL}}, {{"out", RW_TYPE_BOOL}}},
    {"divide",
     .run = run_divide,
     {{"a", RW_TYPE_FLOAT}, {"b", RW_TYPE_FLOAT, .fallback = {RW_TYPE_INT, .integer = 2}}},
     {{"out", RW_TYPE_FLOAT}}},
    {"count",
     .run = run_count,
     {{"in", RW_TYPE_BOOL, true}},
     {{"out", RW_TYPE_INT}},
     .state_count = 1},
    /* Both halves of a pulse make it pulse. */
    {"twice", .run = run_twice, {{"in"}}, {{"out", RW_TYPE_BOOL, .pulse = true}}},
    {"later",
     .run = run_later,
     {{"in"}, {"cancel", RW_TYPE_BOOL, true}},
     {{"out"}},
     {MS_PARAM},
     .waits = true},
    {"every",
     .run = run_every,
     .outputs = {{"out", RW_TYPE_INT}},
     {MS_PARAM},
     .waits = true,
     .starts = true},
    {"value",
     .run = run_value,
     .outputs = {{"out", RW_TYPE_CHOSEN}},
     {{"value", "", RW_PARAM_VALUE, RW_TYPE_CHOSEN},
      {"type", "", RW_PARAM_TYPE, .fallback = {RW_TYPE_INT, .integer = RW_TYPE_FLOAT}}},
     .starts = true},
    {"clock", .run = run_clock, .outputs = {{"out", RW_TYPE_INT}}, .flushes = true},
    {"seed", .run = run_seed, {{"in"}}, {{"out", RW_TYPE_INT}}},
    {"joined", .run = run_heard, .outputs = {{"out", RW_TYPE_INT}},
     .hears = RW_HAPPENING_PLAYER_JOINED},
    {"entered", .run = run_heard, .outputs = {{"out", RW_TYPE_INT}},
     .hears = RW_HAPPENING_ZONE_ENTERED},
    {"make",
     .run = run_make,
     {{"in", RW_TYPE_BOOL, true}},
     .params = {{"prefab", "", RW_PARAM_PREFAB, .required = true},
                {"size", "", RW_PARAM_CHOICE, .fallback = {RW_TYPE_INT}, .choices = sizes}}},
};

const rw_node_kind *fixture_kind_at(size_t index) {
    return index < RW_COUNT_OF(kinds) ? &kinds[index] : NULL;
}
