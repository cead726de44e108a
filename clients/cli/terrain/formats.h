/* The formats of `terrain export`. docs/export.md describes the files. */
#pragma once
#include "output.h"
#include "region.h"

enum {
    /* Vertices along a side. The second keeps a glb under the 4 GiB that its header can state. */
    RW_HEIGHTMAP_SIDE_MAX = 32769,
    RW_MESH_SIDE_MAX = 8193,
};

typedef struct {
    rw_scan scan;
    rw_output output;
    size_t width, depth; /* in vertices */
    double cell_m;
    double mesh_x, mesh_z;      /* where a mesh has its first vertex */
    double lowest_m, highest_m; /* of the rows read so far */
} rw_export;

void rw_write_r16(rw_export *job);
void rw_write_png(rw_export *job);
void rw_write_obj(rw_export *job);
void rw_write_glb(rw_export *job);
