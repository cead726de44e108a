/* A pack: an encoded bundle, or after a NUL its paths and contents in turn, each ended by a NUL.
 * One that loads is played, and its rooms must restore their own checkpoints. */
#include "support/mutate.h"
#include "support/play.h"

#include "pack/compatibility.h"
#include "roomwire/store/v1/pack.pb-c.h"
#include "wire/wire.h"

enum {
    FILES_MAX = 32,
    ASSET_BYTES = 100, /* that a seed keeps of each */
    /* A pack may ask for more work than a fuzzer has time for. Past these it is only loaded. */
    ENTITIES_PLAYED_MAX = 300,
    GRID_PLAYED_MAX = 17,
};

static const char *const folders[] = {
    "tests/fuzz/game",
    "examples/arena",
    "examples/fortress",
    "examples/meadow",
    "clients/cli/new/template",
    "tests/integration/games/clockwork",
    "tests/integration/games/dice",
    "tests/integration/games/lodge",
    "tests/integration/games/parlour",
    "tests/integration/games/switchboard",
    "tests/streams/skirmish",
};

static rw_bytes take_piece(rw_bytes *input) {
    rw_bytes piece = fuzz_take(input, strnlen((const char *)input->data, input->length));
    fuzz_take_byte(input);
    return piece;
}

static rw_bytes bundle_of(rw_bytes input) {
    if (!input.length || input.data[0])
        return input;
    fuzz_take_byte(&input);
    RwStore__Pack pack = RW_STORE__PACK__INIT;
    pack.format = 1;
    pack.files = rw_wire_array(&rw_store__pack_file__descriptor, FILES_MAX, &fuzz_arena);
    for (; input.length && pack.n_files < FILES_MAX; pack.n_files++) {
        rw_bytes path = take_piece(&input);
        pack.files[pack.n_files]->path = rw_arena_copy(&fuzz_arena, path.data, path.length);
        pack.files[pack.n_files]->content = rw_wire_field(take_piece(&input));
    }
    return rw_wire_encode(&pack.base, &fuzz_arena);
}

static bool is_light(const rw_pack *pack, const rw_room_kind *kind) {
    size_t entities = 0;
    RW_EACH (placement, kind->objects)
        entities += placement->count;
    RW_EACH (prefab, pack->prefabs)
        entities += prefab->pool ? prefab->pool->prewarm : 0;
    return entities <= ENTITIES_PLAYED_MAX && kind->flush_ms / kind->tick_ms <= 10 &&
           kind->flush_ms >= 10 &&
           (!pack->terrain || (rw_terrain_settings(pack->terrain)->grid <= GRID_PLAYED_MAX &&
                               pack->window_radius <= 2));
}

static void play(const rw_pack *pack, const rw_room_kind *kind) {
    store_lend_game(pack);
    stack_start();
    play_all(FUZZ_JOIN(scene_join(0, pack, kind), scene_step(PLAY_WAIT, 11),
                       scene_commands(0, kind, 10), scene_step(PLAY_WAIT, 15)));
    stack_replace(RW_SERVICE_ROOM, true);
    stack_run(60);
    const char *reason = NULL;
    FUZZ_CHECK(!store_quarantined(&reason), "a room is in quarantine: %s", reason);
    play_stop();
    store_lend_game(NULL);
}

void fuzz_run(rw_bytes input) {
    rw_problems problems = {0};
    rw_pack *pack = rw_pack_load_to_serve(bundle_of(input), "pack", &problems);
    FUZZ_CHECK(!pack == (problems.count > 0), "a pack must either load or have problems");
    RW_EACH (problem, problems)
        FUZZ_CHECK(!strchr(problem->message, '\n'), "a problem has two lines: %s",
                   problem->message);
    rw_problems_free(&problems);
    if (!pack)
        return;
    const rw_room_kind *kind = &pack->kinds.items[input.length % pack->kinds.count];
    rw_losses losses = {0};
    rw_pack_losses(pack, pack, kind->name, &losses, &fuzz_arena);
    FUZZ_CHECK(!losses.count, "moving to the same pack loses %s", losses.items[0]);
    if (is_light(pack, kind))
        play(pack, kind);
    rw_pack_destroy(&pack);
}

static rw_bytes pieces_of(const char *folder) {
    static const rw_bytes nul = {(const uint8_t *)"", 1};
    const RwStore__Pack *pack =
        rw_wire_decode(&rw_store__pack__descriptor, fuzz_bundle(folder, &fuzz_arena), &fuzz_arena);
    rw_bytes pieces = nul;
    for (size_t i = 0; i < pack->n_files; i++) {
        rw_bytes content = rw_wire_bytes(pack->files[i]->content);
        if (strncmp(pack->files[i]->path, "assets/", strlen("assets/")) == 0)
            content = fuzz_take(&content, ASSET_BYTES);
        pieces = FUZZ_JOIN(pieces, rw_bytes_of_text(pack->files[i]->path), nul, content, nul);
    }
    return pieces;
}

void fuzz_prepare(void) {
    for (size_t i = 0; i < RW_COUNT_OF(folders); i++)
        fuzz_learn(pieces_of(folders[i]));
}

void fuzz_make_seeds(void) {
    for (size_t i = 0; i < RW_COUNT_OF(folders); i++)
        fuzz_seed(pieces_of(folders[i]));
    fuzz_seed(bundle_of(pieces_of("examples/arena")));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed) {
    fuzz_mutation_begin(seed);
    rw_bytes input = {data, size};
    rw_bytes result = size && data[0]
                          ? fuzz_mutate_message(&rw_store__pack__descriptor, NULL, input)
                          : fuzz_mutate_text(input);
    return fuzz_mutation_end(result, data, size, size_max);
}
