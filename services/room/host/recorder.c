#include "host/recorder.h"

#include "base/assert.h"
#include "base/memory.h"
#include "record/tape.h"
#include "store/scripts.h"
#include "wire/wire.h"

#include <inttypes.h>

#define WRITE_US RW_SECOND
/* A new part costs players a snapshot, so it does not come sooner than this. */
#define PART_US_MIN (10 * RW_SECOND)
#define AFTER_FAILURE_US (600 * RW_SECOND)
/* How long a room that has gone keeps trying its last write. */
#define LAST_WRITE_US (60 * RW_SECOND)

struct rw_recorder {
    rw_host *host;
    rw_hosted *hosted; /* NULL once the room has gone */
    rw_arena arena;
    const char *room, *kind, *id;
    const char *packs[2]; /* the second may be NULL */
    uint64_t epoch, first_tick, last_tick;
    bool created, stopped;
    size_t bytes_max;
    rw_tape tape;
    size_t written; /* bytes that Redis has */
    /* Where the writes that are on their way end, oldest first. One that comes before a checkpoint
     * cannot wait for the periodic one, so it sends that one's bytes again. */
    size_t ends[2], writes;
    int64_t next_write_us, new_part_us, give_up_us;
};

/* What has been taped is still written. */
static void stop(rw_recorder *self, const char *reason, int64_t new_part_us) {
    RW_LOG_WARN("recording_stopped", RW_TEXT("room", self->room), RW_INT("epoch", self->epoch),
                RW_TEXT("reason", reason));
    self->stopped = true;
    self->new_part_us = new_part_us;
}

static RwStore__Opening describe_opening(const rw_hosted *hosted, int64_t start_us) {
    RwStore__Opening opening = RW_STORE__OPENING__INIT;
    opening.epoch = hosted->epoch;
    opening.spec = (RwStore__RoomSpec *)hosted->spec;
    opening.invite = hosted->invite;
    opening.checkpoint = rw_wire_field(rw_buffer_bytes(&hosted->checkpoint));
    opening.pack = hosted->pack_hash;
    opening.start_us = start_us;
    if (strcmp(hosted->pack->hash, hosted->pack_hash) != 0) {
        opening.migrated_pack = hosted->pack->hash;
        opening.migrated_start_us = hosted->flushed_us;
    }
    if (hosted->webhook_pack)
        opening.webhook_pack = hosted->webhook_pack->hash;
    return opening;
}

void rw_recorder_start(rw_hosted *hosted, int64_t start_us) {
    rw_host *host = hosted->host;
    const rw_scene *scene = &hosted->room->scene;
    if (!scene->kind->record_bytes || !host->settings.recordings_mib)
        return;
    int64_t now_us = host->env.port->now_us;
    rw_recorder *self = hosted->recorder = RW_NEW(rw_recorder);
    *self = (rw_recorder){
        .host = host,
        .hosted = hosted,
        .id = "",
        .epoch = hosted->epoch,
        .first_tick = scene->tick,
        .last_tick = scene->tick,
        .created = !hosted->checkpoint.length,
        .bytes_max = scene->kind->record_bytes,
        .next_write_us = now_us,
        .new_part_us = now_us + PART_US_MIN,
    };
    RW_PUSH(host->recorders, self);
    RwStore__Opening opening = describe_opening(hosted, start_us);
    const char *other = *opening.migrated_pack ? opening.migrated_pack : opening.webhook_pack;
    self->room = rw_arena_format(&self->arena, "%s", hosted->id);
    self->kind = rw_arena_format(&self->arena, "%s", scene->kind->name);
    self->packs[0] = rw_arena_format(&self->arena, "%s", opening.pack);
    self->packs[1] = *other ? rw_arena_format(&self->arena, "%s", other) : NULL;
    if (hosted->checkpoint.length > self->bytes_max / 4) {
        stop(self, "the room's checkpoint is more than a quarter of record_mib", RW_NEVER);
        return;
    }
    rw_tape_start(&self->tape, hosted->room, opening);
}

static size_t part_bytes(const rw_recorder *self) {
    return self->written + self->tape.bytes.length;
}

void rw_recorder_flush(rw_hosted *hosted, int64_t at_us) {
    rw_recorder *self = hosted->recorder;
    if (!self || self->stopped) {
        rw_room_flush(hosted->room, at_us);
        return;
    }
    size_t before = self->tape.bytes.length;
    rw_tape_flush(&self->tape, hosted->room, at_us);
    if (part_bytes(self) <= self->bytes_max) {
        self->last_tick = hosted->room->scene.tick;
        return;
    }
    self->tape.bytes.length = before;
    stop(self, "it filled record_mib before a new part could begin", self->new_part_us);
}

bool rw_recorder_wants_new_part(const rw_hosted *hosted) {
    const rw_recorder *self = hosted->recorder;
    return self && (self->stopped || part_bytes(self) >= self->bytes_max / 2) &&
           self->host->env.port->now_us >= self->new_part_us && !hosted->room->players.finished;
}

static void written(void *user, const rw_reply *reply) {
    rw_recorder *self = user;
    rw_buffer *waiting = &self->tape.bytes;
    size_t taken = self->ends[0] - self->written;
    self->ends[0] = self->ends[1];
    self->writes--;
    if (!waiting->length) /* the write before this one was dropped */
        return;
    if (reply->kind == RW_REPLY_FAILED) {
        if (self->host->draining)
            self->give_up_us = 0;
        return;
    }
    int64_t now_us = self->host->env.port->now_us;
    if (strcmp(rw_reply_text(rw_reply_at(reply, 0)), "written") != 0) {
        rw_buffer_free(waiting);
        if (self->hosted)
            stop(self, "Redis no longer has its start; is --recordings-mib too small?",
                 now_us + AFTER_FAILURE_US);
        return;
    }
    if (!*self->id)
        self->id = rw_arena_format(&self->arena, "%s", rw_reply_text(rw_reply_at(reply, 1)));
    self->written += taken;
    waiting->length -= taken;
    memmove(waiting->data, waiting->data + taken, waiting->length);
    if (!self->hosted)
        self->next_write_us = now_us;
}

static rw_bytes digits(rw_arena *arena, uint64_t number) {
    return rw_bytes_of_text(rw_arena_format(arena, "%" PRIu64, number));
}

static bool can_write(const rw_recorder *self) {
    return self->tape.bytes.length && !self->writes && self->host->env.port->store_up;
}

static void write_waiting(rw_recorder *self) {
    const rw_host_settings *settings = &self->host->settings;
    rw_port *port = self->host->env.port;
    rw_arena arena = {0};
    const rw_bytes arguments[] = {
        rw_bytes_of_text(self->room),
        digits(&arena, self->epoch),
        rw_bytes_of_text(self->id),
        digits(&arena, self->written),
        rw_buffer_bytes(&self->tape.bytes),
        rw_bytes_of_text(self->kind),
        digits(&arena, self->first_tick),
        digits(&arena, self->last_tick),
        digits(&arena, self->bytes_max),
        digits(&arena, (uint64_t)settings->recordings_mib << 20),
        digits(&arena, (uint64_t)settings->recordings_hours * 3600 * 1000),
        rw_bytes_of_text(self->created ? "created" : "restored"),
        rw_bytes_of_text(self->packs[0]),
        rw_bytes_of_text(self->packs[1] ? self->packs[1] : ""),
    };
    self->ends[self->writes++] = part_bytes(self);
    self->next_write_us = port->now_us + WRITE_US;
    port->store(port, &rw_script_recording_write, arguments,
                RW_COUNT_OF(arguments) - !self->packs[1], written, self);
    rw_arena_free(&arena);
}

void rw_recorder_write(rw_hosted *hosted) {
    rw_recorder *self = hosted->recorder;
    if (self && (can_write(self) || (self->writes == 1 && part_bytes(self) > self->ends[0])))
        write_waiting(self);
}

void rw_recorder_end(rw_hosted *hosted) {
    rw_recorder *self = hosted->recorder;
    if (!self)
        return;
    self->hosted = NULL;
    self->next_write_us = self->host->env.port->now_us;
    self->give_up_us = self->next_write_us + LAST_WRITE_US;
    hosted->recorder = NULL;
}

static void release(rw_recorder *self) {
    rw_buffer_free(&self->tape.bytes);
    rw_arena_free(&self->arena);
    free(self);
}

static bool is_done(const rw_recorder *self) {
    return !self->hosted && !self->writes &&
           (!self->tape.bytes.length || self->host->env.port->now_us >= self->give_up_us);
}

bool rw_recorders_done(const rw_host *host) {
    RW_EACH (item, host->recorders)
        if (!is_done(*item))
            return false;
    return true;
}

int64_t rw_recorders_step(rw_host *host) {
    int64_t now_us = host->env.port->now_us;
    int64_t next_us = RW_NEVER;
    size_t kept = 0;
    RW_EACH (item, host->recorders) {
        rw_recorder *self = *item;
        if (is_done(self)) {
            release(self);
            continue;
        }
        if (can_write(self) && now_us >= self->next_write_us)
            write_waiting(self);
        if (can_write(self))
            next_us = RW_MIN(next_us, self->next_write_us);
        host->recorders.items[kept++] = self;
    }
    host->recorders.count = kept;
    return next_us;
}

void rw_recorders_free(rw_host *host) {
    RW_EACH (item, host->recorders)
        release(*item);
    RW_FREE(host->recorders);
}
