#include "core/fanout.h"

#include "base/assert.h"
#include "core/attach.h"
#include "core/join.h"
#include "core/traffic.h"
#include "wire/wire.h"

enum {
    /* Of bulk for one session; past it, the client is closed. A room stops well short of it, unless
     * it starts anew again and again while the client reads nothing. */
    HELD_BYTES_MAX = 8 << 20,
    BULK_TELL_BYTES = 256 << 10, /* the room hears of a socket's progress in such steps */
    /* Bulk is held while this much waits for the client, so that deltas can overtake it. */
    BULK_BACKLOG_BYTES = 16 << 10,
    WARM_GROUP = 32,
};

/* The parts of a frame, in the order sent. */
enum {
    PART_VIEW,
    PART_OWN,
    PART_BROADCAST,
    PART_RELIABLE,
    PART_ABANDONED,
    PART_COUNT,
};

static bool is_current(const rw_session *session, uint64_t epoch) {
    return session->state == RW_SESSION_ATTACHED && session->epoch == epoch;
}

static bool takes_bulk(const rw_session *session, uint64_t epoch) {
    return is_current(session, epoch) &&
           session->client->socket->backlog_bytes < BULK_BACKLOG_BYTES;
}

static void pass_bulk(rw_session *session, rw_bytes frame, uint64_t mark) {
    rw_client_send_parts(session->client, &frame, 1);
    session->bulk_mark = mark;
    session->bulk_untold_bytes += frame.length;
    if (session->bulk_untold_bytes < BULK_TELL_BYTES)
        return;
    session->bulk_untold_bytes = 0;
    session->bulk_due = true;
    rw_traffic_schedule(session);
}

static void release_held(rw_session *session) {
    size_t sent = 0;
    for (; sent < session->held.count && takes_bulk(session, session->held_epoch); sent++) {
        rw_held_bulk *held = &session->held.items[sent];
        pass_bulk(session, rw_buffer_bytes(&held->frame), held->mark);
        session->held_bytes -= held->frame.length;
        rw_buffer_free(&held->frame);
    }
    RW_ERASE(session->held, 0, sent);
}

static void deliver_bulk(rw_session *session, uint64_t epoch, rw_bytes frame, uint64_t mark) {
    if (session->held_epoch != epoch)
        rw_session_forget_held(session);
    session->held_epoch = epoch;
    release_held(session);
    if (!session->held.count && takes_bulk(session, epoch)) {
        pass_bulk(session, frame, mark);
    } else if (session->held_bytes + frame.length <= HELD_BYTES_MAX) {
        rw_held_bulk copy = {.mark = mark};
        rw_buffer_append(&copy.frame, frame.data, frame.length);
        RW_PUSH(session->held, copy);
        session->held_bytes += frame.length;
    } else if (is_current(session, epoch)) {
        rw_client_fail(session->client, RW_DISCONNECT_TOO_SLOW,
                       "too much terrain is waiting for you to read it");
    } else {
        rw_client_fail(session->client, RW_DISCONNECT_UNAVAILABLE,
                       "the room sent terrain, but never confirmed the join");
    }
}

/* NULL unless it holds a Joined. */
static RwClient__ServerFrame *decode_joined(rw_gateway *gateway, rw_bytes reliable) {
    RwClient__ServerFrame *frame =
        rw_wire_decode(&rw_client__server_frame__descriptor, reliable, &gateway->scratch);
    return frame && frame->joined ? frame : NULL;
}

/* The room makes this check too, but an attach that went to two owners may be answered by the
 * former one first. See Attach.joined_session. */
static bool numbers_are_reused(const rw_session *session, const RwBus__Recipient *recipient,
                               const RwClient__Joined *joined) {
    const RwBus__Attach *last = &session->attach;
    return last->again && recipient->durable_session &&
           joined->last_durable > last->joined_durable && recipient->durable_session != session->id;
}

/* The Joined is encoded again rather than followed by a second one, because not every decoder
 * merges two copies of a message correctly. protobuf-c does not. */
static rw_bytes with_resume_token(rw_session *session, RwClient__ServerFrame *frame,
                                  uint64_t seat) {
    rw_gateway *gateway = session->gateway;
    rw_resume resume = {session->room->id, seat, session->id, frame->joined->last_durable};
    session->attach.joined_session = resume.session;
    session->attach.joined_durable = resume.last_durable;
    frame->joined->resume_token = rw_wire_field(rw_resume_token(
        &gateway->catalog.key, &session->client->account, resume, &gateway->scratch));
    return rw_wire_encode(&frame->base, &gateway->scratch);
}

static void on_joined(rw_session *session, uint64_t epoch, rw_bytes reliable) {
    rw_call_cancel(session->gateway->calls, &session->call);
    if (!session->attach.again)
        rw_join_completed(session, reliable);
    session->state = RW_SESSION_ATTACHED;
    session->epoch = epoch;
    if (session->held_epoch != epoch)
        rw_session_forget_held(session);
    session->retry_us = RW_NEVER;
    session->redirect = 0;
    session->setbacks = 0;
    if (!session->leaving)
        session->give_up_us = RW_NEVER;
    rw_traffic_resend(session);
}

/* A Joined promises a snapshot in the same frame, so that one passes even to a slow client. */
static bool view_passes(rw_session *session, const RwBus__Recipient *recipient) {
    bool useless = !recipient->snapshot && (session->missed_view || session->room->late);
    if (!recipient->joined && (useless || rw_client_behind(session->client))) {
        session->gateway->counts.views_dropped++;
        session->missed_view = true;
        rw_session_want_snapshot(session);
        return false;
    }
    if (recipient->snapshot)
        session->missed_view = session->wants_snapshot = session->resync_due = false;
    return true;
}

static void deliver(rw_session *session, const RwBus__RoomOutput *output,
                    const RwBus__Recipient *recipient) {
    rw_gateway *gateway = session->gateway;
    rw_bytes parts[PART_COUNT] = {[PART_RELIABLE] = rw_wire_bytes(recipient->reliable)};
    /* Without this epoch's Joined, the client could make sense of nothing but a Left. */
    bool current = recipient->joined || session->epoch == output->epoch;
    if (!current && !recipient->ended)
        return;

    RwClient__ServerFrame *frame =
        recipient->joined ? decode_joined(gateway, parts[PART_RELIABLE]) : NULL;
    if (frame && numbers_are_reused(session, recipient, frame->joined)) {
        rw_session_expel(session, RW_CLIENT__LEFT_REASON__LEFT_REASON_LOST,
                         "another connection has sent durable commands since; join again");
        return;
    }

    session->output_us = gateway->port->now_us;
    if (recipient->n_answered)
        rw_commands_answered(&session->commands, recipient->answered, recipient->n_answered);
    if (recipient->joined) {
        on_joined(session, output->epoch, parts[PART_RELIABLE]);
        if (frame)
            parts[PART_RELIABLE] = with_resume_token(session, frame, recipient->seat);
    } else if (current) {
        parts[PART_BROADCAST] = rw_wire_bytes(output->broadcast);
    }
    bool has_view = recipient->view && recipient->view <= output->n_views;
    if (current && (has_view || recipient->own.len) && view_passes(session, recipient)) {
        if (has_view)
            parts[PART_VIEW] = rw_wire_bytes(output->views[recipient->view - 1]);
        parts[PART_OWN] = rw_wire_bytes(recipient->own);
    }
    if (recipient->ended)
        parts[PART_ABANDONED] = rw_commands_abandon(&session->commands, &gateway->scratch);
    rw_client_send_parts(session->client, parts, PART_COUNT);

    if (recipient->ended)
        rw_session_free(session);
    else
        release_held(session);
}

/* The kernel's work for each send pushes the other clients out of the cache. Fetching a group of
 * them level by level lets those misses overlap. */
static void warm(const rw_gateway *gateway, RwBus__Recipient *const *recipients, size_t count) {
    const rw_session *sessions[WARM_GROUP];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const rw_session *session = rw_map_get(&gateway->sessions, recipients[i]->session);
        if (!session)
            continue;
        sessions[found++] = session;
        __builtin_prefetch(&session->client);
        __builtin_prefetch(&session->epoch);
        __builtin_prefetch(&session->held);
    }
    for (size_t i = 0; i < found; i++) {
        __builtin_prefetch(&sessions[i]->client->socket);
        __builtin_prefetch(&sessions[i]->client->closing);
    }
    for (size_t i = 0; i < found; i++) {
        __builtin_prefetch(sessions[i]->client->socket);
        __builtin_prefetch(sessions[i]->client->socket + 1);
    }
    for (size_t i = 0; i < found; i++) {
        const rw_socket *socket = sessions[i]->client->socket;
        if (socket->type->expect)
            socket->type->expect(socket);
    }
}

void rw_fanout(rw_gateway *gateway, const rw_sender *from, const RwBus__RoomOutput *output) {
    rw_remote_room *room = rw_dict_get(&gateway->rooms, output->room);
    bool moved = room && output->epoch > room->epoch;
    if (room && !rw_rooms_accept_epoch(gateway, room, from->peer, output->epoch)) {
        gateway->counts.stale_outputs++;
        return;
    }
    if (room && !output->bulk)
        rw_rooms_note_flush(gateway, room, from, output);

    RW_VEC(uint64_t) unknown = {0};
    for (size_t i = 0; i < output->n_recipients; i++) {
        if (i % WARM_GROUP == 0)
            warm(gateway, output->recipients + i, RW_MIN(output->n_recipients - i, WARM_GROUP));
        const RwBus__Recipient *recipient = output->recipients[i];
        rw_session *session =
            recipient->session ? rw_map_get(&gateway->sessions, recipient->session) : NULL;
        if (!session || !room || session->room != room) {
            if (!recipient->ended)
                RW_PUSH(unknown, recipient->session);
        } else if (output->bulk) {
            deliver_bulk(session, output->epoch, rw_wire_bytes(recipient->reliable),
                         recipient->bulk_mark);
        } else {
            deliver(session, output, recipient);
            if (recipient->ended || recipient->joined) /* the room is freed with its last session */
                room = rw_dict_get(&gateway->rooms, output->room);
        }
    }
    if (unknown.count)
        rw_traffic_disown(gateway, from->peer, output, unknown.items, unknown.count);
    RW_FREE(unknown);
    if (room && moved)
        rw_attach_follow(room);
}
