/* Looking things up in a compiled graph. */
#include "graph/graph.h"

#include "graph/compiled.h"

int rw_source_compare(rw_source a, rw_source b) {
    if (a.prefab != b.prefab)
        return a.prefab < b.prefab ? -1 : 1;
    if (a.output != b.output)
        return a.output < b.output ? -1 : 1;
    return (a.object > b.object) - (a.object < b.object);
}

rw_graph_listeners rw_graph_listeners_of(const rw_graph *graph, rw_source source) {
    const rw_graph_listener *all = graph->listeners.items;
    size_t first = 0;
    for (size_t high = graph->listeners.count; first < high;) {
        size_t middle = (first + high) / 2;
        if (rw_source_compare(all[middle].source, source) < 0)
            first = middle + 1;
        else
            high = middle;
    }
    size_t end = first;
    while (end < graph->listeners.count && rw_source_compare(all[end].source, source) == 0)
        end++;
    return (rw_graph_listeners){all + first, end - first};
}

bool rw_graph_hears(const rw_graph *graph, rw_source source) {
    return rw_graph_listeners_of(graph, (rw_source){source.prefab, source.output, 0}).count ||
           (source.object && rw_graph_listeners_of(graph, source).count);
}

static int name_against_entry(const void *name, const void *entry) {
    return strcmp(name, ((const rw_graph_name *)entry)->name);
}

const rw_graph_node *rw_graph_find(const rw_graph *graph, const char *name) {
    const rw_graph_name *found =
        bsearch(name, graph->names, graph->name_count, sizeof *found, name_against_entry);
    return found ? &graph->nodes[found->node] : NULL;
}
