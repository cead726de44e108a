#include "games.h"

#include <math.h>

static client *start(void) {
    start_game("");
    client *c = client_join("ann");
    rig_flush(1);
    return c;
}

TEST(no_input_walks_faster_than_the_prefab_allows) {
    client *c = start();
    client_input(c, 1e30F, INFINITY);
    rig_flush(20);
    const rw_entity *player = client_entity(c);
    ck_assert_double_eq_tol(hypot(player->position.x, player->position.z), 10, 1e-9);
    ck_assert_double_eq_tol(player->yaw, M_PI / 4, 1e-9);
    client_input(c, NAN, 0);
    c->inputs = 0;
    client_input(c, 1, 1);
    rig_flush(5);
    ck_assert_double_eq_tol(hypot(player->position.x, player->position.z), 10, 1e-9);
    rig_stop();
}

TEST(a_drone_steers_hovers_and_cycles) {
    start();
    const rw_entity *drone = spawn("drone", 0, 0);
    rig_flush(20);
    ck_assert_double_eq_tol(drone->yaw, 1, 1e-9);
    ck_assert_double_eq_tol(hypot(drone->position.x, drone->position.z), 4 * sin(0.5), 1e-3);
    ck_assert_double_eq_tol(drone->position.y, 5 + 2 * sin(1), 1e-9);
    ck_assert_int_eq(rig_value(drone, "hp").integer, 10 % 3);
    rig_stop();
}

TEST(a_turret_fires_at_the_nearest_target_in_range_and_the_arrow_stops_there) {
    start();
    spawn("tower", 0, 0);
    spawn("rock", 21, 0);
    rig_run(1000);
    const rw_pool *arrows = &rig_scene()->pools.by_prefab[rig_prefab("arrow")->index];
    ck_assert_uint_eq(arrows->acquired, 0);
    spawn("rock", 5, 0);
    spawn("rock", 0, -1.1);
    const rw_entity *arrow = rig_scene()->world.slots.items[arrows->free.items[3]];
    rig_run(1000);
    ck_assert_uint_eq(arrows->acquired, 2);
    ck_assert_double_eq_tol(arrow->position.x, 0, 1e-9);
    ck_assert_double_eq_tol(arrow->position.z, -1.1, 1e-9);
    rig_stop();
}

TEST(a_signal_makes_an_animal_sway_and_flee_along_the_ground_for_a_while) {
    client *c = start();
    const rw_entity *animal = spawn("animal", 3, 0);
    SEND(c, "fire");
    rig_flush(3);
    ck_assert(rig_value(animal, "fleeing").flag);
    ck_assert_double_eq_tol(rig_value(animal, "lean").number, 10 * 0.6 * 0.9, 1e-9);
    rig_flush(20);
    ck_assert(!rig_value(animal, "fleeing").flag);
    ck_assert_double_eq(rig_value(animal, "lean").number, 0);
    ck_assert_double_eq_tol(animal->position.x, 5, 1e-9);
    ck_assert_double_eq_tol(animal->position.y, 1 + rw_terrain_height(rig.pack->terrain, 5, 0),
                            1e-6);
    rig_stop();
}
