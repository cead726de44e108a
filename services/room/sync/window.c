#include "sync/window.h"

#include "sync/output.h"
#include "wire/wire.h"

#include <math.h>

void rw_window_clear(rw_window *window, rw_scene *scene) {
    RW_EACH (pane, window->panes)
        rw_chunks_drop(scene->env->chunks, &pane->chunk);
    RW_FREE(window->panes);
    *window = (rw_window){0};
}

/* Of panes that still hold their offsets from the centre. */
static int nearest_first(const void *left, const void *right) {
    const rw_pane *a = left;
    const rw_pane *b = right;
    int64_t order = (a->x * a->x + a->z * a->z) - (b->x * b->x + b->z * b->z);
    if (!order)
        order = a->z != b->z ? a->z - b->z : a->x - b->x;
    return (order > 0) - (order < 0);
}

static void lay_out(rw_window *window, const rw_pack *pack) {
    int64_t radius = pack->window_radius;
    for (int64_t z = -radius; z <= radius; z++)
        for (int64_t x = -radius; x <= radius; x++)
            if (rw_terrain_has_chunk(pack->terrain, window->x + x, window->z + z))
                RW_PUSH(window->panes, (rw_pane){x, z});
    RW_SORT(window->panes, nearest_first);
    RW_EACH (pane, window->panes) {
        pane->x += window->x;
        pane->z += window->z;
    }
}

static rw_pane *find_pane(const rw_window *window, int64_t x, int64_t z) {
    RW_EACH (pane, window->panes)
        if (pane->x == x && pane->z == z)
            return pane;
    return NULL;
}

void rw_window_follow(rw_window *window, rw_scene *scene, rw_vec3 position) {
    const rw_terrain *terrain = scene->pack->terrain;
    double side_m = rw_terrain_chunk_m(terrain);
    rw_window moved = {true, false, (int64_t)floor(position.x / side_m),
                       (int64_t)floor(position.z / side_m)};
    if (window->placed && window->x == moved.x && window->z == moved.z)
        return;
    lay_out(&moved, scene->pack);
    RW_EACH (pane, moved.panes) {
        rw_pane *old = find_pane(window, pane->x, pane->z);
        pane->chunk =
            old ? old->chunk : rw_chunks_want(scene->env->chunks, terrain, pane->x, pane->z);
        if (old)
            old->chunk = NULL;
    }
    rw_window_clear(window, scene);
    *window = moved;
}

static RwClient__Window *describe(const rw_window *window, rw_arena *arena) {
    RwClient__Window *wire = rw_wire_new(&rw_client__window__descriptor, arena);
    wire->x = RW_ARENA_NEW(arena, int64_t, window->panes.count);
    wire->z = RW_ARENA_NEW(arena, int64_t, window->panes.count);
    RW_EACH (pane, window->panes) {
        wire->x[wire->n_x++] = pane->x;
        wire->z[wire->n_z++] = pane->z;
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
        if (!has_arrived(pane) || terrain->n_chunks == most || *budget_bytes <= 0)
            continue;
        if (!terrain->chunks)
            terrain->chunks =
                rw_wire_array(&rw_client__chunk__descriptor, most, &scene->env->scratch);
        RwClient__Chunk *chunk = terrain->chunks[terrain->n_chunks++];
        chunk->x = pane->x;
        chunk->z = pane->z;
        chunk->data = rw_wire_field(rw_chunks_data(pane->chunk));
        *budget_bytes -= (int64_t)chunk->data.len;
    }
}

void rw_window_send(rw_window *window, rw_scene *scene, const rw_mail *to, int64_t *budget_bytes) {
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
    for (size_t i = 0; i < terrain.n_chunks; i++)
        rw_chunks_drop(scene->env->chunks,
                       &find_pane(window, terrain.chunks[i]->x, terrain.chunks[i]->z)->chunk);
}
