/* The gateway's scripts, on a real Redis. */
#include "store/scripts.h"

#include "support/redis.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

#define EXPECT(script, words, reply) ck_assert_str_eq(test_redis_run(script, words), reply)

static void list_room(const char *name, int players, const char *more) {
    test_redis_run(NULL, "HSET rw:rooms:g %s {\"kind\":\"k\",\"players\":%d,\"seats\":4%s}", name,
                   players, more);
}

/* A quick join for any kind. A room that it creates is named nSESSION. */
static const char *match(int session, const char *labels) {
    return test_redis_run(&rw_script_room_match, "g %d   n%d k 4 0 spec %s", session, session,
                          labels);
}

TEST(eight_quick_joins_at_once_make_two_rooms_of_four) {
    test_redis_start();
    for (int session = 0; session < 8; session++)
        ck_assert_str_eq(match(session, ""), session < 4 ? "[g/n0 spec]" : "[g/n4 spec]");
    test_redis_stop();
}

TEST(a_player_who_is_listed_and_still_reserved_counts_once) {
    test_redis_start();
    for (int session = 0; session < 3; session++)
        match(session, "");
    list_room("n0", 3, "");
    ck_assert_str_eq(match(3, ""), "[g/n0 ]");
    ck_assert_str_eq(match(4, ""), "[g/n4 spec]");
    test_redis_stop();
}

TEST(a_seat_is_free_again_when_reservations_end_or_expire) {
    test_redis_start();
    test_redis_set_time(1000);
    list_room("r", 3, "");
    ck_assert_str_eq(match(1, ""), "[g/r ]");
    EXPECT(&rw_script_room_unreserve, "g/r 1", "1");
    ck_assert_str_eq(match(2, ""), "[g/r ]");
    test_redis_set_time(7000);
    ck_assert_str_eq(match(3, ""), "[g/r ]");
    test_redis_stop();
}

TEST(a_quick_join_takes_the_fullest_open_room_with_its_labels) {
    test_redis_start();
#define DUNE ",\"labels\":{\"map\":\"dune\",\"mode\":\"x\"}"
    list_room("full", 4, DUNE);
    list_room("locked", 3, DUNE ",\"locked\":true");
    list_room("secret", 3, DUNE ",\"invite_only\":true");
    list_room("over", 3, DUNE ",\"finished\":true");
    list_room("plain", 3, "");
    list_room("one", 1, DUNE);
    list_room("two", 2, DUNE);
    test_redis_run(NULL, "HSET rw:rooms:g sick {\"quarantined\":true}");
    ck_assert_str_eq(match(1, " map dune"), "[g/two ]");
    EXPECT(&rw_script_room_match, "g 2   n2 k 4 1 spec g/two  map dune", "[g/one ]");
    ck_assert_str_eq(match(3, " map ice"), "[g/n3 spec]");
    EXPECT(&rw_script_room_match, "g 4   n4 duel 2 0 spec duel", "[g/n4 spec]");
    EXPECT(&rw_script_room_match, "g 5  create n5 k 4 0 spec ", "[g/n5 spec]");

    EXPECT(&rw_script_room_list, "g  k map dune",
           "[ [[full k 4 4 0 map dune mode x] [locked k 3 4 1 map dune mode x] "
           "[one k 1 4 0 map dune mode x] [two k 2 4 0 map dune mode x]]]");
    test_redis_stop();
}

TEST(quick_joins_pass_over_the_rooms_of_a_process_at_capacity) {
    test_redis_start();
    test_redis_run(&rw_script_lease_renew, "hot room address 0 60000 1");
    test_redis_run(&rw_script_lease_renew, "cool room address 0 60000 0");
    test_redis_run(NULL, "HSET rw:members damaged {");
    const char *const owners[] = {"damaged", "cool", "hot"};
    for (int i = 0; i < 3; i++) {
        list_room(owners[i], i + 1, "");
        test_redis_run(NULL, "HSET rw:room:g/%s owner %s", owners[i], owners[i]);
    }
    for (int session = 0; session < 5; session++)
        ck_assert_str_eq(match(session, ""), session < 2 ? "[g/cool ]" : "[g/damaged ]");
    for (int session = 5; session < 9; session++)
        ck_assert_str_eq(match(session, ""), "[g/n5 spec]");
    test_redis_run(&rw_script_lease_renew, "hot room address 0 60000 0");
    ck_assert_str_eq(match(9, ""), "[g/hot ]");
    test_redis_stop();
}

TEST(many_rooms_are_listed_in_pages_and_do_not_scatter_quick_joins) {
    enum {
        ROOMS = 2000
    };
    test_redis_start();
    for (int i = 0; i < ROOMS; i++) {
        char name[16];
        snprintf(name, sizeof name, "r%d", i);
        list_room(name, 4, "");
    }
    for (int session = 0; session < 4; session++)
        ck_assert_str_eq(match(session, ""), "[g/n0 spec]");

    char cursor[24] = "";
    int rooms = 0;
    int pages = 0;
    do {
        const char *page = test_redis_run(&rw_script_room_list, "g %s ", cursor);
        snprintf(cursor, sizeof cursor, "%.*s", (int)strcspn(page + 1, " "), page + 1);
        while ((page = strstr(page + 1, "[r")))
            rooms++;
        pages++;
    } while (*cursor);
    ck_assert_int_ge(rooms, ROOMS);
    ck_assert_int_gt(pages, 10);
    test_redis_stop();
}

TEST(publishing_creates_an_autostart_room_once) {
    test_redis_start();
    EXPECT(&rw_script_pack_publish, "g h1 bytes 1 folder   world spec1", "[published g h1]");
    EXPECT(NULL, "HGETALL rw:room:g/world", "[spec spec1 state hibernating unused 1]");
    EXPECT(NULL, "ZPOPMIN rw:deadlines", "[g/world 0]");
    EXPECT(&rw_script_pack_publish, "g h2 bytes 1 folder   world spec2", "[published g h2]");
    EXPECT(NULL, "HGET rw:room:g/world spec", "spec1");
    EXPECT(NULL, "ZCARD rw:deadlines", "0");
    test_redis_stop();
}

TEST(a_sync_keeps_the_first_key_and_the_highest_epoch_and_hides_lost_packs) {
    test_redis_start();
    EXPECT(&rw_script_pack_publish, "g h bytes 1 folder  ", "[published g h]");
    EXPECT(&rw_script_gateway_sync, "first 7", "[first g h]");
    EXPECT(NULL, "DEL rw:pack:h", "1");
    EXPECT(&rw_script_gateway_sync, "second 3", "[first]");
    EXPECT(NULL, "GET rw:epoch", "7");
    test_redis_stop();
}
