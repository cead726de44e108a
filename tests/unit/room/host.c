#include "games.h"

TEST(a_join_is_redirected_to_a_living_owner) {
    start_game("");
    rig.redis.other_owner = 99;
    client *c = client_new("ann");
    client_enter(c);
    ck_assert_uint_eq(c->redirect, 99);
    ck_assert_ptr_null(rig_hosted());
    rig_stop();
}

TEST(a_dead_owners_room_is_swept_up_with_no_join) {
    start_game("");
    uint64_t entity = client_entity(client_join("ann"))->id;
    rig_restart(3000);
    rig_run(100);
    ck_assert_uint_eq(rig_scene()->epoch, 2);
    ck_assert_ptr_nonnull(rw_world_find(&rig_scene()->world, entity));
    ck_assert_uint_eq(spawn("rock", 0, 0)->id >> 32, 2);
    rig_stop();
}

TEST(a_frozen_owner_whose_write_is_refused_stops_and_acknowledges_nothing) {
    start_game("");
    client *c = client_join("ann");
    SEND_DURABLE(c, "count", 1);
    rig_stall(5000);
    rig.redis.epoch++;
    int64_t writes = rig.redis.writes;
    rig_run(200);
    ck_assert_ptr_null(rig_hosted());
    ck_assert_int_eq(rig.redis.writes, writes);
    ck_assert_uint_eq(c->replies.count, 0);
    ck_assert_uint_eq(rig.gone, 1);
    ck_assert_uint_eq(rig.calls.count, 0);
    rig_stop();
}

TEST(traffic_of_a_later_epoch_stops_a_room_with_a_write_out) {
    start_game("");
    rig.held = &rw_script_room_checkpoint;
    client *c = client_join("ann");
    c->epoch++;
    client_resync(c);
    ck_assert_ptr_null(rig_hosted());
    rig.held = NULL;
    rig_run(100);
    ck_assert_uint_eq(rig.fake->stored.count, 0);
    ck_assert_uint_eq(rig.gone, 1);
    rig_stop();
}

TEST(a_handover_rolls_nothing_back) {
    start_game("checkpoint: 1h");
    client *c = client_join("ann");
    client_input(c, 1, 0);
    rig_run(2000);
    client_input(c, 0, 0);
    rig.draining = true;
    rig_run(60);
    ck_assert(rig.drained && rig.gone == 1);
    int64_t x = rw_replica_own_entity(c->replica)->pose.x;
    ck_assert_int_eq(x, 20 * 1024);
    ck_assert_int_eq(client_enter(client_new("bob")), ERROR_CODE(UNAVAILABLE));
    rig_restart(10);
    client_rejoin(c);
    ck_assert_int_eq(rw_replica_own_entity(c->replica)->pose.x, x);
    rig_stop();
}

TEST(opening_outlasts_a_failure_of_each_step) {
    const rw_script *steps[] = {&rw_script_room_claim, &rw_script_pack_get};
    for (int i = 0; i < 4; i++) {
        start_game("");
        rig.failing = steps[i / 2];
        rig.fails_after_running = i % 2;
        client *c = client_new("ann");
        client_attach(c);
        rig_run(600);
        ck_assert(!c->answered);
        rig.failing = NULL;
        rig_run(1000);
        ck_assert(c->state->synced);
        ck_assert_int_eq((int64_t)c->epoch, rig.redis.epoch);
        rig_stop();
    }
}

TEST(a_join_that_reaches_a_closing_or_hibernating_room_gets_a_working_one) {
    for (int i = 0; i < 4; i++) {
        bool persistent = i / 2;
        start_game(persistent ? "persistent: true" : "");
        client *c = client_join("ann");
        SEND_DURABLE(c, "count", 1);
        client_leave(c);
        rig_run(700);
        rig.failing = persistent ? &rw_script_room_checkpoint : &rw_script_room_close;
        rig.fails_after_running = i % 2;
        rig_run(700);
        ck_assert_int_eq(rig_hosted()->phase, RW_LEAVING);
        c = client_new("bob");
        client_attach(c);
        rig_run(300);
        rig.failing = NULL;
        rig_run(500);
        ck_assert(c->state->synced);
        ck_assert_int_eq(rig_value(rig_object("board"), "count").integer, persistent);
        rig_stop();
    }
}

TEST(without_redis_a_room_runs_on_and_acknowledges_afterwards) {
    start_game("");
    client *c = client_join("ann");
    rig.fake->port.store_up = false;
    rig.failing = &rw_script_room_checkpoint;
    SEND_DURABLE(c, "count", 1);
    rig_flush(60);
    ck_assert_uint_eq(c->replies.count, 0);
    rig.fake->port.store_up = true;
    rig.failing = NULL;
    rig_flush(2);
    ck_assert_uint_eq(c->replies.count, 1);
    rig_stop();
}

TEST(a_room_that_does_not_change_is_not_written) {
    start_game("");
    client_join("ann");
    rig_run(2000);
    int64_t writes = rig.redis.writes;
    rig_run(3000);
    ck_assert_int_eq(rig.redis.writes, writes);
    rig_stop();
}

TEST(a_signal_with_no_answer_is_delivered_once_after_a_takeover) {
    start_game("");
    client *c = client_join("ann");
    rig.silent[RW_SERVICE_EVENT_ROUTER] = true;
    SEND(c, "fire");
    rig_run(1500);
    rig_restart(0);
    rig.silent[RW_SERVICE_EVENT_ROUTER] = false;
    rig_run(1000);
    ck_assert_int_eq(rig_value(rig_object("board"), "signals").integer, 1);
    rig_stop();
}
