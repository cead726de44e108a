#include "runtime/bus.h"
#include "harness.h"
#include "runtime/loop.h"

#include <poll.h>

typedef struct {
    rw_bus *bus;
    uint64_t last_key;
    int messages, gaps, strangers;
} node;

enum {
    A = 1,
    B = 2,
};

static node a, b;

static void on_wake(void *user) {
}

static void on_message(void *user, const rw_sender *from, const RwBus__Message *message) {
    node *self = user;
    ck_assert_uint_eq(from->peer, A);
    ck_assert_uint_gt(message->request->key, self->last_key);
    self->last_key = message->request->key;
    self->messages++;
}

static void on_gap(void *user, rw_peer peer) {
    ((node *)user)->gaps++;
}

static void on_stranger(void *user) {
    ((node *)user)->strangers++;
}

static void open_node(node *self, rw_peer id) {
    rw_bus_def def = {id, "127.0.0.1", on_wake, on_message, on_gap, on_stranger, self};
    def.secret = "a secret that both nodes have been given";
    self->bus = rw_bus_create(uv_default_loop(), &def);
    ck_assert_ptr_nonnull(self->bus);
}

static void introduce(const node *to, rw_peer id, const node *at) {
    char address[RW_ADDRESS_BYTES];
    snprintf(address, sizeof address, "127.0.0.1:%d", rw_bus_port(at->bus));
    rw_bus_add_peer(to->bus, id, RW_SERVICE_ROOM, address, false);
}

static void open_both(void) {
    open_node(&a, A);
    open_node(&b, B);
    introduce(&a, B, &b);
    introduce(&b, A, &a);
}

static void close_both(void) {
    rw_bus_destroy(&a.bus);
    rw_bus_destroy(&b.bus);
    close_loop();
}

static bool send_to(rw_peer to, size_t bytes) {
    static uint8_t payload[RW_MESSAGE_BYTES_MAX];
    static uint64_t key;
    RwBus__Request request = RW_BUS__REQUEST__INIT;
    request.key = ++key;
    request.payload = (ProtobufCBinaryData){bytes, payload};
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_REQUEST;
    message.request = &request;
    return rw_bus_send(a.bus, to, RW_LANE_FLUSH, &message);
}

/* One turn of both. */
static void turn(void) {
    rw_bus_flush(a.bus);
    rw_bus_receive(b.bus, false);
    poll(NULL, 0, 1);
    uv_run(uv_default_loop(), UV_RUN_NOWAIT);
}

#define TURN_UNTIL(condition)                                                                      \
    while (!(condition))                                                                           \
    turn()

TEST(messages_of_one_turn_share_an_envelope) {
    open_both();
    for (int i = 0; i < 100; i++)
        ck_assert(send_to(B, 10));
    TURN_UNTIL(b.messages == 100);
    ck_assert_uint_eq(rw_bus_take_stats(b.bus).envelopes_received, 1);
    ck_assert_int_eq(rw_bus_flush(a.bus), RW_NEVER);
    ck_assert_int_eq(b.gaps, 0);
    close_both();
}

TEST(a_large_turn_is_split_and_keeps_its_order) {
    open_both();
    for (int i = 0; i < 20; i++)
        ck_assert(send_to(B, RW_ENVELOPE_BYTES / 2));
    /* A key of one byte, three tags and two lengths of four bytes make 12 more. */
    ck_assert(!send_to(B, RW_MESSAGE_BYTES_MAX - 11));
    ck_assert(!send_to(99, 1));
    ck_assert(send_to(B, RW_MESSAGE_BYTES_MAX - 12));
    TURN_UNTIL(b.messages == 21);
    ck_assert_uint_eq(rw_bus_take_stats(b.bus).envelopes_received, 11);
    ck_assert_int_eq(b.gaps, 0);
    close_both();
}

TEST(a_stranger_is_held_until_the_members_are_known) {
    open_both();
    rw_bus_remove_peer(b.bus, A);
    send_to(B, 1);
    TURN_UNTIL(b.strangers == 1);
    rw_bus_release_held(b.bus, RW_NEVER);

    int64_t asked_us = rw_clock_us();
    send_to(B, 1);
    TURN_UNTIL(b.strangers == 2);
    rw_bus_release_held(b.bus, asked_us);
    ck_assert_int_eq(b.messages, 0);
    introduce(&b, A, &a);
    rw_bus_release_held(b.bus, RW_NEVER);
    ck_assert_int_eq(b.messages, 1);
    ck_assert_int_eq(b.gaps, 1); /* the first was discarded */
    close_both();
}

TEST(the_loss_of_the_last_envelope_is_noticed) {
    open_both();
    rw_bus_remove_peer(b.bus, A);
    send_to(B, 1);
    TURN_UNTIL(b.strangers == 1);
    rw_bus_release_held(b.bus, RW_NEVER);
    introduce(&b, A, &a);
    rw_bus_take_stats(a.bus);

    int64_t now_us = rw_clock_us();
    for (int second = 1; second <= 64; second++)
        rw_bus_probe(a.bus, now_us + second * RW_SECOND);
    ck_assert_uint_eq(rw_bus_take_stats(a.bus).envelopes_sent, 7); /* at 1, 3, 7, 15, 31, 47, 63 */
    TURN_UNTIL(b.gaps == 1);
    ck_assert_int_eq(b.messages, 0);
    close_both();
}

/* Each goes in an envelope of its own. Returns how many were held. */
static int held_of(int count, size_t bytes) {
    a = b = (node){0};
    open_both();
    rw_bus_remove_peer(b.bus, A);
    uint64_t discarded = 0;
    for (int sent = 1; sent <= count; sent++) {
        ck_assert(send_to(B, bytes));
        rw_bus_flush(a.bus);
        if (sent % 64 == 0 || sent == count || bytes > 1)
            TURN_UNTIL(b.strangers +
                           (int)(discarded += rw_bus_take_stats(b.bus).envelopes_discarded) >=
                       sent);
    }
    introduce(&b, A, &a);
    rw_bus_release_held(b.bus, RW_NEVER);
    close_both();
    return b.messages;
}

TEST(strangers_have_4096_envelopes_held) {
    ck_assert_int_eq(held_of(4097, 1), 4096);
}

TEST(strangers_have_8_mib_held) {
    ck_assert_int_eq(held_of(9, 1 << 20), 8);
}

TEST(a_sender_that_saw_us_leave_and_return_is_still_heard) {
    open_both();
    send_to(B, 1);
    TURN_UNTIL(b.messages == 1);
    rw_bus_remove_peer(a.bus, B);
    introduce(&a, B, &b);
    send_to(B, 1);
    TURN_UNTIL(b.messages == 2);
    ck_assert_int_eq(b.gaps, 1);
    close_both();
}

TEST(what_is_meant_for_an_earlier_process_at_this_address_is_discarded) {
    open_both();
    introduce(&a, 3, &b);
    send_to(3, 1);
    TURN_UNTIL(rw_bus_take_stats(b.bus).envelopes_discarded);
    ck_assert_int_eq(b.messages, 0);
    close_both();
}

TEST(the_queue_to_a_dead_peer_fills_and_then_expires_with_one_gap) {
    open_both();
    rw_bus_destroy(&b.bus);
    int accepted = 0;
    while (send_to(B, 1 << 20))
        ck_assert_int_le(++accepted, (RW_LINK_BYTES_MAX >> 20) + 1);
    ck_assert_int_ge(accepted, RW_LINK_BYTES_MAX >> 20);
    while (rw_bus_flush(a.bus) != RW_NEVER)
        poll(NULL, 0, 10);
    ck_assert_int_eq(a.gaps, 1);
    ck_assert_uint_eq(rw_bus_take_stats(a.bus).envelopes_expired, (unsigned)accepted);
    ck_assert(send_to(B, 1));
    close_both();
}
