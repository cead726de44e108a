#include "host/host.h"

#include "base/assert.h"
#include "base/memory.h"
#include "host/hosted.h"
#include "host/recorder.h"
#include "links/chunks.h"
#include "wire/wire.h"

/* A stopping process waits no longer than this for a room's next flush. */
#define LAST_FLUSH_US RW_SECOND

static void *create(rw_port *port, const void *settings) {
    rw_host *host = RW_NEW(rw_host);
    host->env = (rw_env){port, rw_calls_create(port)};
    host->env.chunks = rw_chunks_create(&host->env);
    host->settings = *(const rw_host_settings *)settings;
    host->packs = rw_packs_create(port);
    host->utc_offset_us = port->utc_offset_us;
    host->skipped_us = port->skipped_us;
    return host;
}

static void destroy(void *core) {
    rw_host *host = core;
    host->stopping = true;
    rw_dict cursor = host->rooms;
    for (rw_hosted *hosted; (hosted = rw_dict_next(&cursor));)
        rw_hosted_drop(hosted);
    RW_FREE(host->due);
    RW_FREE(host->held_up);
    rw_recorders_free(host);
    rw_reload_free(host);
    rw_packs_destroy(&host->packs);
    rw_chunks_destroy(&host->env.chunks);
    rw_calls_destroy(&host->env.calls);
    rw_arena_free(&host->env.scratch);
    free(host);
}

static void take_fence(rw_host *host, const RwBus__Fence *fence) {
    rw_hosted *hosted = rw_dict_get(&host->rooms, fence->room);
    if (hosted && hosted->room && hosted->epoch < fence->epoch)
        rw_keep_fenced(hosted);
}

static void take_message(void *core, const rw_sender *from, const RwBus__Message *message) {
    rw_host *host = core;
    switch (message->body_case) {
    case RW_BUS__MESSAGE__BODY_ANSWER:
        rw_calls_answer(host->env.calls, from->peer, message->answer);
        break;
    case RW_BUS__MESSAGE__BODY_TRAFFIC:
        rw_host_traffic(host, from->peer, message->traffic);
        break;
    case RW_BUS__MESSAGE__BODY_REQUEST:
        rw_host_request(host, from->peer, message->request->key,
                        rw_wire_bytes(message->request->payload));
        break;
    case RW_BUS__MESSAGE__BODY_WAKE:
        if (strchr(message->wake->room, '/'))
            rw_host_open(host, message->wake->room, (rw_bytes){0});
        break;
    case RW_BUS__MESSAGE__BODY_PUBLISHED:
        host->next_poll_us = 0;
        break;
    case RW_BUS__MESSAGE__BODY_FENCE:
        take_fence(host, message->fence);
        break;
    default:
        break;
    }
}

static void take_peer(void *core, const rw_member *member, rw_peer_event event) {
    rw_host *host = core;
    if (member->service == RW_SERVICE_TERRAIN_GEN)
        rw_chunks_members_changed(host->env.chunks);
    rw_calls_peer(host->env.calls, member, event);
    if (member->service == RW_SERVICE_ROOM && event == RW_PEER_LEFT)
        host->next_sweep_us = 0;
    if (member->service != RW_SERVICE_GATEWAY || (event != RW_PEER_LEFT && event != RW_PEER_GAP))
        return;
    rw_arrival arrival = {event == RW_PEER_LEFT ? RW_ARRIVAL_GATEWAY_LEFT : RW_ARRIVAL_GATEWAY_GAP,
                          member->id};
    rw_dict cursor = host->rooms;
    for (rw_hosted *hosted; (hosted = rw_dict_next(&cursor));) {
        if (!hosted->room)
            continue;
        rw_queue_push(&hosted->room->scene.queue, arrival);
        /* If this process was taken for dead, the write finds out whether the room is still its. */
        hosted->room->scene.urgent |= event == RW_PEER_GAP;
    }
}

void rw_host_follow_clock(rw_host *host) {
    const rw_port *port = host->env.port;
    if (port->utc_offset_us == host->utc_offset_us && port->skipped_us == host->skipped_us)
        return;
    rw_dict cursor = host->rooms;
    for (rw_hosted *hosted; (hosted = rw_dict_next(&cursor));) {
        if (hosted->phase != RW_RUNNING)
            continue;
        rw_scene *scene = &hosted->room->scene;
        int64_t skip_us = RW_MAX(port->skipped_us - host->skipped_us, 0);
        scene->origin_us -= skip_us;
        /* A takeover counts the time since the checkpoint in UTC, so the next one, which may be
         * taken before the next flush, must be by the new clock. */
        scene->utc_ms += (port->utc_offset_us - host->utc_offset_us - skip_us) / RW_MS;
        scene->urgent = true;
        rw_jobs_rearm(scene);
    }
    host->utc_offset_us = port->utc_offset_us;
    host->skipped_us = port->skipped_us;
}

/* Returns when the next retry is due. */
static int64_t retry_held_up(rw_host *host) {
    int64_t next_us = RW_NEVER;
    size_t count = host->held_up.count;
    for (size_t i = 0; i < count; i++) {
        rw_hosted *hosted = host->held_up.items[i];
        if (!hosted || hosted->retry_us > host->env.port->now_us)
            continue;
        host->held_up.items[i] = NULL;
        hosted->retry_us = 0;
        if (hosted->phase == RW_LEAVING)
            rw_keep_write_last(hosted);
        else
            rw_hosted_open(hosted);
    }
    size_t kept = 0;
    RW_EACH (hosted, host->held_up) {
        if (*hosted) {
            next_us = RW_MIN(next_us, (*hosted)->retry_us);
            host->held_up.items[kept++] = *hosted;
        }
    }
    host->held_up.count = kept;
    return next_us;
}

static int64_t step(void *core) {
    rw_host *host = core;
    rw_host_follow_clock(host);
    rw_calls_step(host->env.calls);
    rw_pace_flush_due(host);
    if (host->env.port->now_us >= host->next_sweep_us)
        rw_host_sweep(host);
    int64_t retry_us = retry_held_up(host);
    int64_t poll_us = rw_reload_poll(host);
    int64_t chunk_us = rw_chunks_step(host->env.chunks);
    int64_t call_us = RW_MIN(rw_calls_next(host->env.calls), chunk_us);
    int64_t record_us = rw_recorders_step(host);
    int64_t store_us = RW_MIN(RW_MIN(poll_us, record_us), host->next_sweep_us);
    return RW_MIN(RW_MIN(retry_us, call_us), store_us);
}

static bool drain(void *core) {
    rw_host *host = core;
    const rw_port *port = host->env.port;
    host->draining = true;
    rw_dict cursor = host->rooms;
    for (rw_hosted *hosted; port->store_up && (hosted = rw_dict_next(&cursor));) {
        if (hosted->phase == RW_RUNNING &&
            hosted->flushed_us + hosted->room->scene.kind->flush_ms * RW_MS >
                port->now_us + LAST_FLUSH_US)
            rw_keep_leave(hosted, RW_LEAVE_HAND_OVER, "the process is stopping");
    }
    return rw_dict_count(&host->rooms) == 0 && (!port->store_up || rw_recorders_done(host));
}

const rw_core_type rw_room_core = {create, destroy, take_message,   take_peer,
                                   step,   drain,   rw_host_summary};
