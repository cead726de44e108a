/* The state, its budgets, and how an error finds its place. */
#include "lua/sandbox.h"

#include "base/assert.h"
#include "base/memory.h"
#include "lua/state.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COUNT_PERIOD = 100, /* instructions between two looks at the budget */
    FRAMES_SEARCHED = 16,
    STRING_HEADER_BYTES = 25, /* what Lua 5.4 adds to each, with the NUL */
    /* Smaller allocations are part of the instruction that makes them. */
    CHARGED_BYTES_MIN = 256,
    BYTES_PER_INSTRUCTION = 16,
    /* One instruction may compare two strings, and no hook fires meanwhile. So each counts once
     * more for every this many bytes of the longest string. */
    COMPARED_BYTES_PER_INSTRUCTION = 16 << 10,
    COLLECTED_BYTES_PER_INSTRUCTION = 64,
    /* `...` copies all of a call's arguments in one instruction, so they add weight too. */
    COPIED_ARGUMENTS_PER_INSTRUCTION = 8,
    OPEN_INSTRUCTIONS = 1000000,
};

static void *allocate(void *user, void *memory, size_t old_size, size_t size) {
    rw_lua *lua = user;
    size_t held = memory ? old_size : 0;
    if (!size) {
        lua->used_bytes -= held;
        free(memory);
        return NULL;
    }
    /* For a new object, `old_size` is its type. */
    bool string = !memory && old_size == LUA_TSTRING;
    if (string)
        lua->longest_bytes = RW_MAX(lua->longest_bytes, size);
    if ((size > held && size - held > lua->def.memory_bytes - lua->used_bytes) ||
        (string && size > RW_LUA_STRING_BYTES_MAX + STRING_HEADER_BYTES)) {
        /* Lua answers with a full collection, and tries once more. */
        lua->spent += (int64_t)(lua->used_bytes / COLLECTED_BYTES_PER_INSTRUCTION);
        return NULL;
    }
    if (size > held && size >= CHARGED_BYTES_MIN)
        lua->spent += (int64_t)(size / BYTES_PER_INSTRUCTION);
    lua->used_bytes += size - held;
    return rw_realloc(memory, size, 1);
}

const rw_lua_module *rw_lua_module_of(const rw_lua *lua, const char *source) {
    for (size_t i = 0; *source && i < lua->def.module_count; i++)
        if (strcmp(lua->def.modules[i].file, source + 1) == 0)
            return &lua->def.modules[i];
    return NULL;
}

/* The place is the frame that the message starts with, or else the innermost one in a script. */
static void record(lua_State *L, const char *message) {
    rw_lua *lua = rw_lua_of(L);
    bool placed = false;
    lua_Debug frame;
    for (int level = 0; level < FRAMES_SEARCHED && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline <= 0)
            continue;
        char prefix[LUA_IDSIZE + 16];
        int length = snprintf(prefix, sizeof prefix, "%s:%d: ", frame.short_src, frame.currentline);
        bool named = strncmp(message, prefix, (size_t)length) == 0;
        if (named || !placed) {
            lua->error.module = rw_lua_module_of(lua, frame.source);
            lua->error.line = frame.currentline;
            placed = true;
        }
        if (named) {
            message += length;
            break;
        }
    }
    snprintf(lua->error.message, sizeof lua->error.message, "%s", message);
}

static int handle_error(lua_State *L) {
    if (rw_lua_of(L)->aborted)
        return 1;
    char other[64];
    snprintf(other, sizeof other, "error was called with %s", rw_lua_describe(L, 1));
    record(L, lua_type(L, 1) == LUA_TSTRING ? lua_tostring(L, 1) : other);
    return 1;
}

static _Noreturn void unwind(lua_State *L) {
    rw_lua_of(L)->aborted = true;
    lua_pushnil(L);
    lua_error(L);
    __builtin_unreachable();
}

void rw_lua_abort(lua_State *L, const char *message) {
    record(L, message);
    unwind(L);
}

void rw_lua_abort_at(lua_State *L, const rw_lua_module *module, int line, const char *message) {
    rw_lua_error *error = &rw_lua_of(L)->error;
    *error = (rw_lua_error){module, line};
    snprintf(error->message, sizeof error->message, "%s", message);
    unwind(L);
}

void rw_lua_fail(lua_State *L, const char *format, ...) {
    char message[RW_LUA_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    lua_pushstring(L, message);
    lua_error(L);
    __builtin_unreachable();
}

void rw_lua_blame(lua_State *L, int function) {
    rw_lua *lua = rw_lua_of(L);
    lua_Debug info;
    lua_pushvalue(L, function);
    lua_getinfo(L, ">S", &info);
    lua->error.module = rw_lua_module_of(lua, info.source);
    lua->error.line = RW_MAX(info.linedefined, 1);
}

static void describe_memory(const rw_lua *lua, char message[RW_LUA_MESSAGE_BYTES]) {
    if (lua->longest_bytes > RW_LUA_STRING_BYTES_MAX + STRING_HEADER_BYTES)
        snprintf(message, RW_LUA_MESSAGE_BYTES, "a string would be longer than 1 MiB");
    else
        snprintf(message, RW_LUA_MESSAGE_BYTES,
                 "the scripts need more than their %zu MiB of memory (lua.memory_mib)",
                 lua->def.memory_bytes >> 20);
}

void rw_lua_caught(lua_State *L, int status) {
    rw_lua *lua = rw_lua_of(L);
    if (lua->aborted)
        unwind(L);
    if (status == LUA_ERRMEM) {
        char message[RW_LUA_MESSAGE_BYTES];
        describe_memory(lua, message);
        rw_lua_abort(L, message);
    }
}

void rw_lua_charge(lua_State *L, uint64_t instructions) {
    rw_lua *lua = rw_lua_of(L);
    lua->spent += (int64_t)RW_MIN(instructions, (uint64_t)lua->budget + 1);
    if (lua->spent <= lua->budget)
        return;
    char message[RW_LUA_MESSAGE_BYTES];
    snprintf(message, sizeof message,
             "the script ran past its budget of %" PRId64 " instructions; is a loop endless?",
             lua->budget);
    rw_lua_abort(L, message);
}

/* Lua collects before it gives up on an allocation, but not for the buffers in which its library
 * builds strings. So garbage is never left to fill more than half of the free memory. */
static void collect(rw_lua *lua) {
    lua_gc(lua->L, LUA_GCCOLLECT);
    size_t free_bytes = lua->def.memory_bytes - lua->used_bytes;
    lua->collect_at_bytes = lua->used_bytes + RW_MAX(free_bytes / 2, lua->def.memory_bytes / 16);
}

static void count(lua_State *L, lua_Debug *frame) {
    rw_lua *lua = rw_lua_of(L);
    if (lua->used_bytes > lua->collect_at_bytes) {
        collect(lua);
        rw_lua_charge(L, lua->used_bytes / COLLECTED_BYTES_PER_INSTRUCTION);
    }
    size_t weight = 1 + lua->longest_bytes / COMPARED_BYTES_PER_INSTRUCTION;
    for (int n = COPIED_ARGUMENTS_PER_INSTRUCTION; lua_getlocal(L, frame, -n - 1); n *= 2) {
        lua_pop(L, 1);
        if (n >= RW_LUA_ARGUMENTS_MAX)
            rw_lua_abort(L, "a function was called with more than 4096 arguments");
        weight += (size_t)n / COPIED_ARGUMENTS_PER_INSTRUCTION;
    }
    rw_lua_charge(L, COUNT_PERIOD * weight);
}

typedef struct {
    void (*body)(lua_State *L, void *argument);
    void *argument;
} task;

static int enter(lua_State *L) {
    const task *t = lua_touserdata(L, 1);
    lua_settop(L, 0);
    t->body(L, t->argument);
    return 0;
}

bool rw_lua_run(rw_lua *lua, void (*body)(lua_State *L, void *argument), void *argument,
                int64_t instructions, rw_lua_error *error) {
    lua_State *L = lua->L;
    lua->budget = instructions;
    lua->spent = COUNT_PERIOD; /* for those after the last look */
    lua->longest_bytes = lua->longest_loaded_bytes;
    lua->aborted = false;
    lua->error.module = NULL;
    lua->error.line = 0;
    /* None of these four allocates, so none can raise an error. */
    lua_sethook(L, count, LUA_MASKCOUNT, COUNT_PERIOD);
    lua_pushcfunction(L, handle_error);
    lua_pushcfunction(L, enter);
    lua_pushlightuserdata(L, &(task){body, argument});
    int status = lua_pcall(L, 1, 0, 1);
    lua_settop(L, 0);
    if (status == LUA_OK) {
        lua->longest_loaded_bytes = lua->sealed ? lua->longest_loaded_bytes : lua->longest_bytes;
        return true;
    }
    *error = lua->error;
    if (status == LUA_ERRMEM && !lua->aborted)
        describe_memory(lua, error->message);
    else if (status == LUA_ERRERR && !lua->aborted)
        snprintf(error->message, sizeof error->message, "stack overflow");
    /* What a runaway hook made would otherwise stay until the room's next hooks made as much. */
    if (lua->used_bytes > lua->def.memory_bytes / 2)
        collect(lua);
    return false;
}

int64_t rw_lua_spent(const rw_lua *lua) {
    return RW_MIN(lua->spent, lua->budget);
}

void *rw_lua_user(lua_State *L) {
    return rw_lua_of(L)->def.user;
}

static void open_all(lua_State *L, void *unused) {
    rw_lua_open_library(L);
    rw_lua_open_guards(L);
    rw_lua_open_order(L);
    rw_lua_open_patterns(L);
    rw_lua_open_vectors(L);
    rw_lua_open_modules(L);
}

rw_lua *rw_lua_create(const rw_lua_def *def) {
    rw_lua *lua = RW_NEW(rw_lua);
    lua->def = *def;
    lua->collect_at_bytes = def->memory_bytes / 2;
    lua->L = lua_newstate(allocate, lua);
    rw_lua_error error;
    if (lua->L)
        *(rw_lua **)lua_getextraspace(lua->L) = lua;
    if (!lua->L || !rw_lua_run(lua, open_all, NULL, OPEN_INSTRUCTIONS, &error))
        rw_lua_destroy(&lua);
    return lua;
}

void rw_lua_destroy(rw_lua **lua) {
    if (!*lua)
        return;
    if ((*lua)->L)
        lua_close((*lua)->L);
    rw_buffer_free(&(*lua)->dump);
    free(*lua);
    *lua = NULL;
}
