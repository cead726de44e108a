/* The route that lists jobs. Those of all rooms are read a batch of rooms at a time, and one
 * checkpoint in each turn of the loop, so that players' traffic passes in between. */
#include "admin/handlers.h"

#include "admin/inspect.h"
#include "admin/record.h"
#include "pack/json.h"
#include "store/scripts.h"

#include <inttypes.h>

#define BATCH_ROOMS "100"

enum {
    PAGE_READ_BYTES_MAX = 16 << 20 /* of checkpoints; the page ends there */
};

/* The parts of a page's `next`. */
enum {
    BATCH_START, /* Redis's cursors before and after the batch */
    BATCH_END,
    ROOM_HASH, /* the room to go on with: those of a batch are taken in the order of their hashes */
    JOB_AFTER,
    PLACE_PARTS,
};

typedef struct {
    uint64_t hash;
    const char *id;
} batch_room;

typedef struct {
    uint64_t place[PLACE_PARTS];
    uint64_t limit;
    batch_room *room, *rooms_end; /* those still to read */
    size_t read_bytes;
} sweep;

static json_t *new_page(void) {
    return json_pack("{s[] s[] sn}", "jobs", "damaged", "next");
}

static void list_one_room(rw_task *task, const rw_inspection *room) {
    if (!rw_inspect_check(task, &room->checkpoint))
        return;
    json_t *page = new_page();
    if (room->checkpoint.saved) {
        uint64_t next = rw_checkpoint_jobs(&room->checkpoint, room->after, room->limit,
                                           json_object_get(page, "jobs"));
        json_object_set_new(page, "next", rw_json_id(next));
    }
    rw_task_reply(task, page);
}

static void end_page(rw_task *task) {
    const sweep *self = task->state;
    const uint64_t *place = self->place;
    if (self->room < self->rooms_end)
        json_object_set_new(task->draft, "next",
                            json_sprintf("%" PRIu64 ".%" PRIu64 ".%" PRIu64 ".%" PRIu64,
                                         place[BATCH_START], place[BATCH_END], self->room->hash,
                                         place[JOB_AFTER]));
    else if (place[BATCH_END])
        json_object_set_new(task->draft, "next",
                            json_sprintf("%" PRIu64 ".0.0.0", place[BATCH_END]));
    rw_task_reply(task, json_incref(task->draft));
}

static rw_task_stored on_room;

static void read_next_room(rw_task *task) {
    const sweep *self = task->state;
    if (self->room == self->rooms_end || self->read_bytes >= PAGE_READ_BYTES_MAX ||
        json_array_size(json_object_get(task->draft, "jobs")) == self->limit)
        end_page(task);
    else
        rw_task_store(task, &rw_script_admin_rooms, (const char *[]){"one", self->room->id, NULL},
                      on_room);
}

/* A room that has ended since the scan reads as one with no checkpoint. */
static void on_room(rw_task *task, const rw_reply *reply) {
    sweep *self = task->state;
    rw_arena arena = {0};
    rw_checkpoint checkpoint = rw_checkpoint_read(reply, &arena);
    self->read_bytes += rw_reply_at(reply, 2)->text.length;
    if (checkpoint.problem)
        json_array_append_new(json_object_get(task->draft, "damaged"),
                              rw_json_text(self->room->id));
    uint64_t *after = &self->place[JOB_AFTER];
    *after = checkpoint.saved ? rw_checkpoint_jobs(&checkpoint, *after, self->limit,
                                                   json_object_get(task->draft, "jobs"))
                              : 0;
    rw_arena_free(&arena);
    if (!*after)
        self->room++;
    read_next_room(task);
}

static int by_hash(const void *a, const void *b) {
    uint64_t left = ((const batch_room *)a)->hash;
    uint64_t right = ((const batch_room *)b)->hash;
    return (left > right) - (left < right);
}

static void on_batch(rw_task *task, const rw_reply *reply) {
    if (!rw_inspect_check_game(task, reply))
        return;
    sweep *self = task->state;
    uint64_t *place = self->place;
    const rw_reply *records = rw_reply_at(reply, 1);
    uint64_t end = strtoull(rw_reply_text(rw_reply_at(reply, 2)), NULL, 10);
    /* The batch is not the one that the last page began. Starting it again repeats jobs, where
     * going on might miss some. */
    if (end != place[BATCH_END])
        place[ROOM_HASH] = place[JOB_AFTER] = 0;
    place[BATCH_END] = end;

    self->room = self->rooms_end = RW_ARENA_NEW(&task->arena, batch_room, records->count);
    RW_EACH (record, *records) {
        const char *id = rw_arena_format(&task->arena, "%s", rw_record_id(record));
        uint64_t hash = rw_bytes_hash(rw_bytes_of_text(id));
        if (hash >= place[ROOM_HASH])
            *self->rooms_end++ = (batch_room){hash, id};
    }
    qsort(self->room, (size_t)(self->rooms_end - self->room), sizeof(batch_room), by_hash);
    if (self->room < self->rooms_end && self->room->hash != place[ROOM_HASH])
        place[JOB_AFTER] = 0;
    task->draft = new_page();
    read_next_room(task);
}

static bool read_place(const char *text, uint64_t place[PLACE_PARTS]) {
    for (size_t i = 0; i < PLACE_PARTS; i++) {
        size_t digits = strspn(text, "0123456789");
        if (!digits || text[digits] != (i + 1 < PLACE_PARTS ? '.' : '\0'))
            return false;
        place[i] = strtoull(text, NULL, 10);
        text += digits + 1;
    }
    return true;
}

static void list_all_rooms(rw_task *task) {
    sweep *self = task->state = RW_ARENA_NEW(&task->arena, sweep, 1);
    self->limit = RW_PAGE_ITEMS;
    if (!rw_task_number(task, "limit", 1, RW_PAGE_ITEMS_MAX, &self->limit))
        return;
    if (!read_place(rw_task_text(task, "after", "0.0.0.0"), self->place)) {
        rw_task_fail(task, 400, "invalid", "`after` must be the `next` of a page");
        return;
    }
    const char *cursor = rw_arena_format(&task->arena, "%" PRIu64, self->place[BATCH_START]);
    rw_task_store(
        task, &rw_script_admin_rooms,
        (const char *[]){"page", rw_task_text(task, "game", ""), cursor, BATCH_ROOMS, NULL},
        on_batch);
}

void rw_admin_list_jobs(rw_task *task) {
    if (!task->room)
        list_all_rooms(task);
    else if (rw_task_text(task, "game", NULL))
        rw_task_fail(task, 400, "invalid", "give `room` or `game`, and not both");
    else
        rw_inspect(task, false, list_one_room);
}
