/* The shape of the land: a 16-bit sample at every vertex of an endless grid. Private to this
 * library, its tests and its benchmark. */
#pragma once
#include "base/arena.h"
#include "roomwire/bus/v1/terrain.pb-c.h"

#include <stdbool.h>

enum {
    RW_STEPS_PER_SCALE = 32767, /* samples from height 0 to height_scale */
    RW_LAYER_OCTAVES_MAX = 16,
    RW_WARP_OCTAVES = 2,
    RW_GULLY_OCTAVES = 3,
    RW_OCTAVES_MAX = 2 * RW_WARP_OCTAVES + 2 * RW_LAYER_OCTAVES_MAX + RW_GULLY_OCTAVES,
};

/* In the order in which they are applied. */
typedef enum {
    RW_OCTAVE_WARP_X,
    RW_OCTAVE_WARP_Z,
    RW_OCTAVE_HILLS,
    RW_OCTAVE_RIDGES,
    RW_OCTAVE_GULLIES,
} rw_octave_role;

/* A vertex's place in an octave's lattice is a 32.32 fixed-point number that wraps, so it is as
 * precise far from the origin as near it. */
typedef struct {
    rw_octave_role role;
    uint32_t seed;
    uint64_t step;               /* lattice cells from one vertex to the next */
    uint64_t origin_x, origin_z; /* where vertex (0, 0) is in the lattice */
    float amplitude;             /* it adds at most this: metres for a warp, or else samples */
    float cells_per_warp_m;      /* 0 if the warp does not move it */
    float steer;                 /* the weight of its slope in the direction of gullies */
} rw_octave;

typedef struct {
    rw_octave octaves[RW_OCTAVES_MAX];
    size_t count;
    float floor; /* the sample that the octaves add to, and a half for rounding */
    bool plain;  /* there are only hills */
} rw_heights;

/* The settings must be valid. */
void rw_heights_init(rw_heights *heights, const RwBus__TerrainSettings *settings);

/* `side` by `side` samples from vertex (x, z), X fastest, in the arena. */
typedef uint16_t *rw_heights_square(const rw_heights *heights, int64_t x, int64_t z, size_t side,
                                    rw_arena *arena);
/* The same for a side of 2, with no memory. */
typedef void rw_heights_cell(const rw_heights *heights, int64_t x, int64_t z, uint16_t samples[4]);

/* The generator, compiled for one instruction set. Every path gives the same samples. */
typedef struct {
    const char *name;
    rw_heights_square *square;
    rw_heights_cell *cell;
} rw_heights_path;

/* Those that this processor can run, from scalar to the fastest. Returns how many. */
size_t rw_heights_paths(const rw_heights_path **paths);

/* For the table of paths. Each pair is heights_lanes.h, compiled by the file of that name. */
rw_heights_square rw_square_scalar, rw_square_avx2, rw_square_avx512, rw_square_neon;
rw_heights_cell rw_cell_scalar, rw_cell_avx2, rw_cell_neon;
