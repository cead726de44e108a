/* The entities in view, and how snapshots and deltas change them. */
#include "replica/internal.h"

#include "base/assert.h"
#include "base/memory.h"

static rw_replica_entity *at_slot(const rw_replica *replica, uint64_t slot) {
    return slot < replica->slots.count ? replica->slots.items[slot] : NULL;
}

static const char *check_bytes(size_t bytes) {
    return bytes > RW_REPLICA_VALUE_BYTES_MAX ? "the properties in view take more than 256 MiB"
                                              : NULL;
}

static void set_value(rw_replica *replica, rw_value *held, rw_value value) {
    replica->value_bytes += rw_value_bytes(value) - rw_value_bytes(*held);
    rw_value_free(held);
    *held = rw_value_copy(value);
}

static void free_values(rw_replica *replica, rw_replica_entity *entity) {
    for (size_t i = 0; entity->values && i < entity->type->n_properties; i++) {
        replica->value_bytes -= rw_value_bytes(entity->values[i]);
        rw_value_free(&entity->values[i]);
    }
    free(entity->values);
}

static void drop(rw_replica *replica, rw_replica_entity *entity, bool released) {
    if (released)
        RW_REPLICA_HOOK(replica, deactivate, entity);
    else
        RW_REPLICA_HOOK(replica, leave, entity);
    replica->slots.items[entity->slot] = NULL;
    rw_map_remove(&replica->ids, entity->id);
    replica->state.entity_count = replica->ids.count;
    free_values(replica, entity);
    free(entity);
}

static const char *check_entity(const RwClient__Schema *schema, const RwClient__Entity *wire) {
    int64_t step = schema->position_step;
    if (wire->slot >= RW_REPLICA_SLOTS_MAX)
        return "an entity's slot is too high";
    if (wire->id == 0)
        return "an entity has the id 0";
    if (wire->prefab >= schema->n_prefabs)
        return "an entity's prefab is not in the schema";
    if (wire->object > schema->n_objects)
        return "an entity's name is not in the schema";
    if (wire->team > schema->n_teams)
        return "an entity's team is not in the schema";
    if (wire->x % step || wire->y % step || wire->z % step)
        return "an entity's position is not a multiple of the step";
    if (wire->yaw > UINT16_MAX || wire->pitch > UINT16_MAX)
        return "an entity's angle is a whole turn or more";
    return NULL;
}

/* Puts a checked entity into its empty slot. One that is known by id keeps its address. */
static void place(rw_replica *replica, const rw_replica_room *room, const RwClient__Entity *wire) {
    rw_replica_entity *entity = rw_map_get(&replica->ids, wire->id);
    if (!entity) {
        entity = RW_NEW(rw_replica_entity);
        rw_map_put(&replica->ids, wire->id, entity);
        replica->state.entity_count = replica->ids.count;
        RW_PUSH(replica->arrivals, wire);
    }
    free_values(replica, entity);
    const RwClient__Prefab *type = room->joined->schema->prefabs[wire->prefab];
    *entity = (rw_replica_entity){
        .pose = {wire->x, wire->y, wire->z, (uint16_t)wire->yaw, (uint16_t)wire->pitch},
        .id = wire->id,
        .slot = wire->slot,
        .prefab = wire->prefab,
        .owner = wire->owner,
        .team = wire->team,
        .object = wire->object,
        .type = type,
        .values = rw_alloc(type->n_properties, sizeof(rw_value)),
    };
    for (size_t i = 0; i < type->n_properties; i++)
        entity->values[i] = rw_value_copy(room->initial[wire->prefab][i]);
    replica->value_bytes += room->initial_bytes[wire->prefab];
    while (replica->slots.count <= wire->slot)
        RW_PUSH(replica->slots, NULL);
    replica->slots.items[wire->slot] = entity;
}

/* Checks all of a snapshot before any of it is applied, and indexes it by id. */
static const char *index_snapshot(const rw_replica_room *room, const RwClient__Delta *snapshot,
                                  rw_map *ids) {
    rw_map slots = {0};
    size_t bytes = 0;
    const char *problem = NULL;
    for (size_t i = 0; i < snapshot->n_entered && !problem; i++) {
        RwClient__Entity *wire = snapshot->entered[i];
        if ((problem = check_entity(room->joined->schema, wire)))
            break;
        bytes += room->initial_bytes[wire->prefab];
        problem = check_bytes(bytes);
        rw_map_put(ids, wire->id, wire);
        rw_map_put(&slots, wire->slot + 1, wire);
        if (ids->count <= i || slots.count <= i)
            problem = "a snapshot has an id or a slot twice";
    }
    rw_map_free(&slots);
    return problem;
}

const char *rw_replica_view_replace(rw_replica *replica, const rw_replica_room *room,
                                    const RwClient__Delta *snapshot) {
    rw_map ids = {0};
    const char *problem = index_snapshot(room, snapshot, &ids);
    if (!problem) {
        RW_EACH (entity, replica->slots)
            if (*entity && !rw_map_get(&ids, (*entity)->id))
                drop(replica, *entity, false);
        replica->slots.count = 0;
        for (size_t i = 0; i < snapshot->n_entered; i++)
            place(replica, room, snapshot->entered[i]);
    }
    rw_map_free(&ids);
    return problem;
}

static const char *drop_slots(rw_replica *replica, const uint32_t *slots, size_t count,
                              bool released) {
    for (size_t i = 0; i < count; i++) {
        rw_replica_entity *entity = at_slot(replica, slots[i]);
        if (!entity)
            return released ? "an empty slot was released" : "an empty slot was hidden";
        drop(replica, entity, released);
    }
    return NULL;
}

static const char *enter(rw_replica *replica, const RwClient__Delta *delta) {
    for (size_t i = 0; i < delta->n_entered; i++) {
        const RwClient__Entity *wire = delta->entered[i];
        const char *problem = check_entity(replica->room.joined->schema, wire);
        if (!problem)
            problem = check_bytes(replica->value_bytes + replica->room.initial_bytes[wire->prefab]);
        if (problem)
            return problem;
        if (at_slot(replica, wire->slot))
            return "an entity entered a slot that is taken";
        if (rw_map_get(&replica->ids, wire->id))
            return "an entity entered that is in view already";
        place(replica, &replica->room, wire);
    }
    return NULL;
}

static const char *assign(rw_replica *replica, const RwClient__Assignment *wire) {
    rw_replica_entity *entity = at_slot(replica, wire->slot);
    if (!entity)
        return "an empty slot was assigned";
    if (wire->team > replica->room.joined->schema->n_teams)
        return "an entity's team is not in the schema";
    entity->owner = wire->owner;
    entity->team = wire->team;
    for (size_t i = 0; i < entity->type->n_properties; i++) {
        if (entity->type->properties[i]->owner_only)
            set_value(replica, &entity->values[i], replica->room.initial[entity->prefab][i]);
    }
    return check_bytes(replica->value_bytes);
}

/* Unsigned, so that an absurd difference wraps, and is then caught by the hash. */
static int64_t stepped(int64_t from, int64_t steps, uint32_t step) {
    return (int64_t)((uint64_t)from + (uint64_t)steps * step);
}

static const char *move(rw_replica *replica, const RwClient__Delta *delta) {
    const size_t lengths[] = {delta->n_move_x, delta->n_move_y, delta->n_move_z, delta->n_move_yaw,
                              delta->n_move_pitch};
    for (size_t i = 0; i < RW_COUNT_OF(lengths); i++)
        if (lengths[i] && lengths[i] != delta->n_move_gaps)
            return "the columns of moves differ in length";
    uint32_t step = replica->room.joined->schema->position_step;
    uint32_t angle_step = replica->room.joined->schema->angle_step;
    uint64_t slot = 0;
    for (size_t i = 0; i < delta->n_move_gaps; i++) {
        slot += delta->move_gaps[i];
        rw_replica_entity *entity = at_slot(replica, slot);
        if (!entity)
            return "an empty slot moved";
        rw_pose *pose = &entity->pose;
        if (delta->n_move_x)
            pose->x = stepped(pose->x, delta->move_x[i], step);
        if (delta->n_move_y)
            pose->y = stepped(pose->y, delta->move_y[i], step);
        if (delta->n_move_z)
            pose->z = stepped(pose->z, delta->move_z[i], step);
        if (delta->n_move_yaw)
            pose->yaw = (uint16_t)stepped(pose->yaw, delta->move_yaw[i], angle_step);
        if (delta->n_move_pitch)
            pose->pitch = (uint16_t)stepped(pose->pitch, delta->move_pitch[i], angle_step);
    }
    return NULL;
}

const char *rw_replica_view_advance(rw_replica *replica, const RwClient__Delta *delta) {
    const char *problem = drop_slots(replica, delta->released, delta->n_released, true);
    if (!problem)
        problem = drop_slots(replica, delta->hidden, delta->n_hidden, false);
    if (!problem)
        problem = enter(replica, delta);
    for (size_t i = 0; i < delta->n_assigned && !problem; i++)
        problem = assign(replica, delta->assigned[i]);
    return problem ? problem : move(replica, delta);
}

static bool is_mine(const rw_replica *replica, const rw_replica_entity *entity) {
    return entity->owner && entity->owner == replica->room.joined->player;
}

static const char *change(rw_replica *replica, uint32_t slot, uint32_t property,
                          const RwClient__Value *wire, bool own) {
    rw_replica_entity *entity = at_slot(replica, slot);
    if (!entity)
        return "a property of an empty slot changed";
    if (property >= entity->type->n_properties)
        return "a property changed that is not in the schema";
    if (entity->type->properties[property]->owner_only && !(own && is_mine(replica, entity)))
        return "an owner-only property was not sent to its owner alone";
    rw_value value;
    const char *problem = rw_value_from_wire(wire, &replica->scratch, &value);
    if (problem)
        return problem;
    if (value.type != entity->values[property].type)
        return "a value is not of its property's type";
    set_value(replica, &entity->values[property], value);
    return check_bytes(replica->value_bytes);
}

const char *rw_replica_view_change(rw_replica *replica, const RwClient__Changes *changes,
                                   bool own) {
    if (!changes)
        return NULL;
    if (changes->n_properties != changes->n_slots || changes->n_values != changes->n_slots)
        return "the columns of changes differ in length";
    const char *problem = NULL;
    for (size_t i = 0; i < changes->n_slots && !problem; i++)
        problem =
            change(replica, changes->slots[i], changes->properties[i], changes->values[i], own);
    rw_arena_reset(&replica->scratch);
    return problem;
}

void rw_replica_view_announce(rw_replica *replica) {
    RW_EACH (wire, replica->arrivals) {
        const rw_replica_entity *entity = at_slot(replica, (*wire)->slot);
        if ((*wire)->activated)
            RW_REPLICA_HOOK(replica, activate, entity);
        else
            RW_REPLICA_HOOK(replica, enter, entity);
    }
    replica->arrivals.count = 0;
}

void rw_replica_view_clear(rw_replica *replica) {
    RW_EACH (entity, replica->slots)
        if (*entity)
            drop(replica, *entity, false);
    RW_FREE(replica->slots);
    RW_FREE(replica->arrivals);
    rw_map_free(&replica->ids);
}

uint32_t rw_replica_hash(const rw_replica *replica) {
    uint32_t sum = 0;
    size_t cursor = 0;
    for (const rw_replica_entity *entity; (entity = rw_replica_next(replica, &cursor));) {
        sum += rw_digest_entity(entity->slot, entity->id, entity->prefab, entity->owner,
                                entity->team, &entity->pose);
        for (uint32_t i = 0; i < entity->type->n_properties; i++)
            if (!entity->type->properties[i]->owner_only || is_mine(replica, entity))
                sum += rw_digest_property(entity->slot, i, entity->values[i]);
    }
    return sum;
}

const rw_replica_entity *rw_replica_next(const rw_replica *replica, size_t *cursor) {
    while (*cursor < replica->slots.count) {
        const rw_replica_entity *entity = replica->slots.items[(*cursor)++];
        if (entity)
            return entity;
    }
    return NULL;
}

const rw_replica_entity *rw_replica_by_slot(const rw_replica *replica, uint32_t slot) {
    return at_slot(replica, slot);
}

const rw_replica_entity *rw_replica_by_id(const rw_replica *replica, uint64_t id) {
    return id ? rw_map_get(&replica->ids, id) : NULL;
}

const rw_replica_entity *rw_replica_by_name(const rw_replica *replica, const char *object) {
    size_t cursor = 0;
    for (const rw_replica_entity *entity; (entity = rw_replica_next(replica, &cursor));) {
        const RwClient__Schema *schema = replica->state.joined->schema;
        if (entity->object && strcmp(schema->objects[entity->object - 1], object) == 0)
            return entity;
    }
    return NULL;
}

const rw_replica_entity *rw_replica_own_entity(const rw_replica *replica) {
    const RwClient__Joined *joined = replica->state.joined;
    const rw_replica_player *me =
        joined ? rw_replica_player_by_number(replica, joined->player) : NULL;
    return me ? rw_replica_by_id(replica, me->entity) : NULL;
}

const rw_value *rw_replica_property(const rw_replica_entity *entity, const char *name) {
    for (size_t i = 0; entity && i < entity->type->n_properties; i++)
        if (strcmp(entity->type->properties[i]->name, name) == 0)
            return &entity->values[i];
    return NULL;
}
