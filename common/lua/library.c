/* The standard library, less what reaches outside, and with our own versions of what could hide an
 * overrun or differ between two runs. */
#include "lua/state.h"

#include "base/random.h"
#include "yaml/yaml.h"

#include <lualib.h>
#include <stdio.h>

enum {
    THROW_INSTRUCTIONS = 50,
    COMPARE_NAME_INSTRUCTIONS = 50,
};

const char *rw_lua_describe(lua_State *L, int index) {
    static const char *const names[LUA_NUMTYPES] = {
        [LUA_TNIL] = "nil",
        [LUA_TBOOLEAN] = "a boolean",
        [LUA_TLIGHTUSERDATA] = "a player",
        [LUA_TNUMBER] = "a number",
        [LUA_TSTRING] = "a string",
        [LUA_TTABLE] = "a table",
        [LUA_TFUNCTION] = "a function",
        [LUA_TUSERDATA] = "a vector",
        [LUA_TTHREAD] = "a coroutine",
    };
    if (rw_lua_handle(L, index) >= RW_LUA_FIRST_ENTITY)
        return "an entity";
    return names[lua_isnone(L, index) ? LUA_TNIL : lua_type(L, index)];
}

const char *rw_lua_push_unknown(lua_State *L, const char *what, const char *name, const void *items,
                                size_t count, size_t item_size) {
    rw_lua_charge(L, count * COMPARE_NAME_INSTRUCTIONS);
    const char **names = lua_newuserdatauv(L, count * sizeof *names, 0);
    for (size_t i = 0; i < count; i++)
        memcpy(&names[i], (const char *)items + i * item_size, sizeof *names);
    rw_problems problems = {0};
    rw_problem_unknown(&problems, &(rw_yaml){.file = "", .text = name}, what, names, count);
    char message[RW_LUA_MESSAGE_BYTES];
    snprintf(message, sizeof message, "%s", problems.items[0].message);
    rw_problems_free(&problems);
    lua_pop(L, 1);
    return lua_pushstring(L, message);
}

const char *rw_lua_push_unknown_key(lua_State *L, const char *what, const char *name, int index) {
    lua_Integer keys = rw_lua_push_any_keys(L, index);
    const char **names = lua_newuserdatauv(L, (size_t)keys * sizeof *names, 0);
    size_t count = 0;
    for (lua_Integer i = 1; i <= keys; i++, lua_pop(L, 1))
        if (lua_rawgeti(L, -2, i) == LUA_TSTRING)
            names[count++] = lua_tostring(L, -1);
    rw_lua_push_unknown(L, what, name, names, count, sizeof *names);
    lua_replace(L, -3);
    lua_pop(L, 1);
    return lua_tostring(L, -1);
}

const char *rw_lua_push_text(lua_State *L, int index) {
    index = lua_absindex(L, index);
    int type = lua_type(L, index);
    if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING)
        return luaL_tolstring(L, index, NULL);
    if (!luaL_callmeta(L, index, "__tostring"))
        return lua_pushstring(L, lua_typename(L, type));
    if (!lua_isstring(L, -1))
        rw_lua_fail(L, "__tostring must return a string");
    return lua_tostring(L, -1);
}

static int to_string(lua_State *L) {
    luaL_checkany(L, 1);
    rw_lua_push_text(L, 1);
    return 1;
}

/* Calls what is at `function` with all above it, and leaves the outcome in its place. */
static bool try_call(lua_State *L, int function) {
    int status = lua_pcall(L, lua_gettop(L) - function, LUA_MULTRET, 0);
    luaL_checkstack(L, 2, NULL);
    rw_lua_caught(L, status);
    rw_lua_charge(L, status == LUA_OK ? 0 : THROW_INSTRUCTIONS);
    lua_pushboolean(L, status == LUA_OK);
    lua_insert(L, function);
    return status == LUA_OK;
}

static int protected_call(lua_State *L) {
    luaL_checkany(L, 1);
    try_call(L, 1);
    return lua_gettop(L);
}

/* The handler runs after the stack has unwound. Lua's own would run it inside the count hook that
 * raised the error, where no hook can stop it. */
static int handled_call(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_remove(L, 2);
    lua_insert(L, 1);
    if (!try_call(L, 2)) {
        lua_pushvalue(L, 1);
        lua_insert(L, -2);
        lua_call(L, 1, 1);
    }
    return lua_gettop(L) - 1;
}

/* A table gets a private copy of its metamethods, so none can be added behind our back, and the
 * script's own metatable can be sealed like any other table. */
static void push_metamethods(lua_State *L, int index) {
    static const char *const refused[] = {"__gc",   "__close", "__len",
                                          "__mode", "__pairs", "__metatable"};
    lua_newtable(L);
    rw_lua_push_contents(L, index);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        rw_lua_charge(L, 4);
        if (lua_type(L, -2) != LUA_TSTRING || strncmp(lua_tostring(L, -2), "__", 2) != 0)
            continue;
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, -6);
    }
    lua_pop(L, 1);
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++, lua_pop(L, 1))
        if (lua_getfield(L, -1, refused[i]) != LUA_TNIL)
            rw_lua_fail(L, "the metamethod %s is not available to scripts", refused[i]);
    /* Lua follows a chain of tables with no limit and no hook, so a circular one would hang. */
    if (lua_getfield(L, -1, "__call") != LUA_TNIL && !lua_isfunction(L, -1))
        rw_lua_fail(L, "the metamethod __call must be a function");
    lua_pop(L, 1);
    lua_pushvalue(L, index);
    lua_setfield(L, -2, "__metatable");
}

/* Pushes the table's real metatable if the table is sealed. */
static bool push_seal(lua_State *L, int index) {
    if (!lua_getmetatable(L, index))
        return false;
    bool sealed = lua_rawgeti(L, -1, RW_META_CONTENTS) != LUA_TNIL;
    lua_pop(L, sealed ? 1 : 2);
    return sealed;
}

static int set_metatable(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_argexpected(L, lua_isnil(L, 2) || lua_istable(L, 2), 2, "nil or table");
    if (push_seal(L, 1)) {
        lua_rawgeti(L, -1, RW_META_NAME);
        rw_lua_fail(L, "a hook cannot change the metatable of %s" RW_USE_A_PROPERTY,
                    lua_tostring(L, -1));
    }
    if (lua_isnil(L, 2)) {
        lua_pushnil(L);
    } else if (!push_seal(L, 2)) {
        push_metamethods(L, 2);
    } else if (lua_rawgeti(L, -1, RW_META_COPY) == LUA_TNIL) {
        push_metamethods(L, 2);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -4, RW_META_COPY);
    }
    lua_setmetatable(L, 1);
    lua_settop(L, 1);
    return 1;
}

static int get_metatable(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__metatable") == LUA_TNIL)
        lua_pushnil(L);
    return 1;
}

int rw_lua_random(lua_State *L) {
    if (!rw_lua_sealed(L))
        rw_lua_fail(L, "random numbers come from the room, so only a hook can draw them");
    uint64_t *state = rw_lua_of(L)->def.random;
    int arguments = lua_gettop(L);
    if (!arguments) {
        lua_pushnumber(L, rw_random_between(state, 0, 1));
        return 1;
    }
    lua_Integer low = arguments > 1 ? luaL_checkinteger(L, 1) : 1;
    lua_Integer high = luaL_checkinteger(L, arguments > 1 ? 2 : 1);
    if (low > high)
        rw_lua_fail(L, "there is no number from %lld to %lld to draw", low, high);
    uint64_t choices = (uint64_t)high - (uint64_t)low + 1; /* 0 is all 2^64 */
    uint64_t drawn = rw_random(state);
    drawn = (uint64_t)low + (choices ? drawn % choices : drawn);
    lua_pushinteger(L, (lua_Integer)drawn);
    return 1;
}

static int unknown_global(lua_State *L) {
    rw_lua_fail(L, "%s", rw_lua_push_unknown_key(L, "global", rw_lua_push_text(L, 2), 1));
}

/* Leaves the library's table on the stack. */
static void open_part(lua_State *L, const char *name, lua_CFunction open,
                      const char *const *left_out) {
    lua_pushcfunction(L, open);
    lua_call(L, 0, 1);
    for (; *left_out; left_out++) {
        lua_pushnil(L);
        lua_setfield(L, -2, *left_out);
    }
    lua_pushvalue(L, -1);
    lua_setglobal(L, name);
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

void rw_lua_open_library(lua_State *L) {
    static const luaL_Reg own[] = {
        {"pcall", protected_call},       {"xpcall", handled_call}, {"setmetatable", set_metatable},
        {"getmetatable", get_metatable}, {"tostring", to_string},  {0},
    };
    open_part(L, "_G", luaopen_base,
              NAMES("collectgarbage", "dofile", "load", "loadfile", "print", "rawget", "rawlen",
                    "rawset", "warn"));
    luaL_setfuncs(L, own, 0);
    lua_newtable(L);
    lua_pushcfunction(L, unknown_global);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    open_part(L, "string", luaopen_string, NAMES("dump", "pack", "packsize", "unpack"));
    open_part(L, "table", luaopen_table, NAMES(NULL));
    open_part(L, "utf8", luaopen_utf8, NAMES(NULL));
    /* All but the first are only in builds that stay compatible with Lua 5.3. */
    open_part(L, "math", luaopen_math,
              NAMES("randomseed", "cosh", "sinh", "tanh", "pow", "frexp", "ldexp", "log10"));
    lua_pushcfunction(L, rw_lua_random);
    lua_setfield(L, -2, "random");
    rw_lua_open_numbers(L);
    lua_settop(L, 0);
}
