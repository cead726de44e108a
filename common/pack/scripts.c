/* Loads a pack's scripts as a room will, so that their mistakes are found with all the others. */
#include "pack/scripts.h"

#include "base/assert.h"
#include "base/text.h"
#include "pack/loader.h"

#include <ctype.h>

enum {
    USUAL_HOOK_INSTRUCTIONS = 5000000,
    USUAL_FLUSH_INSTRUCTIONS = 25000000,
    INSTRUCTIONS_MIN = 1000,
    INSTRUCTIONS_MAX = 200000000,
    USUAL_MEMORY_MIB = 32,
    MEMORY_MIB_MAX = 1024,
    /* Past this many modules that fail, the rest are not run: each may take a whole budget. */
    FAILURES_MAX = 8,
};

const char *const rw_hook_names[RW_HOOK_COUNT] = {
    "start", "setup",   "admit",    "join",    "leave",   "migrate", "commands",
    "jobs",  "tick",    "activate", "release", "inputs",  "hit",     "damaged",
    "died",  "entered", "exited",   "arrived", "spawned",
};

#define NAME_OF(name) #name,
static const char *const room_function_names[] = {RW_ROOM_FUNCTIONS(NAME_OF)};

int64_t rw_scripts_once_instructions(const rw_pack_scripts *scripts) {
    return RW_MAX(scripts->hook_instructions, scripts->flush_instructions);
}

/* The loader has no functions, and needs none: they cannot be called before sealing. */
static int call_room(lua_State *L) {
    lua_Integer index = lua_tointeger(L, lua_upvalueindex(1));
    if (!rw_lua_sealed(L))
        rw_lua_fail(L, "room.%s works only in a hook, not while modules load",
                    room_function_names[index]);
    return lua_tocfunction(L, lua_upvalueindex(2))(L);
}

static void open_room(lua_State *L, void *argument) {
    const lua_CFunction *functions = argument;
    lua_newtable(L);
    for (size_t i = 0; i < RW_COUNT_OF(room_function_names); i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_pushcfunction(L, functions ? functions[i] : call_room);
        lua_pushcclosure(L, call_room, 2);
        lua_setfield(L, -2, room_function_names[i]);
    }
    lua_getfield(L, -1, "log");
    lua_setglobal(L, "print");
    lua_setglobal(L, "room");
}

static rw_lua *create(const rw_pack_scripts *scripts, const lua_CFunction *functions,
                      uint64_t *random, void *user) {
    rw_lua *lua = rw_lua_create(&(rw_lua_def){scripts->modules.items, scripts->modules.count,
                                              scripts->memory_bytes, random, user});
    rw_lua_error error;
    /* The least memory that a pack may set is many times what these need. */
    RW_ASSERT(lua && rw_lua_run(lua, open_room, (void *)functions, INSTRUCTIONS_MAX, &error));
    return lua;
}

static void require_module(lua_State *L, void *name) {
    rw_lua_require(L, name);
}

static void seal(lua_State *L, void *unused) {
    rw_lua_seal(L, NULL, NULL);
}

rw_lua *rw_scripts_open(const rw_pack *pack, const lua_CFunction *functions, uint64_t *random,
                        void *user, rw_lua_error *error) {
    const rw_pack_scripts *scripts = pack->scripts;
    rw_lua *lua = create(scripts, functions, random, user);
    bool loaded = true;
    /* The loader has shown that they end, so no budget needs to tell. */
    RW_EACH (name, scripts->roots)
        loaded = loaded && rw_lua_run(lua, require_module, (void *)*name, INT32_MAX, error);
    if (!loaded || !rw_lua_run(lua, seal, NULL, INT32_MAX, error))
        rw_lua_destroy(&lua);
    return lua;
}

typedef struct {
    rw_loader *loader;
    rw_pack_scripts *scripts;
    rw_lua *lua;
    RW_VEC(const char *) roots;
    size_t failures;
} checker;

static bool in_word(char c) {
    return isalnum((uint8_t)c) || c == '_';
}

static const char *find_word(const char *from, const char *end, const char *word) {
    size_t length = strlen(word);
    for (const char *at = from; length && (at = memmem(at, (size_t)(end - at), word, length)); at++)
        if (!in_word(*word) ||
            ((at == from || !in_word(at[-1])) && (at + length == end || !in_word(at[length]))))
            return at;
    return NULL;
}

static bool ends_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

/* Lua knows only lines. The column is that of `word` on the line, or else of the line's first text.
 * With a line of 0, the word is looked for in the whole file. */
static rw_yaml place(const checker *c, const rw_lua_module *module, int line, const char *word) {
    const char *text = module->source.length ? (const char *)module->source.data : "";
    const char *end = text + module->source.length;
    text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    const char *from = text;
    for (int i = 1; i < line && from < end; from++)
        i += ends_line(from);
    const char *found = find_word(from, line ? from + strcspn(from, "\r\n") : end, word);
    if (!found)
        found = from + strspn(from, " \t");
    rw_yaml at = {.file = rw_pack_path(c->loader->folder, module->file, c->loader->arena),
                  .line = 1,
                  .column = 1,
                  .text = word};
    for (; text < found; text++) {
        at.line += ends_line(text);
        at.column = ends_line(text) ? 1 : at.column + ((*text & 0xc0) != 0x80);
    }
    return at;
}

static void report(void *user, const rw_lua_error *error, const char *word) {
    checker *c = user;
    if (c->loader->problems->count > RW_PROBLEMS_MAX)
        return;
    rw_yaml at = place(c, error->module, error->line, word);
    rw_problem_at(c->loader->problems, &at, "%s", error->message);
}

/* The word that a message is about: what it is "near", or else what it quotes first. */
static const char *quoted(const char *message, rw_arena *arena) {
    const char *near = strstr(message, "near '");
    const char *start = near ? near + strlen("near ") : strpbrk(message, "'\"");
    const char *end = start ? strchr(start + 1, *start) : NULL;
    return end ? rw_arena_copy(arena, start + 1, (size_t)(end - start - 1)) : "";
}

/* An error with no place of its own is reported at the start of `module`. The pack's budget is for
 * its own code, and not for what we do with it. */
static bool run(checker *c, void (*body)(lua_State *, void *), const void *argument,
                const rw_lua_module *module) {
    rw_lua_error error;
    int64_t budget =
        body == require_module ? rw_scripts_once_instructions(c->scripts) : INSTRUCTIONS_MAX;
    if (rw_lua_run(c->lua, body, (void *)argument, budget, &error))
        return true;
    if (!error.module) {
        error.module = module;
        error.line = 1;
    }
    report(c, &error, quoted(error.message, c->loader->arena));
    return false;
}

/* A script, and the room kind or the prefab that names it. */
typedef struct {
    checker *checker;
    const rw_lua_module *module;
    const rw_room_kind *kind;
    const rw_prefab *prefab;
    uint32_t hooks;
} use;

/* Of the field whose value is at the top. */
static rw_yaml place_field(lua_State *L, const use *u, const char *name) {
    lua_Debug info = {.source = ""};
    if (lua_isfunction(L, -1)) {
        lua_pushvalue(L, -1);
        lua_getinfo(L, ">S", &info);
    }
    bool here = *info.source && strcmp(info.source + 1, u->module->file) == 0;
    return place(u->checker, u->module, here ? info.linedefined : 0, name);
}

typedef struct {
    const char *what;
    const void *items; /* names, or structs that start with one */
    size_t count, item_size;
} choices;

#define CHOICES(what, list) ((choices){what, (list).items, (list).count, sizeof *(list).items})

/* Pushes a field's key and value. Returns its index among the choices, or reports it. */
static uint32_t push_field(lua_State *L, const use *u, int table, lua_Integer i, choices among) {
    lua_rawgeti(L, table + 1, i);
    const char *name = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    lua_pushvalue(L, -1);
    lua_rawget(L, table);
    uint32_t index = rw_pack_index_of(among.items, among.count, among.item_size, name);
    if (index == RW_NO_INDEX) {
        rw_yaml at = place_field(L, u, name);
        rw_problem_at(
            u->checker->loader->problems, &at, "%s%s",
            rw_lua_push_unknown(L, among.what, name, among.items, among.count, among.item_size),
            among.count ? "" : "; declare it in game.yaml");
    }
    return index;
}

/* Only a table's own keys count, so what it inherits would silently never run. */
static void refuse_inheritance(lua_State *L, const use *u, const char *word) {
    if (luaL_getmetafield(L, -1, "__index") == LUA_TNIL)
        return;
    lua_pop(L, 1);
    rw_yaml at = place(u->checker, u->module, 0, word);
    rw_problem_at(u->checker->loader->problems, &at,
                  "hooks are not inherited through a metatable; copy them into the table");
}

/* Of the field whose key and value are at the top. */
static bool expect(lua_State *L, const use *u, int type) {
    const char *name = lua_tostring(L, -2);
    bool typed = lua_type(L, -1) == type;
    const char *parameter = u->kind ? lua_getlocal(L, NULL, 1) : NULL;
    if (typed && (!parameter || strcmp(parameter, "self") != 0))
        return true;
    rw_problems *problems = u->checker->loader->problems;
    rw_yaml at = place_field(L, u, name);
    if (typed)
        rw_problem_at(problems, &at, "a room's hook gets no self; define %s with \".\", not \":\"",
                      name);
    else
        rw_problem_at(problems, &at, "%s must be a %s, not %s", name, lua_typename(L, type),
                      rw_lua_describe(L, -1));
    return false;
}

static bool listening(const use *u) {
    return u->checker->loader->problems->count <= RW_PROBLEMS_MAX;
}

static void check_handlers(lua_State *L, const use *u, choices declared) {
    int table = lua_gettop(L);
    refuse_inheritance(L, u, lua_tostring(L, -2));
    lua_Integer count = rw_lua_push_keys(L, table);
    for (lua_Integer i = 1; i <= count && listening(u); i++, lua_settop(L, table + 1))
        if (push_field(L, u, table, i, declared) != RW_NO_INDEX)
            expect(L, u, LUA_TFUNCTION);
}

static void check_hook(lua_State *L, use *u, rw_hook hook) {
    bool handlers = hook == RW_HOOK_COMMANDS || hook == RW_HOOK_JOBS || hook == RW_HOOK_INPUTS;
    if (!expect(L, u, handlers ? LUA_TTABLE : LUA_TFUNCTION))
        return;
    u->hooks |= 1U << hook;
    if (hook == RW_HOOK_COMMANDS)
        check_handlers(L, u, CHOICES("command", u->kind->commands));
    else if (hook == RW_HOOK_JOBS)
        check_handlers(L, u, CHOICES("job", u->kind->jobs));
    else if (hook == RW_HOOK_INPUTS)
        check_handlers(L, u, CHOICES("input", u->prefab->inputs));
}

static void check_hooks(lua_State *L, void *argument) {
    use *u = argument;
    rw_lua_require(L, u->module->name);
    if (!lua_istable(L, 1))
        rw_lua_fail(L, "the script must end by returning its table of hooks");
    refuse_inheritance(L, u, "setmetatable");
    rw_hook first = u->kind ? RW_HOOK_START : RW_HOOK_TICK;
    rw_hook end = u->kind ? RW_HOOK_ACTIVATE : RW_HOOK_COUNT;
    choices hooks = {u->kind ? "room hook" : "prefab hook", rw_hook_names + first, end - first,
                     sizeof *rw_hook_names};
    lua_Integer count = rw_lua_push_keys(L, 1);
    for (lua_Integer i = 1; i <= count && listening(u); i++, lua_settop(L, 2)) {
        uint32_t index = push_field(L, u, 1, i, hooks);
        if (index != RW_NO_INDEX)
            check_hook(L, u, first + index);
    }
}

/* Runs the module that a `script` key names. NULL after reporting why not. */
static const rw_lua_module *load_module(checker *c, const rw_yaml *node) {
    rw_problems *problems = c->loader->problems;
    if (!node)
        return NULL;
    bool known = RW_INDEX_OF(c->scripts->modules, node->text) != RW_NO_INDEX;
    if (!known && (strchr(node->text, '/') || strstr(node->text, ".lua"))) {
        rw_problem_at(problems, node,
                      "write NAME for scripts/NAME.lua, or A.B for scripts/A/B.lua");
        return NULL;
    }
    if (!c->scripts->modules.count) {
        rw_problem_at(problems, node, "there is no file scripts/%s.lua", node->text);
        return NULL;
    }
    uint32_t index = RW_LOAD_INDEX(c->loader, node, "script", c->scripts->modules);
    if (index == RW_NO_INDEX || c->failures == FAILURES_MAX)
        return NULL;
    const rw_lua_module *module = &c->scripts->modules.items[index];
    if (!run(c, require_module, module->name, module)) {
        c->failures++;
        return NULL;
    }
    if (RW_INDEX_OF(c->roots, module->name) == RW_NO_INDEX)
        RW_PUSH(c->roots, module->name);
    return module;
}

static void compile(lua_State *L, void *module) {
    rw_lua_compile(L, module);
}

static void seal_and_inspect(lua_State *L, void *c) {
    rw_lua_seal(L, report, c);
}

/* Hooks are read once every module has run, since one may add to the table of another. */
static void check_scripts(checker *c) {
    const rw_pack *pack = c->loader->pack;
    size_t count = pack->prefabs.count + pack->kinds.count;
    use *uses = RW_ARENA_NEW(c->loader->arena, use, count);
    uint32_t *hooks = RW_ARENA_NEW(c->loader->arena, uint32_t, count);
    use *next = uses;
    RW_EACH (prefab, pack->prefabs)
        *next++ = (use){c, load_module(c, prefab->script), .prefab = prefab};
    RW_EACH (kind, pack->kinds)
        *next++ = (use){c, load_module(c, kind->script), .kind = kind};
    for (size_t i = 0; i < count; i++) {
        if (uses[i].module)
            run(c, check_hooks, &uses[i], uses[i].module);
        hooks[i] = uses[i].hooks;
        c->scripts->prefabs_tick |= uses[i].prefab && hooks[i] >> RW_HOOK_TICK & 1;
    }
    c->scripts->prefab_hooks = hooks;
    c->scripts->kind_hooks = hooks + pack->prefabs.count;
    RW_EACH (module, c->scripts->modules)
        run(c, compile, module, module);
    if (c->roots.count)
        run(c, seal_and_inspect, c,
            &c->scripts->modules.items[RW_INDEX_OF(c->scripts->modules, c->roots.items[0])]);
}

/* "scripts/lib/a.lua" is "lib.a". NULL for a file that is no script. */
static const char *module_name(const char *path, rw_arena *arena) {
    static const char prefix[] = "scripts/";
    const char *ending = strrchr(path, '.');
    if (!rw_text_starts(path, prefix) || !ending || strcmp(ending, ".lua") != 0)
        return NULL;
    path += strlen(prefix);
    char *name = rw_arena_copy(arena, path, (size_t)(ending - path));
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
    return name;
}

static void copy_modules(rw_loader *loader, rw_pack_scripts *scripts) {
    const RwStore__Pack *bundle = loader->bundle;
    rw_arena *arena = loader->arena;
    rw_lua_module *modules = RW_ARENA_NEW(arena, rw_lua_module, bundle->n_files);
    scripts->modules.items = modules;
    for (size_t i = 0; i < bundle->n_files; i++) {
        const RwStore__PackFile *file = bundle->files[i];
        const char *name = module_name(file->path, arena);
        if (!name)
            continue;
        uint32_t twin = RW_INDEX_OF(scripts->modules, name);
        if (twin != RW_NO_INDEX) {
            rw_yaml at = {
                .file = rw_pack_path(loader->folder, file->path, arena), .line = 1, .column = 1};
            rw_problem_at(loader->problems, &at, "%s is the module \"%s\" too; rename one of them",
                          modules[twin].file, name);
        }
        modules[scripts->modules.count++] = (rw_lua_module){
            name,
            rw_arena_format(arena, "%s", file->path),
            {rw_arena_copy(arena, file->content.data, file->content.len), file->content.len},
        };
    }
}

static void load_limits(rw_loader *loader, const rw_yaml *map, rw_pack_scripts *scripts) {
    rw_problems *problems = loader->problems;
    rw_yaml_keys(map, RW_KEYS("hook_instructions", "flush_instructions", "memory_mib"), problems);
    scripts->hook_instructions = USUAL_HOOK_INSTRUCTIONS;
    scripts->flush_instructions = USUAL_FLUSH_INSTRUCTIONS;
    uint32_t memory_mib = USUAL_MEMORY_MIB;
    rw_yaml_int(rw_yaml_get(map, "hook_instructions"), INSTRUCTIONS_MIN, INSTRUCTIONS_MAX,
                &scripts->hook_instructions, problems);
    rw_yaml_int(rw_yaml_get(map, "flush_instructions"), INSTRUCTIONS_MIN, INSTRUCTIONS_MAX,
                &scripts->flush_instructions, problems);
    rw_load_uint(loader, rw_yaml_get(map, "memory_mib"), 1, MEMORY_MIB_MAX, &memory_mib);
    scripts->memory_bytes = (size_t)memory_mib << 20;
}

void rw_load_scripts(rw_loader *loader, const rw_yaml *limits) {
    rw_pack_scripts *scripts = RW_ARENA_NEW(loader->arena, rw_pack_scripts, 1);
    load_limits(loader, limits, scripts);
    copy_modules(loader, scripts);
    checker c = {loader, scripts};
    if (scripts->modules.count)
        c.lua = create(scripts, NULL, NULL, NULL);
    check_scripts(&c);
    if (c.roots.count) {
        scripts->roots.count = c.roots.count;
        scripts->roots.items =
            rw_arena_copy(loader->arena, c.roots.items, c.roots.count * sizeof *c.roots.items);
        loader->pack->scripts = scripts;
    }
    RW_FREE(c.roots);
    rw_lua_destroy(&c.lua);
}
