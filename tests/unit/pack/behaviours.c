#include "fixture.h"

#define WITH(behaviours)                                                                           \
    "properties: {hp: {type: int, initial: 5}, zero: int, on: bool, word: text},"                  \
    "outputs: {tint: color, n: int}, behaviours: {" behaviours "}"
#define REFUSED(behaviours, part) expect_refusal(GAME(WITH(behaviours), ""), part)

TEST(a_setting_may_come_from_a_property_of_the_right_type) {
    const rw_pack *pack = load(GAME(WITH("chase: {speed: $zero, stop_within: 2}"), ""));
    const rw_chase_def *chase = &pack->prefabs.items->behaviours.items->chase;
    ck_assert(chase->speed.property == 1 && chase->stop_within.property == RW_NO_INDEX);
    REFUSED("chase: {speed: $zeru}", "did you mean \"zero\"?");
    REFUSED("chase: {speed: $word}", "`speed` needs a number");
    REFUSED("chase: {speed: zero}", "write $zero");
    REFUSED("chase: {speed: 1, to: $hp}", "`to` needs vec3");
    REFUSED("chase: {speed: -1}", "-1");
}

TEST(an_output_must_exist_and_suit_its_event) {
    REFUSED("health: {property: hp, died: m}", "unknown output \"m\"");
    REFUSED("health: {property: hp, died: tint}", "has type color, but `died` needs a bool,");
    REFUSED("zone: {tag: p, radius: 1, occupied: n}", "`occupied` needs bool");
}

TEST(health_needs_a_property_that_can_live_and_die) {
    REFUSED("health: {property: zero}", "starts dead");
    REFUSED("health: {property: on}", "needs an int or a float");
    REFUSED("health: {property: hp, credit: kills}", "no prefab has a property \"kills\"");
    REFUSED("health: {property: hp, credit: word}", "cannot count kills");
    expect_refusal(
        GAME("properties: {hp: {type: int, min: 1}}, behaviours: {health: {property: hp}}", ""),
        "could never die");
}

TEST(no_behaviour_may_release_a_players_entity) {
    expect_refusal(GAME(WITH("health: {property: hp}"), "player: p"), "`release: false`");
    expect_refusal(GAME(WITH("projectile: "), "player: p"), "is a projectile");
    load(GAME(WITH("health: {property: hp, release: false}"), "player: p"));
}

TEST(a_shape_is_a_radius_or_a_box) {
    REFUSED("collider: {solid: true}", "a collider needs either a radius or a box");
    REFUSED("zone: {tag: p, radius: 1, box: [1, 1, 1]}", "a zone needs either");
    REFUSED("collider: {box: [1, -1, 1]}", "no part of `box` may be below 0");
}

TEST(a_path_needs_points_within_the_world) {
    REFUSED("path: {speed: 1, points: []}", "at least one point");
    REFUSED("path: {speed: 1, points: 3}", "list");
    REFUSED("path: {speed: 1, points: [[1e10, 0, 0]]}", "a point is beyond the world's edge");
    REFUSED("path: {speed: 1, points: [[1, 0, 0]], loop: true}", "at least 2 points");
}

TEST(settings_that_contradict_each_other_are_refused) {
    REFUSED("turret: {fires: p, every: 1s, range: 1}", "needs `tag`, or the behaviour `target`");
    REFUSED("target: {tag: p}, turret: {fires: p, every: 1s, range: 1, side: any}", "put `side`");
    REFUSED("target: {tag: p, else_range: 3}", "else_range needs `else`");
    REFUSED("target: {tag: p, side: enemys}", "did you mean \"enemies\"?");
    REFUSED("homing: {speed: 1}, projectile: {speed: 1}", "give the speed there alone");
    REFUSED("homing: {speed: 1, stop_within: 1}, projectile: ", "would never hit");
    REFUSED("spawner: {spawns: p, every: 1s, limit: 4097}", "4096");
}

#define COPYING(made, list)                                                                        \
    HEAD "rooms: {r: }\nprefabs:\n"                                                                \
         "  p: {" WITH("spawner: {spawns: " made ", every: 1s, copy: " list                        \
                       "}") "}\n"                                                                  \
                            "  q: {properties: {word: vec3, hp: float}}\n"

TEST(what_is_copied_must_fit_the_prefab_that_is_made) {
    const rw_pack *pack = load(COPYING("q", "[hp]"));
    rw_copies copies = pack->prefabs.items->behaviours.items->spawner.copies;
    ck_assert(copies.count == 1 && copies.items->from == 0 && copies.items->to == 1);
    expect_refusal(COPYING("q", "[zero]"), "\"q\" has no property \"zero\"");
    expect_refusal(COPYING("q", "[word]"), "has type text here, but vec3 in \"q\"");
    expect_refusal(COPYING("q", "[gold]"), "unknown property \"gold\"");
    expect_refusal(COPYING("x", "[hp]"), "unknown prefab \"x\"");
}

TEST(a_behaviour_that_is_no_map_is_reported_once) {
    for (const rw_behaviour_spec *spec = rw_behaviour_specs;
         spec < rw_behaviour_specs + RW_BEHAVIOUR_COUNT; spec++) {
        rw_buffer game = {0};
        rw_buffer_format(&game, GAME("behaviours: {%s: 7}", ""), spec->name);
        expect_refusal((const char *)game.data, "map");
        rw_buffer_free(&game);
    }
}
