#include "terrain/terrain.h"

#include "base/assert.h"
#include "base/random.h"
#include "support/test.h"
#include "terrain/heights.h"

#include <inttypes.h>
#include <math.h>

static rw_arena arena;

static const rw_terrain *create(RwBus__TerrainSettings settings) {
    const char *why;
    const rw_terrain *terrain = rw_terrain_create(&settings, &arena, &why);
    ck_assert_msg(terrain, "%s", why);
    return terrain;
}

/* As a client has it. */
static rw_chunk received(const rw_terrain *terrain, int64_t x, int64_t z) {
    rw_chunk made = rw_terrain_chunk(terrain, x, z, &arena);
    rw_chunk decoded;
    ck_assert_pstr_eq(rw_chunk_decode(rw_chunk_encode(&made, &arena), &arena, &decoded), NULL);
    return decoded;
}

static double sometimes(uint64_t *random, double value) {
    return rw_random(random) % 2 ? value : 0;
}

static RwBus__TerrainSettings random_settings(uint64_t *random) {
    RwBus__TerrainSettings settings = rw_terrain_defaults();
    settings.seed = (int64_t)rw_random(random);
    settings.grid = 2 + (uint32_t)(rw_random(random) % 30);
    settings.cell_size = exp2(rw_random_between(random, -4, 6));
    settings.noise_scale = exp2(rw_random_between(random, 0, 12));
    settings.octaves = 1 + (uint32_t)(rw_random(random) % 16);
    settings.lacunarity = rw_random_between(random, 1, 4);
    settings.gain = rw_random_between(random, 0, 1);
    settings.ridges = sometimes(random, rw_random_between(random, 0, 1));
    settings.ridge_scale = exp2(rw_random_between(random, 0, 12));
    settings.ridge_octaves = 1 + (uint32_t)(rw_random(random) % 16);
    settings.warp = sometimes(random, exp2(rw_random_between(random, 0, 16)));
    settings.warp_scale = exp2(rw_random_between(random, 0, 12));
    settings.erosion = sometimes(random, rw_random_between(random, 0, 1));
    settings.erosion_scale = exp2(rw_random_between(random, 0, 12));
    return settings;
}

static double either(uint64_t *random, double one, double other) {
    return rw_random(random) % 2 ? one : other;
}

/* Each setting but the grid is at one end of its range, or next to the 0 that turns it off. */
static RwBus__TerrainSettings extreme_settings(uint64_t *random) {
    RwBus__TerrainSettings settings = rw_terrain_defaults();
    settings.seed = rw_random(random) % 2 ? INT64_MIN : INT64_MAX;
    settings.grid = (uint32_t)either(random, 2, 19);
    settings.cell_size = either(random, 0.0625, 1024);
    settings.height_scale = either(random, 0.001, 65536);
    settings.noise_scale = either(random, 1, 1048576);
    settings.octaves = (uint32_t)either(random, 1, 16);
    settings.lacunarity = either(random, 1, 4);
    settings.gain = either(random, sometimes(random, 1e-300), 1);
    settings.ridges = either(random, sometimes(random, 1e-300), 1);
    settings.ridge_scale = either(random, 1, 1048576);
    settings.ridge_octaves = (uint32_t)either(random, 1, 16);
    settings.warp = either(random, sometimes(random, 1e-300), 65536);
    settings.warp_scale = either(random, 1, 1048576);
    settings.erosion = either(random, sometimes(random, 1e-300), 1);
    settings.erosion_scale = either(random, 1, 1048576);
    return settings;
}

static RwBus__TerrainSettings any_settings(uint64_t *random) {
    return rw_random(random) % 2 ? random_settings(random) : extreme_settings(random);
}

/* Near the origin or far from it, on either side. */
static int64_t random_coordinate(const rw_terrain *terrain, uint64_t *random) {
    double reach = rw_random(random) % 2 ? 3 : 0x1p31 / rw_terrain_chunk_m(terrain) - 2;
    return (int64_t)rw_random_between(random, -reach, reach);
}

TEST(neighbours_share_their_edge_and_see_each_other_in_the_apron) {
    uint64_t random = 1;
    for (int round = 0; round < 200; round++) {
        const rw_terrain *terrain = create(any_settings(&random));
        int64_t x = random_coordinate(terrain, &random);
        int64_t z = random_coordinate(terrain, &random);
        rw_chunk here = received(terrain, x, z);
        rw_chunk east = received(terrain, x + 1, z);
        rw_chunk south = received(terrain, x, z + 1);
        int last = (int)here.grid - 1;
        int unequal = 0;
        for (int along = -1; along <= last + 1; along++) {
            for (int across = -1; across <= 1; across++) {
                unequal += rw_chunk_height(&here, last + across, along) !=
                           rw_chunk_height(&east, across, along);
                unequal += rw_chunk_height(&here, along, last + across) !=
                           rw_chunk_height(&south, along, across);
            }
        }
        ck_assert_msg(!unequal, "round %d has a seam", round);
    }
}

/* The plane through the three corners of the documented triangle, at (u, v) of cell (i, j). */
static double triangle_height(const rw_chunk *chunk, int i, int j, double u, double v) {
    double diagonal_x = rw_chunk_height(chunk, i + 1, j);
    double diagonal_z = rw_chunk_height(chunk, i, j + 1);
    if (u + v < 1)
        return u * diagonal_x + v * diagonal_z + (1 - u - v) * rw_chunk_height(chunk, i, j);
    return (1 - v) * diagonal_x + (1 - u) * diagonal_z +
           (u + v - 1) * rw_chunk_height(chunk, i + 1, j + 1);
}

TEST(the_height_lies_on_the_triangles_of_the_decoded_chunk) {
    uint64_t random = 2;
    for (int round = 0; round < 200; round++) {
        const rw_terrain *terrain = create(any_settings(&random));
        int64_t chunk_x = random_coordinate(terrain, &random);
        rw_chunk chunk = received(terrain, chunk_x, random_coordinate(terrain, &random));
        double cells = chunk.grid - 1;
        for (int point = 0; point < 100; point++) {
            double x = ((double)chunk.x + rw_random_between(&random, 0.001, 0.999)) * cells;
            double z = ((double)chunk.z + rw_random_between(&random, 0.001, 0.999)) * cells;
            double drawn = triangle_height(&chunk, (int)(floor(x) - (double)chunk.x * cells),
                                           (int)(floor(z) - (double)chunk.z * cells), x - floor(x),
                                           z - floor(z));
            /* A quarter of one step of a sample. */
            ck_assert_double_eq_tol(rw_terrain_height(terrain, x * chunk.cell_m, z * chunk.cell_m),
                                    drawn, chunk.height_step_m / 4);
        }
    }
}

/* The mean bend of the surface, which the finest octaves decide. */
static double roughness(const rw_chunk *chunk) {
    double sum = 0;
    for (int j = 0; j < (int)chunk->grid; j++)
        for (int i = 0; i < (int)chunk->grid; i++)
            sum += fabs(rw_chunk_height(chunk, i - 1, j) + rw_chunk_height(chunk, i + 1, j) +
                        rw_chunk_height(chunk, i, j - 1) + rw_chunk_height(chunk, i, j + 1) -
                        4 * rw_chunk_height(chunk, i, j));
    return sum / (chunk->grid * chunk->grid);
}

TEST(the_corners_of_the_world_are_as_detailed_as_its_middle) {
    RwBus__TerrainSettings settings = rw_terrain_defaults();
    settings.grid = 257;
    settings.gain = 0.5;
    const rw_terrain *terrain = create(settings);
    rw_chunk middle = received(terrain, 0, 0);
    ck_assert_double_gt(roughness(&middle), 0.01);
    const int64_t edge = 1 << 23;
    const int64_t places[][2] = {{-1, -1}, {edge - 1, edge - 1}, {-edge, -edge}, {-edge, edge - 1}};
    for (size_t i = 0; i < RW_COUNT_OF(places); i++) {
        rw_chunk far = received(terrain, places[i][0], places[i][1]);
        ck_assert_double_eq_tol(roughness(&far) / roughness(&middle), 1, 0.1);
        ck_assert_double_ne(roughness(&far), roughness(&middle));
    }
}

TEST(the_world_has_chunks_up_to_its_edge_and_no_further) {
    const rw_terrain *terrain = create(rw_terrain_defaults());
    const int64_t edge = 1 << 25;
    ck_assert(rw_terrain_has_chunk(terrain, edge, -edge));
    ck_assert(!rw_terrain_has_chunk(terrain, edge + 1, 0));
    ck_assert(!rw_terrain_has_chunk(terrain, 0, -edge - 2));
    ck_assert(!rw_terrain_has_chunk(terrain, INT64_MIN, INT64_MAX));
    ck_assert_double_eq(rw_terrain_height(terrain, 1e300, -INFINITY),
                        rw_terrain_height(terrain, 0x1p31, -0x1p31));
    ck_assert(isfinite(rw_terrain_height(terrain, NAN, 0)));
}

/* Plain gradient noise is exactly 0 there, in every octave at once. */
TEST(the_land_is_not_level_at_multiples_of_the_noise_scale) {
    const rw_terrain *terrain = create(rw_terrain_defaults());
    double on = 0;
    double off = 0;
    for (int j = -20; j < 20; j++) {
        for (int i = -20; i < 20; i++) {
            on += fabs(rw_terrain_height(terrain, 128 * i, 128 * j));
            off += fabs(rw_terrain_height(terrain, 128 * i + 45, 128 * j + 77));
        }
    }
    ck_assert_double_gt(on, off / 2);
}

TEST(every_path_gives_the_scalar_samples_for_a_square_and_for_a_cell) {
    const rw_heights_path *paths;
    size_t count = rw_heights_paths(&paths);
    uint64_t random = 3;
    for (int round = 0; round < 400; round++) {
        RwBus__TerrainSettings settings = any_settings(&random);
        rw_heights heights;
        rw_heights_init(&heights, &settings);
        size_t side = settings.grid + 2;
        int64_t x = (int64_t)rw_random(&random) >> (round % 2 ? 28 : 58);
        int64_t z = (int64_t)rw_random(&random) >> (round % 2 ? 28 : 58);
        const uint16_t *expected = paths[0].square(&heights, x, z, side, &arena);
        for (const rw_heights_path *path = paths; path < paths + count; path++) {
            const uint16_t *square = path->square(&heights, x, z, side, &arena);
            int unequal = memcmp(square, expected, side * side * sizeof *square) != 0;
            for (size_t i = 0; i + 1 < side; i++) {
                uint16_t cell[4];
                path->cell(&heights, x + (int64_t)i, z + (int64_t)i, cell);
                for (size_t k = 0; k < 4; k++)
                    unequal += cell[k] != expected[(i + k / 2) * side + i + k % 2];
            }
            ck_assert_msg(!unequal, "round %d differs on %s", round, path->name);
        }
    }
}

/* The mean square of the bend along (di, dj). */
static double bend(const rw_chunk *chunk, int di, int dj) {
    double sum = 0;
    for (int j = 5; j < (int)chunk->grid - 5; j++)
        for (int i = 5; i < (int)chunk->grid - 5; i++)
            sum += pow(rw_chunk_height(chunk, i - di, j - dj) - 2 * rw_chunk_height(chunk, i, j) +
                           rw_chunk_height(chunk, i + di, j + dj),
                       2);
    return sum;
}

TEST(the_noise_has_no_grain_along_the_axes) {
    RwBus__TerrainSettings settings = rw_terrain_defaults();
    settings.grid = 513;
    settings.octaves = 1;
    settings.noise_scale = 10;
    rw_chunk chunk = rw_terrain_chunk(create(settings), -1, 0, &arena);
    /* Every step is five cells long. */
    const int steps[][2] = {{0, 5}, {3, 4}, {4, -3}};
    for (size_t i = 0; i < RW_COUNT_OF(steps); i++)
        ck_assert_double_eq_tol(bend(&chunk, steps[i][0], steps[i][1]) / bend(&chunk, 5, 0), 1,
                                0.05);
}

/* A sample beyond the range would wrap, and show as a cliff from the top to the bottom. */
TEST(the_highest_peaks_and_deepest_gullies_stay_in_range) {
    RwBus__TerrainSettings settings = rw_terrain_defaults();
    settings.grid = 513;
    settings.octaves = settings.ridge_octaves = 1;
    settings.noise_scale = settings.ridge_scale = settings.erosion_scale = 32;
    for (int variant = 0; variant < 4; variant++) {
        settings.ridges = variant & 1;
        settings.erosion = variant >> 1;
        rw_chunk chunk = rw_terrain_chunk(create(settings), 0, 0, &arena);
        double highest = 0;
        double steepest = 0;
        for (int j = 0; j < 513; j++) {
            for (int i = 0; i < 513; i++) {
                double height = rw_chunk_height(&chunk, i, j);
                highest = fmax(highest, height);
                steepest = fmax(steepest, fabs(height - rw_chunk_height(&chunk, i + 1, j)));
            }
        }
        ck_assert_double_gt(highest, settings.height_scale / 2);
        ck_assert_double_lt(steepest, settings.height_scale);
    }
}

/* If this fails, saved worlds have changed shape: raise RW_TERRAIN_GENERATOR, or undo it. */
TEST(every_path_gives_the_pinned_samples) {
    static const struct {
        double ridges, warp, erosion;
        int64_t x, z;
        uint64_t hash;
    } pins[] = {
        {0, 0, 0, -65, 127, 0x60ae12b48a6957bfU},
        {0, 0, 0, 2112000000, -2112000000, 0xd8baf59ccb93bb6cU},
        {0.6, 0, 0, -65, 127, 0x02ff22aa8e45f798U},
        {0, 30, 0, -65, 127, 0x97016ce4536a62d2U},
        {0, 0, 0.8, -65, 127, 0xdfca41e0be380127U},
        {0.6, 30, 0.8, -2112000000, 2112000000, 0x41430a314bd3a68aU},
    };
    const rw_heights_path *paths;
    size_t count = rw_heights_paths(&paths);
    for (size_t i = 0; i < RW_COUNT_OF(pins); i++) {
        RwBus__TerrainSettings settings = rw_terrain_defaults();
        settings.seed = 42;
        settings.lacunarity = 2.1;
        settings.ridges = pins[i].ridges;
        settings.warp = pins[i].warp;
        settings.erosion = pins[i].erosion;
        rw_heights heights;
        rw_heights_init(&heights, &settings);
        for (const rw_heights_path *path = paths; path < paths + count; path++) {
            const void *samples = path->square(&heights, pins[i].x, pins[i].z, 67, &arena);
            uint64_t hash = rw_bytes_hash((rw_bytes){samples, sizeof(uint16_t) * 67 * 67});
            ck_assert_msg(hash == pins[i].hash, "pin %zu is 0x%016" PRIx64 " on %s", i, hash,
                          path->name);
        }
    }
}

static const rw_terrain *read_text(const char *text, rw_problems *problems) {
    const rw_yaml *map = rw_yaml_parse("game.yaml", rw_bytes_of_text(text), &arena, problems);
    return rw_terrain_read(map, (const char *const[]){"radius", NULL}, &arena, problems);
}

TEST(a_pack_sets_some_keys_and_gets_defaults_for_the_rest) {
    rw_problems problems = {0};
    const rw_terrain *terrain =
        read_text("{seed: -5, grid: 33, cell_size: 2, radius: 1}", &problems);
    RwBus__TerrainSettings same = rw_terrain_defaults();
    same.seed = -5;
    same.grid = 33;
    same.cell_size = 2;
    ck_assert_double_eq(rw_terrain_chunk_m(terrain), 64);
    ck_assert_uint_eq(rw_terrain_hash(terrain), rw_terrain_hash(create(same)));
    same.seed++;
    ck_assert_uint_ne(rw_terrain_hash(terrain), rw_terrain_hash(create(same)));
}

TEST(every_bad_key_of_a_pack_is_reported_with_its_line) {
    rw_problems problems = {0};
    ck_assert_ptr_null(read_text("octave: 3\ngrid: 1\ngain: 2\n", &problems));
    ck_assert_uint_eq(problems.count, 3);
    for (uint32_t i = 0; i < 3; i++)
        ck_assert_uint_eq(problems.items[i].line, i + 1);
    ck_assert_ptr_nonnull(strstr(problems.items[1].message, "1025"));
    rw_problems_free(&problems);
}

TEST(settings_out_of_range_are_refused_with_the_limit) {
    const char *why;
    RwBus__TerrainSettings settings = rw_terrain_defaults();
    settings.octaves = 17;
    ck_assert_ptr_null(rw_terrain_create(&settings, &arena, &why));
    ck_assert_str_eq(why, "octaves must be from 1 to 16, not 17");
    settings.cell_size = NAN;
    ck_assert_ptr_null(rw_terrain_create(&settings, &arena, &why));
    ck_assert_ptr_nonnull(strstr(why, "cell_size"));
    settings.generator = 2;
    ck_assert_ptr_null(rw_terrain_create(&settings, &arena, &why));
    ck_assert_ptr_nonnull(strstr(why, "generator 2"));
}
