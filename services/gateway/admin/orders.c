/* The routes that go to a room's owner: orders, commands and the live wiring. */
#include "admin/handlers.h"

#include "base/assert.h"
#include "core/checks.h"
#include "pack/json.h"
#include "roomwire/bus/v1/session.pb-c.h"
#include "wire/wire.h"

#include <inttypes.h>

#define CODE(name) RW_CLIENT__ERROR_CODE__ERROR_CODE_##name
/* The answer waits for a flush and a checkpoint, and perhaps for the room to wake. */
#define ANSWER_WAIT_US RW_SECOND
/* Two processes may name each other for a while, so the pause between tries doubles. */
#define PAUSE_US_MIN RW_MS
#define PAUSE_US_MAX (250 * RW_MS)

enum {
    KEY_BYTES_MAX = 128,
    ARGUMENTS_BYTES_MAX = 256 << 10,
};

typedef struct {
    RwBus__RoomRequest request;
    rw_peer redirect;
    int64_t pause_us;
    const char *obstacle; /* the last reason given for not answering, or NULL */
} order;

static void report(rw_task *task, const RwBus__RoomAnswer *answer) {
    const RwClient__Reply *reply = answer->reply;
    if (reply->outcome != RW_CLIENT__OUTCOME__OUTCOME_DONE)
        rw_task_fail(task, 422, "rejected", "%s",
                     *reply->message ? reply->message : "the command was rejected");
    else
        rw_task_reply(task, json_pack("{so ss so sb}", "room", rw_json_text(task->room), "order",
                                      task->order, "value",
                                      rw_json_wire_value(reply->value, &task->arena), "repeated",
                                      answer->repeated));
}

static void report_trace(rw_task *task, const RwBus__Trace *trace) {
    json_t *outputs = json_object(), *overflows = json_object();
    for (size_t i = 0; i < trace->n_outputs; i++) {
        const RwBus__TracedOutput *output = trace->outputs[i];
        const char *name = rw_arena_format(&task->arena, "%s.%s", output->node, output->port);
        rw_json_put(outputs, rw_bytes_of_text(name),
                    json_pack("{so sI}", "value", rw_json_wire_value(output->value, &task->arena),
                              "count", (json_int_t)output->count));
    }
    for (size_t i = 0; i < trace->n_overflows; i++)
        rw_json_put(overflows, rw_bytes_of_text(trace->overflows[i]->node),
                    json_integer((json_int_t)trace->overflows[i]->count));
    rw_task_reply(task, json_pack("{so so so}", "pack", rw_json_text(trace->pack), "outputs",
                                  outputs, "overflows", overflows));
}

static void give_up(rw_task *task) {
    const order *self = task->state;
    const rw_port *port = task->gateway->port;
    const char *why = self->obstacle ? self->obstacle : "its process gave no reason";
    if (!port->store_up)
        why = RW_REDIS_AWAY;
    else if (!rw_port_pick(port, RW_SERVICE_ROOM, 0))
        why = "no room process is running";
    rw_task_fail(task, port->store_up ? 504 : 503, port->store_up ? "timeout" : "unavailable",
                 "the room did not confirm within %" PRId64
                 " s (%s); the order may or may not take effect",
                 RW_TASK_PATIENCE_US / RW_SECOND, why);
}

static void refuse(rw_task *task, const RwClient__Error *error) {
    const order *self = task->state;
    if (error->code == CODE(NO_ROOM) || error->code == CODE(NO_GAME))
        rw_task_fail_no_room(task);
    else if (error->code == CODE(NO_SEAT))
        rw_task_fail(task, 404, "no_player", "player %" PRIu32 " has no seat in \"%s\"",
                     self->request.control->kick, task->room);
    else if (error->code == CODE(INVALID))
        rw_task_fail(task, 400, "invalid", "%s", error->message);
    else if (error->code == CODE(FORBIDDEN))
        rw_task_fail(task, 409, "key_reused", "%s", error->message);
    else if (error->code == CODE(QUARANTINED))
        rw_task_fail(task, 409, "quarantined",
                     "\"%s\" is in quarantine, so it can only be released or deleted", task->room);
    else
        rw_task_fail(task, 409, "refused", "the room refused: %s", error->message);
}

static rw_task_handler ask;

static void ask_later(rw_task *task) {
    order *self = task->state;
    int64_t then_us = task->gateway->port->now_us + self->pause_us;
    self->pause_us = RW_MIN(2 * self->pause_us, PAUSE_US_MAX);
    if (then_us < task->deadline_us)
        rw_task_wait(task, then_us, ask);
    else
        give_up(task);
}

static void on_answer(void *user, uint64_t tag, rw_peer from, rw_bytes payload) {
    rw_task *task = user;
    order *self = task->state;
    task->call = 0;
    const RwBus__RoomAnswer *answer =
        rw_wire_decode(&rw_bus__room_answer__descriptor, payload, &task->arena);
    const RwClient__Error *error = answer ? answer->error : NULL;
    if (!answer || answer->owner || (error && error->code == CODE(UNAVAILABLE))) {
        self->redirect = answer ? answer->owner : 0;
        self->obstacle = error ? error->message : "it is moving between processes";
        ask_later(task);
    } else if (error) {
        refuse(task, error);
    } else if (answer->reply) {
        report(task, answer);
    } else if (answer->trace) {
        report_trace(task, answer->trace);
    } else {
        rw_task_confirm(task);
    }
}

static const rw_call_type control_call = {
    .service = RW_SERVICE_ROOM,
    .answered = on_answer,
};

static void ask(rw_task *task) {
    order *self = task->state;
    const rw_port *port = task->gateway->port;
    task->call = rw_call_start(
        task->gateway->calls,
        &(rw_call_def){.type = &control_call,
                       .payload = &self->request.base,
                       .deadline_us = port->now_us + ANSWER_WAIT_US,
                       .affinity = rw_bytes_hash(rw_bytes_of_text(task->room)),
                       .peer = rw_port_member(port, self->redirect) ? self->redirect : 0,
                       .user = task});
    if (task->call)
        rw_task_wait(task, task->deadline_us, give_up);
    else
        ask_later(task);
}

/* Returns the request, for the caller to give a body. */
static RwBus__RoomRequest *begin(rw_task *task) {
    order *self = task->state = RW_ARENA_NEW(&task->arena, order, 1);
    *self = (order){RW_BUS__ROOM_REQUEST__INIT, .pause_us = PAUSE_US_MIN};
    self->request.room = task->room;
    self->request.request_id = task->id;
    return &self->request;
}

static void give_order(rw_task *task, RwBus__Control control) {
    RwBus__RoomRequest *request = begin(task);
    request->body_case = RW_BUS__ROOM_REQUEST__BODY_CONTROL;
    request->control = rw_arena_copy(&task->arena, &control, sizeof control);
    ask(task);
}

#define CONTROL(name, ...)                                                                         \
    ((RwBus__Control){PROTOBUF_C_MESSAGE_INIT(&rw_bus__control__descriptor),                       \
                      .order_case = RW_BUS__CONTROL__ORDER_##name, __VA_ARGS__})

void rw_admin_lock(rw_task *task) {
    give_order(task, CONTROL(LOCK, .lock = true));
}

void rw_admin_unlock(rw_task *task) {
    give_order(task, CONTROL(LOCK, .lock = false));
}

void rw_admin_kick(rw_task *task) {
    uint64_t player = 0;
    if (rw_task_number(task, "player", 1, UINT32_MAX, &player))
        give_order(task, CONTROL(KICK, .kick = (uint32_t)player));
}

void rw_admin_finish(rw_task *task) {
    give_order(task, CONTROL(FINISH, .finish = true));
}

static bool key_valid(const char *key) {
    for (const unsigned char *at = (const unsigned char *)key; *at; at++)
        if (*at < ' ' || *at > '~')
            return false;
    return *key && strlen(key) <= KEY_BYTES_MAX;
}

/* Writes the body again in one form, so that its spacing and order do not make it other content.
 * Returns NULL, or what is wrong with it. */
static const char *read_arguments(rw_bytes body, rw_arena *arena, const char **out) {
    if (body.length > ARGUMENTS_BYTES_MAX)
        return "the arguments must take at most 256 KiB";
    json_error_t error;
    json_t *json = body.length ? json_loadb((const char *)body.data, body.length,
                                            JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error)
                               : json_object();
    if (!json)
        return rw_arena_format(arena, "the arguments are not JSON: %s", error.text);
    char *text = json_is_object(json) ? json_dumps(json, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
    json_decref(json);
    if (!text)
        return "the arguments must be a JSON object";
    *out = rw_arena_format(arena, "%s", text);
    free(text);
    return NULL;
}

/* Returns NULL, or what is wrong with the task's request. */
static const char *read_command(rw_task *task, RwBus__RoomRequest *request) {
    request->body_case = RW_BUS__ROOM_REQUEST__BODY_COMMAND;
    request->command = rw_wire_new(&rw_bus__backend_command__descriptor, &task->arena);
    request->command->key = task->request->idempotency_key;
    request->command->command = rw_task_text(task, "command", "");
    if (!key_valid(request->command->key))
        return "send the header \"Idempotency-Key\", with 1 to 128 printable ASCII characters";
    if (!rw_name_valid(rw_wire_field(rw_bytes_of_text(strchr(task->room, '/') + 1))))
        return "a room's name " RW_NAME_RULE;
    const char *kind = rw_task_text(task, "kind", "");
    if (*kind) {
        request->create = rw_wire_new(&rw_store__room_spec__descriptor, &task->arena);
        request->create->kind = kind;
    }
    return read_arguments(task->request->body, &task->arena, &request->command->arguments);
}

void rw_admin_command(rw_task *task) {
    const char *problem = read_command(task, begin(task));
    if (problem)
        rw_task_fail(task, 400, "invalid", "%s", problem);
    else
        ask(task);
}

void rw_admin_watch_wiring(rw_task *task) {
    RwBus__RoomRequest *request = begin(task);
    request->body_case = RW_BUS__ROOM_REQUEST__BODY_WATCH;
    request->watch = rw_wire_new(&rw_bus__watch__descriptor, &task->arena);
    request->watch->prefab = rw_task_text(task, "prefab", "");
    ask(task);
}

void rw_admin_fire(rw_task *task) {
    if (!rw_task_read_body(task, (const char *[]){"node", "port", "value", NULL}))
        return;
    RwBus__RoomRequest *request = begin(task);
    request->body_case = RW_BUS__ROOM_REQUEST__BODY_FIRE;
    RwBus__Fire *fire = request->fire = rw_wire_new(&rw_bus__fire__descriptor, &task->arena);
    rw_value value = rw_json_read_signal(json_object_get(task->draft, "value"));
    fire->id = task->id;
    fire->prefab = rw_task_text(task, "prefab", "");
    fire->node = json_string_value(json_object_get(task->draft, "node"));
    fire->port = json_string_value(json_object_get(task->draft, "port"));
    fire->value = rw_value_to_wire(value, &task->arena);
    if (!fire->node || !fire->port)
        rw_task_fail(task, 400, "invalid", "the body must give `node` and `port` as text");
    else if (value.type == RW_TYPE_NONE)
        rw_task_fail(task, 400, "invalid",
                     "`value` must be a boolean, a number, a vec3, a color or an entity's id");
    else
        ask(task);
}
