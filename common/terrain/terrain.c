#include "terrain/terrain.h"

#include "base/assert.h"
#include "terrain/noise.h"
#include "terrain/settings.h"
#include "wire/wire.h"

#include <math.h>

#define WORLD_EDGE_M 0x1p31
#define STEPS_PER_SCALE 32767 /* samples from height 0 to height_scale */

struct rw_terrain {
    RwBus__TerrainSettings settings;
    uint64_t hash;
    double height_step_m;
    rw_octave octaves[RW_OCTAVES_MAX];
};

/* The amplitudes add up to the range of a sample, so no peak is ever cut off. Powers are taken by
 * multiplying, because pow() differs between C libraries. */
static void make_octaves(rw_terrain *terrain) {
    const RwBus__TerrainSettings *settings = &terrain->settings;
    double total = 0;
    for (uint32_t i = 0; i < settings->octaves; i++)
        total = total * settings->gain + 1;

    uint64_t random = (uint64_t)settings->seed;
    double cells_per_vertex = settings->cell_size / settings->noise_scale;
    double amplitude = STEPS_PER_SCALE / total;
    for (uint32_t i = 0; i < settings->octaves; i++) {
        terrain->octaves[i] = rw_octave_make(&random, cells_per_vertex, amplitude);
        cells_per_vertex *= settings->lacunarity;
        amplitude *= settings->gain;
    }
}

const rw_terrain *rw_terrain_create(const RwBus__TerrainSettings *settings, rw_arena *arena,
                                    const char **why) {
    *why = rw_terrain_settings_check(settings, arena);
    if (*why)
        return NULL;
    rw_terrain *terrain = RW_ARENA_NEW(arena, rw_terrain, 1);
    terrain->settings = *settings;
    terrain->hash = rw_bytes_hash(rw_wire_encode(&settings->base, arena));
    terrain->height_step_m = settings->height_scale / STEPS_PER_SCALE;
    make_octaves(terrain);
    return terrain;
}

const rw_terrain *rw_terrain_read(const rw_yaml *map, const char *const *other_keys,
                                  rw_arena *arena, rw_problems *problems) {
    RwBus__TerrainSettings settings = rw_terrain_defaults();
    if (!rw_terrain_settings_read(map, other_keys, &settings, arena, problems))
        return NULL;
    const char *why;
    const rw_terrain *terrain = rw_terrain_create(&settings, arena, &why);
    RW_ASSERT(terrain != NULL);
    return terrain;
}

const RwBus__TerrainSettings *rw_terrain_settings(const rw_terrain *terrain) {
    return &terrain->settings;
}

uint64_t rw_terrain_hash(const rw_terrain *terrain) {
    return terrain->hash;
}

double rw_terrain_chunk_m(const rw_terrain *terrain) {
    return (terrain->settings.grid - 1) * terrain->settings.cell_size;
}

bool rw_terrain_has_chunk(const rw_terrain *terrain, int64_t chunk_x, int64_t chunk_z) {
    int64_t last = (int64_t)(WORLD_EDGE_M / rw_terrain_chunk_m(terrain));
    return chunk_x >= -last - 1 && chunk_x <= last && chunk_z >= -last - 1 && chunk_z <= last;
}

static uint16_t sample_of(float noise) {
    return (uint16_t)(noise + (RW_CHUNK_SAMPLE_ZERO + 0.5F));
}

/* In cells. What is beyond the world's edge, or no number, counts as on the edge. */
static double grid_place(const rw_terrain *terrain, double metres) {
    double inside = RW_MIN(RW_MAX(metres, -WORLD_EDGE_M), WORLD_EDGE_M);
    return inside / terrain->settings.cell_size;
}

double rw_terrain_height(const rw_terrain *terrain, double x, double z) {
    double column = grid_place(terrain, x);
    double row = grid_place(terrain, z);
    double i = floor(column);
    double j = floor(row);
    float noise[4];
    rw_noise_cell(terrain->octaves, terrain->settings.octaves, (int64_t)i, (int64_t)j, noise);

    /* Both triangles have the diagonal's two ends, and differ in their third corner. */
    double u = column - i;
    double v = row - j;
    double east = sample_of(noise[1]);
    double south = sample_of(noise[2]);
    double sample;
    if (u + v <= 1) {
        double corner = sample_of(noise[0]);
        sample = corner + (east - corner) * u + (south - corner) * v;
    } else {
        double corner = sample_of(noise[3]);
        sample = corner + (south - corner) * (1 - u) + (east - corner) * (1 - v);
    }
    return (sample - RW_CHUNK_SAMPLE_ZERO) * terrain->height_step_m;
}

rw_chunk rw_terrain_chunk(const rw_terrain *terrain, int64_t chunk_x, int64_t chunk_z,
                          rw_arena *arena) {
    RW_ASSERT(rw_terrain_has_chunk(terrain, chunk_x, chunk_z));
    const RwBus__TerrainSettings *settings = &terrain->settings;
    int64_t cells = settings->grid - 1;
    size_t side = settings->grid + 2;
    const float *noise = rw_noise_square(terrain->octaves, settings->octaves, chunk_x * cells - 1,
                                         chunk_z * cells - 1, side, arena);
    uint16_t *samples = RW_ARENA_NEW(arena, uint16_t, side * side);
    for (size_t i = 0; i < side * side; i++)
        samples[i] = sample_of(noise[i]);
    return (rw_chunk){.x = chunk_x,
                      .z = chunk_z,
                      .grid = settings->grid,
                      .cell_m = settings->cell_size,
                      .height_step_m = terrain->height_step_m,
                      .samples = samples};
}
