/* The top level of game.yaml, and the order in which its parts load. */
#include "pack/pack.h"

#include "base/memory.h"
#include "base/text.h"
#include "pack/loader.h"
#include "pack/public.h"
#include "wire/wire.h"

#include <sodium.h>

enum {
    WINDOW_RADIUS_MAX = 8,
    CHUNKS_PER_FLUSH_MAX = 64,
};

static void write_hash(rw_bytes bundle, char hash[RW_PACK_HASH_BYTES]) {
    uint8_t digest[RW_PACK_HASH_BYTES / 2];
    crypto_generichash_blake2b(digest, sizeof digest, bundle.data, bundle.length, NULL, 0);
    sodium_bin2hex(hash, RW_PACK_HASH_BYTES, digest, sizeof digest);
}

bool rw_load_fits(rw_loader *loader, const rw_yaml *node) {
    if (!loader->too_large && loader->arena->used_bytes > RW_LOADED_BYTES_MAX) {
        loader->too_large = true;
        rw_problem_at(loader->problems, node,
                      "with this, the pack's YAML and graphs take more than %d MiB of memory",
                      RW_LOADED_BYTES_MAX >> 20);
    }
    return !loader->too_large;
}

static const rw_yaml *parse(rw_loader *loader, const RwStore__PackFile *file) {
    if (loader->too_large)
        return NULL;
    rw_yaml start = {
        .file = rw_pack_path(loader->folder, file->path, loader->arena), .line = 1, .column = 1};
    const rw_yaml *root =
        rw_yaml_parse(start.file, rw_wire_bytes(file->content), loader->arena, loader->problems);
    return rw_load_fits(loader, &start) ? root : NULL;
}

/* Every graph file is parsed, whether or not a kind names it. */
static void parse_graph(rw_loader *loader, const RwStore__PackFile *file) {
    static const char prefix[] = "graphs/", suffix[] = ".yaml";
    if (!rw_text_starts(file->path, prefix))
        return;
    char *name = rw_arena_format(loader->arena, "%s", file->path + strlen(prefix));
    char *ending = strrchr(name, '.');
    if (!ending || strcmp(ending, suffix) != 0)
        return;
    *ending = '\0';
    RW_PUSH(loader->graphs, (rw_graph_file){name, parse(loader, file)});
}

bool rw_load_format(rw_loader *loader, const rw_yaml *root) {
    const rw_yaml *node = rw_yaml_get(root, "format");
    int64_t format = RW_PACK_FORMAT;
    if (!node)
        rw_problem_at(loader->problems, root,
                      "missing key \"format\"; start the file with "
                      "`format: 1`");
    rw_yaml_int(node, 1, INT32_MAX, &format, loader->problems);
    if (format > RW_PACK_FORMAT)
        rw_problem_at(loader->problems, node,
                      "format %s needs a newer Roomwire; version " RW_VERSION " reads format %d",
                      node->text, RW_PACK_FORMAT);
    return format <= RW_PACK_FORMAT;
}

static void load_terrain(rw_loader *loader, const rw_yaml *map) {
    rw_pack *pack = loader->pack;
    pack->window_radius = 1;
    pack->chunks_per_flush = 2;
    if (!rw_yaml_expect(map, RW_YAML_MAP, loader->problems))
        return;
    pack->terrain = rw_terrain_read(map, RW_KEYS("window_radius", "chunks_per_flush"),
                                    loader->arena, loader->problems);
    rw_load_uint(loader, rw_yaml_get(map, "window_radius"), 0, WINDOW_RADIUS_MAX,
                 &pack->window_radius);
    rw_load_uint(loader, rw_yaml_get(map, "chunks_per_flush"), 1, CHUNKS_PER_FLUSH_MAX,
                 &pack->chunks_per_flush);
}

static void load_game(rw_loader *loader, const rw_yaml *root) {
    rw_pack *pack = loader->pack;
    rw_problems *problems = loader->problems;
    if (!rw_yaml_expect(root, RW_YAML_MAP, problems) || !rw_load_format(loader, root))
        return;
    rw_yaml_keys(root,
                 RW_KEYS("format", "name", "version", "terrain", "events", "prefabs", "rooms",
                         "bots", "webhooks", "lua"),
                 problems);
    pack->name = rw_load_name(loader, rw_yaml_require(root, "name", problems));
    pack->version = 1;
    rw_yaml_int(rw_yaml_get(root, "version"), 0, RW_INT_BOUND_MAX, &pack->version, problems);
    load_terrain(loader, rw_yaml_get(root, "terrain"));
    pack->events.items = rw_load_names(loader, rw_yaml_get(root, "events"), &pack->events.count);
    rw_load_webhooks(loader, rw_yaml_get(root, "webhooks"));
    rw_load_prefabs(loader, rw_yaml_get(root, "prefabs"));
    const rw_yaml *rooms = rw_yaml_require(root, "rooms", problems);
    rw_load_kinds(loader, rooms);
    if (!problems->count)
        rw_load_other_graphs(loader);
    rw_load_scripts(loader, rw_yaml_get(root, "lua"));
    RwClient__BotPlan *bots = rw_load_bots(loader, rw_yaml_get(root, "bots"));
    if (!problems->count)
        rw_load_schemas(loader, rooms, bots);
}

static void load_bundle(rw_loader *loader, const RwStore__Pack *bundle) {
    const RwStore__PackFile *game = NULL, *look = NULL;
    for (size_t i = 0; bundle && bundle->format == RW_PACK_FORMAT && i < bundle->n_files; i++) {
        parse_graph(loader, bundle->files[i]);
        if (strcmp(bundle->files[i]->path, "game.yaml") == 0)
            game = bundle->files[i];
        if (strcmp(bundle->files[i]->path, "look.yaml") == 0)
            look = bundle->files[i];
    }
    if (game) {
        loader->bundle = bundle;
        load_game(loader, parse(loader, game));
        bool sound = !loader->problems->count;
        loader->look = rw_load_look(loader, look ? parse(loader, look) : NULL, sound);
        return;
    }
    rw_yaml at = {
        .file = rw_pack_path(loader->folder, "game.yaml", loader->arena), .line = 1, .column = 1};
    rw_problem_at(loader->problems, &at, "%s",
                  bundle && bundle->format > RW_PACK_FORMAT
                      ? "the pack was stored by a newer Roomwire"
                      : "the stored pack is damaged");
}

static rw_pack *load(rw_bytes bundle, const char *folder, bool serving, rw_problems *problems) {
    rw_pack *pack = RW_NEW(rw_pack);
    rw_arena files = {0};
    rw_problems found = {0}; /* the caller's list may be full already */
    rw_loader loader = {.pack = pack, .arena = &pack->arena, .problems = &found, .folder = folder};
    write_hash(bundle, pack->hash);
    load_bundle(&loader, rw_wire_decode(&rw_store__pack__descriptor, bundle, &files));
    RW_FREE(loader.graphs);
    if (serving && !found.count)
        pack->public_files = rw_public_create(loader.bundle, &files, loader.look);
    rw_arena_free(&files);
    if (found.count)
        rw_pack_destroy(&pack);
    rw_problems_sort(&found);
    RW_EACH (problem, found)
        RW_PUSH(*problems, *problem);
    RW_FREE(found);
    return pack;
}

rw_pack *rw_pack_load(rw_bytes bundle, const char *folder, rw_problems *problems) {
    return load(bundle, folder, false, problems);
}

rw_pack *rw_pack_load_to_serve(rw_bytes bundle, const char *folder, rw_problems *problems) {
    return load(bundle, folder, true, problems);
}

void rw_pack_destroy(rw_pack **pack) {
    if (!*pack)
        return;
    rw_public_release(&(*pack)->public_files);
    rw_arena_free(&(*pack)->arena);
    free(*pack);
    *pack = NULL;
}

uint32_t rw_pack_index_of(const void *items, size_t count, size_t item_size, const char *name) {
    for (size_t i = 0; i < count; i++) {
        const char *own = NULL;
        memcpy(&own, (const char *)items + i * item_size, sizeof own);
        if (own && strcmp(own, name) == 0)
            return (uint32_t)i;
    }
    return RW_NO_INDEX;
}

bool rw_prefab_has_tag(const rw_prefab *prefab, uint32_t tag) {
    RW_EACH (own, prefab->tags)
        if (*own == tag)
            return true;
    return false;
}

const rw_behaviour_def *rw_prefab_behaviour(const rw_prefab *prefab, rw_behaviour_kind kind) {
    RW_EACH (behaviour, prefab->behaviours)
        if (behaviour->kind == kind)
            return behaviour;
    return NULL;
}
