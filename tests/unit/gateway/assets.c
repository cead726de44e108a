/* Packs' files, for versions that the gateway must first read from Redis. */
#include "fixture.h"

#include "core/http.h"

#define MADE_UP "0123456789abcdef0123456789abcdef"

typedef struct {
    rw_http_request request;
    unsigned status;
    rw_http_file *file;
} exchange;

static void respond(rw_http_request *request, unsigned status, const char *type, rw_bytes body) {
    ck_assert_uint_eq(((exchange *)request)->status, 0);
    ((exchange *)request)->status = status;
}

static void send_file(rw_http_request *request, rw_http_file *file) {
    respond(request, 200, "", (rw_bytes){0});
    ((exchange *)request)->file = file;
}

static rw_arena arena;

static exchange *get_look(const char *hash) {
    exchange *made = RW_ARENA_NEW(&arena, exchange, 1);
    made->request = (rw_http_request){"GET", rw_arena_format(&arena, "/packs/%s/look.json", hash),
                                      .arena = &arena, .respond = respond, .send_file = send_file};
    rw_http_route(gateway, &made->request);
    advance(0);
    return made;
}

static void reply(const rw_script *script, rw_reply value) {
    fake_port_reply(fake, script, value);
    advance(0);
}

static void expect_json(exchange *answered) {
    uint8_t first = 0;
    ck_assert_uint_eq(answered->status, 200);
    ck_assert(answered->file->read(answered->file, 0, &first, 1) && first == '{');
    answered->file->close(answered->file);
}

TEST(an_older_version_is_read_once_and_a_download_outlasts_the_core) {
    start();
    rw_buffer bundle = {0};
    rw_problems problems = {0};
    ck_assert(rw_pack_bundle(RW_SOURCE_DIR "/examples/meadow", &bundle, &problems));
    rw_pack *older = rw_pack_load(rw_buffer_bytes(&bundle), "", &problems);
    exchange *first = get_look(older->hash), *second = get_look(older->hash);
    reply(&rw_script_pack_stored, FAKE_INT(1));
    reply(&rw_script_pack_get, FAKE_BYTES(rw_buffer_bytes(&bundle)));
    expect_json(first);
    expect_json(get_look(older->hash));
    ck_assert_ptr_null(fake_port_find(fake, &rw_script_pack_stored));
    advance(61 * RW_SECOND);
    ck_assert_uint_eq(rw_dict_count(&gateway->assets.versions), 0);
    stop();
    expect_json(second);
    rw_pack_destroy(&older);
    rw_buffer_free(&bundle);
}

TEST(a_made_up_hash_loads_nothing_and_leaves_nothing) {
    start();
    ck_assert_uint_eq(get_look("0123")->status, 404);
    exchange *first = get_look(MADE_UP);
    for (int i = 1; i < RW_ASSETS_WAITING_MAX; i++)
        ck_assert_uint_eq(get_look(MADE_UP)->status, 0);
    ck_assert_uint_eq(get_look(MADE_UP)->status, 503);
    reply(&rw_script_pack_stored, FAKE_INT(0));
    ck_assert_uint_eq(first->status, 404);
    ck_assert_ptr_null(fake_port_find(fake, &rw_script_pack_get));
    ck_assert(!rw_dict_count(&gateway->assets.versions) && !gateway->assets.waiting);
    stop();
}

TEST(without_redis_only_loaded_packs_are_served) {
    start();
    exchange *cut_off = get_look(MADE_UP);
    reply(&rw_script_pack_stored, FAKE_FAILED);
    ck_assert_uint_eq(cut_off->status, 503);
    exchange *last = get_look(MADE_UP);
    fake->port.store_up = false;
    ck_assert_uint_eq(get_look(MADE_UP)->status, 503);
    expect_json(get_look(settings.publications.items[0].pack->hash));
    stop();
    ck_assert_uint_eq(last->status, 503);
}
