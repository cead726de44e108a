/* Puts base/maths.h in the place of what Lua takes from the C library. */
#include "lua/state.h"

#include "base/maths.h"

#include <math.h>

/* Lua's `^` calls this by name, and nothing else can reach into that operator. A definition in the
 * program comes before the C library's. */
double pow(double x, double y) {
    return rw_pow(x, y);
}

static int give(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

static int sine(lua_State *L) {
    return give(L, rw_sin(luaL_checknumber(L, 1)));
}

static int cosine(lua_State *L) {
    return give(L, rw_cos(luaL_checknumber(L, 1)));
}

static int tangent(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    rw_heading of_x = rw_heading_of(x);
    return give(L, of_x.sine / of_x.cosine);
}

static int arc_sine(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    return give(L, rw_atan2(x, sqrt((1 - x) * (1 + x))));
}

static int arc_cosine(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    return give(L, rw_atan2(sqrt((1 - x) * (1 + x)), x));
}

static int arc_tangent(lua_State *L) {
    double y = luaL_checknumber(L, 1);
    return give(L, rw_atan2(y, luaL_optnumber(L, 2, 1)));
}

static int exponential(lua_State *L) {
    return give(L, rw_exp(luaL_checknumber(L, 1)));
}

static int logarithm(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    return give(L, lua_isnoneornil(L, 2) ? rw_ln(x) : rw_logarithm(x, luaL_checknumber(L, 2)));
}

void rw_lua_open_numbers(lua_State *L) {
    static const luaL_Reg own[] = {
        {"sin", sine},        {"cos", cosine},      {"tan", tangent},
        {"asin", arc_sine},   {"acos", arc_cosine}, {"atan", arc_tangent},
        {"exp", exponential}, {"log", logarithm},   {0},
    };
    lua_getglobal(L, "math");
    luaL_setfuncs(L, own, 0);
    lua_pop(L, 1);
}
