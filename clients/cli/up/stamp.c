#include "up/stamp.h"

#include "base/arena.h"
#include "base/assert.h"
#include "base/bytes.h"
#include "pack/pack.h"

#include <dirent.h>
#include <inttypes.h>
#include <sys/stat.h>

/* Beyond what a pack may have. These end a loop of links. */
enum {
    DEPTH_MAX = 20,
    ENTRIES_MAX = 50000,
};

typedef struct {
    uint64_t sum; /* so the order of a folder's entries does not matter */
    size_t entries;
    rw_arena arena;
} walk;

static void visit(walk *w, const char *path, unsigned depth) {
    struct stat status;
    if (depth > DEPTH_MAX || ++w->entries > ENTRIES_MAX || stat(path, &status) != 0)
        return;
    if (!S_ISDIR(status.st_mode)) {
        w->sum += rw_bytes_hash(rw_bytes_of_text(rw_arena_format(
            &w->arena, "%s %ju %jd %jd.%ld", path, (uintmax_t)status.st_ino,
            (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec)));
        return;
    }
    DIR *listing = opendir(path);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (!rw_pack_is_litter(entry->d_name))
            visit(w, rw_arena_format(&w->arena, "%s/%s", path, entry->d_name), depth + 1);
    closedir(listing);
}

uint64_t rw_folder_stamp(const char *folder) {
    static const char *const parts[] = {"game.yaml", "look.yaml", "graphs", "scripts", "assets"};
    walk w = {0};
    for (size_t i = 0; i < RW_COUNT_OF(parts); i++)
        visit(&w, rw_arena_format(&w.arena, "%s/%s", folder, parts[i]), 0);
    rw_arena_free(&w.arena);
    return w.sum ? w.sum : 1;
}
