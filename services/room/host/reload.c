/* Moving rooms to their game's current version. See docs/updating.md.
 *
 * A room migrates only as it opens. One that is running is handed over to this same process, so
 * its clients start again from a Joined, as after any takeover, and get the new schema with it. */
#include "host/hosted.h"

#include "base/memory.h"
#include "pack/compatibility.h"
#include "store/scripts.h"

#include <inttypes.h>
#include <stdio.h>

#define POLL_US RW_SECOND /* for when a gateway's word of a deploy is lost */

typedef struct {
    char pack[RW_PACK_HASH_BYTES];
    int64_t serial;
    bool played; /* a room here has looked at it since the last change */
} version;

/* Starts to read a pack, so that it is there by the next flush. */
static void prefetch(rw_host *host, const char *hash) {
    const rw_pack *pack = NULL;
    rw_packs_acquire(host->packs, hash, &pack);
    rw_packs_release(host->packs, &pack);
}

static void polled(void *user, const rw_reply *reply) {
    rw_host *host = user;
    host->polling = false;
    for (size_t i = 0; reply->kind == RW_REPLY_ARRAY && i < reply->count; i++) {
        const rw_reply *row = &reply->items[i];
        const char *game = rw_reply_text(rw_reply_at(row, 0));
        version *current = rw_dict_get(&host->versions, game);
        if (!current)
            rw_dict_put(&host->versions, game, current = RW_NEW(version));
        snprintf(current->pack, sizeof current->pack, "%s", rw_reply_text(rw_reply_at(row, 1)));
        int64_t serial = rw_reply_at(row, 2)->integer;
        if (current->played && serial != current->serial) {
            current->played = false;
            prefetch(host, current->pack);
        }
        current->serial = serial;
    }
}

int64_t rw_reload_poll(rw_host *host) {
    rw_port *port = host->env.port;
    if (host->polling || !host->running || !port->store_up)
        return RW_NEVER;
    if (port->now_us >= host->next_poll_us) {
        host->next_poll_us = port->now_us + POLL_US;
        host->polling = true;
        port->store(port, &rw_script_pack_current, NULL, 0, polled, host);
    }
    return host->next_poll_us;
}

void rw_reload_free(rw_host *host) {
    rw_dict cursor = host->versions;
    for (version *each; (each = rw_dict_next(&cursor));)
        free(each);
    rw_dict_free(&host->versions);
}

static void set_reloading(rw_hosted *hosted, bool reloading) {
    hosted->host->reloading += (size_t)reloading - (size_t)hosted->reloading;
    hosted->reloading = reloading;
}

/* False while it is being read. Otherwise `next_pack` is that pack, or NULL if it is broken. */
static bool fetch(rw_hosted *hosted, const char *hash) {
    rw_packs *packs = hosted->host->packs;
    rw_packs_release(packs, &hosted->next_pack);
    rw_pack_status status = rw_packs_acquire(packs, hash, &hosted->next_pack);
    return status == RW_PACK_READY || status == RW_PACK_BROKEN;
}

bool rw_reload_after_flush(rw_hosted *hosted) {
    const rw_host *host = hosted->host;
    version *current = rw_dict_get(&host->versions, hosted->pack->name);
    if (current)
        current->played = true;
    bool spent = hosted->room->players.finished && !hosted->room->scene.outbox.count;
    if (!current || current->serial <= hosted->target.serial || spent ||
        strcmp(current->pack, (hosted->webhook_pack ? hosted->webhook_pack : hosted->pack)->hash) ==
            0)
        return false;
    /* The pack is read first, so that the room does not stand still for that. */
    if (host->reloading >= RW_RELOADING_MAX || hosted->write_failing ||
        !fetch(hosted, current->pack))
        return false;
    return rw_reload_restart(hosted, "its game has a new version");
}

bool rw_reload_restart(rw_hosted *hosted, const char *reason) {
    if (hosted->host->reloading >= RW_RELOADING_MAX || hosted->write_failing)
        return false;
    set_reloading(hosted, true);
    rw_keep_leave(hosted, RW_LEAVE_HAND_OVER, reason);
    return true;
}

void rw_reload_reopen(rw_hosted *hosted) {
    rw_host *host = hosted->host;
    char *id = rw_strdup(hosted->id);
    rw_hosted_drop(hosted);
    /* If this process cannot take it now, a sweep finds it. */
    rw_hosted *again = host->stopping ? NULL : rw_host_open(host, id, (rw_bytes){0});
    if (again)
        set_reloading(again, true);
    free(id);
}

bool rw_reload_ready(rw_hosted *hosted) {
    return !*hosted->target.pack || fetch(hosted, hosted->target.pack);
}

/* A room that has slept through a forced version may lose what that one accepted, and no more. */
static bool may_lose(const rw_hosted *hosted) {
    rw_losses losses = {0};
    rw_pack_losses(hosted->pack, hosted->next_pack, hosted->spec->kind, &losses,
                   &hosted->host->env.scratch);
    bool accepted = losses.count > 0;
    RW_EACH (loss, losses)
        accepted &= rw_dict_get(&hosted->target.accepted, *loss) != NULL;
    RW_FREE(losses);
    return accepted || hosted->target.forced;
}

/* Returns NULL, or else why the room is as it was. */
static const char *migrate(rw_hosted *hosted) {
    rw_env *env = &hosted->host->env;
    const rw_pack *pack = hosted->next_pack;
    if (!pack)
        return "the new pack cannot be loaded";
    uint32_t index = RW_INDEX_OF(pack->kinds, hosted->spec->kind);
    if (index == RW_NO_INDEX)
        return rw_arena_format(&env->scratch, "the new pack has no kind of room \"%s\"",
                               hosted->spec->kind);
    rw_room_def def = rw_hosted_room_def(hosted, pack, &pack->kinds.items[index]);
    const char *problem = NULL;
    rw_room *room = rw_room_migrate(hosted->room, &def, may_lose(hosted), &problem);
    if (!room)
        return problem;
    rw_room_destroy(&hosted->room);
    hosted->room = room;
    hosted->flushed_us = def.start_us;
    hosted->next_pack = hosted->pack;
    hosted->pack = pack;
    return NULL;
}

void rw_reload_migrate(rw_hosted *hosted) {
    rw_room_counts *counts = &hosted->host->env.counts;
    if (!*hosted->target.pack)
        return;
    if (hosted->room->players.finished) {
        hosted->room->scene.outbox.newer_pack = hosted->webhook_pack = hosted->next_pack;
        hosted->next_pack = NULL;
        return;
    }
    const char *problem = migrate(hosted);
    rw_scene *scene = &hosted->room->scene;
    scene->urgent = true;
    counts->reloads += !problem;
    counts->reloads_failed += problem != NULL;
    if (problem) {
        hosted->reload_error =
            rw_arena_format(&hosted->arena, "%" PRId64 ":%s", hosted->target.serial, problem);
        RW_LOG_ERROR("reload_failed", RW_TEXT("room", scene->id), RW_INT("epoch", scene->epoch),
                     RW_TEXT("pack", hosted->target.pack), RW_TEXT("old_pack", hosted->pack_hash),
                     RW_TEXT("reason", problem));
    } else {
        RW_LOG_INFO("room_reloaded", RW_TEXT("room", scene->id), RW_INT("epoch", scene->epoch),
                    RW_TEXT("pack", hosted->target.pack), RW_TEXT("old_pack", hosted->pack_hash));
    }
}

void rw_reload_end(rw_hosted *hosted) {
    set_reloading(hosted, false);
    rw_packs_release(hosted->host->packs, &hosted->next_pack);
}
