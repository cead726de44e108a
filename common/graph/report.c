/* What an evaluation tells of itself: the trace, and overflows. */
#include "graph/run.h"

/* Where the subject's entry is in a list. A new one gets `count`, the list's end. */
static size_t place_of(rw_evaluator *self, rw_map *places, const void *subject, size_t count) {
    size_t *place = rw_map_get(places, (uintptr_t)subject);
    if (!place) {
        place = rw_arena_copy(&self->arena, &count, sizeof count);
        rw_map_put(places, (uintptr_t)subject, place);
    }
    return *place;
}

static void trace(rw_evaluator *self, const rw_port_name *name, const rw_value *value,
                  bool counts) {
    rw_outcome *outcome = &self->outcome;
    size_t place = place_of(self, &self->traced, name, outcome->trace.count);
    if (place == outcome->trace.count)
        RW_PUSH(outcome->trace,
                (rw_trace_entry){self->run.instance->graph->prefab_name, name->node, name->port});
    outcome->trace.items[place].value = *value;
    outcome->trace.items[place].count += counts;
}

void rw_report_emission(rw_evaluator *self, const rw_outlet *outlet, const rw_value *value) {
    bool counts = !outlet->pulse || value->flag;
    trace(self, &outlet->name, value, counts);
    if (outlet->alias.node)
        trace(self, &outlet->alias, value, counts);
}

/* A node has one entry, in which a loss takes the place of lateness. */
static void report(rw_evaluator *self, const rw_graph *graph, const rw_graph_node *node,
                   const char *reason, bool late) {
    rw_outcome *outcome = &self->outcome;
    const void *subject = node ? (const void *)node : graph;
    const rw_overflow first = {graph->prefab_name, node ? node->name : "", reason, .late = late};
    size_t place = place_of(self, &self->overflowed, subject, outcome->overflows.count);
    if (place == outcome->overflows.count)
        RW_PUSH(outcome->overflows, first);
    rw_overflow *entry = &outcome->overflows.items[place];
    if (entry->late && !late)
        *entry = first;
    entry->count += entry->late == late;
}

void rw_report_overflow(rw_evaluator *self, const rw_graph *graph, const rw_graph_node *node,
                        const char *reason) {
    report(self, graph, node, reason, false);
}

/* The node that ran last takes the blame, which in a storm is one of those that make it. */
void rw_report_work(rw_evaluator *self, const char *reason, bool late) {
    const rw_instance *instance = self->run.instance;
    if (instance && instance->graph)
        report(self, instance->graph, self->run.node, reason, late);
}
