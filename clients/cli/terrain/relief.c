#include "relief.h"

#include "base/assert.h"
#include "base/memory.h"
#include "image.h"
#include "terrain/surface.h"

#include <math.h>
#include <stdlib.h>

/* Props come only with whole chunks. Their cost is counted in vertices. */
#define PROP_WORK_MAX 0x1p27
#define CHUNK_WORK 256
/* Up to this, making every chunk is quicker than asking for each pixel's five heights. */
#define WORK_PER_PIXEL_MAX 40

#define PROP_RADIUS_M 1.5 /* at size 1 */
#define AMBIENT 0.34
#define SUNLIGHT 0.76

/* From the top left, 45 degrees up, as maps are lit. */
static const double sun[3] = {-0.5, M_SQRT1_2, -0.5};

typedef struct {
    rw_relief *map;
    rw_output *output;
    uint8_t *pixels;
    const RwBus__SurfaceSettings *cover;
    const rw_surface *bare; /* the terrain's materials without its props */
    double cell_m, height_step_m;
    rw_region chunks; /* those in view */
    bool from_chunks;
    rw_scan bands[2]; /* the even rows of chunks, and the odd */
    rw_arena scratch;
} painter;

static double height_at(painter *self, double x, double z) {
    const rw_region *chunks = &self->chunks;
    if (!self->from_chunks)
        return rw_terrain_height(chunks->terrain, x, z);
    size_t cells = rw_terrain_settings(chunks->terrain)->grid - 1;
    double column = x / self->cell_m - (double)chunks->x * (double)cells;
    double row = z / self->cell_m - (double)chunks->z * (double)cells;
    rw_scan *band = &self->bands[(size_t)row / cells % 2];
    rw_scan_seek(band, (size_t)row);
    return rw_vertex_height_beside(rw_scan_vertex(band, (size_t)column), column - floor(column),
                                   row - floor(row));
}

/* The heights at a point and on its four sides. */
typedef struct {
    double middle, west, east, north, south;
} cross;

/* Between vertices, this gives the blend of their normals that a client's shading has. */
static cross cross_at(painter *self, double x, double z, double middle) {
    return (cross){middle, height_at(self, x - self->cell_m, z),
                   height_at(self, x + self->cell_m, z), height_at(self, x, z - self->cell_m),
                   height_at(self, x, z + self->cell_m)};
}

static uint16_t sample_of(const painter *self, double height_m) {
    double steps = self->height_step_m > 0 ? height_m / self->height_step_m : 0;
    return (uint16_t)(RW_CHUNK_SAMPLE_ZERO + lround(steps));
}

/* Has the generator paint the smallest chunk, whose first vertex has these heights round it. */
static uint32_t color_of(painter *self, cross around) {
    uint16_t samples[4][4] = {
        {0, sample_of(self, around.north)},
        {sample_of(self, around.west), sample_of(self, around.middle),
         sample_of(self, around.east)},
        {0, sample_of(self, around.south)},
    };
    rw_chunk probe = {.grid = 2,
                      .cell_m = self->cell_m,
                      .height_step_m = self->height_step_m,
                      .samples = (const uint16_t *)samples};
    rw_arena_reset(&self->scratch);
    rw_surface_cover(self->bare, &probe, &self->scratch);
    return self->cover->materials[probe.materials[0]]->color;
}

static double light_on(cross around, double reach_m) {
    double x = around.west - around.east;
    double y = 2 * reach_m;
    double z = around.north - around.south;
    double facing = (x * sun[0] + y * sun[1] + z * sun[2]) / sqrt(x * x + y * y + z * z);
    return AMBIENT + SUNLIGHT * fmax(facing, 0);
}

static void blend(uint8_t *pixel, uint32_t color, double light, double share) {
    for (size_t k = 0; k < 3; k++) {
        double value = fmin(rw_color_channel(color, k) * light, 1) * UINT8_MAX;
        pixel[k] = (uint8_t)(pixel[k] + (value - pixel[k]) * share + 0.5);
    }
}

static double middle_of(const rw_relief *map, double corner_m, double pixel) {
    return corner_m + (pixel + 0.5) * map->pixel_m;
}

/* With one more pixel at each end. */
static void measure_row(painter *self, double row, double *heights) {
    const rw_relief *map = self->map;
    for (size_t i = 0; i < map->width + 2; i++)
        heights[i] =
            height_at(self, middle_of(map, map->x, (double)i - 1), middle_of(map, map->z, row));
}

/* A pixel that is wider than a cell is shaded by its neighbours, or fine slopes would speckle. */
static void paint_row(painter *self, size_t row, const double *above, const double *here,
                      const double *below) {
    rw_relief *map = self->map;
    for (size_t i = 0; i < map->width; i++) {
        cross wide = {here[i + 1], here[i], here[i + 2], above[i + 1], below[i + 1]};
        cross fine = map->pixel_m == self->cell_m
                         ? wide
                         : cross_at(self, middle_of(map, map->x, (double)i),
                                    middle_of(map, map->z, (double)row), wide.middle);
        double light = map->pixel_m > self->cell_m ? light_on(wide, map->pixel_m)
                                                   : light_on(fine, self->cell_m);
        blend(self->pixels + 3 * (row * map->width + i), color_of(self, fine), light, 1);
        map->lowest_m = fmin(map->lowest_m, wide.middle);
        map->highest_m = fmax(map->highest_m, wide.middle);
    }
}

static void paint_land(painter *self, double done) {
    const rw_relief *map = self->map;
    size_t length = map->width + 2;
    double *rows = rw_alloc(3 * length, sizeof *rows);
    measure_row(self, -1, rows);
    measure_row(self, 0, rows + length);
    for (size_t row = 0; row < map->height; row++) {
        double *below = rows + (row + 2) % 3 * length;
        measure_row(self, (double)row + 1, below);
        paint_row(self, row, rows + row % 3 * length, rows + (row + 1) % 3 * length, below);
        rw_output_progress(self->output, done * (double)row / (double)map->height);
    }
    free(rows);
}

static size_t clamp(double pixel, size_t count) {
    return (size_t)fmin(fmax(pixel, 0), (double)count);
}

/* A dome, lit like the land. One that is smaller than a pixel only tints it. */
static void paint_prop(painter *self, rw_prop_pose pose, uint32_t color) {
    rw_relief *map = self->map;
    double x = (pose.x - map->x) / map->pixel_m;
    double z = (pose.z - map->z) / map->pixel_m;
    double radius = PROP_RADIUS_M * pose.size / map->pixel_m;
    double reach = radius + 0.5;
    map->prop_count += x >= 0 && z >= 0 && x < (double)map->width && z < (double)map->height;
    for (size_t j = clamp(z - reach, map->height); j < clamp(z + reach + 1, map->height); j++) {
        for (size_t i = clamp(x - reach, map->width); i < clamp(x + reach + 1, map->width); i++) {
            double east = (double)i + 0.5 - x;
            double south = (double)j + 0.5 - z;
            double share = fmin(reach - hypot(east, south), fmin(2 * radius, 1));
            if (share > 0)
                blend(self->pixels + 3 * (j * map->width + i), color,
                      0.9 + 0.6 * (east * sun[0] + south * sun[2]) / reach, share);
        }
    }
}

static void paint_props(painter *self, double from, double to) {
    const rw_region *region = &self->chunks;
    size_t count = region->columns * region->rows;
    for (size_t n = 0; n < count; n++) {
        int64_t x = region->x + (int64_t)(n % region->columns);
        int64_t z = region->z + (int64_t)(n / region->columns);
        if (!rw_terrain_has_chunk(region->terrain, x, z))
            continue;
        rw_arena_reset(&self->scratch);
        rw_chunk chunk = rw_terrain_chunk(region->terrain, x, z, &self->scratch);
        for (const rw_prop *prop = chunk.props; prop && prop < chunk.props + chunk.prop_count;
             prop++)
            paint_prop(self, rw_chunk_prop(&chunk, prop), self->cover->props[prop->kind]->color);
        rw_output_progress(self->output, from + (to - from) * (double)n / (double)count);
    }
}

/* With those that the shading at the border needs, and those whose props may lean in. */
static rw_region chunks_in_view(const painter *self) {
    const rw_relief *map = self->map;
    double margin_m = map->pixel_m + self->cell_m;
    for (size_t i = 0; i < self->cover->n_props; i++)
        margin_m = fmax(margin_m, PROP_RADIUS_M * self->cover->props[i]->max_size);
    double side_m = rw_terrain_chunk_m(map->terrain);
    double west = floor((map->x - margin_m) / side_m);
    double north = floor((map->z - margin_m) / side_m);
    double east = floor((map->x + (double)map->width * map->pixel_m + margin_m) / side_m);
    double south = floor((map->z + (double)map->height * map->pixel_m + margin_m) / side_m);
    return (rw_region){map->terrain, (int64_t)west, (int64_t)north, (size_t)(east - west + 1),
                       (size_t)(south - north + 1)};
}

static bool in_the_world(const rw_region *region) {
    return rw_terrain_has_chunk(region->terrain, region->x, region->z) &&
           rw_terrain_has_chunk(region->terrain, region->x + (int64_t)region->columns - 1,
                                region->z + (int64_t)region->rows - 1);
}

static void paint(painter *self, double done) {
    rw_region region = chunks_in_view(self);
    double side = rw_terrain_settings(region.terrain)->grid + 2;
    double work = (double)region.columns * (double)region.rows * (side * side + CHUNK_WORK);
    /* A row of pixels must lie within two rows of chunks, or they would be made over and over. */
    self->from_chunks =
        work <= WORK_PER_PIXEL_MAX * (double)(self->map->width * self->map->height) &&
        self->map->pixel_m + 2 * self->cell_m <= rw_terrain_chunk_m(region.terrain) &&
        in_the_world(&region);
    self->chunks = region;
    self->bands[0].region = self->bands[1].region = &self->chunks;
    self->map->props_left_out = self->cover->n_props && work > PROP_WORK_MAX;
    bool props = self->cover->n_props && !self->map->props_left_out;
    double land_done = props ? 0.8 * done : done;
    paint_land(self, land_done);
    rw_scan_free(&self->bands[0]);
    rw_scan_free(&self->bands[1]);
    if (props)
        paint_props(self, land_done, done);
}

void rw_relief_draw(rw_relief *map, rw_output *output) {
    const double painted = 0.9;
    const RwBus__TerrainSettings *settings = rw_terrain_settings(map->terrain);
    rw_arena arena = {0};
    painter self = {.map = map,
                    .output = output,
                    .pixels = rw_arena_alloc(&arena, map->width * map->height, 3),
                    .cover = rw_surface_settings(rw_terrain_surface(map->terrain)),
                    .cell_m = settings->cell_size,
                    .height_step_m = rw_terrain_chunk(map->terrain, 0, 0, &arena).height_step_m};
    RwBus__SurfaceSettings bare = *self.cover;
    bare.n_props = bare.n_clearings = 0;
    rw_surface_land land = {settings->seed, settings->height_scale,
                            rw_terrain_chunk_m(map->terrain)};
    const char *why = NULL;
    self.bare = rw_surface_create(&bare, land, &arena, &why);
    RW_ASSERT(self.bare != NULL);
    map->lowest_m = INFINITY;
    map->highest_m = -INFINITY;
    paint(&self, painted);

    rw_image image = rw_image_begin(output, RW_IMAGE_RGB_8, map->width, map->height);
    for (size_t row = 0; row < map->height; row++) {
        rw_image_row(&image, self.pixels + 3 * row * map->width);
        rw_output_progress(output, painted + (1 - painted) * (double)row / (double)map->height);
    }
    rw_image_end(&image);
    rw_arena_free(&self.scratch);
    rw_arena_free(&arena);
}
