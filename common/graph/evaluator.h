/* Runs signals through a graph: (graph, state, signals) gives (state, deliveries).
 *
 * An evaluator is only working memory. One serves any number of graphs, one evaluation at a time,
 * and an evaluation costs what its state and the nodes that it reaches cost, whatever the graph. */
#pragma once
#include "graph/graph.h"

/* Once an evaluation has reached either, it refuses further signals. One that has started always
 * settles, so a signal takes effect wholly or not at all. */
enum {
    RW_DELIVERIES_MAX = 16384,
    RW_WIRE_CROSSINGS_MAX = 1 << 21,
};

typedef struct rw_evaluator rw_evaluator;

/* Its text is borrowed from the graph. */
typedef struct {
    rw_address address;
    const char *input;
    rw_value value; /* of the input's type */
    size_t tag;     /* of the signal that caused it */
} rw_delivery;

typedef RW_VEC(rw_delivery) rw_deliveries;

rw_evaluator *rw_evaluator_create(void);
void rw_evaluator_destroy(rw_evaluator **evaluator);

/* Starts an evaluation. The state is empty or from rw_evaluator_save, perhaps of another version
 * of the graph: nodes that kept their name and kind keep their state. Returns NULL, or else why the
 * state cannot be read, in which case the evaluation starts from none. */
const char *rw_evaluator_begin(rw_evaluator *evaluator, const rw_graph *graph, rw_bytes state,
                               rw_arena *arena);
/* Runs one signal until it has settled. The value must have the type of the source's output.
 * False, having done nothing, if the evaluation has reached a limit. */
bool rw_evaluator_signal(rw_evaluator *evaluator, rw_source source, rw_value value, size_t tag);
/* All since the evaluation began, in order. Lent until the evaluator next changes. */
const rw_deliveries *rw_evaluator_deliveries(const rw_evaluator *evaluator);
/* The state, in the arena. Equal states have equal bytes. */
rw_bytes rw_evaluator_save(const rw_evaluator *evaluator, rw_arena *arena);
