/* What the files of the sandbox share. Nothing outside common/lua includes this. */
#pragma once
#include "lua/sandbox.h"

struct rw_lua {
    lua_State *L;
    rw_lua_def def;
    size_t used_bytes, collect_at_bytes;
    bool sealed;
    size_t longest_loaded_bytes; /* of the strings that were made before sealing */
    rw_buffer dump;              /* inspect.c's; here, so that an error cannot leak it */

    /* Of the current run. */
    int64_t budget, spent;
    size_t longest_bytes;
    bool aborted;
    rw_lua_error error;
};

static inline rw_lua *rw_lua_of(lua_State *L) {
    return *(rw_lua **)lua_getextraspace(L);
}

/* Scripts never get hold of a real metatable, so its array part is ours. These are set in that of
 * a sealed table. */
enum {
    RW_META_CONTENTS = 1,
    RW_META_NAME,
    RW_META_COPY, /* what setmetatable made of the table, once it has been used as a metatable */
};

/* sandbox.c */
/* The module that a chunk's source names, or NULL. */
const rw_lua_module *rw_lua_module_of(const rw_lua *lua, const char *source);
/* After a lua_pcall with this status: raises the error again if it must end the run. */
void rw_lua_caught(lua_State *L, int status);
/* Ends the run with an error whose place is known. */
_Noreturn void rw_lua_abort_at(lua_State *L, const rw_lua_module *module, int line,
                               const char *message);

/* Each adds its part to the globals. */
void rw_lua_open_library(lua_State *L);
void rw_lua_open_guards(lua_State *L);
void rw_lua_open_modules(lua_State *L);
void rw_lua_open_numbers(lua_State *L);
void rw_lua_open_order(lua_State *L);
void rw_lua_open_patterns(lua_State *L);
void rw_lua_open_vectors(lua_State *L);

/* order.c: as rw_lua_push_keys, but keys that have no order come last instead of being an error. */
lua_Integer rw_lua_push_any_keys(lua_State *L, int index);
/* inspect.c: reports what the Lua function at `index` would do wrong once the state is sealed. */
void rw_lua_inspect(lua_State *L, int index, rw_lua_report *report, void *user);

/* library.c: as rw_lua_push_unknown, among the text keys of the table at `index`. */
const char *rw_lua_push_unknown_key(lua_State *L, const char *what, const char *name, int index);

#define RW_USE_A_PROPERTY "; it would be lost when the room moves, so keep state in a property"
