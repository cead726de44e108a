/* Who is in the room. */
#include "replica/internal.h"

#include "base/memory.h"

static rw_replica_player *find(const rw_replica *replica, uint32_t number) {
    RW_EACH (player, replica->players)
        if (player->number == number)
            return player;
    return NULL;
}

static void forget(rw_replica *replica, rw_replica_player *player) {
    size_t at = (size_t)(player - replica->players.items);
    free(player->name);
    RW_ERASE(replica->players, at, 1);
}

static const char *apply(rw_replica *replica, const RwClient__Player *wire) {
    if (wire->number == 0)
        return "a player has the number 0";
    if (wire->team > replica->room.joined->schema->n_teams)
        return "a player's team is not in the schema";
    if (strlen(wire->name) > RW_REPLICA_NAME_BYTES_MAX)
        return "a player's name is too long";
    rw_replica_player *player = find(replica, wire->number);
    if (wire->presence == RW_CLIENT__PRESENCE__PRESENCE_LEFT) {
        if (player)
            forget(replica, player);
        return NULL;
    }
    if (!player) {
        if (replica->players.count == RW_REPLICA_PLAYERS_MAX)
            return "there are too many players";
        RW_PUSH(replica->players, (rw_replica_player){0});
        player = &replica->players.items[replica->players.count - 1];
    }
    free(player->name);
    *player = (rw_replica_player){.number = wire->number,
                                  .team = wire->team,
                                  .name = rw_strdup(wire->name),
                                  .presence = wire->presence,
                                  .spectator = wire->spectator,
                                  .entity = wire->entity};
    return NULL;
}

const char *rw_replica_players_apply(rw_replica *replica, RwClient__Player *const *players,
                                     size_t count) {
    const char *problem = NULL;
    for (size_t i = 0; i < count && !problem; i++)
        problem = apply(replica, players[i]);
    replica->state.player_count = replica->players.count;
    return problem;
}

void rw_replica_players_clear(rw_replica *replica) {
    RW_EACH (player, replica->players)
        free(player->name);
    RW_FREE(replica->players);
    replica->state.player_count = 0;
}

const rw_replica_player *rw_replica_player_by_number(const rw_replica *replica, uint32_t number) {
    return find(replica, number);
}

const rw_replica_player *rw_replica_player_at(const rw_replica *replica, size_t index) {
    return index < replica->players.count ? &replica->players.items[index] : NULL;
}
