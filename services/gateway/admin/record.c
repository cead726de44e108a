#include "admin/record.h"

#include "base/assert.h"
#include "pack/json.h"
#include "roomwire/store/v1/room.pb-c.h"
#include "wire/wire.h"

#include <string.h>

enum {
    ID,
    STATE,
    OWNER,
    EPOCH,
    PACK,
    INVITE,
    FAILURES,
    QUARANTINE,
    SPEC,
    LISTING,
    CHECKPOINT_AGE_MS,
    CHECKPOINT_BYTES,
    WAKES_IN_MS,
    RELOAD_ERROR,
    FIELD_COUNT,
};

/* Those that are passed on as they are. */
static const char *const field_names[FIELD_COUNT] = {
    [STATE] = "state",
    [OWNER] = "owner",
    [EPOCH] = "epoch",
    [PACK] = "pack",
    [INVITE] = "invite",
    [FAILURES] = "failures",
    [QUARANTINE] = "quarantine_reason",
    [CHECKPOINT_AGE_MS] = "checkpoint_age_ms",
    [CHECKPOINT_BYTES] = "checkpoint_bytes",
    [WAKES_IN_MS] = "wakes_in_ms",
    [RELOAD_ERROR] = "reload_error",
};

const char *rw_record_id(const rw_reply *record) {
    return rw_reply_text(rw_reply_at(record, ID));
}

bool rw_record_running(const rw_reply *record) {
    return strcmp(rw_reply_text(rw_reply_at(record, STATE)), "running") == 0;
}

static json_t *field_json(const rw_reply *field) {
    if (field->kind == RW_REPLY_INTEGER)
        return json_integer(field->integer);
    return field->kind == RW_REPLY_TEXT ? rw_json_bytes(field->text) : json_null();
}

static void add_spec(json_t *room, rw_bytes bytes, rw_arena *arena) {
    const RwStore__RoomSpec *spec = rw_wire_decode(&rw_store__room_spec__descriptor, bytes, arena);
    json_t *labels = json_object();
    for (size_t i = 0; spec && i < spec->n_labels; i++)
        rw_json_put(labels, rw_wire_bytes(spec->labels[i]->key),
                    rw_json_bytes(rw_wire_bytes(spec->labels[i]->value)));
    json_object_set_new(room, "kind", rw_json_optional_text(spec ? spec->kind : NULL));
    json_object_set_new(room, "labels", labels);
    json_object_set_new(room, "invite_only", spec ? json_boolean(spec->invite_only) : json_null());
}

static void add_listing(json_t *room, const rw_reply *text) {
    static const char *const names[] = {"players", "seats", "spectators", "locked", "finished"};
    json_t *listing = json_loads(rw_reply_text(text), 0, NULL);
    for (size_t i = 0; i < RW_COUNT_OF(names); i++) {
        json_t *value = json_object_get(listing, names[i]);
        json_object_set(room, names[i], value ? value : json_null());
    }
    json_decref(listing);
}

json_t *rw_record_json(const rw_reply *record, rw_arena *arena) {
    const char *id = rw_record_id(record);
    size_t slash = strcspn(id, "/");
    json_t *room = json_pack("{so so so}", "id", rw_json_text(id), "game",
                             rw_json_bytes((rw_bytes){(const uint8_t *)id, slash}), "name",
                             rw_json_text(id[slash] ? id + slash + 1 : ""));
    add_spec(room, rw_reply_at(record, SPEC)->text, arena);
    add_listing(room, rw_reply_at(record, LISTING));
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (field_names[i])
            json_object_set_new(room, field_names[i], field_json(rw_reply_at(record, i)));
    return room;
}
