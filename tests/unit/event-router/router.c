/* The router, over the meadow example. */
#include "router.h"

#include "graph/evaluator.h"
#include "pack/wiring.h"
#include "roomwire/bus/v1/calls.pb-c.h"
#include "store/scripts.h"
#include "support/port.h"
#include "support/test.h"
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
static RwBus__EvaluateRequest *shots(size_t count) {
    rw_arena *arena = &fake->arena;
    RwBus__EvaluateRequest *request = rw_wire_new(&rw_bus__evaluate_request__descriptor, arena);
    request->pack = meadow->hash;
    request->n_signals = count;
    request->signals = rw_wire_array(&rw_bus__signal__descriptor, count, arena);
    for (size_t i = 0; i < count; i++) {
        RwBus__Signal *signal = request->signals[i];
        signal->prefab = RW_INDEX_OF(meadow->prefabs, "player");
        signal->value = rw_value_to_wire(RW_UNIT_VALUE(0.6), arena);
        signal->cause = rw_wire_new(&rw_bus__cause__descriptor, arena);
        signal->cause->source = i + 1;
    }
    return request;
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

static void expect_delivery(const RwBus__Delivery *delivery, const char *name, const char *input,
                            rw_value expected, uint64_t source) {
    rw_value value;
    rw_value_from_wire(delivery->value, &fake->arena, &value);
    ck_assert_int_eq(delivery->address, RW_BUS__ADDRESS__ADDRESS_OBJECT);
    ck_assert_str_eq(delivery->name, name);
    ck_assert_str_eq(delivery->input, input);
    ck_assert(rw_value_equal(value, expected));
    ck_assert_uint_eq(delivery->cause->source, source);
}

TEST(every_emp_shot_sways_the_flower_scares_the_animal_and_turns_the_radio_off) {
    start();
    ask(ROOM, 1, shots(2));
    supply_pack();
    const RwBus__EvaluateAnswer *answer = last_answer(1);
    ck_assert_uint_eq(answer->n_deliveries, 6);
    for (size_t shot = 0; shot < 2; shot++) {
        RwBus__Delivery **got = answer->deliveries + 3 * shot;
        expect_delivery(got[0], "flower", "sway", RW_UNIT_VALUE(0.6), shot + 1);
        expect_delivery(got[1], "animal", "scare", RW_BOOL_VALUE(true), shot + 1);
        expect_delivery(got[2], "radio", "power", RW_BOOL_VALUE(false), shot + 1);
    }
    ask(ROOM, 2, shots(1));
    ck_assert_uint_eq(last_answer(2)->n_deliveries, 3);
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
    ck_assert_uint_eq(last_answer(1)->n_deliveries, 3);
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
    ck_assert_uint_eq(last_answer(1)->n_deliveries, 3);
    stop();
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
    ck_assert_uint_eq(last_answer(99)->n_deliveries, 3);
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

TEST(invalid_signals_are_skipped_and_the_rest_evaluated) {
    start();
    RwBus__EvaluateRequest *request = shots(9);
    RwBus__Signal **signals = request->signals;
    signals[0]->prefab = 999;
    signals[1]->output = 999;
    signals[2]->object = 999;
    signals[3]->object = 1; /* placed, and no player */
    signals[4]->value->unit_value = NAN;
    signals[5]->value = rw_value_to_wire(RW_TEXT_VALUE("zap"), &fake->arena);
    signals[6]->value = NULL;
    signals[7]->cause->y = INFINITY;
    ask(ROOM, 1, request);
    supply_pack();
    ck_assert_uint_eq(last_answer(1)->n_deliveries, 3);
    ck_assert_uint_eq(last_answer(1)->deliveries[0]->cause->source, 9);
    stop();
}

TEST(an_unknown_room_kind_is_answered_with_its_state_untouched) {
    start();
    RwBus__EvaluateRequest *request = shots(1);
    request->kind = 999;
    request->state = rw_wire_field(rw_bytes_of_text("kept"));
    ask(ROOM, 1, request);
    supply_pack();
    ck_assert_uint_eq(last_answer(1)->n_deliveries, 0);
    ck_assert(rw_bytes_equal(rw_wire_bytes(last_answer(1)->state), rw_bytes_of_text("kept")));
    stop();
}

TEST(a_flood_of_signals_gets_a_bounded_answer) {
    start();
    ask(ROOM, 1, shots(RW_EFFECTS_MAX / 2));
    supply_pack();
    ck_assert_uint_eq(last_answer(1)->n_deliveries, (RW_EFFECTS_MAX + 2) / 3 * 3);
    stop();
}

TEST(only_the_gun_is_wired_in_the_meadow) {
    start();
    rw_room_kind kind = meadow->kinds.items[0];
    uint32_t player = RW_INDEX_OF(meadow->prefabs, "player");
    ck_assert(rw_pack_wired(&kind, player, 0, 0));
    ck_assert(!rw_pack_wired(&kind, RW_INDEX_OF(meadow->prefabs, "tower"), 1, 0));
    kind.graph = NULL;
    ck_assert(!rw_pack_wired(&kind, player, 0, 0));
    stop();
}

TEST(an_address_must_name_something_in_the_pack) {
    start();
    const char *text = "format: 1\n"
                       "nodes:\n"
                       "  a: {kind: object, name: flour}\n"
                       "  b: {kind: object, tag: players}\n"
                       "  c: {kind: object, instigator: true}\n";
    rw_problems problems = {0};
    const rw_yaml *root = rw_yaml_parse("g.yaml", rw_bytes_of_text(text), &fake->arena, &problems);
    rw_room_kind kind = meadow->kinds.items[0];
    kind.player = NULL;
    ck_assert_ptr_null(rw_pack_wire(meadow, &kind, root, &fake->arena, &problems));
    ck_assert_uint_eq(problems.count, 3);
    ck_assert_ptr_nonnull(strstr(problems.items[0].message, "unknown object \"flour\""));
    ck_assert_ptr_nonnull(strstr(problems.items[1].message, "unknown tag \"players\""));
    ck_assert_ptr_nonnull(strstr(problems.items[2].message, "has no player"));
    rw_problems_free(&problems);
    stop();
}
