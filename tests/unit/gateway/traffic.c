/* From clients to rooms. */
#include "fixture.h"

#include <math.h>

#define TRAFFIC RW_BUS__MESSAGE__BODY_TRAFFIC
#define FLUSH_US (FLUSH_MS * RW_MS)

TEST(a_room_gets_one_batch_just_before_its_flush_with_the_newest_inputs) {
    start();
    fake_socket *first = player("r");
    fake_socket *second = player("r");
    SAY(first, INPUT, input, .sequence = 1, .n_values = 2, .values = (float[]){1, 2});
    SAY(first, INPUT, input, .sequence = 3, .n_values = 1, .values = (float[]){3});
    SAY(first, INPUT, input, .sequence = 2, .n_values = 1, .values = (float[]){4});
    SAY(first, INPUT, input, .sequence = 4, .n_values = 1, .values = (float[]){NAN});
    expect_error(first, CODE(INVALID), 0);
    SAY(second, COMMAND, command, .id = 5);
    advance(46 * RW_MS);
    ck_assert_uint_eq(count_sent(TRAFFIC), 0);
    advance(RW_MS);
    const RwBus__Traffic *traffic = take_traffic(ROOM_A);
    ck_assert(traffic->n_input_sessions == 1 && traffic->input_sequences[0] == 3);
    ck_assert(traffic->input_counts[0] == 2 && traffic->input_values[0] == 3 &&
              traffic->input_values[1] == 2);
    ck_assert(traffic->n_commands == 1 && traffic->commands[0]->session == second->session);

    SAY(first, INPUT, input, .sequence = 5);
    advance(FLUSH_US - 1);
    ck_assert_uint_eq(count_sent(TRAFFIC), 0);
    advance(1);
    ck_assert_uint_eq(take_traffic(ROOM_A)->n_commands, 0);
    stop();
}

TEST(a_batch_is_in_time_however_long_the_rooms_last_turn_took) {
    for (int64_t took_ms = 0; took_ms < 3 * FLUSH_MS; took_ms += 10) {
        start();
        turn_us = took_ms * RW_MS;
        SAY(player("r"), INPUT, input, .sequence = 1);
        advance((46 - took_ms % FLUSH_MS) * RW_MS);
        ck_assert_uint_eq(count_sent(TRAFFIC), 0);
        advance(RW_MS);
        ck_assert_uint_eq(count_sent(TRAFFIC), 1);
        stop();
    }
}

TEST(rooms_in_one_phase_share_a_step_and_other_phases_do_not) {
    start();
    fake_socket *sockets[3] = {player("a")};
    advance(RW_MS);
    sockets[1] = player("b");
    advance(10 * RW_MS);
    sockets[2] = player("c");
    for (int i = 0; i < 3; i++)
        SAY(sockets[i], INPUT, input, .sequence = 1);
    advance(36 * RW_MS);
    ck_assert_uint_eq(count_sent(TRAFFIC), 2);
    SAY(sockets[1], INPUT, input, .sequence = 2);
    advance(11 * RW_MS);
    ck_assert_uint_eq(count_sent(TRAFFIC), 3);
    stop();
}

TEST(a_quiet_room_is_sent_to_promptly_and_again_if_the_bus_refuses) {
    start();
    fake_socket *socket = player("r");
    advance(RW_SECOND);
    SAY(socket, COMMAND, command, .id = 1);
    ck_assert_uint_eq(take_traffic(ROOM_A)->n_commands, 1);
    fake->full = true;
    SAY(socket, COMMAND, command, .id = 2);
    fake->full = false;
    advance(FLUSH_US);
    ck_assert_uint_eq(take_traffic(ROOM_A)->commands[0]->command->id, 2);
    stop();
}

TEST(unanswered_commands_and_the_last_input_go_again_after_a_joined) {
    start();
    fake_socket *socket = player("r");
    SAY(socket, INPUT, input, .sequence = 4);
    for (uint64_t id = 11; id <= 13; id++)
        SAY(socket, COMMAND, command, .id = id);
    advance(FLUSH_US);
    ck_assert_uint_eq(take_traffic(ROOM_A)->n_commands, 3);
    FLUSH(socket, ROOM_A, 1, .n_answered = 1, .answered = (uint64_t[]){2});
    take(socket);
    seat(socket, ROOM_B, 2);
    advance(FLUSH_US);
    const RwBus__Traffic *traffic = take_traffic(ROOM_B);
    ck_assert(traffic->n_commands == 2 && traffic->input_sequences[0] == 4);
    ck_assert(traffic->commands[0]->number == 1 && traffic->commands[1]->command->id == 13);
    stop();
}

TEST(an_attach_says_which_commands_may_have_run) {
    start();
    fake_socket *socket = player("r");
    SAY(socket, COMMAND, command, .id = 11);
    advance(FLUSH_US);
    take_traffic(ROOM_A);
    SAY(socket, COMMAND, command, .id = 12);
    room_gone("arena/r", ROOM_A, 1);
    ck_assert_uint_eq(take_attach(socket)->attach->commands_sent, 1);
    stop();
}

TEST(a_command_past_the_limit_is_busy_and_one_outside_a_room_is_rejected) {
    start();
    fake_socket *socket = player("r");
    for (uint64_t id = 1; id <= 257; id++)
        SAY(socket, COMMAND, command, .id = id);
    const RwClient__Reply *reply = take(socket)->replies[0];
    ck_assert(reply->id == 257 && reply->outcome == OUTCOME(BUSY));
    socket = guest();
    SAY(socket, COMMAND, command, .id = 1);
    ck_assert_int_eq(take(socket)->replies[0]->outcome, OUTCOME(REJECTED));
    stop();
}

TEST(a_leave_is_repeated_until_the_room_ends_the_session) {
    start();
    fake_socket *socket = player("r");
    SAY(socket, LEAVE, leave);
    advance(RW_SECOND);
    ck_assert(take_traffic(ROOM_A)->n_leaves && take_traffic(ROOM_A)->n_leaves);
    RwClient__Left left = {BASE(rw_client__left), .reason = LEFT(ASKED)};
    FLUSH(socket, ROOM_A, 1, .ended = true,
          .reliable = part((RwClient__ServerFrame){.left = &left}));
    ck_assert_int_eq(take(socket)->left->reason, LEFT(ASKED));
    ck_assert(!gateway->sessions.count && !rw_dict_count(&gateway->rooms));
    stop();
}

TEST(a_leave_is_answered_though_the_room_is_silent) {
    start();
    fake_socket *socket = player("r");
    SAY(socket, LEAVE, leave);
    advance(4 * RW_SECOND);
    ck_assert_int_eq(take(socket)->left->reason, LEFT(ASKED));
    ck_assert_uint_eq(gateway->sessions.count, 0);
    stop();
}

TEST(what_a_client_says_just_before_closing_still_arrives) {
    start();
    fake_socket *socket = player("r");
    SAY(socket, COMMAND, command, .id = 1);
    SAY(socket, LEAVE, leave);
    rw_client_closed(socket->socket.client);
    const RwBus__Traffic *traffic = take_traffic(ROOM_A);
    ck_assert(traffic->n_commands == 1 && traffic->n_leaves == 1);
    advance(RW_SECOND);
    ck_assert_uint_eq(count_sent(TRAFFIC), 0);
    stop();
}

TEST(a_stream_of_resyncs_asks_for_few_snapshots_and_the_last_is_not_lost) {
    start();
    fake_socket *socket = player("r");
    size_t asked = 0;
    for (int i = 0; i < 40; i++) {
        if (i < 20)
            SAY(socket, RESYNC, resync);
        advance(FLUSH_US);
        size_t resyncs = count_sent(TRAFFIC) ? take_traffic(ROOM_A)->n_resyncs : 0;
        FLUSH(socket, ROOM_A, 1, .view = resyncs ? SNAPSHOT : DELTA);
        asked += resyncs;
    }
    ck_assert_uint_eq(asked, 3);
    stop();
}
