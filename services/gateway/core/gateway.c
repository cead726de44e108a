#include "core/gateway.h"

#include "admin/ops.h"
#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/random.h"
#include "core/attach.h"
#include "core/fanout.h"
#include "core/http.h"
#include "core/traffic.h"

/* Deadlines here are seconds long and move with every frame, so looking at all of them a few times
 * a second costs less than keeping them sorted. */
#define SWEEP_EVERY_US (250 * RW_MS)
#define DRAIN_WAIT_US RW_SECOND /* for clients to acknowledge the close */

enum {
    ANNOUNCEMENTS_MAX = 24, /* two minutes of summaries, each of which would scroll it away */
};

uint64_t rw_gateway_new_id(rw_gateway *gateway) {
    uint64_t id = 0;
    while (!id)
        id = rw_random(&gateway->serial);
    return id;
}

void rw_gateway_sweep_by(rw_gateway *gateway, int64_t due_us) {
    gateway->sweep_us = RW_MIN(gateway->sweep_us, due_us);
}

rw_ticket *rw_ticket_create(rw_gateway *gateway, uint64_t id) {
    rw_ticket *ticket = RW_NEW(rw_ticket);
    *ticket = (rw_ticket){gateway, id};
    return ticket;
}

rw_ticket rw_ticket_redeem(rw_ticket *ticket) {
    rw_ticket held = *ticket;
    free(ticket);
    return held;
}

static void log_admission(const rw_gateway_settings *settings) {
    if (settings->jwt.keys.count)
        RW_LOG_INFO("jwt_enabled", RW_INT("keys", settings->jwt.keys.count),
                    RW_TEXT("audience", settings->jwt.audience));
    if (settings->allow_guests)
        RW_LOG_INFO("guests_allowed",
                    RW_TEXT("hint", "anyone who can reach this gateway can play without signing "
                                    "in; see docs/security.md before going live"));
    else if (!settings->jwt.keys.count)
        RW_LOG_WARN("nobody_can_play",
                    RW_TEXT("hint", "give --jwt-key-file and --jwt-audience, or --allow-guests"));
}

static void *create(rw_port *port, const void *settings) {
    rw_gateway *gateway = RW_NEW(rw_gateway);
    gateway->port = port;
    gateway->settings = settings;
    gateway->calls = rw_calls_create(port);
    gateway->serial = port->self;
    gateway->batch_us = RW_NEVER;
    rw_catalog_open(&gateway->catalog, port, &gateway->settings->publications,
                    &gateway->settings->fresh_key);
    rw_admin_open(gateway);
    log_admission(gateway->settings);
    return gateway;
}

static void send_everyone_away(rw_gateway *gateway) {
    rw_client *client;
    for (size_t at = 0; (client = rw_map_next(&gateway->clients, &at));)
        rw_client_fail(client, RW_DISCONNECT_GOING_AWAY, "this gateway is stopping");
}

static void destroy(void *core) {
    rw_gateway *gateway = core;
    send_everyone_away(gateway);
    rw_client *client;
    for (size_t at = 0; (client = rw_map_next(&gateway->clients, &at));)
        rw_client_free(client);
    rw_map_free(&gateway->clients);
    rw_map_free(&gateway->sessions);
    rw_rooms_free(gateway);
    RW_FREE(gateway->waiting);
    rw_admin_close(gateway);
    rw_assets_close(gateway);
    rw_catalog_close(&gateway->catalog);
    rw_calls_destroy(&gateway->calls);
    rw_arena_free(&gateway->scratch);
    free(gateway);
}

static void on_message(void *core, const rw_sender *from, const RwBus__Message *message) {
    rw_gateway *gateway = core;
    if (message->body_case == RW_BUS__MESSAGE__BODY_OUTPUT)
        rw_fanout(gateway, from, message->output);
    else if (message->body_case == RW_BUS__MESSAGE__BODY_ANSWER)
        rw_calls_answer(gateway->calls, from->peer, message->answer);
    else if (message->body_case == RW_BUS__MESSAGE__BODY_GONE)
        rw_attach_room_gone(gateway, from->peer, message->gone);
}

static void on_log_line(void *core, rw_bytes line) {
    rw_ops_line(core, line);
}

static void on_peer(void *core, const rw_member *member, rw_peer_event event) {
    rw_gateway *gateway = core;
    rw_calls_peer(gateway->calls, member, event);
    if (member->service != RW_SERVICE_ROOM)
        return;
    if (event == RW_PEER_LEFT)
        rw_rooms_forget_clock(gateway, member->id);
    if (event == RW_PEER_LEFT || event == RW_PEER_GAP)
        rw_attach_owner_lost(gateway, member->id);
}

static void sweep(rw_gateway *gateway) {
    gateway->sweep_us = gateway->port->now_us + SWEEP_EVERY_US;
    rw_client *client;
    for (size_t at = 0; (client = rw_map_next(&gateway->clients, &at));) {
        rw_client_sweep(client);
        if (client->session)
            rw_session_sweep(client->session);
    }
}

static void announce(rw_gateway *gateway) {
    if (!gateway->settings->announce || !rw_http_ready(gateway))
        return;
    gateway->announcements++;
    gateway->settings->announce(gateway->settings->user);
}

static int64_t step(void *core) {
    rw_gateway *gateway = core;
    /* First, so that a gateway which is ready for players has read the admin token too. */
    int64_t admin_us = rw_admin_step(gateway);
    int64_t next_us = rw_catalog_step(&gateway->catalog);
    int64_t assets_us = rw_assets_step(gateway);
    next_us = RW_MIN(next_us, admin_us);
    next_us = RW_MIN(next_us, assets_us);
    if (gateway->port->now_us >= gateway->sweep_us)
        sweep(gateway);
    if (!gateway->announcements)
        announce(gateway);
    rw_calls_step(gateway->calls);
    rw_traffic_step(gateway);
    rw_arena_reset(&gateway->scratch);

    int64_t calls_us = rw_calls_next(gateway->calls);
    next_us = RW_MIN(next_us, calls_us);
    if (gateway->clients.count)
        next_us = RW_MIN(next_us, gateway->sweep_us);
    return RW_MIN(next_us, gateway->batch_us);
}

static bool drain(void *core) {
    rw_gateway *gateway = core;
    if (!gateway->draining) {
        gateway->draining = true;
        gateway->drain_until_us = gateway->port->now_us + DRAIN_WAIT_US;
        if (gateway->settings->stop_accepting)
            gateway->settings->stop_accepting(gateway->settings->user);
        send_everyone_away(gateway);
    }
    return (!gateway->clients.count && !gateway->admin.tasks.count) ||
           gateway->port->now_us >= gateway->drain_until_us;
}

static void summary(void *core) {
    rw_gateway *gateway = core;
    const rw_gateway_counts *counts = &gateway->counts;
    rw_call_counts calls = rw_calls_take_counts(gateway->calls);
    const rw_field always[] = {
        RW_INT("connections", gateway->clients.count),
        RW_INT("sessions", gateway->sessions.count),
        RW_INT("rooms", rw_dict_count(&gateway->rooms)),
        RW_INT("connects", counts->connects),
        RW_INT("joins", counts->joins),
        RW_INT("joins_refused", counts->joins_refused),
        RW_INT("reattaches", counts->reattaches),
        RW_INT("calls_pending", calls.pending),
        RW_INT("batches", counts->batches),
        RW_INT("frames_received", counts->frames_received),
        RW_INT("bytes_received", counts->bytes_received),
        RW_INT("frames_sent", counts->frames_sent),
        RW_INT("bytes_sent", counts->bytes_sent),
        RW_INT("views_dropped", counts->views_dropped),
        RW_INT("stale_outputs", counts->stale_outputs),
        RW_INT("resyncs", counts->resyncs),
        RW_INT("commands_busy", counts->commands_busy),
        RW_INT("admin_requests", counts->admin_requests),
        RW_INT("admin_unauthorized", counts->admin_unauthorized),
    };
    rw_field fields[RW_COUNT_OF(always) + RW_DISCONNECT_COUNT];
    memcpy(fields, always, sizeof always);
    size_t count = RW_COUNT_OF(always);
    for (rw_disconnect why = 0; why < RW_DISCONNECT_COUNT; why++)
        if (counts->disconnects[why])
            fields[count++] =
                RW_INT(rw_arena_format(&gateway->scratch, "closed_%s", rw_disconnect_name(why)),
                       counts->disconnects[why]);
    rw_log(RW_INFO, "summary", fields, count);
    if (counts->connects && gateway->announcements)
        gateway->announcements = ANNOUNCEMENTS_MAX;
    if (gateway->announcements < ANNOUNCEMENTS_MAX)
        announce(gateway);
    gateway->counts = (rw_gateway_counts){0};
}

const rw_core_type rw_gateway_core = {
    .create = create,
    .destroy = destroy,
    .message = on_message,
    .peer = on_peer,
    .log_line = on_log_line,
    .step = step,
    .drain = drain,
    .summary = summary,
};
