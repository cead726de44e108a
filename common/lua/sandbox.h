/* A Lua state that is bounded, deterministic and, once its modules have loaded, read-only.
 * docs/lua.md says how it differs from standard Lua.
 *
 * Every use of the state goes through rw_lua_run, so no error is ever raised unprotected. An error
 * unwinds with longjmp: code under it keeps what it allocates in Lua values, never on the heap. */
#pragma once
#include "base/bytes.h"
#include "value/value.h"

#include <lauxlib.h>
#include <lua.h>

enum {
    RW_LUA_STRING_BYTES_MAX = 1 << 20, /* a longer one ends the run */
    RW_LUA_ARGUMENTS_MAX = 4096,       /* of one call; more are an error */
    RW_LUA_MESSAGE_BYTES = 512,        /* the rest of an error's message is cut */
};

typedef struct rw_lua rw_lua;

typedef struct {
    const char *name; /* as `require` takes it */
    const char *file; /* its path in the pack */
    rw_bytes source;
} rw_lua_module;

typedef struct {
    const rw_lua_module *modules; /* they outlive the state */
    size_t module_count;
    size_t memory_bytes;
    uint64_t *random; /* the generator behind math.random, once the state is sealed */
    void *user;
} rw_lua_def;

typedef struct {
    const rw_lua_module *module; /* NULL if the place is unknown */
    int line;
    char message[RW_LUA_MESSAGE_BYTES];
} rw_lua_error;

/* NULL if the libraries alone do not fit in the memory. */
rw_lua *rw_lua_create(const rw_lua_def *def);
void rw_lua_destroy(rw_lua **lua);

/* Calls `body` on an empty stack, with a budget of instructions. False if it failed, which leaves
 * the state usable. Runs do not nest. */
bool rw_lua_run(rw_lua *lua, void (*body)(lua_State *L, void *argument), void *argument,
                int64_t instructions, rw_lua_error *error);
/* The instructions that the last run took. */
int64_t rw_lua_spent(const rw_lua *lua);

/* The rest is for code that runs under rw_lua_run. */

void *rw_lua_user(lua_State *L);
/* Counts work that is done in C as instructions, and ends the run if they are spent. */
void rw_lua_charge(lua_State *L, uint64_t instructions);
/* Raises an error at the script's current line. */
_Noreturn void rw_lua_fail(lua_State *L, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* The same, but no pcall catches it. */
_Noreturn void rw_lua_abort(lua_State *L, const char *message);
/* If an error of this run has no line of its own, it gets the first of this function. */
void rw_lua_blame(lua_State *L, int function);

/* modules.c */
/* Pushes the compiled module, without running it. */
void rw_lua_compile(lua_State *L, const rw_lua_module *module);
/* Pushes what the module returned, and runs it first unless it has run. */
void rw_lua_require(lua_State *L, const char *name);
/* Pushes the table of what each module returned, by name. */
void rw_lua_push_modules(lua_State *L);

/* A mistake that will show when a function runs. `name` is what to look for on the line. */
typedef void rw_lua_report(void *user, const rw_lua_error *error, const char *name);

/* seal.c: ends loading. The globals, the modules and all that they reach become read-only. With
 * `report`, their functions are searched for writes that would fail or be lost. A pack that has
 * passed that search once needs no other, since loading is deterministic. */
void rw_lua_seal(lua_State *L, rw_lua_report *report, void *user);
bool rw_lua_sealed(lua_State *L);
/* For raw access: pushes the table that holds the contents of the one at `index`. */
void rw_lua_push_contents(lua_State *L, int index);

/* order.c: pushes a list of the table's keys in the order of `pairs`, and returns their number. */
lua_Integer rw_lua_push_keys(lua_State *L, int index);

/* library.c */
/* As `tostring`. */
const char *rw_lua_push_text(lua_State *L, int index);
/* "a number", "nil", "a vector": for messages. */
const char *rw_lua_describe(lua_State *L, int index);
/* Pushes `unknown WHAT "name"`, and the nearest of the names if one is near. The items are names,
 * or structs that start with one. */
const char *rw_lua_push_unknown(lua_State *L, const char *what, const char *name, const void *items,
                                size_t count, size_t item_size);
int rw_lua_random(lua_State *L);

/* vector.c */
void rw_lua_push_vector(lua_State *L, rw_vec3 vector);
/* Reads a vector, {1, 2, 3} or {x = 1, z = 3}. False for anything else. */
bool rw_lua_to_vector(lua_State *L, int index, rw_vec3 *vector);
/* The names of a vector's methods, ending with a NULL name. */
extern const luaL_Reg rw_lua_vector_methods[];

/* A light userdata is a handle: the number of a player or, from here up, the id of an entity. */
#define RW_LUA_FIRST_ENTITY (UINT64_C(1) << 32)
_Static_assert(sizeof(void *) == sizeof(uint64_t), "a handle holds an entity's id");

static inline uint64_t rw_lua_handle(lua_State *L, int index) {
    return lua_islightuserdata(L, index) ? (uintptr_t)lua_touserdata(L, index) : 0;
}
