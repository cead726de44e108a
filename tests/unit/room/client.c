#include "client.h"

#include "base/memory.h"
#include "wire/wire.h"

/* A session's id, and the key of its attach, count from 1 in this list. */
static RW_VEC(client *) clients;

static void appeared(void *user, const rw_replica_entity *entity) {
    rw_buffer_format(&((client *)user)->story, "+");
}

static void released(void *user, const rw_replica_entity *entity) {
    rw_buffer_format(&((client *)user)->story, "-");
}

client *client_new(const char *account) {
    client *c = RW_NEW(client);
    RW_PUSH(clients, c);
    rw_bus__attach__init(&c->attach);
    c->attach.session = clients.count;
    c->attach.stamp_us = (int64_t)clients.count;
    c->attach.account = c->attach.name = account;
    c->replica = rw_replica_create(&(rw_replica_hooks){c, appeared, appeared, released});
    c->state = rw_replica_state_of(c->replica);
    return c;
}

void clients_free(void) {
    RW_EACH (c, clients) {
        rw_replica_destroy(&(*c)->replica);
        RW_FREE((*c)->replies);
        RW_FREE((*c)->events);
        RW_FREE((*c)->event_ms);
        rw_buffer_free(&(*c)->heard);
        rw_buffer_free(&(*c)->story);
        free(*c);
    }
    RW_FREE(clients);
}

void client_attach(client *c) {
    RwStore__RoomSpec spec = RW_STORE__ROOM_SPEC__INIT;
    spec.kind = rig.pack->kinds.items[0].name;
    RwBus__RoomRequest room = RW_BUS__ROOM_REQUEST__INIT;
    room.room = RIG_ROOM;
    room.create = &spec;
    room.body_case = RW_BUS__ROOM_REQUEST__BODY_ATTACH;
    room.attach = &c->attach;
    RwBus__Request request = RW_BUS__REQUEST__INIT;
    request.key = c->attach.session;
    request.payload = rw_wire_field(rw_wire_encode(&room.base, &rig.fake->arena));
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_REQUEST;
    message.request = &request;
    c->answered = false;
    rig_send(GATEWAY, &message);
}

RwClient__ErrorCode client_enter(client *c) {
    client_attach(c);
    for (int ms = 0; ms < 2000 && !c->answered; ms++)
        rig_run(1);
    ck_assert(c->answered);
    return c->error;
}

client *client_join(const char *account) {
    client *c = client_new(account);
    ck_assert_int_eq(client_enter(c), 0);
    ck_assert(c->state->synced);
    return c;
}

void client_rejoin(client *c) {
    c->attach.again = true;
    ck_assert_int_eq(client_enter(c), 0);
}

static void send_traffic(const client *c, const RwBus__Traffic *traffic) {
    RwBus__RoomTraffic room = RW_BUS__ROOM_TRAFFIC__INIT;
    room.room = RIG_ROOM;
    room.epoch = c->epoch;
    room.traffic = rw_wire_field(rw_wire_encode(&traffic->base, &rig.fake->arena));
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_TRAFFIC;
    message.traffic = &room;
    rig_send(GATEWAY, &message);
}

void client_input(client *c, float first, float second) {
    RwBus__Traffic traffic = RW_BUS__TRAFFIC__INIT;
    c->inputs++;
    traffic.n_input_sessions = traffic.n_input_sequences = traffic.n_input_counts = 1;
    traffic.input_sessions = &c->attach.session;
    traffic.input_sequences = &c->inputs;
    traffic.input_counts = (uint32_t[]){2};
    traffic.n_input_values = 2;
    traffic.input_values = (float[]){first, second};
    send_traffic(c, &traffic);
}

void client_send(client *c, RwClient__Command command) {
    RwBus__SessionCommand sent = RW_BUS__SESSION_COMMAND__INIT;
    sent.session = c->attach.session;
    sent.number = command.id = ++c->commands;
    sent.command = &command;
    RwBus__Traffic traffic = RW_BUS__TRAFFIC__INIT;
    traffic.n_commands = 1;
    traffic.commands = (RwBus__SessionCommand *[]){&sent};
    send_traffic(c, &traffic);
}

uint32_t client_command_id(const client *c, const char *name) {
    const RwClient__Schema *schema =
        c->state->joined ? c->state->joined->schema : rig.pack->kinds.items[0].schema;
    for (size_t i = 0; i < schema->n_commands; i++)
        if (strcmp(schema->commands[i]->name, name) == 0)
            return schema->commands[i]->id;
    return 0;
}

void client_command(client *c, const char *name, uint64_t durable, const rw_value *arguments) {
    RwClient__Value *values[RW_ARGUMENTS_MAX];
    RwClient__Command command = RW_CLIENT__COMMAND__INIT;
    command.type = client_command_id(c, name);
    command.durable_sequence = durable;
    command.arguments = values;
    for (; arguments->type; arguments++)
        values[command.n_arguments++] = rw_value_to_wire(*arguments, &rig.fake->arena);
    client_send(c, command);
}

void client_resync(client *c) {
    RwBus__Traffic traffic = RW_BUS__TRAFFIC__INIT;
    traffic.n_resyncs = 1;
    traffic.resyncs = &c->attach.session;
    send_traffic(c, &traffic);
}

void client_confirm(client *c, uint64_t mark) {
    RwBus__Traffic traffic = RW_BUS__TRAFFIC__INIT;
    traffic.n_bulk_sessions = traffic.n_bulk_marks = 1;
    traffic.bulk_sessions = &c->attach.session;
    traffic.bulk_marks = &mark;
    send_traffic(c, &traffic);
}

void client_leave(client *c) {
    RwBus__Traffic traffic = RW_BUS__TRAFFIC__INIT;
    traffic.n_leaves = 1;
    traffic.leaves = &c->attach.session;
    send_traffic(c, &traffic);
}

void client_drop(client *c) {
    RwBus__Traffic traffic = RW_BUS__TRAFFIC__INIT;
    traffic.n_drops = 1;
    traffic.drops = &c->attach.session;
    send_traffic(c, &traffic);
}

static int64_t integer_of(const RwClient__Value *value) {
    return value && value->kind_case == RW_CLIENT__VALUE__KIND_INT_VALUE ? value->int_value : 0;
}

static void take_frame(client *c, const RwClient__ServerFrame *frame) {
    if (!frame || rw_replica_apply(c->replica, frame) != RW_REPLICA_OK)
        ck_abort_msg("%s: %s", c->attach.account, rw_replica_problem(c->replica));
    for (size_t i = 0; i < frame->n_replies; i++)
        RW_PUSH(c->replies,
                (client_reply){frame->replies[i]->outcome, integer_of(frame->replies[i]->value)});
    for (size_t i = 0; i < frame->n_events; i++) {
        RW_PUSH(c->events, integer_of(frame->events[i]->value));
        RW_PUSH(c->event_ms, c->state->time_ms);
    }
    if (frame->left)
        c->left = frame->left->reason;
}

static void take_output(const RwBus__RoomOutput *output, const RwBus__Recipient *to) {
    client *c = clients.items[to->session - 1];
    rw_buffer *heard = &c->heard;
    size_t start = heard->length;
    if (to->view)
        rw_buffer_append(heard, output->views[to->view - 1].data, output->views[to->view - 1].len);
    if (!to->joined)
        rw_buffer_append(heard, output->broadcast.data, output->broadcast.len);
    rw_buffer_append(heard, to->own.data, to->own.len);
    rw_buffer_append(heard, to->reliable.data, to->reliable.len);
    if (to->joined)
        c->seat = to->seat;
    if (output->bulk)
        c->bulk_mark = to->bulk_mark;
    rw_bytes frame = {heard->data + start, heard->length - start};
    take_frame(c, rw_wire_decode(&rw_client__server_frame__descriptor, frame, &rig.fake->arena));
}

void clients_take(const RwBus__Message *message) {
    if (message->body_case == RW_BUS__MESSAGE__BODY_OUTPUT) {
        for (size_t i = 0; i < message->output->n_recipients; i++)
            take_output(message->output, message->output->recipients[i]);
        return;
    }
    const RwBus__RoomAnswer *answer =
        rw_wire_decode(&rw_bus__room_answer__descriptor, rw_wire_bytes(message->answer->payload),
                       &rig.fake->arena);
    client *c = clients.items[message->answer->key - 1];
    c->answered = true;
    c->error = answer->error ? answer->error->code : ERROR_CODE(UNSPECIFIED);
    c->redirect = answer->owner;
    c->epoch = answer->epoch;
}

client_reply client_last_reply(const client *c) {
    ck_assert_uint_gt(c->replies.count, 0);
    return c->replies.items[c->replies.count - 1];
}

const rw_entity *client_entity(const client *c) {
    const rw_replica_entity *own = rw_replica_own_entity(c->replica);
    ck_assert_ptr_nonnull(own);
    return rw_world_find(&rig_scene()->world, own->id);
}

bool client_heard(const client *c, const char *text) {
    size_t length = strlen(text);
    for (size_t at = 0; at + length <= c->heard.length; at++)
        if (memcmp(c->heard.data + at, text, length) == 0)
            return true;
    return false;
}
