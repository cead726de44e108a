/* Graphs over made-up objects. Every name and tag but "nothing" has the same ports: an output for
 * each type below, and an input of the same name. A named object is number 1. */
#pragma once
#include "graph/evaluator.h"

/* The outputs of prefab 0, which are called "bool", "unit", "float", "vec3" and "other". */
enum {
    OUT_BOOL,
    OUT_UNIT,
    OUT_FLOAT,
    OUT_VEC3,
    OUT_OTHER, /* a second bool */
};

extern rw_arena fixture_arena;

/* `nodes` is on line 2 and `wires` on line 3, each from column 9, inside brackets. The nodes
 * `from` and `to` are there already, as tags. */
const rw_graph *fixture_graph(const char *nodes, const char *wires);
/* The problems of a graph that must be refused, as "line:column: message" lines. */
const char *fixture_problems(const char *nodes, const char *wires);
