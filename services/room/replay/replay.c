/* Under a changed game two rooms run side by side, since only the one with the recorded pack can
 * tell what was there when the hashes part. */
#include "replay/replay.h"

#include "base/assert.h"
#include "pack/json.h"
#include "record/state.h"
#include "replay/look.h"
#include "replay/stage.h"
#include "wire/wire.h"

#include <inttypes.h>

enum {
    CHANGES_MAX = 20 /* in a report; the rest are only counted */
};

typedef struct {
    rw_log_sink sink; /* first, since its functions are handed the same pointer */
    const rw_replay_def *def;
    rw_arena *arena;
    const RwStore__Recording *recording;
    rw_dict packs; /* those that have been loaded, by hash */
    rw_pack *game;
    json_t *report;
    uint64_t ticks;

    /* Of the part that is running. */
    const RwStore__Opening *opening;
    rw_stage original, changed;
    uint64_t shown_tick;
    bool logging, done;
    /* Of the flush that is running. */
    const uint64_t *hashes;
    uint64_t first_tick;
    rw_map suspects; /* the changed room's state, by 1 + each tick whose hash is not as recorded */
} run;

#define FORMAT(r, ...) rw_arena_format((r)->arena, __VA_ARGS__)

static rw_stage *subject(run *r) {
    return r->game ? &r->changed : &r->original;
}

static bool admit_log(rw_log_sink *sink, rw_log_level level, const char *event, const char *room) {
    const run *r = (run *)sink;
    return r->logging && !r->done;
}

static void skip_log(rw_log_sink *sink, rw_log_level level, const char *event, const char *room) {
}

static void take_log(rw_log_sink *sink, rw_log_level level, rw_bytes line) {
    run *r = (run *)sink;
    const rw_room *room = subject(r)->room;
    r->def->log(room ? room->scene.tick : r->opening->tick, line);
}

static void take_fatal_log(rw_log_sink *sink, rw_bytes line) {
    fwrite(line.data, 1, line.length, stderr);
}

static rw_pack *load(run *r, rw_bytes bundle, const char **problem) {
    rw_problems problems = {0};
    rw_pack *pack = rw_pack_load(bundle, "", &problems);
    if (!pack)
        *problem =
            FORMAT(r, "a pack does not load: %s:%u:%u: %s", problems.items[0].file,
                   problems.items[0].line, problems.items[0].column, problems.items[0].message);
    rw_problems_free(&problems);
    return pack;
}

/* NULL for no hash, and after setting *problem. */
static const rw_pack *find_pack(run *r, const char *hash, const char **problem) {
    rw_pack *pack = rw_dict_get(&r->packs, hash);
    if (pack || !*hash || *problem)
        return pack;
    for (size_t i = 0; i < r->recording->n_packs; i++) {
        const RwStore__RecordedPack *stored = r->recording->packs[i];
        if (strcmp(stored->hash, hash) != 0)
            continue;
        if ((pack = load(r, rw_wire_bytes(stored->bundle), problem)))
            rw_dict_put(&r->packs, hash, pack);
        return pack;
    }
    *problem = FORMAT(r, "it is damaged: it lacks the pack %s", hash);
    return NULL;
}

static bool differs(const run *r) {
    return json_is_object(json_object_get(r->report, "difference"));
}

/* Takes the reference to `changes`. Only the first difference is reported. */
static void note_difference(run *r, uint64_t tick, const char *cause, json_t *changes) {
    size_t count = json_array_size(changes);
    while (json_array_size(changes) > CHANGES_MAX)
        json_array_remove(changes, json_array_size(changes) - 1);
    json_object_set_new(r->report, "difference",
                        json_pack("{sI sI ss sI so}", "epoch", (json_int_t)r->opening->epoch,
                                  "tick", (json_int_t)tick, "cause", cause, "count",
                                  (json_int_t)count, "changes", changes));
}

static void show(run *r, const rw_room *room) {
    if (r->def->show && room->scene.tick == r->shown_tick) {
        json_object_set_new(r->report, "tick", json_integer((json_int_t)r->shown_tick));
        json_object_set_new(r->report, "entities", rw_look_entities(room, r->def->entity));
    }
}

static bool as_recorded(const run *r, const rw_room *room) {
    return rw_state_hash(room, NULL) == r->hashes[room->scene.tick - r->first_tick];
}

static void changed_ticked(void *user, const rw_room *room) {
    run *r = user;
    if (!r->changed.adrift && !as_recorded(r, room))
        rw_map_put(&r->suspects, room->scene.tick + 1, rw_look_state(room));
    show(r, room);
}

static void compare(run *r, const rw_room *original, const json_t *changed) {
    json_t *recorded = rw_look_state(original);
    json_t *changes = rw_look_compare(recorded, changed);
    json_decref(recorded);
    r->changed.adrift = json_array_size(changes) > 0;
    if (r->changed.adrift)
        note_difference(r, original->scene.tick, "game", changes);
    else
        json_decref(changes);
}

static void original_ticked(void *user, const rw_room *room) {
    run *r = user;
    uint64_t tick = room->scene.tick;
    json_t *suspect = rw_map_remove(&r->suspects, tick + 1);
    if (!differs(r) && !(r->def->show && tick > r->shown_tick)) {
        if (!as_recorded(r, room))
            note_difference(r, tick, "build", json_array());
        else if (suspect)
            compare(r, room, suspect);
        r->ticks += !differs(r) && tick != r->opening->tick;
        if (!r->game && !differs(r))
            show(r, room);
    }
    json_decref(suspect);
}

static void judge_progress(run *r) {
    bool shown = json_object_get(r->report, "entities") != NULL;
    r->done = shown || (differs(r) && !(r->def->show && r->changed.adrift));
}

static const char *open_changed(run *r, rw_stage_packs packs) {
    const rw_scene *original = &r->original.room->scene;
    /* Rooms take one another's messages by whether they run the same pack. */
    memcpy(r->game->hash, original->pack->hash, sizeof r->game->hash);
    *(packs.migrated ? &packs.migrated : &packs.first) = r->game;
    r->logging = true;
    const char *problem = rw_stage_open(&r->changed, r->recording->room, r->opening, packs);
    if (problem)
        return FORMAT(r, "epoch %" PRIu64 " does not open under --game: %s", r->opening->epoch,
                      problem);
    const rw_room_kind *kind = r->changed.room->scene.kind;
    if (kind->tick_ms != original->kind->tick_ms || kind->flush_ms != original->kind->flush_ms)
        return "--game has another tick or flush than the recording, so no tick can be compared";
    changed_ticked(r, r->changed.room);
    return NULL;
}

static const char *open_part(run *r) {
    const RwStore__Opening *opening = r->opening;
    const char *problem = NULL;
    rw_stage_packs packs = {find_pack(r, opening->pack, &problem)};
    packs.migrated = find_pack(r, opening->migrated_pack, &problem);
    packs.webhooks = find_pack(r, opening->webhook_pack, &problem);
    if (problem)
        return problem;
    r->logging = !r->game;
    problem = rw_stage_open(&r->original, r->recording->room, opening, packs);
    if (problem || r->original.room->scene.tick != opening->tick)
        return FORMAT(r, "epoch %" PRIu64 " does not open: %s", opening->epoch,
                      problem ? problem : "it is at another tick than was recorded");
    r->hashes = &opening->hash;
    r->first_tick = opening->tick;
    if (r->game && (problem = open_changed(r, packs)))
        return problem;
    original_ticked(r, r->original.room);
    return NULL;
}

static const char *run_flush(run *r, const RwStore__RecordedFlush *flush) {
    const rw_scene *original = &r->original.room->scene;
    if (flush->n_hashes != (size_t)(original->kind->flush_ms / original->kind->tick_ms))
        return "a flush lacks a hash for each tick";
    r->hashes = flush->hashes;
    r->first_tick = subject(r)->room->scene.tick + 1;
    r->logging = true;
    const char *problem =
        r->game ? rw_stage_flush(&r->changed, flush, original->pack, changed_ticked, r) : NULL;
    r->logging = !r->game;
    if (problem || r->changed.adrift)
        return problem;
    return rw_stage_flush(&r->original, flush, original->pack, original_ticked, r);
}

static const char *run_part(run *r, const RwStore__RecordedPart *part) {
    r->opening = part->opening;
    const char *problem = open_part(r);
    judge_progress(r);
    for (size_t i = 0; !problem && !r->done && i < part->n_flushes; i++) {
        problem = run_flush(r, part->flushes[i]);
        if (problem)
            problem = FORMAT(r, "it is damaged: %s", problem);
        judge_progress(r);
    }
    r->logging = false;
    rw_stage_close(&r->changed);
    rw_stage_close(&r->original);
    return problem;
}

static uint64_t last_tick_of(const RwStore__RecordedPart *part) {
    uint64_t tick = part->opening->tick;
    for (size_t i = 0; i < part->n_flushes; i++)
        tick += part->flushes[i]->n_hashes;
    return tick;
}

/* NULL if it is damaged. */
static const RwStore__RecordedPart *read_part(const run *r, size_t index, rw_arena *arena) {
    const RwStore__RecordedPart *part = rw_wire_decode(
        &rw_store__recorded_part__descriptor, rw_wire_bytes(r->recording->parts[index]), arena);
    const RwStore__Opening *opening = part ? part->opening : NULL;
    return opening && opening->spec && *opening->pack && opening->epoch &&
                   opening->epoch <= UINT32_MAX && opening->tick <= RW_SERIAL_MAX
               ? part
               : NULL;
}

static json_t *describe_part(const RwStore__RecordedPart *part) {
    const RwStore__Opening *opening = part->opening;
    const char *began = opening->checkpoint.len ? "restored" : "created";
    return json_pack("{sI ss so sI sI}", "epoch", (json_int_t)opening->epoch, "began",
                     *opening->migrated_pack ? "migrated" : began, "pack",
                     rw_json_text(*opening->migrated_pack ? opening->migrated_pack : opening->pack),
                     "first_tick", (json_int_t)opening->tick, "last_tick",
                     (json_int_t)last_tick_of(part));
}

/* Lists the parts, and finds the first and the last of those to run. */
static const char *survey(run *r, size_t *first, size_t *last) {
    const rw_replay_def *def = r->def;
    const char *ranges = "";
    *first = SIZE_MAX;
    for (size_t i = 0; i < r->recording->n_parts; i++) {
        rw_arena arena = {0};
        const RwStore__RecordedPart *part = read_part(r, i, &arena);
        if (!part) {
            rw_arena_free(&arena);
            return FORMAT(r, "it is damaged: its part %zu cannot be read", i + 1);
        }
        if (part->opening->hash_version > RW_STATE_HASH_VERSION) {
            rw_arena_free(&arena);
            return FORMAT(r, "its part %zu needs a newer Roomwire", i + 1);
        }
        json_array_append_new(json_object_get(r->report, "parts"), describe_part(part));
        uint64_t epoch = part->opening->epoch, from = part->opening->tick, to = last_tick_of(part);
        uint64_t tick = def->tick == RW_REPLAY_LAST_TICK ? to : (uint64_t)def->tick;
        if ((!def->epoch || def->epoch == epoch) && (!def->show || (tick >= from && tick <= to))) {
            *first = def->show ? i : RW_MIN(*first, i);
            *last = i;
            r->shown_tick = tick;
        }
        ranges = FORMAT(r, "%.2000s%sticks %" PRIu64 " to %" PRIu64 " in epoch %" PRIu64, ranges,
                        i ? ", " : "", from, to, epoch);
        rw_arena_free(&arena);
    }
    return *first != SIZE_MAX ? NULL
                              : FORMAT(r, "it has no such %s: it has %s",
                                       def->show && def->tick >= 0 ? "tick" : "epoch", ranges);
}

static const char *run_all(run *r) {
    size_t first = 0, last = 0;
    const char *problem = survey(r, &first, &last);
    if (!problem && r->def->game.length)
        r->game = load(r, r->def->game, &problem);
    for (size_t i = first; !problem && !r->done && i <= last; i++) {
        rw_arena arena = {0};
        problem = run_part(r, read_part(r, i, &arena));
        rw_arena_free(&arena);
    }
    json_object_set_new(r->report, "ticks", json_integer((json_int_t)r->ticks));
    return problem;
}

json_t *rw_replay(rw_bytes file, const rw_replay_def *def, rw_arena *arena, const char **problem) {
    run r = {{admit_log, skip_log, take_log, take_fatal_log},
             def,
             arena,
             rw_recording_open(file, arena, problem)};
    if (!r.recording)
        return NULL;
    r.report =
        json_pack("{so s[] sn}", "room", rw_json_text(r.recording->room), "parts", "difference");
    if (def->log)
        rw_log_divert(&r.sink);
    *problem = run_all(&r);
    if (def->log)
        rw_log_divert(NULL);

    size_t at = 0;
    for (json_t *suspect; (suspect = rw_map_next(&r.suspects, &at));)
        json_decref(suspect);
    rw_map_free(&r.suspects);
    rw_dict cursor = r.packs;
    for (rw_pack *pack; (pack = rw_dict_next(&cursor));)
        rw_pack_destroy(&pack);
    rw_dict_free(&r.packs);
    rw_pack_destroy(&r.game);
    if (!*problem)
        return r.report;
    json_decref(r.report);
    return NULL;
}
