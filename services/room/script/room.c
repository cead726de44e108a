/* The functions of `room` that are about the room as a whole, and what leaves it. */
#include "script/binding.h"

#include "pack/webhooks.h"

enum {
    OUTBOX_INSTRUCTIONS = 2000,
    LOG_BYTES_MAX = 1024, /* of a message; the log would cut it there too */
};

int rw_lua_room_reject(lua_State *L) {
    rw_scripting *s = rw_scripting_of(L);
    const char *message =
        lua_isnoneornil(L, 1) ? "the game rejected it" : rw_bind_text(L, 1, "the message");
    if (s->changed)
        rw_lua_abort(L, "room.reject came after a change; check first, and change afterwards");
    s->rejection = rw_bind_keep(L, RW_TEXT_VALUE(message)).text;
    rw_lua_abort(L, message);
}

int rw_lua_room_commit(lua_State *L) {
    rw_scene_of(L)->urgent = true;
    return 0;
}

int rw_lua_room_finish(lua_State *L) {
    rw_scripting *s = rw_scripting_of(L);
    rw_value result = rw_bind_keep(L, rw_bind_value(L, 1, RW_TYPE_NONE, "the result"));
    if (!s->finishing)
        s->result = result;
    s->finishing = s->changed = true;
    return 0;
}

static int leave_room(lua_State *L, const char *problem) {
    if (problem)
        rw_lua_fail(L, "%s", problem);
    rw_scripting_of(L)->changed = true;
    return 0;
}

int rw_lua_room_webhook(lua_State *L) {
    static const rw_pack_webhooks none;
    rw_scene *scene = rw_scene_of(L);
    const rw_pack_webhooks *webhooks = scene->pack->webhooks ? scene->pack->webhooks : &none;
    const char *name = webhooks->items[RW_BIND_CHOICE(L, 1, "webhook", *webhooks)].name;
    lua_settop(L, 2);
    rw_lua_charge(L, OUTBOX_INSTRUCTIONS);
    return leave_room(L, rw_outbox_webhook(scene, name, rw_bind_json(L, 2)));
}

/* Only the declaration tells a colour from text, and {1, 2, 3} from a list. The outbox checks the
 * rest. */
static rw_type declared_type(const rw_pack *pack, const char *kind_name, const char *command,
                             const char *argument) {
    RW_EACH (kind, pack->kinds) {
        uint32_t index = RW_INDEX_OF(kind->commands, command);
        if (index == RW_NO_INDEX || (kind_name && strcmp(kind->name, kind_name) != 0))
            continue;
        const rw_handler_def *def = &kind->commands.items[index];
        uint32_t at = RW_INDEX_OF(def->arguments, argument);
        if (def->by == RW_BY_SERVER && at != RW_NO_INDEX)
            return def->arguments.items[at].type;
    }
    return RW_TYPE_NONE;
}

int rw_lua_room_send(lua_State *L) {
    rw_scene *scene = rw_scene_of(L);
    lua_settop(L, 4);
    const char *to = rw_bind_text(L, 1, "the room's name");
    const char *command = rw_bind_text(L, 2, "the command");
    int at = RW_BIND_OPTIONS(L, 4, "kind");
    const char *kind = lua_isnil(L, at) ? NULL : rw_bind_text(L, at, "kind");
    lua_Integer count = rw_bind_table(L, 3, "the arguments") ? rw_lua_push_keys(L, 3) : 0;
    if (count > RW_ARGUMENTS_MAX)
        rw_lua_fail(L, "a command has at most %d arguments", RW_ARGUMENTS_MAX);
    rw_named_value arguments[RW_ARGUMENTS_MAX];
    for (lua_Integer i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, i + 1);
        const char *name = rw_bind_text(L, -1, "the name of an argument");
        lua_rawget(L, 3);
        rw_type type = declared_type(scene->pack, kind, command, name);
        arguments[i] = (rw_named_value){name, rw_bind_value(L, -1, type, name)};
        rw_lua_charge(L, rw_value_bytes(arguments[i].value));
    }
    rw_lua_charge(L, OUTBOX_INSTRUCTIONS);
    return leave_room(L, rw_outbox_send(scene, to, kind, command, arguments, (size_t)count));
}

int rw_lua_room_random(lua_State *L) {
    return rw_lua_random(L);
}

int rw_lua_room_time(lua_State *L) {
    lua_pushnumber(L, (double)rw_scene_of(L)->time_ms / 1000);
    return 1;
}

int rw_lua_room_utc(lua_State *L) {
    lua_pushnumber(L, (double)rw_scene_of(L)->utc_ms / 1000);
    return 1;
}

int rw_lua_room_name(lua_State *L) {
    lua_pushstring(L, strchr(rw_scene_of(L)->id, '/') + 1);
    return 1;
}

/* The message is made even if it is dropped, since a __tostring may do anything, and the window is
 * not in the checkpoint. */
int rw_lua_room_log(lua_State *L) {
    rw_scripting *s = rw_scripting_of(L);
    char message[LOG_BYTES_MAX + 1] = "";
    int count = lua_gettop(L);
    rw_lua_charge(L, RW_COST_CHANGE + (uint64_t)count * RW_COST_ITEM);
    for (int i = 1; i <= count; i++, lua_pop(L, 1)) {
        const char *text = rw_lua_push_text(L, i);
        strncat(message, i > 1 ? " " : "", LOG_BYTES_MAX - strlen(message));
        strncat(message, text, LOG_BYTES_MAX - strlen(message));
    }
    lua_Debug caller = {.source = "@"};
    for (int level = 1; caller.currentline <= 0 && lua_getstack(L, level, &caller); level++)
        lua_getinfo(L, "Sl", &caller);
    if (rw_bind_may_log(s->scene, &s->logs, RW_INFO, "script_log"))
        RW_LOG_INFO("script_log", RW_ROOM_FIELDS(s->scene),
                    RW_TEXT("file", caller.currentline > 0 ? caller.source + 1 : ""),
                    RW_INT("line", RW_MAX(caller.currentline, 0)), RW_TEXT("message", message));
    return 0;
}
