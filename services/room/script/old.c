/* What `migrate` is told of the room as it was. The checkpoint was written under the old pack, so
 * its layouts and properties are numbered as that pack's. */
#include "script/binding.h"

#include "pack/compatibility.h"

static const RwStore__World *old_world(lua_State *L) {
    const RwStore__World *world = lua_touserdata(L, lua_upvalueindex(1));
    rw_lua_charge(L, world->n_entities * RW_COST_LOOK);
    return world;
}

static const rw_pack *old_pack(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(2));
}

static void push_properties(lua_State *L, const RwStore__Entity *saved) {
    const rw_prefab *prefab = &old_pack(L)->prefabs.items[saved->layout];
    const RwClient__Value *stored[RW_PROPERTIES_MAX] = {0};
    for (size_t i = 0; i < saved->n_values; i++)
        stored[saved->properties[i]] = saved->values[i];
    rw_lua_charge(L, prefab->properties.count * RW_COST_LOOK);
    lua_newtable(L);
    for (size_t i = 0; i < prefab->properties.count; i++) {
        const rw_property_def *def = &prefab->properties.items[i];
        rw_value value = def->initial;
        if (rw_property_is_state(def))
            continue;
        if (stored[i])
            rw_value_from_wire(stored[i], &rw_scripting_of(L)->arena, &value);
        rw_bind_push_value(L, value);
        lua_setfield(L, -2, def->name);
    }
}

static void push_record(lua_State *L, const RwStore__Entity *saved) {
    lua_createtable(L, 0, 6);
    push_properties(L, saved);
    lua_setfield(L, -2, "properties");
    rw_lua_push_vector(L, (rw_vec3){saved->x, saved->y, saved->z});
    lua_setfield(L, -2, "position");
    lua_pushnumber(L, saved->yaw);
    lua_setfield(L, -2, "yaw");
    rw_bind_push_player(L, saved->owner);
    lua_setfield(L, -2, "owner");
    lua_pushstring(L, *saved->object ? saved->object : NULL);
    lua_setfield(L, -2, "name");
    rw_bind_push_entity(L, saved->id);
    lua_setfield(L, -2, "entity");
}

static int oldest_first(const void *left, const void *right) {
    const RwStore__Entity *a = *(RwStore__Entity *const *)left;
    const RwStore__Entity *b = *(RwStore__Entity *const *)right;
    return (a->id > b->id) - (a->id < b->id);
}

/* One hook serves for every earlier version, so a name that this one lacks is no error. */
static int entities(lua_State *L) {
    uint32_t prefab = RW_INDEX_OF(old_pack(L)->prefabs, rw_bind_text(L, 1, "the prefab"));
    const RwStore__World *world = old_world(L);
    const RwStore__Entity **found = lua_newuserdatauv(L, world->n_entities * sizeof(void *), 0);
    size_t count = 0;
    for (size_t i = 0; i < world->n_entities; i++)
        if (world->entities[i]->layout == prefab)
            found[count++] = world->entities[i];
    rw_vec_sort(found, count, sizeof(void *), oldest_first);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_record(L, found[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int object(lua_State *L) {
    const char *name = rw_bind_text(L, 1, "the object's name");
    const RwStore__World *world = old_world(L);
    lua_pushnil(L);
    for (size_t i = 0; *name && i < world->n_entities && lua_isnil(L, -1); i++)
        if (strcmp(world->entities[i]->object, name) == 0)
            push_record(L, world->entities[i]);
    return 1;
}

void rw_bind_push_old(lua_State *L, const RwStore__Checkpoint *checkpoint, const rw_pack *pack) {
    lua_createtable(L, 0, 3);
    lua_pushinteger(L, pack->version);
    lua_setfield(L, -2, "version");
    lua_pushlightuserdata(L, checkpoint->world);
    lua_pushlightuserdata(L, (void *)pack);
    luaL_setfuncs(L, (luaL_Reg[]){{"entities", entities}, {"object", object}, {0}}, 2);
}
