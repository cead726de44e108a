#include "games.h"

#include "pack/fixture.h"
#include "rules/rules.h"
#include "wire/wire.h"

#include <math.h>

static client *start(void) {
    start_game("");
    client *c = client_join("ann");
    rig_flush(1);
    c->story.length = 0;
    return c;
}

static const rw_pool *pool_of(const char *prefab) {
    return &rig_scene()->pools.by_prefab[rig_prefab(prefab)->index];
}

static bool alive(uint64_t id) {
    return rw_world_find(&rig_scene()->world, id) != NULL;
}

TEST(a_slot_reused_within_a_tick_is_a_new_object_with_defaults_in_its_own_place) {
    const client *c = start();
    const rw_entity *old = spawn("box", 0, 0);
    uint32_t slot = old->slot;
    set_property(old, "hp", RW_INT_VALUE(1));
    rig_flush(1);
    set_property(old, "hp", RW_INT_VALUE(0));
    rw_pools_release(rig_scene(), old);
    const rw_entity *reused = spawn("box", 500, 0);
    ck_assert_uint_eq(reused->slot, slot);
    rig_flush(1);
    ck_assert_str_eq((const char *)c->story.data, "+-+");
    const rw_replica_entity *seen = rw_replica_by_slot(c->replica, slot);
    ck_assert_uint_eq(seen->id, reused->id);
    ck_assert_int_eq(seen->pose.x, 500 * 1024);
    ck_assert_int_eq(rw_replica_property(seen, "hp")->integer, 9);
    ck_assert_uint_eq(pool_of("box")->reused, 1);
    rig_stop();
}

TEST(every_client_sees_defaults_on_a_damaged_object_that_is_reused_later) {
    const client *ann = start();
    const client *bob = client_join("bob");
    const rw_entity *box = spawn("box", 0, 0);
    rw_world_assign(&rig_scene()->world, box, 1, 0);
    set_property(box, "hp", RW_INT_VALUE(1));
    set_property(box, "secret", RW_TEXT_VALUE("cracked"));
    rig_flush(1);
    ck_assert_int_eq(rw_replica_property(rw_replica_by_id(bob->replica, box->id), "hp")->integer,
                     1);
    rw_pools_release(rig_scene(), box);
    rig_flush(1);
    ck_assert_ptr_eq(spawn("box", 0, 0), box);
    rw_world_assign(&rig_scene()->world, box, 1, 0);
    rig_flush(1);
    const client *everyone[] = {ann, bob, client_join("cy")};
    for (int i = 0; i < 3; i++) {
        const rw_replica_entity *seen = rw_replica_by_id(everyone[i]->replica, box->id);
        ck_assert_int_eq(rw_replica_property(seen, "hp")->integer, 9);
        ck_assert_str_eq(rw_replica_property(seen, "secret")->text, "");
    }
    rig_stop();
}

TEST(an_entity_at_the_worlds_edge_arrives_with_its_whole_pose) {
    const client *c = start();
    const rw_entity *box = spawn("box", 0, 0);
    rw_world_move(&rig_scene()->world, box, (rw_vec3){-RW_WORLD_EDGE_M, -3, RW_WORLD_EDGE_M});
    rw_world_turn(&rig_scene()->world, box, -M_PI / 2, M_PI / 4);
    rig_flush(1);
    const rw_pose *pose = &rw_replica_by_id(c->replica, box->id)->pose;
    ck_assert(pose->x == -(INT64_C(1) << 41) && pose->y == -3072 && pose->z == INT64_C(1) << 41);
    ck_assert(pose->yaw == 49152 && pose->pitch == 8192);
    rig_stop();
}

TEST(a_newcomer_does_not_see_placed_objects_that_died) {
    const client *c = start();
    ck_assert_ptr_nonnull(rw_replica_by_name(c->replica, "enemy"));
    rw_pools_release(rig_scene(), rig_object("enemy"));
    ck_assert_ptr_null(rw_replica_by_name(client_join("bob")->replica, "enemy"));
    rig_restart(0);
    ck_assert_ptr_null(rw_replica_by_name(client_join("cy")->replica, "enemy"));
    rig_stop();
}

TEST(objects_that_spawn_during_a_join_arrive_once) {
    start();
    client *c = client_new("bob");
    for (int i = 0; i < 10; i++) {
        spawn("box", i, 0);
        if (i == 3 || i == 5)
            client_attach(c);
        rig_run(30);
    }
    rig_flush(2);
    ck_assert_uint_eq(c->state->entity_count, 14);
    ck_assert_str_eq((const char *)c->story.data, "++++++++++++++");
    rig_stop();
}

TEST(an_old_lifetime_does_not_end_the_arrow_that_reuses_its_slot) {
    start();
    const rw_entity *first = spawn("arrow", 0, 0);
    rig_flush(10);
    rw_pools_release(rig_scene(), first);
    const rw_entity *second = spawn("arrow", 0, 0);
    uint64_t id = second->id;
    ck_assert_ptr_eq(first, second);
    rig_flush(26);
    ck_assert(alive(id));
    rig_flush(1);
    ck_assert(!alive(id));
    rig_stop();
}

TEST(an_arrow_whose_target_disappears_is_released_on_time) {
    start();
    const rw_entity *target = spawn("rock", 0, 50);
    const rw_entity *arrow = spawn("arrow", 0, 0);
    uint64_t id = arrow->id;
    set_property(arrow, "homing.target", RW_ENTITY_VALUE(target->id));
    rig_flush(6);
    rw_pools_release(rig_scene(), target);
    rig_flush(20);
    ck_assert_double_eq_tol(arrow->position.z, 6.5, 1e-9);
    rig_flush(1);
    ck_assert(!alive(id));
    rig_stop();
}

TEST(an_empty_pool_grows_and_its_entities_wait_unseen_even_through_a_takeover) {
    client *c = start();
    rig.silent[RW_SERVICE_SPAWN_POOL] = true;
    for (int i = 0; i < 20; i++)
        ck_assert_ptr_nonnull(spawn("box", i, 0));
    rig_run(1500);
    ck_assert_uint_eq(c->state->entity_count, 2 + pool_of("box")->granted);
    ck_assert_uint_eq(pool_of("box")->waiting.count, 21 - pool_of("box")->granted);
    rig_restart(0);
    rig.silent[RW_SERVICE_SPAWN_POOL] = false;
    client_rejoin(c);
    rig_flush(2);
    ck_assert_uint_eq(c->state->entity_count, 23);
    rig_stop();
}

TEST(a_pool_asks_ahead_so_that_steady_spawns_never_wait) {
    start();
    uint64_t waited = rig.host->env.counts.spawns_waited;
    for (int i = 0; i < 39; i++) {
        ck_assert(spawn("box", i, 0)->active);
        rig_flush(2);
    }
    ck_assert_uint_eq(rig.host->env.counts.spawns_waited, waited);
    ck_assert_msg(!spawn("box", 0, 0), "the room's quota is 40");
    rig_stop();
}

TEST(the_games_quota_refuses_the_newest_until_it_is_lifted) {
    start();
    rig.game_quota = 10;
    uint64_t ids[15];
    for (int i = 0; i < 15; i++)
        ids[i] = spawn("box", i, 0)->id;
    rig_flush(3);
    for (int i = 0; i < 15; i++)
        ck_assert_int_eq(alive(ids[i]), i < 9);
    ck_assert_ptr_null(spawn("box", 0, 0));
    rig.game_quota = 0;
    rig_run(1200);
    ck_assert(spawn("box", 0, 0)->active);
    rig_stop();
}

TEST(a_players_entity_and_a_named_object_wait_out_the_games_quota) {
    rig_start("{format: 1, name: test, prefabs: {box: {pool: {}}}, rooms: {r: {player: box,"
              " objects: [{prefab: box, count: 2}, {name: gate, prefab: box},"
              " {name: keep, prefab: box}]}}}",
              NULL);
    rig.game_quota = 1;
    rig.silent[RW_SERVICE_SPAWN_POOL] = true;
    const client *c = client_join("ann");
    rig.silent[RW_SERVICE_SPAWN_POOL] = false;
    rig_run(3000);
    ck_assert_uint_eq(c->state->entity_count, 1);
    ck_assert_uint_eq(pool_of("box")->waiting.count, 2);
    rig.game_quota = 0;
    rig_run(1200);
    ck_assert_uint_eq(c->state->entity_count, 3);
    ck_assert_ptr_nonnull(rw_replica_by_name(c->replica, "keep"));
    ck_assert_ptr_nonnull(client_entity(c));
    rig_stop();
}

static void spawn_and_release_boxes(int count) {
    uint64_t ids[40];
    for (int i = 0; i < count; i++)
        ids[i] = spawn("box", i, 0)->id;
    rig_flush(3);
    for (int i = 0; i < count; i++)
        rw_pools_release(rig_scene(), rw_world_find(&rig_scene()->world, ids[i]));
}

static void pass_quiet_periods(int count) {
    for (int i = 0; i < count; i++) {
        rig_stall(RW_POOL_QUIET_MS);
        rig_flush(4);
    }
}

static const RwStore__Pool *saved_pool(const char *prefab) {
    const RwStore__Checkpoint *saved =
        rw_wire_decode(&rw_store__checkpoint__descriptor, rw_buffer_bytes(&rig.redis.checkpoint),
                       &rig.fake->arena);
    for (size_t i = 0; i < saved->n_pools; i++)
        if (strcmp(saved->pools[i]->prefab, prefab) == 0)
            return saved->pools[i];
    ck_abort_msg("the checkpoint has no pool of %s", prefab);
}

TEST(a_new_room_takes_what_the_spawn_pool_expects_it_to_need_and_a_restored_one_does_not) {
    start_game("");
    rig.usual_peak = 100;
    client *c = client_join("ann");
    rig_run(1200);
    ck_assert_uint_eq(pool_of("arrow")->free.count, 100);
    ck_assert_uint_eq(pool_of("box")->granted, 40);
    rig.usual_peak = 200;
    rig_restart(0);
    client_rejoin(c);
    rig_flush(3);
    ck_assert_uint_eq(pool_of("arrow")->granted, 100);
    rig_stop();
}

TEST(a_pool_shrinks_after_a_whole_quiet_period_and_not_below_its_prewarm) {
    client *c = start();
    spawn_and_release_boxes(30);
    spawn("arrow", 0, 0);
    pass_quiet_periods(1);
    ck_assert_uint_eq(pool_of("box")->granted, 40);
    pass_quiet_periods(2);
    ck_assert_uint_eq(pool_of("box")->granted, 9);
    ck_assert_uint_eq(pool_of("box")->free.count, 8);
    ck_assert_uint_eq(pool_of("arrow")->granted, 4);
    rig_run(1200);
    rig_restart(0);
    client_rejoin(c);
    ck_assert_uint_eq(pool_of("box")->granted, 9);
    spawn_and_release_boxes(30);
    rig_stop();
}

TEST(an_idle_room_gives_up_its_prewarm_while_others_are_short) {
    rig_start("{format: 1, name: test, rooms: {r: {}},"
              " prefabs: {box: {pool: {prewarm: 50, game_quota: 60}}}}",
              NULL);
    client_join("ann");
    spawn("box", 0, 0);
    pass_quiet_periods(2);
    ck_assert_uint_eq(pool_of("box")->granted, 50);
    rig.scarce = true;
    pass_quiet_periods(1);
    ck_assert_uint_eq(pool_of("box")->granted, 1);
    rig.scarce = false;
    pass_quiet_periods(1);
    ck_assert_uint_eq(pool_of("box")->granted, 50);
    rig_stop();
}

#define BOXES_UP_TO(quota)                                                                         \
    "{format: 1, name: test, rooms: {r: {}}, prefabs: {box: {pool: {room_quota: " #quota "}}}}"

TEST(a_lowered_room_quota_gives_slots_back_as_soon_as_they_are_free) {
    rig_start(BOXES_UP_TO(40), NULL);
    client *c = client_join("ann");
    uint64_t ids[12];
    for (int i = 0; i < 12; i++)
        ids[i] = spawn("box", i, 0)->id;
    rig_flush(3);
    rig_publish(bundle_of(BOXES_UP_TO(3), NULL), false);
    rig_run(55);
    client_rejoin(c);
    rig_flush(3);
    ck_assert_uint_eq(c->state->entity_count, 12);
    ck_assert_uint_eq(pool_of("box")->granted, 12);
    ck_assert_ptr_null(spawn("box", 0, 0));
    for (int i = 0; i < 12; i++)
        rw_pools_release(rig_scene(), rw_world_find(&rig_scene()->world, ids[i]));
    rig_flush(1);
    ck_assert_uint_eq(pool_of("box")->granted, 3);
    rig_stop();
}

TEST(a_room_hibernates_with_only_the_slots_that_it_uses) {
    start_game("persistent: true");
    client *c = client_join("ann");
    spawn_and_release_boxes(30);
    client_leave(c);
    rig_run(2000);
    ck_assert(rig.redis.asleep);
    ck_assert_uint_eq(saved_pool("box")->granted, 1);
    ck_assert_uint_eq(saved_pool("box")->n_free_slots, 0);
    ck_assert_uint_eq(saved_pool("arrow")->granted, 0);
    client_join("ann");
    rig_flush(2);
    ck_assert_uint_eq(pool_of("arrow")->free.count, 4);
    rig_stop();
}

TEST(a_job_that_is_cancelled_before_the_next_step_never_reaches_the_bus) {
    start();
    size_t calls = rig_calls_to(RW_SERVICE_TIMER);
    const rw_entity *arrow = spawn("arrow", 0, 0);
    spawn("arrow", 0, 0);
    rw_rules_settle(&rig_hosted()->room->players);
    rw_pools_release(rig_scene(), arrow);
    ck_assert_uint_eq(rig.fake->sent.count, 0);
    rig_run(1);
    ck_assert_uint_eq(rig_calls_to(RW_SERVICE_TIMER), calls + 1);
    rig_stop();
}
