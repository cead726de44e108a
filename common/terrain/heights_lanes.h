/* Builds land from noise, LANES vertices at a time. Besides what noise.h needs, the file that
 * includes this defines SQUARE, and perhaps CELL, as the names of the functions to make. */
#pragma once
#include "base/assert.h"
#include "terrain/noise.h"

#include <string.h>

/* Rounds a ridge's crest. A sharp one would show the triangles as teeth. */
#define CREST_ROUNDING 0.04F
/* Gullies fade towards a crest, where their direction flips. */
#define CREST_FADE 0.25F
/* Gullies fade out on land that is flatter than this share of the typical slope. */
#define GULLY_SLOPE 0.6F

/* What the octaves so far have made of a vertex, besides its height. */
typedef struct {
    floats warp_x, warp_z;   /* metres */
    floats slope_x, slope_z; /* about 1 on a typical slope */
    floats valley;           /* from 0 on a crest to 1, where finer ridges vanish */
} ground;

INLINE void add_noise(const rw_octave *octave, noise found, floats *height, ground *at) {
    if (octave->role == RW_OCTAVE_WARP_X) {
        at->warp_x += octave->amplitude * found.height;
        return;
    }
    if (octave->role == RW_OCTAVE_WARP_Z) {
        at->warp_z += octave->amplitude * found.height;
        return;
    }
    if (octave->role == RW_OCTAVE_RIDGES) {
        floats sign = found.height / (magnitude(found.height) + CREST_ROUNDING);
        floats crest = 1 - found.height * sign;
        floats weight = (1 - at->valley) * crest;
        floats turn = -4 * weight * found.height / (magnitude(found.height) + CREST_FADE);
        floats below = 1 - weight * crest;
        at->valley = below * below;
        found = (noise){2 * weight * crest, found.slope_x * turn, found.slope_z * turn};
    }
    *height += octave->amplitude * found.height;
    if (octave->steer != 0) {
        at->slope_x += octave->steer * found.slope_x;
        at->slope_z += octave->steer * found.slope_z;
    }
}

/* Gullies run down the slope. Their own sides steer the next octave's, which so branch off them. */
INLINE noise gullies_at(const rw_octave *octave, place x, place z, const ground *at) {
    floats steepness = at->slope_x * at->slope_x + at->slope_z * at->slope_z;
    floats unit = 1 / root(steepness + 0.01F);
    floats depth = steepness / (steepness + GULLY_SLOPE * GULLY_SLOPE);
    noise waves = waves_at(octave, x, z, at->slope_z * unit, -at->slope_x * unit);
    return (noise){waves.height * depth, waves.slope_x * depth, waves.slope_z * depth};
}

/* The general way, which shares no work between vertices. */
INLINE void add_octave_at(const rw_octave *octave, place x, place z, floats *height, ground *at) {
    if (octave->cells_per_warp_m != 0) {
        x = moved(x, at->warp_x * octave->cells_per_warp_m);
        z = moved(z, at->warp_z * octave->cells_per_warp_m);
    }
    if (octave->role == RW_OCTAVE_GULLIES)
        add_noise(octave, gullies_at(octave, x, z, at), height, at);
    else
        add_noise(octave, noise_at(octave, x, z, octave->steer != 0), height, at);
}

INLINE words lane_numbers(void) {
    words numbers = {0};
    for (uint32_t i = 0; i < LANES; i++)
        numbers[i] = i;
    return numbers;
}

INLINE floats spread(float x) {
    return x - (floats){0};
}

INLINE void store_samples(const rw_heights *heights, floats height, uint16_t *to, size_t count) {
    typedef uint16_t samples __attribute__((vector_size(2 * LANES)));
    ints whole = __builtin_convertvector(height + heights->floor, ints);
    samples narrow = __builtin_convertvector(whole, samples);
    if (count >= LANES)
        memcpy(to, &narrow, sizeof narrow);
    else
        for (size_t i = 0; i < count; i++)
            to[i] = narrow[i];
}

#ifdef CELL
TARGET void CELL(const rw_heights *heights, int64_t x, int64_t z, uint16_t samples[4]) {
    for (uint32_t first = 0; first < 4; first += LANES) {
        words corners = lane_numbers() + first;
        floats height = {0};
        ground at = {0};
        for (const rw_octave *o = heights->octaves; o < heights->octaves + heights->count; o++)
            add_octave_at(o, place_of(o->origin_x, o->step, x, corners & 1),
                          place_of(o->origin_z, o->step, z, corners >> 1), &height, &at);
        store_samples(heights, height, samples + first, 4 - first);
    }
}
#endif

/* Where each row of vertices is in one octave's lattice. Every column shares them. */
typedef struct {
    uint32_t *cells;
    float *along, *weights[4];
} rows;

/* LANES columns of the square, from top to bottom. */
typedef struct {
    size_t length;
    floats *heights;
    ground *grounds;
} strip;

/* The fast way, for an octave that is not warped and needs no slopes. Going down a strip, the four
 * blended lattice rows stay in registers, and one is replaced at each new cell. */
INLINE void walk_down(const rw_octave *octave, place x, rows z, strip down, bool hills) {
    weights on_x = across(height_weights(x.along));
    float amplitude = octave->amplitude;
    lines near = {0};
    words block = {0};
    uint32_t next = z.cells[0] - 1; /* the lattice row that `near` would take in next */
    for (size_t j = 0; j < down.length; j++) {
        uint32_t cell = z.cells[j];
        if (__builtin_expect(next != cell + 4, 0)) {
            if (next - cell > 4) {
                next = cell;
                block = block_at(octave, x.cell, next + (words){0}) >> (next & 3) * 8;
            }
            while (next != cell + 4) {
                near = (lines){{near.of[1], near.of[2], near.of[3], blend_x(block, &on_x) - 1}};
                block = ++next & 3 ? block >> 8 : block_at(octave, x.cell, next + (words){0});
            }
        }
        floats height =
            blend_z(near, (weights){{spread(z.weights[0][j]), spread(z.weights[1][j]),
                                     spread(z.weights[2][j]), spread(z.weights[3][j])}});
        if (hills)
            down.heights[j] += amplitude * height;
        else
            add_noise(octave, (noise){.height = height}, &down.heights[j], &down.grounds[j]);
    }
}

static TARGET void add_octave(const rw_octave *octave, int64_t first_x, rows z, strip down) {
    place x = place_of(octave->origin_x, octave->step, first_x, lane_numbers());
    if (octave->cells_per_warp_m != 0 || octave->steer != 0 || octave->role == RW_OCTAVE_GULLIES) {
        for (size_t j = 0; j < down.length; j++) {
            place row = {z.cells[j] + (words){0}, spread(z.along[j])};
            add_octave_at(octave, x, row, &down.heights[j], &down.grounds[j]);
        }
    } else if (octave->role == RW_OCTAVE_HILLS) {
        walk_down(octave, x, z, down, true);
    } else {
        walk_down(octave, x, z, down, false);
    }
}

/* An arena aligns for ordinary types only. */
static void *new_vectors(rw_arena *arena, size_t bytes) {
    char *memory = rw_arena_alloc(arena, 1, bytes + sizeof(floats));
    return memory + -(uintptr_t)memory % sizeof(floats);
}

static TARGET rows new_rows(const rw_octave *octave, int64_t first, size_t count, rw_arena *arena) {
    size_t padded = (count + LANES - 1) / LANES * LANES;
    float *columns = RW_ARENA_NEW(arena, float, 5 * padded);
    rows z = {RW_ARENA_NEW(arena, uint32_t, padded),
              columns,
              {columns + padded, columns + 2 * padded, columns + 3 * padded, columns + 4 * padded}};
    for (size_t j = 0; j < count; j += LANES) {
        place at = place_of(octave->origin_z, octave->step, first + (int64_t)j, lane_numbers());
        weights on_z = height_weights(at.along);
        memcpy(&z.cells[j], &at.cell, sizeof(words));
        memcpy(&z.along[j], &at.along, sizeof(floats));
        for (size_t k = 0; k < 4; k++)
            memcpy(&z.weights[k][j], &on_z.of[k], sizeof(floats));
    }
    return z;
}

TARGET uint16_t *SQUARE(const rw_heights *heights, int64_t x, int64_t z, size_t side,
                        rw_arena *arena) {
    rows tables[RW_OCTAVES_MAX];
    for (size_t i = 0; i < heights->count; i++)
        tables[i] = new_rows(&heights->octaves[i], z, side, arena);

    size_t ground_bytes = heights->plain ? 0 : side * sizeof(ground);
    strip down = {side, new_vectors(arena, side * sizeof(floats)),
                  new_vectors(arena, ground_bytes)};
    uint16_t *samples = RW_ARENA_NEW(arena, uint16_t, side * side);
    for (size_t first = 0; first < side; first += LANES) {
        for (size_t i = 0; i < heights->count; i++)
            add_octave(&heights->octaves[i], x + (int64_t)first, tables[i], down);
        for (size_t j = 0; j < side; j++) {
            store_samples(heights, down.heights[j], &samples[j * side + first], side - first);
            down.heights[j] = (floats){0};
        }
        memset(down.grounds, 0, ground_bytes);
    }
    return samples;
}
