/* The terrain chunks that the client should hold. A window is small, so it is searched in order. */
#include "replica/internal.h"

static rw_replica_chunk *find(const rw_replica_window *window, int64_t x, int64_t z) {
    RW_EACH (chunk, *window)
        if (chunk->x == x && chunk->z == z)
            return chunk;
    return NULL;
}

static void replace(rw_replica *replica, rw_replica_window window) {
    rw_replica_window old = replica->window;
    replica->window = window;
    replica->state.window_count = window.count;
    RW_EACH (chunk, old) {
        if (chunk->loaded)
            RW_REPLICA_HOOK(replica, unload, chunk);
        rw_buffer_free(&chunk->data);
    }
    RW_FREE(old);
}

static const char *move(rw_replica *replica, const RwClient__Window *wire) {
    if (wire->n_x != wire->n_z)
        return "the columns of a window differ in length";
    if (wire->n_x > RW_REPLICA_WINDOW_MAX)
        return "a window has too many chunks";
    rw_replica_window window = {0};
    for (size_t i = 0; i < wire->n_x; i++) {
        rw_replica_chunk empty = {.x = wire->x[i], .z = wire->z[i]};
        rw_replica_chunk *held = find(&replica->window, empty.x, empty.z);
        RW_PUSH(window, held ? *held : empty);
        if (held)
            *held = empty;
    }
    replace(replica, window);
    return NULL;
}

/* A room that has moved may send a chunk again. That is news only if the bytes differ. */
static void load(rw_replica *replica, const RwClient__Chunk *wire) {
    rw_replica_chunk *chunk = find(&replica->window, wire->x, wire->z);
    rw_bytes data = {wire->data.data, wire->data.len};
    if (!chunk || (chunk->loaded && rw_bytes_equal(rw_buffer_bytes(&chunk->data), data)))
        return;
    if (chunk->loaded)
        RW_REPLICA_HOOK(replica, unload, chunk);
    chunk->data.length = 0;
    rw_buffer_append(&chunk->data, data.data, data.length);
    chunk->loaded = true;
    RW_REPLICA_HOOK(replica, load, chunk);
}

const char *rw_replica_window_apply(rw_replica *replica, const RwClient__Terrain *terrain) {
    const char *problem = terrain->window ? move(replica, terrain->window) : NULL;
    for (size_t i = 0; i < terrain->n_chunks && !problem; i++)
        load(replica, terrain->chunks[i]);
    return problem;
}

void rw_replica_window_clear(rw_replica *replica) {
    replace(replica, (rw_replica_window){0});
}

const rw_replica_chunk *rw_replica_chunk_by_place(const rw_replica *replica, int64_t x, int64_t z) {
    const rw_replica_chunk *chunk = find(&replica->window, x, z);
    return chunk && chunk->loaded ? chunk : NULL;
}

const rw_replica_chunk *rw_replica_chunk_at(const rw_replica *replica, size_t index) {
    return index < replica->window.count ? &replica->window.items[index] : NULL;
}
