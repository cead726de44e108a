#include "core/traffic.h"

#include "base/assert.h"
#include "wire/wire.h"

#include <math.h>

#define LEAD_US (3 * RW_MS)
/* Batches due this soon leave with one that is due now, so a phase shares one envelope. */
#define SHARE_US (2 * RW_MS)
#define SEND_AGAIN_US (20 * RW_MS)

enum {
    INPUT_VALUES_MAX = RW_PROPERTIES_MAX, /* an Input with more is refused */
    BATCH_COMMAND_BYTES_MAX = 1 << 20,    /* past it, sessions wait for the next batch */
    QUIET_FLUSHES = 3,                    /* after so many unheard, the room's phase is not known */
};

static bool input_valid(const RwClient__Input *input) {
    for (size_t i = 0; i < input->n_values; i++)
        if (!isfinite(input->values[i]))
            return false;
    return input->n_values <= INPUT_VALUES_MAX;
}

void rw_traffic_input(rw_session *session, const RwClient__Input *input) {
    if (!input_valid(input)) {
        rw_client_refuse(session->client, RW_ERROR_CODE(INVALID),
                         "an Input may have at most 256 values, and all must be finite");
        return;
    }
    if (input->sequence <= session->input_sequence)
        return;
    /* Controls past the end of a short input keep their values. */
    RW_RESERVE(session->input, input->n_values);
    session->input.count = RW_MAX(session->input.count, input->n_values);
    for (size_t i = 0; i < input->n_values; i++)
        session->input.items[i] = input->values[i];
    session->input_sequence = input->sequence;
    session->input_due = true;
    rw_traffic_schedule(session);
}

static int64_t next_batch_us(const rw_remote_room *room, int64_t now_us) {
    int64_t period_us = room->flush_us;
    if (!period_us || now_us - room->output_us > QUIET_FLUSHES * period_us)
        return now_us;
    /* A batch that left early to share an envelope has still used up its flush. */
    int64_t earliest_us = RW_MAX(now_us, room->last_batch_us + period_us / 2);
    int64_t wait_us =
        (room->some_flush_us - RW_MIN(LEAD_US, period_us / 2) - earliest_us) % period_us;
    return earliest_us + (wait_us < 0 ? wait_us + period_us : wait_us);
}

void rw_traffic_schedule(rw_session *session) {
    rw_gateway *gateway = session->gateway;
    rw_remote_room *room = session->room;
    if (session->state != RW_SESSION_ATTACHED || room->batch_us != RW_NEVER)
        return;
    room->batch_us = next_batch_us(room, gateway->port->now_us);
    gateway->batch_us = RW_MIN(gateway->batch_us, room->batch_us);
    RW_PUSH(gateway->waiting, room);
}

static bool has_traffic(const rw_session *session) {
    return session->state == RW_SESSION_ATTACHED &&
           (session->input_due || session->resync_due || session->leave_due || session->bulk_due ||
            session->commands.sent < session->commands.waiting.count);
}

void rw_traffic_resend(rw_session *session) {
    session->input_due = session->input_sequence != 0;
    session->leave_due = session->leaving;
    session->commands.sent = 0;
    if (has_traffic(session))
        rw_traffic_schedule(session);
}

static bool send_traffic(rw_port *port, rw_peer to, const char *room, uint64_t epoch,
                         rw_bytes traffic) {
    RwBus__RoomTraffic body = RW_BUS__ROOM_TRAFFIC__INIT;
    body.room = (char *)room;
    body.epoch = epoch;
    body.traffic = rw_wire_field(traffic);
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_TRAFFIC;
    message.traffic = &body;
    return to && port->send(port, to, RW_LANE_FLUSH, &message);
}

static size_t unsent_command_bytes(const rw_session *session) {
    size_t bytes = 0;
    for (size_t i = session->commands.sent; i < session->commands.waiting.count; i++)
        bytes += session->commands.waiting.items[i].encoded.length;
    return bytes;
}

static void add_input(RwBus__Traffic *traffic, const rw_session *session) {
    traffic->input_sessions[traffic->n_input_sessions++] = session->id;
    traffic->input_sequences[traffic->n_input_sequences++] = session->input_sequence;
    traffic->input_counts[traffic->n_input_counts++] = (uint32_t)session->input.count;
    RW_EACH (value, session->input)
        traffic->input_values[traffic->n_input_values++] = *value;
}

/* Adds what the sessions have due to `traffic`. Commands are encoded already, and follow it. */
static rw_bytes encode(RwBus__Traffic *traffic, rw_session *const *sessions, size_t count,
                       rw_arena *arena) {
    size_t values = 0;
    size_t command_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        values += sessions[i]->input.count;
        command_bytes += unsent_command_bytes(sessions[i]);
    }
    traffic->input_sessions = RW_ARENA_NEW(arena, uint64_t, count);
    traffic->input_sequences = RW_ARENA_NEW(arena, uint32_t, count);
    traffic->input_counts = RW_ARENA_NEW(arena, uint32_t, count);
    traffic->input_values = RW_ARENA_NEW(arena, float, values);
    traffic->resyncs = RW_ARENA_NEW(arena, uint64_t, count);
    traffic->leaves = RW_ARENA_NEW(arena, uint64_t, count);
    traffic->bulk_sessions = RW_ARENA_NEW(arena, uint64_t, count);
    traffic->bulk_marks = RW_ARENA_NEW(arena, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        if (sessions[i]->bulk_due) {
            traffic->bulk_sessions[traffic->n_bulk_sessions++] = sessions[i]->id;
            traffic->bulk_marks[traffic->n_bulk_marks++] = sessions[i]->bulk_mark;
        }
        if (sessions[i]->input_due)
            add_input(traffic, sessions[i]);
        if (sessions[i]->resync_due)
            traffic->resyncs[traffic->n_resyncs++] = sessions[i]->id;
        if (sessions[i]->leave_due)
            traffic->leaves[traffic->n_leaves++] = sessions[i]->id;
    }

    uint8_t *data = rw_arena_alloc(
        arena, protobuf_c_message_get_packed_size(&traffic->base) + command_bytes, 1);
    size_t length = protobuf_c_message_pack(&traffic->base, data);
    for (size_t i = 0; i < count; i++) {
        const rw_commands *commands = &sessions[i]->commands;
        for (size_t n = commands->sent; n < commands->waiting.count; n++) {
            const rw_buffer *encoded = &commands->waiting.items[n].encoded;
            memcpy(data + length, encoded->data, encoded->length);
            length += encoded->length;
        }
    }
    return (rw_bytes){data, length};
}

/* False if something is left to send. */
static bool send_batch(rw_gateway *gateway, rw_remote_room *room) {
    rw_session **senders = RW_ARENA_NEW(&gateway->scratch, rw_session *, room->sessions.count);
    size_t count = 0;
    size_t command_bytes = 0;
    bool whole = true;
    RW_EACH (session, room->sessions) {
        if (!has_traffic(*session))
            continue;
        whole = command_bytes < BATCH_COMMAND_BYTES_MAX;
        if (!whole)
            break;
        command_bytes += unsent_command_bytes(*session);
        senders[count++] = *session;
    }
    if (!count)
        return true;

    RwBus__Traffic traffic = RW_BUS__TRAFFIC__INIT;
    if (!send_traffic(gateway->port, room->owner, room->id, room->epoch,
                      encode(&traffic, senders, count, &gateway->scratch)))
        return false;
    gateway->counts.batches++;
    for (size_t i = 0; i < count; i++) {
        rw_session *session = senders[i];
        session->input_due = session->resync_due = session->leave_due = session->bulk_due = false;
        session->commands.sent = session->commands.waiting.count;
        session->attach.commands_sent = session->commands.last_number;
    }
    return whole;
}

void rw_traffic_step(rw_gateway *gateway) {
    int64_t now_us = gateway->port->now_us;
    if (now_us < gateway->batch_us)
        return;
    gateway->batch_us = RW_NEVER;
    size_t kept = 0;
    for (size_t i = 0; i < gateway->waiting.count; i++) {
        rw_remote_room *room = gateway->waiting.items[i];
        if (room->batch_us <= now_us + SHARE_US) {
            room->last_batch_us = room->batch_us;
            room->batch_us = send_batch(gateway, room) ? RW_NEVER : now_us + SEND_AGAIN_US;
        }
        if (room->batch_us != RW_NEVER)
            gateway->waiting.items[kept++] = room;
        gateway->batch_us = RW_MIN(gateway->batch_us, room->batch_us);
    }
    gateway->waiting.count = kept;
}

void rw_traffic_farewell(rw_session *session) {
    rw_gateway *gateway = session->gateway;
    const rw_remote_room *room = session->room;
    /* Commands go only to a room that has been sent all those before them. */
    if (session->state != RW_SESSION_ATTACHED)
        session->commands.sent = session->commands.waiting.count;
    session->leave_due = session->leaving;
    session->resync_due = false;
    RwBus__Traffic traffic = RW_BUS__TRAFFIC__INIT;
    traffic.n_drops = 1;
    traffic.drops = &session->id;
    send_traffic(gateway->port, room->owner ? room->owner : session->asked, room->id, room->epoch,
                 encode(&traffic, &session, 1, &gateway->scratch));
}

void rw_traffic_disown(rw_gateway *gateway, rw_peer to, const RwBus__RoomOutput *output,
                       uint64_t *sessions, size_t count) {
    RwBus__Traffic traffic = RW_BUS__TRAFFIC__INIT;
    traffic.n_drops = count;
    traffic.drops = sessions;
    send_traffic(gateway->port, to, output->room, output->epoch,
                 rw_wire_encode(&traffic.base, &gateway->scratch));
}
