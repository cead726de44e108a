/* The methods of entities. Each returns nil, and does nothing, for one that has been released. */
#include "script/binding.h"

#include "behave/behave.h"

#include <math.h>

static const rw_entity *entity_at(lua_State *L, int index, const char *what) {
    return rw_world_find(&rw_scene_of(L)->world, rw_bind_id(L, index, what));
}

static const rw_entity *self_of(lua_State *L) {
    if (rw_lua_handle(L, 1) < RW_LUA_FIRST_ENTITY)
        rw_lua_fail(L, "a method is called with a colon, as in entity:release()");
    return entity_at(L, 1, "self");
}

static int give_nil(lua_State *L) {
    lua_pushnil(L);
    return 1;
}

static bool has_seat(const rw_players *players, const rw_entity *entity) {
    const rw_placement *placement = players->scene->kind->player;
    if (!placement || placement->prefab != entity->prefab)
        return false;
    RW_EACH (player, players->seated)
        if ((*player)->seat.entity == entity->id)
            return true;
    return false;
}

static int release(lua_State *L) {
    const rw_entity *self = self_of(L);
    if (self && has_seat(rw_scripting_of(L)->players, self))
        rw_lua_fail(L, "a player's entity goes only with their seat; see room.kick");
    if (self && !self->retiring)
        rw_news_retire(rw_scene_to_change(L, RW_COST_ITEM), self);
    return give_nil(L);
}

static int is(lua_State *L) {
    const rw_entity *self = self_of(L);
    uint32_t tag = RW_BIND_CHOICE(L, 2, "tag", rw_scene_of(L)->pack->tags);
    if (!self)
        return give_nil(L);
    lua_pushboolean(L, rw_prefab_has_tag(self->prefab, tag));
    return 1;
}

static int emit(lua_State *L) {
    const rw_entity *self = self_of(L);
    if (!self)
        return give_nil(L);
    uint32_t index = RW_BIND_CHOICE(L, 2, "output", self->prefab->outputs);
    const rw_output_def *output = &self->prefab->outputs.items[index];
    rw_value value = rw_bind_value(L, 3, output->type, output->name);
    uint64_t instigator = rw_bind_optional_id(L, 4, "the instigator");
    rw_wiring_emit(rw_scene_to_change(L, RW_COST_CHANGE), self, index, value, instigator);
    return give_nil(L);
}

static int attach(lua_State *L) {
    const rw_entity *self = self_of(L), *parent = entity_at(L, 2, "the parent");
    rw_vec3 offset = lua_isnoneornil(L, 3) ? (rw_vec3){0} : rw_bind_vector(L, 3, "the offset");
    if (!self || !parent)
        return give_nil(L);
    rw_world *world = &rw_scene_of(L)->world;
    /* All that it carries moves with it. */
    rw_scene_to_change(L, RW_COST_CHANGE + (self->first_child ? world->attached : 0));
    if (!rw_world_attach(world, self, parent, offset))
        rw_lua_fail(L, "an entity cannot carry itself, or have more than %d ancestors",
                    RW_ATTACH_DEPTH_MAX);
    return give_nil(L);
}

static int detach(lua_State *L) {
    const rw_entity *self = self_of(L);
    if (self && self->parent)
        rw_world_detach(&rw_scene_to_change(L, RW_COST_ITEM)->world, self);
    return give_nil(L);
}

static int change_health(lua_State *L, double sign, uint64_t source) {
    const rw_entity *self = self_of(L);
    double amount = rw_bind_number(L, 2, "the amount");
    if (amount < 0)
        rw_lua_fail(L, "the amount must not be negative");
    if (self &&
        !rw_behave_damage(rw_scene_to_change(L, RW_COST_CHANGE), self, sign * amount, source))
        rw_lua_fail(L, "%s has no `health` behaviour", self->prefab->name);
    return give_nil(L);
}

static int damage(lua_State *L) {
    return change_health(L, 1, rw_bind_optional_id(L, 3, "the source"));
}

static int heal(lua_State *L) {
    return change_health(L, -1, 0);
}

static int fire(lua_State *L) {
    rw_scripting *s = rw_scripting_of(L);
    const rw_pack *pack = s->scene->pack;
    const rw_entity *self = self_of(L);
    const rw_prefab *prefab = &pack->prefabs.items[RW_BIND_CHOICE(L, 2, "prefab", pack->prefabs)];
    bool at_entity = lua_islightuserdata(L, 3);
    const rw_entity *target = at_entity ? entity_at(L, 3, "the aim") : NULL;
    rw_vec3 direction =
        at_entity || lua_isnoneornil(L, 3) ? (rw_vec3){0} : rw_bind_vector(L, 3, "the aim");
    if (!self || (at_entity && !target))
        return give_nil(L);
    rw_lua_charge(L, RW_COST_CHANGE + prefab->properties.count);
    const rw_entity *shot = rw_behave_fire(s->scene, self, prefab, target, direction);
    s->changed |= shot != NULL;
    rw_bind_push_handle(L, shot ? shot->id : 0);
    return 1;
}

static int go_to(lua_State *L) {
    const rw_entity *self = self_of(L);
    bool given = !lua_isnoneornil(L, 2);
    rw_vec3 point = given ? rw_bind_vector(L, 2, "the position") : (rw_vec3){0};
    if (self && !rw_behave_go_to(rw_scene_to_change(L, RW_COST_ITEM), self, given ? &point : NULL))
        rw_lua_fail(L, "%s has no `chase` behaviour", self->prefab->name);
    return give_nil(L);
}

static int friendly(lua_State *L) {
    const rw_entity *self = self_of(L), *other = entity_at(L, 2, "the other");
    if (!self || !other)
        return give_nil(L);
    lua_pushboolean(L, rw_behave_friendly(self, other));
    return 1;
}

static int distance(lua_State *L) {
    const rw_entity *self = self_of(L);
    bool to_entity = lua_islightuserdata(L, 2);
    const rw_entity *other = to_entity ? entity_at(L, 2, "the other") : NULL;
    if (!self || (to_entity && !other))
        return give_nil(L);
    rw_vec3 to = other ? other->position : rw_bind_vector(L, 2, "the position");
    lua_pushnumber(L, sqrt(rw_ground_distance_squared(self->position, to)));
    return 1;
}

const luaL_Reg rw_bind_methods[] = {
    {"release", release},   {"is", is},
    {"emit", emit},         {"attach", attach},
    {"detach", detach},     {"damage", damage},
    {"heal", heal},         {"fire", fire},
    {"go_to", go_to},       {"friendly", friendly},
    {"distance", distance}, {0},
};
