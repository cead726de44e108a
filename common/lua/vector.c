/* Vectors. They never change, so `e.position.x = 1` is an error instead of a write to a copy.
 * They are the only full userdata that a script can hold. */
#include "lua/state.h"

#include "base/assert.h"
#include "base/maths.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char metatable_key = 0;

void rw_lua_push_vector(lua_State *L, rw_vec3 vector) {
    *(rw_vec3 *)lua_newuserdatauv(L, sizeof vector, 0) = vector;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &metatable_key);
    lua_setmetatable(L, -2);
}

/* NULL unless it is a vector. */
static const rw_vec3 *test_vector(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TUSERDATA ? lua_touserdata(L, index) : NULL;
}

/* 0 to 2 for "x" to "z", or -1. */
static int axis_of(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TSTRING || lua_rawlen(L, index) != 1)
        return -1;
    char letter = *lua_tostring(L, index);
    return letter >= 'x' && letter <= 'z' ? letter - 'x' : -1;
}

bool rw_lua_to_vector(lua_State *L, int index, rw_vec3 *vector) {
    const rw_vec3 *given = test_vector(L, index);
    if (given)
        *vector = *given;
    if (!lua_istable(L, index))
        return given != NULL;
    double parts[3] = {0};
    int top = lua_gettop(L), named = 0, listed = 0;
    rw_lua_push_contents(L, index);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        lua_Integer place = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : axis_of(L, -2) + 1;
        if (place < 1 || place > 3 || lua_type(L, -1) != LUA_TNUMBER) {
            lua_settop(L, top);
            return false;
        }
        parts[place - 1] = lua_tonumber(L, -1);
        ++*(lua_isinteger(L, -2) ? &listed : &named);
    }
    lua_settop(L, top);
    *vector = (rw_vec3){parts[0], parts[1], parts[2]};
    return named ? !listed : listed == 3;
}

static rw_vec3 check(lua_State *L, int index) {
    rw_vec3 vector;
    if (!rw_lua_to_vector(L, index, &vector))
        rw_lua_fail(L, "a vector was expected, not %s", rw_lua_describe(L, index));
    return vector;
}

static int give(lua_State *L, rw_vec3 vector) {
    rw_lua_push_vector(L, vector);
    return 1;
}

static int give_number(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

/* a + b × scale. */
static rw_vec3 along(rw_vec3 a, rw_vec3 b, double scale) {
    return (rw_vec3){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static rw_vec3 divided(rw_vec3 a, double divisor) {
    return (rw_vec3){a.x / divisor, a.y / divisor, a.z / divisor};
}

static double length_of(rw_vec3 a) {
    return sqrt(a.x * a.x + a.y * a.y + a.z * a.z);
}

static int create(lua_State *L) {
    return give(L,
                (rw_vec3){luaL_checknumber(L, 1), luaL_checknumber(L, 2), luaL_checknumber(L, 3)});
}

static int add(lua_State *L) {
    return give(L, along(check(L, 1), check(L, 2), 1));
}

static int subtract(lua_State *L) {
    return give(L, along(check(L, 1), check(L, 2), -1));
}

static int negate(lua_State *L) {
    return give(L, along((rw_vec3){0}, check(L, 1), -1));
}

static int multiply(lua_State *L) {
    int number = lua_type(L, 1) == LUA_TNUMBER ? 1 : 2;
    return give(L, along((rw_vec3){0}, check(L, 3 - number), luaL_checknumber(L, number)));
}

static int divide(lua_State *L) {
    return give(L, divided(check(L, 1), luaL_checknumber(L, 2)));
}

static int equal(lua_State *L) {
    rw_vec3 a = check(L, 1), b = check(L, 2);
    lua_pushboolean(L, a.x == b.x && a.y == b.y && a.z == b.z);
    return 1;
}

static int show(lua_State *L) {
    rw_vec3 a = check(L, 1);
    char text[96];
    snprintf(text, sizeof text, "(%.14g, %.14g, %.14g)", a.x, a.y, a.z);
    lua_pushstring(L, text);
    return 1;
}

static int length(lua_State *L) {
    return give_number(L, length_of(check(L, 1)));
}

static int distance(lua_State *L) {
    return give_number(L, length_of(along(check(L, 1), check(L, 2), -1)));
}

static int normalized(lua_State *L) {
    rw_vec3 a = check(L, 1);
    return give(L, length_of(a) > 0 ? divided(a, length_of(a)) : a);
}

static int dot(lua_State *L) {
    rw_vec3 a = check(L, 1), b = check(L, 2);
    return give_number(L, a.x * b.x + a.y * b.y + a.z * b.z);
}

static int cross(lua_State *L) {
    rw_vec3 a = check(L, 1), b = check(L, 2);
    return give(L, (rw_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x});
}

static int lerp(lua_State *L) {
    rw_vec3 a = check(L, 1);
    return give(L, along(a, along(check(L, 2), a, -1), luaL_checknumber(L, 3)));
}

static int flat(lua_State *L) {
    rw_vec3 a = check(L, 1);
    return give(L, (rw_vec3){a.x, 0, a.z});
}

static int yaw(lua_State *L) {
    rw_vec3 a = check(L, 1);
    return give_number(L, rw_atan2(a.z, a.x));
}

static int rotated(lua_State *L) {
    rw_vec3 a = check(L, 1);
    double angle = luaL_checknumber(L, 2), c = rw_cos(angle), s = rw_sin(angle);
    return give(L, (rw_vec3){a.x * c - a.z * s, a.y, a.x * s + a.z * c});
}

const luaL_Reg rw_lua_vector_methods[] = {
    {"length", length},
    {"distance", distance},
    {"normalized", normalized},
    {"dot", dot},
    {"cross", cross},
    {"lerp", lerp},
    {"flat", flat},
    {"yaw", yaw},
    {"rotated", rotated},
    {0},
};

static int get(lua_State *L) {
    rw_vec3 a = check(L, 1);
    int axis = axis_of(L, 2);
    if (axis >= 0)
        return give_number(L, (double[]){a.x, a.y, a.z}[axis]);
    const char *name = rw_lua_push_text(L, 2);
    for (const luaL_Reg *method = rw_lua_vector_methods; method->name; method++)
        if (strcmp(method->name, name) == 0) {
            lua_pushcfunction(L, method->func);
            return 1;
        }
    rw_lua_fail(L, "%s",
                rw_lua_push_unknown(L, "vector method", name, rw_lua_vector_methods,
                                    RW_COUNT_OF(rw_lua_vector_methods) - 1, sizeof(luaL_Reg)));
}

static int set(lua_State *L) {
    rw_lua_fail(L, "a vector never changes; make another, as in p + vec(1, 0, 0)");
}

void rw_lua_open_vectors(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__add", add},       {"__sub", subtract},
        {"__unm", negate},    {"__mul", multiply},
        {"__div", divide},    {"__eq", equal},
        {"__index", get},     {"__newindex", set},
        {"__tostring", show}, {0},
    };
    luaL_newlib(L, metamethods);
    lua_pushliteral(L, "vector");
    lua_setfield(L, -2, "__name");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &metatable_key);
    lua_register(L, "vec", create);
}
