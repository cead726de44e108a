/* Gathers a pack's folder into one message. Equal folders give equal bytes, on any machine. */
#include "pack/loader.h"

#include "base/assert.h"
#include "base/text.h"
#include "wire/wire.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/stat.h>
#include <utf8proc.h>

enum {
    /* Links are followed, since mounted volumes are made of them. These two end a loop. */
    FOLDER_DEPTH_MAX = 16,
    ENTRIES_MAX = 4 * RW_BUNDLE_FILES_MAX,
};

/* What editors, merges and file managers leave behind. */
static const char *const litter[] = {".*",     "*~",    "#*#",       "*.swp",      "*.bak",
                                     "*.orig", "*.tmp", "Thumbs.db", "desktop.ini"};

typedef struct {
    const char *folder;
    RW_VEC(RwStore__PackFile *) files;
    size_t bytes, entries;
    bool abandoned; /* a limit was passed, and reported */
    rw_arena arena;
    rw_problems *problems;
} gatherer;

const char *rw_pack_path(const char *folder, const char *path, rw_arena *arena) {
    size_t length = strlen(folder);
    bool joined = !length || !*path || folder[length - 1] == '/';
    return rw_arena_format(arena, "%s%s%s", folder, joined ? "" : "/", path);
}

static void refuse(gatherer *g, const char *path, const char *reason) {
    rw_yaml at = {.file = rw_pack_path(g->folder, path, &g->arena), .line = 1, .column = 1};
    rw_problem_at(g->problems, &at, "%s", reason);
}

static void refuse_unreadable(gatherer *g, const char *path) {
    refuse(g, path, rw_arena_format(&g->arena, "cannot be read: %s", strerror(errno)));
}

static void abandon(gatherer *g, const char *path, int limit, const char *unit) {
    refuse(g, path, rw_arena_format(&g->arena, "the pack passes its limit of %d %s", limit, unit));
    g->abandoned = true;
}

/* Some systems store Hangul and accents in pieces, while game.yaml has them as they were typed. */
static const char *composed(const char *path, rw_arena *arena) {
    char *text = (char *)utf8proc_NFC((const uint8_t *)path);
    RW_ASSERT(text);
    path = rw_arena_format(arena, "%s", text);
    free(text);
    return path;
}

static void read_file(gatherer *g, const char *path, size_t size) {
    FILE *stream = fopen(rw_pack_path(g->folder, path, &g->arena), "rbe");
    if (!stream) {
        refuse_unreadable(g, path);
        return;
    }
    RwStore__PackFile *file = rw_wire_new(&rw_store__pack_file__descriptor, &g->arena);
    file->path = composed(path, &g->arena);
    file->content.data = rw_arena_alloc(&g->arena, size + 1, 1);
    file->content.len = fread(file->content.data, 1, size + 1, stream);
    if (ferror(stream))
        refuse_unreadable(g, path);
    else if (file->content.len != size)
        refuse(g, path, "the file changed while it was being read");
    fclose(stream);
    g->bytes += size;
    RW_PUSH(g->files, file);
}

static void add_file(gatherer *g, const char *path, const struct stat *status) {
    if (!S_ISREG(status->st_mode))
        refuse(g, path, "this is not a regular file");
    else if (!rw_text_printable(rw_bytes_of_text(path)))
        refuse(g, path, "a file's name must be printable UTF-8");
    else if (g->files.count == RW_BUNDLE_FILES_MAX)
        abandon(g, path, RW_BUNDLE_FILES_MAX, "files");
    else if ((uint64_t)status->st_size > RW_BUNDLE_BYTES_MAX - g->bytes)
        abandon(g, path, RW_BUNDLE_BYTES_MAX >> 20, "MiB");
    else
        read_file(g, path, (size_t)status->st_size);
}

static bool find(gatherer *g, const char *path, struct stat *status) {
    return stat(rw_pack_path(g->folder, path, &g->arena), status) == 0;
}

bool rw_pack_is_litter(const char *name) {
    for (size_t i = 0; i < RW_COUNT_OF(litter); i++)
        if (fnmatch(litter[i], name, 0) == 0)
            return true;
    return false;
}

static void add_folder(gatherer *g, const char *path, const char *pattern, unsigned depth);

static void add_entry(gatherer *g, const char *path, unsigned depth) {
    struct stat status;
    if (++g->entries > ENTRIES_MAX)
        abandon(g, path, ENTRIES_MAX, "files and folders");
    else if (!find(g, path, &status))
        refuse_unreadable(g, path);
    else if (!S_ISDIR(status.st_mode))
        add_file(g, path, &status);
    else if (depth == FOLDER_DEPTH_MAX)
        abandon(g, path, FOLDER_DEPTH_MAX, "nested folders; does a link lead back up?");
    else
        add_folder(g, path, "*", depth + 1);
}

static void add_folder(gatherer *g, const char *path, const char *pattern, unsigned depth) {
    DIR *listing = opendir(rw_pack_path(g->folder, path, &g->arena));
    if (!listing) {
        if (errno != ENOENT)
            refuse_unreadable(g, path);
        return;
    }
    for (struct dirent *entry; !g->abandoned && (entry = readdir(listing));)
        if (!rw_pack_is_litter(entry->d_name) && fnmatch(pattern, entry->d_name, 0) == 0)
            add_entry(g, rw_pack_path(path, entry->d_name, &g->arena), depth);
    closedir(listing);
}

static bool add_game(gatherer *g) {
    struct stat status;
    if (!find(g, "", &status))
        refuse_unreadable(g, "");
    else if (!S_ISDIR(status.st_mode))
        refuse(g, "", "this is a file; name the folder that holds game.yaml");
    else if (find(g, "game.yaml", &status))
        add_file(g, "game.yaml", &status);
    else if (errno != ENOENT)
        refuse_unreadable(g, "game.yaml");
    else if (find(g, "game.yml", &status))
        refuse(g, "game.yml", "this file must be named game.yaml");
    else
        refuse(g, "game.yaml", "no such file; a game pack is a folder with a game.yaml");
    return g->files.count > 0;
}

static void add_look(gatherer *g) {
    struct stat status;
    if (find(g, "look.yaml", &status))
        add_file(g, "look.yaml", &status);
    else if (errno != ENOENT)
        refuse_unreadable(g, "look.yaml");
    else if (find(g, "look.yml", &status))
        refuse(g, "look.yml", "this file must be named look.yaml");
}

static int by_path(const void *a, const void *b) {
    return strcmp((*(RwStore__PackFile *const *)a)->path, (*(RwStore__PackFile *const *)b)->path);
}

static void sort_files(gatherer *g) {
    RW_SORT(g->files, by_path);
    for (size_t i = 1; i < g->files.count; i++)
        if (by_path(&g->files.items[i - 1], &g->files.items[i]) == 0)
            refuse(g, g->files.items[i]->path, "two files have this name, in two forms of Unicode");
}

bool rw_pack_bundle(const char *folder, rw_buffer *bundle, rw_problems *problems) {
    gatherer g = {.folder = folder, .problems = problems};
    size_t problems_before = problems->count;
    bool ok = add_game(&g);
    if (ok) {
        add_look(&g);
        add_folder(&g, "graphs", "*.yaml", 1);
        add_folder(&g, "scripts", "*", 1);
        add_folder(&g, "assets", "*", 1);
        sort_files(&g);
        ok = problems->count == problems_before && problems->count <= RW_PROBLEMS_MAX;
    }
    if (ok) {
        RwStore__Pack pack = RW_STORE__PACK__INIT;
        pack.format = RW_PACK_FORMAT;
        pack.files = g.files.items;
        pack.n_files = g.files.count;
        rw_wire_append(bundle, &pack.base);
    }
    RW_FREE(g.files);
    rw_arena_free(&g.arena);
    return ok;
}
