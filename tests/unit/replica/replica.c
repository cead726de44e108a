#include "frames.h"

#include "base/random.h"
#include "support/test.h"
#include "wire/wire.h"

#define APPLY(frame, result) ck_assert_int_eq(rw_replica_apply(replica, frame), RW_REPLICA_##result)

TEST(entities_are_found_by_slot_id_and_name) {
    start();
    const rw_replica_entity *boss = rw_replica_by_name(replica, "boss");
    ck_assert_uint_eq(boss->id, 102);
    ck_assert_ptr_eq(boss, rw_replica_by_slot(replica, 1));
    ck_assert_ptr_eq(boss, rw_replica_by_id(replica, 102));
    ck_assert_uint_eq(rw_replica_own_entity(replica)->id, 101);
    ck_assert_int_eq(rw_replica_property(boss, "hp")->integer, 100);
    ck_assert_str_eq(rw_replica_property(boss, "motto")->text, "");
    ck_assert_ptr_null(rw_replica_property(boss, "mana"));
    ck_assert_ptr_null(rw_replica_property(rw_replica_by_name(replica, "nobody"), "hp"));
    ck_assert_ptr_null(rw_replica_by_slot(replica, UINT32_MAX));
    ck_assert_ptr_null(rw_replica_by_id(replica, 0));
    finish();
}

TEST(moves_count_in_steps_and_angles_wrap) {
    start();
    RwClient__ServerFrame *frame = new_delta();
    SET(frame->delta, move_gaps, 1, 4);
    SET(frame->delta, move_x, 3, -2);
    SET(frame->delta, move_yaw, -1, 2);
    APPLY(frame, OK);
    rw_pose boss = rw_replica_by_slot(replica, 1)->pose;
    rw_pose arrow = rw_replica_by_slot(replica, 5)->pose;
    ck_assert(boss.x == 12 && boss.y == 0 && boss.yaw == 65536 - ANGLE_STEP);
    ck_assert(arrow.x == -8 && arrow.yaw == 2 * ANGLE_STEP);
    ck_assert_int_eq(rw_replica_by_slot(replica, 0)->pose.x, 0);
    finish();
}

TEST(a_slot_is_reused_in_one_delta_and_arrivals_have_their_properties) {
    start();
    RwClient__ServerFrame *frame = new_delta();
    SET(frame->delta, released, 5);
    SET(frame->delta, hidden, 1);
    SET(frame->delta, entered, new_entity(5, 104, ARROW), new_entity(9, 105, PILOT));
    frame->delta->entered[0]->activated = true;
    frame->delta->changes = new_change(9, HP, RW_INT_VALUE(42));
    APPLY(frame, OK);
    ck_assert_str_eq(heard(), "deactivate 103, leave 102, activate 104, enter 105, hp 42");
    ck_assert_ptr_null(rw_replica_by_id(replica, 103));
    ck_assert_uint_eq(view->entity_count, 3);
    finish();
}

TEST(the_hash_covers_public_properties_and_my_own) {
    start();
    rw_pose origin = {0};
    uint32_t hash = rw_digest_entity(0, 101, PILOT, ME, 0, &origin) +
                    rw_digest_entity(1, 102, PILOT, 0, 0, &origin) +
                    rw_digest_entity(5, 103, ARROW, 0, 0, &origin) +
                    rw_digest_property(0, HP, RW_INT_VALUE(100)) +
                    rw_digest_property(0, GOLD, RW_INT_VALUE(3)) +
                    rw_digest_property(0, MOTTO, RW_TEXT_VALUE("")) +
                    rw_digest_property(1, HP, RW_INT_VALUE(100)) +
                    rw_digest_property(1, MOTTO, RW_TEXT_VALUE("onward"));
    RwClient__ServerFrame *frame = new_delta();
    frame->delta->changes = new_change(1, MOTTO, RW_TEXT_VALUE("onward"));
    frame->own = new_check(hash);
    frame->own->changes = new_change(0, GOLD, RW_INT_VALUE(3));
    APPLY(frame, OK);

    frame = new_delta();
    frame->own = new_check(hash + 1);
    APPLY(frame, MISMATCH);
    ck_assert(!view->synced);
    ck_assert_uint_eq(view->hash_checks, 2);
    finish();
}

TEST(a_gap_is_reported_once_and_deltas_wait_for_a_snapshot) {
    for (int other_epoch = 0; other_epoch < 2; other_epoch++) {
        start();
        RwClient__ServerFrame *frame = new_delta();
        *(other_epoch ? &frame->delta->epoch : &frame->delta->baseline) += 1;
        APPLY(frame, GAP);
        frame = new_delta();
        SET(frame->delta, released, 5);
        frame->own = new_check(0);
        APPLY(frame, OK);
        ck_assert(!view->synced && view->tick == 10 && view->entity_count == 3);
        APPLY(new_snapshot(2, 4), OK);
        APPLY(new_delta(), OK);
        ck_assert(view->synced && view->epoch == 2 && view->tick == 5);
        finish();
    }
}

TEST(a_snapshot_reports_only_what_differs_by_id) {
    start();
    RwClient__ServerFrame *frame = new_delta();
    frame->delta->changes = new_change(1, HP, RW_INT_VALUE(1));
    APPLY(frame, OK);
    const rw_replica_entity *boss = rw_replica_by_id(replica, 102);

    frame = new_joined("one", 2);
    frame->delta->entered[0]->slot = 1;
    frame->delta->entered[1]->slot = 0;
    frame->delta->entered[2]->id = 200;
    APPLY(frame, OK);
    ck_assert_str_eq(heard(), "leave 103, enter 200");
    ck_assert_ptr_eq(rw_replica_by_slot(replica, 0), boss);
    ck_assert_int_eq(rw_replica_property(boss, "hp")->integer, 100);
    finish();
}

TEST(another_room_shares_nothing_with_the_last) {
    start();
    APPLY(new_joined("two", 1), OK);
    ck_assert_str_eq(heard(), "leave 101, leave 102, leave 103, "
                              "enter 101, hp 100, enter 102, hp 100, enter 103");
    RwClient__ServerFrame *frame = new_frame();
    frame->left = &(RwClient__Left)RW_CLIENT__LEFT__INIT;
    APPLY(frame, OK);
    APPLY(new_snapshot(1, 11), OK);
    ck_assert(!view->joined && view->entity_count == 0 && view->player_count == 0);
    finish();
}

TEST(players_come_change_and_go) {
    start();
    RwClient__Player guest = RW_CLIENT__PLAYER__INIT;
    guest.number = 8;
    guest.name = "guest";
    RwClient__ServerFrame *frame = new_frame();
    SET(frame, players, &guest);
    APPLY(frame, OK);
    guest.presence = RW_CLIENT__PRESENCE__PRESENCE_AWAY;
    APPLY(frame, OK);
    ck_assert_uint_eq(view->player_count, 2);
    ck_assert_str_eq(rw_replica_player_at(replica, 1)->name, "guest");
    ck_assert_int_eq(rw_replica_player_by_number(replica, 8)->presence, guest.presence);
    guest.presence = RW_CLIENT__PRESENCE__PRESENCE_LEFT;
    APPLY(frame, OK);
    ck_assert_ptr_null(rw_replica_player_by_number(replica, 8));
    finish();
}

TEST(players_are_found_in_whatever_order_they_come) {
    start();
    const uint32_t numbers[] = {50, 30, 90, 40, UINT32_MAX};
    RwClient__Player guest = RW_CLIENT__PLAYER__INIT;
    RwClient__ServerFrame *frame = new_frame();
    SET(frame, players, &guest);
    for (size_t i = 0; i < RW_COUNT_OF(numbers); i++) {
        guest.entity = guest.number = numbers[i];
        APPLY(frame, OK);
    }
    for (size_t i = 0; i < RW_COUNT_OF(numbers); i++) {
        ck_assert_uint_eq(rw_replica_player_by_number(replica, numbers[i])->entity, numbers[i]);
        ck_assert_ptr_null(rw_replica_player_by_number(replica, numbers[i] - 1));
        ck_assert_uint_lt(rw_replica_player_at(replica, i)->number,
                          rw_replica_player_at(replica, i + 1)->number);
    }
    finish();
}

TEST(chunks_follow_the_window_and_outlive_a_second_joined) {
    start();
    RwClient__Window window = RW_CLIENT__WINDOW__INIT;
    RwClient__Terrain terrain = RW_CLIENT__TERRAIN__INIT;
    RwClient__Chunk **chunks = rw_wire_array(&rw_client__chunk__descriptor, 3, &arena);
    for (int i = 0; i < 3; i++) {
        chunks[i]->x = i + 1;
        chunks[i]->data = rw_wire_field(rw_bytes_of_text("hills"));
    }
    SET(&window, x, 1, 2);
    SET(&window, z, 0, 0);
    terrain.window = &window;
    terrain.chunks = chunks;
    terrain.n_chunks = 3;
    RwClient__ServerFrame *frame = new_frame();
    frame->terrain = &terrain;
    APPLY(frame, OK);
    ck_assert_str_eq(heard(), "load 1, load 2");

    APPLY(new_joined("one", 2), OK);
    ck_assert_mem_eq(rw_replica_chunk_by_place(replica, 1, 0)->data.data, "hills", 5);
    SET(&window, x, 3, 2);
    APPLY(frame, OK);
    ck_assert_str_eq(heard(), "unload 1, load 3");
    ck_assert_ptr_null(rw_replica_chunk_by_place(replica, 1, 0));
    ck_assert_int_eq(rw_replica_chunk_at(replica, 0)->x, 3);
    finish();
}

/* Each spoils a good frame, and the replica must name the fault and then recover. */
#define REFUSES(good, cause, ...)                                                                  \
    do {                                                                                           \
        start();                                                                                   \
        RwClient__ServerFrame *f = (good);                                                         \
        __VA_ARGS__;                                                                               \
        APPLY(f, MALFORMED);                                                                       \
        ck_assert_msg(strstr(rw_replica_problem(replica), cause), "%s",                            \
                      rw_replica_problem(replica));                                                \
        ck_assert(!view->synced);                                                                  \
        APPLY(new_snapshot(3, 30), OK);                                                            \
        ck_assert(view->synced && view->entity_count == 3);                                        \
        finish();                                                                                  \
    } while (0)

TEST(a_delta_with_a_bad_index_is_refused) {
    REFUSES(new_delta(), "was released", SET(f->delta, released, 5, 5));
    REFUSES(new_delta(), "was hidden", SET(f->delta, hidden, UINT32_MAX));
    REFUSES(new_delta(), "is taken", SET(f->delta, entered, new_entity(1, 9, ARROW)));
    REFUSES(new_delta(), "already", SET(f->delta, entered, new_entity(2, 101, ARROW)));
    REFUSES(new_delta(), "too high", SET(f->delta, entered, new_entity(UINT32_MAX, 9, ARROW)));
    REFUSES(new_delta(), "prefab", SET(f->delta, entered, new_entity(2, 9, 2)));
    REFUSES(new_delta(), "moved", SET(f->delta, move_gaps, 1, UINT32_MAX));
    REFUSES(new_delta(), "length", SET(f->delta, move_gaps, 0, 1), SET(f->delta, move_z, 1));
}

TEST(a_bad_change_is_refused) {
    rw_value one = RW_INT_VALUE(1);
    REFUSES(new_delta(), "empty slot", f->delta->changes = new_change(2, HP, one));
    REFUSES(new_delta(), "schema", f->delta->changes = new_change(0, 3, one));
    REFUSES(new_delta(), "type", f->delta->changes = new_change(0, MOTTO, one));
    REFUSES(new_delta(), "owner", f->delta->changes = new_change(0, GOLD, one));
    REFUSES(new_delta(), "owner", f->own = new_check(0),
            f->own->changes = new_change(1, GOLD, one));
    REFUSES(new_delta(), "length", (f->delta->changes = new_change(0, HP, one))->n_values = 0);
}

TEST(a_second_joined_may_give_every_index_a_new_meaning) {
    start();
    const rw_replica_entity *pilot = rw_replica_by_id(replica, 101);
    RwClient__ServerFrame *frame = new_joined("one", 2);
    RwClient__Prefab **prefabs = frame->joined->schema->prefabs;
    RwClient__Property **was = prefabs[PILOT]->properties;
    SET(prefabs[ARROW], properties, was[MOTTO], was[HP]);
    prefabs[PILOT]->n_properties = 0;
    frame->delta->entered[0]->prefab = frame->delta->entered[1]->prefab = ARROW;
    frame->delta->n_entered = 2;
    frame->delta->changes = new_change(0, 1, RW_INT_VALUE(40));
    APPLY(frame, OK);
    ck_assert_str_eq(heard(), "leave 103");
    ck_assert_ptr_eq(rw_replica_by_id(replica, 101), pilot);
    ck_assert_int_eq(rw_replica_property(pilot, "hp")->integer, 40);
    ck_assert_ptr_null(rw_replica_property(pilot, "gold"));
    finish();
}

TEST(a_bad_assignment_is_refused) {
    RwClient__Assignment empty = RW_CLIENT__ASSIGNMENT__INIT;
    RwClient__Assignment teamed = RW_CLIENT__ASSIGNMENT__INIT;
    empty.slot = 3;
    teamed.team = 1;
    RwClient__Assignment *assigned[] = {&empty, &teamed};
    REFUSES(new_delta(), "empty slot", (f->delta->assigned = assigned, f->delta->n_assigned = 1));
    REFUSES(new_delta(), "team", (f->delta->assigned = assigned + 1, f->delta->n_assigned = 1));
    REFUSES(new_joined("one", 2), "team", f->delta->entered[0]->team = 1);
}

TEST(a_bad_joined_is_refused) {
    REFUSES(new_joined("one", 2), "no schema", f->joined->schema = NULL);
    REFUSES(new_joined("one", 2), "without a snapshot", f->delta = NULL);
    REFUSES(new_joined("one", 2), "step of 0", f->joined->schema->position_step = 0);
    REFUSES(new_joined("one", 2), "team", f->joined->players[0]->team = 1);
    REFUSES(new_joined("one", 2), "twice", f->delta->entered[0]->slot = 1);
    REFUSES(new_joined("one", 2), "name", f->delta->entered[0]->object = 2);
    REFUSES(new_joined("one", 2), "multiple", f->delta->entered[0]->y = STEP + 1);
}

TEST(damaged_frames_leave_a_view_that_can_be_read) {
    uint64_t seed = 1;
    start();
    for (int round = 0; round < 5000; round++) {
        RwClient__ServerFrame *frame = round % 2 ? new_delta() : new_joined("one", 1);
        frame->delta->changes = new_change(1, MOTTO, RW_TEXT_VALUE("onward"));
        SET(frame->delta, move_gaps, 0, 1);
        SET(frame->delta, move_x, INT64_MAX, INT64_MIN);
        SET(frame->delta, released, 5);
        rw_bytes bytes = rw_wire_encode(&frame->base, &arena);
        ((uint8_t *)bytes.data)[rw_random(&seed) % bytes.length] = (uint8_t)(rw_random(&seed) % 16);
        frame = rw_wire_decode(&rw_client__server_frame__descriptor, bytes, &arena);
        if (frame)
            rw_replica_apply(replica, frame);
        size_t cursor = 0, count = 0;
        for (const rw_replica_entity *entity; (entity = rw_replica_next(replica, &cursor)); count++)
            ck_assert_ptr_eq(rw_replica_by_id(replica, entity->id), entity);
        ck_assert_uint_eq(count, view->entity_count);
        rw_replica_hash(replica);
        heard();
        rw_arena_reset(&arena);
    }
    finish();
}
