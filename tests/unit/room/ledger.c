#include "mail.h"

#include "wire/wire.h"

#define MINUTE_MS INT64_C(60000)

/* Each of these two lasts until it is called again. */
static RwBus__RoomRequest command(const char *key, const char *name, const char *arguments) {
    static RwBus__BackendCommand body = RW_BUS__BACKEND_COMMAND__INIT;
    body.key = key;
    body.command = name;
    body.arguments = arguments;
    RwBus__RoomRequest request = RW_BUS__ROOM_REQUEST__INIT;
    request.body_case = RW_BUS__ROOM_REQUEST__BODY_COMMAND;
    request.command = &body;
    return request;
}

static RwBus__RoomRequest letter(uint64_t origin, uint64_t sequence, int64_t created_ms, int n) {
    static uint8_t encoded[32];
    static RwBus__Letter body = RW_BUS__LETTER__INIT;
    static RwBus__Letter *letters[] = {&body};
    static RwBus__Mail mail = RW_BUS__MAIL__INIT;
    RwStore__Argument argument = RW_STORE__ARGUMENT__INIT;
    argument.name = "n";
    argument.value = rw_value_to_wire(RW_INT_VALUE(n), &rig.fake->arena);
    RwStore__Arguments named = RW_STORE__ARGUMENTS__INIT;
    named.arguments = (RwStore__Argument *[]){&argument};
    named.n_arguments = 1;
    body.sequence = sequence;
    body.created_ms = created_ms;
    body.command = "push";
    body.arguments = (ProtobufCBinaryData){protobuf_c_message_pack(&named.base, encoded), encoded};
    mail.from = "b";
    mail.origin = origin;
    mail.pack = rig.pack->hash;
    mail.letters = letters;
    mail.n_letters = 1;
    RwBus__RoomRequest request = RW_BUS__ROOM_REQUEST__INIT;
    request.body_case = RW_BUS__ROOM_REQUEST__BODY_MAIL;
    request.mail = &mail;
    return request;
}

static RwClient__ErrorCode error_of(RwBus__RoomRequest request) {
    const RwBus__RoomAnswer *answer = mail_call(request);
    return answer->error ? answer->error->code : 0;
}

TEST(neither_a_message_nor_its_repeat_is_answered_before_the_checkpoint) {
    mail_start("persistent: true");
    rig.held = &rw_script_room_checkpoint;
    mail_post(letter(9, 1, 1, 5));
    rig_run(200);
    mail_post(letter(9, 1, 1, 5));
    mail_post(command("k", "push", "{\"n\":6}"));
    rig_run(3000);
    ck_assert_int_eq(pushed(), 0x56);
    ck_assert_uint_eq(mail_answer_count(), 0);
    rig.held = NULL;
    rig_run(100);
    ck_assert_uint_eq(mail_answer_count(), 3);
    mail_stop();
}

TEST(a_sleeping_room_remembers_each_sender_and_passes_over_what_it_rejects) {
    mail_start("persistent: true");
    ck_assert_int_eq(error_of(letter(9, 4, 1, 1)), 0);
    rig_run(2500);
    ck_assert(rig.redis.asleep);
    ck_assert_int_eq(error_of(letter(9, 4, 1, 1)), 0);
    ck_assert_int_eq(error_of(letter(9, 3, 1, 7)), 0);
    ck_assert_int_eq(error_of(letter(9, 5, 1, 0)), 0);
    ck_assert_int_eq(error_of(letter(9, 6, 1, 12)), 0);
    ck_assert_int_eq(error_of(letter(10, 1, 1, 2)), 0);
    ck_assert_int_eq(pushed(), 0x12);
    mail_stop();
}

TEST(a_room_that_would_end_stays_to_answer_repeats) {
    mail_start("");
    mail_call(letter(9, 1, 1, 5));
    rig_restart(60 * MINUTE_MS);
    rig_run(10000);
    mail_call(letter(9, 1, 1, 5));
    ck_assert_int_eq(pushed(), 5);
    rig_run(14000);
    ck_assert(rig.redis.exists);
    rig_run(2000);
    ck_assert(!rig.redis.exists);
    mail_stop();
}

TEST(the_stay_for_repeats_counts_from_the_answer) {
    mail_start("");
    rig.held = &rw_script_room_checkpoint;
    mail_post(letter(9, 1, 1, 5));
    rig_run(20000);
    rig.held = NULL;
    rig_run(10000);
    ck_assert(rig.redis.exists);
    mail_call(letter(9, 1, 1, 5));
    ck_assert_int_eq(pushed(), 5);
    mail_stop();
}

TEST(a_message_that_fits_only_another_version_waits) {
    mail_start("persistent: true");
    RwBus__RoomRequest request = letter(9, 1, 1, 12);
    request.mail->pack = "another";
    ck_assert_int_eq(error_of(request), ERROR_CODE(UNAVAILABLE));
    request = letter(9, 1, 1, 5);
    request.mail->pack = "another";
    ck_assert_int_eq(error_of(request), 0);
    ck_assert_int_eq(pushed(), 5);
    mail_stop();
}

TEST(a_sender_and_a_backend_key_are_remembered_for_7_days) {
    mail_start("persistent: true");
    rw_scene *scene = rig_scene();
    rw_ledger_note_letter(scene, 1, 1, scene->utc_ms);
    rw_ledger_note_result(scene, "k", 0, &(RwClient__Reply)RW_CLIENT__REPLY__INIT);
    scene->utc_ms += MINUTE_MS * 60 * 24 * 7 - 1;
    for (int past = 0; past < 2; past++, scene->utc_ms++) {
        ck_assert(rw_ledger_admit_sender(scene, 2) && rw_ledger_admit_result(scene));
        ck_assert_int_eq(rw_ledger_has_letter(scene, 1, 1), !past);
        ck_assert_int_eq(rw_ledger_result(scene, "k") != NULL, !past);
    }
    mail_stop();
}

TEST(a_full_ledger_makes_newcomers_wait_and_never_applies_a_forgotten_message_again) {
    mail_start("persistent: true");
    int64_t then_ms = rig_scene()->utc_ms;
    mail_call(letter(1, 1, then_ms, 1));
    for (uint64_t origin = 2; origin <= RW_LEDGER_ITEMS_MAX; origin++)
        rw_ledger_note_letter(rig_scene(), origin, 1, then_ms);
    ck_assert_int_eq(error_of(letter(99999, 1, then_ms + 1, 2)), ERROR_CODE(UNAVAILABLE));
    rig_restart(11 * MINUTE_MS);
    ck_assert_int_eq(error_of(letter(99999, 1, then_ms + 1, 2)), 0);
    ck_assert_uint_eq(rw_dict_count(&rig_scene()->ledger.senders), RW_LEDGER_ITEMS_MAX);
    mail_call(letter(1, 1, then_ms, 1));
    mail_call(letter(1, 2, then_ms + 11 * MINUTE_MS, 3));
    ck_assert_int_eq(pushed(), 0x123);
    mail_stop();
}

TEST(a_repeated_backend_command_gets_its_stored_result_after_a_takeover) {
    mail_start("persistent: true");
    ck_assert(!mail_call(command("k1", "push", "{\"n\":3}"))->repeated);
    mail_call(command("k2", "push", "{\"n\":0}"));
    mail_call(command("k3", "push", "{\"n\":4}"));
    rig_restart(3000);
    const RwBus__RoomAnswer *answer = mail_call(command("k1", "push", "{\"n\":3}"));
    ck_assert(answer->repeated);
    ck_assert_int_eq(answer->reply->value->int_value, 3);
    answer = mail_call(command("k2", "push", "{\"n\":0}"));
    ck_assert_int_eq(answer->reply->outcome, OUTCOME(REJECTED));
    ck_assert_str_eq(answer->reply->message, "not zero");
    ck_assert_int_eq(error_of(command("k1", "push", "{\"n\":5}")), ERROR_CODE(FORBIDDEN));
    ck_assert_int_eq(pushed(), 0x34);
    mail_stop();
}

TEST(a_backend_command_that_does_not_fit_spends_no_key) {
    mail_start("persistent: true");
    static const char *const wrong[] = {"{}",           "{\"n\":\"1\"}", "{\"n\":1.5}",
                                        "{\"n\":[[]]}", "{\"n\":{}}",    "{\"n\":1,\"m\":1}"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        ck_assert_int_eq(error_of(command("k", "push", wrong[i])), ERROR_CODE(INVALID));
    ck_assert_int_eq(error_of(command("k", "finish", "{}")), ERROR_CODE(INVALID));
    RwBus__RoomRequest request = command("k", "push", "{\"n\":1}");
    RwStore__RoomSpec spec = RW_STORE__ROOM_SPEC__INIT;
    spec.kind = "other";
    request.create = &spec;
    ck_assert_int_eq(error_of(request), ERROR_CODE(INVALID));
    ck_assert_int_eq(error_of(command("k", "push", "{\"n\":1.0}")), 0);
    ck_assert_int_eq(pushed(), 1);
    mail_stop();
}

TEST(json_gives_colours_vectors_and_entities) {
    mail_start("");
    mail_call(command("k", "paint",
                      "{\"spot\":{\"x\":1,\"y\":2.5,\"z\":3},\"tint\":\"#ff8000ff\","
                      "\"who\":\"4294967297\"}"));
    const rw_entity *board = rig_object("board");
    ck_assert_uint_eq(rig_value(board, "tint").color, 0xff8000ff);
    ck_assert_double_eq(rig_value(board, "spot").vec3.y, 2.5);
    ck_assert_uint_eq(rig_value(board, "who").entity, 4294967297);
    mail_call(command("k2", "paint",
                      "{\"spot\":{\"x\":1,\"y\":2,\"z\":3},\"tint\":\"#102030\",\"who\":\"0\"}"));
    ck_assert_uint_eq(rig_value(board, "tint").color, 0x102030ff);
    mail_stop();
}

TEST(a_finished_room_answers_repeats_and_applies_nothing_new) {
    mail_start("");
    mail_call(command("k1", "push", "{\"n\":3}"));
    rw_players_finish(&rig_hosted()->room->players, RW_INT_VALUE(1));
    ck_assert(mail_call(command("k1", "push", "{\"n\":3}"))->repeated);
    ck_assert_int_eq(error_of(command("k2", "push", "{\"n\":3}")), ERROR_CODE(WRONG_STATE));
    mail_call(letter(9, 1, 1, 5));
    ck_assert_int_eq(pushed(), 3);
    mail_stop();
}
