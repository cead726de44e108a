#include "worker.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"
#include "call/inbox.h"
#include "terrain/terrain.h"
#include "wire/wire.h"

#include <inttypes.h>

/* A core reads no clock, so work is counted, in octaves of one sample. A step stops after the chunk
 * that spends its budget, a few milliseconds in, so that cancellations are read, answers leave and
 * the lease is renewed. */
enum {
    STEP_WORK_MAX = 1 << 20,
    REQUEST_WORK = 1 << 14,
    SAMPLE_ENCODING_WORK = 16,
    SAMPLE_SHAPING_WORK = 32,
};

typedef struct {
    uint64_t chunks, bytes, duplicates, cancelled, overflowed, refused, unsent;
    size_t queue_max;
    rw_histogram latency_us;
} worker_counts;

typedef struct {
    rw_port *port;
    rw_inbox queue;
    rw_arena scratch;
    /* When the requests arrived that the last step answered. Time stands still within a step, so
     * only the next one can tell how long they took. */
    RW_VEC(int64_t) answered;
    bool has_made_chunk;
    worker_counts counts;
} worker;

static void *worker_create(rw_port *port, const void *settings) {
    worker *self = RW_NEW(worker);
    self->port = port;
    self->queue = (rw_inbox){RW_WORKER_QUEUE_MAX, RW_WORKER_QUEUE_BYTES_MAX};
    return self;
}

static void worker_destroy(void *core) {
    worker *self = core;
    rw_inbox_free(&self->queue);
    rw_arena_free(&self->scratch);
    RW_FREE(self->answered);
    free(self);
}

static void worker_message(void *core, const rw_sender *from, const RwBus__Message *message) {
    worker *self = core;
    if (message->body_case == RW_BUS__MESSAGE__BODY_CANCEL) {
        self->counts.cancelled += rw_inbox_remove(&self->queue, from->peer, message->cancel->key);
    } else if (message->body_case == RW_BUS__MESSAGE__BODY_REQUEST) {
        rw_inbox_result result =
            rw_inbox_add(&self->queue, from->peer, message->request, self->port->now_us);
        self->counts.duplicates += result == RW_INBOX_DUPLICATE;
        self->counts.overflowed += result == RW_INBOX_FULL;
        self->counts.queue_max = RW_MAX(self->counts.queue_max, self->queue.count);
    }
}

static void worker_peer(void *core, const rw_member *member, rw_peer_event event) {
    worker *self = core;
    if (event == RW_PEER_LEFT)
        self->counts.cancelled += rw_inbox_remove_peer(&self->queue, member->id);
}

static void answer(worker *self, const rw_held *held, rw_bytes data, const char *error) {
    RwBus__ChunkAnswer reply = RW_BUS__CHUNK_ANSWER__INIT;
    reply.data = rw_wire_field(data);
    reply.error = error;
    if (!rw_port_answer(self->port, held->from, RW_LANE_BULK, held->key, &reply.base))
        self->counts.unsent++;
}

static void refuse(worker *self, const rw_held *held, const char *why) {
    if (!self->counts.refused++)
        RW_LOG_WARN("chunk_refused", RW_ID("peer", held->from), RW_TEXT("reason", why));
    answer(self, held, (rw_bytes){0}, why);
}

static void make_chunk(worker *self, const rw_held *held, const rw_terrain *terrain, int64_t x,
                       int64_t z) {
    rw_chunk chunk = rw_terrain_chunk(terrain, x, z, &self->scratch);
    rw_bytes data = rw_chunk_encode(&chunk, &self->scratch);
    answer(self, held, data, "");
    RW_PUSH(self->answered, held->arrived_us);
    self->counts.chunks++;
    self->counts.bytes += data.length;
    if (!self->has_made_chunk)
        RW_LOG_INFO("first_chunk", RW_ID("peer", held->from), RW_INT("x", x), RW_INT("z", z),
                    RW_INT("bytes", data.length));
    self->has_made_chunk = true;
}

/* NULL, and why, if the request can never succeed. */
static const rw_terrain *terrain_of(const RwBus__ChunkRequest *request, rw_arena *arena,
                                    const char **why) {
    if (!request) {
        *why = "the payload is not a ChunkRequest";
        return NULL;
    }
    const rw_terrain *terrain = rw_terrain_create(request->settings, arena, why);
    if (!terrain || rw_terrain_has_chunk(terrain, request->x, request->z))
        return terrain;
    *why = rw_arena_format(arena, "chunk %" PRId64 ",%" PRId64 " is over 2^31 m from the origin",
                           request->x, request->z);
    return NULL;
}

/* Returns the work that it took. */
static size_t serve(worker *self, const rw_held *held) {
    rw_arena_reset(&self->scratch);
    const RwBus__ChunkRequest *request =
        rw_wire_decode(&rw_bus__chunk_request__descriptor, held->payload, &self->scratch);
    const char *why;
    const rw_terrain *terrain = terrain_of(request, &self->scratch, &why);
    if (!terrain) {
        refuse(self, held, why);
        return REQUEST_WORK;
    }
    make_chunk(self, held, terrain, request->x, request->z);
    const RwBus__TerrainSettings *settings = request->settings;
    size_t side = settings->grid + 2;
    size_t sample_work = settings->octaves + SAMPLE_ENCODING_WORK;
    if (settings->ridges > 0 || settings->warp > 0 || settings->erosion > 0)
        sample_work += SAMPLE_SHAPING_WORK;
    return REQUEST_WORK + side * side * sample_work;
}

static int64_t worker_step(void *core) {
    worker *self = core;
    int64_t now_us = self->port->now_us;
    RW_EACH (arrived_us, self->answered)
        rw_histogram_add(&self->counts.latency_us, now_us - *arrived_us);
    self->answered.count = 0;

    for (size_t work = 0; self->queue.oldest && work < STEP_WORK_MAX;) {
        const rw_held *held = self->queue.oldest;
        work += serve(self, held);
        rw_inbox_remove(&self->queue, held->from, held->key);
    }
    return self->queue.count || self->answered.count ? now_us : RW_NEVER;
}

static void worker_summary(void *core) {
    worker *self = core;
    const worker_counts *counts = &self->counts;
    RW_LOG_INFO("summary", RW_INT("chunks", counts->chunks), RW_INT("bytes", counts->bytes),
                RW_INT("queue", self->queue.count), RW_INT("queue_max", counts->queue_max),
                RW_HISTOGRAM("latency_us", &counts->latency_us),
                RW_INT("duplicates", counts->duplicates), RW_INT("cancelled", counts->cancelled),
                RW_INT("overflowed", counts->overflowed), RW_INT("refused", counts->refused),
                RW_INT("unsent", counts->unsent));
    self->counts = (worker_counts){.queue_max = self->queue.count};
}

const rw_core_type rw_worker_core = {
    .create = worker_create,
    .destroy = worker_destroy,
    .message = worker_message,
    .peer = worker_peer,
    .step = worker_step,
    .summary = worker_summary,
};
