/* Our pattern functions against those of the Lua library, on the same seeded cases. */
#include "base/random.h"
#include "fixture.h"

#include <lualib.h>
#include <stdio.h>

enum {
    CASES = 20000
};

/* All that the four functions make of a case, as text. Errors may be worded differently. */
static const char probe[] =
    "local function show(ok, ...)"
    "  local t = table.pack(...)"
    "  for i = 1, t.n do t[i] = type(t[i]) .. ':' .. tostring(t[i]) end"
    "  return ok and table.concat(t, ',') or 'error' "
    "end "
    "local function all(s, p, init)"
    "  local out = {}"
    "  for a, b in s:gmatch(p, init) do out[#out + 1] = show(true, a, b) end"
    "  return table.concat(out, ';') "
    "end "
    "local function swap(a, b) return b and b .. a end "
    "return function(s, p, with, n) return table.concat({"
    "  show(pcall(string.find, s, p)), show(pcall(string.find, s, p, n)),"
    "  show(pcall(string.find, s, p, n, true)), show(pcall(string.match, s, p, n)),"
    "  show(pcall(all, s, p)), show(pcall(all, s, p, n)),"
    "  show(pcall(string.gsub, s, p, with)), show(pcall(string.gsub, s, p, swap, n)),"
    "  show(pcall(string.gsub, s, p, {a = 1, b = false, ab = {}, 'one'}))}, ' | ') end";

typedef struct {
    char subject[128], pattern[128], with[128];
    int number;
    char result[4096];
} pattern_case;

/* A "~" stands for a NUL. */
static void push_text(lua_State *L, const char *text) {
    char bytes[128];
    size_t length = strlen(text);
    for (size_t i = 0; i < length; i++)
        bytes[i] = (char)(text[i] == '~' ? 0 : text[i]);
    lua_pushlstring(L, bytes, length);
}

/* Calls the probe, which is at the top. */
static void call_probe(lua_State *L, pattern_case *c) {
    push_text(L, c->subject);
    push_text(L, c->pattern);
    push_text(L, c->with);
    lua_pushinteger(L, c->number);
    lua_call(L, 4, 1);
    size_t length = 0;
    const char *text = lua_tolstring(L, -1, &length);
    length = RW_MIN(length, sizeof c->result - 1);
    for (size_t i = 0; i < length; i++)
        c->result[i] = (char)(text[i] ? text[i] : '~');
    c->result[length] = '\0';
    lua_pop(L, 1);
}

static void call_ours(lua_State *L, void *c) {
    rw_lua_require(L, "main");
    call_probe(L, c);
}

static void compose(char out[128], uint64_t *seed, uint64_t most, const char *const *pieces,
                    size_t count) {
    int length = 0;
    out[0] = '\0';
    for (uint64_t left = rw_random(seed) % (most + 1); left; left--)
        length += snprintf(out + length, 16, "%s", pieces[rw_random(seed) % count]);
}

#define COMPOSE(out, seed, most, pieces) compose(out, seed, most, pieces, RW_COUNT_OF(pieces))

TEST(patterns_agree_with_the_lua_library) {
    static const char *const subjects[] = {"a", "a", "b", "ab", "B", "1", " ",  "(", ")",
                                           "-", "]", "^", "%",  "~", "z", "\n", "금"};
    static const char *const patterns[] = {
        "a",     "a",      "b",      ".",    ".",     "*",    "+",     "-",    "?",     "*",
        "(",     ")",      "()",     "(.)",  "(a*)",  "(.-)", "^",     "$",    "%",     "[",
        "]",     "[^",     "[ab]",   "[^a]", "[a-z]", "[]a]", "[%a-]", "[a-",  "[%]]",  "~",
        "%a",    "%A",     "%c",     "%d",   "%g",    "%l",   "%p",    "%s",   "%S",    "%u",
        "%w",    "%x",     "%z",     "%Z",   "%%",    "%(",   "%b()",  "%b",   "%baa",  "%f",
        "%f[a]", "%f[%W]", "%f[^~]", "%1",   "%2",    "%0",   "금",    "[금]", "(%w+)", " ",
    };
    static const char *const replacements[] = {"x", "%0", "%1", "%2", "%%", "~", "x", "%"};
    lua_State *real = luaL_newstate();
    luaL_openlibs(real);
    ck_assert(!luaL_dostring(real, probe));
    ck_assert_str_eq(load_module(probe), "");
    uint64_t seed = 1;
    int matched = 0;
    for (int i = 0; i < CASES; i++) {
        pattern_case ours, theirs;
        COMPOSE(ours.subject, &seed, 8, subjects);
        COMPOSE(ours.pattern, &seed, 5, patterns);
        COMPOSE(ours.with, &seed, 2, replacements);
        ours.number = (int)(rw_random(&seed) % 15) - 6;
        theirs = ours;
        lua_pushvalue(real, 1);
        call_probe(real, &theirs);
        rw_lua_error error;
        if (!rw_lua_run(sandbox.lua, call_ours, &ours, 10000000, &error))
            ck_abort_msg("%s", error.message);
        if (strcmp(ours.result, theirs.result) != 0)
            ck_abort_msg("\"%s\" in \"%s\", with \"%s\" and %d:\n%s\n%s", ours.pattern,
                         ours.subject, ours.with, ours.number, ours.result, theirs.result);
        matched += *ours.pattern && strncmp(ours.result, "number", 6) == 0;
    }
    ck_assert_int_gt(matched, CASES / 10);
    lua_close(real);
}

TEST(a_pattern_has_limits_of_its_own) {
    ck_assert_str_eq(run("return select('#', string.match('', ('()'):rep(32)))"), "32");
    assert_holds(run("string.match('', ('()'):rep(33))"), "more than 32 captures");
    ck_assert_str_eq(run("return #string.match(('a'):rep(200), ('a?'):rep(200))"), "200");
    assert_holds(run("string.match(('a'):rep(201), ('a?'):rep(201))"), "more than 200 repeats");
}
