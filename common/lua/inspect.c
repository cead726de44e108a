/* Finds mistakes in compiled code, by reading what lua_dump makes of a function.
 *
 * No metamethod sees an assignment to a captured variable, so this is the only guard against one.
 * It is exact: the variables that outlive loading are the upvalues of the closures that do. */
#include "lua/state.h"

#include "base/assert.h"

#include <stdio.h>
#include <string.h>

_Static_assert(LUA_VERSION_NUM == 504, "the numbers below are those of Lua 5.4's dump");

enum {
    HEADER_BYTES = 16 + sizeof(lua_Integer) + sizeof(lua_Number),
    OP_GETUPVAL = 9,
    OP_SETUPVAL = 10,
    OP_GETTABUP = 11,
    OP_GETFIELD = 14,
    OP_SETTABUP = 15,
    OP_SETTABLE = 16,
    OP_SETFIELD = 18,
    OP_SELF = 20,
    OP_MMBIN = 46,
    OP_MMBINK = 48,
    OP_JMP = 56,
    OP_TEST = 66,
    OP_FORLOOP = 73,
    OP_TFORLOOP = 77,
    OP_EXTRAARG = 82,
    JUMP_BIAS = (1 << 24) - 1,
    TRACED_INSTRUCTIONS_MAX = 64,
    ABSOLUTE_LINE = -128,
    OPERANDS = 256, /* an instruction can name this many constants or upvalues */
    DUMPED_BYTES_PER_INSTRUCTION = 16,
};

typedef struct {
    lua_State *L;
    int closure; /* on the stack */
    const rw_lua_module *module;
    rw_lua_report *report;
    void *user;
    const uint8_t *at;
} reader;

typedef struct {
    const uint8_t *code;
    size_t instructions;
    rw_bytes constants[OPERANDS]; /* those that are strings */
    /* Which upvalue of the closure each of its own is, from 1. 0 is a local of some call. */
    uint8_t kept[OPERANDS];
    bool captured[OPERANDS]; /* registers that an inner function can change */
} prototype;

typedef struct {
    unsigned op, a, b, c;
    ptrdiff_t jump;
} instruction;

/* Seven bits a byte, highest first. The last byte has its top bit set. */
static size_t read_size(const uint8_t **at) {
    size_t size = 0;
    do
        size = size << 7 | (**at & 0x7f);
    while (!(*(*at)++ & 0x80));
    return size;
}

static rw_bytes read_string(reader *r) {
    size_t size = read_size(&r->at);
    rw_bytes text = {r->at, size ? size - 1 : 0};
    r->at += text.length;
    return text;
}

static instruction decode(const prototype *p, size_t pc) {
    uint32_t word = 0;
    memcpy(&word, p->code + pc * sizeof word, sizeof word);
    return (instruction){word & 0x7f, word >> 7 & 0xff, word >> 16 & 0xff, word >> 24,
                         (ptrdiff_t)(word >> 7) - JUMP_BIAS};
}

static const char *push_constant(const reader *r, const prototype *p, unsigned index) {
    return lua_pushlstring(r->L, (const char *)p->constants[index].data,
                           p->constants[index].length);
}

static void complain(const reader *r, int line, const char *name, const char *message) {
    rw_lua_error error = {r->module, line};
    snprintf(error.message, sizeof error.message, "%s", message);
    r->report(r->user, &error, name);
}

static bool is_globals(lua_State *L, int index) {
    index = lua_absindex(L, index);
    lua_pushglobaltable(L);
    bool same = lua_rawequal(L, index, -1);
    lua_pop(L, 1);
    return same;
}

/* Replaces the table at the top with its field of this name. False after reporting none. */
static bool follow(const reader *r, int line, const char *what, const char *name) {
    lua_State *L = r->L;
    rw_lua_push_contents(L, -1);
    lua_pushstring(L, name);
    if (lua_rawget(L, -2) != LUA_TNIL)
        return true;
    complain(r, line, name, rw_lua_push_unknown_key(L, what, name, -2));
    return false;
}

static bool is_library(const char *name) {
    static const char *const libraries[] = {"room", "math", "string", "table", "utf8"};
    for (size_t i = 0; i < RW_COUNT_OF(libraries); i++)
        if (strcmp(name, libraries[i]) == 0)
            return true;
    return false;
}

static void check_read(const reader *r, const prototype *p, size_t pc, int line) {
    lua_State *L = r->L;
    instruction read = decode(p, pc), then = decode(p, pc + 1); /* a return always comes last */
    const char *name = push_constant(r, p, read.c);
    lua_getupvalue(L, r->closure, p->kept[read.b]);
    if (!is_globals(L, -1) || !follow(r, line, "global", name) || !is_library(name) ||
        !lua_istable(L, -1) || then.b != read.a)
        return;
    if (then.op == OP_SELF)
        complain(r, line, name,
                 lua_pushfstring(L, "call the functions of %s with \".\", not \":\"", name));
    if (then.op != OP_GETFIELD)
        return;
    const char *what = lua_pushfstring(L, "%s function", name);
    const char *field = push_constant(r, p, then.c);
    lua_pushvalue(L, -3);
    follow(r, line, what, field);
}

static void complain_of_write(const reader *r, int line, const char *name, const char *what) {
    complain(r, line, name,
             lua_pushfstring(r->L, "a hook cannot write %s" RW_USE_A_PROPERTY, what));
}

static void check_write(const reader *r, const prototype *p, instruction write, int line) {
    lua_State *L = r->L;
    bool whole = write.op == OP_SETUPVAL;
    const char *name = lua_getupvalue(L, r->closure, p->kept[whole ? write.b : write.a]);
    if (whole) {
        lua_pushfstring(L, "the captured variable %s", name);
    } else if (is_globals(L, -1)) {
        name = push_constant(r, p, write.b);
        lua_pushfstring(L, "the global %s", name);
    } else {
        lua_pushfstring(L, "%s.%s", name, push_constant(r, p, write.b));
    }
    complain_of_write(r, line, name, lua_tostring(L, -1));
}

/* An instruction changes no register below its first operand, and these change none. */
static bool spares(instruction i, unsigned place) {
    return i.a > place || i.op == OP_EXTRAARG || (i.op >= OP_SETTABUP && i.op <= OP_SETFIELD) ||
           (i.op >= OP_MMBIN && i.op <= OP_MMBINK) || (i.op >= OP_JMP && i.op <= OP_TEST);
}

/* Finds the instruction that filled the first operand of the one at `pc`. False unless it is the
 * same on every path. */
static bool trace(const reader *r, const prototype *p, size_t pc, instruction *filler) {
    unsigned place = decode(p, pc).a;
    size_t from = pc;
    do {
        if (!from || pc - from == TRACED_INSTRUCTIONS_MAX)
            return false;
        *filler = decode(p, --from);
    } while (spares(*filler, place));
    if (filler->a != place || p->captured[place] ||
        (filler->op != OP_GETUPVAL && filler->op != OP_GETTABUP))
        return false;
    rw_lua_charge(r->L, p->instructions / DUMPED_BYTES_PER_INSTRUCTION);
    for (size_t at = 0; at < p->instructions; at++) {
        instruction i = decode(p, at);
        size_t to = at + 1 + (size_t)i.jump;
        if (at > from && at < pc ? i.op >= OP_FORLOOP && i.op <= OP_TFORLOOP
                                 : i.op == OP_JMP && to > from && to <= pc)
            return false;
    }
    return true;
}

/* `kept[key] = value` and `kept.field[key] = value`. The seal catches longer paths. */
static void check_store(const reader *r, const prototype *p, size_t pc, int line) {
    lua_State *L = r->L;
    instruction filler;
    if (!trace(r, p, pc, &filler) || !p->kept[filler.b])
        return;
    const char *name = lua_getupvalue(L, r->closure, p->kept[filler.b]);
    if (filler.op == OP_GETTABUP && lua_istable(L, -1)) {
        rw_lua_push_contents(L, -1);
        name = push_constant(r, p, filler.c);
        lua_pushvalue(L, -1);
        lua_rawget(L, -3);
    }
    if (lua_istable(L, -1))
        complain_of_write(r, line, name, lua_pushfstring(L, "into the table %s", name));
}

static void check(const reader *r, const prototype *p, size_t pc, int line) {
    int top = lua_gettop(r->L);
    instruction i = decode(p, pc);
    if ((i.op == OP_SETUPVAL && p->kept[i.b]) || (i.op == OP_SETTABUP && p->kept[i.a]))
        check_write(r, p, i, line);
    else if (i.op == OP_GETTABUP && p->kept[i.b])
        check_read(r, p, pc, line);
    else if (i.op >= OP_SETTABLE && i.op <= OP_SETFIELD)
        check_store(r, p, pc, line);
    lua_settop(r->L, top);
}

static void read_constants(reader *r, prototype *p) {
    size_t count = read_size(&r->at);
    for (size_t i = 0; i < count; i++) {
        int type = *r->at++ & 0x0f;
        rw_bytes text = type == LUA_TSTRING ? read_string(r) : (rw_bytes){0};
        r->at += type == LUA_TNUMBER ? sizeof(lua_Number) : 0;
        if (i < OPERANDS)
            p->constants[i] = text;
    }
}

/* Each is three bytes: whether it is a local of the enclosing function, its index, and a kind. */
static void read_upvalues(reader *r, prototype *p, prototype *outer) {
    size_t count = read_size(&r->at);
    for (size_t i = 0; i < count; i++, r->at += 3) {
        p->kept[i] = !outer ? (uint8_t)(i + 1) : r->at[0] ? 0 : outer->kept[r->at[1]];
        if (outer && r->at[0])
            outer->captured[r->at[1]] = true;
    }
}

/* A line is a step from the one before, or else the next of a list of (instruction, line). */
static void check_code(reader *r, const prototype *p, int line) {
    RW_ASSERT(read_size(&r->at) == p->instructions);
    const int8_t *steps = (const int8_t *)r->at;
    r->at += p->instructions;
    read_size(&r->at);
    for (size_t pc = 0; pc < p->instructions; pc++) {
        line += steps[pc];
        if (steps[pc] == ABSOLUTE_LINE) {
            read_size(&r->at);
            line = (int)read_size(&r->at);
        }
        check(r, p, pc, line);
    }
}

static void skip_names(reader *r) {
    for (size_t locals = read_size(&r->at); locals; locals--) {
        read_string(r);
        read_size(&r->at);
        read_size(&r->at);
    }
    for (size_t upvalues = read_size(&r->at); upvalues; upvalues--)
        read_string(r);
}

/* The compiler nests no more than 200 functions, which bounds this recursion. */
static void read_function(reader *r, prototype *outer) {
    prototype p = {0};
    read_string(r);
    int first_line = (int)read_size(&r->at);
    read_size(&r->at);
    r->at += 3; /* parameters, whether it takes `...`, and its stack size */
    p.instructions = read_size(&r->at);
    p.code = r->at;
    r->at += p.instructions * sizeof(uint32_t);
    read_constants(r, &p);
    read_upvalues(r, &p, outer);
    for (size_t inner = read_size(&r->at); inner; inner--)
        read_function(r, &p);
    check_code(r, &p, first_line);
    skip_names(r);
}

static int append(lua_State *L, const void *data, size_t length, void *buffer) {
    rw_buffer_append(buffer, data, length);
    return 0;
}

void rw_lua_inspect(lua_State *L, int index, rw_lua_report *report, void *user) {
    rw_lua *lua = rw_lua_of(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_Debug info;
    lua->dump.length = 0;
    lua_pushvalue(L, index);
    lua_dump(L, append, &lua->dump, false);
    lua_getinfo(L, ">S", &info);
    rw_lua_charge(L, lua->dump.length / DUMPED_BYTES_PER_INSTRUCTION);
    reader r = {L,    lua_absindex(L, index),       rw_lua_module_of(lua, info.source), report,
                user, lua->dump.data + HEADER_BYTES};
    read_function(&r, NULL);
    RW_ASSERT(r.at == lua->dump.data + lua->dump.length);
}
