#include "web/assets.h"

#include "base/assert.h"
#include "base/memory.h"
#include "core/http.h"
#include "pack/public.h"
#include "store/scripts.h"
#include "web/media.h"

/* Loading a pack takes the loop's time, so however often one is asked for, it loads once in this.
 */
#define KEPT_US (60 * RW_SECOND)

enum {
    HASH_DIGITS = RW_PACK_HASH_BYTES - 1
};

typedef struct {
    char hash[RW_PACK_HASH_BYTES];
    /* Anyone can make up a hash. Asking first keeps those out of the cache, and out of the log. */
    enum {
        ASKING,
        STORED,
        ABSENT,
        UNREACHABLE,
    } state;
    const rw_pack *pack;
    RW_VEC(rw_http_request *) waiting;
    int64_t kept_until_us;
} version;

typedef struct {
    rw_http_file file;
    rw_public_files *files;
    rw_bytes content;
} download;

static bool read_download(rw_http_file *file, uint64_t offset, uint8_t *out, size_t length) {
    memcpy(out, ((download *)file)->content.data + offset, length);
    return true;
}

static void close_download(rw_http_file *file) {
    rw_public_release(&((download *)file)->files);
}

static void serve(const rw_pack *pack, rw_http_request *request) {
    const char *path = request->path + strlen(RW_ASSETS_PREFIX) + HASH_DIGITS + 1;
    rw_bytes content;
    if (!rw_public_find(pack->public_files, path, &content)) {
        rw_http_respond_text(request, 404,
                             "the pack has no such file; it offers look.json and assets/PATH\n");
        return;
    }
    download *made = RW_ARENA_NEW(request->arena, download, 1);
    *made = (download){{.content_type = rw_media_type_inert(path),
                        .cache_control = "public, max-age=31536000, immutable",
                        .policy = RW_HTTP_INERT_POLICY,
                        .tag = rw_arena_format(request->arena, "\"%s\"", pack->hash),
                        .length = content.length,
                        .read = read_download,
                        .close = close_download},
                       rw_public_retain(pack->public_files),
                       content};
    request->send_file(request, &made->file);
}

static void refuse_for_now(rw_http_request *request, const char *reason) {
    request->response_headers = "Retry-After: 1\r\n";
    rw_http_respond_text(request, 503, reason);
}

static void on_asked(void *user, const rw_reply *reply) {
    version *asked = user;
    asked->state = reply->kind == RW_REPLY_FAILED ? UNREACHABLE : reply->integer ? STORED : ABSENT;
}

static void wait_for(rw_gateway *gateway, const char *hash, rw_http_request *request) {
    version *wanted = rw_dict_get(&gateway->assets.versions, hash);
    if (!wanted) {
        wanted = RW_NEW(version);
        memcpy(wanted->hash, hash, sizeof wanted->hash);
        rw_dict_put(&gateway->assets.versions, hash, wanted);
        rw_bytes argument = rw_bytes_of_text(hash);
        gateway->port->store(gateway->port, &rw_script_pack_stored, &argument, 1, on_asked, wanted);
    }
    RW_PUSH(wanted->waiting, request);
    gateway->assets.waiting++;
}

static const rw_pack *loaded_pack(rw_gateway *gateway, const char *hash) {
    const rw_game *game;
    for (rw_dict cursor = gateway->catalog.games; (game = rw_dict_next(&cursor));)
        if (game->pack && strcmp(game->pack->hash, hash) == 0)
            return game->pack;
    version *older = rw_dict_get(&gateway->assets.versions, hash);
    if (!older || !older->pack)
        return NULL;
    older->kept_until_us = gateway->port->now_us + KEPT_US;
    return older->pack;
}

void rw_assets_route(rw_gateway *gateway, rw_http_request *request) {
    const char *rest = request->path + strlen(RW_ASSETS_PREFIX);
    if (!rw_http_require_get(request))
        return;
    if (strspn(rest, "0123456789abcdef") != HASH_DIGITS || rest[HASH_DIGITS] != '/') {
        rw_http_respond_text(
            request, 404,
            "a pack's files are under /packs/HASH/, with all 32 digits of its hash\n");
        return;
    }
    const char *hash = rw_arena_copy(request->arena, rest, HASH_DIGITS);
    const rw_pack *pack = gateway ? loaded_pack(gateway, hash) : NULL;
    if (pack)
        serve(pack, request);
    else if (!gateway || !gateway->port->store_up)
        refuse_for_now(request, "missing: redis\n");
    else if (gateway->assets.waiting >= RW_ASSETS_WAITING_MAX)
        refuse_for_now(request, "too many requests are waiting for packs\n");
    else
        wait_for(gateway, hash, request);
}

static void answer_waiting(rw_gateway *gateway, version *wanted) {
    RW_EACH (request, wanted->waiting) {
        if (wanted->pack)
            serve(wanted->pack, *request);
        else if (wanted->state == ABSENT)
            rw_http_respond_text(*request, 404, "there is no pack with this hash\n");
        else
            refuse_for_now(*request, "missing: redis\n");
    }
    gateway->assets.waiting -= wanted->waiting.count;
    RW_FREE(wanted->waiting);
}

static void forget(rw_gateway *gateway, version *wanted) {
    answer_waiting(gateway, wanted);
    rw_dict_remove(&gateway->assets.versions, wanted->hash);
    rw_packs_release(gateway->catalog.packs, &wanted->pack);
    free(wanted);
}

static void load(rw_gateway *gateway, version *wanted) {
    rw_pack_status status = rw_packs_acquire(gateway->catalog.packs, wanted->hash, &wanted->pack);
    if (status == RW_PACK_READY) {
        wanted->kept_until_us = gateway->port->now_us + KEPT_US;
        answer_waiting(gateway, wanted);
    } else if (status != RW_PACK_PENDING) {
        wanted->state = status == RW_PACK_BROKEN ? ABSENT : UNREACHABLE;
    }
}

int64_t rw_assets_step(rw_gateway *gateway) {
    int64_t next_us = RW_NEVER;
    version *wanted;
    for (rw_dict cursor = gateway->assets.versions; (wanted = rw_dict_next(&cursor));) {
        if (wanted->state == STORED && !wanted->pack)
            load(gateway, wanted);
        bool failed = wanted->state == ABSENT || wanted->state == UNREACHABLE;
        if (failed || (wanted->pack && gateway->port->now_us >= wanted->kept_until_us))
            forget(gateway, wanted);
        else if (wanted->pack)
            next_us = RW_MIN(next_us, wanted->kept_until_us);
    }
    return next_us;
}

void rw_assets_close(rw_gateway *gateway) {
    version *wanted;
    for (rw_dict cursor = gateway->assets.versions; (wanted = rw_dict_next(&cursor));)
        forget(gateway, wanted);
}
