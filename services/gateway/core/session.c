#include "core/session.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"
#include "core/attach.h"
#include "core/join.h"
#include "core/quick.h"
#include "core/traffic.h"
#include "wire/wire.h"

#define JOIN_WAIT_US (15 * RW_SECOND)
#define LEAVE_WAIT_US (3 * RW_SECOND)
#define LEAVE_AGAIN_US (500 * RW_MS)
#define RESYNC_EVERY_US (500 * RW_MS)
/* A handover takes a few store round trips, so the first pauses are short. */
#define BACK_OFF_STEP_US (10 * RW_MS)
#define BACK_OFF_MAX_US (500 * RW_MS)

rw_session *rw_session_create(rw_client *client) {
    rw_gateway *gateway = client->gateway;
    rw_session *session = RW_NEW(rw_session);
    session->gateway = gateway;
    session->client = client;
    session->id = rw_gateway_new_id(gateway);
    session->retry_us = RW_NEVER;
    session->give_up_us = gateway->port->now_us + JOIN_WAIT_US;

    rw_bus__attach__init(&session->attach);
    session->attach.session = session->id;
    session->attach.stamp_us = rw_port_utc_us(gateway->port);
    session->attach.account = client->account.text;
    session->attach.name = client->name;
    if (client->claims)
        session->attach.claims = client->claims;

    client->session = session;
    rw_map_put(&gateway->sessions, session->id, session);
    return session;
}

void rw_session_forget_held(rw_session *session) {
    RW_EACH (held, session->held)
        rw_buffer_free(&held->frame);
    RW_FREE(session->held);
    session->held_bytes = 0;
}

void rw_session_free(rw_session *session) {
    rw_call_cancel(session->gateway->calls, &session->call);
    if (session->room)
        rw_rooms_exit(session);
    rw_map_remove(&session->gateway->sessions, session->id);
    session->client->session = NULL;
    rw_session_forget_held(session);
    rw_commands_free(&session->commands);
    RW_FREE(session->input);
    rw_arena_free(&session->arena);
    free(session);
}

void rw_session_drop(rw_session *session) {
    rw_quick_release(session);
    if (session->room)
        rw_traffic_farewell(session);
    rw_session_free(session);
}

void rw_session_expel(rw_session *session, RwClient__LeftReason reason, const char *message) {
    RwClient__Left left = RW_CLIENT__LEFT__INIT;
    left.reason = reason;
    left.message = (char *)message;
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.left = &left;
    const rw_bytes parts[] = {rw_commands_abandon(&session->commands, &session->gateway->scratch),
                              rw_wire_encode(&frame.base, &session->gateway->scratch)};
    rw_client_send_parts(session->client, parts, RW_COUNT_OF(parts));
    rw_session_drop(session);
}

void rw_session_refuse(rw_session *session, RwClient__ErrorCode code, const char *message) {
    session->gateway->counts.joins_refused++;
    RW_LOG_INFO("join_refused", RW_TEXT("room", session->room ? session->room->id : ""),
                RW_TEXT("account", session->attach.account), RW_TEXT("reason", message),
                RW_ID("request_id", session->id));
    rw_client_refuse(session->client, code, message);
    if (session->leaving) {
        rw_session_expel(session, RW_CLIENT__LEFT_REASON__LEFT_REASON_ASKED, "");
        return;
    }
    rw_bytes replies = rw_commands_abandon(&session->commands, &session->gateway->scratch);
    rw_client_send_parts(session->client, &replies, 1);
    rw_session_drop(session);
}

static void ask_to_leave(rw_session *session) {
    session->leave_after_us = session->gateway->port->now_us + LEAVE_AGAIN_US;
    session->leave_due = true;
    rw_traffic_schedule(session);
}

void rw_session_leave(rw_session *session) {
    if (session->leaving)
        return;
    if (session->state == RW_SESSION_FINDING) {
        rw_session_expel(session, RW_CLIENT__LEFT_REASON__LEFT_REASON_ASKED, "");
        return;
    }
    session->leaving = true;
    session->give_up_us =
        session->gateway->port->now_us + LEAVE_WAIT_US + 2 * session->room->flush_us;
    ask_to_leave(session);
}

void rw_session_want_snapshot(rw_session *session) {
    int64_t now_us = session->gateway->port->now_us;
    session->wants_snapshot = true;
    if (session->state != RW_SESSION_ATTACHED || now_us < session->resync_after_us ||
        rw_client_behind(session->client))
        return;
    /* The snapshot may take two flushes to come, and must not be asked for twice meanwhile. */
    session->resync_after_us = now_us + RESYNC_EVERY_US + 2 * session->room->flush_us;
    session->resync_due = true;
    session->gateway->counts.resyncs++;
    rw_traffic_schedule(session);
}

void rw_session_back_off(rw_session *session) {
    int64_t pause_us = BACK_OFF_STEP_US * session->setbacks++;
    session->retry_us = session->gateway->port->now_us + RW_MIN(pause_us, BACK_OFF_MAX_US);
    rw_gateway_sweep_by(session->gateway, session->retry_us);
}

static void sweep_attached(rw_session *session, int64_t now_us) {
    if (now_us - session->output_us >= rw_rooms_patience_us(session->room)) {
        rw_attach(session);
        return;
    }
    if (session->wants_snapshot)
        rw_session_want_snapshot(session);
    if (session->leaving && now_us >= session->leave_after_us)
        ask_to_leave(session);
}

void rw_session_sweep(rw_session *session) {
    int64_t now_us = session->gateway->port->now_us;
    if (session->client->closing)
        rw_session_drop(session);
    else if (now_us >= session->give_up_us && session->leaving)
        rw_session_expel(session, RW_CLIENT__LEFT_REASON__LEFT_REASON_ASKED,
                         "the room did not answer, and may keep the seat for its grace period");
    else if (now_us >= session->give_up_us)
        rw_session_refuse(session, RW_ERROR_CODE(UNAVAILABLE), "no room could be reached in time");
    else if (session->state == RW_SESSION_ATTACHED)
        sweep_attached(session, now_us);
    else if (now_us < session->retry_us)
        rw_gateway_sweep_by(session->gateway, session->retry_us);
    else if (session->state == RW_SESSION_FINDING)
        rw_join_find(session);
    else
        rw_attach(session);
}
