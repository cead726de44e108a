/* `roomwire pull`. See docs/updating.md. */
#include "commands.h"

#include "admin/api.h"
#include "base/assert.h"
#include "json.h"
#include "pack/pack.h"
#include "pack/revisions.h"
#include "roomwire/store/v1/pack.pb-c.h"
#include "text.h"
#include "wire/wire.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    rw_api *api;
    const char *folder, *game;
    const RwStore__Pack *files;
    bool force;
} puller;

static const RwStore__PackFile *find_file(const puller *self, const char *path) {
    for (size_t i = 0; self->files && i < self->files->n_files; i++)
        if (strcmp(self->files->files[i]->path, path) == 0)
            return self->files->files[i];
    return NULL;
}

/* The pack need not load: it may be waiting for the very graph that is to be pulled. */
static bool read_folder(puller *self) {
    rw_arena *arena = &self->api->arena;
    rw_problems problems = {0};
    rw_buffer bundle = {0};
    if (rw_pack_bundle(self->folder, &bundle, &problems))
        self->files = rw_wire_decode(&rw_store__pack__descriptor, rw_buffer_bytes(&bundle), arena);
    const RwStore__PackFile *game = find_file(self, "game.yaml");
    if (game) {
        const rw_yaml *root = rw_yaml_parse(rw_arena_format(arena, "%s/game.yaml", self->folder),
                                            rw_wire_bytes(game->content), arena, &problems);
        if (rw_yaml_expect(root, RW_YAML_MAP, &problems))
            rw_yaml_name(rw_yaml_require(root, "name", &problems), &self->game, &problems);
    }
    RW_EACH (problem, problems)
        fprintf(stderr, "%s:%u:%u: %s\n", problem->file, problem->line, problem->column,
                problem->message);
    rw_problems_free(&problems);
    rw_buffer_free(&bundle);
    return self->game != NULL;
}

/* By renaming, so that neither `up --watch` nor a full disk sees half a file. A link is followed.
 */
static bool write_file(const char *path, const char *text, rw_arena *arena) {
    char *target = realpath(path, NULL);
    path = rw_arena_format(arena, "%s", target ? target : path);
    free(target);
    const char *draft = rw_arena_format(arena, "%s.%d.tmp", path, (int)getpid());
    FILE *stream = fopen(draft, "wbxe");
    if (!stream)
        return false;
    struct stat old;
    bool written = fputs(text, stream) >= 0 && fflush(stream) == 0 && fsync(fileno(stream)) == 0 &&
                   (stat(path, &old) != 0 || fchmod(fileno(stream), old.st_mode) == 0);
    if (fclose(stream) == 0 && written && rename(draft, path) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

static bool is_older(const json_t *edit, const char *revision) {
    const json_t *older = json_object_get(edit, "older");
    for (size_t i = 0; i < json_array_size(older); i++) {
        const char *text = json_string_value(json_array_get(older, i));
        if (text && strcmp(text, revision) == 0)
            return true;
    }
    return false;
}

/* Returns "written" or "unchanged"; or, after saying why, "kept" or "failed". */
static const char *pull_graph(const puller *self, const json_t *edit) {
    rw_arena *arena = &self->api->arena;
    const char *name = rw_get_text(edit, "name"), *revision = rw_get_text(edit, "revision");
    const char *inner = rw_graph_path_of(name, arena);
    const char *path = rw_arena_format(arena, "%s/%s", self->folder, inner);
    if (strchr(name, '/')) {
        rw_complain("%s is not in the folder of graphs", path);
        return "failed";
    }
    const RwStore__PackFile *file = find_file(self, inner);
    const char *local = file ? rw_revision_of(rw_wire_bytes(file->content), arena) : "none";
    bool same = strcmp(local, revision) == 0;
    if (!same && !self->force && !is_older(edit, local)) {
        rw_complain("%s has changed here too, so it was left alone; commit it, pull with --force, "
                    "and merge the two",
                    path);
        return "kept";
    }
    mkdir(rw_arena_format(arena, "%s/graphs", self->folder), ACCESSPERMS);
    if (!same && !write_file(path, rw_get_text(edit, "yaml"), arena)) {
        rw_complain("cannot write %s: %s", path, strerror(errno));
        return "failed";
    }
    if (!self->api->json)
        printf(same ? "%s is up to date\n" : "Wrote %s\n", rw_show_text(path, arena));
    if (!rw_api_request(self->api, "POST", "edits/pulled",
                        RW_QUERY("game", self->game, "name", name, "revision", revision)))
        return "failed";
    return same ? "unchanged" : "written";
}

static bool run(rw_api *api, int argc, char **argv) {
    puller self = {api};
    const rw_option options[] = {
        {"force", RW_OPTION_FLAG, &self.force, NULL, "Overwrite graphs that have changed here too"},
    };
    const rw_command_line line = {
        "roomwire pull DIR [--force]",
        "Writes the graphs that were applied in the wiring editor into the game's folder.", options,
        RW_COUNT_OF(options)};
    if (!rw_api_parse(api, line, 1, 1, argc, argv))
        return false;
    self.folder = api->operands.items[0];
    const json_t *answer = read_folder(&self)
                               ? rw_api_request(api, "GET", "edits", RW_QUERY("game", self.game))
                               : NULL;
    if (!answer)
        return false;
    const json_t *edits = json_object_get(answer, "edits");
    json_t *graphs = json_array(),
           *report = json_pack("{ss so}", "game", self.game, "graphs", graphs);
    bool whole = true;
    for (size_t i = 0; i < json_array_size(edits); i++) {
        const json_t *edit = json_array_get(edits, i);
        const char *result = pull_graph(&self, edit);
        whole &= strcmp(result, "written") == 0 || strcmp(result, "unchanged") == 0;
        json_array_append_new(
            graphs, json_pack("{ss ss}", "name", rw_get_text(edit, "name"), "result", result));
    }
    if (api->json)
        rw_print_json(report);
    else if (!json_array_size(edits))
        printf("%s has no edited graphs to pull\n", self.game);
    json_decref(report);
    return whole;
}

int rw_cmd_pull(int argc, char **argv) {
    rw_api api = {0};
    return rw_api_close(&api, run(&api, argc, argv));
}
