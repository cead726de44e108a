#include "folders.h"

#include "base/log.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

static void refuse(const char *folder, const char *reason) {
    RW_LOG_ERROR("pack_refused", RW_TEXT("folder", folder), RW_TEXT("reason", reason));
}

static bool is_new(const rw_publications *publications, const rw_pack *pack) {
    RW_EACH (other, *publications)
        if (strcmp(other->pack->name, pack->name) == 0)
            return false;
    return true;
}

static bool load_game(const char *folder, rw_publications *publications, rw_arena *arena) {
    rw_publication publication = {0};
    rw_problems problems = {0};
    if (rw_pack_bundle(folder, &publication.bundle, &problems))
        publication.pack = rw_pack_load(rw_buffer_bytes(&publication.bundle), folder, &problems);
    RW_EACH (problem, problems)
        refuse(folder, rw_arena_format(arena, "%s:%u:%u: %s", problem->file, problem->line,
                                       problem->column, problem->message));
    rw_problems_free(&problems);

    if (publication.pack && !is_new(publications, publication.pack)) {
        refuse(folder, rw_arena_format(arena, "another folder holds a game named \"%s\" too",
                                       publication.pack->name));
        rw_pack_destroy(&publication.pack);
    }
    if (!publication.pack) {
        rw_buffer_free(&publication.bundle);
        return false;
    }
    RW_PUSH(*publications, publication);
    return true;
}

static bool load_games_in(const char *parent, rw_publications *publications, rw_arena *arena) {
    struct dirent **entries = NULL;
    int count = scandir(parent, &entries, NULL, alphasort);
    if (count < 0) {
        refuse(parent, rw_arena_format(arena, "cannot read %s: %s", parent, strerror(errno)));
        return false;
    }
    bool loaded = true;
    bool found = false;
    for (int i = 0; i < count; i++) {
        const char *folder = rw_arena_format(arena, "%s/%s", parent, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' &&
            access(rw_arena_format(arena, "%s/game.yaml", folder), F_OK) == 0) {
            found = true;
            loaded &= load_game(folder, publications, arena);
        }
        free(entries[i]);
    }
    free(entries);
    if (!found)
        refuse(parent, rw_arena_format(arena, "no folder in %s has a game.yaml", parent));
    return found && loaded;
}

bool rw_folders_load(const rw_text_list *games, const rw_text_list *parents,
                     rw_publications *publications) {
    rw_arena arena = {0};
    bool loaded = true;
    RW_EACH (folder, *games)
        loaded &= load_game(*folder, publications, &arena);
    RW_EACH (parent, *parents)
        loaded &= load_games_in(*parent, publications, &arena);
    rw_arena_free(&arena);
    return loaded;
}

void rw_folders_free(rw_publications *publications) {
    RW_EACH (publication, *publications) {
        rw_buffer_free(&publication->bundle);
        rw_pack_destroy(&publication->pack);
    }
    RW_FREE(*publications);
}
