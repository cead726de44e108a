/* The routes that read the clock and advance the test clock. */
#include "admin/handlers.h"

#include "base/log.h"
#include "store/scripts.h"

#include <inttypes.h>

#define ADVANCE_MS_MAX (UINT64_C(3650) * 86400000)

static void show(rw_task *task, const rw_reply *reply) {
    rw_task_reply(task,
                  json_pack("{sI sI sb}", "utc_ms", (json_int_t)rw_reply_at(reply, 0)->integer,
                            "skipped_ms", (json_int_t)rw_reply_at(reply, 1)->integer, "test_clock",
                            task->gateway->settings->admin.test_clock));
}

void rw_admin_show_clock(rw_task *task) {
    rw_task_store(task, &rw_script_admin_clock, (const char *[]){"0", NULL}, show);
}

/* A member that misses this sees the new time at its next renewal. */
static void announce(rw_port *port) {
    RwBus__Announce body = RW_BUS__ANNOUNCE__INIT;
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_ANNOUNCE;
    message.announce = &body;
    for (size_t i = 0; i < port->member_count; i++)
        if (port->members[i].id != port->self)
            port->send(port, port->members[i].id, RW_LANE_FLUSH, &message);
}

static void on_advanced(rw_task *task, const rw_reply *reply) {
    if (reply->kind != RW_REPLY_ARRAY) {
        rw_task_fail(task, 409, "refused", "the test clock can skip at most 36500 days in all");
        return;
    }
    RW_LOG_WARN("test_clock_advanced", RW_INT("skipped_ms", rw_reply_at(reply, 1)->integer));
    announce(task->gateway->port);
    show(task, reply);
}

void rw_admin_advance_clock(rw_task *task) {
    uint64_t by_ms = 0;
    if (!task->gateway->settings->admin.test_clock)
        rw_task_fail(task, 403, "test_clock_off",
                     "the test clock is off; turn it on with `roomwire up --test-clock`, or with "
                     "ROOMWIRE_TEST_CLOCK=1 for the gateway or for `docker compose up`");
    else if (rw_task_number(task, "by_ms", 1, ADVANCE_MS_MAX, &by_ms))
        rw_task_store(task, &rw_script_admin_clock,
                      (const char *[]){rw_arena_format(&task->arena, "%" PRIu64, by_ms), NULL},
                      on_advanced);
}
