/* Runs signals through a room's graphs: (graphs, state, signals) gives (state, effects, wake-up).
 *
 * An evaluator is only working memory. One serves any number of rooms, one evaluation at a time:
 *
 *     begin; any of advance, signal, happen, fire and flush, in the order they happened; end
 *
 * Waits are part of the state, so a room needs one timer job, at `wake_ms`. It moves or cancels
 * that after each evaluation, and when it is due evaluates again, with or without signals. It also
 * evaluates when it starts and when its pack changes, and once a flush while `flushes` is set.
 * An evaluation too many does no harm. */
#pragma once
#include "graph/graph.h"

enum {
    /* Once an evaluation has reached either, it takes no further signal, and the caller keeps the
     * rest for the next. Waits may use half of each; those left over run late. */
    RW_EFFECTS_MAX = 16384,
    RW_WIRE_CROSSINGS_MAX = 1 << 21,
    /* For a room. One more is dropped. */
    RW_WAITS_MAX = 16384,
    RW_INSTANCES_MAX = 16384,
    /* The state must fit in a message. The instances that take it past this are dropped. */
    RW_GRAPH_STATE_BYTES_MAX = 8 << 20,
};

#define RW_NO_WAKE INT64_MAX

typedef struct rw_evaluator rw_evaluator;

typedef struct {
    rw_graphs graphs;
    /* Empty, or from an earlier evaluation, perhaps of other versions of the graphs: a node that
     * kept its name, kind and type keeps its state and its waits. Lent until the end. */
    rw_bytes state;
    int64_t tick_ms; /* how long a pulse lasts */
    uint64_t seed;   /* the room's, the same each time */
    bool trace;
} rw_evaluation_def;

/* In these two, `prefab` names the prefab whose graph it is, or is "" for the room's, and all
 * instances count together. A node in a subgraph is "lock/latch". */
typedef struct {
    const char *prefab, *node, *port;
    rw_value value; /* the last */
    uint64_t count; /* of emissions in this evaluation; a pulse's false is not counted */
} rw_trace_entry;

typedef struct {
    const char *prefab, *node; /* the node is "" where an instance was refused */
    const char *reason;
    uint64_t count;
    bool late; /* nothing was lost: the work is left for a later evaluation */
} rw_overflow;

/* Lent until the evaluator next begins, which may take this state as it is. Its text is borrowed
 * from the graphs. */
typedef struct {
    rw_bytes state;            /* equal states have equal bytes */
    int64_t wake_ms;           /* when the earliest wait is due, which may be past; or RW_NO_WAKE */
    bool flushes;              /* there are time-driven nodes to run */
    RW_VEC(rw_effect) effects; /* in order */
    RW_VEC(rw_overflow) overflows;
    RW_VEC(rw_trace_entry) trace; /* the outputs that emitted, if it was asked for */
} rw_outcome;

rw_evaluator *rw_evaluator_create(void);
void rw_evaluator_destroy(rw_evaluator **evaluator);

/* Returns NULL, or else a refusal if a later version wrote the state. Such a state must be kept as
 * it is, and an evaluation would replace it. This reads only the first bytes. */
const char *rw_graph_state_too_new(rw_bytes state, rw_arena *arena);

/* Returns NULL, or else why the state cannot be read, in which case it starts from none. */
const char *rw_evaluator_begin(rw_evaluator *evaluator, const rw_evaluation_def *def);

/* Moves room time on, never back: starts the nodes that have not started, and runs the waits that
 * are due by then, earliest first. Call it before the first signal, and whenever time has moved. */
void rw_evaluator_advance(rw_evaluator *evaluator, int64_t now_ms);

/* Each of these three runs one signal until it has settled. False, having done nothing, if the
 * evaluation has reached a limit, which is never so for its first signal. */

/* An entity emitted the value, which has its output's type. `cause->source` is the entity. */
bool rw_evaluator_signal(rw_evaluator *evaluator, rw_source source, rw_value value,
                         const rw_cause *cause);
/* An instance exists from SPAWNED, which is harmless to repeat, until RELEASED, which drops its
 * state and waits. So a room must never drop either, and after a change of pack it repeats SPAWNED
 * for every entity that has a graph. */
bool rw_evaluator_happen(rw_evaluator *evaluator, const rw_happening *happening,
                         const rw_cause *cause);
/* Emits from an output by hand; in an attached graph, in every instance. The value is of a port's
 * type, and is converted as on a wire, or else becomes the type's zero. */
bool rw_evaluator_fire(rw_evaluator *evaluator, rw_graph_output output, rw_value value,
                       const rw_cause *cause);

/* Runs the time-driven nodes, as one signal for the room and one for each instance. */
void rw_evaluator_flush(rw_evaluator *evaluator);

/* So far in this evaluation. Lent until the evaluator next changes. */
const rw_effect *rw_evaluator_effects(const rw_evaluator *evaluator, size_t *count);
const rw_outcome *rw_evaluator_end(rw_evaluator *evaluator);
