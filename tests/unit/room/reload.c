/* Reloading a room under a new pack, and what becomes of its state. */
#include "games.h"

#include "pack/fixture.h"
#include "roomwire/store/v1/pack.pb-c.h"
#include "wire/wire.h"

/* A game of one kind, whose players are of the prefab `hero`. */
#define PACK(top, prefabs, room)                                                                   \
    HEAD top "\nprefabs: {hero: {}, " prefabs "}\n"                                                \
             "rooms: {r: {player: hero, checkpoint: 1h, " room "}}\n"
#define BANK(properties) "bank: {properties: {" properties "}}"
#define THE_BANK "objects: [{name: bank, prefab: bank}], "

static rw_arena arena;

static rw_bytes scripted(const char *game, const char *script) {
    RwStore__Pack *pack =
        rw_wire_decode(&rw_store__pack__descriptor, bundle_of(game, script), &arena);
    pack->files[1]->path = "scripts/rules.lua";
    return rw_wire_encode(&pack->base, &arena);
}

static client *start_with(const char *game) {
    rig_start(game, NULL);
    return client_join("ann");
}

static void reload_to(client *c, rw_bytes bundle, bool forced) {
    uint64_t epoch = rig_scene()->epoch;
    rig_publish(bundle, forced);
    rig_run(55);
    ck_assert_uint_eq(rig_scene()->epoch, epoch + 1);
    client_rejoin(c);
}

static void expect_reloaded(void) {
    ck_assert_msg(strcmp(rig_scene()->pack->hash, rig.pack->hash) == 0, "%s",
                  rig_hosted()->reload_error);
}

static void reload(client *c, const char *game, bool forced) {
    reload_to(c, bundle_of(game, NULL), forced);
    expect_reloaded();
}

static rw_value bank(const char *property) {
    return rig_value(rig_object("bank"), property);
}

static size_t count_of(const char *prefab) {
    size_t count = 0;
    RW_EACH (slot, rig_scene()->world.slots)
        count += (*slot)->active && strcmp((*slot)->prefab->name, prefab) == 0;
    return count;
}

/* The strict load accepts what the migrated room saved. */
static void restart_and_stop(void) {
    rig_run(200);
    rig_restart(3000);
    rig_run(100);
    expect_reloaded();
    rig_stop();
}

TEST(a_reload_keeps_seats_and_unsaved_state_and_is_saved_at_once) {
    client *c = start_with(PACK("", BANK("gold: int, motto: text, rate: int"), THE_BANK));
    uint64_t hero = client_entity(c)->id;
    set_property(rig_object("bank"), "gold", RW_INT_VALUE(7));
    set_property(rig_object("bank"), "rate", RW_INT_VALUE(3));
    set_property(rig_object("bank"), "motto", RW_TEXT_VALUE("thrift"));
    reload(c,
           PACK("",
                "safe: {}, " BANK("gems: {type: int, initial: 2}, rate: float, motto: text, "
                                  "gold: {type: int, max: 5}"),
                THE_BANK),
           false);
    ck_assert_uint_eq(client_entity(c)->id, hero);
    ck_assert_int_eq(bank("gold").integer, 5);
    ck_assert_int_eq(bank("gems").integer, 2);
    ck_assert_double_eq(bank("rate").number, 3);
    ck_assert_str_eq(bank("motto").text, "thrift");
    ck_assert(client_heard(c, "gems"));
    ck_assert_str_eq(rig.redis.pack, rig.pack->hash);
    ck_assert_uint_eq(rig.host->reloading, 0);
    restart_and_stop();
}

TEST(a_new_initial_value_is_only_for_new_entities) {
    client *c = start_with(PACK("", BANK("gold: {type: int, initial: 100}"), THE_BANK));
    reload(c, PACK("", BANK("gold: {type: int, initial: 0}"), THE_BANK), false);
    ck_assert_int_eq(bank("gold").integer, 100);
    ck_assert_int_eq(rig_value(spawn("bank", 0, 0), "gold").integer, 0);
    restart_and_stop();
}

TEST(a_room_that_would_lose_data_stays_whole_and_tries_once_for_each_version) {
    client *c = start_with(PACK("", BANK("gold: int"), THE_BANK));
    const rw_pack *old = rig.pack;
    rw_bytes lossy = bundle_of(PACK("", BANK("gold: text"), THE_BANK), NULL);
    set_property(rig_object("bank"), "gold", RW_INT_VALUE(7));
    reload_to(c, lossy, false);
    rig_run(3000);
    ck_assert_uint_eq(rig_scene()->epoch, 2);
    ck_assert_str_eq(rig.redis.pack, old->hash);
    ck_assert_int_eq(bank("gold").integer, 7);
    ck_assert_str_eq(rig.redis.reload_error,
                     "it would lose a value of bank.gold, and there is no `migrate` hook");

    rig_restart(3000);
    rig_run(100);
    client_rejoin(c);
    ck_assert_uint_eq(rig.host->env.counts.reloads_failed, 0);
    reload_to(c, lossy, true);
    ck_assert_str_eq(bank("gold").text, "");
    restart_and_stop();
}

TEST(a_room_may_lose_what_an_earlier_version_accepted_and_no_more) {
    client *c = start_with(PACK("", BANK("gold: int, gems: int"), THE_BANK));
    set_property(rig_object("bank"), "gold", RW_INT_VALUE(7));
    set_property(rig_object("bank"), "gems", RW_INT_VALUE(2));
    rig.accepted = "the property bank.gold is gone";
    reload_to(c, bundle_of(PACK("", BANK(""), THE_BANK), NULL), false);
    ck_assert_int_eq(bank("gold").integer, 7);
    reload(c, PACK("", BANK("gems: int"), THE_BANK), false);
    ck_assert_int_eq(bank("gems").integer, 2);
    restart_and_stop();
}

TEST(a_room_whose_kind_is_gone_runs_on) {
    client *c = start_with(PACK("", BANK(""), THE_BANK));
    reload_to(c, bundle_of(HEAD "rooms: {other: {}}\n", NULL), true);
    rig_run(200);
    ck_assert_str_eq(rig.redis.reload_error, "the new pack has no kind of room \"r\"");
    ck_assert_uint_eq(count_of("bank"), 1);
    rig_stop();
}

TEST(new_objects_are_placed_and_dead_ones_stay_dead) {
    client *c = start_with(PACK("", "rock: {}, tree: {}",
                                "objects: [{name: dead, prefab: rock}, {name: kept, prefab: rock},"
                                "{name: cut, prefab: rock}, {name: grown, prefab: rock}]"));
    uint64_t kept = rig_object("kept")->id;
    rw_pools_release(rig_scene(), rig_object("dead"));
    reload(c,
           PACK("", "tree: {}, rock: {}",
                "objects: [{name: fresh, prefab: rock, at: [3, 0, 0]}, {name: kept, prefab: rock},"
                "{name: dead, prefab: rock}, {name: grown, prefab: tree}]"),
           true);
    ck_assert_uint_eq(rig_object("kept")->id, kept);
    ck_assert_double_eq(rig_object("fresh")->position.x, 3);
    ck_assert_str_eq(rig_object("grown")->prefab->name, "tree");
    ck_assert_uint_eq(count_of("rock"), 2);
    restart_and_stop();
}

TEST(pools_come_and_go_around_their_entities) {
    client *c =
        start_with(PACK("", "a: {pool: {prewarm: 2}}, b: {}, gone: {pool: {prewarm: 9}}", ""));
    rig_flush(2);
    rig.silent[RW_SERVICE_SPAWN_POOL] = true;
    for (int i = 0; i < 3; i++) {
        spawn("a", 0, 0);
        spawn("b", 0, 0);
    }
    const rw_entity *child = spawn("b", 0, 0);
    uint64_t child_id = child->id;
    rw_world_attach(&rig_scene()->world, child, spawn("gone", 0, 0), (rw_vec3){0});
    ck_assert_uint_eq(count_of("a"), 2);
    reload(c, PACK("", "b: {pool: {prewarm: 1}}, a: {}", ""), true);
    rig.silent[RW_SERVICE_SPAWN_POOL] = false;
    rig_flush(3);
    ck_assert(count_of("a") == 3 && count_of("b") == 4);
    ck_assert_uint_eq(rw_world_find(&rig_scene()->world, child_id)->parent, 0);
    ck_assert_uint_ge(rig_scene()->pools.by_prefab[rig_prefab("b")->index].granted, 4);
    restart_and_stop();
}

TEST(players_of_a_team_that_is_gone_join_the_smallest) {
    client *ann = start_with(PACK("", "", "seats: 4, teams: [red, blue]"));
    client *bob = client_join("bob");
    reload(ann, PACK("", "", "seats: 4, teams: [blue, green]"), true);
    client_rejoin(bob);
    ck_assert_uint_eq(rw_players_seated(&rig_hosted()->room->players, 1)->seat.team, 2);
    ck_assert_uint_eq(rw_players_seated(&rig_hosted()->room->players, 2)->seat.team, 1);
    ck_assert_uint_eq(client_entity(ann)->team, 2);
    restart_and_stop();
}

TEST(players_get_the_new_player_prefab) {
    client *c = start_with(PACK("", "", ""));
    reload(c, HEAD "prefabs: {hero: {}, mech: {}}\nrooms: {r: {player: mech}}\n", true);
    ck_assert_str_eq(client_entity(c)->prefab->name, "mech");
    ck_assert_uint_eq(count_of("hero"), 0);
    restart_and_stop();
}

TEST(a_pending_job_keeps_its_deadline_and_its_arguments_by_name) {
    client *c =
        start_with(PACK("", BANK("a: int, b: float, c: int"),
                        THE_BANK "jobs: {old: {do: []}, pay: {args: {a: int, b: int}, do: []}},"
                                 "start: [schedule: {job: pay, after: 1s, with: {a: 1, b: 2}},"
                                 "schedule: {job: old, after: 1s}]"));
    reload(c,
           PACK("", BANK("a: int, b: float, c: int"),
                THE_BANK "jobs: {pay: {args: {b: float, c: {type: int, default: 3}, a: int},"
                         "do: [set: {bank.a: $a}, set: {bank.b: $b}, set: {bank.c: $c}]}}"),
           true);
    rig_run(990 - rig_scene()->time_ms - 50);
    ck_assert_int_eq(bank("a").integer, 0);
    rig_run(160);
    ck_assert(bank("a").integer == 1 && bank("b").number == 2 && bank("c").integer == 3);
    restart_and_stop();
}

#define SIEGE(tower, rock)                                                                         \
    PACK("", "shot: {}, rock: {behaviours: {" rock "}}, tower: {behaviours: {" tower "}}",         \
         "objects: [{name: rock, prefab: rock}, {name: tower, prefab: tower}]")
#define TURRET(every) "turret: {fires: shot, tag: rock, range: 9, every: " every "}"

static size_t shots_in_a_second(void) {
    size_t before = count_of("shot");
    rig_run(1000);
    return count_of("shot") - before;
}

TEST(the_jobs_of_behaviours_start_change_period_and_stop) {
    client *c = start_with(SIEGE("", ""));
    reload(c, SIEGE(TURRET("500ms"), ""), false);
    ck_assert_uint_eq(shots_in_a_second(), 2);
    reload(c, SIEGE(TURRET("200ms"), ""), false);
    ck_assert_uint_eq(shots_in_a_second(), 5);
    reload(c, SIEGE("", "lifetime: {after: 1500ms}"), false);
    ck_assert_uint_eq(shots_in_a_second(), 0);
    ck_assert_uint_eq(count_of("rock"), 1);
    rig_run(600);
    ck_assert_uint_eq(count_of("rock"), 0);
    restart_and_stop();
}

#define HILLS(seed)                                                                                \
    PACK("terrain: {seed: " seed "}", "cow: {behaviours: {ground: {}}}",                           \
         "objects: [{name: cow, prefab: cow, at: [13, 0, 27]}]")

TEST(a_new_terrain_reseats_what_stands_on_it_and_is_sent_again) {
    client *c = start_with(HILLS("1"));
    rig_run(500);
    double before = rig_object("cow")->position.y;
    rw_room_counts counts = rig.host->env.counts;
    reload(c, HILLS("2"), false);
    rig_run(500);
    ck_assert_double_ne(rig_object("cow")->position.y, before);
    ck_assert_double_eq(rig_object("cow")->position.y,
                        rw_terrain_height(rig.pack->terrain, 13, 27));
    ck_assert_uint_eq(rig.host->env.counts.chunks_asked, 2 * counts.chunks_asked);
    ck_assert_uint_eq(rig.host->env.counts.chunks_sent, 2 * counts.chunks_sent);
    restart_and_stop();
}

TEST(an_unanswered_signal_from_a_port_that_is_gone_is_dropped) {
    start_game("");
    client *c = client_join("ann");
    rig.silent[RW_SERVICE_EVENT_ROUTER] = true;
    SEND(c, "fire");
    rig_flush(1);
    ck_assert_uint_eq(rig_scene()->wiring.signals.count, 1);
    reload(c, PACK("", "", ""), true);
    ck_assert_uint_eq(rig_scene()->wiring.signals.count, 0);
    restart_and_stop();
}

TEST(a_sleeping_room_migrates_when_it_wakes) {
    client *c = start_with(PACK("", BANK("gold: int"), THE_BANK "persistent: true"));
    set_property(rig_object("bank"), "gold", RW_INT_VALUE(7));
    client_leave(c);
    rig_run(1500);
    rig_publish(
        bundle_of(PACK("", BANK("gems: int, gold: int"), THE_BANK "persistent: true"), NULL),
        false);
    rig_run(5000);
    ck_assert(rig.redis.asleep);
    client_join("ann");
    expect_reloaded();
    ck_assert_int_eq(bank("gold").integer, 7);
    ck_assert_int_lt(rig_scene()->time_ms, 1500);
    rig_stop();
}

TEST(a_reload_happens_without_the_gateways_word_and_waits_its_turn) {
    start_with(PACK("", "", ""));
    rig_run(100);
    int64_t next_poll_us = rig.host->next_poll_us;
    rig_publish(bundle_of(PACK("version: 2", "", ""), NULL), false);
    rig.host->next_poll_us = next_poll_us;
    rig.host->reloading += RW_RELOADING_MAX;
    rig_run(1200);
    ck_assert_uint_eq(rig_scene()->epoch, 1);
    rig.host->reloading--;
    rig_run(55);
    expect_reloaded();
    rig_stop();
}

#define BEATS(top, room)                                                                           \
    PACK(top, BANK("beats: int"), THE_BANK "jobs: {beat: {do: [add: {bank.beats: 1}]}}, " room)
#define BEAT_AT_START                                                                              \
    "start: [add: {bank.beats: 100}, schedule: {job: beat, name: beat, every: 1s}]"

static void expect_a_beat_a_second(int64_t first) {
    rig_run(5500 - rig_scene()->time_ms);
    ck_assert_int_eq(bank("beats").integer, first + 5);
    ck_assert_uint_eq(rig_scene()->jobs.rule_count, 1);
    rig_stop();
}

TEST(a_named_job_that_start_declares_again_fires_once_a_period) {
    client *c = start_with(BEATS("version: 1", BEAT_AT_START));
    rig_run(1600);
    reload(c, BEATS("version: 2", BEAT_AT_START), false);
    rig_run(700);
    reload(c, BEATS("version: 3", BEAT_AT_START), false);
    expect_a_beat_a_second(100);
}

#define SETUP "return {setup = function() room.schedule('beat', {name = 'beat', every = '1s'}) end}"

TEST(a_named_job_that_setup_declares_again_fires_once_a_period) {
    client *c =
        start_with(BEATS("version: 1", "start: [schedule: {job: beat, name: beat, every: 1s}]"));
    rig_run(1600);
    reload_to(c, scripted(BEATS("version: 2", "script: rules"), SETUP), false);
    rig_run(700);
    reload_to(c, scripted(BEATS("version: 3", "script: rules"), SETUP), false);
    expect_reloaded();
    expect_a_beat_a_second(0);
}

TEST(a_named_job_that_only_the_new_setup_declares_starts) {
    client *c = start_with(BEATS("", ""));
    reload_to(c, scripted(BEATS("", "script: rules"), SETUP), false);
    rig_run(1100);
    ck_assert_int_eq(bank("beats").integer, 1);
    rig_stop();
}

#define COINS PACK("version: 2", BANK("coins: int"), THE_BANK "script: rules")

TEST(the_migrate_hook_carries_over_what_names_cannot) {
    client *c = start_with(PACK("", BANK("gold: int"), THE_BANK));
    set_property(rig_object("bank"), "gold", RW_INT_VALUE(7));
    reload_to(c,
              scripted(COINS, "return {migrate = function(old) room.object('bank').coins = "
                              "old.object('bank').properties.gold * 100 + old.version end}"),
              false);
    expect_reloaded();
    ck_assert_int_eq(bank("coins").integer, 701);
    restart_and_stop();
}

TEST(a_migrate_hook_that_fails_half_way_changes_nothing) {
    client *c = start_with(PACK("", BANK("gold: int"), THE_BANK));
    set_property(rig_object("bank"), "gold", RW_INT_VALUE(7));
    reload_to(c,
              scripted(COINS, "return {migrate = function() room.object('bank'):release()\n"
                              "error('not today') end}"),
              false);
    rig_run(2000);
    ck_assert_msg(strstr(rig.redis.reload_error, "rules.lua:2") &&
                      strstr(rig.redis.reload_error, "not today"),
                  "%s", rig.redis.reload_error);
    ck_assert_int_eq(bank("gold").integer, 7);
    ck_assert_uint_eq(rig_scene()->epoch, 2);
    rig_stop();
}
