/* What the files of script/ share.
 *
 * Entities and players are handles, so handing one to Lua allocates nothing. Whatever takes a
 * lua_State may raise an error. So a function reads and checks all its arguments first, and then
 * changes the room. */
#pragma once
#include "base/assert.h"
#include "script/hooks.h"

/* What work in C counts as, in instructions. */
enum {
    RW_COST_LOOK = 2,     /* at an entity, in a query */
    RW_COST_ITEM = 32,    /* of a list that is made, sorted or copied */
    RW_COST_CHANGE = 200, /* that leaves something to do: a spawn, a job, an event, a signal */
};

/* References into the registry. 0 is no such hook. */
typedef struct {
    int hooks[RW_HOOK_COUNT];
    int *commands, *jobs, *inputs; /* by index */
    int properties;                /* of a prefab: a table of their indices, by name */
} rw_bound;

typedef struct {
    int64_t since_ms;
    int count;
} rw_log_window;

typedef struct {
    double distance;
    uint64_t id;
} rw_found;

struct rw_scripting {
    rw_players *players;
    rw_scene *scene;
    rw_lua *lua; /* NULL if it could not be made, and `broken` says why */
    rw_lua_error broken;
    rw_bound kind, *prefabs;
    rw_arena lasting; /* holds the arrays above */
    rw_log_window errors, logs;

    /* Of this flush. */
    int64_t spent;
    bool ran_job, skipped;

    /* Of the hook that is running. They are here so that an error cannot leak them. */
    bool changed, finishing;
    const char *rejection;
    rw_value result;
    rw_arena arena;
    rw_buffer json;
    struct json_t *claims; /* those last read, held here so that an error cannot leak them */
    RW_VEC(rw_found) found;
};

static inline rw_scripting *rw_scripting_of(lua_State *L) {
    return rw_lua_user(L);
}

static inline rw_scene *rw_scene_of(lua_State *L) {
    return rw_scripting_of(L)->scene;
}

/* As above, for a function that is about to change the room. */
static inline rw_scene *rw_scene_to_change(lua_State *L, uint64_t instructions) {
    rw_lua_charge(L, instructions);
    rw_scripting_of(L)->changed = true;
    return rw_scene_of(L);
}

/* state.c */
typedef struct rw_invocation {
    rw_hook hook;
    const rw_prefab *prefab; /* NULL for a hook of the room kind */
    const char *handler;     /* the name of the command, job or input, or NULL */
    uint32_t index;          /* and its index */
    /* Both are optional. One pushes the arguments, and the other reads the result at the top. */
    void (*push)(lua_State *L, void *user);
    void (*take)(lua_State *L, void *user);
    void *user;
    bool repeats; /* it is a repeating job */
} rw_invocation;

/* All NULL if the hook ran to its end, or if there is none. The text is in the scratch arena. */
typedef struct {
    const char *refusal; /* for players */
    const char *problem; /* for the team */
} rw_ending;

rw_ending rw_bind_call(rw_players *players, const rw_invocation *call);
/* Whether a record may be written now. Either way, it is counted. */
bool rw_bind_may_log(const rw_scene *scene, rw_log_window *window, rw_log_level level,
                     const char *event);

/* values.c. `what` names the place in messages. */
void rw_bind_push_handle(lua_State *L, uint64_t handle); /* nil for 0 */
/* Nil unless it is alive; unless the room knows them; unless there is such a team. */
void rw_bind_push_entity(lua_State *L, uint64_t id);
void rw_bind_push_player(lua_State *L, uint32_t number);
void rw_bind_push_team(lua_State *L, uint32_t team);
void rw_bind_push_value(lua_State *L, rw_value value);

_Noreturn void rw_bind_mismatch(lua_State *L, int index, const char *what, const char *wanted);
/* RW_TYPE_NONE takes any type. The value borrows from Lua, and from the hook's arena. */
rw_value rw_bind_value(lua_State *L, int index, rw_type type, const char *what);
/* A copy in the scratch arena. */
rw_value rw_bind_keep(lua_State *L, rw_value value);
const char *rw_bind_text(lua_State *L, int index, const char *what);
double rw_bind_number(lua_State *L, int index, const char *what);
rw_vec3 rw_bind_vector(lua_State *L, int index, const char *what);
/* The entity may have been released. */
uint64_t rw_bind_id(lua_State *L, int index, const char *what);
/* These three give 0 for nil. */
uint64_t rw_bind_optional_id(lua_State *L, int index, const char *what);
uint32_t rw_bind_player(lua_State *L, int index, const char *what);
uint32_t rw_bind_team(lua_State *L, int index);
/* The index of a name, in a list of names or of structs that start with one. */
#define RW_BIND_CHOICE(L, index, what, list)                                                       \
    rw_bind_choice(L, index, what, (list).items, (list).count, sizeof *(list).items)
uint32_t rw_bind_choice(lua_State *L, int index, const char *what, const void *items, size_t count,
                        size_t item_size);
/* Puts a table's contents in its place, for raw access. False for nil. */
bool rw_bind_table(lua_State *L, int index, const char *what);
/* Pushes the value of each name in an optional table, which may have no other key. Returns where
 * the first is. */
#define RW_BIND_OPTIONS(L, index, ...)                                                             \
    rw_bind_options(L, index, (const char *const[]){__VA_ARGS__},                                  \
                    sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))
int rw_bind_options(lua_State *L, int index, const char *const *names, size_t count);
/* Of raw contents: n if the keys are 1 to n, and otherwise -1. */
lua_Integer rw_bind_list_length(lua_State *L, int index);

/* entities.c: gives handles their fields and methods. */
void rw_bind_open_handles(lua_State *L);
/* The names of fields, and methods.c's methods of entities. Each ends with a NULL name. */
extern const char *const rw_bind_entity_fields[], *const rw_bind_player_fields[];
extern const luaL_Reg rw_bind_methods[];
/* players.c: the __index of a player. */
int rw_bind_index_player(lua_State *L);
/* claims.c: a new table, which is empty for NULL or empty text. */
void rw_bind_push_claims(lua_State *L, const char *claims);

/* json.c: lent until the next call. */
rw_bytes rw_bind_json(lua_State *L, int index);
/* old.c: the argument of `migrate`. Both must outlive the hook. */
void rw_bind_push_old(lua_State *L, const RwStore__Checkpoint *checkpoint, const rw_pack *pack);

#define RW_DECLARE_ROOM_FUNCTION(name) int rw_lua_room_##name(lua_State *L);
RW_ROOM_FUNCTIONS(RW_DECLARE_ROOM_FUNCTION)
