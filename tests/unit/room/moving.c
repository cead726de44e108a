/* Movement, and the colliders that get in its way. */
#include "field.h"

#define BALL                                                                                       \
    "  ball:\n"                                                                                    \
    "    properties: {v: vec3}\n"                                                                  \
    "    behaviours: {velocity: {property: v}, collider: {radius: 0.5}}\n"
#define SOLIDS                                                                                     \
    "  wall: {behaviours: {collider: {box: [1, 0, 1000], solid: true}}}\n"                         \
    "  brick: {behaviours: {collider: {box: [1, 2, 1], solid: true}}}\n"                           \
    "  post: {behaviours: {collider: {radius: 2, solid: true}}}\n"

static const rw_entity *roll(double x, double z, rw_vec3 velocity) {
    const rw_entity *ball = field_put("ball", 0, x, z);
    set_property(ball, "v", RW_VEC3_VALUE(velocity));
    return ball;
}

TEST(a_velocity_moves_and_turns_an_entity) {
    field_start(BALL, NULL);
    const rw_entity *ball = roll(1, 1, (rw_vec3){0, 2, 3});
    rig_flush(20);
    ASSERT_AT(ball, 1, 4);
    ck_assert_double_eq_tol(ball->position.y, 2, 1e-9);
    ck_assert_double_eq_tol(ball->yaw, M_PI / 2, 1e-9);
    rig_stop();
}

TEST(a_chaser_goes_where_it_is_sent_then_to_its_target_then_home) {
    field_start(
        "  dog:\n"
        "    properties: {pace: {type: float, initial: 10}, home: vec3}\n"
        "    outputs: {out: float}\n"
        "    behaviours: {chase: {speed: $pace, stop_within: 2, to: $home, arrived: out}}\n",
        "dog");
    rw_scene *scene = rig_scene();
    const rw_entity *ear = field_put("ear", 0, 0, 0), *dog = field_put("dog", 0, 0, 0);
    const rw_entity *dummy = field_put("dummy", 0, 5, 9.1);
    ck_assert(rw_behave_set_target(scene, dog, dummy) && !rw_behave_set_target(scene, ear, dummy));
    ck_assert(rw_behave_go_to(scene, dog, &(rw_vec3){5, 0, 0}) &&
              !rw_behave_go_to(scene, ear, NULL));
    rig_flush(10);
    ASSERT_AT(dog, 5, 0);
    rig_flush(30);
    ASSERT_AT(dog, 5, 7.1);
    ASSERT_NUMBER(ear, "heard", 2);

    set_property(dog, "pace", RW_FLOAT_VALUE(-1));
    rw_pools_release(scene, dummy);
    rig_flush(5);
    ASSERT_AT(dog, 5, 7.1);
    set_property(dog, "pace", RW_FLOAT_VALUE(1e300));
    rig_flush(5);
    ASSERT_AT(dog, 0, 0);
    ASSERT_NUMBER(ear, "heard", 3);
    rig_stop();
}

#define PATH(more)                                                                                 \
    "  guard:\n"                                                                                   \
    "    outputs: {out: float}\n"                                                                  \
    "    behaviours:\n"                                                                            \
    "      chase: {speed: 20}\n"                                                                   \
    "      path: {points: [[2.25, 0, 0], [2.25, 0, 3], [0, 0, 0]], speed: 10, arrived: out" more   \
    "}\n"

TEST(a_path_keeps_its_speed_round_corners_and_ends_at_its_last_point) {
    field_start(PATH(""), "guard");
    const rw_entity *ear = field_put("ear", 0, 0, 0), *guard = field_put("guard", 0, 0, 0);
    rig_flush(5);
    ASSERT_AT(guard, 2.25, 0.25);
    rig_flush(60);
    ASSERT_AT(guard, 0, 0);
    ASSERT_NUMBER(ear, "heard", 1);
    rig_stop();
}

TEST(a_looping_path_arrives_on_each_lap_and_waits_for_a_chase) {
    field_start(PATH(", loop: true"), "guard");
    const rw_entity *ear = field_put("ear", 0, 0, 0), *guard = field_put("guard", 0, 0, 0);
    rig_flush(2 * 18 + 3);
    ASSERT_AT(guard, 1.5, 0);
    ASSERT_NUMBER(ear, "heard", 2);
    rw_behave_set_target(rig_scene(), guard, ear);
    rig_flush(10);
    ASSERT_AT(guard, 0, 0);
    rw_behave_set_target(rig_scene(), guard, NULL);
    rig_flush(1);
    ASSERT_AT(guard, 0.5, 0);
    rig_stop();
}

TEST(a_mover_of_any_speed_slides_along_a_wall) {
    field_start(BALL SOLIDS, NULL);
    field_put("wall", 0, 10, 0);
    const rw_entity *slow = roll(0, 400, (rw_vec3){20, 0, 5});
    const rw_entity *fast = roll(0, -400, (rw_vec3){1e6, 0, 5});
    const rw_entity *wild = roll(0, 0, (rw_vec3){1e308, 0, 0});
    rig_flush(20);
    ASSERT_AT(slow, 9, 405);
    ASSERT_AT(fast, 9, -395);
    ASSERT_AT(wild, 9, 0);
    rig_stop();
}

TEST(a_mover_slides_over_the_seams_between_boxes_and_stops_in_a_corner) {
    field_start(BALL SOLIDS, NULL);
    for (int z = 0; z <= 8; z++)
        field_put("brick", 0, 1, z);
    field_put("brick", 0, 0, 8);
    const rw_entity *ball = roll(0, 0, (rw_vec3){3, 0, 3});
    rig_flush(20);
    ASSERT_AT(ball, 0, 3);
    rig_flush(100);
    ASSERT_AT(ball, 0, 7);
    rig_stop();
}

TEST(a_mover_goes_round_a_circle_leaves_one_and_passes_over_one) {
    field_start(BALL SOLIDS, NULL);
    const rw_entity *post = field_put("post", 0, 0, 0);
    field_put("dummy", 0, 5, 0);
    const rw_entity *outside = roll(-5, 0.5, (rw_vec3){5, 0, 0});
    const rw_entity *inside = roll(0, 0, (rw_vec3){5, 0, 0});
    const rw_entity *above = roll(-5, 0, (rw_vec3){5, 0, 0});
    rw_world_move(&rig_scene()->world, above, (rw_vec3){-5, 3, 0});
    for (int tick = 0; tick < 60; tick++) {
        rig_flush(1);
        ck_assert_double_ge(rw_ground_distance_squared(outside->position, post->position), 6.25);
    }
    ck_assert_double_gt(outside->position.x, 3);
    ASSERT_AT(inside, 15, 0);
    ASSERT_AT(above, 10, 0);
    rig_stop();
}

TEST(a_solid_stops_a_mover_among_few_or_many_until_it_is_released) {
    field_start(BALL SOLIDS, NULL);
    const rw_entity *ball = roll(0, 0, (rw_vec3){200, 0, 0});
    for (int i = 1; i <= 2 * RW_ROSTER_SHORT; i++) {
        const rw_entity *ahead = field_put(i % 2 ? "brick" : "wall", 0, 5 * i, 0);
        field_put("post", 0, 5 * i, 9);
        rig_flush(1);
        ASSERT_AT(ball, 5 * i - 1, 0);
        rw_pools_release(rig_scene(), ahead);
    }
    rig_stop();
}

TEST(a_mover_is_not_stopped_by_what_it_carries) {
    field_start(BALL SOLIDS, NULL);
    const rw_entity *ball = roll(0, 0, (rw_vec3){5, 0, 0});
    const rw_entity *brick = field_put("brick", 0, 0, 0);
    rw_world_attach(&rig_scene()->world, brick, ball, (rw_vec3){1, 0, 0});
    rig_flush(20);
    ASSERT_AT(ball, 5, 0);
    ASSERT_AT(brick, 6, 0);
    rig_stop();
}

static rw_ray ray_between(rw_vec3 from, rw_vec3 to) {
    return (rw_ray){from, to, RW_NO_INDEX};
}

TEST(a_ray_meets_the_first_collider_that_it_is_asked_for) {
    field_start(SOLIDS, NULL);
    rw_scene *scene = rig_scene();
    const rw_entity *post = field_put("post", 0, 10, 400);
    field_put("post", 0, 10, 400);
    field_put("ear", 0, 1, 400);
    rw_ray ray = ray_between((rw_vec3){0, 0, 400}, (rw_vec3){1e9, 0, 400});
    rw_ray_hit hit;
    ck_assert(rw_behave_ray(scene, &ray, &hit) && hit.entity == post);
    ck_assert_double_eq_tol(hit.distance_m, 8, 1e-6);
    ray.to.x = 15;
    ray.ignore = post->id;
    ck_assert(rw_behave_ray(scene, &ray, &hit) && hit.entity != post);
    ray.tag = RW_INDEX_OF(rig.pack->tags, "wall");
    ck_assert(!rw_behave_ray(scene, &ray, &hit));
    const rw_entity *wall = field_put("wall", 0, 14, 0);
    ck_assert(rw_behave_ray(scene, &ray, &hit) && hit.entity == wall);
    ck_assert_double_eq_tol(hit.point.x, 13.5, 1e-9);
    rw_pools_release(scene, wall);
    ck_assert(!rw_behave_ray(scene, &ray, &hit));
    ray.to.x = NAN;
    ck_assert(!rw_behave_ray(scene, &ray, &hit));
    rig_stop();
}

static rw_vec3 anywhere(rw_world *world) {
    double x = rw_world_random(world, -300, 300);
    return (rw_vec3){x, 0, rw_world_random(world, -300, 300)};
}

/* How far it is to the first circle of radius 2, by trying every entity. */
static double first_post_m(const rw_world *world, rw_vec3 from, rw_vec3 to) {
    double length = hypot(to.x - from.x, to.z - from.z), best = INFINITY;
    RW_EACH (slot, world->slots) {
        double x = (*slot)->position.x - from.x, z = (*slot)->position.z - from.z;
        double ahead = (x * (to.x - from.x) + z * (to.z - from.z)) / length;
        double depth = 4 - (x * x + z * z - ahead * ahead);
        if (depth >= 0 && ahead + sqrt(depth) >= 0 && ahead - sqrt(depth) <= length)
            best = fmin(best, fmax(0, ahead - sqrt(depth)));
    }
    return best;
}

TEST(a_ray_finds_what_a_full_search_would_and_looks_only_along_its_way) {
    field_start(SOLIDS, NULL);
    rw_world *world = &rig_scene()->world;
    for (int i = 0; i < 500; i++) {
        rw_vec3 at = anywhere(world);
        field_put("post", 0, at.x, at.z);
    }
    for (int i = 0; i < 500; i++) {
        rw_vec3 from = anywhere(world), to = anywhere(world);
        rw_ray ray = ray_between(from, to);
        rw_ray_hit hit;
        double expected_m = first_post_m(world, from, to);
        ck_assert(rw_behave_ray(rig_scene(), &ray, &hit) == (expected_m < INFINITY));
        ck_assert(expected_m == INFINITY || fabs(hit.distance_m - expected_m) < 1e-6);
        ck_assert_uint_lt(world->near.count, 300);
    }
    rig_stop();
}

TEST(a_ray_meets_the_terrain_before_what_lies_under_it) {
    field_start("terrain: {seed: 1}\n", NULL);
    const rw_entity *buried = field_put("dummy", 0, 40, 0);
    rw_world_move(&rig_scene()->world, buried, (rw_vec3){40, -500, 0});
    rw_ray ray = ray_between((rw_vec3){0, 500, 0}, buried->position);
    rw_ray_hit hit;
    ck_assert(rw_behave_ray(rig_scene(), &ray, &hit) && !hit.entity);
    ck_assert_double_eq_tol(hit.point.y, rw_terrain_height(rig.pack->terrain, hit.point.x, 0),
                            1e-3);
    ray.to = (rw_vec3){1e12, 500, 0};
    ck_assert(!rw_behave_ray(rig_scene(), &ray, &hit));
    rig_stop();
}
