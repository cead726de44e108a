/* The functions of `room` that look for entities. None finds one that is no longer alive. */
#include "script/binding.h"

#include "behave/behave.h"

#include <math.h>

enum {
    HEIGHT_INSTRUCTIONS = 150,
    RAY_INSTRUCTIONS = 200,
    OCTAVE_INSTRUCTIONS = 10, /* for each height of the terrain that is taken */
};

typedef struct {
    uint32_t tags[2]; /* RW_NO_INDEX is any */
    uint32_t team, owner;
    const rw_entity *enemy_of;
    bool hopeless; /* it names an entity that has been released */
} filter;

static uint32_t optional_tag(lua_State *L, int index) {
    if (lua_isnoneornil(L, index))
        return RW_NO_INDEX;
    return RW_BIND_CHOICE(L, index, "tag", rw_scene_of(L)->pack->tags);
}

static filter read_filter(lua_State *L, int index, uint32_t tag) {
    int at = RW_BIND_OPTIONS(L, index, "tag", "team", "owner", "enemy_of");
    filter f = {{tag, optional_tag(L, at)}};
    f.team = rw_bind_team(L, at + 1);
    f.owner = rw_bind_player(L, at + 2, "owner");
    uint64_t enemy_of = rw_bind_optional_id(L, at + 3, "enemy_of");
    f.enemy_of = rw_world_find(&rw_scene_of(L)->world, enemy_of);
    f.hopeless = enemy_of && !f.enemy_of;
    return f;
}

static bool passes(const filter *f, const rw_entity *entity) {
    if (!entity->id || entity->retiring || f->hopeless)
        return false;
    for (size_t i = 0; i < RW_COUNT_OF(f->tags); i++)
        if (f->tags[i] != RW_NO_INDEX && !rw_prefab_has_tag(entity->prefab, f->tags[i]))
            return false;
    return (!f->team || entity->team == f->team) && (!f->owner || entity->owner == f->owner) &&
           (!f->enemy_of || !rw_behave_friendly(f->enemy_of, entity));
}

static int nearest_then_oldest(const void *left, const void *right) {
    const rw_found *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static int give_found(lua_State *L) {
    rw_scripting *s = rw_scripting_of(L);
    rw_lua_charge(L, s->found.count * RW_COST_ITEM);
    RW_SORT(s->found, nearest_then_oldest);
    lua_createtable(L, (int)s->found.count, 0);
    for (size_t i = 0; i < s->found.count; i++) {
        rw_bind_push_handle(L, s->found.items[i].id);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static void find_tagged(lua_State *L) {
    rw_scripting *s = rw_scripting_of(L);
    filter f = read_filter(L, 2, RW_BIND_CHOICE(L, 1, "tag", s->scene->pack->tags));
    rw_lua_charge(L, s->scene->world.slots.count * RW_COST_LOOK);
    s->found.count = 0;
    RW_EACH (slot, s->scene->world.slots)
        if (passes(&f, *slot))
            RW_PUSH(s->found, (rw_found){0, (*slot)->id});
}

int rw_lua_room_find(lua_State *L) {
    find_tagged(L);
    return give_found(L);
}

int rw_lua_room_count(lua_State *L) {
    find_tagged(L);
    lua_pushinteger(L, (lua_Integer)rw_scripting_of(L)->found.count);
    return 1;
}

int rw_lua_room_near(lua_State *L) {
    rw_scripting *s = rw_scripting_of(L);
    rw_world *world = &s->scene->world;
    rw_vec3 centre = rw_bind_vector(L, 1, "the position");
    double radius_m = rw_bind_number(L, 2, "the radius");
    if (radius_m < 0)
        rw_lua_fail(L, "the radius must not be negative");
    filter f = read_filter(L, 3, RW_NO_INDEX);
    const rw_slots *near = rw_world_near(world, centre, radius_m);
    rw_lua_charge(L, RW_COST_ITEM + near->count * RW_COST_LOOK);
    s->found.count = 0;
    RW_EACH (slot, *near) {
        const rw_entity *entity = world->slots.items[*slot];
        if (passes(&f, entity))
            RW_PUSH(s->found,
                    (rw_found){rw_ground_distance_squared(entity->position, centre), entity->id});
    }
    return give_found(L);
}

int rw_lua_room_ray(lua_State *L) {
    rw_scene *scene = rw_scene_of(L);
    rw_ray ray = {rw_bind_vector(L, 1, "the start")};
    ray.to = rw_bind_vector(L, 2, "the end");
    int at = RW_BIND_OPTIONS(L, 3, "tag", "ignore");
    ray.tag = optional_tag(L, at);
    ray.ignore = rw_bind_optional_id(L, at + 1, "ignore");
    const rw_terrain *terrain = scene->pack->terrain;
    if (terrain)
        rw_lua_charge(L, rw_behave_ray_heights(terrain, &ray) * rw_terrain_octaves(terrain) *
                             OCTAVE_INSTRUCTIONS);
    rw_ray_hit hit;
    scene->world.near.count = 0;
    bool struck = rw_behave_ray(scene, &ray, &hit);
    rw_lua_charge(L, RAY_INSTRUCTIONS + scene->world.near.count * RW_COST_LOOK);
    lua_pushnil(L);
    if (!struck)
        return 1;
    lua_createtable(L, 0, 3);
    rw_bind_push_handle(L, hit.entity ? hit.entity->id : 0);
    lua_setfield(L, -2, "entity");
    rw_lua_push_vector(L, hit.point);
    lua_setfield(L, -2, "position");
    lua_pushnumber(L, hit.distance_m);
    lua_setfield(L, -2, "distance");
    return 1;
}

static double coordinate(lua_State *L, int index, const char *what) {
    return fmax(-RW_WORLD_EDGE_M, fmin(rw_bind_number(L, index, what), RW_WORLD_EDGE_M));
}

int rw_lua_room_height(lua_State *L) {
    const rw_terrain *terrain = rw_scene_of(L)->pack->terrain;
    double x = coordinate(L, 1, "x"), z = coordinate(L, 2, "z");
    if (terrain)
        rw_lua_charge(L, HEIGHT_INSTRUCTIONS + rw_terrain_octaves(terrain) * OCTAVE_INSTRUCTIONS);
    lua_pushnumber(L, terrain ? rw_terrain_height(terrain, x, z) : 0);
    return 1;
}

int rw_lua_room_object(lua_State *L) {
    const rw_scene *scene = rw_scene_of(L);
    const rw_placement *objects = scene->kind->objects.items;
    uint32_t index =
        rw_bind_choice(L, 1, "object", objects, scene->kind->schema->n_objects, sizeof *objects);
    rw_bind_push_entity(L, scene->world.objects[index + 1]);
    return 1;
}

int rw_lua_room_entity(lua_State *L) {
    /* JSON has ids as text, and lua_tointeger reads that too. */
    if (!lua_isstring(L, 1))
        rw_bind_mismatch(L, 1, "the id", "an integer or a string");
    rw_bind_push_entity(L, (uint64_t)lua_tointeger(L, 1));
    return 1;
}
