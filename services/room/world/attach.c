/* Entities that carry others. Each parent keeps a list of its children, so that releasing one
 * costs nothing unless it has some. */
#include "world/world.h"

#include "base/assert.h"
#include "world/slots.h"

/* Lists hold slot + 1, and end with 0. */
static rw_entity *listed(const rw_world *world, uint32_t link) {
    return link ? world->slots.items[link - 1] : NULL;
}

static uint32_t levels_below(const rw_world *world, const rw_entity *entity) {
    uint32_t levels = 0;
    for (const rw_entity *child = listed(world, entity->first_child); child;
         child = listed(world, child->next_sibling)) {
        uint32_t through_child = levels_below(world, child) + 1;
        levels = RW_MAX(levels, through_child);
    }
    return levels;
}

static bool can_carry(const rw_world *world, const rw_entity *parent, const rw_entity *child) {
    uint32_t depth = levels_below(world, child);
    for (const rw_entity *above = parent; above; depth++) {
        if (above == child)
            return false;
        above = above->parent ? rw_world_find(world, above->parent) : NULL;
    }
    return depth <= RW_ATTACH_DEPTH_MAX;
}

bool rw_world_link(rw_world *world, const rw_entity *child, const rw_entity *parent,
                   rw_vec3 offset) {
    if (!can_carry(world, parent, child))
        return false;
    rw_world_detach(world, child);
    rw_entity *carried = world->slots.items[child->slot];
    carried->parent = parent->id;
    carried->offset = rw_world_within_edge(offset);
    carried->next_sibling = parent->first_child;
    if (parent->first_child)
        listed(world, parent->first_child)->previous_sibling = child->slot + 1;
    world->slots.items[parent->slot]->first_child = child->slot + 1;
    world->attached++;
    world->dirty = true;
    return true;
}

/* Puts the child, and all that it carries, in place. */
static void carry(rw_world *world, const rw_entity *parent, const rw_entity *child) {
    rw_heading ahead = rw_world_heading(world, parent);
    rw_vec3 at = parent->position;
    at.x += child->offset.x * ahead.cosine - child->offset.z * ahead.sine;
    at.y += child->offset.y;
    at.z += child->offset.x * ahead.sine + child->offset.z * ahead.cosine;
    rw_world_move(world, child, at);
    rw_world_turn(world, child, parent->yaw, child->pitch);
    for (const rw_entity *below = listed(world, child->first_child); below;
         below = listed(world, below->next_sibling))
        carry(world, child, below);
}

bool rw_world_attach(rw_world *world, const rw_entity *child, const rw_entity *parent,
                     rw_vec3 offset) {
    if (!rw_world_link(world, child, parent, offset))
        return false;
    carry(world, parent, child);
    return true;
}

void rw_world_detach(rw_world *world, const rw_entity *child) {
    if (!child->parent)
        return;
    if (child->next_sibling)
        listed(world, child->next_sibling)->previous_sibling = child->previous_sibling;
    if (child->previous_sibling)
        listed(world, child->previous_sibling)->next_sibling = child->next_sibling;
    else
        world->slots.items[rw_world_find(world, child->parent)->slot]->first_child =
            child->next_sibling;
    rw_entity *dropped = world->slots.items[child->slot];
    dropped->parent = 0;
    dropped->offset = (rw_vec3){0};
    dropped->next_sibling = dropped->previous_sibling = 0;
    world->attached--;
    world->dirty = true;
}

void rw_world_unlink(rw_world *world, const rw_entity *entity) {
    rw_world_detach(world, entity);
    while (entity->first_child)
        rw_world_detach(world, listed(world, entity->first_child));
}

void rw_world_follow(rw_world *world) {
    if (!world->attached)
        return;
    RW_EACH (slot, world->slots) {
        if ((*slot)->parent)
            continue;
        for (const rw_entity *child = listed(world, (*slot)->first_child); child;
             child = listed(world, child->next_sibling))
            carry(world, *slot, child);
    }
}
