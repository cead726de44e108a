/* `pairs`, `next` and `table.sort`, in an order that is the same in every process. Lua's own depend
 * on a random hash seed, on addresses and on the clock. */
#include "lua/state.h"

#include "base/assert.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEY_INSTRUCTIONS = 8,
    COMPARED_BYTES_PER_INSTRUCTION = 256,
};

typedef struct {
    enum {
        KEY_BOOLEAN,
        KEY_NUMBER,
        KEY_STRING,
        KEY_HANDLE,
        KEY_UNORDERED,
    } rank;
    long double number; /* holds every integer and every float exactly */
    const char *text;
    size_t length;
    lua_Integer found_at;
} key;

static key key_of(lua_State *L, int index) {
    key k = {KEY_UNORDERED};
    int type = lua_type(L, index);
    if (type == LUA_TBOOLEAN)
        k = (key){KEY_BOOLEAN, lua_toboolean(L, index)};
    else if (lua_isinteger(L, index))
        k = (key){KEY_NUMBER, (long double)lua_tointeger(L, index)};
    else if (type == LUA_TNUMBER)
        k = (key){KEY_NUMBER, lua_tonumber(L, index)};
    else if (type == LUA_TLIGHTUSERDATA)
        k = (key){KEY_HANDLE, (long double)rw_lua_handle(L, index)};
    else if (type == LUA_TSTRING)
        k = (key){KEY_STRING, 0, lua_tostring(L, index), lua_rawlen(L, index)};
    rw_lua_charge(L, KEY_INSTRUCTIONS + k.length / COMPARED_BYTES_PER_INSTRUCTION);
    return k;
}

static key ordered_key_of(lua_State *L, int index) {
    key k = key_of(L, index);
    if (k.rank == KEY_UNORDERED)
        rw_lua_fail(L, "a table whose keys are tables, functions or vectors has no order to walk");
    return k;
}

static int compare(const void *left, const void *right) {
    const key *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->rank != KEY_STRING)
        return (a->number > b->number) - (a->number < b->number);
    int order = memcmp(a->text, b->text, RW_MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

/* Replaces the list at the top with a sorted one. */
static void sort_keys(lua_State *L, lua_Integer count, key (*read)(lua_State *, int)) {
    key *keys = lua_newuserdatauv(L, ((size_t)count + 1) * sizeof *keys, 0);
    /* Lua aligns userdata for a double, which may be too little for a long double. */
    keys = (key *)((char *)keys + -(uintptr_t)keys % _Alignof(key));
    for (lua_Integer i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -2, i + 1);
        keys[i] = read(L, -1);
        keys[i].found_at = i + 1;
    }
    qsort(keys, (size_t)count, sizeof *keys, compare);
    lua_createtable(L, (int)count, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, -3, keys[i].found_at);
        lua_rawseti(L, -2, i + 1);
    }
    lua_replace(L, -3);
    lua_pop(L, 1);
}

static lua_Integer push_keys(lua_State *L, int index, key (*read)(lua_State *, int)) {
    luaL_checkstack(L, 8, NULL);
    rw_lua_push_contents(L, index);
    lua_newtable(L);
    lua_Integer count = 0;
    bool sequence = true;
    for (lua_pushnil(L); lua_next(L, -3);) {
        rw_lua_charge(L, 2);
        lua_copy(L, -2, -1);
        count++;
        sequence &= lua_isinteger(L, -1) && lua_tointeger(L, -1) == count;
        lua_rawseti(L, -3, count);
    }
    if (!sequence)
        sort_keys(L, count, read);
    lua_remove(L, -2);
    return count;
}

lua_Integer rw_lua_push_keys(lua_State *L, int index) {
    return push_keys(L, index, ordered_key_of);
}

lua_Integer rw_lua_push_any_keys(lua_State *L, int index) {
    return push_keys(L, index, key_of);
}

/* Its upvalues are its place, the keys and the contents. Keys that were cleared are passed over. */
static int pairs_step(lua_State *L) {
    lua_Integer *place = lua_touserdata(L, lua_upvalueindex(1));
    while (lua_rawgeti(L, lua_upvalueindex(2), *place + 1) != LUA_TNIL) {
        ++*place;
        lua_pushvalue(L, -1);
        if (lua_rawget(L, lua_upvalueindex(3)) != LUA_TNIL)
            return 2;
        lua_pop(L, 2);
    }
    return 1;
}

static int pairs(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    *(lua_Integer *)lua_newuserdatauv(L, sizeof(lua_Integer), 0) = 0;
    rw_lua_push_keys(L, 1);
    rw_lua_push_contents(L, 1);
    lua_pushcclosure(L, pairs_step, 3);
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

static int next(lua_State *L) {
    enum {
        TABLE = 1,
        AFTER,
        CONTENTS,
        BEST_KEY,
        BEST_VALUE,
    };
    luaL_checktype(L, TABLE, LUA_TTABLE);
    lua_settop(L, AFTER);
    rw_lua_push_contents(L, TABLE);
    lua_settop(L, BEST_VALUE);
    bool first = lua_isnil(L, AFTER);
    key after = first ? (key){0} : ordered_key_of(L, AFTER), best = {KEY_UNORDERED};
    for (lua_pushnil(L); lua_next(L, CONTENTS); lua_pop(L, 1)) {
        key k = ordered_key_of(L, -2);
        if ((first || compare(&k, &after) > 0) && compare(&k, &best) < 0) {
            best = k;
            lua_copy(L, -2, BEST_KEY);
            lua_copy(L, -1, BEST_VALUE);
        }
    }
    return lua_isnil(L, BEST_KEY) ? 1 : 2;
}

/* The stack of `sort`. */
enum {
    LIST = 1,
    LESS,
    FROM,
    TO,
};

/* Whether item `a` of FROM must come before item `b`. */
static bool precedes(lua_State *L, lua_Integer a, lua_Integer b) {
    lua_pushvalue(L, LESS);
    lua_rawgeti(L, FROM, a);
    lua_rawgeti(L, FROM, b);
    size_t bytes = lua_type(L, -1) == LUA_TSTRING ? lua_rawlen(L, -1) : 0;
    rw_lua_charge(L, 4 + bytes / COMPARED_BYTES_PER_INSTRUCTION);
    if (lua_isnil(L, LESS))
        lua_pushboolean(L, lua_compare(L, -2, -1, LUA_OPLT));
    else
        lua_call(L, 2, 1);
    bool before = lua_toboolean(L, -1);
    lua_settop(L, TO);
    return before;
}

/* Merges FROM's [start, middle) and [middle, end) into TO. */
static void merge(lua_State *L, lua_Integer start, lua_Integer middle, lua_Integer end) {
    for (lua_Integer at = start, left = start, right = middle; at < end; at++) {
        bool from_right = left == middle || (right < end && precedes(L, right, left));
        lua_rawgeti(L, FROM, from_right ? right++ : left++);
        lua_rawseti(L, TO, at);
    }
}

static int sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, LESS))
        luaL_checktype(L, LESS, LUA_TFUNCTION);
    lua_settop(L, LESS);
    lua_Integer count = luaL_len(L, LIST);
    rw_lua_charge(L, (uint64_t)count);
    lua_createtable(L, (int)count, 0);
    lua_createtable(L, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(L, LIST, i);
        lua_rawseti(L, FROM, i);
    }
    for (lua_Integer width = 1; width < count; width *= 2) {
        for (lua_Integer start = 1; start <= count; start += 2 * width)
            merge(L, start, RW_MIN(start + width, count + 1), RW_MIN(start + 2 * width, count + 1));
        lua_insert(L, FROM);
    }
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, FROM, i);
        lua_seti(L, LIST, i);
    }
    return 0;
}

void rw_lua_open_order(lua_State *L) {
    lua_register(L, "pairs", pairs);
    lua_register(L, "next", next);
    lua_getglobal(L, "table");
    lua_pushcfunction(L, sort);
    lua_setfield(L, -2, "sort");
    lua_pop(L, 1);
}
