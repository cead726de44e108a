/* The limits of a running room, at each and one past it. */
#include "field.h"
#include "mail.h"
#include "script_rig.h"

#include "../pack/fixture.h"
#include "pack/weight.h"
#include "wire/wire.h"

#include <stdio.h>

enum {
    PAGE_BYTES = 16 << 10 /* a value that holds `page()` counts as this */
};

static const char *page(void) {
    static char text[PAGE_BYTES - sizeof(rw_value) + 1];
    return memset(text, 'x', sizeof text - 1);
}

static void start_with(const char *prefabs, const char *room) {
    rw_buffer game = {0};
    rw_buffer_format(&game, "format: 1\nname: test\nevents: [e]\nprefabs: {%s}\nrooms: {r: {%s}}",
                     prefabs, room);
    rig_start((const char *)game.data, NULL);
    rw_buffer_free(&game);
}

/* Nobody sees further than a metre, so what is put here costs the tests' clients nothing. */
static const rw_entity *spawn_afar(const char *prefab) {
    return spawn(prefab, 1000, 0);
}

static void save_and_take_over(client *c) {
    rig_scene()->urgent = true;
    rig_flush(2);
    rig_restart(0);
    client_rejoin(c);
}

TEST(a_room_holds_262144_entities_through_a_takeover) {
    start_with("hero: , rock: ", "player: hero, interest: 1");
    client *c = client_join("ann");
    size_t count = 1;
    while (spawn_afar("rock"))
        count++;
    ck_assert_uint_eq(count, 262144);
    save_and_take_over(c);
    ck_assert_uint_eq(rig_scene()->world.by_id.count, 262144);
    ck_assert_int_eq(client_enter(client_new("bob")), ERROR_CODE(ROOM_FULL));
    rw_pools_release(rig_scene(), field_newest("rock"));
    client_join("bob");
    rig_stop();
}

/* Each name is looked up as its object is restored, so a linear search would pass the test's cap.
 */
#ifndef __SANITIZE_ADDRESS__ /* which has no cap */
TEST(a_room_with_90000_named_objects_is_taken_over) {
    rw_buffer room = {0};
    rw_buffer_format(&room, "player: {prefab: rock, at: [9, 0, 0]}, interest: 1, objects: [");
    for (int i = 0; i < 90000; i++)
        rw_buffer_format(&room, "{name: o%d, prefab: rock},", i);
    rw_buffer_format(&room, "]");
    start_with("rock: ", (const char *)room.data);
    rw_buffer_free(&room);
    save_and_take_over(client_join("ann"));
    ck_assert_uint_eq(rig_object("o0")->object, 1);
    ck_assert_uint_eq(rig_object("o89999")->object, 90000);
    ck_assert_uint_eq(rw_world_object_named(&rig_scene()->world, "o90000"), 0);
    rig_stop();
}
#endif

TEST(a_rooms_entities_hold_128_mebibytes_of_values) {
    rw_buffer prefabs = {0};
    rw_buffer_format(&prefabs,
                     "hero: {properties: {said: {type: text, initial: %s}}},"
                     "book: {properties: {said: {type: text, initial: %s}}},"
                     "coin: {properties: {worth: int}}",
                     page(), page());
    start_with((const char *)prefabs.data,
               "player: hero, interest: 1,"
               "commands: {say: {args: {it: text}, do: [set: {said: $it}]}}");
    client *c = client_join("ann");
    size_t count = 1;
    while (spawn_afar("book"))
        count++;
    ck_assert_uint_eq(count, RW_WORLD_BYTES_MAX / PAGE_BYTES);
    ck_assert_ptr_null(spawn_afar("coin"));
    save_and_take_over(c);

    prefabs.length = 0;
    rw_buffer_format(&prefabs, "%sy", page());
    SEND(c, "say", TEXT((const char *)prefabs.data));
    SEND(c, "say", TEXT("less"));
    SEND(c, "say", TEXT((const char *)prefabs.data + 1));
    rig_flush(1);
    ck_assert_int_eq(c->replies.items[0].outcome, OUTCOME(REJECTED));
    ck_assert(client_heard(c, "more than 128 MiB"));
    ck_assert_int_eq(c->replies.items[1].outcome, OUTCOME(DONE));
    ck_assert_int_eq(c->replies.items[2].outcome, OUTCOME(DONE));
    ck_assert_uint_eq(rig_scene()->world.bytes, RW_WORLD_BYTES_MAX);
    rw_pools_release(rig_scene(), field_newest("book"));
    ck_assert_ptr_nonnull(spawn_afar("book"));
    rw_buffer_free(&prefabs);
    rig_stop();
}

/* These two only count the rest of the room as full, since the test above fills one. */
TEST(a_script_cannot_lengthen_a_value_in_a_full_room) {
    client *c = script_start();
    rig_scene()->world.bytes = RW_WORLD_BYTES_MAX - 5;
    script_play(c, "fill");
    ck_assert_uint_eq(rig_scene()->world.bytes, RW_WORLD_BYTES_MAX);
    script_stop();
}

TEST(a_zone_in_a_full_room_takes_no_more_visitors) {
    field_start("  pad:\n"
                "    properties: {n: int}\n"
                "    behaviours: {zone: {tag: dummy, radius: 3, property: n}}\n",
                NULL);
    const rw_entity *pad = spawn("pad", 0, 0);
    spawn("dummy", 0, 0);
    const rw_entity *late = spawn("dummy", 9, 0);
    rig_scene()->world.bytes = RW_WORLD_BYTES_MAX - sizeof(rw_value);
    rig_flush(1);
    rw_world_move(&rig_scene()->world, late, (rw_vec3){0});
    rig_flush(2);
    ASSERT_NUMBER(pad, "n", 1);
    rig_stop();
}

TEST(a_spawner_makes_1024_at_once_and_keeps_4096) {
    field_start(
        "  nest:\n"
        "    properties: {many: {type: int, initial: 1025}, most: {type: int, initial: 4097}}\n"
        "    behaviours: {spawner: {spawns: egg, every: 50ms, count: $many, limit: $most}}\n"
        "  egg:\n",
        NULL);
    spawn("nest", 0, 0);
    for (int flushes = 0; flushes < 3 && !field_count("egg"); flushes++)
        rig_flush(1);
    ck_assert_uint_eq(field_count("egg"), 1024);
    rig_flush(5);
    ck_assert_uint_eq(field_count("egg"), 4096);
    rig_stop();
}

#define JOBS                                                                                       \
    "jobs: {j: {args: {it: text}, do: [event: {name: e, value: $it}]}},"                           \
    "commands: {many: {args: {n: int, it: text, ms: int},"                                         \
    "  do: [schedule: {job: j, count: $n, after: $ms, with: {it: $it}}]}}"

static void expect_jobs_limit(int64_t limit, const char *argument, const char *refusal) {
    start_with("", JOBS);
    client *c = client_join("ann");
    rig.silent[RW_SERVICE_TIMER] = true;
    SEND(c, "many", INT(limit + 1), TEXT(argument), INT(HOUR_MS));
    SEND(c, "many", INT(limit), TEXT(argument), INT(HOUR_MS));
    SEND(c, "many", INT(1), TEXT(""), INT(HOUR_MS));
    /* Directly, since the rig's timer is too slow for so many calls. */
    rw_room_flush(rig_hosted()->room, rig.fake->port.now_us);
    RW_EACH (sent, rig.fake->sent)
        if (sent->to == GATEWAY)
            clients_take(sent->message);
    ck_assert_uint_eq(c->replies.count, 3);
    for (size_t i = 0; i < 3; i++)
        ck_assert_int_eq(c->replies.items[i].outcome, i == 1 ? OUTCOME(DONE) : OUTCOME(REJECTED));
    ck_assert(client_heard(c, refusal));
    ck_assert_int_eq((int64_t)rig_scene()->jobs.rule_count, limit);
    rig_stop();
}

TEST(a_room_has_262144_jobs_pending) {
    expect_jobs_limit(262144, "", "more than 262144 jobs");
}

TEST(a_rooms_jobs_hold_32_mebibytes) {
    expect_jobs_limit((32 << 20) / PAGE_BYTES, page(), "more than 32 MiB");
}

TEST(events_of_actions_past_a_flushs_share_are_dropped_and_logged) {
    client *c = script_start_with(bundle_of(HEAD "events: [e]\nrooms: {r: {" JOBS "}}", NULL));
    /* With its framing, an event takes a little less than a page. */
    size_t fitting = (3 << 19) / PAGE_BYTES + 1;
    for (size_t past = 0; past < 2; past++) {
        c->events.count = 0;
        SEND(c, "many", INT((int64_t)(fitting + past)), TEXT(page()), INT(0));
        rig_flush(4);
        ck_assert_uint_eq(c->events.count, fitting);
        ck_assert_uint_eq(script_logged("events_dropped"), past);
    }
    script_stop();
}

TEST(a_room_remembers_100000_accounts) {
    start_with("", "commands: {c: {durable: true, do: [reply: 1]}}");
    client *c = client_join("ann");
    rw_players *players = &rig_hosted()->room->players;
    for (int i = 2; i < 100000; i++) {
        char account[16];
        snprintf(account, sizeof account, "a%d", i);
        ((rw_player *)rw_players_remember(players, account))->last_durable = 1;
    }
    client_join("the last");
    save_and_take_over(c);
    ck_assert_int_eq(client_enter(client_new("one more")), ERROR_CODE(ROOM_FULL));
    client_join("a2");
    rig_stop();
}

/* Each visitor leaves 64 results of a page each, which is a mebibyte. */
static void visit(int visitor, int commands) {
    char account[16];
    snprintf(account, sizeof account, "a%d", visitor);
    client *c = client_join(account);
    for (int i = 1; i <= commands; i++)
        client_command(c, "echo", (uint64_t)i, (const rw_value[]){TEXT(page()), {0}});
    rig_flush(2);
    client_leave(c);
    rig_flush(1);
}

static RwClient__Outcome repeat_of_the_last(const char *account) {
    client *c = client_join(account);
    client_command(c, "echo", 64, (const rw_value[]){TEXT(""), {0}});
    rig_flush(2);
    client_leave(c);
    rig_flush(1);
    return client_last_reply(c).outcome;
}

TEST(results_of_absent_players_take_16_mebibytes_and_nothing_runs_twice) {
    start_with("tally: {properties: {n: int}}",
               "objects: [{name: tally, prefab: tally}], commands: {echo: {durable: true,"
               "  args: {it: text}, do: [add: {tally.n: 1}, reply: $it]}}");
    client *ann = client_join("ann");
    for (int visitor = 1; visitor <= 16; visitor++)
        visit(visitor, 64);
    ck_assert_int_eq(repeat_of_the_last("a1"), OUTCOME(DONE));
    save_and_take_over(ann);
    visit(17, 1);
    ck_assert_int_eq(repeat_of_the_last("a5"), OUTCOME(UNKNOWN));
    ck_assert_int_eq(repeat_of_the_last("a6"), OUTCOME(DONE));
    ASSERT_NUMBER(rig_object("tally"), "n", 16 * 64 + 1);
    rig_stop();
}

TEST(traffic_past_a_full_queue_is_dropped_and_its_clients_start_again) {
    start_with("", "commands: {c: {args: {it: text}, do: [reply: 1]}}");
    client *c = client_join("ann");
    while (!rw_queue_full(&rig_scene()->queue))
        SEND(c, "c", TEXT(page()));
    uint64_t taken = c->commands, snapshots = rig.host->env.counts.snapshots;
    ck_assert(taken >= (16 << 20) / (PAGE_BYTES + 32) && taken <= (16 << 20) / PAGE_BYTES + 1);
    SEND(c, "c", TEXT(""));
    ck_assert_uint_eq(rig.host->env.counts.traffic_dropped, 1);
    rig_flush(2);
    ck_assert_uint_eq(c->replies.count, taken);
    ck_assert_uint_eq(rig.host->env.counts.snapshots, snapshots + 1);
    rig_stop();
}

static void ask_room(const char *room, uint64_t key) {
    RwBus__BackendCommand command = RW_BUS__BACKEND_COMMAND__INIT;
    command.key = "k";
    RwBus__RoomRequest asked = RW_BUS__ROOM_REQUEST__INIT;
    asked.room = room;
    asked.body_case = RW_BUS__ROOM_REQUEST__BODY_COMMAND;
    asked.command = &command;
    rw_host_request(rig.host, ROOM_PEER, key, rw_wire_encode(&asked.base, &rig.fake->arena));
}

TEST(a_process_opens_4096_rooms_at_once_and_4096_requests_wait_for_each) {
    start_with("", "");
    for (uint64_t key = 1; key <= 4097; key++)
        ask_room(RIG_ROOM, key);
    ck_assert_uint_eq(rig_hosted()->parked.count, 4096);
    for (int room = 2; room <= 4097; room++) {
        ck_assert_uint_eq(rig.fake->sent.count, 0);
        ask_room(rw_arena_format(&rig.fake->arena, "test/%d", room), 1);
    }
    ck_assert_uint_eq(rw_dict_count(&rig.host->rooms), 4096);
    const RwBus__RoomAnswer *answer = rw_wire_decode(
        &rw_bus__room_answer__descriptor,
        rw_wire_bytes(rig.fake->sent.items[0].message->answer->payload), &rig.fake->arena);
    ck_assert_str_eq(answer->error->message, "too many rooms are opening");
    rig_stop();
}

TEST(answers_to_4096_requests_wait_for_a_checkpoint) {
    mail_start("persistent: true");
    for (uint64_t key = 1; key <= 4097; key++)
        ask_room(RIG_ROOM, key);
    rig_flush(3);
    ck_assert_uint_eq(mail_answer_count(), 4096);
    ask_room(RIG_ROOM, 4097);
    rig_flush(3);
    ck_assert_uint_eq(mail_answer_count(), 4097);
    mail_stop();
}

/* Whether the reply kept its value. */
static bool note_result(size_t number, const char *message) {
    RwClient__Reply reply = RW_CLIENT__REPLY__INIT;
    reply.message = message;
    rw_ledger_note_result(rig_scene(), rw_arena_format(&rig.fake->arena, "k%zu", number), 0,
                          &reply);
    return reply.message == message;
}

TEST(a_room_remembers_16384_backend_keys_or_4_mebibytes_of_replies) {
    enum {
        LONGEST = (256 << 10) - 4 /* with its tag and its length, a reply of 256 KiB */
    };
    static char text[LONGEST + 2];
    memset(text, 'x', LONGEST + 1);
    for (int large = 0; large < 2; large++) {
        mail_start("persistent: true");
        size_t count = 0;
        while (rw_ledger_admit_result(rig_scene()))
            ck_assert(note_result(count++, large ? text + 1 : ""));
        ck_assert_uint_eq(count, large ? 16 : 16384);
        rig_scene()->utc_ms += 10 * 60 * 1000;
        ck_assert(rw_ledger_admit_result(rig_scene()));
        ck_assert(!rw_ledger_result(rig_scene(), "k0") && rw_ledger_result(rig_scene(), "k1"));
        ck_assert(!note_result(count, text));
        mail_stop();
    }
}

TEST(a_scripts_json_names_and_values_have_their_limits) {
    client *c =
        script_start_with(script_bundle("hook_instructions: 400000, flush_instructions: 1000000",
                                        "hook_instructions: 9000000, flush_instructions: 9000000"));
    script_play(c, "edges");
    ck_assert_uint_eq(rig_scene()->outbox.count, 3);
    script_stop();
}
