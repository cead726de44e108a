#include "pack/public.h"

#include "base/dict.h"
#include "base/memory.h"
#include "base/text.h"
#include "pack/loader.h"
#include "wire/wire.h"

#include <utf8proc.h>

struct rw_public_files {
    size_t users;
    const RwStore__Pack *bundle;
    rw_dict contents; /* rw_bytes by path */
    rw_arena arena;
};

static void add(rw_public_files *files, const char *path, rw_bytes content) {
    rw_dict_put(&files->contents, path, rw_arena_copy(&files->arena, &content, sizeof content));
}

rw_public_files *rw_public_create(const RwStore__Pack *bundle, rw_arena *arena, const char *look) {
    rw_public_files *files = RW_NEW(rw_public_files);
    *files = (rw_public_files){.users = 1, .bundle = bundle, .arena = *arena};
    *arena = (rw_arena){0};
    for (size_t i = 0; i < bundle->n_files; i++)
        if (rw_text_starts(bundle->files[i]->path, "assets/"))
            add(files, bundle->files[i]->path, rw_wire_bytes(bundle->files[i]->content));
    add(files, "look.json", rw_bytes_of_text(rw_arena_copy(&files->arena, look, strlen(look))));
    return files;
}

bool rw_public_find(const rw_public_files *files, const char *path, rw_bytes *content) {
    char *composed = (char *)utf8proc_NFC((const uint8_t *)path);
    const rw_bytes *found = composed ? rw_dict_get(&files->contents, composed) : NULL;
    free(composed);
    if (found)
        *content = *found;
    return found != NULL;
}

const RwStore__Pack *rw_public_bundle(const rw_public_files *files) {
    return files->bundle;
}

rw_public_files *rw_public_retain(rw_public_files *files) {
    files->users++;
    return files;
}

void rw_public_release(rw_public_files **files) {
    if (*files && --(*files)->users == 0) {
        rw_dict_free(&(*files)->contents);
        rw_arena_free(&(*files)->arena);
        free(*files);
    }
    *files = NULL;
}
