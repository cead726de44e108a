/* Searches for the nearest among thousands. */
#include "field.h"

#include "behave/behaviour.h"

/* An army is a square. Under a sanitizer no test has a cap to prove anything against. */
#ifdef __SANITIZE_ADDRESS__
#define SIDE 40
#else
#define SIDE 200
#endif

#define SOLDIER "  soldier: {behaviours: {target: {tag: soldier, every: 50ms}}}\n"

static const rw_entity *nearest_of_all(const rw_entity *self, rw_side side, double range_m) {
    const rw_entity *best = NULL;
    double least = range_m * range_m;
    RW_EACH (slot, rig_scene()->world.slots) {
        const rw_entity *other = *slot;
        if (!other->active || other == self || other->prefab != self->prefab || !rw_alive(other) ||
            !rw_on_side(self, other, side))
            continue;
        double squared = rw_ground_distance_squared(other->position, self->position);
        if (squared < least || (squared == least && !best)) {
            best = other;
            least = squared;
        }
    }
    return best;
}

static uint32_t draw(uint32_t below) {
    return (uint32_t)rw_world_random(&rig_scene()->world, 0, below);
}

/* On whole metres, so that many are equally near. */
static rw_vec3 place_for(uint32_t camp) {
    rw_vec3 at = {camp * 300.0 + draw(20)};
    at.z = draw(20);
    return at;
}

/* Two camps are teams, one belongs to a player, and one has several owners and no team. */
static void recruit(void) {
    uint32_t camp = draw(4);
    rw_vec3 at = place_for(camp);
    rw_world_assign(&rig_scene()->world, spawn("dummy", at.x, at.z), camp == 2 ? 1 : draw(3),
                    camp < 2 ? camp + 1 : 0);
}

static const rw_entity *anyone(void) {
    const rw_world *world = &rig_scene()->world;
    for (;;) {
        const rw_entity *entity = world->slots.items[draw((uint32_t)world->slots.count)];
        if (entity->active)
            return entity;
    }
}

static void stir(void) {
    rw_world *world = &rig_scene()->world;
    const rw_entity *entity = anyone();
    uint32_t what = draw(5), owner = draw(3);
    if (what == 0)
        rw_world_move(world, entity, place_for(draw(5)));
    else if (what == 1)
        rw_world_assign(world, entity, owner, draw(3));
    else if (what == 2)
        rw_pools_release(rig_scene(), entity);
    else if (what == 3)
        recruit();
    else
        set_property(entity, "hp", RW_INT_VALUE(draw(2)));
}

TEST(a_crowd_that_moves_and_changes_sides_gives_what_a_full_search_would) {
    static const rw_side sides[] = {RW_SIDE_ENEMIES, RW_SIDE_FRIENDS, RW_SIDE_ANY};
    field_start("", NULL);
    rw_scene *scene = rig_scene();
    uint32_t tag = RW_INDEX_OF(scene->pack->tags, "dummy");
    size_t through_trees = 0;
    for (int tick = 0; tick < 6; tick++) {
        while (scene->world.by_id.count < 300)
            recruit();
        for (int search = 0; search < 4000; search++) {
            /* The last tick stirs so much that the world gives up noting it. */
            for (uint32_t changes = tick == 5 ? 2 : draw(20) == 0; changes; changes--)
                stir();
            const rw_actor actor = {scene, &scene->world, anyone()};
            rw_side side = sides[draw(3)];
            double range_m = draw(2) ? INFINITY : (double)draw(400);
            if (rw_target_nearest(&actor, tag, side, range_m) !=
                nearest_of_all(actor.self, side, range_m))
                ck_abort_msg("search %d of tick %d differs", search, tick);
            through_trees += scene->world.noting;
        }
        rig_flush(1);
    }
    ck_assert_uint_gt(through_trees, 12000);
    rig_stop();
}

/* Reading every soldier for each of them would take many times a test's allowance of CPU. */
static void deploy(double spacing_m) {
    field_start(SOLDIER, NULL);
    const rw_entity *first = NULL, *last = NULL;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            double x = column * spacing_m, z = row * spacing_m;
            const rw_entity *red = field_put("soldier", RED, -x, z);
            last = field_put("soldier", BLUE, 1000 + x, z);
            first = first ? first : red;
        }
    }
    rig_flush(1);
    ck_assert(rw_behave_target(rig_scene(), first) == nearest_of_all(first, RW_SIDE_ENEMIES, 1e9));
    ck_assert(rw_behave_target(rig_scene(), last) == nearest_of_all(last, RW_SIDE_ENEMIES, 1e9));
    rig_stop();
}

TEST(two_distant_armies_of_40000_pick_their_targets) {
    deploy(2);
}

TEST(two_armies_that_each_stand_on_one_spot_pick_their_targets) {
    deploy(0);
}
