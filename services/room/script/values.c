/* Between the room's values and Lua's. */
#include "script/binding.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    TEXT_BYTES_PER_INSTRUCTION = 4
};

void rw_bind_push_handle(lua_State *L, uint64_t handle) {
    if (handle)
        lua_pushlightuserdata(L, (void *)(uintptr_t)handle); // NOLINT(performance-no-int-to-ptr)
    else
        lua_pushnil(L);
}

void rw_bind_push_entity(lua_State *L, uint64_t id) {
    const rw_entity *entity = id ? rw_world_find(&rw_scene_of(L)->world, id) : NULL;
    rw_bind_push_handle(L, entity && !entity->retiring ? id : 0);
}

void rw_bind_push_player(lua_State *L, uint32_t number) {
    bool known = number && rw_map_get(&rw_scripting_of(L)->players->by_number, number);
    rw_bind_push_handle(L, known ? number : 0);
}

void rw_bind_push_team(lua_State *L, uint32_t team) {
    lua_pushstring(L, team ? rw_scene_of(L)->kind->teams.items[team - 1] : NULL);
}

/* A nil would cut the list short, so a released entity stays in it. A client may have sent any id,
 * and none of them may pass for a player. */
static void push_list(lua_State *L, rw_value list) {
    rw_lua_charge(L, list.list.count);
    lua_createtable(L, (int)list.list.count, 0);
    for (size_t i = 0; i < list.list.count; i++) {
        rw_value item = list.list.items[i];
        if (item.type == RW_TYPE_ENTITY)
            rw_bind_push_handle(L, RW_MAX(item.entity, RW_LUA_FIRST_ENTITY));
        else
            rw_bind_push_value(L, item);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_color(lua_State *L, uint32_t color) {
    char text[sizeof "#rrggbbaa"];
    snprintf(text, sizeof text, "#%08" PRIx32, color);
    lua_pushstring(L, text);
}

void rw_bind_push_value(lua_State *L, rw_value value) {
    switch (value.type) {
    case RW_TYPE_BOOL:
        lua_pushboolean(L, value.flag);
        break;
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
        lua_pushnumber(L, value.number);
        break;
    case RW_TYPE_INT:
        lua_pushinteger(L, value.integer);
        break;
    case RW_TYPE_VEC3:
        rw_lua_push_vector(L, value.vec3);
        break;
    case RW_TYPE_COLOR:
        push_color(L, value.color);
        break;
    case RW_TYPE_ENTITY:
        rw_bind_push_entity(L, value.entity);
        break;
    case RW_TYPE_TEXT:
        lua_pushstring(L, value.text);
        break;
    case RW_TYPE_LIST:
        push_list(L, value);
        break;
    default:
        lua_pushnil(L);
    }
}

void rw_bind_mismatch(lua_State *L, int index, const char *what, const char *wanted) {
    rw_lua_fail(L, "%s must be %s, not %s", what, wanted, rw_lua_describe(L, index));
}

const char *rw_bind_text(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING)
        rw_bind_mismatch(L, index, what, "a string");
    size_t length = 0;
    const char *text = lua_tolstring(L, index, &length);
    if (length > RW_TEXT_BYTES_MAX)
        rw_lua_fail(L, "%s may be at most %d bytes long, not %zu", what, RW_TEXT_BYTES_MAX, length);
    rw_lua_charge(L, length / TEXT_BYTES_PER_INSTRUCTION);
    if (!rw_text_valid((rw_bytes){(const uint8_t *)text, length}))
        rw_lua_fail(L, "%s must be UTF-8 with no NUL", what);
    return text;
}

double rw_bind_number(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER)
        rw_bind_mismatch(L, index, what, "a number");
    double number = lua_tonumber(L, index);
    if (!isfinite(number))
        rw_lua_fail(L, "%s must be finite; was something divided by 0?", what);
    return number;
}

rw_vec3 rw_bind_vector(lua_State *L, int index, const char *what) {
    rw_vec3 vector;
    if (!rw_lua_to_vector(L, lua_absindex(L, index), &vector))
        rw_bind_mismatch(L, index, what, "a vector");
    if (!isfinite(vector.x) || !isfinite(vector.y) || !isfinite(vector.z))
        rw_lua_fail(L, "%s must be finite; was something divided by 0?", what);
    return vector;
}

uint64_t rw_bind_id(lua_State *L, int index, const char *what) {
    uint64_t handle = rw_lua_handle(L, index);
    if (handle < RW_LUA_FIRST_ENTITY)
        rw_bind_mismatch(L, index, what, "an entity");
    return handle;
}

uint64_t rw_bind_optional_id(lua_State *L, int index, const char *what) {
    return lua_isnoneornil(L, index) ? 0 : rw_bind_id(L, index, what);
}

uint32_t rw_bind_player(lua_State *L, int index, const char *what) {
    uint64_t handle = rw_lua_handle(L, index);
    if (!lua_isnoneornil(L, index) && (!handle || handle >= RW_LUA_FIRST_ENTITY))
        rw_bind_mismatch(L, index, what, "a player");
    return (uint32_t)handle;
}

uint32_t rw_bind_team(lua_State *L, int index) {
    if (lua_isnoneornil(L, index))
        return 0;
    return RW_BIND_CHOICE(L, index, "team", rw_scene_of(L)->kind->teams) + 1;
}

uint32_t rw_bind_choice(lua_State *L, int index, const char *what, const void *items, size_t count,
                        size_t item_size) {
    if (lua_type(L, index) != LUA_TSTRING)
        rw_lua_fail(L, "the %s must be named by a string, not %s", what, rw_lua_describe(L, index));
    const char *name = lua_tostring(L, index);
    uint32_t found = rw_pack_index_of(items, count, item_size, name);
    if (found == RW_NO_INDEX)
        rw_lua_fail(L, "%s", rw_lua_push_unknown(L, what, name, items, count, item_size));
    rw_lua_charge(L, found);
    return found;
}

bool rw_bind_table(lua_State *L, int index, const char *what) {
    if (lua_isnoneornil(L, index))
        return false;
    if (!lua_istable(L, index))
        rw_bind_mismatch(L, index, what, "a table");
    index = lua_absindex(L, index);
    rw_lua_push_contents(L, index);
    lua_replace(L, index);
    return true;
}

int rw_bind_options(lua_State *L, int index, const char *const *names, size_t count) {
    bool given = rw_bind_table(L, index, "the options");
    int first = lua_gettop(L) + 1;
    luaL_checkstack(L, (int)count + LUA_MINSTACK, NULL);
    lua_settop(L, first - 1 + (int)count);
    if (!given)
        return first;
    for (lua_pushnil(L); lua_next(L, index);)
        lua_replace(L, first + (int)rw_bind_choice(L, -2, "option", names, count, sizeof *names));
    return first;
}

lua_Integer rw_bind_list_length(lua_State *L, int index) {
    index = lua_absindex(L, index);
    lua_Integer count = 0, highest = 0;
    bool numbered = true;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), count++) {
        lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        numbered &= key > 0;
        highest = RW_MAX(highest, key);
    }
    rw_lua_charge(L, (uint64_t)count * RW_COST_LOOK);
    return numbered && highest == count ? count : -1;
}

static rw_value read_color(lua_State *L, int index, const char *what) {
    const char *text = rw_bind_text(L, index, what);
    uint32_t color = 0;
    if (!rw_color_parse(text, &color))
        rw_lua_fail(L, "%s must be \"#rrggbb\" or \"#rrggbbaa\", not \"%.40s\"", what, text);
    return (rw_value){RW_TYPE_COLOR, .color = color};
}

static rw_value read_list(lua_State *L, int index, const char *what) {
    if (!lua_istable(L, index))
        rw_bind_mismatch(L, index, what, "a list");
    rw_lua_push_contents(L, index);
    lua_Integer count = rw_bind_list_length(L, -1);
    if (count < 0)
        rw_lua_fail(L, "%s is a table, so it must be a list: its keys must be 1 to n", what);
    if (count > RW_LIST_ITEMS_MAX)
        rw_lua_fail(L, "%s may have at most %d items, not %lld", what, RW_LIST_ITEMS_MAX, count);
    rw_lua_charge(L, (uint64_t)count * RW_COST_ITEM);
    rw_value *items = RW_ARENA_NEW(&rw_scripting_of(L)->arena, rw_value, (size_t)count);
    for (lua_Integer i = 0; i < count; i++, lua_pop(L, 1)) {
        if (lua_rawgeti(L, -1, i + 1) == LUA_TTABLE)
            rw_lua_fail(L, "%s is a list, so it cannot hold a table", what);
        items[i] = rw_bind_value(L, -1, RW_TYPE_NONE, what);
    }
    lua_pop(L, 1);
    return (rw_value){RW_TYPE_LIST, .list = {items, (size_t)count}};
}

static rw_value read_any(lua_State *L, int index, const char *what) {
    uint64_t handle = rw_lua_handle(L, index);
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return (rw_value){0};
    case LUA_TBOOLEAN:
        return RW_BOOL_VALUE(lua_toboolean(L, index));
    case LUA_TNUMBER:
        return rw_bind_value(L, index, lua_isinteger(L, index) ? RW_TYPE_INT : RW_TYPE_FLOAT, what);
    case LUA_TSTRING:
        return RW_TEXT_VALUE(rw_bind_text(L, index, what));
    case LUA_TLIGHTUSERDATA:
        return handle < RW_LUA_FIRST_ENTITY ? RW_INT_VALUE((int64_t)handle)
                                            : RW_ENTITY_VALUE(handle);
    case LUA_TUSERDATA:
        return RW_VEC3_VALUE(rw_bind_vector(L, index, what));
    case LUA_TTABLE:
        return read_list(L, index, what);
    default:
        rw_bind_mismatch(L, index, what, "a value");
    }
}

rw_value rw_bind_value(lua_State *L, int index, rw_type type, const char *what) {
    switch (type) {
    case RW_TYPE_BOOL:
        if (!lua_isboolean(L, index))
            rw_bind_mismatch(L, index, what, "a boolean");
        return RW_BOOL_VALUE(lua_toboolean(L, index));
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
    case RW_TYPE_INT:
        if (type == RW_TYPE_INT && lua_isinteger(L, index))
            return RW_INT_VALUE(lua_tointeger(L, index));
        return rw_value_of_number(type, rw_bind_number(L, index, what));
    case RW_TYPE_VEC3:
        return RW_VEC3_VALUE(rw_bind_vector(L, index, what));
    case RW_TYPE_COLOR:
        return read_color(L, index, what);
    case RW_TYPE_ENTITY:
        return RW_ENTITY_VALUE(rw_bind_optional_id(L, index, what));
    case RW_TYPE_TEXT:
        return RW_TEXT_VALUE(rw_bind_text(L, index, what));
    case RW_TYPE_LIST:
        return read_list(L, index, what);
    default:
        return read_any(L, index, what);
    }
}

rw_value rw_bind_keep(lua_State *L, rw_value value) {
    rw_arena *arena = &rw_scene_of(L)->env->scratch;
    if (value.type != RW_TYPE_TEXT && value.type != RW_TYPE_LIST)
        return value;
    rw_lua_charge(L, rw_value_bytes(value));
    rw_value kept;
    const char *problem = rw_value_from_wire(rw_value_to_wire(value, arena), arena, &kept);
    if (problem)
        rw_lua_fail(L, "%s", problem);
    return kept;
}
