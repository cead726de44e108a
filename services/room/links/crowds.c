#include "links/crowds.h"

#include "base/assert.h"
#include "base/memory.h"
#include "links/scene.h"

#include <math.h>

enum {
    LEAF_MEMBERS = 8,
    BUILD_COST = 64, /* for each member, in entities that a plain search could look at instead */
};

/* What is true of every member under a node. A move only ever widens it. */
typedef struct {
    double west, east, north, south;
    uint32_t lowest_slot;
    rw_allegiance allegiance;
    bool mixed_teams, mixed_owners;
} bounds;

/* The members from `first` to before `end`. The children of node n are 2n and 2n + 1. */
typedef struct {
    size_t node, first, end;
} branch;

typedef struct {
    uint64_t tick, notes; /* it is of this tick, and built in this round of the world's notes */
    size_t notes_read, looked_at;
    size_t sorted; /* members that are in the tree; later ones have become active since */
    RW_VEC(rw_roster_entry) members;
    RW_VEC(bounds) nodes;
    rw_slots places; /* by slot, an index into `members` that may be stale */
} crowd;

struct rw_crowds {
    uint64_t notes; /* counts the times that the world began to note what stirs */
    crowd *by_tag[];
};

static branch left_of(branch b) {
    return (branch){2 * b.node, b.first, (b.first + b.end) / 2};
}

static branch right_of(branch b) {
    return (branch){2 * b.node + 1, (b.first + b.end) / 2, b.end};
}

static bool is_leaf(branch b) {
    return b.end - b.first <= LEAF_MEMBERS;
}

static void widen(bounds *box, const rw_entity *entity) {
    box->west = RW_MIN(box->west, entity->position.x);
    box->east = RW_MAX(box->east, entity->position.x);
    box->north = RW_MIN(box->north, entity->position.z);
    box->south = RW_MAX(box->south, entity->position.z);
    box->lowest_slot = RW_MIN(box->lowest_slot, entity->slot);
    box->mixed_teams |= entity->team != box->allegiance.team;
    box->mixed_owners |= entity->owner != box->allegiance.owner;
}

static double along(const rw_roster_entry *member, bool x) {
    return x ? member->entity->position.x : member->entity->position.z;
}

/* Hoare's selection: none before `middle` is then further along the axis than any from it on. */
static void split(rw_roster_entry *members, ptrdiff_t low, ptrdiff_t high, ptrdiff_t middle,
                  bool x) {
    while (low < high) {
        double pivot = along(&members[middle], x);
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (along(&members[i], x) < pivot)
                i++;
            while (along(&members[j], x) > pivot)
                j--;
            if (i > j)
                break;
            rw_roster_entry held = members[i];
            members[i++] = members[j];
            members[j--] = held;
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

static void sort_branch(crowd *c, branch b) {
    const rw_entity *first = c->members.items[b.first].entity;
    bounds box = {INFINITY,  -INFINITY,  INFINITY,
                  -INFINITY, UINT32_MAX, {first->team, first->owner}};
    for (size_t i = b.first; i < b.end; i++)
        widen(&box, c->members.items[i].entity);
    RW_RESERVE(c->nodes, b.node + 1);
    c->nodes.items[b.node] = box;
    if (is_leaf(b))
        return;
    split(c->members.items, (ptrdiff_t)b.first, (ptrdiff_t)b.end - 1, (ptrdiff_t)left_of(b).end,
          box.east - box.west > box.south - box.north);
    sort_branch(c, left_of(b));
    sort_branch(c, right_of(b));
}

static uint32_t *place_of(crowd *c, const rw_entity *entity) {
    while (c->places.count <= entity->slot)
        RW_PUSH(c->places, 0);
    return &c->places.items[entity->slot];
}

static void build(rw_scene *scene, crowd *c, uint32_t tag) {
    rw_world *world = &scene->world;
    if (!world->noting) {
        world->noting = true;
        world->stirred.count = 0;
        scene->crowds->notes++;
    }
    c->notes = scene->crowds->notes;
    c->notes_read = world->stirred.count;
    c->looked_at = c->members.count = 0;
    const rw_roster *roster = rw_roster_tagged(scene, tag);
    RW_EACH (member, roster->members)
        if (rw_roster_member(member))
            RW_PUSH(c->members, *member);
    c->sorted = c->members.count;
    if (c->sorted)
        sort_branch(c, (branch){1, 0, c->sorted});
    for (uint32_t i = 0; i < c->sorted; i++)
        *place_of(c, c->members.items[i].entity) = i;
}

static void follow(crowd *c, const rw_entity *entity) {
    uint32_t *place = place_of(c, entity);
    if (*place >= c->members.count || c->members.items[*place].id != entity->id) {
        *place = (uint32_t)c->members.count;
        RW_PUSH(c->members, (rw_roster_entry){entity, entity->id});
    }
    if (*place >= c->sorted)
        return;
    for (branch b = {1, 0, c->sorted};; b = *place < left_of(b).end ? left_of(b) : right_of(b)) {
        widen(&c->nodes.items[b.node], entity);
        if (is_leaf(b))
            return;
    }
}

static void catch_up(crowd *c, const rw_world *world, uint32_t tag) {
    for (; c->notes_read < world->stirred.count; c->notes_read++) {
        const rw_entity *entity = world->slots.items[world->stirred.items[c->notes_read]];
        if (entity->active && rw_prefab_has_tag(entity->prefab, tag))
            follow(c, entity);
    }
}

/* No member's distance rounds to less. */
static double squared_to(const bounds *box, rw_vec3 from) {
    rw_vec3 nearest = {RW_MAX(box->west, RW_MIN(from.x, box->east)), 0,
                       RW_MAX(box->north, RW_MIN(from.z, box->south))};
    return rw_ground_distance_squared(nearest, from);
}

static bool may_hold_better(const bounds *box, double squared, const rw_nearest *search) {
    if (squared > search->squared ||
        (squared == search->squared && search->best && search->best->slot < box->lowest_slot))
        return false;
    bool alike =
        !box->mixed_teams && (!box->mixed_owners || (box->allegiance.team && search->self->team));
    return !alike || search->may_want(search, box->allegiance);
}

static void look_at(const crowd *c, size_t first, size_t end, rw_nearest *search) {
    for (size_t i = first; i < end; i++)
        if (rw_roster_member(&c->members.items[i]))
            rw_nearest_consider(search, c->members.items[i].entity);
}

static void search_branch(const crowd *c, branch b, rw_nearest *search) {
    if (is_leaf(b)) {
        look_at(c, b.first, b.end, search);
        return;
    }
    const branch halves[] = {left_of(b), right_of(b)};
    const bounds *boxes = &c->nodes.items[halves[0].node];
    const double squared[] = {squared_to(&boxes[0], search->self->position),
                              squared_to(&boxes[1], search->self->position)};
    size_t nearer = squared[0] == squared[1] ? boxes[1].lowest_slot < boxes[0].lowest_slot
                                             : squared[1] < squared[0];
    for (size_t i = 0; i < 2; i++)
        if (may_hold_better(&boxes[nearer ^ i], squared[nearer ^ i], search))
            search_branch(c, halves[nearer ^ i], search);
}

static crowd *crowd_of(rw_scene *scene, uint32_t tag) {
    rw_crowds **crowds = &scene->crowds;
    if (!*crowds)
        *crowds = rw_alloc(1, sizeof **crowds + scene->pack->tags.count * sizeof(crowd *));
    if (!(*crowds)->by_tag[tag])
        (*crowds)->by_tag[tag] = RW_NEW(crowd);
    crowd *c = (*crowds)->by_tag[tag];
    if (c->tick != scene->tick) {
        c->tick = scene->tick;
        c->notes = c->looked_at = 0;
    }
    return c;
}

bool rw_crowds_search(rw_scene *scene, uint32_t tag, size_t members, rw_nearest *search) {
    crowd *c = crowd_of(scene, tag);
    if (c->looked_at > BUILD_COST * members)
        build(scene, c, tag);
    if (!scene->world.noting || c->notes != scene->crowds->notes)
        return false;
    catch_up(c, &scene->world, tag);
    if (c->sorted)
        search_branch(c, (branch){1, 0, c->sorted}, search);
    look_at(c, c->sorted, c->members.count, search);
    c->looked_at += c->members.count - c->sorted;
    return true;
}

void rw_crowds_charge(rw_scene *scene, uint32_t tag, size_t looked_at) {
    crowd_of(scene, tag)->looked_at += looked_at;
}

void rw_crowds_free(rw_scene *scene) {
    for (size_t tag = 0; scene->crowds && tag < scene->pack->tags.count; tag++) {
        crowd *c = scene->crowds->by_tag[tag];
        if (!c)
            continue;
        RW_FREE(c->members);
        RW_FREE(c->nodes);
        RW_FREE(c->places);
        free(c);
    }
    free(scene->crowds);
}
