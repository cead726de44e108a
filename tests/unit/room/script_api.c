/* What scripts may call. Most of the assertions are in script_pack/scripts/cases/. */
#include "script_rig.h"

#include "links/outbox_entry.h"
#include "mail.h"

#include <inttypes.h>

static void play_alone(const char *name) {
    script_play(script_start(), name);
    script_stop();
}

TEST(a_script_reads_and_writes_each_type_of_property) {
    play_alone("values");
}

TEST(a_wrong_value_or_field_is_an_error_that_names_it) {
    play_alone("wrong_values");
}

TEST(a_script_spawns_with_fields_and_a_wrong_one_spawns_nothing) {
    play_alone("spawning");
}

TEST(an_entitys_methods_reach_its_behaviours) {
    play_alone("methods");
}

TEST(a_script_knows_its_rooms_name_and_time) {
    play_alone("facts");
}

TEST(a_released_entity_does_nothing_even_once_its_slot_is_reused) {
    client *c = script_start();
    script_play(c, "release");
    script_play(c, "released");
    script_stop();
}

TEST(queries_filter_and_come_in_order) {
    client *c = script_start();
    script_play(c, "queries");
    script_play(c, "rays");
    script_stop();
}

TEST(a_script_finds_the_terrain) {
    script_play(script_start_with(script_bundle("events:", "terrain: {seed: 1}\nevents:")),
                "terrain");
    script_stop();
}

TEST(a_script_sees_players_but_not_spectators) {
    client *ann = script_start(), *bob = client_join("bob"), *eve = client_new("eve");
    eve->attach.spectator = true;
    ck_assert_int_eq(client_enter(eve), 0);
    client_drop(bob);
    script_play(ann, "players");
    ck_assert_int_eq(client_last_reply(ann).integer, 2);
    script_stop();
}

TEST(a_player_with_no_seat_is_remembered_while_they_own_an_entity) {
    client *c = script_start();
    script_play(c, "remember");
    script_restart(c);
    script_play(c, "remembered");
    script_play(c, "forgotten");
    script_stop();
}

TEST(a_job_outlives_its_forgotten_player) {
    client *c = script_start();
    script_play(c, "errand");
    script_restart(c);
    script_play(c, "forgotten");
    script_printed();
    rig_run(5000);
    ASSERT_PRINTED("note 1 hi nil nil; ");
    script_stop();
}

TEST(a_scripts_event_goes_to_everyone_or_to_one) {
    client *ann = script_start(), *bob = client_join("bob");
    script_play(ann, "events");
    ck_assert_uint_eq(ann->events.count, 2);
    ck_assert_int_eq(ann->events.items[0] + ann->events.items[1], 3);
    ck_assert_uint_eq(bob->events.count, 1);
    ck_assert_int_eq(bob->events.items[0], 1);
    script_stop();
}

TEST(a_script_asks_for_a_checkpoint) {
    client *c = script_start();
    int64_t writes = rig.redis.writes;
    script_play(c, "draw");
    ck_assert_int_eq(rig.redis.writes, writes);
    script_play(c, "commit");
    ck_assert_int_eq(rig.redis.writes, writes + 1);
    script_stop();
}

TEST(a_finish_waits_for_its_hook_and_no_hook_runs_after_it) {
    client *c = script_start();
    script_play(c, "finish");
    ck_assert_int_eq(script_board("count"), 1);
    ck_assert_int_eq(rig_hosted()->room->players.result.integer, 7);
    rig_run(300);
    ck_assert_int_eq(c->left, LEFT(FINISHED));
    ASSERT_PRINTED("");
    script_stop();
}

TEST(a_script_schedules_moves_and_cancels_jobs) {
    script_play(script_start(), "schedule");
    rig_run(700);
    ASSERT_PRINTED(
        "note 1 hi nil ann; note 2 ho beat nil; note 3 hi far nil; note 2 ho beat nil; ");
    script_stop();
}

TEST(a_webhooks_body_is_json_with_its_keys_in_order) {
    client *c = script_start();
    rig.held = &rw_script_room_checkpoint;
    script_play(c, "webhook");
    ck_assert_int_eq(script_try(c, "large_webhook").outcome, OUTCOME(REJECTED));
    ck_assert_uint_eq(script_logged("more than 262144 bytes"), 1);
    ck_assert_uint_eq(rig_scene()->outbox.count, 1);
    rw_buffer wanted = {0};
    rw_buffer_format(&wanted,
                     "{\"a\":\"é\\\"\\\\\\u000a\",\"at\":[1,2,3.5],\"by\":\"ann\",\"empty\":{},"
                     "\"on\":\"%" PRIu64 "\",\"z\":[1,0.1,true]}",
                     rig_object("board")->id);
    ck_assert_str_eq((char *)rig_scene()->outbox.oldest->stored.body.data, (char *)wanted.data);
    rw_buffer_free(&wanted);
    script_stop();
}

TEST(a_scripts_message_reaches_a_server_command_with_its_senders_name) {
    client *c = script_start();
    rig.silent[RW_SERVICE_ROOM] = true;
    script_play(c, "send");
    rig_flush(2);
    RwBus__RoomRequest request = *mail_asked();
    ck_assert_str_eq(request.create->kind, "r");
    mail_post(request);
    rig_flush(1);
    ASSERT_PRINTED("gift 5 #010203ff 2.0 nil a; ");
    script_stop();
}
