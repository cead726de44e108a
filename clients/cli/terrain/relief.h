/* A shaded picture of terrain from above: X runs to the right, and Z down. */
#pragma once
#include "output.h"
#include "region.h"

typedef struct {
    const rw_terrain *terrain;
    double x, z; /* the top left corner, in metres */
    double pixel_m;
    size_t width, height;
    /* Drawing fills these in. */
    double lowest_m, highest_m;
    size_t prop_count;
    bool props_left_out; /* the area has too many chunks to make them all */
} rw_relief;

/* Writes a PNG. The land's time for each pixel is bounded, whatever the area. */
void rw_relief_draw(rw_relief *map, rw_output *output);
