/* The records of players, and what is true of the room as a whole. */
#include "players/players.h"

#include "base/memory.h"
#include "players/records.h"
#include "wire/wire.h"

enum {
    /* Waiting for everyone, or for one player. Both together fit what a gateway holds for a client.
     */
    EVENT_BYTES_MAX = 3 << 19
};

rw_player *rw_players_add(rw_players *players, uint32_t number, const char *account) {
    rw_player *player = RW_NEW(rw_player);
    player->number = number;
    player->account = rw_strdup(account);
    rw_dict_put(&players->by_account, account, player);
    rw_map_put(&players->by_number, number, player);
    return player;
}

bool rw_players_can_add(const rw_players *players) {
    return players->by_number.count < RW_PLAYERS_MAX && players->last_number < INT32_MAX;
}

const rw_player *rw_players_remember(rw_players *players, const char *account) {
    rw_player *player = rw_dict_get(&players->by_account, account);
    if (player || !rw_players_can_add(players))
        return player;
    player = rw_players_add(players, ++players->last_number, account);
    player->name = rw_strdup("");
    RW_PUSH(players->departed, player->number);
    players->scene->dirty = true;
    return player;
}

static void free_mail(rw_mail *mail) {
    rw_buffer_free(&mail->reliable);
    RW_FREE(mail->answered);
}

static void forget(rw_players *players, rw_player *player) {
    rw_dict_remove(&players->by_account, player->account);
    rw_map_remove(&players->by_number, player->number);
    rw_players_drop_results(players, player);
    RW_FREE(player->seat.held);
    free_mail(&player->seat.mail);
    free(player->account);
    free(player->name);
    free(player->claims);
    free(player);
}

static void review_absent(rw_players *players, const rw_slots *numbers) {
    RW_EACH (number, *numbers) {
        rw_player *player = rw_map_get(&players->by_number, *number);
        if (player)
            rw_players_weigh_results(players, player);
        if (player && !player->seat.id && !player->last_durable &&
            !rw_world_owns_any(&players->scene->world, *number))
            forget(players, player);
    }
}

void rw_players_end_flush(rw_players *players) {
    size_t kept = 0;
    RW_EACH (mail, players->farewells) {
        if (mail->refused)
            players->farewells.items[kept++] = *mail;
        else
            free_mail(mail);
    }
    players->farewells.count = kept;
    review_absent(players, &players->departed);
    review_absent(players, &players->scene->world.bereft);
    rw_players_trim_results(players);
    players->departed.count = 0;
    players->roster.length = players->events.length = 0;
    players->status_changed = false;
    if (players->events_dropped)
        RW_LOG_WARN("events_dropped", RW_ROOM_FIELDS(players->scene),
                    RW_INT("count", players->events_dropped));
    players->events_dropped = 0;
}

void rw_players_free(rw_players *players) {
    RW_EACH (mail, players->farewells)
        free_mail(mail);
    rw_dict cursor = players->by_account;
    for (rw_player *player; (player = rw_dict_next(&cursor));)
        forget(players, player);
    rw_map_free(&players->by_number);
    rw_map_free(&players->by_session);
    RW_FREE(players->seated);
    RW_FREE(players->farewells);
    RW_FREE(players->departed);
    rw_buffer_free(&players->roster);
    rw_buffer_free(&players->events);
    rw_value_free(&players->result);
}

void rw_players_farewell(rw_players *players, rw_mail *mail, RwClient__LeftReason reason) {
    static const char *const messages[] = {
        [RW_CLIENT__LEFT_REASON__LEFT_REASON_ASKED] = "you left the room",
        [RW_CLIENT__LEFT_REASON__LEFT_REASON_KICKED] = "you were removed from the room",
        [RW_CLIENT__LEFT_REASON__LEFT_REASON_FINISHED] = "the game is over",
        [RW_CLIENT__LEFT_REASON__LEFT_REASON_REPLACED] = "a newer connection took your seat",
        [RW_CLIENT__LEFT_REASON__LEFT_REASON_LOST] = "your seat was not kept any longer",
    };
    rw_mail taken = *mail;
    *mail = (rw_mail){0};
    if (!taken.gateway) {
        free_mail(&taken);
        return;
    }
    RwClient__Left left = RW_CLIENT__LEFT__INIT;
    left.reason = reason;
    left.message = messages[reason];
    if (reason == RW_CLIENT__LEFT_REASON__LEFT_REASON_FINISHED)
        left.result = rw_value_to_wire(players->result, &players->scene->env->scratch);
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.left = &left;
    rw_wire_append(&taken.reliable, &frame.base);
    RW_PUSH(players->farewells, taken);
}

void rw_players_event(rw_players *players, rw_player *to, uint32_t event, rw_value value,
                      uint64_t entity) {
    if (to && to->seat.away)
        return;
    rw_buffer *waiting = to ? &to->seat.mail.reliable : &players->events;
    if (waiting->length >= EVENT_BYTES_MAX) {
        players->events_dropped++;
        return;
    }
    RwClient__Event wire = RW_CLIENT__EVENT__INIT;
    wire.type = event;
    wire.value = rw_value_to_wire(value, &players->scene->env->scratch);
    wire.entity = entity;
    wire.tick = players->scene->tick;
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.events = (RwClient__Event *[]){&wire};
    frame.n_events = 1;
    rw_wire_append(waiting, &frame.base);
}

void rw_players_lock(rw_players *players, bool locked) {
    if (players->locked == locked)
        return;
    players->locked = locked;
    players->status_changed = players->scene->urgent = true;
}

bool rw_players_kick(rw_players *players, int64_t number) {
    bool possible = number > 0 && number <= UINT32_MAX;
    rw_player *player = possible ? rw_players_seated(players, (uint32_t)number) : NULL;
    if (player)
        rw_players_unseat(players, player, RW_CLIENT__LEFT_REASON__LEFT_REASON_KICKED);
    return player != NULL;
}

void rw_players_finish(rw_players *players, rw_value result) {
    rw_scene *scene = players->scene;
    if (players->finished)
        return;
    players->finished = scene->urgent = true;
    players->result = rw_value_copy(result);
    players->finish_checkpoint = scene->checkpoints_taken + 1;
    RW_LOG_INFO("room_finished", RW_ROOM_FIELDS(scene));
}

bool rw_players_finish_saved(const rw_players *players) {
    return players->finished && players->scene->checkpoints_saved >= players->finish_checkpoint;
}

void rw_players_dismiss(rw_players *players) {
    if (!rw_players_finish_saved(players))
        return;
    for (size_t i = players->seated.count; i > 0; i--) {
        rw_player *player = players->seated.items[i - 1];
        const rw_seat *seat = &player->seat;
        /* After a takeover, a gateway gets its moment to attach and to hear the result. */
        if (seat->away || (seat->mail.gateway && !seat->wants_joined && !seat->held.count))
            rw_players_unseat(players, player, RW_CLIENT__LEFT_REASON__LEFT_REASON_FINISHED);
    }
}

rw_player *rw_players_seated(const rw_players *players, uint32_t number) {
    rw_player *player = rw_map_get(&players->by_number, number);
    return player && player->seat.id ? player : NULL;
}

uint32_t rw_players_host(const rw_players *players) {
    RW_EACH (player, players->seated)
        if (!(*player)->seat.spectator)
            return (*player)->number;
    return 0;
}

uint32_t rw_players_count(const rw_players *players, bool spectators) {
    uint32_t count = 0;
    RW_EACH (player, players->seated)
        count += (*player)->seat.spectator == spectators;
    return count;
}

void rw_player_describe(const rw_player *player, RwClient__Player *wire) {
    const rw_seat *seat = &player->seat;
    wire->number = player->number;
    wire->name = player->name;
    wire->presence = RW_CLIENT__PRESENCE__PRESENCE_CONNECTED;
    if (!seat->id || seat->away)
        wire->presence =
            seat->id ? RW_CLIENT__PRESENCE__PRESENCE_AWAY : RW_CLIENT__PRESENCE__PRESENCE_LEFT;
    wire->team = seat->team;
    wire->spectator = seat->spectator;
    wire->entity = seat->entity;
}
