/* What keeps an edited graph from being published over, on a real Redis. */
#include "store/scripts.h"

#include "support/redis.h"
#include "support/test.h"

#define EXPECT(actual, reply) ck_assert_str_eq(actual, reply)

/* `source` goes on with the revisions of graphs. */
static const char *publish(const char *pack, const char *source) {
    return test_redis_run_with(&rw_script_pack_publish,
                               (const char *[]){"g", pack, "bytes", "1", source, "", "", NULL});
}

static const char *edits(void) {
    return test_redis_run(&rw_script_pack_edits, "g");
}

static const char *pull(const char *revision) {
    return test_redis_run(&rw_script_pack_pulled, "g door %s", revision);
}

static void start(const char *source) {
    test_redis_start();
    publish("a", source);
    EXPECT(publish("b", "editor\n0 door\n1 door"), "[published g b]");
}

TEST(nothing_publishes_over_an_edit_unless_told_to_discard_it) {
    start("folder\n0 door");
    publish("c", "editor\nnone lamp\n5 lamp");
    EXPECT(edits(), "[c [door [0]] [lamp [none]]]");
    EXPECT(publish("a", "folder\n0 door"), "[edited g c door lamp]");
    EXPECT(publish("d", "watch\n1 door"), "[edited g c lamp]");
    EXPECT(publish("d", "deploy\n2 door\n5 lamp"), "[edited g c door]");
    EXPECT(publish("b", "rollback"), "[edited g c lamp]");
    EXPECT(publish("d", "deploy discard\n1 door"), "[published g d lamp]");
    EXPECT(edits(), "[d]");
    EXPECT(publish("c", "rollback"), "[published g c]");
    EXPECT(edits(), "[c [door [0]] [lamp [none]]]");
    EXPECT(publish("c", "folder\n1 door\n5 lamp"), "[unchanged g c]");
    EXPECT(edits(), "[c]");
    test_redis_stop();
}

TEST(a_pulled_edit_may_be_changed_further_but_not_left_out) {
    start("folder\n0 door");
    EXPECT(pull("0"), "0");
    EXPECT(pull("1"), "1");
    EXPECT(publish("d", "deploy\n0 door"), "[edited g b door]");
    publish("c", "editor\n1 door\n2 door");
    EXPECT(edits(), "[c [door [0 1]]]");
    EXPECT(publish("d", "deploy\n9 door"), "[edited g c door]");
    pull("2");
    EXPECT(publish("d", "deploy\n1 door"), "[edited g c door]");
    EXPECT(publish("d", "deploy\n9 door"), "[published g d]");
    test_redis_stop();
}

TEST(an_edit_that_is_undone_is_none_and_an_old_folder_still_does_not_undo_a_deploy) {
    start("deploy\n0 door");
    publish("a", "editor\n1 door\n0 door");
    EXPECT(edits(), "[a]");
    EXPECT(publish("b", "folder\n1 door"), "[outdated g a]");
    test_redis_stop();
}

TEST(many_edits_do_not_push_the_last_deploy_out_of_the_history) {
    start("deploy\n0 door");
    for (char pack[] = "c"; *pack <= 'p'; ++*pack)
        publish(pack, "editor\n1 door\n2 door");
    EXPECT(test_redis_run(NULL, "LLEN rw:versions:g"), "6");
    EXPECT(test_redis_run(NULL, "EXISTS rw:pack:k"), "0");
    EXPECT(test_redis_run(NULL, "EXISTS rw:pack:a"), "1");
    test_redis_stop();
}
