/* A chunk of terrain, and the bytes that clients get for it. See docs/chunks.md. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"

enum {
    RW_CHUNK_GRID_MIN = 2,
    RW_CHUNK_GRID_MAX = 1025,
    RW_CHUNK_SAMPLE_ZERO = 32768, /* the sample at height 0 */
    RW_CHUNK_PROPS_MAX = 65536,
    RW_PROP_STEPS_PER_SIDE = 65536,
    RW_PROP_STEPS_PER_SIZE = 256,
    RW_PROP_STEPS_PER_TURN = 256,
};

/* A tree, a rock or the like, in the steps above. rw_chunk_prop gives it in metres. */
typedef struct {
    uint16_t x, z; /* from the chunk's corner */
    uint16_t size;
    uint8_t yaw, kind;
} rw_prop;

typedef struct {
    double x, y, z; /* in the world, on the triangles */
    double size;    /* what to scale its model by */
    double yaw;     /* radians: 0 faces +X, and a quarter turn faces +Z */
} rw_prop_pose;

typedef struct {
    int64_t x, z;
    uint32_t grid; /* vertices along a side, without the apron */
    double cell_m, height_step_m;
    const uint16_t *samples;  /* (grid + 2)^2, with the apron, X fastest */
    const uint8_t *materials; /* grid^2, with no apron, X fastest */
    const rw_prop *props;
    size_t prop_count;
} rw_chunk;

/* The bytes live in the arena. */
rw_bytes rw_chunk_encode(const rw_chunk *chunk, rw_arena *arena);
/* Returns NULL, or else why the bytes are no chunk. Its arrays are put in the arena. */
const char *rw_chunk_decode(rw_bytes bytes, rw_arena *arena, rw_chunk *chunk);

/* The height of a vertex in metres. `i` and `j` run from -1 to `grid`, both ends being apron. */
double rw_chunk_height(const rw_chunk *chunk, int i, int j);
/* The height of the triangles, so many cells from the corner: from 0 to `grid - 1`. */
double rw_chunk_surface(const rw_chunk *chunk, double column, double row);
rw_prop_pose rw_chunk_prop(const rw_chunk *chunk, const rw_prop *prop);
