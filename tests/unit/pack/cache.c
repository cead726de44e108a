#include "fixture.h"

#include "pack/cache.h"
#include "store/scripts.h"
#include "support/port.h"

#include <stdio.h>

static fake_port *fake;
static rw_packs *packs;
static const rw_pack *pack;

static void start(void) {
    fake = fake_port_create(RW_SERVICE_ROOM);
    packs = rw_packs_create(&fake->port);
}

static void stop(void) {
    fake_port_fail_all(fake);
    rw_packs_destroy(&packs);
    fake_port_destroy(&fake);
}

/* Has Redis deliver a pack that differs with the number, and returns its hash. */
static const char *deliver(int number) {
    char game[64];
    snprintf(game, sizeof game, HEAD "rooms: {r%d: }", number);
    const char *hash = load(game)->hash;
    ck_assert_int_eq(rw_packs_acquire(packs, hash, &pack), RW_PACK_PENDING);
    ck_assert_int_eq(rw_packs_acquire(packs, hash, &pack), RW_PACK_PENDING);
    ck_assert_uint_eq(fake->stored.count, 1);
    ck_assert_str_eq((const char *)fake->stored.items->arguments->data, hash);
    fake_port_reply(fake, &rw_script_pack_get, FAKE_BYTES(bundle_of(game, NULL)));
    return hash;
}

TEST(packs_in_use_and_the_last_few_released_stay_loaded) {
    start();
    const char *hashes[8];
    const rw_pack *held = NULL;
    for (int i = 0; i < 8; i++)
        hashes[i] = deliver(i);
    ck_assert_int_eq(rw_packs_acquire(packs, hashes[0], &held), RW_PACK_READY);
    for (int i = 1; i < 8; i++) {
        ck_assert_int_eq(rw_packs_acquire(packs, hashes[i], &pack), RW_PACK_READY);
        rw_packs_release(packs, &pack);
        ck_assert_ptr_null(pack);
    }
    ck_assert_str_eq(held->kinds.items->name, "r0");
    ck_assert_int_eq(rw_packs_acquire(packs, hashes[4], &pack), RW_PACK_READY);
    ck_assert_int_eq(rw_packs_acquire(packs, hashes[3], &pack), RW_PACK_PENDING);
    stop();
}

static void expect_pause_after(rw_reply reply, rw_pack_status status) {
    ck_assert_int_eq(rw_packs_acquire(packs, "abc", &pack), RW_PACK_PENDING);
    fake_port_reply(fake, &rw_script_pack_get, reply);
    for (int i = 0; i < 100; i++, fake->port.now_us += RW_MS)
        ck_assert_int_eq(rw_packs_acquire(packs, "abc", &pack), status);
    ck_assert_uint_eq(fake->stored.count, 0);
    ck_assert_ptr_null(pack);
    fake->port.now_us += 60 * RW_SECOND;
}

TEST(a_failure_stands_for_a_while_and_then_redis_is_asked_again) {
    start();
    expect_pause_after(FAKE_FAILED, RW_PACK_UNAVAILABLE);
    expect_pause_after(FAKE_NIL, RW_PACK_BROKEN);
    expect_pause_after(FAKE_TEXT("not a pack"), RW_PACK_BROKEN);
    rw_bytes another_pack = bundle_of(GAME("", ""), NULL);
    expect_pause_after(FAKE_BYTES(another_pack), RW_PACK_BROKEN);
    stop();
}

TEST(without_redis_loaded_packs_serve_and_nothing_is_asked) {
    start();
    const char *hash = deliver(0);
    fake->port.store_up = false;
    ck_assert_int_eq(rw_packs_acquire(packs, "abc", &pack), RW_PACK_UNAVAILABLE);
    ck_assert_int_eq(rw_packs_acquire(packs, hash, &pack), RW_PACK_READY);
    ck_assert_uint_eq(fake->stored.count, 0);
    stop();
}
