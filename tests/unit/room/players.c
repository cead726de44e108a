#include "games.h"

static int64_t count(void) {
    return rig_value(rig_object("board"), "count").integer;
}

static const rw_replica_player *player_in(const client *viewer, uint32_t number) {
    return rw_replica_player_by_number(viewer->replica, number);
}

TEST(a_durable_command_is_acknowledged_only_after_its_checkpoint) {
    start_game("");
    client *c = client_join("ann");
    rig.held = &rw_script_room_checkpoint;
    client_join("bob");
    SEND_DURABLE(c, "count", 1);
    rig_flush(5);
    /* The write that was out when the command came does not have it. */
    rig_flush(1);
    fake_port_reply(rig.fake, rig.held, FAKE_TEXT("saved"));
    rig_flush(5);
    ck_assert_int_eq(count(), 1);
    ck_assert_uint_eq(c->replies.count, 0);
    rig.held = NULL;
    rig_flush(1);
    ck_assert_int_eq(client_last_reply(c).outcome, OUTCOME(DONE));
    rig_restart(0);
    client_rejoin(c);
    ck_assert_int_eq(count(), 1);
    rig_stop();
}

TEST(a_durable_command_applies_once_whether_or_not_its_write_got_through) {
    for (int written = 0; written <= 1; written++) {
        start_game("");
        client *c = client_join("ann");
        rig.failing = &rw_script_room_checkpoint;
        rig.fails_after_running = written;
        SEND_DURABLE(c, "count", 1);
        rig_run(600);
        ck_assert_uint_eq(c->replies.count, 0);
        rig_restart(0);
        rig.failing = NULL;
        client_rejoin(c);
        ck_assert_int_eq(count(), written);
        SEND_DURABLE(c, "count", 1);
        rig_flush(2);
        ck_assert_int_eq(client_last_reply(c).integer, 1);
        ck_assert_int_eq(count(), 1);
        rig_stop();
    }
}

TEST(only_the_next_durable_number_applies_and_it_outlives_the_seat) {
    start_game("persistent: true");
    client *c = client_join("ann");
    SEND_DURABLE(c, "count", 1);
    SEND_DURABLE(c, "count", 2);
    SEND_DURABLE(c, "count", 4);
    rig_flush(1);
    ck_assert_int_eq(client_last_reply(c).outcome, OUTCOME(OUT_OF_ORDER));
    client_leave(c);
    rig_run(1500);
    ck_assert(rig.redis.asleep);
    c = client_join("ann");
    ck_assert_uint_eq(c->state->joined->last_durable, 2);
    SEND_DURABLE(c, "count", 1);
    rig_flush(2);
    ck_assert_int_eq(client_last_reply(c).integer, 1);
    ck_assert_int_eq(count(), 2);
    rig_stop();
}

TEST(durable_commands_past_the_window_are_busy) {
    start_game("");
    client *c = client_join("ann");
    for (uint64_t sequence = 1; sequence <= RW_DURABLE_WINDOW + 1; sequence++)
        SEND_DURABLE(c, "count", sequence);
    rig_flush(2);
    ck_assert_int_eq(c->replies.items[0].outcome, OUTCOME(BUSY));
    ck_assert_int_eq(client_last_reply(c).integer, RW_DURABLE_WINDOW);
    ck_assert_int_eq(count(), RW_DURABLE_WINDOW);
    rig_stop();
}

TEST(wrong_commands_are_rejected_and_a_repeated_one_runs_once) {
    start_game("spectators: 1");
    client *host = client_join("ann");
    client *c = client_join("bob");
    SEND(c, "unheard of");
    SEND(c, "count");
    SEND(c, "lock");
    SEND(c, "every");
    SEND(c, "every", INT(0));
    SEND(c, "every", TEXT("soon"));
    SEND(c, "every", INT(1), INT(1));
    SEND(host, "fire");
    host->commands--;
    SEND(host, "fire");
    rig_flush(3);
    ck_assert_uint_eq(c->replies.count, 7);
    RW_EACH (reply, c->replies)
        ck_assert_int_eq(reply->outcome, OUTCOME(REJECTED));
    ck_assert_int_eq(rig_value(rig_object("board"), "signals").integer, 1);
    rig_stop();
}

TEST(two_join_a_two_seat_room_together_and_a_third_does_not) {
    start_game("seats: 2, spectators: 1");
    client *c[] = {client_new("ann"), client_new("bob"), client_new("cy"), client_new("di")};
    c[3]->attach.spectator = true;
    for (int i = 0; i < 4; i++)
        client_attach(c[i]);
    rig_flush(1);
    ck_assert(c[0]->state->synced && c[1]->state->synced && c[3]->state->synced);
    ck_assert_int_eq(c[2]->error, ERROR_CODE(ROOM_FULL));
    rig_stop();
}

TEST(teams_fill_evenly_and_a_full_one_refuses) {
    start_game("seats: 4, teams: [red, blue]");
    const client *first = client_join("ann");
    client_join("bob");
    client_join("cy");
    ck_assert_uint_eq(player_in(first, 2)->team, 2);
    ck_assert_uint_eq(player_in(first, 3)->team, 1);
    client *c = client_new("di");
    c->attach.team = "red";
    ck_assert_int_eq(client_enter(c), ERROR_CODE(ROOM_FULL));
    c->attach.team = "green";
    ck_assert_int_eq(client_enter(c), ERROR_CODE(INVALID));
    c->attach.team = "blue";
    ck_assert_int_eq(client_enter(c), 0);
    rig_stop();
}

static client *new_socket_of_ann(void) {
    client *c = client_new("ann");
    c->attach.stamp_us = rw_port_utc_us(&rig.fake->port);
    return c;
}

TEST(a_player_resumes_after_utc_has_stepped_back) {
    start_game("");
    client *old = new_socket_of_ann();
    ck_assert_int_eq(client_enter(old), 0);
    client_drop(old);
    rig.fake->port.utc_offset_us -= 5 * RW_SECOND;
    client *c = new_socket_of_ann();
    c->attach.seat = old->seat;
    ck_assert_int_eq(client_enter(c), 0);
    ck_assert_uint_eq(c->seat, old->seat);
    rig_stop();
}

TEST(a_resume_wins_the_seat_and_the_old_sockets_close_changes_nothing) {
    start_game("seat_grace: 200ms");
    client *old = client_join("ann");
    uint64_t entity = client_entity(old)->id;
    client *c = client_new("ann");
    c->attach.seat = old->seat;
    ck_assert_int_eq(client_enter(c), 0);
    ck_assert_int_eq(old->left, LEFT(REPLACED));
    client_drop(old);
    client_leave(old);
    ck_assert_int_eq(client_enter(old), ERROR_CODE(FORBIDDEN));
    rig_run(500);
    ck_assert_uint_eq(client_entity(c)->id, entity);
    ck_assert_int_eq(player_in(c, 1)->presence, RW_CLIENT__PRESENCE__PRESENCE_CONNECTED);
    rig_stop();
}

TEST(a_plain_command_does_not_run_again_in_a_new_seat) {
    rig_start("{format: 1, name: test, prefabs: {tally: {properties: {n: int}}}, rooms: {r: {"
              "seat_grace: 200ms, objects: [{name: tally, prefab: tally}],"
              "commands: {add: {do: [add: {tally.n: 1}]}}}}}",
              NULL);
    client_join("bob");
    client *c = client_join("ann");
    client_command(c, "add", 0, &(rw_value){0});
    client_drop(c);
    rig_run(500);
    c->attach.commands_sent = c->commands--;
    client_rejoin(c);
    client_command(c, "add", 0, &(rw_value){0});
    rig_flush(1);
    ck_assert_int_eq(client_last_reply(c).outcome, OUTCOME(UNKNOWN));
    client_command(c, "add", 0, &(rw_value){0});
    rig_flush(1);
    ck_assert_int_eq(rig_value(rig_object("tally"), "n").integer, 2);
    rig_stop();
}

TEST(a_wrong_resume_neither_takes_the_seat_nor_prolongs_it) {
    start_game("seat_grace: 500ms");
    client *real = client_join("ann");
    const client *other = client_join("bob");
    client *wrong = client_new("ann");
    wrong->attach.seat = real->seat + 1;
    client_drop(real);
    ck_assert_int_eq(client_enter(wrong), ERROR_CODE(NO_SEAT));
    client *back = client_new("ann");
    back->attach.seat = real->seat;
    ck_assert_int_eq(client_enter(back), 0);

    client_drop(back);
    rig_flush(9);
    ck_assert_int_eq(client_enter(wrong), ERROR_CODE(NO_SEAT));
    ck_assert_int_eq(player_in(other, 1)->presence, RW_CLIENT__PRESENCE__PRESENCE_AWAY);
    rig_flush(1);
    ck_assert_uint_eq(other->state->player_count, 1);
    ck_assert_int_eq(client_enter(back), ERROR_CODE(NO_SEAT));
    rig_stop();
}

TEST(a_locked_room_refuses_newcomers_and_a_kicked_player_is_told) {
    start_game("");
    client *host = client_join("ann");
    const client *other = client_join("bob");
    SEND(host, "lock");
    SEND(host, "kick", INT(2));
    SEND(host, "kick", INT(INT64_MIN));
    ck_assert_int_eq(client_enter(client_new("bob")), ERROR_CODE(ROOM_LOCKED));
    ck_assert_int_eq(other->left, LEFT(KICKED));
    ck_assert(host->state->locked);
    ck_assert_uint_eq(host->state->player_count, 1);
    rig_stop();
}

TEST(a_farewell_that_the_bus_refuses_is_sent_again) {
    start_game("");
    client *host = client_join("ann");
    const client *other = client_join("bob");
    SEND(host, "kick", INT(2));
    rig.fake->full = true;
    rig_flush(2);
    rig.fake->full = false;
    rig_flush(1);
    ck_assert_int_eq(other->left, LEFT(KICKED));
    ck_assert_uint_eq(host->state->tick, rig_scene()->tick);
    ck_assert_uint_eq(rig_hosted()->room->players.farewells.count, 0);
    rig_stop();
}

TEST(a_result_is_told_only_once_it_is_saved_and_then_the_room_closes) {
    start_game("persistent: true");
    client *c = client_join("ann");
    rig.held = &rw_script_room_checkpoint;
    SEND(c, "finish");
    ck_assert_int_eq(client_enter(client_new("bob")), ERROR_CODE(NO_ROOM));
    rig_flush(5);
    ck_assert_int_eq(c->left, 0);
    rig.held = NULL;
    rig_run(200);
    ck_assert_int_eq(c->left, LEFT(FINISHED));
    ck_assert(!rig.redis.exists && !rig_hosted());
    rig_stop();
}

TEST(a_stream_of_durable_commands_cannot_keep_a_finished_room_open) {
    start_game("");
    client *c = client_join("ann");
    SEND_DURABLE(c, "count", 1);
    SEND(c, "finish");
    for (uint64_t sequence = 2; sequence < 20 && !c->left; sequence++) {
        SEND_DURABLE(c, "count", sequence);
        rig_run(50);
    }
    ck_assert_int_eq(c->left, LEFT(FINISHED));
    ck_assert_uint_eq(c->replies.count, c->commands);
    rig_stop();
}

TEST(seats_that_nobody_comes_back_to_expire_after_a_takeover) {
    start_game("seat_grace: 1s");
    client_join("ann");
    rig_restart(0);
    rig_run(3900);
    ck_assert_uint_eq(rig_hosted()->room->players.seated.count, 1);
    rig_run(1300);
    ck_assert(!rig.redis.exists);
    rig_stop();
}
