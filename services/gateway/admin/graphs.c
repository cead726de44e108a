/* The routes that read, check and save graphs. Each starts from the version that Redis names now,
 * and not from this gateway's last look, so that a save is seen at once through any gateway. */
#include "admin/handlers.h"

#include "admin/publish.h"
#include "graph/catalogue.h"
#include "pack/json.h"
#include "pack/revisions.h"
#include "store/scripts.h"
#include "wiring/document.h"
#include "wiring/files.h"
#include "wiring/overview.h"

#include <utf8proc.h>

/* task->pack is the current pack, and task->draft the request's body. */
typedef struct {
    rw_publishing publishing;
    rw_task_handler *then; /* once the pack is there */
    const char *game, *name;
    json_t *edits; /* by name: the revisions that each follows */
    const char *yaml;
    rw_buffer bundle;
    rw_pack *edited;
} editing;

static void forget_version(rw_task *task) {
    editing *self = task->state;
    if (task->pack)
        rw_packs_release(task->gateway->catalog.packs, &task->pack);
    json_decref(self->edits);
    self->edits = NULL;
    rw_buffer_free(&self->bundle);
    rw_pack_destroy(&self->edited);
}

static void load_pack(rw_task *task) {
    editing *self = task->state;
    if (!rw_task_acquire(task, self->publishing.def.replaces, &task->pack, load_pack))
        return;
    if (task->pack)
        self->then(task);
    else
        rw_task_fail(task, 409, "damaged", "the current pack of %s no longer loads", self->game);
}

static void on_version(rw_task *task, const rw_reply *reply) {
    editing *self = task->state;
    const char *hash = rw_reply_text(rw_reply_at(reply, 0));
    if (!*hash) {
        rw_task_fail(task, 404, "no_game", "there is no game \"%s\"", self->game);
        return;
    }
    self->publishing.def.replaces = rw_arena_format(&task->arena, "%s", hash);
    self->edits = json_object();
    for (size_t i = 1; i < reply->count; i++) {
        json_t *older = json_array();
        RW_EACH (revision, *rw_reply_at(&reply->items[i], 1))
            json_array_append_new(older, rw_json_bytes(revision->text));
        rw_json_put(self->edits, rw_reply_at(&reply->items[i], 0)->text, older);
    }
    load_pack(task);
}

static void read_version(rw_task *task) {
    const editing *self = task->state;
    rw_task_store(task, &rw_script_pack_edits, (const char *[]){self->game, NULL}, on_version);
}

static void begin(rw_task *task, rw_task_handler *then) {
    editing *self = task->state = RW_ARENA_NEW(&task->arena, editing, 1);
    /* A pack's paths are composed, and the parameter is known to be UTF-8. */
    char *name = (char *)utf8proc_NFC((const uint8_t *)rw_task_text(task, "name", ""));
    *self = (editing){.then = then,
                      .game = rw_task_text(task, "game", ""),
                      .name = rw_arena_format(&task->arena, "%s", name)};
    free(name);
    task->clean_up = forget_version;
    read_version(task);
}

static const char *revision_of(rw_task *task, const char *yaml) {
    return yaml ? rw_revision_of(rw_bytes_of_text(yaml), &task->arena) : "none";
}

static json_t *graph_json(rw_task *task, const char *yaml) {
    return json_pack("{ss so so?}", "revision", revision_of(task, yaml), "yaml", rw_json_text(yaml),
                     "document", rw_document_read(yaml));
}

void rw_admin_list_nodes(rw_task *task) {
    rw_task_reply(task, rw_catalogue());
}

static void list_graphs(rw_task *task) {
    rw_task_reply(task, rw_overview(task->pack, ((editing *)task->state)->edits));
}

void rw_admin_list_graphs(rw_task *task) {
    begin(task, list_graphs);
}

static void show_graph(rw_task *task) {
    const editing *self = task->state;
    const char *yaml = rw_graph_text(task->pack, self->name, &task->arena);
    if (yaml)
        rw_task_reply(task, graph_json(task, yaml));
    else
        rw_task_fail(task, 404, "no_graph", "%s has no graph \"%s\"", self->game, self->name);
}

void rw_admin_show_graph(rw_task *task) {
    begin(task, show_graph);
}

static void list_edits(rw_task *task) {
    json_t *edits = json_array(), *older;
    const char *name;
    json_object_foreach (((editing *)task->state)->edits, name, older) {
        const char *yaml = rw_graph_text(task->pack, name, &task->arena);
        if (yaml)
            json_array_append_new(edits, json_pack("{ss ss so sO}", "name", name, "revision",
                                                   revision_of(task, yaml), "yaml",
                                                   rw_json_text(yaml), "older", older));
    }
    rw_task_reply(task, json_pack("{so}", "edits", edits));
}

void rw_admin_list_edits(rw_task *task) {
    begin(task, list_edits);
}

static void on_pulled(rw_task *task, const rw_reply *reply) {
    rw_task_reply(task, json_pack("{sb}", "pulled", reply->integer != 0));
}

void rw_admin_note_pulled(rw_task *task) {
    rw_task_store(task, &rw_script_pack_pulled,
                  (const char *[]){rw_task_text(task, "game", ""), rw_task_text(task, "name", ""),
                                   rw_task_text(task, "revision", ""), NULL},
                  on_pulled);
}

/* Sets `yaml` from the body. False if it has failed the task. */
static bool write_yaml(rw_task *task, const char *stored) {
    editing *self = task->state;
    const json_t *document = json_object_get(task->draft, "document");
    const json_t *yaml = json_object_get(task->draft, "yaml");
    size_t length = strlen(self->name);
    const char *fault = NULL;
    self->yaml = json_string_value(yaml);
    if (!stored &&
        (!length || length > RW_NAME_BYTES_MAX || rw_yaml_name_length(self->name) != length))
        fault = "a graph's name must be 1 to 128 bytes of letters, digits, \"_\" and \"-\"";
    else if (yaml && !self->yaml && !json_is_null(yaml))
        fault = "`yaml` must be text";
    else if (document && !json_is_null(document))
        self->yaml = rw_document_write(document, self->yaml ? self->yaml : (stored ? stored : ""),
                                       &task->arena, &fault);
    else if (!self->yaml)
        fault = "the body must give `document` or `yaml`";
    if (fault)
        rw_task_fail(task, 400, "invalid", "%s", fault);
    return !fault;
}

/* Sets `bundle`, and `edited` unless there are problems, which it returns. */
static json_t *load_edited(rw_task *task, bool whole) {
    editing *self = task->state;
    rw_problems problems = {0};
    rw_bundle_with_graph(task->pack, self->name, self->yaml, whole, &self->bundle, &task->arena);
    self->edited = rw_pack_load(rw_buffer_bytes(&self->bundle), "", &problems);
    json_t *list = rw_graph_problems_json(&problems, self->name, self->yaml, &task->arena);
    rw_problems_free(&problems);
    return list;
}

static void check_graph(rw_task *task) {
    const editing *self = task->state;
    if (write_yaml(task, rw_graph_text(task->pack, self->name, &task->arena)))
        rw_task_reply(task, json_pack("{so so? so}", "yaml", rw_json_text(self->yaml), "document",
                                      rw_document_read(self->yaml), "problems",
                                      load_edited(task, false)));
}

void rw_admin_check_graph(rw_task *task) {
    if (rw_task_read_body(task, (const char *[]){"document", "yaml", NULL}))
        begin(task, check_graph);
}

static void confirm_saved(rw_task *task, const char *yaml, const char *pack, bool changed) {
    json_t *answer = graph_json(task, yaml);
    json_object_update_new(answer, json_pack("{ss sb}", "pack", pack, "changed", changed));
    rw_task_reply(task, answer);
}

/* If another version came between, the edit is made again on that one. */
static void on_saved(rw_task *task, const rw_reply *reply) {
    const editing *self = task->state;
    const char *verdict = rw_reply_text(rw_reply_at(reply, 0));
    if (strcmp(verdict, "published") == 0 || strcmp(verdict, "unchanged") == 0) {
        confirm_saved(task, self->yaml, self->edited->hash, strcmp(verdict, "published") == 0);
    } else if (task->gateway->port->now_us < task->deadline_us) {
        forget_version(task);
        read_version(task);
    } else {
        rw_task_fail(task, 409, "conflict", "other versions of %s keep being published; try again",
                     self->game);
    }
}

static void publish_graph(rw_task *task, const char *before, const char *after) {
    editing *self = task->state;
    json_t *problems = load_edited(task, true);
    if (!self->edited) {
        rw_task_fail_with(task, 422, "broken", "the graph has problems, so nothing was saved",
                          "problems", problems);
        return;
    }
    json_decref(problems);
    self->publishing =
        (rw_publishing){{.pack = self->edited,
                         .source = "editor",
                         .replaces = self->publishing.def.replaces,
                         .graphs = rw_arena_format(&task->arena, "\n%s %s\n%s %s", before,
                                                   self->name, after, self->name)},
                        rw_buffer_bytes(&self->bundle),
                        on_saved};
    rw_task_publish(task);
}

/* What is stored already is never stale, so a save whose answer was lost can be repeated. */
static void save_graph(rw_task *task) {
    const editing *self = task->state;
    const char *stored = rw_graph_text(task->pack, self->name, &task->arena);
    if (!write_yaml(task, stored))
        return;
    const char *given = json_string_value(json_object_get(task->draft, "revision"));
    const char *before = revision_of(task, stored), *after = revision_of(task, self->yaml);
    if (stored && strcmp(before, after) == 0)
        confirm_saved(task, stored, task->pack->hash, false);
    else if (strcmp(before, given ? given : "none") == 0)
        publish_graph(task, before, after);
    else if (stored)
        rw_task_fail_with(task, 409, "stale",
                          given ? "someone has saved a newer version of this graph"
                                : "there is a graph of this name already",
                          "graph", graph_json(task, stored));
    else
        rw_task_fail_with(task, 409, "stale", "this graph has been removed meanwhile", "graph",
                          json_null());
}

void rw_admin_save_graph(rw_task *task) {
    if (!rw_task_read_body(task, (const char *[]){"document", "yaml", "revision", NULL}))
        return;
    const json_t *revision = json_object_get(task->draft, "revision");
    if (json_is_string(revision) || json_is_null(revision))
        begin(task, save_graph);
    else
        rw_task_fail(task, 400, "invalid",
                     "the body must give the `revision` that was edited, or null for a new graph");
}
