/* `require`, over the modules of a pack. */
#include "lua/state.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char modules_key = 0;

void rw_lua_push_modules(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &modules_key);
}

/* The compiler's message is "file:line: what". */
static _Noreturn void fail_to_compile(lua_State *L, const rw_lua_module *module) {
    const char *message = lua_tostring(L, -1);
    /* It shows a byte that it cannot print as '<\234>'. */
    if (strstr(message, "near '<\\"))
        message = lua_pushfstring(L, "%s; only strings and comments may go beyond ASCII", message);
    for (const char *at = message; (at = strchr(at, ':')); at++) {
        char *end = NULL;
        long line = isdigit((uint8_t)at[1]) ? strtol(at + 1, &end, 10) : 0;
        if (line && strncmp(end, ": ", 2) == 0)
            rw_lua_abort_at(L, module, (int)line, end + 2);
    }
    rw_lua_abort_at(L, module, 1, message);
}

void rw_lua_compile(lua_State *L, const rw_lua_module *module) {
    const char *text = module->source.length ? (const char *)module->source.data : "";
    size_t length = module->source.length;
    if (length > RW_LUA_STRING_BYTES_MAX)
        rw_lua_abort_at(L, module, 1, "the script is larger than 1 MiB");
    if (length >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        rw_lua_abort_at(L, module, 1, "the script is UTF-16; save it as UTF-8");
    size_t mark = length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    const char *chunk = lua_pushfstring(L, "@%s", module->file);
    int status = luaL_loadbufferx(L, text + mark, length - mark, chunk, "t");
    rw_lua_caught(L, status);
    if (status != LUA_OK)
        fail_to_compile(L, module);
    lua_remove(L, -2);
}

static const rw_lua_module *find(lua_State *L, const char *name) {
    const rw_lua_def *def = &rw_lua_of(L)->def;
    rw_lua_charge(L, def->module_count);
    for (size_t i = 0; i < def->module_count; i++)
        if (strcmp(def->modules[i].name, name) == 0)
            return &def->modules[i];
    rw_lua_fail(L, "%s",
                rw_lua_push_unknown(L, "module", name, def->modules, def->module_count,
                                    sizeof *def->modules));
}

static bool running(lua_State *L, const rw_lua_module *module) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(L, level, &frame); level++) {
        rw_lua_charge(L, (uint64_t)level);
        lua_getinfo(L, "S", &frame);
        if (strcmp(frame.what, "main") == 0 && strcmp(frame.source + 1, module->file) == 0)
            return true;
    }
    return false;
}

void rw_lua_require(lua_State *L, const char *name) {
    rw_lua_push_modules(L);
    if (lua_getfield(L, -1, name) == LUA_TNIL) {
        const rw_lua_module *module = find(L, name);
        if (running(L, module))
            rw_lua_fail(L, "the module \"%s\" is required again while it loads", name);
        lua_pop(L, 1);
        rw_lua_compile(L, module);
        rw_lua_error *error = &rw_lua_of(L)->error;
        const rw_lua_module *outer = error->module;
        rw_lua_blame(L, -1);
        lua_call(L, 0, 1);
        error->module = outer;
        if (lua_isnil(L, -1)) {
            lua_pop(L, 1);
            lua_pushboolean(L, true);
        }
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, name);
    }
    lua_remove(L, -2);
}

static int require(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    if (rw_lua_sealed(L))
        rw_lua_fail(L, "require works only while modules load; call it at the top of the file");
    rw_lua_require(L, luaL_gsub(L, name, "/", "."));
    return 1;
}

void rw_lua_open_modules(lua_State *L) {
    lua_newtable(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &modules_key);
    lua_register(L, "require", require);
}
