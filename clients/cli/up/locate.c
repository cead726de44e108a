#include "up/locate.h"

#include "base/program.h"

#include <dirent.h>
#include <unistd.h>

/* Removes the last part of an absolute path. False if nothing is left. */
static bool ascend(char *path) {
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = 0;
    return slash != NULL;
}

static const char *find_in(const char *folder, const char *name, int mode, rw_arena *arena) {
    const char *path = rw_arena_format(arena, "%s/%s", folder, name);
    return access(path, mode) == 0 ? path : NULL;
}

const char *rw_locate_sibling(const char *name, rw_arena *arena) {
    return find_in(rw_program_folder(arena), name, X_OK, arena);
}

const char *rw_locate_program(const char *name, rw_arena *arena) {
    const char *setting = getenv("PATH");
    char *folders = rw_arena_format(arena, "%s", setting ? setting : "/usr/local/bin:/usr/bin");
    const char *found = NULL;
    while (folders && !found)
        found = find_in(strsep(&folders, ":"), name, X_OK, arena);
    return found;
}

static const char *examples_of_source_tree(const char *folder, rw_arena *arena) {
    return find_in(folder, "proto/roomwire", F_OK, arena) ? find_in(folder, "examples", R_OK, arena)
                                                          : NULL;
}

const char *rw_locate_examples(rw_arena *arena) {
    char *folder = rw_program_folder(arena);
    ascend(folder);
    const char *found = find_in(folder, "share/roomwire/examples", R_OK, arena);
    for (bool more = true; more && !found; more = ascend(folder))
        found = examples_of_source_tree(folder, arena);
    return found ? found : examples_of_source_tree(".", arena);
}

void rw_locate_games(const char *folder, rw_text_list *games, rw_arena *arena) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *game = rw_arena_format(arena, "%s/%s", folder, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' && find_in(game, "game.yaml", F_OK, arena))
            RW_PUSH(*games, game);
        free(entries[i]);
    }
    free(entries);
}
