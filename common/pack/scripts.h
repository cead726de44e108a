/* A pack's Lua modules, and the hooks that they have. See docs/lua.md. */
#pragma once
#include "lua/sandbox.h"
#include "pack/pack.h"

typedef enum {
    /* Of a room kind. */
    RW_HOOK_START,
    RW_HOOK_SETUP,
    RW_HOOK_ADMIT,
    RW_HOOK_JOIN,
    RW_HOOK_LEAVE,
    RW_HOOK_MIGRATE,
    RW_HOOK_COMMANDS,
    RW_HOOK_JOBS,
    /* Of both. */
    RW_HOOK_TICK,
    /* Of a prefab. */
    RW_HOOK_ACTIVATE,
    RW_HOOK_RELEASE,
    RW_HOOK_INPUTS,
    RW_HOOK_HIT,
    RW_HOOK_DAMAGED,
    RW_HOOK_DIED,
    RW_HOOK_ENTERED,
    RW_HOOK_EXITED,
    RW_HOOK_ARRIVED,
    RW_HOOK_SPAWNED,
    RW_HOOK_COUNT,
} rw_hook;

extern const char *const rw_hook_names[RW_HOOK_COUNT];

/* The functions of the global `room`. The loader needs their names, and the room has the rest. */
/* clang-format off */
#define RW_ROOM_FUNCTIONS(X)                                                                       \
    X(spawn) X(object) X(entity) X(find) X(count) X(near) X(ray) X(height)                         \
    X(players) X(player) X(remember) X(teams) X(schedule) X(cancel) X(reschedule) X(remaining)     \
    X(event) X(reject) X(commit) X(finish) X(lock) X(kick) X(webhook) X(send)                      \
    X(random) X(time) X(utc) X(name) X(log)
/* clang-format on */

struct rw_pack_scripts {
    int64_t hook_instructions, flush_instructions;
    size_t memory_bytes;
    RW_LIST(rw_lua_module) modules;
    RW_LIST(char *const)
    roots; /* the modules that `script` keys name, in the order that they run */
    /* By index: bit N is set if its script has hook N. */
    const uint32_t *kind_hooks, *prefab_hooks;
    bool prefabs_tick; /* some prefab has a `tick` hook */
};

static inline bool rw_kind_has_hook(const rw_pack *pack, const rw_room_kind *kind, rw_hook hook) {
    return kind->script && pack->scripts && pack->scripts->kind_hooks[kind->index] >> hook & 1;
}

static inline bool rw_prefab_has_hook(const rw_pack *pack, const rw_prefab *prefab, rw_hook hook) {
    return prefab->script && pack->scripts &&
           pack->scripts->prefab_hooks[prefab->index] >> hook & 1;
}

/* The budget of what happens once: loading, `start`, `setup` and `migrate`. */
int64_t rw_scripts_once_instructions(const rw_pack_scripts *scripts);
/* A sealed state with the pack's modules loaded, as the loader had it. `functions` are those of
 * `room`, in the order above. NULL after filling in the error. */
rw_lua *rw_scripts_open(const rw_pack *pack, const lua_CFunction *functions, uint64_t *random,
                        void *user, rw_lua_error *error);
