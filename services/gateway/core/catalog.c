#include "core/catalog.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"
#include "pack/revisions.h"
#include "roomwire/store/v1/pack.pb-c.h"
#include "roomwire/store/v1/room.pb-c.h"
#include "store/scripts.h"
#include "wire/wire.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>

#define SYNC_EVERY_US RW_SECOND

void rw_catalog_open(rw_catalog *catalog, rw_port *port, const rw_publications *publications,
                     const rw_token_key *fresh_key) {
    *catalog = (rw_catalog){.port = port,
                            .publications = publications,
                            .packs = rw_packs_create_to_serve(port),
                            .key = *fresh_key,
                            .announced = publications->count == 0};
}

static void remove_game(rw_catalog *catalog, rw_game *game) {
    rw_dict_remove(&catalog->games, game->name);
    if (game->pack)
        rw_packs_release(catalog->packs, &game->pack);
    free(game->name);
    free(game);
}

void rw_catalog_close(rw_catalog *catalog) {
    rw_game *game;
    for (rw_dict cursor = catalog->games; (game = rw_dict_next(&cursor));)
        remove_game(catalog, game);
    rw_packs_destroy(&catalog->packs);
}

void rw_catalog_published(rw_catalog *catalog, const rw_reply *reply, const char *source) {
    rw_port *port = catalog->port;
    RW_LOG_INFO("pack_published", RW_TEXT("game", rw_reply_text(rw_reply_at(reply, 1))),
                RW_TEXT("pack", rw_reply_text(rw_reply_at(reply, 2))), RW_TEXT("source", source));
    for (size_t i = RW_PUBLISH_FIRST_EDIT; i < reply->count; i++)
        RW_LOG_WARN("edit_discarded", RW_TEXT("game", rw_reply_text(rw_reply_at(reply, 1))),
                    RW_TEXT("graph", rw_reply_text(&reply->items[i])));
    catalog->sync_us = port->now_us;
    RwBus__Published body = RW_BUS__PUBLISHED__INIT;
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_PUBLISHED;
    message.published = &body;
    for (size_t i = 0; i < port->member_count; i++)
        if (port->members[i].service == RW_SERVICE_ROOM)
            port->send(port, port->members[i].id, RW_LANE_FLUSH, &message);
}

static void on_published(void *user, const rw_reply *reply) {
    rw_catalog *catalog = user;
    const char *verdict = rw_reply_text(rw_reply_at(reply, 0));
    if (reply->kind == RW_REPLY_FAILED) {
        catalog->publish_failed = true;
        RW_LOG_WARN("publish_failed", RW_TEXT("reason", rw_reply_text(reply)));
    } else if (strcmp(verdict, "published") == 0) {
        rw_catalog_published(catalog, reply, "folder");
    } else if (strcmp(verdict, "outdated") == 0) {
        RW_LOG_WARN("folder_outdated", RW_TEXT("game", rw_reply_text(rw_reply_at(reply, 1))),
                    RW_TEXT("pack", rw_reply_text(rw_reply_at(reply, 2))),
                    RW_TEXT("hint", "the deployed pack stays, because this gateway's folder is "
                                    "older; `roomwire deploy` publishes any folder"));
    } else if (strcmp(verdict, "edited") == 0) {
        for (size_t i = RW_PUBLISH_FIRST_EDIT; i < reply->count; i++)
            RW_LOG_WARN("folder_lacks_edit", RW_TEXT("game", rw_reply_text(rw_reply_at(reply, 1))),
                        RW_TEXT("graph", rw_reply_text(&reply->items[i])),
                        RW_TEXT("hint", "the folder was not published, because it lacks what was "
                                        "applied in the wiring editor; run `roomwire pull DIR`, "
                                        "and then `roomwire deploy DIR`"));
    }
    if (--catalog->requests == 0 && !catalog->publish_failed) {
        catalog->announced = true;
        catalog->sync_us = catalog->port->now_us;
    }
}

const char *rw_catalog_revisions(rw_bytes bundle, rw_arena *arena) {
    rw_arena scratch = {0};
    rw_buffer lines = {0};
    rw_buffer_format(&lines, "%s", "");
    const RwStore__Pack *pack = rw_wire_decode(&rw_store__pack__descriptor, bundle, &scratch);
    for (size_t i = 0; pack && i < pack->n_files; i++) {
        const char *name = rw_graph_name_of(pack->files[i]->path, &scratch);
        if (name)
            rw_buffer_format(&lines, "\n%s %s",
                             rw_revision_of(rw_wire_bytes(pack->files[i]->content), &scratch),
                             name);
    }
    const char *text = rw_arena_copy(arena, lines.data, lines.length);
    rw_buffer_free(&lines);
    rw_arena_free(&scratch);
    return text;
}

const rw_bytes *rw_catalog_arguments(const rw_publish_def *def, size_t *count, rw_arena *arena) {
    const rw_pack *pack = def->pack;
    const rw_bytes fixed[] = {
        rw_bytes_of_text(pack->name),
        rw_bytes_of_text(pack->hash),
        def->bundle,
        rw_bytes_of_text(rw_arena_format(arena, "%" PRId64, pack->version)),
        rw_bytes_of_text(rw_arena_format(arena, "%s%s%s", def->source,
                                         def->discard_edits ? " discard" : "",
                                         def->graphs ? def->graphs : "")),
        rw_bytes_of_text(
            def->force ? rw_arena_format(arena, "force%s", def->losses ? def->losses : "") : ""),
        rw_bytes_of_text(def->replaces),
    };
    *count = RW_COUNT_OF(fixed);
    rw_bytes *arguments = RW_ARENA_NEW(arena, rw_bytes, *count + 2 * pack->kinds.count);
    memcpy(arguments, fixed, sizeof fixed);
    RW_EACH (kind, pack->kinds) {
        if (!kind->autostart)
            continue;
        RwStore__RoomSpec spec = RW_STORE__ROOM_SPEC__INIT;
        spec.kind = (char *)kind->name;
        arguments[(*count)++] = rw_bytes_of_text(kind->name);
        arguments[(*count)++] = rw_wire_encode(&spec.base, arena);
    }
    return arguments;
}

/* After its first offer, a gateway only fills a gap. */
static void publish(rw_catalog *catalog, const rw_publication *publication) {
    rw_publish_def def = {publication->pack, rw_buffer_bytes(&publication->bundle), "folder",
                          .replaces = catalog->announced ? "none" : ""};
    rw_arena arena = {0};
    def.graphs = rw_catalog_revisions(def.bundle, &arena);
    size_t count = 0;
    const rw_bytes *arguments = rw_catalog_arguments(&def, &count, &arena);
    catalog->requests++;
    catalog->port->store(catalog->port, &rw_script_pack_publish, arguments, count, on_published,
                         catalog);
    rw_arena_free(&arena);
}

/* A game that Redis lists under another pack is left alone: that one is newer. */
static void publish_missing(rw_catalog *catalog) {
    catalog->published = true;
    catalog->publish_failed = false;
    RW_EACH (publication, *catalog->publications) {
        const rw_game *game = rw_dict_get(&catalog->games, publication->pack->name);
        if (catalog->announced && game && game->listed_in == catalog->syncs)
            continue;
        catalog->published = false;
        publish(catalog, publication);
    }
}

static void list_game(rw_catalog *catalog, const char *name, const char *hash) {
    rw_game *game = rw_dict_get(&catalog->games, name);
    if (!game) {
        game = RW_NEW(rw_game);
        game->name = rw_strdup(name);
        rw_dict_put(&catalog->games, name, game);
    }
    game->listed_in = catalog->syncs;
    snprintf(game->hash, sizeof game->hash, "%s", hash);
    game->loading = !game->pack || strcmp(game->pack->hash, hash) != 0;
}

static void remove_unlisted(rw_catalog *catalog) {
    rw_game *game;
    for (rw_dict cursor = catalog->games; (game = rw_dict_next(&cursor));)
        if (game->listed_in != catalog->syncs)
            remove_game(catalog, game);
}

static void take_key(rw_catalog *catalog, const rw_reply *hex) {
    rw_token_key key;
    size_t length = 0;
    if (sodium_hex2bin(key.bytes, sizeof key.bytes, rw_reply_text(hex), hex->text.length, NULL,
                       &length, NULL) != 0 ||
        length != sizeof key.bytes) {
        RW_LOG_ERROR("token_key_refused",
                     RW_TEXT("reason", "token_key in rw:secrets must be 64 hex digits"));
        return;
    }
    catalog->key = key;
    catalog->has_key = true;
}

static void on_synced(void *user, const rw_reply *reply) {
    rw_catalog *catalog = user;
    catalog->requests--;
    if (reply->kind != RW_REPLY_ARRAY)
        return;
    catalog->syncs++;
    take_key(catalog, rw_reply_at(reply, 0));
    for (size_t i = 1; i + 1 < reply->count; i += 2)
        list_game(catalog, rw_reply_text(&reply->items[i]), rw_reply_text(&reply->items[i + 1]));
    publish_missing(catalog);
    if (catalog->published)
        remove_unlisted(catalog);
}

static void start_sync(rw_catalog *catalog) {
    char key[2 * sizeof catalog->key.bytes + 1];
    char epoch[24];
    sodium_bin2hex(key, sizeof key, catalog->key.bytes, sizeof catalog->key.bytes);
    snprintf(epoch, sizeof epoch, "%" PRIu64, catalog->epoch_seen);
    const rw_bytes arguments[] = {rw_bytes_of_text(key), rw_bytes_of_text(epoch)};
    catalog->requests++;
    catalog->port->store(catalog->port, &rw_script_gateway_sync, arguments, RW_COUNT_OF(arguments),
                         on_synced, catalog);
}

static void load(rw_catalog *catalog, rw_game *game) {
    const rw_pack *pack = NULL;
    rw_pack_status status = rw_packs_acquire(catalog->packs, game->hash, &pack);
    game->loading = status == RW_PACK_PENDING || status == RW_PACK_UNAVAILABLE;
    if (status != RW_PACK_READY)
        return;
    if (game->pack)
        rw_packs_release(catalog->packs, &game->pack);
    game->pack = pack;
}

int64_t rw_catalog_step(rw_catalog *catalog) {
    if (catalog->port->now_us >= catalog->sync_us) {
        catalog->sync_us = catalog->port->now_us + SYNC_EVERY_US;
        if (!catalog->requests && catalog->port->store_up)
            start_sync(catalog);
    }
    rw_game *game;
    for (rw_dict cursor = catalog->games; (game = rw_dict_next(&cursor));)
        if (game->loading)
            load(catalog, game);
    return catalog->sync_us;
}

bool rw_catalog_ready(const rw_catalog *catalog) {
    const rw_game *game;
    for (rw_dict cursor = catalog->games; (game = rw_dict_next(&cursor));)
        if (game->loading && !game->pack)
            return false;
    return catalog->has_key && catalog->published;
}
