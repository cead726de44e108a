#include "terrain/surface.h"

#include "base/assert.h"
#include "base/random.h"
#include "support/test.h"
#include "terrain/terrain.h"
#include "wire/wire.h"

#include <math.h>
#include <string.h>

static rw_arena arena;

static const rw_terrain *try_read(const char *text, rw_problems *problems) {
    const rw_yaml *map = rw_yaml_parse("game.yaml", rw_bytes_of_text(text), &arena, problems);
    return rw_terrain_read(map, (const char *const[]){NULL}, &arena, problems);
}

static const rw_terrain *land(const char *text) {
    rw_problems problems = {0};
    const rw_terrain *terrain = try_read(text, &problems);
    ck_assert_msg(terrain, "%s", problems.items[0].message);
    return terrain;
}

static double degrees(double along_x, double along_z) {
    return atan(hypot(along_x, along_z)) * 180 / M_PI;
}

typedef RW_VEC(rw_prop_pose) poses;

/* The props of one kind in a square of chunks. They live in the arena. */
static poses gather(const rw_terrain *terrain, uint8_t kind, int64_t first, int64_t count) {
    poses found = {.items = RW_ARENA_NEW(&arena, rw_prop_pose, 1 << 16)};
    for (int64_t k = 0; k < count * count; k++) {
        rw_chunk chunk = rw_terrain_chunk(terrain, first + k % count, first + k / count, &arena);
        ck_assert_uint_le(found.count + chunk.prop_count, 1 << 16);
        for (size_t i = 0; i < chunk.prop_count; i++)
            if (chunk.props[i].kind == kind)
                found.items[found.count++] = rw_chunk_prop(&chunk, &chunk.props[i]);
    }
    return found;
}

TEST(later_materials_cover_earlier_ones_by_height_and_slope) {
    const rw_terrain *terrain =
        land("{grid: 38, cell_size: 2, noise_scale: 40, materials: {soil: , "
             "low: {max_height: -2}, band: {min_height: 1, max_height: 4, max_slope: 20}, "
             "cliff: {min_slope: 40}}}");
    size_t seen[4] = {0};
    for (int64_t x = -2; x < 2; x++) {
        rw_chunk chunk = rw_terrain_chunk(terrain, x, -1, &arena);
        for (int k = 0; k < 38 * 38; k++) {
            int i = k % 38;
            int j = k / 38;
            double y = rw_chunk_height(&chunk, i, j);
            double slope = degrees(
                (rw_chunk_height(&chunk, i + 1, j) - rw_chunk_height(&chunk, i - 1, j)) / 4,
                (rw_chunk_height(&chunk, i, j + 1) - rw_chunk_height(&chunk, i, j - 1)) / 4);
            int wanted = slope >= 40 ? 3 : y >= 1 && y <= 4 && slope <= 20 ? 2 : y <= -2;
            ck_assert_int_eq(chunk.materials[k], wanted);
            seen[wanted]++;
        }
    }
    ck_assert(seen[0] && seen[1] && seen[2] && seen[3]);
}

TEST(default_land_has_every_default_material_and_flat_land_is_grass) {
    const rw_terrain *terrain = land("{}");
    size_t seen[4] = {0};
    for (int64_t x = 0; x < 100; x++) {
        rw_chunk chunk = rw_terrain_chunk(terrain, 3 * x, x, &arena);
        ck_assert_uint_eq(chunk.prop_count, 0);
        for (size_t k = 0; k < (size_t)chunk.grid * chunk.grid; k++)
            seen[chunk.materials[k]]++;
    }
    ck_assert(seen[0] > seen[1] + seen[2] + seen[3] && seen[1] && seen[2] && seen[3]);
    ck_assert_uint_eq(rw_terrain_chunk(land("height_scale: 0"), 0, 0, &arena).materials[7], 0);
}

TEST(neighbours_have_the_same_materials_along_their_edge) {
    const rw_terrain *terrain = land("{grid: 17, noise_scale: 30, height_scale: 16}");
    static const int64_t places[] = {-1, 0, 5, -130000000, 130000000};
    for (size_t p = 0; p < RW_COUNT_OF(places); p++) {
        rw_chunk here = rw_terrain_chunk(terrain, places[p], places[p], &arena);
        rw_chunk east = rw_terrain_chunk(terrain, places[p] + 1, places[p], &arena);
        rw_chunk south = rw_terrain_chunk(terrain, places[p], places[p] + 1, &arena);
        for (size_t k = 0; k < 17; k++) {
            ck_assert_uint_eq(here.materials[k * 17 + 16], east.materials[k * 17]);
            ck_assert_uint_eq(here.materials[(size_t)16 * 17 + k], south.materials[k]);
        }
    }
}

/* A prop that two chunks claimed, or none, would tell one large chunk from its 64 parts. */
TEST(props_are_the_same_however_the_land_is_cut_into_chunks) {
    const rw_terrain *large = land("{grid: 65, props: {tree: {density: 1500, cluster_size: 9}}}");
    const rw_terrain *small = land("{grid: 9, props: {tree: {density: 1500, cluster_size: 9}}}");
    static const int64_t places[] = {0, -1, -(1 << 25), (1 << 25) - 1};
    for (size_t p = 0; p < RW_COUNT_OF(places); p++) {
        poses whole = gather(large, 0, places[p], 1);
        poses parts = gather(small, 0, places[p] * 8, 8);
        ck_assert_uint_gt(whole.count, 300);
        ck_assert_uint_eq(whole.count, parts.count);
        RW_EACH (one, whole) {
            int matches = 0;
            RW_EACH (other, parts)
                matches += fabs(one->x - other->x) < 0.001 && fabs(one->z - other->z) < 0.001 &&
                           one->yaw == other->yaw;
            ck_assert_int_eq(matches, 1);
        }
    }
}

TEST(props_stand_on_the_triangles_and_keep_to_their_rules) {
    const rw_terrain *terrain = land(
        "{grid: 33, noise_scale: 50, height_scale: 20, clearings: [{x: -3, z: 30, radius: 25}],"
        "materials: {soil: , moss: {max_height: 2}}, props: {any: {density: 0},"
        "fern: {density: 3000, materials: [moss], min_height: -3, min_slope: 5, max_slope: 25,"
        "min_size: 0.5, max_size: 3}}}");
    poses ferns = gather(terrain, 1, -3, 6);
    ck_assert_uint_gt(ferns.count, 500);
    double nearest = INFINITY;
    double smallest = INFINITY;
    double largest = 0;
    RW_EACH (fern, ferns) {
        ck_assert_double_eq_tol(fern->y, rw_terrain_height(terrain, fern->x, fern->z), 1e-9);
        ck_assert(fern->y >= -3 && rw_terrain_height(terrain, round(fern->x), round(fern->z)) <= 2);
        double slope =
            degrees((rw_terrain_height(terrain, fern->x + 1e-6, fern->z) - fern->y) / 1e-6,
                    (rw_terrain_height(terrain, fern->x, fern->z + 1e-6) - fern->y) / 1e-6);
        bool on_diagonal = fern->x + fern->z == floor(fern->x + fern->z);
        ck_assert(on_diagonal || (slope > 4.99 && slope < 25.01));
        nearest = fmin(nearest, hypot(fern->x + 3, fern->z - 30));
        smallest = fmin(smallest, fern->size);
        largest = fmax(largest, fern->size);
    }
    ck_assert(nearest >= 25 && nearest < 28);
    ck_assert(smallest >= 0.5 && smallest < 0.6 && largest > 2.9 && largest <= 3);
}

/* Rows at any spacing would make the props' phases add up at that wavelength. With no order the
 * power is about 1, and with rows it is near the number of props. */
TEST(props_have_their_density_and_form_no_rows) {
    const rw_terrain *terrain = land("{grid: 2, cell_size: 64, props: {tree: {density: 200}}}");
    static const int64_t places[] = {-3, (1 << 25) - 6};
    for (size_t p = 0; p < RW_COUNT_OF(places); p++) {
        poses trees = gather(terrain, 0, places[p], 6);
        ck_assert_double_eq_tol((double)trees.count, 200 * 3.84 * 3.84, 150);
        for (int waves = 1; waves < 320; waves++) {
            double sums[4] = {0};
            RW_EACH (tree, trees) {
                for (int k = 0; k < 4; k++)
                    sums[k] += sin(2 * M_PI * waves * fmod(k < 2 ? tree->x : tree->z, 384) / 384 +
                                   k * M_PI / 2);
            }
            double peak = fmax(hypot(sums[0], sums[1]), hypot(sums[2], sums[3]));
            ck_assert_double_lt(peak * peak / (double)trees.count, 12);
        }
    }
}

TEST(clusters_keep_the_density_and_leave_gaps) {
    const rw_terrain *terrain = land("{grid: 2, cell_size: 32, props: {even: {density: 200},"
                                     "grove: {density: 200, cluster_size: 80}}}");
    size_t totals[2] = {0};
    size_t bare[2] = {0};
    for (int64_t k = 0; k < 2500; k++) {
        rw_chunk chunk = rw_terrain_chunk(terrain, k % 50 * 3 - 75, k / 50 * 3 - 75, &arena);
        size_t counts[2] = {0};
        for (size_t i = 0; i < chunk.prop_count; i++)
            counts[chunk.props[i].kind]++;
        for (size_t kind = 0; kind < 2; kind++) {
            totals[kind] += counts[kind];
            bare[kind] += counts[kind] == 0;
        }
    }
    ck_assert_double_eq_tol((double)totals[1] / (double)totals[0], 1, 0.06);
    ck_assert(bare[0] == 0 && bare[1] > 250);
}

TEST(another_kind_moves_no_prop_and_another_seed_does) {
    poses alone = gather(land("props: {tree: {density: 90}}"), 0, -1, 1);
    poses second = gather(land("props: {rock: {density: 90}, tree: {density: 90}}"), 1, -1, 1);
    poses other = gather(land("{seed: 1, props: {tree: {density: 90}}}"), 0, -1, 1);
    ck_assert(alone.count > 0 && alone.count == second.count);
    for (size_t i = 0; i < alone.count; i++)
        ck_assert(alone.items[i].x == second.items[i].x && alone.items[i].z == second.items[i].z);
    ck_assert(alone.items[0].x != other.items[0].x);
}

/* "key: {n0: item, n1: item}", or a list of the items. */
static const char *many(const char *key, bool named, const char *item, int count) {
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = named ? rw_arena_format(&arena, "%sn%d: %s,", text, i, item)
                     : rw_arena_format(&arena, "%s%s,", text, item);
    return rw_arena_format(&arena, named ? "%s: {%s}" : "%s: [%s]", key, text);
}

TEST(settings_at_the_limits_make_chunks) {
    rw_chunk chunk =
        rw_terrain_chunk(land(many("props", true, "{density: 625}", 64)), -1, 1 << 24, &arena);
    ck_assert_double_eq_tol((double)chunk.prop_count, 16384, 400);
    chunk = rw_terrain_chunk(land(many("materials", true, "{}", 32)), 0, 0, &arena);
    ck_assert_uint_eq(chunk.materials[0], 31);
    ck_assert(land(many("clearings", false, "{radius: 1}", 256)));
    const rw_terrain *tiny = land("{grid: 2, cell_size: 0.0625, props: {a: {density: 0.000001}}}");
    ck_assert_uint_eq(rw_terrain_chunk(tiny, INT64_C(1) << 35, -1, &arena).prop_count, 0);
}

TEST(mistakes_in_a_surface_are_named) {
    const char *const cases[][2] = {
        {"materials: [grass]", "map"},
        {"materials: {a b: {}}", "a name"},
        {"materials: {a: {color: green}}", "#rrggbb"},
        {"materials: {a: {colour: '#ffffff'}}", "color"},
        {"materials: {a: {max_height: 2}}", "the first material"},
        {"materials: {a: {}, b: {min_slope: 91}}", "from 0 to 90"},
        {"materials: {a: {}, b: {min_height: 3, max_height: 2}}", "min_height (3) is above"},
        {"props: {tree: }", "density"},
        {"props: {tree: 5}", "map"},
        {"props: {tree: {density: 1e-9}}", "at least 0.000001"},
        {"props: {tree: {density: 1, cluster_size: 1e-30}}", "at least 1"},
        {"props: {tree: {density: 1, min_size: 3, max_size: 2}}", "min_size (3) is above"},
        {"props: {tree: {density: 1, materials: [gras]}}", "grass"},
        {"props: {tree: {density: 1, materials: []}}", "at least one"},
        {"{materials: {ice: }, props: {tree: {density: 1, materials: [grass]}}}", "unknown"},
        {"props: {a: {density: 30000}, b: {density: 30000}}", "the limit is 16384"},
        {"clearings: [{x: 1}]", "radius"},
        {"clearings: [{radius: -1}]", "from 0 to"},
        {many("materials", true, "{}", 33), "at most 32 materials"},
        {many("props", true, "{density: 1}", 65), "at most 64 props"},
        {many("clearings", false, "{radius: 1}", 257), "at most 256 clearings"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++) {
        rw_problems problems = {0};
        ck_assert_msg(!try_read(cases[i][0], &problems) && problems.count == 1, "case %zu", i);
        ck_assert_msg(strstr(problems.items[0].message, cases[i][1]), "case %zu: %s", i,
                      problems.items[0].message);
        rw_problems_free(&problems);
    }
}

static const char *refusal(const RwBus__SurfaceSettings *settings) {
    const char *why;
    ck_assert(!rw_surface_create(settings, (rw_surface_land){0, 32, 64}, &arena, &why));
    return why;
}

TEST(a_request_with_an_invalid_surface_is_refused) {
    RwBus__SurfaceSettings *settings =
        rw_terrain_settings(land("props: {a: {density: 1}}"))->surface;
    settings->props[0]->density = NAN;
    ck_assert(strstr(refusal(settings), "density must be"));
    settings->props[0]->density = 100000;
    ck_assert(strstr(refusal(settings), "16384"));
    settings->props[0]->zone->base.n_unknown_fields = 1;
    ck_assert(strstr(refusal(settings), "does not know"));
    settings->props[0]->zone = NULL;
    ck_assert(strstr(refusal(settings), "no zone"));
}

/* Over made-up heights, so that only a change to the surface or to the format moves the hashes. */
TEST(the_surface_gives_its_pinned_cover) {
    const RwBus__SurfaceSettings *read =
        rw_terrain_settings(land("props: {tree: {density: 300, cluster_size: 20, max_slope: 30,"
                                 "materials: [grass]}, rock: {density: 40, max_size: 2}}"))
            ->surface;
    const RwBus__SurfaceSettings *sent = rw_wire_decode(
        &rw_bus__surface_settings__descriptor, rw_wire_encode(&read->base, &arena), &arena);
    const char *why;
    const rw_surface *surface = rw_surface_create(sent, (rw_surface_land){7, 32, 64}, &arena, &why);
    uint16_t samples[67 * 67];
    uint64_t random = 1;
    for (uint64_t k = 0; k < RW_COUNT_OF(samples); k++)
        samples[k] = (uint16_t)(22000 + k % 67 * (k % 67) * 5 + k + rw_random(&random) % 200);
    rw_chunk made = {-3, 30000000, 65, 1, 0x1p-10, samples};
    rw_surface_cover(surface, &made, &arena);
    rw_bytes bytes = rw_chunk_encode(&made, &arena);
    rw_chunk got;
    ck_assert_pstr_eq(rw_chunk_decode(bytes, &arena, &got), NULL);
    uint64_t hashes[] = {
        rw_bytes_hash((rw_bytes){got.materials, (size_t)65 * 65}),
        rw_bytes_hash((rw_bytes){(const uint8_t *)got.props, got.prop_count * sizeof *got.props}),
        rw_bytes_hash(bytes)};
    ck_assert_msg(hashes[0] == 0xe524e2348b2c2ec2U && hashes[1] == 0x7396e108b6f19a83U &&
                      hashes[2] == 0xc72e528abab77e6cU,
                  "%zu props; %#lx %#lx %#lx", got.prop_count, hashes[0], hashes[1], hashes[2]);
}
