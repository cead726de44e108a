/* Joins a room kind's graph to the ports of the pack's prefabs. See docs/wiring.md. */
#pragma once
#include "pack/pack.h"

/* Compiles a graph file into the arena. The pack's tags and prefabs, and the kind's objects, must
 * be loaded already. NULL after reporting every problem found. */
const rw_graph *rw_pack_wire(const rw_pack *pack, const rw_room_kind *kind, const rw_yaml *root,
                             rw_arena *arena, rw_problems *problems);

/* Whether any wire hears this output, so that a room need not send signals that reach nothing.
 * The numbers are those of a bus Signal. False if the kind has no graph. */
bool rw_pack_wired(const rw_room_kind *kind, uint32_t prefab, uint32_t object, uint32_t output);
