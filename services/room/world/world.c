#include "world/world.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/random.h"
#include "pack/weight.h"
#include "world/slots.h"

#include <math.h>

#define CELL_M_MIN 16.0

enum {
    NOTES_PER_SLOT_MAX = 4
};

static int by_name(const void *a, const void *b) {
    return strcmp((*(const rw_placement *const *)a)->name, (*(const rw_placement *const *)b)->name);
}

void rw_world_init(rw_world *world, const rw_pack *pack, const rw_room_kind *kind, uint64_t epoch,
                   uint64_t seed) {
    *world = (rw_world){
        .pack = pack,
        .kind = kind,
        .objects = rw_alloc(kind->objects.count + 1, sizeof(uint64_t)),
        .grid.cells_per_m = 1 / fmax(CELL_M_MIN, kind->interest_m / 2),
        .last_id = epoch << 32,
        .random = seed,
    };
    RW_EACH (object, kind->objects)
        if (object->name)
            RW_PUSH(world->named, object);
    RW_SORT(world->named, by_name);
}

static void free_values(rw_world *world, rw_entity *entity) {
    for (size_t i = 0; entity->id && i < entity->prefab->properties.count; i++) {
        world->bytes -= rw_value_bytes(entity->values[i]);
        rw_value_free(&entity->values[i]);
    }
}

void rw_world_free(rw_world *world) {
    RW_EACH (slot, world->slots) {
        free_values(world, *slot);
        free((*slot)->values);
        free(*slot);
    }
    RW_FREE(world->slots);
    RW_FREE(world->unreserved);
    RW_FREE(world->changed);
    RW_FREE(world->near);
    RW_FREE(world->stirred);
    RW_FREE(world->named);
    RW_FREE(world->bereft);
    rw_map_free(&world->by_id);
    rw_map_free(&world->owned);
    rw_grid_free(&world->grid);
    free(world->objects);
}

void rw_world_add_slot(rw_world *world) {
    rw_entity *entity = RW_NEW(rw_entity);
    entity->slot = (uint32_t)world->slots.count;
    RW_PUSH(world->slots, entity);
}

bool rw_world_reserve_at(rw_world *world, uint32_t slot, const rw_prefab *prefab) {
    if (slot >= world->slots.count || world->slots.items[slot]->prefab)
        return false;
    rw_entity *entity = world->slots.items[slot];
    entity->prefab = prefab;
    entity->values = rw_alloc(prefab->properties.count, sizeof(rw_value) + sizeof(bool));
    entity->written = (bool *)(entity->values + prefab->properties.count);
    return true;
}

uint32_t rw_world_reserve(rw_world *world, const rw_prefab *prefab) {
    if (!world->unreserved.count && world->slots.count == RW_ENTITIES_MAX)
        return RW_NO_INDEX;
    uint32_t slot = (uint32_t)world->slots.count;
    if (world->unreserved.count)
        slot = RW_POP(world->unreserved);
    else
        rw_world_add_slot(world);
    RW_ASSERT(rw_world_reserve_at(world, slot, prefab));
    world->dirty = true;
    return slot;
}

void rw_world_unreserve(rw_world *world, uint32_t slot) {
    rw_entity *entity = world->slots.items[slot];
    RW_ASSERT(entity->prefab && !entity->id);
    free(entity->values);
    *entity = (rw_entity){.slot = slot, .marks = entity->marks};
    RW_PUSH(world->unreserved, slot);
    world->dirty = true;
}

static void note_stir(rw_world *world, uint32_t slot) {
    RW_PUSH(world->stirred, slot);
    world->noting = world->stirred.count < NOTES_PER_SLOT_MAX * world->slots.count;
}

static inline rw_entity *edit(rw_world *world, const rw_entity *entity, uint8_t marks) {
    rw_entity *editable = world->slots.items[entity->slot];
    RW_ASSERT(editable->id != 0);
    if (!editable->marks && marks)
        RW_PUSH(world->changed, entity->slot);
    if (world->noting && marks & ~RW_MARK_WRITTEN)
        note_stir(world, entity->slot);
    editable->marks |= marks;
    world->dirty = true;
    return editable;
}

static uint64_t owned_key(uint32_t owner, const rw_prefab *prefab) {
    return (uint64_t)owner << 32 | prefab->index;
}

uint32_t rw_world_owned(const rw_world *world, uint32_t owner, const rw_prefab *prefab) {
    return (uint32_t)(uintptr_t)rw_map_get(&world->owned, owned_key(owner, prefab));
}

bool rw_world_owns_any(const rw_world *world, uint32_t owner) {
    return rw_map_get(&world->owned, owner) != NULL;
}

static uintptr_t add_to_count(rw_map *counts, uint64_t key, int change) {
    uintptr_t count = (uintptr_t)rw_map_get(counts, key) + (uintptr_t)change;
    if (count)
        rw_map_put(counts, key, (void *)count); // NOLINT(performance-no-int-to-ptr)
    else
        rw_map_remove(counts, key);
    return count;
}

static void count_owned(rw_world *world, const rw_entity *entity, int change) {
    if (!entity->owner || entity->retiring)
        return;
    if (entity->prefab->client_spawn)
        add_to_count(&world->owned, owned_key(entity->owner, entity->prefab), change);
    if (world->pack->scripts && !add_to_count(&world->owned, entity->owner, change))
        RW_PUSH(world->bereft, entity->owner);
}

const rw_entity *rw_world_occupy(rw_world *world, uint32_t slot, uint64_t id, uint32_t owner,
                                 uint32_t object) {
    rw_entity *entity = world->slots.items[slot];
    RW_ASSERT(entity->prefab && !entity->id);
    entity->id = id;
    entity->owner = owner;
    entity->object = object;
    entity->team = 0;
    entity->retiring = false;
    entity->position = (rw_vec3){0};
    entity->yaw = entity->pitch = 0;
    for (size_t i = 0; i < entity->prefab->properties.count; i++)
        entity->values[i] = rw_value_copy(entity->prefab->properties.items[i].initial);
    world->bytes += rw_prefab_bytes(entity->prefab);
    world->projectiles += entity->prefab->traits.projectile != NULL;
    rw_map_put(&world->by_id, id, entity);
    count_owned(world, entity, 1);
    if (object)
        world->objects[object] = id;
    world->dirty = true;
    return entity;
}

const rw_entity *rw_world_acquire(rw_world *world, uint32_t slot, uint32_t owner, uint32_t object) {
    return rw_world_occupy(world, slot, ++world->last_id, owner, object);
}

bool rw_world_ids_low(const rw_world *world) {
    return (uint32_t)world->last_id > INT32_MAX;
}

void rw_world_activate(rw_world *world, const rw_entity *entity) {
    edit(world, entity, RW_MARK_ACTIVATED)->active = true;
    rw_grid_put(&world->grid, entity->slot, entity->position.x, entity->position.z);
}

void rw_world_release(rw_world *world, const rw_entity *entity) {
    rw_entity *released = edit(world, entity, 0);
    count_owned(world, entity, -1);
    rw_world_unlink(world, entity);
    rw_grid_remove(&world->grid, entity->slot);
    rw_map_remove(&world->by_id, entity->id);
    world->projectiles -= entity->prefab->traits.projectile != NULL;
    free_values(world, released);
    released->id = 0;
    released->active = false;
}

void rw_world_assign(rw_world *world, const rw_entity *entity, uint32_t owner, uint32_t team) {
    if (owner == entity->owner && team == entity->team)
        return;
    rw_entity *assigned = edit(world, entity, entity->active ? RW_MARK_ASSIGNED : 0);
    count_owned(world, assigned, -1);
    assigned->owner = owner;
    assigned->team = team;
    count_owned(world, assigned, 1);
}

void rw_world_retire(rw_world *world, const rw_entity *entity) {
    count_owned(world, entity, -1);
    edit(world, entity, 0)->retiring = true;
}

void rw_world_move_to(rw_world *world, const rw_entity *entity, double x, double y, double z) {
    rw_vec3 from = entity->position;
    rw_vec3 to = rw_world_within_edge((rw_vec3){x, y, z});
    bool along_ground = to.x != from.x || to.z != from.z;
    if (!along_ground && to.y == from.y)
        return;
    edit(world, entity, RW_MARK_MOVED)->position = to;
    if (along_ground && entity->active)
        rw_grid_put(&world->grid, entity->slot, to.x, to.z);
}

static double within_turn(double radians) {
    if (fabs(radians) <= M_PI)
        return radians;
    return isfinite(radians) ? remainder(radians, 2 * M_PI) : 0;
}

void rw_world_turn(rw_world *world, const rw_entity *entity, double yaw, double pitch) {
    if (yaw == entity->yaw && pitch == entity->pitch)
        return;
    rw_entity *turned = edit(world, entity, RW_MARK_MOVED);
    turned->yaw = within_turn(yaw);
    turned->pitch = within_turn(pitch);
}

static rw_value fit(const rw_property_def *def, rw_value value) {
    value = rw_value_convert(value, def->type);
    if (!rw_type_numeric(def->type))
        return value;
    /* A sum or a product may have overflowed, and neither a client nor a checkpoint takes that. */
    if (def->type == RW_TYPE_FLOAT && !isfinite(value.number))
        value = rw_value_of_number(RW_TYPE_FLOAT, value.number);
    double number = rw_value_number(value);
    if (number >= def->min && number <= def->max)
        return value;
    return rw_value_of_number(def->type, number < def->min ? def->min : def->max);
}

static bool has_length(rw_value value) {
    return value.type == RW_TYPE_TEXT || value.type == RW_TYPE_LIST;
}

bool rw_world_has_room(const rw_world *world, size_t bytes) {
    return !bytes || world->bytes + bytes <= RW_WORLD_BYTES_MAX;
}

size_t rw_entity_growth(const rw_entity *entity, uint32_t property, rw_value value) {
    if (!has_length(value))
        return 0;
    size_t before = rw_value_bytes(entity->values[property]), after = rw_value_bytes(value);
    return after > before ? after - before : 0;
}

void rw_world_set(rw_world *world, const rw_entity *entity, uint32_t property, rw_value value) {
    const rw_property_def *def = &entity->prefab->properties.items[property];
    value = fit(def, value);
    if (rw_value_equal(value, entity->values[property]))
        return;
    bool seen = def->visibility != RW_VISIBLE_SERVER;
    rw_entity *written = edit(world, entity, seen ? RW_MARK_WRITTEN : 0);
    value = rw_value_copy(value); /* first, since it may borrow from the old one */
    if (has_length(value))
        world->bytes += rw_value_bytes(value) - rw_value_bytes(written->values[property]);
    rw_value_free(&written->values[property]);
    written->values[property] = value;
    written->written[property] = seen;
}

double rw_world_random(rw_world *world, double low, double high) {
    world->dirty = true;
    return rw_random_between(&world->random, low, high);
}

void rw_world_clear_changes(rw_world *world) {
    RW_EACH (slot, world->changed) {
        rw_entity *entity = world->slots.items[*slot];
        if (entity->prefab && entity->marks & RW_MARK_WRITTEN)
            memset(entity->written, 0, entity->prefab->properties.count);
        entity->marks = 0;
    }
    world->changed.count = world->bereft.count = 0;
    world->noting = false;
}

const rw_entity *rw_world_find(const rw_world *world, uint64_t id) {
    return rw_map_get(&world->by_id, id);
}

const rw_entity *rw_world_object(const rw_world *world, uint32_t object) {
    return rw_world_find(world, world->objects[object]);
}

uint32_t rw_world_object_named(const rw_world *world, const char *name) {
    if (!*name || !world->named.count)
        return 0;
    const rw_placement *wanted = &(rw_placement){.name = name};
    const rw_placement *const *found =
        bsearch(&wanted, world->named.items, world->named.count, sizeof(rw_placement *), by_name);
    return found ? (uint32_t)(*found - world->kind->objects.items) + 1 : 0;
}

rw_slots *rw_world_near(rw_world *world, rw_vec3 centre, double radius_m) {
    rw_slots *found = &world->near;
    found->count = 0;
    rw_grid_near(&world->grid, centre.x, centre.z, radius_m, found);
    size_t kept = 0;
    RW_EACH (slot, *found)
        if (rw_ground_distance_squared(world->slots.items[*slot]->position, centre) <=
            radius_m * radius_m)
            found->items[kept++] = *slot;
    found->count = kept;
    return found;
}
