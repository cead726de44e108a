/* What gateways send: it goes to its room's queue, waits for the room, or is sent elsewhere. */
#include "host/hosted.h"

#include "wire/wire.h"

enum {
    PARKED_MAX = 4096 /* for one room; the callers of the rest ask again */
};

void rw_host_redirect(rw_host *host, rw_peer to, uint64_t key, rw_peer owner) {
    RwBus__RoomAnswer answer = RW_BUS__ROOM_ANSWER__INIT;
    answer.owner = owner;
    rw_port_answer(host->env.port, to, RW_LANE_FLUSH, key, &answer.base);
}

static void send_gone(rw_port *port, rw_peer gateway, const char *id, uint64_t epoch) {
    RwBus__RoomGone gone = RW_BUS__ROOM_GONE__INIT;
    gone.room = id;
    gone.epoch = epoch;
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_GONE;
    message.gone = &gone;
    port->send(port, gateway, RW_LANE_FLUSH, &message);
}

void rw_host_tell_gone(rw_host *host, const char *id, uint64_t epoch) {
    rw_port *port = host->env.port;
    for (size_t i = 0; i < port->member_count; i++)
        if (port->members[i].service == RW_SERVICE_GATEWAY)
            send_gone(port, port->members[i].id, id, epoch);
}

static void park(rw_hosted *hosted, rw_peer from, uint64_t key, rw_bytes payload) {
    int64_t now_us = hosted->host->env.port->now_us;
    RW_EACH (parked, hosted->parked) {
        if (parked->peer == from && parked->key == key) {
            parked->arrived_us = now_us;
            return;
        }
    }
    if (hosted->parked.count == PARKED_MAX)
        return;
    rw_parked parked = {from, key, now_us};
    rw_buffer_append(&parked.payload, payload.data, payload.length);
    RW_PUSH(hosted->parked, parked);
}

static void turn_away(rw_host *host, rw_peer from, uint64_t key, const char *id) {
    rw_port *port = host->env.port;
    rw_peer other = rw_port_pick(port, RW_SERVICE_ROOM, rw_bytes_hash(rw_bytes_of_text(id)));
    const char *why = "too many rooms are opening";
    if (host->draining || !port->store_up)
        why = host->draining ? "the room service is restarting" : "Redis cannot be reached";
    if (host->draining && other && other != port->self)
        rw_host_redirect(host, from, key, other);
    else
        rw_room_answer(port, from, key, 0,
                       (rw_refusal){RW_CLIENT__ERROR_CODE__ERROR_CODE_UNAVAILABLE, why});
}

/* Whether it asks for a seat that nobody has had. One for a room that is opening or leaving here is
 * parked, and judged when it is dispatched again. */
static bool is_newcomer(const rw_hosted *hosted, const RwBus__RoomRequest *request) {
    if (request->body_case != RW_BUS__ROOM_REQUEST__BODY_ATTACH || request->attach->again ||
        request->attach->seat)
        return false;
    if (!hosted)
        return true;
    if (hosted->phase != RW_RUNNING || request->attach->session == hosted->spec->creator)
        return false;
    const rw_player *player =
        rw_dict_get(&hosted->room->players.by_account, request->attach->account);
    return !player || !player->seat.id;
}

/* This is decided before the room's queue, so load leaves no trace in a recording. A room that is
 * not here is left to a process with time to spare, which opens it or names its owner. */
static bool shed(rw_host *host, rw_peer from, uint64_t key, const RwBus__RoomRequest *request) {
    rw_port *port = host->env.port;
    const rw_hosted *hosted = rw_dict_get(&host->rooms, request->room);
    if (!is_newcomer(hosted, request))
        return false;
    uint64_t hash = rw_bytes_hash(rw_bytes_of_text(request->room));
    rw_peer spare = hosted ? 0 : rw_port_pick_spare(port, RW_SERVICE_ROOM, hash);
    if (spare) {
        rw_host_redirect(host, from, key, spare);
        return true;
    }
    RwClient__Error error = RW_CLIENT__ERROR__INIT;
    error.code = RW_CLIENT__ERROR_CODE__ERROR_CODE_UNAVAILABLE;
    error.message = hosted ? "that room's server is at capacity; try again later"
                           : "every room server is at capacity; try again later";
    RwBus__RoomAnswer answer = RW_BUS__ROOM_ANSWER__INIT;
    answer.error = &error;
    answer.at_capacity = true;
    rw_port_answer(port, from, RW_LANE_FLUSH, key, &answer.base);
    return true;
}

static void dispatch(rw_host *host, rw_peer from, uint64_t key, rw_bytes payload, rw_arena *arena) {
    const RwBus__RoomRequest *request =
        rw_wire_decode(&rw_bus__room_request__descriptor, payload, arena);
    if (!request || !strchr(request->room, '/') || (request->create && !*request->create->kind)) {
        rw_room_answer(host->env.port, from, key, 0,
                       (rw_refusal){RW_CLIENT__ERROR_CODE__ERROR_CODE_MALFORMED,
                                    "the request names no room and kind"});
        return;
    }
    if (host->env.port->at_capacity && shed(host, from, key, request))
        return;
    rw_bytes create =
        request->create ? rw_wire_encode(&request->create->base, arena) : (rw_bytes){0};
    rw_hosted *hosted = rw_host_open(host, request->room, create);
    if (!hosted)
        turn_away(host, from, key, request->room);
    else if (hosted->phase != RW_RUNNING)
        park(hosted, from, key, payload);
    else if (!rw_queue_full(&hosted->room->scene.queue))
        rw_queue_push(&hosted->room->scene.queue,
                      (rw_arrival){RW_ARRIVAL_REQUEST, from, key, .payload = payload});
}

void rw_host_request(rw_host *host, rw_peer from, uint64_t key, rw_bytes payload) {
    rw_arena arena = {0};
    dispatch(host, from, key, payload, &arena);
    rw_arena_free(&arena);
}

void rw_host_traffic(rw_host *host, rw_peer from, const RwBus__RoomTraffic *traffic) {
    rw_hosted *hosted = rw_dict_get(&host->rooms, traffic->room);
    if (hosted && hosted->room && traffic->epoch > hosted->epoch) {
        rw_keep_fenced(hosted);
        return;
    }
    if (!hosted || hosted->epoch != traffic->epoch) {
        send_gone(host->env.port, from, traffic->room, traffic->epoch);
        return;
    }
    if (hosted->phase != RW_RUNNING)
        return;
    rw_queue *queue = &hosted->room->scene.queue;
    rw_arrival arrival = {RW_ARRIVAL_TRAFFIC, from, .payload = rw_wire_bytes(traffic->traffic)};
    if (rw_queue_full(queue)) {
        arrival = (rw_arrival){RW_ARRIVAL_GATEWAY_GAP, from};
        host->env.counts.traffic_dropped++;
    }
    rw_queue_push(queue, arrival);
}
