/* A room's entities. Every change to one goes through here, so that it reaches the change log, the
 * spatial index and the next checkpoint.
 *
 * A slot is reserved for a prefab, and then holds one entity after another: acquire, configure,
 * activate, release. A pointer to an entity is really a pointer to its slot. It stays valid while
 * the world lives, so anything that outlasts a call keeps the entity's id instead. */
#pragma once
#include "base/map.h"
#include "base/maths.h"
#include "pack/pack.h"
#include "roomwire/store/v1/room.pb-c.h"
#include "world/grid.h"

enum {
    RW_ATTACH_DEPTH_MAX = 16 /* ancestors of one entity; attaching deeper is refused */
};

#define RW_WORLD_FULL "the room's entities would hold more than 128 MiB of values"

/* What has happened to an entity since the change log was last cleared. */
enum {
    RW_MARK_ACTIVATED = 1,
    RW_MARK_MOVED = 2, /* or turned */
    RW_MARK_WRITTEN = 4,
    RW_MARK_ASSIGNED = 8, /* to another owner or team */
};

typedef struct {
    uint64_t id;             /* 0 while the slot is vacant */
    const rw_prefab *prefab; /* NULL unless the slot is reserved */
    uint32_t slot;
    uint32_t owner;  /* a player's number, or 0 */
    uint32_t object; /* counts from 1 in the room kind's objects; 0 has no name */
    uint32_t team;   /* counts from 1 in the room kind's teams; 0 is none */
    bool active;
    bool retiring; /* it will be released in this flush, and does nothing more */
    uint8_t marks;
    rw_vec3 position;
    double yaw, pitch;
    uint64_t parent; /* the id of the live entity that carries it, or 0 */
    rw_vec3 offset;  /* from its parent, whose yaw turns it: +X is ahead */
    uint32_t first_child, next_sibling, previous_sibling; /* slot + 1, or 0; in no useful order */
    rw_value *values;                                     /* by property */
    bool *written;                                        /* by property, while RW_MARK_WRITTEN */
} rw_entity;

typedef struct {
    const rw_pack *pack;
    const rw_room_kind *kind;
    RW_VEC(rw_entity *) slots;
    rw_slots unreserved;
    rw_map by_id;
    rw_map owned;      /* counts, by owner and prefab, and by owner alone */
    rw_slots bereft;   /* owners whose last entity has gone, since the change log was cleared */
    uint64_t *objects; /* ids, by object number */
    rw_grid grid;      /* of active entities */
    rw_slots changed;  /* the change log: each slot that has marks, once */
    rw_slots near;
    /* While `noting`, a slot is added whenever its entity is activated, moved or assigned. The
     * world stops noting at the end of a flush, and when the list has grown long. */
    rw_slots stirred;
    bool noting;
    size_t bytes;                       /* of the live entities' values */
    RW_VEC(const rw_placement *) named; /* the kind's objects that have names, sorted by those */
    uint32_t attached;                  /* entities that have a parent */
    uint32_t projectiles;               /* live ones */
    double last_yaw;                    /* that was given to rw_world_heading, and the result */
    rw_heading last_heading;
    uint64_t last_id, random;
    bool dirty; /* since it was last saved */
} rw_world;

/* Ids are (epoch, serial), so none that an earlier owner gave out, saved or not, comes again. */
void rw_world_init(rw_world *world, const rw_pack *pack, const rw_room_kind *kind, uint64_t epoch,
                   uint64_t seed);
void rw_world_free(rw_world *world);

/* RW_NO_INDEX once the room has RW_ENTITIES_MAX slots. */
uint32_t rw_world_reserve(rw_world *world, const rw_prefab *prefab);
/* The slot must be vacant. */
void rw_world_unreserve(rw_world *world, uint32_t slot);

/* Starts an inactive entity with its prefab's initial values, in a reserved and vacant slot. */
const rw_entity *rw_world_acquire(rw_world *world, uint32_t slot, uint32_t owner, uint32_t object);
void rw_world_activate(rw_world *world, const rw_entity *entity);
/* The slot stays reserved. The entity is detached from its parent, and its children from it. */
void rw_world_release(rw_world *world, const rw_entity *entity);
/* Half of this epoch's serials are used, so the room should move to a new epoch. */
bool rw_world_ids_low(const rw_world *world);

void rw_world_assign(rw_world *world, const rw_entity *entity, uint32_t owner, uint32_t team);
void rw_world_retire(rw_world *world, const rw_entity *entity);
/* Stops at the world's edge. */
void rw_world_move_to(rw_world *world, const rw_entity *entity, double x, double y, double z);
void rw_world_turn(rw_world *world, const rw_entity *entity, double yaw, double pitch);
/* Converts the value to the property's type, clamps it to its range, and copies it. */
void rw_world_set(rw_world *world, const rw_entity *entity, uint32_t property, rw_value value);
/* Whether the values may grow by this much. The world itself takes any size, so that it loads
 * whatever it saved: the rules ask before they spawn, or lengthen a text or a list. */
bool rw_world_has_room(const rw_world *world, size_t bytes);
/* What setting the value would add, or 0. */
size_t rw_entity_growth(const rw_entity *entity, uint32_t property, rw_value value);
double rw_world_random(rw_world *world, double low, double high);
void rw_world_clear_changes(rw_world *world);

/* Moves the child to its place at once, and takes it from any other parent. False, with nothing
 * changed, if an entity would carry itself or have more than RW_ATTACH_DEPTH_MAX ancestors. */
bool rw_world_attach(rw_world *world, const rw_entity *child, const rw_entity *parent,
                     rw_vec3 offset);
/* The child stays where it is. Harmless if it has no parent. */
void rw_world_detach(rw_world *world, const rw_entity *child);
/* Gives every child its place by its parent, and its parent's yaw. Call it after each tick. */
void rw_world_follow(rw_world *world);

/* NULL if it has been released. */
const rw_entity *rw_world_find(const rw_world *world, uint64_t id);
const rw_entity *rw_world_object(const rw_world *world, uint32_t object);
/* How many of a prefab that has `client_spawn` a player owns, less those that are retiring. */
uint32_t rw_world_owned(const rw_world *world, uint32_t owner, const rw_prefab *prefab);
/* Whether the player owns any entity. It is counted only in a pack with scripts. */
bool rw_world_owns_any(const rw_world *world, uint32_t owner);
/* The number of the placed object with this name, or 0. */
uint32_t rw_world_object_named(const rw_world *world, const char *name);
/* The slots of the active entities within a radius on the ground plane, in no useful order.
 * The list is lent until the next call. */
rw_slots *rw_world_near(rw_world *world, rw_vec3 centre, double radius_m);

/* An encoded World. */
rw_bytes rw_world_save(const rw_world *world, rw_arena *arena);
/* Into a world that is still empty. Returns NULL, or else what is wrong with the message. */
const char *rw_world_load(rw_world *world, const RwStore__World *saved, rw_arena *arena);
/* While loading: reserves a slot that the message left to a pool. False if it did not. */
bool rw_world_reserve_at(rw_world *world, uint32_t slot, const rw_prefab *prefab);

/* Inline, so that the position stays in registers. */
static inline void rw_world_move(rw_world *world, const rw_entity *entity, rw_vec3 position) {
    rw_world_move_to(world, entity, position.x, position.y, position.z);
}

static inline double rw_entity_number(const rw_entity *entity, uint32_t property) {
    const rw_value *value = &entity->values[property];
    return value->type == RW_TYPE_FLOAT ? value->number : rw_value_number(*value);
}

/* Of its yaw. An entity's behaviours often ask in turn, so the last answer is kept. */
static inline rw_heading rw_world_heading(rw_world *world, const rw_entity *entity) {
    /* A zero is never taken as known, because of its sign. */
    if (entity->yaw != world->last_yaw || entity->yaw == 0) {
        world->last_yaw = entity->yaw;
        world->last_heading = rw_heading_of(entity->yaw);
    }
    return world->last_heading;
}

/* For the first pass through the slots in a flush, when other rooms have had the cache. */
static inline void rw_world_prefetch(const rw_world *world, size_t slot) {
    if (slot + 16 >= world->slots.count)
        return;
    const rw_entity *far = world->slots.items[slot + 16], *near = world->slots.items[slot + 8];
    __builtin_prefetch(far);
    __builtin_prefetch(&far->yaw);
    __builtin_prefetch(&far->values);
    __builtin_prefetch(near->values);
}

static inline double rw_ground_distance_squared(rw_vec3 a, rw_vec3 b) {
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}
