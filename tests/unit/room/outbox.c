#include "mail.h"

#include "base/memory.h"
#include "base/random.h"
#include "pack/fixture.h"
#include "wire/wire.h"

#define BODY "{\"winner\":\"red\"}"
#define POSTS (rig.fake->posts)

static void write_webhook(void) {
    ck_assert_pstr_eq(rw_outbox_webhook(rig_scene(), "results", rw_bytes_of_text(BODY)), NULL);
}

static const char *try_push(const char *room, const char *kind, int64_t n) {
    return rw_outbox_send(rig_scene(), room, kind, "push", &(rw_named_value){"n", RW_INT_VALUE(n)},
                          1);
}

static void push(const char *room, int64_t n) {
    ck_assert_pstr_eq(try_push(room, NULL, n), NULL);
}

static void fail_posts(void) {
    for (size_t i = 0; i < POSTS.count; i++)
        if (!POSTS.items[i].ended)
            fake_port_end_post(rig.fake, i, 503);
}

TEST(nothing_leaves_before_its_checkpoint_is_saved) {
    mail_start("");
    rig.held = &rw_script_room_checkpoint;
    rig_scene()->urgent = true;
    rig_run(100);
    write_webhook();
    push("b", 1);
    rig_run(500);
    /* The write that was out when they were written does not hold them. */
    fake_port_reply(rig.fake, &rw_script_room_checkpoint, FAKE_TEXT("saved"));
    rig_run(2000);
    ck_assert_uint_eq(POSTS.count, 0);
    ck_assert_uint_eq(rig_calls_to(RW_SERVICE_ROOM), 0);
    rig.held = NULL;
    rig_run(100);
    ck_assert_uint_eq(POSTS.count, 1);
    ck_assert_str_eq(POSTS.items[0].def.url, "https://backend.test/results");
    ck_assert_str_eq((const char *)POSTS.items[0].def.json.data, BODY);
    ck_assert_str_eq(mail_asked()->room, "test/b");
    mail_stop();
}

TEST(an_entry_that_was_never_saved_is_never_sent) {
    mail_start("persistent: true");
    rig.failing = &rw_script_room_checkpoint;
    write_webhook();
    rig_run(1000);
    ck_assert_uint_eq(POSTS.count, 0);
    rig.failing = NULL;
    rig_restart(3000);
    rig_run(500);
    ck_assert_uint_eq(rig_scene()->outbox.count, 0);
    ck_assert_uint_eq(POSTS.count, 0);
    mail_stop();
}

TEST(a_webhook_has_the_same_key_and_body_after_each_takeover) {
    mail_start("");
    write_webhook();
    rig_run(200);
    char *key = rw_strdup(POSTS.items[0].def.key);
    /* It dies with the post out, after a failure, and after a success that it has not saved. */
    static const unsigned statuses[] = {0, 500, 204};
    for (size_t i = 0; i < 3; i++) {
        rig.held = &rw_script_room_checkpoint;
        if (statuses[i])
            fake_port_end_post(rig.fake, 0, statuses[i]);
        rig_run(60);
        rig.held = NULL;
        rig_restart(3000);
        rig_run(300);
        ck_assert_uint_eq(POSTS.count, 1);
        ck_assert_str_eq(POSTS.items[0].def.key, key);
        ck_assert_str_eq((const char *)POSTS.items[0].def.json.data, BODY);
    }
    fake_port_end_post(rig.fake, 0, 200);
    rig_run(2500);
    ck_assert(!rig.redis.exists);
    ck_assert_uint_eq(POSTS.count, 1);
    free(key);
    mail_stop();
}

TEST(keys_differ_within_a_room_and_from_those_of_the_last_room_of_its_name) {
    mail_start("");
    write_webhook();
    write_webhook();
    rig_run(200);
    fake_port_end_post(rig.fake, 0, 200);
    fake_port_end_post(rig.fake, 1, 200);
    rig_run(2500);
    ck_assert(!rig.redis.exists);
    rig.redis.exists = true;
    rig_wake();
    rig_run(100);
    write_webhook();
    rig_run(200);
    for (size_t i = 0; i < 3; i++)
        ck_assert_str_ne(POSTS.items[i].def.key, POSTS.items[(i + 1) % 3].def.key);
    mail_stop();
}

TEST(a_finished_room_dismisses_its_players_at_once_and_ends_after_its_outbox) {
    mail_start("");
    client *c = client_join("ann");
    write_webhook();
    SEND(c, "finish");
    rig_run(300);
    ck_assert_int_eq(c->left, LEFT(FINISHED));
    rig_run(3000);
    ck_assert(rig.redis.exists);
    fake_port_end_post(rig.fake, 0, 200);
    rig_run(200);
    ck_assert(!rig.redis.exists);
    mail_stop();
}

TEST(a_room_sleeps_through_long_pauses_until_it_gives_up) {
    mail_start("");
    write_webhook();
    int64_t written_ms = rig_scene()->utc_ms;
    int sleeps = 0;
    while (rig.redis.exists) {
        rig_run(100);
        fail_posts();
        if (!rig.redis.asleep)
            continue;
        int64_t pause_ms = rig.redis.wake_ms - rw_port_utc_us(&rig.fake->port) / RW_MS;
        ck_assert(pause_ms > 9000 && pause_ms <= 300000);
        sleeps++;
        rig_stall(pause_ms);
        rig_wake();
    }
    int64_t lasted_ms = rw_port_utc_us(&rig.fake->port) / RW_MS - written_ms;
    ck_assert(lasted_ms >= 3600000 && lasted_ms < 3605000);
    ck_assert_int_gt(sleeps, 10);
    ck_assert(POSTS.count > 15 && POSTS.count < 30);
    ck_assert_uint_eq(rig.host->env.counts.webhooks_abandoned, 1);
    mail_stop();
}

TEST(a_receiver_that_hangs_holds_up_no_other) {
    mail_start("");
    for (int i = 0; i < 20; i++)
        ck_assert_ptr_null(rw_outbox_webhook(rig_scene(), "stats", rw_bytes_of_text(BODY)));
    write_webhook();
    rig_run(200);
    ck_assert_uint_eq(POSTS.count, 9);
    ck_assert_str_eq(POSTS.items[8].def.url, "https://backend.test/results");
    mail_stop();
}

static const char *url_of_next_try(void) {
    fail_posts();
    size_t count = POSTS.count;
    while (POSTS.count == count)
        rig_run(100);
    return POSTS.items[count].def.url;
}

TEST(a_new_version_corrects_the_url_of_a_finished_room) {
    mail_start("");
    write_webhook();
    rw_players_finish(&rig_hosted()->room->players, RW_INT_VALUE(1));
    rig_run(200);
    rig_publish(bundle_of(HEAD "webhooks: {results: 'https://new.test/'}\nrooms: {s: {}}\n", NULL),
                false);
    ck_assert_str_eq(url_of_next_try(), "https://new.test/");
    ck_assert_str_eq(POSTS.items[1].def.key, POSTS.items[0].def.key);
    rig_publish(bundle_of(HEAD "rooms: {s: {}}\n", NULL), false);
    ck_assert_str_eq(url_of_next_try(), "https://backend.test/results");
    mail_stop();
}

TEST(a_pending_webhook_whose_name_is_gone_is_a_loss) {
    mail_start("");
    write_webhook();
    rig_run(200);
    rw_bytes next = bundle_of(
        HEAD "prefabs: {board: {}}\nrooms: {r: {objects: [{name: board, prefab: board}]}}\n", NULL);
    rig_publish(next, false);
    rig_run(300);
    ck_assert_ptr_nonnull(strstr(rig.redis.reload_error, "a pending webhook results"));
    ck_assert_uint_eq(rig_scene()->outbox.count, 1);
    rig_publish(next, true);
    rig_run(300);
    ck_assert_uint_eq(rig.host->env.counts.webhooks_abandoned, 1);
    mail_stop();
}

TEST(a_full_outbox_refuses_and_says_why) {
    mail_start("");
    rw_scene *scene = rig_scene();
    rw_bytes large = {rw_alloc(RW_OUTBOX_BODY_BYTES_MAX + 1, 1), RW_OUTBOX_BODY_BYTES_MAX + 1};
    ck_assert_ptr_nonnull(strstr(rw_outbox_webhook(scene, "results", large), "for one entry"));
    large.length--;
    for (int i = 0; i < RW_OUTBOX_BYTES_MAX / RW_OUTBOX_BODY_BYTES_MAX; i++)
        ck_assert_ptr_null(rw_outbox_webhook(scene, "results", large));
    ck_assert_ptr_nonnull(strstr(try_push("b", NULL, 1), "the outbox is full"));
    while (!rw_outbox_webhook(scene, "results", (rw_bytes){0}))
        continue;
    ck_assert_uint_eq(scene->outbox.count, RW_OUTBOX_ENTRIES_MAX);
    rig_run(200);
    ck_assert_uint_eq(POSTS.count, 8);
    rig_restart(3000);
    rig_run(100);
    ck_assert_uint_eq(rig_scene()->outbox.count, RW_OUTBOX_ENTRIES_MAX);
    free((void *)large.data);
    mail_stop();
}

TEST(the_sender_checks_names_and_arguments) {
    mail_start("");
    rw_scene *scene = rig_scene();
    const rw_named_value stray = {"m", RW_INT_VALUE(1)};
    const struct {
        const char *problem, *expected;
    } cases[] = {
        {rw_outbox_webhook(scene, "nope", (rw_bytes){0}), "no webhook \"nope\""},
        {try_push("", NULL, 1), "a room's name"},
        {try_push("b", "castle", 1), "no kind of room \"castle\""},
        {try_push("b", "other", 1), "other has no command \"push\""},
        {try_push("b", "r", 10), "from 0 to 9"},
        {rw_outbox_send(scene, "b", NULL, "push", NULL, 0), "missing"},
        {rw_outbox_send(scene, "b", NULL, "push", &stray, 1), "no argument \"m\""},
        {rw_outbox_send(scene, "b", NULL, "finish", NULL, 0), "by: server"},
        {rw_outbox_send(scene, "b", NULL, "jump", NULL, 0), "has a command \"jump\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ck_assert_msg(cases[i].problem && strstr(cases[i].problem, cases[i].expected), "%zu: %s", i,
                      cases[i].problem);
    ck_assert_uint_eq(scene->outbox.count, 0);
    mail_stop();
}

TEST(messages_for_one_room_wait_for_those_before_them_and_hold_up_no_other) {
    mail_start("");
    push("b", 1);
    push("b", 2);
    ck_assert_ptr_null(try_push("b", "r", 3));
    rig_run(200);
    ck_assert_uint_eq(mail_asked()->mail->n_letters, 2);
    ck_assert_ptr_null(mail_asked()->create);
    push("c", 4);
    rig_run(200);
    ck_assert_uint_eq(rig_calls_to(RW_SERVICE_ROOM), 2);
    mail_answer(ERROR_CODE(UNAVAILABLE), 0);
    mail_answer(0, 0);
    rig_run(200);
    ck_assert_uint_eq(mail_asked()->mail->letters[0]->sequence, 1);
    ck_assert_uint_eq(mail_asked()->mail->n_letters, 1);
    for (int i = 0; i < 2; i++) {
        mail_answer(ERROR_CODE(NO_ROOM), 0);
        rig_run(100);
    }
    ck_assert_uint_eq(rig.host->env.counts.messages_dropped, 2);
    ck_assert_uint_eq(mail_asked()->mail->letters[0]->sequence, 3);
    ck_assert_str_eq(mail_asked()->create->kind, "r");
    mail_stop();
}

TEST(a_message_follows_a_redirect) {
    mail_start("");
    push("b", 1);
    rig_run(200);
    /* The rig files a call under the peer that it went to. */
    rig.silent[RW_SERVICE_GATEWAY] = true;
    mail_answer(0, GATEWAY);
    rig_run(100);
    ck_assert_uint_eq(rig_calls_to(RW_SERVICE_GATEWAY), 1);
    ck_assert_uint_eq(rig_scene()->outbox.count, 1);
    mail_stop();
}

TEST(messages_to_itself_are_applied_once_and_in_order_wherever_the_process_dies) {
    for (uint64_t seed = 1; seed <= 8; seed++) {
        uint64_t random = seed;
        mail_start("");
        for (int n = 1; n <= 6; n++)
            ck_assert_ptr_null(try_push("a", n / 2 % 2 ? "r" : NULL, n));
        rig_run(100);
        while (rig_scene()->outbox.count) {
            uint64_t step = rw_random(&random) % 4;
            bool asking = rig_calls_to(RW_SERVICE_ROOM) > 0;
            if (asking && step < 2)
                mail_loop_back();
            else if (asking)
                mail_post(*mail_asked()); /* its answer is lost */
            rig.held = rw_random(&random) % 2 ? &rw_script_room_checkpoint : NULL;
            rig_run((int64_t)(rw_random(&random) % 120));
            if (step % 2)
                rig_restart(3000);
            rig.held = NULL;
            rig_run(200);
        }
        ck_assert_int_eq(pushed(), 0x123456);
        mail_stop();
    }
}

TEST(a_damaged_outbox_puts_the_room_in_quarantine) {
    for (int damage = 0; damage < 3; damage++) {
        mail_start("");
        write_webhook();
        rig_run(200);
        rw_arena arena = {0};
        RwStore__Checkpoint *saved = rw_wire_decode(&rw_store__checkpoint__descriptor,
                                                    rw_buffer_bytes(&rig.redis.checkpoint), &arena);
        RwStore__OutboxEntry *entry = saved->outbox->entries[0];
        if (damage == 0)
            entry->sequence = 0;
        else if (damage == 1)
            entry->key = "two\nlines";
        else
            entry->created_ms = INT64_MAX;
        rig.redis.checkpoint.length = 0;
        rw_wire_append(&rig.redis.checkpoint, &saved->base);
        rig_restart(3000);
        rig_run(200);
        ck_assert(rig.redis.quarantined);
        rw_arena_free(&arena);
        mail_stop();
    }
}
