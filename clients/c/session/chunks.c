/* The window's chunks, decoded. */
#include "base/memory.h"
#include "session/session.h"
#include "terrain/chunk.h"

#include <math.h>

struct roomwire_chunk {
    rw_arena arena;
    rw_chunk decoded;
    roomwire_chunk_info info;
    size_t bytes;
    void *user;
};

static void free_chunk(roomwire_chunk *chunk) {
    rw_arena_free(&chunk->arena);
    free(chunk);
}

void rw_chunks_load(void *user, const rw_replica_chunk *source) {
    roomwire_client *client = user;
    if (client->failed)
        return;
    roomwire_chunk *chunk = RW_NEW(roomwire_chunk);
    rw_chunk *decoded = &chunk->decoded;
    const char *problem = rw_chunk_decode(rw_buffer_bytes(&source->data), &chunk->arena, decoded);
    chunk->bytes = chunk->arena.used_bytes + source->data.capacity;
    if (!problem && (decoded->x != source->x || decoded->z != source->z))
        problem = "a chunk is not of the place that it was sent for";
    if (!problem && client->terrain_bytes + chunk->bytes > RW_SESSION_TERRAIN_BYTES_MAX)
        problem = "the terrain takes more than 512 MiB";
    if (problem) {
        rw_session_fail(client, "the server broke the protocol: %s", problem);
        free_chunk(chunk);
        return;
    }
    chunk->info = (roomwire_chunk_info){decoded->x,      decoded->z,         decoded->grid,
                                        decoded->cell_m, decoded->materials, decoded->prop_count};
    client->terrain_bytes += chunk->bytes;
    RW_PUSH(client->chunks, chunk);
}

void rw_chunks_announce(roomwire_client *client) {
    while (client->chunks_announced < client->chunks.count) {
        roomwire_chunk *chunk = client->chunks.items[client->chunks_announced++];
        rw_session_emit(client, (roomwire_event){ROOMWIRE_EVENT_CHUNK, .chunk = chunk});
    }
}

static size_t index_of(const roomwire_client *client, int64_t x, int64_t z) {
    size_t at = 0;
    while (at < client->chunks.count &&
           (client->chunks.items[at]->info.x != x || client->chunks.items[at]->info.z != z))
        at++;
    return at;
}

void rw_chunks_unload(void *user, const rw_replica_chunk *source) {
    roomwire_client *client = user;
    size_t at = index_of(client, source->x, source->z);
    if (at == client->chunks.count)
        return;
    roomwire_chunk *chunk = client->chunks.items[at];
    if (at < client->chunks_announced) {
        rw_session_emit(client, (roomwire_event){ROOMWIRE_EVENT_UNLOAD, .chunk = chunk});
        client->chunks_announced--;
    }
    RW_ERASE(client->chunks, at, 1);
    client->terrain_bytes -= chunk->bytes;
    free_chunk(chunk);
}

void rw_chunks_free(roomwire_client *client) {
    RW_EACH (chunk, client->chunks)
        free_chunk(*chunk);
    RW_FREE(client->chunks);
}

roomwire_chunk *roomwire_find_chunk(const roomwire_client *client, int64_t x, int64_t z) {
    size_t at = index_of(client, x, z);
    return at < client->chunks.count ? client->chunks.items[at] : NULL;
}

bool roomwire_height(const roomwire_client *client, double x, double z, double *height) {
    RW_EACH (each, client->chunks) {
        const rw_chunk *chunk = &(*each)->decoded;
        double cells = chunk->grid - 1;
        double column = x / chunk->cell_m - (double)chunk->x * cells;
        double row = z / chunk->cell_m - (double)chunk->z * cells;
        if (column >= 0 && column <= cells && row >= 0 && row <= cells) {
            *height = rw_chunk_surface(chunk, column, row);
            return true;
        }
    }
    return false;
}

const roomwire_chunk_info *roomwire_chunk_describe(const roomwire_chunk *chunk) {
    return &chunk->info;
}

double roomwire_chunk_height(const roomwire_chunk *chunk, int i, int j) {
    int grid = (int)chunk->info.grid;
    bool inside = i >= -1 && i <= grid && j >= -1 && j <= grid;
    return inside ? rw_chunk_height(&chunk->decoded, i, j) : NAN;
}

bool roomwire_chunk_prop(const roomwire_chunk *chunk, size_t index, roomwire_prop *prop) {
    if (index >= chunk->decoded.prop_count)
        return false;
    const rw_prop *stored = &chunk->decoded.props[index];
    rw_prop_pose pose = rw_chunk_prop(&chunk->decoded, stored);
    *prop = (roomwire_prop){{pose.x, pose.y, pose.z, pose.yaw, 0}, pose.size, stored->kind};
    return true;
}

void *roomwire_chunk_user(const roomwire_chunk *chunk) {
    return chunk->user;
}

void roomwire_chunk_set_user(roomwire_chunk *chunk, void *user) {
    chunk->user = user;
}
