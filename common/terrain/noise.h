/* Noise at LANES places at once. The file that includes this defines LANES, and TARGET as the
 * attribute that selects an instruction set.
 *
 * The noise is a cubic B-spline through random heights on a square lattice. That curve is close to
 * a Gaussian, the one kernel that is both round and separable. Being round, it has far less grain
 * along the axes than gradient noise. Being separable, it blends along X first and Z second, so the
 * vertices of a column share the first half of the work.
 *
 * Sixteen heights meet in every sample, so two bits each are plenty, and one hash gives a block of
 * four by four: a byte for each row, with the lowest X in the lowest bits.
 *
 * Lanes never mix, and every operation is one that IEEE 754 rounds exactly, in a fixed order. So
 * the bits depend on neither LANES nor the machine. */
#pragma once
#include "terrain/heights.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline)) TARGET

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));

/* Along one axis of a lattice. */
typedef struct {
    words cell;
    floats along; /* from 0 to 1 across the cell */
} place;

/* The shares of four neighbouring lattice points. */
typedef struct {
    floats of[4];
} weights;

/* A height from -1 to 1, and how it changes in one cell. */
typedef struct {
    floats height, slope_x, slope_z;
} noise;

INLINE floats to_floats(words whole) {
    return __builtin_convertvector((ints)whole, floats);
}

INLINE floats magnitude(floats x) {
    return (floats)((words)x & 0x7fffffffU);
}

INLINE floats root(floats x) {
    floats roots = x;
    for (int i = 0; i < LANES; i++)
        roots[i] = sqrtf(x[i]);
    return roots;
}

/* A comparison gives -1 where it holds. */
INLINE ints round_down(floats x) {
    ints whole = __builtin_convertvector(x, ints);
    return whole + (to_floats((words)whole) > x);
}

/* Of the vertices `first + offsets`. The sum is taken in parts, since lanes have 32 bits. */
INLINE place place_of(uint64_t origin, uint64_t step, int64_t first, words offsets) {
    uint64_t at = origin + (uint64_t)first * step;
    words low = (uint32_t)(at & 0xffff) + offsets * (uint32_t)(step & 0xffff);
    words high = ((uint32_t)at >> 16) + offsets * ((uint32_t)step >> 16) + (low >> 16);
    return (place){(uint32_t)(at >> 32) + offsets * (uint32_t)(step >> 32) + (high >> 16),
                   to_floats((high & 0xffff) << 8 | (low & 0xffff) >> 8) * 0x1p-24F};
}

INLINE place moved(place from, floats cells) {
    floats along = from.along + cells;
    words whole = (words)round_down(along);
    return (place){from.cell + whole, along - to_floats(whole)};
}

INLINE weights height_weights(floats t) {
    floats s = 1 - t;
    floats t3 = t * t * t;
    floats s3 = s * s * s;
    return (weights){{s3 * (1.0F / 6), t3 * 0.5F - t * t + 2.0F / 3, s3 * 0.5F - s * s + 2.0F / 3,
                      t3 * (1.0F / 6)}};
}

INLINE weights slope_weights(floats t) {
    floats s = 1 - t;
    return (weights){{s * s * -0.5F, t * (t * 1.5F - 2), s * (2 - s * 1.5F), t * t * 0.5F}};
}

INLINE words scramble(words x) {
    x = (x ^ x >> 16) * 0x85ebca6bU;
    x = (x ^ x >> 13) * 0xc2b2ae35U;
    return x ^ x >> 16;
}

INLINE words row_key(const rw_octave *octave, words z) {
    return scramble(z ^ octave->seed);
}

INLINE words hash_at(words key, words x) {
    return scramble(key + x * 0x9e3779b1U);
}

/* The block that holds lattice row z, but starting at column x, which takes parts of two. */
INLINE words block_at(const rw_octave *octave, words x, words z) {
    words key = row_key(octave, z >> 2);
    words shift = (x & 3) * 2;
    words from_west = (0xffU >> shift) * 0x01010101U;
    return (hash_at(key, x >> 2) >> shift & from_west) |
           (hash_at(key, (x + 4) >> 2) << (8 - shift) & ~from_west);
}

/* For blend_x, which leaves each height where it is in its byte, and takes 0 to 3 as 0 to 2. */
INLINE weights across(weights x) {
    return (weights){{x.of[0] * (2.0F / 3), x.of[1] * (2.0F / 12), x.of[2] * (2.0F / 48),
                      x.of[3] * (2.0F / 192)}};
}

/* Blends the row in the lowest byte. */
INLINE floats blend_x(words row, const weights *x) {
    return (to_floats(row & 3) * x->of[0] + to_floats(row & 12) * x->of[1]) +
           (to_floats(row & 48) * x->of[2] + to_floats(row & 192) * x->of[3]);
}

/* Four neighbouring lattice rows, each blended along X. */
typedef struct {
    floats of[4];
} lines;

INLINE floats blend_z(lines rows, weights z) {
    return (rows.of[0] * z.of[0] + rows.of[1] * z.of[1]) +
           (rows.of[2] * z.of[2] + rows.of[3] * z.of[3]);
}

/* Leaves the slopes 0 unless asked for them. */
INLINE noise noise_at(const rw_octave *octave, place x, place z, bool sloped) {
    words shift = (z.cell & 3) * 8;
    words block = block_at(octave, x.cell, z.cell) >> shift | block_at(octave, x.cell, z.cell + 4)
                                                                  << 8 << (24 - shift);
    weights on_x = across(height_weights(x.along));
    weights on_z = height_weights(z.along);
    lines heights = {{blend_x(block, &on_x) - 1, blend_x(block >> 8, &on_x) - 1,
                      blend_x(block >> 16, &on_x) - 1, blend_x(block >> 24, &on_x) - 1}};
    noise found = {.height = blend_z(heights, on_z)};
    if (sloped) {
        on_x = across(slope_weights(x.along));
        lines slopes = {{blend_x(block, &on_x), blend_x(block >> 8, &on_x),
                         blend_x(block >> 16, &on_x), blend_x(block >> 24, &on_x)}};
        found.slope_x = blend_z(slopes, on_z);
        found.slope_z = blend_z(heights, slope_weights(z.along));
    }
    return found;
}

/* Waves about a cell wide, whose crests run square to the unit vector (side_x, side_z). Each corner
 * of the cell has a wave with a random phase, and the four are blended. A trough is sharp, but the
 * slopes are those of a smooth wave, so that what they steer has no jumps. */
INLINE noise waves_at(const rw_octave *octave, place x, place z, floats side_x, floats side_z) {
    floats east = x.along * x.along * (3 - 2 * x.along);
    floats south = z.along * z.along * (3 - 2 * z.along);
    floats height = {0};
    floats slope = {0};
#pragma GCC unroll 4
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint32_t i = corner & 1;
        uint32_t j = corner >> 1;
        words hash = hash_at(row_key(octave, z.cell + j), x.cell + i);
        floats phase = (x.along - (float)i) * side_x + (z.along - (float)j) * side_z +
                       to_floats(hash >> 8) * 0x1p-24F;
        floats saw = 2 * (phase - to_floats((words)round_down(phase))) - 1;
        floats rise = magnitude(saw);
        floats share = (i ? east : 1 - east) * (j ? south : 1 - south);
        height += share * (rise * (3 - rise) - 1);
        slope += share * (24 * saw * (1 - rise));
    }
    return (noise){height, slope * side_x, slope * side_z};
}
