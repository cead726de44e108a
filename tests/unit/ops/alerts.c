#include "fixture.h"

#define POOL ",'game':'g','prefab':'slime','in_use':20,'room_quota':20,'at_quota':"

TEST(scaling_down_restarting_and_stopping_raise_nothing) {
    start();
    launch("room2");
    pass(10);
    stop("room2");
    stop("terrain-gen");
    stop("timer");
    pass(5);
    expect_alerts("", "");
    launch("timer2");
    pass(60);
    expect_alerts("", "");
    const char *rest[] = {"gateway", "timer2", "spawn-pool", "event-router"};
    for (size_t i = 0; i < 4; i++)
        stop(rest[i]);
    say("room", "stopping", "");
    say("room", "timer_unavailable", "");
    pass(20);
    expect_alerts("", "");
}

TEST(a_process_whose_last_records_were_lost_still_stopped_cleanly) {
    start();
    crash("terrain-gen");
    say("room", "peer_draining", ",'peer':'terrain-gen'");
    pass(30);
    expect("services/terrain-gen/processes/0/state", "'stopped'");
    expect_alerts("", "");
}

TEST(a_dead_timer_is_named_until_another_starts) {
    start();
    crash("timer");
    pass(10);
    expect_alerts("", "");
    pass(5);
    expect_alerts("no_timer ", "The last timer, timer, died or froze");
    launch("timer2");
    expect_alerts("", "");
    expect("services/timer/instances", "2");
    expect("services/timer/running", "1");
}

TEST(a_peer_that_left_is_missed_at_once_and_may_thaw) {
    start();
    now_ms += 3000;
    say("room", "peer_left", ",'peer':'timer'");
    expect_alerts("no_timer ", "died or froze");
    pass(5);
    expect_alerts("", "");
}

TEST(a_timer_that_runs_but_is_not_heard_is_named) {
    start();
    room_summary = ",'degraded':true,'rooms':1";
    pass(5);
    expect_alerts("", "");
    pass(10);
    expect_alerts("no_timer ", "hear nothing");
    say("room", "timer_available", "");
    expect_alerts("", "");
}

TEST(no_worker_is_a_fault_once_chunks_are_wanted) {
    start();
    stop("terrain-gen");
    room_summary = ",'chunks_pending':9,'workers':0";
    pass(5);
    expect_alerts("no_terrain_worker ", "was stopped. Players are waiting");
    launch("terrain-gen2");
    expect_alerts("", "");
}

TEST(a_service_that_never_wrote_is_missed_only_if_the_log_is_whole) {
    digest = rw_digest_create();
    launch("gateway");
    launch("room");
    launch("spawn-pool");
    pass(15);
    expect_alerts("service_down no_timer ", "No event-router has been heard from");
    say("room", "process_summary", ",'period_ms':5000,'members':6");
    expect_alerts("", "");
}

TEST(silence_means_nothing_in_a_log_without_summaries) {
    digest = rw_digest_create();
    launch("timer");
    launch("room");
    now_ms += 600000;
    say("room", "peer_gap", "");
    expect_alerts("", "");
}

TEST(an_outage_of_redis_hides_what_follows_from_it) {
    start();
    say("room", "summary", ",'checkpoint_age_ms':40000,'checkpoints_failed':0");
    expect_alerts("", "");
    say("room", "summary", ",'checkpoint_age_ms':40000,'checkpoints_failed':3");
    expect_alerts("checkpoints_old ", "40 s");
    say("room", "redis_unavailable", ",'address':'redis:6379','reason':'refused'");
    expect_alerts("redis_down ", "1 of 6 processes cannot reach Redis at redis:6379 (refused)");
    say("room", "redis_available", "");
    pass(5);
    expect_alerts("", "");
}

TEST(a_full_redis_is_told_from_other_refusals) {
    start();
    say("room", "redis_refused", ",'reason':'ERR wrong type'");
    expect_alerts("", "");
    say("room", "redis_refused", ",'reason':'OOM command not allowed'");
    expect_alerts("redis_full ", "maxmemory");
    pass(15);
    expect_alerts("", "");
}

TEST(a_pool_at_its_quota_is_summed_over_processes) {
    start();
    launch("room2");
    say("room", "pool_load", POOL "true");
    say("room2", "pool_load", POOL "false");
    expect_alerts("pool_at_quota ",
                  "slime in the game g are refused: 40 are in use, its room_quota");
    say("room", "pool_load", POOL "false");
    expect_alerts("", "");
    pass(10);
    expect("pools", "[]");
}

TEST(a_failing_script_is_named_with_its_line_until_it_is_quiet_or_replaced) {
    const char *error = ",'room':'g/a','file':'a.lua','line':12,'hook':'on_join','reason':'nil'";
    start();
    say("room", "script_error", error);
    pass(60);
    expect_alerts("script_failing ", "a.lua:12, in on_join, in the room g/a: nil");
    pass(5);
    expect_alerts("", "");
    say("room", "script_error", error);
    now_ms++;
    say("room", "room_reloaded", ",'room':'g/a'");
    expect_alerts("", "");
}

TEST(a_quarantine_stands_until_it_is_ended) {
    start();
    say("room", "room_quarantined", ",'room':'g/a','reason':'damaged'");
    say("room", "room_quarantined", ",'room':'g/b','reason':'damaged'");
    pass(600);
    say("gateway", "admin_order", ",'room':'g/a','order':'unquarantine','status':503");
    expect_alerts("room_quarantined ", "g/a: damaged. The same goes for 1 more room.");
    say("gateway", "admin_order", ",'room':'g/a','order':'delete','status':200");
    say("room", "room_opened", ",'room':'g/b'");
    expect_alerts("", "");
}

TEST(a_failed_update_stands_until_the_next) {
    start();
    say("room", "reload_failed", ",'room':'g/a','reason':'no migration'");
    say("room", "room_load", ",'room':'g/a'");
    expect_alerts("reload_failed ", "no migration");
    say("room", "room_reloaded", ",'room':'g/a'");
    expect_alerts("", "");
}

TEST(a_stuck_outbox_names_its_webhook) {
    start();
    say("room", "webhook_failed", ",'webhook':'results','reason':'status 500'");
    room_summary = ",'outbox_pending':1,'outbox_age_ms':90000";
    pass(5);
    expect_alerts("outbox_stuck ", "results is failing: status 500");
    room_summary = "";
    pass(5);
    expect_alerts("", "");
}

TEST(lateness_must_last) {
    start();
    room_summary = ",'flush_lateness_us':{'p99':250000},'chunk_latency_us':{'p50':3000000}";
    pass(10);
    expect_alerts("", "");
    pass(5);
    expect_alerts("flushes_late terrain_slow ", "250 ms late");
    room_summary = "";
    pass(15);
    expect_alerts("", "");
}

TEST(a_process_at_capacity_is_named_until_it_has_time_again) {
    start();
    launch("room2");
    pass(10);
    say("room2", "process_summary", ",'period_ms':5000,'at_capacity':true");
    expect_alerts("at_capacity ", "room service is at capacity in 1 of its 2 processes");
    pass(5);
    expect_alerts("", "");
}

TEST(three_deaths_are_a_crash_loop) {
    const char *rooms[] = {"room", "room2", "room3", "room4"};
    start();
    for (size_t i = 0; i < 3; i++) {
        expect_alerts("", "");
        crash(rooms[i]);
        launch(rooms[i + 1]);
        pass(15);
    }
    expect_alerts("process_crashing ", "3 of its processes");
    pass(120);
    expect_alerts("", "");
}
