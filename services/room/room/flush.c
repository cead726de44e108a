/* A flush, as an ordered list of phases. Nothing in it waits for another process. */
#include "room/room.h"

#include "base/assert.h"
#include "behave/behave.h"
#include "players/traffic.h"
#include "rules/rules.h"
#include "wire/wire.h"

void rw_room_answer(rw_port *port, rw_peer to, uint64_t key, uint64_t epoch, rw_refusal refusal) {
    RwClient__Error error = RW_CLIENT__ERROR__INIT;
    RwBus__RoomAnswer answer = RW_BUS__ROOM_ANSWER__INIT;
    answer.epoch = epoch;
    if (refusal.code) {
        error.code = refusal.code;
        error.message = refusal.message;
        answer.error = &error;
    }
    rw_port_answer(port, to, RW_LANE_FLUSH, key, &answer.base);
}

static rw_refusal obey(rw_room *room, const RwBus__Control *control) {
    rw_players *players = &room->players;
    if (control->order_case == RW_BUS__CONTROL__ORDER_LOCK)
        rw_players_lock(players, control->lock);
    else if (control->order_case == RW_BUS__CONTROL__ORDER_FINISH)
        rw_players_finish(players, rw_value_zero(RW_TYPE_NONE));
    else if (control->order_case != RW_BUS__CONTROL__ORDER_KICK)
        return (rw_refusal){RW_CLIENT__ERROR_CODE__ERROR_CODE_MALFORMED, "the order is unknown"};
    else if (!rw_players_kick(players, control->kick))
        return (rw_refusal){RW_CLIENT__ERROR_CODE__ERROR_CODE_NO_SEAT, "no such player has a seat"};
    return (rw_refusal){0};
}

static void take_request(rw_room *room, const rw_arrival *arrival) {
    rw_scene *scene = &room->scene;
    const RwBus__RoomRequest *request =
        rw_wire_decode(&rw_bus__room_request__descriptor, arrival->payload, &scene->env->scratch);
    rw_refusal refusal = {RW_CLIENT__ERROR_CODE__ERROR_CODE_MALFORMED, "the request is unknown"};
    if (request && request->body_case == RW_BUS__ROOM_REQUEST__BODY_ATTACH)
        refusal = rw_players_attach(&room->players, arrival->peer, request->attach);
    if (request && request->body_case == RW_BUS__ROOM_REQUEST__BODY_CONTROL) {
        RW_EACH (held, room->held)
            if (held->peer == arrival->peer && held->key == arrival->a)
                return;
        refusal = obey(room, request->control);
        if (!refusal.code) {
            RW_PUSH(room->held,
                    (rw_held_answer){arrival->peer, arrival->a, scene->checkpoints_taken + 1});
            scene->urgent = true;
            return;
        }
    }
    rw_room_answer(scene->env->port, arrival->peer, arrival->a, scene->epoch, refusal);
}

static void take_traffic(rw_room *room, const rw_arrival *arrival) {
    rw_traffic_apply(&room->players, arrival->peer, arrival->payload, rw_rules_command);
}

static void take_gateway_left(rw_room *room, const rw_arrival *arrival) {
    rw_players_gateway_left(&room->players, arrival->peer);
}

static void take_gateway_gap(rw_room *room, const rw_arrival *arrival) {
    rw_players_gateway_gap(&room->players, arrival->peer);
}

static void take_job(rw_room *room, const rw_arrival *arrival) {
    rw_jobs_arrived(&room->scene, arrival->a, arrival->b);
}

static void take_grant(rw_room *room, const rw_arrival *arrival) {
    rw_pools_granted(&room->scene, (uint32_t)arrival->a, arrival->payload);
}

static void take_deliveries(rw_room *room, const rw_arrival *arrival) {
    rw_wiring_answered(&room->scene, arrival->payload, rw_rules_input, &room->players);
}

static void take_saved(rw_room *room, const rw_arrival *arrival) {
    rw_scene *scene = &room->scene;
    scene->checkpoints_saved = arrival->a;
    rw_traffic_saved(&room->players);
    size_t answered = 0;
    for (; answered < room->held.count && room->held.items[answered].checkpoint <= arrival->a;
         answered++)
        rw_room_answer(scene->env->port, room->held.items[answered].peer,
                       room->held.items[answered].key, scene->epoch, (rw_refusal){0});
    RW_ERASE(room->held, 0, answered);
}

static void (*const takers[])(rw_room *room, const rw_arrival *arrival) = {
    [RW_ARRIVAL_REQUEST] = take_request,
    [RW_ARRIVAL_TRAFFIC] = take_traffic,
    [RW_ARRIVAL_GATEWAY_LEFT] = take_gateway_left,
    [RW_ARRIVAL_GATEWAY_GAP] = take_gateway_gap,
    [RW_ARRIVAL_JOB] = take_job,
    [RW_ARRIVAL_GRANT] = take_grant,
    [RW_ARRIVAL_DELIVERIES] = take_deliveries,
    [RW_ARRIVAL_SAVED] = take_saved,
};
_Static_assert(RW_COUNT_OF(takers) == RW_ARRIVAL_COUNT, "one row for each kind of arrival");

static void set_time(rw_scene *scene, int64_t at_us) {
    scene->time_ms = RW_MAX(scene->time_ms, (at_us - scene->origin_us) / RW_MS);
    scene->utc_ms = (at_us + scene->env->port->utc_offset_us) / RW_MS;
}

static void drain(rw_room *room) {
    RW_EACH (arrival, room->scene.queue.arrivals)
        takers[arrival->kind](room, arrival);
    rw_queue_clear(&room->scene.queue);
}

/* A flush that comes late runs no more ticks than any other, so a stall never ends in a burst. */
static void simulate(rw_room *room) {
    rw_scene *scene = &room->scene;
    rw_behave_start(scene);
    for (int64_t ms = 0; ms < scene->kind->flush_ms; ms += scene->kind->tick_ms) {
        scene->tick++;
        if (!room->players.finished)
            rw_behave_tick(scene);
    }
}

void rw_room_flush(rw_room *room, int64_t at_us) {
    rw_scene *scene = &room->scene;
    set_time(scene, at_us);
    drain(room);
    rw_jobs_run(scene, rw_rules_job, &room->players);
    rw_players_dismiss(&room->players);
    simulate(room);
    rw_pools_ask(scene);
    rw_wiring_send(scene);
    rw_sync_flush(&room->sync, &room->players, at_us + scene->kind->flush_ms * RW_MS);
    rw_players_end_flush(&room->players);
    rw_world_clear_changes(&scene->world);
    rw_arena_reset(&scene->env->scratch);
}
