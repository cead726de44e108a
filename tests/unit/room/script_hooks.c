/* When each hook runs, and what it is given. */
#include "script_rig.h"

TEST(a_room_without_scripts_has_no_lua_state) {
    start_game("");
    client_join("ann");
    rig_flush(2);
    ck_assert_ptr_null(rig_scene()->scripting);
    rig_stop();
}

TEST(start_follows_the_actions_and_neither_it_nor_join_repeats_after_a_takeover) {
    client *c = script_start_with(script_bundle("", ""));
    ASSERT_PRINTED("start 3; setup; hero in ann red; join ann hero 1; ");
    script_restart(c);
    script_play(c, "draw");
    ASSERT_PRINTED("");
    script_stop();
}

TEST(admit_refuses_a_newcomer_or_chooses_their_team) {
    script_start();
    ck_assert_int_eq(client_enter(client_new("banned")), ERROR_CODE(FORBIDDEN));
    ck_assert_int_eq(client_enter(client_new("unwanted")), ERROR_CODE(FORBIDDEN));
    ck_assert_uint_eq(script_logged("script_error"), 0);
    ck_assert_int_eq(client_enter(client_new("lost")), ERROR_CODE(FORBIDDEN));
    ck_assert_uint_eq(script_logged("unknown team"), 1);
    ck_assert_uint_eq(client_entity(client_join("loyal"))->team, 1);
    ck_assert_uint_eq(client_entity(client_join("known"))->owner, 3);
    ck_assert_uint_eq(rig_hosted()->room->players.by_number.count, 3);
    script_stop();
}

TEST(admit_hears_of_a_spectator_and_join_and_leave_do_not) {
    script_start();
    client *c = client_new("curious");
    c->attach.spectator = true;
    c->attach.name = "Cat";
    c->attach.team = "blue";
    ck_assert_int_eq(client_enter(c), 0);
    client_leave(c);
    rig_flush(1);
    ASSERT_PRINTED("Cat blue true; ");
    script_stop();
}

TEST(a_lock_that_admit_sets_is_for_those_who_come_later) {
    client *ann = script_start();
    client_join("last");
    ck_assert_int_eq(client_enter(client_new("bob")), ERROR_CODE(ROOM_LOCKED));
    script_play(ann, "unlock");
    client_join("bob");
    script_stop();
}

TEST(leave_has_its_reason_and_comes_before_the_entity_goes) {
    client *ann = script_start(), *bob = client_join("bob");
    script_printed();
    script_play(ann, "kick");
    ASSERT_PRINTED("kicked true; leave bob kicked blue hero false 1; hero out bob; ");
    ck_assert_int_eq(bob->left, LEFT(KICKED));
    client_leave(client_join("cy"));
    client_drop(client_join("di"));
    rig_run(1200);
    ck_assert_uint_eq(script_logged("leave cy asked blue hero"), 1);
    ck_assert_uint_eq(script_logged("leave di lost blue hero"), 1);
    script_stop();
}

TEST(the_rooms_tick_follows_the_prefabs) {
    script_play(script_start(), "tick");
    rig_flush(1);
    ASSERT_PRINTED("tick 0.05 0.05; tick 0.05 0.1; ");
    script_stop();
}

TEST(a_command_gets_its_arguments_by_name_and_no_id_passes_for_a_player) {
    client *c = script_start();
    const rw_value items[] = {RW_ENTITY_VALUE(1), TEXT("two")};
    SEND(c, "echo", INT(4), {RW_TYPE_VEC3, .vec3 = {1, 2, 3}}, {RW_TYPE_ENTITY, .entity = 1},
         {RW_TYPE_LIST, .list = {items, 2}});
    rig_flush(1);
    ASSERT_PRINTED("4 3.0 nil false two ann nil; ");
    ck_assert_int_eq(client_last_reply(c).integer, 5);
    script_stop();
}

TEST(a_handler_runs_between_require_and_the_other_actions) {
    client *c = script_start();
    for (int64_t n = 0; n <= 3; n++)
        SEND(c, "both", INT(n));
    rig_flush(1);
    ck_assert(client_heard(c, "too low") && client_heard(c, "not two"));
    ck_assert_int_eq(c->replies.items[1].outcome, OUTCOME(DONE));
    ck_assert_int_eq(c->replies.items[1].integer, 0);
    ck_assert_int_eq(c->replies.items[3].integer, 1);
    ck_assert_int_eq(script_board("count"), 2);
    script_stop();
}

TEST(an_input_hears_its_cause_and_may_stop_its_actions) {
    script_play(script_start(), "emit");
    rig_flush(2);
    ASSERT_PRINTED("talker activate -; in 0 5 talker hero 8.0; in 5 6 talker hero 8.0; ");
    ck_assert_int_eq(rig_value(rig_object("ear"), "last").integer, 6);
    script_stop();
}

TEST(a_shot_is_heard_of_in_order_while_both_can_still_be_read) {
    script_play(script_start(), "shoot");
    rig_flush(4);
    ASSERT_PRINTED("fired; talker activate -; arrow activate -; arrow hit talker; "
                   "talker damaged 4 hero; talker died hero; talker release false; "
                   "arrow release false; ");
    script_stop();
}

TEST(a_chaser_hears_that_it_has_arrived) {
    script_play(script_start(), "walk");
    rig_flush(3);
    ASSERT_PRINTED("talker activate -; talker arrived -; ");
    script_stop();
}

TEST(a_spawner_and_a_zone_hear_of_the_other_entity) {
    client *c = script_start();
    script_play(c, "nest");
    rig_flush(5);
    script_play(c, "move_rock");
    ASSERT_PRINTED("trap activate -; nest activate -; nest spawned rock; trap entered rock; "
                   "trap exited rock; ");
    script_stop();
}

static void reload(client *c, rw_bytes bundle) {
    rig_publish(bundle, false);
    rig_run(55);
    client_rejoin(c);
}

TEST(migrate_reads_the_old_room_with_what_did_not_survive_and_runs_before_setup) {
    client *c =
        script_start_with(script_bundle("  rare:", "  relic: {properties: {mass: int}}\n  rare:"));
    script_play(c, "relics");
    script_printed();
    reload(c, script_bundle("version: 7", "version: 8"));
    ASSERT_PRINTED("from 7 board 3 42 true nil 0; 1 1.0 1.0 ann nil; 2 2.0 1.0 ann nil; setup; ");
    ck_assert_int_eq(rig_scene()->pack->version, 8);
    script_stop();
}

TEST(an_error_in_migrate_keeps_the_old_version_and_names_its_place) {
    client *c = script_start();
    script_play(c, "stay");
    reload(c, script_bundle("version: 7", "version: 8"));
    ck_assert_int_eq(rig_scene()->pack->version, 7);
    ck_assert_ptr_nonnull(strstr(rig_hosted()->reload_error, "scripts/rules.lua:40: not now"));
    script_stop();
}
