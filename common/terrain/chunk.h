/* A chunk of terrain, and the bytes that clients get for it. See docs/terrain.md. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"

enum {
    RW_CHUNK_GRID_MIN = 2,
    RW_CHUNK_GRID_MAX = 1025,
    RW_CHUNK_SAMPLE_ZERO = 32768, /* the sample at height 0 */
};

typedef struct {
    int64_t x, z;
    uint32_t grid; /* vertices along a side, without the apron */
    double cell_m, height_step_m;
    const uint16_t *samples; /* (grid + 2)^2, with the apron, X fastest */
} rw_chunk;

/* The bytes live in the arena. */
rw_bytes rw_chunk_encode(const rw_chunk *chunk, rw_arena *arena);
/* Returns NULL, or else why the bytes are no chunk. The samples are put in the arena. */
const char *rw_chunk_decode(rw_bytes bytes, rw_arena *arena, rw_chunk *chunk);

/* The height of a vertex in metres. `i` and `j` run from -1 to `grid`, both ends being apron. */
double rw_chunk_height(const rw_chunk *chunk, int i, int j);
