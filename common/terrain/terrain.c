#include "terrain/terrain.h"

#include "base/assert.h"
#include "terrain/heights.h"
#include "terrain/settings.h"
#include "wire/wire.h"

#include <math.h>

#define WORLD_EDGE_M 0x1p31

struct rw_terrain {
    RwBus__TerrainSettings settings;
    uint64_t hash;
    double height_step_m;
    rw_heights heights;
    rw_heights_path path;
    const rw_surface *surface;
};

const rw_terrain *rw_terrain_create(const RwBus__TerrainSettings *settings, rw_arena *arena,
                                    const char **why) {
    *why = rw_terrain_settings_check(settings, arena);
    if (*why)
        return NULL;
    rw_terrain *terrain = RW_ARENA_NEW(arena, rw_terrain, 1);
    terrain->settings = *settings;
    terrain->height_step_m = settings->height_scale / RW_STEPS_PER_SCALE;
    rw_heights_init(&terrain->heights, settings);
    const rw_heights_path *paths;
    size_t fastest = rw_heights_paths(&paths) - 1;
    terrain->path = paths[fastest];
    rw_surface_land land = {settings->seed, settings->height_scale, rw_terrain_chunk_m(terrain)};
    terrain->surface = rw_surface_create(settings->surface, land, arena, why);
    if (!terrain->surface)
        return NULL;
    /* A default that is spelled out hashes like one that is left out. */
    RwBus__SurfaceSettings surface = *rw_surface_settings(terrain->surface);
    RwBus__TerrainSettings whole = *settings;
    whole.surface = &surface;
    terrain->hash = rw_bytes_hash(rw_wire_encode(&whole.base, arena));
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

const rw_surface *rw_terrain_surface(const rw_terrain *terrain) {
    return terrain->surface;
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
    uint16_t corners[4];
    terrain->path.cell(&terrain->heights, (int64_t)i, (int64_t)j, corners);

    /* Both triangles have the diagonal's two ends, and differ in their third corner. */
    double u = column - i;
    double v = row - j;
    double east = corners[1];
    double south = corners[2];
    double sample;
    if (u + v <= 1) {
        double corner = corners[0];
        sample = corner + (east - corner) * u + (south - corner) * v;
    } else {
        double corner = corners[3];
        sample = corner + (south - corner) * (1 - u) + (east - corner) * (1 - v);
    }
    return (sample - RW_CHUNK_SAMPLE_ZERO) * terrain->height_step_m;
}

size_t rw_terrain_octaves(const rw_terrain *terrain) {
    return terrain->heights.count;
}

rw_chunk rw_terrain_chunk(const rw_terrain *terrain, int64_t chunk_x, int64_t chunk_z,
                          rw_arena *arena) {
    RW_ASSERT(rw_terrain_has_chunk(terrain, chunk_x, chunk_z));
    const RwBus__TerrainSettings *settings = &terrain->settings;
    int64_t cells = settings->grid - 1;
    rw_chunk chunk = {.x = chunk_x,
                      .z = chunk_z,
                      .grid = settings->grid,
                      .cell_m = settings->cell_size,
                      .height_step_m = terrain->height_step_m,
                      .samples =
                          terrain->path.square(&terrain->heights, chunk_x * cells - 1,
                                               chunk_z * cells - 1, settings->grid + 2, arena)};
    rw_surface_cover(terrain->surface, &chunk, arena);
    return chunk;
}
