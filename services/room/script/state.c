/* A room's Lua state, its budgets, and what becomes of a hook's error. */
#include "script/binding.h"

#include "base/memory.h"

#include <inttypes.h>
#include <jansson.h>

enum {
    REST_MS = 1000,
    LOG_WINDOW_MS = 10000,
    LOG_RECORDS_MAX = 20, /* of each event in one window; the rest are dropped */
};

#define FAILED "the game's script failed"

#define FUNCTION_OF(name) rw_lua_room_##name,
static const lua_CFunction room_functions[] = {RW_ROOM_FUNCTIONS(FUNCTION_OF)};

/* Pushes the field of a sealed table, and returns its type. */
static int push_field(lua_State *L, int table, const char *name) {
    rw_lua_push_contents(L, table);
    lua_pushstring(L, name);
    int type = lua_rawget(L, -2);
    lua_remove(L, -2);
    return type;
}

static int refer_to_function(lua_State *L, int table, const char *name) {
    if (push_field(L, table, name) == LUA_TFUNCTION)
        return luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pop(L, 1);
    return 0;
}

#define REFER_TO_HANDLERS(L, hook, list)                                                           \
    refer_to_handlers(L, hook, (list).items, (list).count, sizeof *(list).items)

/* Of the module at the top. The items are structs that start with their name. */
static int *refer_to_handlers(lua_State *L, rw_hook hook, const void *items, size_t count,
                              size_t item_size) {
    int *references = RW_ARENA_NEW(&rw_scripting_of(L)->lasting, int, count);
    bool present = push_field(L, -1, rw_hook_names[hook]) == LUA_TTABLE;
    for (size_t i = 0; present && i < count; i++) {
        const char *name = NULL;
        memcpy(&name, (const char *)items + i * item_size, sizeof name);
        references[i] = refer_to_function(L, -1, name);
    }
    lua_pop(L, 1);
    return references;
}

/* Leaves the module at the top. */
static void refer_to_hooks(lua_State *L, const rw_yaml *script, rw_bound *bound) {
    rw_lua_require(L, script->text);
    for (size_t hook = 0; hook < RW_HOOK_COUNT; hook++)
        bound->hooks[hook] = refer_to_function(L, -1, rw_hook_names[hook]);
}

static void bind_prefab(lua_State *L, const rw_prefab *prefab, rw_bound *bound) {
    lua_createtable(L, 0, (int)prefab->properties.count);
    for (size_t i = 0; i < prefab->properties.count; i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_setfield(L, -2, prefab->properties.items[i].name);
    }
    bound->properties = luaL_ref(L, LUA_REGISTRYINDEX);
    if (!prefab->script)
        return;
    refer_to_hooks(L, prefab->script, bound);
    bound->inputs = REFER_TO_HANDLERS(L, RW_HOOK_INPUTS, prefab->inputs);
    lua_pop(L, 1);
}

/* All is looked up at once, so that no hook's cost depends on which ran before it. */
static void bind_pack(lua_State *L, void *unused) {
    rw_scripting *s = rw_scripting_of(L);
    const rw_pack *pack = s->scene->pack;
    const rw_room_kind *kind = s->scene->kind;
    rw_bind_open_handles(L);
    s->prefabs = RW_ARENA_NEW(&s->lasting, rw_bound, pack->prefabs.count);
    RW_EACH (prefab, pack->prefabs)
        bind_prefab(L, prefab, &s->prefabs[prefab->index]);
    if (!kind->script)
        return;
    refer_to_hooks(L, kind->script, &s->kind);
    s->kind.commands = REFER_TO_HANDLERS(L, RW_HOOK_COMMANDS, kind->commands);
    s->kind.jobs = REFER_TO_HANDLERS(L, RW_HOOK_JOBS, kind->jobs);
}

static rw_scripting *open_state(rw_players *players) {
    rw_scene *scene = players->scene;
    rw_scripting *s = scene->scripting = RW_NEW(rw_scripting);
    *s = (rw_scripting){players, scene};
    s->lua = rw_scripts_open(scene->pack, room_functions, &scene->world.random, s, &s->broken);
    if (s->lua && !rw_lua_run(s->lua, bind_pack, NULL, INT32_MAX, &s->broken))
        rw_lua_destroy(&s->lua);
    return s;
}

void rw_hooks_free(rw_scene *scene) {
    rw_scripting *s = scene->scripting;
    RW_FREE(scene->resting_hooks);
    if (!s)
        return;
    rw_lua_destroy(&s->lua);
    rw_arena_free(&s->lasting);
    rw_arena_free(&s->arena);
    rw_buffer_free(&s->json);
    json_decref(s->claims);
    RW_FREE(s->found);
    free(s);
    scene->scripting = NULL;
}

void rw_hooks_save(const rw_scene *scene, RwStore__Checkpoint *checkpoint) {
    checkpoint->resting_hooks = scene->resting_hooks.items;
    checkpoint->n_resting_hooks = scene->resting_hooks.count;
    checkpoint->rest_until_ms = scene->resting_hooks.count ? scene->rest_until_ms : 0;
}

void rw_hooks_load(rw_scene *scene, const RwStore__Checkpoint *checkpoint) {
    for (size_t i = 0; i < checkpoint->n_resting_hooks; i++)
        RW_PUSH(scene->resting_hooks, checkpoint->resting_hooks[i]);
    scene->rest_until_ms = RW_MIN(checkpoint->rest_until_ms, scene->time_ms + REST_MS);
}

void rw_hooks_begin_flush(rw_scene *scene) {
    rw_scripting *s = scene->scripting;
    if (scene->time_ms >= scene->rest_until_ms)
        scene->resting_hooks.count = 0;
    if (!s)
        return;
    s->spent = 0;
    s->ran_job = s->skipped = false;
}

/* Jobs can wait and ticks cannot, so jobs stop at half. The first may go past that, or a busy room
 * would never run one. */
bool rw_hooks_admit_job(rw_scene *scene) {
    rw_scripting *s = scene->scripting;
    if (!s)
        return true;
    int64_t budget = scene->pack->scripts->flush_instructions;
    return s->spent < (s->ran_job ? budget / 2 : budget);
}

bool rw_hooks_busy(const rw_scene *scene) {
    return scene->scripting && scene->scripting->spent >= scene->pack->scripts->flush_instructions;
}

bool rw_bind_may_log(const rw_scene *scene, rw_log_window *window, rw_log_level level,
                     const char *event) {
    if (!window->count || scene->time_ms - window->since_ms >= LOG_WINDOW_MS)
        *window = (rw_log_window){scene->time_ms};
    if (window->count == LOG_RECORDS_MAX) {
        rw_log_leave_out(level, event, scene->id);
        return false;
    }
    window->count++;
    return true;
}

static rw_ending fail(rw_scripting *s, const rw_invocation *call, const rw_lua_error *error) {
    rw_scene *scene = s->scene;
    rw_arena *arena = &scene->env->scratch;
    const char *hook = rw_hook_names[call->hook];
    const char *file = error->module ? error->module->file : "";
    scene->env->counts.script_errors++;
    scene->script_errors++;
    if (rw_bind_may_log(scene, &s->errors, RW_ERROR, "script_error"))
        RW_LOG_ERROR("script_error", RW_ROOM_FIELDS(scene), RW_TEXT("file", file),
                     RW_INT("line", error->line),
                     RW_TEXT("hook", call->handler
                                         ? rw_arena_format(arena, "%s.%s", hook, call->handler)
                                         : hook),
                     RW_TEXT("reason", error->message));
    return (rw_ending){FAILED, rw_arena_format(arena, "%s failed at %s:%d: %s", hook, file,
                                               error->line, error->message)};
}

static int function_of(const rw_scripting *s, const rw_invocation *call) {
    const rw_bound *bound = call->prefab ? &s->prefabs[call->prefab->index] : &s->kind;
    switch (call->hook) {
    case RW_HOOK_COMMANDS:
        return bound->commands[call->index];
    case RW_HOOK_JOBS:
        return bound->jobs[call->index];
    case RW_HOOK_INPUTS:
        return bound->inputs[call->index];
    default:
        return bound->hooks[call->hook];
    }
}

static void push_function(lua_State *L, const rw_invocation *call) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, function_of(rw_scripting_of(L), call));
    rw_lua_blame(L, 1);
}

static void invoke(lua_State *L, void *argument) {
    const rw_invocation *call = argument;
    push_function(L, call);
    if (call->push)
        call->push(L, call->user);
    lua_call(L, lua_gettop(L) - 1, 1);
    if (call->take)
        call->take(L, call->user);
}

/* Raised inside the state, so that the error has the place of the hook. */
static void complain_of_budget(lua_State *L, void *call) {
    push_function(L, call);
    rw_lua_fail(L,
                "this flush has spent its %" PRId64
                " instructions (lua.flush_instructions), so hooks were skipped",
                rw_scene_of(L)->pack->scripts->flush_instructions);
}

static rw_ending skip(rw_scripting *s, const rw_invocation *call) {
    rw_lua_error error;
    if (!s->skipped && !rw_lua_run(s->lua, complain_of_budget, (void *)call, INT32_MAX, &error))
        fail(s, call, &error);
    s->skipped = true;
    return (rw_ending){"the room is too busy; try again", "the flush's budget is spent"};
}

/* What can be tried again, or comes again, gives way first. What happens only once has as much
 * again to itself, as has the room's own tick, which comes last. */
static int64_t flush_limit(const rw_pack_scripts *scripts, const rw_invocation *call) {
    bool gives_way = call->hook == RW_HOOK_COMMANDS || call->hook == RW_HOOK_ADMIT ||
                     (call->hook == RW_HOOK_TICK && call->prefab);
    return scripts->flush_instructions * (gives_way ? 1 : 2);
}

/* A hook that comes again by itself would spend its budget in every flush, at the cost of the
 * process's other rooms, so it rests. This is its stored number, or 0 for any other hook. */
static uint64_t rest_key(const rw_invocation *call) {
    if (call->hook == RW_HOOK_TICK)
        return call->prefab ? (uint64_t)(call->prefab->index + 1) << 32 : 1;
    return call->repeats ? (uint64_t)call->index + 2 : 0;
}

static bool resting(const rw_scene *scene, const rw_invocation *call) {
    RW_EACH (key, scene->resting_hooks)
        if (*key == rest_key(call))
            return true;
    return false;
}

static void rest(rw_scene *scene, const rw_invocation *call) {
    if (!rest_key(call))
        return;
    if (!scene->resting_hooks.count)
        scene->rest_until_ms = scene->time_ms + REST_MS;
    RW_PUSH(scene->resting_hooks, rest_key(call));
    scene->dirty = true;
}

static rw_ending run(rw_scripting *s, const rw_invocation *call, int64_t instructions) {
    rw_world *world = &s->scene->world;
    uint64_t random = world->random;
    s->changed = s->finishing = false;
    s->rejection = NULL;
    rw_lua_error error;
    rw_ending ending = {0};
    if (!rw_lua_run(s->lua, invoke, (void *)call, instructions, &error))
        ending = s->rejection ? (rw_ending){s->rejection, s->rejection} : fail(s, call, &error);
    if (s->rejection)
        world->random = random;
    world->dirty |= world->random != random;
    if (s->finishing)
        rw_players_finish(s->players, s->result);
    if (s->arena.used_bytes)
        rw_arena_reset(&s->arena);
    return ending;
}

rw_ending rw_bind_call(rw_players *players, const rw_invocation *call) {
    rw_scene *scene = players->scene;
    const rw_pack *pack = scene->pack;
    bool present = call->prefab ? rw_prefab_has_hook(pack, call->prefab, call->hook)
                                : rw_kind_has_hook(pack, scene->kind, call->hook);
    if (!present || players->finished)
        return (rw_ending){0};
    rw_scripting *s = scene->scripting ? scene->scripting : open_state(players);
    if (!s->lua)
        return fail(s, call, &s->broken);
    if (!function_of(s, call))
        return (rw_ending){0};
    if (call->hook == RW_HOOK_START || call->hook == RW_HOOK_SETUP || call->hook == RW_HOOK_MIGRATE)
        return run(s, call, rw_scripts_once_instructions(pack->scripts));
    if (resting(scene, call))
        return (rw_ending){FAILED, "it rests"};
    if (s->spent >= flush_limit(pack->scripts, call))
        return skip(s, call);
    rw_ending ending = run(s, call, pack->scripts->hook_instructions);
    s->spent += rw_lua_spent(s->lua);
    if (ending.problem && rw_lua_spent(s->lua) >= pack->scripts->hook_instructions)
        rest(scene, call);
    s->ran_job |= call->hook == RW_HOOK_JOBS;
    return ending;
}
