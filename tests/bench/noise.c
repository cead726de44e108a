/* Times the terrain's heights beside FastNoise2, and whole chunks. Prints a JSON list of rows.
 * Usage: bench-noise PATH_OF_FASTNOISE2_LIBRARY */
#include "base/assert.h"
#include "terrain/heights.h"
#include "terrain/terrain.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    SIDE = 129,
    OCTAVES = 6,
    WAVELENGTH = 128,
    /* At one scale, Perlin's bumps are 1.22 times finer than ours, by the ratio of slope to height.
     * This scale makes them equal, so that both produce as much detail. */
    NOISE_SCALE = 105,
    ROUNDS = 41,
    SQUARES = 64, /* in a round */
    CHUNKS = 8,
    POINTS = 4096,
};

/* The part of FastNoise2's C interface that is used here. It is loaded at run time, so that the
 * tests build without it. */
static struct {
    int (*GetMetadataCount)(void);
    const char *(*GetMetadataName)(int id);
    void *(*NewFromMetadata)(int id, unsigned level);
    unsigned (*GetSIMDLevel)(const void *node);
    bool (*SetNodeLookup)(void *node, int index, const void *source);
    bool (*SetVariableIntEnum)(void *node, int index, int value);
    void (*GenUniformGrid2D)(const void *node, float *out, int x, int y, int width, int height,
                             float frequency, int seed, float *range);
} fn;

static const struct {
    const char *path;
    unsigned level;
} levels[] = {{"avx2", 1 << 8}, {"avx512", 1 << 9}, {"neon", 1 << 16}};

static rw_arena scratch;

static _Noreturn void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static void load_peer(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
#define LOAD(name) (fn.name = dlsym(library, "fn" #name))
    if (!library || !LOAD(GetMetadataCount) || !LOAD(GetMetadataName) || !LOAD(NewFromMetadata) ||
        !LOAD(GetSIMDLevel) || !LOAD(SetNodeLookup) || !LOAD(SetVariableIntEnum) ||
        !LOAD(GenUniformGrid2D))
        fail(dlerror());
}

static void *new_node(const char *name, unsigned level) {
    for (int id = 0; id < fn.GetMetadataCount(); id++)
        if (strcmp(fn.GetMetadataName(id), name) == 0)
            return fn.NewFromMetadata(id, level);
    fail("FastNoise2 lacks a node");
}

/* Its gain is 0.5 and its lacunarity 2, as ours are. Its first variable is the octaves. */
static void *new_peer(unsigned level) {
    void *fbm = new_node("FractalFBm", level);
    if (fn.GetSIMDLevel(fbm) != level)
        fail("FastNoise2 chose another instruction set");
    if (!fn.SetNodeLookup(fbm, 0, new_node("Perlin", level)) ||
        !fn.SetVariableIntEnum(fbm, 0, OCTAVES))
        fail("FastNoise2 refused its settings");
    return fbm;
}

static double cpu_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double rounds[ROUNDS]) {
    qsort(rounds, ROUNDS, sizeof *rounds, ascending);
    return rounds[ROUNDS / 2];
}

static RwBus__TerrainSettings hills(void) {
    RwBus__TerrainSettings settings = rw_terrain_defaults();
    settings.grid = SIDE;
    settings.octaves = OCTAVES;
    settings.gain = 0.5;
    settings.lacunarity = 2;
    settings.noise_scale = NOISE_SCALE;
    return settings;
}

/* The two take turns, so that a busy machine slows both. */
static void compare(const rw_heights_path *path, unsigned level) {
    static float grid[SIDE * SIDE];
    void *peer = level ? new_peer(level) : NULL;
    RwBus__TerrainSettings settings = hills();
    rw_heights heights;
    rw_heights_init(&heights, &settings);
    double ours[ROUNDS];
    double theirs[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_ns();
        for (int i = 0; i < SQUARES; i++) {
            rw_arena_reset(&scratch);
            path->square(&heights, i * (SIDE - 1), round * (SIDE - 1), SIDE, &scratch);
        }
        double middle = cpu_ns();
        for (int i = 0; peer && i < SQUARES; i++)
            fn.GenUniformGrid2D(peer, grid, i * (SIDE - 1), round * (SIDE - 1), SIDE, SIDE,
                                1.0F / WAVELENGTH, 0, NULL);
        theirs[round] = (cpu_ns() - middle) / (SQUARES * SIDE * SIDE);
        ours[round] = (middle - start) / (SQUARES * SIDE * SIDE);
    }
    printf("{\"case\": \"fBm, %s\", \"ns_per_point\": %f", path->name, median(ours));
    if (peer)
        printf(", \"fastnoise2_ns\": %f, \"speedup\": %f", median(theirs),
               median(theirs) / median(ours));
    printf("},\n");
}

/* What a worker does for a request, and what a room does to stand an entity on the ground. */
static void time_chunks(const char *name, RwBus__TerrainSettings settings, const char *end) {
    rw_arena arena = {0};
    const char *why;
    const rw_terrain *terrain = rw_terrain_create(&settings, &arena, &why);
    if (!terrain)
        fail(why);
    double make[ROUNDS];
    double encode[ROUNDS];
    double point[ROUNDS];
    size_t bytes = 0;
    for (int round = 0; round < ROUNDS; round++) {
        make[round] = encode[round] = 0;
        for (int i = 0; i < CHUNKS; i++) {
            rw_arena_reset(&scratch);
            double start = cpu_ns();
            rw_chunk chunk = rw_terrain_chunk(terrain, i, round, &scratch);
            double made = cpu_ns();
            bytes += rw_chunk_encode(&chunk, &scratch).length;
            encode[round] += (cpu_ns() - made) / (1e3 * CHUNKS);
            make[round] += (made - start) / (1e3 * CHUNKS);
        }
        double start = cpu_ns();
        for (int i = 0; i < POINTS; i++)
            RW_ASSERT(isfinite(rw_terrain_height(terrain, i * 3.7, round * 91.3 - i)));
        point[round] = (cpu_ns() - start) / POINTS;
    }
    printf("{\"case\": \"chunk %u, %s\", \"make_us\": %f, \"encode_us\": %f, \"bytes\": %zu, "
           "\"one_height_ns\": %f}%s\n",
           settings.grid, name, median(make), median(encode), bytes / (ROUNDS * CHUNKS),
           median(point), end);
    rw_arena_free(&arena);
}

int main(int argc, char **argv) {
    if (argc != 2)
        fail("usage: bench-noise PATH_OF_FASTNOISE2_LIBRARY");
    load_peer(argv[1]);
    printf("[");
    const rw_heights_path *paths;
    size_t count = rw_heights_paths(&paths);
    for (size_t i = 0; i < count; i++) {
        unsigned level = 0;
        for (size_t k = 0; k < RW_COUNT_OF(levels); k++)
            if (strcmp(levels[k].path, paths[i].name) == 0)
                level = levels[k].level;
        compare(&paths[i], level);
    }
    time_chunks("defaults", rw_terrain_defaults(), ",");
    RwBus__TerrainSettings settings = hills();
    time_chunks("fBm", settings, ",");
    settings.ridges = 0.5;
    settings.warp = 30;
    settings.erosion = 0.7;
    time_chunks("every layer", settings, "]");
    rw_arena_free(&scratch);
    return 0;
}
