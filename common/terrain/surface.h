/* What covers the land: a material for each vertex, and scattered props. See docs/surface.md. */
#pragma once
#include "roomwire/bus/v1/surface.pb-c.h"
#include "terrain/chunk.h"
#include "yaml/yaml.h"

/* The keys of a pack's `terrain` map that rw_surface_read reads. */
#define RW_SURFACE_KEYS "materials", "props", "clearings"

typedef struct rw_surface rw_surface;

/* What a surface needs to know of the land under it. */
typedef struct {
    int64_t seed;
    double height_scale_m, chunk_m;
} rw_surface_land;

/* The settings live in the arena. They are valid unless a problem was reported. */
RwBus__SurfaceSettings *rw_surface_read(const rw_yaml *map, double chunk_m, rw_arena *arena,
                                        rw_problems *problems);
/* Borrows the settings; NULL gives the defaults. It lives in the arena. Returns NULL, and why, if
 * they are invalid. */
const rw_surface *rw_surface_create(const RwBus__SurfaceSettings *settings, rw_surface_land land,
                                    rw_arena *arena, const char **why);
/* With the defaults filled in. A chunk's materials and props' kinds are indices into its lists. */
const RwBus__SurfaceSettings *rw_surface_settings(const rw_surface *surface);
/* Gives a chunk that has its samples its materials and props, in the arena. */
void rw_surface_cover(const rw_surface *surface, rw_chunk *chunk, rw_arena *arena);
