/* From rooms to clients, slow ones included. */
#include "core/client.h"
#include "fixture.h"

static void flush_everything(fake_socket *socket, uint32_t view) {
    RwClient__Own own = {BASE(rw_client__own), .last_input = 4};
    RwClient__Reply reply = {BASE(rw_client__reply), .id = 6};
    FLUSH(socket, ROOM_A, 1, .view = view, .own = part((RwClient__ServerFrame){.own = &own}),
          .reliable = part(
              (RwClient__ServerFrame){.n_replies = 1, .replies = &(RwClient__Reply *){&reply}}));
}

static void expect_parts(fake_socket *socket, bool with_view) {
    const RwClient__ServerFrame *frame = take(socket);
    ck_assert_int_eq(frame->delta != NULL, with_view);
    ck_assert_int_eq(frame->own != NULL, with_view);
    ck_assert(frame->events[0]->tick == BROADCAST_TICK && frame->replies[0]->id == 6);
    ck_assert_uint_eq(socket->frames.count, 0);
}

static void set_backlog(fake_socket *socket, size_t bytes) {
    socket->socket.backlog_bytes = bytes;
    socket->socket.backlog_frames = bytes != 0;
}

TEST(a_slow_client_keeps_reliable_parts_and_gets_a_snapshot_once_it_has_caught_up) {
    start();
    fake_socket *socket = player("r");
    flush_everything(socket, DELTA);
    expect_parts(socket, true);

    set_backlog(socket, 200000);
    flush_everything(socket, DELTA);
    expect_parts(socket, false);
    set_backlog(socket, 100);
    advance(RW_SECOND);
    ck_assert_uint_eq(count_sent(RW_BUS__MESSAGE__BODY_TRAFFIC), 0);

    set_backlog(socket, 0);
    flush_everything(socket, DELTA);
    expect_parts(socket, false);
    advance(FLUSH_MS * RW_MS);
    ck_assert_uint_eq(take_traffic(ROOM_A)->resyncs[0], socket->session);
    flush_everything(socket, SNAPSHOT);
    expect_parts(socket, true);
    flush_everything(socket, DELTA);
    expect_parts(socket, true);
    stop();
}

TEST(views_are_dropped_only_past_128_kib_or_40_frames) {
    start();
    for (size_t extra_frame = 0; extra_frame <= 1; extra_frame++) {
        fake_socket *socket = player("r");
        socket->socket.backlog_bytes = 128 << 10;
        socket->socket.backlog_frames = 40;
        flush_everything(socket, DELTA);
        expect_parts(socket, true);
        socket->socket.backlog_bytes += !extra_frame;
        socket->socket.backlog_frames += extra_frame;
        flush_everything(socket, DELTA);
        expect_parts(socket, false);
    }
    stop();
}

TEST(a_client_that_stays_behind_is_closed_and_its_neighbour_is_not) {
    start();
    fake_socket *slow = player("r");
    fake_socket *quick = player("r");
    set_backlog(slow, 200000);
    for (int second = 0; second < 10; second++) {
        flush_everything(slow, DELTA);
        expect_parts(slow, false);
        flush_everything(quick, DELTA);
        expect_parts(quick, true);
        advance(RW_SECOND);
    }
    advance(RW_SECOND / 4);
    expect_error(slow, CODE(TOO_SLOW), RW_CLOSE_POLICY);
    ck_assert_int_eq(quick->close_code, 0);
    stop();
}

TEST(a_backlog_past_the_hard_limit_is_thrown_away_at_once) {
    start();
    fake_socket *socket = player("r");
    set_backlog(socket, 4 << 20);
    flush_everything(socket, DELTA);
    expect_parts(socket, false);
    set_backlog(socket, (4 << 20) + 1);
    flush_everything(socket, DELTA);
    expect_error(socket, CODE(TOO_SLOW), RW_CLOSE_POLICY);
    ck_assert_uint_eq(socket->socket.backlog_bytes, 0);
    stop();
}

static void send_chunk(fake_socket *socket, uint64_t epoch, int64_t x) {
    RwClient__Chunk chunk = {BASE(rw_client__chunk), .x = x};
    RwClient__Terrain terrain = {BASE(rw_client__terrain), .n_chunks = 1,
                                 .chunks = &(RwClient__Chunk *){&chunk}};
    flush(socket, ROOM_A, epoch, true,
          (RwBus__Recipient){.reliable = part((RwClient__ServerFrame){.terrain = &terrain})});
}

TEST(bulk_that_overtakes_its_joined_waits_for_it) {
    start();
    fake_socket *socket = player("r");
    send_chunk(socket, 2, 100);
    send_chunk(socket, 3, 1);
    send_chunk(socket, 3, 2);
    ck_assert_uint_eq(socket->frames.count, 0);
    seat(socket, ROOM_A, 3);
    send_chunk(socket, 3, 3);
    for (int64_t x = 1; x <= 3; x++)
        ck_assert_int_eq(take(socket)->terrain->chunks[0]->x, x);
    stop();
}

TEST(deltas_overtake_the_terrain_of_a_busy_client) {
    start();
    fake_socket *socket = player("r");
    set_backlog(socket, 20000);
    send_chunk(socket, 1, 1);
    send_chunk(socket, 1, 2);
    flush_everything(socket, DELTA);
    expect_parts(socket, true);
    set_backlog(socket, 0);
    flush_everything(socket, DELTA);
    send_chunk(socket, 1, 3);
    ck_assert_ptr_nonnull(take(socket)->delta);
    for (int64_t x = 1; x <= 3; x++)
        ck_assert_int_eq(take(socket)->terrain->chunks[0]->x, x);
    stop();
}

/* A frame of this size, which is all one field that no client knows. */
static void send_bulk(fake_socket *socket, size_t bytes, uint64_t mark) {
    uint8_t *data = rw_arena_alloc(&fake->arena, bytes, 1);
    size_t rest = bytes - 6;
    memcpy(data,
           (uint8_t[]){0xfa, 0x07, (uint8_t)rest | 0x80, (uint8_t)(rest >> 7) | 0x80,
                       (uint8_t)(rest >> 14) | 0x80, (uint8_t)(rest >> 21)},
           6);
    flush(socket, ROOM_A, 1, true,
          (RwBus__Recipient){.reliable = {bytes, data}, .bulk_mark = mark});
}

TEST(a_room_hears_how_much_terrain_the_socket_has_taken_and_not_how_much_is_held) {
    start();
    fake_socket *socket = player("r");
    send_bulk(socket, 200000, 1);
    set_backlog(socket, 20000);
    send_bulk(socket, 200000, 2);
    advance(FLUSH_MS * RW_MS);
    ck_assert_uint_eq(count_sent(RW_BUS__MESSAGE__BODY_TRAFFIC), 0);
    set_backlog(socket, 0);
    flush_everything(socket, DELTA);
    advance(FLUSH_MS * RW_MS);
    const RwBus__Traffic *traffic = take_traffic(ROOM_A);
    ck_assert(traffic->n_bulk_marks == 1 && traffic->bulk_marks[0] == 2);
    ck_assert_uint_eq(traffic->bulk_sessions[0], socket->session);
    stop();
}

TEST(a_client_that_cannot_keep_up_with_its_terrain_is_closed) {
    start();
    fake_socket *socket = player("r");
    set_backlog(socket, 20000);
    send_bulk(socket, 8 << 20, 1);
    ck_assert_int_eq(socket->close_code, 0);
    send_bulk(socket, 6, 2);
    expect_error(socket, CODE(TOO_SLOW), RW_CLOSE_POLICY);
    stop();
}

TEST(the_resume_token_goes_into_a_joined_of_any_length_and_spares_its_neighbours) {
    start();
    fake_socket *socket = player("r");
    char name[200] = {0};
    RwClient__Pong before = {BASE(rw_client__pong), .echo = 1};
    RwClient__Joined joined = {BASE(rw_client__joined), .room = name, .last_durable = 2};
    RwClient__RoomStatus after = {BASE(rw_client__room_status), .host = 3};
    for (size_t length = 1; length < sizeof name; length++) {
        name[length - 1] = 'x';
        FLUSH(socket, ROOM_A, 1, .joined = true, .seat = SEAT,
              .reliable = part(
                  (RwClient__ServerFrame){.pong = &before, .joined = &joined, .status = &after}));
        const RwClient__ServerFrame *frame = take(socket);
        ck_assert(frame->pong->echo == 1 && frame->joined->last_durable == 2 &&
                  frame->status->host == 3);
        ck_assert_str_eq(frame->joined->room, name);
        rw_resume resume;
        ck_assert(rw_resume_token_read(&gateway->catalog.key, &socket->socket.client->account,
                                       rw_wire_bytes(frame->joined->resume_token), &resume,
                                       &gateway->scratch));
        ck_assert(resume.seat == SEAT && resume.last_durable == 2);
    }
    stop();
}

TEST(an_overloaded_gateway_skips_old_deltas_and_asks_for_a_snapshot) {
    start();
    fake_socket *socket = player("r");
    delay_us = 400 * RW_MS;
    flush_everything(socket, DELTA);
    expect_parts(socket, true);
    delay_us = 600 * RW_MS;
    flush_everything(socket, DELTA);
    expect_parts(socket, false);
    advance(FLUSH_MS * RW_MS);
    ck_assert_uint_eq(take_traffic(ROOM_A)->n_resyncs, 1);
    flush_everything(socket, SNAPSHOT);
    expect_parts(socket, true);
    stop();
}

TEST(a_clock_that_stood_still_is_not_taken_for_overload_for_long) {
    start();
    fake_socket *socket = player("r");
    delay_us = 60 * RW_SECOND;
    flush_everything(socket, DELTA);
    expect_parts(socket, false);
    advance(1100 * RW_MS);
    flush_everything(socket, SNAPSHOT);
    expect_parts(socket, true);
    flush_everything(socket, DELTA);
    expect_parts(socket, true);
    stop();
}
