#include "worker.h"

#include "support/port.h"
#include "support/test.h"
#include "terrain/terrain.h"
#include "wire/wire.h"

enum {
    ROOM = 7,
    OTHER_ROOM = 8,
};

static fake_port *fake;
static void *core;
static RwBus__TerrainSettings settings;

static void start(uint32_t grid) {
    fake = fake_port_create(RW_SERVICE_TERRAIN_GEN);
    fake_port_join(fake, ROOM, RW_SERVICE_ROOM);
    fake_port_join(fake, OTHER_ROOM, RW_SERVICE_ROOM);
    core = rw_worker_core.create(&fake->port, NULL);
    settings = rw_terrain_defaults();
    settings.grid = grid;
}

static void stop(void) {
    rw_worker_core.destroy(core);
    fake_port_destroy(&fake);
}

static void send_payload(rw_peer from, uint64_t key, rw_bytes payload) {
    RwBus__Request request = {.key = key, .payload = rw_wire_field(payload)};
    RwBus__Message message = {.body_case = RW_BUS__MESSAGE__BODY_REQUEST, .request = &request};
    rw_worker_core.message(core, &(rw_sender){from, RW_SERVICE_ROOM}, &message);
}

static void ask(rw_peer from, uint64_t key, int64_t x, int64_t z) {
    RwBus__ChunkRequest request = RW_BUS__CHUNK_REQUEST__INIT;
    request.settings = &settings;
    request.x = x;
    request.z = z;
    send_payload(from, key, rw_wire_encode(&request.base, &fake->arena));
}

static void cancel(rw_peer from, uint64_t key) {
    RwBus__Cancel body = {.key = key};
    RwBus__Message message = {.body_case = RW_BUS__MESSAGE__BODY_CANCEL, .cancel = &body};
    rw_worker_core.message(core, &(rw_sender){from, RW_SERVICE_ROOM}, &message);
}

static void finish(void) {
    while (rw_worker_core.step(core) != RW_NEVER)
        fake->port.now_us += RW_MS;
}

static const RwBus__ChunkAnswer *answer_at(size_t index, rw_peer to, uint64_t key) {
    ck_assert_uint_lt(index, fake->sent.count);
    const fake_sent *sent = &fake->sent.items[index];
    ck_assert(sent->to == to && sent->lane == RW_LANE_BULK && sent->message->answer->key == key);
    return rw_wire_decode(&rw_bus__chunk_answer__descriptor,
                          rw_wire_bytes(sent->message->answer->payload), &fake->arena);
}

TEST(a_request_is_answered_with_its_chunk_on_the_bulk_lane) {
    start(17);
    ask(ROOM, 1, -3, 4);
    finish();
    const char *why;
    const rw_terrain *terrain = rw_terrain_create(&settings, &fake->arena, &why);
    rw_chunk chunk = rw_terrain_chunk(terrain, -3, 4, &fake->arena);
    ck_assert(rw_bytes_equal(rw_wire_bytes(answer_at(0, ROOM, 1)->data),
                             rw_chunk_encode(&chunk, &fake->arena)));
    stop();
}

TEST(a_repeat_is_answered_once_while_queued_and_again_afterwards) {
    start(5);
    ask(ROOM, 1, 0, 0);
    ask(ROOM, 1, 0, 0);
    ask(OTHER_ROOM, 1, 0, 0);
    finish();
    ck_assert_uint_eq(fake->sent.count, 2);
    answer_at(1, OTHER_ROOM, 1);
    ask(ROOM, 1, 0, 0);
    finish();
    answer_at(2, ROOM, 1);
    stop();
}

TEST(cancelled_requests_and_those_of_a_dead_room_are_not_made) {
    start(5);
    for (uint64_t key = 1; key <= 3; key++) {
        ask(ROOM, key, 0, 0);
        ask(OTHER_ROOM, key, 0, 0);
    }
    cancel(ROOM, 2);
    cancel(OTHER_ROOM, 3);
    rw_worker_core.peer(core, &(rw_member){OTHER_ROOM, RW_SERVICE_ROOM}, RW_PEER_LEFT);
    finish();
    ck_assert_uint_eq(fake->sent.count, 2);
    answer_at(0, ROOM, 1);
    answer_at(1, ROOM, 3);
    stop();
}

TEST(a_step_makes_one_heavy_chunk_and_asks_for_another_step) {
    start(257);
    ask(ROOM, 1, 0, 0);
    ask(ROOM, 2, 1, 0);
    ck_assert_int_eq(rw_worker_core.step(core), fake->port.now_us);
    ck_assert_uint_eq(fake->sent.count, 1);
    finish();
    answer_at(1, ROOM, 2);
    stop();
}

TEST(a_full_queue_drops_new_requests) {
    start(2);
    for (uint64_t key = 1; key <= RW_WORKER_QUEUE_MAX + 5; key++)
        send_payload(ROOM, key, (rw_bytes){0});
    finish();
    ck_assert_uint_eq(fake->sent.count, RW_WORKER_QUEUE_MAX);
    answer_at(RW_WORKER_QUEUE_MAX - 1, ROOM, RW_WORKER_QUEUE_MAX);
    stop();
}

TEST(a_request_that_can_never_succeed_is_answered_with_the_reason) {
    start(65);
    ask(ROOM, 1, INT64_MIN, 0);
    settings.grid = 5000;
    ask(ROOM, 2, 0, 0);
    send_payload(ROOM, 3, rw_bytes_of_text("\xff"));
    send_payload(ROOM, 4, (rw_bytes){0});
    finish();
    ck_assert_ptr_nonnull(strstr(answer_at(0, ROOM, 1)->error, "2^31 m"));
    ck_assert_str_eq(answer_at(1, ROOM, 2)->error, "grid must be from 2 to 1025, not 5000");
    ck_assert_ptr_nonnull(strstr(answer_at(2, ROOM, 3)->error, "not a ChunkRequest"));
    ck_assert_ptr_nonnull(strstr(answer_at(3, ROOM, 4)->error, "missing"));
    stop();
}

TEST(a_workers_queue_holds_8_mebibytes) {
    static const uint8_t junk[1 << 20];
    start(2);
    for (uint64_t key = 1; key <= 9; key++)
        send_payload(ROOM, key, (rw_bytes){junk, key <= 8 ? sizeof junk : 1});
    finish();
    ck_assert_uint_eq(fake->sent.count, 8);
    stop();
}
