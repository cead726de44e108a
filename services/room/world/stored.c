/* The world's section of a checkpoint. */
#include "world/world.h"

#include "base/assert.h"
#include "wire/put.h"
#include "wire/wire.h"
#include "world/slots.h"

enum {
    WORLD_ENTITIES_FIELD = 3,
    /* Without its names and values: its header, 13 other fields, and an offset of four. */
    ENTITY_BYTES_MAX = 18 * RW_WIRE_FIELD_BYTES_MAX,
};

static void save_layout(const rw_prefab *prefab, RwStore__Layout *layout, rw_arena *arena) {
    layout->prefab = prefab->name;
    layout->properties = RW_ARENA_NEW(arena, const char *, prefab->properties.count);
    RW_EACH (property, prefab->properties)
        layout->properties[layout->n_properties++] = property->name;
}

static rw_bytes object_name(const rw_world *world, const rw_entity *entity) {
    const char *name = entity->object ? world->kind->objects.items[entity->object - 1].name : NULL;
    return name ? rw_bytes_of_text(name) : (rw_bytes){0};
}

static rw_bytes team_name(const rw_world *world, const rw_entity *entity) {
    return entity->team ? rw_bytes_of_text(world->kind->teams.items[entity->team - 1])
                        : (rw_bytes){0};
}

static uint8_t *put_values(uint8_t *at, const rw_entity *entity, rw_arena *arena) {
    uint32_t changed[RW_PROPERTIES_MAX], count = 0;
    for (uint32_t i = 0; i < entity->prefab->properties.count; i++)
        if (!rw_value_equal(entity->values[i], entity->prefab->properties.items[i].initial))
            changed[count++] = i;
    if (!count)
        return at;
    uint8_t *const indices = at = rw_wire_open(at, 12);
    for (uint32_t i = 0; i < count; i++)
        at = rw_wire_put_varint(at, changed[i]);
    at = rw_wire_close(indices, at);
    for (uint32_t i = 0; i < count; i++)
        at = rw_value_put(at, 13, &entity->values[changed[i]], arena);
    return at;
}

/* One of World.entities. Through protobuf-c, these would be most of a checkpoint's cost. */
static uint8_t *put_entity(uint8_t *at, const rw_world *world, const rw_entity *entity,
                           rw_arena *arena) {
    uint8_t *const fields = at = rw_wire_open(at, WORLD_ENTITIES_FIELD);
    at = rw_wire_put_uint(at, 1, entity->id);
    at = rw_wire_put_uint(at, 2, entity->slot);
    at = rw_wire_put_uint(at, 3, entity->prefab->index);
    at = rw_wire_put_uint(at, 4, !entity->active);
    at = rw_wire_put_uint(at, 5, entity->owner);
    at = rw_wire_put_bytes(at, 6, object_name(world, entity));
    at = rw_wire_put_double(at, 7, entity->position.x);
    at = rw_wire_put_double(at, 8, entity->position.y);
    at = rw_wire_put_double(at, 9, entity->position.z);
    at = rw_wire_put_double(at, 10, entity->yaw);
    at = rw_wire_put_double(at, 11, entity->pitch);
    at = put_values(at, entity, arena);
    at = rw_wire_put_bytes(at, 14, team_name(world, entity));
    if (entity->parent) {
        uint8_t *const offset = rw_wire_open(rw_wire_put_uint(at, 15, entity->parent), 16);
        at = rw_wire_put_double(offset, 1, entity->offset.x);
        at = rw_wire_put_double(at, 2, entity->offset.y);
        at = rw_wire_close(offset, rw_wire_put_double(at, 3, entity->offset.z));
    }
    return rw_wire_close(fields, at);
}

static size_t entities_bytes_max(const rw_world *world) {
    size_t bytes = 2 * world->bytes + world->by_id.count * ENTITY_BYTES_MAX;
    RW_EACH (slot, world->slots)
        bytes += object_name(world, *slot).length + team_name(world, *slot).length;
    return bytes;
}

rw_bytes rw_world_save(const rw_world *world, rw_arena *arena) {
    RwStore__World saved = RW_STORE__WORLD__INIT;
    saved.random = world->random;
    saved.slots = (uint32_t)world->slots.count;
    saved.free_slots = world->unreserved.items;
    saved.n_free_slots = world->unreserved.count;
    saved.layouts = rw_wire_array(&rw_store__layout__descriptor, world->pack->prefabs.count, arena);
    RW_EACH (prefab, world->pack->prefabs)
        save_layout(prefab, saved.layouts[saved.n_layouts++], arena);
    size_t most = protobuf_c_message_get_packed_size(&saved.base) + entities_bytes_max(world);
    uint8_t *const start = rw_arena_take(arena, most);
    uint8_t *at = start + protobuf_c_message_pack(&saved.base, start);
    RW_EACH (slot, world->slots)
        if ((*slot)->id)
            at = put_entity(at, world, *slot, arena);
    RW_ASSERT(at <= start + most);
    return (rw_bytes){start, (size_t)(at - start)};
}

static const char *load_values(rw_world *world, const rw_entity *entity,
                               const RwStore__Entity *saved, const RwStore__Layout *layout,
                               rw_arena *arena) {
    if (saved->n_values != saved->n_properties)
        return "an entity's properties and values do not pair up";
    for (size_t i = 0; i < saved->n_values; i++) {
        if (saved->properties[i] >= layout->n_properties)
            return "an entity has a property that its layout lacks";
        const char *name = layout->properties[saved->properties[i]];
        uint32_t property = RW_INDEX_OF(entity->prefab->properties, name);
        if (property == RW_NO_INDEX)
            return rw_arena_format(arena, "the pack has no property %s.%s", layout->prefab, name);
        rw_value value;
        const char *problem = rw_value_from_wire(saved->values[i], arena, &value);
        if (problem)
            return problem;
        rw_world_set(world, entity, property, value);
    }
    return NULL;
}

static const char *load_entity(rw_world *world, const RwStore__Entity *saved,
                               const RwStore__Layout *layout, rw_arena *arena) {
    uint32_t prefab = RW_INDEX_OF(world->pack->prefabs, layout->prefab);
    if (prefab == RW_NO_INDEX)
        return rw_arena_format(arena, "the pack has no prefab %s", layout->prefab);
    /* Epochs count from 1, and to a script a lower number is a player. */
    if (saved->id >> 32 == 0)
        return "an entity's id is of no epoch";
    if (saved->id > world->last_id)
        return "an entity's id is of a later epoch than the room";
    if (rw_world_find(world, saved->id) ||
        !rw_world_reserve_at(world, saved->slot, &world->pack->prefabs.items[prefab]))
        return "an entity has no id and slot of its own";
    uint32_t object = rw_world_object_named(world, saved->object);
    if (object && world->kind->objects.items[object - 1].prefab->index != prefab)
        return rw_arena_format(arena, "the object %s is of another prefab", saved->object);
    const rw_entity *entity = rw_world_occupy(world, saved->slot, saved->id, saved->owner, object);
    uint32_t team = RW_INDEX_OF(world->kind->teams, saved->team);
    rw_world_assign(world, entity, saved->owner, team == RW_NO_INDEX ? 0 : team + 1);
    rw_world_move(world, entity, (rw_vec3){saved->x, saved->y, saved->z});
    rw_world_turn(world, entity, saved->yaw, saved->pitch);
    if (!saved->inactive)
        rw_world_activate(world, entity);
    return load_values(world, entity, saved, layout, arena);
}

/* A parent that is not there, as when a migration has dropped it, leaves its child detached. */
static const char *load_parents(rw_world *world, const RwStore__World *saved) {
    for (size_t i = 0; i < saved->n_entities; i++) {
        const RwStore__Entity *child = saved->entities[i];
        const rw_entity *parent = child->parent ? rw_world_find(world, child->parent) : NULL;
        if (!parent)
            continue;
        const RwClient__Vec3 *at = child->offset;
        rw_vec3 offset = at ? (rw_vec3){at->x, at->y, at->z} : (rw_vec3){0};
        if (!rw_world_link(world, rw_world_find(world, child->id), parent, offset))
            return "entities are attached in a loop, or too deeply";
    }
    return NULL;
}

const char *rw_world_load(rw_world *world, const RwStore__World *saved, rw_arena *arena) {
    if (saved->slots > RW_ENTITIES_MAX)
        return "it has too many slots";
    world->random = saved->random;
    while (world->slots.count < saved->slots)
        rw_world_add_slot(world);
    for (size_t i = 0; i < saved->n_free_slots; i++)
        RW_PUSH(world->unreserved, saved->free_slots[i]);
    for (size_t i = 0; i < saved->n_entities; i++) {
        const RwStore__Entity *entity = saved->entities[i];
        if (entity->layout >= saved->n_layouts)
            return "an entity has no layout";
        const char *problem = load_entity(world, entity, saved->layouts[entity->layout], arena);
        if (problem)
            return problem;
    }
    rw_world_clear_changes(world);
    return load_parents(world, saved);
}
