#include "mail.h"

#include "wire/wire.h"

static const char game[] =
    "format: 1\n"
    "name: test\n"
    "webhooks:\n"
    "  results: {url: 'https://backend.test/results', give_up: 1h}\n"
    "  stats: 'https://backend.test/stats'\n"
    "prefabs:\n"
    "  board: {properties: {digits: int, tint: color, spot: vec3, who: entity}}\n"
    "rooms:\n"
    "  other: {commands: {wave: {by: server, do: [reply: 1]}}}\n"
    "  r:\n"
    "    objects: [{name: board, prefab: board}]\n"
    "    commands:\n"
    "      finish: {do: [finish: 7]}\n"
    "      push:\n"
    "        by: server\n"
    "        args: {n: {type: int, min: 0, max: 9}}\n"
    "        do:\n"
    "          - require: {value: $n, min: 1, else: not zero}\n"
    /* Doubling four times makes room for one hex digit. */
    "          - add: {board.digits: $board.digits}\n"
    "          - add: {board.digits: $board.digits}\n"
    "          - add: {board.digits: $board.digits}\n"
    "          - add: {board.digits: $board.digits}\n"
    "          - add: {board.digits: $n}\n"
    "          - reply: $board.digits\n"
    "      paint:\n"
    "        by: server\n"
    "        args: {tint: color, spot: vec3, who: entity}\n"
    "        do: [set: {board.tint: $tint}, set: {board.spot: $spot}, set: {board.who: $who}]\n";

static struct {
    rw_arena arena;
    rw_bytes last;
    size_t count;
    uint64_t last_key;
} answers;

static void keep_answer(const RwBus__Answer *answer) {
    rw_bytes payload = rw_wire_bytes(answer->payload);
    answers.last =
        (rw_bytes){rw_arena_copy(&answers.arena, payload.data, payload.length), payload.length};
    answers.count++;
}

void mail_start(const char *room) {
    rig_start(rw_arena_format(&answers.arena, "%s    <<: {%s}\n", game, room), NULL);
    rig.silent[RW_SERVICE_ROOM] = true;
    rig.answered = keep_answer;
    RwStore__RoomSpec spec = RW_STORE__ROOM_SPEC__INIT;
    spec.kind = "r";
    rw_wire_append(&rig.redis.spec, &spec.base);
    rig.redis.exists = true;
    rig_wake();
    rig_run(100);
}

void mail_stop(void) {
    rig_stop();
    rw_arena_free(&answers.arena);
    answers.count = 0;
}

int64_t pushed(void) {
    return rig_value(rig_object("board"), "digits").integer;
}

static rig_call *oldest_call(void) {
    RW_EACH (call, rig.calls)
        if (call->service == RW_SERVICE_ROOM)
            return call;
    ck_abort_msg("no room has been called");
    return NULL;
}

const RwBus__RoomRequest *mail_asked(void) {
    return rw_wire_decode(&rw_bus__room_request__descriptor,
                          rw_buffer_bytes(&oldest_call()->payload), &answers.arena);
}

static void answer_oldest(rw_bytes payload) {
    rig_call *call = oldest_call();
    RwBus__Answer answer = RW_BUS__ANSWER__INIT;
    answer.key = call->key;
    answer.payload = rw_wire_field(payload);
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_ANSWER;
    message.answer = &answer;
    rw_buffer_free(&call->payload);
    size_t index = (size_t)(call - rig.calls.items);
    RW_ERASE(rig.calls, index, 1);
    rig_send(ROOM_PEER, &message);
}

void mail_answer(RwClient__ErrorCode error, rw_peer owner) {
    RwClient__Error refusal = RW_CLIENT__ERROR__INIT;
    refusal.code = error;
    refusal.message = "refused";
    RwBus__RoomAnswer answer = RW_BUS__ROOM_ANSWER__INIT;
    answer.error = error ? &refusal : NULL;
    answer.owner = owner;
    answer_oldest(rw_wire_encode(&answer.base, &answers.arena));
}

void mail_post(RwBus__RoomRequest request) {
    request.room = RIG_ROOM;
    RwBus__Request call = RW_BUS__REQUEST__INIT;
    call.key = ++answers.last_key;
    call.payload = rw_wire_field(rw_wire_encode(&request.base, &answers.arena));
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_REQUEST;
    message.request = &call;
    rig_send(ROOM_PEER, &message);
}

const RwBus__RoomAnswer *mail_call(RwBus__RoomRequest request) {
    size_t before = answers.count;
    mail_post(request);
    for (int waited_ms = 0; answers.count == before; waited_ms++) {
        if (waited_ms == 1000)
            ck_abort_msg("the room does not answer");
        rig_run(1);
    }
    return rw_wire_decode(&rw_bus__room_answer__descriptor, answers.last, &answers.arena);
}

size_t mail_answer_count(void) {
    return answers.count;
}

void mail_loop_back(void) {
    mail_call(*mail_asked());
    answer_oldest(answers.last);
}
