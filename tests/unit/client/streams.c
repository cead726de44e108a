/* The recorded streams, as tests/streams/README.md describes them, through the public API. */
#include "rig.h"

#include <glob.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>

static json_t *calls;

static json_t *item_json(roomwire_value value) {
    switch (value.type) {
    case ROOMWIRE_TYPE_BOOL:
        return json_boolean(value.as.flag);
    case ROOMWIRE_TYPE_UNIT:
    case ROOMWIRE_TYPE_FLOAT:
        return json_real(value.as.number);
    case ROOMWIRE_TYPE_INT:
    case ROOMWIRE_TYPE_ENTITY:
        return json_integer(value.as.integer);
    case ROOMWIRE_TYPE_COLOR:
        return json_integer(value.as.color);
    case ROOMWIRE_TYPE_VEC3:
        return json_pack("{sfsfsf}", "x", value.as.vec3.x, "y", value.as.vec3.y, "z",
                         value.as.vec3.z);
    case ROOMWIRE_TYPE_TEXT:
        return json_string(value.as.text);
    default:
        return json_null();
    }
}

static json_t *value_json(roomwire_value value) {
    if (value.type != ROOMWIRE_TYPE_LIST)
        return item_json(value);
    json_t *items = json_array();
    for (size_t i = 0; i < value.as.list.count; i++)
        json_array_append_new(items, item_json(value.as.list.items[i]));
    return items;
}

static void add(const char *kind, json_t *call) {
    json_array_append_new(json_object_get(calls, kind), call);
}

static void record(const roomwire_event *event) {
    int slot = (int)roomwire_entity_slot(event->entity);
    json_int_t id = (json_int_t)roomwire_entity_id(event->entity);
    bool life = event->code == ROOMWIRE_CAUSE_LIFE;
    if (event->type == ROOMWIRE_EVENT_ACTIVATE)
        add("activate",
            json_pack("{sisIss}", "slot", slot, "id", id, "reason", life ? "activated" : "shown"));
    if (event->type == ROOMWIRE_EVENT_DEACTIVATE && client->seated)
        add("deactivate",
            json_pack("{sisIss}", "slot", slot, "id", id, "reason", life ? "released" : "hidden"));
    if (event->type == ROOMWIRE_EVENT_CHANGE)
        add("change", json_pack("{sisssoso}", "slot", slot, "name", event->name, "value",
                                value_json(event->value), "old", value_json(event->old_value)));
    if (event->type == ROOMWIRE_EVENT_GAME)
        add("events", json_pack("{sssosI}", "name", event->name, "value", value_json(event->value),
                                "entity", (json_int_t)event->id));
}

/* In any order. The library does not tell "gone" from "hidden". */
static void check_all(const json_t *expected, const json_t *got, const char *where) {
    ck_assert_msg(json_array_size(expected) == json_array_size(got), "%s: got %s", where,
                  json_dumps(got, 0));
    for (size_t i = 0; i < json_array_size(expected); i++) {
        json_t *wanted = json_array_get(expected, i);
        const char *reason = json_string_value(json_object_get(wanted, "reason"));
        if (reason && strcmp(reason, "gone") == 0)
            json_object_set_new(wanted, "reason", json_string("hidden"));
        bool found = false;
        for (size_t k = 0; k < json_array_size(got); k++)
            found |= json_equal(wanted, json_array_get(got, k));
        ck_assert_msg(found, "%s: no %s", where, json_dumps(wanted, 0));
    }
}

static json_t *entity_json(const roomwire_entity *entity) {
    json_t *properties = json_object();
    const char *name = NULL;
    for (size_t i = 0; (name = roomwire_entity_property_name(entity, i)); i++)
        if (roomwire_entity_property(entity, name).type != ROOMWIRE_TYPE_NONE)
            json_object_set_new(properties, name,
                                value_json(roomwire_entity_property(entity, name)));
    roomwire_pose pose = roomwire_entity_latest_pose(entity);
    return json_pack("{sisIssss?siss?s[IIIII]so}", "slot", (int)roomwire_entity_slot(entity), "id",
                     (json_int_t)roomwire_entity_id(entity), "prefab",
                     roomwire_entity_prefab(entity), "name", roomwire_entity_name(entity), "owner",
                     (int)roomwire_entity_owner(entity), "team", roomwire_entity_team(entity),
                     "pose", llround(pose.x * 1024), llround(pose.y * 1024), llround(pose.z * 1024),
                     llround(pose.yaw / M_PI * 32768) & 0xffff,
                     llround(pose.pitch / M_PI * 32768) & 0xffff, "properties", properties);
}

static void check_terrain(const json_t *expected) {
    const json_t *chunks = json_object_get(expected, "chunks");
    ck_assert_uint_eq(client->chunks_announced, json_array_size(chunks));
    for (size_t i = 0; i < json_array_size(chunks); i++) {
        json_int_t x = 0, z = 0, props = 0;
        json_unpack(json_array_get(chunks, i), "{sIsIsI}", "x", &x, "z", &z, "props", &props);
        const roomwire_chunk *chunk = roomwire_find_chunk(client, x, z);
        ck_assert(chunk && roomwire_chunk_describe(chunk)->prop_count == (size_t)props);
    }
    const json_t *heights = json_object_get(expected, "heights");
    for (size_t i = 0; i < json_array_size(heights); i++) {
        double x = 0, z = 0, wanted = NAN, height = NAN;
        json_unpack(json_array_get(heights, i), "[FFF]", &x, &z, &wanted);
        ck_assert(roomwire_height(client, x, z, &height));
        ck_assert_double_eq_tol(height, wanted, 1e-9);
    }
}

static void check_view(const json_t *expected, const char *where) {
    ck_assert_int_eq(rw_replica_hash(client->replica),
                     json_integer_value(json_object_get(expected, "hash")));
    json_t *got = json_array();
    size_t cursor = 0;
    for (const roomwire_entity *entity; (entity = roomwire_next_entity(client, &cursor));)
        json_array_append_new(got, entity_json(entity));
    check_all(json_object_get(expected, "entities"), got, where);
    json_array_clear(got);
    const roomwire_player *player = NULL;
    for (size_t i = 0; (player = roomwire_player_at(client, i)); i++)
        json_array_append_new(got, json_pack("{sisssbss?sbsI}", "number", (int)player->number,
                                             "name", player->name, "connected", !player->away,
                                             "team", player->team, "spectator", player->spectator,
                                             "entity", (json_int_t)player->entity));
    check_all(json_object_get(expected, "players"), got, where);
    json_decref(got);
    check_terrain(expected);
}

static rw_bytes frame_of(const json_t *line) {
    const char *hex = json_string_value(json_object_get(line, "frame"));
    size_t length = strlen(hex) / 2;
    uint8_t *bytes = rw_arena_alloc(&arena, length, 1);
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)strtol((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
    return (rw_bytes){bytes, length};
}

static void check_line(const json_t *line, const char *path, size_t number) {
    const char *where = rw_arena_format(&arena, "%s:%zu", path, number);
    bool was_stale = client->seated && !client->view->synced;
    calls = json_pack("{s[]s[]s[]s[]}", "activate", "deactivate", "change", "events");
    listener = record;
    rw_session_received(client, frame_of(line));
    pass_ms(0);
    ck_assert_msg(!client->failed, "%s: %s", where, roomwire_problem(client));
    for (void *at = json_object_iter(calls); at; at = json_object_iter_next(calls, at))
        check_all(json_object_get(line, json_object_iter_key(at)), json_object_iter_value(at),
                  where);
    json_decref(calls);
    bool stale = json_is_true(json_object_get(line, "stale"));
    ck_assert_str_eq(sent(), stale && !was_stale ? "resync" : "");
    if (json_object_get(line, "view"))
        check_view(json_object_get(line, "view"), where);
}

/* Every look-up must hold while a frame is half applied. */
static void look_around(const roomwire_event *event) {
    size_t cursor = 0;
    for (const roomwire_entity *entity; (entity = roomwire_next_entity(client, &cursor));) {
        roomwire_entity_pose(entity);
        json_decref(entity_json(entity));
    }
    roomwire_current_room(client);
    roomwire_find_object(client, "keep");
}

static uint64_t damage_seed;

static void damage_line(const json_t *line, const char *path, size_t number) {
    rw_bytes frame = frame_of(line);
    if (frame.length && rw_random(&damage_seed) % 8 == 0)
        ((uint8_t *)frame.data)[rw_random(&damage_seed) % frame.length] ^=
            (uint8_t)(1 << rw_random(&damage_seed) % 8);
    listener = look_around;
    rw_session_received(client, frame);
    pass_ms(10);
    ck_assert(!client->failed || (roomwire_client_state(client) == ROOMWIRE_STATE_CLOSED &&
                                  !roomwire_current_room(client)));
}

static void play_all(void (*play)(const json_t *line, const char *path, size_t number)) {
    glob_t found;
    ck_assert_int_eq(glob(RW_SOURCE_DIR "/tests/streams/*.jsonl", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "r");
        ck_assert_ptr_nonnull(file);
        listener = NULL;
        begin();
        size_t number = 0;
        for (json_t *line; (line = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));) {
            play(line, found.gl_pathv[i], ++number);
            reported();
            json_decref(line);
        }
        ck_assert(number > 0 && feof(file));
        fclose(file);
        end();
    }
    globfree(&found);
}

TEST(the_recorded_streams_give_the_recorded_views_and_callbacks) {
    play_all(check_line);
}

TEST(a_damaged_stream_is_followed_or_closes_the_client) {
    for (int round = 0; round < 10; round++)
        play_all(damage_line);
}
