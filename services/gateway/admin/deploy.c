/* The routes that publish a game's versions and list them. See docs/updating.md. */
#include "admin/handlers.h"

#include "admin/publish.h"
#include "base/assert.h"
#include "base/text.h"
#include "pack/compatibility.h"
#include "pack/json.h"
#include "store/scripts.h"
#include "wiring/files.h"

enum {
    HASH_DIGITS_MIN = 4, /* of a shortened hash */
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
    rw_publishing publishing;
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
        rw_packs_release(task->gateway->catalog.packs, &self->publishing.def.pack);
    rw_pack_destroy(&self->uploaded);
    json_decref(self->losses);
}

static json_t *edits_in(const rw_reply *reply) {
    json_t *names = json_array();
    for (size_t i = RW_PUBLISH_FIRST_EDIT; i < reply->count; i++)
        json_array_append_new(names, rw_json_bytes(reply->items[i].text));
    return names;
}

static void on_published(rw_task *task, const rw_reply *reply) {
    const deployment *self = task->state;
    const rw_pack *pack = self->publishing.def.pack;
    const char *old = self->publishing.def.replaces;
    bool changed = strcmp(text_at(reply, 0), "published") == 0;
    if (strcmp(text_at(reply, 0), "edited") == 0)
        rw_task_fail_with(task, 409, "edited",
                          "the pack lacks what was applied to these graphs in the wiring editor",
                          "details", edits_in(reply));
    else if (!changed && strcmp(text_at(reply, 0), "unchanged") != 0)
        rw_task_fail(task, 409, "conflict", "another version of %s was published meanwhile",
                     pack->name);
    else
        rw_task_reply(task, json_pack("{ss ss sI ss? sb sO so}", "game", pack->name, "pack",
                                      pack->hash, "version", (json_int_t)pack->version, "old_pack",
                                      strcmp(old, "none") != 0 ? old : NULL, "changed", changed,
                                      "losses", self->losses, "discarded_edits", edits_in(reply)));
}

static void judge(rw_task *task) {
    deployment *self = task->state;
    rw_losses losses = {0};
    RW_EACH (kind, task->pack->kinds)
        if (json_object_get(task->draft, kind->name))
            rw_pack_losses(task->pack, self->publishing.def.pack, kind->name, &losses,
                           &task->arena);
    self->publishing.def.losses = "";
    RW_EACH (loss, losses) {
        json_array_append_new(self->losses, rw_json_text(*loss));
        self->publishing.def.losses =
            rw_arena_format(&task->arena, "%s\n%s", self->publishing.def.losses, *loss);
    }
    RW_FREE(losses);
    if (!json_array_size(self->losses) || self->publishing.def.force)
        rw_task_publish(task);
    else
        rw_task_fail_with(task, 409, "incompatible", "rooms could lose what they have stored",
                          "details", json_incref(self->losses));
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

/* A current pack that does not load runs no room, so anything may replace it. */
static void load_packs(rw_task *task) {
    deployment *self = task->state;
    if (self->stored &&
        !rw_task_acquire(task, self->stored, &self->publishing.def.pack, load_packs))
        return;
    if (!self->publishing.def.pack) {
        rw_task_fail(task, 409, "damaged", "the stored pack %s no longer loads", self->stored);
        return;
    }
    bool first = strcmp(self->publishing.def.replaces, "none") == 0;
    if (!first && !rw_task_acquire(task, self->publishing.def.replaces, &task->pack, load_packs))
        return;
    if (task->pack)
        find_kinds(task, "0");
    else
        rw_task_publish(task);
}

/* False if it has failed the task. */
static bool choose_stored(rw_task *task, const rw_reply *versions) {
    deployment *self = task->state;
    const char *wanted = rw_task_text(task, "pack", NULL);
    size_t matches = 0;
    RW_EACH (row, *versions) {
        if (wanted ? rw_text_starts(text_at(row, PACK), wanted)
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
    self->publishing.def.replaces = rw_arena_format(
        &task->arena, "%s", rw_reply_at(newest, CURRENT)->integer ? text_at(newest, PACK) : "none");
    if (self->uploaded || choose_stored(task, versions))
        load_packs(task);
}

/* NULL if it has failed the task. */
static deployment *begin(rw_task *task, const char *source) {
    uint64_t force = 0, discard = 0;
    if (!rw_task_number(task, "force", 0, 1, &force) ||
        !rw_task_number(task, "discard_edits", 0, 1, &discard))
        return NULL;
    deployment *self = task->state = RW_ARENA_NEW(&task->arena, deployment, 1);
    *self = (deployment){
        {{.source = source, .force = force, .discard_edits = discard}, .done = on_published},
        .losses = json_array()};
    task->draft = json_object();
    task->clean_up = clean_up;
    return self;
}

static void read_history(rw_task *task, const char *game) {
    ((deployment *)task->state)->game = game;
    rw_task_store(task, &rw_script_pack_versions, (const char *[]){game, NULL}, on_history);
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
    self->publishing.def.pack = self->uploaded = rw_pack_load(task->request->body, "", &problems);
    if (self->uploaded) {
        self->publishing.bundle = task->request->body;
        self->publishing.def.graphs = rw_catalog_revisions(task->request->body, &task->arena);
        read_history(task, self->uploaded->name);
    } else {
        rw_task_fail_with(task, 422, "broken", "the pack does not load", "problems",
                          rw_problems_json(&problems));
    }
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
