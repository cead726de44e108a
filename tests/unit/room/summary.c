#include "script_rig.h"

#include "store/scripts.h"

#include <stdio.h>

static void summarise(void) {
    rw_room_core.summary(rig.host);
}

TEST(a_summary_shows_a_pool_at_its_quota_until_nothing_is_refused) {
    script_start();
    for (int i = 0; i < 3; i++)
        rw_pools_place(rig_scene(), &(rw_placement){.prefab = rig_prefab("rare")}, 0, 0);
    rig_flush(2);
    summarise();
    ck_assert_uint_eq(script_logged("\"prefab\":\"rare\",\"rooms\":1,\"in_use\":1,\"granted\":1,"
                                    "\"waiting\":0,\"refused\":2,\"room_quota\":1,"
                                    "\"game_quota\":0,\"at_quota\":true"),
                      1);
    summarise();
    ck_assert_uint_eq(script_logged("\"pools_at_quota\":1"), 1);
    ck_assert_uint_eq(script_logged("\"pools_at_quota\":0"), 1);
    script_stop();
}

TEST(a_summary_counts_a_rooms_script_errors_since_the_last) {
    client *c = script_start();
    script_try(c, "fail");
    summarise();
    summarise();
    ck_assert_uint_eq(script_logged("\"outbox_age_ms\":0,\"script_errors\":1}"), 1);
    ck_assert_uint_eq(script_logged("\"outbox_age_ms\":0,\"script_errors\":0}"), 1);
    script_stop();
}

TEST(checkpoint_age_grows_while_writes_fail_and_ends_with_one_that_is_saved) {
    script_start();
    rig_scene()->urgent = true;
    rig_flush(1);
    rig.failing = &rw_script_room_checkpoint;
    rig_scene()->urgent = true;
    rig_flush(1);
    int64_t changed_us = rig_hosted()->write_started_us;
    rig_run(3000);
    summarise();
    char age[64];
    int64_t age_ms = (rig.host->env.port->now_us - changed_us) / RW_MS;
    snprintf(age, sizeof age, "\"checkpoint_age_ms\":%d,", (int)age_ms);
    ck_assert_uint_eq(script_logged(age), 2);
    rig.failing = NULL;
    rig_run(1000);
    rig_scene()->urgent = true;
    rig_flush(1);
    summarise();
    ck_assert_uint_eq(script_logged("\"checkpoint_age_ms\":0,"), 2);
    script_stop();
}
