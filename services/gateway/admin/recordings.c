/* The routes that list recordings and give one as a file. See docs/replay.md. */
#include "admin/handlers.h"

#include "base/assert.h"
#include "store/recording.h"
#include "store/scripts.h"
#include "wire/wire.h"

#include <inttypes.h>

enum {
    LISTED = 100,
    LISTED_MAX = 10000,
    FRAMING_BYTES = 1 << 20, /* of a file, besides its parts and packs */
};

static json_int_t number_of(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    /* Redis's JSON keeps only 14 digits of a number, so ticks are text there. */
    return json_is_string(value) ? strtoll(json_string_value(value), NULL, 10)
                                 : (json_int_t)json_number_value(value);
}

/* NULL if what Redis holds is damaged. */
static json_t *describe(const json_t *stored) {
    const json_t *parts = json_object_get(stored, "parts");
    size_t count = json_array_size(parts);
    const json_t *first = json_array_get(parts, 0);
    json_int_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += number_of(json_array_get(parts, i), "bytes");
    return json_pack(
        "{sI sO sO sI sI sI sI sI sI sI}", "id", number_of(stored, "id"), "room",
        json_object_get(stored, "room"), "kind", json_object_get(stored, "kind"), "parts",
        (json_int_t)count, "bytes", bytes, "first_tick", number_of(first, "first_tick"),
        "last_tick", number_of(json_array_get(parts, count - 1), "last_tick"), "started_utc_ms",
        number_of(first, "started_ms"), "written_utc_ms", number_of(stored, "written_ms"),
        "kept_until_utc_ms", number_of(stored, "until_ms"));
}

static void on_listed(rw_task *task, const rw_reply *reply) {
    json_t *recordings = json_array();
    RW_EACH (item, *reply) {
        json_t *stored = json_loads(rw_reply_text(item), 0, NULL);
        json_array_append_new(recordings, describe(stored));
        json_decref(stored);
    }
    rw_task_reply(task, json_pack("{so}", "recordings", recordings));
}

void rw_admin_list_recordings(rw_task *task) {
    uint64_t limit = LISTED;
    if (!rw_task_number(task, "limit", 1, LISTED_MAX, &limit))
        return;
    const char *const arguments[] = {"list", rw_task_text(task, "game", ""),
                                     task->room ? task->room : "",
                                     rw_arena_format(&task->arena, "%" PRIu64, limit), NULL};
    rw_task_store(task, &rw_script_admin_recordings, arguments, on_listed);
}

static void on_read(rw_task *task, const rw_reply *reply) {
    if (strcmp(rw_reply_text(rw_reply_at(reply, 0)), "found") != 0) {
        rw_task_fail(task, 404, "no_recording",
                     "there is no such recording of \"%s\": its kind needs `record: true`, and "
                     "old recordings are dropped",
                     task->room);
        return;
    }
    const rw_reply *parts = rw_reply_at(reply, 1), *packs = rw_reply_at(reply, 2);
    RwStore__Recording recording = RW_STORE__RECORDING__INIT;
    recording.room = task->room;
    recording.parts = RW_ARENA_NEW(&task->arena, ProtobufCBinaryData, parts->count);
    RW_EACH (part, *parts)
        recording.parts[recording.n_parts++] = rw_wire_field(part->text);
    recording.n_packs = packs->count / 2;
    recording.packs =
        rw_wire_array(&rw_store__recorded_pack__descriptor, recording.n_packs, &task->arena);
    for (size_t i = 0; i < recording.n_packs; i++) {
        recording.packs[i]->hash = rw_reply_text(&packs->items[2 * i]);
        recording.packs[i]->bundle = rw_wire_field(packs->items[2 * i + 1].text);
    }
    rw_buffer file = {0};
    rw_recording_seal(rw_wire_encode(&recording.base, &task->arena), &file);
    rw_task_reply_bytes(task, rw_buffer_bytes(&file));
    rw_buffer_free(&file);
}

void rw_admin_fetch_recording(rw_task *task) {
    uint64_t id = 0;
    if (!rw_task_number(task, "id", 1, INT64_MAX, &id))
        return;
    const char *const arguments[] = {
        "file", task->room, id ? rw_arena_format(&task->arena, "%" PRIu64, id) : "",
        rw_arena_format(&task->arena, "%d", RW_RECORDING_BYTES_MAX - FRAMING_BYTES), NULL};
    rw_task_store(task, &rw_script_admin_recordings, arguments, on_read);
}
