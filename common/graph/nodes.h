/* The kinds of node. A new kind is one row and one function in nodes.c. */
#pragma once
#include "value/value.h"

enum {
    RW_NODE_PORTS_MAX = 4 /* inputs, and outputs too */
};

typedef struct {
    const char *name; /* NULL ends a list of ports */
    /* An input of RW_TYPE_NONE takes any value as it is, and such an output passes those on. */
    rw_type type;
} rw_node_port;

typedef struct {
    /* Settled, and of their ports' types. One that has had no value yet is its type's zero. */
    rw_value in[RW_NODE_PORTS_MAX];
    /* What is left as none is not emitted. */
    rw_value out[RW_NODE_PORTS_MAX];
} rw_node_io;

typedef struct {
    const char *name;
    /* Runs once for each signal that reaches any of the inputs. */
    void (*run)(rw_node_io *io);
    rw_node_port inputs[RW_NODE_PORTS_MAX + 1], outputs[RW_NODE_PORTS_MAX + 1];
} rw_node_kind;

extern const rw_node_kind rw_node_kinds[];
extern const size_t rw_node_kind_count;

uint32_t rw_node_port_count(const rw_node_port *ports);
/* False if the list has no port of that name. */
bool rw_node_port_find(const rw_node_port *ports, const char *name, uint32_t *index);
