/* Keeping a room in Redis: its checkpoints, and the last write with which its owner lets it go. */
#include "host/hosted.h"

#include "base/assert.h"
#include "host/listing.h"
#include "host/recorder.h"
#include "store/scripts.h"

#include <inttypes.h>

/* A room that has run this long has not crashed its adopter. */
#define PROOF_US (500 * RW_MS)
/* A room with no seats stays this long, and also if a job is due this soon after that. */
#define LINGER_US RW_SECOND

/* As RW_ROOM_FIELDS, for a room that may not have been loaded. */
#define HOSTED_FIELDS(hosted)                                                                      \
    RW_TEXT("room", (hosted)->id), RW_INT("epoch", (hosted)->epoch),                               \
        RW_TEXT((hosted)->pack_hash ? "pack" : NULL,                                               \
                (hosted)->room ? (hosted)->room->scene.pack->hash : (hosted)->pack_hash)

static const char *const leave_events[] = {
    [RW_LEAVE_SLEEP] = "room_hibernated",
    [RW_LEAVE_HAND_OVER] = "room_handed_over",
    [RW_LEAVE_CLOSE] = "room_closed",
    [RW_LEAVE_QUARANTINE] = "room_quarantined",
};

static rw_bytes number_text(rw_hosted *hosted, int64_t number) {
    return rw_bytes_of_text(rw_arena_format(&hosted->host->env.scratch, "%" PRId64, number));
}

/* When a sleeping room must be woken, or RW_NEVER. */
static int64_t wake_ms_of(const rw_scene *scene) {
    return RW_MIN(rw_jobs_earliest_utc_ms(scene), rw_outbox_wake_ms(scene));
}

/* Whether anything from outside has reached it, so that a restore must not discard it unasked. */
static bool is_used(const rw_room *room) {
    const rw_ledger *ledger = &room->scene.ledger;
    return room->players.seated.count || rw_dict_count(&ledger->senders) ||
           rw_dict_count(&ledger->results);
}

static void write_checkpoint(rw_hosted *hosted, const char *then, rw_store_done *done) {
    rw_env *env = &hosted->host->env;
    rw_scene *scene = &hosted->room->scene;
    bool sleeping = hosted->phase == RW_LEAVING && hosted->how == RW_LEAVE_SLEEP;
    int64_t wake_ms = sleeping ? wake_ms_of(scene) : RW_NEVER;
    rw_recorder_write(hosted);
    rw_bytes checkpoint = rw_room_save(hosted->room, sleeping);
    hosted->proving = env->port->now_us - hosted->opened_us >= PROOF_US;
    hosted->write_started_us = env->port->now_us;
    hosted->saving_us = hosted->saving_us ? hosted->saving_us : hosted->unsaved_us;
    hosted->unsaved_us = 0;
    const rw_bytes arguments[] = {
        rw_bytes_of_text(hosted->id),
        number_text(hosted, (int64_t)hosted->epoch),
        number_text(hosted, (int64_t)scene->checkpoints_taken),
        rw_bytes_of_text(then),
        rw_bytes_of_text(scene->pack->hash),
        checkpoint,
        rw_listing(&hosted->room->players, &env->scratch),
        rw_bytes_of_text(hosted->proving ? "proven" : ""),
        wake_ms == RW_NEVER ? rw_bytes_of_text("") : number_text(hosted, wake_ms),
        rw_pools_usage(scene, &env->scratch),
        rw_bytes_of_text(hosted->reload_error ? hosted->reload_error : ""),
        rw_bytes_of_text(is_used(hosted->room) ? "used" : ""),
    };
    rw_hosted_store(hosted, &rw_script_room_checkpoint, arguments, RW_COUNT_OF(arguments), done);
    env->counts.checkpoint_bytes += checkpoint.length;
    rw_arena_reset(&env->scratch);
}

void rw_keep_fenced(rw_hosted *hosted) {
    RW_LOG_WARN("room_fenced", HOSTED_FIELDS(hosted));
    rw_host_tell_gone(hosted->host, hosted->id, hosted->epoch);
    rw_hosted_drop(hosted);
}

/* False if the write may not have happened. */
static bool note_reply(rw_hosted *hosted, const rw_reply *reply) {
    rw_env *env = &hosted->host->env;
    bool failed = reply->kind == RW_REPLY_FAILED;
    /* That Redis is away is logged once for the process, not once for each room. */
    if (failed && !hosted->write_failing && env->port->store_up)
        RW_LOG_WARN("checkpoint_failed", HOSTED_FIELDS(hosted),
                    RW_TEXT("reason", rw_reply_text(reply)));
    hosted->write_failing = failed;
    env->counts.checkpoints_failed += failed;
    return !failed;
}

static void checkpoint_written(void *user, const rw_reply *reply) {
    rw_hosted *hosted = user;
    if (!rw_hosted_stored(hosted))
        return;
    rw_host *host = hosted->host;
    rw_scene *scene = &hosted->room->scene;
    if (!note_reply(hosted, reply)) {
        scene->urgent = true;
    } else if (strcmp(rw_reply_text(reply), "saved") == 0) {
        rw_queue_push(&scene->queue, (rw_arrival){RW_ARRIVAL_SAVED, .a = scene->checkpoints_taken});
        host->env.counts.checkpoints++;
        hosted->saving_us = 0;
        rw_histogram_add(&host->env.counts.checkpoint_latency_us,
                         host->env.port->now_us - hosted->write_started_us);
        hosted->proven = hosted->proving;
        if (hosted->proven && host->on_trial == hosted)
            host->on_trial = NULL;
    } else {
        rw_keep_fenced(hosted);
        return;
    }
    if (hosted->phase == RW_LEAVING)
        rw_hosted_retry(hosted, 0);
    else if (scene->urgent && !hosted->write_failing)
        write_checkpoint(hosted, "run", checkpoint_written);
}

static void tell_timers(rw_hosted *hosted) {
    rw_port *port = hosted->host->env.port;
    RwBus__Sleeping sleeping = RW_BUS__SLEEPING__INIT;
    sleeping.due_utc_ms = wake_ms_of(&hosted->room->scene);
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_SLEEPING;
    message.sleeping = &sleeping;
    for (size_t i = 0; i < port->member_count && sleeping.due_utc_ms != RW_NEVER; i++)
        if (port->members[i].service == RW_SERVICE_TIMER)
            port->send(port, port->members[i].id, RW_LANE_FLUSH, &message);
}

static void last_written(void *user, const rw_reply *reply) {
    rw_hosted *hosted = user;
    if (!rw_hosted_stored(hosted))
        return;
    if (!note_reply(hosted, reply)) {
        rw_hosted_retry(hosted, RW_RETRY_US);
        return;
    }
    if (strcmp(rw_reply_text(reply), "fenced") == 0) {
        rw_keep_fenced(hosted);
        return;
    }
    RW_LOG_FIELDS(hosted->how == RW_LEAVE_QUARANTINE ? RW_ERROR : RW_INFO,
                  leave_events[hosted->how], HOSTED_FIELDS(hosted),
                  RW_TEXT("reason", hosted->reason),
                  RW_INT("tick", hosted->room ? hosted->room->scene.tick : 0));
    if (hosted->how == RW_LEAVE_SLEEP && hosted->room)
        tell_timers(hosted);
    if (hosted->how == RW_LEAVE_HAND_OVER)
        rw_host_tell_gone(hosted->host, hosted->id, hosted->epoch);
    if (hosted->reloading)
        rw_reload_reopen(hosted);
    else
        rw_hosted_drop(hosted);
}

void rw_keep_write_last(rw_hosted *hosted) {
    if (hosted->storing)
        return;
    if (hosted->how == RW_LEAVE_SLEEP || hosted->how == RW_LEAVE_HAND_OVER) {
        write_checkpoint(hosted, hosted->how == RW_LEAVE_SLEEP ? "sleep" : "hand_over",
                         last_written);
        return;
    }
    const rw_bytes arguments[] = {
        rw_bytes_of_text(hosted->id),
        number_text(hosted, (int64_t)hosted->epoch),
        rw_bytes_of_text(hosted->how == RW_LEAVE_QUARANTINE ? hosted->reason : ""),
    };
    rw_hosted_store(hosted, &rw_script_room_close, arguments, RW_COUNT_OF(arguments), last_written);
    rw_arena_reset(&hosted->host->env.scratch);
}

void rw_keep_leave(rw_hosted *hosted, rw_leave how, const char *reason) {
    hosted->phase = RW_LEAVING;
    hosted->how = how;
    hosted->reason = reason;
    rw_call_cancel(hosted->host->env.calls, &hosted->flush_call);
    rw_keep_write_last(hosted);
}

/* Whether a room with no seats has work that sleep would hold up. */
static bool has_work(const rw_room *room) {
    const rw_scene *scene = &room->scene;
    /* Room time would stop, and with it the game's schedules. */
    if (scene->kind->autostart && (scene->jobs.room_time_rule_count || scene->wiring.waits))
        return true;
    return scene->wiring.signals.count ||
           rw_jobs_earliest_utc_ms(scene) <= scene->utc_ms + 2 * LINGER_US / RW_MS;
}

/* True if the room has begun to leave. */
static bool leave_if_idle(rw_hosted *hosted) {
    const rw_room *room = hosted->room;
    int64_t now_us = hosted->host->env.port->now_us;
    bool occupied = room->players.seated.count || room->held.count;
    if (occupied)
        hosted->busy_us = now_us;
    if (occupied || (!room->players.finished && now_us - hosted->busy_us < LINGER_US))
        return false;
    bool ending = room->players.finished || !room->scene.kind->persistent;
    if (rw_outbox_keeps_awake(&room->scene) || rw_ledger_keeps_awake(&room->scene, ending))
        return false;
    if (ending && room->scene.outbox.count)
        rw_keep_leave(hosted, RW_LEAVE_SLEEP, "its outbox waits to try again");
    else if (room->players.finished)
        rw_keep_leave(hosted, RW_LEAVE_CLOSE, "the game is over");
    else if (!room->scene.kind->persistent)
        rw_keep_leave(hosted, RW_LEAVE_CLOSE, "no seat is taken");
    else if (!has_work(room))
        rw_keep_leave(hosted, RW_LEAVE_SLEEP, "no seat is taken");
    else
        hosted->busy_us = now_us;
    return hosted->phase == RW_LEAVING;
}

void rw_keep_after_flush(rw_hosted *hosted) {
    const rw_host *host = hosted->host;
    const rw_scene *scene = &hosted->room->scene;
    int64_t now_us = host->env.port->now_us;
    if (!hosted->unsaved_us && rw_room_dirty(hosted->room))
        hosted->unsaved_us = now_us;
    /* Without Redis a room can go nowhere, so it runs on. */
    if (!host->env.port->store_up || leave_if_idle(hosted))
        return;
    /* Straight after a flush the queue is empty, so a handover now leaves nothing behind. */
    if (host->draining || rw_world_ids_low(&scene->world)) {
        rw_keep_leave(hosted, RW_LEAVE_HAND_OVER,
                      host->draining ? "the process is stopping" : "it needs a new epoch for ids");
        return;
    }
    if (rw_reload_after_flush(hosted))
        return;
    if (rw_recorder_wants_new_part(hosted) &&
        rw_reload_restart(hosted, "its recording needs a new part"))
        return;
    bool periodic = now_us >= hosted->next_checkpoint_us && rw_room_dirty(hosted->room);
    bool proof = !hosted->proven && now_us - hosted->opened_us >= PROOF_US;
    bool resting = hosted->write_failing && now_us - hosted->write_started_us < RW_RETRY_US;
    if (hosted->storing || resting || !(periodic || proof || scene->urgent))
        return;
    int64_t period_us = scene->kind->checkpoint_ms * RW_MS;
    if (periodic)
        hosted->next_checkpoint_us =
            now_us + period_us - (now_us - hosted->next_checkpoint_us) % period_us;
    write_checkpoint(hosted, "run", checkpoint_written);
}
