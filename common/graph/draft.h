/* A graph on its way from files to flat arrays: read.c makes the draft, with params.c for the
 * settings of each node; check.c orders it and checks its types; and compile.c lays it out.
 * Private to this library. */
#pragma once
#include "graph/compiled.h"

/* The parameters of `input` and of `object`. */
enum {
    RW_INPUT_TYPE,
    RW_INPUT_PULSE,
    RW_INPUT_DEFAULT,
};
enum {
    RW_OBJECT_NAME,
    RW_OBJECT_TAG,
    RW_OBJECT_WITHIN,
    RW_OBJECT_INSTIGATOR,
};

/* A set of types, with bit n for type n. A hub may carry several. */
typedef uint32_t rw_type_set;

typedef struct rw_draft_node rw_draft_node;

typedef struct {
    const rw_yaml *at;
    size_t depth;                    /* of its file among the subgraphs */
    const char *from_text, *to_text; /* "node.port" */
    rw_draft_node *from, *to;
    uint32_t output, input;
} rw_draft_wire;

struct rw_draft_node {
    const char *name, *key; /* with the path of its subgraph */
    const rw_node_kind *kind;
    rw_type chosen; /* by its type parameter, or none */
    rw_value params[RW_NODE_PARAMS_MAX];
    /* The kind's, with types and defaults settled; or the one port of an object that this is. */
    rw_node_port inputs[RW_NODE_PORTS_MAX + 1], outputs[RW_NODE_PORTS_MAX + 1];
    rw_port_name alias;
    rw_effect effect; /* its kind is 0 unless values leave the graph here */
    rw_address address;
    rw_object_ports ports;               /* an object's port, once for each prefab that has it */
    RW_VEC(const rw_draft_wire *) wires; /* that leave it, in the order read */

    uint32_t index;      /* its place in dependency order */
    uint32_t waiting;    /* wires from nodes that have no place yet */
    rw_type_set carried; /* what its untyped outputs can give */
};

typedef struct {
    const rw_graph_def *def;
    rw_problems *problems;
    RW_VEC(rw_draft_node *) nodes;
    rw_arena arena;
} rw_draft;

static inline bool rw_draft_is(const rw_draft_node *node, rw_structure_kind kind) {
    return node->kind == &rw_structure_kinds[kind];
}

/* Each returns false after reporting the problems. */
bool rw_draft_read(rw_draft *draft);
/* Fills in the parameters and ports of a node that has its kind. It leaves the keys of a subgraph
 * to rw_draft_read_defaults. */
bool rw_draft_read_params(rw_draft *draft, const rw_yaml *map, rw_draft_node *node);
/* Reads the keys that are named as one of the inputs, and refuses any that the node lacks. */
bool rw_draft_read_defaults(rw_draft *draft, const rw_yaml *map, const rw_node_kind *kind,
                            rw_node_port *const *inputs, size_t count);
/* What only the editor uses: a node's `at`, and the file's `comments`. */
void rw_draft_read_point(rw_draft *draft, const rw_yaml *point);
void rw_draft_read_comments(rw_draft *draft, const rw_yaml *comments);
/* Leaves the nodes in dependency order. */
bool rw_draft_check(rw_draft *draft);
