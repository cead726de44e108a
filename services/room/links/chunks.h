/* The chunks that the rooms of one process want. All who want the same chunk share one request and
 * one copy, and those used last are kept for a while. Requests wait here, nearest first, until a
 * worker can take them. Chunks are no part of any room's state. */
#pragma once
#include "links/env.h"
#include "terrain/terrain.h"

enum {
    RW_CHUNK_CACHE_BYTES = 16 << 20,  /* of chunks that nobody wants; the oldest go first */
    RW_CHUNK_UNSENT_BYTES = 64 << 20, /* of those still wanted; past it, no more are asked for */
    RW_CHUNK_RANK_MAX = 128,          /* any higher counts as this */
};

typedef struct rw_cached_chunk rw_cached_chunk;

typedef struct {
    size_t pending; /* wanted, and not here yet */
    size_t queued;  /* those of them that no worker has */
    size_t bytes, workers;
} rw_chunk_levels;

rw_chunks *rw_chunks_create(rw_env *env);
/* Nothing may still be wanted. */
void rw_chunks_destroy(rw_chunks **chunks);

/* Queues a request, unless the chunk is here or on its way. The lowest rank is served first. */
rw_cached_chunk *rw_chunks_want(rw_chunks *chunks, const rw_terrain *terrain, int64_t x, int64_t z,
                                uint32_t rank);
/* Lowers the rank of a chunk that is wanted. A higher one changes nothing. */
void rw_chunks_hurry(rw_chunks *chunks, rw_cached_chunk *chunk, uint32_t rank);
/* Ends one want, and clears *chunk. The last cancels a request that is still out. */
void rw_chunks_drop(rw_chunks *chunks, rw_cached_chunk **chunk);
/* Empty until it has arrived. */
rw_bytes rw_chunks_data(const rw_cached_chunk *chunk);

/* For when the members have changed. It must come before rw_calls_peer, which would hand a lost
 * worker's requests to any other. */
void rw_chunks_members_changed(rw_chunks *chunks);
/* Gives the workers what they can take. Returns when it is next needed, or RW_NEVER. */
int64_t rw_chunks_step(rw_chunks *chunks);

rw_chunk_levels rw_chunks_levels(const rw_chunks *chunks);
/* Logs the load of each worker. */
void rw_chunks_summary(rw_chunks *chunks);
