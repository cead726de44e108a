#include "fixture.h"

#include "base/assert.h"

#include <math.h>
#include <stdio.h>

static const rw_room_kind *kind_with(const char *settings) {
    char game[256];
    snprintf(game, sizeof game, GAME("", "%s"), settings);
    return load(game)->kinds.items;
}

TEST(the_smallest_game_gets_the_documented_defaults) {
    const rw_pack *pack = load(HEAD "rooms:\n  lobby:\n");
    const rw_room_kind *kind = pack->kinds.items;
    ck_assert(!pack->terrain && !kind->player && !kind->graph && !pack->game->bots);
    ck_assert_uint_eq(kind->seats, 16);
    ck_assert(kind->tick_ms == 50 && kind->flush_ms == 50);
    ck_assert(kind->checkpoint_ms == 1000 && kind->seat_grace_ms == 30000);
    ck_assert(kind->schema->position_step == 1 && kind->schema->angle_step == 16);
    ck_assert_str_eq(kind->schema->pack, pack->hash);
    ck_assert_str_eq(pack->game->kinds[0]->name, "lobby");
}

TEST(the_format_is_required_and_a_newer_one_is_all_that_is_reported) {
    expect_refusal("name: a\nrooms: {r: }", "dir/game.yaml:1:1: missing key \"format\"");
    expect_refusal("format: 2\nnovelty: 1", "1:9: format 2 needs a newer Roomwire");
}

TEST(every_problem_is_reported_at_once_in_the_order_of_the_file) {
    const char *report = NULL;
    try_load(bundle_of(HEAD "rooms:\n"
                            "  r: {seets: 2, player: heor}\n"
                            "prefabs:\n"
                            "  hero: {properties: {hp: itn}}\n",
                       NULL),
             &report);
    ck_assert_str_eq(report, "dir/game.yaml:4:7: unknown key \"seets\"; did you mean \"seats\"?\n"
                             "dir/game.yaml:4:25: unknown prefab \"heor\"; did you mean \"hero\"?\n"
                             "dir/game.yaml:6:27: unknown type \"itn\"; did you mean \"int\"?\n");
}

TEST(a_mistake_is_not_reported_again_where_it_is_used) {
    expect_refusal(GAME("properties: {hp: itn}, behaviours: {cycle: {property: hp, every: 1s}}",
                        "player: {prefab: p, set: {hp: 3}}, commands: {c: {do: [add: {hp: 1}]}}"),
                   "unknown type");
    expect_refusal(GAME("", "player: q, commands: {c: {do: [add: {hp: 1}]}}"), "unknown prefab");
    expect_refusal(HEAD "rooms: {a: &a {seats: x}, b: *a}", "expected a whole number");
}

TEST(either_period_alone_gives_the_other) {
    static const struct {
        const char *settings;
        int64_t tick_ms, flush_ms;
    } cases[] = {{"flush: 250ms", 50, 250},  {"flush: 16ms", 16, 16}, {"flush: 80ms", 40, 80},
                 {"flush: 101ms", 101, 101}, {"tick: 20ms", 20, 40},  {"tick: 100ms", 100, 100}};
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++) {
        const RwClient__Schema *schema = kind_with(cases[i].settings)->schema;
        ck_assert_int_eq(schema->tick_ms, cases[i].tick_ms);
        ck_assert_int_eq(schema->flush_ms, cases[i].flush_ms);
    }
}

TEST(the_position_step_is_the_largest_power_of_two_within_the_precision) {
    ck_assert_uint_eq(kind_with("precision: 0.001")->schema->position_step, 1);
    ck_assert_uint_eq(kind_with("precision: 0.01")->schema->position_step, 8);
    ck_assert_uint_eq(kind_with("precision: 0.25")->schema->position_step, 256);
}

TEST(server_only_properties_stay_out_of_the_schema) {
    const rw_pack *pack = load(GAME("properties: {go: {type: unit, control: true}, hp: {type: int, "
                                    "min: 5}, gold: {type: int, visible: owner}},"
                                    "behaviours: {homing: {speed: 1}}",
                                    "player: p"));
    const rw_property_def *properties = pack->prefabs.items->properties.items;
    ck_assert_uint_eq(properties[0].wire_index, RW_NO_INDEX);
    ck_assert_uint_eq(properties[2].wire_index, 1);
    ck_assert_str_eq(properties[3].name, "homing.target");
    const RwClient__Schema *schema = pack->kinds.items->schema;
    ck_assert_uint_eq(schema->prefabs[0]->n_properties, 2);
    ck_assert_int_eq(schema->prefabs[0]->properties[0]->initial->int_value, 5);
    ck_assert(schema->prefabs[0]->properties[1]->owner_only);
    ck_assert(schema->n_controls == 1 && schema->controls[0]->max == 1);
}

TEST(a_pack_cannot_name_a_behaviours_state) {
    expect_refusal(
        GAME("behaviours: {homing: {speed: 1}}", "player: {prefab: p, set: {homing.target: none}}"),
        "unknown property");
}

TEST(named_objects_come_first) {
    const rw_room_kind *kind =
        kind_with("objects: [{prefab: p, count: 3}, {prefab: p, name: gate, yaw: 90}]");
    ck_assert_uint_eq(RW_INDEX_OF(kind->objects, "gate"), 0);
    ck_assert_uint_eq(RW_INDEX_OF(kind->objects, "p"), RW_NO_INDEX);
    ck_assert_double_eq_tol(kind->objects.items[0].yaw, M_PI / 2, 1e-12);
    ck_assert_uint_eq(kind->objects.items[1].count, 3);
    ck_assert_uint_eq(kind->schema->n_objects, 1);
}

TEST(a_turret_may_fire_a_later_prefab_that_does_not_home) {
    const rw_pack *pack =
        load(HEAD "rooms: {r: }\nprefabs:\n"
                  "  gun: {behaviours: {turret: {fires: mine, tag: foe, every: 1s, range: 9}}}\n"
                  "  mine: {tags: [foe]}\n");
    const rw_turret_def *turret =
        &rw_prefab_behaviour(pack->prefabs.items, RW_BEHAVIOUR_TURRET)->turret;
    ck_assert_uint_eq(turret->prefab, 1);
    ck_assert(rw_prefab_has_tag(&pack->prefabs.items[1], turret->tag));
    ck_assert(!rw_prefab_has_tag(&pack->prefabs.items[0], turret->tag));
}

TEST(a_prefab_that_could_never_work_is_refused) {
    expect_refusal(GAME("pool: {prewarm: 9, room_quota: 8}", ""), "above room_quota 8");
    expect_refusal(GAME("pool: {prewarm: 9, game_quota: 8}", ""), "above game_quota 8");
    expect_refusal(GAME("properties: {a: {type: int, min: 2, max: 1}}", ""), "min 2 is above max");
    expect_refusal(GAME("properties: {a: {type: int, max: 1, initial: 2}}", ""), "above the max");
    expect_refusal(GAME("properties: {a: {type: text, min: 1}}", ""), "not for text");
    expect_refusal(GAME("properties: {a: {type: float, control: true}}", ""), "needs a min and");
    expect_refusal(GAME("properties: {a: {type: vec3, control: true}}", ""), "not vec3");
    expect_refusal(GAME("outputs: {a: text}", ""), "a port cannot carry text");
    expect_refusal(GAME("behaviours: {ground: , hover: {height: 1}}", ""), "both set the height");
    expect_refusal(GAME("behaviours: {homing: }", ""), "missing key \"speed\"");
    expect_refusal(GAME("behaviours: {hooming: }", ""), "did you mean \"homing\"?");
    expect_refusal(GAME("properties: {t: text}, behaviours: {steer: {speed: 1, turn: t}}", ""),
                   "`turn` needs a number");
    expect_refusal(GAME("properties: {n: {type: int, max: 9}},"
                        "behaviours: {cycle: {property: n, every: 1s}}",
                        ""),
                   "cycle needs a min");
}

TEST(a_room_that_could_never_work_is_refused) {
    expect_refusal(HEAD "rooms: {}", "at least one kind of room");
    expect_refusal(GAME("", "tick: 30ms, flush: 50ms"), "a whole number of ticks");
    expect_refusal(GAME("", "seats: 0"), "would end at once");
    expect_refusal(GAME("", "seats: 1, teams: [a, b]"), "2 teams cannot share 1 seats");
    expect_refusal(GAME("", "teams: [a, a]"), "listed twice");
    expect_refusal(GAME("", "autostart: true, persistent: false"), "must be persistent");
    expect_refusal(GAME("", "objects: [{prefab: p, at: [0, 0, 3e9]}]"), "beyond the world's edge");
    expect_refusal(GAME("", "player: {prefab: p, at: [2e9, 0, 0], spread: [2e8, 0, 0]}"),
                   "beyond the world's edge");
    expect_refusal(GAME("", "objects: [{prefab: p, name: a}, {prefab: p, name: a}]"), "\"a\" too");
    expect_refusal(GAME("", "objects: [{prefab: p, name: a, count: 2}]"), "belongs to one object");
    expect_refusal(GAME("", "objects: [{prefab: p, count: 262144}, p, p]"), "262145 entities");
    expect_refusal(GAME("pool: {room_quota: 4}", "seats: 3, player: p, objects: [p, p]"),
                   "5 of \"p\" in a room, and its room_quota is 4");
    expect_refusal(GAME("behaviours: {lifetime: {after: 1s}}", "player: p"), "has a lifetime");
}

TEST(a_graph_is_found_by_name_and_its_problems_name_its_file) {
    expect_refusal(GAME("", "graph: g"), "there is no file graphs/g.yaml");
    expect_refusal(GAME("", "graph: graphs/g.yaml"), "write NAME alone");
    const char *report = NULL;
    ck_assert_ptr_null(try_load(bundle_of(GAME("", "graph: g"), "a:\n\tb: 1"), &report));
    ck_assert_str_eq(report,
                     "dir/graphs/g.yaml:2:1: YAML does not allow a tab here; indent with spaces\n");
}

#define BOTS(plan)                                                                                 \
    GAME("properties: {go: {type: unit, control: true}, n: int}",                                  \
         "player: p, commands: {say: {args: {word: text, times: {type: int, default: 2}}},"        \
         "count: {durable: true}}")                                                                \
    "bots: {" plan "}"

TEST(a_bot_plan_takes_the_games_own_ranges_and_defaults) {
    const RwClient__BotPlan *plan =
        load(BOTS("controls: {go: {min: 0.5}}, commands: {say: {with: {word: hi}}}"))->game->bots;
    ck_assert_str_eq(plan->kind, "r");
    ck_assert(plan->controls[0]->min == 0.5 && plan->controls[0]->max == 1);
    ck_assert_uint_eq(plan->commands[0]->n_arguments, 2);
    ck_assert_int_eq(plan->commands[0]->arguments[1]->int_value, 2);
}

TEST(a_bot_plan_that_the_game_would_reject_is_refused) {
    expect_refusal(BOTS("controls: {n: }"), "lacks `control: true`");
    expect_refusal(BOTS("controls: {go: {max: 2}}"), "max must be from 0 to 1");
    expect_refusal(BOTS("commands: {say: }"), "needs its argument \"word\"");
    expect_refusal(BOTS("commands: {count: }"), "is durable");
    expect_refusal(BOTS("durable: {command: count, counter: go}"), "must be an int");
}

TEST(damaged_bytes_are_refused) {
    const char *report = NULL;
    ck_assert_ptr_null(try_load(rw_bytes_of_text("\xff\xff"), &report));
    ck_assert_str_eq(report, "dir/game.yaml:1:1: the stored pack is damaged\n");
}
