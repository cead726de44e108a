#include "sync/window.h"

#include "base/assert.h"
#include "sync/output.h"
#include "wire/wire.h"

#include <math.h>

/* The window steps back once the player is this share of a chunk over the border, or has stayed
 * over it for this long. */
#define STEP_BACK_DEPTH 0.25
#define STEP_BACK_MS 3000

enum {
    AHEAD_BYTES_MAX = 2 << 20, /* sent, and not yet taken by the socket; the rest waits */
    SLOW_CHUNKS_MIN = 8,       /* kept ready for a slow client */
};

void rw_window_clear(rw_window *window, rw_scene *scene) {
    RW_EACH (pane, window->panes)
        rw_chunks_drop(scene->env->chunks, &pane->chunk);
    RW_FREE(window->panes);
    *window = (rw_window){0};
}

static uint32_t rank_of(const rw_pane *pane) {
    return (uint32_t)(pane->x * pane->x + pane->z * pane->z);
}

static int nearest_first(const void *left, const void *right) {
    const rw_pane *a = left;
    const rw_pane *b = right;
    int order = (int)rank_of(a) - (int)rank_of(b);
    if (!order)
        order = a->z != b->z ? a->z - b->z : a->x - b->x;
    return order;
}

static void lay_out(rw_window *window, const rw_pack *pack) {
    int32_t radius = (int32_t)pack->window_radius;
    for (int32_t z = -radius; z <= radius; z++)
        for (int32_t x = -radius; x <= radius; x++)
            if (rw_terrain_has_chunk(pack->terrain, window->x.centre + x, window->z.centre + z))
                RW_PUSH(window->panes, (rw_pane){x, z});
    RW_SORT(window->panes, nearest_first);
}

static rw_pane *find_pane(const rw_window *window, int64_t x, int64_t z) {
    x -= window->x.centre;
    z -= window->z.centre;
    /* Further than any window reaches, and near enough for a rank to fit an int. */
    if (!window->panes.count || llabs(x) > INT8_MAX || llabs(z) > INT8_MAX)
        return NULL;
    rw_pane wanted = {(int32_t)x, (int32_t)z};
    return bsearch(&wanted, window->panes.items, window->panes.count, sizeof wanted, nearest_first);
}

/* `at` is in chunks. */
static rw_window_axis centred(double at, int64_t now_ms) {
    return (rw_window_axis){(int64_t)floor(at), (int64_t)floor(at), now_ms};
}

static rw_window_axis followed(rw_window_axis axis, double at, int64_t now_ms) {
    rw_window_axis next = centred(at, now_ms);
    if (next.centre == axis.centre) {
        next.came_from = axis.came_from;
    } else if (llabs(next.centre - axis.centre) == 1) {
        double depth = fabs(at - (double)axis.centre - 0.5) - 0.5;
        if (next.centre == axis.came_from && depth < STEP_BACK_DEPTH &&
            now_ms - axis.centred_ms < STEP_BACK_MS)
            return axis;
        next.came_from = axis.centre;
    }
    return next;
}

static void move_panes(rw_window *from, rw_window *to, rw_scene *scene) {
    rw_chunks *chunks = scene->env->chunks;
    lay_out(to, scene->pack);
    RW_EACH (pane, to->panes) {
        int64_t x = to->x.centre + pane->x;
        int64_t z = to->z.centre + pane->z;
        rw_pane *old = find_pane(from, x, z);
        pane->sent = old && old->sent;
        if (!old && !to->slow) {
            pane->chunk = rw_chunks_want(chunks, scene->pack->terrain, x, z, rank_of(pane));
        } else if (old && old->chunk) {
            pane->chunk = old->chunk;
            old->chunk = NULL;
            rw_chunks_hurry(chunks, pane->chunk, rank_of(pane));
        }
    }
    rw_window_clear(from, scene);
}

void rw_window_follow(rw_window *window, rw_scene *scene, rw_vec3 position) {
    double side_m = rw_terrain_chunk_m(scene->pack->terrain);
    double x = position.x / side_m;
    double z = position.z / side_m;
    int64_t now_ms = scene->time_ms;
    /* A window of one chunk cannot lag, or the player would have no ground. */
    bool may_lag = window->placed && scene->pack->window_radius > 0;
    rw_window moved = {.placed = true,
                       .slow = window->slow,
                       .x = may_lag ? followed(window->x, x, now_ms) : centred(x, now_ms),
                       .z = may_lag ? followed(window->z, z, now_ms) : centred(z, now_ms)};
    if (window->placed && window->x.centre == moved.x.centre &&
        window->z.centre == moved.z.centre) {
        window->x = moved.x;
        window->z = moved.z;
        return;
    }
    move_panes(window, &moved, scene);
    *window = moved;
}

bool rw_window_lacks_centre(const rw_window *window) {
    return window->panes.count && !window->panes.items[0].sent;
}

static RwClient__Window *describe(const rw_window *window, rw_arena *arena) {
    RwClient__Window *wire = rw_wire_new(&rw_client__window__descriptor, arena);
    wire->x = RW_ARENA_NEW(arena, int64_t, window->panes.count);
    wire->z = RW_ARENA_NEW(arena, int64_t, window->panes.count);
    RW_EACH (pane, window->panes) {
        wire->x[wire->n_x++] = window->x.centre + pane->x;
        wire->z[wire->n_z++] = window->z.centre + pane->z;
    }
    return wire;
}

static bool has_arrived(const rw_pane *pane) {
    return pane->chunk && rw_chunks_data(pane->chunk).length;
}

static void add_chunks(const rw_window *window, rw_scene *scene, RwClient__Terrain *terrain,
                       int64_t *budget_bytes) {
    size_t most = scene->pack->chunks_per_flush;
    RW_EACH (pane, window->panes) {
        if (terrain->n_chunks == most || *budget_bytes <= 0)
            return;
        if (!has_arrived(pane))
            continue;
        if (!terrain->chunks)
            terrain->chunks =
                rw_wire_array(&rw_client__chunk__descriptor, most, &scene->env->scratch);
        RwClient__Chunk *chunk = terrain->chunks[terrain->n_chunks++];
        chunk->x = window->x.centre + pane->x;
        chunk->z = window->z.centre + pane->z;
        chunk->data = rw_wire_field(rw_chunks_data(pane->chunk));
        *budget_bytes -= (int64_t)chunk->data.len;
    }
}

/* All the rooms of a process share a bound on the chunks that wait to be sent, so a slow client
 * holds only the next few. */
static void ration(rw_window *window, rw_scene *scene) {
    rw_chunks *chunks = scene->env->chunks;
    size_t most = RW_MAX((size_t)scene->pack->chunks_per_flush, (size_t)SLOW_CHUNKS_MIN);
    size_t lacking = 0;
    RW_EACH (pane, window->panes) {
        if (pane->sent)
            continue;
        if (++lacking > most)
            rw_chunks_drop(chunks, &pane->chunk);
        else if (!pane->chunk)
            pane->chunk = rw_chunks_want(chunks, scene->pack->terrain, window->x.centre + pane->x,
                                         window->z.centre + pane->z, rank_of(pane));
    }
    window->slow = lacking > 0;
}

void rw_window_send(rw_window *window, rw_scene *scene, rw_seat *to, int64_t *budget_bytes) {
    bool behind = to->bulk_sent - to->bulk_taken >= AHEAD_BYTES_MAX;
    if (behind || window->slow)
        ration(window, scene);
    if (behind)
        return;
    rw_arena *arena = &scene->env->scratch;
    RwClient__Terrain terrain = RW_CLIENT__TERRAIN__INIT;
    terrain.window = window->announced ? NULL : describe(window, arena);
    add_chunks(window, scene, &terrain, budget_bytes);
    if (!terrain.window && !terrain.n_chunks)
        return;
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.terrain = &terrain;
    /* If the lane is full, the same is tried at the next flush. */
    if (!rw_output_bulk(scene, to, rw_wire_encode(&frame.base, arena)))
        return;
    window->announced = true;
    scene->env->counts.chunks_sent += terrain.n_chunks;
    for (size_t i = 0; i < terrain.n_chunks; i++) {
        rw_pane *pane = find_pane(window, terrain.chunks[i]->x, terrain.chunks[i]->z);
        pane->sent = true;
        rw_chunks_drop(scene->env->chunks, &pane->chunk);
    }
}
