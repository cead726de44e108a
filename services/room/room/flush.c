/* A flush, as an ordered list of phases. Nothing in it waits for another process. */
#include "room/room.h"

#include "base/assert.h"
#include "players/traffic.h"
#include "room/requests.h"
#include "rules/rules.h"
#include "script/hooks.h"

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

static void take_effects(rw_room *room, const rw_arrival *arrival) {
    rw_wiring_answered(&room->scene, arrival->payload, rw_rules_effect, &room->players);
}

static void take_saved(rw_room *room, const rw_arrival *arrival) {
    room->scene.checkpoints_saved = arrival->a;
    rw_traffic_saved(&room->players);
    rw_requests_saved(room);
}

static void take_posted(rw_room *room, const rw_arrival *arrival) {
    rw_outbox_posted(&room->scene, arrival);
}

static void take_receipt(rw_room *room, const rw_arrival *arrival) {
    rw_outbox_receipt(&room->scene, arrival);
}

static void (*const takers[])(rw_room *room, const rw_arrival *arrival) = {
    [RW_ARRIVAL_REQUEST] = rw_requests_take,
    [RW_ARRIVAL_TRAFFIC] = take_traffic,
    [RW_ARRIVAL_GATEWAY_LEFT] = take_gateway_left,
    [RW_ARRIVAL_GATEWAY_GAP] = take_gateway_gap,
    [RW_ARRIVAL_JOB] = take_job,
    [RW_ARRIVAL_GRANT] = take_grant,
    [RW_ARRIVAL_EFFECTS] = take_effects,
    [RW_ARRIVAL_SAVED] = take_saved,
    [RW_ARRIVAL_POSTED] = take_posted,
    [RW_ARRIVAL_RECEIPT] = take_receipt,
};
_Static_assert(RW_COUNT_OF(takers) == RW_ARRIVAL_COUNT, "one row for each kind of arrival");

static void set_time(rw_scene *scene, int64_t at_us) {
    scene->time_ms = RW_MAX(scene->time_ms, (at_us - scene->origin_us) / RW_MS);
    scene->utc_ms = (at_us + scene->env->port->utc_offset_us) / RW_MS;
}

static void drain(rw_room *room) {
    RW_EACH (arrival, room->scene.queue.arrivals) {
        takers[arrival->kind](room, arrival);
        rw_rules_settle_scripts(&room->players);
    }
    rw_queue_clear(&room->scene.queue);
}

/* A flush that comes late runs no more ticks than any other, so a stall never ends in a burst. */
static void simulate(rw_room *room, rw_room_watcher *ticked, void *user) {
    rw_scene *scene = &room->scene;
    rw_rules_settle(&room->players);
    for (int64_t ms = 0; ms < scene->kind->flush_ms; ms += scene->kind->tick_ms) {
        scene->tick++;
        if (!room->players.finished)
            rw_rules_tick(&room->players);
        if (ticked)
            ticked(user, room);
    }
}

void rw_room_flush(rw_room *room, int64_t at_us) {
    rw_room_flush_watched(room, at_us, NULL, NULL);
}

void rw_room_flush_watched(rw_room *room, int64_t at_us, rw_room_watcher *ticked, void *user) {
    rw_scene *scene = &room->scene;
    set_time(scene, at_us);
    rw_hooks_begin_flush(scene);
    drain(room);
    rw_jobs_run(scene, rw_hooks_admit_job, rw_rules_job, &room->players);
    rw_players_dismiss(&room->players);
    simulate(room, ticked, user);
    rw_pools_ask(scene);
    if (!room->players.finished)
        rw_wiring_send(scene);
    rw_outbox_deliver(scene);
    rw_sync_flush(&room->sync, &room->players, at_us + scene->kind->flush_ms * RW_MS);
    rw_players_end_flush(&room->players);
    rw_world_clear_changes(&scene->world);
    rw_arena_reset(&scene->env->scratch);
}
