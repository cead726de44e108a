/* Who is in the room. */
#include "replica/internal.h"

#include "base/memory.h"

/* Where this number is, or belongs. */
static size_t place_of(const rw_replica *replica, uint32_t number) {
    size_t low = 0, high = replica->players.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (replica->players.items[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static rw_replica_player *find(const rw_replica *replica, uint32_t number) {
    size_t at = place_of(replica, number);
    bool found = at < replica->players.count && replica->players.items[at].number == number;
    return found ? &replica->players.items[at] : NULL;
}

static rw_replica_player *add(rw_replica *replica, uint32_t number) {
    size_t at = place_of(replica, number), after = replica->players.count - at;
    RW_PUSH(replica->players, (rw_replica_player){0});
    rw_replica_player *player = &replica->players.items[at];
    memmove(player + 1, player, after * sizeof *player);
    *player = (rw_replica_player){0};
    return player;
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
        player = add(replica, wire->number);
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
