/* Turns settings into a list of octaves. Powers are taken by multiplying, because pow() differs
 * between C libraries. */
#include "terrain/heights.h"

#include "base/assert.h"
#include "base/random.h"
#include "terrain/chunk.h"

#include <math.h>

/* The noise blends four lattice points along each axis, so a hill is two cells wide. */
#define CELLS_PER_SCALE 2
/* The warp bends the broad shapes alone. It would stretch finer ones into streaks. */
#define WARPED_OCTAVES 3
/* Gullies follow the broad slopes alone. Finer ones would turn them at every step. */
#define STEERING_OCTAVES 2
/* A gully's depth, as a share of what a typical slope climbs across its width. */
#define GULLY_DEPTH 0.3

typedef struct {
    rw_octave_role role;
    uint32_t octaves;
    double cells_per_m, lacunarity, gain;
    double amplitude; /* of all the octaves together */
} layer;

static double first_amplitude(const layer *of) {
    double total = 0;
    for (uint32_t i = 0; i < of->octaves; i++)
        total = total * of->gain + 1;
    return of->amplitude / total;
}

/* Roughly the typical slope of the first octave, in amplitude per metre. */
static double slope_of(const layer *of) {
    return first_amplitude(of) * of->cells_per_m * (of->role == RW_OCTAVE_RIDGES ? 2 : 0.7);
}

/* A layer has random numbers of its own, so that turning one on leaves the others in place. Each
 * octave has an origin of its own, so that no two lattices line up. */
static void add_layer(rw_heights *heights, const RwBus__TerrainSettings *settings, const layer *of,
                      double unit, double steer) {
    if (of->amplitude == 0)
        return;
    uint64_t random = rw_mix((uint64_t)settings->seed) + of->role;
    bool warped =
        settings->warp > 0 && (of->role == RW_OCTAVE_HILLS || of->role == RW_OCTAVE_RIDGES);
    double cells_per_m = of->cells_per_m;
    double amplitude = first_amplitude(of);
    for (uint32_t i = 0; i < of->octaves; i++) {
        rw_octave *octave = &heights->octaves[heights->count++];
        *octave = (rw_octave){
            .role = of->role,
            .step = (uint64_t)(fmod(cells_per_m * settings->cell_size, 0x1p32) * 0x1p32),
            .amplitude = (float)(amplitude * unit),
            .cells_per_warp_m = warped && i < WARPED_OCTAVES ? (float)cells_per_m : 0,
            .steer = i < STEERING_OCTAVES ? (float)(amplitude * cells_per_m * steer) : 0};
        octave->seed = (uint32_t)rw_random(&random);
        octave->origin_x = rw_random(&random);
        octave->origin_z = rw_random(&random);
        heights->plain &= of->role == RW_OCTAVE_HILLS;
        cells_per_m *= of->lacunarity;
        amplitude *= of->gain;
    }
}

void rw_heights_init(rw_heights *heights, const RwBus__TerrainSettings *settings) {
    layer warp = {.octaves = RW_WARP_OCTAVES,
                  .cells_per_m = CELLS_PER_SCALE / settings->warp_scale,
                  .lacunarity = 2,
                  .gain = 0.35,
                  .amplitude = settings->warp};
    layer hills = {.role = RW_OCTAVE_HILLS,
                   .octaves = settings->octaves,
                   .cells_per_m = CELLS_PER_SCALE / settings->noise_scale,
                   .lacunarity = settings->lacunarity,
                   .gain = settings->gain,
                   .amplitude = 1 - settings->ridges};
    layer ridges = {.role = RW_OCTAVE_RIDGES,
                    .octaves = settings->ridge_octaves,
                    .cells_per_m = CELLS_PER_SCALE / settings->ridge_scale,
                    .lacunarity = settings->lacunarity,
                    .gain = settings->gain,
                    .amplitude = settings->ridges};
    double slope = slope_of(&hills) + slope_of(&ridges);
    double depth = RW_MIN(GULLY_DEPTH * slope * settings->erosion_scale, 0.5);
    layer gullies = {.role = RW_OCTAVE_GULLIES,
                     .octaves = RW_GULLY_OCTAVES,
                     .cells_per_m = 1 / settings->erosion_scale,
                     .lacunarity = 2,
                     .gain = 0.33,
                     .amplitude = settings->erosion * depth};

    /* The amplitudes add up to the range of a sample, so no peak is ever cut off. */
    double unit = RW_STEPS_PER_SCALE / (1 + gullies.amplitude);
    double steer = gullies.amplitude > 0 ? 1 / slope : 0;
    *heights = (rw_heights){.floor = (float)(RW_CHUNK_SAMPLE_ZERO + 0.5 - ridges.amplitude * unit),
                            .plain = true};
    for (warp.role = RW_OCTAVE_WARP_X; warp.role <= RW_OCTAVE_WARP_Z; warp.role++)
        add_layer(heights, settings, &warp, 1, 0);
    add_layer(heights, settings, &hills, unit, steer);
    add_layer(heights, settings, &ridges, unit, steer);
    add_layer(heights, settings, &gullies, unit, steer);
}

size_t rw_heights_paths(const rw_heights_path **paths) {
    static const rw_heights_path all[] = {
        {"scalar", rw_square_scalar, rw_cell_scalar},
#if defined(__x86_64__)
        {"avx2", rw_square_avx2, rw_cell_avx2},
        /* A cell fills four lanes, and wider registers slow some processors' clocks. */
        {"avx512", rw_square_avx512, rw_cell_avx2},
#elif defined(__aarch64__)
        {"neon", rw_square_neon, rw_cell_neon},
#endif
    };
    *paths = all;
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2"))
        return 1;
    if (!__builtin_cpu_supports("avx512f"))
        return 2;
#endif
    return RW_COUNT_OF(all);
}
