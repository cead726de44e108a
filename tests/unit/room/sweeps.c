/* Projectiles, and what moves while they fly. */
#include "base/assert.h"
#include "field.h"

static const char range[] =
    "  gun: {}\n"
    "  kite:\n"
    "    properties: {hp: {type: int, initial: 10}, v: vec3}\n"
    "    behaviours:\n"
    "      {health: {property: hp}, velocity: {property: v}, collider: {box: [0.01, 0, 0.01]}}\n"
    "  bullet: {behaviours: {projectile: {speed: 20, damage: 1, radius: 0.01}}}\n"
    "  shell: {behaviours: {projectile: {speed: 20}, collider: {radius: 0.1}}}\n"
    "  dart: {behaviours: {homing: {speed: 50}, projectile: {damage: 1}}}\n";

static const rw_vec3 east = {1, 0, 0};

static const rw_entity *fire(const rw_entity *gun, const char *prefab, const rw_entity *target) {
    return rw_behave_fire(rig_scene(), gun, rig_prefab(prefab), target, east);
}

/* A bullet and a kite both head for (2.5, 0), where the bullet is in the middle of its third tick.
 * The kite is there `late_s` after it. */
static bool hits(rw_vec3 velocity, double late_s, bool kite_first) {
    field_start(range, NULL);
    const rw_entity *gun = field_put("gun", RED, 0, 0);
    if (!kite_first)
        fire(gun, "bullet", NULL);
    double until_s = 0.125 + late_s;
    const rw_entity *kite =
        field_put("kite", BLUE, 2.5 - velocity.x * until_s, -velocity.z * until_s);
    set_property(kite, "v", RW_VEC3_VALUE(velocity));
    if (kite_first)
        fire(gun, "bullet", NULL);
    /* With so many slots, a sweep goes by the spatial index. */
    for (int i = 0; i < 50; i++)
        field_put("gun", 0, 0, 0);
    rig_flush(6);
    bool hit = field_number(kite, "hp") == 9;
    ck_assert_uint_eq(field_count("bullet"), !hit);
    rig_stop();
    return hit;
}

TEST(a_projectile_meets_a_thin_target_that_moves_at_any_speed_from_either_slot) {
    static const rw_vec3 velocities[] = {{-10, 0, 0},  {-70, 0, 0},  {90, 0, 0},    {0, 0, 5},
                                         {0, 0, -300}, {0, 0, 9000}, {-9000, 0, 40}};
    for (size_t i = 0; i < RW_COUNT_OF(velocities); i++)
        ck_assert_msg(hits(velocities[i], 0, false) && hits(velocities[i], 0, true), "%zu", i);
}

TEST(a_projectile_misses_what_crosses_its_way_after_it_has_passed) {
    ck_assert(!hits((rw_vec3){0, 0, 30}, 0.025, false));
    ck_assert(!hits((rw_vec3){0, 0, 30}, 0.025, true));
}

TEST(a_projectile_meets_what_a_mover_carries) {
    field_start(range, NULL);
    fire(field_put("gun", RED, 0, 0), "bullet", NULL);
    const rw_entity *kite = field_put("kite", BLUE, 0.5, -5),
                    *load = field_put("dummy", BLUE, 0, 0);
    rw_world_attach(&rig_scene()->world, load, kite, (rw_vec3){0});
    rw_world_move(&rig_scene()->world, kite, (rw_vec3){1.2, 0, -5});
    set_property(kite, "v", RW_VEC3_VALUE(((rw_vec3){0, 0, 200})));
    rig_flush(1);
    ASSERT_NUMBER(load, "hp", 9);
    rig_stop();
}

TEST(what_is_put_elsewhere_is_not_hit_on_the_way) {
    field_start(range, NULL);
    fire(field_put("gun", RED, 0, 0), "bullet", NULL);
    const rw_entity *dummy = field_put("dummy", BLUE, 1.5, -5);
    rig_flush(1);
    rw_world_move(&rig_scene()->world, dummy, (rw_vec3){1.5, 0, 5});
    rig_flush(2);
    ASSERT_NUMBER(dummy, "hp", 10);
    rig_stop();
}

TEST(projectiles_meet_head_on_but_pass_those_of_the_same_shooter) {
    field_start(range, NULL);
    const rw_entity *gun = field_put("gun", 0, 0, 0);
    fire(gun, "shell", NULL);
    fire(gun, "shell", NULL);
    rig_flush(2);
    ck_assert_uint_eq(field_count("shell"), 2);
    rw_behave_fire(rig_scene(), field_put("gun", 0, 5.5, 0), rig_prefab("bullet"), NULL,
                   (rw_vec3){-1, 0, 0});
    rig_flush(2);
    ck_assert_uint_eq(field_count("bullet"), 0);
    rig_stop();
}

TEST(a_homing_projectile_catches_another_projectile_from_either_slot) {
    for (int dart_first = 0; dart_first <= 1; dart_first++) {
        field_start(range, NULL);
        const rw_entity *gun = field_put("gun", RED, 0, 7);
        const rw_entity *dart = dart_first ? fire(gun, "dart", NULL) : NULL;
        const rw_entity *bullet = fire(field_put("gun", BLUE, 0, 0), "bullet", NULL);
        rw_behave_set_target(rig_scene(), dart ? dart : fire(gun, "dart", NULL), bullet);
        rig_flush(10);
        ck_assert_uint_eq(field_count("dart"), 0);
        rig_stop();
    }
}
