/* Messages to every core, in the middle of a session. Peers are authenticated and may mislead each
 * other, but nothing that one sends may crash another.
 *
 * A message's `who` names its sender and its receiver. With IN_PLACE it waits for the next like it,
 * and goes in its place and under its key. */
#include "support/mutate.h"
#include "support/play.h"

#include "roomwire/bus/v1/calls.pb-c.h"
#include "roomwire/bus/v1/terrain.pb-c.h"
#include "wire/wire.h"

#define BODY(name) RW_BUS__MESSAGE__BODY_##name
#define BASE(type) PROTOBUF_C_MESSAGE_INIT(&rw_bus__##type##__descriptor)
#define MESSAGE(body, field, ...)                                                                  \
    (&(RwBus__Message){BASE(message), .body_case = BODY(body), .field = __VA_ARGS__})

enum {
    IN_PLACE = 64,
    ROUTES = RW_SERVICE_COUNT * RW_SERVICE_COUNT,
    STEPS_MAX = 48,
};

static const struct {
    const ProtobufCMessageDescriptor *request, *answer;
} payloads[RW_SERVICE_COUNT] = {
    [RW_SERVICE_ROOM] = {&rw_bus__room_request__descriptor, &rw_bus__room_answer__descriptor},
    [RW_SERVICE_TIMER] = {&rw_bus__timer_request__descriptor},
    [RW_SERVICE_SPAWN_POOL] = {&rw_bus__pool_request__descriptor, &rw_bus__pool_answer__descriptor},
    [RW_SERVICE_TERRAIN_GEN] = {&rw_bus__chunk_request__descriptor,
                                &rw_bus__chunk_answer__descriptor},
    [RW_SERVICE_EVENT_ROUTER] = {&rw_bus__evaluate_request__descriptor,
                                 &rw_bus__evaluate_answer__descriptor},
};

static RwBus__Message *waiting[ROUTES];

static uint8_t route(rw_service from, rw_service to) {
    return (uint8_t)(from * RW_SERVICE_COUNT + to);
}

static rw_service sender_of(play_step step) {
    return step.who % IN_PLACE / RW_SERVICE_COUNT % RW_SERVICE_COUNT;
}

static rw_service receiver_of(play_step step) {
    return step.who % IN_PLACE % RW_SERVICE_COUNT;
}

static const RwBus__Message *substitute(rw_service from, rw_service to,
                                        const RwBus__Message *real) {
    RwBus__Message *message = waiting[route(from, to)];
    if (!message || message->body_case != real->body_case)
        return real;
    waiting[route(from, to)] = NULL;
    if (message->body_case == BODY(REQUEST))
        message->request->key = real->request->key;
    if (message->body_case == BODY(ANSWER))
        message->answer->key = real->answer->key;
    return message;
}

static void inject(play_step step) {
    rw_arena lent = {0};
    RwBus__Message *message = rw_wire_decode(&rw_bus__message__descriptor, step.content,
                                             step.who & IN_PLACE ? &fuzz_arena : &lent);
    if (message && step.who & IN_PLACE)
        waiting[route(sender_of(step), receiver_of(step))] = message;
    else if (message)
        stack_deliver(sender_of(step), receiver_of(step), message);
    rw_arena_free(&lent);
}

void fuzz_run(rw_bytes input) {
    memset(waiting, 0, sizeof waiting);
    stack_intercept = substitute;
    stack_start();
    for (size_t count = 0; input.length && count < STEPS_MAX; count++) {
        play_step step = play_take(&input);
        if (step.kind == PLAY_MESSAGE)
            inject(step);
        else
            play_do(step);
    }
    play_stop();
}

void fuzz_prepare(void) {
    play_checks_frames = false;
    store_load_games();
}

static rw_bytes message_step(uint8_t who, const RwBus__Message *message) {
    return play_encode((play_step){PLAY_MESSAGE, who, rw_wire_encode(&message->base, &fuzz_arena)});
}

static struct {
    rw_bytes done, next;
    size_t longest[ROUTES][BODY(LOG) + 1];
} recording;

/* Each message that is much longer than the last of its kind makes a seed. */
static const RwBus__Message *record(rw_service from, rw_service to, const RwBus__Message *real) {
    rw_bytes step = message_step(route(from, to) | IN_PLACE, real);
    size_t *longest = &recording.longest[route(from, to)][real->body_case];
    if (step.length > *longest + *longest / 4) {
        *longest = step.length;
        fuzz_seed(FUZZ_JOIN(recording.done, step, recording.next, scene_step(PLAY_WAIT, 11)));
    }
    return real;
}

static void seed_sent(rw_service from, rw_service to, const RwBus__Message *message) {
    const rw_pack *pack = store_game(0);
    fuzz_seed(FUZZ_JOIN(scene_join(0, pack, pack->kinds.items), scene_step(PLAY_WAIT, 6),
                        message_step(route(from, to), message), scene_step(PLAY_WAIT, 15)));
}

static void seed_request(RwBus__RoomRequest__BodyCase body_case, void *body) {
    RwBus__RoomRequest request = {BASE(room_request), "toy/a", .body_case = body_case,
                                  .attach = body};
    RwBus__Request call = {BASE(request), UINT64_C(1) << 32 | 9,
                           rw_wire_field(rw_wire_encode(&request.base, &fuzz_arena))};
    seed_sent(RW_SERVICE_GATEWAY, RW_SERVICE_ROOM, MESSAGE(REQUEST, request, &call));
}

/* What no session sends. */
static void seed_the_rest(void) {
    seed_request(
        RW_BUS__ROOM_REQUEST__BODY_CONTROL,
        &(RwBus__Control){BASE(control), .order_case = RW_BUS__CONTROL__ORDER_KICK, .kick = 1});
    seed_request(
        RW_BUS__ROOM_REQUEST__BODY_COMMAND,
        &(RwBus__BackendCommand){BASE(backend_command), "k", "gift", "{\"items\":[1,\"b\",true]}"});
    seed_request(RW_BUS__ROOM_REQUEST__BODY_WATCH, &(RwBus__Watch){BASE(watch), ""});
    seed_request(RW_BUS__ROOM_REQUEST__BODY_FIRE,
                 &(RwBus__Fire){BASE(fire), 1, "gun", "out",
                                rw_value_to_wire(RW_UNIT_VALUE(1), &fuzz_arena), ""});
    seed_sent(RW_SERVICE_GATEWAY, RW_SERVICE_ROOM,
              MESSAGE(FENCE, fence, &(RwBus__Fence){BASE(fence), "toy/a", 2}));
    seed_sent(RW_SERVICE_TIMER, RW_SERVICE_ROOM,
              MESSAGE(WAKE, wake, &(RwBus__Wake){BASE(wake), "toy/b"}));
    seed_sent(RW_SERVICE_ROOM, RW_SERVICE_TIMER,
              MESSAGE(SLEEPING, sleeping, &(RwBus__Sleeping){BASE(sleeping), 1}));
}

void fuzz_make_seeds(void) {
    for (size_t i = 0; i < SCENE_COUNT - 1; i++) {
        stack_start();
        stack_intercept = record;
        recording.done = (rw_bytes){0};
        for (rw_bytes steps = scene_at(i); steps.length;) {
            play_step step = play_take(&steps);
            recording.next = play_encode(step);
            play_do(step);
            recording.done = FUZZ_JOIN(recording.done, recording.next);
        }
        stack_intercept = NULL;
        play_stop();
    }
    seed_the_rest();
}

static rw_bytes mutate_message(play_step step) {
    const RwBus__Message *message =
        rw_wire_decode(&rw_bus__message__descriptor, step.content, &fuzz_arena);
    bool answer = message && message->body_case == BODY(ANSWER);
    return fuzz_mutate_message(&rw_bus__message__descriptor,
                               answer ? payloads[sender_of(step)].answer
                                      : payloads[receiver_of(step)].request,
                               step.content);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed) {
    fuzz_mutation_begin(seed);
    return fuzz_mutation_end(play_mutate((rw_bytes){data, size}, mutate_message), data, size,
                             size_max);
}
