#include "graph/nodes.h"

#include "base/assert.h"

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

static const rw_node_kind kinds[] = {
    {"hub", "Logic", "", run_hub, {{"in", RW_TYPE_NONE}}, {{"out", RW_TYPE_NONE}}},
    {"invert", "Logic", "", run_invert, {{"in", RW_TYPE_BOOL}}, {{"out", RW_TYPE_BOOL}}},
    {"and",
     "Logic",
     "",
     run_and,
     {{"a", RW_TYPE_BOOL}, {"b", RW_TYPE_BOOL}},
     {{"out", RW_TYPE_BOOL}}},
    {"or",
     "Logic",
     "",
     run_or,
     {{"a", RW_TYPE_BOOL}, {"b", RW_TYPE_BOOL}},
     {{"out", RW_TYPE_BOOL}}},
};

const rw_node_kind *rw_node_kind_at(size_t index) {
    return index < RW_COUNT_OF(kinds) ? &kinds[index] : NULL;
}
