/* Signals on their way to the event-router, and effects on their way back. They travel as packed
 * columns, since a sub-message for each would cost more than evaluating it. */
#pragma once
#include "graph/graph.h"
#include "roomwire/bus/v1/calls.pb-c.h"

/* Numbered as SignalKind in room.proto. The kinds of rw_happening_kind lie between the two. */
enum {
    RW_SIGNAL_OUTPUT = RW_HAPPENING_NONE,
    RW_SIGNAL_BY_HAND = RW_HAPPENING_COUNT,
};

typedef struct {
    uint32_t kind;
    /* An output; or else the prefab and object of what was spawned or released, or of a zone. For
     * a zone, `output` is the visitor's prefab, or RW_NO_INDEX if it has been released. For a
     * signal by hand, `prefab` is the one whose graph it is, or RW_NO_INDEX for the room's. */
    rw_source from;
    int64_t time_ms;
    rw_value value; /* of a port's type, or none */
    uint64_t source, instigator;
    rw_vec3 position;
    const char *output; /* by hand only: "node.port" */
} rw_signal;

/* The message lives in the arena, and borrows text. */
RwBus__Signals *rw_signals_write(const rw_signal *signals, size_t count, rw_arena *arena);
/* In the arena, with text borrowed. NULL if the columns do not agree, or hold a value or a position
 * that none may have. */
const rw_signal *rw_signals_read(const RwBus__Signals *wire, rw_arena *arena);

/* The same two for effects. */
RwBus__Effects *rw_effects_write(const rw_effect *effects, size_t count, rw_arena *arena);
const rw_effect *rw_effects_read(const RwBus__Effects *wire, rw_arena *arena);
