#include "fixture.h"

#include "admin/task.h"
#include "base/assert.h"
#include "base/random.h"
#include "roomwire/store/v1/room.pb-c.h"

#define TOKEN "the-token-that-is-in-redis"
#define ROOM "arena/a/b %"
#define NOW_UTC_MS 1000000

typedef struct {
    rw_http_request request;
    unsigned status; /* 0 until it is answered */
    const char *body;
} exchange;

static void respond(rw_http_request *request, unsigned status, const char *content_type,
                    rw_bytes body) {
    exchange *self = (exchange *)request;
    ck_assert_uint_eq(self->status, 0);
    ck_assert_str_eq(content_type, "application/json");
    self->status = status;
    self->body = rw_arena_copy(&fake->arena, body.data, body.length);
}

/* `query` is "name=value&name=value", or NULL. */
static exchange *prepare(const char *authorization, const char *method, const char *route,
                         const char *query) {
    rw_arena *arena = &fake->arena;
    exchange *self = RW_ARENA_NEW(arena, exchange, 1);
    rw_http_parameter *parameters = RW_ARENA_NEW(arena, rw_http_parameter, 4);
    self->request = (rw_http_request){.method = method,
                                      .path = rw_arena_format(arena, "/admin/v1/%s", route),
                                      .query.items = parameters,
                                      .authorization = authorization,
                                      .respond = respond};
    for (char *rest = query ? rw_arena_format(arena, "%s", query) : NULL; rest;) {
        char *value = strsep(&rest, "&");
        const char *name = strsep(&value, "=");
        parameters[self->request.query.count++] = (rw_http_parameter){name, value};
    }
    return self;
}

static exchange *ask_as(const char *authorization, const char *method, const char *route,
                        const char *query) {
    exchange *self = prepare(authorization, method, route, query);
    rw_http_route(gateway, &self->request);
    return self;
}

static exchange *ask(const char *method, const char *route, const char *query) {
    return ask_as("Bearer " TOKEN, method, route, query);
}

static void expect(const exchange *answer, unsigned status, const char *part) {
    ck_assert_msg(answer->status == status && strstr(answer->body, part), "%u %.900s",
                  answer->status, answer->body ? answer->body : "");
}

static void start_admin(void) {
    start();
    fake_port_reply(fake, &rw_script_admin_token, FAKE_TEXT(TOKEN));
}

/* Answers the newest request to a room process, and returns which process it went to. */
static rw_peer answer_order(RwBus__RoomAnswer answer) {
    fake_sent sent = take_sent(RW_BUS__MESSAGE__BODY_REQUEST);
    RwBus__Answer body = {BASE(rw_bus__answer), .key = sent.message->request->key,
                          .payload = rw_wire_field(rw_wire_encode(&answer.base, &fake->arena))};
    rw_gateway_core.message(gateway, &(rw_sender){sent.to, RW_SERVICE_ROOM},
                            &(RwBus__Message){BASE(rw_bus__message),
                                              .body_case = RW_BUS__MESSAGE__BODY_ANSWER,
                                              .answer = &body});
    return sent.to;
}

static void answer_room(const char *state, rw_bytes checkpoint) {
    fake_port_reply(fake, &rw_script_admin_rooms,
                    FAKE_ARRAY(FAKE_TEXT("found"), FAKE_ARRAY(FAKE_TEXT(ROOM), FAKE_TEXT(state)),
                               FAKE_BYTES(checkpoint), FAKE_INT(NOW_UTC_MS)));
}

/* Saved 300 ms ago at room time 5 s, with a drone and three jobs. */
static rw_bytes sample_checkpoint(bool hibernating, const char *pack) {
    RwStore__Job *jobs[] = {
        &(RwStore__Job){BASE(rw_store__job), .id = 3, .due_ms = 5100, .period_ms = 150},
        &(RwStore__Job){BASE(rw_store__job), .id = 1, .due_ms = 7000},
        &(RwStore__Job){BASE(rw_store__job), .id = 2, .due_ms = NOW_UTC_MS + 60000,
                        .clock = RW_STORE__CLOCK__CLOCK_UTC},
    };
    RwStore__Layout *layout =
        &(RwStore__Layout){BASE(rw_store__layout), .prefab = "drone", .n_properties = 1,
                           .properties = (const char *[]){"turn"}};
    RwClient__Value *turn = rw_value_to_wire(RW_FLOAT_VALUE(0.5), &fake->arena);
    RwStore__Entity *entity = &(RwStore__Entity){
        BASE(rw_store__entity),        .id = UINT64_MAX, .x = 1,         .n_properties = 1,
        .properties = (uint32_t[]){0}, .n_values = 1,    .values = &turn};
    RwStore__Checkpoint checkpoint = {
        BASE(rw_store__checkpoint),
        .format = 1,
        .pack = pack,
        .time_ms = 5000,
        .utc_ms = NOW_UTC_MS - 300,
        .hibernating = hibernating,
        .world = &(RwStore__World){BASE(rw_store__world), .n_layouts = 1, .layouts = &layout,
                                   .n_entities = 1, .entities = &entity},
        .players = &(RwStore__Players){BASE(rw_store__players)},
        .wiring = &(RwStore__Wiring){BASE(rw_store__wiring)},
        .outbox = &(RwStore__Outbox){BASE(rw_store__outbox)},
        .ledger = &(RwStore__Ledger){BASE(rw_store__ledger)},
        .jobs = &(RwStore__Jobs){BASE(rw_store__jobs), .n_jobs = RW_COUNT_OF(jobs), .jobs = jobs}};
    return rw_wire_encode(&checkpoint.base, &fake->arena);
}

TEST(only_the_token_in_redis_is_accepted) {
    start();
    expect(ask_as("Bearer " FRESH_ADMIN_TOKEN, "GET", "clock", NULL), 503, "unavailable");
    fake_port_reply(fake, &rw_script_admin_token, FAKE_TEXT(TOKEN));
    const char *const wrong[] = {"",
                                 "Bearer ",
                                 TOKEN,
                                 ("Basic " TOKEN),
                                 ("Bearer " TOKEN "x"),
                                 "Bearer the-token",
                                 ("Bearer " FRESH_ADMIN_TOKEN)};
    for (size_t i = 0; i < RW_COUNT_OF(wrong); i++)
        expect(ask_as(wrong[i], "GET", "nowhere", NULL), 401, "roomwire admin-token");
    expect(ask_as("bearer " TOKEN, "GET", "nowhere", NULL), 404, "no_route");
    stop();
}

TEST(a_chosen_token_replaces_the_stored_one_only_once) {
    start();
    settings.admin.token_chosen = true;
    fake_port_reply(fake, &rw_script_admin_token, FAKE_FAILED);
    advance(RW_SECOND);
    ck_assert_uint_gt(fake_port_find(fake, &rw_script_admin_token)->arguments[1].length, 0);
    fake_port_reply(fake, &rw_script_admin_token, FAKE_TEXT(FRESH_ADMIN_TOKEN));
    advance(RW_SECOND);
    ck_assert_uint_eq(fake_port_find(fake, &rw_script_admin_token)->arguments[1].length, 0);
    fake_port_reply(fake, &rw_script_admin_token, FAKE_TEXT(""));
    expect(ask_as("Bearer ", "GET", "clock", NULL), 401, "unauthorized");
    stop();
}

TEST(a_bad_admin_request_is_told_its_mistake) {
    start_admin();
    expect(ask("PUT", "room", NULL), 405, "GET, DELETE");
    expect(ask("GET", "room", NULL), 400, "must give `room`");
    expect(ask("GET", "room", "room=lobby"), 400, "GAME/NAME");
    expect(ask("GET", "room", "room=a/\xff"), 400, "UTF-8");
    expect(ask("GET", "rooms", "gmae=arena"), 400, "no parameter `gmae`");
    expect(ask("GET", "rooms", "game=a&game=b"), 400, "twice");
    expect(ask("GET", "rooms", "limit=-1"), 400, "from 1 to 1000");
    expect(ask("GET", "jobs", "after=1.2"), 400, "`next`");
    expect(ask("POST", "clock/advance", "by_ms=5"), 403, "--test-clock");
    fake->port.store_up = false;
    expect(ask("GET", "rooms", NULL), 503, "Redis");
    stop();
}

TEST(an_order_follows_a_redirect) {
    start_admin();
    const exchange *lock = ask("POST", "room/lock", "room=" ROOM);
    rw_peer other =
        ROOM_A + ROOM_B -
        rw_port_pick(&fake->port, RW_SERVICE_ROOM, rw_bytes_hash(rw_bytes_of_text(ROOM)));
    answer_order((RwBus__RoomAnswer){BASE(rw_bus__room_answer), .owner = other});
    advance(10 * RW_MS);
    ck_assert_uint_eq(lock->status, 0);
    ck_assert_uint_eq(answer_order((RwBus__RoomAnswer){BASE(rw_bus__room_answer), .epoch = 1}),
                      other);
    expect(lock, 200, "\"order\":\"lock\"");
    stop();
}

TEST(an_order_that_nobody_answers_times_out) {
    start_admin();
    const exchange *finish = ask("POST", "room/finish", "room=" ROOM);
    advance(RW_TASK_PATIENCE_US - 1);
    ck_assert_uint_eq(finish->status, 0);
    advance(1);
    expect(finish, 504, "may or may not");
    ck_assert_uint_eq(rw_calls_take_counts(gateway->calls).pending, 0);
    stop();
}

TEST(admin_requests_are_bounded_and_all_are_answered_at_the_end) {
    start_admin();
    const exchange *waiting = NULL;
    for (int i = 0; i < RW_ADMIN_TASKS_MAX; i++)
        waiting = ask("POST", "room/lock", "room=" ROOM);
    expect(ask("GET", "rooms", NULL), 503, "busy");
    ck_assert_uint_eq(waiting->status, 0);
    rw_admin_close(gateway);
    expect(waiting, 503, "stopping");
    stop();
}

static exchange *send_command(int key_bytes, int body_bytes) {
    exchange *self = prepare("Bearer " TOKEN, "POST", "room/command", "room=arena/a&command=c");
    self->request.idempotency_key = rw_arena_format(&fake->arena, "%0*d", key_bytes, 0);
    self->request.body = rw_bytes_of_text(rw_arena_format(&fake->arena, "%*s", body_bytes, "{}"));
    rw_http_route(gateway, &self->request);
    return self;
}

TEST(a_backend_s_command_has_a_key_of_128_bytes_and_arguments_of_256_kib) {
    start_admin();
    expect(send_command(129, 2), 400, "1 to 128");
    expect(send_command(1, (256 << 10) + 1), 400, "256 KiB");
    ck_assert_uint_eq(send_command(128, 256 << 10)->status, 0);
    ck_assert_uint_eq(count_sent(RW_BUS__MESSAGE__BODY_REQUEST), 1);
    stop();
}

TEST(a_page_has_1000_rooms_or_5000_entities_or_jobs) {
    start_admin();
    ck_assert_uint_eq(ask("GET", "rooms", "limit=1000")->status, 0);
    expect(ask("GET", "rooms", "limit=1001"), 400, "from 1 to 1000");
    for (int i = 0; i < 2; i++) {
        const char *route = i ? "entities" : "jobs";
        ck_assert_uint_eq(ask("GET", route, "room=a/b&limit=5000")->status, 0);
        expect(ask("GET", route, "room=a/b&limit=5001"), 400, "from 1 to 5000");
    }
    stop();
}

TEST(a_step_of_the_test_clock_has_3650_days) {
    start_admin();
    settings.admin.test_clock = true;
    ck_assert_uint_eq(ask("POST", "clock/advance", "by_ms=315360000000")->status, 0);
    expect(ask("POST", "clock/advance", "by_ms=315360000001"), 400, "315360000000");
    stop();
}

TEST(an_admin_token_has_16_to_256_bytes) {
    uint8_t text[257];
    memset(text, 'x', sizeof text);
    for (size_t length = 0; length <= sizeof text; length++)
        ck_assert(rw_admin_token_valid((rw_bytes){text, length}) ==
                  (length >= 16 && length <= 256));
}

TEST(advancing_the_clock_tells_the_other_members) {
    start_admin();
    settings.admin.test_clock = true;
    const exchange *order = ask("POST", "clock/advance", "by_ms=5");
    fake_port_reply(fake, &rw_script_admin_clock, FAKE_ARRAY(FAKE_INT(105), FAKE_INT(5)));
    expect(order, 200, "\"skipped_ms\":5");
    ck_assert_uint_eq(count_sent(RW_BUS__MESSAGE__BODY_ANNOUNCE), 2);
    stop();
}

TEST(room_time_runs_on_from_the_checkpoint_unless_the_room_sleeps) {
    start_admin();
    const exchange *running = ask("GET", "jobs", "room=" ROOM);
    answer_room("running", sample_checkpoint(false, ""));
    expect(running, 200, "\"remaining_ms\":1700,");
    expect(running, 200, "\"remaining_ms\":60000,");
    expect(running, 200, "\"remaining_ms\":100,\"every_ms\":150");
    const exchange *sleeping = ask("GET", "jobs", "room=" ROOM "&limit=2");
    answer_room("hibernating", sample_checkpoint(true, ""));
    expect(sleeping, 200, "\"remaining_ms\":2000,\"every_ms\":null,\"paused\":true");
    expect(sleeping, 200, "\"remaining_ms\":60000,\"every_ms\":null,\"paused\":false");
    expect(sleeping, 200, "\"next\":\"2\"");
    stop();
}

TEST(initial_values_come_from_the_pack_if_it_loads) {
    start_admin();
    const exchange *whole = ask("GET", "room", "room=" ROOM);
    answer_room("running", sample_checkpoint(false, settings.publications.items[0].pack->hash));
    expect(whole, 200, "\"hp\":100");
    expect(whole, 200, "\"id\":\"18446744073709551615\"");
    const exchange *partial = ask("GET", "room", "room=" ROOM);
    answer_room("quarantined", sample_checkpoint(false, "00000000000000000000000000000000"));
    fake_port_reply(fake, &rw_script_pack_get, FAKE_NIL);
    advance(10 * RW_MS);
    expect(partial, 200, "\"properties\":{\"turn\":0.5}");
    expect(partial, 200, "\"pack_loaded\":false");
    stop();
}

TEST(a_room_is_shown_however_its_checkpoint_is_damaged) {
    start_admin();
    uint64_t seed = 1;
    int reported = 0;
    for (int round = 0; round < 3000; round++) {
        rw_bytes bytes = sample_checkpoint(false, "");
        ((uint8_t *)bytes.data)[rw_random(&seed) % bytes.length] = (uint8_t)rw_random(&seed);
        const exchange *room = ask("GET", "room", "room=" ROOM);
        answer_room("quarantined", bytes);
        expect(room, 200, "\"state\":\"quarantined\"");
        reported += !strstr(room->body, "\"checkpoint_error\":null");
    }
    ck_assert_int_gt(reported, 0);
    stop();
}
