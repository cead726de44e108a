/* A surface's settings: their defaults and ranges. Private to this library. */
#pragma once
#include "terrain/surface.h"

enum {
    RW_MATERIALS_MAX = 32,
    RW_PROP_KINDS_MAX = 64,
    RW_CLEARINGS_MAX = 256,
    RW_MEAN_PROPS_MAX = 16384, /* in a chunk, going by the densities */
    RW_M2_PER_HECTARE = 10000,
    RW_SLOPE_MAX = 90,
};

/* Gives the settings the default materials. */
void rw_surface_default_materials(RwBus__SurfaceSettings *settings, double height_scale_m,
                                  rw_arena *arena);
/* Returns NULL, or else what is wrong, which lasts as long as the arena. */
const char *rw_surface_check(const RwBus__SurfaceSettings *settings, double chunk_m,
                             rw_arena *arena);
