/* The evaluator's working memory. evaluator.c decides which signals run in which instances,
 * signal.c runs one, report.c keeps the trace and the overflows, and state.c loads and saves.
 * Private to this library. */
#pragma once
#include "base/map.h"
#include "graph/evaluator.h"
#include "graph/node_set.h"
#include "graph/waits.h"

#define RW_ROOM_MS_MAX (INT64_MAX / 2) /* so that adding a wait to it is safe */

/* Why a node is to run, apart from its inputs. */
enum {
    RW_WHY_START = 1,
    RW_WHY_FLUSH = 2,
    RW_WHY_HAPPENING = 4,
};

/* One node of one instance. It is made when first needed, so what nothing reaches costs nothing. */
typedef struct {
    rw_port_set arrived; /* in this signal */
    rw_port_set held;    /* ever, so they no longer read their defaults */
    rw_port_set high;    /* the triggers that were true before this signal */
    uint8_t why;
    uint32_t wait_count;
    rw_wait *waits, *pulses;
    uint64_t fingerprint; /* the node's, when it last started */
    rw_value values[];    /* its inputs, then its state */
} rw_cell;

/* One running copy of a graph: the room's, or an entity's. */
struct rw_instance {
    const rw_graph *graph; /* NULL once released */
    uint64_t entity;
    uint64_t fingerprint; /* the graph's, when it last started */
    /* By node. While this is NULL the instance is packed: it is still the three fields below, as
     * they were loaded, and will be saved by copying them. */
    rw_cell **cells;
    rw_bytes packed;
    int64_t due_ms;
    uint32_t wait_count;
};

/* The node that is running. */
typedef struct {
    rw_node_io io; /* first, so that the calls that a node makes can find the rest */
    rw_instance *instance;
    const rw_graph_node *node;
    rw_cell *cell;
} rw_run;

/* A pulse that was emitted while the last one from that output was still true. */
typedef struct {
    const rw_outlet *outlet;
    rw_cause cause;
} rw_repeat;

struct rw_evaluator {
    rw_run run; /* first, likewise. Between signals it names the node that ran last */
    rw_cause cause;
    const rw_happening *happening;
    /* The nodes that the signal has reached, and that have not run. Every wire that a signal can
     * go on along leads upward, so nothing more can arrive at the lowest. */
    rw_node_set reached;
    RW_VEC(rw_repeat) repeats;
    size_t work;                    /* wires crossed, and the like */
    size_t wake_work, wake_effects; /* what waits have used */
    bool any_taken, any_refused;

    rw_evaluation_def def;
    rw_instance *room;               /* or NULL */
    RW_VEC(rw_instance *) instances; /* the room's first, then the oldest */
    rw_map by_entity;
    bool all_started;
    int64_t packed_due_ms; /* no packed instance has a wait due earlier */
    rw_waits waits;
    size_t wait_count; /* packed ones too, but not the ends of pulses */
    uint64_t serial;

    rw_map traced, overflowed; /* by outlet, and by node or graph: an index into the outcome's */
    rw_outcome outcome;
    /* The last evaluation's is kept, so that its state can be the next one's without a copy. */
    rw_arena arena, last_arena;
};

static inline const rw_run *rw_run_of(const rw_node_io *io) {
    return (const rw_run *)io;
}

/* Multiples of the limits: when it stops taking signals, and going on with one that it took. */
enum {
    RW_SPENT_SIGNALS = 1,
    RW_SPENT_ALL = 2,
};

static inline bool rw_evaluator_spent(const rw_evaluator *self, size_t times) {
    return self->work >= RW_WIRE_CROSSINGS_MAX * times ||
           self->outcome.effects.count >= RW_EFFECTS_MAX * times;
}

/* signal.c. A signal is begun in an instance, given emissions or reasons to run, and settled. */
void rw_signal_begin(rw_evaluator *self, rw_instance *instance, const rw_cause *cause);
void rw_signal_emit(rw_evaluator *self, const rw_outlet *outlet, rw_value value);
void rw_signal_prompt(rw_evaluator *self, uint32_t node, uint8_t why);
void rw_signal_settle(rw_evaluator *self);
/* Each of these two is a whole signal. The second does nothing unless the pulse is true. */
void rw_signal_wake(rw_evaluator *self, rw_wait *wait);
void rw_signal_end_pulse(rw_evaluator *self, rw_instance *instance, const rw_outlet *outlet);

/* state.c */
const char *rw_state_load(rw_evaluator *self);
/* Fills in the outcome's state, wake_ms and flushes. */
void rw_state_save(rw_evaluator *self);
rw_instance *rw_instance_add(rw_evaluator *self, const rw_graph *graph, uint64_t entity);
void rw_instance_unpack(rw_evaluator *self, rw_instance *instance);
void rw_instance_release(rw_evaluator *self, rw_instance *instance);
rw_cell *rw_cell_create(rw_evaluator *self, rw_instance *instance, uint32_t node);
void rw_cell_add_wait(rw_evaluator *self, rw_cell *cell, const rw_wait *wait);
void rw_cell_remove_wait(rw_evaluator *self, rw_cell *cell, rw_wait *wait);

/* report.c */
void rw_report_emission(rw_evaluator *self, const rw_outlet *outlet, const rw_value *value);
/* `node` is NULL if it is about the whole graph. */
void rw_report_overflow(rw_evaluator *self, const rw_graph *graph, const rw_graph_node *node,
                        const char *reason);
/* There is too much work, and so something is `late`, or else lost. */
void rw_report_work(rw_evaluator *self, const char *reason, bool late);
