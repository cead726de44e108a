/* A recording. The input is tried as a file and as a file's body, and then as one part. A changed
 * part would stop at its first wrong hash, so it is run once to mend those, and must then replay.
 */
#include "support/mutate.h"
#include "support/play.h"

#include "record/state.h"
#include "replay/replay.h"
#include "replay/stage.h"
#include "store/scripts.h"
#include "wire/wire.h"

enum {
    PACK_COUNT = 3,
    TICKS_MAX = 64, /* of a flush */
};

static const rw_pack *packs[PACK_COUNT];
static rw_arena lasting;
static rw_bytes changed_game;

static const rw_pack *pack_named(const char *hash) {
    for (size_t i = 0; i < PACK_COUNT; i++)
        if (strcmp(packs[i]->hash, hash) == 0)
            return packs[i];
    return NULL;
}

static const char *room_of(const RwStore__Opening *opening) {
    const rw_pack *pack = opening ? pack_named(opening->pack) : NULL;
    return rw_arena_format(&fuzz_arena, "%s/a", pack ? pack->name : "toy");
}

typedef enum {
    REFUSED,
    DIFFERS,
    EXACT
} verdict;

static verdict replay_file(rw_bytes file, rw_replay_def def) {
    const char *problem = NULL;
    json_t *report = rw_replay(file, &def, &fuzz_arena, &problem);
    FUZZ_CHECK(!report != !problem, "there must be a report or a reason");
    if (!report)
        return REFUSED;
    char *text = json_dumps(report, JSON_COMPACT);
    FUZZ_CHECK(text, "the report cannot be shown as JSON");
    free(text);
    bool exact = json_is_null(json_object_get(report, "difference"));
    json_decref(report);
    return exact ? EXACT : DIFFERS;
}

static verdict replay_body(rw_bytes body, rw_replay_def def) {
    rw_buffer file = {0};
    rw_recording_seal(body, &file);
    verdict result = replay_file(rw_buffer_bytes(&file), def);
    rw_buffer_free(&file);
    return result;
}

/* The store's packs are loaded already, and their hashes stand for their bundles. */
static rw_bytes body_of(const char *room, rw_bytes part) {
    RwStore__Recording recording = RW_STORE__RECORDING__INIT;
    recording.room = room;
    recording.parts = (ProtobufCBinaryData[]){rw_wire_field(part)};
    recording.n_parts = 1;
    recording.packs = rw_wire_array(&rw_store__recorded_pack__descriptor, PACK_COUNT, &fuzz_arena);
    for (; recording.n_packs < PACK_COUNT; recording.n_packs++) {
        RwStore__RecordedPack *stored = recording.packs[recording.n_packs];
        stored->hash = packs[recording.n_packs]->hash;
        stored->bundle = rw_wire_field(rw_bytes_of_text(stored->hash));
    }
    return rw_wire_encode(&recording.base, &fuzz_arena);
}

static void note_hash(void *user, const rw_room *room) {
    RwStore__RecordedFlush *flush = user;
    RW_ASSERT(flush->n_hashes < TICKS_MAX);
    flush->hashes[flush->n_hashes++] = rw_state_hash(room, NULL);
}

/* False if it does not run. */
static bool mend(RwStore__RecordedPart *part) {
    RwStore__Opening *opening = part->opening;
    const rw_stage_packs named = {pack_named(opening->pack), pack_named(opening->migrated_pack),
                                  pack_named(opening->webhook_pack)};
    rw_stage stage = {0};
    const char *problem = rw_stage_open(&stage, room_of(opening), opening, named);
    if (!problem) {
        opening->tick = stage.room->scene.tick;
        opening->hash = rw_state_hash(stage.room, NULL);
    }
    for (size_t i = 0; !problem && i < part->n_flushes; i++) {
        RwStore__RecordedFlush *flush = part->flushes[i];
        flush->hashes = RW_ARENA_NEW(&fuzz_arena, uint64_t, TICKS_MAX);
        flush->n_hashes = 0;
        problem = rw_stage_flush(&stage, flush, stage.room->scene.pack, note_hash, flush);
    }
    rw_stage_close(&stage);
    return !problem;
}

void fuzz_run(rw_bytes input) {
    const rw_replay_def plain = {0};
    replay_file(input, plain);
    replay_body(input, plain);
    RwStore__RecordedPart *part =
        rw_wire_decode(&rw_store__recorded_part__descriptor, input, &fuzz_arena);
    const char *room = room_of(part ? part->opening : NULL);
    if (replay_body(body_of(room, input), plain) != DIFFERS || !part || !mend(part))
        return;

    rw_replay_def def = {.show = true, .tick = RW_REPLAY_LAST_TICK};
    rw_bytes mended = body_of(room, rw_wire_encode(&part->base, &fuzz_arena));
    FUZZ_CHECK(replay_body(mended, def) != DIFFERS, "the same inputs gave another state");
    def.game = changed_game;
    /* Loading that game is slow. */
    if (rw_bytes_hash(input) % 4 == 0)
        replay_body(mended, def);
}

void fuzz_prepare(void) {
    store_load_games();
    packs[0] = store_game(0);
    packs[1] = store_game(1);
    store_publish();
    packs[2] = store_game(0);
    store_reset();
    changed_game = fuzz_bundle("tests/fuzz/game", &lasting);
    char *speed = memmem(changed_game.data, changed_game.length, "speed: 2,", strlen("speed: 2,"));
    RW_ASSERT(speed != NULL);
    speed[strlen("speed: ")] = '3';
}

/* Each write makes a seed of its part so far, which must replay as it is. */
static void take_write(const fake_stored *request) {
    static rw_buffer part;
    if (request->script != &rw_script_recording_write ||
        strcmp(strchr((const char *)request->arguments[0].data, '/'), "/a") != 0)
        return;
    part.length = strtoul((const char *)request->arguments[3].data, NULL, 10);
    rw_buffer_append(&part, request->arguments[4].data, request->arguments[4].length);
    rw_bytes body = body_of((const char *)request->arguments[0].data, rw_buffer_bytes(&part));
    FUZZ_CHECK(replay_body(body, (rw_replay_def){0}) == EXACT, "a scene does not replay");
    fuzz_seed(rw_buffer_bytes(&part));
}

void fuzz_make_seeds(void) {
    for (size_t i = 0; i < PACK_COUNT; i++)
        ((rw_room_kind *)packs[i]->kinds.items)->record_bytes = 1 << 20;
    store_asked = take_write;
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        stack_start();
        play_all(scene_at(i));
        play_stop();
    }
    store_asked = NULL;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed) {
    fuzz_mutation_begin(seed);
    rw_bytes result =
        fuzz_mutate_message(&rw_store__recorded_part__descriptor, NULL, (rw_bytes){data, size});
    return fuzz_mutation_end(result, data, size, size_max);
}
