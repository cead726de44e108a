#include "links/chunks.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/map.h"
#include "base/memory.h"
#include "wire/wire.h"

#include <sys/queue.h>

/* A worker that takes longer is passed over for another. */
#define PATIENCE_US (2 * RW_SECOND)

struct rw_cached_chunk {
    uint64_t key;
    size_t wants;
    rw_call call;
    int64_t asked_us;
    rw_buffer data;
    TAILQ_ENTRY(rw_cached_chunk) unwanted;
};

struct rw_chunks {
    rw_env *env;
    rw_map by_key;
    TAILQ_HEAD(, rw_cached_chunk) unwanted; /* oldest first */
    size_t unwanted_bytes, pending;
};

rw_chunks *rw_chunks_create(rw_env *env) {
    rw_chunks *chunks = RW_NEW(rw_chunks);
    chunks->env = env;
    TAILQ_INIT(&chunks->unwanted);
    return chunks;
}

static void forget(rw_chunks *chunks, rw_cached_chunk *chunk) {
    rw_map_remove(&chunks->by_key, chunk->key);
    rw_buffer_free(&chunk->data);
    free(chunk);
}

static void unlist(rw_chunks *chunks, rw_cached_chunk *chunk) {
    TAILQ_REMOVE(&chunks->unwanted, chunk, unwanted);
    chunks->unwanted_bytes -= sizeof *chunk + chunk->data.length;
}

static void trim(rw_chunks *chunks, size_t bytes_max) {
    rw_cached_chunk *oldest = TAILQ_FIRST(&chunks->unwanted);
    while (oldest && chunks->unwanted_bytes > bytes_max) {
        rw_cached_chunk *next = TAILQ_NEXT(oldest, unwanted);
        unlist(chunks, oldest);
        forget(chunks, oldest);
        oldest = next;
    }
}

void rw_chunks_destroy(rw_chunks **chunks) {
    trim(*chunks, 0);
    RW_ASSERT((*chunks)->by_key.count == 0);
    rw_map_free(&(*chunks)->by_key);
    free(*chunks);
    *chunks = NULL;
}

static void answered(void *user, uint64_t key, rw_peer from, rw_bytes payload) {
    rw_chunks *chunks = user;
    rw_env *env = chunks->env;
    rw_cached_chunk *chunk = rw_map_get(&chunks->by_key, key);
    chunk->call = 0;
    chunks->pending--;
    rw_histogram_add(&env->counts.chunk_latency_us, env->port->now_us - chunk->asked_us);
    const RwBus__ChunkAnswer *answer =
        rw_wire_decode(&rw_bus__chunk_answer__descriptor, payload, &env->scratch);
    if (answer && !*answer->error)
        rw_buffer_append(&chunk->data, answer->data.data, answer->data.len);
    else
        RW_LOG_ERROR("chunk_refused", RW_ID("peer", from),
                     RW_TEXT("reason", answer ? answer->error : "the answer is malformed"));
    rw_arena_reset(&env->scratch);
}

static const rw_call_type terrain_call = {RW_SERVICE_TERRAIN_GEN, RW_ROUTE_LEAST_BUSY,
                                          .answered = answered};

static rw_cached_chunk *ask(rw_chunks *chunks, const rw_terrain *terrain, int64_t x, int64_t z,
                            uint64_t key) {
    rw_env *env = chunks->env;
    rw_cached_chunk *chunk = RW_NEW(rw_cached_chunk);
    *chunk = (rw_cached_chunk){.key = key, .asked_us = env->port->now_us};
    rw_map_put(&chunks->by_key, key, chunk);
    RwBus__ChunkRequest request = RW_BUS__CHUNK_REQUEST__INIT;
    request.settings = (RwBus__TerrainSettings *)rw_terrain_settings(terrain);
    request.x = x;
    request.z = z;
    rw_call_def def = {
        &terrain_call,   &request.base,  .deadline_us = chunk->asked_us + PATIENCE_US,
        .affinity = key, .user = chunks, .tag = key};
    chunk->call = rw_call_start(env->calls, &def);
    chunks->pending += chunk->call != 0;
    env->counts.chunks_asked++;
    return chunk;
}

rw_cached_chunk *rw_chunks_want(rw_chunks *chunks, const rw_terrain *terrain, int64_t x,
                                int64_t z) {
    const uint64_t parts[] = {rw_terrain_hash(terrain), (uint64_t)x, (uint64_t)z};
    uint64_t key = rw_bytes_hash((rw_bytes){(const uint8_t *)parts, sizeof parts}) | 1;
    rw_cached_chunk *chunk = rw_map_get(&chunks->by_key, key);
    if (chunk && !chunk->wants)
        unlist(chunks, chunk);
    if (chunk)
        chunks->env->counts.chunks_shared++;
    else
        chunk = ask(chunks, terrain, x, z, key);
    chunk->wants++;
    return chunk;
}

void rw_chunks_drop(rw_chunks *chunks, rw_cached_chunk **dropped) {
    rw_cached_chunk *chunk = *dropped;
    *dropped = NULL;
    if (!chunk || --chunk->wants)
        return;
    if (!chunk->data.length) {
        chunks->pending -= chunk->call != 0;
        rw_call_cancel(chunks->env->calls, &chunk->call);
        forget(chunks, chunk);
        return;
    }
    TAILQ_INSERT_TAIL(&chunks->unwanted, chunk, unwanted);
    chunks->unwanted_bytes += sizeof *chunk + chunk->data.length;
    trim(chunks, RW_CHUNK_CACHE_BYTES);
}

rw_bytes rw_chunks_data(const rw_cached_chunk *chunk) {
    return rw_buffer_bytes(&chunk->data);
}

size_t rw_chunks_pending(const rw_chunks *chunks) {
    return chunks->pending;
}
