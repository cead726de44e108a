#include "tools.h"

#include "base/assert.h"
#include "relief.h"

#include <math.h>

enum {
    SIZE_DEFAULT = 1024,
    SIZE_MAX_PIXELS = 8192,
    HILLS_ACROSS = 8, /* in the area that is drawn unless told */
};

typedef struct {
    double x, z, width_m, depth_m;
} area;

static bool choose_area(rw_terrain_request *request, const char *center, double span_m, area *out) {
    const rw_region *region = &request->region;
    if (request->has_region) {
        double side_m = rw_terrain_chunk_m(request->terrain);
        *out = (area){(double)region->x * side_m, (double)region->z * side_m,
                      (double)region->columns * side_m, (double)region->rows * side_m};
        return (!center && span_m == 0) ||
               rw_terrain_refuse(request, "give chunks, or --center and --span, not both");
    }
    double at[2] = {0};
    if (center && !rw_terrain_scan_numbers(center, at, 2))
        return rw_terrain_refuse(request, "--center takes X,Z in metres, not '%s'", center);
    if (span_m == 0)
        span_m = HILLS_ACROSS * rw_terrain_settings(request->terrain)->noise_scale;
    *out = (area){at[0] - span_m / 2, at[1] - span_m / 2, span_m, span_m};
    double reach_m = fmax(fabs(at[0]), fabs(at[1])) + span_m / 2;
    return reach_m <= RW_REGION_EDGE_M ||
           rw_terrain_refuse(request, "the world ends %.0f m from the origin; this reaches %.15g m",
                             RW_REGION_EDGE_M, reach_m);
}

static void describe(const rw_relief *map, const char *path) {
    fprintf(stderr, "Wrote %s: %zu x %zu pixels of %.6g m\n", path, map->width, map->height,
            map->pixel_m);
    fprintf(stderr, "  covers   x %.12g to %.12g m, z %.12g to %.12g m\n", map->x,
            map->x + (double)map->width * map->pixel_m, map->z,
            map->z + (double)map->height * map->pixel_m);
    fprintf(stderr, "  heights  %.3f to %.3f m\n", map->lowest_m, map->highest_m);
    if (map->props_left_out)
        fprintf(stderr, "  props    left out, because the area is too wide\n");
    else
        fprintf(stderr, "  props    %zu\n", map->prop_count);
}

void rw_terrain_preview(rw_terrain_request *request, int argc, char **argv) {
    const char *center = NULL;
    double span_m = 0;
    int64_t size = SIZE_DEFAULT;
    const rw_option options[] = {
        {"center", RW_OPTION_TEXT, &center, "X,Z", "The map's middle, in metres (default 0,0)"},
        {"span", RW_OPTION_FLOAT, &span_m, "METRES", "The map's side (default 8 x noise_scale)", 1,
         2 * RW_REGION_EDGE_M},
        {"size", RW_OPTION_INT, &size, "PIXELS", "The picture's longer side", 1, SIZE_MAX_PIXELS},
    };
    const rw_command_line line = {
        .usage = "roomwire terrain preview [--game DIR] [--SETTING VALUE]... [FLAGS] -o FILE",
        .summary = "Draws a shaded map with materials and props, as a PNG.",
        .options = options,
        .option_count = RW_COUNT_OF(options),
    };
    area view = {0};
    if (!rw_terrain_request_read(request, &line, argc, argv) ||
        !choose_area(request, center, span_m, &view))
        return;
    double pixel_m = fmax(view.width_m, view.depth_m) / (double)size;
    rw_relief map = {.terrain = request->terrain,
                     .x = view.x,
                     .z = view.z,
                     .pixel_m = pixel_m,
                     .width = (size_t)fmax(round(view.width_m / pixel_m), 1),
                     .height = (size_t)fmax(round(view.depth_m / pixel_m), 1)};
    rw_output output;
    request->status = RW_EXIT_BAD;
    if (!rw_output_open(&output, request->path))
        return;
    rw_relief_draw(&map, &output);
    if (rw_output_close(&output)) {
        describe(&map, request->path);
        request->status = RW_EXIT_OK;
    }
}
