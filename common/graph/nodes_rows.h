/* The parts of the table of nodes, and shorthand for their rows. Private to the nodes_*.c. */
#pragma once
#include "base/assert.h"
#include "graph/nodes.h"

#include <math.h>

typedef struct {
    const rw_node_kind *items;
    size_t count;
} rw_node_rows;

extern const rw_node_rows rw_flow_nodes, rw_logic_nodes, rw_math_nodes, rw_vector_nodes,
    rw_memory_nodes, rw_time_nodes, rw_world_nodes;

/* Unlike RW_INT_VALUE and its like, these may stand in a static table. */
/* clang-format off */
#define FALLBACK_BOOL(v) .fallback = {RW_TYPE_BOOL, .flag = (v)}
#define FALLBACK_INT(v) .fallback = {RW_TYPE_INT, .integer = (v)}
#define FALLBACK_FLOAT(v) .fallback = {RW_TYPE_FLOAT, .number = (v)}

#define TRIGGER(name) {name, RW_TYPE_BOOL, .trigger = true}
#define PULSE(name) {name, RW_TYPE_BOOL, .pulse = true}
/* Float unless the file says otherwise. With NULL, any type of port may be chosen. */
#define TYPE_PARAM(types) \
    {"type", "The type of the values.", RW_PARAM_TYPE, FALLBACK_INT(RW_TYPE_FLOAT), .choices = (types)}
/* clang-format on */

static inline bool rw_is_true(rw_value value) {
    return value.type == RW_TYPE_BOOL && value.flag;
}

/* A state that was never set reads as 0. */
static inline int64_t rw_integer_or_zero(rw_value value) {
    return value.type == RW_TYPE_INT ? value.integer : 0;
}

/* Whether the value is the false with which a pulse ends. A node that loses one after passing on
 * its true would leave the triggers behind it deaf to the next pulse. */
static inline bool rw_ends_pulse(const rw_node_io *io, rw_value value) {
    return io->cause->ends && value.type == RW_TYPE_BOOL && !value.flag;
}

/* Exactly `a` at 0 and `b` at 1. It works in halves, so that b - a cannot overflow. */
static inline double rw_blend(double a, double b, double t) {
    return t == 1 || a == b ? b : (a / 2 + (b / 2 - a / 2) * t) * 2;
}
