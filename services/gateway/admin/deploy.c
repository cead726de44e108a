/* The routes that publish a game's versions and list them. See docs/updating.md. */
#include "admin/handlers.h"

#include "admin/json.h"
#include "base/assert.h"
#include "pack/compatibility.h"
#include "store/scripts.h"

#define PACK_POLL_US (2 * RW_MS)

enum {
    HASH_DIGITS_MIN = 4, /* of a shortened hash */
    PIECE_BYTES = 512 << 10,
};

/* A row of pack_versions.lua. */
enum {
    GAME,
    PACK,
    VERSION,
    SOURCE,
    FORCED,
    AT_MS,
    BYTES,
    ROOMS,
    CURRENT,
};

/* task->pack is the pack that it replaces. task->draft is the set of the kinds that have rooms. */
typedef struct {
    rw_publish_def publish;
    const char *game;
    const char *stored; /* the hash to roll back to */
    rw_pack *uploaded;
    json_t *losses;
} deployment;

static const char *text_at(const rw_reply *row, size_t index) {
    return rw_reply_text(rw_reply_at(row, index));
}

static void clean_up(rw_task *task) {
    deployment *self = task->state;
    if (self->stored)
        rw_packs_release(task->gateway->catalog.packs, &self->publish.pack);
    rw_pack_destroy(&self->uploaded);
    json_decref(self->losses);
}

static void on_published(rw_task *task, const rw_reply *reply) {
    const deployment *self = task->state;
    const rw_pack *pack = self->publish.pack;
    bool changed = strcmp(text_at(reply, 0), "published") == 0;
    if (!changed && strcmp(text_at(reply, 0), "unchanged") != 0) {
        rw_task_fail(task, 409, "conflict", "another version of %s was published meanwhile",
                     pack->name);
        return;
    }
    if (changed)
        rw_catalog_published(&task->gateway->catalog, reply, self->publish.source);
    const char *old = self->publish.replaces;
    rw_task_reply(task, json_pack("{ss ss sI ss? sb sO}", "game", pack->name, "pack", pack->hash,
                                  "version", (json_int_t)pack->version, "old_pack",
                                  strcmp(old, "none") != 0 ? old : NULL, "changed", changed,
                                  "losses", self->losses));
}

static void publish(rw_task *task) {
    deployment *self = task->state;
    size_t count = 0;
    const rw_bytes *arguments = rw_catalog_arguments(&self->publish, &count, &task->arena);
    rw_task_store_bytes(task, &rw_script_pack_publish, arguments, count, on_published);
}

static void upload_from(rw_task *task, size_t offset);

static void on_uploaded(rw_task *task, const rw_reply *reply) {
    upload_from(task, (size_t)reply->integer);
}

/* A rollback has nothing to upload. */
static void upload_from(rw_task *task, size_t offset) {
    const deployment *self = task->state;
    rw_bytes bundle = self->uploaded ? task->request->body : (rw_bytes){0};
    if (offset >= bundle.length) {
        publish(task);
        return;
    }
    const rw_bytes arguments[] = {
        rw_bytes_of_text(self->uploaded->hash),
        rw_bytes_of_text(rw_arena_format(&task->arena, "%zu", bundle.length)),
        rw_bytes_of_text(rw_arena_format(&task->arena, "%zu", offset)),
        {bundle.data + offset, RW_MIN(bundle.length - offset, PIECE_BYTES)},
    };
    rw_task_store_bytes(task, &rw_script_pack_upload, arguments, RW_COUNT_OF(arguments),
                        on_uploaded);
}

static void judge(rw_task *task) {
    deployment *self = task->state;
    rw_losses losses = {0};
    RW_EACH (kind, task->pack->kinds)
        if (json_object_get(task->draft, kind->name))
            rw_pack_losses(task->pack, self->publish.pack, kind->name, &losses, &task->arena);
    self->publish.losses = "";
    RW_EACH (loss, losses) {
        json_array_append_new(self->losses, rw_json_text(*loss));
        self->publish.losses = rw_arena_format(&task->arena, "%s\n%s", self->publish.losses, *loss);
    }
    RW_FREE(losses);
    if (!json_array_size(self->losses) || self->publish.force)
        upload_from(task, 0);
    else
        rw_task_fail_with(task, 409, "incompatible", "rooms could lose what they have stored",
                          json_incref(self->losses));
}

static void find_kinds(rw_task *task, const char *cursor);

static void on_kinds(rw_task *task, const rw_reply *reply) {
    RW_EACH (kind, *rw_reply_at(reply, 1))
        json_object_set_new(task->draft, rw_reply_text(kind), json_true());
    if (strcmp(text_at(reply, 0), "0") != 0)
        find_kinds(task, text_at(reply, 0));
    else
        judge(task);
}

static void find_kinds(rw_task *task, const char *cursor) {
    const deployment *self = task->state;
    rw_task_store(task, &rw_script_room_kinds, (const char *[]){self->game, cursor, NULL},
                  on_kinds);
}

/* False if the task now waits, or has failed. True leaves *pack NULL if that pack is broken. */
static bool acquire(rw_task *task, const char *hash, const rw_pack **pack, rw_task_handler *again) {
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

/* A current pack that does not load runs no room, so anything may replace it. */
static void load_packs(rw_task *task) {
    deployment *self = task->state;
    if (self->stored && !acquire(task, self->stored, &self->publish.pack, load_packs))
        return;
    if (!self->publish.pack) {
        rw_task_fail(task, 409, "broken", "the stored pack %s no longer loads", self->stored);
        return;
    }
    bool first = strcmp(self->publish.replaces, "none") == 0;
    if (!first && !acquire(task, self->publish.replaces, &task->pack, load_packs))
        return;
    if (task->pack)
        find_kinds(task, "0");
    else
        upload_from(task, 0);
}

/* False if it has failed the task. */
static bool choose_stored(rw_task *task, const rw_reply *versions) {
    deployment *self = task->state;
    const char *wanted = rw_task_text(task, "pack", NULL);
    size_t matches = 0;
    RW_EACH (row, *versions) {
        if (wanted ? strncmp(text_at(row, PACK), wanted, strlen(wanted)) == 0
                   : !matches && !rw_reply_at(row, CURRENT)->integer) {
            self->stored = rw_arena_format(&task->arena, "%s", text_at(row, PACK));
            matches++;
        }
    }
    if (!versions->count)
        rw_task_fail(task, 404, "no_game", "there is no game \"%s\"", self->game);
    else if (wanted && (matches > 1 || strlen(wanted) < HASH_DIGITS_MIN))
        rw_task_fail(task, 400, "invalid", "give more of the pack's hash than \"%s\"", wanted);
    else if (!matches && wanted)
        rw_task_fail(task, 404, "no_version", "the history of %s has no pack %s", self->game,
                     wanted);
    else if (!matches)
        rw_task_fail(task, 404, "no_version", "%s has no earlier version", self->game);
    else
        return true;
    return false;
}

static void on_history(rw_task *task, const rw_reply *versions) {
    deployment *self = task->state;
    const rw_reply *newest = rw_reply_at(versions, 0);
    self->publish.replaces = rw_arena_format(
        &task->arena, "%s", rw_reply_at(newest, CURRENT)->integer ? text_at(newest, PACK) : "none");
    if (self->uploaded || choose_stored(task, versions))
        load_packs(task);
}

/* NULL if it has failed the task. */
static deployment *begin(rw_task *task, const char *source) {
    uint64_t force = 0;
    if (!rw_task_number(task, "force", 0, 1, &force))
        return NULL;
    deployment *self = task->state = RW_ARENA_NEW(&task->arena, deployment, 1);
    *self = (deployment){{.source = source, .force = force}, .losses = json_array()};
    task->draft = json_object();
    task->clean_up = clean_up;
    return self;
}

static void read_history(rw_task *task, const char *game) {
    ((deployment *)task->state)->game = game;
    rw_task_store(task, &rw_script_pack_versions, (const char *[]){game, NULL}, on_history);
}

static void refuse_broken(rw_task *task, const rw_problems *problems) {
    json_t *lines = json_array();
    RW_EACH (problem, *problems)
        json_array_append_new(
            lines, rw_json_text(rw_arena_format(&task->arena, "%s:%u:%u: %s", problem->file,
                                                problem->line, problem->column, problem->message)));
    rw_task_fail_with(task, 400, "broken", "the pack does not load", lines);
}

void rw_admin_deploy(rw_task *task) {
    const char *source = rw_task_text(task, "source", "deploy");
    if (strcmp(source, "deploy") != 0 && strcmp(source, "watch") != 0) {
        rw_task_fail(task, 400, "invalid", "`source` must be deploy or watch");
        return;
    }
    deployment *self = begin(task, source);
    if (!self)
        return;
    rw_problems problems = {0};
    self->publish.pack = self->uploaded = rw_pack_load(task->request->body, "", &problems);
    if (self->uploaded)
        read_history(task, self->uploaded->name);
    else
        refuse_broken(task, &problems);
    rw_problems_free(&problems);
}

void rw_admin_roll_back(rw_task *task) {
    const char *game = rw_task_text(task, "game", "");
    if (!*game)
        rw_task_fail(task, 400, "invalid", "`game` must name a game");
    else if (begin(task, "rollback"))
        read_history(task, game);
}

static json_t *version_json(const rw_reply *row) {
    return json_pack("{ss ss sI ss sb sI sI sI sb}", "game", text_at(row, GAME), "pack",
                     text_at(row, PACK), "version", strtoll(text_at(row, VERSION), NULL, 10),
                     "source", text_at(row, SOURCE), "forced",
                     rw_reply_at(row, FORCED)->integer != 0, "published_utc_ms",
                     (json_int_t)rw_reply_at(row, AT_MS)->integer, "bytes",
                     (json_int_t)rw_reply_at(row, BYTES)->integer, "rooms",
                     (json_int_t)rw_reply_at(row, ROOMS)->integer, "current",
                     rw_reply_at(row, CURRENT)->integer != 0);
}

static void on_listed(rw_task *task, const rw_reply *reply) {
    const char *game = rw_task_text(task, "game", "");
    if (*game && !reply->count) {
        rw_task_fail(task, 404, "no_game", "there is no game \"%s\"", game);
        return;
    }
    json_t *versions = json_array();
    RW_EACH (row, *reply)
        json_array_append_new(versions, version_json(row));
    rw_task_reply(task, json_pack("{so}", "versions", versions));
}

void rw_admin_list_versions(rw_task *task) {
    rw_task_store(task, &rw_script_pack_versions,
                  (const char *[]){rw_task_text(task, "game", ""), NULL}, on_listed);
}
