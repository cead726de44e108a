#include "region.h"

#include "base/assert.h"

#include <math.h>

static size_t chunk_cells(const rw_region *region) {
    return rw_terrain_settings(region->terrain)->grid - 1;
}

size_t rw_region_width(const rw_region *region) {
    return region->columns * chunk_cells(region) + 1;
}

size_t rw_region_depth(const rw_region *region) {
    return region->rows * chunk_cells(region) + 1;
}

/* Making a chunk takes several times the memory of what is kept of it. */
static void make_chunks(rw_scan *scan, int64_t z) {
    const rw_region *region = scan->region;
    rw_arena scratch = {0};
    rw_arena_reset(&scan->arena);
    scan->chunks = RW_ARENA_NEW(&scan->arena, rw_chunk, region->columns);
    for (size_t column = 0; column < region->columns; column++) {
        rw_arena_reset(&scratch);
        rw_chunk chunk =
            rw_terrain_chunk(region->terrain, region->x + (int64_t)column, z, &scratch);
        size_t grid = chunk.grid;
        chunk.samples = rw_arena_copy(&scan->arena, chunk.samples,
                                      (grid + 2) * (grid + 2) * sizeof *chunk.samples);
        chunk.materials = rw_arena_copy(&scan->arena, chunk.materials, grid * grid);
        chunk.props = NULL;
        chunk.prop_count = 0;
        scan->chunks[column] = chunk;
    }
    rw_arena_free(&scratch);
}

void rw_scan_seek(rw_scan *scan, size_t row) {
    size_t cells = chunk_cells(scan->region);
    size_t band = RW_MIN(row / cells, scan->region->rows - 1);
    int64_t z = scan->region->z + (int64_t)band;
    if (!scan->chunks || scan->chunks->z != z)
        make_chunks(scan, z);
    scan->row = (int)(row - band * cells);
}

rw_vertex rw_scan_vertex(const rw_scan *scan, size_t column) {
    size_t cells = scan->chunks->grid - 1;
    size_t index = RW_MIN(column / cells, scan->region->columns - 1);
    return (rw_vertex){&scan->chunks[index], (int)(column - index * cells), scan->row};
}

void rw_scan_free(rw_scan *scan) {
    rw_arena_free(&scan->arena);
    scan->chunks = NULL;
}

uint16_t rw_vertex_sample(rw_vertex vertex) {
    return vertex.chunk->samples[(vertex.j + 1) * ((int)vertex.chunk->grid + 2) + vertex.i + 1];
}

double rw_vertex_height(rw_vertex vertex) {
    return rw_chunk_height(vertex.chunk, vertex.i, vertex.j);
}

double rw_vertex_height_beside(rw_vertex vertex, double u, double v) {
    int far = u + v > 1;
    double corner = rw_chunk_height(vertex.chunk, vertex.i + far, vertex.j + far);
    double east = rw_chunk_height(vertex.chunk, vertex.i + 1, vertex.j);
    double south = rw_chunk_height(vertex.chunk, vertex.i, vertex.j + 1);
    return corner + (east - corner) * (far ? 1 - v : u) + (south - corner) * (far ? 1 - u : v);
}

void rw_vertex_normal(rw_vertex vertex, double normal[3]) {
    const rw_chunk *chunk = vertex.chunk;
    int i = vertex.i;
    int j = vertex.j;
    double x = rw_chunk_height(chunk, i - 1, j) - rw_chunk_height(chunk, i + 1, j);
    double y = 2 * chunk->cell_m;
    double z = rw_chunk_height(chunk, i, j - 1) - rw_chunk_height(chunk, i, j + 1);
    double length = sqrt(x * x + y * y + z * z);
    normal[0] = x / length;
    normal[1] = y / length;
    normal[2] = z / length;
}

double rw_color_channel(uint32_t color, size_t channel) {
    return (color >> (24 - 8 * channel) & 0xFF) / 255.0;
}
