/* Owners, teams, attachment, and what a player may spawn and release. */
#include "games.h"

#include <math.h>

#define GAME                                                                                       \
    "format: 1\nname: test\n"                                                                      \
    "prefabs:\n"                                                                                   \
    "  player: {client_spawn: {limit: 5}}\n"                                                       \
    "  rock: {properties: {secret: {type: text, visible: owner}}}\n"                               \
    "  mine: {pool: {prewarm: 3, room_quota: 3}, client_spawn: {range: 10, limit: 2}}\n"           \
    "rooms:\n"                                                                                     \
    "  r:\n"                                                                                       \
    "    player: player\n"                                                                         \
    "    teams: [red, blue]\n"                                                                     \
    "    spectators: 1\n"                                                                          \
    "    commands:\n"                                                                              \
    "      pay: {by: server, do: [reply: 1]}\n"                                                    \
    "      buy: {args: {item: text, count: int}, do: [reply: $count]}\n"

#define PAY_ID 0xF8A5E2AD /* of "pay()" */

static client *start(void) {
    rig_start(GAME, NULL);
    client *c = client_join("ann");
    rig_flush(1);
    return c;
}

static rw_world *world(void) {
    return &rig_scene()->world;
}

static RwClient__Outcome outcome_of(client *c, RwClient__Command command) {
    size_t replies = c->replies.count;
    client_send(c, command);
    rig_flush(3);
    ck_assert_uint_eq(c->replies.count, replies + 1);
    return client_last_reply(c).outcome;
}

static RwClient__Outcome ask_spawn(client *c, const char *prefab, double x, uint64_t durable) {
    RwClient__Vec3 at = RW_CLIENT__VEC3__INIT;
    at.x = x;
    RwClient__Spawn asked = RW_CLIENT__SPAWN__INIT;
    asked.prefab = (ProtobufCBinaryData){strlen(prefab), (uint8_t *)prefab};
    asked.position = &at;
    RwClient__Command command = RW_CLIENT__COMMAND__INIT;
    command.built_in_case = RW_CLIENT__COMMAND__BUILT_IN_SPAWN;
    command.spawn = &asked;
    command.durable_sequence = durable;
    return outcome_of(c, command);
}

static RwClient__Outcome ask_release(client *c, uint64_t id) {
    RwClient__Command command = RW_CLIENT__COMMAND__INIT;
    command.built_in_case = RW_CLIENT__COMMAND__BUILT_IN_RELEASE;
    command.release = id;
    return outcome_of(c, command);
}

static const char *secret_of(const client *c, uint64_t id) {
    return rw_replica_property(rw_replica_by_id(c->replica, id), "secret")->text;
}

static void expect_at(const rw_entity *entity, double x, double y, double z) {
    ck_assert_double_eq_tol(entity->position.x, x, 1e-9);
    ck_assert_double_eq_tol(entity->position.y, y, 1e-9);
    ck_assert_double_eq_tol(entity->position.z, z, 1e-9);
}

TEST(owner_only_properties_go_with_an_entity_that_changes_hands_and_nobody_sees_a_release) {
    client *ann = start();
    client *bob = client_join("bob");
    const rw_entity *rock = spawn("rock", 0, 0);
    uint64_t id = rock->id;
    rw_world_assign(world(), rock, 1, 1);
    set_property(rock, "secret", RW_TEXT_VALUE("gold"));
    rig_flush(1);
    ck_assert_str_eq(secret_of(ann, id), "gold");
    ann->story.length = bob->story.length = 0;
    rw_world_assign(world(), rock, 2, 2);
    rig_run(1200);
    ck_assert_str_eq(secret_of(ann, id), "");
    ck_assert_str_eq(secret_of(bob, id), "gold");
    ck_assert_uint_eq(ann->story.length + bob->story.length, 0);
    rig_restart(0);
    client_rejoin(ann);
    ck_assert_uint_eq(rw_replica_by_id(ann->replica, id)->team, 2);
    rig_stop();
}

TEST(an_entity_that_changes_hands_and_back_in_one_flush_keeps_its_owners_copy_exact) {
    const client *ann = start();
    const rw_entity *rock = spawn("rock", 0, 0);
    rw_world_assign(world(), rock, 1, 0);
    set_property(rock, "secret", RW_TEXT_VALUE("gold"));
    rig_flush(1);
    rw_world_assign(world(), rock, 2, 0);
    set_property(rock, "secret", RW_TEXT_VALUE(""));
    rw_world_assign(world(), rock, 1, 0);
    rig_flush(1);
    ck_assert_str_eq(secret_of(ann, rock->id), "");
    rig_stop();
}

TEST(children_follow_their_parent_in_the_same_tick_and_through_a_takeover) {
    client *c = start();
    const rw_entity *hat = spawn("rock", 0, 0);
    const rw_entity *rider = spawn("rock", 0, 0);
    const rw_entity *horse = spawn("rock", 5, 0);
    uint64_t hat_id = hat->id;
    uint64_t horse_id = horse->id;
    ck_assert(rw_world_attach(world(), hat, rider, (rw_vec3){0, 1, 0}));
    ck_assert(rw_world_attach(world(), rider, horse, (rw_vec3){2, 1, 0}));
    expect_at(hat, 7, 2, 0);
    rig_run(1200);
    rig_restart(0);
    client_rejoin(c);
    rw_world_turn(world(), rw_world_find(world(), horse_id), M_PI / 2, 0);
    rig_flush(1);
    expect_at(rw_world_find(world(), hat_id), 5, 2, 2);
    ck_assert_uint_eq(rw_replica_by_id(c->replica, hat_id)->pose.yaw, 16384);
    rig_stop();
}

TEST(releasing_a_parent_or_a_child_detaches_them_and_the_slot_starts_clean) {
    start();
    const rw_entity *parent = spawn("mine", 0, 0);
    const rw_entity *children[3];
    for (int i = 0; i < 3; i++) {
        children[i] = spawn("rock", 0, 0);
        rw_world_attach(world(), children[i], parent, (rw_vec3){i, 0, 0});
    }
    rw_pools_release(rig_scene(), children[1]);
    rw_world_move(world(), parent, (rw_vec3){10, 0, 0});
    rig_flush(1);
    rw_pools_release(rig_scene(), parent);
    ck_assert_ptr_eq(spawn("mine", 50, 0), parent);
    rig_flush(1);
    expect_at(children[0], 10, 0, 0);
    expect_at(children[2], 12, 0, 0);
    ck_assert(!children[0]->parent && !children[2]->parent && !world()->attached);
    rig_stop();
}

TEST(attachments_cannot_loop_or_grow_too_deep) {
    start();
    const rw_entity *root = spawn("rock", 0, 0);
    const rw_entity *last = root;
    ck_assert(!rw_world_attach(world(), root, root, (rw_vec3){0}));
    for (int i = 0; i < RW_ATTACH_DEPTH_MAX; i++) {
        const rw_entity *next = spawn("rock", 0, 0);
        ck_assert(!rw_world_attach(world(), root, last, (rw_vec3){0}));
        ck_assert(rw_world_attach(world(), next, last, (rw_vec3){0}));
        last = next;
    }
    const rw_entity *other = spawn("rock", 0, 0);
    ck_assert(!rw_world_attach(world(), other, last, (rw_vec3){0}));
    ck_assert(!rw_world_attach(world(), root, other, (rw_vec3){0}));
    rig_stop();
}

TEST(a_player_spawns_only_what_the_prefab_allows_within_its_range_limit_and_quota) {
    client *ann = start();
    client *bob = client_join("bob");
    ck_assert_int_eq(ask_spawn(ann, "rock", 0, 0), OUTCOME(REJECTED));
    ck_assert_int_eq(ask_spawn(ann, "", 0, 0), OUTCOME(REJECTED));
    ck_assert_int_eq(ask_spawn(ann, "mine", 10.5, 0), OUTCOME(REJECTED));
    ck_assert_int_eq(ask_spawn(ann, "player", NAN, 0), OUTCOME(REJECTED));
    ck_assert_int_eq(ask_spawn(ann, "mine", 10, 0), OUTCOME(DONE));
    const rw_replica_entity *mine = rw_replica_by_id(bob->replica, world()->last_id);
    ck_assert(mine->owner == 1 && mine->team == 1 && mine->pose.x == 10240);
    ck_assert_int_eq(ask_spawn(ann, "mine", 0, 0), OUTCOME(DONE));
    ck_assert_int_eq(ask_spawn(ann, "mine", 0, 0), OUTCOME(REJECTED));
    ck_assert(client_heard(ann, "at most 2 of mine"));
    ck_assert_int_eq(ask_spawn(bob, "mine", 0, 0), OUTCOME(DONE));
    ck_assert_int_eq(ask_spawn(bob, "mine", 0, 0), OUTCOME(REJECTED));
    ck_assert(client_heard(bob, "a quota is spent"));
    client *watcher = client_new("cy");
    watcher->attach.spectator = true;
    ck_assert_int_eq(client_enter(watcher), 0);
    ck_assert_int_eq(ask_spawn(watcher, "player", 0, 0), OUTCOME(REJECTED));
    rig_stop();
}

TEST(a_player_releases_only_their_own_spawns_which_frees_their_limit) {
    client *ann = start();
    client *bob = client_join("bob");
    const rw_entity *rock = spawn("rock", 0, 0);
    rw_world_assign(world(), rock, 1, 0);
    ask_spawn(ann, "mine", 0, 0);
    ask_spawn(ann, "mine", 0, 0);
    uint64_t mine = world()->last_id;
    ck_assert_int_eq(ask_release(bob, mine), OUTCOME(REJECTED));
    ck_assert_int_eq(ask_release(ann, 0), OUTCOME(REJECTED));
    ck_assert_int_eq(ask_release(ann, rock->id), OUTCOME(REJECTED));
    ck_assert_int_eq(ask_release(ann, client_entity(ann)->id), OUTCOME(REJECTED));
    ck_assert_int_eq(ask_release(ann, mine), OUTCOME(DONE));
    ck_assert_ptr_null(rw_replica_by_id(bob->replica, mine));
    ck_assert_int_eq(ask_release(ann, mine), OUTCOME(REJECTED));
    ck_assert_int_eq(ask_spawn(ann, "mine", 0, 0), OUTCOME(DONE));
    rig_stop();
}

TEST(a_durable_spawn_happens_once_and_counts_against_the_limit_after_a_takeover) {
    client *ann = start();
    ck_assert_int_eq(ask_spawn(ann, "mine", 0, 1), OUTCOME(DONE));
    rig_restart(0);
    client_rejoin(ann);
    ck_assert_int_eq(ask_spawn(ann, "mine", 0, 1), OUTCOME(DONE));
    ck_assert_uint_eq(rw_world_owned(world(), 1, rig_prefab("mine")), 1);
    rig_stop();
}

static RwClient__ErrorCode resume(const client *from, uint64_t last_durable) {
    client *resumed = client_new(from->attach.account);
    resumed->attach.seat = from->seat;
    resumed->attach.joined_session = from->attach.session;
    resumed->attach.joined_durable = last_durable;
    return client_enter(resumed);
}

TEST(nobody_resumes_with_durable_numbers_that_another_session_has_used) {
    client *phone = start();
    client *laptop = client_join(phone->attach.account);
    ck_assert_int_eq(ask_spawn(laptop, "mine", 0, 1), OUTCOME(DONE));
    rig_restart(0);
    ck_assert_int_eq(resume(phone, 0), ERROR_CODE(NO_SEAT));
    ck_assert_int_eq(resume(laptop, 0), 0);
    ck_assert_int_eq(resume(phone, 1), 0);
    rig_stop();
}

TEST(a_command_is_named_by_its_signature_and_one_for_the_server_has_no_name) {
    client *ann = start();
    ck_assert_uint_eq(ann->state->joined->schema->n_commands, 1);
    ck_assert_uint_eq(client_command_id(ann, "buy"), 0xD6DEC64F);
    RwClient__Command command = RW_CLIENT__COMMAND__INIT;
    command.type = PAY_ID;
    ck_assert_int_eq(outcome_of(ann, command), OUTCOME(REJECTED));
    SEND(ann, "buy", TEXT("axe"), INT(3));
    rig_flush(1);
    ck_assert_int_eq(client_last_reply(ann).integer, 3);
    rig_stop();
}
