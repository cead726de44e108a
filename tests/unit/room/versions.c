/* The scripts that keep a game's versions and its packs, on a real Redis. */
#include "store/scripts.h"

#include "support/redis.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REDIS(...) test_redis_run(NULL, __VA_ARGS__)
#define PUBLISH(...) test_redis_run(&rw_script_pack_publish, __VA_ARGS__)
#define CLAIM(room) test_redis_run(&rw_script_room_claim, room " p spec " room " ")

static const char *publish(const char *pack, const char *source) {
    return PUBLISH("g %s bytes 1 %s  ", pack, source);
}

/* In the room's current epoch. */
static void save(const char *room, const char *pack, const char *reload_error) {
    long epoch = strtol(REDIS("HGET rw:room:%s epoch", room), NULL, 10);
    ck_assert_str_eq(test_redis_run(&rw_script_room_checkpoint,
                                    "%s %ld 1 run %s state {\"kind\":\"k\"}    %s", room, epoch,
                                    pack, reload_error),
                     "saved");
}

static void start(void) {
    test_redis_start();
    REDIS("HSET rw:members p 1");
    publish("a", "folder");
}

TEST(a_folder_that_is_older_than_a_deploy_does_not_undo_it) {
    start();
    publish("b", "folder");
    publish("c", "deploy");
    ck_assert_str_eq(publish("b", "folder"), "[outdated g c]");
    ck_assert_str_eq(publish("a", "folder"), "[outdated g c]");
    ck_assert_str_eq(PUBLISH("g unseen bytes 0 folder  "), "[outdated g c]");
    for (int i = 0; i < 12; i++)
        PUBLISH("g later%d bytes 1 deploy  ", i);
    ck_assert_str_eq(publish("a", "folder"), "[outdated g later11]");
    ck_assert_str_eq(publish("edited", "folder"), "[published g edited]");
    test_redis_stop();
}

TEST(a_folder_may_go_back_and_forth_while_nothing_is_deployed) {
    start();
    ck_assert_str_eq(publish("a", "folder"), "[unchanged g a]");
    publish("b", "watch");
    ck_assert_str_eq(publish("a", "folder"), "[published g a]");
    test_redis_stop();
}

TEST(an_old_folder_stands_in_for_a_deployed_pack_that_redis_has_lost) {
    start();
    publish("b", "deploy");
    REDIS("DEL rw:pack:b");
    ck_assert_str_eq(PUBLISH("g a bytes 1 folder  none"), "[published g a]");
    test_redis_stop();
}

TEST(a_deploy_replaces_only_the_version_that_it_was_checked_against) {
    start();
    ck_assert_str_eq(PUBLISH("g b bytes 1 deploy  other"), "[conflict g a]");
    ck_assert_str_eq(PUBLISH("g b bytes 1 deploy  none"), "[conflict g a]");
    ck_assert_str_eq(PUBLISH("g b  1 rollback  a"), "[no_pack g a]");
    ck_assert_str_eq(REDIS("EXISTS rw:pack:b"), "0");
    ck_assert_str_eq(PUBLISH("g b bytes 1 deploy  a"), "[published g b]");
    test_redis_stop();
}

TEST(an_upload_becomes_a_pack_only_when_whole_and_lasts_only_if_published) {
    start();
    ck_assert_str_eq(test_redis_run(&rw_script_pack_upload, "b 5 3 lo"), "0");
    for (int copy = 0; copy < 2; copy++)
        ck_assert_str_eq(test_redis_run(&rw_script_pack_upload, "b 5 0 hel"), "3");
    ck_assert_str_eq(PUBLISH("g b  1 deploy  a"), "[no_pack g a]");
    ck_assert_str_eq(test_redis_run(&rw_script_pack_upload, "b 5 3 lo"), "5");
    ck_assert_str_eq(test_redis_run(&rw_script_pack_upload, "b 5 0 hel"), "5");
    ck_assert_str_eq(REDIS("GET rw:pack:b"), "hello");
    ck_assert_str_ne(REDIS("TTL rw:pack:b"), "-1");
    PUBLISH("g b  1 deploy  a");
    ck_assert_str_eq(REDIS("TTL rw:pack:b"), "-1");
    test_redis_stop();
}

TEST(an_upload_puts_back_a_current_pack_that_redis_has_lost) {
    start();
    REDIS("DEL rw:pack:a");
    ck_assert_str_eq(test_redis_run(&rw_script_pack_upload, "a 5 0 bytes"), "5");
    ck_assert_str_eq(PUBLISH("g a  1 deploy  none"), "[unchanged g a]");
    ck_assert_str_eq(test_redis_run(&rw_script_pack_upload, "a 5 0 bytes"), "5");
    ck_assert_str_eq(REDIS("TTL rw:pack:a"), "-1");
    test_redis_stop();
}

TEST(two_deploys_of_one_pack_do_not_conflict) {
    start();
    ck_assert_str_eq(PUBLISH("g b bytes 1 deploy  a"), "[published g b]");
    ck_assert_str_eq(PUBLISH("g b bytes 1 deploy  a"), "[unchanged g b]");
    test_redis_stop();
}

TEST(the_history_names_each_pack_once_and_counts_its_rooms) {
    start();
    CLAIM("g/x");
    save("g/x", "a", "");
    test_redis_set_time(1800000000123);
    PUBLISH("g b bytes 9007199254740992 deploy force ");
    PUBLISH("g a  1 rollback  b");
    ck_assert_str_eq(test_redis_run(&rw_script_pack_versions, "g"),
                     "[[g a 1 rollback 0 1800000000123 5 1 1] "
                     "[g b 9007199254740992 deploy 1 1800000000123 5 0 0]]");
    ck_assert_str_eq(test_redis_run(&rw_script_pack_current, "all"), "[[g a 3]]");
    ck_assert_str_eq(test_redis_run(&rw_script_room_kinds, "g 0"), "[0 [k]]");
    test_redis_stop();
}

TEST(a_pack_is_kept_while_a_checkpoint_or_the_history_names_it) {
    start();
    CLAIM("g/x");
    CLAIM("g/y");
    save("g/x", "a", "");
    save("g/x", "a", "");
    save("g/y", "a", "");
    for (int i = 0; i < 11; i++)
        PUBLISH("g v%d bytes 1 deploy  ", i);
    ck_assert_str_eq(REDIS("LLEN rw:versions:g"), "10");
    ck_assert_str_eq(REDIS("EXISTS rw:pack:v0"), "0");
    save("g/x", "v1", "");
    ck_assert_str_eq(REDIS("EXISTS rw:pack:a"), "1");
    test_redis_run(&rw_script_room_close, "g/y 2 ");
    ck_assert_str_eq(REDIS("EXISTS rw:pack:a"), "0");
    save("g/x", "v10", "");
    ck_assert_str_eq(REDIS("EXISTS rw:pack:v1"), "1");
    ck_assert_str_eq(REDIS("HGETALL rw:pack_rooms"), "[v10 1]");
    test_redis_stop();
}

TEST(a_claim_offers_each_version_until_the_room_has_failed_at_it) {
    start();
    ck_assert_str_eq(CLAIM("g/x"), "[claimed 1 spec g/x a  0  1 0]");
    save("g/x", "a", "");
    publish("b", "deploy");
    ck_assert_str_eq(CLAIM("g/x"), "[claimed 2 spec g/x a state 0 b 2 0]");
    save("g/x", "a", "2:no:luck");
    ck_assert_str_eq(CLAIM("g/x"), "[claimed 3 spec g/x a state 0  2 0]");
    ck_assert(strstr(test_redis_run(&rw_script_admin_rooms, "one g/x"), " no:luck]"));
    PUBLISH("g b bytes 1 deploy force b");
    ck_assert(!strstr(test_redis_run(&rw_script_admin_rooms, "one g/x"), "luck"));
    ck_assert_str_eq(CLAIM("g/x"), "[claimed 4 spec g/x a state 0 b 3 1]");
    save("g/x", "b", "");
    ck_assert_str_eq(REDIS("HEXISTS rw:room:g/x reload_error"), "0");
    test_redis_stop();
}

TEST(a_claim_lists_the_losses_accepted_since_the_version_of_its_room) {
    start();
    CLAIM("g/x");
    save("g/x", "a", "");
    PUBLISH("g b bytes 1 deploy force\ngold\ngems a");
    publish("c", "deploy");
    ck_assert_str_eq(CLAIM("g/x"), "[claimed 2 spec g/x a state 0 c 3 0 gems gold]");
    save("g/x", "c", "");
    publish("d", "deploy");
    ck_assert_str_eq(CLAIM("g/x"), "[claimed 3 spec g/x c state 0 d 4 0]");
    test_redis_stop();
}

static long remembered(const char *command, const char *key) {
    return strtol(REDIS("%s rw:%s:g", command, key), NULL, 10);
}

TEST(a_history_holds_10_versions_of_which_5_are_the_editors) {
    start();
    for (int i = 2; i <= 11; i++) {
        PUBLISH("g v%d bytes 1 deploy  ", i);
        ck_assert_str_eq(REDIS("EXISTS rw:pack:a"), i <= 10 ? "1" : "0");
    }
    for (int i = 1; i <= 6; i++) {
        char pack[8];
        snprintf(pack, sizeof pack, "e%d", i);
        test_redis_run_with(
            &rw_script_pack_publish,
            (const char *[]){"g", pack, "bytes", "1", "editor\nold g\nnew g", "", "", NULL});
        ck_assert_str_eq(REDIS("EXISTS rw:pack:e1"), i <= 5 ? "1" : "0");
        ck_assert_int_eq(remembered("LLEN", "versions"), 10);
    }
    test_redis_stop();
}

TEST(a_history_holds_256_mebibytes) {
    test_redis_start();
    for (int i = 1; i <= 4; i++) {
        REDIS("SETRANGE rw:pack:v%d %d x", i, (64 << 20) - 1);
        PUBLISH("g v%d  1 deploy  ", i);
    }
    ck_assert_int_eq(remembered("LLEN", "versions"), 4);
    PUBLISH("g tiny x 1 deploy  ");
    ck_assert_int_eq(remembered("LLEN", "versions"), 4);
    ck_assert_str_eq(REDIS("EXISTS rw:pack:v1"), "0");
    test_redis_stop();
}

TEST(a_game_remembers_256_folders_and_1024_losses) {
    test_redis_start();
    for (int i = 1; i <= 257; i++) {
        test_redis_set_time(1800000000000 + i);
        PUBLISH("g f%d bytes 1 folder force\nw%d\nx%d\ny%d\nz%d ", i, i, i, i, i);
        if (i < 256)
            continue;
        ck_assert_int_eq(remembered("ZCARD", "folders"), 256);
        ck_assert_int_eq(remembered("ZCARD", "losses"), 1024);
        ck_assert_str_eq(REDIS("ZRANK rw:folders:g f1"), i == 256 ? "0" : "nil");
        ck_assert_str_eq(REDIS("ZRANK rw:losses:g w1"), i == 256 ? "0" : "nil");
    }
    test_redis_stop();
}
