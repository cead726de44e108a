/* The state of a running service, shared by the three files that drive it:
 * runtime.c (the turn of the loop), membership.c (the lease's news) and shutdown.c. */
#pragma once
#include "runtime/bus.h"
#include "runtime/heap.h"
#include "runtime/journal.h"
#include "runtime/loop.h"
#include "runtime/members.h"
#include "runtime/meter.h"
#include "runtime/settings.h"
#include "runtime/watchdog.h"

typedef struct rw_courier rw_courier;

/* A process only ever moves down this list. */
typedef enum {
    RW_PHASE_RUNNING,    /* or waiting for Redis, if there is no core yet */
    RW_PHASE_MARKING,    /* asked to stop: waiting for its lease to say so */
    RW_PHASE_DRAINING,   /* the core hands its work over */
    RW_PHASE_FLUSHING,   /* waiting for the core's last messages and store requests */
    RW_PHASE_RELEASING,  /* the core is gone: waiting for the lease to be removed */
    RW_PHASE_ANNOUNCING, /* waiting for the news of that to leave */
    RW_PHASE_CLOSED,
} rw_process_phase;

struct rw_runtime {
    rw_port port; /* first, so that the port's functions find the rest */
    const rw_service_def *def;
    rw_runtime_settings settings;
    void *core;

    uv_loop_t loop;
    uv_prepare_t turn;
    uv_idle_t awake; /* active while a turn is owed, which keeps the loop from sleeping */
    uv_signal_t signals[2];
    uv_timer_t *summary;
    rw_alarm alarm;
    int64_t woken_us, core_due_us;
    rw_meter meter;
    rw_load load;
    rw_heap heap;
    rw_journal journal;
    rw_watchdog *watchdog; /* NULL if it is off */

    rw_bus *bus;
    rw_redis *store;
    rw_lease *lease;
    rw_courier *courier; /* NULL unless the service has opened it */
    rw_members members;
    bool lease_held, outage_logged, denial_logged, health_failure_logged;

    rw_process_phase phase;
    int64_t phase_ends_us;
    int64_t store_seen_us; /* while stopping: when Redis was last known to be there */
};

/* runtime.c. The loop runs between the first two. `open` returns NULL after logging why. */
rw_runtime *rw_runtime_open(const rw_service_def *def, const rw_runtime_settings *settings);
void rw_runtime_close(rw_runtime *runtime, int status);
void rw_runtime_log_summaries(rw_runtime *runtime);

/* membership.c. Those that take `user` are callbacks, and it is the runtime. */
void rw_membership_renewed(void *user, const rw_renewal *renewal);
void rw_membership_store_changed(void *user, const char *reason);
void rw_membership_gap(void *user, rw_peer peer);
/* Tells the peers that this service talks to that the list of members has changed. */
void rw_membership_announce(rw_runtime *runtime);

/* shutdown.c */
void rw_shutdown_begin(rw_runtime *runtime, const char *signal_name);
void rw_shutdown_lease_released(void *user);
/* Before the core's step. */
void rw_shutdown_drain(rw_runtime *runtime);
/* After the turn's output has been flushed. Returns when it next needs a turn, or RW_NEVER. */
int64_t rw_shutdown_advance(rw_runtime *runtime, bool bus_empty);
