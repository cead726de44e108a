/* Lua values as JSON. It is written directly, since a library's tree would leak when an error
 * unwinds, and would be built whole before its size was known. */
#include "script/binding.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    DEPTH_MAX = 32 /* of tables; more are an error */
};

static void make_room(lua_State *L, size_t length) {
    if (rw_scripting_of(L)->json.length + length > RW_OUTBOX_BODY_BYTES_MAX)
        rw_lua_fail(L, "the JSON would take more than %d bytes", RW_OUTBOX_BODY_BYTES_MAX);
    rw_lua_charge(L, length);
}

static void put(lua_State *L, const char *text) {
    make_room(L, strlen(text));
    rw_buffer_append(&rw_scripting_of(L)->json, text, strlen(text));
}

static void put_string(lua_State *L, const char *text, size_t length) {
    make_room(L, length);
    if (!rw_text_valid((rw_bytes){(const uint8_t *)text, length}))
        rw_lua_fail(L, "a string in JSON must be UTF-8 with no NUL");
    put(L, "\"");
    for (const char *at = text; *at; at++) {
        char escaped[8] = {*at};
        if (*at == '"' || *at == '\\')
            snprintf(escaped, sizeof escaped, "\\%c", *at);
        else if ((uint8_t)*at < ' ')
            snprintf(escaped, sizeof escaped, "\\u%04x", (uint8_t)*at);
        put(L, escaped);
    }
    put(L, "\"");
}

/* With the fewest digits, from 15 up, that read back as the same number. */
static void put_float(lua_State *L, double number) {
    char text[32];
    rw_lua_charge(L, RW_COST_CHANGE);
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    put(L, text);
}

static void put_vector(lua_State *L, rw_vec3 vector) {
    const double parts[] = {vector.x, vector.y, vector.z};
    for (size_t i = 0; i < RW_COUNT_OF(parts); i++) {
        put(L, i ? "," : "[");
        put_float(L, parts[i]);
    }
    put(L, "]");
}

static void put_value(lua_State *L, int depth);

static void put_table(lua_State *L, int depth) {
    if (depth == DEPTH_MAX)
        rw_lua_fail(L, "JSON may nest only %d deep; does a table hold itself?", DEPTH_MAX);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    int table = lua_gettop(L);
    rw_bind_table(L, table, "JSON");
    lua_Integer length = rw_bind_list_length(L, table);
    bool array = length > 0;
    lua_Integer count = array ? length : rw_lua_push_keys(L, table);
    put(L, array ? "[" : "{");
    for (lua_Integer i = 1; i <= count; i++) {
        put(L, i > 1 ? "," : "");
        if (array) {
            lua_pushinteger(L, i);
        } else if (lua_rawgeti(L, table + 1, i) == LUA_TSTRING) {
            put_string(L, lua_tostring(L, -1), lua_rawlen(L, -1));
            put(L, ":");
        } else {
            rw_lua_fail(L, "the keys of a table in JSON must be 1 to n, or all strings");
        }
        lua_rawget(L, table);
        put_value(L, depth + 1);
    }
    put(L, array ? "]" : "}");
    lua_settop(L, table);
}

/* Pops it. */
static void put_value(lua_State *L, int depth) {
    char digits[32];
    int type = lua_type(L, -1);
    uint64_t handle = rw_lua_handle(L, -1);
    if (type == LUA_TTABLE) {
        put_table(L, depth);
    } else if (type == LUA_TSTRING) {
        put_string(L, lua_tostring(L, -1), lua_rawlen(L, -1));
    } else if (type == LUA_TBOOLEAN || type == LUA_TNIL) {
        put(L, type == LUA_TNIL ? "null" : lua_toboolean(L, -1) ? "true" : "false");
    } else if (lua_isinteger(L, -1)) {
        snprintf(digits, sizeof digits, "%lld", lua_tointeger(L, -1));
        put(L, digits);
    } else if (type == LUA_TNUMBER) {
        put_float(L, rw_bind_number(L, -1, "a number in JSON"));
    } else if (type == LUA_TUSERDATA) {
        put_vector(L, rw_bind_vector(L, -1, "a vector in JSON"));
    } else if (handle >= RW_LUA_FIRST_ENTITY) {
        snprintf(digits, sizeof digits, "\"%" PRIu64 "\"", handle);
        put(L, digits);
    } else if (handle) {
        const rw_player *player = rw_map_get(&rw_scripting_of(L)->players->by_number, handle);
        put_string(L, player->account, strlen(player->account));
    } else {
        rw_lua_fail(L, "JSON cannot hold %s", rw_lua_describe(L, -1));
    }
    lua_pop(L, 1);
}

rw_bytes rw_bind_json(lua_State *L, int index) {
    rw_buffer *json = &rw_scripting_of(L)->json;
    json->length = 0;
    lua_pushvalue(L, index);
    put_value(L, 0);
    return rw_buffer_bytes(json);
}
