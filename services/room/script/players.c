/* The fields of players, and the functions of `room` that are about them. */
#include "script/binding.h"

#include "base/text.h"

enum {
    ACCOUNT_BYTES_MAX = 256,
    EVENT_BYTES_MAX = 1 << 20, /* waiting for everyone, or for one player; more are an error */
};

typedef enum {
    FIELD_NUMBER,
    FIELD_ACCOUNT,
    FIELD_CLAIMS,
    FIELD_NAME,
    FIELD_TEAM,
    FIELD_ENTITY,
    FIELD_SEATED,
    FIELD_CONNECTED,
    FIELD_HOST,
    FIELD_COUNT,
} field;

const char *const rw_bind_player_fields[FIELD_COUNT + 1] = {
    "number", "account", "claims", "name", "team", "entity", "seated", "connected", "host",
};

int rw_bind_index_player(lua_State *L) {
    const rw_players *players = rw_scripting_of(L)->players;
    /* No handle outlives its hook, and nobody is forgotten during one. */
    const rw_player *player = rw_map_get(&players->by_number, rw_lua_handle(L, 1));
    bool seated = player->seat.id && !player->seat.leaving;
    switch (rw_bind_choice(L, 2, "player field", rw_bind_player_fields, FIELD_COUNT,
                           sizeof *rw_bind_player_fields)) {
    case FIELD_NUMBER:
        lua_pushinteger(L, player->number);
        break;
    case FIELD_ACCOUNT:
        lua_pushstring(L, player->account);
        break;
    case FIELD_CLAIMS:
        rw_bind_push_claims(L, player->claims);
        break;
    case FIELD_NAME:
        lua_pushstring(L, player->name);
        break;
    case FIELD_TEAM:
        rw_bind_push_team(L, player->seat.team);
        break;
    case FIELD_ENTITY:
        rw_bind_push_entity(L, player->seat.entity);
        break;
    case FIELD_SEATED:
        lua_pushboolean(L, seated);
        break;
    case FIELD_CONNECTED:
        lua_pushboolean(L, seated && !player->seat.away);
        break;
    default:
        lua_pushboolean(L, rw_players_host(players) == player->number);
    }
    return 1;
}

int rw_lua_room_players(lua_State *L) {
    const rw_players *players = rw_scripting_of(L)->players;
    rw_lua_charge(L, players->seated.count * RW_COST_LOOK);
    lua_createtable(L, (int)players->seated.count, 0);
    lua_Integer count = 0;
    RW_EACH (player, players->seated) {
        if ((*player)->seat.spectator)
            continue;
        rw_bind_push_handle(L, (*player)->number);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

int rw_lua_room_player(lua_State *L) {
    const rw_players *players = rw_scripting_of(L)->players;
    const rw_player *player = NULL;
    if (lua_type(L, 1) == LUA_TNUMBER)
        player = rw_map_get(&players->by_number, (uint64_t)lua_tointeger(L, 1));
    else if (lua_type(L, 1) == LUA_TSTRING)
        player = rw_dict_get(&players->by_account, rw_bind_text(L, 1, "the account"));
    else
        rw_bind_mismatch(L, 1, "the player", "a number or an account");
    rw_bind_push_handle(L, player ? player->number : 0);
    return 1;
}

/* It is no change, since a player who comes to own nothing is forgotten again. */
int rw_lua_room_remember(lua_State *L) {
    const char *account = rw_bind_text(L, 1, "the account");
    rw_bytes text = rw_bytes_of_text(account);
    if (!text.length || text.length > ACCOUNT_BYTES_MAX || !rw_text_printable(text))
        rw_lua_fail(L, "an account is 1 to %d bytes with no control characters", ACCOUNT_BYTES_MAX);
    rw_lua_charge(L, RW_COST_CHANGE);
    const rw_player *player = rw_players_remember(rw_scripting_of(L)->players, account);
    if (!player)
        rw_lua_fail(L, "the room cannot remember more than %d accounts", RW_PLAYERS_MAX);
    rw_bind_push_handle(L, player->number);
    return 1;
}

int rw_lua_room_teams(lua_State *L) {
    uint32_t count = (uint32_t)rw_scene_of(L)->kind->teams.count;
    lua_createtable(L, (int)count, 0);
    for (uint32_t team = 1; team <= count; team++) {
        rw_bind_push_team(L, team);
        lua_rawseti(L, -2, team);
    }
    return 1;
}

int rw_lua_room_event(lua_State *L) {
    rw_players *players = rw_scripting_of(L)->players;
    lua_settop(L, 3);
    uint32_t event = RW_BIND_CHOICE(L, 1, "event", players->scene->pack->events);
    rw_value value = rw_bind_value(L, 2, RW_TYPE_NONE, "the event's value");
    int at = RW_BIND_OPTIONS(L, 3, "to", "entity");
    uint32_t to = rw_bind_player(L, at, "to");
    uint64_t entity = rw_bind_optional_id(L, at + 1, "entity");
    rw_player *player = to ? rw_players_seated(players, to) : NULL;
    if (to && !player)
        return 0;
    size_t bytes = rw_value_bytes(value);
    if (bytes + (player ? player->seat.mail.reliable : players->events).length > EVENT_BYTES_MAX)
        rw_lua_fail(L, "the events of one flush may take at most 1 MiB");
    rw_scene_to_change(L, RW_COST_CHANGE + bytes);
    rw_players_event(players, player, event, value, entity);
    return 0;
}

int rw_lua_room_lock(lua_State *L) {
    bool locked = lua_isnone(L, 1) || rw_bind_value(L, 1, RW_TYPE_BOOL, "locked").flag;
    rw_scene_to_change(L, 0);
    rw_players_lock(rw_scripting_of(L)->players, locked);
    return 0;
}

int rw_lua_room_kick(lua_State *L) {
    uint32_t number = rw_bind_player(L, 1, "the player");
    if (!number)
        rw_bind_mismatch(L, 1, "the player", "a player");
    rw_scene *scene = rw_scene_to_change(L, RW_COST_CHANGE);
    RW_PUSH(scene->news, (rw_news){RW_NEWS_KICKED, .other = number});
    return 0;
}
