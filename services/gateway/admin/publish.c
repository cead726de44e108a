#include "admin/publish.h"

#include "base/assert.h"
#include "store/scripts.h"

#define PACK_POLL_US (2 * RW_MS)

enum {
    PIECE_BYTES = 512 << 10,
};

bool rw_task_acquire(rw_task *task, const char *hash, const rw_pack **pack,
                     rw_task_handler *again) {
    int64_t now_us = task->gateway->port->now_us;
    rw_pack_status status =
        *pack ? RW_PACK_READY : rw_packs_acquire(task->gateway->catalog.packs, hash, pack);
    if (status == RW_PACK_READY || status == RW_PACK_BROKEN)
        return true;
    if (status == RW_PACK_PENDING)
        rw_task_wait(task, now_us + PACK_POLL_US, again);
    else
        rw_task_fail(task, 503, "unavailable", RW_REDIS_AWAY);
    return false;
}

static void on_published(rw_task *task, const rw_reply *reply) {
    const rw_publishing *self = task->state;
    if (strcmp(rw_reply_text(rw_reply_at(reply, 0)), "published") == 0)
        rw_catalog_published(&task->gateway->catalog, reply, self->def.source);
    self->done(task, reply);
}

static void upload_from(rw_task *task, size_t offset);

static void on_uploaded(rw_task *task, const rw_reply *reply) {
    upload_from(task, (size_t)reply->integer);
}

static void upload_from(rw_task *task, size_t offset) {
    const rw_publishing *self = task->state;
    rw_bytes bundle = self->bundle;
    if (offset >= bundle.length) {
        size_t count = 0;
        const rw_bytes *arguments = rw_catalog_arguments(&self->def, &count, &task->arena);
        rw_task_store_bytes(task, &rw_script_pack_publish, arguments, count, on_published);
        return;
    }
    const rw_bytes arguments[] = {
        rw_bytes_of_text(self->def.pack->hash),
        rw_bytes_of_text(rw_arena_format(&task->arena, "%zu", bundle.length)),
        rw_bytes_of_text(rw_arena_format(&task->arena, "%zu", offset)),
        {bundle.data + offset, RW_MIN(bundle.length - offset, PIECE_BYTES)},
    };
    rw_task_store_bytes(task, &rw_script_pack_upload, arguments, RW_COUNT_OF(arguments),
                        on_uploaded);
}

void rw_task_publish(rw_task *task) {
    upload_from(task, 0);
}
