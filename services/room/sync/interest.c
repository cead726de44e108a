#include "sync/interest.h"

#define KEEP_WITHIN 1.1

void rw_interest_everything(const rw_world *world, rw_view *view) {
    view->count = 0;
    RW_EACH (entity, world->slots)
        if ((*entity)->active)
            RW_PUSH(*view, (rw_seen){(*entity)->id, (*entity)->slot});
}

static void choose(uint64_t *chosen, uint32_t slot) {
    chosen[slot / 64] |= UINT64_C(1) << slot % 64;
}

void rw_interest_around(rw_scene *scene, rw_vec3 centre, const rw_entities *global,
                        const rw_entities *owned, const rw_view *before, rw_view *view) {
    rw_world *world = &scene->world;
    double radius_m = scene->kind->interest_m;
    double keep_m = radius_m * KEEP_WITHIN;
    /* One bit a slot, which drops duplicates and sorts at once. */
    size_t words = (world->slots.count + 63) / 64;
    uint64_t *chosen = RW_ARENA_NEW(&scene->env->scratch, uint64_t, words);
    const rw_slots *near = rw_world_near(world, centre, radius_m);
    RW_EACH (slot, *near)
        choose(chosen, *slot);
    RW_EACH (entity, *global)
        choose(chosen, (*entity)->slot);
    RW_EACH (entity, *owned)
        choose(chosen, (*entity)->slot);
    RW_EACH (seen, *before) {
        const rw_entity *entity = world->slots.items[seen->slot];
        if (entity->id == seen->id &&
            rw_ground_distance_squared(entity->position, centre) <= keep_m * keep_m)
            choose(chosen, seen->slot);
    }
    view->count = 0;
    for (uint32_t word = 0; word < words; word++) {
        for (uint64_t bits = chosen[word]; bits; bits &= bits - 1) {
            uint32_t slot = word * 64 + (uint32_t)__builtin_ctzll(bits);
            RW_PUSH(*view, (rw_seen){world->slots.items[slot]->id, slot});
        }
    }
}
