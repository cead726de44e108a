#include "pack/behaviours_rules.h"

#include <math.h>

static void check_hover(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                        rw_behaviour_def *def) {
    if (fabs(def->hover.height) + fabs(def->hover.bank) > RW_WORLD_EDGE_M)
        rw_problem_at(loader->problems, map->key, "height and bank reach beyond the world's edge");
}

/* An end that is left out is the property's own. */
static bool take_cycle_end(rw_loader *loader, const rw_yaml *map, const char *key, double own,
                           int64_t *end) {
    if (rw_yaml_get(map, key))
        return true;
    if (isfinite(own))
        *end = (int64_t)own;
    else
        rw_problem_at(loader->problems, map->key, "cycle needs a %s, here or on its property", key);
    return isfinite(own);
}

static void check_cycle(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                        rw_behaviour_def *def) {
    rw_cycle_def *cycle = &def->cycle;
    const rw_property_def *property = &prefab->properties.items[cycle->property];
    if (property->type == RW_TYPE_NONE ||
        !take_cycle_end(loader, map, "min", property->min, &cycle->min) ||
        !take_cycle_end(loader, map, "max", property->max, &cycle->max))
        return;
    if (cycle->min >= cycle->max)
        rw_problem_at(loader->problems, map->key, "a cycle's min must be below its max");
    else if ((double)cycle->min < property->min || (double)cycle->max > property->max)
        rw_problem_at(loader->problems, map->key, "the cycle leaves the range of property \"%s\"",
                      property->name);
    else if (cycle->step == 0 || llabs(cycle->step) > cycle->max - cycle->min)
        rw_problem_at(loader->problems, rw_yaml_get(map, "step"),
                      "step must not be 0, nor larger than max - min");
}

static void check_path(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                       rw_behaviour_def *def) {
    if (def->path.loop && def->path.points.count < 2)
        rw_problem_at(loader->problems, rw_yaml_get(map, "loop"),
                      "a path needs at least 2 points to loop");
}

static void check_health(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                         rw_behaviour_def *def) {
    const rw_property_def *hp = &prefab->properties.items[def->health.property];
    const rw_yaml *node = rw_yaml_get(map, "property");
    if (hp->type == RW_TYPE_NONE)
        return;
    if (hp->type != RW_TYPE_INT && hp->type != RW_TYPE_FLOAT)
        rw_problem_at(loader->problems, node,
                      "property \"%s\" has type %s, but health needs an int or a float", hp->name,
                      rw_type_names[hp->type]);
    else if (hp->min > 0)
        rw_problem_at(loader->problems, node,
                      "property \"%s\" has a min above 0, so \"%s\" could never die", hp->name,
                      prefab->name);
    else if (rw_value_number(hp->initial) <= 0)
        rw_problem_at(loader->problems, node,
                      "property \"%s\" needs an `initial` above 0, or \"%s\" starts dead", hp->name,
                      prefab->name);
}

static void check_target(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                         rw_behaviour_def *def) {
    const rw_yaml *range = rw_yaml_get(map, "else_range");
    if (range && def->target.else_tag == RW_NO_INDEX)
        rw_problem_at(loader->problems, range->key, "else_range needs `else`, the tag it is for");
}

static void check_sides(rw_loader *loader, const rw_yaml *node, rw_vec3 sides) {
    if (sides.x < 0 || sides.y < 0 || sides.z < 0)
        rw_problem_at(loader->problems, node, "no part of `%s` may be below 0", node->key->text);
}

static void check_spawner(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                          rw_behaviour_def *def) {
    check_sides(loader, rw_yaml_get(map, "spread"), def->spawner.spread);
}

static void finish_shape(rw_loader *loader, const rw_yaml *map, rw_shape *shape) {
    const rw_yaml *box = rw_yaml_get(map, "box");
    if (!box == !rw_yaml_get(map, "radius"))
        rw_problem_at(loader->problems, map->key, "a %s needs either a radius or a box",
                      map->key->text);
    rw_vec3 sides = shape->half;
    check_sides(loader, box, sides);
    shape->box = box != NULL;
    shape->half = box ? (rw_vec3){sides.x / 2, sides.y > 0 ? sides.y / 2 : INFINITY, sides.z / 2}
                      : (rw_vec3){shape->radius, shape->radius, shape->radius};
}

static void check_collider(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                           rw_behaviour_def *def) {
    finish_shape(loader, map, &def->collider.shape);
}

static void check_zone(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                       rw_behaviour_def *def) {
    finish_shape(loader, map, &def->zone.shape);
}

void rw_check_behaviour(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                        rw_behaviour_def *def) {
    static __typeof__(&rw_check_behaviour) const checks[RW_BEHAVIOUR_COUNT] = {
        [RW_BEHAVIOUR_HOVER] = check_hover,       [RW_BEHAVIOUR_CYCLE] = check_cycle,
        [RW_BEHAVIOUR_PATH] = check_path,         [RW_BEHAVIOUR_HEALTH] = check_health,
        [RW_BEHAVIOUR_TARGET] = check_target,     [RW_BEHAVIOUR_SPAWNER] = check_spawner,
        [RW_BEHAVIOUR_COLLIDER] = check_collider, [RW_BEHAVIOUR_ZONE] = check_zone,
    };
    if (checks[def->kind])
        checks[def->kind](loader, map, prefab, def);
}

static void check_turret_aim(rw_loader *loader, const rw_yaml *turret, bool has_target) {
    if (!turret || turret->kind != RW_YAML_MAP || rw_yaml_get(turret, "tag"))
        return;
    const rw_yaml *side = rw_yaml_get(turret, "side");
    if (!has_target)
        rw_problem_at(loader->problems, turret->key,
                      "a turret needs `tag`, or the behaviour `target` to pick for it");
    else if (side)
        rw_problem_at(loader->problems, side->key,
                      "without `tag` the turret fires at what `target` picks; put `side` there");
}

void rw_check_behaviours(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab) {
    const rw_yaml *hover = rw_yaml_get(map, "hover"), *homing = rw_yaml_get(map, "homing");
    const rw_yaml *projectile = rw_yaml_get(map, "projectile");
    const rw_yaml *speed = rw_yaml_get(projectile, "speed");
    const rw_yaml *stop = rw_yaml_get(homing, "stop_within");
    if (hover && rw_yaml_get(map, "ground"))
        rw_problem_at(loader->problems, hover->key,
                      "ground and hover both set the height; keep one");
    if (speed && homing)
        rw_problem_at(loader->problems, speed->key,
                      "homing moves this projectile, so give the speed there alone");
    if (stop && projectile)
        rw_problem_at(loader->problems, stop->key,
                      "a projectile that stops short would never hit; use its `radius` instead");
    check_turret_aim(loader, rw_yaml_get(map, "turret"), prefab->traits.target != NULL);
}

static void link_copies(rw_loader *loader, const rw_yaml *list, const rw_prefab *maker,
                        uint32_t made_index, rw_copies copies) {
    for (size_t i = 0; made_index != RW_NO_INDEX && i < copies.count; i++) {
        if (copies.items[i].from == RW_NO_INDEX)
            continue;
        const rw_prefab *made = &loader->pack->prefabs.items[made_index];
        const rw_property_def *from = &maker->properties.items[copies.items[i].from];
        uint32_t to = copies.items[i].to = RW_INDEX_OF(made->properties, from->name);
        rw_type type = to == RW_NO_INDEX ? RW_TYPE_NONE : made->properties.items[to].type;
        if (to == RW_NO_INDEX)
            rw_problem_at(loader->problems, &list->items[i],
                          "\"%s\" has no property \"%s\" to copy to", made->name, from->name);
        else if (type && from->type && !rw_type_converts(from->type, type))
            rw_problem_at(loader->problems, &list->items[i],
                          "property \"%s\" has type %s here, but %s in \"%s\"", from->name,
                          rw_type_names[from->type], rw_type_names[type], made->name);
    }
}

static void check_credit(rw_loader *loader, const rw_yaml *node, const char *name) {
    bool found = false;
    RW_EACH (prefab, loader->pack->prefabs) {
        uint32_t index = RW_INDEX_OF(prefab->properties, name);
        rw_type type = index == RW_NO_INDEX ? RW_TYPE_NONE : prefab->properties.items[index].type;
        found |= index != RW_NO_INDEX;
        if (type != RW_TYPE_NONE && type != RW_TYPE_INT && type != RW_TYPE_FLOAT)
            rw_problem_at(loader->problems, node,
                          "property \"%s\" of \"%s\" has type %s, which cannot count kills", name,
                          prefab->name, rw_type_names[type]);
    }
    if (!found)
        rw_problem_at(loader->problems, node, "no prefab has a property \"%s\" to credit", name);
}

void rw_link_behaviours(rw_loader *loader, const rw_yaml *prefabs) {
    RW_EACH (prefab, loader->pack->prefabs) {
        const rw_yaml *written = rw_yaml_get(&prefabs->items[prefab->index], "behaviours");
        RW_EACH (def, prefab->behaviours) {
            const rw_yaml *map = rw_yaml_get(written, def->name);
            const rw_yaml *copy = rw_yaml_get(map, "copy");
            if (def->kind == RW_BEHAVIOUR_TURRET)
                link_copies(loader, copy, prefab, def->turret.prefab, def->turret.copies);
            else if (def->kind == RW_BEHAVIOUR_SPAWNER)
                link_copies(loader, copy, prefab, def->spawner.prefab, def->spawner.copies);
            else if (def->kind == RW_BEHAVIOUR_HEALTH && def->health.credit)
                check_credit(loader, rw_yaml_get(map, "credit"), def->health.credit);
        }
    }
}

void rw_check_player_behaviours(rw_loader *loader, const rw_yaml *node, const rw_prefab *prefab) {
    const char *fault = NULL;
    if (rw_prefab_behaviour(prefab, RW_BEHAVIOUR_LIFETIME))
        fault = "has a lifetime";
    else if (prefab->traits.projectile)
        fault = "is a projectile";
    else if (prefab->traits.health && prefab->traits.health->release)
        fault = "has health without `release: false`";
    if (fault)
        rw_problem_at(loader->problems, node,
                      "\"%s\" %s, but a player's entity lasts as long as the seat", prefab->name,
                      fault);
}
