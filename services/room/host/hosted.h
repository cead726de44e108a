/* What the files of host/ share.
 *
 * A hosted room goes through these phases, and may be dropped in any of them:
 *
 *     CLAIMING -> LOADING -> RUNNING -> LEAVING
 *
 * claim.c gets it running, pace.c flushes it, and keep.c writes its checkpoints and lets it go.
 * reload.c moves it to a new pack. */
#pragma once
#include "host/host.h"
#include "pack/cache.h"
#include "room/room.h"

#define RW_RETRY_US (250 * RW_MS)

enum {
    RW_RELOADING_MAX = 32 /* rooms that a reload pauses at once; the rest run on until their turn */
};

typedef enum {
    RW_CLAIMING,
    RW_LOADING, /* it is ours, and waits for its pack */
    RW_RUNNING,
    RW_LEAVING, /* it is stopped, and its last write is due or on its way */
    RW_DROPPED, /* it waits only for a reply from Redis, to be freed */
} rw_phase;

typedef enum {
    RW_LEAVE_SLEEP,
    RW_LEAVE_HAND_OVER,
    RW_LEAVE_CLOSE,
    RW_LEAVE_QUARANTINE,
} rw_leave;

/* A request that came while its room was not running. */
typedef struct {
    rw_peer peer;
    uint64_t key;
    int64_t arrived_us;
    rw_buffer payload;
} rw_parked;

typedef struct rw_host rw_host;
typedef struct rw_recorder rw_recorder;

typedef struct {
    rw_host *host;
    char *id;
    rw_phase phase;
    bool storing;     /* a request to Redis is out; there is never more than one */
    int64_t retry_us; /* when a phase that is held up tries again, or 0 */
    RW_VEC(rw_parked) parked;

    /* From the claim. */
    bool suspect;
    rw_buffer create; /* the RoomSpec to create it from, if it does not exist */
    rw_buffer checkpoint;
    rw_arena arena;
    uint64_t epoch;
    const RwStore__RoomSpec *spec;
    const char *invite, *pack_hash;
    const rw_pack *pack;
    /* Its game's version at that time. `pack` is empty if the room is not to migrate. */
    struct {
        const char *pack;
        int64_t serial;
        bool forced;
        rw_dict accepted; /* a set: the losses of forced versions since the room's own */
    } target;

    const rw_pack *next_pack; /* held from when a reload is due until it is over */
    bool reloading;           /* it is paused for that */
    const char *reload_error; /* "SERIAL:why it did not migrate", or NULL */
    /* A finished room does not migrate, but takes its webhooks' URLs from this. Or NULL. */
    const rw_pack *webhook_pack;

    rw_room *room;
    rw_recorder *recorder; /* or NULL */
    rw_call flush_call;
    int64_t flushed_us, due_us; /* on its grid: the last flush, and one that is queued or 0 */

    int64_t opened_us, next_checkpoint_us, write_started_us, busy_us;
    /* When the oldest change was made that no write has taken, and that one has taken and not yet
     * saved. 0 if there is none. */
    int64_t unsaved_us, saving_us;
    bool proven, proving, write_failing;
    rw_leave how;
    const char *reason;
} rw_hosted;

typedef RW_VEC(rw_hosted *) rw_hosted_list;

struct rw_host {
    rw_env env;
    rw_host_settings settings;
    rw_packs *packs;
    rw_dict rooms;
    rw_hosted_list due;     /* running, with a flush queued */
    rw_hosted_list held_up; /* with a `retry_us` */
    rw_hosted *on_trial;    /* the one suspect that this process is adopting */
    rw_dict versions;       /* reload.c's, by game */
    RW_VEC(rw_recorder *) recorders;
    size_t running, reloading;
    uint64_t invites_made;
    bool draining, sweeping, polling, stopping;
    int64_t next_sweep_us, next_poll_us;
    int64_t posted_us;                 /* when a timer last posted a flush */
    int64_t utc_offset_us, skipped_us; /* as last seen */
};

/* host.c */
/* Applies a change of the port's clock to the running rooms. A step of UTC moves only UTC jobs.
 * The test clock moves room time too. */
void rw_host_follow_clock(rw_host *host);

/* hosted.c */
rw_hosted *rw_hosted_create(rw_host *host, const char *id);
/* Forgets the room, and dispatches what was parked for it afresh. */
void rw_hosted_drop(rw_hosted *hosted);
/* For the start of a reply from Redis. False if the room was dropped meanwhile, and is now freed.
 */
bool rw_hosted_stored(rw_hosted *hosted);
void rw_hosted_store(rw_hosted *hosted, const rw_script *script, const rw_bytes *arguments,
                     size_t count, rw_store_done *done);
void rw_hosted_retry(rw_hosted *hosted, int64_t delay_us);
/* Answers every parked request with this. */
void rw_hosted_answer_parked(rw_hosted *hosted, rw_peer owner, rw_refusal refusal);
void rw_hosted_dispatch_parked(rw_hosted *hosted);

/* requests.c */
void rw_host_request(rw_host *host, rw_peer from, uint64_t key, rw_bytes payload);
void rw_host_traffic(rw_host *host, rw_peer from, const RwBus__RoomTraffic *traffic);
void rw_host_redirect(rw_host *host, rw_peer to, uint64_t key, rw_peer owner);
void rw_host_tell_gone(rw_host *host, const char *id, uint64_t epoch);

/* claim.c */
/* Starts to claim the room, unless it is here. NULL if this process cannot take a room now. */
rw_hosted *rw_host_open(rw_host *host, const char *id, rw_bytes create);
/* Carries on from CLAIMING or LOADING. */
void rw_hosted_open(rw_hosted *hosted);
rw_room_def rw_hosted_room_def(rw_hosted *hosted, const rw_pack *pack, const rw_room_kind *kind);
void rw_host_sweep(rw_host *host);

/* reload.c */
/* Reads the games' current versions, if it is time to. Returns when it next is. */
int64_t rw_reload_poll(rw_host *host);
void rw_reload_free(rw_host *host);
/* True if the room has begun to leave, because its game has a new version. */
bool rw_reload_after_flush(rw_hosted *hosted);
/* True if the room has begun to leave, only to open here again. */
bool rw_reload_restart(rw_hosted *hosted, const char *reason);
/* Drops a room that has left for either reason, and claims it again. */
void rw_reload_reopen(rw_hosted *hosted);
/* While LOADING: false until the pack to migrate to has been read. */
bool rw_reload_ready(rw_hosted *hosted);
/* Replaces a room that has just been restored with its migrated copy, if it should and can. */
void rw_reload_migrate(rw_hosted *hosted);
/* The room runs again, or is dropped. */
void rw_reload_end(rw_hosted *hosted);

/* pace.c */
/* The last point of a room's grid that is not after `at_us`. */
int64_t rw_pace_grid(const char *id, const rw_room_kind *kind, int64_t at_us);
int64_t rw_pace_first_checkpoint(const rw_scene *scene, int64_t now_us);
void rw_pace_start(rw_hosted *hosted);
void rw_pace_flush_due(rw_host *host);

/* summary.c */
void rw_host_summary(void *core);

/* keep.c */
/* After each flush: writes a checkpoint, or starts to leave, if it is time to. */
void rw_keep_after_flush(rw_hosted *hosted);
void rw_keep_leave(rw_hosted *hosted, rw_leave how, const char *reason);
/* Carries on from LEAVING. */
void rw_keep_write_last(rw_hosted *hosted);
void rw_keep_fenced(rw_hosted *hosted);
