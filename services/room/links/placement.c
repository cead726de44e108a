/* Entities that start as a pack's placement says. */
#include "links/pools.h"

#include "links/scene.h"

#include <math.h>

static double spread(rw_world *world, double centre, double reach) {
    return reach > 0 ? rw_world_random(world, centre - reach, centre + reach) : centre;
}

static rw_value draw(rw_world *world, const rw_setting *setting) {
    if (setting->high.type == RW_TYPE_NONE)
        return setting->value;
    double low = rw_value_number(setting->value);
    double high = rw_value_number(setting->high);
    if (setting->value.type == RW_TYPE_INT)
        return RW_FLOAT_VALUE(floor(rw_world_random(world, low, high + 1)));
    return RW_FLOAT_VALUE(rw_world_random(world, low, high));
}

const rw_entity *rw_pools_place(rw_scene *scene, const rw_placement *placement, uint32_t owner,
                                uint32_t object) {
    rw_world *world = &scene->world;
    const rw_entity *entity = rw_pools_acquire(scene, placement->prefab, owner, object);
    if (!entity)
        return NULL;
    rw_world_assign(world, entity, owner, placement->team);
    rw_vec3 at;
    at.x = spread(world, placement->at.x, placement->spread.x);
    at.y = spread(world, placement->at.y, placement->spread.y);
    at.z = spread(world, placement->at.z, placement->spread.z);
    rw_world_move(world, entity, at);
    rw_world_turn(world, entity, placement->random_yaw ? spread(world, 0, M_PI) : placement->yaw,
                  0);
    RW_EACH (setting, placement->settings)
        rw_world_set(world, entity, setting->property, draw(world, setting));
    rw_pools_activate(scene, entity);
    return entity;
}
