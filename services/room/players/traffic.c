#include "players/traffic.h"

#include "players/records.h"
#include "wire/wire.h"

#define OUTCOME(name, text) ((rw_result){RW_CLIENT__OUTCOME__OUTCOME_##name, text})

static rw_player *player_of(const rw_players *players, uint64_t session) {
    return rw_map_get(&players->by_session, session);
}

static void apply_input(rw_scene *scene, rw_seat *seat, uint32_t sequence, const float *values,
                        size_t count) {
    if (sequence <= seat->last_input)
        return;
    seat->last_input = sequence;
    seat->input_tick = scene->tick;
    scene->env->counts.inputs++;
    const rw_entity *entity = rw_world_find(&scene->world, seat->entity);
    for (size_t i = 0; entity && i < count && i < entity->prefab->controls.count; i++)
        rw_world_set(&scene->world, entity, entity->prefab->controls.items[i],
                     rw_value_of_number(RW_TYPE_FLOAT, values[i]));
}

static void apply_inputs(rw_players *players, const RwBus__Traffic *traffic) {
    size_t inputs = traffic->n_input_sessions;
    if (traffic->n_input_sequences != inputs || traffic->n_input_counts != inputs)
        return;
    for (size_t i = 0, at = 0; i < inputs; at += traffic->input_counts[i++]) {
        size_t count = traffic->input_counts[i];
        if (count > traffic->n_input_values - at)
            return;
        rw_player *player = player_of(players, traffic->input_sessions[i]);
        if (player)
            apply_input(players->scene, &player->seat, traffic->input_sequences[i],
                        count ? traffic->input_values + at : NULL, count);
    }
}

static void reply(rw_players *players, rw_player *player, uint64_t number, uint64_t id,
                  rw_result result) {
    RwClient__Reply wire = RW_CLIENT__REPLY__INIT;
    wire.id = id;
    wire.outcome = result.outcome;
    wire.message = result.message ? result.message : "";
    if (result.value.type != RW_TYPE_NONE)
        wire.value = rw_value_to_wire(result.value, &players->scene->env->scratch);
    if (result.outcome == RW_CLIENT__OUTCOME__OUTCOME_OUT_OF_ORDER)
        wire.last_durable = player->last_durable;
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.replies = (RwClient__Reply *[]){&wire};
    frame.n_replies = 1;
    rw_wire_append(&player->seat.mail.reliable, &frame.base);
    RW_PUSH(player->seat.mail.answered, number);
}

static rw_result run(rw_players *players, const rw_player *player, const RwClient__Command *command,
                     rw_execute *execute) {
    rw_room_counts *counts = &players->scene->env->counts;
    rw_result result = players->finished ? OUTCOME(REJECTED, "the game is over")
                                         : execute(players, player, command);
    counts->commands++;
    counts->commands_rejected += result.outcome != RW_CLIENT__OUTCOME__OUTCOME_DONE;
    if (result.outcome != RW_CLIENT__OUTCOME__OUTCOME_DONE)
        RW_LOG_DEBUG("command_rejected", RW_ROOM_FIELDS(players->scene),
                     RW_TEXT("reason", result.message));
    return result;
}

static void apply_plain(rw_players *players, rw_player *player, const RwBus__SessionCommand *sent,
                        rw_execute *execute) {
    rw_result result = OUTCOME(UNKNOWN, "the command or its reply was lost on the way");
    if (sent->number > player->seat.last_command) {
        player->seat.last_command = sent->number;
        result = run(players, player, sent->command, execute);
    }
    /* The command may have cost its sender the seat. */
    if (player->seat.id)
        reply(players, player, sent->number, sent->command->id, result);
}

static rw_result kept_result(const rw_player *player, uint64_t sequence) {
    uint64_t age = player->last_durable - sequence;
    if (age >= player->results.count)
        return OUTCOME(UNKNOWN, "it was handled too long ago for its result to be kept");
    return player->results.items[player->results.count - 1 - age];
}

/* A duplicate waits for a checkpoint too, since the first copy's may not be saved yet. */
static void apply_durable(rw_players *players, rw_player *player, const RwBus__SessionCommand *sent,
                          rw_execute *execute) {
    rw_scene *scene = players->scene;
    rw_seat *seat = &player->seat;
    const RwClient__Command *command = sent->command;
    RW_EACH (held, seat->held)
        if (held->number == sent->number)
            return;
    if (seat->held.count >= RW_DURABLE_WINDOW) {
        reply(players, player, sent->number, command->id,
              OUTCOME(BUSY, "64 durable commands already wait for a checkpoint"));
        return;
    }
    if (command->durable_sequence > player->last_durable + 1) {
        reply(players, player, sent->number, command->id,
              OUTCOME(OUT_OF_ORDER, "an earlier durable command has not been applied"));
        return;
    }
    if (command->durable_sequence == player->last_durable + 1) {
        player->last_durable++;
        player->durable_session = sent->session;
        rw_player_keep_result(player, run(players, player, command, execute));
    }
    /* Every effect is saved, and replies that waited would put off the room's end for ever. */
    if (rw_players_finish_saved(players)) {
        reply(players, player, sent->number, command->id,
              kept_result(player, command->durable_sequence));
        return;
    }
    if (seat->id)
        RW_PUSH(seat->held, (rw_held_reply){scene->checkpoints_taken + 1, sent->number, command->id,
                                            command->durable_sequence});
    scene->urgent = true;
}

void rw_traffic_saved(rw_players *players) {
    RW_EACH (seated, players->seated) {
        rw_player *player = *seated;
        size_t released = 0;
        RW_EACH (held, player->seat.held) {
            if (held->checkpoint > players->scene->checkpoints_saved)
                break;
            reply(players, player, held->number, held->id, kept_result(player, held->sequence));
            released++;
        }
        RW_ERASE(player->seat.held, 0, released);
    }
}

static void apply_leave(rw_players *players, rw_peer gateway, uint64_t session) {
    rw_player *player = player_of(players, session);
    if (player)
        rw_players_unseat(players, player, RW_CLIENT__LEFT_REASON__LEFT_REASON_ASKED);
    else
        rw_players_farewell(players, &(rw_mail){gateway, session},
                            RW_CLIENT__LEFT_REASON__LEFT_REASON_ASKED);
}

void rw_traffic_apply(rw_players *players, rw_peer gateway, rw_bytes encoded, rw_execute *execute) {
    const RwBus__Traffic *traffic =
        rw_wire_decode(&rw_bus__traffic__descriptor, encoded, &players->scene->env->scratch);
    if (!traffic)
        return;
    apply_inputs(players, traffic);
    for (size_t i = 0; i < traffic->n_commands; i++) {
        const RwBus__SessionCommand *sent = traffic->commands[i];
        rw_player *player = sent->command ? player_of(players, sent->session) : NULL;
        if (!player)
            continue;
        rw_log_context before = rw_log_swap_context(
            (rw_log_context){rw_log_command_id(sent->session, sent->number), player->number});
        if (sent->command->durable_sequence)
            apply_durable(players, player, sent, execute);
        else
            apply_plain(players, player, sent, execute);
        rw_log_swap_context(before);
    }
    for (size_t i = 0; i < traffic->n_resyncs; i++) {
        rw_player *player = player_of(players, traffic->resyncs[i]);
        if (player)
            player->seat.wants_snapshot = true;
    }
    for (size_t i = 0; i < traffic->n_bulk_sessions && i < traffic->n_bulk_marks; i++) {
        rw_player *player = player_of(players, traffic->bulk_sessions[i]);
        uint64_t mark = traffic->bulk_marks[i];
        if (player && mark > player->seat.bulk_taken && mark <= player->seat.bulk_sent)
            player->seat.bulk_taken = mark;
    }
    for (size_t i = 0; i < traffic->n_leaves; i++)
        apply_leave(players, gateway, traffic->leaves[i]);
    for (size_t i = 0; i < traffic->n_drops; i++) {
        rw_player *player = player_of(players, traffic->drops[i]);
        if (player)
            rw_players_drop(players, player);
    }
}
