#include "room/requests.h"

#include "room/requests_outside.h"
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

static void answer_arrival(const rw_scene *scene, const rw_arrival *arrival, rw_refusal refusal) {
    rw_room_answer(scene->env->port, arrival->peer, arrival->a, scene->epoch, refusal);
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

static void watch(rw_scene *scene, const rw_arrival *arrival, const RwBus__Watch *asked) {
    RwBus__RoomAnswer answer = RW_BUS__ROOM_ANSWER__INIT;
    answer.epoch = scene->epoch;
    answer.trace = rw_trace_watch(scene, asked->prefab);
    rw_port_answer(scene->env->port, arrival->peer, RW_LANE_FLUSH, arrival->a, &answer.base);
}

/* The host's entity stands for whoever would have caused the signal. */
static rw_refusal fire(rw_players *players, const RwBus__Fire *asked) {
    if (players->finished)
        return (rw_refusal){RW_CLIENT__ERROR_CODE__ERROR_CODE_WRONG_STATE, "the room is finished"};
    const rw_player *host = rw_players_seated(players, rw_players_host(players));
    const char *problem = rw_wiring_fire(players->scene, asked, host ? host->seat.entity : 0);
    return problem ? (rw_refusal){RW_CLIENT__ERROR_CODE__ERROR_CODE_INVALID, problem}
                   : (rw_refusal){0};
}

/* An order that is obeyed is answered once a saved checkpoint holds its effect. */
static void take_control(rw_room *room, const rw_arrival *arrival, const RwBus__Control *control) {
    rw_scene *scene = &room->scene;
    RW_EACH (held, room->held)
        if (held->peer == arrival->peer && held->key == arrival->a)
            return;
    rw_refusal refusal = obey(room, control);
    if (refusal.code) {
        answer_arrival(scene, arrival, refusal);
        return;
    }
    RW_PUSH(room->held, (rw_held_answer){arrival->peer, arrival->a, scene->checkpoints_taken + 1});
    scene->urgent = true;
}

static void take(rw_room *room, const rw_arrival *arrival, const RwBus__RoomRequest *request) {
    rw_scene *scene = &room->scene;
    switch (request ? request->body_case : RW_BUS__ROOM_REQUEST__BODY__NOT_SET) {
    case RW_BUS__ROOM_REQUEST__BODY_MAIL:
    case RW_BUS__ROOM_REQUEST__BODY_COMMAND:
        rw_requests_take_outside(&room->players, arrival, request);
        break;
    case RW_BUS__ROOM_REQUEST__BODY_WATCH:
        watch(scene, arrival, request->watch);
        break;
    case RW_BUS__ROOM_REQUEST__BODY_FIRE:
        answer_arrival(scene, arrival, fire(&room->players, request->fire));
        break;
    case RW_BUS__ROOM_REQUEST__BODY_ATTACH:
        answer_arrival(scene, arrival,
                       rw_players_attach(&room->players, arrival->peer, request->attach));
        break;
    case RW_BUS__ROOM_REQUEST__BODY_CONTROL:
        take_control(room, arrival, request->control);
        break;
    default:
        answer_arrival(
            scene, arrival,
            (rw_refusal){RW_CLIENT__ERROR_CODE__ERROR_CODE_MALFORMED, "the request is unknown"});
    }
}

/* NULL unless it comes from the admin API and may change the room. */
static const char *order_of(const RwBus__RoomRequest *request) {
    switch (request->body_case) {
    case RW_BUS__ROOM_REQUEST__BODY_CONTROL:
        return "control";
    case RW_BUS__ROOM_REQUEST__BODY_COMMAND:
        return "command";
    case RW_BUS__ROOM_REQUEST__BODY_FIRE:
        return "fire";
    default:
        return NULL;
    }
}

void rw_requests_take(rw_room *room, const rw_arrival *arrival) {
    rw_scene *scene = &room->scene;
    const RwBus__RoomRequest *request =
        rw_wire_decode(&rw_bus__room_request__descriptor, arrival->payload, &scene->env->scratch);
    rw_log_context before =
        rw_log_swap_context((rw_log_context){request ? request->request_id : 0});
    if (request && order_of(request))
        RW_LOG_INFO("order_taken", RW_ROOM_FIELDS(scene), RW_TEXT("order", order_of(request)));
    take(room, arrival, request);
    rw_log_swap_context(before);
}

void rw_requests_saved(rw_room *room) {
    const rw_scene *scene = &room->scene;
    size_t answered = 0;
    for (; answered < room->held.count &&
           room->held.items[answered].checkpoint <= scene->checkpoints_saved;
         answered++)
        rw_room_answer(scene->env->port, room->held.items[answered].peer,
                       room->held.items[answered].key, scene->epoch, (rw_refusal){0});
    RW_ERASE(room->held, 0, answered);
    rw_ledger_saved(&room->scene);
}
