/* The count hook never fires inside a C function. So each library function whose work the script
 * can choose is charged for it beforehand. */
#include "lua/state.h"

#include "base/assert.h"

#include <string.h>

enum {
    SCANNED_BYTES_PER_INSTRUCTION = 4,
    FORMAT_INSTRUCTIONS = 20, /* for each value */
};

static uint64_t span(lua_Integer first, lua_Integer last) {
    return first > last ? 0 : RW_MIN((uint64_t)last - (uint64_t)first, UINT64_MAX - 1) + 1;
}

static lua_Integer length_of(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    return luaL_len(L, 1);
}

/* Of the optional arguments `i` and `j` of a function over a list. */
static uint64_t range_at(lua_State *L, int index) {
    return span(luaL_optinteger(L, index, 1), luaL_optinteger(L, index + 1, length_of(L)));
}

/* An index outside the list costs nothing: the function itself refuses it. */
static uint64_t shifted(lua_State *L) {
    lua_Integer from = luaL_checkinteger(L, 2);
    return from < 1 ? 0 : span(from, length_of(L));
}

static uint64_t cost_of_insert(lua_State *L) {
    return lua_gettop(L) == 3 ? shifted(L) : 0;
}

static uint64_t cost_of_remove(lua_State *L) {
    return lua_isnoneornil(L, 2) ? 0 : shifted(L);
}

static uint64_t cost_of_move(lua_State *L) {
    return span(luaL_checkinteger(L, 2), luaL_checkinteger(L, 3));
}

static uint64_t cost_of_concat(lua_State *L) {
    return range_at(L, 3);
}

static uint64_t cost_of_unpack(lua_State *L) {
    if (range_at(L, 2) > RW_LUA_ARGUMENTS_MAX)
        rw_lua_fail(L, "unpack would give more than %d values", RW_LUA_ARGUMENTS_MAX);
    return range_at(L, 2);
}

static uint64_t cost_of_rep(lua_State *L) {
    return span(1, luaL_checkinteger(L, 2));
}

static uint64_t cost_of_scan(lua_State *L) {
    return lua_type(L, 1) == LUA_TSTRING ? lua_rawlen(L, 1) / SCANNED_BYTES_PER_INSTRUCTION : 0;
}

static uint64_t cost_of_arguments(lua_State *L) {
    return (uint64_t)lua_gettop(L);
}

/* Of the bytes of the first argument between two places, which may count from its end. */
static uint64_t bytes_between(lua_State *L, lua_Integer first, lua_Integer last) {
    lua_Integer length = (lua_Integer)lua_rawlen(L, 1);
    return span(RW_MAX(first < 0 ? length + first + 1 : first, 1),
                RW_MIN(last < 0 ? length + last + 1 : last, length));
}

static uint64_t cost_of_decode(lua_State *L) {
    lua_Integer first = luaL_optinteger(L, 2, 1);
    return bytes_between(L, first, luaL_optinteger(L, 3, first));
}

static uint64_t cost_of_length(lua_State *L) {
    return bytes_between(L, luaL_optinteger(L, 2, 1), luaL_optinteger(L, 3, -1)) /
           SCANNED_BYTES_PER_INSTRUCTION;
}

static uint64_t cost_of_offset(lua_State *L) {
    lua_Integer characters = luaL_checkinteger(L, 2);
    return RW_MIN(characters < 0 ? span(characters, 0) : span(0, characters), cost_of_scan(L));
}

/* Also replaces the values that %s would show as an address. */
static uint64_t cost_of_format(lua_State *L) {
    size_t length = 0;
    const char *at = luaL_checklstring(L, 1, &length);
    const char *end = at + length;
    for (int value = 2; (at = memchr(at, '%', (size_t)(end - at))) && ++at < end; at++) {
        if (*at == '%')
            continue;
        at += strspn(at, "-+ #0123456789.");
        if (at == end)
            break;
        if (*at == 'p')
            rw_lua_fail(L, "%%p is not available: an address differs from one run to the next");
        if (*at == 's' && value <= lua_gettop(L)) {
            rw_lua_push_text(L, value);
            lua_replace(L, value);
        }
        value++;
    }
    return cost_of_scan(L) + cost_of_arguments(L) * FORMAT_INSTRUCTIONS;
}

typedef struct {
    const char *library, *name;
    uint64_t (*cost)(lua_State *L);
} guard;

static const guard guards[] = {
    {"_G", "tonumber", cost_of_scan},      {"string", "byte", cost_of_decode},
    {"string", "char", cost_of_arguments}, {"string", "format", cost_of_format},
    {"string", "rep", cost_of_rep},        {"table", "concat", cost_of_concat},
    {"table", "insert", cost_of_insert},   {"table", "move", cost_of_move},
    {"table", "pack", cost_of_arguments},  {"table", "remove", cost_of_remove},
    {"table", "unpack", cost_of_unpack},   {"utf8", "char", cost_of_arguments},
    {"utf8", "codepoint", cost_of_decode}, {"utf8", "len", cost_of_length},
    {"utf8", "offset", cost_of_offset},
};

static int guarded(lua_State *L) {
    rw_lua_charge(L, guards[lua_tointeger(L, lua_upvalueindex(2))].cost(L));
    int results = lua_tocfunction(L, lua_upvalueindex(1))(L);
    if (results > RW_LUA_ARGUMENTS_MAX) {
        lua_settop(L, 0);
        rw_lua_fail(L, "the call would give more than %d values", RW_LUA_ARGUMENTS_MAX);
    }
    return results;
}

void rw_lua_open_guards(lua_State *L) {
    for (size_t i = 0; i < RW_COUNT_OF(guards); i++) {
        lua_getglobal(L, guards[i].library);
        lua_getfield(L, -1, guards[i].name);
        lua_pushinteger(L, (lua_Integer)i);
        lua_pushcclosure(L, guarded, 2);
        lua_setfield(L, -2, guards[i].name);
        lua_pop(L, 1);
    }
}
