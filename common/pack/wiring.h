/* The graphs of a pack. See docs/wiring.md. */
#pragma once
#include "graph/graph.h"
#include "pack/pack.h"

/* Those that run in a room of this kind: its own, and every prefab's. */
static inline rw_graphs rw_pack_graphs(const rw_pack *pack, const rw_room_kind *kind) {
    return (rw_graphs){kind->graph, pack->attached_graphs.items, pack->attached_graphs.count};
}

static inline bool rw_pack_wired(const rw_pack *pack, const rw_room_kind *kind) {
    return kind->graph || pack->attached_graphs.count;
}

/* The graph attached to the prefab of this name or, for "", the kind's own. NULL if none. */
const rw_graph *rw_pack_graph(const rw_pack *pack, const rw_room_kind *kind, const char *prefab);
