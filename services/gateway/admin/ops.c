#include "admin/ops.h"

#include "admin/handlers.h"
#include "base/assert.h"
#include "ops/record.h"

enum {
    TAIL_DEFAULT = 200,
    SLICE_BYTES = 128 << 10, /* of a saved log in one turn, so that players are not kept waiting */
    SLICE_PAUSE_US = 1000,
};

void rw_ops_line(rw_gateway *gateway, rw_bytes line) {
    rw_digest_line(gateway->admin.digest, line);
}

void rw_ops_metrics(rw_gateway *gateway, rw_http_request *request) {
    if (!rw_admin_admit(gateway, request))
        return;
    rw_buffer page = {0};
    rw_digest_metrics(gateway->admin.digest, &page);
    request->respond(request, 200, "text/plain; version=0.0.4; charset=utf-8",
                     rw_buffer_bytes(&page));
    rw_buffer_free(&page);
}

void rw_admin_show_ops(rw_task *task) {
    rw_task_reply(task, rw_digest_report(task->gateway->admin.digest));
}

void rw_admin_show_tail(rw_task *task) {
    rw_tail_query query = {.limit = TAIL_DEFAULT,
                           .service = rw_task_text(task, "service", NULL),
                           .text = rw_task_text(task, "q", NULL)};
    if (!rw_record_level(rw_task_text(task, "level", "debug"), &query.level))
        rw_task_fail(task, 400, "invalid", "`level` must be debug, info, warn or error");
    else if (rw_task_number(task, "after", 0, INT64_MAX, &query.after) &&
             rw_task_number(task, "limit", 1, RW_DIGEST_TAIL_LINES_MAX, &query.limit))
        rw_task_reply(task, rw_digest_tail(task->gateway->admin.digest, &query));
}

typedef struct {
    rw_digest *digest;
    rw_bytes rest;
} reading;

static void end_reading(rw_task *task) {
    rw_digest_destroy(&((reading *)task->state)->digest);
}

static void read_slice(rw_task *task) {
    reading *self = task->state;
    size_t length = RW_MIN(self->rest.length, (size_t)SLICE_BYTES);
    rw_digest_feed(self->digest, (rw_bytes){self->rest.data, length});
    if (length) {
        self->rest = (rw_bytes){self->rest.data + length, self->rest.length - length};
        rw_task_wait(task, task->gateway->port->now_us + SLICE_PAUSE_US, read_slice);
    } else if (!rw_digest_records(self->digest)) {
        rw_task_fail(task, 422, "no_records", "this file holds no Roomwire log records");
    } else {
        json_t *report = rw_digest_report(self->digest);
        const rw_tail_query all = {.limit = RW_DIGEST_TAIL_LINES_MAX};
        json_object_set_new(report, "tail", rw_digest_tail(self->digest, &all));
        rw_task_reply(task, report);
    }
}

void rw_admin_read_log(rw_task *task) {
    reading *self = RW_ARENA_NEW(&task->arena, reading, 1);
    *self = (reading){rw_digest_create(), task->request->body};
    task->state = self;
    task->clean_up = end_reading;
    read_slice(task);
}
