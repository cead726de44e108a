/* What the routes that publish a version share: reading packs, and storing one. */
#pragma once
#include "admin/task.h"

/* The first member of the task's state. */
typedef struct {
    rw_publish_def def;
    rw_bytes bundle;      /* to upload first; empty if Redis has it */
    rw_task_stored *done; /* is given the reply of pack_publish.lua */
} rw_publishing;

/* False if the task now waits to call `again`, or has failed. True leaves *pack NULL if that pack
 * is broken. */
bool rw_task_acquire(rw_task *task, const char *hash, const rw_pack **pack, rw_task_handler *again);
void rw_task_publish(rw_task *task);
