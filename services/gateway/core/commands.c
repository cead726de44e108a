#include "core/commands.h"

#include "base/log.h"
#include "core/traffic.h"
#include "wire/wire.h"

enum {
    /* Waiting in one session. Past either, a command gets OUTCOME_BUSY. */
    COMMANDS_MAX = 256,
    COMMAND_BYTES_MAX = 256 << 10,
};

static void reply(rw_client *client, uint64_t id, RwClient__Outcome outcome, const char *message) {
    RwClient__Reply body = RW_CLIENT__REPLY__INIT;
    body.id = id;
    body.outcome = outcome;
    body.message = (char *)message;
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.n_replies = 1;
    frame.replies = &(RwClient__Reply *){&body};
    rw_client_send(client, &frame);
}

/* protobuf-c keeps the fields that it does not know, and would pass them on to the room. */
static void strip_unknown_fields(RwClient__Value *value) {
    value->base.n_unknown_fields = 0;
    if (value->kind_case == RW_CLIENT__VALUE__KIND_VEC3_VALUE)
        value->vec3_value->base.n_unknown_fields = 0;
    if (value->kind_case != RW_CLIENT__VALUE__KIND_LIST_VALUE)
        return;
    value->list_value->base.n_unknown_fields = 0;
    for (size_t i = 0; i < value->list_value->n_items; i++) {
        RwClient__Item *item = value->list_value->items[i];
        item->base.n_unknown_fields = 0;
        if (item->kind_case == RW_CLIENT__ITEM__KIND_VEC3_VALUE)
            item->vec3_value->base.n_unknown_fields = 0;
    }
}

static void keep(rw_session *session, RwClient__Command *command) {
    command->base.n_unknown_fields = 0;
    for (size_t i = 0; i < command->n_arguments; i++)
        strip_unknown_fields(command->arguments[i]);
    if (command->built_in_case == RW_CLIENT__COMMAND__BUILT_IN_SPAWN) {
        command->spawn->base.n_unknown_fields = 0;
        if (command->spawn->position)
            command->spawn->position->base.n_unknown_fields = 0;
    }

    rw_commands *commands = &session->commands;
    RwBus__SessionCommand entry = RW_BUS__SESSION_COMMAND__INIT;
    entry.session = session->id;
    entry.number = ++commands->last_number;
    entry.command = command;
    RW_LOG_DEBUG("command_received",
                 RW_TEXT(session->room ? "room" : NULL, session->room ? session->room->id : NULL),
                 RW_TEXT("account", session->attach.account),
                 RW_ID("request_id", rw_log_command_id(entry.session, entry.number)));
    RwBus__Traffic traffic = RW_BUS__TRAFFIC__INIT;
    traffic.n_commands = 1;
    traffic.commands = &(RwBus__SessionCommand *){&entry};

    rw_command kept = {.number = entry.number, .id = command->id};
    rw_wire_append(&kept.encoded, &traffic.base);
    commands->bytes += kept.encoded.length;
    RW_PUSH(commands->waiting, kept);
}

void rw_commands_add(rw_client *client, RwClient__Command *command) {
    rw_session *session = client->session;
    if (!session || session->leaving) {
        reply(client, command->id, RW_CLIENT__OUTCOME__OUTCOME_REJECTED, "you are in no room");
    } else if (session->commands.waiting.count == COMMANDS_MAX ||
               session->commands.bytes >= COMMAND_BYTES_MAX) {
        client->gateway->counts.commands_busy++;
        reply(client, command->id, RW_CLIENT__OUTCOME__OUTCOME_BUSY,
              "too many of your commands are waiting for their replies");
    } else {
        keep(session, command);
        rw_traffic_schedule(session);
    }
}

static void forget(rw_commands *commands, uint64_t number) {
    for (size_t i = 0; i < commands->waiting.count; i++) {
        rw_command *command = &commands->waiting.items[i];
        if (command->number != number)
            continue;
        commands->bytes -= command->encoded.length;
        commands->sent -= i < commands->sent;
        rw_buffer_free(&command->encoded);
        RW_ERASE(commands->waiting, i, 1);
        return;
    }
}

void rw_commands_answered(rw_commands *commands, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        forget(commands, numbers[i]);
}

rw_bytes rw_commands_abandon(const rw_commands *commands, rw_arena *arena) {
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.n_replies = commands->waiting.count;
    frame.replies = rw_wire_array(&rw_client__reply__descriptor, frame.n_replies, arena);
    for (size_t i = 0; i < frame.n_replies; i++) {
        frame.replies[i]->id = commands->waiting.items[i].id;
        frame.replies[i]->outcome = RW_CLIENT__OUTCOME__OUTCOME_UNKNOWN;
        frame.replies[i]->message = "the session ended before the room replied";
    }
    return rw_wire_encode(&frame.base, arena);
}

void rw_commands_free(rw_commands *commands) {
    RW_EACH (command, commands->waiting)
        rw_buffer_free(&command->encoded);
    RW_FREE(commands->waiting);
}
