/* A gateway core on a fake port, with fake sockets. The test plays the rooms and Redis. */
#pragma once
#include "core/gateway.h"
#include "roomwire/client/v1/client.pb-c.h"
#include "store/scripts.h"
#include "support/port.h"
#include "support/test.h"
#include "wire/wire.h"

#define FRESH_ADMIN_TOKEN "made-by-this-gateway"
#define CODE(name) RW_CLIENT__ERROR_CODE__ERROR_CODE_##name
#define MODE(name) RW_CLIENT__JOIN_MODE__JOIN_MODE_##name
#define LEFT(name) RW_CLIENT__LEFT_REASON__LEFT_REASON_##name
#define OUTCOME(name) RW_CLIENT__OUTCOME__OUTCOME_##name
#define TEXT(text) rw_wire_field(rw_bytes_of_text(text))
#define BASE(type) .base = PROTOBUF_C_MESSAGE_INIT(&type##__descriptor)

/* Sends a ClientFrame: SAY(a, PING, ping, .echo = 1). */
#define SAY(socket, body, field, ...)                                                              \
    say(socket,                                                                                    \
        &(RwClient__ClientFrame){BASE(rw_client__client_frame),                                    \
                                 .body_case = RW_CLIENT__CLIENT_FRAME__BODY_##body,                \
                                 .field = &(__typeof__(*((RwClient__ClientFrame *)0)->field)){     \
                                     BASE(rw_client__##field), __VA_ARGS__}})
/* One flush for one recipient: FLUSH(a, ROOM_A, epoch, .view = DELTA). */
#define FLUSH(socket, peer, epoch, ...)                                                            \
    flush(socket, peer, epoch, false, (RwBus__Recipient){BASE(rw_bus__recipient), __VA_ARGS__})

enum {
    ROOM_A = 10, /* room processes */
    ROOM_B = 11,
    SEAT = 77,
    DELTA = 1, /* the views of every flush */
    SNAPSHOT = 2,
    BROADCAST_TICK = 9,
    FLUSH_MS = 50,
};

typedef struct {
    rw_socket socket;
    RW_VEC(const RwClient__ServerFrame *) frames; /* not yet taken */
    int pings;
    rw_close_code close_code;
    const RwClient__Welcome *welcome;
    const RwClient__Joined *joined;
    /* From the attach that was taken last. */
    const char *room;
    uint64_t session, key;
    rw_peer asked;
} fake_socket;

extern fake_port *fake;
extern rw_gateway *gateway;
extern rw_gateway_settings settings;
/* How long before their arrival the rooms' messages were sent. */
extern int64_t delay_us;
/* How long after its flush began a room's output is sent. */
extern int64_t turn_us;

/* A gateway that has published and loaded the arena, and knows two room processes. */
void start(void);
void stop(void);
/* Replies to the pending gateway_sync. */
void answer_sync(bool arena_listed);
/* Moves the time on, with a step whenever the core has asked for one. */
void advance(int64_t duration_us);

fake_socket *open_socket(void);
fake_socket *open_socket_from(const char *address);
/* Has said Hello. */
fake_socket *guest(void);
/* Is in this room of the arena, which ROOM_A runs in epoch 1. */
fake_socket *player(const char *name);
void say(fake_socket *socket, const RwClient__ClientFrame *frame);
/* The oldest frame not yet taken, which must exist. */
const RwClient__ServerFrame *take(fake_socket *socket);
void expect_error(fake_socket *socket, RwClient__ErrorCode code, rw_close_code close_code);

size_t count_sent(RwBus__Message__BodyCase body);
/* The oldest such message, which must exist. */
fake_sent take_sent(RwBus__Message__BodyCase body);
const RwBus__Traffic *take_traffic(rw_peer to);
const RwBus__RoomRequest *take_attach(fake_socket *socket);
void answer_attach(fake_socket *socket, RwBus__RoomAnswer answer);
void refuse_attach(fake_socket *socket, RwClient__ErrorCode code);

ProtobufCBinaryData part(RwClient__ServerFrame frame);
void flush(fake_socket *socket, rw_peer from, uint64_t epoch, bool bulk, RwBus__Recipient to);
/* Sends a Joined and a snapshot, and takes the frame. */
void seat(fake_socket *socket, rw_peer from, uint64_t epoch);
void room_gone(const char *room, rw_peer from, uint64_t epoch);
