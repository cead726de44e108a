#include "formats.h"

#include "base/assert.h"
#include "base/memory.h"
#include "image.h"
#include "terrain/surface.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "r16 and glb are written from memory");

/* Reads a row into the scan. The progress bar runs from `from` to `to` over all the rows.
 * False past the last row, and once a write has failed. */
static bool export_row(rw_export *job, size_t row, double from, double to) {
    double done = from + (to - from) * (double)row / (double)job->depth;
    if (row == job->depth || !rw_output_progress(&job->output, done))
        return false;
    rw_scan_seek(&job->scan, row);
    for (size_t column = 0; column < job->width; column++) {
        double height = rw_vertex_height(rw_scan_vertex(&job->scan, column));
        job->lowest_m = RW_MIN(job->lowest_m, height);
        job->highest_m = RW_MAX(job->highest_m, height);
    }
    return true;
}

static void write_samples(rw_export *job, rw_image *image) {
    uint16_t *samples = rw_alloc(job->width, sizeof *samples);
    for (size_t row = 0; export_row(job, row, 0, 1); row++) {
        for (size_t column = 0; column < job->width; column++)
            samples[column] = rw_vertex_sample(rw_scan_vertex(&job->scan, column));
        if (image)
            rw_image_row(image, (const uint8_t *)samples);
        else
            rw_output_write(&job->output, samples, job->width * sizeof *samples);
    }
    free(samples);
}

void rw_write_r16(rw_export *job) {
    write_samples(job, NULL);
}

void rw_write_png(rw_export *job) {
    rw_image image = rw_image_begin(&job->output, RW_IMAGE_GREY_16, job->width, job->depth);
    write_samples(job, &image);
    rw_image_end(&image);
}

static const RwBus__SurfaceSettings *surface_of(const rw_export *job) {
    return rw_surface_settings(rw_terrain_surface(job->scan.region->terrain));
}

static uint8_t material_of(rw_vertex vertex) {
    return vertex.chunk->materials[vertex.j * (int)vertex.chunk->grid + vertex.i];
}

/* The two triangles that clients draw for a cell, counter-clockwise from above. */
static void cell_corners(const rw_export *job, size_t column, size_t row, uint32_t corners[6]) {
    uint32_t north = (uint32_t)(row * job->width + column);
    uint32_t south = north + (uint32_t)job->width;
    memcpy(corners, (uint32_t[]){north, south, north + 1, north + 1, south, south + 1},
           6 * sizeof *corners);
}

static bool more_cells(rw_export *job, size_t row, double from) {
    return row + 1 < job->depth &&
           rw_output_progress(&job->output, from + (1 - from) * (double)row / (double)job->depth);
}

static void print_vertex(rw_export *job, size_t column, size_t row) {
    rw_vertex vertex = rw_scan_vertex(&job->scan, column);
    uint32_t color = surface_of(job)->materials[material_of(vertex)]->color;
    double normal[3];
    rw_vertex_normal(vertex, normal);
    rw_output_print(&job->output, "v %.15g %.7g %.15g %.3f %.3f %.3f\nvn %.5f %.5f %.5f\n",
                    job->mesh_x + (double)column * job->cell_m, rw_vertex_height(vertex),
                    job->mesh_z + (double)row * job->cell_m, rw_color_channel(color, 0),
                    rw_color_channel(color, 1), rw_color_channel(color, 2), normal[0], normal[1],
                    normal[2]);
}

void rw_write_obj(rw_export *job) {
    const double vertices_share = 0.7;
    rw_output_print(&job->output, "# Roomwire terrain. Metres, Y up.\no terrain\n");
    for (size_t row = 0; export_row(job, row, 0, vertices_share); row++)
        for (size_t column = 0; column < job->width; column++)
            print_vertex(job, column, row);
    for (size_t row = 0; more_cells(job, row, vertices_share); row++) {
        for (size_t column = 0; column + 1 < job->width; column++) {
            uint32_t corners[6];
            cell_corners(job, column, row, corners);
            for (const uint32_t *at = corners; at < corners + 6; at += 3)
                rw_output_print(&job->output, "f %u//%u %u//%u %u//%u\n", at[0] + 1, at[0] + 1,
                                at[1] + 1, at[1] + 1, at[2] + 1, at[2] + 1);
        }
    }
}

typedef struct {
    float position[3], normal[3];
    uint16_t color[4];
} glb_vertex;

/* glTF's colours are linear, and a pack's are sRGB. */
static uint16_t linear_channel(uint32_t color, size_t channel) {
    double value = rw_color_channel(color, channel);
    double linear = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    return (uint16_t)lround(linear * UINT16_MAX);
}

static float glb_place(const rw_export *job, size_t index) {
    return (float)((double)index * job->cell_m);
}

/* Vertices are floats, so they count from the region's corner, and the node puts them in place.
 * The component types are 5126 for float, 5123 for uint16 and 5125 for uint32. */
static void write_glb_header(rw_export *job) {
    size_t vertices = job->width * job->depth;
    size_t indices = 6 * (job->width - 1) * (job->depth - 1);
    size_t vertex_bytes = vertices * sizeof(glb_vertex);
    size_t index_bytes = indices * sizeof(uint32_t);
    size_t data_bytes = vertex_bytes + index_bytes;
    rw_buffer json = {0};
    rw_buffer_format(
        &json,
        "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Roomwire\"},"
        "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
        "\"nodes\":[{\"name\":\"terrain\",\"mesh\":0,\"translation\":[%.17g,0,%.17g]}],"
        "\"meshes\":[{\"name\":\"terrain\",\"primitives\":[{\"indices\":3,\"material\":0,"
        "\"attributes\":{\"POSITION\":0,\"NORMAL\":1,\"COLOR_0\":2}}]}],"
        "\"materials\":[{\"name\":\"ground\",\"pbrMetallicRoughness\":{\"metallicFactor\":0}}],",
        job->mesh_x, job->mesh_z);
    rw_buffer_format(
        &json,
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%zu,"
        "\"min\":[0,%.17g,0],\"max\":[%.17g,%.17g,%.17g]},"
        "{\"bufferView\":0,\"byteOffset\":%zu,\"componentType\":5126,\"type\":\"VEC3\","
        "\"count\":%zu},"
        "{\"bufferView\":0,\"byteOffset\":%zu,\"componentType\":5123,\"normalized\":true,"
        "\"type\":\"VEC4\",\"count\":%zu},"
        "{\"bufferView\":1,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":%zu}],",
        vertices, (float)job->lowest_m, glb_place(job, job->width - 1), (float)job->highest_m,
        glb_place(job, job->depth - 1), offsetof(glb_vertex, normal), vertices,
        offsetof(glb_vertex, color), vertices, indices);
    rw_buffer_format(
        &json,
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu,\"byteStride\":%zu,\"target\":34962},"
        "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"target\":34963}],"
        "\"buffers\":[{\"byteLength\":%zu}]}",
        vertex_bytes, sizeof(glb_vertex), vertex_bytes, index_bytes, data_bytes);
    while (json.length % 4)
        rw_buffer_append(&json, " ", 1);

    struct {
        uint32_t length;
        char type[4];
    } text = {(uint32_t)json.length, {'J', 'S', 'O', 'N'}}, data = {(uint32_t)data_bytes, "BIN"};
    struct {
        char magic[4];
        uint32_t version, length;
    } file = {{'g', 'l', 'T', 'F'}, 2};
    file.length = (uint32_t)(sizeof file + sizeof text + json.length + sizeof data + data_bytes);
    rw_output_write(&job->output, &file, sizeof file);
    rw_output_write(&job->output, &text, sizeof text);
    rw_output_write(&job->output, json.data, json.length);
    rw_output_write(&job->output, &data, sizeof data);
    rw_buffer_free(&json);
}

static void write_glb_vertices(rw_export *job, double from, double to) {
    const RwBus__SurfaceSettings *surface = surface_of(job);
    uint16_t colors[UINT8_MAX + 1][3] = {0};
    for (size_t i = 0; i < surface->n_materials; i++)
        for (size_t k = 0; k < 3; k++)
            colors[i][k] = linear_channel(surface->materials[i]->color, k);

    glb_vertex *line = rw_alloc(job->width, sizeof *line);
    for (size_t row = 0; export_row(job, row, from, to); row++) {
        for (size_t column = 0; column < job->width; column++) {
            rw_vertex vertex = rw_scan_vertex(&job->scan, column);
            const uint16_t *color = colors[material_of(vertex)];
            double normal[3];
            rw_vertex_normal(vertex, normal);
            line[column] = (glb_vertex){
                {glb_place(job, column), (float)rw_vertex_height(vertex), glb_place(job, row)},
                {(float)normal[0], (float)normal[1], (float)normal[2]},
                {color[0], color[1], color[2], UINT16_MAX}};
        }
        rw_output_write(&job->output, line, job->width * sizeof *line);
    }
    free(line);
}

/* The header states the range of heights, so the land is made twice, which needs neither the
 * memory to hold it nor an output that can seek. */
void rw_write_glb(rw_export *job) {
    const double surveyed = 0.25;
    const double vertices_written = 0.8;
    for (size_t row = 0; export_row(job, row, 0, surveyed);)
        row++;
    write_glb_header(job);
    write_glb_vertices(job, surveyed, vertices_written);
    uint32_t *line = rw_alloc(6 * (job->width - 1), sizeof *line);
    for (size_t row = 0; more_cells(job, row, vertices_written); row++) {
        for (size_t column = 0; column + 1 < job->width; column++)
            cell_corners(job, column, row, line + 6 * column);
        rw_output_write(&job->output, line, 6 * (job->width - 1) * sizeof *line);
    }
    free(line);
}
