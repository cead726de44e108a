/* Many behaviours together, across checkpoints and the reuse of slots. */
#include "base/random.h"
#include "field.h"

#include <string.h>

static const char battle[] =
    "  castle:\n"
    "    properties: {hp: {type: int, initial: 200, min: 0}, power: {type: int, initial: 1}}\n"
    "    behaviours:\n"
    "      health: {property: hp}\n"
    "      collider: {radius: 3, solid: true}\n"
    "      zone: {tag: unit, radius: 12}\n"
    "      spawner: {spawns: unit, every: 500ms, limit: 8, offset: [5, 0, 0], spread: [1, 0, 3],\n"
    "                copy: [power]}\n"
    "  unit:\n"
    "    pool: {prewarm: 32, room_quota: 32}\n"
    "    properties: {hp: {type: int, initial: 20, min: 0}, power: int}\n"
    "    behaviours:\n"
    "      health: {property: hp}\n"
    "      collider: {radius: 0.5, solid: true}\n"
    "      target: {tag: unit, range: 15, else: castle}\n"
    "      chase: {speed: 6, stop_within: 8}\n"
    "      turret: {fires: arrow, every: 400ms, range: 8, copy: [power]}\n"
    "  arrow:\n"
    "    pool: {prewarm: 128, room_quota: 128}\n"
    "    properties: {power: {type: int, visible: server}}\n"
    "    behaviours: {homing: {speed: 20}, projectile: {damage: $power}, lifetime: {after: 1s}}\n";

static uint64_t with_number(uint64_t hash, double number) {
    uint64_t bits;
    number += 0.0; /* a checkpoint need not keep the sign of zero */
    memcpy(&bits, &number, sizeof bits);
    return rw_mix(hash ^ bits) + 1;
}

static uint64_t with_vec3(uint64_t hash, rw_vec3 v) {
    return with_number(with_number(with_number(hash, v.x), v.y), v.z);
}

/* Ids differ from one epoch to the next, so an entity counts as its slot. */
static uint64_t with_value(uint64_t hash, rw_value value) {
    if (value.type == RW_TYPE_LIST) {
        RW_EACH (item, value.list)
            hash = with_value(hash, *item);
        return hash;
    }
    if (value.type == RW_TYPE_ENTITY) {
        const rw_entity *entity = field_find(value.entity);
        return with_number(hash, entity ? (double)entity->slot : -1);
    }
    return value.type == RW_TYPE_VEC3 ? with_vec3(hash, value.vec3)
                                      : with_number(hash, rw_value_number(value));
}

static uint64_t with_entity(uint64_t hash, const rw_entity *entity) {
    hash = with_vec3(with_number(hash, entity->slot), entity->position);
    hash = with_vec3(hash, (rw_vec3){entity->yaw, entity->pitch, entity->team});
    for (size_t i = 0; i < entity->prefab->properties.count; i++)
        hash = with_value(hash, entity->values[i]);
    return hash;
}

/* A hash of every entity, with its behaviours' state, when the weaker castle falls. */
static uint64_t fight(int restart_every) {
    field_start(battle, NULL);
    uint64_t first_epoch = rig_scene()->epoch;
    uint64_t weak = field_put("castle", RED, -40, 0)->id;
    const rw_entity *strong = field_put("castle", BLUE, 40, 0);
    rw_world_turn(&rig_scene()->world, strong, M_PI, 0);
    set_property(strong, "power", RW_INT_VALUE(20));
    for (int flushes = 1; field_find(weak); flushes++) {
        ck_assert_int_lt(flushes, 3000);
        /* A restart takes some flushes, which must not run past the end. */
        if (restart_every && flushes % restart_every == 0 &&
            field_number(field_find(weak), "hp") > 100)
            field_restart();
        rig_flush(1);
    }
    ck_assert_uint_eq(field_count("castle"), 1);
    ck_assert((rig_scene()->epoch > first_epoch) == (restart_every > 0));
    uint64_t hash = rig_scene()->tick;
    RW_EACH (slot, rig_scene()->world.slots)
        if ((*slot)->active)
            hash = with_entity(hash, *slot);
    rig_stop();
    return hash;
}

TEST(a_battle_in_yaml_alone_ends_the_same_way_however_often_it_is_restored) {
    uint64_t unbroken = fight(0);
    ck_assert_uint_eq(fight(170), unbroken);
    ck_assert_uint_eq(fight(13), unbroken);
}

TEST(a_reused_slot_keeps_nothing_of_the_behaviours_last_state) {
    field_start(battle, NULL);
    rw_scene *scene = rig_scene();
    const rw_entity *unit = field_put("unit", RED, 0, 0), *foe = field_put("dummy", BLUE, 5, 0);
    uint64_t fresh = with_entity(0, unit);
    rw_behave_set_target(scene, unit, foe);
    rig_flush(2);
    rw_behave_go_to(scene, unit, &(rw_vec3){0, 0, 3});
    rig_flush(2);
    rw_behave_damage(scene, unit, 100, 0);
    rig_flush(1);
    ck_assert(field_put("unit", RED, 0, 0) == unit);
    ck_assert_uint_eq(with_entity(0, unit), fresh);
    rig_flush(20);
    ASSERT_AT(unit, 0, 0);
    ck_assert_uint_eq(scene->pools.by_prefab[rig_prefab("arrow")->index].acquired, 0);
    rig_stop();
}
