#include "fixture.h"

#define CLASS                                                                                      \
    "local Base = {} Base.__index = Base function Base:twice() return self.n * 2 end "             \
    "local Class = setmetatable({}, Base) Class.__index = Class "                                  \
    "local kept = setmetatable({n = 4}, Class) "

TEST(a_write_to_what_loading_made_is_an_error_that_names_it) {
    static const char *const cases[][3] = {
        {"", "score = 1", "write the global score;"},
        {"score = 0", "score = 1", "write the global score;"},
        {"", "_G['a' .. 'b'] = 1", "write the global ab;"},
        {"", "math.pi = 3", "write math.pi;"},
        {"local t = {n = 1}", "t.n = nil", "write t.n;"},
        {"local t = {a = {b = {}}}", "local alias = t.a.b alias[2] = 1", "write t.a.b[2];"},
        {"local t = {{}}", "t[1][true] = 1", "write t[1][...];"},
        {"local t = {1}", "table.insert(t, 2)", "write t[2];"},
        {"local t = {1}", "table.remove(t)", "write t[1];"},
        {"local t = {2, 1}", "table.sort(t)", "write t[1];"},
        {"local t = {}", "table.move({1}, 1, 1, 1, t)", "write t[1];"},
        {"local t = {}", "setmetatable({}, {__newindex = t}).x = 1", "write t.x;"},
        {"local t = {}", "setmetatable(t, {})", "change the metatable of t;"},
        {"local t = {['금'] = {}}", "t['금'].n = 1", "write t.금.n;"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++)
        assert_holds(run_after(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(no_path_leads_to_a_writable_table) {
    static const char *const cases[][2] = {
        {"local t = {{}}", "for _, v in pairs(t) do v.x = 1 end"},
        {"local t = {}", "select(2, pairs(t)).x = 1"},
        {"local t = {{}}", "select(2, next(t)).x = 1"},
        {"local t = {} t.again = t", "t.again.again.x = 1"},
        {"local t = setmetatable({}, {})", "getmetatable(t).x = 1"},
        {"local t = setmetatable({}, {__index = {inner = {}}})", "t.inner.x = 1"},
        {"local t = setmetatable({}, {__index = function(t, k) t[k] = 1 end})", "return t.x"},
        {"local t = setmetatable({}, {__newindex = {}})", "t.x = 1"},
        {"local f do local t = {} f = function() return t end end", "f().x = 1"},
        {"string.cache = {} string = nil", "(''):len() local t = ('').cache t.x = 1"},
        {"local m = {__index = {}} local t = setmetatable({}, m) "
         "m.__index.inner = {} m.__index = nil",
         "t.inner.x = 1"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++)
        EXPECT_ALL(cases[i][0], "a hook cannot write", cases[i][1]);
}

TEST(a_refused_write_changes_nothing) {
    ck_assert_str_eq(run_after("local t = {n = 1}", "pcall(function() t.n = 2 end) return t.n"),
                     "1");
}

TEST(an_iterator_cannot_outlive_loading) {
    assert_holds(load_module("local step = pairs({1}) return function() return step() end"),
                 "step keeps an iterator");
    assert_holds(load_module("words = ('a b'):gmatch('%a')"), "words keeps an iterator");
}

TEST(a_sealed_table_reads_as_it_did) {
    EXPECT_ALL("local t = {1, 2, 3, a = 4} local same = t", "true", "return #t == 3",
               "return t == same and t.a == 4 and t.b == nil",
               "return table.concat(t, ',') == '1,2,3'", "return select(3, table.unpack(t)) == 3",
               "local n = 0 for _, v in ipairs(t) do n = n + v end return n == 6",
               "local n = 0 for _, v in pairs(t) do n = n + v end return n == 10",
               "return next(t, 3) == 'a'", "return ('1'):gsub('.', {['1'] = t.a}) == '4'");
}

TEST(classes_work_across_sealing) {
    EXPECT_ALL(CLASS, "true", "return kept:twice() == 8", "return getmetatable(kept) == Class",
               "local new = setmetatable({n = 1}, Class) new.n = 5 return new:twice() == 10",
               "setmetatable({}, Class) return getmetatable(setmetatable({}, Class)) == Class");
}

TEST(a_hooks_own_variables_and_tables_are_free) {
    ck_assert_str_eq(run("local n, t = 0, {} local function add() n = n + 1 t[n] = n end "
                         "add() add() return #t"),
                     "2");
}
