/* Join modes, and following a room from one process to another. */
#include "fixture.h"

#include "base/assert.h"

#define REQUEST RW_BUS__MESSAGE__BODY_REQUEST

TEST(a_join_by_name_may_create_the_first_kind_and_enter_any) {
    start();
    fake_socket *socket = guest();
    SAY(socket, JOIN, join, .game = TEXT("arena"), .room = TEXT("r"));
    const RwBus__RoomRequest *request = take_attach(socket);
    ck_assert_str_eq(request->room, "arena/r");
    ck_assert_uint_eq(socket->asked, rw_port_pick(&fake->port, RW_SERVICE_ROOM,
                                                  rw_bytes_hash(rw_bytes_of_text("arena/r"))));
    ck_assert_str_eq(request->create->kind, "arena");
    ck_assert_str_eq(request->attach->kind, "");
    ck_assert_str_eq(request->attach->account, socket->welcome->account);
    ck_assert_str_eq(request->attach->name, "Ada");
    seat(socket, socket->asked, 1);
    ck_assert(socket->joined->player == 3 && socket->joined->resume_token.len);
    stop();
}

TEST(existing_never_creates_and_create_always_does) {
    start();
    fake_socket *socket = guest();
    SAY(socket, JOIN, join, .mode = MODE(EXISTING), .game = TEXT("arena"), .room = TEXT("r"));
    ck_assert_ptr_null(take_attach(socket)->create);
    refuse_attach(socket, CODE(NO_ROOM));
    expect_error(socket, CODE(NO_ROOM), 0);

    SAY(socket, JOIN, join, .mode = MODE(CREATE), .game = TEXT("arena"), .invite_only = true);
    const RwBus__RoomRequest *request = take_attach(socket);
    ck_assert(request->attach->must_create && request->create->invite_only);
    ck_assert_uint_eq(request->create->creator, socket->session);
    ck_assert_uint_gt(strlen(request->room), strlen("arena/"));
    stop();
}

TEST(a_join_that_breaks_a_rule_is_refused_and_reaches_no_room) {
    start();
    RwClient__Label label = {BASE(rw_client__label), .key = TEXT("k"), .value = TEXT("v")};
    RwClient__Label *twice[] = {&label, &label};
    ProtobufCBinaryData arena = TEXT("arena");
    ProtobufCBinaryData room = TEXT("r");
    char long_name[130] = {0};
    memset(long_name, 'x', sizeof long_name - 1);
    struct {
        RwClient__ErrorCode code;
        RwClient__Join join;
    } cases[] = {
        {CODE(NO_GAME), {.game = TEXT("chess"), .room = room}},
        {CODE(INVALID), {.game = arena}},
        {CODE(INVALID), {.game = arena, .room = TEXT("a\nb")}},
        {CODE(INVALID), {.game = arena, .room = TEXT(long_name)}},
        {CODE(INVALID), {.game = arena, .room = room, .kind = TEXT("lobby")}},
        {CODE(INVALID), {.game = arena, .room = room, .team = TEXT("\xff")}},
        {CODE(INVALID), {.game = arena, .room = room, .n_labels = 2, .labels = twice}},
        {CODE(INVALID), {.game = arena, .room = room, .mode = 99}},
        {CODE(NO_ROOM), {.mode = MODE(INVITE), .key = TEXT("short")}},
        {CODE(BAD_TOKEN), {.mode = MODE(RESUME)}},
    };
    fake_socket *socket = guest();
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++) {
        cases[i].join.base.descriptor = &rw_client__join__descriptor;
        say(socket, &(RwClient__ClientFrame){BASE(rw_client__client_frame),
                                             .body_case = RW_CLIENT__CLIENT_FRAME__BODY_JOIN,
                                             .join = &cases[i].join});
        expect_error(socket, cases[i].code, 0);
    }
    ck_assert_uint_eq(fake->sent.count, 0);
    stop();
}

TEST(an_invite_code_leads_to_its_room_in_either_case) {
    start();
    fake_socket *socket = guest();
    SAY(socket, JOIN, join, .mode = MODE(INVITE), .key = TEXT("abcd2345"));
    fake_port_reply(fake, &rw_script_invite_find, FAKE_FAILED);
    advance(0);
    fake_port_reply(fake, &rw_script_invite_find, FAKE_TEXT("arena/secret"));
    const RwBus__RoomRequest *request = take_attach(socket);
    ck_assert_str_eq(request->room, "arena/secret");
    ck_assert_str_eq(request->attach->invite, "ABCD2345");
    ck_assert_ptr_null(request->create);
    stop();
}

TEST(a_resume_token_works_for_its_account_alone) {
    start();
    fake_socket *first = player("r");
    fake_socket *other = guest();
    SAY(other, JOIN, join, .mode = MODE(RESUME), .key = first->joined->resume_token);
    expect_error(other, CODE(BAD_TOKEN), 0);
    ck_assert_uint_eq(count_sent(REQUEST), 0);

    fake_socket *again = open_socket();
    SAY(again, HELLO, hello, .version = 1, .token = first->welcome->token);
    SAY(again, JOIN, join, .mode = MODE(RESUME), .key = first->joined->resume_token);
    const RwBus__RoomRequest *request = take_attach(again);
    ck_assert_str_eq(request->room, "arena/r");
    ck_assert(request->attach->seat == SEAT && !request->create && !request->attach->again);
    stop();
}

static void rejoin(fake_socket *socket, uint64_t epoch, uint64_t last_durable, uint64_t sender) {
    RwClient__Joined joined = {BASE(rw_client__joined), .last_durable = last_durable};
    FLUSH(socket, ROOM_A, epoch, .joined = true, .seat = SEAT, .durable_session = sender,
          .reliable = part((RwClient__ServerFrame){.joined = &joined}));
}

TEST(a_later_attach_says_which_durable_number_the_client_last_heard) {
    start();
    fake_socket *first = player("r");
    rejoin(first, 1, 7, first->session);
    ProtobufCBinaryData token = take(first)->joined->resume_token;
    room_gone("arena/r", ROOM_A, 1);
    const RwBus__Attach *attach = take_attach(first)->attach;
    ck_assert(attach->joined_session == first->session && attach->joined_durable == 7);

    fake_socket *again = open_socket();
    SAY(again, HELLO, hello, .version = 1, .token = first->welcome->token);
    SAY(again, JOIN, join, .mode = MODE(RESUME), .key = token);
    attach = take_attach(again)->attach;
    ck_assert(attach->joined_session == first->session && attach->joined_durable == 7);
    stop();
}

TEST(a_joined_that_shows_the_durable_numbers_used_by_another_session_ends_this_one) {
    start();
    fake_socket *socket = player("r");
    rejoin(socket, 2, 3, socket->session + 1);
    ck_assert_int_eq(take(socket)->left->reason, LEFT(LOST));
    stop();
}

TEST(a_quick_join_that_finds_its_room_full_tries_another) {
    start();
    fake_socket *socket = guest();
    SAY(socket, JOIN, join, .mode = MODE(QUICK), .game = TEXT("arena"));
    fake_port_reply(fake, &rw_script_room_match, FAKE_ARRAY(FAKE_TEXT("arena/a"), FAKE_TEXT("")));
    ck_assert_ptr_null(take_attach(socket)->create);
    refuse_attach(socket, CODE(ROOM_FULL));
    fake_port_reply(fake, &rw_script_room_unreserve, FAKE_INT(1));

    const rw_bytes *arguments = fake_port_find(fake, &rw_script_room_match)->arguments;
    ck_assert_str_eq((const char *)arguments[9].data, "arena/a");
    fake_port_reply(fake, &rw_script_room_match,
                    FAKE_ARRAY(FAKE_TEXT("arena/b"), FAKE_BYTES(arguments[8])));
    ck_assert_str_eq(take_attach(socket)->create->kind, "arena");
    seat(socket, ROOM_A, 1);
    ck_assert_ptr_nonnull(fake_port_find(fake, &rw_script_room_unreserve));
    stop();
}

TEST(redirects_are_followed_at_once_but_do_not_spin) {
    start();
    fake_socket *socket = guest();
    SAY(socket, JOIN, join, .game = TEXT("arena"), .room = TEXT("r"));
    take_attach(socket);
    rw_peer other = socket->asked == ROOM_A ? ROOM_B : ROOM_A;
    answer_attach(socket, (RwBus__RoomAnswer){.owner = other});
    ck_assert_uint_eq(count_sent(REQUEST), 1);

    int requests = 0;
    for (int ms = 0; ms < 16000; ms++) {
        if (count_sent(REQUEST)) {
            take_attach(socket);
            ck_assert_uint_eq(socket->asked, other);
            other = other == ROOM_A ? ROOM_B : ROOM_A;
            answer_attach(socket, (RwBus__RoomAnswer){.owner = other});
            requests++;
        }
        advance(RW_MS);
    }
    ck_assert(requests > 10 && requests < 100);
    expect_error(socket, CODE(UNAVAILABLE), 0);
    stop();
}

TEST(a_room_that_is_gone_is_attached_again_at_once_and_may_be_made_again) {
    start();
    fake_socket *socket = guest();
    SAY(socket, JOIN, join, .mode = MODE(EXISTING), .game = TEXT("arena"), .room = TEXT("r"));
    take_attach(socket);
    seat(socket, ROOM_A, 5);
    room_gone("arena/r", ROOM_A, 4);
    room_gone("arena/r", ROOM_B, 5);
    ck_assert_uint_eq(count_sent(REQUEST), 0);
    room_gone("arena/r", ROOM_A, 5);
    const RwBus__RoomRequest *request = take_attach(socket);
    ck_assert(request->attach->again);
    ck_assert_str_eq(request->create->kind, "arena");
    stop();
}

TEST(sessions_attach_again_after_a_gap_a_death_or_a_silence) {
    start();
    fake_socket *socket = player("r");
    rw_gateway_core.peer(gateway, rw_port_member(&fake->port, ROOM_A), RW_PEER_GAP);
    take_attach(socket);
    ck_assert_uint_eq(socket->asked, ROOM_A);
    seat(socket, ROOM_A, 1);

    rw_member dead = fake_port_leave(fake, ROOM_A);
    rw_gateway_core.peer(gateway, &dead, RW_PEER_LEFT);
    take_attach(socket);
    ck_assert_uint_eq(socket->asked, ROOM_B);
    seat(socket, ROOM_B, 2);

    advance(2 * RW_SECOND);
    ck_assert_uint_eq(count_sent(REQUEST), 0);
    advance(450 * RW_MS);
    take_attach(socket);
    advance(30 * RW_SECOND);
    ck_assert(count_sent(REQUEST) > 0 && !socket->frames.count && !socket->close_code);
    stop();
}

TEST(an_attach_whose_joined_is_lost_is_made_again) {
    start();
    fake_socket *socket = guest();
    SAY(socket, JOIN, join, .game = TEXT("arena"), .room = TEXT("r"));
    take_attach(socket);
    answer_attach(socket, (RwBus__RoomAnswer){.epoch = 1});
    FLUSH(socket, socket->asked, 1, .view = DELTA);
    advance(3 * RW_SECOND);
    ck_assert(count_sent(REQUEST) > 0 && !socket->frames.count);
    stop();
}

TEST(a_new_epoch_takes_the_other_sessions_along_and_fences_the_old_owner) {
    start();
    fake_socket *first = player("r");
    fake_socket *second = player("r");
    seat(first, ROOM_B, 2);
    uint64_t session = second->session;
    take_attach(second);
    ck_assert(second->session == session && second->asked == ROOM_B);

    FLUSH(second, ROOM_A, 1, .view = DELTA);
    FLUSH(first, ROOM_A, 1, .view = DELTA);
    ck_assert(!first->frames.count && !second->frames.count);
    ck_assert_uint_eq(count_sent(RW_BUS__MESSAGE__BODY_FENCE), 1);
    fake_sent fence = take_sent(RW_BUS__MESSAGE__BODY_FENCE);
    ck_assert(fence.to == ROOM_A && fence.message->fence->epoch == 2);
    stop();
}

TEST(a_refused_reattach_ends_in_left_and_unknown_outcomes) {
    start();
    const RwClient__ErrorCode codes[] = {CODE(FORBIDDEN), CODE(QUARANTINED)};
    const RwClient__LeftReason reasons[] = {LEFT(REPLACED), LEFT(LOST)};
    for (size_t i = 0; i < RW_COUNT_OF(codes); i++) {
        fake_socket *socket = player("r");
        SAY(socket, COMMAND, command, .id = 8);
        room_gone("arena/r", ROOM_A, 1);
        take_attach(socket);
        refuse_attach(socket, codes[i]);
        const RwClient__ServerFrame *frame = take(socket);
        ck_assert_int_eq(frame->left->reason, reasons[i]);
        ck_assert(frame->replies[0]->id == 8 && frame->replies[0]->outcome == OUTCOME(UNKNOWN));
        ck_assert_int_eq(socket->close_code, 0);
    }
    stop();
}

TEST(a_socket_that_closes_while_attaching_is_dropped_now_and_when_heard_of) {
    start();
    fake_socket *socket = guest();
    SAY(socket, JOIN, join, .game = TEXT("arena"), .room = TEXT("r"));
    take_attach(socket);
    rw_client_closed(socket->socket.client);
    ck_assert_uint_eq(take_traffic(socket->asked)->drops[0], socket->session);
    FLUSH(socket, ROOM_B, 1, .joined = true);
    ck_assert_uint_eq(take_traffic(ROOM_B)->drops[0], socket->session);
    stop();
}

TEST(a_gateway_at_capacity_refuses_every_join_but_a_resume) {
    start();
    fake_socket *seated = player("r");
    fake->port.at_capacity = true;
    fake_socket *socket = guest();
    const RwClient__JoinMode modes[] = {MODE(UNSPECIFIED), MODE(EXISTING), MODE(CREATE),
                                        MODE(QUICK), MODE(INVITE)};
    for (size_t i = 0; i < RW_COUNT_OF(modes); i++) {
        SAY(socket, JOIN, join, .mode = modes[i], .game = TEXT("arena"), .room = TEXT("r"),
            .key = TEXT("ABCDEFGH"));
        expect_error(socket, CODE(UNAVAILABLE), 0);
    }
    ck_assert_uint_eq(count_sent(REQUEST), 0);

    fake_socket *back = open_socket();
    SAY(back, HELLO, hello, .version = 1, .token = seated->welcome->token);
    SAY(back, JOIN, join, .mode = MODE(RESUME), .key = seated->joined->resume_token);
    ck_assert_uint_eq(take_attach(back)->attach->seat, SEAT);

    fake->port.at_capacity = false;
    SAY(socket, JOIN, join, .game = TEXT("arena"), .room = TEXT("r"));
    ck_assert_str_eq(take_attach(socket)->room, "arena/r");
    stop();
}

static void refuse_for_capacity(fake_socket *socket) {
    RwClient__Error error = {BASE(rw_client__error), .code = CODE(UNAVAILABLE), .message = "busy"};
    take_attach(socket);
    answer_attach(socket, (RwBus__RoomAnswer){.error = &error, .at_capacity = true});
}

TEST(a_room_process_at_capacity_ends_a_join_at_once_unless_a_quick_one_can_go_elsewhere) {
    start();
    fake_socket *socket = guest();
    SAY(socket, JOIN, join, .game = TEXT("arena"), .room = TEXT("r"));
    refuse_for_capacity(socket);
    expect_error(socket, CODE(UNAVAILABLE), 0);

    SAY(socket, JOIN, join, .mode = MODE(QUICK), .game = TEXT("arena"));
    fake_port_reply(fake, &rw_script_room_match, FAKE_ARRAY(FAKE_TEXT("arena/a"), FAKE_TEXT("")));
    refuse_for_capacity(socket);
    ck_assert_uint_eq(socket->frames.count, 0);
    fake_port_reply(fake, &rw_script_room_match, FAKE_ARRAY(FAKE_TEXT("arena/b"), FAKE_TEXT("")));
    RW_EACH (member, fake->members)
        member->at_capacity = true;
    refuse_for_capacity(socket);
    expect_error(socket, CODE(UNAVAILABLE), 0);
    ck_assert_ptr_null(fake_port_find(fake, &rw_script_room_match));
    stop();
}
