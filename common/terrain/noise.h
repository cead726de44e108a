/* One octave of gradient noise, sampled at the vertices of an endless square grid.
 *
 * A vertex's place in the lattice is a 32.32 fixed-point number that wraps, so it is as precise far
 * from the origin as near it. The rest is float additions and multiplications in a fixed order,
 * which give the same bits on any machine, and in the two functions here. */
#pragma once
#include "base/arena.h"

#include <stdint.h>

typedef struct {
    uint64_t seed;
    uint64_t step;               /* lattice cells from one vertex to the next, 32.32 */
    uint64_t origin_x, origin_z; /* where vertex (0, 0) is in the lattice, 32.32 */
    float amplitude;             /* the noise stays within plus or minus this */
} rw_octave;

/* Takes the seed and the origin from `random`, so that no two octaves' lattices line up. */
rw_octave rw_octave_make(uint64_t *random, double cells_per_vertex, double amplitude);

/* Sums the octaves over `side` by `side` vertices from (x, z), X fastest, into the arena. */
float *rw_noise_square(const rw_octave *octaves, size_t count, int64_t x, int64_t z, size_t side,
                       rw_arena *arena);
/* The same for a side of 2, with no memory. */
void rw_noise_cell(const rw_octave *octaves, size_t count, int64_t x, int64_t z, float sums[4]);
