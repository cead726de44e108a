/* A script that escaped would hang, and Check's timeout would fail its test. */
#include "fixture.h"

#include <stdio.h>

#define SPENT "ran past its budget of 200000 instructions"
#define FULL "need more than their 8 MiB of memory"
#define SPIN "local function spin() while true do end end"

TEST(a_loop_ends_at_its_budget_and_the_next_run_has_a_new_one) {
    ck_assert_str_eq(run("\n\nwhile true do end"), "3: the script " SPENT "; is a loop endless?");
    ck_assert_int_eq(rw_lua_spent(sandbox.lua), TEST_INSTRUCTIONS);
    ck_assert_str_eq(run("local n = 0 for i = 1, 60000 do n = n + 1 end return n"), "60000");
    ck_assert_str_eq(call_module(), "60000");
    ck_assert_int_gt(rw_lua_spent(sandbox.lua), 120000);
    ck_assert_int_lt(rw_lua_spent(sandbox.lua), 121000);
}

TEST(no_protected_call_outlasts_the_budget) {
    EXPECT_ALL(SPIN, SPENT, "pcall(spin) return 'caught'", "while true do pcall(spin) end",
               "while true do pcall(pcall, pcall, spin) end", "xpcall(spin, spin)",
               "while true do xpcall(error, spin) end", "while true do pcall(error) end",
               "::again:: goto again", "local function f() return f() end f()");
}

TEST(callbacks_from_c_share_the_budget) {
    EXPECT_ALL(SPIN, SPENT, "table.sort({1, 2}, spin)", "string.gsub('a', '.', spin)",
               "pcall(table.sort, {1, 2}, function() pcall(spin) end) return 'caught'",
               "tostring(setmetatable({}, {__tostring = spin}))",
               "string.format('%s', setmetatable({}, {__tostring = spin}))",
               "table.concat(setmetatable({}, {__index = spin}), '', 1, 2)");
}

TEST(work_in_c_is_charged) {
    EXPECT_ALL("", SPENT, "string.rep('', 1e15)", "table.move({}, 1, 1e15, 2)",
               "table.move({}, math.mininteger, math.maxinteger, 1)",
               "table.concat(setmetatable({}, {__index = type}), '', 1, 1e15)",
               "string.find(('a'):rep(3000), '.-.-.-.-.-b')",
               "string.match(('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40) .. 'b')",
               "string.gsub(('('):rep(3000), '%b()', '')",
               "for _ in string.gmatch(('a'):rep(3000), 'a*b') do end");
}

/* Each would fit in the budget many times over if a call counted as one instruction. */
TEST(a_call_is_charged_for_the_size_of_its_arguments) {
    static const char *const calls[] = {
        "s:find('b', 1, true)",
        "s:find('b')",
        "s:upper()",
        "s:reverse()",
        "s:sub(2)",
        "s:byte(1, 4000)",
        "local _ = s .. 'b'",
        "tonumber(s)",
        "utf8.len(s)",
        "utf8.codepoint(s, -4000, -1)",
        "utf8.offset(s, 9000)",
        "('%s'):format(s)",
        "table.concat(t)",
        "table.unpack(t)",
        "table.sort(t)",
        "table.insert(t, 1, 0)",
        "table.remove(t, 1)",
        "next(t)",
        "pairs(t)",
        "setmetatable({}, t)",
    };
    for (size_t i = 0; i < RW_COUNT_OF(calls); i++) {
        char body[256];
        snprintf(body, sizeof body,
                 "local t = {} for i = 1, 4000 do t[i] = i end for i = 1, 1000 do %s end",
                 calls[i]);
        EXPECT_ALL("local s = ('a'):rep(16000)", SPENT, body);
    }
}

TEST(instructions_weigh_more_while_strings_or_argument_lists_are_long) {
    EXPECT_ALL("local a, b = ('a'):rep(1e6), ('a'):rep(1e6)", SPENT,
               "for i = 1, 10000 do local _ = a < b end");
    EXPECT_ALL("local function f(...) for i = 1, 10000 do math.max(...) end end", SPENT,
               "f(string.byte(('a'):rep(4000), 1, -1))");
}

TEST(reading_a_long_string_piece_by_piece_costs_only_the_pieces) {
    EXPECT_ALL("local s = ('a'):rep(4000)", "done",
               "for i = 1, #s do s:byte(i, i + 1) end return 'done'",
               "for i = 1, #s do utf8.codepoint(s, i, i) end return 'done'",
               "for i = 1, #s do utf8.len(s, i, i) end return 'done'",
               "for i = 1, #s do utf8.offset(s, 2, i) end return 'done'");
}

TEST(metamethods_that_no_budget_could_stop_are_refused) {
    EXPECT_ALL(SPIN, "is not available to scripts", "setmetatable({}, {__gc = spin})",
               "setmetatable({}, {__close = spin})", "setmetatable({}, {__len = spin})",
               "setmetatable({}, {__mode = 'k'})", "setmetatable({}, {__pairs = spin})",
               "setmetatable({}, {__metatable = 1})");
    assert_holds(run("local t = {} t.__call = t setmetatable(t, t)()"), "must be a function");
    ck_assert_str_eq(run("local m = {} local t = setmetatable({1}, m)"
                         "m.__len = function() return 1e15 end return #t"),
                     "1");
}

TEST(what_reaches_outside_is_left_out) {
    EXPECT_ALL("", "unknown global", "return coroutine", "return debug", "return io", "return os",
               "return package", "return load", "return loadfile", "return dofile",
               "return collectgarbage", "return warn", "return rawget", "return rawset",
               "return rawlen");
    EXPECT_ALL("", "nil", "return math.randomseed", "return string.dump", "return ('').dump",
               "return string.pack", "return string.packsize", "return string.unpack",
               "return getmetatable('')", "return getmetatable(_G)",
               "return getmetatable(vec(0, 0, 0))");
    assert_holds(load_module(LUA_SIGNATURE "T"), "binary chunk");
}

TEST(no_protected_call_catches_running_out_of_memory) {
    sandbox.instructions = 100000000;
    EXPECT_ALL("local function fill() local t = {} while true do t[#t + 1] = {} end end", FULL,
               "fill()", "pcall(fill) return 'caught'", "xpcall(fill, type) return 'caught'",
               "pcall(string.rep, ('a'):rep(1000), 10000) return 'caught'");
}

static void hold_megabytes(lua_State *L, void *count) {
    rw_lua_require(L, "main");
    lua_pushinteger(L, *(int *)count);
    lua_call(L, 1, 0);
}

TEST(memory_is_free_again_after_a_run_that_filled_it) {
    ck_assert_str_eq(load_module("return function(count) local t = {} "
                                 "for i = 1, count do t[i] = ('a'):rep(1000):rep(1000) end end"),
                     "");
    rw_lua_error error;
    ck_assert(!rw_lua_run(sandbox.lua, hold_megabytes, &(int){50}, 100000000, &error));
    assert_holds(error.message, FULL);
    ck_assert(rw_lua_run(sandbox.lua, hold_megabytes, &(int){5}, 100000000, &error));
}

TEST(garbage_does_not_count_against_a_string_that_is_being_built) {
    sandbox.instructions = 100000000;
    ck_assert_str_eq(run("local kept, piece = {}, ('a'):rep(1000) "
                         "for i = 1, 5000 do kept[i] = piece .. i end "
                         "for i = 1, 200 do "
                         "  for j = 1, 100 do local _ = piece .. j end "
                         "  piece:rep(100) "
                         "end return #kept"),
                     "5000");
}

TEST(a_string_holds_one_mebibyte) {
    sandbox.instructions = 100000000;
    ck_assert_str_eq(run("return #('a'):rep(1 << 20)"), "1048576");
    EXPECT_ALL("", "a string would be longer than 1 MiB", "return ('a'):rep((1 << 20) + 1)",
               "local s = 'a' while true do pcall(function() s = s .. s end) end");
}

TEST(a_call_takes_4096_values) {
    sandbox.instructions = 100000000;
    const char *top = "local function f(...) for i = 1, 200 do end return select('#', ...) end";
    ck_assert_str_eq(run_after(top, "return f(table.unpack({}, 1, 4096))"), "4096");
    EXPECT_ALL(top, "more than 4096", "f(0, table.unpack({}, 1, 4096))",
               "table.unpack({}, 1, 4097)", "string.byte(('a'):rep(4097), 1, -1)",
               "utf8.codepoint(('a'):rep(4097), 1, -1)");
}

TEST(endless_recursion_is_an_error) {
    sandbox.instructions = 100000000;
    assert_holds(run("local function f() return 1 + f() end f()"), FULL);
    sandbox.memory_bytes = 256 << 20;
    EXPECT_ALL("", "stack overflow", "local function f() return 1 + f() end f()",
               "local function f() string.gsub('a', '.', f) end f()",
               "local function f() table.sort({1, 2}, f) end f()",
               "return setmetatable({}, {__index = function(t, k) return t[k] + 1 end}).x");
}

TEST(every_shortage_of_memory_while_starting_fails_cleanly) {
    size_t refused = 0;
    for (size_t bytes = 0; bytes < 32 << 10; bytes += 199) {
        rw_lua *lua = rw_lua_create(&(rw_lua_def){.memory_bytes = bytes});
        refused += !lua;
        rw_lua_destroy(&lua);
    }
    ck_assert_uint_gt(refused, 20);
}
