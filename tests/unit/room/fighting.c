/* Health, targets, turrets and projectiles. */
#include "field.h"

#define BULLET(keys)                                                                               \
    "  gunner:\n"                                                                                  \
    "    properties: {hp: {type: int, initial: 10}, kills: int}\n"                                 \
    "    behaviours: {health: {property: hp}, collider: {radius: 1}}\n"                            \
    "  wall: {behaviours: {collider: {box: [0.01, 0, 50], solid: true}}}\n"                        \
    "  bullet:\n"                                                                                  \
    "    outputs: {out: float}\n"                                                                  \
    "    behaviours: {projectile: {speed: 100000, damage: 3, hit: out" keys "}}\n"

static void shoot(const rw_entity *gunner, rw_vec3 direction) {
    ck_assert(rw_behave_fire(rig_scene(), gunner, rig_prefab("bullet"), NULL, direction));
    rig_flush(1);
}

static const rw_vec3 east = {1, 0, 0};

TEST(friends_share_a_team_or_else_an_owner) {
    ck_assert(rw_behave_friendly(&(rw_entity){.owner = 1, .team = RED},
                                 &(rw_entity){.owner = 2, .team = RED}));
    ck_assert(!rw_behave_friendly(&(rw_entity){.owner = 1, .team = RED},
                                  &(rw_entity){.owner = 1, .team = BLUE}));
    ck_assert(rw_behave_friendly(&(rw_entity){.owner = 1, .team = RED}, &(rw_entity){.owner = 1}));
    ck_assert(!rw_behave_friendly(&(rw_entity){0}, &(rw_entity){0}));
}

TEST(damage_heals_kills_once_and_credits_the_killer) {
    field_start("  hero: {properties: {kills: int}}\n"
                "  orc:\n"
                "    properties: {hp: {type: int, initial: 10, min: 0, max: 10}}\n"
                "    outputs: {out: float}\n"
                "    behaviours: {health: {property: hp, credit: kills, damaged: out}}\n",
                "orc");
    rw_scene *scene = rig_scene();
    const rw_entity *ear = field_put("ear", 0, 0, 0), *hero = field_put("hero", 0, 0, 0);
    const rw_entity *orc = field_put("orc", 0, 0, 0);
    ck_assert(!rw_behave_damage(scene, hero, 1, 0));
    ck_assert(rw_behave_damage(scene, orc, 3.5, 0) && rw_behave_damage(scene, orc, NAN, 0));
    ASSERT_NUMBER(orc, "hp", 6);
    rw_behave_damage(scene, orc, -100, 0);
    ASSERT_NUMBER(orc, "hp", 10);
    rw_behave_damage(scene, orc, INFINITY, hero->id);
    rw_behave_damage(scene, orc, 5, hero->id);
    rig_flush(3);
    ck_assert_uint_eq(field_count("orc"), 0);
    ASSERT_NUMBER(hero, "kills", 1);
    ASSERT_NUMBER(ear, "heard", 2);
    ASSERT_NUMBER(ear, "last", 10);
    rig_stop();
}

TEST(what_stays_when_dead_rests_until_it_is_revived) {
    field_start("  tank:\n"
                "    properties: {hp: {type: float, initial: 1}, turn: float}\n"
                "    outputs: {out: float}\n"
                "    behaviours:\n"
                "      steer: {speed: 20, turn: turn}\n"
                "      turret: {fires: ear, tag: dummy, every: 100ms, range: 30}\n"
                "      health: {property: hp, release: false, died: out}\n",
                "tank");
    const rw_entity *ear = field_put("ear", 0, 0, 0), *tank = field_put("tank", 0, 0, 0);
    field_put("dummy", 0, 0, 5);
    set_property(tank, "hp", RW_FLOAT_VALUE(0));
    rig_flush(10);
    rw_behave_damage(rig_scene(), tank, -5, 0);
    ASSERT_AT(tank, 0, 0);
    ASSERT_NUMBER(ear, "heard", 1);
    ck_assert_uint_eq(field_count("ear"), 1);
    ASSERT_NUMBER(tank, "hp", 0);
    set_property(tank, "hp", RW_FLOAT_VALUE(1));
    rig_flush(4);
    ASSERT_AT(tank, 4, 0);
    ck_assert_uint_eq(field_count("ear"), 3);
    set_property(tank, "hp", RW_FLOAT_VALUE(-1));
    rig_flush(4);
    ASSERT_NUMBER(ear, "heard", 2);
    rig_stop();
}

TEST(a_wire_can_deal_damage) {
    field_start("  trap:\n"
                "    outputs: {out: float}\n"
                "    behaviours: {zone: {tag: imp, radius: 1, entered: out}}\n"
                "  imp:\n"
                "    tags: [listener]\n"
                "    properties: {hp: {type: int, initial: 5}}\n"
                "    inputs: {in: float}\n"
                "    behaviours: {health: {property: hp, on: in}}\n",
                "trap");
    field_put("trap", 0, 0, 0);
    const rw_entity *imp = field_put("imp", 0, 0, 0);
    rig_flush(4);
    ASSERT_NUMBER(imp, "hp", 4);
    rig_stop();
}

TEST(a_fast_projectile_hits_the_first_enemy_and_passes_its_shooter_and_friends) {
    field_start(BULLET(""), "bullet");
    const rw_entity *ear = field_put("ear", 0, 5, 0), *gunner = field_put("gunner", RED, 0, 0);
    const rw_entity *far = field_put("dummy", BLUE, 900, 0);
    const rw_entity *near = field_put("dummy", BLUE, 700, 0.9);
    const rw_entity *beside = field_put("dummy", BLUE, 600, 1.1);
    const rw_entity *ally = field_put("dummy", RED, 10, 0);
    field_put("wall", RED, 20, 0);
    shoot(gunner, east);
    ck_assert_uint_eq(field_count("bullet"), 0);
    ASSERT_NUMBER(near, "hp", 7);
    ASSERT_NUMBER(far, "hp", 10);
    ASSERT_NUMBER(beside, "hp", 10);
    ASSERT_NUMBER(ally, "hp", 10);
    ASSERT_NUMBER(gunner, "hp", 10);
    rig_flush(2);
    ASSERT_NUMBER(ear, "last", 3);
    rig_stop();
}

TEST(a_pack_may_let_projectiles_hit_friends) {
    field_start(BULLET(", friendly_fire: true, radius: 0.5"), NULL);
    const rw_entity *gunner = field_put("gunner", RED, 0, 0);
    const rw_entity *ally = field_put("dummy", RED, 10, 1.4);
    shoot(gunner, (rw_vec3){0});
    ASSERT_NUMBER(ally, "hp", 7);
    ASSERT_NUMBER(gunner, "hp", 10);
    rig_stop();
}

TEST(a_pack_may_let_a_projectile_hit_its_shooter) {
    field_start(BULLET(", hits_shooter: true"), NULL);
    const rw_entity *gunner = field_put("gunner", RED, 0, 0);
    shoot(gunner, east);
    ASSERT_NUMBER(gunner, "hp", 7);
    rig_stop();
}

TEST(a_thin_wall_stops_a_projectile_that_passes_what_lacks_its_tag) {
    field_start(BULLET(", hits: gunner"), NULL);
    const rw_entity *gunner = field_put("gunner", 0, 0, 0), *dummy = field_put("dummy", 0, 5, 0);
    const rw_entity *foe = field_put("gunner", 0, 30, 0), *wall = field_put("wall", 0, 20, 20);
    shoot(gunner, east);
    ck_assert_uint_eq(field_count("bullet"), 0);
    ASSERT_NUMBER(foe, "hp", 10);
    rw_pools_release(rig_scene(), wall);
    shoot(gunner, east);
    ASSERT_NUMBER(foe, "hp", 7);
    ASSERT_NUMBER(dummy, "hp", 10);
    rig_stop();
}

TEST(terrain_stops_a_projectile) {
    field_start(BULLET("") "terrain: {seed: 1}\n", NULL);
    const rw_entity *gunner = field_put("gunner", 0, 0, 0), *buried = field_put("dummy", 0, 0, 0);
    rw_world_move(&rig_scene()->world, gunner, (rw_vec3){0, 500, 0});
    rw_world_move(&rig_scene()->world, buried, (rw_vec3){0, -500, 0});
    shoot(gunner, (rw_vec3){0, -1, 0});
    ck_assert_uint_eq(field_count("bullet"), 0);
    ASSERT_NUMBER(buried, "hp", 10);
    shoot(gunner, (rw_vec3){0, 1, 0});
    ck_assert_uint_eq(field_count("bullet"), 1);
    rig_stop();
}

#define ARCHERY                                                                                    \
    "  archer:\n"                                                                                  \
    "    properties: {power: {type: int, initial: 4}, reload: int, kills: int}\n"                  \
    "    behaviours:\n"                                                                            \
    "      turret: {fires: arrow, tag: hare, every: $reload, range: 30, copy: [power]}\n"          \
    "  hare:\n"                                                                                    \
    "    properties: {hp: {type: int, initial: 10}, turn: {type: float, initial: 1}}\n"            \
    "    behaviours: {health: {property: hp, credit: kills}, steer: {speed: 3, turn: turn}}\n"     \
    "  arrow:\n"                                                                                   \
    "    pool: {prewarm: 8}\n"                                                                     \
    "    properties: {power: float}\n"                                                             \
    "    behaviours: {homing: {speed: 30}, projectile: {damage: $power}}\n"

TEST(a_turret_takes_its_period_and_damage_from_properties_and_its_shots_inherit_its_side) {
    field_start(ARCHERY, NULL);
    const rw_entity *archer = field_put("archer", RED, 0, 0), *hare = field_put("hare", BLUE, 9, 0);
    const rw_entity *pet = field_put("hare", RED, 2, 0);
    rw_world_assign(&rig_scene()->world, archer, 1, RED);
    rig_flush(40);
    ASSERT_NUMBER(hare, "hp", 10);
    set_property(archer, "reload", RW_INT_VALUE(1000));
    rig_flush(1);
    ck_assert(field_newest("arrow")->team == RED && field_newest("arrow")->owner == 1);
    rig_flush(19);
    ASSERT_NUMBER(hare, "hp", 6);
    ck_assert_uint_eq(field_count("arrow"), 0);
    set_property(archer, "power", RW_INT_VALUE(6));
    rig_flush(20);
    ck_assert_uint_eq(field_count("hare"), 1);
    ASSERT_NUMBER(pet, "hp", 10);
    ASSERT_NUMBER(archer, "kills", 1);
    rig_stop();
}

#define SCOUT                                                                                      \
    "  keep: {}\n"                                                                                 \
    "  scout:\n"                                                                                   \
    "    properties: {foe: entity}\n"                                                              \
    "    behaviours: {target: {tag: dummy, range: 10, else: keep, every: 1s, property: foe}}\n"

TEST(a_target_is_the_nearest_enemy_in_range_or_else_the_second_choice) {
    field_start(SCOUT, NULL);
    rw_scene *scene = rig_scene();
    field_put("keep", RED, 1, 0);
    field_put("dummy", RED, 1, 0);
    field_put("dummy", BLUE, 11, 0);
    field_put("keep", BLUE, 6000, 0);
    const rw_entity *keep = field_put("keep", BLUE, 5000, 0);
    const rw_entity *first = field_put("dummy", BLUE, 5, 0);
    const rw_entity *second = field_put("dummy", BLUE, -5, 0);
    const rw_entity *scout = field_put("scout", RED, 0, 0);
    rig_flush(1);
    ck_assert(rw_behave_target(scene, scout) == first);
    rw_behave_damage(scene, first, 10, 0);
    rig_flush(1);
    ck_assert_uint_eq(rig_value(scout, "foe").entity, second->id);
    rw_world_assign(&scene->world, second, 0, RED);
    rig_flush(1);
    ck_assert(rw_behave_target(scene, scout) == keep);
    const rw_entity *newer = field_put("keep", BLUE, 0, 100);
    rig_flush(20);
    ck_assert(rw_behave_target(scene, scout) == newer);
    rig_stop();
}

TEST(a_target_that_was_set_comes_first_unless_it_is_friendly) {
    field_start(SCOUT, NULL);
    rw_scene *scene = rig_scene();
    const rw_entity *near = field_put("dummy", BLUE, 5, 0), *far = field_put("dummy", BLUE, 500, 0);
    const rw_entity *scout = field_put("scout", RED, 0, 0);
    rw_behave_set_target(scene, scout, far);
    rig_flush(30);
    ck_assert(rw_behave_target(scene, scout) == far);
    rw_world_assign(&scene->world, far, 0, RED);
    ck_assert(rw_behave_target(scene, scout) == near);
    rig_stop();
}

TEST(a_target_is_picked_only_once_a_period) {
    field_start(SCOUT, NULL);
    const rw_entity *pair[] = {field_put("dummy", BLUE, 5, 0), field_put("dummy", BLUE, 5, 0)};
    const rw_entity *scout = field_put("scout", RED, 0, 0);
    rig_flush(1);
    int changes = 0;
    for (int tick = 0; tick < 60; tick++) {
        const rw_entity *held = rw_behave_target(rig_scene(), scout);
        rw_world_move(&rig_scene()->world, held, (rw_vec3){5, 0, 0});
        rw_world_move(&rig_scene()->world, pair[held == pair[0]], (rw_vec3){1, 0, 0});
        rig_flush(1);
        changes += rw_behave_target(rig_scene(), scout) != held;
    }
    ck_assert_int_eq(changes, 3);
    rig_stop();
}

/* By trying every entity. */
static const rw_entity *nearest_enemy(const rw_entity *self, double range_m) {
    const rw_entity *best = NULL;
    double best_squared = range_m * range_m;
    RW_EACH (slot, rig_scene()->world.slots) {
        double squared = rw_ground_distance_squared((*slot)->position, self->position);
        if ((*slot)->active && (*slot)->team == BLUE && squared < best_squared) {
            best = *slot;
            best_squared = squared;
        }
    }
    return best;
}

TEST(a_search_of_any_range_among_few_or_many_picks_the_nearest) {
    field_start("  scout:\n"
                "    properties: {sight: float}\n"
                "    behaviours: {target: {tag: dummy, range: $sight, every: 50ms}}\n",
                NULL);
    rw_world *world = &rig_scene()->world;
    const rw_entity *scout = field_put("scout", RED, 0, 0);
    for (int round = 0; round < 200; round++) {
        double x = rw_world_random(world, -100, 100), z = rw_world_random(world, -100, 100);
        double sight_m = rw_world_random(world, 0, 100);
        field_put("dummy", round % 3 ? BLUE : RED, x, z);
        rw_world_move(world, scout, (rw_vec3){z, 0, -x});
        set_property(scout, "sight", RW_FLOAT_VALUE(sight_m));
        rig_flush(1);
        const rw_entity *picked = rw_behave_target(rig_scene(), scout);
        ck_assert(picked == nearest_enemy(scout, sight_m));
        if (picked && round % 5 == 0)
            rw_pools_release(rig_scene(), picked);
    }
    rig_stop();
}

TEST(the_dead_leave_zones_ignore_signals_and_stop_no_rays) {
    field_start("  pad:\n"
                "    properties: {n: int}\n"
                "    behaviours: {zone: {tag: hero, radius: 3, property: n}}\n"
                "  hero:\n"
                "    properties: {hp: {type: int, initial: 1}, scared: bool}\n"
                "    inputs: {in: bool}\n"
                "    behaviours:\n"
                "      health: {property: hp, release: false}\n"
                "      collider: {radius: 1}\n"
                "      flee: {on: in, speed: 1, for: 1s, flag: scared}\n",
                NULL);
    const rw_entity *pad = field_put("pad", 0, 0, 0), *hero = field_put("hero", 0, 2, 0);
    rw_ray ray = {{0, 0, 0}, {9, 0, 0}, RW_NO_INDEX};
    rw_ray_hit hit;
    for (int hp = 0; hp <= 1; hp++) {
        set_property(hero, "hp", RW_INT_VALUE(hp));
        rig_flush(1);
        ASSERT_NUMBER(pad, "n", hp);
        ck_assert_int_eq(rw_behave_ray(rig_scene(), &ray, &hit), hp);
        rw_behave_input(rig_scene(), hero, 0, RW_BOOL_VALUE(true), &(rw_cause){0});
        ck_assert_int_eq(rig_value(hero, "scared").flag, hp);
    }
    rig_stop();
}
