/* Spawners, lifetimes and zones. */
#include "field.h"

TEST(a_spawner_keeps_to_its_period_its_place_and_its_limit) {
    field_start("  nest:\n"
                "    properties: {hp: {type: int, initial: 7}}\n"
                "    behaviours:\n"
                "      spawner: {spawns: dummy, every: 1s, count: 2, limit: 3, offset: [5, 0, 0],\n"
                "                spread: [1, 0, 0], copy: [hp]}\n",
                NULL);
    const rw_entity *nest = field_put("nest", BLUE, 10, 10);
    rw_world_assign(&rig_scene()->world, nest, 1, BLUE);
    rw_world_turn(&rig_scene()->world, nest, M_PI / 2, 0);
    rig_flush(20);
    ck_assert_uint_eq(field_count("dummy"), 0);
    rig_flush(1);
    ck_assert_uint_eq(field_count("dummy"), 2);
    const rw_entity *made = field_newest("dummy");
    ck_assert(made->owner == 1 && made->team == BLUE && made->yaw == nest->yaw);
    ck_assert(fabs(made->position.x - 10) < 1e-9 && fabs(made->position.z - 15) <= 1);
    ASSERT_NUMBER(made, "hp", 7);
    field_restart();
    rig_flush(60);
    ck_assert_uint_eq(field_count("dummy"), 3);
    rw_behave_damage(rig_scene(), field_newest("dummy"), 10, 0);
    rig_flush(21);
    ck_assert_uint_eq(field_count("dummy"), 3);
    rig_stop();
}

TEST(a_spawner_follows_its_properties_and_makes_up_for_no_pause) {
    field_start("  nest:\n"
                "    properties: {period: int, brood: {type: int, initial: 1}}\n"
                "    behaviours: {spawner: {spawns: egg, every: $period, count: $brood}}\n"
                "  egg: {pool: {prewarm: 20, room_quota: 20}}\n",
                NULL);
    const rw_entity *nest = field_put("nest", 0, 0, 0);
    rig_flush(100);
    ck_assert_uint_eq(field_count("egg"), 0);
    set_property(nest, "period", RW_INT_VALUE(125));
    rig_flush(21);
    ck_assert_uint_eq(field_count("egg"), 9);
    set_property(nest, "brood", RW_INT_VALUE(INT64_MAX));
    rig_flush(5);
    ck_assert_uint_eq(field_count("egg"), 20);
    rig_stop();
}

TEST(what_is_spawned_in_a_tick_waits_for_the_next) {
    field_start("  germ: {behaviours: {spawner: {spawns: germ, every: 50ms}}}\n", NULL);
    field_put("germ", 0, 0, 0);
    rig_flush(4);
    ck_assert_uint_eq(field_count("germ"), 8);
    rig_stop();
}

TEST(a_lifetime_may_come_from_a_property) {
    field_start("  spark: {properties: {ms: int}, behaviours: {lifetime: {after: $ms}}}\n", NULL);
    uint64_t lasting = field_put("spark", 0, 0, 0)->id;
    set_property(field_put("spark", 0, 0, 0), "ms", RW_INT_VALUE(200));
    rig_flush(4);
    ck_assert_uint_eq(field_count("spark"), 2);
    rig_flush(2);
    ck_assert(field_count("spark") == 1 && field_find(lasting));
    rig_stop();
}

#define ZONE(keys)                                                                                 \
    "  pad:\n"                                                                                     \
    "    properties: {n: int}\n"                                                                   \
    "    outputs: {out: bool}\n"                                                                   \
    "    behaviours: {zone: {tag: dummy, property: n, " keys "}}\n"

TEST(a_zone_is_occupied_from_the_first_in_to_the_last_out) {
    field_start(ZONE("box: [4, 0, 2], side: enemies, occupied: out"), "pad");
    const rw_entity *ear = field_put("ear", 0, 0, 0), *pad = field_put("pad", RED, 0, 0);
    const rw_entity *walker = field_put("dummy", BLUE, 0, 1.1);
    field_put("dummy", RED, 0, 0);
    rig_flush(3);
    ASSERT_NUMBER(ear, "heard", 0);
    rw_world_move(&rig_scene()->world, walker, (rw_vec3){2, 99, 1});
    const rw_entity *doomed = field_put("dummy", BLUE, 0, 0);
    rig_flush(3);
    ASSERT_NUMBER(pad, "n", 2);
    ASSERT_NUMBER(ear, "last", 1);
    rw_world_move(&rig_scene()->world, walker, (rw_vec3){2.1, 0, 0});
    rig_flush(3);
    ASSERT_NUMBER(ear, "heard", 1);
    rw_pools_release(rig_scene(), doomed);
    rig_flush(3);
    ASSERT_NUMBER(pad, "n", 0);
    ASSERT_NUMBER(ear, "heard", 2);
    ASSERT_NUMBER(ear, "last", 0);
    rig_stop();
}

TEST(a_restore_makes_nobody_enter_again_and_a_reused_slot_is_a_new_visitor) {
    field_start(ZONE("radius: 3, entered: out, exited: out"), "pad");
    field_put("ear", 0, 0, 0);
    field_put("pad", 0, 0, 0);
    field_put("dummy", 0, 2.2, 2.2);
    field_put("dummy", 0, 2, 2);
    rig_flush(3);
    field_restart();
    rig_flush(3);
    ASSERT_NUMBER(field_newest("ear"), "heard", 1);
    uint32_t slot = field_newest("dummy")->slot;
    rw_pools_release(rig_scene(), field_newest("dummy"));
    ck_assert_uint_eq(field_put("dummy", 0, 2, 2)->slot, slot);
    rig_flush(3);
    ASSERT_NUMBER(field_newest("ear"), "heard", 3);
    rig_stop();
}

TEST(a_full_zone_takes_another_visitor_when_one_leaves) {
    field_start(ZONE("radius: 3, exited: out"), "pad");
    const rw_entity *ear = field_put("ear", 0, 0, 0), *pad = field_put("pad", 0, 0, 0);
    const rw_entity *late = field_put("dummy", 0, 9, 0);
    for (int i = 0; i < RW_LIST_ITEMS_MAX; i++)
        spawn("dummy", 0, 0);
    rig_flush(1);
    rw_world_move(&rig_scene()->world, late, (rw_vec3){0});
    rig_flush(3);
    ASSERT_NUMBER(ear, "heard", 0);
    rw_pools_release(rig_scene(), field_newest("dummy"));
    rig_flush(3);
    ASSERT_NUMBER(ear, "heard", 1);
    ASSERT_NUMBER(pad, "n", RW_LIST_ITEMS_MAX);
    rig_stop();
}
