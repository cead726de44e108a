/* Looking things up in compiled graphs. */
#include "graph/graph.h"

#include "graph/compiled.h"

int rw_source_compare(rw_source a, rw_source b) {
    if (a.prefab != b.prefab)
        return a.prefab < b.prefab ? -1 : 1;
    if (a.output != b.output)
        return a.output < b.output ? -1 : 1;
    return (a.object > b.object) - (a.object < b.object);
}

rw_graph_listeners rw_graph_listeners_of(rw_graph_listeners all, rw_source source) {
    size_t first = 0;
    for (size_t high = all.count; first < high;) {
        size_t middle = (first + high) / 2;
        if (rw_source_compare(all.items[middle].source, source) < 0)
            first = middle + 1;
        else
            high = middle;
    }
    size_t end = first;
    while (end < all.count && rw_source_compare(all.items[end].source, source) == 0)
        end++;
    return (rw_graph_listeners){all.items + first, end - first};
}

static bool find_hearer(const rw_graph *graph, rw_source source, const char **prefab,
                        const char **node) {
    rw_source any = {source.prefab, source.output, 0};
    rw_graph_listeners found = rw_graph_listeners_of(graph->listeners, any);
    if (!found.count)
        found = rw_graph_listeners_of(graph->own, any);
    if (!found.count && source.object)
        found = rw_graph_listeners_of(graph->listeners, source);
    if (!found.count)
        return false;
    *prefab = graph->prefab_name;
    *node = found.items[0].outlet->name.node;
    return true;
}

bool rw_graphs_source_node(const rw_graphs *graphs, rw_source source, const char **prefab,
                           const char **node) {
    bool found = graphs->room && find_hearer(graphs->room, source, prefab, node);
    for (size_t i = 0; !found && i < graphs->attached_count; i++)
        found = find_hearer(graphs->attached[i], source, prefab, node);
    return found;
}

bool rw_graphs_hear(const rw_graphs *graphs, rw_source source) {
    const char *prefab;
    const char *node;
    return rw_graphs_source_node(graphs, source, &prefab, &node);
}

const rw_graph *rw_graphs_attached(const rw_graphs *graphs, uint32_t prefab) {
    for (size_t i = 0; i < graphs->attached_count; i++)
        if (graphs->attached[i]->prefab == prefab)
            return graphs->attached[i];
    return NULL;
}

bool rw_graphs_await(const rw_graphs *graphs, rw_happening_kind kind, uint32_t prefab) {
    if (kind == RW_HAPPENING_SPAWNED || kind == RW_HAPPENING_RELEASED)
        return rw_graphs_attached(graphs, prefab) != NULL;
    bool of_zone = kind == RW_HAPPENING_ZONE_ENTERED || kind == RW_HAPPENING_ZONE_EXITED;
    for (size_t i = 0; i < graphs->attached_count; i++) {
        const rw_graph *graph = graphs->attached[i];
        if (graph->hearing[kind].count && (!of_zone || graph->prefab == prefab))
            return true;
    }
    return graphs->room && graphs->room->hearing[kind].count;
}

int rw_graph_key_compare(const void *a, const void *b) {
    return strcmp(((const rw_graph_key *)a)->key, ((const rw_graph_key *)b)->key);
}

const rw_graph_node *rw_graph_find(const rw_graph *graph, const char *key) {
    const rw_graph_key *found = bsearch(&(rw_graph_key){key}, graph->keys, graph->node_count,
                                        sizeof *found, rw_graph_key_compare);
    return found ? &graph->nodes[found->node] : NULL;
}

int rw_graph_label_compare(const void *a, const void *b) {
    const rw_graph_label *left = a;
    const rw_graph_label *right = b;
    int order = strcmp(left->name.node, right->name.node);
    return order ? order : strcmp(left->name.port, right->name.port);
}

bool rw_graph_find_output(const rw_graph *graph, const char *node, const char *port,
                          rw_graph_output *output) {
    const rw_graph_label *found =
        bsearch(&(rw_graph_label){{node, port}}, graph->labels, graph->label_count, sizeof *found,
                rw_graph_label_compare);
    if (!found)
        return false;
    const rw_outlet *outlet = &graph->outlets[found->outlet];
    *output = (rw_graph_output){graph, found->outlet, outlet->type, outlet->pulse};
    return true;
}
