/* A checkpoint, as the admin API shows it and as a room restores it. One that is accepted is played
 * in and migrated, and what the room then writes must be accepted too. */
#include "support/mutate.h"
#include "support/play.h"

#include "admin/checkpoint.h"
#include "wire/wire.h"

static void check_json(json_t *json) {
    char *text = json_dumps(json, JSON_COMPACT);
    FUZZ_CHECK(text, "it cannot be shown as JSON");
    free(text);
    json_decref(json);
}

static void show(rw_bytes input, const rw_pack *pack) {
    rw_reply reply = FAKE_ARRAY(FAKE_NIL, FAKE_ARRAY(FAKE_TEXT("toy/a")), FAKE_BYTES(input),
                                FAKE_INT(1800001000000));
    rw_checkpoint checkpoint = rw_checkpoint_read(&reply, &fuzz_arena);
    if (!checkpoint.saved)
        return;
    check_json(rw_checkpoint_summary(&checkpoint, pack));
    check_json(rw_checkpoint_players(&checkpoint));
    check_json(rw_checkpoint_pools(&checkpoint));
    json_t *items = json_array();
    rw_checkpoint_jobs(&checkpoint, 0, RW_PAGE_ITEMS, items);
    rw_checkpoint_entities(&checkpoint, pack, 0, RW_PAGE_ITEMS_MAX, items);
    check_json(items);
}

static const char *room_of(const rw_pack *pack) {
    return rw_arena_format(&fuzz_arena, "%s/a", pack->name);
}

void fuzz_run(rw_bytes input) {
    const RwStore__Checkpoint *decoded =
        rw_wire_decode(&rw_store__checkpoint__descriptor, input, &fuzz_arena);
    const rw_pack *pack = store_game(decoded && strcmp(decoded->kind, "match") == 0);
    const rw_room_kind *kind = pack->kinds.items;
    show(input, pack);
    store_put_room(room_of(pack), pack, kind->name, input);
    stack_start();
    stack_run(20);
    const char *reason = NULL;
    if (!store_quarantined(&reason)) {
        play_all(FUZZ_JOIN(scene_join(0, pack, kind), scene_step(PLAY_WAIT, 6),
                           scene_commands(0, kind, 2), scene_step(PLAY_STALL, 10),
                           scene_step(PLAY_WAIT, 11)));
        store_publish();
        stack_replace(RW_SERVICE_ROOM, true);
        stack_run(60);
        FUZZ_CHECK(!store_quarantined(&reason), "it ran, and then: %s", reason);
    }
    play_stop();
}

void fuzz_prepare(void) {
    store_load_games();
}

void fuzz_make_seeds(void) {
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        const char *room = room_of(store_game(i == SCENE_COUNT - 1));
        size_t length = 0;
        stack_start();
        for (rw_bytes steps = scene_at(i); steps.length;) {
            play_do(play_take(&steps));
            rw_bytes checkpoint = store_checkpoint(room);
            if (checkpoint.length > length)
                fuzz_seed(checkpoint);
            length = checkpoint.length;
        }
        play_stop();
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed) {
    fuzz_mutation_begin(seed);
    rw_bytes result =
        fuzz_mutate_message(&rw_store__checkpoint__descriptor, NULL, (rw_bytes){data, size});
    return fuzz_mutation_end(result, data, size, size_max);
}
