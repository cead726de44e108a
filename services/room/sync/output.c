#include "sync/output.h"

#include "base/assert.h"
#include "base/log.h"
#include "wire/wire.h"

enum {
    BATCH_BYTES = 1 << 20,  /* a batch that has grown past this is closed, and another begun */
    MESSAGE_HEAD_BYTES = 5, /* the tag and length that make a large RoomOutput a Message */
};

/* A list that lives in the scratch arena, so that a warm room's flush allocates nothing. */
#define PUSH_SCRATCH(output, list, item)                                                           \
    do {                                                                                           \
        if ((list).count == (list).capacity)                                                       \
            (list).items = enlarged(output, (list).items, &(list).capacity, sizeof(item));         \
        (list).items[(list).count++] = item;                                                       \
    } while (0)

static void *enlarged(const rw_output *output, const void *items, size_t *capacity,
                      size_t item_bytes) {
    size_t had = *capacity;
    *capacity = had ? 4 * had : 4;
    void *larger = rw_arena_alloc(&output->scene->env->scratch, *capacity, item_bytes);
    return had ? memcpy(larger, items, had * item_bytes) : larger;
}

static rw_batch *batch_for(rw_output *output, rw_peer gateway) {
    RW_EACH (batch, output->batches)
        if (batch->gateway == gateway && batch->bytes < BATCH_BYTES)
            return batch;
    PUSH_SCRATCH(output, output->batches, ((rw_batch){gateway}));
    return &output->batches.items[output->batches.count - 1];
}

static uint32_t number_view(const rw_output *output, rw_batch *batch, rw_bytes view) {
    for (uint32_t i = 0; i < batch->views.count; i++)
        if (batch->views.items[i].data == view.data)
            return i + 1;
    PUSH_SCRATCH(output, batch->views, rw_wire_field(view));
    batch->bytes += view.length;
    return (uint32_t)batch->views.count;
}

RwBus__Recipient *rw_output_add(rw_output *output, const rw_mail *mail, rw_bytes view) {
    rw_batch *batch = batch_for(output, mail->gateway);
    RwBus__Recipient *recipient =
        rw_wire_new(&rw_bus__recipient__descriptor, &output->scene->env->scratch);
    recipient->session = mail->session;
    recipient->view = view.length ? number_view(output, batch, view) : 0;
    recipient->reliable = rw_wire_field(rw_buffer_bytes(&mail->reliable));
    recipient->answered = mail->answered.items;
    recipient->n_answered = mail->answered.count;
    batch->bytes += mail->reliable.length;
    PUSH_SCRATCH(output, batch->recipients, recipient);
    return recipient;
}

static bool send_output(rw_scene *scene, rw_peer gateway, RwBus__RoomOutput *wire) {
    wire->room = scene->id;
    wire->epoch = scene->epoch;
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_OUTPUT;
    message.output = wire;
    rw_port *port = scene->env->port;
    return port->send(port, gateway, wire->bulk ? RW_LANE_BULK : RW_LANE_FLUSH, &message);
}

static bool send_batch(const rw_output *output, const rw_batch *batch) {
    rw_scene *scene = output->scene;
    RwBus__RoomOutput wire = RW_BUS__ROOM_OUTPUT__INIT;
    wire.next_flush_us = output->next_flush_us;
    wire.flush_ms = (uint32_t)scene->kind->flush_ms;
    wire.views = batch->views.items;
    wire.n_views = batch->views.count;
    wire.broadcast = rw_wire_field(output->broadcast);
    wire.recipients = batch->recipients.items;
    wire.n_recipients = batch->recipients.count;
    if (send_output(scene, batch->gateway, &wire)) {
        scene->env->counts.output_bytes += batch->bytes;
        return true;
    }
    size_t bytes = protobuf_c_message_get_packed_size(&wire.base);
    if (bytes > RW_MESSAGE_BYTES_MAX - MESSAGE_HEAD_BYTES)
        RW_LOG_WARN("output_too_large", RW_TEXT("room", scene->id), RW_INT("bytes", bytes));
    scene->env->counts.outputs_lost++;
    rw_queue_push(&scene->queue, (rw_arrival){RW_ARRIVAL_GATEWAY_GAP, batch->gateway});
    return false;
}

void rw_output_send(rw_output *output, rw_players *players) {
    RW_EACH (mail, players->farewells)
        mail->refused = false;
    RW_EACH (batch, output->batches) {
        if (!send_batch(output, batch) && rw_port_member(output->scene->env->port, batch->gateway))
            RW_EACH (mail, players->farewells)
                mail->refused |= mail->gateway == batch->gateway;
    }
}

bool rw_output_bulk(rw_scene *scene, rw_seat *to, rw_bytes frame) {
    RwBus__Recipient recipient = RW_BUS__RECIPIENT__INIT;
    recipient.session = to->mail.session;
    recipient.bulk_mark = to->bulk_sent + frame.length;
    recipient.reliable = rw_wire_field(frame);
    RwBus__RoomOutput wire = RW_BUS__ROOM_OUTPUT__INIT;
    wire.bulk = true;
    wire.recipients = (RwBus__Recipient *[]){&recipient};
    wire.n_recipients = 1;
    if (!send_output(scene, to->mail.gateway, &wire))
        return false;
    to->bulk_sent = recipient.bulk_mark;
    return true;
}
