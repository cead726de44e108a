#include "roomwire/bus/v1/calls.pb-c.h"
#include "spawn_pool.h"
#include "store/scripts.h"
#include "support/port.h"
#include "support/test.h"
#include "wire/wire.h"

enum {
    HOST = 10,
    KEY = 77
};

static fake_port *fake;
static void *core;

static void set_up(void) {
    fake = fake_port_create(RW_SERVICE_SPAWN_POOL);
    fake_port_join(fake, HOST, RW_SERVICE_ROOM);
    core = rw_spawn_pool_core.create(&fake->port, NULL);
}

static void tear_down(void) {
    fake_port_fail_all(fake);
    rw_spawn_pool_core.summary(core);
    rw_spawn_pool_core.destroy(core);
    fake_port_destroy(&fake);
}

static void request_bytes(rw_bytes payload) {
    RwBus__Request body = RW_BUS__REQUEST__INIT;
    body.key = KEY;
    body.payload = rw_wire_field(payload);
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_REQUEST;
    message.request = &body;
    rw_spawn_pool_core.message(core, &(rw_sender){HOST, RW_SERVICE_ROOM}, &message);
}

static void request(const char *room, const char *prefab) {
    RwBus__PoolRequest body = RW_BUS__POOL_REQUEST__INIT;
    body.room = (char *)room;
    body.epoch = 5;
    body.serial = 6;
    body.prefab = (char *)prefab;
    body.total = 32;
    body.game_quota = 100;
    body.kind = "match";
    body.prewarm_max = 9;
    request_bytes(rw_wire_encode(&body.base, &fake->arena));
}

TEST(a_request_is_answered_only_with_what_the_store_recorded) {
    set_up();
    request("g/a", "arrow");
    const char *const expected[] = {"g/a", "5", "6", "arrow", "32", "100", "match", "9"};
    const fake_stored *stored = fake_port_find(fake, &rw_script_pool_grant);
    ck_assert_uint_eq(stored->count, 8);
    for (size_t i = 0; i < stored->count; i++)
        ck_assert_str_eq((const char *)stored->arguments[i].data, expected[i]);
    ck_assert(!fake->sent.count && !rw_spawn_pool_core.drain(core));

    fake_port_reply(fake, &rw_script_pool_grant, FAKE_ARRAY(FAKE_INT(20), FAKE_INT(1)));
    ck_assert(fake->sent.count == 1 && fake->sent.items[0].to == HOST);
    const RwBus__Answer *answer = fake->sent.items[0].message->answer;
    const RwBus__PoolAnswer *body = rw_wire_decode(&rw_bus__pool_answer__descriptor,
                                                   rw_wire_bytes(answer->payload), &fake->arena);
    ck_assert(answer->key == KEY && body->granted == 20 && body->scarce);
    ck_assert(rw_spawn_pool_core.drain(core));
    tear_down();
}

TEST(a_failed_or_fenced_request_is_left_unanswered) {
    set_up();
    request("g/a", "arrow");
    request("g/a", "arrow");
    fake_port_reply(fake, &rw_script_pool_grant, FAKE_FAILED);
    fake_port_reply(fake, &rw_script_pool_grant, FAKE_TEXT("fenced"));
    ck_assert_uint_eq(fake->sent.count, 0);
    tear_down();
}

TEST(a_bad_request_never_reaches_the_store) {
    set_up();
    request_bytes(rw_bytes_of_text("\xff"));
    request("no-game", "arrow");
    request("g/a", "");
    request("g/a", "two\nlines");
    ck_assert(!fake->stored.count && !fake->sent.count);
    tear_down();
}

TEST(requests_that_wait_for_the_store_are_bounded) {
    set_up();
    for (int i = 0; i < RW_GRANTS_IN_FLIGHT_MAX + 10; i++)
        request("g/a", "arrow");
    ck_assert_uint_eq(fake->stored.count, RW_GRANTS_IN_FLIGHT_MAX);
    fake_port_fail_all(fake);
    request("g/a", "arrow");
    ck_assert_uint_eq(fake->stored.count, 1);
    tear_down();
}
