/* The noise blends along X first and Z second. Blending along X leaves, for each column of vertices
 * and each row of the lattice, a line in Z. All the vertices between two lattice rows share those
 * lines, so a sample costs a few operations on plain arrays, and no hash. */
#include "terrain/noise.h"

#include "base/random.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Pure gradient noise is 0 at every lattice point, which shows as a grid, so each point has a
 * height too. Unit gradients reach 0.71 at most, so the two together stay below 1. */
#define POINT_HEIGHT_MAX 0.25F

/* Evenly spread, and none along an axis. */
static const struct {
    float x, z;
} gradients[16] = {{0.980785F, 0.195090F},   {0.831470F, 0.555570F},   {0.555570F, 0.831470F},
                   {0.195090F, 0.980785F},   {-0.195090F, 0.980785F},  {-0.555570F, 0.831470F},
                   {-0.831470F, 0.555570F},  {-0.980785F, 0.195090F},  {-0.980785F, -0.195090F},
                   {-0.831470F, -0.555570F}, {-0.555570F, -0.831470F}, {-0.195090F, -0.980785F},
                   {0.195090F, -0.980785F},  {0.555570F, -0.831470F},  {0.831470F, -0.555570F},
                   {0.980785F, -0.195090F}};

/* A place along one axis of the lattice. */
typedef struct {
    uint32_t cell;
    float along; /* from 0 to 1 across the cell */
    float blend; /* the share of the cell's far end */
} place;

typedef struct {
    float height, slope_x, slope_z;
} point;

/* Two neighbouring points of a lattice row. */
typedef struct {
    point west, east;
} span;

typedef struct {
    float height, slope_z;
} line;

/* The line of each column, at one row of the lattice. */
typedef struct {
    float *heights, *slopes_z;
} lines;

rw_octave rw_octave_make(uint64_t *random, double cells_per_vertex, double amplitude) {
    rw_octave octave = {.step = (uint64_t)(fmod(cells_per_vertex, 0x1p32) * 0x1p32),
                        .amplitude = (float)amplitude};
    octave.seed = rw_random(random);
    octave.origin_x = rw_random(random);
    octave.origin_z = rw_random(random);
    return octave;
}

/* The blend is cubic. The usual quintic is steeper in mid-cell, which shading shows as a weave. */
static inline place place_of(uint64_t origin, uint64_t step, int64_t vertex) {
    uint64_t at = origin + (uint64_t)vertex * step;
    float t = (float)((uint32_t)at >> 8) * 0x1p-24F;
    return (place){(uint32_t)(at >> 32), t, t * t * (3 - 2 * t)};
}

static inline point point_at(const rw_octave *octave, uint32_t x, uint32_t z) {
    uint64_t hash = rw_mix(((uint64_t)z << 32 | x) ^ octave->seed);
    float height = (float)(int16_t)hash * (POINT_HEIGHT_MAX / 32768);
    return (point){height, gradients[hash >> 60].x, gradients[hash >> 60].z};
}

static inline span span_at(const rw_octave *octave, uint32_t x, uint32_t z) {
    return (span){point_at(octave, x, z), point_at(octave, x + 1, z)};
}

static inline float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

static inline line blend_x(span ends, place x) {
    float west = ends.west.height + ends.west.slope_x * x.along;
    float east = ends.east.height + ends.east.slope_x * (x.along - 1);
    return (line){mix(west, east, x.blend), mix(ends.west.slope_z, ends.east.slope_z, x.blend)};
}

static inline float blend_z(line north, line south, place z) {
    return mix(north.height + north.slope_z * z.along, south.height + south.slope_z * (z.along - 1),
               z.blend);
}

static void fill_lines(const rw_octave *octave, const place *columns, size_t side, uint32_t row,
                       lines out) {
    for (size_t i = 0; i < side;) {
        uint32_t cell = columns[i].cell;
        span ends = span_at(octave, cell, row);
        for (; i < side && columns[i].cell == cell; i++) {
            line blended = blend_x(ends, columns[i]);
            out.heights[i] = blended.height;
            out.slopes_z[i] = blended.slope_z;
        }
    }
}

static void add_row(lines north, lines south, place z, float amplitude, size_t side,
                    float *restrict sums) {
    for (size_t i = 0; i < side; i++)
        sums[i] += amplitude * blend_z((line){north.heights[i], north.slopes_z[i]},
                                       (line){south.heights[i], south.slopes_z[i]}, z);
}

typedef struct {
    int64_t x, z;
    size_t side;
    place *columns;
    lines north, south;
    float *sums;
} square;

static void add_octave(const rw_octave *octave, square *area) {
    size_t side = area->side;
    for (size_t i = 0; i < side; i++)
        area->columns[i] = place_of(octave->origin_x, octave->step, area->x + (int64_t)i);

    uint32_t row = 0;
    for (size_t j = 0; j < side; j++) {
        place z = place_of(octave->origin_z, octave->step, area->z + (int64_t)j);
        if (j == 0 || z.cell != row) {
            lines spare = area->north;
            area->north = area->south;
            area->south = spare;
            if (j == 0 || z.cell != row + 1)
                fill_lines(octave, area->columns, side, z.cell, area->north);
            fill_lines(octave, area->columns, side, z.cell + 1, area->south);
            row = z.cell;
        }
        add_row(area->north, area->south, z, octave->amplitude, side, area->sums + j * side);
    }
}

static lines new_lines(size_t side, rw_arena *arena) {
    return (lines){RW_ARENA_NEW(arena, float, side), RW_ARENA_NEW(arena, float, side)};
}

float *rw_noise_square(const rw_octave *octaves, size_t count, int64_t x, int64_t z, size_t side,
                       rw_arena *arena) {
    square area = {.x = x,
                   .z = z,
                   .side = side,
                   .columns = RW_ARENA_NEW(arena, place, side),
                   .north = new_lines(side, arena),
                   .south = new_lines(side, arena),
                   .sums = RW_ARENA_NEW(arena, float, side *side)};
    for (size_t i = 0; i < count; i++)
        add_octave(&octaves[i], &area);
    return area.sums;
}

/* The lines of two neighbouring columns, which are usually in one cell of the lattice. */
static inline void pair_of_lines(const rw_octave *octave, const place x[2], uint32_t row,
                                 line out[2]) {
    span ends = span_at(octave, x[0].cell, row);
    out[0] = blend_x(ends, x[0]);
    if (x[1].cell != x[0].cell)
        ends = span_at(octave, x[1].cell, row);
    out[1] = blend_x(ends, x[1]);
}

void rw_noise_cell(const rw_octave *octaves, size_t count, int64_t x, int64_t z, float sums[4]) {
    memset(sums, 0, 4 * sizeof *sums);
    for (const rw_octave *octave = octaves; octave < octaves + count; octave++) {
        place columns[2] = {place_of(octave->origin_x, octave->step, x),
                            place_of(octave->origin_x, octave->step, x + 1)};
        place rows[2] = {place_of(octave->origin_z, octave->step, z),
                         place_of(octave->origin_z, octave->step, z + 1)};
        line north[2];
        line south[2];
        for (size_t j = 0; j < 2; j++) {
            if (j == 0 || rows[1].cell != rows[0].cell) {
                pair_of_lines(octave, columns, rows[j].cell, north);
                pair_of_lines(octave, columns, rows[j].cell + 1, south);
            }
            for (size_t i = 0; i < 2; i++)
                sums[2 * j + i] += octave->amplitude * blend_z(north[i], south[i], rows[j]);
        }
    }
}
