/* Commands from the call to the reply. See "Durable commands" in docs/protocol.md. */
#include "session/session.h"

#include "wire/put.h"

enum {
    DURABLE_WINDOW = 64,
    RESEND_US = 100000, /* after BUSY or OUT_OF_ORDER */
    NUMBERS_BYTES = 32, /* room for the two numbers, and the frame around the command */
};

/* The callback may add commands, but none is removed meanwhile. */
static void answer(roomwire_client *client, size_t at, int outcome, const char *message,
                   rw_value value) {
    rw_pending command = client->pending.items[at];
    RW_ERASE(client->pending, at, 1);
    rw_buffer_free(&command.encoded);
    rw_session_emit(client,
                    (roomwire_event){ROOMWIRE_EVENT_REPLY, .code = outcome, .id = command.id,
                                     .message = message, .value = rw_value_lend(value)});
}

static const rw_pending *oldest_numbered(const roomwire_client *client) {
    RW_EACH (command, client->pending)
        if (command->sequence)
            return command;
    return NULL;
}

void rw_commands_joined(roomwire_client *client, uint64_t last_durable) {
    if (!oldest_numbered(client) || last_durable > client->last_sequence)
        client->last_sequence = last_durable;
}

void rw_commands_lost(roomwire_client *client, bool seat_too) {
    for (size_t at = 0; at < client->pending.count;) {
        rw_pending *command = &client->pending.items[at];
        bool may_have_run = command->sent || command->sequence;
        command->sent = false;
        if (command->durable && !seat_too)
            at++;
        else
            answer(client, at, may_have_run ? ROOMWIRE_OUTCOME_UNKNOWN : ROOMWIRE_OUTCOME_REJECTED,
                   seat_too ? "the client left the room" : "the connection was lost",
                   (rw_value){0});
    }
}

/* The room has forgotten commands that it had answered, so the numbers in flight will never be its
 * next. Giving them new ones could run a command twice. */
static void abandon_numbered(roomwire_client *client, uint64_t last_durable) {
    for (const rw_pending *command; (command = oldest_numbered(client));)
        answer(client, (size_t)(command - client->pending.items), ROOMWIRE_OUTCOME_UNKNOWN,
               "the room has lost earlier durable commands", (rw_value){0});
    client->last_sequence = last_durable;
}

void rw_commands_reply(roomwire_client *client, const RwClient__Reply *reply) {
    size_t at = 0;
    while (at < client->pending.count && client->pending.items[at].id != reply->id)
        at++;
    if (at == client->pending.count)
        return;
    bool early = reply->outcome == RW_CLIENT__OUTCOME__OUTCOME_OUT_OF_ORDER;
    bool busy = reply->outcome == RW_CLIENT__OUTCOME__OUTCOME_BUSY;
    if (!client->pending.items[at].sequence || !(early || busy)) {
        answer(client, at, (int)reply->outcome, reply->message,
               rw_room_value(client, reply->value));
        return;
    }
    const rw_pending *oldest = oldest_numbered(client);
    if (early && oldest == &client->pending.items[at] && reply->last_durable < oldest->sequence - 1)
        abandon_numbered(client, reply->last_durable);
    RW_EACH (command, client->pending)
        command->sent &= !command->durable;
    client->resend_due_us = client->now_us + RESEND_US;
}

/* Protobuf merges what is appended, so the numbers are written after the rest. */
static void send_command(roomwire_client *client, rw_pending *command) {
    RwClient__Command numbers = RW_CLIENT__COMMAND__INIT;
    numbers.id = command->id;
    numbers.durable_sequence = command->sequence;
    rw_bytes tail = rw_wire_encode(&numbers.base, &client->outgoing);
    size_t length = command->encoded.length;
    uint8_t *frame = rw_arena_alloc(&client->outgoing, length + NUMBERS_BYTES, 1);
    uint8_t *at =
        rw_wire_put_header(frame, RW_CLIENT__CLIENT_FRAME__BODY_COMMAND, length + tail.length);
    at = mempcpy(mempcpy(at, command->encoded.data, length), tail.data, tail.length);
    command->sent = true;
    client->socket.send(client->socket.user, (rw_bytes){frame, (size_t)(at - frame)});
}

/* Commands go in order, so one that must wait holds up those after it. */
void rw_commands_step(roomwire_client *client) {
    if (client->link != RW_LINK_UP || client->resend_due_us > client->now_us)
        return;
    RW_EACH (command, client->pending) {
        if (command->durable && !command->sequence) {
            const rw_pending *oldest = oldest_numbered(client);
            if (oldest && client->last_sequence + 1 - oldest->sequence >= DURABLE_WINDOW)
                return;
            command->sequence = ++client->last_sequence;
        }
        if (!command->sent)
            send_command(client, command);
    }
}

static bool may_send(roomwire_client *client, const RwClient__Command *command, bool durable) {
    if (!client->seated || client->request == RW_CLIENT__CLIENT_FRAME__BODY_LEAVE)
        return rw_session_refuse(client, "the client is in no room, or is leaving it");
    if (!durable && client->link != RW_LINK_UP)
        return rw_session_refuse(client, "the client is reconnecting");
    if (client->pending.count == RW_SESSION_COMMANDS_MAX)
        return rw_session_refuse(client, "256 commands are not answered yet");
    if (protobuf_c_message_get_packed_size(&command->base) >
        RW_SESSION_FRAME_BYTES_MAX - NUMBERS_BYTES)
        return rw_session_refuse(client, "the command is larger than 64 KiB");
    return true;
}

static uint64_t submit(roomwire_client *client, const RwClient__Command *command, unsigned flags) {
    rw_pending pending = {.durable = flags & ROOMWIRE_DURABLE};
    if (!may_send(client, command, pending.durable))
        return 0;
    pending.id = ++client->last_command;
    rw_wire_append(&pending.encoded, &command->base);
    RW_PUSH(client->pending, pending);
    /* In a callback, the rest of the frame may yet change the room's numbering. */
    if (!client->in_callback)
        rw_commands_step(client);
    return pending.id;
}

static const char *read_item(const roomwire_value *given, rw_value *value) {
    memcpy(value, given, sizeof *value);
    if (value->type >= RW_TYPE_LIST)
        return "has an unknown type, or is a list in a list";
    return value->type == RW_TYPE_TEXT && !value->text ? "is NULL text" : NULL;
}

static const char *read_argument(const roomwire_value *given, rw_arena *arena, rw_value *value) {
    if (given->type != ROOMWIRE_TYPE_LIST)
        return read_item(given, value);
    size_t count = given->as.list.count;
    if (count > RW_LIST_ITEMS_MAX)
        return "has more than 4096 items";
    rw_value *items = RW_ARENA_NEW(arena, rw_value, count);
    *value = (rw_value){RW_TYPE_LIST, .list = {items, count}};
    const char *problem = NULL;
    for (size_t i = 0; i < count && !problem; i++)
        problem = read_item(&given->as.list.items[i], &items[i]);
    return problem;
}

static const RwClient__CommandType *find_type(roomwire_client *client, const char *name) {
    const RwClient__Schema *schema = rw_room_schema(client);
    for (size_t i = 0; schema && i < schema->n_commands; i++)
        if (strcmp(schema->commands[i]->name, name) == 0)
            return schema->commands[i];
    rw_session_refuse(client, "%s has no command \"%s\"", schema ? "the room" : "the lobby", name);
    return NULL;
}

uint64_t roomwire_command(roomwire_client *client, const char *name,
                          const roomwire_value *arguments, size_t count, unsigned flags) {
    const RwClient__CommandType *type = find_type(client, name);
    if (!type)
        return 0;
    if (count > type->n_arguments)
        return rw_session_refuse(client, "\"%s\" takes at most %zu arguments", name,
                                 type->n_arguments);
    RwClient__Command command = RW_CLIENT__COMMAND__INIT;
    command.type = type->id;
    command.n_arguments = count;
    command.arguments = RW_ARENA_NEW(&client->outgoing, RwClient__Value *, count);
    for (size_t i = 0; i < count; i++) {
        rw_value value;
        const char *problem = read_argument(&arguments[i], &client->outgoing, &value);
        if (problem)
            return rw_session_refuse(client, "the argument \"%s\" %s", type->arguments[i]->name,
                                     problem);
        command.arguments[i] = rw_value_to_wire(value, &client->outgoing);
    }
    return submit(client, &command, type->durable ? ROOMWIRE_DURABLE : flags);
}

uint64_t roomwire_spawn(roomwire_client *client, const char *prefab, const roomwire_vec3 *position,
                        double yaw, unsigned flags) {
    RwClient__Vec3 at = RW_CLIENT__VEC3__INIT;
    RwClient__Spawn spawn = RW_CLIENT__SPAWN__INIT;
    spawn.prefab = rw_wire_field(rw_bytes_of_text(prefab));
    spawn.yaw = yaw;
    if (position) {
        at.x = position->x;
        at.y = position->y;
        at.z = position->z;
        spawn.position = &at;
    }
    RwClient__Command command = RW_CLIENT__COMMAND__INIT;
    command.built_in_case = RW_CLIENT__COMMAND__BUILT_IN_SPAWN;
    command.spawn = &spawn;
    return submit(client, &command, flags);
}

uint64_t roomwire_release(roomwire_client *client, uint64_t entity, unsigned flags) {
    RwClient__Command command = RW_CLIENT__COMMAND__INIT;
    command.built_in_case = RW_CLIENT__COMMAND__BUILT_IN_RELEASE;
    command.release = entity;
    return submit(client, &command, flags);
}
