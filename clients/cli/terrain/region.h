/* A rectangle of chunks, read as one grid of vertices, a row at a time. */
#pragma once
#include "terrain/terrain.h"

#define RW_REGION_EDGE_M 0x1p31

typedef struct {
    const rw_terrain *terrain;
    int64_t x, z;         /* the chunk with the lowest coordinates */
    size_t columns, rows; /* of chunks */
} rw_region;

/* In vertices. Neighbours share their edge. */
size_t rw_region_width(const rw_region *region);
size_t rw_region_depth(const rw_region *region);

/* Holds one row of chunks, so a region's depth costs no memory. Set `region`, and zero the rest. */
typedef struct {
    const rw_region *region;
    rw_chunk *chunks;
    int row; /* within the chunks */
    rw_arena arena;
} rw_scan;

typedef struct {
    const rw_chunk *chunk;
    int i, j;
} rw_vertex;

void rw_scan_seek(rw_scan *scan, size_t row);
/* Of the row last sought. Valid until the next seek. */
rw_vertex rw_scan_vertex(const rw_scan *scan, size_t column);
void rw_scan_free(rw_scan *scan);

uint16_t rw_vertex_sample(rw_vertex vertex);
double rw_vertex_height(rw_vertex vertex);
/* On the triangles, `u` of a cell further along X and `v` along Z. */
double rw_vertex_height_beside(rw_vertex vertex, double u, double v);
void rw_vertex_normal(rw_vertex vertex, double normal[3]);
/* The red, green or blue of 0xRRGGBBAA, for 0, 1 or 2, from 0 to 1. */
double rw_color_channel(uint32_t color, size_t channel);
