/* The players' section of a checkpoint. */
#include "players/players.h"

#include "base/memory.h"
#include "players/records.h"
#include "wire/wire.h"

enum {
    /* After a takeover, how long a seat waits for its gateway before it counts as away. */
    REATTACH_MS = 3000
};

static RwStore__Seat *save_seat(const rw_scene *scene, const rw_seat *seat, rw_arena *arena) {
    RwStore__Seat *saved = rw_wire_new(&rw_store__seat__descriptor, arena);
    saved->id = seat->id;
    saved->team = seat->team ? scene->kind->teams.items[seat->team - 1] : "";
    saved->spectator = seat->spectator;
    saved->entity = seat->entity;
    saved->session = seat->mail.session;
    saved->stamp_us = seat->stamp_us;
    saved->last_command = seat->last_command;
    saved->last_input = seat->last_input;
    saved->grace_job = seat->grace_job;
    saved->away = seat->away;
    return saved;
}

static void save_player(const rw_scene *scene, const rw_player *player, RwStore__Player *saved,
                        rw_arena *arena) {
    saved->number = player->number;
    saved->account = player->account;
    saved->name = player->name;
    saved->claims = player->claims ? player->claims : "";
    saved->seat = player->seat.id ? save_seat(scene, &player->seat, arena) : NULL;
    saved->last_durable = player->last_durable;
    saved->durable_session = player->durable_session;
    saved->results = rw_wire_array(&rw_client__reply__descriptor, player->results.count, arena);
    RW_EACH (result, player->results) {
        RwClient__Reply *reply = saved->results[saved->n_results++];
        reply->outcome = result->outcome;
        reply->message = result->message ? result->message : "";
        if (result->value.type != RW_TYPE_NONE)
            reply->value = rw_value_to_wire(result->value, arena);
    }
}

RwStore__Players *rw_players_save(const rw_players *players, rw_arena *arena) {
    RwStore__Players *saved = rw_wire_new(&rw_store__players__descriptor, arena);
    saved->last_number = players->last_number;
    saved->locked = players->locked;
    saved->finished = players->finished;
    saved->result = players->finished ? rw_value_to_wire(players->result, arena) : NULL;
    saved->players = rw_wire_array(&rw_store__player__descriptor, players->by_number.count, arena);
    RW_EACH (player, players->seated)
        save_player(players->scene, *player, saved->players[saved->n_players++], arena);
    rw_dict cursor = players->by_account;
    for (const rw_player *player; (player = rw_dict_next(&cursor));)
        if (!player->seat.id)
            save_player(players->scene, player, saved->players[saved->n_players++], arena);
    return saved;
}

static bool is_grace_job(const rw_scene *scene, uint64_t id, uint32_t player) {
    const rw_job *job = rw_map_get(&scene->jobs.by_id, id);
    return job && job->def.kind == RW_STORE__JOB_KIND__JOB_KIND_SEAT && job->def.player == player;
}

static void load_seat(rw_players *players, rw_player *player, const RwStore__Seat *saved) {
    bool waited_for = is_grace_job(players->scene, saved->grace_job, player->number);
    player->seat = (rw_seat){
        .id = saved->id,
        .team = RW_INDEX_OF(players->scene->kind->teams, saved->team) + 1, /* none wraps to 0 */
        .spectator = saved->spectator,
        .away = saved->away,
        .entity = saved->entity,
        .grace_job = waited_for ? saved->grace_job : 0,
        .stamp_us = saved->stamp_us,
        .last_command = saved->last_command,
        .last_input = saved->last_input,
        .mail.session = saved->session,
    };
    RW_PUSH(players->seated, player);
    if (!saved->away)
        rw_players_wait_for(players, player, REATTACH_MS);
    else if (!waited_for)
        rw_players_wait_for(players, player, players->scene->kind->seat_grace_ms);
}

static const char *load_player(rw_players *players, const RwStore__Player *saved, rw_arena *arena) {
    if (!saved->number || saved->number > players->last_number ||
        rw_map_get(&players->by_number, saved->number) ||
        rw_dict_get(&players->by_account, saved->account))
        return "a player has no number and account of their own";
    if (saved->seat && saved->seat->entity > players->scene->world.last_id)
        return "a seat's entity is of a later epoch than the room";
    rw_player *player = rw_players_add(players, saved->number, saved->account);
    player->name = rw_strdup(saved->name);
    player->claims = *saved->claims ? rw_strdup(saved->claims) : NULL;
    player->last_durable = saved->last_durable;
    player->durable_session = saved->durable_session;
    if (saved->seat && saved->seat->id)
        load_seat(players, player, saved->seat);
    else
        RW_PUSH(players->departed, player->number);
    for (size_t i = 0; i < saved->n_results; i++) {
        rw_result result = {saved->results[i]->outcome, saved->results[i]->message};
        const char *problem = rw_value_from_wire(saved->results[i]->value, arena, &result.value);
        if (problem)
            return problem;
        rw_player_keep_result(player, result);
    }
    return NULL;
}

/* A forgotten player's number names nobody, but one that is yet to be given would name a newcomer.
 */
static const char *check_numbers(const rw_scene *scene, uint32_t last_number) {
    RW_EACH (slot, scene->world.slots)
        if ((*slot)->id && (*slot)->owner > last_number)
            return "an entity's owner was never in the room";
    size_t cursor = 0;
    for (const rw_job *job; (job = rw_map_next(&scene->jobs.by_id, &cursor));)
        if (job->def.player > last_number)
            return "a job's player was never in the room";
    return NULL;
}

const char *rw_players_load(rw_players *players, const RwStore__Players *saved, rw_arena *arena) {
    if (saved->last_number > INT32_MAX)
        return "its players' numbers are out of range";
    players->last_number = saved->last_number;
    players->locked = saved->locked;
    players->finished = saved->finished;
    rw_value result;
    const char *problem = rw_value_from_wire(saved->result, arena, &result);
    players->result = rw_value_copy(result);
    for (size_t i = 0; i < saved->n_players && !problem; i++)
        problem = load_player(players, saved->players[i], arena);
    return problem ? problem : check_numbers(players->scene, saved->last_number);
}
