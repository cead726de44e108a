#include "admin/inspect.h"

#include "admin/record.h"
#include "store/scripts.h"

#define PACK_POLL_US (2 * RW_MS)

typedef struct {
    rw_inspection room;
    bool needs_pack;
    rw_inspected *done;
} reading;

static void load_pack(rw_task *task) {
    const reading *self = task->state;
    const RwStore__Checkpoint *saved = self->room.checkpoint.saved;
    int64_t now_us = task->gateway->port->now_us;
    if (self->needs_pack && saved && strlen(saved->pack) == RW_PACK_HASH_BYTES - 1 &&
        now_us < task->deadline_us &&
        rw_packs_acquire(task->gateway->catalog.packs, saved->pack, &task->pack) == RW_PACK_PENDING)
        rw_task_wait(task, now_us + PACK_POLL_US, load_pack);
    else
        self->done(task, &self->room);
}

static void on_read(rw_task *task, const rw_reply *reply) {
    reading *self = task->state;
    const char *verdict = rw_reply_text(rw_reply_at(reply, 0));
    if (strcmp(verdict, "no_game") == 0) {
        rw_task_fail(task, 404, "no_game", "there is no game \"%.*s\"",
                     (int)strcspn(task->room, "/"), task->room);
    } else if (strcmp(verdict, "found") != 0) {
        rw_task_fail_no_room(task);
    } else {
        task->draft = rw_record_json(rw_reply_at(reply, 1), &task->arena);
        self->room.checkpoint = rw_checkpoint_read(reply, &task->arena);
        load_pack(task);
    }
}

void rw_inspect(rw_task *task, bool needs_pack, rw_inspected *done) {
    reading *self = task->state = RW_ARENA_NEW(&task->arena, reading, 1);
    *self = (reading){{.limit = RW_PAGE_ITEMS}, needs_pack, done};
    if (rw_task_number(task, "after", 0, UINT64_MAX, &self->room.after) &&
        rw_task_number(task, "limit", 1, RW_PAGE_ITEMS_MAX, &self->room.limit))
        rw_task_store(task, &rw_script_admin_rooms, (const char *[]){"one", task->room, NULL},
                      on_read);
}

bool rw_inspect_check(rw_task *task, const rw_checkpoint *checkpoint) {
    if (!checkpoint->problem)
        return true;
    rw_task_fail(task, 409, "damaged", "the checkpoint of \"%s\" is damaged: %s", task->room,
                 checkpoint->problem);
    return false;
}

bool rw_inspect_check_game(rw_task *task, const rw_reply *reply) {
    if (strcmp(rw_reply_text(rw_reply_at(reply, 0)), "found") == 0)
        return true;
    rw_task_fail(task, 404, "no_game", "there is no game \"%s\"", rw_task_text(task, "game", ""));
    return false;
}
