#include "frames.h"

#include "support/test.h"
#include "wire/wire.h"

#include <inttypes.h>
#include <string.h>

#define NEW(type) rw_wire_new(&rw_client__##type##__descriptor, &arena)
#define FILL(message, field, type, count)                                                          \
    ((message)->n_##field = (count),                                                               \
     (message)->field = rw_wire_array(&rw_client__##type##__descriptor, count, &arena))

rw_replica *replica;
const rw_replica_state *view;
rw_arena arena;
static const char *notes = "";

static void note(const char *what, uint64_t number) {
    notes = rw_arena_format(&arena, "%s%s%s %" PRIu64, notes, *notes ? ", " : "", what, number);
}

static void on_activate(void *user, const rw_replica_entity *entity) {
    note("activate", entity->id);
}

static void on_enter(void *user, const rw_replica_entity *entity) {
    note("enter", entity->id);
    if (entity->prefab == PILOT)
        note("hp", (uint64_t)entity->values[HP].integer);
}

static void on_deactivate(void *user, const rw_replica_entity *entity) {
    note("deactivate", entity->id);
}

static void on_leave(void *user, const rw_replica_entity *entity) {
    note("leave", entity->id);
}

static void on_load(void *user, const rw_replica_chunk *chunk) {
    note("load", (uint64_t)chunk->x);
}

static void on_unload(void *user, const rw_replica_chunk *chunk) {
    note("unload", (uint64_t)chunk->x);
}

const char *heard(void) {
    const char *all = notes;
    notes = "";
    return all;
}

RwClient__ServerFrame *new_frame(void) {
    return NEW(server_frame);
}

RwClient__Entity *new_entity(uint32_t slot, uint64_t id, uint32_t prefab) {
    RwClient__Entity *entity = NEW(entity);
    entity->slot = slot;
    entity->id = id;
    entity->prefab = prefab;
    return entity;
}

RwClient__ServerFrame *new_snapshot(uint64_t epoch, uint64_t tick) {
    RwClient__ServerFrame *frame = new_frame();
    RwClient__Delta *delta = frame->delta = NEW(delta);
    delta->epoch = epoch;
    delta->tick = tick;
    FILL(delta, entered, entity, 3);
    delta->entered[0] = new_entity(0, 101, PILOT);
    delta->entered[0]->owner = ME;
    delta->entered[1] = new_entity(1, 102, PILOT);
    delta->entered[1]->object = 1;
    delta->entered[2] = new_entity(5, 103, ARROW);
    return frame;
}

static void declare(RwClient__Property *property, const char *name, RwClient__Type type) {
    property->name = name;
    property->type = type;
}

static RwClient__Schema *new_schema(void) {
    static const char *objects[] = {"boss"};
    RwClient__Schema *schema = NEW(schema);
    schema->position_step = STEP;
    schema->angle_step = ANGLE_STEP;
    schema->objects = objects;
    schema->n_objects = 1;
    FILL(schema, prefabs, prefab, 2);
    FILL(schema->prefabs[PILOT], properties, property, 3);
    RwClient__Property **properties = schema->prefabs[PILOT]->properties;
    declare(properties[HP], "hp", RW_CLIENT__TYPE__TYPE_INT);
    declare(properties[GOLD], "gold", RW_CLIENT__TYPE__TYPE_INT);
    declare(properties[MOTTO], "motto", RW_CLIENT__TYPE__TYPE_TEXT);
    properties[HP]->initial = rw_value_to_wire(RW_INT_VALUE(100), &arena);
    properties[GOLD]->owner_only = true;
    return schema;
}

RwClient__ServerFrame *new_joined(const char *room, uint64_t epoch) {
    RwClient__ServerFrame *frame = new_snapshot(epoch, 10);
    RwClient__Joined *joined = frame->joined = NEW(joined);
    joined->room = rw_arena_copy(&arena, room, strlen(room));
    joined->player = ME;
    joined->schema = new_schema();
    FILL(joined, players, player, 1);
    joined->players[0]->number = ME;
    joined->players[0]->entity = 101;
    return frame;
}

RwClient__ServerFrame *new_delta(void) {
    RwClient__ServerFrame *frame = new_frame();
    frame->delta = NEW(delta);
    frame->delta->epoch = view->epoch;
    frame->delta->baseline = view->tick;
    frame->delta->tick = view->tick + 1;
    return frame;
}

RwClient__Changes *new_change(uint32_t slot, uint32_t property, rw_value value) {
    RwClient__Changes *changes = NEW(changes);
    changes->n_slots = changes->n_properties = 1;
    changes->slots = rw_arena_copy(&arena, &slot, sizeof slot);
    changes->properties = rw_arena_copy(&arena, &property, sizeof property);
    FILL(changes, values, value, 1);
    changes->values[0] = rw_value_to_wire(value, &arena);
    return changes;
}

RwClient__Own *new_check(uint32_t hash) {
    RwClient__Own *own = NEW(own);
    own->check_case = RW_CLIENT__OWN__CHECK_HASH;
    own->hash = hash;
    return own;
}

void start(void) {
    replica = rw_replica_create(&(rw_replica_hooks){NULL, on_activate, on_enter, on_deactivate,
                                                    on_leave, on_load, on_unload});
    view = rw_replica_state_of(replica);
    ck_assert_int_eq(rw_replica_apply(replica, new_joined("one", 1)), RW_REPLICA_OK);
    ck_assert_str_eq(heard(), "enter 101, hp 100, enter 102, hp 100, enter 103");
    /* Nothing of a frame may be borrowed. */
    rw_arena_free(&arena);
}

void finish(void) {
    rw_replica_destroy(&replica);
    rw_arena_free(&arena);
    notes = "";
}
