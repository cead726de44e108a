/* Only arithmetic that IEEE 754 rounds exactly is used, so every machine gets the same cover. */
#include "terrain/surface.h"

#include "base/assert.h"
#include "base/random.h"
#include "terrain/surface_settings.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK = 64, /* vertices painted at once: a fixed count lets the compiler use vectors */
    SPOTS_PER_PROP = 2,
};

/* A zone, with its slopes as squared gradients. */
typedef struct {
    float min_m, max_m, min_steepness, max_steepness;
} bounds;

/* A kind of prop has an endless lattice of its own, which knows nothing of chunks. Each cell has
 * one spot, anywhere in it, and half of the spots are taken. Since a spot is uniform over its whole
 * cell, no place is likelier than another, and no rows show. */
typedef struct {
    const RwBus__SurfaceProp *settings;
    uint8_t kind;
    uint64_t seed;
    double cell_m;
    bounds zone;
} scatter;

struct rw_surface {
    RwBus__SurfaceSettings settings;
    double chunk_m;
    bounds materials[RW_MATERIALS_MAX];
    scatter scatters[RW_PROP_KINDS_MAX];
    size_t scatter_count;
};

/* The squared tangent, by Lambert's continued fraction: tan() differs between C libraries. */
static float steepness_of(double degrees) {
    if (degrees >= RW_SLOPE_MAX)
        return INFINITY;
    double angle = degrees * (M_PI / 180);
    double tail = 25;
    for (int odd = 23; odd > 0; odd -= 2)
        tail = odd - angle * angle / tail;
    return (float)(angle * angle / (tail * tail));
}

static bounds bounds_of(const RwBus__SurfaceZone *zone) {
    return (bounds){(float)zone->min_height, (float)zone->max_height, steepness_of(zone->min_slope),
                    steepness_of(zone->max_slope)};
}

static inline int within(bounds zone, float height_m, float steepness) {
    return (height_m >= zone.min_m) & (height_m <= zone.max_m) & (steepness >= zone.min_steepness) &
           (steepness <= zone.max_steepness);
}

const rw_surface *rw_surface_create(const RwBus__SurfaceSettings *settings, rw_surface_land land,
                                    rw_arena *arena, const char **why) {
    static const RwBus__SurfaceSettings defaults = RW_BUS__SURFACE_SETTINGS__INIT;
    settings = settings ? settings : &defaults;
    *why = rw_surface_check(settings, land.chunk_m, arena);
    if (*why)
        return NULL;
    rw_surface *self = RW_ARENA_NEW(arena, rw_surface, 1);
    self->settings = *settings;
    self->chunk_m = land.chunk_m;
    if (settings->n_materials == 0)
        rw_surface_default_materials(&self->settings, land.height_scale_m, arena);
    for (size_t i = 0; i < self->settings.n_materials; i++)
        self->materials[i] = bounds_of(self->settings.materials[i]->zone);
    for (size_t i = 0; i < settings->n_props; i++) {
        const RwBus__SurfaceProp *prop = settings->props[i];
        if (prop->density == 0)
            continue;
        /* Seeded by name, so that adding one kind moves no other. */
        self->scatters[self->scatter_count++] = (scatter){
            .settings = prop,
            .kind = (uint8_t)i,
            .seed = rw_mix((uint64_t)land.seed) ^ rw_bytes_hash(rw_bytes_of_text(prop->name)),
            .cell_m = sqrt(RW_M2_PER_HECTARE / (prop->density * SPOTS_PER_PROP)),
            .zone = bounds_of(prop->zone)};
    }
    return self;
}

const RwBus__SurfaceSettings *rw_surface_settings(const rw_surface *surface) {
    return &surface->settings;
}

/* A vertex's slope is that of its normal, so neighbours agree along their edge. */
static void paint_block(const rw_surface *self, const rw_chunk *chunk, const uint16_t *samples,
                        uint8_t *restrict out) {
    const uint16_t *north = samples - (chunk->grid + 2);
    const uint16_t *south = samples + (chunk->grid + 2);
    float step_m = (float)chunk->height_step_m;
    float step_gradient = (float)(chunk->height_step_m / (2 * chunk->cell_m));
    float heights_m[BLOCK];
    float steepness[BLOCK];
    for (ptrdiff_t k = 0; k < BLOCK; k++) {
        float along_x = (float)(samples[k + 1] - samples[k - 1]) * step_gradient;
        float along_z = (float)(south[k] - north[k]) * step_gradient;
        heights_m[k] = (float)(samples[k] - RW_CHUNK_SAMPLE_ZERO) * step_m;
        steepness[k] = along_x * along_x + along_z * along_z;
    }
    int32_t painted[BLOCK] = {0};
    for (int32_t m = 1; m < (int32_t)self->settings.n_materials; m++) {
        bounds zone = self->materials[m];
        for (size_t k = 0; k < BLOCK; k++)
            painted[k] ^= (painted[k] ^ m) & -within(zone, heights_m[k], steepness[k]);
    }
    for (size_t k = 0; k < BLOCK; k++)
        out[k] = (uint8_t)painted[k];
}

/* Paints straight through the rows' ends, and then closes the gaps that the apron leaves. */
static const uint8_t *paint(const rw_surface *self, const rw_chunk *chunk, rw_arena *arena) {
    size_t grid = chunk->grid;
    size_t side = grid + 2;
    size_t count = grid * side;
    uint16_t *padded = RW_ARENA_NEW(arena, uint16_t, side * side + BLOCK);
    memcpy(padded, chunk->samples, side * side * sizeof *padded);
    uint8_t *materials = rw_arena_alloc(arena, count + BLOCK, 1);
    for (size_t k = 0; k < count; k += BLOCK)
        paint_block(self, chunk, padded + side + 1 + k, materials + k);
    for (size_t j = 1; j < grid; j++)
        memmove(materials + j * grid, materials + j * side, grid);
    return materials;
}

static uint64_t hash_cell(uint64_t seed, int64_t x, int64_t z) {
    return rw_mix(rw_mix(seed + (uint64_t)x) + (uint64_t)z * 0x9e3779b97f4a7c15U);
}

/* From 0 to 1. */
static double share(uint64_t bits) {
    return ((double)(bits & 0xffff) + 0.5) / 0x10000;
}

static double ease(double t) {
    return t * t * (3 - 2 * t);
}

static int64_t round_down(double value) {
    int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

static double value_noise(uint64_t seed, double x, double z) {
    int64_t i = round_down(x);
    int64_t j = round_down(z);
    double u = ease(x - (double)i);
    double v = ease(z - (double)j);
    double north = share(hash_cell(seed, i, j)) * (1 - u) + share(hash_cell(seed, i + 1, j)) * u;
    double south =
        share(hash_cell(seed, i, j + 1)) * (1 - u) + share(hash_cell(seed, i + 1, j + 1)) * u;
    return north * (1 - v) + south * v;
}

/* The chance that a spot is taken. It is as often above a half as below, so clusters keep the
 * density. The two noises lie askew to each other and to the axes, which hides their lattices. */
static double chance_at(const scatter *kind, double x_m, double z_m) {
    if (kind->settings->cluster_size == 0)
        return 0.5;
    double x = x_m / kind->settings->cluster_size;
    double z = z_m / kind->settings->cluster_size;
    double sum = value_noise(~kind->seed, 0.96 * x + 0.28 * z, 0.96 * z - 0.28 * x) +
                 value_noise(rw_mix(kind->seed), 0.6 * x + z + 0.5, 0.6 * z - x + 0.5);
    return 0.5 + 3 * (sum - 1);
}

/* What one chunk's scattering works with. */
typedef struct {
    const rw_surface *surface;
    const rw_chunk *chunk;
    const RwBus__SurfaceClearing *clearings[RW_CLEARINGS_MAX]; /* those that may reach it */
    size_t clearing_count;
    rw_prop *props;
    size_t count, capacity;
} plot;

static bool may_stand(const plot *self, const scatter *kind, const rw_prop *prop) {
    const rw_chunk *chunk = self->chunk;
    uint32_t column = prop->x * (chunk->grid - 1);
    uint32_t row = prop->z * (chunk->grid - 1);
    uint32_t nearest_i = (column + RW_PROP_STEPS_PER_SIDE / 2) / RW_PROP_STEPS_PER_SIDE;
    uint32_t nearest_j = (row + RW_PROP_STEPS_PER_SIDE / 2) / RW_PROP_STEPS_PER_SIDE;
    if (!(kind->settings->materials >> chunk->materials[nearest_j * chunk->grid + nearest_i] & 1))
        return false;

    /* The triangle's two short sides give its gradient. */
    int i = (int)(column / RW_PROP_STEPS_PER_SIDE);
    int j = (int)(row / RW_PROP_STEPS_PER_SIDE);
    int far =
        column % RW_PROP_STEPS_PER_SIDE + row % RW_PROP_STEPS_PER_SIDE > RW_PROP_STEPS_PER_SIDE;
    double rise_x = rw_chunk_height(chunk, i + 1, j + far) - rw_chunk_height(chunk, i, j + far);
    double rise_z = rw_chunk_height(chunk, i + far, j + 1) - rw_chunk_height(chunk, i + far, j);
    double steepness = (rise_x * rise_x + rise_z * rise_z) / (chunk->cell_m * chunk->cell_m);
    rw_prop_pose pose = rw_chunk_prop(chunk, prop);
    if (!within(kind->zone, (float)pose.y, (float)steepness))
        return false;

    for (size_t k = 0; k < self->clearing_count; k++) {
        const RwBus__SurfaceClearing *clearing = self->clearings[k];
        double x = pose.x - clearing->x;
        double z = pose.z - clearing->z;
        if (x * x + z * z < clearing->radius * clearing->radius)
            return false;
    }
    return true;
}

/* A spot's place is rounded to a whole step of the world before anything asks whose it is, so
 * exactly one chunk claims it. */
static void try_spot(plot *self, const scatter *kind, int64_t cell_x, int64_t cell_z) {
    uint64_t bits = hash_cell(kind->seed, cell_x, cell_z);
    double x_m = ((double)cell_x + (double)(bits & 0xffffff) * 0x1p-24) * kind->cell_m;
    double z_m = ((double)cell_z + (double)(bits >> 40) * 0x1p-24) * kind->cell_m;
    double steps_per_m = RW_PROP_STEPS_PER_SIDE / self->surface->chunk_m;
    int64_t x = round_down(x_m * steps_per_m) - self->chunk->x * RW_PROP_STEPS_PER_SIDE;
    int64_t z = round_down(z_m * steps_per_m) - self->chunk->z * RW_PROP_STEPS_PER_SIDE;
    if (x < 0 || x >= RW_PROP_STEPS_PER_SIDE || z < 0 || z >= RW_PROP_STEPS_PER_SIDE ||
        share(bits >> 24) >= chance_at(kind, x_m, z_m))
        return;

    const RwBus__SurfaceProp *settings = kind->settings;
    bits = rw_random(&bits);
    double size = settings->min_size + (settings->max_size - settings->min_size) * share(bits);
    rw_prop prop = {.x = (uint16_t)x,
                    .z = (uint16_t)z,
                    .size = (uint16_t)round_down(size * RW_PROP_STEPS_PER_SIZE + 0.5),
                    .yaw = (uint8_t)(bits >> 16),
                    .kind = kind->kind};
    if (!may_stand(self, kind, &prop))
        return;
    RW_ASSERT(self->count < self->capacity);
    self->props[self->count++] = prop;
}

typedef struct {
    int64_t first, count;
} span;

/* The lattice's cells that a chunk meets on one axis, with a margin for rounding. */
static span cells_met(const rw_surface *surface, const scatter *kind, int64_t chunk) {
    double cells_per_chunk = surface->chunk_m / kind->cell_m;
    int64_t first = round_down((double)chunk * cells_per_chunk - 0.001);
    return (span){first, round_down((double)(chunk + 1) * cells_per_chunk + 0.001) - first + 1};
}

static void scatter_props(const rw_surface *surface, rw_chunk *chunk, rw_arena *arena) {
    plot self = {.surface = surface, .chunk = chunk};
    for (size_t i = 0; i < surface->settings.n_clearings; i++) {
        const RwBus__SurfaceClearing *clearing = surface->settings.clearings[i];
        double reach_m = clearing->radius + surface->chunk_m;
        if (fabs(((double)chunk->x + 0.5) * surface->chunk_m - clearing->x) < reach_m &&
            fabs(((double)chunk->z + 0.5) * surface->chunk_m - clearing->z) < reach_m)
            self.clearings[self.clearing_count++] = clearing;
    }
    const scatter *end = surface->scatters + surface->scatter_count;
    for (const scatter *kind = surface->scatters; kind < end; kind++)
        self.capacity += (size_t)(cells_met(surface, kind, chunk->x).count *
                                  cells_met(surface, kind, chunk->z).count);
    RW_ASSERT(self.capacity <= RW_CHUNK_PROPS_MAX); /* RW_MEAN_PROPS_MAX sees to it */
    self.props = RW_ARENA_NEW(arena, rw_prop, self.capacity);

    for (const scatter *kind = surface->scatters; kind < end; kind++) {
        span columns = cells_met(surface, kind, chunk->x);
        span rows = cells_met(surface, kind, chunk->z);
        for (int64_t j = 0; j < rows.count; j++)
            for (int64_t i = 0; i < columns.count; i++)
                try_spot(&self, kind, columns.first + i, rows.first + j);
    }
    chunk->props = self.props;
    chunk->prop_count = self.count;
}

void rw_surface_cover(const rw_surface *surface, rw_chunk *chunk, rw_arena *arena) {
    chunk->materials = paint(surface, chunk, arena);
    scatter_props(surface, chunk, arena);
}
