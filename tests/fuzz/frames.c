/* One frame of the game protocol. The first byte says who gets it, and in what state. */
#include "support/mutate.h"
#include "support/play.h"

#include "replica/replica.h"
#include "wire/wire.h"

typedef enum {
    TO_NEW_SOCKET,
    AFTER_HELLO,
    IN_ROOM,
    TO_CLIENT, /* and on from here: its copy has had that many more of `heard` */
} receiver;

enum {
    HEARD_MAX = 32
};

static RW_VEC(rw_bytes) heard;

static void apply(rw_replica *replica, rw_bytes bytes) {
    rw_arena arena = {0};
    const RwClient__ServerFrame *frame =
        rw_wire_decode(&rw_client__server_frame__descriptor, bytes, &arena);
    if (frame)
        rw_replica_apply(replica, frame);
    rw_arena_free(&arena);
}

static void to_client(size_t place, rw_bytes frame) {
    rw_replica *replica = rw_replica_create(NULL);
    for (size_t i = 0; i < RW_MIN(heard.count, place + 3); i++)
        apply(replica, i == place ? frame : heard.items[i]);
    rw_replica_hash(replica);
    rw_replica_property(rw_replica_own_entity(replica), "said");
    rw_replica_by_name(replica, "board");
    rw_replica_clear(replica);
    rw_replica_destroy(&replica);
}

void fuzz_run(rw_bytes input) {
    uint8_t to = fuzz_take_byte(&input);
    if (to >= TO_CLIENT) {
        to_client(to - TO_CLIENT, input);
        return;
    }
    stack_start();
    if (to == AFTER_HELLO)
        play_all(scene_hello(0));
    if (to == IN_ROOM)
        play_all(FUZZ_JOIN(scene_join(0, store_game(0), store_game(0)->kinds.items),
                           scene_step(PLAY_WAIT, 6)));
    play_do((play_step){PLAY_FRAME, 0, input});
    stack_run(110);
    play_stop();
}

static void hear(rw_bytes frame) {
    static rw_arena kept;
    if (heard.count < HEARD_MAX)
        RW_PUSH(heard, (rw_bytes){rw_arena_copy(&kept, frame.data, frame.length), frame.length});
}

void fuzz_prepare(void) {
    store_load_games();
    play_received = hear;
    stack_start();
    play_all(scene_at(0));
    play_stop();
    play_received = NULL;
}

static void seed(size_t to, rw_bytes frame) {
    fuzz_seed(FUZZ_JOIN({&(uint8_t){(uint8_t)to}, 1}, frame));
}

void fuzz_make_seeds(void) {
    for (size_t i = 0; i < heard.count; i++)
        seed(TO_CLIENT + i, heard.items[i]);
    for (rw_bytes steps = FUZZ_JOIN(scene_at(1), scene_at(2), scene_at(4)); steps.length;) {
        play_step step = play_take(&steps);
        if (step.kind != PLAY_FRAME)
            continue;
        const RwClient__ClientFrame *frame =
            rw_wire_decode(&rw_client__client_frame__descriptor, step.content, &fuzz_arena);
        bool in_room = frame->body_case >= RW_CLIENT__CLIENT_FRAME__BODY_LEAVE &&
                       frame->body_case <= RW_CLIENT__CLIENT_FRAME__BODY_RESYNC;
        if (frame->body_case == RW_CLIENT__CLIENT_FRAME__BODY_HELLO)
            seed(TO_NEW_SOCKET, step.content);
        else
            seed(in_room ? IN_ROOM : AFTER_HELLO, step.content);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed) {
    fuzz_mutation_begin(seed);
    rw_bytes frame = {data, size};
    uint8_t to = fuzz_take_byte(&frame);
    if (!fuzz_below(30))
        to = (uint8_t)fuzz_below(TO_CLIENT + heard.count);
    frame = fuzz_mutate_message(to < TO_CLIENT ? &rw_client__client_frame__descriptor
                                               : &rw_client__server_frame__descriptor,
                                NULL, frame);
    return fuzz_mutation_end(FUZZ_JOIN({&to, 1}, frame), data, size, size_max);
}
