/* The routes that show rooms and their entities, and the two ways out of quarantine. */
#include "admin/handlers.h"

#include "admin/inspect.h"
#include "admin/outbox.h"
#include "admin/record.h"
#include "pack/json.h"
#include "store/scripts.h"

#include <inttypes.h>

enum {
    PAGE_ROOMS = 200,
    PAGE_ROOMS_MAX = 1000,
};

static void on_listed(rw_task *task, const rw_reply *reply) {
    if (!rw_inspect_check_game(task, reply))
        return;
    json_t *rooms = json_array();
    RW_EACH (record, *rw_reply_at(reply, 1))
        json_array_append_new(rooms, rw_record_json(record, &task->arena));
    const char *next = rw_reply_text(rw_reply_at(reply, 2));
    rw_task_reply(task,
                  json_pack("{so ss?}", "rooms", rooms, "next", strcmp(next, "0") ? next : NULL));
}

void rw_admin_list_rooms(rw_task *task) {
    uint64_t after = 0;
    uint64_t limit = PAGE_ROOMS;
    if (!rw_task_number(task, "after", 0, UINT64_MAX, &after) ||
        !rw_task_number(task, "limit", 1, PAGE_ROOMS_MAX, &limit))
        return;
    const char *game = rw_task_text(task, "game", "");
    const char *name = rw_task_text(task, "name", NULL);
    const char *const named[] = {"named", game, name, NULL};
    const char *const page[] = {"page", game, rw_arena_format(&task->arena, "%" PRIu64, after),
                                rw_arena_format(&task->arena, "%" PRIu64, limit), NULL};
    rw_task_store(task, &rw_script_admin_rooms, name ? named : page, on_listed);
}

static void show_room(rw_task *task, const rw_inspection *room) {
    const rw_checkpoint *checkpoint = &room->checkpoint;
    bool saved = checkpoint->saved != NULL;
    json_t *entities = json_array();
    json_t *jobs = json_array();
    uint64_t entities_next =
        saved ? rw_checkpoint_entities(checkpoint, task->pack, 0, room->limit, entities) : 0;
    uint64_t jobs_next = saved ? rw_checkpoint_jobs(checkpoint, 0, room->limit, jobs) : 0;
    rw_task_reply(task,
                  json_pack("{sO so so so so so so so so so}", "room", task->draft, "checkpoint",
                            saved ? rw_checkpoint_count_outbox(
                                        checkpoint, rw_checkpoint_summary(checkpoint, task->pack))
                                  : json_null(),
                            "checkpoint_error", rw_json_optional_text(checkpoint->problem),
                            "players", saved ? rw_checkpoint_players(checkpoint) : json_array(),
                            "pools", saved ? rw_checkpoint_pools(checkpoint) : json_array(),
                            "entities", entities, "entities_next", rw_json_id(entities_next),
                            "jobs", jobs, "jobs_next", rw_json_id(jobs_next), "outbox",
                            saved ? rw_checkpoint_outbox(checkpoint, room->limit) : json_array()));
}

void rw_admin_show_room(rw_task *task) {
    rw_inspect(task, true, show_room);
}

static void list_entities(rw_task *task, const rw_inspection *room) {
    if (!rw_inspect_check(task, &room->checkpoint))
        return;
    json_t *entities = json_array();
    uint64_t next = 0;
    if (room->checkpoint.saved)
        next = rw_checkpoint_entities(&room->checkpoint, task->pack, room->after, room->limit,
                                      entities);
    rw_task_reply(task, json_pack("{so so}", "entities", entities, "next", rw_json_id(next)));
}

void rw_admin_list_entities(rw_task *task) {
    rw_inspect(task, true, list_entities);
}

static void on_quarantine_ended(rw_task *task, const rw_reply *reply) {
    if (strcmp(rw_reply_text(reply), "done") == 0)
        rw_task_confirm(task);
    else if (strcmp(rw_reply_text(reply), "no_room") == 0)
        rw_task_fail_no_room(task);
    else
        rw_task_fail(task, 409, "not_quarantined",
                     "\"%s\" is not in quarantine; to end a working room, finish it", task->room);
}

void rw_admin_unquarantine(rw_task *task) {
    rw_task_store(task, &rw_script_admin_quarantine,
                  (const char *[]){task->room, "unquarantine", NULL}, on_quarantine_ended);
}

void rw_admin_delete(rw_task *task) {
    rw_task_store(task, &rw_script_admin_quarantine, (const char *[]){task->room, "delete", NULL},
                  on_quarantine_ended);
}
