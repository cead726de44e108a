/* The router, over the meadow example. */
#include "router.h"

#include "graph/evaluator.h"
#include "pack/batch.h"
#include "pack/pack.h"
#include "roomwire/bus/v1/calls.pb-c.h"
#include "store/scripts.h"
#include "support/port.h"
#include "support/test.h"
#include "wire/put.h"
#include "wire/wire.h"

#include <math.h>

enum {
    ROOM = 7,
    OTHER_ROOM = 8,
};

static fake_port *fake;
static void *core;
static rw_buffer bundle;
static rw_pack *meadow;

static void start(void) {
    rw_problems problems = {0};
    if (rw_pack_bundle(RW_SOURCE_DIR "/examples/meadow", &bundle, &problems))
        meadow = rw_pack_load(rw_buffer_bytes(&bundle), "meadow", &problems);
    ck_assert_msg(meadow, "%s", problems.items[0].message);
    fake = fake_port_create(RW_SERVICE_EVENT_ROUTER);
    fake_port_join(fake, ROOM, RW_SERVICE_ROOM);
    fake_port_join(fake, OTHER_ROOM, RW_SERVICE_ROOM);
    core = rw_router_core.create(&fake->port, NULL);
}

static void stop(void) {
    fake_port_fail_all(fake);
    rw_router_core.destroy(core);
    fake_port_destroy(&fake);
    rw_pack_destroy(&meadow);
    rw_buffer_free(&bundle);
}

/* Signal n is a shot of the EMP gun by entity n + 1. */
static rw_signal *gun_signals(size_t count) {
    rw_signal *signals = RW_ARENA_NEW(&fake->arena, rw_signal, count);
    for (size_t i = 0; i < count; i++)
        signals[i] = (rw_signal){.from.prefab = RW_INDEX_OF(meadow->prefabs, "player"),
                                 .value = RW_UNIT_VALUE(0.6),
                                 .source = i + 1};
    return signals;
}

static RwBus__EvaluateRequest *request_of(const rw_signal *signals, size_t count) {
    RwBus__EvaluateRequest *request =
        rw_wire_new(&rw_bus__evaluate_request__descriptor, &fake->arena);
    request->pack = meadow->hash;
    request->signals = rw_signals_write(signals, count, &fake->arena);
    return request;
}

static RwBus__EvaluateRequest *shots(size_t count) {
    return request_of(gun_signals(count), count);
}

static void send_payload(rw_peer from, uint64_t key, rw_bytes payload) {
    RwBus__Request request = {.key = key, .payload = rw_wire_field(payload)};
    RwBus__Message message = {.body_case = RW_BUS__MESSAGE__BODY_REQUEST, .request = &request};
    rw_router_core.message(core, &(rw_sender){from, RW_SERVICE_ROOM}, &message);
    rw_router_core.step(core);
}

static void ask(rw_peer from, uint64_t key, const RwBus__EvaluateRequest *request) {
    send_payload(from, key, rw_wire_encode(&request->base, &fake->arena));
}

static void supply_pack(void) {
    fake_port_reply(fake, &rw_script_pack_get, FAKE_BYTES(rw_buffer_bytes(&bundle)));
    while (rw_router_core.step(core) != RW_NEVER)
        fake->port.now_us += RW_MS;
}

static const RwBus__EvaluateAnswer *last_answer(uint64_t key) {
    ck_assert_uint_gt(fake->sent.count, 0);
    const fake_sent *sent = &fake->sent.items[fake->sent.count - 1];
    ck_assert(sent->to == ROOM && sent->lane == RW_LANE_FLUSH && sent->message->answer->key == key);
    return rw_wire_decode(&rw_bus__evaluate_answer__descriptor,
                          rw_wire_bytes(sent->message->answer->payload), &fake->arena);
}

static size_t effect_count(uint64_t key) {
    const RwBus__Effects *effects = last_answer(key)->effects;
    return effects ? effects->n_target_indices : 0;
}

static const rw_effect *last_effects(uint64_t key) {
    return rw_effects_read(last_answer(key)->effects, &fake->arena);
}

static void expect_delivery(rw_effect effect, const char *name, const char *input,
                            rw_value expected, uint64_t source) {
    ck_assert(effect.kind == RW_EFFECT_DELIVER && effect.address.kind == RW_ADDRESS_OBJECT);
    ck_assert_str_eq(effect.address.name, name);
    ck_assert_str_eq(effect.name, input);
    ck_assert(rw_value_equal(effect.value, expected));
    ck_assert_uint_eq(effect.cause.source, source);
}

TEST(every_emp_shot_sways_the_flower_scares_the_animal_and_turns_the_radio_off) {
    start();
    ask(ROOM, 1, shots(2));
    supply_pack();
    ck_assert_uint_eq(effect_count(1), 6);
    ck_assert_uint_eq(last_answer(1)->effects->n_targets, 3);
    for (size_t shot = 0; shot < 2; shot++) {
        const rw_effect *got = last_effects(1) + 3 * shot;
        expect_delivery(got[0], "flower", "sway", RW_UNIT_VALUE(0.6), shot + 1);
        expect_delivery(got[1], "animal", "scare", RW_BOOL_VALUE(true), shot + 1);
        expect_delivery(got[2], "radio", "power", RW_BOOL_VALUE(false), shot + 1);
    }
    ask(ROOM, 2, shots(1));
    ck_assert_uint_eq(effect_count(2), 3);
    ck_assert_uint_eq(fake->stored.count, 0);
    stop();
}

TEST(requests_wait_once_each_for_their_pack_unless_cancelled_or_orphaned) {
    start();
    ask(ROOM, 1, shots(1));
    ask(ROOM, 1, shots(1));
    ask(ROOM, 2, shots(1));
    ask(OTHER_ROOM, 1, shots(1));
    RwBus__Cancel cancel = {.key = 2};
    RwBus__Message message = {.body_case = RW_BUS__MESSAGE__BODY_CANCEL, .cancel = &cancel};
    rw_router_core.message(core, &(rw_sender){ROOM, RW_SERVICE_ROOM}, &message);
    rw_router_core.peer(core, &(rw_member){OTHER_ROOM, RW_SERVICE_ROOM}, RW_PEER_LEFT);
    ck_assert(fake->sent.count == 0 && fake->stored.count == 1);
    supply_pack();
    ck_assert_uint_eq(fake->sent.count, 1);
    last_answer(1);
    stop();
}

TEST(requests_outlast_an_outage_of_redis) {
    start();
    ask(ROOM, 1, shots(1));
    fake_port_fail_all(fake);
    while (!fake->stored.count) {
        int64_t next_us = rw_router_core.step(core);
        ck_assert(fake->stored.count || (next_us > fake->port.now_us && next_us != RW_NEVER));
        fake->port.now_us += 100 * RW_MS;
    }
    supply_pack();
    ck_assert_uint_eq(effect_count(1), 3);
    stop();
}

TEST(a_missing_pack_gets_no_answer_until_it_is_published) {
    start();
    ask(ROOM, 1, shots(1));
    fake_port_reply(fake, &rw_script_pack_get, FAKE_NIL);
    ck_assert_int_eq(rw_router_core.step(core), RW_NEVER);
    ck_assert_uint_eq(fake->sent.count, 0);
    fake->port.now_us += 10 * RW_SECOND;
    ask(ROOM, 1, shots(1));
    supply_pack();
    ck_assert_uint_eq(effect_count(1), 3);
    stop();
}

/* A request of exactly this length, padded by a field that is not known. */
static rw_bytes padded_request(size_t length) {
    rw_bytes request = rw_wire_encode(&shots(0)->base, &fake->arena);
    uint8_t *bytes = rw_arena_alloc(&fake->arena, length, 1);
    size_t padding = length - request.length - 5; /* less a tag, and a length of four bytes */
    const uint8_t *end =
        rw_wire_put_header(mempcpy(bytes, request.data, request.length), 15, padding);
    ck_assert_ptr_eq(end + padding, bytes + length);
    return (rw_bytes){bytes, length};
}

TEST(the_requests_held_for_a_pack_have_16_mebibytes) {
    for (size_t past = 0; past < 2; past++) {
        start();
        send_payload(ROOM, 1, padded_request(8 << 20));
        send_payload(ROOM, 2, padded_request((8 << 20) + past));
        supply_pack();
        ck_assert_uint_eq(fake->sent.count, 2 - past);
        stop();
    }
}

TEST(only_so_many_requests_are_held) {
    start();
    const RwBus__EvaluateRequest *request = shots(0);
    for (uint64_t key = 1; key <= RW_ROUTER_HELD_MAX + 3; key++)
        ask(ROOM, key, request);
    supply_pack();
    ck_assert_uint_eq(fake->sent.count, RW_ROUTER_HELD_MAX);
    stop();
}

TEST(a_request_that_found_no_room_to_wait_is_answered_when_sent_again) {
    start();
    RwBus__EvaluateRequest *request = shots(1);
    for (unsigned i = 1; i <= RW_ROUTER_LOADS_MAX; i++) {
        request->pack = rw_arena_format(&fake->arena, "%032x", i);
        ask(ROOM, i, request);
    }
    ask(ROOM, 99, shots(1));
    for (unsigned i = 1; i <= RW_ROUTER_LOADS_MAX; i++)
        fake_port_reply(fake, &rw_script_pack_get, FAKE_NIL);
    supply_pack();
    ck_assert_uint_eq(fake->sent.count, 0);
    ask(ROOM, 99, shots(1));
    ck_assert_uint_eq(effect_count(99), 3);
    stop();
}

TEST(a_malformed_request_reaches_neither_redis_nor_the_graph) {
    start();
    RwBus__EvaluateRequest *request = shots(1);
    request->pack = "meadow";
    ask(ROOM, 1, request);
    send_payload(ROOM, 2, rw_bytes_of_text("\xff"));
    ck_assert(fake->sent.count == 0 && fake->stored.count == 0);
    stop();
}

TEST(a_state_from_a_newer_version_gets_no_answer_to_replace_it) {
    start();
    ask(ROOM, 1, shots(1));
    supply_pack();
    size_t sent = fake->sent.count;
    RwBus__EvaluateRequest *request = shots(1);
    request->state = rw_wire_field(rw_bytes_of_text("\x08\x63"));
    ask(ROOM, 2, request);
    ck_assert_uint_eq(fake->sent.count, sent);
    stop();
}

TEST(invalid_signals_are_skipped_and_the_rest_evaluated) {
    start();
    rw_signal *signals = gun_signals(9);
    signals[0].from.prefab = 999;
    signals[1].from.output = 999;
    signals[2].from.object = 999;
    signals[3].from.object = 1; /* placed, and no player */
    signals[4].kind = RW_HAPPENING_ZONE_ENTERED;
    signals[5].value = RW_TEXT_VALUE("zap");
    signals[6].value = rw_value_zero(RW_TYPE_NONE);
    signals[7].kind = RW_SIGNAL_BY_HAND;
    signals[7].output = "no.such";
    ask(ROOM, 1, request_of(signals, 9));
    supply_pack();
    ck_assert_uint_eq(last_answer(1)->taken, 9);
    ck_assert_uint_eq(effect_count(1), 3);
    ck_assert_uint_eq(last_effects(1)->cause.source, 9);
    stop();
}

TEST(signals_in_malformed_columns_are_taken_and_do_nothing) {
    start();
    ask(ROOM, 1, shots(1));
    supply_pack();
    for (uint64_t fault = 0; fault < 7; fault++) {
        RwBus__EvaluateRequest *request = shots(2);
        RwBus__Rows *rows = request->signals->rows;
        rows->numbers[1] = fault == 0 ? NAN : fault == 1 ? 1.5 : 0.6;
        rows->positions[4] = fault == 2 ? INFINITY : 0;
        rows->n_numbers -= fault == 3;
        rows->n_sources -= fault == 4;
        rows->types[0] = fault == 5 ? RW_TYPE_INT : RW_TYPE_UNIT;
        request->signals->kinds[1] = fault == 6 ? RW_SIGNAL_BY_HAND : RW_SIGNAL_OUTPUT;
        ask(ROOM, 2 + fault, request);
        ck_assert(last_answer(2 + fault)->taken == 2 && effect_count(2 + fault) == 0);
    }
    stop();
}

TEST(a_value_of_each_type_crosses_the_bus_unchanged) {
    start();
    const rw_value values[] = {
        RW_BOOL_VALUE(true),
        RW_FLOAT_VALUE(-2.5),
        RW_INT_VALUE(INT64_MIN),
        {RW_TYPE_VEC3, .vec3 = {1, 2, 3}},
        {RW_TYPE_NONE},
        {RW_TYPE_COLOR, .color = 0xff8000ff},
        RW_ENTITY_VALUE(UINT64_MAX),
        RW_TEXT_VALUE("hi"),
        RW_UNIT_VALUE(1),
    };
    size_t count = sizeof values / sizeof *values;
    rw_signal *signals = gun_signals(count);
    for (size_t i = 0; i < count; i++)
        signals[i].value = values[i];
    rw_bytes bytes = rw_wire_encode(&request_of(signals, count)->signals->base, &fake->arena);
    const rw_signal *read = rw_signals_read(
        rw_wire_decode(&rw_bus__signals__descriptor, bytes, &fake->arena), &fake->arena);
    for (size_t i = 0; i < count; i++)
        ck_assert(rw_value_equal(read[i].value, values[i]));
    stop();
}

TEST(an_unknown_room_kind_is_answered_with_its_state_untouched) {
    start();
    RwBus__EvaluateRequest *request = shots(1);
    request->kind = 999;
    request->state = rw_wire_field(rw_bytes_of_text("kept"));
    ask(ROOM, 1, request);
    supply_pack();
    ck_assert_uint_eq(effect_count(1), 0);
    ck_assert(rw_bytes_equal(rw_wire_bytes(last_answer(1)->state), rw_bytes_of_text("kept")));
    stop();
}

TEST(a_flood_of_signals_gets_a_bounded_answer_that_says_how_many_were_taken) {
    start();
    ask(ROOM, 1, shots(RW_EFFECTS_MAX / 2));
    supply_pack();
    ck_assert_uint_eq(last_answer(1)->taken, (RW_EFFECTS_MAX + 2) / 3);
    ck_assert_uint_eq(effect_count(1), 3 * (size_t)last_answer(1)->taken);
    stop();
}
