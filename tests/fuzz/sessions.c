/* Whole sessions of four clients against the six cores. Whatever they send, every client's copy
 * stays the room's, and no room writes a checkpoint that it cannot restore. */
#include "support/mutate.h"
#include "support/play.h"

void fuzz_run(rw_bytes input) {
    stack_start();
    play_all(input);
    stack_replace(RW_SERVICE_ROOM, true);
    stack_run(20);
    const char *reason = NULL;
    FUZZ_CHECK(!store_quarantined(&reason), "a room is in quarantine: %s", reason);
    play_stop();
}

void fuzz_prepare(void) {
    store_load_games();
}

void fuzz_make_seeds(void) {
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        stack_start();
        play_all(scene_at(i));
        FUZZ_CHECK(play_updates() > 2, "nobody gets to play in scene %zu", i);
        play_stop();
        fuzz_seed(scene_at(i));
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed) {
    fuzz_mutation_begin(seed);
    return fuzz_mutation_end(play_mutate((rw_bytes){data, size}, NULL), data, size, size_max);
}
