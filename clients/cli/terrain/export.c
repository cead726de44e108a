#include "tools.h"

#include "base/assert.h"
#include "formats.h"

#include <math.h>
#include <strings.h>

#define FORMAT_NAMES "r16, png, obj or glb"

typedef struct {
    const char *name;
    void (*write)(rw_export *job);
    bool mesh;
} format;

static const format formats[] = {
    {"r16", rw_write_r16, false},
    {"png", rw_write_png, false},
    {"obj", rw_write_obj, true},
    {"glb", rw_write_glb, true},
};

static const format *choose_format(rw_terrain_request *request, const char *name) {
    const char *dot = strrchr(request->path, '.');
    const char *ending = dot ? dot + 1 : "";
    for (size_t i = 0; i < RW_COUNT_OF(formats); i++)
        if (!strcasecmp(name ? name : ending, formats[i].name))
            return &formats[i];
    if (name)
        rw_terrain_refuse(request, "--format takes " FORMAT_NAMES ", not '%s'", name);
    else
        rw_terrain_refuse(request, "give --format, or a file that ends in " FORMAT_NAMES);
    return NULL;
}

/* What an engine's importer asks for. */
static void describe(const rw_export *job, const format *kind, double x, double z) {
    fprintf(stderr, "Wrote %s: %zu x %zu %s, %.15g m apart\n", job->output.name, job->width,
            job->depth, kind->mesh ? "vertices" : "samples", job->cell_m);
    fprintf(stderr, "  covers   x %.15g to %.15g m, z %.15g to %.15g m\n", x,
            x + (double)(job->width - 1) * job->cell_m, z,
            z + (double)(job->depth - 1) * job->cell_m);
    fprintf(stderr, "  heights  %.3f to %.3f m\n", job->lowest_m, job->highest_m);
    double step_m = job->scan.chunks->height_step_m;
    if (!kind->mesh)
        fprintf(stderr, "  scale    sample 0 is %.9g m and 65535 is %.9g m, a range of %.9g m\n",
                -RW_CHUNK_SAMPLE_ZERO * step_m, (UINT16_MAX - RW_CHUNK_SAMPLE_ZERO) * step_m,
                UINT16_MAX * step_m);
}

static void write_region(rw_terrain_request *request, const format *kind, bool local) {
    const rw_region *region = &request->region;
    double x = (double)region->x * rw_terrain_chunk_m(region->terrain);
    double z = (double)region->z * rw_terrain_chunk_m(region->terrain);
    rw_export job = {.scan = {.region = region},
                     .width = rw_region_width(region),
                     .depth = rw_region_depth(region),
                     .cell_m = rw_terrain_settings(region->terrain)->cell_size,
                     .mesh_x = local ? 0 : x,
                     .mesh_z = local ? 0 : z,
                     .lowest_m = INFINITY,
                     .highest_m = -INFINITY};
    size_t side_max = kind->mesh ? RW_MESH_SIDE_MAX : RW_HEIGHTMAP_SIDE_MAX;
    if (job.width > side_max || job.depth > side_max) {
        rw_terrain_refuse(request, "%s takes at most %zu vertices along a side, not %zu x %zu",
                          kind->name, side_max, job.width, job.depth);
        return;
    }
    request->status = RW_EXIT_BAD;
    if (!rw_output_open(&job.output, request->path))
        return;
    kind->write(&job);
    if (rw_output_close(&job.output)) {
        describe(&job, kind, x, z);
        request->status = RW_EXIT_OK;
    }
    rw_scan_free(&job.scan);
}

void rw_terrain_export(rw_terrain_request *request, int argc, char **argv) {
    const char *name = NULL;
    bool local = false;
    const rw_option options[] = {
        {"format", RW_OPTION_TEXT, &name, "NAME", FORMAT_NAMES " (default: as the file ends)"},
        {"local", RW_OPTION_FLAG, &local, NULL, "Put a mesh's corner at the origin"},
    };
    const rw_command_line line = {
        .usage = "roomwire terrain export [--game DIR] [--SETTING VALUE]... [FLAGS] -o FILE",
        .summary = "Writes a chunk (0,0 unless told) or a region, as a heightmap or a mesh.",
        .options = options,
        .option_count = RW_COUNT_OF(options),
    };
    if (!rw_terrain_request_read(request, &line, argc, argv))
        return;
    const format *kind = choose_format(request, name);
    if (kind)
        write_region(request, kind, local);
}
