/* string.find, match, gmatch and gsub, over the matcher that counts its steps. */
#include "lua/match.h"
#include "lua/state.h"

#include "base/assert.h"

#include <ctype.h>
#include <string.h>

enum {
    SEARCHED_BYTES_PER_INSTRUCTION = 8
};

/* From the first two arguments. */
static void start(lua_State *L, rw_matcher *m) {
    size_t subject_length = 0, pattern_length = 0;
    m->L = L;
    m->subject = luaL_checklstring(L, 1, &subject_length);
    m->pattern = luaL_checklstring(L, 2, &pattern_length);
    m->subject_end = m->subject + subject_length;
    m->pattern_end = m->pattern + pattern_length;
}

static bool take_anchor(rw_matcher *m) {
    bool anchored = *m->pattern == '^';
    m->pattern += anchored;
    return anchored;
}

/* Where the third argument says to start, or NULL if that is past the end. */
static const char *first_place(const rw_matcher *m) {
    lua_Integer length = m->subject_end - m->subject;
    lua_Integer init = luaL_optinteger(m->L, 3, 1);
    if (init > length + 1)
        return NULL;
    return m->subject + (init >= 0 ? RW_MAX(init, 1) - 1 : RW_MAX(length + init, 0));
}

/* Moves *at to the next match that does not end at `refused_end`, and returns its end or NULL. */
static const char *search(rw_matcher *m, const char **at, bool anchored, const char *refused_end) {
    for (;; ++*at) {
        const char *end = rw_match(m, *at);
        if (end && end != refused_end)
            return end;
        if (anchored || *at == m->subject_end)
            return NULL;
    }
}

static const char *search_plain(const rw_matcher *m, const char **at) {
    size_t length = (size_t)(m->pattern_end - m->pattern), left = (size_t)(m->subject_end - *at);
    const char *found = memmem(*at, left, m->pattern, length);
    size_t searched = length + (found ? (size_t)(found - *at) : left);
    rw_lua_charge(m->L, searched / SEARCHED_BYTES_PER_INSTRUCTION);
    *at = found;
    return found ? found + length : NULL;
}

static int nothing(lua_State *L) {
    lua_pushnil(L);
    return 1;
}

/* Lua takes a pattern with none of these as plain text, in which even a lone ")" is no error. */
static bool has_specials(const rw_matcher *m) {
    rw_lua_charge(m->L, (uint64_t)(m->pattern_end - m->pattern));
    for (const char *p = m->pattern; p < m->pattern_end; p++)
        if (*p && strchr("^$*+?.([%-", *p))
            return true;
    return false;
}

static int find(lua_State *L) {
    rw_matcher m;
    start(L, &m);
    const char *at = first_place(&m);
    if (!at)
        return nothing(L);
    bool plain = lua_toboolean(L, 4) || !has_specials(&m);
    const char *end = plain ? search_plain(&m, &at) : search(&m, &at, take_anchor(&m), NULL);
    if (!end)
        return nothing(L);
    lua_pushinteger(L, at - m.subject + 1);
    lua_pushinteger(L, end - m.subject);
    return 2 + (!plain && m.count ? rw_match_push_all(&m, at, end) : 0);
}

static int match(lua_State *L) {
    rw_matcher m;
    start(L, &m);
    const char *at = first_place(&m);
    const char *end = at ? search(&m, &at, take_anchor(&m), NULL) : NULL;
    return end ? rw_match_push_all(&m, at, end) : nothing(L);
}

typedef struct {
    rw_matcher matcher;
    const char *at, *last_end; /* `at` is NULL once it is done */
} walk;

/* Its other two upvalues keep the strings alive. */
static int gmatch_step(lua_State *L) {
    walk *w = lua_touserdata(L, lua_upvalueindex(1));
    const char *at = w->at;
    w->at = w->last_end = at ? search(&w->matcher, &at, false, w->last_end) : NULL;
    return w->at ? rw_match_push_all(&w->matcher, at, w->at) : 0;
}

static int gmatch(lua_State *L) {
    lua_settop(L, 3);
    walk *w = lua_newuserdatauv(L, sizeof *w, 0);
    start(L, &w->matcher);
    w->at = first_place(&w->matcher);
    w->last_end = NULL;
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, gmatch_step, 3);
    return 1;
}

static void add_template(const rw_matcher *m, luaL_Buffer *out, const char *at, const char *end) {
    size_t length = 0;
    const char *text = lua_tolstring(m->L, 3, &length);
    rw_lua_charge(m->L, length);
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '%' || text[++i] == '%') {
            luaL_addchar(out, text[i]);
        } else if (text[i] == '0') {
            luaL_addlstring(out, at, (size_t)(end - at));
        } else if (isdigit((uint8_t)text[i])) {
            rw_match_push(m, text[i] - '1', at, end);
            luaL_addvalue(out);
        } else {
            rw_lua_fail(m->L, "%% in a replacement needs a digit or another %% after it");
        }
    }
}

static void add_replacement(const rw_matcher *m, luaL_Buffer *out, const char *at,
                            const char *end) {
    lua_State *L = m->L;
    if (lua_isstring(L, 3)) {
        add_template(m, out, at, end);
        return;
    }
    if (lua_istable(L, 3)) {
        rw_match_push(m, 0, at, end);
        lua_gettable(L, 3);
    } else {
        lua_pushvalue(L, 3);
        lua_call(L, rw_match_push_all(m, at, end), 1);
    }
    if (!lua_toboolean(L, -1)) {
        lua_pop(L, 1);
        lua_pushlstring(L, at, (size_t)(end - at));
    }
    if (!lua_isstring(L, -1))
        rw_lua_fail(L, "a replacement must be a string or a number, not %s",
                    rw_lua_describe(L, -1));
    luaL_addvalue(out);
}

static int gsub(lua_State *L) {
    rw_matcher m;
    start(L, &m);
    luaL_argexpected(L, lua_isstring(L, 3) || lua_istable(L, 3) || lua_isfunction(L, 3), 3,
                     "string, table or function");
    bool anchored = take_anchor(&m);
    lua_Integer limit = luaL_optinteger(L, 4, LUA_MAXINTEGER), count = 0;
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    const char *copied = m.subject;
    for (; count < limit && !(anchored && count); count++) {
        const char *at = copied;
        const char *end = search(&m, &at, anchored, count ? copied : NULL);
        if (!end)
            break;
        luaL_addlstring(&out, copied, (size_t)(at - copied));
        add_replacement(&m, &out, at, end);
        copied = end;
    }
    luaL_addlstring(&out, copied, (size_t)(m.subject_end - copied));
    luaL_pushresult(&out);
    lua_pushinteger(L, count);
    return 2;
}

void rw_lua_open_patterns(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"find", find}, {"match", match}, {"gmatch", gmatch}, {"gsub", gsub}, {0}};
    lua_getglobal(L, "string");
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}
