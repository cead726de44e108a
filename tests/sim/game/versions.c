#include "versions.h"

#include "base/assert.h"
#include "roomwire/store/v1/pack.pb-c.h"
#include "sim.h"
#include "wire/wire.h"

static RW_VEC(rw_pack *) packs;

static void replace(RwStore__PackFile *file, const char *old, const char *with, rw_arena *arena) {
    const char *text = rw_arena_copy(arena, file->content.data, file->content.len);
    const char *at = strstr(text, old);
    RW_ASSERT(at);
    text = rw_arena_format(arena, "%.*s%s%s", (int)(at - text), text, with, at + strlen(old));
    file->content = rw_wire_field(rw_bytes_of_text(text));
}

/* Each version renames a property and moves a quota, and every other one has new terrain. */
static void rewrite(RwStore__PackFile *game, size_t version, rw_arena *arena) {
    replace(game, "\nversion: 1", rw_arena_format(arena, "\nversion: %zu", version), arena);
    replace(game, "added_in_1", rw_arena_format(arena, "added_in_%zu", version), arena);
    replace(game, "seed: 1", rw_arena_format(arena, "seed: %zu", version / 2 + 1), arena);
    replace(game, "room_quota: 12", version % 2 ? "room_quota: 12" : "room_quota: 6", arena);
}

/* Makes and loads the next version, and returns its bundle. */
static rw_bytes add_version(rw_arena *arena) {
    rw_problems problems = {0};
    rw_buffer folder = {0};
    if (!rw_pack_bundle(GAME_FOLDER, &folder, &problems))
        sim_fail("game", "cannot read %s", GAME_FOLDER);
    RwStore__Pack *files =
        rw_wire_decode(&rw_store__pack__descriptor, rw_buffer_bytes(&folder), arena);
    RW_ASSERT(files && strcmp(files->files[0]->path, "game.yaml") == 0);
    if (packs.count)
        rewrite(files->files[0], packs.count + 1, arena);
    rw_bytes bundle = rw_wire_encode(&files->base, arena);
    rw_pack *pack = rw_pack_load(bundle, GAME_FOLDER, &problems);
    if (!pack) {
        rw_problems_print(&problems);
        sim_fail("game", "version %zu does not load", packs.count + 1);
    }
    RW_PUSH(packs, pack);
    rw_buffer_free(&folder);
    rw_problems_free(&problems);
    return bundle;
}

static void load_first(void) {
    rw_arena arena = {0};
    if (!packs.count)
        add_version(&arena);
    rw_arena_free(&arena);
}

void versions_deploy_next(void) {
    load_first();
    rw_arena arena = {0};
    sim_request(&(sim_request_def){"POST", "/admin/v1/deploy", .body = add_version(&arena)});
    rw_arena_free(&arena);
}

const rw_pack *versions_find(const char *hash) {
    load_first();
    RW_EACH (pack, packs)
        if (strcmp((*pack)->hash, hash) == 0)
            return *pack;
    sim_fail("game", "nobody published the pack %s", hash);
}

void versions_free(void) {
    RW_EACH (pack, packs)
        rw_pack_destroy(pack);
    RW_FREE(packs);
}
