/* The world's section of a checkpoint. */
#include "world/world.h"

#include "wire/wire.h"
#include "world/slots.h"

static void save_layout(const rw_prefab *prefab, RwStore__Layout *layout, rw_arena *arena) {
    layout->prefab = prefab->name;
    layout->properties = RW_ARENA_NEW(arena, const char *, prefab->properties.count);
    RW_EACH (property, prefab->properties)
        layout->properties[layout->n_properties++] = property->name;
}

static void save_entity(const rw_world *world, const rw_entity *entity, RwStore__Entity *saved,
                        rw_arena *arena) {
    saved->id = entity->id;
    saved->slot = entity->slot;
    saved->layout = entity->prefab->index;
    saved->inactive = !entity->active;
    saved->owner = entity->owner;
    if (entity->object)
        saved->object = world->kind->objects.items[entity->object - 1].name;
    if (entity->team)
        saved->team = world->kind->teams.items[entity->team - 1];
    if (entity->parent) {
        saved->parent = entity->parent;
        saved->offset = rw_wire_new(&rw_client__vec3__descriptor, arena);
        saved->offset->x = entity->offset.x;
        saved->offset->y = entity->offset.y;
        saved->offset->z = entity->offset.z;
    }
    saved->x = entity->position.x;
    saved->y = entity->position.y;
    saved->z = entity->position.z;
    saved->yaw = entity->yaw;
    saved->pitch = entity->pitch;
    size_t count = entity->prefab->properties.count;
    saved->properties = RW_ARENA_NEW(arena, uint32_t, count);
    saved->values = RW_ARENA_NEW(arena, RwClient__Value *, count);
    for (uint32_t i = 0; i < count; i++) {
        if (rw_value_equal(entity->values[i], entity->prefab->properties.items[i].initial))
            continue;
        saved->properties[saved->n_properties++] = i;
        saved->values[saved->n_values++] = rw_value_to_wire(entity->values[i], arena);
    }
}

RwStore__World *rw_world_save(const rw_world *world, rw_arena *arena) {
    RwStore__World *saved = rw_wire_new(&rw_store__world__descriptor, arena);
    saved->random = world->random;
    saved->slots = (uint32_t)world->slots.count;
    saved->free_slots = world->unreserved.items;
    saved->n_free_slots = world->unreserved.count;
    saved->layouts =
        rw_wire_array(&rw_store__layout__descriptor, world->pack->prefabs.count, arena);
    RW_EACH (prefab, world->pack->prefabs)
        save_layout(prefab, saved->layouts[saved->n_layouts++], arena);
    saved->entities = rw_wire_array(&rw_store__entity__descriptor, world->by_id.count, arena);
    RW_EACH (slot, world->slots)
        if ((*slot)->id)
            save_entity(world, *slot, saved->entities[saved->n_entities++], arena);
    return saved;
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
