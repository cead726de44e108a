/* Taking, keeping and losing a seat. */
#include "players/players.h"

#include "base/memory.h"
#include "base/random.h"
#include "players/records.h"
#include "wire/wire.h"

#define REFUSE(code, ...)                                                                          \
    ((rw_refusal){RW_CLIENT__ERROR_CODE__ERROR_CODE_##code,                                        \
                  rw_arena_format(&players->scene->env->scratch, __VA_ARGS__)})

enum {
    CLOCKS_DIFFER_MS = 100, /* more than two processes' ideas of UTC do */
};

static void announce(rw_players *players, const rw_player *player, const char *event) {
    RwClient__Player wire = RW_CLIENT__PLAYER__INIT;
    rw_player_describe(player, &wire);
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.players = (RwClient__Player *[]){&wire};
    frame.n_players = 1;
    rw_wire_append(&players->roster, &frame.base);
    players->scene->dirty = true;
    RW_LOG_INFO(event, RW_ROOM_FIELDS(players->scene), RW_INT("player", player->number),
                RW_TEXT("account", player->account));
}

static rw_refusal check_room(const rw_players *players, const RwBus__Attach *attach) {
    const char *kind = players->scene->kind->name;
    if (attach->must_create && attach->session != players->spec->creator)
        return REFUSE(ROOM_EXISTS, "a room of that name already exists");
    if (*attach->kind && strcmp(attach->kind, kind) != 0)
        return REFUSE(INVALID, "that room is of the kind \"%s\", not \"%s\"", kind, attach->kind);
    return (rw_refusal){0};
}

static rw_refusal check_newcomer(const rw_players *players, const RwBus__Attach *attach,
                                 bool locked) {
    const rw_room_kind *kind = players->scene->kind;
    bool welcome = attach->again || attach->session == players->spec->creator;
    bool invited = strcmp(attach->invite, players->invite) == 0;
    uint32_t limit = attach->spectator ? kind->spectators : kind->seats;
    if (players->finished)
        return REFUSE(NO_ROOM, "the game in that room is over");
    if (!welcome && *attach->invite && !invited)
        return REFUSE(NO_ROOM, "no room has that invite code");
    if (!welcome && players->spec->invite_only && !invited)
        return REFUSE(FORBIDDEN, "that room admits players only by its invite code");
    if (!welcome && locked)
        return REFUSE(ROOM_LOCKED, "that room is locked");
    if (rw_players_count(players, attach->spectator) >= limit)
        return REFUSE(ROOM_FULL, "that room is full: it has %u %s", limit,
                      attach->spectator ? "places for spectators" : "seats");
    if (!rw_players_can_add(players) && !rw_dict_get(&players->by_account, attach->account))
        return REFUSE(ROOM_FULL, "that room cannot remember another account");
    return (rw_refusal){0};
}

static uint32_t team_size(const rw_players *players, uint32_t team) {
    uint32_t size = 0;
    RW_EACH (player, players->seated)
        size += (*player)->seat.team == team;
    return size;
}

uint32_t rw_players_smallest_team(const rw_players *players) {
    size_t count = players->scene->kind->teams.count;
    uint32_t *sizes = RW_ARENA_NEW(&players->scene->env->scratch, uint32_t, count + 1);
    RW_EACH (player, players->seated)
        sizes[(*player)->seat.team]++;
    uint32_t smallest = 0;
    for (uint32_t team = 1; team <= count; team++)
        if (!smallest || sizes[team] < sizes[smallest])
            smallest = team;
    return smallest;
}

/* Teams share the seats evenly. */
static rw_refusal choose_team(const rw_players *players, const char *wanted, uint32_t *team) {
    const rw_room_kind *kind = players->scene->kind;
    uint32_t count = (uint32_t)kind->teams.count;
    if (!*wanted) {
        *team = rw_players_smallest_team(players);
        return (rw_refusal){0};
    }
    uint32_t index = RW_INDEX_OF(kind->teams, wanted);
    if (index == RW_NO_INDEX)
        return REFUSE(INVALID, "that room has no team \"%s\"", wanted);
    *team = index + 1;
    if (team_size(players, *team) * count >= kind->seats)
        return REFUSE(ROOM_FULL, "the team \"%s\" is full", wanted);
    return (rw_refusal){0};
}

/* The game's rules may do anything to the room, so it is checked again after them. A lock
 * that they set is for those who come later. */
static rw_refusal admit(rw_players *players, const RwBus__Attach *attach, uint32_t *team) {
    bool locked = players->locked;
    rw_refusal refusal = check_newcomer(players, attach, locked);
    if (refusal.code)
        return refusal;
    uint32_t chosen = 0;
    const char *message = players->rules->admit(players, attach, &chosen);
    if (message)
        return REFUSE(FORBIDDEN, "%s", message);
    refusal = check_newcomer(players, attach, locked);
    if (refusal.code || attach->spectator)
        return refusal;
    *team = chosen;
    return chosen ? refusal : choose_team(players, attach->team, team);
}

static rw_refusal take_seat(rw_players *players, const RwBus__Attach *attach, rw_player **seated) {
    rw_scene *scene = players->scene;
    rw_seat seat = {.spectator = attach->spectator};
    rw_refusal refusal = admit(players, attach, &seat.team);
    if (refusal.code)
        return refusal;
    rw_player *player = *seated = rw_dict_get(&players->by_account, attach->account);
    if (scene->kind->player && !seat.spectator) {
        uint32_t number = player ? player->number : players->last_number + 1;
        const rw_entity *entity = rw_pools_place(scene, scene->kind->player, number, 0);
        if (!entity)
            return REFUSE(ROOM_FULL, "a quota leaves no room for another player's entity");
        seat.entity = entity->id;
        if (seat.team)
            rw_world_assign(&scene->world, entity, number, seat.team);
    }
    if (!player)
        player = *seated = rw_players_add(players, ++players->last_number, attach->account);
    seat.id = rw_mix(scene->epoch << 32 ^ ++players->seats_given);
    player->seat = seat;
    rw_players_weigh_results(players, player);
    RW_PUSH(players->seated, player);
    players->status_changed = true;
    return refusal;
}

/* The newer session wins the seat, and numbers its commands and inputs afresh. */
static void bind_session(rw_players *players, rw_player *player, rw_peer gateway,
                         const RwBus__Attach *attach) {
    rw_seat *seat = &player->seat;
    if (seat->mail.session != attach->session) {
        rw_map_remove(&players->by_session, seat->mail.session);
        rw_players_farewell(players, &seat->mail, RW_CLIENT__LEFT_REASON__LEFT_REASON_REPLACED);
        seat->mail.session = attach->session;
        seat->stamp_us = attach->stamp_us;
        seat->last_command = attach->commands_sent;
        seat->last_input = 0;
        seat->held.count = 0;
        players->scene->urgent = true;
    }
    seat->mail.gateway = gateway;
    rw_map_put(&players->by_session, attach->session, player);
    rw_jobs_cancel(players->scene, seat->grace_job);
    seat->grace_job = 0;
    seat->away = false;
    seat->wants_joined = true;
    free(player->name);
    player->name = rw_strdup(attach->name);
    free(player->claims);
    player->claims = *attach->claims ? rw_strdup(attach->claims) : NULL;
}

/* A seat's stamp lies in the future once UTC has stepped back, and then keeps no new socket out. */
static bool is_superseded(const rw_scene *scene, const rw_seat *seat, const RwBus__Attach *attach) {
    int64_t latest_us = (scene->utc_ms + scene->kind->flush_ms + CLOCKS_DIFFER_MS) * RW_MS;
    return seat->mail.session != attach->session && attach->stamp_us < seat->stamp_us &&
           (attach->again || seat->stamp_us <= latest_us);
}

rw_refusal rw_players_attach(rw_players *players, rw_peer gateway, const RwBus__Attach *attach) {
    if (!attach->session || !*attach->account)
        return REFUSE(MALFORMED, "an attach needs a session and an account");
    rw_player *player = rw_dict_get(&players->by_account, attach->account);
    const rw_seat *seat = player && player->seat.id ? &player->seat : NULL;
    if (attach->seat && !attach->again && (!seat || seat->id != attach->seat))
        return REFUSE(NO_SEAT, "that seat is not kept any more");
    if (seat && is_superseded(players->scene, seat, attach))
        return REFUSE(FORBIDDEN, "a newer connection has taken your seat");
    /* A command of its own would pass for a repeat of another's, and be acknowledged unrun. */
    if (player && attach->joined_session && player->last_durable > attach->joined_durable &&
        player->durable_session != attach->joined_session)
        return REFUSE(NO_SEAT, "another connection has sent durable commands since; join again");
    bool news = !seat || seat->away || seat->mail.session != attach->session;
    rw_refusal refusal = check_room(players, attach);
    if (!refusal.code && !seat)
        refusal = take_seat(players, attach, &player);
    if (refusal.code)
        return refusal;
    bind_session(players, player, gateway, attach);
    if (news)
        announce(players, player, seat ? "player_resumed" : "player_joined");
    if (!seat && !player->seat.spectator) {
        rw_log_context before = rw_log_swap_player(player->number);
        players->rules->joined(players, player);
        rw_log_swap_context(before);
    }
    return refusal;
}

void rw_players_unseat(rw_players *players, rw_player *player, RwClient__LeftReason reason) {
    rw_scene *scene = players->scene;
    rw_seat *seat = &player->seat;
    size_t at = 0;
    while (players->seated.items[at] != player)
        at++;
    RW_ERASE(players->seated, at, 1);
    seat->leaving = true;
    if (!seat->spectator) {
        rw_log_context before = rw_log_swap_player(player->number);
        players->rules->leaving(players, player, reason);
        rw_log_swap_context(before);
    }
    free(player->claims);
    player->claims = NULL;
    const rw_entity *entity = rw_world_find(&scene->world, seat->entity);
    if (entity && scene->pack->scripts)
        rw_news_retire(scene, entity);
    else if (entity)
        rw_pools_release(scene, entity);
    rw_jobs_cancel(scene, seat->grace_job);
    rw_map_remove(&players->by_session, seat->mail.session);
    rw_players_farewell(players, &seat->mail, reason);
    RW_FREE(seat->held);
    *seat = (rw_seat){0};
    RW_PUSH(players->departed, player->number);
    players->status_changed = scene->urgent = true;
    announce(players, player, "player_left");
}

void rw_players_wait_for(rw_players *players, rw_player *player, int64_t delay_ms) {
    rw_scene *scene = players->scene;
    rw_jobs_cancel(scene, player->seat.grace_job);
    rw_job_def job = {RW_STORE__JOB_KIND__JOB_KIND_SEAT, .due_ms = scene->time_ms + delay_ms,
                      .player = player->number};
    player->seat.grace_job = rw_jobs_schedule(scene, &job);
}

void rw_players_drop(rw_players *players, rw_player *player) {
    rw_scene *scene = players->scene;
    rw_seat *seat = &player->seat;
    if (seat->away)
        return;
    rw_map_remove(&players->by_session, seat->mail.session);
    seat->away = true;
    seat->mail.gateway = 0;
    seat->mail.reliable.length = seat->mail.answered.count = seat->held.count = 0;
    /* Nobody holds the controls now. */
    const rw_entity *entity = rw_world_find(&scene->world, seat->entity);
    if (entity)
        RW_EACH (control, entity->prefab->controls)
            rw_world_set(&scene->world, entity, *control,
                         entity->prefab->properties.items[*control].initial);
    rw_players_wait_for(players, player, scene->kind->seat_grace_ms);
    announce(players, player, "player_away");
}

void rw_players_seat_due(rw_players *players, uint32_t number) {
    rw_player *player = rw_players_seated(players, number);
    if (player && player->seat.away)
        rw_players_unseat(players, player, RW_CLIENT__LEFT_REASON__LEFT_REASON_LOST);
    else if (player)
        rw_players_drop(players, player);
}

void rw_players_gateway_left(rw_players *players, rw_peer gateway) {
    RW_EACH (player, players->seated)
        if ((*player)->seat.mail.gateway == gateway)
            rw_players_drop(players, *player);
}

void rw_players_gateway_gap(rw_players *players, rw_peer gateway) {
    RW_EACH (player, players->seated)
        if ((*player)->seat.mail.gateway == gateway)
            (*player)->seat.wants_joined = true;
}
