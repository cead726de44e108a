/* Reading rooms from Redis for a task. It wakes nothing. */
#pragma once
#include "admin/checkpoint.h"
#include "admin/task.h"

typedef struct {
    rw_checkpoint checkpoint;
    uint64_t after, limit; /* the task's parameters */
} rw_inspection;

/* The task's draft is the room's record, and with `needs_pack`, its pack is the checkpoint's if
 * that loads. */
typedef void rw_inspected(rw_task *task, const rw_inspection *room);

/* Reads the task's room, or fails the task. */
void rw_inspect(rw_task *task, bool needs_pack, rw_inspected *done);
/* False if it has failed the task, because the checkpoint is damaged. */
bool rw_inspect_check(rw_task *task, const rw_checkpoint *checkpoint);
/* False if it has failed the task, because admin_rooms.lua did not know its `game`. */
bool rw_inspect_check_game(rw_task *task, const rw_reply *reply);
