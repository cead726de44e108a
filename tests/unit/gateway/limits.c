/* A client's limits in docs/limits.md, each at its figure and just past it. */
#include "fixture.h"

#define SWEEP_US (250 * RW_MS) /* a deadline may be noticed so late */

static ProtobufCBinaryData text_of(size_t length) {
    return (ProtobufCBinaryData){length,
                                 memset(rw_arena_alloc(&fake->arena, length, 1), 'x', length)};
}

TEST(those_who_are_being_refused_keep_nobody_from_a_place_that_comes_free) {
    start();
    for (int by_address = 0; by_address <= 1; by_address++) {
        settings.connections_max = by_address ? 100 : 1;
        settings.address_connections_max = by_address ? 1 : 100;
        fake_socket *first = open_socket_from("192.0.2.1");
        ck_assert_int_eq(open_socket_from("192.0.2.1")->close_code, RW_CLOSE_TRY_LATER);
        rw_client_closed(first->socket.client);
        fake_socket *third = open_socket_from("192.0.2.1");
        ck_assert_int_eq(third->close_code, 0);
        rw_client_closed(third->socket.client);
    }
    stop();
}

TEST(a_hello_has_10_s_and_a_silence_45_s) {
    start();
    fake_socket *mute = open_socket(), *silent = guest();
    advance(10 * RW_SECOND - 1);
    ck_assert_int_eq(mute->close_code, 0);
    advance(SWEEP_US);
    expect_error(mute, CODE(TIMEOUT), RW_CLOSE_POLICY);
    advance(35 * RW_SECOND - SWEEP_US);
    ck_assert_int_eq(silent->close_code, 0);
    advance(SWEEP_US);
    expect_error(silent, CODE(TIMEOUT), RW_CLOSE_POLICY);
    stop();
}

TEST(a_join_has_15_s_to_reach_its_room) {
    start();
    fake_socket *socket = guest();
    SAY(socket, JOIN, join, .game = TEXT("arena"), .room = TEXT("r"));
    advance(15 * RW_SECOND - 1);
    ck_assert_uint_eq(socket->frames.count, 0);
    advance(SWEEP_US);
    expect_error(socket, CODE(UNAVAILABLE), 0);
    stop();
}

TEST(a_burst_is_5000_frames_and_a_second_earns_1000_more) {
    start();
    fake_socket *socket = guest();
    advance(RW_SECOND);
    for (int i = 0; i < 5000; i++)
        SAY(socket, RESYNC, resync);
    advance(RW_SECOND);
    for (int i = 0; i < 50; i++) { /* each costs 10 */
        SAY(socket, JOIN, join, .game = TEXT("chess"));
        expect_error(socket, CODE(NO_GAME), 0);
        SAY(socket, LIST_ROOMS, list_rooms, .game = TEXT("chess"));
        expect_error(socket, CODE(NO_GAME), 0);
    }
    SAY(socket, RESYNC, resync);
    expect_error(socket, CODE(RATE_LIMITED), RW_CLOSE_POLICY);
    stop();
}

TEST(a_name_has_128_bytes) {
    start();
    fake_socket *socket = open_socket();
    SAY(socket, HELLO, hello, .version = 1, .name = text_of(129));
    expect_error(socket, CODE(INVALID), RW_CLOSE_POLICY);
    socket = open_socket();
    SAY(socket, HELLO, hello, .version = 1, .name = text_of(128));
    ck_assert_ptr_nonnull(take(socket)->welcome);
    SAY(socket, JOIN, join, .game = TEXT("arena"), .room = text_of(129));
    expect_error(socket, CODE(INVALID), 0);
    SAY(socket, JOIN, join, .game = TEXT("arena"), .room = text_of(128));
    ck_assert_uint_eq(strlen(take_attach(socket)->room), strlen("arena/") + 128);
    stop();
}

TEST(a_join_has_16_labels_of_128_bytes) {
    start();
    RwClient__Label **labels = rw_wire_array(&rw_client__label__descriptor, 17, &fake->arena);
    for (size_t i = 0; i < 17; i++)
        labels[i]->key = labels[i]->value = text_of(128 - i);
    fake_socket *socket = guest();
    const size_t counts[] = {17, 16, 16};
    for (size_t i = 0; i < 3; i++) {
        labels[0]->value = text_of(i == 1 ? 129 : 128);
        SAY(socket, JOIN, join, .game = TEXT("arena"), .room = TEXT("r"), .n_labels = counts[i],
            .labels = labels);
        if (i < 2)
            expect_error(socket, CODE(INVALID), 0);
    }
    ck_assert_uint_eq(take_attach(socket)->create->n_labels, 16);
    stop();
}

TEST(a_client_has_8_listings_in_flight) {
    start();
    fake_socket *socket = guest();
    for (int i = 0; i < 8; i++)
        SAY(socket, LIST_ROOMS, list_rooms, .game = TEXT("arena"));
    ck_assert_uint_eq(socket->frames.count, 0);
    SAY(socket, LIST_ROOMS, list_rooms, .game = TEXT("arena"));
    expect_error(socket, CODE(RATE_LIMITED), 0);
    fake_port_reply(fake, &rw_script_room_list, FAKE_FAILED);
    expect_error(socket, CODE(UNAVAILABLE), 0);
    SAY(socket, LIST_ROOMS, list_rooms, .game = TEXT("arena"));
    ck_assert_uint_eq(socket->frames.count, 0);
    stop();
}

TEST(an_input_has_256_values) {
    static float values[257];
    start();
    fake_socket *socket = player("r");
    SAY(socket, INPUT, input, .sequence = 1, .n_values = 256, .values = values);
    SAY(socket, INPUT, input, .sequence = 2, .n_values = 257, .values = values);
    expect_error(socket, CODE(INVALID), 0);
    advance(FLUSH_MS * RW_MS);
    ck_assert_uint_eq(take_traffic(ROOM_A)->n_input_values, 256);
    stop();
}

TEST(commands_are_busy_once_256_kib_of_them_wait) {
    start();
    fake_socket *socket = player("r");
    RwClient__Spawn spawn = {BASE(rw_client__spawn), .prefab = text_of(32 << 10)};
    for (uint64_t id = 1; id <= 9; id++)
        SAY(socket, COMMAND, command, .id = id, .built_in_case = RW_CLIENT__COMMAND__BUILT_IN_SPAWN,
            .spawn = &spawn);
    const RwClient__Reply *reply = take(socket)->replies[0];
    ck_assert(reply->id == 9 && reply->outcome == OUTCOME(BUSY));
    stop();
}
