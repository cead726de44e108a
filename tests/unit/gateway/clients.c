/* Hello, bad frames, deadlines and limits. */
#include "fixture.h"

#include "base/random.h"

TEST(a_guest_token_names_the_same_account_again) {
    start();
    const RwClient__Welcome *first = guest()->welcome;
    ck_assert_str_ne(first->account, guest()->welcome->account);
    fake_socket *again = open_socket();
    SAY(again, HELLO, hello, .version = 7, .token = first->token);
    const RwClient__Welcome *second = take(again)->welcome;
    ck_assert_str_eq(second->account, first->account);
    ck_assert_uint_eq(second->version, 1);
    stop();
}

TEST(a_guest_token_with_any_byte_changed_is_refused) {
    start();
    ProtobufCBinaryData token = guest()->welcome->token;
    for (size_t i = 0; i < token.len; i++) {
        fake_socket *socket = open_socket();
        token.data[i] ^= 1;
        SAY(socket, HELLO, hello, .version = 1, .token = token);
        token.data[i] ^= 1;
        expect_error(socket, CODE(BAD_TOKEN), RW_CLOSE_POLICY);
    }
    stop();
}

TEST(a_bad_frame_closes_that_client_alone_and_drops_its_session) {
    start();
    fake_socket *bystander = player("r");
    fake_socket *socket = player("r");
    rw_client_received(socket->socket.client, rw_bytes_of_text("\xff\xff"));
    expect_error(socket, CODE(MALFORMED), RW_CLOSE_INVALID_DATA);
    advance(0);
    ck_assert_uint_eq(take_traffic(ROOM_A)->drops[0], socket->session);

    rw_client_received((socket = guest())->socket.client, (rw_bytes){0});
    expect_error(socket, CODE(MALFORMED), RW_CLOSE_INVALID_DATA);
    rw_client_received_text((socket = guest())->socket.client);
    expect_error(socket, CODE(MALFORMED), RW_CLOSE_UNSUPPORTED_DATA);
    rw_client_received_too_much((socket = guest())->socket.client);
    expect_error(socket, CODE(TOO_LARGE), RW_CLOSE_TOO_BIG);
    socket = open_socket();
    SAY(socket, PING, ping, .echo = 1);
    expect_error(socket, CODE(WRONG_STATE), RW_CLOSE_POLICY);

    SAY(bystander, PING, ping, .echo = 5);
    ck_assert_uint_eq(take(bystander)->pong->echo, 5);
    stop();
}

static bool decodes_in_a_mebibyte(RwClient__Value **values, size_t count) {
    RwClient__Command command = {BASE(rw_client__command), .n_arguments = count,
                                 .arguments = values};
    RwClient__ClientFrame frame = {BASE(rw_client__client_frame), .command = &command,
                                   .body_case = RW_CLIENT__CLIENT_FRAME__BODY_COMMAND};
    return rw_wire_decode_capped(&rw_client__client_frame__descriptor,
                                 rw_wire_encode(&frame.base, &fake->arena), &fake->arena, 1 << 20);
}

TEST(a_frame_that_grows_too_much_when_decoded_is_malformed) {
    start();
    fake_socket *socket = player("r");
    size_t fitting = 0, too_many = 30000;
    RwClient__Value **values = rw_wire_array(&rw_client__value__descriptor, too_many, &fake->arena);
    while (too_many - fitting > 1) {
        size_t count = (fitting + too_many) / 2;
        *(decodes_in_a_mebibyte(values, count) ? &fitting : &too_many) = count;
    }
    SAY(socket, COMMAND, command, .n_arguments = fitting, .arguments = values);
    ck_assert_int_eq(socket->close_code, 0);
    socket = player("r");
    SAY(socket, COMMAND, command, .n_arguments = too_many, .arguments = values);
    expect_error(socket, CODE(MALFORMED), RW_CLOSE_INVALID_DATA);
    stop();
}

TEST(a_damaged_join_is_attached_or_answered) {
    start();
    RwClient__Label label = {BASE(rw_client__label), .key = TEXT("k"), .value = TEXT("v")};
    RwClient__Join join = {BASE(rw_client__join), .mode = MODE(CREATE),
                           .game = TEXT("arena"), .room = TEXT("r"),
                           .n_labels = 1,         .labels = &(RwClient__Label *){&label}};
    RwClient__ClientFrame frame = {BASE(rw_client__client_frame),
                                   .body_case = RW_CLIENT__CLIENT_FRAME__BODY_JOIN, .join = &join};
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        ProtobufCBinaryData bytes = rw_wire_field(rw_wire_encode(&frame.base, &fake->arena));
        size_t at = 1 + rw_random(&seed) % (bytes.len - 1);
        bytes.data[at] ^= (uint8_t)(1 << rw_random(&seed) % 8);
        fake_socket *socket = guest();
        rw_client_received(socket->socket.client, rw_wire_bytes(bytes));
        ck_assert_uint_eq(gateway->sessions.count + socket->frames.count, 1);
        rw_client_closed(socket->socket.client);
    }
    ck_assert_uint_eq(rw_dict_count(&gateway->rooms), 0);
    stop();
}

TEST(pongs_keep_a_silent_client_and_nothing_keeps_a_dead_one) {
    start();
    fake_socket *mute = open_socket();
    fake_socket *alive = guest();
    fake_socket *dead = guest();
    for (int i = 0; i < 4; i++) {
        advance(16 * RW_SECOND);
        ck_assert_int_eq(alive->pings, i + 1);
        rw_client_received_pong(alive->socket.client);
    }
    expect_error(mute, CODE(TIMEOUT), RW_CLOSE_POLICY);
    expect_error(dead, CODE(TIMEOUT), RW_CLOSE_POLICY);
    ck_assert_int_eq(alive->close_code, 0);
    stop();
}

TEST(a_fast_client_is_let_be_and_a_flood_is_closed) {
    start();
    fake_socket *socket = guest();
    for (int i = 0; i < 6000; i++) {
        SAY(socket, INPUT, input, .sequence = 1);
        advance(2 * RW_MS);
    }
    ck_assert_int_eq(socket->close_code, 0);
    for (int i = 0; i < 6000; i++)
        SAY(socket, INPUT, input, .sequence = 1);
    expect_error(socket, CODE(RATE_LIMITED), RW_CLOSE_POLICY);
    stop();
}

TEST(a_client_past_the_cap_is_told_to_try_later) {
    start();
    settings.connections_max = 1;
    fake_socket *first = guest();
    fake_socket *second = open_socket();
    expect_error(second, CODE(UNAVAILABLE), RW_CLOSE_TRY_LATER);
    rw_client_closed(first->socket.client);
    rw_client_closed(second->socket.client);
    ck_assert_int_eq(guest()->close_code, 0);
    stop();
}

TEST(draining_sends_clients_away_and_keeps_their_seats) {
    start();
    fake_socket *socket = player("r");
    ck_assert(!rw_gateway_core.drain(gateway));
    advance(0);
    expect_error(socket, CODE(GOING_AWAY), RW_CLOSE_GOING_AWAY);
    const RwBus__Traffic *traffic = take_traffic(ROOM_A);
    ck_assert(traffic->n_drops == 1 && traffic->n_leaves == 0);
    rw_client_closed(socket->socket.client);
    ck_assert(rw_gateway_core.drain(gateway));
    stop();
}
