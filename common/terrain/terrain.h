/* Endless terrain. Everything here is a pure function of the settings and a coordinate: it gives
 * the same bytes on every machine. See docs/terrain.md. */
#pragma once
#include "base/bytes.h"
#include "roomwire/bus/v1/terrain.pb-c.h"
#include "terrain/chunk.h"
#include "terrain/surface.h"
#include "yaml/yaml.h"

typedef struct rw_terrain rw_terrain;

/* Reads the generator's keys from a pack's `terrain` map, and reports any key that is neither its
 * own nor among `other_keys`, which ends with NULL. It lives in the arena. NULL after a problem. */
const rw_terrain *rw_terrain_read(const rw_yaml *map, const char *const *other_keys,
                                  rw_arena *arena, rw_problems *problems);
/* The same from a request's settings, whose `surface` it borrows. Returns NULL, and why in the
 * arena, if they are invalid. */
const rw_terrain *rw_terrain_create(const RwBus__TerrainSettings *settings, rw_arena *arena,
                                    const char **why);
/* What a pack gets for the keys that it leaves out. */
RwBus__TerrainSettings rw_terrain_defaults(void);

/* The settings, as a ChunkRequest carries them. Borrowed from the terrain. */
const RwBus__TerrainSettings *rw_terrain_settings(const rw_terrain *terrain);
const rw_surface *rw_terrain_surface(const rw_terrain *terrain);
/* Equal for equal settings. */
uint64_t rw_terrain_hash(const rw_terrain *terrain);
/* The side of a chunk. Chunk x covers [x * side, (x + 1) * side). */
double rw_terrain_chunk_m(const rw_terrain *terrain);
/* False for a chunk that lies wholly beyond 2^31 m from the origin. */
bool rw_terrain_has_chunk(const rw_terrain *terrain, int64_t chunk_x, int64_t chunk_z);
/* The height of the triangles that a client builds from the chunk, within 2^31 m of the origin. */
double rw_terrain_height(const rw_terrain *terrain, double x, double z);
/* Of all layers together. The time that a height takes grows with it. */
size_t rw_terrain_octaves(const rw_terrain *terrain);
/* Makes a chunk that the terrain has, in the arena. */
rw_chunk rw_terrain_chunk(const rw_terrain *terrain, int64_t chunk_x, int64_t chunk_z,
                          rw_arena *arena);
