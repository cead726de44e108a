/* Errors, rejections and budgets, and that scripts keep a room a function of its checkpoint. */
#include "script_rig.h"

#include "mail.h"

static void expect_error(client *c, const char *name, const char *part) {
    ck_assert_int_eq(script_try(c, name).outcome, OUTCOME(REJECTED));
    ck_assert_msg(script_logged(part) == 1, "%s did not log: %s", name, part);
    script_play(c, "draw");
}

TEST(a_script_error_is_logged_with_its_place_and_hidden_from_players) {
    client *c = script_start();
    expect_error(c, "fail",
                 "\"file\":\"scripts/cases/limits.lua\",\"line\":6,\"hook\":\"commands.play\","
                 "\"reason\":\"a secret\"");
    ck_assert(client_heard(c, "script failed") && !client_heard(c, "secret"));
    ck_assert_int_eq(script_board("count"), 5);
    ck_assert_uint_eq(rig.host->env.counts.script_errors, 1);
    script_stop();
}

TEST(a_rejection_passes_pcall_and_puts_random_numbers_back) {
    client *c = script_start();
    uint64_t random = rig_scene()->world.random;
    ck_assert_int_eq(script_try(c, "reject").outcome, OUTCOME(REJECTED));
    ck_assert(client_heard(c, "not today"));
    ck_assert_uint_eq(rig_scene()->world.random, random);
    ck_assert_uint_eq(script_logged("script_error"), 0);
    script_play(c, "draw");
    ck_assert_uint_ne(rig_scene()->world.random, random);
    script_stop();
}

TEST(each_mistake_ends_its_own_hook_alone) {
    client *c = script_start();
    expect_error(c, "reject_late", "room.reject came after a change");
    expect_error(c, "keep", "keep state in a property");
    expect_error(c, "bad_reply", "the reply is a table, so it must be a list");
    expect_error(c, "spin", "budget of 400000 instructions");
    expect_error(c, "hoard", "2 MiB of memory");
    script_stop();
}

static client *start_on(const char *terrain_and_events) {
    return script_start_with(script_bundle("events:", terrain_and_events));
}

TEST(rays_and_heights_are_within_the_budget_on_plain_terrain) {
    client *c = start_on("terrain: {seed: 1}\nevents:");
    script_play(c, "many_rays");
    script_play(c, "many_heights");
    ck_assert_uint_eq(script_logged("script_error"), 0);
    script_stop();
}

TEST(a_ray_costs_more_over_finer_cells) {
    client *c = start_on("terrain: {cell_size: 0.0625}\nevents:");
    expect_error(c, "many_rays", "budget of 400000 instructions");
    script_stop();
}

TEST(rays_and_heights_cost_more_with_more_octaves) {
    client *c = start_on("terrain: {octaves: 16, ridges: 0.5, warp: 9}\nevents:");
    expect_error(c, "many_rays", "budget of 400000 instructions");
    ck_assert_int_eq(script_try(c, "many_heights").outcome, OUTCOME(REJECTED));
    ck_assert_uint_eq(script_logged("budget of 400000 instructions"), 2);
    script_stop();
}

TEST(the_events_of_a_flush_are_limited) {
    client *c =
        script_start_with(script_bundle("hook_instructions: 400000", "hook_instructions: 5000000"));
    expect_error(c, "flood", "at most 1 MiB");
    ck_assert_uint_eq(c->events.count, 69);
    script_stop();
}

TEST(commands_past_a_flushs_budget_are_rejected_and_logged_once) {
    client *c = script_start();
    for (int i = 0; i < 5; i++)
        SEND(c, "play", TEXT("work"));
    rig_flush(1);
    ck_assert_int_eq(c->replies.items[2].outcome, OUTCOME(DONE));
    ck_assert_int_eq(c->replies.items[3].outcome, OUTCOME(REJECTED));
    ck_assert(client_heard(c, "too busy"));
    ck_assert_uint_eq(script_logged("lua.flush_instructions"), 1);
    script_play(c, "work");
    script_stop();
}

TEST(jobs_past_the_budget_wait_in_order_even_across_a_takeover_and_starve_no_tick) {
    client *c = script_start();
    script_play(c, "heavy_jobs");
    int64_t ticks = script_board("ticks");
    rig_flush(2);
    ck_assert_int_eq(script_board("count"), 4);
    ck_assert_int_eq(script_board("ticks"), ticks + 2);
    script_restart(c);
    rig_flush(4);
    ck_assert_int_eq(script_board("count"), 10);
    ck_assert_uint_eq(script_logged("script_error"), 0);
    script_stop();
}

TEST(a_message_that_finds_the_budget_spent_is_left_with_its_sender) {
    client *c = script_start();
    rig.silent[RW_SERVICE_ROOM] = true;
    script_play(c, "send");
    rig_flush(2);
    RwBus__RoomRequest request = *mail_asked();
    for (int i = 0; i < 3; i++)
        SEND(c, "play", TEXT("work"));
    mail_post(request);
    rig_flush(3);
    ASSERT_PRINTED("");
    mail_post(request);
    rig_flush(1);
    ck_assert_uint_eq(script_logged("gift 5"), 1);
    script_stop();
}

TEST(what_happens_once_and_the_rooms_tick_outlast_the_budget) {
    client *ann = script_start(), *bob = client_join("bob");
    script_play(ann, "crowd");
    int64_t ticks = script_board("ticks");
    for (int i = 0; i < 3; i++)
        SEND(ann, "play", TEXT("work"));
    client_leave(bob);
    rig_flush(2);
    ck_assert_uint_eq(script_logged("lua.flush_instructions"), 3);
    ck_assert_uint_eq(script_logged("leave bob") + script_logged("hero out bob"), 2);
    ck_assert_int_eq(script_board("ticks"), ticks + 2);
    script_stop();
}

TEST(an_endless_tick_or_repeating_job_rests_for_a_second_even_across_a_takeover) {
    client *c = script_start();
    script_play(c, "stuck");
    rig_run(300);
    script_restart(c);
    int64_t ticks = script_board("ticks");
    rig_flush(4);
    ck_assert_int_eq(script_board("ticks"), ticks + 4);
    ck_assert_uint_eq(script_logged("\"script_error\""), 2);
    rig_run(700);
    ck_assert_uint_eq(script_logged("\"hook\":\"tick\""), 2);
    ck_assert_uint_eq(script_logged("\"hook\":\"jobs.spin\""), 2);
    script_stop();
}

TEST(a_chain_of_hooks_ends_with_the_flushs_budget) {
    client *c = script_start();
    script_play(c, "weed");
    uint64_t spawns = rig.host->env.counts.spawns;
    ck_assert_uint_gt(spawns, 100);
    ck_assert_uint_eq(script_logged("\"file\":\"scripts/weed.lua\",\"line\":2"), 1);
    script_play(c, "draw");
    ck_assert_uint_eq(rig.host->env.counts.spawns, spawns);
    script_stop();
}

TEST(a_room_logs_twenty_of_each_record_in_ten_seconds_and_counts_every_error) {
    client *c = script_start();
    rig_stall(10000);
    rig_flush(2);
    script_play(c, "chatter");
    ck_assert_uint_eq(script_logged("\"file\":\"scripts/cases/limits.lua\",\"line\":46,"), 20);
    for (int i = 0; i < 25; i++)
        script_try(c, "fail");
    ck_assert_uint_eq(script_logged("script_error"), 20);
    ck_assert_uint_eq(rig.host->env.counts.script_errors, 25);
    rig_stall(10000);
    rig_flush(2);
    script_try(c, "fail");
    ck_assert_uint_eq(script_logged("\"script_error\""), 21);
    script_stop();
}

static int64_t wander(int restarts) {
    client *c = script_start();
    script_play(c, "wander");
    for (int i = 0; i < restarts; i++) {
        rig_run(350);
        script_restart(c);
    }
    rig_run(2500);
    ck_assert_ptr_null(rw_jobs_named(rig_scene(), "wander"));
    int64_t digest = script_board("count");
    script_stop();
    return digest;
}

TEST(random_numbers_and_the_order_of_pairs_are_the_same_across_takeovers) {
    int64_t undisturbed = wander(0);
    ck_assert_int_ne(undisturbed, 0);
    ck_assert_int_eq(wander(3), undisturbed);
}
