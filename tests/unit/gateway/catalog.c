/* Publishing, listing, readiness and origins. */
#include "fixture.h"

#include "core/http.h"
#include "net/origin.h"

static const char *response;

static void respond(rw_http_request *request, unsigned status, const char *content_type,
                    rw_bytes body) {
    response = rw_arena_format(&fake->arena, "%u %.*s", status, (int)body.length, body.data);
}

static const char *get(rw_gateway *core, const char *path) {
    rw_http_route(core, &(rw_http_request){.method = "GET", .path = path, .respond = respond});
    return response;
}

TEST(readiness_names_what_is_missing) {
    start();
    ck_assert_str_eq(get(NULL, "/healthz"), "200 ok\n");
    ck_assert_str_eq(get(NULL, "/readyz"), "503 missing: redis\n");
    ck_assert_ptr_nonnull(strstr(get(gateway, "/nothing"), "404 not found; "));
    ck_assert_str_eq(get(gateway, "/readyz"), "503 missing: timer spawn-pool event-router\n");
    fake_port_join(fake, 20, RW_SERVICE_TIMER);
    fake_port_join(fake, 21, RW_SERVICE_SPAWN_POOL);
    fake_port_join(fake, 22, RW_SERVICE_EVENT_ROUTER);
    ck_assert_str_eq(get(gateway, "/readyz"), "200 ready\n");
    fake->port.store_up = false;
    RW_EACH (member, fake->members)
        member->draining = member->service == RW_SERVICE_ROOM;
    ck_assert_str_eq(get(gateway, "/readyz"), "503 missing: redis room\n");
    stop();
}

TEST(a_pack_that_redis_has_lost_is_published_again_and_served_meanwhile) {
    start();
    advance(RW_SECOND);
    answer_sync(true);
    ck_assert_ptr_null(fake_port_find(fake, &rw_script_pack_publish));
    advance(RW_SECOND);
    answer_sync(false);
    ck_assert_ptr_nonnull(fake_port_find(fake, &rw_script_pack_publish));
    ck_assert_ptr_nonnull(strstr(get(gateway, "/readyz"), "packs"));
    fake_socket *socket = guest();
    SAY(socket, LIST_GAMES, list_games);
    ck_assert_str_eq(take(socket)->games->games[0]->name, "arena");
    stop();
}

TEST(a_page_of_rooms_reaches_its_client_if_that_is_still_there) {
    start();
    fake_socket *gone = guest();
    fake_socket *socket = guest();
    SAY(gone, LIST_ROOMS, list_rooms, .game = TEXT("arena"));
    SAY(socket, LIST_ROOMS, list_rooms, .game = TEXT("arena"), .after = TEXT("x"));
    expect_error(socket, CODE(INVALID), 0);
    SAY(socket, LIST_ROOMS, list_rooms, .game = TEXT("arena"), .after = TEXT("12"));
    rw_client_closed(gone->socket.client);
    rw_reply row = FAKE_ARRAY(FAKE_TEXT("r"), FAKE_TEXT("arena"), FAKE_INT(2), FAKE_INT(20),
                              FAKE_INT(1), FAKE_TEXT("map"), FAKE_TEXT("dune"));
    for (int i = 0; i < 2; i++)
        fake_port_reply(fake, &rw_script_room_list, FAKE_ARRAY(FAKE_TEXT("40"), FAKE_ARRAY(row)));
    const RwClient__RoomList *list = take(socket)->rooms;
    const RwClient__RoomListing *room = list->rooms[0];
    ck_assert(room->players == 2 && room->seats == 20 && room->locked && room->n_labels == 1);
    ck_assert_mem_eq(room->labels[0]->value.data, "dune", 4);
    ck_assert_mem_eq(list->next.data, "40", 2);
    stop();
}

TEST(a_page_from_another_host_must_be_listed) {
    rw_text_list none = {0};
    rw_text_list one = {&(const char *){"https://game.example"}, 1};
    rw_text_list all = {&(const char *){"*"}, 1};
    ck_assert(rw_origin_allowed("", "play.example", &none));
    ck_assert(rw_origin_allowed("https://play.example", "play.example:8080", &none));
    ck_assert(rw_origin_allowed("http://[::1]:3000", "play.example", &none));
    ck_assert(!rw_origin_allowed("https://play.example.org", "play.example", &none));
    ck_assert(!rw_origin_allowed("null", "play.example", &one));
    ck_assert(rw_origin_allowed("https://game.example", "play.example", &one));
    ck_assert(rw_origin_allowed("null", "play.example", &all));
}

static void count_announcement(void *count) {
    ++*(int *)count;
}

TEST(the_address_is_announced_once_ready_and_again_until_a_client_comes) {
    int count = 0;
    start();
    settings.announce = count_announcement;
    settings.user = &count;
    advance(0);
    rw_gateway_core.summary(gateway);
    ck_assert_int_eq(count, 0);
    fake_port_join(fake, 20, RW_SERVICE_TIMER);
    fake_port_join(fake, 21, RW_SERVICE_SPAWN_POOL);
    fake_port_join(fake, 22, RW_SERVICE_EVENT_ROUTER);
    advance(RW_SECOND);
    ck_assert_int_eq(count, 1);
    rw_gateway_core.summary(gateway);
    ck_assert_int_eq(count, 2);
    guest();
    rw_gateway_core.summary(gateway);
    rw_gateway_core.summary(gateway);
    ck_assert_int_eq(count, 2);
    stop();
}
