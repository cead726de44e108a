#include "replay/look.h"

#include "base/assert.h"
#include "pack/json.h"
#include "record/state.h"
#include "wire/wire.h"

#include <inttypes.h>

static const char *const section_names[RW_SECTION_COUNT] = {
    [RW_SECTION_TIME] = "the time",
    [RW_SECTION_RANDOM] = "the random numbers drawn",
    [RW_SECTION_PLAYERS] = "the players, their commands' results or the game's result",
    [RW_SECTION_JOBS] = "the pending jobs",
    [RW_SECTION_POOLS] = "the pools",
    [RW_SECTION_WIRING] = "the graphs' state or signals",
    [RW_SECTION_OUTBOX] = "the outbox",
    [RW_SECTION_LEDGER] = "the messages and backend commands that it has taken",
    [RW_SECTION_HOOKS] = "the hooks that rest",
};

static int by_id(const void *left, const void *right) {
    uint64_t a = (*(RwStore__Entity *const *)left)->id;
    uint64_t b = (*(RwStore__Entity *const *)right)->id;
    return (a > b) - (a < b);
}

json_t *rw_look_entities(const rw_room *room, const char *wanted) {
    rw_arena arena = {0};
    RwStore__World *world = rw_wire_decode(&rw_store__world__descriptor,
                                           rw_world_save(&room->scene.world, &arena), &arena);
    RW_ASSERT(world != NULL);
    rw_vec_sort(world->entities, world->n_entities, sizeof(void *), by_id);
    json_t *entities = json_array();
    for (size_t i = 0; i < world->n_entities; i++) {
        const RwStore__Entity *entity = world->entities[i];
        const RwStore__Layout *layout = world->layouts[entity->layout];
        if (!wanted || !strcmp(wanted, layout->prefab) || !strcmp(wanted, entity->object) ||
            !strcmp(wanted, rw_arena_format(&arena, "%" PRIu64, entity->id)))
            json_array_append_new(entities,
                                  rw_json_entity(entity, layout, room->scene.pack, &arena));
    }
    rw_arena_free(&arena);
    return entities;
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

json_t *rw_look_state(const rw_room *room) {
    uint64_t hashes[RW_SECTION_COUNT];
    rw_state_hash(room, hashes);
    json_t *sections = json_array();
    for (size_t i = 0; i < RW_SECTION_COUNT; i++)
        json_array_append_new(sections, json_integer((json_int_t)hashes[i]));
    json_t *list = rw_look_entities(room, NULL);
    json_t *entities = json_object();
    for (size_t i = 0; i < json_array_size(list); i++)
        json_object_set(entities, text_of(json_array_get(list, i), "id"), json_array_get(list, i));
    json_decref(list);
    return json_pack("{so so}", "sections", sections, "entities", entities);
}

static void note(json_t *found, const json_t *entity, const char *field, json_t *recorded,
                 json_t *replayed) {
    const char *name = text_of(entity, "name");
    json_t *what = json_sprintf("%s of %s %s", field, text_of(entity, "prefab"),
                                name ? name : text_of(entity, "id"));
    json_array_append_new(found, json_pack("{so sO sO sO}", "what", what, "entity",
                                           json_object_get(entity, "id"), "recorded", recorded,
                                           "replayed", replayed));
}

static void compare_fields(json_t *found, const json_t *entity, json_t *recorded,
                           const json_t *replayed) {
    const char *key;
    json_t *was;
    json_object_foreach (recorded, key, was) {
        json_t *is = json_object_get(replayed, key);
        bool nested = recorded == entity && strcmp(key, "properties") == 0;
        if (is && !nested && !json_equal(was, is))
            note(found, entity, key, was, is);
    }
}

static void compare_entities(json_t *found, json_t *recorded, json_t *replayed) {
    const char *id;
    json_t *entity;
    json_object_foreach (recorded, id, entity) {
        const json_t *twin = json_object_get(replayed, id);
        if (!twin) {
            note(found, entity, "existence", json_true(), json_false());
            continue;
        }
        compare_fields(found, entity, entity, twin);
        compare_fields(found, entity, json_object_get(entity, "properties"),
                       json_object_get(twin, "properties"));
    }
    json_object_foreach (replayed, id, entity) {
        if (!json_object_get(recorded, id))
            note(found, entity, "existence", json_false(), json_true());
    }
}

json_t *rw_look_compare(const json_t *recorded, const json_t *replayed) {
    json_t *found = json_array();
    compare_entities(found, json_object_get(recorded, "entities"),
                     json_object_get(replayed, "entities"));
    for (size_t i = 0; i < RW_SECTION_COUNT; i++)
        if (section_names[i] &&
            !json_equal(json_array_get(json_object_get(recorded, "sections"), i),
                        json_array_get(json_object_get(replayed, "sections"), i)))
            json_array_append_new(found, json_pack("{ss}", "what", section_names[i]));
    return found;
}
