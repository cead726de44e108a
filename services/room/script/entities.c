/* The fields of entities, and room.spawn, which sets them.
 *
 * One that is retiring is no longer `alive`, but works until it is released. So `hit`, `died` and
 * `release` can still use it. */
#include "script/binding.h"

#include "behave/behave.h"

typedef enum {
    /* room.spawn takes those before FIELD_TARGET. */
    FIELD_POSITION,
    FIELD_YAW,
    FIELD_PITCH,
    FIELD_OWNER,
    FIELD_TEAM,
    FIELD_TARGET,
    /* The rest are read-only. */
    FIELD_ID,
    FIELD_PREFAB,
    FIELD_NAME,
    FIELD_ALIVE,
    FIELD_ACTIVE,
    FIELD_PARENT,
    FIELD_COUNT,
} field;

const char *const rw_bind_entity_fields[FIELD_COUNT + 1] = {
    "position", "yaw",    "pitch", "owner", "team",   "target",
    "id",       "prefab", "name",  "alive", "active", "parent",
};

/* Its address is the registry's key for the table of fields and methods by name. */
static const char members_key;

/* The index of the property that the key names, or RW_NO_INDEX. */
static uint32_t property_of(lua_State *L, const rw_prefab *prefab, int key) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, rw_scripting_of(L)->prefabs[prefab->index].properties);
    lua_pushvalue(L, key);
    uint32_t index = lua_rawget(L, -2) == LUA_TNIL ? RW_NO_INDEX : (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return index;
}

/* Pushes a field's number, a method, or nil. Returns the field, or FIELD_COUNT. */
static field push_member(lua_State *L, int key) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &members_key);
    lua_pushvalue(L, key);
    bool is_field = lua_rawget(L, -2) == LUA_TNUMBER;
    lua_remove(L, -2);
    return is_field ? (field)lua_tointeger(L, -1) : FIELD_COUNT;
}

static _Noreturn void fail_unknown(lua_State *L, const rw_prefab *prefab, int key) {
    if (lua_type(L, key) != LUA_TSTRING)
        rw_bind_mismatch(L, key, "the name of a field", "a string");
    size_t methods = 0, count = 0;
    while (rw_bind_methods[methods].name)
        methods++;
    const char **names =
        lua_newuserdatauv(L, (prefab->properties.count + FIELD_COUNT + methods) * sizeof *names, 0);
    RW_EACH (property, prefab->properties)
        names[count++] = property->name;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        names[count++] = rw_bind_entity_fields[i];
    for (size_t i = 0; i < methods; i++)
        names[count++] = rw_bind_methods[i].name;
    rw_lua_fail(L, "%s: %s", prefab->name,
                rw_lua_push_unknown(L, "field", lua_tostring(L, key), names, count, sizeof *names));
}

static void push_field(lua_State *L, const rw_entity *entity, field which) {
    const rw_scene *scene = rw_scene_of(L);
    const rw_entity *target = NULL;
    switch (which) {
    case FIELD_POSITION:
        rw_lua_push_vector(L, entity->position);
        break;
    case FIELD_YAW:
    case FIELD_PITCH:
        lua_pushnumber(L, which == FIELD_YAW ? entity->yaw : entity->pitch);
        break;
    case FIELD_OWNER:
        rw_bind_push_player(L, entity->owner);
        break;
    case FIELD_TEAM:
        rw_bind_push_team(L, entity->team);
        break;
    case FIELD_TARGET:
        target = rw_behave_target(scene, entity);
        rw_bind_push_entity(L, target ? target->id : 0);
        break;
    case FIELD_PREFAB:
        lua_pushstring(L, entity->prefab->name);
        break;
    case FIELD_NAME:
        lua_pushstring(L,
                       entity->object ? scene->kind->objects.items[entity->object - 1].name : NULL);
        break;
    case FIELD_ACTIVE:
        lua_pushboolean(L, entity->active);
        break;
    default:
        rw_bind_push_entity(L, entity->parent);
    }
}

static int index_handle(lua_State *L) {
    uint64_t id = rw_lua_handle(L, 1);
    if (id < RW_LUA_FIRST_ENTITY)
        return rw_bind_index_player(L);
    const rw_entity *entity = rw_world_find(&rw_scene_of(L)->world, id);
    uint32_t property = entity ? property_of(L, entity->prefab, 2) : RW_NO_INDEX;
    if (property != RW_NO_INDEX) {
        rw_bind_push_value(L, entity->values[property]);
        return 1;
    }
    field which = push_member(L, 2);
    if (entity && lua_isnil(L, -1))
        fail_unknown(L, entity->prefab, 2);
    if (which == FIELD_ID)
        lua_pushinteger(L, (lua_Integer)id);
    else if (which == FIELD_ALIVE)
        lua_pushboolean(L, entity && !entity->retiring);
    else if (which != FIELD_COUNT && entity)
        push_field(L, entity, which);
    else if (which != FIELD_COUNT)
        lua_pushnil(L);
    return 1;
}

/* A write that has been checked, and can no longer fail. */
typedef struct {
    uint32_t property; /* or RW_NO_INDEX, and then it is to the field */
    field field;
    rw_value value;
} change;

static rw_value read_field(lua_State *L, field which, int index) {
    const char *name = rw_bind_entity_fields[which];
    switch (which) {
    case FIELD_POSITION:
        return RW_VEC3_VALUE(rw_bind_vector(L, index, name));
    case FIELD_OWNER:
        return RW_INT_VALUE(rw_bind_player(L, index, name));
    case FIELD_TEAM:
        return RW_INT_VALUE(rw_bind_team(L, index));
    case FIELD_TARGET:
        return RW_ENTITY_VALUE(rw_bind_optional_id(L, index, name));
    default:
        return RW_FLOAT_VALUE(rw_bind_number(L, index, name));
    }
}

/* The value is just above its key. Fields from `end` on are refused. */
static change read_change(lua_State *L, const rw_prefab *prefab, int key, field end) {
    change c = {property_of(L, prefab, key), FIELD_COUNT};
    if (c.property != RW_NO_INDEX) {
        const rw_property_def *def = &prefab->properties.items[c.property];
        c.value = rw_bind_value(L, key + 1, def->type, def->name);
        return c;
    }
    c.field = push_member(L, key);
    if (lua_isnil(L, -1))
        fail_unknown(L, prefab, key);
    if (c.field >= end)
        rw_lua_fail(L, "%s cannot be set%s", lua_tostring(L, key),
                    c.field == FIELD_TARGET ? " until the entity has been spawned" : "");
    lua_pop(L, 1);
    c.value = read_field(L, c.field, key + 1);
    return c;
}

static void apply(rw_world *world, const rw_entity *entity, const change *c) {
    if (c->property != RW_NO_INDEX)
        rw_world_set(world, entity, c->property, c->value);
    else if (c->field == FIELD_POSITION)
        rw_world_move(world, entity, c->value.vec3);
    else if (c->field == FIELD_YAW)
        rw_world_turn(world, entity, c->value.number, entity->pitch);
    else if (c->field == FIELD_PITCH)
        rw_world_turn(world, entity, entity->yaw, c->value.number);
    else if (c->field == FIELD_OWNER)
        rw_world_assign(world, entity, (uint32_t)c->value.integer, entity->team);
    else
        rw_world_assign(world, entity, entity->owner, (uint32_t)c->value.integer);
}

static int write_handle(lua_State *L) {
    uint64_t id = rw_lua_handle(L, 1);
    if (id < RW_LUA_FIRST_ENTITY)
        rw_lua_fail(L, "a player's fields cannot be set; keep state in a property of an entity");
    const rw_entity *entity = rw_world_find(&rw_scene_of(L)->world, id);
    if (!entity)
        return 0;
    change c = read_change(L, entity->prefab, 2, FIELD_ID);
    if (c.property != RW_NO_INDEX &&
        !rw_world_has_room(&rw_scene_of(L)->world, rw_entity_growth(entity, c.property, c.value)))
        rw_lua_fail(L, RW_WORLD_FULL);
    rw_scene *scene = rw_scene_to_change(L, RW_COST_LOOK);
    if (c.field != FIELD_TARGET)
        apply(&scene->world, entity, &c);
    else if (!rw_behave_set_target(scene, entity, rw_world_find(&scene->world, c.value.entity)))
        rw_lua_fail(L, "%s has no behaviour that takes a target", entity->prefab->name);
    return 0;
}

static int describe_handle(lua_State *L) {
    uint64_t handle = rw_lua_handle(L, 1);
    const char *what = "player";
    if (handle >= RW_LUA_FIRST_ENTITY) {
        const rw_entity *entity = rw_world_find(&rw_scene_of(L)->world, handle);
        what = entity ? entity->prefab->name : "released";
    }
    lua_pushfstring(L, "%s %I", what, (lua_Integer)handle);
    return 1;
}

void rw_bind_open_handles(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__index", index_handle},
        {"__newindex", write_handle},
        {"__tostring", describe_handle},
        {0},
    };
    lua_newtable(L);
    luaL_setfuncs(L, rw_bind_methods, 0);
    for (lua_Integer i = 0; i < FIELD_COUNT; i++) {
        lua_pushinteger(L, i);
        lua_setfield(L, -2, rw_bind_entity_fields[i]);
    }
    lua_rawsetp(L, LUA_REGISTRYINDEX, &members_key);
    /* All light userdata share one metatable. */
    rw_bind_push_handle(L, 1);
    lua_newtable(L);
    luaL_setfuncs(L, metamethods, 0);
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}

int rw_lua_room_spawn(lua_State *L) {
    const rw_pack *pack = rw_scene_of(L)->pack;
    const rw_prefab *prefab = &pack->prefabs.items[RW_BIND_CHOICE(L, 1, "prefab", pack->prefabs)];
    change changes[RW_PROPERTIES_MAX + FIELD_TARGET];
    size_t count = 0;
    uint32_t owner = 0;
    lua_settop(L, 2);
    if (rw_bind_table(L, 2, "the fields"))
        for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1)) {
            change c = read_change(L, prefab, 3, FIELD_TARGET);
            if (c.field == FIELD_OWNER)
                owner = (uint32_t)c.value.integer;
            else
                changes[count++] = c;
        }
    rw_lua_charge(L, RW_COST_CHANGE + prefab->properties.count);
    rw_scripting *s = rw_scripting_of(L);
    rw_world *world = &s->scene->world;
    const rw_entity *entity = rw_pools_acquire(s->scene, prefab, owner, 0);
    rw_bind_push_handle(L, entity ? entity->id : 0);
    /* A refusal is no change, so the hook may still reject. */
    if (!entity)
        return 1;
    s->changed = true;
    const rw_player *player = owner ? rw_players_seated(s->players, owner) : NULL;
    rw_world_assign(world, entity, owner, player ? player->seat.team : 0);
    for (size_t i = 0; i < count; i++)
        apply(world, entity, &changes[i]);
    rw_pools_activate(s->scene, entity);
    return 1;
}
