/* Order, random numbers, errors and vectors. */
#include "fixture.h"

#include <stdio.h>

#define JOINED(loop)                                                                               \
    "local out = {} " loop " do out[#out + 1] = tostring(k) end "                                  \
    "return table.concat(out, ' ')"

TEST(keys_come_in_one_order) {
    const char *top = "local t = {b = 1, ab = 1, a = 1, ['금'] = 1, B = 1, [2] = 1, [1.5] = 1, "
                      "[-1] = 1, [true] = 1, [false] = 1, [(1 << 53) + 1] = 1, [1 << 53] = 1}";
    const char *order = "false true -1 1.5 2 9007199254740992 9007199254740993 B a ab b 금";
    ck_assert_str_eq(run_after(top, JOINED("for k in pairs(t)")), order);
    ck_assert_str_eq(run_after(top, JOINED("for k in next, t")), order);
    EXPECT_ALL("", "has no order to walk", "pairs({[{}] = 1})", "next({[type] = 1})",
               "pairs({[vec(1, 2, 3)] = 1})");
}

static void walk_handles(lua_State *L, void *unused) {
    static const uint64_t handles[] = {2, 7, RW_LUA_FIRST_ENTITY, UINT64_MAX - 1, UINT64_MAX};
    lua_newtable(L);
    for (size_t i = RW_COUNT_OF(handles); i--;) {
        void *pointer = NULL;
        memcpy(&pointer, &handles[i], sizeof pointer);
        lua_pushboolean(L, true);
        lua_rawsetp(L, 1, pointer);
    }
    lua_pushboolean(L, true);
    lua_setfield(L, 1, "z");
    ck_assert_int_eq(rw_lua_push_keys(L, 1), 1 + RW_COUNT_OF(handles));
    for (size_t i = 0; i < RW_COUNT_OF(handles); i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 2);
        ck_assert_uint_eq(rw_lua_handle(L, -1), handles[i]);
    }
}

TEST(players_then_entities_come_after_strings) {
    load_module("");
    ck_assert(rw_lua_run(sandbox.lua, walk_handles, NULL, TEST_INSTRUCTIONS, &(rw_lua_error){0}));
}

TEST(a_walk_passes_over_keys_that_were_cleared) {
    ck_assert_str_eq(run("local t, out = {a = 1, b = 2, c = 3}, '' "
                         "for k in pairs(t) do t[k], t.b, out = nil, nil, out .. k end return out"),
                     "ac");
}

TEST(sorting_is_stable_at_every_length) {
    sandbox.instructions = 10000000;
    ck_assert_str_eq(run("for n = 0, 70 do local t = {} "
                         "  for i = 1, n do t[i] = {key = math.random(5), at = i} end "
                         "  table.sort(t, function(a, b) return a.key < b.key end) "
                         "  assert(#t == n) "
                         "  for i = 2, n do local a, b = t[i - 1], t[i] "
                         "    assert(a.key < b.key or a.key == b.key and a.at < b.at) end "
                         "end local t = {'b', 'c', 'a'} table.sort(t) return table.concat(t)"),
                     "abc");
    assert_holds(run("table.sort({1, 'a'})"), "attempt to compare");
}

TEST(no_text_shows_an_address) {
    ck_assert_str_eq(run("return tostring({}) .. ('|%%|%d|%-9s|%s'):format(1, type, {})"),
                     "table|%|1|function |table");
    EXPECT_ALL("", "%p is not available", "('%p'):format({})", "('%d %-20p'):format(1, 'a')");
}

TEST(random_numbers_depend_on_the_generator_alone) {
    sandbox.random = 7;
    char first[128];
    const char *draw = "return math.random() .. ' ' .. math.random(1 << 40)";
    snprintf(first, sizeof first, "%s", run(draw));
    ck_assert_str_ne(call_module(), first);
    sandbox.random = 7;
    ck_assert_str_eq(run(draw), first);
}

TEST(random_numbers_cover_their_range_and_no_more) {
    ck_assert_str_eq(
        run("local t = {} for i = 1, 300 do t[math.random(-1, 2)] = true "
            "local x = math.random() assert(x >= 0 and x < 1) end "
            "math.random(math.mininteger, math.maxinteger) " JOINED("for k in pairs(t)")),
        "-1 0 1 2");
    assert_holds(run("math.random(#{})"), "no number from 1 to 0");
    assert_holds(load_module("math.random()"), "only a hook can draw them");
}

TEST(an_error_has_its_line) {
    static const char *const cases[][2] = {
        {"\nerror('no')", "2: no"},
        {"\n\nerror('no', 0)", "3: no"},
        {"local function f()\nerror('no', 2) end\nf()", "3: no"},
        {"\nerror({})", "2: error was called with a table"},
        {"\nassert(false, '금')", "2: 금"},
        {"local t\r\n\r\nreturn t.x", "3: attempt to index a nil value (local 't')"},
        {"\nreturn mth.pi", "2: unknown global \"mth\"; did you mean \"math\"?"},
        {"pcall(error, 'first')\nerror('second')", "2: second"},
        {"table.sort({1, 2}, function()\nerror('no') end)", "2: no"},
        {"\nrequire('main')",
         "2: require works only while modules load; call it at the top of the file"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++)
        ck_assert_str_eq(run(cases[i][0]), cases[i][1]);
    ck_assert_uint_eq(strlen(run("error(('a'):rep(9000))")),
                      strlen("1: ") + RW_LUA_MESSAGE_BYTES - 1);
}

TEST(protected_calls_catch_ordinary_errors) {
    EXPECT_ALL("", "true", "local ok, a, b = pcall(math.modf, 1.5) return ok and b == 0.5",
               "local t = {} local ok, e = pcall(error, t) return not ok and e == t",
               "return select('#', xpcall(math.max, error, 1, 2)) == 2",
               "local ok, e = xpcall(error, string.upper, 'no', 0) return not ok and e == 'NO'");
}

TEST(vectors_compute) {
    EXPECT_ALL("local a, b = vec(3, 0, 4), vec(1, 2, 3)", "true",
               "return a + b == vec(4, 2, 7) and a - b == vec(2, -2, 1) and a ~= b",
               "return 2 * b == b * 2 and -b * 2 / 4 == vec(-0.5, -1, -1.5)",
               "return a:length() == 5 and b:distance({1, 2, 5}) == 2 and a:dot(b) == 15",
               "return a:normalized() == vec(0.6, 0, 0.8) and (a * 0):normalized():length() == 0",
               "return a:cross(b) == vec(-8, -5, 6) and a:lerp(b, 0.5) == vec(2, 1, 3.5)",
               "return b:flat() == vec(1, 0, 3) and a + {x = 1, z = 3} == vec(4, 0, 7)",
               "return vec(0, 0, 1):yaw() == math.pi / 2",
               "return vec(1, 5, 0):rotated(math.pi / 2):distance(vec(0, 5, 1)) < 1e-9",
               "return tostring(b) == '(1, 2, 3)' and b.x + b.y + b.z == 6");
    EXPECT_ALL("local a = vec(3, 0, 4)", "a vector was expected", "return a + 1",
               "return a + {1, 2}", "return a + {1, 2, z = 3}", "return a + {}", "a.length()");
    assert_holds(run("vec(1, 2, 3).x = 0"), "a vector never changes");
    assert_holds(run("vec(1, 2, 3):lenght()"), "did you mean \"length\"?");
}
