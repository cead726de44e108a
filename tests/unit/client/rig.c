#include "rig.h"

#include <inttypes.h>

roomwire_client *client;
void (*listener)(const roomwire_event *event);
const RwClient__ClientFrame *last_sent;
static const char *sent_notes = "", *reported_notes = "";

#define NOTE(notes, format, ...)                                                                   \
    ((notes) = rw_arena_format(&arena, "%s%s" format, notes, *(notes) ? ", " : "", __VA_ARGS__))

static const char *take(const char **notes) {
    const char *all = *notes;
    *notes = "";
    return all;
}

const char *sent(void) {
    return take(&sent_notes);
}

const char *reported(void) {
    return take(&reported_notes);
}

static void ignore(void *user) {
}

static void on_send(void *user, rw_bytes message) {
    const RwClient__ClientFrame *frame =
        rw_wire_decode(&rw_client__client_frame__descriptor, message, &arena);
    ck_assert_ptr_nonnull(frame);
    if (frame->body_case != RW_CLIENT__CLIENT_FRAME__BODY_PING)
        last_sent = frame;
    if (frame->body_case == RW_CLIENT__CLIENT_FRAME__BODY_COMMAND)
        NOTE(sent_notes, "command %" PRIu64 " #%" PRIu64, frame->command->id,
             frame->command->durable_sequence);
    else if (frame->body_case == RW_CLIENT__CLIENT_FRAME__BODY_INPUT)
        NOTE(sent_notes, "input %u %g", frame->input->sequence, frame->input->values[0]);
    else if (frame->body_case == RW_CLIENT__CLIENT_FRAME__BODY_HELLO)
        NOTE(sent_notes, "hello %zu", frame->hello->token.len);
    else if (frame->body_case == RW_CLIENT__CLIENT_FRAME__BODY_JOIN)
        NOTE(sent_notes, "%s",
             frame->join->mode == RW_CLIENT__JOIN_MODE__JOIN_MODE_RESUME ? "resume" : "join");
    else if (frame->body_case != RW_CLIENT__CLIENT_FRAME__BODY_PING)
        NOTE(sent_notes, "%s",
             protobuf_c_message_descriptor_get_field(frame->base.descriptor, frame->body_case)
                 ->name);
}

static void on_event(roomwire_client *from, const roomwire_event *event, void *user) {
    static const char *const names[] = {"state",    "error",  "games",  "rooms",    "joined",
                                        "rejoined", "left",   "player", "activate", "deactivate",
                                        "change",   "assign", "event",  "reply",    "chunk",
                                        "unload",   "status"};
    uint64_t id = event->entity ? roomwire_entity_id(event->entity) : event->id;
    if (id)
        NOTE(reported_notes, "%s %" PRIu64 ":%d", names[event->type], id, event->code);
    else if (event->type != ROOMWIRE_EVENT_PLAYER)
        NOTE(reported_notes, "%s:%d", names[event->type], event->code);
    if (listener)
        listener(event);
}

void pass_ms(int64_t ms) {
    client->now_us += ms * 1000;
    rw_session_step(client);
}

void receive(const RwClient__ServerFrame *frame) {
    rw_session_heard(client);
    rw_session_received(client, rw_wire_encode(&frame->base, &arena));
    pass_ms(0);
}

void welcome(void) {
    pass_ms(1000);
    rw_session_opened(client);
    RwClient__ServerFrame *frame = new_frame();
    frame->welcome = NEW(welcome);
    frame->welcome->version = 1;
    frame->welcome->token = rw_wire_field(rw_bytes_of_text("token"));
    receive(frame);
}

void begin_with(roomwire_options options) {
    options.callback = on_event;
    client =
        rw_session_create(&options, &(rw_session_socket){NULL, ignore, on_send, ignore}, 1000000);
    ck_assert(roomwire_join(client, &ROOMWIRE_INIT(roomwire_join_options)));
    welcome();
    ck_assert_str_eq(sent(), "hello 0, join");
    ck_assert_str_eq(reported(), "state:1");
}

void begin(void) {
    begin_with((roomwire_options){0});
}

RwClient__ServerFrame *joined_frame(uint64_t epoch, uint64_t last_durable) {
    RwClient__ServerFrame *frame = new_joined("den", epoch);
    RwClient__Schema *schema = frame->joined->schema;
    frame->joined->last_durable = last_durable;
    schema->tick_ms = schema->flush_ms = 50;
    schema->n_commands = schema->n_controls = 1;
    schema->commands = rw_wire_array(&rw_client__command_type__descriptor, 1, &arena);
    schema->commands[0]->name = "buy";
    schema->controls = rw_wire_array(&rw_client__control__descriptor, 1, &arena);
    schema->controls[0]->name = "turn";
    return frame;
}

RwClient__ServerFrame *delta_frame(uint64_t time_ms) {
    view = client->view;
    RwClient__ServerFrame *frame = new_delta();
    frame->delta->time_ms = time_ms;
    return frame;
}

void begin_seated(void) {
    begin();
    receive(joined_frame(1, 10));
    ck_assert_str_eq(reported(), "joined:0, activate 101:0, activate 102:0, activate 103:0");
}

void end(void) {
    rw_session_destroy(client);
    rw_arena_free(&arena);
    sent_notes = reported_notes = "";
}
