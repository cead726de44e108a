#include "support/play.h"

#include "replica/replica.h"
#include "support/mutate.h"
#include "wire/wire.h"

enum {
    CLIENTS = 4,
    STEPS_MAX = 64,
};

typedef struct {
    rw_socket socket;
    rw_replica *replica; /* NULL while it has no socket */
    bool closing, pinged;
    rw_bytes token, resume_token;
} client;

bool play_checks_frames = true;
void (*play_received)(rw_bytes frame);

static client clients[CLIENTS];
static size_t updates;

static void on_send(rw_socket *socket, const rw_bytes *parts, size_t count) {
    client *self = (client *)socket;
    FUZZ_CHECK(!self->closing, "a frame follows the close");
    rw_bytes bytes = fuzz_join(parts, count);
    if (play_received && self == clients)
        play_received(bytes);
    const RwClient__ServerFrame *frame =
        rw_wire_decode(&rw_client__server_frame__descriptor, bytes, &fuzz_arena);
    FUZZ_CHECK(frame || !play_checks_frames, "a client got a frame that does not decode");
    if (!frame)
        return;
    if (frame->welcome)
        self->token = rw_wire_bytes(frame->welcome->token);
    if (frame->joined)
        self->resume_token = rw_wire_bytes(frame->joined->resume_token);
    rw_replica_result result = rw_replica_apply(self->replica, frame);
    FUZZ_CHECK(result == RW_REPLICA_OK || !play_checks_frames, "a client's copy is broken: %s",
               rw_replica_problem(self->replica));
    updates += frame->delta && rw_replica_state_of(self->replica)->synced;
}

static void on_ping(rw_socket *socket) {
    ((client *)socket)->pinged = true;
}

static void on_discard(rw_socket *socket) {
    socket->backlog_bytes = socket->backlog_frames = 0;
}

static void on_close(rw_socket *socket, rw_close_code code, const char *reason) {
    FUZZ_CHECK(strlen(reason) <= 123, "a close frame cannot hold \"%s\"", reason);
    ((client *)socket)->closing = true;
}

static void hang_up(client *self) {
    if (self->socket.client)
        rw_client_closed(self->socket.client);
    self->socket.client = NULL;
    rw_replica_destroy(&self->replica);
}

/* NULL if the gateway refuses it. */
static rw_client *connected(client *self) {
    static const rw_socket_type type = {on_send, on_ping, on_discard, on_close};
    rw_gateway *gateway = stack_gateway();
    if (self->closing || !self->socket.client) {
        hang_up(self);
        *self = (client){{&type},
                         rw_replica_create(NULL),
                         .token = self->token,
                         .resume_token = self->resume_token};
        rw_client_opened(gateway, &self->socket);
    }
    return self->socket.client;
}

static void say(client *self, rw_bytes frame) {
    /* A copy of its own, so that ASan sees a read past its end, or after this call. */
    rw_arena arena = {0};
    uint8_t *copy = rw_arena_alloc(&arena, frame.length, 1);
    if (frame.length)
        memcpy(copy, frame.data, frame.length);
    if (connected(self))
        rw_client_received(self->socket.client, (rw_bytes){copy, frame.length});
    rw_arena_free(&arena);
}

static void resume(client *self) {
    RwClient__Hello hello = RW_CLIENT__HELLO__INIT;
    hello.version = 1;
    hello.token = rw_wire_field(self->token);
    RwClient__Join join = RW_CLIENT__JOIN__INIT;
    join.mode = RW_CLIENT__JOIN_MODE__JOIN_MODE_RESUME;
    join.key = rw_wire_field(self->resume_token);
    hang_up(self);
    RwClient__ClientFrame frame = RW_CLIENT__CLIENT_FRAME__INIT;
    frame.body_case = RW_CLIENT__CLIENT_FRAME__BODY_HELLO;
    frame.hello = &hello;
    say(self, rw_wire_encode(&frame.base, &fuzz_arena));
    frame.body_case = RW_CLIENT__CLIENT_FRAME__BODY_JOIN;
    frame.join = &join;
    say(self, rw_wire_encode(&frame.base, &fuzz_arena));
}

static void publish(void) {
    RwBus__Published body = RW_BUS__PUBLISHED__INIT;
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_PUBLISHED;
    message.published = &body;
    store_publish();
    stack_deliver(RW_SERVICE_GATEWAY, RW_SERVICE_ROOM, &message);
}

void play_do(play_step step) {
    client *self = &clients[step.who % CLIENTS];
    switch (step.kind) {
    case PLAY_FRAME:
        say(self, step.content);
        break;
    case PLAY_WAIT:
        stack_run(INT64_C(10) * (step.who % 16));
        break;
    case PLAY_STALL:
        stack_stall(INT64_C(1) << step.who % 32);
        break;
    case PLAY_DROP:
        hang_up(self);
        break;
    case PLAY_RESUME:
        resume(self);
        break;
    case PLAY_BACKLOG:
        self->socket.backlog_frames = step.who / CLIENTS;
        self->socket.backlog_bytes = self->socket.backlog_frames << 17;
        break;
    case PLAY_NOT_A_FRAME:
        if (connected(self))
            (step.who & CLIENTS ? rw_client_received_text
                                : rw_client_received_too_much)(self->socket.client);
        break;
    case PLAY_REPLACE:
        stack_replace(step.who % RW_SERVICE_COUNT, step.who / RW_SERVICE_COUNT % 2);
        break;
    case PLAY_GAP:
        stack_gap(step.who % RW_SERVICE_COUNT);
        break;
    case PLAY_PUBLISH:
        publish();
        break;
    default:
        break;
    }
    stack_gateway();
    stack_run(1);
    for (self = clients; self < clients + CLIENTS; self++) {
        if (self->pinged && self->socket.client && !self->closing)
            rw_client_received_pong(self->socket.client);
        self->pinged = false;
    }
}

play_step play_take(rw_bytes *steps) {
    play_step step = {fuzz_take_byte(steps) % PLAY_KIND_COUNT};
    step.who = fuzz_take_byte(steps);
    size_t length = fuzz_take_byte(steps);
    length |= (size_t)fuzz_take_byte(steps) << 8;
    step.content = fuzz_take(steps, length);
    return step;
}

rw_bytes play_encode(play_step step) {
    size_t length = RW_MIN(step.content.length, (size_t)UINT16_MAX);
    const uint8_t header[] = {(uint8_t)step.kind, step.who, (uint8_t)length,
                              (uint8_t)(length >> 8)};
    return FUZZ_JOIN({header, sizeof header}, {step.content.data, length});
}

void play_all(rw_bytes steps) {
    for (size_t count = 0; steps.length && count < STEPS_MAX; count++)
        play_do(play_take(&steps));
}

size_t play_updates(void) {
    return updates;
}

void play_stop(void) {
    stack_stop();
    for (client *self = clients; self < clients + CLIENTS; self++) {
        FUZZ_CHECK(!self->socket.client, "a socket outlives the gateway");
        rw_replica_destroy(&self->replica);
    }
    memset(clients, 0, sizeof clients);
    updates = 0;
}

static size_t count_steps(rw_bytes steps) {
    size_t count = 0;
    for (; steps.length; count++)
        play_take(&steps);
    return count;
}

static play_step any_step(rw_bytes steps) {
    for (size_t skip = fuzz_below(count_steps(steps)); skip; skip--)
        play_take(&steps);
    return play_take(&steps);
}

static rw_bytes mutate_step(play_step step, rw_bytes steps) {
    rw_bytes same = play_encode(step);
    switch (fuzz_below(step.kind == PLAY_FRAME ? 12 : 5)) {
    case 0:
        return (rw_bytes){0};
    case 1:
        return FUZZ_JOIN(same, play_encode(any_step(steps)));
    case 2:
        return FUZZ_JOIN(same, play_encode(any_step(scene_at(fuzz_below(SCENE_COUNT)))));
    case 3:
        return FUZZ_JOIN(same, scene_step((play_kind)(1 + fuzz_below(PLAY_MESSAGE - 1)),
                                          (uint8_t)fuzz_below(256)));
    case 4:
        step.who = (uint8_t)fuzz_below(256);
        return play_encode(step);
    default:
        step.content =
            fuzz_mutate_message(&rw_client__client_frame__descriptor, NULL, step.content);
        return play_encode(step);
    }
}

rw_bytes play_mutate(rw_bytes steps, rw_bytes (*mutate_message)(play_step step)) {
    size_t pick = fuzz_below(count_steps(steps));
    bool wants_message = mutate_message && fuzz_below(8);
    rw_bytes rest = steps, result = {0};
    for (size_t i = 0; rest.length; i++) {
        play_step step = play_take(&rest);
        if (wants_message && step.kind == PLAY_MESSAGE)
            step.content = mutate_message(step);
        result = FUZZ_JOIN(result, !wants_message && i == pick ? mutate_step(step, steps)
                                                               : play_encode(step));
    }
    return result;
}
