/* The chunks that the rooms of one process want. All who want the same chunk share one request and
 * one copy, and those used last are kept for a while. Chunks are no part of any room's state. */
#pragma once
#include "links/env.h"
#include "terrain/terrain.h"

enum {
    RW_CHUNK_CACHE_BYTES = 16 << 20 /* of chunks that nobody wants; the oldest go first */
};

typedef struct rw_cached_chunk rw_cached_chunk;

rw_chunks *rw_chunks_create(rw_env *env);
/* Nothing may still be wanted. */
void rw_chunks_destroy(rw_chunks **chunks);

/* Asks a worker for the chunk, unless it is here or on its way. */
rw_cached_chunk *rw_chunks_want(rw_chunks *chunks, const rw_terrain *terrain, int64_t x, int64_t z);
/* Ends one want, and clears *chunk. The last cancels a request that is still out. */
void rw_chunks_drop(rw_chunks *chunks, rw_cached_chunk **chunk);
/* Empty until it has arrived. */
rw_bytes rw_chunks_data(const rw_cached_chunk *chunk);
size_t rw_chunks_pending(const rw_chunks *chunks);
