#include "fixture.h"

#include <stdio.h>

sandbox_fixture sandbox = {NULL, TEST_INSTRUCTIONS, TEST_MEMORY_BYTES, 1};

static char outcome[4096];

static const char *attempt(void (*body)(lua_State *, void *), int64_t instructions) {
    rw_lua_error error;
    outcome[0] = '\0';
    if (!rw_lua_run(sandbox.lua, body, NULL, instructions, &error))
        snprintf(outcome, sizeof outcome, "%d: %s", error.line, error.message);
    return outcome;
}

static void load_and_seal(lua_State *L, void *unused) {
    rw_lua_require(L, "main");
    rw_lua_seal(L, NULL, NULL);
}

const char *load_module(const char *source) {
    static rw_lua_module module = {"main", "scripts/main.lua"};
    module.source = rw_bytes_of_text(source);
    rw_lua_destroy(&sandbox.lua);
    sandbox.lua = rw_lua_create(&(rw_lua_def){&module, 1, sandbox.memory_bytes, &sandbox.random});
    ck_assert(sandbox.lua);
    return attempt(load_and_seal, 20000000);
}

static void call(lua_State *L, void *unused) {
    rw_lua_require(L, "main");
    rw_lua_blame(L, -1);
    lua_call(L, 0, 1);
    snprintf(outcome, sizeof outcome, "%s", rw_lua_push_text(L, -1));
}

const char *call_module(void) {
    return attempt(call, sandbox.instructions);
}

const char *run_after(const char *top, const char *body) {
    static char source[4096];
    snprintf(source, sizeof source, "%s return function() %s end", top, body);
    ck_assert_str_eq(load_module(source), "");
    return call_module();
}

void expect_all(const char *top, const char *part, const char *const *bodies) {
    for (; *bodies; bodies++) {
        const char *got = run_after(top, *bodies);
        ck_assert_msg(strstr(got, part), "%s\ngives \"%s\", not \"%s\"", *bodies, got, part);
    }
}
