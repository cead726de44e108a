/* The generator's settings: their keys, defaults and ranges. Private to this library. */
#pragma once
#include "terrain/terrain.h"

enum {
    RW_TERRAIN_GENERATOR = 1
};

/* Overwrites the settings that the map gives. False after a problem. */
bool rw_terrain_settings_read(const rw_yaml *map, const char *const *other_keys,
                              RwBus__TerrainSettings *settings, rw_arena *arena,
                              rw_problems *problems);
/* Returns NULL, or else what is wrong, which lasts as long as the arena. */
const char *rw_terrain_settings_check(const RwBus__TerrainSettings *settings, rw_arena *arena);
