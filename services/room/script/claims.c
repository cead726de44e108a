/* The claims of a player's JWT, as a Lua table. */
#include "script/binding.h"

#include <jansson.h>

/* The gateway has bounded the depth. A null gives nil. */
static void push_json(lua_State *L, json_t *json) {
    rw_lua_charge(L, RW_COST_ITEM);
    if (!lua_checkstack(L, 2))
        rw_lua_fail(L, "the claims nest too deeply");
    if (json_is_object(json)) {
        lua_createtable(L, 0, (int)json_object_size(json));
        for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
            push_json(L, json_object_iter_value(at));
            lua_setfield(L, -2, json_object_iter_key(at));
        }
    } else if (json_is_array(json)) {
        lua_createtable(L, (int)json_array_size(json), 0);
        for (size_t i = 0; i < json_array_size(json); i++) {
            push_json(L, json_array_get(json, i));
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
    } else if (json_is_integer(json)) {
        lua_pushinteger(L, json_integer_value(json));
    } else if (json_is_real(json)) {
        lua_pushnumber(L, json_real_value(json));
    } else if (json_is_boolean(json)) {
        lua_pushboolean(L, json_is_true(json));
    } else {
        lua_pushstring(L, json_string_value(json));
    }
}

void rw_bind_push_claims(lua_State *L, const char *claims) {
    json_t **held = &rw_scripting_of(L)->claims;
    const char *text = claims ? claims : "";
    rw_lua_charge(L, strlen(text));
    json_decref(*held);
    *held = json_loads(text, 0, NULL);
    if (json_is_object(*held))
        push_json(L, *held);
    else
        lua_newtable(L);
}
