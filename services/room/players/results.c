/* The results of durable commands, which a room keeps to answer duplicates. */
#include "players/records.h"

#include "base/memory.h"

enum {
    /* For all players with no seat together. Past it, the results of those whom the room has known
     * longest go, down to the second figure. Their sequence numbers stay, so nothing runs twice. */
    ABSENT_BYTES_MAX = 16 << 20,
    ABSENT_BYTES_AFTER_TRIM = 12 << 20,
};

static void free_result(rw_result *result) {
    free((void *)result->message);
    rw_value_free(&result->value);
}

void rw_player_keep_result(rw_player *player, rw_result result) {
    if (player->results.count == RW_DURABLE_WINDOW) {
        free_result(&player->results.items[0]);
        RW_ERASE(player->results, 0, 1);
    }
    result.message = result.message && *result.message ? rw_strdup(result.message) : NULL;
    result.value = rw_value_copy(result.value);
    RW_PUSH(player->results, result);
}

void rw_players_weigh_results(rw_players *players, rw_player *player) {
    players->absent_bytes -= player->absent_bytes;
    player->absent_bytes = 0;
    for (size_t i = 0; !player->seat.id && i < player->results.count; i++) {
        const rw_result *result = &player->results.items[i];
        player->absent_bytes +=
            rw_value_bytes(result->value) + (result->message ? strlen(result->message) : 0);
    }
    players->absent_bytes += player->absent_bytes;
}

void rw_players_drop_results(rw_players *players, rw_player *player) {
    RW_EACH (result, player->results)
        free_result(result);
    RW_FREE(player->results);
    rw_players_weigh_results(players, player);
}

static int by_number(const void *left, const void *right) {
    const rw_player *a = *(rw_player *const *)left, *b = *(rw_player *const *)right;
    return (a->number > b->number) - (a->number < b->number);
}

void rw_players_trim_results(rw_players *players) {
    if (players->absent_bytes <= ABSENT_BYTES_MAX)
        return;
    RW_VEC(rw_player *) absent = {0};
    size_t cursor = 0;
    for (rw_player *player; (player = rw_map_next(&players->by_number, &cursor));)
        if (player->absent_bytes)
            RW_PUSH(absent, player);
    RW_SORT(absent, by_number);
    RW_EACH (player, absent)
        if (players->absent_bytes > ABSENT_BYTES_AFTER_TRIM)
            rw_players_drop_results(players, *player);
    RW_FREE(absent);
    players->scene->dirty = true;
}
