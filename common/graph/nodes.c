#include "graph/nodes.h"

#include "base/assert.h"

#include <string.h>

static void run_hub(rw_node_io *io) {
    io->out[0] = io->in[0];
}

static void run_invert(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(!io->in[0].flag);
}

static void run_and(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(io->in[0].flag && io->in[1].flag);
}

static void run_or(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(io->in[0].flag || io->in[1].flag);
}

const rw_node_kind rw_node_kinds[] = {
    {"hub", run_hub, {{"in", RW_TYPE_NONE}}, {{"out", RW_TYPE_NONE}}},
    {"invert", run_invert, {{"in", RW_TYPE_BOOL}}, {{"out", RW_TYPE_BOOL}}},
    {"and", run_and, {{"a", RW_TYPE_BOOL}, {"b", RW_TYPE_BOOL}}, {{"out", RW_TYPE_BOOL}}},
    {"or", run_or, {{"a", RW_TYPE_BOOL}, {"b", RW_TYPE_BOOL}}, {{"out", RW_TYPE_BOOL}}},
};
const size_t rw_node_kind_count = RW_COUNT_OF(rw_node_kinds);

uint32_t rw_node_port_count(const rw_node_port *ports) {
    uint32_t count = 0;
    while (ports[count].name)
        count++;
    return count;
}

bool rw_node_port_find(const rw_node_port *ports, const char *name, uint32_t *index) {
    for (*index = 0; ports[*index].name; ++*index)
        if (strcmp(ports[*index].name, name) == 0)
            return true;
    return false;
}
