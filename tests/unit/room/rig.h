/* One room process on a virtual clock, with stand-ins for Redis and for the other services.
 * It hosts one room, RIG_ROOM. Each stand-in's peer id is its service's number plus 1. */
#pragma once
#include "graph/evaluator.h"
#include "host/hosted.h"
#include "store/scripts.h"
#include "support/port.h"
#include "support/test.h"

#define RIG_ROOM "test/a"
#define PEER_OF(service) ((rw_peer)(service) + 1)
#define GATEWAY PEER_OF(RW_SERVICE_GATEWAY)

/* A call that a stand-in has yet to answer. */
typedef struct {
    rw_service service;
    uint64_t key;
    int64_t due_us, period_us;
    rw_buffer payload;
} rig_call;

/* What Redis holds of the room. */
typedef struct {
    bool exists, quarantined, orphaned, asleep;
    rw_peer other_owner;
    int64_t epoch, wake_ms, writes;
    rw_buffer spec, checkpoint;
    char pack[RW_PACK_HASH_BYTES], reload_error[256];
    int64_t reload_serial;
} rig_record;

typedef struct {
    rw_bytes bundle;
    const rw_pack *pack;
} rig_version;

typedef struct {
    fake_port *fake;
    rw_host *host;
    rw_bytes bundle;
    const rw_pack *pack; /* the current version */
    bool forced;
    const char *accepted; /* a loss that an earlier version was forced with, or NULL */
    RW_VEC(rig_version) earlier;
    rig_record redis;
    int64_t skipped_ms; /* by the test clock, as Redis has it; the port may not know yet */
    RW_VEC(rig_call) calls;
    /* Optional. It is handed the answers to room processes, the rig's own among them. */
    void (*answered)(const RwBus__Answer *answer);
    rw_evaluator *evaluator;
    size_t evaluations; /* so far */
    size_t gone;        /* RoomGone messages so far */

    /* Faults, which the test sets and clears. */
    bool silent[RW_SERVICE_COUNT];
    const rw_script *held, *failing;
    bool fails_after_running; /* so that only the reply is lost */
    uint32_t game_quota;      /* 0 is no limit */
    uint32_t usual_peak;      /* what the spawn-pool gives a new pool */
    bool scarce;              /* other rooms are short of the game's quota */
    size_t chunk_bytes;       /* 0 is a few */
    bool draining, drained;
} rig_state;

extern rig_state rig;

/* The game is named "test". Its graphs are evaluated as the event-router does it. */
void rig_start(const char *game, const char *graph);
void rig_start_bundle(rw_bytes bundle);
void rig_stop(void);
/* Kills the process, and starts another `gap_ms` later, whose own clock is unrelated. */
void rig_restart(int64_t gap_ms);

void rig_run(int64_t ms);
/* Runs until the room has flushed this many more times. */
void rig_flush(int count);
/* Time passes while nothing runs. */
void rig_stall(int64_t ms);
/* Hands the core a message, which it acts on at the next step. */
void rig_send(rw_peer from, const RwBus__Message *message);
void rig_wake(void);
size_t rig_calls_to(rw_service service);

/* NULL if the process does not have the room. */
rw_hosted *rig_hosted(void);
/* These assert that what they look for is there. */
rw_scene *rig_scene(void);
const rw_prefab *rig_prefab(const char *name);
const rw_entity *rig_object(const char *name);
rw_value rig_value(const rw_entity *entity, const char *property);

/* redis.c: replies to the requests that are not held. False if there were none. */
bool rig_serve_redis(void);
/* Makes this the current version, and tells the process so. */
void rig_publish(rw_bytes bundle, bool forced);
