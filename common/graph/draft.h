/* A graph on its way from a file to flat arrays: read.c makes the draft, check.c orders it and
 * checks its types, and compile.c lays it out. Private to this library. */
#pragma once
#include "graph/graph.h"
#include "graph/nodes.h"

/* A set of types, with bit n for type n. A hub may carry several. */
typedef uint32_t rw_type_set;

typedef struct rw_draft_node rw_draft_node;

typedef struct {
    const rw_yaml *at;
    const char *from_text, *to_text; /* "node.port" */
    rw_draft_node *from, *to;
    uint32_t output, input;
} rw_draft_wire;

struct rw_draft_node {
    const char *name;
    /* NULL for one port of an object, which is input 0 or output 0 of a node of its own. */
    const rw_node_kind *kind;
    rw_address address;
    /* The object's port: an output once for each prefab that has it, or else one input. */
    rw_object_ports ports;
    RW_VEC(const rw_draft_wire *) wires; /* that leave it, in the file's order */

    uint32_t index;      /* its place in dependency order */
    uint32_t waiting;    /* wires from nodes that have no place yet */
    rw_type_set carried; /* what can arrive at its untyped inputs */
};

typedef struct {
    RW_VEC(rw_draft_node *) nodes;
    size_t wire_count;
    rw_arena arena;
} rw_draft;

/* Both return false after reporting the problems. */
bool rw_draft_read(rw_draft *draft, const rw_yaml *root, const rw_objects *objects,
                   rw_problems *problems);
/* Leaves the nodes in dependency order. */
bool rw_draft_check(rw_draft *draft, rw_problems *problems);

/* What a wire's value is converted to, or none. */
static inline rw_type rw_draft_wire_type(const rw_draft_wire *wire) {
    const rw_draft_node *to = wire->to;
    return to->kind ? to->kind->inputs[wire->input].type : to->ports.items[0].type;
}
