#include "rig.h"

#include <math.h>

static uint64_t buy(unsigned flags) {
    return roomwire_command(client, "buy", NULL, 0, flags);
}

static void reply(uint64_t id, RwClient__Outcome outcome, uint64_t last_durable) {
    RwClient__ServerFrame *frame = new_frame();
    SET(frame, replies, NEW(reply));
    frame->replies[0]->id = id;
    frame->replies[0]->outcome = outcome;
    frame->replies[0]->last_durable = last_durable;
    receive(frame);
}

static void refuse(RwClient__ErrorCode code, bool fatal) {
    RwClient__ServerFrame *frame = new_frame();
    frame->error = NEW(error);
    frame->error->code = code;
    frame->error->fatal = fatal;
    frame->error->message = "no";
    receive(frame);
}

TEST(a_resume_repeats_the_input_and_the_durable_commands_alone) {
    begin_seated();
    roomwire_set_input(client, "turn", 0.5);
    buy(ROOMWIRE_DURABLE);
    buy(0);
    pass_ms(1);
    ck_assert_str_eq(sent(), "command 1 #11, command 2 #0, input 1 0.5");
    rw_session_lost(client, "cut");
    ck_assert_str_eq(reported(), "state:2, reply 2:4");
    ck_assert_uint_eq(buy(0), 0);
    ck_assert_uint_eq(buy(ROOMWIRE_DURABLE), 3);
    welcome();
    receive(joined_frame(1, 11));
    ck_assert_str_eq(sent(), "hello 5, resume, input 1 0.5, command 1 #11, command 3 #12");
    reply(1, RW_CLIENT__OUTCOME__OUTCOME_DONE, 0);
    reply(1, RW_CLIENT__OUTCOME__OUTCOME_DONE, 0);
    ck_assert_str_eq(reported(), "rejoined:0, state:1, reply 1:1");
    end();
}

static void buy_on_rejoin(const roomwire_event *event) {
    if (event->type == ROOMWIRE_EVENT_REJOINED || event->type == ROOMWIRE_EVENT_DEACTIVATE)
        buy(ROOMWIRE_DURABLE);
}

TEST(a_command_from_a_callback_is_numbered_after_the_joined_that_caused_it) {
    begin_seated();
    listener = buy_on_rejoin;
    RwClient__ServerFrame *frame = joined_frame(2, 20);
    frame->delta->n_entered = 2;
    receive(frame);
    ck_assert_str_eq(sent(), "command 1 #21, command 2 #22");
    end();
}

TEST(busy_durable_commands_go_again_with_the_same_numbers) {
    begin_seated();
    buy(ROOMWIRE_DURABLE);
    buy(ROOMWIRE_DURABLE);
    sent();
    reply(1, RW_CLIENT__OUTCOME__OUTCOME_BUSY, 0);
    reply(2, RW_CLIENT__OUTCOME__OUTCOME_OUT_OF_ORDER, 10);
    ck_assert_str_eq(sent(), "");
    pass_ms(100);
    ck_assert_str_eq(sent(), "command 1 #11, command 2 #12");
    ck_assert_str_eq(reported(), "");
    end();
}

TEST(commands_that_a_room_can_never_take_are_not_renumbered) {
    begin_seated();
    buy(ROOMWIRE_DURABLE);
    reply(1, RW_CLIENT__OUTCOME__OUTCOME_OUT_OF_ORDER, 7);
    ck_assert_str_eq(reported(), "reply 1:4");
    buy(ROOMWIRE_DURABLE);
    pass_ms(100);
    ck_assert_str_eq(sent(), "command 1 #11, command 2 #8");
    end();
}

TEST(at_most_64_durable_commands_are_in_flight_and_256_wait) {
    begin_seated();
    while (buy(ROOMWIRE_DURABLE))
        continue;
    ck_assert_uint_eq(client->pending.count, 256);
    ck_assert_str_eq(strstr(sent(), "command 64 "), "command 64 #74");
    reply(1, RW_CLIENT__OUTCOME__OUTCOME_DONE, 0);
    ck_assert_str_eq(sent(), "command 65 #75");
    end();
}

TEST(a_seat_that_has_gone_ends_the_room_and_not_the_client) {
    begin_seated();
    buy(ROOMWIRE_DURABLE);
    rw_session_lost(client, "cut");
    buy(ROOMWIRE_DURABLE);
    welcome();
    refuse(RW_CLIENT__ERROR_CODE__ERROR_CODE_NO_SEAT, false);
    ck_assert_str_eq(reported(), "state:2, reply 1:4, reply 2:2, deactivate 101:0, "
                                 "deactivate 102:0, deactivate 103:0, left:5, state:1");
    ck_assert(roomwire_list_games(client));
    end();
}

TEST(silence_is_a_loss_but_a_pause_between_polls_is_not) {
    begin_seated();
    pass_ms(30000);
    ck_assert_str_eq(reported(), "");
    pass_ms(10000);
    ck_assert_str_eq(reported(), "state:2");
    for (int i = 0; i < 320; i++)
        pass_ms(1000);
    ck_assert_int_eq(roomwire_client_state(client), ROOMWIRE_STATE_CLOSED);
    ck_assert_str_eq(roomwire_problem(client), "cannot reconnect: no answer");
    end();
}

TEST(with_no_reconnect_the_first_loss_closes_the_client) {
    begin_with((roomwire_options){.no_reconnect = true});
    rw_session_lost(client, "cut");
    pass_ms(1);
    ck_assert_int_eq(roomwire_client_state(client), ROOMWIRE_STATE_CLOSED);
    ck_assert_str_eq(roomwire_problem(client), "the connection was lost: cut");
    end();
}

TEST(a_server_that_drops_every_welcomed_client_is_tried_ever_more_slowly) {
    begin();
    for (int i = 0; i < 4; i++) {
        rw_session_lost(client, "cut");
        welcome();
    }
    rw_session_lost(client, "cut");
    pass_ms(399);
    ck_assert_int_eq(client->link, RW_LINK_DOWN);
    end();
}

TEST(a_reconnection_presents_the_newest_jwt) {
    begin();
    roomwire_set_jwt(client, "a.b.c");
    rw_session_lost(client, "cut");
    pass_ms(1000);
    rw_session_opened(client);
    ck_assert(rw_bytes_equal(rw_wire_bytes(last_sent->hello->jwt), rw_bytes_of_text("a.b.c")));
    end();
}

TEST(errors_answer_a_request_or_reconnect_or_close) {
    begin();
    ck_assert(!roomwire_list_games(client));
    refuse(RW_CLIENT__ERROR_CODE__ERROR_CODE_GOING_AWAY, true);
    welcome();
    ck_assert_str_eq(sent(), "hello 5, join");
    refuse(RW_CLIENT__ERROR_CODE__ERROR_CODE_ROOM_FULL, false);
    ck_assert(roomwire_list_games(client));
    pass_ms(1);
    RwClient__ServerFrame *frame = new_frame();
    frame->games = NEW(game_list);
    receive(frame);
    refuse(RW_CLIENT__ERROR_CODE__ERROR_CODE_BAD_TOKEN, true);
    ck_assert_str_eq(reported(), "state:2, state:1, error:10, games:0, error:4, state:3");
    end();
}

TEST(the_quickest_ping_sets_the_servers_time) {
    begin();
    const int64_t trips_ms[] = {20, 400};
    for (size_t i = 0; i < 2; i++) {
        RwClient__ServerFrame *frame = new_frame();
        frame->pong = NEW(pong);
        frame->pong->echo = (uint64_t)client->now_us;
        frame->pong->server_time_us = frame->pong->echo + 10000 + 777000000;
        pass_ms(trips_ms[i]);
        receive(frame);
    }
    ck_assert_int_eq(roomwire_server_time_us(client), client->now_us + 777000000);
    ck_assert(roomwire_ping_ms(client) == 400);
    end();
}

TEST(poses_are_two_flushes_behind_and_turn_the_short_way) {
    begin_seated();
    for (uint64_t time_ms = 50; time_ms <= 100; time_ms += 50) {
        pass_ms(50);
        RwClient__ServerFrame *frame = delta_frame(time_ms);
        SET(frame->delta, move_gaps, 0);
        SET(frame->delta, move_x, 1024 / STEP);
        SET(frame->delta, move_yaw, -16384 / ANGLE_STEP);
        receive(frame);
    }
    roomwire_entity *pilot = roomwire_find_entity(client, 101);
    pass_ms(25);
    ck_assert_double_eq_tol(roomwire_entity_pose(pilot).x, 0.5, 1e-9);
    ck_assert_double_eq_tol(roomwire_entity_pose(pilot).yaw, -M_PI / 4, 1e-9);
    pass_ms(1000);
    ck_assert(roomwire_entity_pose(pilot).x == 2);
    end();
}

TEST(a_teleport_is_a_jump) {
    begin_seated();
    pass_ms(50);
    RwClient__ServerFrame *frame = delta_frame(50);
    SET(frame->delta, move_gaps, 0);
    SET(frame->delta, move_x, 50 * 1024 / STEP);
    receive(frame);
    roomwire_entity *pilot = roomwire_find_entity(client, 101);
    pass_ms(99);
    ck_assert(roomwire_entity_pose(pilot).x == 0);
    pass_ms(1);
    ck_assert(roomwire_entity_pose(pilot).x == 50);
    end();
}

TEST(a_change_of_status_is_reported_once) {
    begin_seated();
    RwClient__ServerFrame *frame = new_frame();
    frame->status = NEW(room_status);
    frame->status->locked = true;
    receive(frame);
    receive(frame);
    ck_assert_str_eq(reported(), "status:0");
    ck_assert(roomwire_current_room(client)->locked);
    end();
}

static const char *text_of(ProtobufCBinaryData bytes) {
    return rw_arena_copy(&arena, bytes.data, bytes.len);
}

static void expect_listing(const roomwire_event *event) {
    ck_assert_str_eq(event->name, "den");
    ck_assert_uint_eq(event->count, 1);
    const roomwire_listing *room = event->rooms[0];
    ck_assert_str_eq(room->name, "den");
    ck_assert_str_eq(room->kind, "duel");
    ck_assert(room->players == 1 && room->seats == 2 && room->label_count == 1);
    ck_assert_str_eq(room->labels[0].key, "map");
    ck_assert_str_eq(room->labels[0].value, "dunes");
}

TEST(a_listing_takes_its_filter_and_gives_a_page_of_rooms) {
    begin_seated();
    roomwire_label map = {"map", "dunes"};
    roomwire_list_options options = {sizeof options, "arena", "duel", "cave", &map, 1};
    ck_assert(roomwire_list_rooms(client, &options));
    pass_ms(1);
    ck_assert_str_eq(sent(), "list_rooms");
    const RwClient__ListRooms *asked = last_sent->list_rooms;
    ck_assert_str_eq(text_of(asked->game), "arena");
    ck_assert_str_eq(text_of(asked->kind), "duel");
    ck_assert_str_eq(text_of(asked->after), "cave");

    RwClient__RoomListing *room = NEW(room_listing);
    room->name = "den";
    room->kind = "duel";
    room->players = 1;
    room->seats = 2;
    room->n_labels = asked->n_labels;
    room->labels = asked->labels;
    RwClient__ServerFrame *frame = new_frame();
    frame->rooms = NEW(room_list);
    frame->rooms->next = rw_wire_field(rw_bytes_of_text("den"));
    SET(frame->rooms, rooms, room);
    listener = expect_listing;
    receive(frame);
    listener = NULL;
    ck_assert_str_eq(reported(), "rooms:0");
    end();
}

TEST(spawn_and_release_are_commands_that_may_be_durable) {
    begin_seated();
    ck_assert_uint_eq(roomwire_spawn(client, "arrow", &(roomwire_vec3){1, 2, 3}, 0.5, 0), 1);
    const RwClient__Spawn *spawn = last_sent->command->spawn;
    ck_assert_str_eq(text_of(spawn->prefab), "arrow");
    ck_assert(spawn->position->x == 1 && spawn->position->y == 2 && spawn->position->z == 3);
    ck_assert(spawn->yaw == 0.5);
    roomwire_spawn(client, "arrow", NULL, 0, ROOMWIRE_DURABLE);
    ck_assert_ptr_null(last_sent->command->spawn->position);
    roomwire_release(client, 103, ROOMWIRE_DURABLE);
    ck_assert(last_sent->command->built_in_case == RW_CLIENT__COMMAND__BUILT_IN_RELEASE);
    ck_assert_uint_eq(last_sent->command->release, 103);
    ck_assert_str_eq(sent(), "command 1 #0, command 2 #11, command 3 #12");
    reply(3, RW_CLIENT__OUTCOME__OUTCOME_REJECTED, 0);
    ck_assert_str_eq(reported(), "reply 3:2");
    end();
}

TEST(a_slot_keeps_its_instance_and_its_next_entity_does_not_slide) {
    begin_seated();
    roomwire_entity *arrow = roomwire_find_entity(client, 103);
    roomwire_entity_set_user(arrow, &arena);
    RwClient__ServerFrame *frame = delta_frame(50);
    SET(frame->delta, released, 5);
    SET(frame->delta, entered, new_entity(5, 104, ARROW));
    frame->delta->entered[0]->x = 4096;
    frame->delta->entered[0]->activated = true;
    receive(frame);
    ck_assert_str_eq(reported(), "deactivate 103:1, activate 104:1");
    ck_assert_ptr_eq(roomwire_find_entity(client, 104), arrow);
    ck_assert(roomwire_entity_user(arrow) == &arena && roomwire_entity_pose(arrow).x == 4);
    end();
}

TEST(an_entity_that_changes_slot_or_version_goes_and_comes) {
    begin_seated();
    RwClient__ServerFrame *frame = joined_frame(2, 0);
    frame->delta->entered[2]->slot = 6;
    receive(frame);
    ck_assert_str_eq(reported(), "deactivate 103:0, rejoined:0, activate 103:0");
    frame->joined->schema->pack = "newer";
    receive(frame);
    ck_assert_str_eq(reported(), "deactivate 101:2, deactivate 102:2, deactivate 103:2, "
                                 "rejoined:0, activate 101:2, activate 102:2, activate 103:2");
    end();
}

TEST(a_small_frame_cannot_ask_for_all_memory) {
    begin();
    RwClient__ServerFrame *frame = joined_frame(1, 0);
    char *motto = memset(rw_arena_alloc(&arena, RW_TEXT_BYTES_MAX + 1, 1), 'a', RW_TEXT_BYTES_MAX);
    frame->joined->schema->prefabs[PILOT]->properties[MOTTO]->initial =
        rw_value_to_wire(RW_TEXT_VALUE(motto), &arena);
    frame->delta->n_entered = 20000;
    frame->delta->entered = RW_ARENA_NEW(&arena, RwClient__Entity *, 20000);
    for (uint32_t i = 0; i < 20000; i++)
        frame->delta->entered[i] = new_entity(i, i + 1, PILOT);
    receive(frame);
    ck_assert_str_eq(reported(), "state:3");
    ck_assert_ptr_nonnull(strstr(roomwire_problem(client), "more than 256 MiB"));
    end();
}

TEST(mistakes_in_calls_are_refused_with_their_cause) {
    begin_seated();
    ck_assert(!roomwire_set_input(client, "turn", NAN));
    ck_assert(!roomwire_set_input(client, "jump", 1));
    ck_assert_str_eq(roomwire_problem(client), "the room has no control \"jump\"");
    ck_assert(!roomwire_command(client, "sell", NULL, 0, 0));
    ck_assert(!roomwire_command(client, "buy", &(roomwire_value){0}, 1, 0));
    ck_assert(!roomwire_list_rooms(client, &(roomwire_list_options){0}));
    struct {
        roomwire_list_options known;
        int newer;
    } options = {{sizeof options}, 1};
    ck_assert(!roomwire_list_rooms(client, &options.known));
    ck_assert_str_eq(roomwire_problem(client), "the options need a newer version of the library");
    pass_ms(100);
    ck_assert_str_eq(sent(), "");
    end();
}

static void destroy_at_once(roomwire_client *from, const roomwire_event *event, void *user) {
    *(bool *)user = strstr(event->message, "ws://") != NULL;
    roomwire_destroy(from);
}

TEST(a_callback_hears_of_a_bad_url_and_may_destroy_the_client) {
    bool heard_why = false;
    roomwire_options options = {sizeof options, "game.example", .callback = destroy_at_once,
                                .user = &heard_why};
    ck_assert(!roomwire_poll(roomwire_connect(&options)));
    ck_assert(heard_why);
}
