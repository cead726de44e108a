/* The rules of docs/wiring.md, carried out in the plainest way, to compare the evaluator with. It
 * shares no code with common/graph. For each signal it visits every node, and for each value every
 * wire; it has no limits, no subgraphs and no stored state. All zeroes is an empty graph. */
#pragma once
#include "base/vec.h"
#include "value/value.h"

enum {
    REF_TICK_MS = 50,
    REF_PORTS = 3,
};

typedef enum {
    REF_INPUT,
    REF_OUTPUT,
    REF_PORT, /* an input or an output of a subgraph */
    REF_HUB,
    REF_INVERT,
    REF_AND,
    REF_XOR,
    REF_ADD,
    REF_CONSTANT,
    REF_CHANGED,
    REF_GATE,
    REF_LATCH,
    REF_TOGGLE,
    REF_COUNTER,
    REF_EDGE,
    REF_ONCE,
    REF_DELAY,
    REF_HOLD,
    REF_INTERVAL,
    REF_GAME_TIME,
    REF_KINDS,
} ref_kind;

/* One letter for each port: b bool, f float, i int, * any, $ the node's type, and ! for a trigger
 * or a pulse. */
typedef struct {
    const char *name, *takes, *gives;
    const char *inputs[REF_PORTS], *outputs[REF_PORTS];
    bool waits;
} ref_shape;

extern const ref_shape ref_shapes[REF_KINDS];

typedef struct {
    ref_kind kind;
    rw_type type;
    int64_t number; /* `ms`, `goal`, a constant's `value`, or the default of an add's `b` */
    bool option;    /* `pulse` or `retrigger` */

    rw_value in[REF_PORTS], last;
    bool arrived[REF_PORTS], high[REF_PORTS], prompted, on, ending;
    int64_t count;
} ref_node;

typedef struct {
    size_t from, output, to, input;
} ref_wire;

typedef struct {
    int64_t due_ms;
    size_t node, output;
    bool is_pulse; /* the false of that output; otherwise the node wakes with the value */
    bool ending;   /* it follows from the end of a pulse */
    rw_value value;
} ref_wait;

typedef struct {
    size_t node;
    rw_value value;
} ref_result;

typedef struct {
    RW_VEC(ref_node) nodes;
    RW_VEC(ref_wire) wires;
    RW_VEC(ref_result) results; /* what reached the outputs; the caller empties it */
    RW_VEC(size_t) order;
    RW_VEC(ref_wait) waits, repeats;
    int64_t now_ms;
    bool ending;
    /* Each signal adds one. At `signals_max`, unless that is 0, it gives up where it is. */
    size_t signals, signals_max;
} ref_graph;

/* Call once the nodes and the wires are there. */
void ref_start(ref_graph *graph);
void ref_advance(ref_graph *graph, int64_t now_ms);
void ref_fire(ref_graph *graph, size_t node, rw_value value);
void ref_flush(ref_graph *graph);
/* INT64_MAX if nothing waits. */
int64_t ref_next_due(const ref_graph *graph);
void ref_free(ref_graph *graph);
