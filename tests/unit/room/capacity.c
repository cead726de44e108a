/* Whom a room process turns away at capacity, and whom it never does. */
#include "games.h"

TEST(a_process_at_capacity_gives_no_new_seat_and_keeps_those_that_it_gave) {
    start_game("");
    client *ann = client_join("ann");
    client_leave(client_join("bob"));
    rig_flush(2);
    rig.fake->port.at_capacity = true;
    ck_assert_int_eq(client_enter(client_new("bob")), ERROR_CODE(UNAVAILABLE));
    ck_assert_int_eq(client_enter(client_new("cat")), ERROR_CODE(UNAVAILABLE));
    ck_assert_uint_eq(rig_hosted()->room->players.seated.count, 1);
    client_rejoin(ann);
    client_join("ann");
    rig.fake->port.at_capacity = false;
    client_join("cat");
    rig_stop();
}

TEST(a_process_at_capacity_leaves_a_new_room_to_one_with_time_to_spare) {
    start_game("");
    rig.fake->port.at_capacity = true;
    fake_port_join(rig.fake, rig.fake->port.self,
                   RW_SERVICE_ROOM); /* its lease is not yet marked */
    fake_port_join(rig.fake, 99, RW_SERVICE_ROOM);
    client *ann = client_new("ann");
    client_enter(ann);
    ck_assert_uint_eq(ann->redirect, 99);
    RW_EACH (member, rig.fake->members)
        member->at_capacity = member->id == 99;
    ck_assert_int_eq(client_enter(client_new("bob")), ERROR_CODE(UNAVAILABLE));
    ck_assert(!rig_hosted() && !rig.redis.exists);
    rig_stop();
}

TEST(a_process_at_capacity_opens_a_room_for_a_takeover_a_resume_or_a_job) {
    for (int cause = 0; cause < 4; cause++) {
        start_game("");
        client *ann = client_join("ann");
        rig_run(200);
        rig_restart(100);
        rig.fake->port.at_capacity = true;
        rig.redis.orphaned = cause == 0;
        if (cause == 1) {
            client_rejoin(ann);
        } else if (cause == 2) {
            client *back = client_new("ann");
            back->attach.seat = ann->seat;
            ck_assert_int_eq(client_enter(back), 0);
        } else if (cause == 3) {
            rig_wake();
        }
        rig_run(100);
        ck_assert_uint_eq(rig_scene()->epoch, 2);
        rig_stop();
    }
}
