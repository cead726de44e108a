/* Nodes that answer true or false. */
#include "graph/nodes_rows.h"

static void run_invert(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(!io->in[0].flag);
}

static void run_and(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(io->in[0].flag && io->in[1].flag);
}

static void run_or(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(io->in[0].flag || io->in[1].flag);
}

static void run_xor(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(io->in[0].flag != io->in[1].flag);
}

static const char *const comparisons[] = {"equal",   "not_equal", "less", "at_most",
                                          "greater", "at_least",  NULL};
static const char *const comparable[] = {"float", "int", "entity", NULL};

/* -1, 0 or 1. */
static int order_of(rw_value a, rw_value b, double tolerance) {
    if (a.type == RW_TYPE_INT)
        return (a.integer > b.integer) - (a.integer < b.integer);
    if (a.type == RW_TYPE_ENTITY)
        return (a.entity > b.entity) - (a.entity < b.entity);
    return (a.number - b.number > tolerance) - (b.number - a.number > tolerance);
}

static void run_compare(rw_node_io *io) {
    int order = order_of(io->in[0], io->in[1], io->params[2].number);
    const bool answers[] = {order == 0, order != 0,  (order < 0),
                            order <= 0, (order > 0), order >= 0};
    _Static_assert(RW_COUNT_OF(answers) + 1 == RW_COUNT_OF(comparisons), "one for each");
    io->out[0] = RW_BOOL_VALUE(answers[io->params[0].integer]);
}

#define TWO_BOOLS                                                                                  \
    .inputs = {{"a", RW_TYPE_BOOL}, {"b", RW_TYPE_BOOL}}, .outputs = {{"out", RW_TYPE_BOOL}}

static const rw_node_kind rows[] = {
    {"invert", "Logic", "Emits the opposite.", run_invert, .inputs = {{"in", RW_TYPE_BOOL}},
     .outputs = {{"out", RW_TYPE_BOOL}}},
    {"and", "Logic", "Emits whether both are true.", run_and, TWO_BOOLS},
    {"or", "Logic", "Emits whether at least one is true.", run_or, TWO_BOOLS},
    {"xor", "Logic", "Emits whether exactly one is true.", run_xor, TWO_BOOLS},
    {"compare", "Logic", "Emits whether `a` is equal to `b`, less than it, and so on.", run_compare,
     .inputs = {{"a", RW_TYPE_CHOSEN}, {"b", RW_TYPE_CHOSEN}}, .outputs = {{"out", RW_TYPE_BOOL}},
     .params = {{"is", "What `a` must be, compared with `b`.", RW_PARAM_CHOICE, FALLBACK_INT(0),
                 .choices = comparisons},
                TYPE_PARAM(comparable),
                {"tolerance", "Floats no further apart than this are equal.", RW_PARAM_VALUE,
                 RW_TYPE_FLOAT, FALLBACK_FLOAT(0), .max = 1e9}}},
};

const rw_node_rows rw_logic_nodes = {rows, RW_COUNT_OF(rows)};
