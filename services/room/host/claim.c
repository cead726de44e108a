/* Becoming a room's owner: claim it in Redis, read its pack, and create or restore it. */
#include "host/hosted.h"

#include "base/assert.h"
#include "host/recorder.h"
#include "store/full.h"
#include "store/scripts.h"
#include "wire/wire.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>

#define SWEEP_US RW_SECOND
#define ERROR(name) RW_CLIENT__ERROR_CODE__ERROR_CODE_##name

enum {
    OPENING_MAX = 4096, /* rooms that are not running yet; more are refused as UNAVAILABLE */
    INVITE_LENGTH = 8,
    SUSPECT_FAILURES = 2, /* as in room_claim.lua */
};

/* Without I, O, 0 and 1, which people mistake for one another. */
static void make_invite(rw_host *host, char code[INVITE_LENGTH + 1]) {
    static const char alphabet[] = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    uint8_t bytes[crypto_generichash_BYTES_MIN];
    host->invites_made++;
    crypto_generichash(bytes, sizeof bytes, (const uint8_t *)&host->invites_made,
                       sizeof host->invites_made, host->settings.invite_seed,
                       sizeof host->settings.invite_seed);
    for (size_t i = 0; i < INVITE_LENGTH; i++)
        code[i] = alphabet[bytes[i] % 32];
    code[INVITE_LENGTH] = '\0';
}

static void refuse(rw_hosted *hosted, RwClient__ErrorCode code, const char *message) {
    rw_hosted_answer_parked(hosted, 0, (rw_refusal){code, message});
}

/* A room with no checkpoint has nothing worth keeping. */
static void give_up(rw_hosted *hosted, const char *reason) {
    bool stored = hosted->checkpoint.length > 0;
    if (!stored)
        refuse(hosted, ERROR(INVALID), reason);
    rw_keep_leave(hosted, stored ? RW_LEAVE_QUARANTINE : RW_LEAVE_CLOSE, reason);
}

rw_room_def rw_hosted_room_def(rw_hosted *hosted, const rw_pack *pack, const rw_room_kind *kind) {
    rw_env *env = &hosted->host->env;
    return (rw_room_def){
        env,  hosted->id,   hosted->epoch,  pack,
        kind, hosted->spec, hosted->invite, rw_pace_grid(hosted->id, kind, env->port->now_us)};
}

static void start(rw_hosted *hosted, const rw_room_kind *kind) {
    rw_host *host = hosted->host;
    rw_env *env = &host->env;
    int64_t now_us = env->port->now_us;
    rw_host_follow_clock(host); /* this room starts by the new clock, and must not be moved too */
    rw_room_def def = rw_hosted_room_def(hosted, hosted->pack, kind);
    hosted->flushed_us = def.start_us;
    rw_bytes checkpoint = rw_buffer_bytes(&hosted->checkpoint);
    const char *problem = NULL;
    hosted->room =
        checkpoint.length ? rw_room_restore(&def, checkpoint, &problem) : rw_room_create(&def);
    if (!hosted->room) {
        give_up(hosted, rw_arena_format(&hosted->arena, "its checkpoint is unusable: %s", problem));
        return;
    }
    rw_reload_migrate(hosted);
    rw_reload_end(hosted);
    kind = hosted->room->scene.kind;
    RW_LOG_INFO("room_opened", RW_ROOM_FIELDS(&hosted->room->scene), RW_TEXT("kind", kind->name),
                RW_BOOL("restored", checkpoint.length > 0),
                RW_INT("tick", hosted->room->scene.tick));
    rw_recorder_start(hosted, def.start_us);
    rw_buffer_free(&hosted->checkpoint);
    rw_arena_reset(&env->scratch);
    hosted->phase = RW_RUNNING;
    hosted->opened_us = hosted->busy_us = now_us;
    hosted->next_checkpoint_us = rw_pace_first_checkpoint(&hosted->room->scene, now_us);
    host->running++;
    rw_pace_start(hosted);
    rw_hosted_dispatch_parked(hosted);
}

static void load(rw_hosted *hosted) {
    if (!rw_reload_ready(hosted)) {
        rw_hosted_retry(hosted, hosted->host->env.port->store_up ? 2 * RW_MS : RW_RETRY_US);
        return;
    }
    rw_pack_status status = rw_packs_acquire(hosted->host->packs, hosted->pack_hash, &hosted->pack);
    if (status == RW_PACK_PENDING || status == RW_PACK_UNAVAILABLE) {
        rw_hosted_retry(hosted, status == RW_PACK_PENDING ? 2 * RW_MS : RW_RETRY_US);
        return;
    }
    if (status == RW_PACK_BROKEN || !hosted->spec) {
        give_up(hosted, hosted->spec ? "its pack cannot be loaded" : "its record is damaged");
        return;
    }
    uint32_t kind = RW_INDEX_OF(hosted->pack->kinds, hosted->spec->kind);
    if (kind == RW_NO_INDEX)
        give_up(hosted, rw_arena_format(&hosted->arena, "the game has no kind of room \"%s\"",
                                        hosted->spec->kind));
    else
        start(hosted, &hosted->pack->kinds.items[kind]);
}

static void take(rw_hosted *hosted, const rw_reply *reply) {
    rw_host *host = hosted->host;
    rw_arena *arena = &hosted->arena;
    rw_bytes checkpoint = rw_reply_at(reply, 5)->text;
    hosted->epoch = (uint64_t)rw_reply_at(reply, 1)->integer;
    hosted->spec =
        rw_wire_decode(&rw_store__room_spec__descriptor, rw_reply_at(reply, 2)->text, arena);
    hosted->invite = rw_arena_format(arena, "%s", rw_reply_text(rw_reply_at(reply, 3)));
    hosted->pack_hash = rw_arena_format(arena, "%s", rw_reply_text(rw_reply_at(reply, 4)));
    hosted->target.pack = rw_arena_format(arena, "%s", rw_reply_text(rw_reply_at(reply, 7)));
    hosted->target.serial = rw_reply_at(reply, 8)->integer;
    hosted->target.forced = rw_reply_at(reply, 9)->integer != 0;
    for (size_t i = 10; i < reply->count; i++)
        rw_dict_put(&hosted->target.accepted, rw_reply_text(&reply->items[i]), hosted);
    rw_buffer_append(&hosted->checkpoint, checkpoint.data, checkpoint.length);
    if (host->on_trial == hosted && rw_reply_at(reply, 6)->integer < SUSPECT_FAILURES)
        host->on_trial = NULL;
    hosted->phase = RW_LOADING;
    load(hosted);
}

static void claimed(void *user, const rw_reply *reply) {
    rw_hosted *hosted = user;
    if (!rw_hosted_stored(hosted))
        return;
    const char *verdict = rw_reply_text(rw_reply_at(reply, 0));
    const rw_reply *detail = rw_reply_at(reply, 1);
    if (strcmp(verdict, "claimed") == 0) {
        take(hosted, reply);
        return;
    }
    if (strcmp(verdict, "owned") == 0) {
        rw_hosted_answer_parked(hosted, rw_peer_parse(detail->text),
                                (rw_refusal){ERROR(UNAVAILABLE), "its owner is unknown"});
    } else if (strcmp(verdict, "no_game") == 0) {
        refuse(hosted, ERROR(NO_GAME), "no such game is published");
    } else if (strcmp(verdict, "absent") == 0 && !hosted->create.length) {
        refuse(hosted, ERROR(NO_ROOM), "there is no such room");
    } else if (strcmp(verdict, "quarantined") == 0) {
        RW_LOG_WARN("room_refused", RW_TEXT("room", hosted->id),
                    RW_TEXT("reason", rw_reply_text(detail)));
        refuse(hosted, ERROR(QUARANTINED), "that room is in quarantine");
    } else if (rw_store_full(reply)) {
        refuse(hosted, ERROR(UNAVAILABLE), RW_STORE_FULL);
    } else {
        /* The claim may have been made though its reply was lost, so it cannot be left at that. */
        hosted->suspect |= strcmp(verdict, "suspect") == 0;
        rw_hosted_retry(hosted, reply->kind == RW_REPLY_FAILED ? RW_RETRY_US : 20 * RW_MS);
        return;
    }
    rw_hosted_drop(hosted);
}

static void claim(rw_hosted *hosted) {
    rw_host *host = hosted->host;
    if (hosted->suspect && host->on_trial && host->on_trial != hosted) {
        rw_hosted_retry(hosted, 50 * RW_MS);
        return;
    }
    if (hosted->suspect)
        host->on_trial = hosted;
    char self[RW_PEER_TEXT_BYTES];
    char invite[INVITE_LENGTH + 1];
    make_invite(host, invite);
    char skipped_ms[24];
    snprintf(skipped_ms, sizeof skipped_ms, "%" PRId64, host->env.port->skipped_us / RW_MS);
    const rw_bytes arguments[] = {
        rw_bytes_of_text(hosted->id),
        rw_bytes_of_text(rw_peer_format(host->env.port->self, self)),
        rw_buffer_bytes(&hosted->create),
        rw_bytes_of_text(invite),
        rw_bytes_of_text(hosted->suspect ? "alone" : ""),
        rw_bytes_of_text(skipped_ms),
    };
    rw_hosted_store(hosted, &rw_script_room_claim, arguments, RW_COUNT_OF(arguments), claimed);
}

void rw_hosted_open(rw_hosted *hosted) {
    if (hosted->phase == RW_CLAIMING)
        claim(hosted);
    else
        load(hosted);
}

rw_hosted *rw_host_open(rw_host *host, const char *id, rw_bytes create) {
    rw_hosted *hosted = rw_dict_get(&host->rooms, id);
    bool fresh = !hosted;
    if (fresh && (host->draining || !host->env.port->store_up ||
                  rw_dict_count(&host->rooms) - host->running >= OPENING_MAX))
        return NULL;
    if (fresh)
        hosted = rw_hosted_create(host, id);
    if (hosted->phase == RW_CLAIMING && !hosted->create.length)
        rw_buffer_append(&hosted->create, create.data, create.length);
    if (fresh)
        claim(hosted);
    return hosted;
}

/* A restore has replaced these rooms. One in which nothing changes would never write, and so never
 * find that it is fenced. */
static void doubt_rooms_before(rw_host *host, uint64_t epoch) {
    rw_hosted *hosted;
    for (rw_dict cursor = host->rooms; (hosted = rw_dict_next(&cursor));)
        if (hosted->room && hosted->epoch < epoch)
            hosted->room->scene.urgent = true;
}

/* Every room process sweeps, and each takes the rooms that hash to it. */
static void swept(void *user, const rw_reply *reply) {
    rw_host *host = user;
    rw_port *port = host->env.port;
    host->sweeping = false;
    for (size_t i = 0; reply->kind == RW_REPLY_ARRAY && i < reply->count; i++) {
        const rw_reply *id = &reply->items[i];
        if (id->kind == RW_REPLY_INTEGER) {
            doubt_rooms_before(host, (uint64_t)id->integer);
            continue;
        }
        if (rw_port_pick(port, RW_SERVICE_ROOM, rw_bytes_hash(id->text)) == port->self)
            rw_host_open(host, rw_reply_text(id), (rw_bytes){0});
        host->next_sweep_us = RW_MIN(host->next_sweep_us, port->now_us + RW_RETRY_US);
    }
}

void rw_host_sweep(rw_host *host) {
    rw_port *port = host->env.port;
    host->next_sweep_us = port->now_us + SWEEP_US;
    if (host->sweeping || host->draining || !port->store_up)
        return;
    host->sweeping = true;
    port->store(port, &rw_script_room_sweep, NULL, 0, swept, host);
}
