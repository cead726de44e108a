/* Graphs over made-up objects, with kinds of node made for testing, and a room to run them in.
 * Every name and tag but "nothing" has the same ports, and so has `self`: the outputs below, and an
 * input of each name, of which "pulse" is a trigger. A named object is number 1. */
#pragma once
#include "graph/evaluator.h"

/* The outputs of prefab 0, which are called "bool", "unit", "float", "vec3", "other", "pulse". */
enum {
    OUT_BOOL,
    OUT_UNIT,
    OUT_FLOAT,
    OUT_VEC3,
    OUT_OTHER, /* a second bool */
    OUT_PULSE,
};

enum {
    FIXTURE_TICK_MS = 50
};

extern rw_arena fixture_arena;

const rw_node_kind *fixture_kind_at(size_t index);

/* `nodes` is on line 2 and `wires` on line 3, each from column 9, inside brackets. The nodes
 * `from` and `to` are there already, as tags. */
const rw_graph *fixture_graph(const char *nodes, const char *wires);
/* The same, attached to prefab 0, which is called "thing". */
const rw_graph *fixture_attached(const char *nodes, const char *wires);
/* The problems of a graph that must be refused, as "line:column: message" lines. */
const char *fixture_problems(const char *nodes, const char *wires);
/* Makes a file for later graphs to use as a subgraph. It has no `from` and `to`. */
void fixture_subgraph(const char *name, const char *nodes, const char *wires);

/* Each step in the room is an evaluation of its own, so everything passes through the saved state.
 * A step returns its effects as "name=value" words. */
typedef struct {
    rw_evaluator *evaluator;
    rw_evaluation_def def;
    const rw_graph *attached;
    int64_t now_ms;
    rw_cause cause;            /* of the next signals */
    const rw_outcome *outcome; /* of the last step */
} fixture_room;

extern fixture_room room;

/* Each gives the room a graph, keeping its state, and takes a step. */
const char *room_wire(const char *nodes, const char *wires);
const char *room_attach(const char *nodes, const char *wires);
/* A signal of object 1. */
const char *room_signal(uint32_t output, rw_value value);
const char *room_set(uint32_t output, bool value);
const char *room_pass(int64_t ms);
const char *room_happen(rw_happening happening);
/* For steps of other kinds. */
rw_evaluator *room_begin(void);
const char *room_end(void);
/* Of the last step, as "node:count" words. */
const char *room_overflows(void);
