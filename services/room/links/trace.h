/* What a room tells of its graphs: the editor's live trace, overflows, and `log` nodes. None of it
 * is stored. */
#pragma once
#include "base/dict.h"
#include "graph/graph.h"
#include "roomwire/bus/v1/calls.pb-c.h"
#include "roomwire/bus/v1/wiring.pb-c.h"

enum {
    RW_TRACE_MS = 5000, /* of room time; how long a Watch keeps tracing on */
    /* In each period a room logs this many of its `log` nodes' lines, and a node's overflow once.
     */
    RW_TRACE_LINES_MAX = 20,
    RW_TRACE_LOG_PERIOD_MS = 10000,
};

typedef struct rw_scene rw_scene;

/* All zeroes is off. */
typedef struct {
    int64_t until_ms;
    rw_dict outputs;   /* since tracing was turned on */
    rw_dict overflows; /* since the room opened */
    int64_t lines_until_ms;
    uint32_t lines;
} rw_trace;

bool rw_trace_on(const rw_scene *scene);
/* Keeps tracing on, and reports on a prefab's graph or, for "", the room's. In the scratch arena.
 */
RwBus__Trace *rw_trace_watch(rw_scene *scene, const char *prefab);
/* Takes an answer's emissions and overflows. */
void rw_trace_note(rw_scene *scene, const RwBus__EvaluateAnswer *answer);
void rw_trace_overflow(rw_scene *scene, const char *prefab, const char *node, const char *reason,
                       uint64_t count);
/* Carries out an RW_EFFECT_LOG. */
void rw_trace_log(rw_scene *scene, const rw_effect *effect);
void rw_trace_free(rw_trace *trace);
