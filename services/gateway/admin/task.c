#include "admin/task.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"
#include "pack/json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum {
    MESSAGE_BYTES_MAX = 1024, /* a longer one is cut */
};

rw_task *rw_task_create(rw_gateway *gateway, rw_http_request *request, const char *order) {
    rw_task *task = RW_NEW(rw_task);
    *task = (rw_task){.gateway = gateway,
                      .request = request,
                      .id = rw_gateway_new_id(gateway),
                      .order = order,
                      .deadline_us = gateway->port->now_us + RW_TASK_PATIENCE_US};
    rw_map_put(&gateway->admin.tasks, task->id, task);
    return task;
}

const char *rw_task_text(const rw_task *task, const char *name, const char *fallback) {
    RW_EACH (parameter, task->request->query)
        if (strcmp(parameter->name, name) == 0)
            return parameter->value;
    return fallback;
}

bool rw_task_number(rw_task *task, const char *name, uint64_t min, uint64_t max, uint64_t *value) {
    const char *text = rw_task_text(task, name, NULL);
    if (!text)
        return true;
    errno = 0;
    *value = strtoull(text, NULL, 10);
    if (*text && !text[strspn(text, "0123456789")] && !errno && *value >= min && *value <= max)
        return true;
    rw_task_fail(task, 400, "invalid", "`%s` must be a whole number from %" PRIu64 " to %" PRIu64,
                 name, min, max);
    return false;
}

bool rw_task_read_body(rw_task *task, const char *const *keys) {
    rw_bytes body = task->request->body;
    json_error_t error;
    task->draft = json_loadb(body.length ? (const char *)body.data : "", body.length,
                             JSON_REJECT_DUPLICATES, &error);
    if (!json_is_object(task->draft)) {
        rw_task_fail(task, 400, "invalid", "the body must be a JSON object%s%s",
                     task->draft ? "" : ": ", task->draft ? "" : error.text);
        return false;
    }
    const char *key;
    json_t *value;
    json_object_foreach (task->draft, key, value) {
        const char *const *known = keys;
        while (*known && strcmp(*known, key) != 0)
            known++;
        if (!*known) {
            rw_task_fail(task, 400, "invalid", "the body may not have a member `%s`", key);
            return false;
        }
    }
    return true;
}

static void on_stored(void *user, const rw_reply *reply) {
    rw_task *task = user;
    if (reply->kind == RW_REPLY_FAILED)
        rw_task_fail(task, 503, "unavailable", "Redis failed (%s)%s", rw_reply_text(reply),
                     task->order ? "; the order may or may not have taken effect" : "");
    else
        task->stored(task, reply);
}

void rw_task_store(rw_task *task, const rw_script *script, const char *const *arguments,
                   rw_task_stored *stored) {
    size_t count = 0;
    while (arguments[count])
        count++;
    rw_bytes *bytes = RW_ARENA_NEW(&task->arena, rw_bytes, count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = rw_bytes_of_text(arguments[i]);
    rw_task_store_bytes(task, script, bytes, count, stored);
}

void rw_task_store_bytes(rw_task *task, const rw_script *script, const rw_bytes *arguments,
                         size_t count, rw_task_stored *stored) {
    task->stored = stored;
    task->gateway->port->store(task->gateway->port, script, arguments, count, on_stored, task);
}

void rw_task_wait(rw_task *task, int64_t until_us, rw_task_handler *resume) {
    task->resume = resume;
    task->resume_us = until_us;
}

static void respond(rw_http_request *request, unsigned status, json_t *body) {
    char *text = json_dumps(body, JSON_COMPACT);
    RW_ASSERT(text != NULL);
    json_decref(body);
    rw_bytes line = rw_bytes_of_text(text);
    text[line.length++] = '\n';
    request->respond(request, status, "application/json", line);
    free(text);
}

void rw_admin_refuse(rw_http_request *request, unsigned status, const char *code,
                     const char *message) {
    respond(request, status,
            json_pack("{s{ss so}}", "error", "code", code, "message", rw_json_text(message)));
}

static rw_http_request *end(rw_task *task, unsigned status) {
    rw_gateway *gateway = task->gateway;
    rw_http_request *request = task->request;
    if (task->order)
        RW_LOG_INFO("admin_order", RW_TEXT("order", task->order), RW_INT("status", status),
                    RW_ID("request_id", task->id),
                    task->room ? RW_TEXT("room", task->room) : (rw_field){0});
    rw_map_remove(&gateway->admin.tasks, task->id);
    rw_call_cancel(gateway->calls, &task->call);
    if (task->clean_up)
        task->clean_up(task);
    if (task->pack)
        rw_packs_release(gateway->catalog.packs, &task->pack);
    json_decref(task->draft);
    rw_arena_free(&task->arena);
    free(task);
    return request;
}

void rw_task_reply(rw_task *task, json_t *body) {
    respond(end(task, 200), 200, body);
}

void rw_task_confirm(rw_task *task) {
    rw_task_reply(task,
                  json_pack("{so ss}", "room", rw_json_text(task->room), "order", task->order));
}

void rw_task_reply_bytes(rw_task *task, rw_bytes body) {
    rw_http_request *request = end(task, 200);
    request->respond(request, 200, "application/octet-stream", body);
}

void rw_task_fail(rw_task *task, unsigned status, const char *code, const char *format, ...) {
    char message[MESSAGE_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    rw_admin_refuse(end(task, status), status, code, message);
}

void rw_task_fail_with(rw_task *task, unsigned status, const char *code, const char *message,
                       const char *key, json_t *value) {
    json_t *body =
        json_pack("{s{ss ss so}}", "error", "code", code, "message", message, key, value);
    respond(end(task, status), status, body);
}

void rw_task_fail_no_room(rw_task *task) {
    rw_task_fail(task, 404, "no_room", "there is no room \"%s\"", task->room);
}
