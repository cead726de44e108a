#include "fixture.h"

#include "base/assert.h"
#include "base/memory.h"
#include "folders.h"

#include <sodium.h>
#include <stdio.h>

#define KEY_IN_REDIS "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"

fake_port *fake;
rw_gateway *gateway;
rw_gateway_settings settings;
int64_t delay_us, turn_us;
static RW_VEC(fake_socket *) sockets;

static void socket_send(rw_socket *socket, const rw_bytes *parts, size_t count) {
    fake_socket *self = (fake_socket *)socket;
    ck_assert_int_eq(self->close_code, 0);
    rw_buffer bytes = {0};
    for (size_t i = 0; i < count; i++)
        rw_buffer_append(&bytes, parts[i].data, parts[i].length);
    const RwClient__ServerFrame *frame =
        rw_wire_decode(&rw_client__server_frame__descriptor, rw_buffer_bytes(&bytes), &fake->arena);
    rw_buffer_free(&bytes);
    ck_assert_ptr_nonnull(frame);
    RW_PUSH(self->frames, frame);
}

static void socket_ping(rw_socket *socket) {
    ((fake_socket *)socket)->pings++;
}

static void socket_discard(rw_socket *socket) {
    socket->backlog_bytes = socket->backlog_frames = 0;
}

static void socket_close(rw_socket *socket, rw_close_code code, const char *reason) {
    ck_assert_uint_le(strlen(reason), 123);
    ((fake_socket *)socket)->close_code = code;
}

void answer_sync(bool arena_listed) {
    const rw_pack *pack = settings.publications.items[0].pack;
    fake_port_reply(fake, &rw_script_gateway_sync,
                    arena_listed ? FAKE_ARRAY(FAKE_TEXT(KEY_IN_REDIS), FAKE_TEXT(pack->name),
                                              FAKE_TEXT(pack->hash))
                                 : FAKE_ARRAY(FAKE_TEXT(KEY_IN_REDIS)));
    advance(0);
}

void start(void) {
    ck_assert_int_ge(sodium_init(), 0);
    delay_us = turn_us = 0;
    settings = (rw_gateway_settings){
        .admin.token = FRESH_ADMIN_TOKEN, .allow_guests = true, .connections_max = 100};
    rw_text_list games = {&(const char *){RW_SOURCE_DIR "/examples/arena"}, 1};
    ck_assert(rw_folders_load(&games, &(rw_text_list){0}, &settings.publications));
    fake = fake_port_create(RW_SERVICE_GATEWAY);
    fake_port_join(fake, ROOM_A, RW_SERVICE_ROOM);
    fake_port_join(fake, ROOM_B, RW_SERVICE_ROOM);
    gateway = rw_gateway_core.create(&fake->port, &settings);
    advance(0);
    answer_sync(false);
    fake_port_reply(fake, &rw_script_pack_publish, FAKE_ARRAY(FAKE_TEXT("arena")));
    advance(0);
    answer_sync(true);
    fake_port_reply(fake, &rw_script_pack_get,
                    FAKE_BYTES(rw_buffer_bytes(&settings.publications.items[0].bundle)));
    advance(0);
}

void stop(void) {
    fake_port_fail_all(fake);
    rw_gateway_core.summary(gateway);
    rw_gateway_core.destroy(gateway);
    RW_EACH (socket, sockets) {
        ck_assert_ptr_null((*socket)->socket.client);
        RW_FREE((*socket)->frames);
        free(*socket);
    }
    RW_FREE(sockets);
    rw_folders_free(&settings.publications);
    fake_port_destroy(&fake);
}

void advance(int64_t duration_us) {
    int64_t end_us = fake->port.now_us + duration_us;
    for (int64_t next_us; (next_us = rw_gateway_core.step(gateway)) <= end_us;)
        fake->port.now_us = RW_MAX(fake->port.now_us, next_us);
    fake->port.now_us = end_us;
}

fake_socket *open_socket(void) {
    return open_socket_from("");
}

fake_socket *open_socket_from(const char *address) {
    static const rw_socket_type type = {socket_send, socket_ping, socket_discard, socket_close};
    fake_socket *socket = RW_NEW(fake_socket);
    socket->socket.type = &type;
    snprintf(socket->socket.address, sizeof socket->socket.address, "%s", address);
    RW_PUSH(sockets, socket);
    rw_client_opened(gateway, &socket->socket);
    return socket;
}

fake_socket *guest(void) {
    fake_socket *socket = open_socket();
    SAY(socket, HELLO, hello, .version = 1, .name = TEXT("Ada"));
    socket->welcome = take(socket)->welcome;
    ck_assert_ptr_nonnull(socket->welcome);
    return socket;
}

fake_socket *player(const char *name) {
    fake_socket *socket = guest();
    SAY(socket, JOIN, join, .game = TEXT("arena"), .room = TEXT(name));
    take_attach(socket);
    seat(socket, ROOM_A, 1);
    return socket;
}

void say(fake_socket *socket, const RwClient__ClientFrame *frame) {
    rw_client_received(socket->socket.client, rw_wire_encode(&frame->base, &fake->arena));
    advance(0);
}

const RwClient__ServerFrame *take(fake_socket *socket) {
    ck_assert_msg(socket->frames.count > 0, "no frame was sent");
    const RwClient__ServerFrame *frame = socket->frames.items[0];
    RW_ERASE(socket->frames, 0, 1);
    return frame;
}

void expect_error(fake_socket *socket, RwClient__ErrorCode code, rw_close_code close_code) {
    const RwClient__Error *error = take(socket)->error;
    ck_assert_ptr_nonnull(error);
    ck_assert_int_eq(error->code, code);
    ck_assert_str_ne(error->message, "");
    ck_assert_int_eq(error->fatal, close_code != 0);
    ck_assert_int_eq(socket->close_code, close_code);
}

size_t count_sent(RwBus__Message__BodyCase body) {
    size_t count = 0;
    RW_EACH (sent, fake->sent)
        count += sent->message->body_case == body;
    return count;
}

fake_sent take_sent(RwBus__Message__BodyCase body) {
    ck_assert_msg(count_sent(body) > 0, "no message of kind %d was sent", body);
    size_t at = 0;
    while (fake->sent.items[at].message->body_case != body)
        at++;
    fake_sent sent = fake->sent.items[at];
    RW_ERASE(fake->sent, at, 1);
    return sent;
}

const RwBus__Traffic *take_traffic(rw_peer to) {
    fake_sent sent = take_sent(RW_BUS__MESSAGE__BODY_TRAFFIC);
    ck_assert_uint_eq(sent.to, to);
    return rw_wire_decode(&rw_bus__traffic__descriptor,
                          rw_wire_bytes(sent.message->traffic->traffic), &fake->arena);
}

const RwBus__RoomRequest *take_attach(fake_socket *socket) {
    fake_sent sent = take_sent(RW_BUS__MESSAGE__BODY_REQUEST);
    const RwBus__RoomRequest *request =
        rw_wire_decode(&rw_bus__room_request__descriptor,
                       rw_wire_bytes(sent.message->request->payload), &fake->arena);
    socket->room = request->room;
    socket->session = request->attach->session;
    socket->key = sent.message->request->key;
    socket->asked = sent.to;
    return request;
}

static int64_t sent_us(void) {
    return fake->port.now_us - 123 * RW_SECOND - delay_us;
}

static void receive(rw_peer from, const RwBus__Message *message) {
    rw_sender sender = {from, RW_SERVICE_ROOM, sent_us()};
    rw_gateway_core.message(gateway, &sender, message);
    advance(0);
}

void answer_attach(fake_socket *socket, RwBus__RoomAnswer answer) {
    answer.base.descriptor = &rw_bus__room_answer__descriptor;
    RwBus__Answer body = {BASE(rw_bus__answer), .key = socket->key,
                          .payload = rw_wire_field(rw_wire_encode(&answer.base, &fake->arena))};
    receive(socket->asked,
            &(RwBus__Message){.body_case = RW_BUS__MESSAGE__BODY_ANSWER, .answer = &body});
}

void refuse_attach(fake_socket *socket, RwClient__ErrorCode code) {
    RwClient__Error error = {BASE(rw_client__error), .code = code, .message = "refused"};
    answer_attach(socket, (RwBus__RoomAnswer){.error = &error});
}

ProtobufCBinaryData part(RwClient__ServerFrame frame) {
    frame.base.descriptor = &rw_client__server_frame__descriptor;
    return rw_wire_field(rw_wire_encode(&frame.base, &fake->arena));
}

void flush(fake_socket *socket, rw_peer from, uint64_t epoch, bool bulk, RwBus__Recipient to) {
    RwClient__Delta delta = {BASE(rw_client__delta), .epoch = epoch, .baseline = 1};
    RwClient__Delta snapshot = {BASE(rw_client__delta), .epoch = epoch};
    RwClient__Event event = {BASE(rw_client__event), .tick = BROADCAST_TICK};
    ProtobufCBinaryData views[] = {part((RwClient__ServerFrame){.delta = &delta}),
                                   part((RwClient__ServerFrame){.delta = &snapshot})};
    to.session = socket->session;
    to.snapshot = to.view == SNAPSHOT;
    RwBus__RoomOutput output = {
        .room = (char *)socket->room,
        .epoch = epoch,
        .next_flush_us = sent_us() - turn_us + FLUSH_MS * RW_MS,
        .flush_ms = FLUSH_MS,
        .n_views = RW_COUNT_OF(views),
        .views = views,
        .broadcast =
            part((RwClient__ServerFrame){.n_events = 1, .events = &(RwClient__Event *){&event}}),
        .n_recipients = 1,
        .recipients = &(RwBus__Recipient *){&to},
        .bulk = bulk,
    };
    receive(from, &(RwBus__Message){.body_case = RW_BUS__MESSAGE__BODY_OUTPUT, .output = &output});
}

void seat(fake_socket *socket, rw_peer from, uint64_t epoch) {
    RwClient__Joined joined = {BASE(rw_client__joined), .kind = "arena", .player = 3};
    FLUSH(socket, from, epoch, .joined = true, .seat = SEAT, .view = SNAPSHOT,
          .reliable = part((RwClient__ServerFrame){.joined = &joined}));
    const RwClient__ServerFrame *frame = take(socket);
    ck_assert(frame->joined && frame->delta && !frame->n_events);
    socket->joined = frame->joined;
}

void room_gone(const char *room, rw_peer from, uint64_t epoch) {
    RwBus__RoomGone gone = {.room = (char *)room, .epoch = epoch};
    receive(from, &(RwBus__Message){.body_case = RW_BUS__MESSAGE__BODY_GONE, .gone = &gone});
}
