#include "links/chunks.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/map.h"
#include "base/memory.h"
#include "links/workers.h"
#include "wire/wire.h"

#include <sys/queue.h>

/* A request that a worker may have dropped is repeated this long after its patience ends. */
#define REMINDER_US (4 * RW_SECOND)
/* Before a chunk that was refused is asked for again: during an update, another may make it. */
#define REFUSED_PAUSE_US (2 * RW_SECOND)

/* A copy of one terrain's settings, since a request may outlive the pack that first made it. */
typedef struct {
    uint64_t key;
    size_t chunks;
    RwBus__TerrainSettings *settings;
    rw_arena arena;
} land;

typedef enum {
    QUEUED,
    ASKED,
    REFUSED,
    UNSENT, /* here, and wanted */
    SPARE,  /* here, and not wanted */
    STATE_COUNT,
} chunk_state;

struct rw_cached_chunk {
    uint64_t key;
    land *land;
    int64_t x, z;
    size_t wants;
    chunk_state state;
    uint32_t rank;
    rw_call call;
    rw_peer worker, refuser;
    int64_t wanted_us, entered_us; /* first; its present state */
    int64_t first_sent_us;         /* of the present call */
    rw_buffer data;
    TAILQ_ENTRY(rw_cached_chunk) link;
};

typedef TAILQ_HEAD(, rw_cached_chunk) chunk_list; /* oldest first */

struct rw_chunks {
    rw_env *env;
    rw_map by_key, lands;
    rw_workers workers;
    chunk_list queued[RW_CHUNK_RANK_MAX + 1];
    struct {
        chunk_list list; /* unused for QUEUED */
        size_t count, bytes;
    } in[STATE_COUNT];
    bool unserved; /* it has been logged that there is no worker */
};

static chunk_list *list_of(rw_chunks *chunks, const rw_cached_chunk *chunk) {
    return chunk->state == QUEUED ? &chunks->queued[chunk->rank] : &chunks->in[chunk->state].list;
}

static void enter(rw_chunks *chunks, rw_cached_chunk *chunk, chunk_state state) {
    chunk->state = state;
    chunk->entered_us = chunks->env->port->now_us;
    chunk_list *list = list_of(chunks, chunk);
    TAILQ_INSERT_TAIL(list, chunk, link);
    chunks->in[state].count++;
    chunks->in[state].bytes += sizeof *chunk + chunk->data.capacity;
}

static void leave(rw_chunks *chunks, rw_cached_chunk *chunk) {
    chunk_list *list = list_of(chunks, chunk);
    TAILQ_REMOVE(list, chunk, link);
    chunks->in[chunk->state].count--;
    chunks->in[chunk->state].bytes -= sizeof *chunk + chunk->data.capacity;
    rw_worker *worker = rw_workers_find(&chunks->workers, chunk->worker);
    if (worker)
        worker->pending--;
    chunk->worker = 0;
}

static void become(rw_chunks *chunks, rw_cached_chunk *chunk, chunk_state state) {
    leave(chunks, chunk);
    enter(chunks, chunk, state);
}

static land *hold_land(rw_chunks *chunks, const rw_terrain *terrain) {
    uint64_t key = rw_terrain_hash(terrain) | 1;
    land *held = rw_map_get(&chunks->lands, key);
    if (!held) {
        held = RW_NEW(land);
        held->key = key;
        rw_bytes encoded = rw_wire_encode(&rw_terrain_settings(terrain)->base, &held->arena);
        held->settings =
            rw_wire_decode(&rw_bus__terrain_settings__descriptor, encoded, &held->arena);
        rw_map_put(&chunks->lands, key, held);
    }
    held->chunks++;
    return held;
}

static void forget(rw_chunks *chunks, rw_cached_chunk *chunk) {
    leave(chunks, chunk);
    rw_map_remove(&chunks->by_key, chunk->key);
    if (!--chunk->land->chunks) {
        rw_map_remove(&chunks->lands, chunk->land->key);
        rw_arena_free(&chunk->land->arena);
        free(chunk->land);
    }
    rw_buffer_free(&chunk->data);
    free(chunk);
}

static void trim(rw_chunks *chunks, size_t bytes_max) {
    rw_cached_chunk *oldest = TAILQ_FIRST(&chunks->in[SPARE].list);
    while (oldest && chunks->in[SPARE].bytes > bytes_max) {
        rw_cached_chunk *next = TAILQ_NEXT(oldest, link);
        forget(chunks, oldest);
        oldest = next;
    }
}

rw_chunks *rw_chunks_create(rw_env *env) {
    rw_chunks *chunks = RW_NEW(rw_chunks);
    chunks->env = env;
    for (size_t rank = 0; rank <= RW_CHUNK_RANK_MAX; rank++)
        TAILQ_INIT(&chunks->queued[rank]);
    for (size_t state = 0; state < STATE_COUNT; state++)
        TAILQ_INIT(&chunks->in[state].list);
    rw_workers_refresh(&chunks->workers, env->port);
    return chunks;
}

void rw_chunks_destroy(rw_chunks **chunks) {
    trim(*chunks, 0);
    RW_ASSERT((*chunks)->by_key.count == 0);
    rw_map_free(&(*chunks)->by_key);
    rw_map_free(&(*chunks)->lands);
    RW_FREE((*chunks)->workers);
    free(*chunks);
    *chunks = NULL;
}

rw_cached_chunk *rw_chunks_want(rw_chunks *chunks, const rw_terrain *terrain, int64_t x, int64_t z,
                                uint32_t rank) {
    rw_env *env = chunks->env;
    const uint64_t parts[] = {rw_terrain_hash(terrain), (uint64_t)x, (uint64_t)z};
    uint64_t key = rw_bytes_hash((rw_bytes){(const uint8_t *)parts, sizeof parts}) | 1;
    rw_cached_chunk *chunk = rw_map_get(&chunks->by_key, key);
    if (chunk) {
        env->counts.chunks_shared++;
        rw_chunks_hurry(chunks, chunk, rank);
        if (chunk->state == SPARE)
            become(chunks, chunk, UNSENT);
    } else {
        env->counts.chunks_asked++;
        chunk = RW_NEW(rw_cached_chunk);
        *chunk = (rw_cached_chunk){.key = key,
                                   .land = hold_land(chunks, terrain),
                                   .x = x,
                                   .z = z,
                                   .rank = RW_MIN(rank, RW_CHUNK_RANK_MAX),
                                   .wanted_us = env->port->now_us};
        rw_map_put(&chunks->by_key, key, chunk);
        enter(chunks, chunk, QUEUED);
    }
    chunk->wants++;
    return chunk;
}

void rw_chunks_hurry(rw_chunks *chunks, rw_cached_chunk *chunk, uint32_t rank) {
    bool moves = chunk->state == QUEUED && rank < chunk->rank;
    if (moves)
        leave(chunks, chunk);
    chunk->rank = RW_MIN(chunk->rank, rank);
    if (moves)
        enter(chunks, chunk, QUEUED);
}

void rw_chunks_drop(rw_chunks *chunks, rw_cached_chunk **dropped) {
    rw_cached_chunk *chunk = *dropped;
    *dropped = NULL;
    if (!chunk || --chunk->wants)
        return;
    if (chunk->state == UNSENT) {
        become(chunks, chunk, SPARE);
        trim(chunks, RW_CHUNK_CACHE_BYTES);
        return;
    }
    chunks->env->counts.chunks_cancelled++;
    rw_call_cancel(chunks->env->calls, &chunk->call);
    forget(chunks, chunk);
}

rw_bytes rw_chunks_data(const rw_cached_chunk *chunk) {
    return rw_buffer_bytes(&chunk->data);
}

static void refused(rw_chunks *chunks, rw_cached_chunk *chunk, rw_peer by, const char *reason) {
    if (!chunk->refuser)
        RW_LOG_ERROR("chunk_refused", RW_ID("peer", by), RW_TEXT("reason", reason));
    chunk->refuser = by;
    become(chunks, chunk, REFUSED);
}

/* The answer may be from a worker that the request has since been taken from. */
static void answered(void *user, uint64_t key, rw_peer from, rw_bytes payload) {
    rw_chunks *chunks = user;
    rw_env *env = chunks->env;
    rw_cached_chunk *chunk = rw_map_get(&chunks->by_key, key);
    chunk->call = 0;
    rw_worker *worker = rw_workers_find(&chunks->workers, from);
    if (worker)
        rw_worker_delivered(worker,
                            from == chunk->worker ? chunk->entered_us : chunk->first_sent_us,
                            env->port->now_us);
    const RwBus__ChunkAnswer *answer =
        rw_wire_decode(&rw_bus__chunk_answer__descriptor, payload, &env->scratch);
    if (answer && *answer->error) {
        refused(chunks, chunk, from, answer->error);
    } else if (!answer || !answer->data.len) {
        refused(chunks, chunk, from, "the answer is malformed");
    } else {
        rw_histogram_add(&env->counts.chunk_latency_us, env->port->now_us - chunk->wanted_us);
        leave(chunks, chunk);
        rw_buffer_append(&chunk->data, answer->data.data, answer->data.len);
        enter(chunks, chunk, UNSENT);
    }
    rw_arena_reset(&env->scratch);
}

static const rw_call_type terrain_call = {RW_SERVICE_TERRAIN_GEN, .answered = answered};

/* False if no worker can take it now. */
static bool give(rw_chunks *chunks, rw_cached_chunk *chunk) {
    rw_env *env = chunks->env;
    int64_t now_us = env->port->now_us;
    rw_worker *worker = rw_workers_pick(&chunks->workers, chunk->refuser);
    if (!worker)
        return false;
    int64_t remind_us = now_us + REMINDER_US + rw_worker_patience_us(worker);
    if (chunk->call) {
        rw_call_move(env->calls, chunk->call, worker->peer);
        rw_call_expect(env->calls, chunk->call, remind_us);
    } else {
        RwBus__ChunkRequest request = RW_BUS__CHUNK_REQUEST__INIT;
        request.settings = chunk->land->settings;
        request.x = chunk->x;
        request.z = chunk->z;
        rw_call_def def = {&terrain_call,        &request.base,  remind_us,
                           .peer = worker->peer, .user = chunks, .tag = chunk->key};
        chunk->call = rw_call_start(env->calls, &def);
        chunk->first_sent_us = now_us;
    }
    if (!chunk->call)
        return false;
    become(chunks, chunk, ASKED);
    chunk->worker = worker->peer;
    rw_worker_given(worker, now_us);
    return true;
}

/* The calls are moved, not made anew, so that a worker that was only slow is still heard. */
static void relieve(rw_chunks *chunks, const rw_worker *stalled) {
    rw_cached_chunk *chunk = TAILQ_FIRST(&chunks->in[ASKED].list);
    while (chunk && stalled->pending) {
        rw_cached_chunk *next = TAILQ_NEXT(chunk, link);
        if (chunk->worker == stalled->peer && !give(chunks, chunk))
            return;
        chunk = next;
    }
}

static void give_queued(rw_chunks *chunks) {
    if (chunks->in[UNSENT].bytes > RW_CHUNK_UNSENT_BYTES)
        return;
    for (size_t rank = 0; rank <= RW_CHUNK_RANK_MAX && chunks->in[QUEUED].count; rank++)
        while (!TAILQ_EMPTY(&chunks->queued[rank]))
            if (!give(chunks, TAILQ_FIRST(&chunks->queued[rank])))
                return;
}

/* Returns when the next is due. */
static int64_t requeue_refused(rw_chunks *chunks) {
    for (rw_cached_chunk *chunk; (chunk = TAILQ_FIRST(&chunks->in[REFUSED].list));) {
        if (chunk->entered_us + REFUSED_PAUSE_US > chunks->env->port->now_us)
            return chunk->entered_us + REFUSED_PAUSE_US;
        become(chunks, chunk, QUEUED);
    }
    return RW_NEVER;
}

void rw_chunks_members_changed(rw_chunks *chunks) {
    rw_workers_refresh(&chunks->workers, chunks->env->port);
    for (rw_cached_chunk *chunk = TAILQ_FIRST(&chunks->in[ASKED].list), *next; chunk;
         chunk = next) {
        next = TAILQ_NEXT(chunk, link);
        if (rw_workers_find(&chunks->workers, chunk->worker))
            continue;
        rw_call_cancel(chunks->env->calls, &chunk->call);
        become(chunks, chunk, QUEUED);
    }
}

int64_t rw_chunks_step(rw_chunks *chunks) {
    int64_t retry_us = requeue_refused(chunks);
    rw_workers_watch(&chunks->workers, chunks->env->port->now_us);
    RW_EACH (worker, chunks->workers)
        if (worker->stalled_until_us)
            relieve(chunks, worker);
    give_queued(chunks);

    if (chunks->workers.count) {
        chunks->unserved = false;
    } else if (chunks->in[QUEUED].count && !chunks->unserved) {
        RW_LOG_WARN("no_workers", RW_TEXT("reason", "no terrain-gen is running, so chunks wait"));
        chunks->unserved = true;
    }
    return RW_MIN(retry_us, rw_workers_next(&chunks->workers));
}

rw_chunk_levels rw_chunks_levels(const rw_chunks *chunks) {
    size_t queued = chunks->in[QUEUED].count + chunks->in[REFUSED].count;
    return (rw_chunk_levels){queued + chunks->in[ASKED].count, queued,
                             chunks->in[UNSENT].bytes + chunks->in[SPARE].bytes,
                             chunks->workers.count};
}

void rw_chunks_summary(rw_chunks *chunks) {
    rw_workers_summary(&chunks->workers);
}
