#include "pack/scripts.h"

#include "base/assert.h"
#include "fixture.h"
#include "roomwire/store/v1/pack.pb-c.h"
#include "wire/wire.h"

#define SCRIPTED GAME("", "script: r, commands: {buy: {}}, jobs: {dig: {}}")
#define LOST "; it would be lost when the room moves, so keep state in a property\n"

static rw_arena arena;
static const rw_pack *pack;

/* Loads `pack` from paths and contents, and gives the report. */
static const char *report_on(const char *game, const char *const *files) {
    RwStore__Pack bundle = RW_STORE__PACK__INIT;
    bundle.format = 1;
    bundle.files = rw_wire_array(&rw_store__pack_file__descriptor, 8, &arena);
    const char *const first[] = {"game.yaml", game};
    for (const char *const *file = first; *file; file = file == first ? files : file + 2) {
        bundle.files[bundle.n_files]->path = (char *)file[0];
        bundle.files[bundle.n_files++]->content = rw_wire_field(rw_bytes_of_text(file[1]));
    }
    const char *report = NULL;
    pack = try_load(rw_wire_encode(&bundle.base, &arena), &report);
    return report;
}

#define REPORT(game, ...) report_on(game, (const char *const[]){__VA_ARGS__, NULL})

/* Asserts that the script's one problem starts with `start`, or with "" that it has none. */
static void expect(const char *script, const char *start) {
    const char *report = REPORT(SCRIPTED, "scripts/r.lua", script);
    const char *whole = *start ? rw_arena_format(&arena, "dir/scripts/r.lua:%s", start) : "";
    ck_assert_msg(*start ? strncmp(report, whole, strlen(whole)) == 0 && !strchr(report, '\n')[1]
                         : !*report,
                  "%.999s\ngives \"%s\", not \"%s\"", script, report, whole);
}

/* The body of a hook is line 3. */
static void expect_of_hook(const char *body, const char *start) {
    expect(rw_arena_format(&arena,
                           "local count, kept = 0, {inner = {}} shared = {}\n"
                           "return {tick = function(dt)\n%s\nend}",
                           body),
           start);
}

TEST(a_pack_knows_which_hooks_its_scripts_have) {
    ck_assert_str_eq(REPORT(GAME("script: lib.p", "script: r"), "scripts/lib/p.lua",
                            "local p = {} function p:tick() end return p", "scripts/r.lua",
                            "require('lib/p').died = type return {join = type}"),
                     "");
    ck_assert_uint_eq(pack->scripts->kind_hooks[0], 1U << RW_HOOK_JOIN);
    ck_assert_uint_eq(pack->scripts->prefab_hooks[0], 1U << RW_HOOK_TICK | 1U << RW_HOOK_DIED);
    ck_assert(pack->scripts->prefabs_tick);
    ck_assert_ptr_null(load(GAME("", ""))->scripts);
}

TEST(a_mistake_in_loading_has_its_line_and_column) {
    static const char *const cases[][2] = {
        {"local a = 1\nlocal b = = 2", "2:9: unexpected symbol near '='"},
        {"\n  error('no')", "2:3: no\n"},
        {"\n  while true do end", "2:3: the script ran past its budget of 25000000"},
        {"local t = {} for i = 1, 99 do t[i] = ('a'):rep(999):rep(999) end",
         "1:1: the scripts need more than their 32 MiB"},
        {"\nrequire('rr')", "2:10: unknown module \"rr\""},
        {"\nrequire('r')", "2:10: the module \"r\" is required again while it loads"},
        {"\nroom.spawn('p')", "2:1: room.spawn works only in a hook"},
        {"local r = {}", "1:1: the script must end by returning its table of hooks"},
        {"", "1:1: the script must end by returning"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++)
        expect(cases[i][0], cases[i][1]);
}

TEST(a_module_holds_only_hooks_and_declared_handlers) {
    static const char *const cases[][2] = {
        {"return {\n jion = function() end}",
         "2:2: unknown room hook \"jion\"; did you mean \"join\""},
        {"return {activate = type}", "1:9: unknown room hook \"activate\""},
        {"return {tick = 1}", "1:9: tick must be a function, not a number"},
        {"return {jobs = type}", "1:9: jobs must be a table, not a function"},
        {"return {commands = {buy = {}}}", "1:21: buy must be a function, not a table"},
        {"return {commands = {bye = type}}", "1:21: unknown command \"bye\""},
        {"return {jobs = {buy = type}}", "1:17: unknown job \"buy\""},
        {"return {type}", "1:1: unknown room hook"},
        {"local r = {}\nfunction r:tick() end return r", "2:12: a room's hook gets no self"},
        {"local c = {}\nfunction c:buy() end return {commands = c}", "2:12: a room's hook gets no"},
        {"return setmetatable({}, {__index = {tick = type}})", "1:8: hooks are not inherited"},
        {"return {jobs = setmetatable({}, {__index = {}})}", "1:9: hooks are not inherited"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++)
        expect(cases[i][0], cases[i][1]);
}

TEST(a_write_that_would_be_lost_is_found_before_it_runs) {
    static const char *const cases[][2] = {
        {"count = count + 1", "3:1: a hook cannot write the captured variable count" LOST},
        {"if dt then total = 1 end", "3:12: a hook cannot write the global total" LOST},
        {"kept.x = 1", "3:1: a hook cannot write kept.x" LOST},
        {"kept[dt] = (kept[dt] or 0) + 1", "3:1: a hook cannot write into the table kept" LOST},
        {"kept[#kept + 1] = {dt, tostring(dt)}", "3:1: a hook cannot write into the table kept"},
        {"kept.inner[1] = dt > 1", "3:6: a hook cannot write into the table inner"},
        {"shared.x = 1", "3:1: a hook cannot write into the table shared"},
        {"pcall(function() return function() count = 1 end end)", "3:36: a hook cannot write the"},
        {"function helper() end", "3:10: a hook cannot write the global helper"},
        {"_ENV = {}", "3:1: a hook cannot write the captured variable _ENV"},
        {"return totl", "3:8: unknown global \"totl\""},
        {"room.spwan('p')", "3:6: unknown room function \"spwan\"; did you mean \"spawn\"?"},
        {"room:spawn('p')", "3:1: call the functions of room with \".\""},
        {"math.pow(1, 2)", "3:6: unknown math function \"pow\""},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++)
        expect_of_hook(cases[i][0], cases[i][1]);
}

TEST(a_write_that_may_be_harmless_is_not_reported) {
    static const char *const bodies[] = {
        "local count = 0 local function add() count = count + 1 end add()",
        "local t = {} t[kept] = kept t.x = kept.inner t[1] = shared",
        "local t = kept t = {} t.x = 1",
        "local t = dt and {} or kept t.x = 1",
        "local t = {} if not dt then t = kept end t.x = 1",
        "local t = kept for i = 1, 2 do if i > 1 then t.x = 1 end t = {} end",
        "local t, i = kept, 0 while i < 2 do if i > 0 then t.x = 1 end t, i = {}, i + 1 end",
        "local t local function renew() t = {} end t = kept renew() t.x = 1",
        "room.object('a').gold = kept.price or math.huge",
    };
    for (size_t i = 0; i < RW_COUNT_OF(bodies); i++)
        expect_of_hook(bodies[i], "");
    expect("local n, t = 0, {} local function add() n = n + 1 t[n] = n end add() "
           "return {tick = function() return n, t end}",
           "");
}

TEST(a_captured_variable_is_found_however_its_function_is_reached) {
    static const char *const keepers[] = {
        "held = {{f}}",
        "held = {[f] = 1}",
        "held = setmetatable({}, {__index = f})",
        "held = function() return f end",
        "string.f = f string = nil",
    };
    for (size_t i = 0; i < RW_COUNT_OF(keepers); i++)
        expect(rw_arena_format(&arena, "local n\nlocal function f() n = 1 end\n%s return {}",
                               keepers[i]),
               "2:20: a hook cannot write the captured variable n");
}

TEST(a_long_function_with_many_constants_keeps_its_lines) {
    const char *body = "";
    for (int i = 0; i < 400; i++)
        body = rw_arena_format(&arena, "%sdt = dt .. 'k%d' .. %d.5\n", body, i, i);
    expect_of_hook(rw_arena_format(&arena, "%s--[[%s]] count = 1", body, body),
                   "803:4: a hook cannot write the captured variable count");
}

TEST(every_mistake_is_reported_and_each_only_once) {
    const char *game = HEAD "rooms: {a: {script: r}, b: {script: r}, c: {script: bad}}";
    const char *twice = "local function make() return function() n = 1 end end\n"
                        "return {join = make(), leave = make(), tick = 1}";
    ck_assert_str_eq(REPORT(game, "scripts/bad.lua", "x =", "scripts/r.lua", twice,
                            "scripts/unused.lua", "\nend"),
                     "dir/scripts/bad.lua:1:1: unexpected symbol near <eof>\n"
                     "dir/scripts/r.lua:1:41: a hook cannot write the global n" LOST
                     "dir/scripts/r.lua:2:40: tick must be a function, not a number\n"
                     "dir/scripts/unused.lua:2:1: <eof> expected near 'end'\n");
}

TEST(an_error_is_in_the_module_that_has_it) {
    ck_assert_str_eq(REPORT(SCRIPTED, "scripts/lib.lua", "return function()\nerror('no') end",
                            "scripts/r.lua", "require('lib')()"),
                     "dir/scripts/lib.lua:2:1: no\n");
    ck_assert_str_eq(REPORT(SCRIPTED, "scripts/lib.lua", "", "scripts/r.lua",
                            "require('lib') return ('a'):rep(1 << 21)"),
                     "dir/scripts/r.lua:1:1: a string would be longer than 1 MiB\n");
}

TEST(a_script_key_names_one_module) {
    expect_refusal(GAME("", "script: r"), "there is no file scripts/r.lua");
    expect_refusal(GAME("", "script: scripts/r.lua"), "write NAME for scripts/NAME.lua");
    ck_assert(strstr(REPORT(GAME("", "script: mach"), "scripts/match.lua", ""), "\"match\"?"));
    ck_assert_str_eq(
        REPORT(GAME("", ""), "scripts/a.b.lua", "", "scripts/a/b.lua", ""),
        "dir/scripts/a/b.lua:1:1: scripts/a.b.lua is the module \"a.b\" too; rename one of them\n");
}

TEST(scripts_read_as_people_save_them) {
    expect("\xef\xbb\xbf-- 규칙\r\nreturn {}\r\n", "");
    expect("\xef\xbb\xbfreturn {jion = type}", "1:9: unknown room hook");
    expect("return {\r\n\r\ntick = function() print('금화') n = 1 end}", "3:31: a hook cannot");
    expect("return {\r\rtick = function() n = 1 end}", "3:19: a hook cannot");
    expect("\xff\xfer", "1:1: the script is UTF-16; save it as UTF-8");
    expect("\nlocal 금 = 1", "2:1: <name> expected near '<\\234>'; only strings and comments may");
    const char *game = GAME("", "script: 규칙, commands: {구매: {}}");
    ck_assert_str_eq(REPORT(game, "scripts/규칙.lua", "return {commands = require('새 폴더.상점')}",
                            "scripts/새 폴더/상점.lua", "return {['구매'] = type}"),
                     "");
}

TEST(a_path_longer_than_lua_shows_is_reported_whole) {
    const char *name = "아주_아주_아주_아주_아주_아주_아주_아주_아주_긴_이름";
    const char *path = rw_arena_format(&arena, "scripts/%s.lua", name);
    ck_assert_str_eq(REPORT(SCRIPTED, "scripts/r.lua",
                            rw_arena_format(&arena, "require('%s')", name), path, "\nerror('no')"),
                     rw_arena_format(&arena, "dir/%s:2:1: no\n", path));
}

TEST(a_script_holds_one_mebibyte) {
    expect(rw_arena_format(&arena, "%-*s", 1 << 20, "return {}"), "");
    expect(rw_arena_format(&arena, "%-*s", (1 << 20) + 1, "return {}"),
           "1:1: the script is larger than 1 MiB");
}

TEST(deep_nesting_is_refused) {
    const char *script = "return ";
    for (int i = 0; i < 300; i++)
        script = rw_arena_format(&arena, "%s{", script);
    ck_assert(strstr(REPORT(SCRIPTED, "scripts/r.lua", script), "r.lua:1:"));
}

TEST(limits_have_defaults_and_ranges) {
    expect("return {}", "");
    ck_assert_int_eq(pack->scripts->hook_instructions, 5000000);
    ck_assert_int_eq(pack->scripts->flush_instructions, 25000000);
    ck_assert_uint_eq(pack->scripts->memory_bytes, 32 << 20);
    expect_refusal(GAME("", "") "lua: {hook_instructions: 200000001}", "200000000");
    expect_refusal(GAME("", "") "lua: {flush_instructions: 999}", "1000");
    expect_refusal(GAME("", "") "lua: {memory_mib: 1025}", "1024");
    expect_refusal(GAME("", "") "lua: {memory: 1}", "memory");
}

TEST(the_smallest_limits_leave_room_for_a_script) {
    const char *game =
        SCRIPTED "lua: {hook_instructions: 1000, flush_instructions: 1000, memory_mib: 1}";
    ck_assert_str_eq(REPORT(game, "scripts/r.lua", "return {tick = function() end}"), "");
    rw_lua *lua = rw_scripts_open(pack, NULL, NULL, NULL, &(rw_lua_error){0});
    ck_assert_ptr_nonnull(lua);
    rw_lua_destroy(&lua);
    ck_assert(strstr(REPORT(game, "scripts/r.lua", "for i = 1, 2000 do end return {}"),
                     "budget of 1000 "));
}
