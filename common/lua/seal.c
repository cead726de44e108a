/* Makes all that loading left behind read-only.
 *
 * Lua calls __newindex only for a key that is absent. So a sealed table is emptied, and reads go
 * through __index to a hidden table with its contents. It keeps its identity, so whatever refers
 * to it needs no change. */
#include "lua/state.h"

#include "base/assert.h"

#include <stdio.h>

/* The stack while sealing. The walk is breadth first, so a table gets its shortest name. */
enum {
    QUEUE = 1, /* of values */
    NAMES,     /* by value; also tells which have been queued */
    VALUE,
    NAME,
};

bool rw_lua_sealed(lua_State *L) {
    return rw_lua_of(L)->sealed;
}

void rw_lua_push_contents(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (lua_getmetatable(L, index)) {
        bool sealed = lua_rawgeti(L, -1, RW_META_CONTENTS) != LUA_TNIL;
        lua_remove(L, -2);
        if (sealed)
            return;
        lua_pop(L, 1);
    }
    lua_pushvalue(L, index);
}

/* Pushes what the field `key` of a table with this name is called. A global needs no prefix. */
static const char *push_path(lua_State *L, const char *table, int key) {
    bool text = lua_type(L, key) == LUA_TSTRING;
    const char *shown = text || lua_type(L, key) == LUA_TNUMBER ? rw_lua_push_text(L, key)
                                                                : lua_pushliteral(L, "...");
    char path[128];
    snprintf(path, sizeof path, text ? "%.80s%s%.40s" : "%.80s%s%.40s]", table,
             !text ? "[" : (*table ? "." : ""), shown);
    lua_pop(L, 1);
    return lua_pushstring(L, path);
}

static int refuse_write(lua_State *L) {
    lua_getmetatable(L, 1);
    lua_rawgeti(L, -1, RW_META_NAME);
    const char *table = lua_tostring(L, -1);
    rw_lua_fail(L, "a hook cannot write %s%s" RW_USE_A_PROPERTY, *table ? "" : "the global ",
                push_path(L, table, 2));
}

static int sealed_length(lua_State *L) {
    rw_lua_push_contents(L, 1);
    lua_pushinteger(L, (lua_Integer)lua_rawlen(L, -1));
    return 1;
}

/* Gives the script's __index the sealed table, where Lua would give it the writable contents. */
static int index_sealed(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_pushvalue(L, 2);
    lua_call(L, 2, 1);
    return 1;
}

static bool holds_state(lua_State *L, int index) {
    return lua_istable(L, index) || lua_isfunction(L, index);
}

/* Pops a value, and queues it unless it has been. */
static void reach(lua_State *L, const char *name) {
    lua_pushvalue(L, -1);
    if (lua_rawget(L, NAMES) == LUA_TNIL && holds_state(L, -2)) {
        lua_pushvalue(L, -2);
        lua_pushstring(L, name);
        lua_rawset(L, NAMES);
        lua_pushvalue(L, -2);
        lua_rawseti(L, QUEUE, (lua_Integer)lua_rawlen(L, QUEUE) + 1);
    }
    lua_pop(L, 2);
}

static void reach_fields(lua_State *L, int table, const char *name) {
    lua_Integer count = rw_lua_push_any_keys(L, table);
    int keys = lua_gettop(L), key = keys + 1, value = keys + 2;
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, keys)) {
        lua_rawgeti(L, keys, i);
        lua_pushvalue(L, key);
        lua_rawget(L, table);
        if (!holds_state(L, key) && !holds_state(L, value))
            continue;
        const char *path = push_path(L, name, key);
        lua_pushvalue(L, value);
        reach(L, path);
        lua_pushvalue(L, key);
        reach(L, path);
    }
    lua_pop(L, 1);
}

static void push_emptied_contents(lua_State *L) {
    lua_createtable(L, (int)RW_MIN(lua_rawlen(L, VALUE), UINT16_MAX), 0);
    for (lua_pushnil(L); lua_next(L, VALUE);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
        lua_pushvalue(L, -1);
        lua_pushnil(L);
        lua_rawset(L, VALUE);
    }
}

/* A metatable that was set while loading is this table's alone, so it can be changed in place. */
static void seal_table(lua_State *L) {
    enum {
        METATABLE = NAME + 1,
        CONTENTS,
    };
    reach_fields(L, VALUE, lua_tostring(L, NAME));
    if (lua_getmetatable(L, VALUE))
        reach_fields(L, METATABLE, lua_tostring(L, NAME));
    else
        lua_newtable(L);
    push_emptied_contents(L);
    if (lua_getfield(L, METATABLE, "__index") != LUA_TNIL) {
        if (lua_isfunction(L, -1)) {
            lua_pushvalue(L, VALUE);
            lua_pushcclosure(L, index_sealed, 2);
        }
        lua_newtable(L);
        lua_insert(L, -2);
        lua_setfield(L, -2, "__index");
    }
    lua_setmetatable(L, CONTENTS);
    lua_pushvalue(L, CONTENTS);
    lua_rawseti(L, METATABLE, RW_META_CONTENTS);
    lua_setfield(L, METATABLE, "__index");
    lua_pushvalue(L, NAME);
    lua_rawseti(L, METATABLE, RW_META_NAME);
    luaL_setfuncs(L, (luaL_Reg[]){{"__newindex", refuse_write}, {"__len", sealed_length}, {0}}, 0);
    lua_setmetatable(L, VALUE);
}

static void seal_function(lua_State *L, rw_lua_report *report, void *user) {
    if (lua_iscfunction(L, VALUE)) {
        /* The iterators of `pairs` and `gmatch` keep their place in userdata. */
        if (lua_getupvalue(L, VALUE, 1) && lua_type(L, -1) == LUA_TUSERDATA)
            rw_lua_fail(L, "%s keeps an iterator from when the modules loaded" RW_USE_A_PROPERTY,
                        lua_tostring(L, NAME));
        return;
    }
    const char *name = NULL;
    for (int i = 1; (name = lua_getupvalue(L, VALUE, i)); i++)
        reach(L, name);
    if (report)
        rw_lua_inspect(L, VALUE, report, user);
}

static void seal_queued(lua_State *L, rw_lua_report *report, void *user) {
    for (lua_Integer i = 1; lua_rawgeti(L, QUEUE, i) != LUA_TNIL; i++, lua_settop(L, NAMES)) {
        lua_pushvalue(L, VALUE);
        lua_rawget(L, NAMES);
        if (lua_istable(L, VALUE))
            seal_table(L);
        else
            seal_function(L, report, user);
    }
}

void rw_lua_seal(lua_State *L, rw_lua_report *report, void *user) {
    lua_settop(L, 0);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushglobaltable(L);
    reach(L, "");
    /* Any string leads to its methods, even if the global was cleared. */
    lua_pushliteral(L, "");
    luaL_getmetafield(L, -1, "__index");
    reach(L, "string");
    rw_lua_push_modules(L);
    reach_fields(L, lua_gettop(L), "");
    lua_settop(L, NAMES);
    seal_queued(L, report, user);
    lua_settop(L, 0);
    rw_lua_of(L)->longest_loaded_bytes = rw_lua_of(L)->longest_bytes;
    rw_lua_of(L)->sealed = true;
}
