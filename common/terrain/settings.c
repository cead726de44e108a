#include "terrain/settings.h"

#include "base/assert.h"
#include "terrain/heights.h"

#include <stddef.h>

/* Every setting but the seed, which has no range and would not fit a double. */
typedef struct {
    const char *key;
    size_t offset;
    bool whole; /* a uint32_t, as opposed to a double */
    double fallback, min, max;
} setting;

#define FIELD(name) #name, offsetof(RwBus__TerrainSettings, name)

static const setting table[] = {
    {FIELD(grid), true, 65, RW_CHUNK_GRID_MIN, RW_CHUNK_GRID_MAX},
    {FIELD(cell_size), false, 1, 0.0625, 1024},
    {FIELD(height_scale), false, 32, 0, 65536},
    {FIELD(noise_scale), false, 128, 1, 1048576},
    {FIELD(octaves), true, 5, 1, RW_LAYER_OCTAVES_MAX},
    {FIELD(lacunarity), false, 2, 1, 4},
    {FIELD(gain), false, 0.4, 0, 1},
    {FIELD(ridges), false, 0, 0, 1},
    {FIELD(ridge_scale), false, 256, 1, 1048576},
    {FIELD(ridge_octaves), true, 5, 1, RW_LAYER_OCTAVES_MAX},
    {FIELD(warp), false, 0, 0, 65536},
    {FIELD(warp_scale), false, 128, 1, 1048576},
    {FIELD(erosion), false, 0, 0, 1},
    {FIELD(erosion_scale), false, 48, 1, 1048576},
};

static double get(const RwBus__TerrainSettings *settings, const setting *row) {
    const void *field = (const char *)settings + row->offset;
    return row->whole ? *(const uint32_t *)field : *(const double *)field;
}

static void set(RwBus__TerrainSettings *settings, const setting *row, double value) {
    void *field = (char *)settings + row->offset;
    if (row->whole)
        *(uint32_t *)field = (uint32_t)value;
    else
        *(double *)field = value;
}

RwBus__TerrainSettings rw_terrain_defaults(void) {
    RwBus__TerrainSettings settings = RW_BUS__TERRAIN_SETTINGS__INIT;
    settings.generator = RW_TERRAIN_GENERATOR;
    for (size_t i = 0; i < RW_COUNT_OF(table); i++)
        set(&settings, &table[i], table[i].fallback);
    return settings;
}

static const char *const *all_keys(const char *const *other_keys, rw_arena *arena) {
    static const char *const untabled[] = {"seed", RW_SURFACE_KEYS};
    size_t count = 0;
    while (other_keys[count])
        count++;
    const char **keys =
        RW_ARENA_NEW(arena, const char *, count + RW_COUNT_OF(untabled) + RW_COUNT_OF(table) + 1);
    memcpy(keys, other_keys, count * sizeof *keys);
    for (size_t i = 0; i < RW_COUNT_OF(untabled); i++)
        keys[count++] = untabled[i];
    for (size_t i = 0; i < RW_COUNT_OF(table); i++)
        keys[count++] = table[i].key;
    return keys;
}

static void read_setting(const rw_yaml *node, const setting *row, RwBus__TerrainSettings *settings,
                         rw_problems *problems) {
    int64_t whole;
    double number;
    if (row->whole && rw_yaml_int(node, (int64_t)row->min, (int64_t)row->max, &whole, problems))
        set(settings, row, (double)whole);
    if (!row->whole && rw_yaml_float(node, row->min, row->max, &number, problems))
        set(settings, row, number);
}

bool rw_terrain_settings_read(const rw_yaml *map, const char *const *other_keys,
                              RwBus__TerrainSettings *settings, rw_arena *arena,
                              rw_problems *problems) {
    size_t known = problems->count;
    if (!rw_yaml_keys(map, all_keys(other_keys, arena), problems))
        return false;
    rw_yaml_int(rw_yaml_get(map, "seed"), INT64_MIN, INT64_MAX, &settings->seed, problems);
    for (size_t i = 0; i < RW_COUNT_OF(table); i++)
        read_setting(rw_yaml_get(map, table[i].key), &table[i], settings, problems);
    settings->surface =
        rw_surface_read(map, (settings->grid - 1) * settings->cell_size, arena, problems);
    return problems->count == known;
}

const char *rw_terrain_settings_check(const RwBus__TerrainSettings *settings, rw_arena *arena) {
    if (!settings)
        return "the terrain's settings are missing";
    if (settings->generator != RW_TERRAIN_GENERATOR)
        return rw_arena_format(arena, "generator %u is unknown: this build has generator %d",
                               settings->generator, RW_TERRAIN_GENERATOR);
    /* Ignoring one would make land that differs from what the room stands entities on. */
    if (settings->base.n_unknown_fields)
        return "the terrain has a setting that this build does not know";
    for (const setting *row = table; row < table + RW_COUNT_OF(table); row++) {
        double value = get(settings, row);
        if (!(value >= row->min && value <= row->max))
            return rw_arena_format(arena, "%s must be from %.10g to %.10g, not %.10g", row->key,
                                   row->min, row->max, value);
    }
    return NULL;
}
