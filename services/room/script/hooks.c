/* The arguments and the result of each hook. */
#include "script/hooks.h"

#include "script/binding.h"

const char *rw_hooks_start(rw_players *players) {
    return rw_bind_call(players, &(rw_invocation){RW_HOOK_START}).problem;
}

const char *rw_hooks_setup(rw_players *players) {
    return rw_bind_call(players, &(rw_invocation){RW_HOOK_SETUP}).problem;
}

typedef struct {
    const RwStore__Checkpoint *checkpoint;
    const rw_pack *pack;
} migration;

static void push_migration(lua_State *L, void *user) {
    const migration *m = user;
    rw_bind_push_old(L, m->checkpoint, m->pack);
}

const char *rw_hooks_migrate(rw_players *players, const RwStore__Checkpoint *old,
                             const rw_pack *old_pack) {
    /* The new version numbers its hooks anew, and may have mended them. */
    players->scene->resting_hooks.count = 0;
    migration m = {old, old_pack};
    rw_invocation call = {RW_HOOK_MIGRATE, .push = push_migration, .user = &m};
    return rw_bind_call(players, &call).problem;
}

typedef struct {
    const RwBus__Attach *attach;
    uint32_t team;
    bool refused;
} admission;

static void push_admission(lua_State *L, void *user) {
    const RwBus__Attach *attach = ((admission *)user)->attach;
    lua_createtable(L, 0, 5);
    lua_pushstring(L, attach->account);
    lua_setfield(L, -2, "account");
    rw_bind_push_claims(L, attach->claims);
    lua_setfield(L, -2, "claims");
    lua_pushstring(L, attach->name);
    lua_setfield(L, -2, "name");
    lua_pushstring(L, *attach->team ? attach->team : NULL);
    lua_setfield(L, -2, "team");
    lua_pushboolean(L, attach->spectator);
    lua_setfield(L, -2, "spectator");
}

static void take_admission(lua_State *L, void *user) {
    admission *a = user;
    if (lua_isboolean(L, -1))
        a->refused = !lua_toboolean(L, -1);
    else
        a->team = rw_bind_team(L, -1);
}

const char *rw_hooks_admit(rw_players *players, const RwBus__Attach *attach, uint32_t *team) {
    admission a = {attach};
    rw_invocation call = {RW_HOOK_ADMIT, .push = push_admission, .take = take_admission,
                          .user = &a};
    const char *refusal = rw_bind_call(players, &call).refusal;
    *team = a.team;
    return a.refused ? "the game did not admit you" : refusal;
}

typedef struct {
    uint32_t player;
    const char *reason;
} seat_change;

static void push_seat_change(lua_State *L, void *user) {
    const seat_change *change = user;
    rw_bind_push_handle(L, change->player);
    if (change->reason)
        lua_pushstring(L, change->reason);
}

void rw_hooks_join(rw_players *players, const rw_player *player) {
    seat_change change = {player->number};
    rw_bind_call(players,
                 &(rw_invocation){RW_HOOK_JOIN, .push = push_seat_change, .user = &change});
}

void rw_hooks_leave(rw_players *players, const rw_player *player, RwClient__LeftReason reason) {
    seat_change change = {player->number, "lost"};
    if (reason == RW_CLIENT__LEFT_REASON__LEFT_REASON_ASKED)
        change.reason = "asked";
    else if (reason == RW_CLIENT__LEFT_REASON__LEFT_REASON_KICKED)
        change.reason = "kicked";
    rw_bind_call(players,
                 &(rw_invocation){RW_HOOK_LEAVE, .push = push_seat_change, .user = &change});
}

static void push_tick(lua_State *L, void *user) {
    const rw_entity *self = user;
    if (self)
        rw_bind_push_handle(L, self->id);
    lua_pushnumber(L, (double)rw_scene_of(L)->kind->tick_ms / 1000);
}

void rw_hooks_tick_entities(rw_players *players) {
    const rw_scene *scene = players->scene;
    if (!scene->pack->scripts || !scene->pack->scripts->prefabs_tick)
        return;
    /* What these hooks make has not started yet, and waits for the next tick. */
    uint64_t newest = scene->world.last_id;
    for (size_t slot = 0; slot < scene->world.slots.count; slot++) {
        rw_entity *self = scene->world.slots.items[slot];
        if (self->active && !self->retiring && self->id <= newest &&
            rw_prefab_has_hook(scene->pack, self->prefab, RW_HOOK_TICK))
            rw_bind_call(players, &(rw_invocation){RW_HOOK_TICK, self->prefab, .push = push_tick,
                                                   .user = self});
    }
}

void rw_hooks_tick_room(rw_players *players) {
    rw_bind_call(players, &(rw_invocation){RW_HOOK_TICK, .push = push_tick});
}

static void push_news(lua_State *L, void *user) {
    const rw_news *news = user;
    rw_bind_push_handle(L, news->self);
    /* Whole amounts are integers, as the health that they came from usually is. */
    lua_Integer whole = 0;
    if (news->kind == RW_NEWS_DAMAGED) {
        if (lua_numbertointeger(news->amount, &whole) && (double)whole == news->amount)
            lua_pushinteger(L, whole);
        else
            lua_pushnumber(L, news->amount);
    }
    rw_bind_push_handle(L, news->other >= RW_LUA_FIRST_ENTITY ? news->other : 0);
}

void rw_hooks_news(rw_players *players, const rw_entity *self, const rw_news *news) {
    static const rw_hook hooks[] = {
        [RW_NEWS_ACTIVATED] = RW_HOOK_ACTIVATE,
        [RW_NEWS_RETIRED] = RW_HOOK_RELEASE,
        [RW_NEWS_HIT] = RW_HOOK_HIT,
        [RW_NEWS_DAMAGED] = RW_HOOK_DAMAGED,
        [RW_NEWS_DIED] = RW_HOOK_DIED,
        [RW_NEWS_ENTERED] = RW_HOOK_ENTERED,
        [RW_NEWS_EXITED] = RW_HOOK_EXITED,
        [RW_NEWS_ARRIVED] = RW_HOOK_ARRIVED,
        [RW_NEWS_SPAWNED] = RW_HOOK_SPAWNED,
    };
    _Static_assert(RW_COUNT_OF(hooks) == RW_NEWS_KICKED, "one row for each news of an entity");
    /* One that never appeared had no `activate`, so it has no `release`. */
    if (self->active)
        rw_bind_call(players, &(rw_invocation){hooks[news->kind], self->prefab, .push = push_news,
                                               .user = (void *)news});
}

static rw_result result_of(rw_ending ending, rw_value value) {
    if (ending.refusal)
        return (rw_result){RW_CLIENT__OUTCOME__OUTCOME_REJECTED, ending.refusal};
    return (rw_result){RW_CLIENT__OUTCOME__OUTCOME_DONE, .value = value};
}

static void push_arguments(lua_State *L, const rw_handler_def *def, const rw_value *arguments) {
    lua_createtable(L, 0, (int)def->arguments.count);
    for (size_t i = 0; i < def->arguments.count; i++) {
        rw_bind_push_value(L, arguments[i]);
        lua_setfield(L, -2, def->arguments.items[i].name);
    }
}

typedef struct {
    const rw_handler_def *def;
    const rw_value *arguments;
    uint32_t player;
    const char *from;
    rw_value reply;
} order;

static void push_order(lua_State *L, void *user) {
    const order *o = user;
    push_arguments(L, o->def, o->arguments);
    rw_bind_push_handle(L, o->player);
    lua_pushstring(L, o->from);
}

static void take_reply(lua_State *L, void *user) {
    ((order *)user)->reply = rw_bind_keep(L, rw_bind_value(L, -1, RW_TYPE_NONE, "the reply"));
}

rw_result rw_hooks_command(rw_players *players, const rw_handler_def *command,
                           const rw_player *sender, const char *from, const rw_value *arguments) {
    order o = {command, arguments, sender ? sender->number : 0, from};
    uint32_t index = (uint32_t)(command - players->scene->kind->commands.items);
    rw_ending ending = rw_bind_call(players, &(rw_invocation){RW_HOOK_COMMANDS, NULL, command->name,
                                                              index, push_order, take_reply, &o});
    return result_of(ending, o.reply);
}

static void push_job(lua_State *L, void *user) {
    const rw_job_def *job = user;
    push_arguments(L, &rw_scene_of(L)->kind->jobs.items[job->handler], job->arguments);
    lua_createtable(L, 0, 2);
    lua_pushstring(L, job->name);
    lua_setfield(L, -2, "name");
    rw_bind_push_player(L, job->player);
    lua_setfield(L, -2, "player");
}

rw_result rw_hooks_job(rw_players *players, const rw_job_def *job) {
    const char *name = players->scene->kind->jobs.items[job->handler].name;
    rw_invocation call = {RW_HOOK_JOBS,
                          NULL,
                          name,
                          job->handler,
                          push_job,
                          .user = (void *)job,
                          .repeats = job->period_ms != 0};
    return result_of(rw_bind_call(players, &call), (rw_value){0});
}

typedef struct {
    uint64_t self;
    rw_value value;
    const rw_cause *cause;
} delivery;

static void push_delivery(lua_State *L, void *user) {
    const delivery *d = user;
    rw_bind_push_handle(L, d->self);
    rw_bind_push_value(L, d->value);
    lua_createtable(L, 0, 3);
    rw_bind_push_entity(L, d->cause->source);
    lua_setfield(L, -2, "source");
    rw_bind_push_entity(L, d->cause->instigator);
    lua_setfield(L, -2, "instigator");
    rw_lua_push_vector(L, d->cause->position);
    lua_setfield(L, -2, "position");
}

rw_result rw_hooks_input(rw_players *players, const rw_entity *entity, uint32_t input,
                         rw_value value, const rw_cause *cause) {
    delivery d = {entity->id, value, cause};
    const char *name = entity->prefab->inputs.items[input].name;
    rw_invocation call = {RW_HOOK_INPUTS, entity->prefab, name, input, push_delivery, .user = &d};
    return result_of(rw_bind_call(players, &call), (rw_value){0});
}
