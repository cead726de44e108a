/* Nodes that make, take apart and measure vectors and colours. */
#include "graph/nodes_rows.h"

#include "base/maths.h"

static void run_make_vec3(rw_node_io *io) {
    io->out[0] = RW_VEC3_VALUE(((rw_vec3){io->in[0].number, io->in[1].number, io->in[2].number}));
}

static void run_split_vec3(rw_node_io *io) {
    io->out[0] = RW_FLOAT_VALUE(io->in[0].vec3.x);
    io->out[1] = RW_FLOAT_VALUE(io->in[0].vec3.y);
    io->out[2] = RW_FLOAT_VALUE(io->in[0].vec3.z);
}

static void run_scale(rw_node_io *io) {
    rw_vec3 v = io->in[0].vec3;
    double by = io->in[1].number;
    io->out[0] = RW_VEC3_VALUE(((rw_vec3){v.x * by + 0.0, v.y * by + 0.0, v.z * by + 0.0}));
}

static void run_distance(rw_node_io *io) {
    rw_vec3 a = io->in[0].vec3, b = io->in[1].vec3;
    io->out[0] = RW_FLOAT_VALUE(rw_hypot(rw_hypot(a.x - b.x, a.y - b.y), a.z - b.z));
}

static void run_make_color(rw_node_io *io) {
    uint32_t color = 0;
    for (int i = 0; i < 4; i++)
        color = color << 8 | (uint32_t)lround(io->in[i].number * 255);
    io->out[0] = (rw_value){RW_TYPE_COLOR, .color = color};
}

static void run_split_color(rw_node_io *io) {
    for (int i = 0; i < 4; i++)
        io->out[i] = RW_UNIT_VALUE((io->in[0].color >> (24 - 8 * i) & 255) / 255.0);
}

#define GROUP "Vectors and colours"

static const rw_node_kind rows[] = {
    {"make_vec3", GROUP, "Joins three numbers into a vector.", run_make_vec3,
     .inputs = {{"x", RW_TYPE_FLOAT}, {"y", RW_TYPE_FLOAT}, {"z", RW_TYPE_FLOAT}},
     .outputs = {{"out", RW_TYPE_VEC3}}},
    {"split_vec3", GROUP, "Takes a vector apart.", run_split_vec3, .inputs = {{"in", RW_TYPE_VEC3}},
     .outputs = {{"x", RW_TYPE_FLOAT}, {"y", RW_TYPE_FLOAT}, {"z", RW_TYPE_FLOAT}}},
    {"scale", GROUP, "Multiplies a vector by a number.", run_scale,
     .inputs = {{"in", RW_TYPE_VEC3}, {"by", RW_TYPE_FLOAT, FALLBACK_FLOAT(1)}},
     .outputs = {{"out", RW_TYPE_VEC3}}},
    {"distance", GROUP, "Emits how far apart two points are. With only `a`, that is its length.",
     run_distance, .inputs = {{"a", RW_TYPE_VEC3}, {"b", RW_TYPE_VEC3}},
     .outputs = {{"out", RW_TYPE_FLOAT}}},
    {"make_color", GROUP, "Joins red, green, blue and opacity into a colour.", run_make_color,
     .inputs = {{"r", RW_TYPE_UNIT},
                {"g", RW_TYPE_UNIT},
                {"b", RW_TYPE_UNIT},
                {"a", RW_TYPE_UNIT, FALLBACK_FLOAT(1)}},
     .outputs = {{"out", RW_TYPE_COLOR}}},
    {"split_color", GROUP, "Takes a colour apart.", run_split_color,
     .inputs = {{"in", RW_TYPE_COLOR}},
     .outputs =
         {{"r", RW_TYPE_UNIT}, {"g", RW_TYPE_UNIT}, {"b", RW_TYPE_UNIT}, {"a", RW_TYPE_UNIT}}},
};

const rw_node_rows rw_vector_nodes = {rows, RW_COUNT_OF(rows)};
